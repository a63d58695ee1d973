//! The progress of a search.

use std::fmt;

use crate::{Algorithm, Search, Statistics, Stopped};

/// The progress of a search, and why it ended. It prints as a few lines.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Explanation {
    /// The number of evaluations so far.
    pub evaluations: u64,
    /// The maximum number of evaluations.
    pub budget: u64,
    /// The number of candidates in this round that have no score yet.
    pub waiting: usize,
    /// The number of generations since the last improvement.
    #[doc(alias = "stagnation")]
    pub idle: u64,
    /// The statistics of the latest complete generation.
    pub latest: Option<Statistics>,
    /// Why evolution ended. If candidates are still waiting, they are the final trials of a noisy
    /// search.
    pub stopped: Option<Stopped>,
}

impl<A: Algorithm> Search<A> {
    /// The progress of the search.
    pub fn explain(&self) -> Explanation {
        let state = &self.0;
        let round = self.0.current();
        Explanation {
            evaluations: state.evaluations,
            budget: state.settings.stop.evaluations,
            waiting: if self.is_done() { 0 } else { round.open - round.told },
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
            writeln!(f, "{latest}; {} since the last improvement", self.idle)?;
        }
        match (self.stopped, self.waiting) {
            (Some(reason), 0) => write!(f, "done: {reason}"),
            (Some(_), waiting) => write!(f, "final trials: waiting for {waiting} scores"),
            (None, waiting) => write!(f, "waiting for {waiting} scores"),
        }
    }
}
