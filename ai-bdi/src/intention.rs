//! An intention: a stack of running plans, and what it is waiting for.

use std::sync::Arc;

use crate::bindings::Slots;
use crate::extras::LearnedPlan;
use crate::literal::Literal;
use crate::plan::Plan;
use crate::solver::Range;
use crate::term::Trigger;
use crate::{Performative, Term};

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Intention {
    /// Outermost first.
    pub frames: Vec<Frame>,
    pub state: State,
    /// By `.suspend`. It keeps its state, but takes no step.
    pub suspended: bool,
    /// Who gets the answer, if it serves an `askOne`.
    pub asker: Option<Box<Asker>>,
}

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum State {
    /// The position is unused.
    #[default]
    Free,
    Ready,
    /// Its event is in the queue.
    Deciding,
    /// `result` is how the action ended, until the agent handles that.
    Acting {
        action: Term,
        ticket: u64,
        result: Option<bool>,
    },
    Waiting(Box<Wait>),
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Asker {
    /// Its name.
    pub source: Term,
    pub ticket: u64,
    pub question: Literal,
}

/// Its terms have the slots of the top plan.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Wait {
    pub on: Awaited,
    pub since: u64,
    pub until: Option<u64>,
    /// Takes the time that passed, or the answer.
    pub result: Option<Term>,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Awaited {
    Time,
    Event(Trigger, Term),
    Condition(Term),
    /// `expected` is how many were asked, if they were given as a list.
    Answer {
        ticket: u64,
        expected: Option<u32>,
        answers: Vec<Term>,
    },
    Join(Join),
}

/// A fork whose branches are running.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Join {
    pub ticket: u64,
    /// `|&|`, and not `|||`.
    pub needs_all: bool,
    /// The branches that are running, or 0 once the fork can no longer join.
    pub left: u32,
}

/// What makes an intention a branch of a fork.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Branch {
    /// The intention that forked, and the ticket of its [`Join`].
    pub parent: u32,
    pub ticket: u64,
    /// How many slots the plan had at the fork.
    pub shared_slots: u32,
}

/// The state that few running plans need.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct FrameExtras {
    /// Takes the place of the program's plan.
    pub plan: Option<LearnedPlan>,
    /// The time at which the goal fails.
    pub deadline: Option<u64>,
    pub branch: Option<Branch>,
}

/// A running plan. Its slots are the plan's variables, then the goal's, then any that queries
/// added.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Frame {
    pub program: u32,
    pub plan: u32,
    /// The step being taken.
    pub step: u32,
    pub trigger: Trigger,
    pub goal: Literal,
    pub slots: Slots,
    /// The list of values that goes back to the caller, in the goal's variables.
    pub answer: Term,
    /// The list of this plan's variables that the subgoal in progress will give values to.
    pub outputs: Term,
    /// Outermost first.
    pub loops: Vec<Loop>,
    /// This plan or one below it is atomic.
    pub atomic: bool,
    /// Saved apart, as version 1 has no place for it.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub extras: Option<Box<FrameExtras>>,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Loop {
    pub step: u32,
    /// The slots as they were before it.
    pub before: Slots,
    pub rounds: Rounds,
}

/// The rounds that a loop has yet to make.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Rounds {
    While,
    /// The last is next.
    Solutions(Vec<Slots>),
    Range {
        slot: u32,
        range: Range,
    },
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Event {
    pub trigger: Trigger,
    pub subject: Literal,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Origin {
    /// Its plan begins a new intention.
    Outside,
    /// Its plan continues top of this intention.
    Call(u32),
    /// Its plan takes the place of the top one, which failed.
    Failure(u32),
    /// A message that takes its turn among the events. The subject's `packed` is its sender.
    Request(Performative, u64),
}

impl Event {
    #[inline]
    pub fn intention(&self) -> Option<u32> {
        match self.origin {
            Origin::Call(id) | Origin::Failure(id) => Some(id),
            _ => None,
        }
    }

    /// Whether it is for a `!goal`.
    pub fn is_desire(&self) -> bool {
        self.trigger == Trigger::Achieve
    }
}

fn size_of_slots(slots: &Slots) -> u64 {
    slots.iter().map(|slot| slot.as_ref().map_or(1, Term::size)).sum()
}

impl Frame {
    /// Whether it works on a `!goal`, or on the failure of one.
    pub fn is_goal(&self) -> bool {
        matches!(self.trigger, Trigger::Achieve | Trigger::AchieveFailed)
    }

    #[inline]
    pub fn learned_plan(&self) -> Option<&Arc<Plan>> {
        self.extras.as_ref()?.plan.as_ref().map(|plan| &plan.0)
    }

    pub fn deadline(&self) -> Option<u64> {
        self.extras.as_ref()?.deadline
    }

    pub fn set_deadline(&mut self, deadline: Option<u64>) {
        if deadline != self.deadline() {
            self.extras.get_or_insert_default().deadline = deadline;
        }
    }

    /// Every term that it holds.
    pub fn terms(&self) -> impl Iterator<Item = &Term> {
        let loops = self.loops.iter().flat_map(|inner| {
            let solutions = if let Rounds::Solutions(all) = &inner.rounds { &all[..] } else { &[] };
            solutions.iter().chain([&inner.before])
        });
        let slots = loops.chain([&self.slots]).flatten().flatten();
        let plan = self.learned_plan().map(|plan| &plan.term);
        slots.chain([&self.goal.term, &self.goal.packed, &self.answer]).chain(plan)
    }

    pub fn size(&self) -> u64 {
        let loops = self.loops.iter().map(|inner| {
            size_of_slots(&inner.before)
                + match &inner.rounds {
                    // Solutions share their large values with the plan or the beliefs.
                    Rounds::Solutions(all) => all.iter().map(|slots| slots.len() as u64).sum(),
                    _ => 0,
                }
        });
        // The slots mostly hold parts of the goal.
        8 + self.goal.size().max(size_of_slots(&self.slots))
            + self.answer.size()
            + self.learned_plan().map_or(0, |plan| plan.term.size())
            + loops.sum::<u64>()
    }
}

impl Intention {
    #[inline]
    pub fn is_atomic(&self) -> bool {
        self.frames.last().is_some_and(|frame| frame.atomic)
    }

    /// An assignment, without a call to drop a state that owns nothing.
    #[inline(always)]
    pub fn set_state(&mut self, state: State) {
        match self.state {
            State::Acting { .. } | State::Waiting(_) => self.state = state,
            _ => std::mem::forget(std::mem::replace(&mut self.state, state)),
        }
    }

    pub fn is_free(&self) -> bool {
        matches!(self.state, State::Free)
    }

    pub fn branch(&self) -> Option<Branch> {
        self.frames.first()?.extras.as_ref()?.branch
    }

    /// The terms that its state holds.
    pub fn state_terms(&self) -> impl Iterator<Item = &Term> {
        let held = match (&self.state, self.wait().map(|wait| &wait.on)) {
            (State::Acting { action: term, .. }, _)
            | (_, Some(Awaited::Event(_, term) | Awaited::Condition(term))) => {
                std::slice::from_ref(term)
            }
            (_, Some(Awaited::Answer { answers, .. })) => answers,
            _ => &[],
        };
        held.iter().chain(self.wait().and_then(|wait| wait.result.as_ref()))
    }

    pub fn wait(&self) -> Option<&Wait> {
        if let State::Waiting(wait) = &self.state { Some(wait) } else { None }
    }

    /// About how many parts of terms it holds.
    pub fn size(&self) -> u64 {
        let held: u64 = self.state_terms().map(Term::size).sum();
        held + self.frames.iter().map(Frame::size).sum::<u64>()
    }
}
