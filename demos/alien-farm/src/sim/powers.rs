//! God powers: each is earned once, and used when the player chooses.

use serde::{Deserialize, Serialize};

use super::{Colony, Event, Kind, Refusal, WEEK};

/// A god power.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Power {
    /// The next silo costs nothing.
    FreeSilo,
    /// Everyone is fully active for 30 weeks.
    Vigour,
    /// Everyone is happier for 20 weeks.
    Bliss,
}

impl Power {
    /// Every power.
    pub const ALL: [Self; 3] = [Self::FreeSilo, Self::Vigour, Self::Bliss];
}

/// How a power stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Gift {
    /// It has not been earned.
    Locked,
    /// It can be used.
    Ready,
    /// It is in force.
    Active {
        /// For how much longer. A free silo waits until it is built.
        days: u32,
    },
    /// It has been used.
    Spent,
}

impl Colony {
    /// How a power stands.
    pub fn gift(&self, power: Power) -> Gift {
        self.powers[power as usize]
    }

    /// What the colony has of the thing that earns a power, and what it needs.
    pub fn progress_to(&self, power: Power) -> [u32; 2] {
        match power {
            Power::FreeSilo => [self.population(), 15],
            Power::Vigour => [self.crystals, 500],
            Power::Bliss => [self.land.count(Kind::House), 40],
        }
    }

    pub(super) fn earn_powers(&mut self) {
        for power in Power::ALL {
            let [has, needs] = self.progress_to(power);
            if self.gift(power) == Gift::Locked && has >= needs {
                self.powers[power as usize] = Gift::Ready;
                self.events.push(Event::Earned(power));
            }
        }
    }

    pub(super) fn invoke(&mut self, power: Power) -> Result<(), Refusal> {
        match self.gift(power) {
            Gift::Locked => return Err(Refusal::NotEarned),
            Gift::Active { .. } | Gift::Spent => return Err(Refusal::Spent),
            Gift::Ready => {}
        }
        self.powers[power as usize] = Gift::Active { days: [0, 30, 20][power as usize] * WEEK };
        self.feel(0);
        self.events.push(Event::Invoked(power));
        Ok(())
    }

    pub(super) fn spend_free_silo(&mut self) {
        if let gift @ Gift::Active { .. } = &mut self.powers[Power::FreeSilo as usize] {
            *gift = Gift::Spent;
        }
    }

    pub(super) fn wear_powers(&mut self) {
        for power in [Power::Vigour, Power::Bliss] {
            if let Gift::Active { days } = self.gift(power) {
                let next = if days > 1 { Gift::Active { days: days - 1 } } else { Gift::Spent };
                self.powers[power as usize] = next;
            }
        }
    }
}
