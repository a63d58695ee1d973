//! Sources of influence and their falloff curves.

use std::ops::{Mul, Sub};

use crate::error::{POSITIVE, SIGNED, check, check_coordinates};
use crate::{Error, Point};

/// How influence weakens with `t`, the distance divided by the radius. It is 0 from `t = 1` on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Falloff {
    /// `1`: the same everywhere within the radius.
    Constant,
    /// `1 − t`.
    #[default]
    Linear,
    /// `(1 − t)²`: strong only near the source, as for a melee attacker.
    Quadratic,
    /// `1 − t⁴`: nearly full until close to the radius, as for a ranged weapon.
    Plateau,
    /// `(1 − t²)²`: a bell with no sharp edge.
    Smooth,
}

impl Falloff {
    /// The curve's value at `t`.
    pub fn at(self, t: f32) -> f32 {
        if t < 1.0 { self.of_square(t * t, 1.0, f32::sqrt) } else { 0.0 }
    }

    /// The curve as a function of `t²` below 1, for a number or a SIMD vector.
    #[inline(always)]
    pub(super) fn of_square<T>(self, square: T, one: T, sqrt: impl Fn(T) -> T) -> T
    where
        T: Copy + Sub<Output = T> + Mul<Output = T>,
    {
        match self {
            Self::Constant => one,
            Self::Linear => one - sqrt(square),
            Self::Quadratic => (one - sqrt(square)) * (one - sqrt(square)),
            Self::Plateau => one - square * square,
            Self::Smooth => (one - square) * (one - square),
        }
    }
}

/// How walls affect a source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Spread {
    /// Reaches the open cells that the source's cell sees, by straight distance. A graph of places has
    /// no walls to test, so there this is the same as `AroundWalls`.
    #[default]
    LineOfSight,
    /// Reaches places by path distance. This runs Dijkstra's algorithm for each source.
    AroundWalls,
    /// Reaches every open place by straight distance.
    ThroughWalls,
}

/// Something that exerts influence, such as a unit, a tower or a resource.
///
/// A source that is off the grid has no influence unless it spreads through walls. A source in a wall
/// cell, such as a tower, sees out of that cell, but has no path out of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Source<const D: usize> {
    /// The world position.
    pub position: Point<D>,
    /// The distance at which the influence ends, in world units. Positive.
    pub radius: f32,
    /// The influence at the source. It may be negative; the default is 1.
    pub strength: f32,
    /// The default is [`Falloff::Linear`].
    pub falloff: Falloff,
    /// The default is [`Spread::LineOfSight`].
    pub spread: Spread,
}

impl<const D: usize> Source<D> {
    /// A source of strength 1 with a linear falloff, which walls block.
    pub fn new(position: impl Into<[f32; D]>, radius: f32) -> Self {
        Self {
            position: position.into().into(),
            radius,
            strength: 1.0,
            falloff: Falloff::default(),
            spread: Spread::default(),
        }
    }

    /// Sets the strength.
    #[must_use]
    pub fn with_strength(self, strength: f32) -> Self {
        Self { strength, ..self }
    }

    /// Sets the falloff curve.
    #[must_use]
    pub fn with_falloff(self, falloff: Falloff) -> Self {
        Self { falloff, ..self }
    }

    /// Sets how walls affect the source.
    #[must_use]
    pub fn with_spread(self, spread: Spread) -> Self {
        Self { spread, ..self }
    }

    pub(super) fn validate(&self) -> Result<(), Error> {
        check_coordinates("a source's position", self.position.coords.as_slice())?;
        check("a source's radius", self.radius, POSITIVE)?;
        check("a source's strength", self.strength, SIGNED)
    }
}
