//! What the guards have learnt about where this player hides.

use ai_fsm::Name;
use ai_learning::Error;
use ai_learning::traits::{Profile, Trait, Traits};
use serde::{Deserialize, Serialize};

use super::Squad;
use crate::sim::{Level, building::Hideout};

/// How often the player uses each kind of hiding place.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Habits(Profile);

impl Habits {
    /// A player of whom nothing is known.
    pub fn new() -> Result<Self, Error> {
        let traits = Hideout::ALL.iter().map(|kind| Trait::new(kind.name()));
        Ok(Self(Profile::new(&Traits::new(traits, &[])?)))
    }

    /// Records that the player hid in this kind of place, and not in the others.
    pub fn observe(&mut self, used: Hideout) -> Result<(), Error> {
        let observe = |&it: &Hideout| self.0.observe(self.0.traits().id(it.name())?, it == used);
        Hideout::ALL.iter().try_for_each(observe)
    }

    /// How much more often than by chance the player hides there. It is 1 until that is clear.
    pub fn weight(&self, kind: Hideout) -> f32 {
        let chance = 1.0 / Hideout::ALL.len() as f32;
        let estimate = self.0.traits().id(kind.name()).map(|id| self.0.get(id));
        estimate.map_or(1.0, |it| it.toward(chance, 1.0) / chance)
    }
}

impl Squad {
    /// Makes the guards search first in the kinds of place where this player has hidden.
    pub fn set_habits(&mut self, habits: Habits, level: &Level) -> Result<(), ai_tactics::Error> {
        for (place, &point) in level.places.points().iter().enumerate() {
            let weight = habits.weight(Hideout::at(point, &level.voxels));
            self.occupancy.set_prior(place, weight.max(0.3))?;
        }
        self.habits = habits;
        Ok(())
    }
}
