//! The limits that keep one script from stalling a game.

use crate::Error;

/// The resource limits of each agent. A step that would exceed one fails, and is reported to
/// [`Host::fault`](crate::Host::fault). Each limit can be from 1 to 100,000,000.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Settings {
    /// The maximum units of work for selecting one plan or executing one step, which is what ends an
    /// infinite proof. The work can be spread over many calls of
    /// [`step_within`](crate::Society::step_within), which defines the unit. 2,000,000 by default.
    pub work: u32,
    /// The maximum number of unread messages. 1,024 by default.
    pub mailbox: u32,
    /// The maximum number of queued events. 10,000 by default.
    pub events: u32,
    /// The maximum number of simultaneous intentions. 10,000 by default.
    pub intentions: u32,
    /// The maximum number of plans on one intention's stack. A tail call adds none. 20,000 by default.
    pub stack: u32,
    /// The maximum number of beliefs and rules. It also limits the number of plans, once the agent adds
    /// any. 50,000 by default.
    pub beliefs: u32,
    /// The maximum number of term nodes ("parts", 16 to 150 bytes each). It applies separately to the
    /// beliefs, the mailbox, the intentions with their events, the plans, and the collections.
    /// 4,000,000 by default.
    pub memory: u32,
    /// The number of sent and received messages to keep for [`explain`](crate::Society::explain). From
    /// 0 to 1,000; 0 by default.
    pub history: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            work: 2_000_000,
            mailbox: 1024,
            events: 10_000,
            intentions: 10_000,
            stack: 20_000,
            beliefs: 50_000,
            memory: 4_000_000,
            history: 0,
        }
    }
}

impl Settings {
    pub(crate) fn check(&self) -> Result<(), Error> {
        let within = |name, value, is_valid, rule| {
            if is_valid { Ok(()) } else { Err(Error::Number { name, value, rule }) }
        };
        for (name, value) in [
            ("work", self.work),
            ("mailbox", self.mailbox),
            ("events", self.events),
            ("intentions", self.intentions),
            ("stack", self.stack),
            ("beliefs", self.beliefs),
            ("memory", self.memory),
        ] {
            within(name, value, (1..=100_000_000).contains(&value), "from 1 to 100,000,000")?;
        }
        within("history", self.history, self.history <= 1000, "from 0 to 1,000")
    }
}
