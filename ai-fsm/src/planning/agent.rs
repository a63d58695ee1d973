//! The state of one agent that follows plans.

use std::sync::Arc;

use super::model::{Model, Names};
use super::{Outcome, Plan, Search, Snapshot};
use crate::leaf::Call;
use crate::time::Timer;

/// The retry delay doubles at most this many times.
const MAX_DOUBLINGS: u8 = 10;

/// An action that has failed.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Failed {
    action: u16,
    /// The time for which plans still avoid it.
    remaining: Timer,
    /// Its failures since a plan last finished.
    count: u8,
}

/// A search in progress. An agent holds one only between ticks whose budget ran out.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Planning {
    pub search: Search,
    /// The goals to try if the search fails, with the most important last.
    pub fallbacks: Vec<u16>,
    /// The steps of the old plan that have finished since the search began.
    pub completed: Vec<u16>,
    /// Whether the search for an earlier goal reached the node limit.
    pub hit_node_limit: bool,
}

/// Everything in an [`Agent`] but the names.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct State {
    pub plan: Plan,
    /// The index of the current step.
    pub progress: usize,
    /// The action that has started and not yet ended.
    pub running: Option<u16>,
    /// The world as the agent expects it to be. Any difference causes replanning.
    pub expected: Snapshot,
    /// The active goals, most important first.
    pub goals: Vec<u16>,
    /// False if a new search is due.
    pub is_up_to_date: bool,
    /// How the last round of searches ended.
    pub outcome: Outcome,
    pub planning: Option<Box<Planning>>,
    failed: Vec<Failed>,
}

/// The plan of one agent, and its place in that plan. Pass it to
/// [`Planner::tick`](super::Planner::tick).
///
/// It can move to another planner, after a hot reload or in a patched game, with no further step.
/// It then replans, and its running action continues if the new plan starts with it.
#[derive(Clone, Debug, Default)]
pub struct Agent {
    pub(super) names: Option<Arc<Names>>,
    pub(super) state: State,
}

impl Agent {
    /// An agent with no plan.
    pub fn new() -> Self {
        Self::default()
    }

    /// The name of the goal or root task of its plan, if it has a plan.
    pub fn goal(&self) -> Option<&str> {
        self.current_step()?;
        self.names.as_ref()?.goals.get(&self.state.plan.goal).map(String::as_str)
    }

    /// The names of the remaining steps of its plan, starting with the current one.
    pub fn steps(&self) -> impl Iterator<Item = &str> {
        let remaining = &self.state.plan.steps[self.state.progress..];
        remaining.iter().filter_map(|step| Some(self.names.as_ref()?.actions.get(step)?.0.as_str()))
    }

    /// Whether a search is waiting for more budget.
    pub fn is_planning(&self) -> bool {
        self.state.planning.is_some()
    }

    /// Makes the next tick search again. Changes of variables, guards and priorities do that by
    /// themselves, so call it only when costs have changed.
    pub fn replan(&mut self) {
        self.state.is_up_to_date = false;
    }

    pub(super) fn current_step(&self) -> Option<u16> {
        self.state.plan.steps.get(self.state.progress).copied()
    }

    pub(super) fn drop_plan(&mut self) {
        self.state.plan.clear();
        self.state.progress = 0;
        self.replan();
    }

    /// Makes the agent's indices those of `model`. Returns the running action if `model` no longer
    /// has it, so that the caller can halt it.
    #[inline]
    pub(super) fn bind(&mut self, model: &Model) -> Option<Call> {
        if self.names.as_ref().is_some_and(|names| Arc::ptr_eq(names, &model.names)) {
            return None;
        }
        self.rebind(model)
    }

    #[cold]
    fn rebind(&mut self, model: &Model) -> Option<Call> {
        let old = self.names.replace(Arc::clone(&model.names))?;
        if old.fingerprint == model.names.fingerprint && self.fits(model) {
            return None;
        }
        let (name, call) = old.actions.get(&std::mem::take(&mut self.state).running?)?;
        let same =
            model.names.actions.iter().find(|(_, new)| new.0 == *name && new.1.name == call.name);
        self.state.running = same.map(|(&index, _)| index);
        same.is_none().then(|| call.clone())
    }

    /// Whether a loaded agent has only this model's indices.
    fn fits(&self, model: &Model) -> bool {
        let State { plan, running, expected, goals, planning, failed, .. } = &self.state;
        let mut actions = running.iter().chain(failed.iter().map(|failed| &failed.action));
        let mut goals =
            goals.iter().chain(planning.iter().flat_map(|planning| &planning.fallbacks));
        plan.fits(model)
            && (model.fits(expected) || *expected == Snapshot::default())
            && actions.all(|action| model.names.actions.contains_key(action))
            && goals.all(|goal| model.names.goals.contains_key(goal))
            && planning.iter().all(|planning| planning.search.outcome(model) != Outcome::NotStarted)
    }

    /// Undoes, in `values`, the progress that the running action has made towards its own effects.
    /// An action that spends gold when it starts must not seem to have lost its precondition.
    pub(super) fn hide_progress(&self, model: &Model, values: &mut [i32]) {
        let Some(running) = self.state.running else { return };
        for update in &model.operators[usize::from(running)].updates {
            let Some(&before) = self.state.expected.values.get(update.variable) else { return };
            let after = update.applied_to(before);
            let value = &mut values[update.variable];
            let is_counter = model.variables[update.variable].ty.is_number();
            if *value == after
                || (is_counter && (before.min(after)..=before.max(after)).contains(value))
            {
                *value = before;
            }
        }
    }

    pub(super) fn note_failure(&mut self, action: u16, retry_delay: f32) {
        let failed = &mut self.state.failed;
        let earlier = failed
            .iter()
            .find(|entry| entry.action == action)
            .map_or(0, |entry| entry.count.min(MAX_DOUBLINGS));
        failed.retain(|entry| entry.action != action);
        let remaining = Timer::deadline(retry_delay * f32::from(1u16 << earlier));
        failed.push(Failed { action, remaining, count: earlier + 1 });
    }

    /// Returns the retry delays of later failures to their base.
    pub(super) fn forgive_failures(&mut self) {
        self.state.failed.retain_mut(|failed| {
            failed.count = 0;
            failed.remaining > Timer::ZERO
        });
    }

    /// Counts the retry delays down. When one ends, a better plan may be possible.
    pub(super) fn advance(&mut self, dt: Timer) {
        for failed in self.state.failed.iter_mut().filter(|failed| failed.remaining > Timer::ZERO) {
            failed.remaining = failed.remaining.minus(dt);
            self.state.is_up_to_date &= failed.remaining > Timer::ZERO;
        }
    }

    pub(super) fn disable_failed(&self, costs: &mut [Option<f32>]) {
        for failed in self.state.failed.iter().filter(|failed| failed.remaining > Timer::ZERO) {
            costs[usize::from(failed.action)] = None;
        }
    }
}

#[cfg(feature = "serde")]
mod saved {
    use std::borrow::Cow;

    use serde::de::Error as _;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{Agent, Arc, Names, State};

    /// The variant's name is the format's version.
    #[derive(Serialize, Deserialize)]
    enum Saved<'a> {
        V1 { names: Names, state: Cow<'a, State> },
    }

    impl Serialize for Agent {
        fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
            let State { plan, running, .. } = &self.state;
            let mut names = Names::default();
            if let Some(all) = &self.names {
                let actions = plan
                    .steps
                    .iter()
                    .chain(running)
                    .filter_map(|index| all.actions.get_key_value(index));
                names.fingerprint = all.fingerprint;
                names.actions.extend(actions.map(|(&index, action)| (index, action.clone())));
                names.goals.extend(all.goals.get(&plan.goal).map(|name| (plan.goal, name.clone())));
            }
            Saved::V1 { names, state: Cow::Borrowed(&self.state) }.serialize(serializer)
        }
    }

    impl<'de> Deserialize<'de> for Agent {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let Saved::V1 { names, state } = Saved::deserialize(deserializer)?;
            let are_named = state
                .plan
                .steps
                .iter()
                .chain(&state.running)
                .all(|step| names.actions.contains_key(step));
            if !are_named || state.progress > state.plan.steps.len() {
                return Err(D::Error::custom(
                    "a saved agent is at a step that its plan does not have",
                ));
            }
            Ok(Self { names: Some(Arc::new(names)), state: state.into_owned() })
        }
    }
}
