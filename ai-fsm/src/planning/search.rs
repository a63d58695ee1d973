//! A search that takes a budget and resumes, for either planner.

use super::model::{Model, Rules, index_of};
use super::{Action, Cause, Explanation, Planner, Snapshot, WorldState};
use crate::htn::Decomposition;
use crate::{Blackboard, Error, Leaf, goap, htn};

/// The result of running a [`Search`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Outcome {
    /// There is a plan. It is empty if nothing needs doing.
    Found,
    /// It is proven that no plan exists.
    NoPlan,
    /// The budget ran out. Run the search again to continue.
    OutOfBudget,
    /// The search reached [`Settings::max_nodes`](super::Settings::max_nodes), so it is not known
    /// whether a plan exists. This is how unbounded counters and endless recursion end.
    OutOfNodes,
    /// The search has not been started, or was started on a planner with another definition.
    #[default]
    NotStarted,
}

/// A plan, by the indices of a model.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Plan {
    pub goal: u16,
    pub steps: Vec<u16>,
    /// For HTN, the method traversal record: each method used, in pre-order.
    pub methods: Vec<Decomposition>,
}

impl Plan {
    pub fn clear(&mut self) {
        self.steps.clear();
        self.methods.clear();
    }

    /// Copies `source` without allocating, once the vectors have grown.
    pub fn assign(&mut self, source: &Self) {
        self.goal = source.goal;
        self.steps.clone_from(&source.steps);
        self.methods.clone_from(&source.methods);
    }

    /// The cost of the steps from `first` on. It is infinite if one of them is disabled.
    pub fn cost(&self, first: usize, costs: &[Option<f32>]) -> f64 {
        let cost = |&step: &u16| {
            costs.get(usize::from(step)).copied().flatten().map_or(f64::INFINITY, f64::from)
        };
        self.steps[first..].iter().map(cost).fold(0.0, |sum, cost| sum + cost)
    }

    /// Whether a plan, perhaps from a save, has only this model's indices.
    pub fn fits(&self, model: &Model) -> bool {
        let method_count =
            if let Rules::Htn(rules) = &model.rules { rules.methods.len() } else { 0 };
        model.names.goals.contains_key(&self.goal)
            && self.steps.iter().all(|&step| usize::from(step) < model.operators.len())
            && self.methods.iter().all(|used| usize::from(used.method) < method_count)
    }
}

/// The question that a search answers, and how far it has come.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Query {
    fingerprint: u64,
    start: Snapshot,
    /// The units of budget spent.
    work: u64,
    outcome: Outcome,
    plan: Plan,
}

/// A search for a plan that takes a budget and resumes. Reuse it: once its buffers have grown, it
/// allocates nothing.
///
/// It can be cloned or saved at any point, and then continues exactly as the original would. A save
/// holds a GOAP search's nodes, at a few bytes each in a binary format. Of an HTN search it holds
/// only the number of steps, which the next [`run`](Self::run) repeats without charging the budget.
///
/// ```
/// use ai_fsm::goap::{Goal, Planner};
/// use ai_fsm::planning::{Action, Condition, Effect, Outcome, Search, Settings, Variable};
///
/// let planner: Planner = Planner::new(
///     [Action::new("chop", ()).effect(Effect::add("wood", 1))],
///     [Goal::new("stock", [Condition::at_least("wood", 30)])],
///     Settings { variables: vec![Variable::new("wood", 0)], ..Settings::default() },
/// )?;
/// let mut search = Search::new();
/// search.start(&planner, &planner.initial_state(), "stock")?;
/// while search.run(&planner, &mut 10) == Outcome::OutOfBudget {
///     // The rest of the frame runs here.
/// }
/// assert_eq!(search.steps(&planner).count(), 30);
/// # Ok::<(), ai_fsm::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Search {
    query: Query,
    /// Whether the engine's nodes belong to `query`.
    is_live: bool,
    goap: goap::Engine,
    htn: htn::Engine,
    /// The nodes of a loaded GOAP search. They go into the engine once the planner is at hand.
    #[cfg(feature = "serde")]
    loaded: Option<goap::SearchTree>,
}

impl Clone for Search {
    fn clone(&self) -> Self {
        let mut copy = Self { query: self.query.clone(), ..Self::default() };
        // The nodes of a search that has ended are only scratch space.
        if self.is_live && self.query.outcome == Outcome::OutOfBudget {
            copy.is_live = true;
            copy.goap = self.goap.clone();
            copy.htn = self.htn.clone();
        }
        #[cfg(feature = "serde")]
        copy.loaded.clone_from(&self.loaded);
        copy
    }
}

impl Search {
    /// A search that has not been started.
    pub fn new() -> Self {
        Self::default()
    }

    /// Begins a search for the GOAP goal or the HTN task named `goal`. It does no work yet.
    ///
    /// # Errors
    ///
    /// [`Error::UnknownName`] if the planner has no such goal or task, and [`Error::ForeignState`]
    /// if `state` came from a planner with another definition.
    pub fn start<K, A, G, B>(
        &mut self,
        planner: &Planner<K, A, G, B>,
        state: &WorldState,
        goal: &str,
    ) -> Result<(), Error> {
        let model = &planner.model;
        if state.model.names.fingerprint != model.names.fingerprint {
            return Err(Error::ForeignState);
        }
        let goal = index_of(model.names.goals.values().map(String::as_str), goal)?;
        self.query.start.assign(&state.snapshot);
        self.restart(model, goal as u16);
        Ok(())
    }

    /// Continues until the search ends or `budget` is used up. One unit is one state expanded or one
    /// step of preparing the heuristic for GOAP, and one method or action tried for HTN.
    pub fn run<K, A, G, B>(&mut self, planner: &Planner<K, A, G, B>, budget: &mut u32) -> Outcome {
        self.advance(&planner.model, budget)
    }

    /// The actions of the plan that was found, in order. There are none unless the outcome is
    /// [`Outcome::Found`].
    pub fn steps<'a, K, A, G, B>(
        &'a self,
        planner: &'a Planner<K, A, G, B>,
    ) -> impl Iterator<Item = &'a Action<A, G>> {
        let is_found = self.outcome(&planner.model) == Outcome::Found;
        let steps: &[u16] = if is_found { &self.query.plan.steps } else { &[] };
        steps.iter().map(|&step| &planner.actions[usize::from(step)])
    }

    /// The cost of the plan, if one was found.
    pub fn cost(&self) -> Option<f64> {
        (self.query.outcome == Outcome::Found)
            .then(|| self.query.plan.cost(0, &self.query.start.costs))
    }

    /// The plan by name or, if there is none, the conditions that cannot be met.
    pub fn explain<K, A: Leaf, G: Leaf, B: Blackboard>(
        &self,
        planner: &Planner<K, A, G, B>,
    ) -> Explanation {
        let model = &*planner.model;
        let outcome = self.outcome(model);
        let needs_nodes = match (&model.rules, outcome) {
            (_, Outcome::NotStarted) => false,
            (Rules::Goap(_), outcome) => matches!(outcome, Outcome::NoPlan | Outcome::OutOfNodes),
            (Rules::Htn(_), _) => true,
        };
        if needs_nodes && !self.is_live {
            let mut copy = self.clone();
            copy.replay(model);
            return copy.explain(planner);
        }
        let Query { start, plan, work, .. } = &self.query;
        let mut explanation = Explanation {
            goal: model.goal_name(plan.goal).into(),
            outcome,
            steps: self.steps(planner).map(|action| action.name.clone()).collect(),
            cost: self.cost().unwrap_or(f64::INFINITY),
            methods: Vec::new(),
            unmet: Vec::new(),
            work: *work,
        };
        match (&model.rules, outcome) {
            (_, Outcome::NotStarted) => {}
            (Rules::Goap(rules), Outcome::NoPlan | Outcome::OutOfNodes) => {
                explanation.unmet = self.goap.unmet(model, rules, start, plan.goal);
                if outcome == Outcome::OutOfNodes {
                    explanation.unmet.truncate(1);
                    for unmet in &mut explanation.unmet {
                        unmet.cause = Cause::NotReached;
                    }
                }
            }
            (Rules::Goap(_), _) => {}
            (Rules::Htn(rules), _) => {
                explanation.unmet = self.htn.unmet(model, rules);
                if outcome == Outcome::Found {
                    explanation.methods = plan
                        .methods
                        .iter()
                        .map(|used| rules.methods[usize::from(used.method)].name.clone())
                        .collect();
                }
            }
        }
        explanation
    }

    /// The start state, to be filled in before [`restart`](Self::restart).
    pub(super) fn start_mut(&mut self) -> &mut Snapshot {
        &mut self.query.start
    }

    pub(super) fn costs(&self) -> &[Option<f32>] {
        &self.query.start.costs
    }

    pub(super) fn plan(&self) -> &Plan {
        &self.query.plan
    }

    /// Begins a search for `goal` from the same start state.
    pub(super) fn restart(&mut self, model: &Model, goal: u16) {
        self.query.fingerprint = model.names.fingerprint;
        self.query.work = 0;
        self.query.outcome = Outcome::OutOfBudget;
        self.query.plan.goal = goal;
        self.replay(model);
    }

    /// The outcome so far. A search that does not belong to `model` counts as not started.
    pub(super) fn outcome(&self, model: &Model) -> Outcome {
        let Query { fingerprint, start, plan, outcome, .. } = &self.query;
        let is_consistent =
            || model.fits(start) && start.costs.len() == model.operators.len() && plan.fits(model);
        let belongs = *fingerprint == model.names.fingerprint && (self.is_live || is_consistent());
        if belongs { *outcome } else { Outcome::NotStarted }
    }

    pub(super) fn advance(&mut self, model: &Model, budget: &mut u32) -> Outcome {
        let outcome = self.outcome(model);
        if outcome != Outcome::OutOfBudget {
            return outcome;
        }
        if !self.is_live {
            self.resume(model);
        }
        while *budget > 0 && self.query.outcome == Outcome::OutOfBudget {
            *budget -= 1;
            self.query.work += 1;
            self.step(model);
        }
        self.query.outcome
    }

    /// Runs to the end, which the node limit guarantees.
    pub(super) fn finish(&mut self, model: &Model) {
        self.advance(model, &mut crate::unlimited());
    }

    /// Rebuilds the engine of a loaded search: from its saved nodes if it has some that fit, and
    /// otherwise by repeating its work.
    #[cold]
    fn resume(&mut self, model: &Model) {
        #[cfg(feature = "serde")]
        if let (Some(tree), Rules::Goap(rules)) = (self.loaded.take(), &model.rules) {
            let Query { start, plan, .. } = &mut self.query;
            plan.clear();
            if self.goap.restore(model, rules, start, plan, &tree).is_some() {
                self.is_live = true;
                return;
            }
        }
        self.replay(model);
    }

    /// Resets the engine, and repeats the work that the query records.
    fn replay(&mut self, model: &Model) {
        self.is_live = true;
        #[cfg(feature = "serde")]
        {
            self.loaded = None;
        }
        self.goap.reset();
        self.htn.reset();
        self.query.plan.clear();
        self.query.outcome = Outcome::OutOfBudget;
        for _ in 0..self.query.work {
            if self.query.outcome != Outcome::OutOfBudget {
                break;
            }
            self.step(model);
        }
    }

    #[inline]
    fn step(&mut self, model: &Model) {
        let Query { start, plan, outcome, .. } = &mut self.query;
        *outcome = match &model.rules {
            Rules::Goap(rules) => self.goap.step(model, rules, start, plan),
            Rules::Htn(rules) => self.htn.step(model, rules, start, plan),
        };
    }
}

#[cfg(feature = "serde")]
mod saved {
    use std::borrow::Cow;

    use serde::de::Error as _;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{Outcome, Query, Search};
    use crate::goap::SearchTree;
    use crate::planning::MAX_COST;

    /// The variant's name is the format's version. Version 1 is written when there are no nodes.
    #[derive(Serialize, Deserialize)]
    enum Saved<'a> {
        V1(Cow<'a, Query>),
        V2(Cow<'a, Query>, Cow<'a, SearchTree>),
    }

    impl Serialize for Search {
        fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
            let tree = match (self.query.outcome, self.is_live) {
                (Outcome::OutOfBudget, true) => self.goap.save().map(Cow::Owned),
                (Outcome::OutOfBudget, false) => self.loaded.as_ref().map(Cow::Borrowed),
                _ => None,
            };
            let query = Cow::Borrowed(&self.query);
            match tree {
                Some(tree) => Saved::V2(query, tree).serialize(serializer),
                None => Saved::V1(query).serialize(serializer),
            }
        }
    }

    impl<'de> Deserialize<'de> for Search {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let (query, loaded) = match Saved::deserialize(deserializer)? {
                Saved::V1(query) => (query, None),
                Saved::V2(query, tree) => (query, Some(tree.into_owned())),
            };
            let has_valid_costs =
                query.start.costs.iter().flatten().all(|cost| (0.0..=MAX_COST).contains(cost));
            if !has_valid_costs || query.work > u64::MAX / 2 {
                return Err(D::Error::custom(
                    "a saved search has a cost or a count that is out of range",
                ));
            }
            Ok(Self { query: query.into_owned(), loaded, ..Self::default() })
        }
    }
}
