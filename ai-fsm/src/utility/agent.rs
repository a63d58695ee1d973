//! What one character holds of a chooser.

use crate::Name;

/// One character's running choice of an action `A` and a target `T`: 16 bytes with a `u32` target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Agent<A, T = ()> {
    pub(super) choice: Option<(A, T)>,
    pub(super) seconds: f32,
    /// How far the best option was ahead when this one was drawn.
    pub(super) behind: f32,
}

impl<A: Name, T: Copy> Agent<A, T> {
    /// An agent that has chosen nothing yet.
    pub fn new() -> Self {
        Self { choice: None, seconds: 0.0, behind: 0.0 }
    }

    /// What it is doing, and to what.
    pub fn choice(&self) -> Option<(A, T)> {
        self.choice
    }

    /// How long it has been doing that.
    pub fn seconds(&self) -> f32 {
        self.seconds
    }

    /// Says that the action is complete: it is not halted, and the next tick chooses afresh.
    pub fn finish(&mut self) {
        *self = Self::new();
    }
}

impl<A: Name, T: Copy> Default for Agent<A, T> {
    fn default() -> Self {
        Self::new()
    }
}

#[cfg(feature = "serde")]
mod saved {
    use serde::de::Error as _;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::Agent;
    use crate::name::ByName;
    use crate::{Error, Name};

    /// The variant's name is the format's version.
    #[derive(Serialize, Deserialize)]
    #[serde(bound(
        serialize = "A: Name, T: Serialize",
        deserialize = "A: Name, T: Deserialize<'de>"
    ))]
    enum Saved<A, T> {
        V1 { choice: Option<(ByName<A>, T)>, seconds: f32, behind: f32 },
    }

    impl<A: Name, T: Serialize> Serialize for Agent<A, T> {
        fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
            let choice = self.choice.as_ref().map(|(action, target)| (ByName(*action), target));
            Saved::V1 { choice, seconds: self.seconds, behind: self.behind }.serialize(serializer)
        }
    }

    impl<'de, A: Name, T: Deserialize<'de>> Deserialize<'de> for Agent<A, T> {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let Saved::V1 { choice, seconds, behind } = Saved::deserialize(deserializer)?;
            Error::check_amount("an agent", "time", seconds)
                .and(Error::check_amount("an agent", "gap to the best", behind))
                .map_err(D::Error::custom)?;
            Ok(Self { choice: choice.map(|(action, target)| (action.0, target)), seconds, behind })
        }
    }
}
