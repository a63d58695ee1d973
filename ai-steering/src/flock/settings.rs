//! What a boid is, and what its kind wants.

use std::f32::consts::TAU;

use crate::error::{at_least, at_most, in_world, listed, require, size, size_or_zero};
use crate::{Error, Point, Vector};

/// The most species in one flock.
pub const MAX_SPECIES: usize = 16;

/// One member of a flock. Lengths and speeds are from 1e-6 to 1e6.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename = "Boid"))]
pub struct BoidN<const D: usize> {
    /// Where it is, within 1e12 of zero on each axis.
    pub position: Point<D>,
    /// In units a second. It looks this way, and all round when at rest.
    pub velocity: Vector<D>,
    /// Its place in [`SettingsN::species`].
    pub species: usize,
    /// Its perception radius. Aim for 10 to 30 others in sight. A few boids may see much further
    /// than the rest, and pay only for what they see.
    pub sight: f32,
    /// Others nearer than this push it away. From 0 to `sight`; start with half.
    pub space: f32,
    /// Its top speed, in units a second.
    pub max_speed: f32,
}

impl<const D: usize> BoidN<D> {
    /// A boid of the first species, whose personal space is half its sight.
    pub fn new(
        position: impl Into<[f32; D]>,
        velocity: impl Into<[f32; D]>,
        sight: f32,
        max_speed: f32,
    ) -> Self {
        let (position, velocity) = (position.into().into(), velocity.into().into());
        Self { position, velocity, species: 0, sight, space: 0.5 * sight, max_speed }
    }

    pub(super) fn validate(&self, settings: &SettingsN<D>) -> Result<(), Error> {
        in_world("position", self.position.coords.as_slice())?;
        in_world("velocity", self.velocity.as_slice())?;
        size("sight", self.sight)?;
        size_or_zero("space", self.space)?;
        require(self.space <= self.sight, "space", self.space, "at most sight")?;
        size("max_speed", self.max_speed)?;
        listed("species", self.species, settings.species.len())
    }
}

/// What the boids of one kind want. Each weight, from 0 to 1,000, scales one of the
/// [urges](super::Explanation); a sum of length 1 is the most that a boid can do.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Species {
    /// Keeps out of the personal space of every boid, seen or not.
    pub separation: f32,
    /// Matches the mean velocity of the kin that it sees.
    pub alignment: f32,
    /// Makes for the middle of the kin that it sees.
    pub cohesion: f32,
    /// Speeds up along its heading, so that a flock does not come to rest.
    pub cruise: f32,
    /// Turns from obstacles, and back into the bounds.
    pub avoidance: f32,
    /// Makes for the nearest food in sight.
    pub hunger: f32,
    /// Runs from the threats in sight.
    pub fear: f32,
    /// By species: above zero it chases that species, and below zero it runs from it. Try 1 for
    /// prey and -4 for predators. Species past the end of the list count as 0.
    pub attitudes: Vec<f32>,
    /// The whole angle that it sees, in radians, up to a full turn. Birds see about 4.7.
    pub view: f32,
    /// Its greatest acceleration, in top speeds a second. 1 is stately and 8 darts.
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

    /// The cosine of half the view times its own size, which spares a square root; or, if it sees
    /// all round, a number below any such.
    pub(super) fn edge_of_view(&self) -> f32 {
        let cosine = libm::cosf(0.5 * self.view);
        if self.view < TAU { cosine * cosine.abs() } else { -2.0 }
    }
}

/// The rules of a flock. The default is one species in a world with no bounds.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename = "Settings")
)]
pub struct SettingsN<const D: usize> {
    /// From 1 to [`MAX_SPECIES`] kinds of boid.
    pub species: Vec<Species>,
    /// The low and high corners of a box. A boid outside it turns back.
    #[cfg_attr(feature = "serde", serde(with = "super::saved::bounds"))]
    pub bounds: Option<[[f32; D]; 2]>,
    /// Decides which way boids part that are on the very same point.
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
        for kind in &self.species {
            for (name, weight) in [
                ("separation", kind.separation),
                ("alignment", kind.alignment),
                ("cohesion", kind.cohesion),
                ("cruise", kind.cruise),
                ("avoidance", kind.avoidance),
                ("hunger", kind.hunger),
                ("fear", kind.fear),
            ] {
                require((0.0..=1e3).contains(&weight), name, weight, "from 0 to 1000")?;
            }
            at_most("attitudes", kind.attitudes.len(), self.species.len())?;
            for &attitude in &kind.attitudes {
                require(attitude.abs() <= 1e3, "an attitude", attitude, "from -1000 to 1000")?;
            }
            require((0.0..=TAU).contains(&kind.view), "view", kind.view, "from 0 to 2π")?;
            size("agility", kind.agility)?;
        }
        let Some([low, high]) = self.bounds else { return Ok(()) };
        in_world("bounds", [low, high].as_flattened())?;
        (0..D).try_for_each(|axis| {
            require(low[axis] <= high[axis], "bounds", high[axis], "at least the low corner")
        })
    }
}
