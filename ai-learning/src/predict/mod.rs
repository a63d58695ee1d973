//! What the player will do next. Moves are numbered from 0, and predictions are probabilities.
//!
//! [`NGram`] counts what has followed the last few moves. [`Predictor`] weighs many such views of
//! the history, and does much better against people. [`Mixer`] is its engine, for views of your own.

mod mixer;
mod ngram;
mod predictor;
mod table;

pub use mixer::{Context, Mixer, Settings};
pub use ngram::NGram;
pub use predictor::{Explanation, Habit, Predictor};

/// The most kinds of move.
pub const MAX_SYMBOLS: usize = 256;

/// The likeliest move; of equals, the first.
pub fn likeliest(probabilities: &[f32]) -> usize {
    (0..probabilities.len()).fold(0, |best, symbol| {
        if probabilities[symbol] > probabilities[best] { symbol } else { best }
    })
}
