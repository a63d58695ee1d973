//! Triangular norms (fuzzy AND), conorms (fuzzy OR) and hedges. See Klement, Mesiar and Pap,
//! *Triangular Norms* (2000).

use std::fmt;

use crate::names::keywords;

/// The nilpotent norms jump where two degrees add up to 1, as those of neighbouring sets do. A sum
/// this close to 1 counts as 1, so that rounding does not decide the result.
pub(crate) const SUM_TOLERANCE: f64 = 1e-12;

/// `f64::min` without its care for NaN, which degrees never are. This is one instruction.
#[inline(always)]
pub(crate) fn min(a: f64, b: f64) -> f64 {
    if b < a { b } else { a }
}

/// See [`min`].
#[inline(always)]
pub(crate) fn max(a: f64, b: f64) -> f64 {
    if b > a { b } else { a }
}

keywords! {
    /// A t-norm: a fuzzy AND. It also serves as the implication, which applies a rule's strength to
    /// the set that the rule concludes.
    #[doc(alias = "conjunction", alias = "implication")]
    pub enum TNorm {
        /// min(a, b). As implication, it clips the set.
        #[default]
        Minimum,
        /// ab. As implication, it scales the set.
        AlgebraicProduct,
        /// max(0, a + b − 1), the Łukasiewicz t-norm.
        BoundedDifference,
        /// min(a, b) if either is 1, and else 0.
        DrasticProduct,
        /// ab ÷ (2 − a − b + ab).
        EinsteinProduct,
        /// ab ÷ (a + b − ab).
        HamacherProduct,
        /// min(a, b) if a + b > 1, and else 0.
        NilpotentMinimum,
    }
}

keywords! {
    /// An s-norm (t-conorm): a fuzzy OR. It also serves as the aggregation, which combines the
    /// conclusions of rules.
    #[doc(alias = "disjunction", alias = "t-conorm", alias = "aggregation")]
    pub enum SNorm {
        /// max(a, b).
        #[default]
        Maximum,
        /// a + b − ab, the probabilistic sum.
        #[doc(alias = "probor")]
        AlgebraicSum,
        /// min(1, a + b).
        BoundedSum,
        /// max(a, b) if either is 0, and else 1.
        DrasticSum,
        /// (a + b) ÷ (1 + ab).
        EinsteinSum,
        /// (a + b − 2ab) ÷ (1 − ab).
        HamacherSum,
        /// max(a, b) if a + b < 1, and else 1.
        NilpotentMaximum,
        /// (a + b) ÷ max(1, a + b), which is the bounded sum.
        NormalizedSum,
        /// a + b.
        UnboundedSum,
    }
}

impl TNorm {
    /// `a` AND `b`.
    #[inline(always)]
    pub fn apply(self, a: f64, b: f64) -> f64 {
        let only_if = |holds: bool, value: f64| if holds { value } else { 0.0 };
        match self {
            Self::Minimum => min(a, b),
            Self::AlgebraicProduct => a * b,
            Self::BoundedDifference => only_if(a * b > 0.0, max(0.0, a + b - 1.0)),
            Self::DrasticProduct => only_if(max(a, b) >= 1.0, min(a, b)),
            Self::EinsteinProduct => only_if(a * b > 0.0, a * b / (2.0 - (a + b - a * b))),
            Self::HamacherProduct => only_if(a * b > 0.0, a * b / (a + b - a * b)),
            Self::NilpotentMinimum => only_if(a + b > 1.0 + SUM_TOLERANCE, min(a, b)),
        }
    }

    pub(crate) fn is_discontinuous(self) -> bool {
        matches!(self, Self::DrasticProduct | Self::NilpotentMinimum)
    }

    /// The OR that De Morgan's law pairs with this AND.
    pub fn dual(self) -> SNorm {
        // The two enums list their variants in matching order.
        SNorm::ALL[self as usize].1
    }
}

impl SNorm {
    /// These norms give 1 or the maximum, and only the two highest degrees decide which.
    pub(crate) fn is_discontinuous(self) -> bool {
        matches!(self, Self::DrasticSum | Self::NilpotentMaximum)
    }

    /// `a` OR `b`.
    #[inline(always)]
    pub fn apply(self, a: f64, b: f64) -> f64 {
        let one_unless = |holds: bool, value: f64| if holds { value } else { 1.0 };
        match self {
            Self::Maximum => max(a, b),
            Self::AlgebraicSum => a + b - a * b,
            Self::BoundedSum | Self::NormalizedSum => min(1.0, a + b),
            Self::DrasticSum => one_unless(min(a, b) == 0.0, max(a, b)),
            Self::EinsteinSum => (a + b) / (1.0 + a * b),
            // Rearranged, because the usual form loses all its digits near 1.
            Self::HamacherSum => {
                one_unless(a * b < 1.0, a + b * (1.0 - a) * (1.0 - a) / (1.0 - a * b))
            }
            Self::NilpotentMaximum => one_unless(a + b < 1.0 - SUM_TOLERANCE, max(a, b)),
            Self::UnboundedSum => a + b,
        }
    }
}

/// A linguistic hedge: a word that modifies a degree of membership.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Hedge {
    Not,
    Very,
    Somewhat,
    Extremely,
    Seldom,
    /// Written as in `pow3`.
    Power(f32),
}

impl Hedge {
    pub fn parse(word: &str) -> Option<Self> {
        Some(match word.to_ascii_lowercase().as_str() {
            "not" => Self::Not,
            "very" => Self::Very,
            "somewhat" => Self::Somewhat,
            "extremely" => Self::Extremely,
            "seldom" => Self::Seldom,
            other => Self::Power(
                other.strip_prefix("pow")?.parse().ok().filter(|p| (0.001..=1000.0).contains(p))?,
            ),
        })
    }

    #[inline]
    pub fn apply(self, degree: f64) -> f64 {
        let x = min(max(0.0, degree), 1.0);
        match self {
            Self::Not => 1.0 - x,
            Self::Very => x * x,
            Self::Somewhat => x.sqrt(),
            Self::Extremely if x <= 0.5 => 2.0 * x * x,
            Self::Extremely => 1.0 - 2.0 * (1.0 - x) * (1.0 - x),
            Self::Seldom if x <= 0.5 => (0.5 * x).sqrt(),
            Self::Seldom => 1.0 - (0.5 * (1.0 - x)).sqrt(),
            Self::Power(power) => libm::pow(x, power.into()),
        }
    }

    /// Applies hedges as they are read: in `not very`, `very` comes first.
    #[inline]
    pub fn apply_all(hedges: &[Self], degree: f64) -> f64 {
        hedges.iter().rfold(degree, |degree, hedge| hedge.apply(degree))
    }
}

impl fmt::Display for Hedge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Power(power) => write!(f, "pow{power}"),
            word => f.write_str(&format!("{word:?}").to_lowercase()),
        }
    }
}
