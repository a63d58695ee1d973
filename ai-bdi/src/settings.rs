//! The limits that keep one script from stalling a game.

use crate::Error;

/// Limits for each agent. A step that would pass one fails, and the host hears of it through
/// [`Host::fault`](crate::Host::fault). Each can be from 1 to 100,000,000.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Settings {
    /// Units of work to choose a plan, or to take a step, after which an endless proof fails. The
    /// work is spread over as many calls as [`step_within`](crate::Society::step_within) needs.
    /// Default 2,000,000.
    pub work: u32,
    /// Unread messages. Default 1,024.
    pub mailbox: u32,
    /// Events not yet handled. Default 10,000.
    pub events: u32,
    /// Intentions at once. Default 10,000.
    pub intentions: u32,
    /// Plans on the stack of one intention. A tail call adds none. Default 20,000.
    pub stack: u32,
    /// Beliefs and rules, and also plans once the agent adds any. Default 50,000.
    pub beliefs: u32,
    /// Parts of terms (16 to 150 bytes each) in the beliefs, in the mailbox, in the intentions
    /// with their events, in the plans, and in the sets, maps and queues: each may hold this many.
    /// Default 4,000,000.
    pub memory: u32,
    /// How many of the messages sent and read to keep for [`explain`](crate::Society::explain),
    /// from 0 to 1,000. Default 0.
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
        let within = |name, value, holds, rule| match holds {
            true => Ok(()),
            false => Err(Error::Number { name, value, rule }),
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
