//! Hierarchical task network (HTN) planning.
//!
//! A task has methods in order of preference, and each method is a list of subtasks: actions, or
//! further tasks. The planner decomposes the root task from left to right while it simulates the
//! effects of actions, and backtracks to the latest choice when a precondition fails. This is the
//! total-order forward decomposition of SHOP (Nau and others, 1999). The designer decides what is
//! best by the order of the methods, and costs play no part.
//!
//! The executor runs the first task, again and again. When the world changes it plans afresh, and
//! switches only if the new plan uses a preferred method for a task that is not yet finished. That
//! is the method traversal record of Humphreys, *Exploring HTN Planners through Example* (2013). A
//! method's conditions must hold until its first action has finished; a condition that must hold
//! longer belongs on the later actions.
//!
//! [`planning`] has the types that HTN shares with GOAP.
//!
//! ```
//! use ai_fsm::{Never, htn};
//!
//! ai_fsm::names! { enum Act { Reload, Shoot, Patrol } }
//! ai_fsm::blackboard! { struct Soldier { sees_enemy: bool, ammo: i32, magazines: i32 } }
//! # #[cfg(feature = "ron")] {
//! let planner: htn::Planner<Act, Never, Soldier> = htn::Planner::from_ron("soldier.ron", "(
//!     actions: [
//!         (name: Reload, when: [magazines > 0], effects: [magazines -= 1, ammo = 6]),
//!         (name: Shoot, when: [ammo > 0], effects: [ammo -= 1]),
//!         (name: Patrol),
//!     ],
//!     tasks: [
//!         (name: Live, methods: [
//!             (name: Fight, when: [sees_enemy], subtasks: [Prepare, Shoot]),
//!             (name: Guard, subtasks: [Patrol]),
//!         ]),
//!         (name: Prepare, methods: [(name: Ready), (name: Empty, subtasks: [Reload])]),
//!     ],
//! )")?;
//! let state = planner.state_of(&Soldier { sees_enemy: true, ammo: 0, magazines: 1 });
//! let plan = planner.plan(&state, "Live")?;
//! assert_eq!(plan.steps, ["Reload", "Shoot"]);
//! assert_eq!(plan.unmet[0].to_string(), "Shoot needs ammo > 0, which does not hold");
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(feature = "ron")]
mod read;
mod search;

use std::ops::Range;

pub(crate) use self::search::{Decomposition, Engine, is_preferred};
use crate::error::Fault;
use crate::planning::model::{self, Compiler, Requirement, check_names, index_of};
use crate::planning::{self, Action, Condition, MAX_ITEMS, MAX_LIST, Preconditions, Settings};
use crate::{Blackboard, Error, Leaf, Never};

/// Marks a [`planning::Planner`] as an HTN planner.
#[derive(Clone, Copy, Debug)]
pub enum Htn {}

/// An HTN planner over the game's actions `A`, guards `G` and blackboard `B`. The
/// [module's page](self) has an example.
pub type Planner<A = (), G = Never, B = ()> = planning::Planner<Htn, A, G, B>;

/// A compound task.
#[derive(Clone, Debug, PartialEq)]
pub struct Task<G = Never> {
    /// A name that no other task and no action has.
    pub name: String,
    /// The ways to do it, with the preferred one first.
    pub methods: Vec<Method<G>>,
}

impl<G: Leaf> Task<G> {
    /// A task with these methods.
    pub fn new(name: impl Into<String>, methods: impl IntoIterator<Item = Method<G>>) -> Self {
        Self { name: name.into(), methods: methods.into_iter().collect() }
    }
}

/// One way to do a [`Task`].
#[derive(Clone, Debug, PartialEq)]
pub struct Method<G = Never> {
    /// A name for explanations, which is unique in its task.
    pub name: String,
    /// What must hold at the point of the plan where the method is chosen.
    pub preconditions: Preconditions<G>,
    /// The names of actions and tasks, in order. The list can be empty, and can recurse.
    pub subtasks: Vec<String>,
}

impl<G: Leaf> Method<G> {
    /// A method with no preconditions.
    pub fn new<'a>(name: impl Into<String>, subtasks: impl IntoIterator<Item = &'a str>) -> Self {
        let subtasks = subtasks.into_iter().map(Into::into).collect();
        Self { name: name.into(), preconditions: Preconditions::default(), subtasks }
    }

    /// Adds a precondition on the world state.
    #[must_use]
    pub fn when(mut self, condition: Condition) -> Self {
        self.preconditions.conditions.push(condition);
        self
    }

    /// Adds a guard that must have the value `expected`.
    #[must_use]
    pub fn guard(mut self, guard: G, expected: bool) -> Self {
        self.preconditions.guards.push((guard, expected));
        self
    }
}

#[derive(Clone, Copy, Debug)]
enum Subtask {
    Action(u16),
    Task(usize),
}

#[derive(Debug)]
pub(crate) struct CompiledMethod {
    /// `task.method`.
    pub name: String,
    pub requirement: Requirement,
    subtasks: Vec<Subtask>,
}

/// The part of a model that only HTN has.
#[derive(Debug)]
pub(crate) struct Rules {
    /// The methods of all tasks. Within a task, a lower index is preferred.
    pub methods: Vec<CompiledMethod>,
    /// For each task, its range of `methods`.
    tasks: Vec<Range<usize>>,
}

impl<A: Leaf, G: Leaf, B: Blackboard> Planner<A, G, B> {
    /// Validates and compiles an HTN planner. The first task is the root.
    ///
    /// ```
    /// use ai_fsm::htn::{Method, Planner, Task};
    /// use ai_fsm::planning::{Action, Condition, Effect, Settings, Variable};
    ///
    /// let enough = Method::new("enough", []).when(Condition::at_least("wood", 2));
    /// let planner: Planner = Planner::new(
    ///     [Action::new("chop", ()).effect(Effect::add("wood", 1))],
    ///     [Task::new("stock", [enough, Method::new("more", ["chop", "stock"])])],
    ///     Settings { variables: vec![Variable::new("wood", 0)], ..Settings::default() },
    /// )?;
    /// assert_eq!(planner.plan(&planner.initial_state(), "stock")?.steps, ["chop", "chop"]);
    /// # Ok::<(), ai_fsm::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// - [`Error::UnknownName`] for a subtask or a variable that does not exist, and
    ///   [`Error::WrongType`] for a constant of the wrong type. `f32` keys are not variables.
    /// - [`Error::DuplicateName`] or [`Error::InvalidName`] for a bad name.
    /// - [`Error::Cost`] or [`Error::Number`] for a number that is out of range.
    /// - [`Error::Empty`] without a task or a method, and [`Error::Limit`] past a limit of [`planning`].
    pub fn new(
        actions: impl IntoIterator<Item = Action<A, G>>,
        tasks: impl IntoIterator<Item = Task<G>>,
        settings: Settings,
    ) -> Result<Self, Error> {
        Ok(Self::compile(
            Compiler::new(settings)?,
            actions.into_iter().collect(),
            tasks.into_iter().collect(),
        )?)
    }

    /// The tasks, as they were declared.
    pub fn tasks(&self) -> &[Task<G>] {
        &self.tasks
    }

    /// A fault's item counts the actions first, and then the tasks. Its part is a method.
    fn compile(
        mut compiler: Compiler<G, B>,
        actions: Vec<Action<A, G>>,
        tasks: Vec<Task<G>>,
    ) -> Result<Self, Fault> {
        if tasks.is_empty() {
            return Err(Error::Empty { item: "an HTN planner", what: "task" }.into());
        }
        let operators = compiler.operators(&actions)?;
        let names = actions
            .iter()
            .map(|action| action.name.as_str())
            .chain(tasks.iter().map(|task| task.name.as_str()));
        check_names("actions and tasks", names.clone())?;
        let subtask = |name: &String| {
            let index = index_of(names.clone(), name)?;
            Ok(index
                .checked_sub(actions.len())
                .map_or(Subtask::Action(index as u16), Subtask::Task))
        };
        let mut rules = Rules { methods: Vec::new(), tasks: Vec::new() };
        for (item, task) in (actions.len()..).zip(&tasks) {
            if task.methods.is_empty() {
                return Err(Error::Empty { item: "a task", what: "method" }.at(item));
            }
            check_names("methods", task.methods.iter().map(|method| method.name.as_str()))
                .map_err(|fault| fault.error.at_part(item, fault.item.unwrap_or(0)))?;
            let first = rules.methods.len();
            for (part, method) in task.methods.iter().enumerate() {
                let mut compile = || {
                    Error::check_limit("a planner", "methods", first + part + 1, MAX_ITEMS)?;
                    Error::check_limit("a method", "subtasks", method.subtasks.len(), MAX_LIST)?;
                    Ok(CompiledMethod {
                        name: format!("{}.{}", task.name, method.name),
                        requirement: compiler.requirement(&method.preconditions)?,
                        subtasks: method
                            .subtasks
                            .iter()
                            .map(subtask)
                            .collect::<Result<_, Error>>()?,
                    })
                };
                rules.methods.push(compile().map_err(|error: Error| error.at_part(item, part))?);
            }
            rules.tasks.push(first..rules.methods.len());
        }
        let names = tasks.iter().map(|task| task.name.clone());
        let planner = compiler.finish(actions, operators, model::Rules::Htn(rules), names);
        Ok(Self { tasks, ..planner })
    }
}
