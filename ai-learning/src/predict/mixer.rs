//! Mixing the predictions of many contexts.
//!
//! Each context keeps a slow and a fast-fading count of what followed it, which makes two *voices*.
//! The prediction is a softmax of the voices' log-probabilities. A voice's weight has two parts: one
//! learnt by online regression, which keeps the odds honest, and its share of the recent
//! likelihood, which follows a change of habit within a few moves.

use super::MAX_SYMBOLS;
use super::table::{MAX_COUNTS, Table, place, rows_for};
use crate::Error;
use crate::error::{count, one_of, within};
use crate::saved::saved;

const MAX_CONTEXTS: usize = 256;
/// No voice's learnt weight goes beyond this.
const MAX_WEIGHT: f32 = 4.0;

/// One view of the present, such as "the player has just lost, at long range".
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Context {
    /// Any number that tells this view's cases apart. Small numbers never collide.
    pub key: u64,
    /// Moves are counted as so many steps on from this one, round the ring of all moves. With the
    /// player's last move here, "plays the same again" is one habit and not one for each move.
    pub relative_to: u8,
}

impl From<u64> for Context {
    fn from(key: u64) -> Self {
        Self { key, relative_to: 0 }
    }
}

/// How a [`Mixer`] learns. The defaults suit people playing for a few dozen to a few hundred moves.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Settings {
    /// Each context remembers 2 to this power cases, from 0 to 20. The default,
    /// [`AUTO_CASE_BITS`](Self::AUTO_CASE_BITS), has room for every pair of moves, and at least 128.
    pub case_bits: u8,
    /// What is kept of the slow count and of the fast one each time that a case comes up, from 0 to 1.
    pub kept: [f32; 2],
    /// The count that every move starts with in every case, from 0.001 to 1,000. More is slower to
    /// believe. The default, [`AUTO_SMOOTHING`](Self::AUTO_SMOOTHING), is 1.1 for up to three moves,
    /// and shares 3.3 among more.
    pub smoothing: f32,
    /// The step of the regression, from 0 to 1.
    pub learning_rate: f32,
    /// The weight that is dealt out among the voices by recent likelihood, from 0 to 4.
    pub recent_weight: f32,
    /// The part of that which is spread evenly again on each move, from 0.0001 to 1.
    pub forgiveness: f32,
    /// What is kept of each learnt weight on each move, from 0 to 1.
    pub weight_kept: f32,
}

impl Settings {
    /// The value of `case_bits` that scales with the number of moves.
    pub const AUTO_CASE_BITS: u8 = u8::MAX;
    /// The value of `smoothing` that scales with the number of moves.
    pub const AUTO_SMOOTHING: f32 = 0.0;

    /// These settings, with the automatic ones worked out for a model of this size.
    fn resolved(mut self, symbols: usize, contexts: usize) -> Self {
        if self.case_bits == Self::AUTO_CASE_BITS {
            // A `Predictor` looks at runs of up to four moves.
            let rows = rows_for(symbols, 4, 1024).max(128);
            self.case_bits = rows.ilog2().min(max_case_bits(symbols, contexts)) as u8;
        }
        if self.smoothing == Self::AUTO_SMOOTHING {
            self.smoothing = 1.1 * (3.0 / symbols as f32).min(1.0);
        }
        self
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            case_bits: Self::AUTO_CASE_BITS,
            kept: [0.955, 0.6],
            smoothing: Self::AUTO_SMOOTHING,
            learning_rate: 0.0056,
            recent_weight: 1.7,
            forgiveness: 0.2,
            weight_kept: 0.998,
        }
    }
}

/// Predicts a move from any number of contexts that the game supplies, and learns which to trust.
///
/// ```
/// use ai_learning::predict::{Context, Mixer, Settings, likeliest};
///
/// let mut mixer = Mixer::new(4, 2, Settings::default())?;
/// let views = |round: u64| [round % 7, round % 2].map(Context::from); // only the second matters
/// for round in 0..40 {
///     mixer.observe(&views(round), if round % 2 == 0 { 3 } else { 1 })?;
/// }
/// assert_eq!(likeliest(mixer.predict(&views(40))), 3);
/// # Ok::<(), ai_learning::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Mixer {
    symbols: usize,
    settings: Settings,
    /// A row is the slow counts and then the fast.
    table: Table<2>,
    /// For each voice: its learnt weight, and its share of the recent likelihood.
    weights: Vec<f32>,
    shares: Vec<f32>,
    scratch: Scratch,
}

saved!(Mixer { symbols: usize, settings: Settings, table: Table<2>, weights: Vec<f32>, shares: Vec<f32>; scratch }
    as V2 after [V1]);

/// The last prediction, and what went into it.
#[derive(Clone, Debug, Default)]
struct Scratch {
    /// Whether nothing has been learnt since, and the contexts that it is for.
    fresh: bool,
    given: Vec<Context>,
    /// By move and then by voice: the odds against even, and their logarithms.
    odds: Vec<f32>,
    logs: Vec<f32>,
    probabilities: Vec<f32>,
    /// A sparse row of the table in dense form.
    expanded: Vec<f32>,
}

/// The natural logarithm of a normal number to within 0.0001, in plain arithmetic that vectorises.
/// It is exactly 0 at 1.
#[inline]
fn ln(x: f32) -> f32 {
    let shifted = x.to_bits().wrapping_sub(std::f32::consts::FRAC_1_SQRT_2.to_bits()).cast_signed();
    let mantissa =
        f32::from_bits(x.to_bits().wrapping_sub((shifted & !0x007f_ffff).cast_unsigned()));
    let s = (mantissa - 1.0) / (mantissa + 1.0);
    (shifted >> 23) as f32 * std::f32::consts::LN_2 + s * (2.0 + s * s * (2.0 / 3.0))
}

/// The sum of products, in four strands of a fixed order, so that it vectorises and still repeats.
#[inline]
fn dot(a: &[f32], b: &[f32]) -> f32 {
    let ((a, a_rest), (b, b_rest), mut sums) = (a.as_chunks::<4>(), b.as_chunks::<4>(), [0.0; 4]);
    a.iter()
        .zip(b)
        .for_each(|(a, b)| (0..4).for_each(|strand| sums[strand] += a[strand] * b[strand]));
    a_rest.iter().zip(b_rest).fold(sums.iter().sum(), |sum, (a, b)| sum + a * b)
}

impl Mixer {
    /// A model of up to 256 kinds of move, and up to 256 contexts.
    pub fn new(symbols: usize, contexts: usize, settings: Settings) -> Result<Self, Error> {
        let settings = settings.resolved(symbols, contexts);
        check_size(symbols, contexts, &settings)?;
        let voices = 2 * contexts;
        let table = Table::new(contexts << settings.case_bits, symbols);
        Ok(Self {
            symbols,
            settings,
            table,
            weights: vec![0.0; voices],
            shares: vec![1.0 / voices as f32; voices],
            scratch: Scratch::default(),
        })
    }

    /// The number of kinds of move.
    pub fn symbols(&self) -> usize {
        self.symbols
    }

    /// The number of contexts.
    pub fn contexts(&self) -> usize {
        self.weights.len() / 2
    }

    /// The probability of each move being next. Give the contexts in the same order each time; those
    /// that are left off the end have no say, and any beyond the model's number are ignored.
    pub fn predict(&mut self, contexts: &[Context]) -> &[f32] {
        let (symbols, voices, contexts) =
            (self.symbols, self.weights.len(), &contexts[..contexts.len().min(self.contexts())]);
        let Scratch { odds, logs, probabilities, given, expanded, .. } = &mut self.scratch;
        odds.clear();
        odds.resize(symbols * voices, 1.0);
        let (smoothing, rows) = (self.settings.smoothing, 1 << self.settings.case_bits);
        for (index, context) in contexts.iter().enumerate() {
            let (row, tag) = place(context.key, rows);
            let Some(counts) = self.table.get((index * rows + row, tag), symbols, expanded) else {
                continue;
            };
            let (slow, fast) = counts.split_at(symbols);
            let scales = [slow, fast].map(|counts| {
                symbols as f32 / (counts.iter().sum::<f32>() + smoothing * symbols as f32)
            });
            let mut symbol = wrapped(context.relative_to.into(), symbols);
            for (slow, fast) in slow.iter().zip(fast) {
                odds[symbol * voices + 2 * index..][..2].copy_from_slice(&[
                    (slow + smoothing) * scales[0],
                    (fast + smoothing) * scales[1],
                ]);
                symbol = if symbol + 1 == symbols { 0 } else { symbol + 1 };
            }
        }
        logs.clear();
        logs.extend(odds.iter().map(|&odds| ln(odds)));

        probabilities.clear();
        probabilities.extend(logs.chunks(voices).map(|logs| {
            dot(logs, &self.weights) + self.settings.recent_weight * dot(logs, &self.shares)
        }));
        let highest = probabilities.iter().copied().fold(f32::MIN, f32::max);
        probabilities.iter_mut().for_each(|p| *p = libm::expf(*p - highest));
        let total: f32 = probabilities.iter().sum();
        probabilities.iter_mut().for_each(|p| *p /= total);
        given.clear();
        given.extend(contexts);
        self.scratch.fresh = true;
        &self.scratch.probabilities
    }

    /// Learns the move that was made in these contexts, whether or not it was predicted first.
    pub fn observe(&mut self, contexts: &[Context], symbol: usize) -> Result<(), Error> {
        one_of("the move", symbol, self.symbols)?;
        count("the number of contexts", contexts.len(), 0..=self.contexts())?;
        if !self.scratch.fresh || self.scratch.given != contexts {
            self.predict(contexts);
        }
        self.scratch.fresh = false;
        let (Settings { kept, learning_rate, forgiveness, weight_kept, .. }, voices) =
            (self.settings, self.weights.len());
        let Scratch { odds, logs, probabilities, .. } = &self.scratch;
        for (candidate, (logs, p)) in logs.chunks(voices).zip(probabilities).enumerate() {
            let step = learning_rate * (f32::from(candidate == symbol) - p);
            self.weights.iter_mut().zip(logs).for_each(|(weight, log)| *weight += step * log);
        }
        let bounded = |weight: f32| {
            if weight.abs() < 1e-12 { 0.0 } else { weight.clamp(-MAX_WEIGHT, MAX_WEIGHT) }
        };
        self.weights.iter_mut().for_each(|weight| *weight = bounded(*weight * weight_kept));
        let odds = &odds[symbol * voices..][..voices];
        let (scale, floor) =
            ((1.0 - forgiveness) / dot(odds, &self.shares), forgiveness / voices as f32);
        self.shares
            .iter_mut()
            .zip(odds)
            .for_each(|(share, odds)| *share = *share * odds * scale + floor);

        let (symbols, rows) = (self.symbols, 1 << self.settings.case_bits);
        for (index, context) in contexts.iter().enumerate() {
            let (row, tag) = place(context.key, rows);
            let relative = symbol + symbols - wrapped(context.relative_to.into(), symbols);
            let relative = if relative < symbols { relative } else { relative - symbols };
            self.table.tally((index * rows + row, tag), symbols, relative, kept);
        }
        Ok(())
    }

    /// For each context in the last prediction: how much it is trusted, and how far it moved the
    /// log-odds of each move.
    pub fn influences(&self) -> Vec<(f32, Vec<f32>)> {
        let weight =
            |voice: usize| self.weights[voice] + self.settings.recent_weight * self.shares[voice];
        let influence = |slow: usize| {
            let pushes = self
                .scratch
                .logs
                .chunks(self.weights.len())
                .map(|logs| weight(slow) * logs[slow] + weight(slow + 1) * logs[slow + 1]);
            (weight(slow) + weight(slow + 1), pushes.collect())
        };
        (0..self.weights.len()).step_by(2).map(influence).collect()
    }

    #[cfg(feature = "serde")]
    fn check(&self) -> Result<(), Error> {
        let voices = 2 * self.contexts();
        check_size(self.symbols, self.contexts(), &self.settings)?;
        [&self.weights, &self.shares]
            .iter()
            .try_for_each(|list| count("the number of voices", list.len(), voices..=voices))?;
        crate::error::all_within("a weight", &self.weights, -MAX_WEIGHT..=MAX_WEIGHT)?;
        crate::error::all_within("a share", &self.shares, 1e-9..=1.001)?;
        self.table.check(self.contexts() << self.settings.case_bits, self.symbols)
    }
}

/// `value % symbols`, with no division in the usual case.
#[inline]
fn wrapped(value: usize, symbols: usize) -> usize {
    if value < symbols { value } else { value % symbols }
}

/// The largest `case_bits` that keeps a model within [`MAX_COUNTS`].
fn max_case_bits(symbols: usize, contexts: usize) -> u32 {
    let numbers = Table::<2>::width(symbols).saturating_mul(contexts).clamp(1, MAX_COUNTS);
    (MAX_COUNTS / numbers).ilog2().min(20)
}

fn check_size(symbols: usize, contexts: usize, settings: &Settings) -> Result<(), Error> {
    count("the number of moves", symbols, 1..=MAX_SYMBOLS)?;
    count("the number of contexts", contexts, 1..=MAX_CONTEXTS)?;
    count("case_bits", settings.case_bits.into(), 0..=max_case_bits(symbols, contexts) as usize)?;
    crate::error::all_within("kept", &settings.kept, 0.0..=1.0)?;
    within("smoothing", settings.smoothing, 1e-3..=1e3)?;
    within("learning_rate", settings.learning_rate, 0.0..=1.0)?;
    within("recent_weight", settings.recent_weight, 0.0..=4.0)?;
    within("forgiveness", settings.forgiveness, 1e-4..=1.0)?;
    within("weight_kept", settings.weight_kept, 0.0..=1.0)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_quick_logarithm_is_near_the_true_one() {
        assert_eq!(super::ln(1.0), 0.0);
        for x in (-2000..2000).map(|step| libm::expf(step as f32 / 97.0)) {
            assert!((super::ln(x) - libm::logf(x)).abs() < 1e-4, "{x}");
        }
    }
}
