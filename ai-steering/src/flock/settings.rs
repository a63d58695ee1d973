//! Boids, species and flock settings.

use std::f32::consts::TAU;

use crate::error::{at_least, at_most, in_world, require, size, size_or_zero, valid_index};
use crate::{Error, Point, Vector};

/// The maximum number of species in one flock.
pub const MAX_SPECIES: usize = 16;

/// A [view threshold](Species::view_threshold) that every direction passes. Real ones are at least
/// −1.
pub(super) const SEES_ALL_AROUND: f32 = -2.0;

/// One member of a flock.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename = "Boid"))]
pub struct BoidN<const D: usize> {
    /// The position, in world units. Within 1e12 of zero on each axis.
    pub position: Point<D>,
    /// The velocity, in units per second. The field of view is centred on it, and a boid at rest
    /// sees in all directions.
    pub velocity: Vector<D>,
    /// An index into [`SettingsN::species`]. The default is 0.
    pub species: usize,
    /// The perception radius, in world units. From 1e-6 to 1e6. Choose it so that a boid has 10 to
    /// 30 neighbours. A few boids can have a much larger radius without slowing down the rest.
    #[doc(alias = "perception radius")]
    pub sight: f32,
    /// The separation distance, in world units: closer boids repel this one. From 0 to `sight`. The
    /// default is half of `sight`.
    #[doc(alias = "separation distance")]
    pub space: f32,
    /// The maximum speed, in units per second. From 1e-6 to 1e6.
    pub max_speed: f32,
}

impl<const D: usize> BoidN<D> {
    /// Creates a boid of species 0, with the perception radius `sight`.
    pub fn new(
        position: impl Into<[f32; D]>,
        velocity: impl Into<[f32; D]>,
        sight: f32,
        max_speed: f32,
    ) -> Self {
        let position = position.into().into();
        let velocity = velocity.into().into();
        Self { position, velocity, species: 0, sight, space: 0.5 * sight, max_speed }
    }

    pub(super) fn validate(&self, settings: &SettingsN<D>) -> Result<(), Error> {
        in_world("position", self.position.coords.as_slice())?;
        in_world("velocity", self.velocity.as_slice())?;
        size("sight", self.sight)?;
        size_or_zero("space", self.space)?;
        require(self.space <= self.sight, "space", self.space, "at most sight")?;
        size("max_speed", self.max_speed)?;
        valid_index("species", self.species, settings.species.len())
    }
}

/// The steering weights of one kind of boid.
///
/// Each weight is from 0 to 1,000, and scales one of the [steering forces](super::Explanation). The
/// sum of the forces is truncated to length 1, which is the boid's maximum acceleration.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Species {
    /// The weight of separation from boids of any species, in view or not. The default is 0.3.
    pub separation: f32,
    /// The weight of matching the mean velocity of perceived flockmates (boids of the same
    /// species). The default is 1.
    pub alignment: f32,
    /// The weight of steering toward the centroid of perceived flockmates. The default is 0.8.
    pub cohesion: f32,
    /// The weight of accelerating toward maximum speed, which keeps the flock moving. The default
    /// is 0.5.
    pub cruise: f32,
    /// The weight of avoiding obstacles and returning to the bounds. The default is 4.
    pub avoidance: f32,
    /// The weight of seeking the nearest food within the perception radius. The default is 0.6.
    pub hunger: f32,
    /// The weight of fleeing threats within the perception radius. The default is 4.
    pub fear: f32,
    /// Predator and prey weights, indexed by species, each from −1,000 to 1,000. A positive weight
    /// chases that species, and a negative one flees it. Try 1 for prey and −4 for predators.
    /// Missing entries count as 0, and the default is empty.
    pub attitudes: Vec<f32>,
    /// The field of view, as a full angle in radians. From 0 to 2π. The default is 2π; about 4.7
    /// suits birds.
    #[doc(alias = "field of view", alias = "fov")]
    pub view: f32,
    /// The maximum acceleration, in maximum speeds per second. From 1e-6 to 1e6. The default is 3;
    /// 1 turns slowly, and 8 darts.
    #[doc(alias = "max_force")]
    pub agility: f32,
}

impl Default for Species {
    fn default() -> Self {
        Self {
            separation: 0.3,
            alignment: 1.0,
            cohesion: 0.8,
            cruise: 0.5,
            avoidance: 4.0,
            hunger: 0.6,
            fear: 4.0,
            attitudes: Vec::new(),
            view: TAU,
            agility: 3.0,
        }
    }
}

impl Species {
    pub(super) fn attitude(&self, species: usize) -> f32 {
        self.attitudes.get(species).copied().unwrap_or(0.0)
    }

    /// cos × |cos| of half the field of view. Comparing signed squares avoids a square root for
    /// each neighbour.
    pub(super) fn view_threshold(&self) -> f32 {
        let cosine = libm::cosf(0.5 * self.view);
        if self.view < TAU { cosine * cosine.abs() } else { SEES_ALL_AROUND }
    }
}

/// The settings of a flock.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename = "Settings")
)]
pub struct SettingsN<const D: usize> {
    /// The species, from 1 to [`MAX_SPECIES`] of them. The default is one default species.
    pub species: Vec<Species>,
    /// The minimum and maximum corners of a box, in world units. A boid outside the box steers back
    /// in. The default is no bounds.
    #[cfg_attr(feature = "serde", serde(with = "super::saved::bounds"))]
    pub bounds: Option<[[f32; D]; 2]>,
    /// The seed for separating boids at exactly the same position, and for rounding far from the
    /// origin. The default is 0.
    pub seed: u64,
}

impl<const D: usize> Default for SettingsN<D> {
    fn default() -> Self {
        Self { species: vec![Species::default()], bounds: None, seed: 0 }
    }
}

impl<const D: usize> SettingsN<D> {
    pub(super) fn validate(&self) -> Result<(), Error> {
        at_least("species", self.species.len(), 1)?;
        at_most("species", self.species.len(), MAX_SPECIES)?;
        for species in &self.species {
            for (name, weight) in [
                ("separation", species.separation),
                ("alignment", species.alignment),
                ("cohesion", species.cohesion),
                ("cruise", species.cruise),
                ("avoidance", species.avoidance),
                ("hunger", species.hunger),
                ("fear", species.fear),
            ] {
                require((0.0..=1e3).contains(&weight), name, weight, "from 0 to 1000")?;
            }
            at_most("attitudes", species.attitudes.len(), self.species.len())?;
            for &attitude in &species.attitudes {
                require(attitude.abs() <= 1e3, "an attitude", attitude, "from -1000 to 1000")?;
            }
            require((0.0..=TAU).contains(&species.view), "view", species.view, "from 0 to 2π")?;
            size("agility", species.agility)?;
        }
        let Some([low, high]) = self.bounds else { return Ok(()) };
        in_world("bounds", [low, high].as_flattened())?;
        for axis in 0..D {
            require(low[axis] <= high[axis], "bounds", high[axis], "at least the low corner")?;
        }
        Ok(())
    }
}
