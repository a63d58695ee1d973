//! Action prediction: the probability of each move that the player might make next.
//!
//! Moves are numbered from 0. [`NGram`] is the classic predictor, which counts what followed the
//! last few moves. [`Predictor`] combines many such contexts by context mixing, and is more
//! accurate against people. [`Mixer`] is the same algorithm for contexts that you define.

mod mixer;
mod ngram;
mod predictor;
mod table;

pub use mixer::{Context, Mixer, Settings};
pub use ngram::NGram;
pub use predictor::{Explanation, Habit, Predictor};

/// The maximum number of distinct moves.
pub const MAX_SYMBOLS: usize = 256;

/// The index of the highest probability, or the first of several equal ones.
#[doc(alias = "argmax")]
pub fn likeliest(probabilities: &[f32]) -> usize {
    (0..probabilities.len()).fold(0, |best, symbol| {
        if probabilities[symbol] > probabilities[best] { symbol } else { best }
    })
}
