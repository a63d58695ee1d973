//! Activation methods: which rules of a block fire. They are those of fuzzylite.

use std::fmt;

use crate::names::keywords;

/// fuzzylite's tolerance in comparisons. A rule no stronger than this is never selected, and a
/// strength this near a threshold equals it.
const TOLERANCE: f64 = 1e-6;

/// Which rules of a [`RuleBlock`](crate::RuleBlock) fire. Strengths include the rules' weights.
///
/// ```
/// use ai_fuzzy::{Activation, Model, Shape::{Constant, Ramp}};
///
/// let engine = Model::new("switch")
///     .input("light", 0.0..=1.0, [("dark", Ramp(1.0, 0.0)), ("bright", Ramp(0.0, 1.0))])
///     .output("lamp", 0.0..=1.0, [("on", Constant(1.0)), ("off", Constant(0.0))])
///     .rule("if light is dark then lamp is on")
///     .rule("if light is bright then lamp is off")
///     .activation(Activation::Highest(1))
///     .build()?;
/// let mut switch = engine.evaluator();
/// switch.set(engine.input("light")?, 0.4)?;
/// switch.evaluate();
/// assert_eq!(switch.get(engine.output("lamp")?), Some(1.0));
/// # Ok::<(), ai_fuzzy::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Activation {
    /// Every rule.
    #[default]
    General,
    /// At most this many rules, from the start of the block, that have at least this strength.
    First(u32, f32),
    /// The same, from the end of the block.
    Last(u32, f32),
    /// This many of the strongest rules. Of two equal rules the earlier one is taken.
    Highest(u32),
    /// This many of the weakest rules that have any strength.
    Lowest(u32),
    /// Every rule, with the strengths divided by their sum.
    Proportional,
    /// The rules whose strength compares with the number in this way.
    Threshold(Comparison, f32),
}

keywords! {
    /// How [`Activation::Threshold`] compares a rule's strength with its number.
    pub enum Comparison {
        /// `<`
        Less,
        /// `<=`
        LessOrEqual,
        /// `==`
        Equal,
        /// `!=`
        NotEqual,
        /// `>=`
        #[default]
        GreaterOrEqual,
        /// `>`
        Greater,
    }
}

impl Comparison {
    /// The operators of an FLL file, in the order of the variants.
    pub(crate) const SYMBOLS: [&str; 6] = ["<", "<=", "==", "!=", ">=", ">"];

    fn holds(self, strength: f64, threshold: f32) -> bool {
        let excess = strength - f64::from(threshold);
        match self {
            Self::Less => excess <= -TOLERANCE,
            Self::LessOrEqual => excess < TOLERANCE,
            Self::Equal => excess.abs() < TOLERANCE,
            Self::NotEqual => excess.abs() >= TOLERANCE,
            Self::GreaterOrEqual => excess > -TOLERANCE,
            Self::Greater => excess >= TOLERANCE,
        }
    }
}

impl Activation {
    /// Whether the fate of one rule depends on the strengths of the others.
    pub(crate) fn compares_rules(self) -> bool {
        !matches!(self, Self::General | Self::Threshold(..))
    }

    /// Changes each strength to the one with which its rule fires. `order` is scratch space.
    pub(crate) fn apply(self, strengths: &mut [f64], order: &mut Vec<usize>) {
        let (count, threshold) = match self {
            Self::General => return,
            Self::Proportional => {
                let sum: f64 = strengths.iter().sum();
                for strength in strengths.iter_mut().filter(|strength| **strength > 0.0) {
                    *strength /= sum;
                }
                return;
            }
            Self::Threshold(comparison, threshold) => {
                for strength in strengths {
                    *strength *= f64::from(comparison.holds(*strength, threshold));
                }
                return;
            }
            Self::First(count, threshold) | Self::Last(count, threshold) => (count, threshold),
            Self::Highest(count) | Self::Lowest(count) => (count, 0.0),
        };
        order.clear();
        for (rule, strength) in strengths.iter_mut().enumerate() {
            if *strength >= TOLERANCE && Comparison::GreaterOrEqual.holds(*strength, threshold) {
                order.push(rule);
            } else {
                *strength = 0.0;
            }
        }
        let ascending = |a: usize, b: usize| strengths[a].total_cmp(&strengths[b]);
        match self {
            Self::Last(..) => order.reverse(),
            Self::Highest(_) => order.sort_unstable_by(|&a, &b| ascending(b, a).then(a.cmp(&b))),
            Self::Lowest(_) => order.sort_unstable_by(|&a, &b| ascending(a, b).then(a.cmp(&b))),
            _ => {}
        }
        for &rule in order.iter().skip(count as usize) {
            strengths[rule] = 0.0;
        }
    }

    pub(crate) fn validate(self) -> Result<(), String> {
        match self {
            Self::First(_, threshold)
            | Self::Last(_, threshold)
            | Self::Threshold(_, threshold)
                if !threshold.is_finite() =>
            {
                Err(format!("the threshold of its activation cannot be {threshold}"))
            }
            _ => Ok(()),
        }
    }
}

/// As it is written in an FLL file.
impl fmt::Display for Activation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::General => write!(f, "General"),
            Self::First(count, threshold) => write!(f, "First {count} {threshold}"),
            Self::Last(count, threshold) => write!(f, "Last {count} {threshold}"),
            Self::Highest(count) => write!(f, "Highest {count}"),
            Self::Lowest(count) => write!(f, "Lowest {count}"),
            Self::Proportional => write!(f, "Proportional"),
            Self::Threshold(comparison, threshold) => {
                write!(f, "Threshold {} {threshold}", Comparison::SYMBOLS[comparison as usize])
            }
        }
    }
}
