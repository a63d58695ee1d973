//! What each kind of animal is like, and how individuals differ.

use ai_genetic::{crossover, mutation};
use rand::Rng;
use serde::{Deserialize, Serialize};

use super::Settings;

/// No trait goes further than this from its species' figure.
pub const TRAIT_RANGE: [f64; 2] = [0.4, 1.9];

/// The two kinds of animal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    /// Eats plants, in herds.
    Grazer,
    /// Eats grazers, in small packs.
    Predator,
}

/// The figures of a species. Food is counted in an average grazer's stomachs.
#[derive(Clone, Copy, Debug)]
pub struct Nature {
    /// How far an average founder sees.
    pub sight: f32,
    /// Its personal space.
    pub space: f32,
    /// What its stomach holds.
    pub stomach: f32,
    /// The most that it takes in a bite.
    pub bite: f32,
    /// The seconds in which a full stomach empties.
    pub digestion: f32,
    /// The food that it burns in a second.
    pub upkeep: f32,
    /// The food that its fat can store.
    pub reserve: f32,
    /// The seconds of running flat out that leave it spent.
    pub stamina: f32,
    /// The age at which it is grown.
    pub maturity: f32,
    /// The least time between its young.
    pub breeding: f32,
    /// The age at which it starts to fail. It dies when half as old again.
    pub prime: f32,
    /// How far it counts its kin, and how many make a crowd.
    pub crowd: (f32, usize),
}

impl Kind {
    /// Both, in the order of their numbers.
    pub const ALL: [Self; 2] = [Self::Grazer, Self::Predator];

    /// The figures of the species.
    #[inline]
    pub fn nature(self) -> &'static Nature {
        match self {
            Self::Grazer => &Nature {
                sight: 3.0,
                space: 1.3,
                stomach: 1.0,
                bite: 0.18,
                digestion: 30.0,
                upkeep: 0.02,
                reserve: 1.0,
                stamina: 10.0,
                maturity: 40.0,
                breeding: 120.0,
                prime: 240.0,
                crowd: (3.5, 36),
            },
            Self::Predator => &Nature {
                sight: 6.0,
                space: 2.0,
                stomach: 3.0,
                bite: 0.6,
                digestion: 45.0,
                upkeep: 0.032,
                reserve: 3.5,
                stamina: 6.0,
                maturity: 50.0,
                breeding: 70.0,
                prime: 240.0,
                crowd: (14.0, 8),
            },
        }
    }
}

/// What an animal inherits. Each multiplies its species' figure, so an average founder's are all 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Traits {
    /// How far it sees.
    pub sight: f32,
    /// Its top speed.
    pub speed: f32,
    /// Its personal space.
    pub space: f32,
    /// The size of its stomach, and so how fast it can fatten.
    pub appetite: f32,
}

impl From<[f32; 4]> for Traits {
    fn from([sight, speed, space, appetite]: [f32; 4]) -> Self {
        Self { sight, speed, space, appetite }
    }
}

impl Traits {
    /// Their names, in the order of [`values`](Self::values).
    pub const NAMES: [&str; 4] = ["sight", "speed", "space", "appetite"];

    /// All four.
    pub fn values(self) -> [f32; 4] {
        [self.sight, self.speed, self.space, self.appetite]
    }

    /// A founder's: within about a tenth of 1.
    pub(super) fn drawn(rng: &mut impl Rng) -> Self {
        [1.0; 4].map(|gene| mutation::gaussian(gene, TRAIT_RANGE, 0.07, rng) as f32).into()
    }

    /// A child's: blended from its parents', and then mutated.
    pub fn crossed(self, mate: Self, mutation: f32, rng: &mut impl Rng) -> Self {
        let mut genes = self.values().map(f64::from);
        crossover::blend(&mut genes, &mate.values().map(f64::from), 0.5, rng);
        genes.map(|gene| mutation::gaussian(gene, TRAIT_RANGE, mutation.into(), rng) as f32).into()
    }

    /// What they cost to keep up, as a share of an average founder's upkeep. Each has a price, so none
    /// grows unless it pays.
    #[inline]
    pub fn cost(self) -> f32 {
        let square = |x: f32| x * x;
        let Self { sight, speed, space, appetite } = self;
        0.1 + 0.27 * square(speed)
            + 0.05 * square(sight)
            + 0.08 * square(space)
            + 0.5 * square(appetite)
    }

    /// The sight, personal space and top speed that they give, in tiles.
    pub fn in_tiles(self, kind: Kind, settings: &Settings) -> [f32; 3] {
        let (perception, speed) = match kind {
            Kind::Grazer => (settings.grazer_perception, settings.grazer_speed),
            Kind::Predator => (settings.predator_perception, settings.predator_speed),
        };
        let sight = self.sight * kind.nature().sight * perception * settings.perception;
        [sight, sight.min(self.space * kind.nature().space), self.speed * speed]
    }
}
