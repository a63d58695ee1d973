//! The parts of a query, as plain data.

use std::fmt;

use super::{MAX_GENERATED, MAX_TESTS};
use crate::Error;
use crate::error::{NON_NEGATIVE, POSITIVE, SIGNED, check, check_limit, require};

/// What a query generates, tests and picks. [`Query::new`](super::Query::new) validates it.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename = "Query", deny_unknown_fields))]
pub struct Definition {
    /// Where the candidates come from.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "checked::generator"))]
    pub generator: Generator,
    /// The filters and scores, in any order.
    #[cfg_attr(feature = "serde", serde(default, deserialize_with = "checked::tests"))]
    pub tests: Vec<Test>,
    /// Which of the valid candidates is returned. The default is the best.
    #[cfg_attr(feature = "serde", serde(default))]
    pub pick: Pick,
    /// The distance that the result keeps from other agents' claims, in world units. At least 0; the
    /// default in a file is 1.
    #[cfg_attr(feature = "serde", serde(default = "one"))]
    pub claim_radius: f32,
}

/// A position in the [`Context`](super::Context) that a query refers to.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Anchor {
    /// The agent that asks.
    Agent,
    /// The agent's target.
    Target,
    /// The target and every other threat. A distance or path cost is to the nearest, and there is a
    /// line of sight if any has one. Elsewhere this is the first of them.
    Threats,
    /// A position that the game names, such as `"leader"`.
    Named(String),
}

/// A source of candidate points. In 3D, a grid, ring or cone is horizontal, at its anchor's height.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub enum Generator {
    /// The points of a square lattice that are within a circle.
    Grid {
        /// The centre.
        around: Anchor,
        /// The radius of the circle. At least 0.
        radius: f32,
        /// The distance between points. Positive.
        spacing: f32,
    },
    /// Points evenly spaced on a circle.
    Ring {
        /// The centre.
        around: Anchor,
        /// The radius. At least 0.
        radius: f32,
        /// The number of points. At least 1.
        count: u32,
    },
    /// Arcs of points in a cone.
    Cone {
        /// The apex.
        from: Anchor,
        /// A position on the axis. If it is the apex itself, the axis is the anchor's facing.
        toward: Anchor,
        /// The full width, in radians. From 0 to 2π.
        angle: f32,
        /// The length. At least 0.
        radius: f32,
        /// The distance between arcs, and between points on an arc. Positive.
        spacing: f32,
    },
    /// The context's [`points`](super::Context::points) within a straight distance, or if it has none,
    /// its open [`places`](super::Context::places).
    Points {
        /// The centre.
        around: Anchor,
        /// The largest distance. At least 0.
        radius: f32,
    },
}

/// A number that is measured at each candidate. A yes or no is 1 or 0.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub enum Measure {
    /// The straight distance from an anchor.
    Distance(Anchor),
    /// The height above an anchor. It is 0 in 2D.
    Height(Anchor),
    /// The horizontal angle at one anchor between another anchor and the candidate, from 0 to π.
    Angle {
        /// The vertex of the angle.
        at: Anchor,
        /// The position in the direction of angle 0.
        from: Anchor,
    },
    /// The horizontal angle between the facing of the agent or the target and the candidate, from 0
    /// straight ahead to π behind. Without a facing in the context, the two are taken to face each other.
    Facing(Anchor),
    /// The value that the context's [`values`](super::Context::values) closure gives for this name. It
    /// is taken to be cheap, and is measured at every candidate.
    Influence(String),
    /// Whether a ray from an anchor reaches the candidate.
    LineOfSight {
        /// Where the ray starts, raised by the context's [`eye_height`](super::Context::eye_height).
        from: Anchor,
        /// How far above the candidate the ray ends, in 3D. The default in a file is 0.
        #[cfg_attr(feature = "serde", serde(default))]
        height: f32,
    },
    /// The same as `Influence`, but taken to be expensive, and measured only where it can matter.
    Custom(String),
    /// The cost of the path from an anchor. A candidate with no path fails the test, even a score.
    PathCost(Anchor),
}

/// A filter that removes candidates, or a score that ranks them.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub enum Test {
    /// Keeps candidates where the measure is above 0, which is a yes.
    Require(Measure),
    /// Keeps candidates where the measure is not above 0.
    Reject(Measure),
    /// Keeps candidates where the measure is at least this value.
    AtLeast(Measure, f32),
    /// Keeps candidates where the measure is at most this value.
    AtMost(Measure, f32),
    /// Keeps candidates where the measure is between these values, inclusive.
    Between(Measure, f32, f32),
    /// Adds from 0 at `worst` to `weight` at `best`, linearly, and no more or less beyond them.
    Score {
        /// What is measured.
        measure: Measure,
        /// The value that scores 0. It may be above `best`.
        worst: f32,
        /// The value that scores `weight`.
        best: f32,
        /// At least 0; the default in a file is 1.
        #[cfg_attr(feature = "serde", serde(default = "one"))]
        weight: f32,
    },
    /// Adds `weight` at `ideal`, falling linearly to 0 at `tolerance` either side of it.
    Prefer {
        /// What is measured.
        measure: Measure,
        /// The value that scores `weight`.
        ideal: f32,
        /// Positive.
        tolerance: f32,
        /// At least 0; the default in a file is 1.
        #[cfg_attr(feature = "serde", serde(default = "one"))]
        weight: f32,
    },
}

/// Which of the valid candidates a query returns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Pick {
    /// The highest score. Of equal scores, the first that was generated.
    #[default]
    Best,
    /// One of this many best candidates, each equally likely, by the context's
    /// [`seed`](super::Context::seed). At least 1.
    RandomOfBest(u32),
}

#[cfg(feature = "serde")]
fn one() -> f32 {
    1.0
}

impl Definition {
    pub(super) fn validate(&self) -> Result<(), Error> {
        self.generator.validate()?;
        check_limit("tests in a query", self.tests.len(), MAX_TESTS)?;
        self.tests.iter().try_for_each(Test::validate)?;
        check("pick", self.pick.count() as f32, 1.0..=MAX_GENERATED as f32)?;
        check("claim_radius", self.claim_radius, NON_NEGATIVE)
    }
}

impl Pick {
    /// The number of candidates to choose among.
    pub(super) fn count(self) -> usize {
        match self {
            Self::Best => 1,
            Self::RandomOfBest(count) => count as usize,
        }
    }
}

impl Generator {
    fn validate(&self) -> Result<(), Error> {
        let (radius, count) = match *self {
            Self::Grid { radius, spacing, .. } => {
                check("spacing", spacing, POSITIVE)?;
                let side = 2.0 * radius / spacing + 1.0;
                (radius, side * side)
            }
            Self::Ring { radius, count, .. } => {
                require(count > 0, "a ring", "needs at least one point")?;
                (radius, count as f32)
            }
            Self::Cone { angle, radius, spacing, .. } => {
                check("spacing", spacing, POSITIVE)?;
                check("angle", angle, 0.0..=6.3)?;
                let arcs = radius / spacing + 1.0;
                (radius, arcs * (0.5 * angle * arcs + 1.0))
            }
            Self::Points { radius, .. } => (radius, 0.0),
        };
        check("radius", radius, NON_NEGATIVE)?;
        check_limit("generated candidates", count as usize, MAX_GENERATED)
    }
}

impl Measure {
    pub(super) const HIGHEST_CHEAP_COST: u8 = 2;
    pub(super) const HIGHEST_COST: u8 = 5;

    /// The rank of the measure's usual cost.
    pub(super) fn cost(&self) -> u8 {
        match self {
            Self::Distance(_) | Self::Height(_) => 0,
            Self::Angle { .. } | Self::Facing(_) => 1,
            Self::Influence(_) => 2,
            Self::LineOfSight { .. } => 3,
            Self::Custom(_) => 4,
            Self::PathCost(_) => 5,
        }
    }
}

impl Test {
    /// What the test measures.
    pub fn measure(&self) -> &Measure {
        match self {
            Self::Require(measure)
            | Self::Reject(measure)
            | Self::AtLeast(measure, _)
            | Self::AtMost(measure, _)
            | Self::Between(measure, ..)
            | Self::Score { measure, .. }
            | Self::Prefer { measure, .. } => measure,
        }
    }

    pub(super) fn is_score(&self) -> bool {
        matches!(self, Self::Score { .. } | Self::Prefer { .. })
    }

    /// The score for a measured value, or `None` if the candidate fails. NaN fails every test.
    #[inline]
    pub(super) fn apply(&self, value: f32) -> Option<f32> {
        let passes = match *self {
            _ if value.is_nan() => false,
            Self::Require(_) => value > 0.0,
            Self::Reject(_) => value <= 0.0,
            Self::AtLeast(_, min) => value >= min,
            Self::AtMost(_, max) => value <= max,
            Self::Between(_, min, max) => (min..=max).contains(&value),
            Self::Score { worst, best, weight, .. } => {
                return Some(weight * ((value - worst) / (best - worst)).clamp(0.0, 1.0));
            }
            Self::Prefer { ideal, tolerance, weight, .. } => {
                return Some(weight * (1.0 - (value - ideal).abs() / tolerance).max(0.0));
            }
        };
        passes.then_some(0.0)
    }

    /// The highest score for any value of at least `lowest`, or `None` if all such values fail.
    #[inline]
    pub(super) fn upper_bound(&self, lowest: f32) -> Option<f32> {
        let ideal = match *self {
            Self::Require(_) | Self::AtLeast(..) => return Some(0.0),
            Self::Reject(_) => 0.0,
            Self::AtMost(_, max) | Self::Between(_, _, max) => max,
            Self::Score { best, .. } => best,
            Self::Prefer { ideal, .. } => ideal,
        };
        self.apply(ideal.max(lowest))
    }

    fn validate(&self) -> Result<(), Error> {
        if let Measure::LineOfSight { height, .. } = *self.measure() {
            check("height", height, SIGNED)?;
        }
        match *self {
            Self::Require(_) | Self::Reject(_) => Ok(()),
            Self::AtLeast(_, limit) | Self::AtMost(_, limit) => check("a limit", limit, SIGNED),
            Self::Between(_, min, max) => {
                check("the lower limit", min, SIGNED)?;
                check("the upper limit", max, min..=*SIGNED.end())
            }
            Self::Score { worst, best, weight, .. } => {
                check("worst", worst, SIGNED)?;
                check("best", best, SIGNED)?;
                require(worst != best, "a score", "needs different values for worst and best")?;
                check("weight", weight, NON_NEGATIVE)
            }
            Self::Prefer { ideal, tolerance, weight, .. } => {
                check("ideal", ideal, SIGNED)?;
                check("tolerance", tolerance, POSITIVE)?;
                check("weight", weight, NON_NEGATIVE)
            }
        }
    }
}

impl fmt::Display for Test {
    /// Prints the test as it is written in a file, apart from spacing and brackets.
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&format!("{self:?}").replace(" { ", "(").replace(" }", ")"))
    }
}

/// Validates each item as it is read, so that an error points at that item's line.
#[cfg(feature = "serde")]
mod checked {
    use serde::de::Error as _;
    use serde::{Deserialize, Deserializer};

    use super::{Generator, Test};

    pub fn generator<'de, R: Deserializer<'de>>(deserializer: R) -> Result<Generator, R::Error> {
        let generator = Generator::deserialize(deserializer)?;
        generator.validate().map(|()| generator).map_err(R::Error::custom)
    }

    struct CheckedTest(Test);

    impl<'de> Deserialize<'de> for CheckedTest {
        fn deserialize<R: Deserializer<'de>>(deserializer: R) -> Result<Self, R::Error> {
            let test = Test::deserialize(deserializer)?;
            test.validate().map(|()| Self(test)).map_err(R::Error::custom)
        }
    }

    pub fn tests<'de, R: Deserializer<'de>>(deserializer: R) -> Result<Vec<Test>, R::Error> {
        Ok(Vec::<CheckedTest>::deserialize(deserializer)?.into_iter().map(|test| test.0).collect())
    }
}
