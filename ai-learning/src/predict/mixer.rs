//! Context mixing: combining the predictions of many contexts by logistic mixing (Mahoney,
//! "Adaptive Weighing of Context Models for Lossless Data Compression", 2005).
//!
//! Each context keeps two sets of counts of the moves that followed it, one that decays slowly and
//! one that decays fast. Each set is an *expert*, which predicts the next move from its smoothed
//! counts. The mixture is a softmax over a weighted sum of the experts' log-probabilities.
//!
//! An expert's weight has two parts. One is learnt by online gradient descent on the log loss,
//! which keeps the probabilities calibrated. The other is the expert's posterior probability under
//! the fixed-share algorithm (Herbster and Warmuth, 1998), which follows a change of habit within a
//! few moves.

use super::MAX_SYMBOLS;
use super::table::{Address, MAX_COUNTS, Table, rows_for};
use crate::Error;
use crate::error::{count, valid_index, within};
use crate::saved::saved;

const MAX_CONTEXTS: usize = 256;
/// The bound on the magnitude of an expert's learnt weight.
const MAX_WEIGHT: f32 = 4.0;

/// The current value of one feature that the next move may depend on, such as the range to the
/// enemy.
#[doc(alias = "feature")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Context {
    /// A number that identifies the feature's value. Keys below 2 to the power
    /// [`case_bits`](Settings::case_bits) never collide.
    pub key: u64,
    /// Moves are counted as offsets from this move, modulo the number of moves. If this is the
    /// player's last move, "repeats the last move" is learnt once, and not separately for each
    /// move. The default is 0.
    pub relative_to: u8,
}

impl From<u64> for Context {
    fn from(key: u64) -> Self {
        Self { key, relative_to: 0 }
    }
}

/// Settings for a [`Mixer`]. The defaults suit people who play a few dozen to a few hundred moves.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Settings {
    /// The base-2 logarithm of the number of keys that each context remembers. From 0 to 20. When
    /// two keys collide, the newer replaces the older. The default,
    /// [`AUTO_CASE_BITS`](Self::AUTO_CASE_BITS), has room for every pair of moves, and at least 128
    /// keys.
    pub case_bits: u8,
    /// The decay factors of the slow and the fast counts, applied each time that a key occurs. From
    /// 0 to 1. The defaults are 0.955 and 0.6.
    #[doc(alias = "decay")]
    pub kept: [f32; 2],
    /// The pseudocount for additive smoothing. From 0.001 to 1,000. Higher values need more
    /// evidence. The default, [`AUTO_SMOOTHING`](Self::AUTO_SMOOTHING), is 1.1 for up to three
    /// moves, and 3.3 ÷ the number of moves for more.
    pub smoothing: f32,
    /// The step size of gradient descent on the weights. From 0 to 1. The default is 0.0056.
    pub learning_rate: f32,
    /// The total weight that is divided among the experts by their recent likelihood. From 0 to 4.
    /// The default is 1.7.
    pub recent_weight: f32,
    /// The fixed-share switching rate: the fraction of that weight that is redistributed evenly
    /// after each move. From 0.0001 to 1. The default is 0.2.
    pub forgiveness: f32,
    /// The decay factor of the learnt weights, applied after each move. From 0 to 1. The default is
    /// 0.998.
    #[doc(alias = "weight decay")]
    pub weight_kept: f32,
}

impl Settings {
    /// The value of `case_bits` that scales with the number of moves.
    pub const AUTO_CASE_BITS: u8 = u8::MAX;
    /// The value of `smoothing` that scales with the number of moves.
    pub const AUTO_SMOOTHING: f32 = 0.0;

    /// These settings, with the automatic values replaced by those for a model of this size.
    fn resolved(mut self, symbols: usize, contexts: usize) -> Self {
        if self.case_bits == Self::AUTO_CASE_BITS {
            // A `Predictor` looks at sequences of up to four moves.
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

/// Predicts a move from contexts that the game supplies, and learns which contexts are informative.
///
/// This is context mixing, as in data compression (Mahoney, 2005). Each context predicts from its
/// own counts, and the predictions are combined by weights that are learnt online.
///
/// ```
/// use ai_learning::predict::{Context, Mixer, Settings, likeliest};
///
/// let mut mixer = Mixer::new(4, 2, Settings::default())?;
/// let contexts = |round: u64| [round % 7, round % 2].map(Context::from); // only the second matters
/// for round in 0..40 {
///     mixer.observe(&contexts(round), if round % 2 == 0 { 3 } else { 1 })?;
/// }
/// assert_eq!(likeliest(mixer.predict(&contexts(40))), 3);
/// # Ok::<(), ai_learning::Error>(())
/// ```
#[doc(alias = "context mixing")]
#[derive(Clone, Debug)]
pub struct Mixer {
    symbols: usize,
    settings: Settings,
    /// Each context has one section. A row holds the slow counts and then the fast counts.
    table: Table<2>,
    /// Each expert's learnt weight. Context `i` has the experts `2 * i` (slow) and `2 * i + 1`
    /// (fast).
    weights: Vec<f32>,
    /// Each expert's fixed-share posterior. These sum to 1.
    shares: Vec<f32>,
    scratch: Scratch,
}

saved!(Mixer { symbols: usize, settings: Settings, table: Table<2>, weights: Vec<f32>, shares: Vec<f32>; scratch }
    as V3 after [V1 V2] {
    symbols: usize, settings: Settings, table: super::table::PreallocatedTable, weights: Vec<f32>, shares: Vec<f32>
});

/// The last prediction, and the intermediate values that learning reuses.
#[derive(Clone, Debug, Default)]
struct Scratch {
    /// Whether the model is unchanged since this prediction.
    is_current: bool,
    /// The contexts that the prediction is for.
    contexts: Vec<Context>,
    /// Indexed by move and then by expert: the expert's probability divided by the uniform one.
    ratios: Vec<f32>,
    /// The logarithms of `ratios`.
    logs: Vec<f32>,
    probabilities: Vec<f32>,
    /// A sparse row of the table in dense form.
    expanded: Vec<f32>,
}

/// The natural logarithm of a normal number to within 0.0001, in arithmetic that vectorises. It is
/// exactly 0 at 1.
#[inline]
fn ln(x: f32) -> f32 {
    const MANTISSA_BITS: u32 = 23;
    // Write x as mantissa × 2^exponent, with the mantissa between 1/√2 and √2, so that it is near
    // 1.
    let shifted = x.to_bits().wrapping_sub(std::f32::consts::FRAC_1_SQRT_2.to_bits()).cast_signed();
    let exponent = shifted >> MANTISSA_BITS;
    let mantissa =
        f32::from_bits(x.to_bits().wrapping_sub((exponent << MANTISSA_BITS).cast_unsigned()));
    // ln(mantissa) = 2 artanh(s), of whose series two terms are enough.
    let s = (mantissa - 1.0) / (mantissa + 1.0);
    exponent as f32 * std::f32::consts::LN_2 + s * (2.0 + s * s * (2.0 / 3.0))
}

/// The dot product. Four partial sums in a fixed order let it vectorise and stay deterministic.
#[inline]
fn dot(a: &[f32], b: &[f32]) -> f32 {
    let (a_chunks, a_rest) = a.as_chunks::<4>();
    let (b_chunks, b_rest) = b.as_chunks::<4>();
    let mut sums = [0.0; 4];
    for (a, b) in a_chunks.iter().zip(b_chunks) {
        for lane in 0..4 {
            sums[lane] += a[lane] * b[lane];
        }
    }
    let mut sum = sums.iter().sum();
    for (a, b) in a_rest.iter().zip(b_rest) {
        sum += a * b;
    }
    sum
}

/// Replaces logits with probabilities.
#[inline]
fn softmax(values: &mut [f32]) {
    // Subtracting the maximum keeps the exponentials from overflowing.
    let highest = values.iter().copied().fold(f32::MIN, f32::max);
    for value in values.iter_mut() {
        *value = libm::expf(*value - highest);
    }
    let total: f32 = values.iter().sum();
    for value in values {
        *value /= total;
    }
}

impl Mixer {
    /// Creates a model of `symbols` distinct moves and `contexts` contexts.
    ///
    /// # Errors
    /// [`Error::Count`] unless `symbols` and `contexts` are from 1 to 256, or if `case_bits` would
    /// need over a gigabyte. [`Error::Number`] names a setting that is out of range.
    pub fn new(symbols: usize, contexts: usize, settings: Settings) -> Result<Self, Error> {
        let settings = settings.resolved(symbols, contexts);
        check_size(symbols, contexts, &settings)?;
        let experts = 2 * contexts;
        let table = Table::new(contexts << settings.case_bits, symbols);
        Ok(Self {
            symbols,
            settings,
            table,
            weights: vec![0.0; experts],
            shares: vec![1.0 / experts as f32; experts],
            scratch: Scratch::default(),
        })
    }

    /// The number of distinct moves.
    pub fn symbols(&self) -> usize {
        self.symbols
    }

    /// The number of contexts.
    pub fn contexts(&self) -> usize {
        self.weights.len() / 2
    }

    /// The probability of each move being next.
    ///
    /// Pass the contexts in the same order each time. Contexts missing from the end have no
    /// influence. Extra contexts have none either, and [`observe`](Self::observe) rejects them.
    pub fn predict(&mut self, contexts: &[Context]) -> &[f32] {
        let mut scratch = std::mem::take(&mut self.scratch);
        self.predict_into(contexts, &mut scratch);
        self.scratch = scratch;
        &self.scratch.probabilities
    }

    /// Learns the move that was made in these contexts. Calling [`predict`](Self::predict) first is
    /// optional.
    ///
    /// # Errors
    /// [`Error::Count`] if `symbol` is out of range, or there are too many contexts.
    pub fn observe(&mut self, contexts: &[Context], symbol: usize) -> Result<(), Error> {
        valid_index("the move", symbol, self.symbols)?;
        count("the number of contexts", contexts.len(), 0..=self.contexts())?;
        if !self.scratch.is_current || self.scratch.contexts != contexts {
            self.predict(contexts);
        }
        self.scratch.is_current = false;
        self.update_weights(symbol);
        self.update_shares(symbol);
        self.update_counts(contexts, symbol);
        Ok(())
    }

    /// For each context in the last prediction: its weight, and its contribution to the logit of
    /// each move.
    pub fn influences(&self) -> Vec<(f32, Vec<f32>)> {
        self.influences_in(&self.scratch)
    }

    /// The probabilities and [influences](Self::influences) for these contexts, without changing
    /// the last prediction.
    pub(super) fn explain(&self, contexts: &[Context]) -> (Vec<f32>, Vec<(f32, Vec<f32>)>) {
        let mut scratch = Scratch::default();
        self.predict_into(contexts, &mut scratch);
        let influences = self.influences_in(&scratch);
        (scratch.probabilities, influences)
    }

    fn influences_in(&self, scratch: &Scratch) -> Vec<(f32, Vec<f32>)> {
        let experts = self.weights.len();
        let weight = |expert: usize| {
            self.weights[expert] + self.settings.recent_weight * self.shares[expert]
        };
        let mut influences = Vec::new();
        for slow in (0..experts).step_by(2) {
            let fast = slow + 1;
            let logit = |logs: &[f32]| weight(slow) * logs[slow] + weight(fast) * logs[fast];
            influences.push((
                weight(slow) + weight(fast),
                scratch.logs.chunks(experts).map(logit).collect(),
            ));
        }
        influences
    }

    #[inline]
    fn predict_into(&self, contexts: &[Context], scratch: &mut Scratch) {
        let contexts = &contexts[..contexts.len().min(self.contexts())];
        self.consult_experts(contexts, &mut scratch.ratios, &mut scratch.expanded);
        scratch.logs.clear();
        scratch.logs.extend(scratch.ratios.iter().map(|&ratio| ln(ratio)));

        let logit = |logs: &[f32]| {
            dot(logs, &self.weights) + self.settings.recent_weight * dot(logs, &self.shares)
        };
        scratch.probabilities.clear();
        scratch.probabilities.extend(scratch.logs.chunks(self.weights.len()).map(logit));
        softmax(&mut scratch.probabilities);

        scratch.contexts.clear();
        scratch.contexts.extend(contexts);
        scratch.is_current = true;
    }

    /// Fills `ratios` with every expert's prediction. An expert with no counts predicts uniformly.
    #[inline]
    fn consult_experts(
        &self,
        contexts: &[Context],
        ratios: &mut Vec<f32>,
        expanded: &mut Vec<f32>,
    ) {
        let symbols = self.symbols;
        let experts = self.weights.len();
        let smoothing = self.settings.smoothing;
        let rows = 1 << self.settings.case_bits;
        ratios.clear();
        ratios.resize(symbols * experts, 1.0);
        let scale = |counts: &[f32]| {
            symbols as f32 / (counts.iter().sum::<f32>() + smoothing * symbols as f32)
        };
        for (index, context) in contexts.iter().enumerate() {
            let address = Address::new(context.key, index, rows);
            let Some(counts) = self.table.get(address, symbols, expanded) else { continue };
            let (slow, fast) = counts.split_at(symbols);
            let slow_scale = scale(slow);
            let fast_scale = scale(fast);
            // The counts are stored by offset from `relative_to`, so rotate them back into place.
            let mut symbol = wrapped(context.relative_to.into(), symbols);
            for (slow, fast) in slow.iter().zip(fast) {
                let pair = [(slow + smoothing) * slow_scale, (fast + smoothing) * fast_scale];
                ratios[symbol * experts + 2 * index..][..2].copy_from_slice(&pair);
                symbol = if symbol + 1 == symbols { 0 } else { symbol + 1 };
            }
        }
    }

    /// One step of gradient descent on the log loss of the last prediction, with weight decay.
    #[inline]
    fn update_weights(&mut self, symbol: usize) {
        let Settings { learning_rate, weight_kept, .. } = self.settings;
        let by_move = self.scratch.logs.chunks(self.weights.len()).zip(&self.scratch.probabilities);
        for (candidate, (logs, probability)) in by_move.enumerate() {
            let step = learning_rate * (f32::from(candidate == symbol) - probability);
            for (weight, log) in self.weights.iter_mut().zip(logs) {
                *weight += step * log;
            }
        }
        for weight in &mut self.weights {
            let decayed = *weight * weight_kept;
            // Flush tiny weights to zero, because subnormal numbers are slow.
            *weight =
                if decayed.abs() < 1e-12 { 0.0 } else { decayed.clamp(-MAX_WEIGHT, MAX_WEIGHT) };
        }
    }

    /// The fixed-share update: Bayes' rule, and then a blend with the uniform distribution so that
    /// an expert that was wrong can recover.
    #[inline]
    fn update_shares(&mut self, symbol: usize) {
        let experts = self.shares.len();
        let switching_rate = self.settings.forgiveness;
        let likelihoods = &self.scratch.ratios[symbol * experts..][..experts];
        let scale = (1.0 - switching_rate) / dot(likelihoods, &self.shares);
        let floor = switching_rate / experts as f32;
        for (share, likelihood) in self.shares.iter_mut().zip(likelihoods) {
            *share = *share * likelihood * scale + floor;
        }
    }

    #[inline]
    fn update_counts(&mut self, contexts: &[Context], symbol: usize) {
        let symbols = self.symbols;
        let rows = 1 << self.settings.case_bits;
        let decay = self.settings.kept;
        for (index, context) in contexts.iter().enumerate() {
            // The offset from `relative_to` modulo `symbols`, without a division.
            let offset = symbol + symbols - wrapped(context.relative_to.into(), symbols);
            let offset = if offset < symbols { offset } else { offset - symbols };
            self.table.increment(Address::new(context.key, index, rows), symbols, offset, decay);
        }
    }

    #[cfg(feature = "serde")]
    fn check(&self) -> Result<(), Error> {
        let experts = 2 * self.contexts();
        check_size(self.symbols, self.contexts(), &self.settings)?;
        count("the number of weights", self.weights.len(), experts..=experts)?;
        count("the number of shares", self.shares.len(), experts..=experts)?;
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
    fn fast_logarithm_is_accurate() {
        assert_eq!(super::ln(1.0), 0.0);
        for x in (-2000..2000).map(|step| libm::expf(step as f32 / 97.0)) {
            assert!((super::ln(x) - libm::logf(x)).abs() < 1e-4, "{x}");
        }
    }
}
