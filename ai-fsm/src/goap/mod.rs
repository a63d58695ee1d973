//! Goal-oriented action planning (GOAP).
//!
//! Each action has preconditions, effects and a cost, and the planner finds the cheapest sequence of
//! actions that makes a goal true, as in Orkin, *Three States and a Plan: The A.I. of F.E.A.R.*
//! (2006). The search is A* forwards from the current state. Its heuristic never overestimates, so
//! plans are optimal: it adds the action landmarks of LM-cut (Helmert and Domshlak, 2009) to a bound
//! on the counters that must still rise or fall.
//!
//! [`planning`] has the types that GOAP shares with HTN.
//!
//! ```
//! use ai_fsm::planning::{Agent, Handler, Progress, Workspace};
//! use ai_fsm::{Status, goap};
//!
//! ai_fsm::names! { enum Act { FetchAxe, Chop, Gather, LightFire } enum Guard { TreeNearby } }
//! ai_fsm::blackboard! { struct Camp { has_axe: bool, wood: i32, fire: bool } }
//! impl Handler<Act, Guard> for Camp {
//!     fn check(&mut self, _: Guard) -> bool { true }
//!     fn act(&mut self, _: Act, _dt: f32) -> Status { Status::Success }
//! }
//! # #[cfg(feature = "ron")] {
//! let planner: goap::Planner<Act, Guard, Camp> = goap::Planner::from_ron("camp.ron", "(
//!     apply_effects: true,
//!     actions: [
//!         (name: FetchAxe, cost: 2, effects: [has_axe = true]),
//!         (name: Chop, cost: 2, when: [has_axe, TreeNearby], effects: [wood += 3]),
//!         (name: Gather, cost: 2, effects: [wood += 1]),
//!         (name: LightFire, when: [wood >= 3], effects: [wood -= 3, fire = true]),
//!     ],
//!     goals: [(name: KeepWarm, priority: 2, wants: [fire])],
//! )")?;
//! let mut camp = Camp::default();
//! assert_eq!(planner.plan(&planner.observe(&mut camp), "KeepWarm")?.steps, ["FetchAxe", "Chop", "LightFire"]);
//!
//! let mut agent = Agent::new();
//! let mut workspace = Workspace::new();
//! while planner.tick(&mut agent, 0.1, &mut camp, &mut workspace, &mut 1000) == Progress::Running {}
//! assert!(camp.fire);
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod explain;
mod heuristic;
mod packing;
#[cfg(feature = "ron")]
mod read;
mod relaxation;
mod search;

use self::relaxation::Facts;
pub(crate) use self::search::Engine;
#[cfg(feature = "serde")]
pub(crate) use self::search::saved::SearchTree;
use crate::error::Fault;
use crate::planning::model::{self, Compiler, Requirement, Test, check_cost, check_names};
use crate::planning::{self, Action, Condition, Preconditions, Settings};
use crate::{Blackboard, Error, Leaf, Never};

/// Marks a [`planning::Planner`] as a GOAP planner.
#[derive(Clone, Copy, Debug)]
pub enum Goap {}

/// A GOAP planner over the game's actions `A`, guards `G` and blackboard `B`. The
/// [module's page](self) has an example.
pub type Planner<A = (), G = Never, B = ()> = planning::Planner<Goap, A, G, B>;

/// A state of the world that an agent wants.
#[derive(Clone, Debug, PartialEq)]
pub struct Goal<G = Never> {
    /// A name that is unique in the planner.
    pub name: String,
    /// From 0 to [`MAX_COST`](planning::MAX_COST); 1 by default. The executor pursues the goal with
    /// the highest priority that is active, is not yet true, and has a plan. Ties go to the earlier.
    pub priority: f32,
    /// The conditions that a plan must make true together.
    pub wants: Vec<Condition>,
    /// What must hold for the executor to consider the goal. By default it always does.
    pub active: Preconditions<G>,
}

impl<G: Leaf> Goal<G> {
    /// A goal with priority 1 that is always active.
    pub fn new(name: impl Into<String>, wants: impl IntoIterator<Item = Condition>) -> Self {
        Self {
            name: name.into(),
            priority: 1.0,
            wants: wants.into_iter().collect(),
            active: Preconditions::default(),
        }
    }

    /// Sets the priority.
    #[must_use]
    pub fn priority(self, priority: f32) -> Self {
        Self { priority, ..self }
    }

    /// Makes the goal active only while `condition` holds.
    #[must_use]
    pub fn when(mut self, condition: Condition) -> Self {
        self.active.conditions.push(condition);
        self
    }

    /// Makes the goal active only while `guard` has the value `expected`.
    #[must_use]
    pub fn guard(mut self, guard: G, expected: bool) -> Self {
        self.active.guards.push((guard, expected));
        self
    }
}

#[derive(Debug)]
pub(crate) struct CompiledGoal {
    pub tests: Vec<Test>,
    pub relevance: Requirement,
}

/// The part of a model that only GOAP has.
#[derive(Debug)]
pub(crate) struct Rules {
    pub goals: Vec<CompiledGoal>,
    facts: Facts,
}

impl<A: Leaf, G: Leaf, B: Blackboard> Planner<A, G, B> {
    /// Validates and compiles a GOAP planner. [`Search`](planning::Search) has an example.
    ///
    /// # Errors
    ///
    /// - [`Error::UnknownName`] or [`Error::WrongType`] for a condition or an effect that does not
    ///   match a variable. `f32` keys are not variables.
    /// - [`Error::DuplicateName`] or [`Error::InvalidName`] for a bad name.
    /// - [`Error::Cost`] or [`Error::Number`] for a number that is out of range.
    /// - [`Error::Empty`] if there is no goal, and [`Error::Limit`] past a limit of [`planning`].
    pub fn new(
        actions: impl IntoIterator<Item = Action<A, G>>,
        goals: impl IntoIterator<Item = Goal<G>>,
        settings: Settings,
    ) -> Result<Self, Error> {
        Ok(Self::compile(
            Compiler::new(settings)?,
            actions.into_iter().collect(),
            goals.into_iter().collect(),
        )?)
    }

    /// The goals, as they were declared.
    pub fn goals(&self) -> &[Goal<G>] {
        &self.goals
    }

    /// A fault's item counts the actions first, and then the goals.
    fn compile(
        mut compiler: Compiler<G, B>,
        actions: Vec<Action<A, G>>,
        goals: Vec<Goal<G>>,
    ) -> Result<Self, Fault> {
        if goals.is_empty() {
            return Err(Error::Empty { item: "a GOAP planner", what: "goal" }.into());
        }
        let operators = compiler.operators(&actions)?;
        check_names("goals", goals.iter().map(|goal| goal.name.as_str()))
            .map_err(|fault| fault.error.at(actions.len() + fault.item.unwrap_or(0)))?;
        let mut compiled = Vec::new();
        for (index, goal) in goals.iter().enumerate() {
            let mut compile = || {
                check_cost(&goal.name, "priority", goal.priority)?;
                Ok(CompiledGoal {
                    tests: compiler.tests(&goal.wants)?,
                    relevance: compiler.requirement(&goal.active)?,
                })
            };
            compiled.push(compile().map_err(|error: Error| error.at(actions.len() + index))?);
        }
        let rules = Rules { facts: Facts::new(&operators, &compiled), goals: compiled };
        let names = goals.iter().map(|goal| goal.name.clone());
        let planner = compiler.finish(actions, operators, model::Rules::Goap(rules), names);
        Ok(Self { goals, ..planner })
    }
}
