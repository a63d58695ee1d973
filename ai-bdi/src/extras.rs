//! The state that few agents need. It is allocated on first use, so the others do not pay for it in
//! memory or in time.

use std::sync::Arc;

use crate::Term;
use crate::collections::Collections;
use crate::literal::Literal;
use crate::plan::Plan;
use crate::solver::Proof;
use crate::term::Trigger;

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Extras {
    /// The agent is in the middle of a cycle.
    pub paused: Option<(Site, Box<Proof>)>,
    /// Work that it did beyond its budget, which later turns pay off.
    pub debt: u32,
    /// Its plans in order, once they differ from those of its program.
    pub library: Option<Vec<LibraryEntry>>,
    /// Earliest first.
    pub timers: Vec<(u64, Timer)>,
    pub collections: Collections,
    /// The questions that its own `+!kqml_received` plans were given and have not answered: the
    /// asker and the ticket of each.
    pub unanswered: Vec<(Term, u64)>,
    /// A fork has ended, or lost a branch, since the forks were last cleaned up.
    pub forks_changed: bool,
    pub sleep: Sleep,
}

impl Extras {
    pub fn is_unused(&self) -> bool {
        self.paused.is_none()
            && self.debt == 0
            && self.library.is_none()
            && self.timers.is_empty()
            && self.collections.is_unused()
            && self.unanswered.is_empty()
            && !self.forks_changed
            && self.sleep == Sleep::Awake
    }
}

/// The part of the reasoning cycle in which a proof paused.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Site {
    /// The condition of the waiting intention at this position, before or after the cycle's step.
    Condition {
        #[cfg_attr(feature = "serde", serde(rename = "place"))]
        position: u32,
        after_step: bool,
    },
    /// The first event in the queue, at the context of this one of its candidate plans.
    Event { candidate: u32 },
    /// The step of the first intention in the queue.
    Step,
}

/// A plan that was made at run time.
#[derive(Clone, Debug)]
pub(crate) struct LearnedPlan(pub Arc<Plan>);

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum PlanId {
    /// A position among the plans of the agent's program.
    Own(u32),
    Learned(LearnedPlan),
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct LibraryEntry {
    pub plan: PlanId,
    /// The names of those who gave the plan. It goes with the last.
    pub sources: Vec<Term>,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Timer {
    /// The earliest `hard_deadline` of any goal.
    Deadline,
    /// From `.at`.
    Event(Trigger, Literal),
    /// From `.stopMAS`.
    Stop,
    /// From `.kill_agent`.
    Kill,
}

/// Tracked only for an agent that has plans for `+jag_sleeping` or `+jag_awaking`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Sleep {
    #[default]
    Awake,
    /// It is handling `+jag_sleeping`, which does not count as waking up.
    FallingAsleep,
    Asleep,
}
