//! The variables, conditions, effects and actions from which a planner is built.

use crate::{Leaf, Never, Relation, Scalar, Type, Value};

/// A variable of the world state that is declared at run time, and is not on the blackboard.
#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    /// Its name.
    pub name: String,
    /// Its type: [`Type::Bool`] or [`Type::Int`]. An enum must be a key of the blackboard.
    pub ty: Type,
    /// Its value in [`Planner::initial_state`](super::Planner::initial_state).
    pub initial: Value,
}

impl Variable {
    /// A variable with the type of `initial`.
    pub fn new<T: Scalar>(name: impl Into<String>, initial: T) -> Self {
        Self { name: name.into(), ty: T::TYPE, initial: initial.to_value() }
    }
}

/// The settings of a planner.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// Variables in addition to the blackboard's keys. None by default. The executor keeps them in
    /// the agent, where only the effects of finished actions change them, and a reload resets them.
    pub variables: Vec<Variable>,
    /// The most states that a GOAP search stores, or the most steps that an HTN search takes, before
    /// it ends in [`Outcome::OutOfNodes`](super::Outcome::OutOfNodes). From 1 to
    /// [`MAX_NODES`](super::MAX_NODES); 262,144 by default. A state takes about 100 bytes, and 8 more
    /// for each integer variable.
    pub max_nodes: u32,
    /// The seconds for which the executor plans without an action that has failed: 0 or more, and 1
    /// by default. It doubles with each failure until a plan finishes, so that a long alternative
    /// is not interrupted for ever.
    pub retry_delay: f32,
    /// Whether the executor writes an action's effects to the blackboard when the action succeeds.
    /// False by default, which leaves that to the game.
    pub apply_effects: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { variables: Vec::new(), max_nodes: 1 << 18, retry_delay: 1.0, apply_effects: false }
    }
}

/// A comparison of a variable with a constant, such as `wood >= 3`.
#[derive(Clone, Debug, PartialEq)]
pub struct Condition {
    /// The variable's name.
    pub variable: String,
    /// The operator. Only integers can be ordered.
    pub relation: Relation,
    /// A constant of the variable's type.
    pub value: Value,
}

impl Condition {
    /// A condition with any operator.
    pub fn new(variable: impl Into<String>, relation: Relation, value: impl Scalar) -> Self {
        Self { variable: variable.into(), relation, value: value.to_value() }
    }

    /// `variable == value`.
    pub fn equal(variable: impl Into<String>, value: impl Scalar) -> Self {
        Self::new(variable, Relation::Equal, value)
    }

    /// `variable >= value`.
    pub fn at_least(variable: impl Into<String>, value: i32) -> Self {
        Self::new(variable, Relation::AtLeast, value)
    }
}

/// How an [`Effect`] changes its variable.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operation {
    /// `=`: assigns a constant of the variable's type.
    Set(Value),
    /// `+=` or `-=`: adds to an integer.
    Add(i32),
}

/// A change to one variable, such as `wood += 1`. An action's effects apply in order.
#[derive(Clone, Debug, PartialEq)]
pub struct Effect {
    /// The variable's name.
    pub variable: String,
    /// The change.
    pub operation: Operation,
}

impl Effect {
    /// `variable = value`.
    pub fn set(variable: impl Into<String>, value: impl Scalar) -> Self {
        Self { variable: variable.into(), operation: Operation::Set(value.to_value()) }
    }

    /// `variable += amount`.
    pub fn add(variable: impl Into<String>, amount: i32) -> Self {
        Self { variable: variable.into(), operation: Operation::Add(amount) }
    }
}

/// What must hold for an action, a goal or a method to apply.
#[derive(Clone, Debug, PartialEq)]
pub struct Preconditions<G = Never> {
    /// Conditions on the world state, which earlier actions of a plan can make true.
    pub conditions: Vec<Condition>,
    /// Guards that the game checks, each with the value that it must have. No action changes them
    /// during a search.
    #[doc(alias = "procedural precondition", alias = "context precondition")]
    pub guards: Vec<(G, bool)>,
}

impl<G> Default for Preconditions<G> {
    fn default() -> Self {
        Self { conditions: Vec::new(), guards: Vec::new() }
    }
}

/// A step that a plan can have.
#[doc(alias = "operator", alias = "primitive task")]
#[derive(Clone, Debug, PartialEq)]
pub struct Action<A = (), G = Never> {
    /// A name that is unique in the planner.
    pub name: String,
    /// What the handler runs. Several actions can run the same leaf.
    pub leaf: A,
    /// From 0 to [`MAX_COST`](super::MAX_COST), in any unit; 1 by default.
    /// [`Handler::cost`](super::Handler::cost) can change it for each agent.
    pub cost: f32,
    /// What must hold before it.
    pub preconditions: Preconditions<G>,
    /// What it changes.
    pub effects: Vec<Effect>,
}

impl<A: Leaf, G: Leaf> Action<A, G> {
    /// An action that costs 1, and has no preconditions and no effects. In a problem that is only
    /// solved and never executed, `leaf` is `()`.
    pub fn new(name: impl Into<String>, leaf: A) -> Self {
        Self {
            name: name.into(),
            leaf,
            cost: 1.0,
            preconditions: Preconditions::default(),
            effects: Vec::new(),
        }
    }

    /// Sets the cost.
    #[must_use]
    pub fn cost(self, cost: f32) -> Self {
        Self { cost, ..self }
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

    /// Adds an effect.
    #[must_use]
    pub fn effect(mut self, effect: Effect) -> Self {
        self.effects.push(effect);
        self
    }
}
