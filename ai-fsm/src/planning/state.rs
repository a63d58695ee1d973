//! The world state from which a search starts.

use std::fmt;
use std::sync::Arc;

use super::model::{Model, decode, encode, index_of};
use super::{Handler, MAX_COST, Planner};
use crate::{Blackboard, Error, HasBlackboard, Leaf, Scalar, Value};

/// Everything about an agent that a search depends on, by the indices of a model.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Snapshot {
    pub values: Vec<i32>,
    pub guards: Vec<bool>,
    /// The cost of each action, or `None` if it is disabled. Empty outside a search.
    pub costs: Vec<Option<f32>>,
}

impl Snapshot {
    /// Copies `source` without allocating, once the vectors have grown.
    pub fn assign(&mut self, source: &Self) {
        self.values.clone_from(&source.values);
        self.guards.clone_from(&source.guards);
        self.costs.clone_from(&source.costs);
    }
}

/// Makes the game's cost safe: infinity and NaN disable an action, and other costs are clamped.
pub(super) fn usable_cost(cost: f32) -> Option<f32> {
    (cost < f32::INFINITY).then(|| cost.clamp(0.0, MAX_COST))
}

/// The start of a search: the value of each variable and guard, and the cost of each action.
///
/// ```
/// use ai_fsm::goap::{Goal, Planner};
/// use ai_fsm::planning::{Action, Condition, Effect, Settings};
///
/// ai_fsm::blackboard! { struct Camp { wood: i32 } }
/// let planner: Planner<(), ai_fsm::Never, Camp> = Planner::new(
///     [Action::new("chop", ()).effect(Effect::add("wood", 1))],
///     [Goal::new("stock", [Condition::at_least("wood", 3)])],
///     Settings::default(),
/// )?;
/// let mut state = planner.state_of(&Camp { wood: 1 });
/// state.set_cost("chop", 5.0)?;
/// assert_eq!(planner.plan(&state, "stock")?.cost, 10.0);
/// # Ok::<(), ai_fsm::Error>(())
/// ```
#[derive(Clone)]
pub struct WorldState {
    pub(super) model: Arc<Model>,
    pub(super) snapshot: Snapshot,
}

impl WorldState {
    fn index(&self, variable: &str) -> Result<usize, Error> {
        index_of(self.model.variables.iter().map(|variable| variable.name.as_str()), variable)
    }

    /// The value of a variable.
    ///
    /// # Errors
    ///
    /// [`Error::UnknownName`] if there is no such variable.
    pub fn get(&self, variable: &str) -> Result<Value, Error> {
        let index = self.index(variable)?;
        Ok(decode(self.model.variables[index].ty, self.snapshot.values[index]))
    }

    /// Sets a variable.
    ///
    /// # Errors
    ///
    /// [`Error::UnknownName`] if there is no such variable, and [`Error::WrongType`] if it has
    /// another type.
    pub fn set<T: Scalar>(&mut self, variable: &str, value: T) -> Result<(), Error> {
        let index = self.index(variable)?;
        let expected = self.model.variables[index].ty;
        if expected != T::TYPE {
            return Err(Error::WrongType { item: variable.into(), expected });
        }
        self.snapshot.values[index] = encode(value.to_value());
        Ok(())
    }

    /// Sets the value of a guard, named as in an explanation: `Armed` or `Near(range: 5.0)`.
    ///
    /// # Errors
    ///
    /// [`Error::UnknownName`] if the planner uses no such guard.
    pub fn set_guard(&mut self, guard: &str, holds: bool) -> Result<(), Error> {
        let index = index_of(self.model.guard_names.iter().map(String::as_str), guard)?;
        self.snapshot.guards[index] = holds;
        Ok(())
    }

    /// Sets the cost of an action, as [`Handler::cost`] would.
    ///
    /// # Errors
    ///
    /// [`Error::UnknownName`] if there is no such action.
    pub fn set_cost(&mut self, action: &str, cost: f32) -> Result<(), Error> {
        let index =
            index_of(self.model.operators.iter().map(|operator| operator.name.as_str()), action)?;
        self.snapshot.costs[index] = usable_cost(cost);
        Ok(())
    }
}

impl fmt::Debug for WorldState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entries = self.model.variables.iter().zip(&self.snapshot.values);
        f.debug_map()
            .entries(entries.map(|(variable, &value)| (&variable.name, decode(variable.ty, value))))
            .finish()
    }
}

impl<K, A: Leaf, G: Leaf, B: Blackboard> Planner<K, A, G, B> {
    /// The state in which every variable has its initial value, every guard is false, and every
    /// action has its declared cost.
    pub fn initial_state(&self) -> WorldState {
        let snapshot = Snapshot {
            values: self.model.variables.iter().map(|variable| encode(variable.initial)).collect(),
            guards: vec![false; self.guards.len()],
            costs: self.model.operators.iter().map(|operator| Some(operator.cost)).collect(),
        };
        WorldState { model: Arc::clone(&self.model), snapshot }
    }

    /// The [initial state](Self::initial_state), with the values on `blackboard` for the keys that
    /// the planner uses.
    pub fn state_of(&self, blackboard: &B) -> WorldState {
        let mut state = self.initial_state();
        self.read_keys(blackboard, &mut state.snapshot.values);
        state
    }

    /// The state of one agent: its blackboard, and its handler's guards and costs.
    pub fn observe(&self, handler: &mut (impl Handler<A, G> + HasBlackboard<B>)) -> WorldState {
        let mut state = self.state_of(handler.blackboard());
        self.read_guards(handler, &mut state.snapshot.guards);
        self.read_costs(handler, &mut state.snapshot.costs);
        state
    }

    pub(super) fn read_keys(&self, blackboard: &B, values: &mut [i32]) {
        for &(index, key) in &self.keys {
            values[index] = encode(blackboard.get(key));
        }
    }

    pub(super) fn read_guards(&self, handler: &mut impl Handler<A, G>, guards: &mut Vec<bool>) {
        guards.clear();
        guards.extend(self.guards.iter().map(|&guard| handler.check(guard)));
    }

    pub(super) fn read_costs(
        &self,
        handler: &mut impl Handler<A, G>,
        costs: &mut Vec<Option<f32>>,
    ) {
        costs.clear();
        costs.extend(
            self.actions.iter().map(|action| usable_cost(handler.cost(action.leaf, action.cost))),
        );
    }
}
