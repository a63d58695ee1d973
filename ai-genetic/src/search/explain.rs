//! Where a search stands.

use std::fmt;

use crate::{Algorithm, Search, Statistics, Stopped};

/// Where a search stands, and why it ended. It prints as a few lines.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Explanation {
    /// How many scores have been told.
    pub evaluations: u64,
    /// The most that will be.
    pub budget: u64,
    /// How many candidates of this round have no score yet.
    pub waiting: usize,
    /// How many generations have passed since the last gain.
    pub idle: u64,
    /// The latest whole generation.
    pub latest: Option<Statistics>,
    /// Why breeding ended. If candidates are still waiting, they are the final trials of a noisy search.
    pub stopped: Option<Stopped>,
}

impl<A: Algorithm> Search<A> {
    /// Says where the search stands.
    pub fn explain(&self) -> Explanation {
        let (state, sheet) = (&self.0, self.0.current());
        Explanation {
            evaluations: state.evaluations,
            budget: state.settings.stop.evaluations,
            waiting: if self.is_done() { 0 } else { sheet.open - sheet.told },
            idle: state.idle,
            latest: state.statistics.last().copied(),
            stopped: state.stopped,
        }
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} of {} evaluations", self.evaluations, self.budget)?;
        if let Some(latest) = self.latest {
            writeln!(f, "{latest}; {} since the last gain", self.idle)?;
        }
        match (self.stopped, self.waiting) {
            (Some(reason), 0) => write!(f, "done: {reason}"),
            (Some(_), waiting) => write!(f, "final trials: waiting for {waiting} scores"),
            (None, waiting) => write!(f, "waiting for {waiting} scores"),
        }
    }
}
