//! The state of one agent in a fuzzy machine.

use crate::Numbered;
use crate::reading::unit;

/// One agent's degrees of membership in the states of a [`Machine`](super::Machine). It takes 4 bytes
/// per state, plus 8. Get one from [`Machine::start`](super::Machine::start).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Agent<S: Numbered> {
    pub(super) degrees: S::Numbers,
    /// A bit for each state that has been entered and not left.
    pub(super) active: u32,
    pub(super) strongest: S,
}

impl<S: Numbered> Agent<S> {
    /// The degree of membership in `state`, from 0 to 1.
    #[inline]
    pub fn degree(&self, state: S) -> f32 {
        self.degrees.as_ref()[state.index()]
    }

    /// Overwrites a degree, for example when the player waters a plant. The value is clamped to the
    /// range 0 to 1. The active states and the strongest state are updated on the next tick.
    pub fn set_degree(&mut self, state: S, degree: f32) {
        self.degrees.as_mut()[state.index()] = unit(degree);
    }

    /// The state with the highest degree, with the hysteresis of the [margin](super::Settings::margin).
    #[inline]
    pub fn strongest(&self) -> S {
        self.strongest
    }

    /// The active states and their degrees, in the enum's order.
    #[inline]
    pub fn active(&self) -> impl Iterator<Item = (S, f32)> + '_ {
        states_in(self.active).map(|state| (state, self.degree(state)))
    }

    /// Blends the states' outputs, such as speeds or steering forces, into their mean weighted by
    /// degree. Every state with a degree above 0 counts, whether or not it is active, so the result is
    /// continuous. If all degrees are 0, the result is all zeros. The [module's page](super) has an
    /// example.
    #[doc(alias = "defuzzify", alias = "weighted average")]
    pub fn blend<const D: usize>(&self, mut output: impl FnMut(S) -> [f32; D]) -> [f32; D] {
        let total: f32 = self.degrees.as_ref().iter().sum();
        let mut mean = [0.0; D];
        for &state in S::ALL.iter().filter(|&&state| self.degree(state) > 0.0) {
            let share = self.degree(state) / total;
            for (sum, value) in mean.iter_mut().zip(output(state)) {
                *sum += share * value;
            }
        }
        mean
    }
}

/// The states whose bits are set.
#[inline]
pub(super) fn states_in<S: Numbered>(bits: u32) -> impl Iterator<Item = S> {
    S::ALL.iter().take(super::MAX_STATES).copied().filter(move |s| bits >> s.index() & 1 == 1)
}

#[cfg(feature = "serde")]
mod saved {
    use serde::de::Error as _;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{Agent, states_in};
    use crate::fuzzy::MAX_STATES;
    use crate::name::{ByName, positions};
    use crate::{Error, Name, Numbered};

    /// The variant's name is the format's version.
    #[derive(Serialize, Deserialize)]
    #[serde(bound = "S: Name")]
    enum Saved<S> {
        V1 { degrees: Vec<(ByName<S>, f32)>, active: Vec<ByName<S>>, strongest: ByName<S> },
    }

    impl<S: Numbered> Serialize for Agent<S> {
        fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
            let degrees = S::ALL.iter().map(|&state| (ByName(state), self.degree(state)));
            let degrees = degrees.filter(|entry| entry.1 > 0.0).collect();
            let active = states_in(self.active).map(ByName).collect();
            Saved::V1 { degrees, active, strongest: ByName(self.strongest) }.serialize(serializer)
        }
    }

    impl<'de, S: Numbered> Deserialize<'de> for Agent<S> {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            load(Saved::deserialize(deserializer)?).map_err(D::Error::custom)
        }
    }

    fn load<S: Numbered>(saved: Saved<S>) -> Result<Agent<S>, Error> {
        let Saved::V1 { degrees, active, strongest: ByName(strongest) } = saved;
        Error::check_limit(strongest.name(), "states in its enum", S::ALL.len(), MAX_STATES)?;
        positions(degrees.iter().map(|entry| entry.0.0))?;
        let active = active.iter().fold(0, |bits, state| bits | 1 << state.0.index());
        let mut agent = Agent { degrees: S::ZEROS, active, strongest };
        for (ByName(state), degree) in degrees {
            Error::check_fraction(state.name(), "degree", degree)?;
            agent.set_degree(state, degree);
        }
        Ok(agent)
    }
}
