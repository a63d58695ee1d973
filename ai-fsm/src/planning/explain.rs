//! A plan by name, or the reason that there is none.

use std::fmt;

use super::model::{Failure, Model};
use super::{Agent, Handler, Outcome, Planner, Search};
use crate::{Blackboard, HasBlackboard, Leaf};

/// Why a condition is not met.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// No action makes it true.
    NoAction,
    /// The actions that could make it true never can run. The next entry says why for one of them.
    ActionsBlocked,
    /// Actions change the variable, but no sequence of them makes the condition true.
    Unreachable,
    /// It can be true, but never together with the conditions that are listed before it.
    Conflict,
    /// The search stopped at its node limit before the condition was met.
    NotReached,
    /// It is false where it is needed: a guard, or a condition that an HTN search tested.
    False,
    /// The action has an infinite cost for this agent, or has failed recently.
    Disabled,
}

/// A condition that is not met.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unmet {
    /// The goal, action or method that has the condition.
    pub owner: String,
    /// The condition, such as `has_key == true`. It is empty for [`Cause::Disabled`].
    pub condition: String,
    /// Why it is not met.
    pub cause: Cause,
}

impl Unmet {
    pub(crate) fn new(model: &Model, owner: &str, failure: Failure) -> Self {
        let (condition, cause) = match failure {
            Failure::Test(test) => (model.describe_test(test), Cause::False),
            Failure::Guard(guard, expected) => {
                (format!("{} == {expected}", model.guard_names[guard]), Cause::False)
            }
            Failure::Disabled => (String::new(), Cause::Disabled),
        };
        Self { owner: owner.into(), condition, cause }
    }
}

impl fmt::Display for Unmet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let reason = match self.cause {
            Cause::NoAction => "which no action achieves",
            Cause::ActionsBlocked => "whose actions cannot run",
            Cause::Unreachable => "which no sequence of actions reaches",
            Cause::Conflict => "which never holds together with its other conditions",
            Cause::NotReached => "which was not reached within the node limit",
            Cause::False => "which does not hold",
            Cause::Disabled => {
                return write!(f, "{} has failed recently or has an infinite cost", self.owner);
            }
        };
        write!(f, "{} needs {}, {reason}", self.owner, self.condition)
    }
}

/// The result of one search, by name.
#[derive(Clone, Debug, PartialEq)]
pub struct Explanation {
    /// The GOAP goal or the HTN task.
    pub goal: String,
    /// How the search ended.
    pub outcome: Outcome,
    /// The names of the plan's actions, in order.
    pub steps: Vec<String>,
    /// The plan's cost, or infinity if there is no plan.
    pub cost: f64,
    /// For HTN, the methods that were chosen, as `task.method`, parents before children.
    pub methods: Vec<String>,
    /// For GOAP without a plan, a chain from a condition of the goal to the root cause, which is
    /// last. For HTN, the first failure of each method and action that was rejected.
    pub unmet: Vec<Unmet>,
    /// The units of budget that the search has used.
    pub work: u64,
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: ", self.goal)?;
        match self.outcome {
            Outcome::Found if self.steps.is_empty() => f.write_str("nothing to do"),
            Outcome::Found => write!(f, "{} (cost {})", self.steps.join(", "), self.cost as f32),
            Outcome::NoPlan => f.write_str("no plan"),
            Outcome::OutOfBudget => f.write_str("still searching"),
            Outcome::OutOfNodes => f.write_str("no plan within the node limit"),
            Outcome::NotStarted => f.write_str("not started"),
        }?;
        for unmet in &self.unmet {
            write!(f, "\n  {unmet}")?;
        }
        Ok(())
    }
}

/// What an agent is doing, and what a search would find now.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagnosis {
    /// The goal of its current plan, if it has a plan.
    pub goal: Option<String>,
    /// The remaining steps of that plan, starting with the current one.
    pub steps: Vec<String>,
    /// A fresh search for each active goal by priority, up to the first that has a plan.
    pub searches: Vec<Explanation>,
}

impl fmt::Display for Diagnosis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.goal {
            Some(goal) => write!(f, "pursuing {goal}: {}", self.steps.join(", ")),
            None => f.write_str("no current plan"),
        }?;
        for search in &self.searches {
            write!(f, "\n{search}")?;
        }
        Ok(())
    }
}

impl<K, A: Leaf, G: Leaf, B: Blackboard> Planner<K, A, G, B> {
    /// Says what an agent is doing, and why its more important goals have no plan. It runs searches
    /// with no budget, so call it for an inspector and not on every tick. Changes nothing.
    pub fn explain(
        &self,
        agent: &Agent,
        handler: &mut (impl Handler<A, G> + HasBlackboard<B>),
    ) -> Diagnosis {
        let mut state = self.observe(handler).snapshot;
        let mut agent = agent.clone();
        _ = agent.bind(&self.model);
        agent.hide_progress(&self.model, &mut state.values);
        agent.disable_failed(&mut state.costs);
        let mut ranking = Vec::new();
        self.rank_goals(&state, handler, &mut ranking);
        let mut search = Search::new();
        search.start_mut().assign(&state);
        let mut searches = Vec::new();
        for (goal, _) in ranking {
            search.restart(&self.model, goal);
            search.finish(&self.model);
            searches.push(search.explain(self));
            if search.cost().is_some() {
                break;
            }
        }
        Diagnosis {
            goal: agent.goal().map(Into::into),
            steps: agent.steps().map(Into::into).collect(),
            searches,
        }
    }
}
