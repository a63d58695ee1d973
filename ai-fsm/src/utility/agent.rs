//! The state of one agent that a utility selector drives.

use crate::Name;
use crate::time::{PackedTimer, Timer};

/// One agent's running choice of an action `A` and a target `T`: 16 bytes with a `u32` target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Agent<A, T = ()>(pub(super) Option<Commitment<A, T>>);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Commitment<A, T> {
    pub action: A,
    pub target: T,
    pub elapsed: PackedTimer,
    /// How far this option's score was below the best when it was chosen. It is 0 unless the option
    /// was drawn at random.
    pub behind: f32,
}

impl<A: Name, T: Copy> Agent<A, T> {
    /// An agent that has chosen nothing yet.
    pub fn new() -> Self {
        Self(None)
    }

    /// The current action and target.
    pub fn choice(&self) -> Option<(A, T)> {
        self.0.map(|current| (current.action, current.target))
    }

    /// The time for which the agent has kept its current choice, in seconds, or 0 if it has none.
    pub fn seconds(&self) -> f32 {
        self.elapsed().seconds()
    }

    /// Marks the current action as complete. [`Handler::halt`](super::Handler::halt) is not called,
    /// and the next tick chooses again.
    pub fn finish(&mut self) {
        *self = Self::new();
    }

    pub(super) fn elapsed(&self) -> Timer {
        self.0.map_or(Timer::ZERO, |current| current.elapsed.into())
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

    use super::{Agent, Commitment, Timer};
    use crate::name::ByName;
    use crate::{Error, Name};

    /// The variant's name is the format's version. Version 1 is written whenever it loses nothing.
    #[derive(Serialize, Deserialize)]
    #[serde(bound(
        serialize = "A: Name, T: Serialize",
        deserialize = "A: Name, T: Deserialize<'de>"
    ))]
    enum Saved<A, T> {
        V1 { choice: Option<(ByName<A>, T)>, seconds: f32, behind: f32 },
        V2 { choice: Option<(ByName<A>, T)>, timer: Timer, behind: f32 },
    }

    impl<A: Name, T: Serialize> Serialize for Agent<A, T> {
        fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
            let current = self.0.as_ref();
            let choice = current.map(|current| (ByName(current.action), &current.target));
            let timer = current.map_or(Timer::ZERO, |current| current.elapsed.into());
            let behind = current.map_or(0.0, |current| current.behind);
            let saved = match timer.exact_seconds() {
                Some(seconds) => Saved::V1 { choice, seconds, behind },
                None => Saved::V2 { choice, timer, behind },
            };
            saved.serialize(serializer)
        }
    }

    impl<'de, A: Name, T: Deserialize<'de>> Deserialize<'de> for Agent<A, T> {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let check = |what, value| {
                Error::check_non_negative("an agent", what, value).map_err(D::Error::custom)
            };
            let (choice, timer, behind) = match Saved::deserialize(deserializer)? {
                Saved::V1 { choice, seconds, behind } => {
                    check("time", seconds)?;
                    (choice, Timer::new(seconds), behind)
                }
                Saved::V2 { choice, timer, behind } => (choice, timer, behind),
            };
            check("gap to the best", behind)?;
            Ok(Self(choice.map(|(ByName(action), target)| Commitment {
                action,
                target,
                elapsed: timer.into(),
                behind,
            })))
        }
    }
}
