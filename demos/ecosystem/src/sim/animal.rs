//! One animal's body and state of mind. Where it is and how it moves are kept by the flock.

use ai_steering::flock::Boid;
use ai_steering::{Id, Point, Vector};
use anyhow::{Result, ensure};
use rand::{Rng, RngExt};
use serde::{Deserialize, Serialize};

use super::species::TRAIT_RANGE;
use super::{Kind, Settings, Traits};

/// What an animal is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Activity {
    /// Going with its kin.
    Roaming,
    /// Seeking food, hunting or chewing.
    Eating,
    /// Making for water, or at it.
    Drinking,
    /// Running from a predator.
    Fleeing,
    /// Getting its breath back.
    Resting,
    /// Making for a mate.
    Courting,
}

/// What an animal has chosen to go for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Target {
    /// The plant on this tile.
    Patch(u32),
    /// This grazer.
    Prey(Id),
    /// The carcass here.
    Carcass(Point),
    /// This one of its kin.
    Mate(Id),
}

/// A grazer or a predator.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Animal {
    /// Its name in the flock.
    pub id: Id,
    /// Its species.
    pub kind: Kind,
    /// What it was born with.
    pub traits: Traits,
    /// 0 for a founder, and one more than its later parent's for any other.
    pub generation: u32,
    /// In seconds.
    pub age: f32,
    /// The hunger meter: the share of its stomach that is full.
    pub meter: f32,
    /// Whether the meter has reached zero, and it has not yet stopped eating.
    pub hungry: bool,
    /// Its reserve, from 0 to 1. At 0 it starves.
    pub fat: f32,
    /// From 0 to 1, where it wastes away.
    pub thirst: f32,
    /// From 0 to 1.
    pub fatigue: f32,
    /// The seconds until it can breed.
    pub barren: f32,
    /// The seconds for which its head stays down, after a bite or a sip.
    pub chewing: f32,
    /// What it is doing.
    pub activity: Activity,
    /// How strongly it desires that, from 0 to 1.
    pub drive: f32,
    /// What it is going for.
    pub target: Option<Target>,
}

impl Animal {
    pub(super) fn newborn(id: Id, kind: Kind, traits: Traits, generation: u32) -> Self {
        Self {
            id,
            kind,
            traits,
            generation,
            age: 0.0,
            meter: 0.3,
            hungry: false,
            fat: 0.4,
            thirst: 0.0,
            fatigue: 0.0,
            barren: kind.nature().maturity,
            chewing: 0.0,
            activity: Activity::Roaming,
            drive: 0.0,
            target: None,
        }
    }

    /// Gives it a past, so that founders do not all hunger, breed and die together.
    pub(super) fn season(&mut self, rng: &mut impl Rng) {
        let nature = self.kind.nature();
        self.age = rng.random_range(0.0..nature.prime);
        self.barren = rng.random_range(0.0..nature.breeding).max(nature.maturity - self.age);
        [self.meter, self.thirst] = [(); 2].map(|()| rng.random_range(0.0..0.6));
        self.fat = rng.random_range(0.5..0.9);
    }

    /// How far it has grown up, from 0 to 1.
    #[inline]
    pub fn grown(&self) -> f32 {
        (self.age / self.kind.nature().maturity).min(1.0)
    }

    /// The share of its top speed that it has lost to youth, age, hunger and fatigue.
    #[inline]
    pub fn frailty(&self) -> f32 {
        let old = (self.age / self.kind.nature().prime - 1.0).max(0.0);
        let starved = (1.0 - 4.0 * self.fat).max(0.0);
        (0.12 * (1.0 - self.grown()) + 0.6 * old + 0.1 * starved + 0.3 * self.fatigue).min(0.7)
    }

    /// What its stomach holds.
    #[inline]
    pub fn stomach(&self) -> f32 {
        self.kind.nature().stomach * self.traits.appetite
    }

    /// Takes a bite from `food`, and then stops eating with a chance equal to the share of the
    /// meter that is refilled.
    pub fn bite(&mut self, food: &mut f32, rng: &mut impl Rng) {
        let bite = food.min(self.kind.nature().bite);
        *food -= bite;
        self.meter = (self.meter + bite / self.stomach()).min(1.0);
        self.hungry = rng.random::<f32>() >= self.meter;
    }

    /// It as the flock knows it.
    pub(super) fn boid(&self, position: Point, velocity: Vector, settings: &Settings) -> Boid {
        let [sight, space, speed] = self.traits.in_tiles(self.kind, settings);
        let (species, max_speed) = (self.kind as usize, speed * (1.0 - self.frailty()));
        Boid { position, velocity, species, sight, space, max_speed }
    }

    pub(super) fn check(&self, tiles: usize) -> Result<()> {
        let shares = [self.meter, self.fat, self.thirst, self.fatigue, self.drive];
        let [low, high] = TRAIT_RANGE.map(|end| end as f32);
        let sound = shares.iter().all(|share| (0.0..=1.0).contains(share))
            && [self.age, self.barren, self.chewing].iter().all(|time| (0.0..1e4).contains(time))
            && self.traits.values().iter().all(|value| (low..=high).contains(value))
            && match self.target {
                Some(Target::Patch(tile)) => (tile as usize) < tiles,
                Some(Target::Carcass(place)) => place.iter().all(|x| x.abs() < 1e4),
                _ => true,
            };
        ensure!(sound, "an animal is out of range");
        Ok(())
    }
}
