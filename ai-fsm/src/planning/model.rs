//! The compiled form of a planner, in which every name is an index and every value an `i32`. It has
//! no type parameters, so the searches are compiled once.

use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::sync::Arc;

use super::{
    Action, Condition, Effect, MAX_COST, MAX_ITEMS, MAX_LIST, MAX_NODES, Operation, Planner,
    Preconditions, Settings, Snapshot, Variable,
};
use crate::error::Fault;
use crate::fingerprint::fnv64;
use crate::leaf::Call;
use crate::name::find;
use crate::{Bindings, Blackboard, Error, Key, Leaf, Relation, Type, Value, goap, htn};

/// The longest name of a variable, an action, a goal, a task or a method.
const MAX_NAME: usize = 256;

/// A compiled [`Condition`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Test {
    pub variable: usize,
    pub relation: Relation,
    pub value: i32,
}

impl Test {
    #[inline]
    pub fn accepts(self, value: i32) -> bool {
        self.relation.holds(value, self.value)
    }

    #[inline]
    pub fn holds(self, values: &[i32]) -> bool {
        self.accepts(values[self.variable])
    }
}

/// A compiled [`Effect`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Update {
    pub variable: usize,
    /// Whether `amount` is added, rather than assigned.
    pub is_relative: bool,
    pub amount: i32,
}

impl Update {
    #[inline]
    pub fn applied_to(self, value: i32) -> i32 {
        if self.is_relative { value.saturating_add(self.amount) } else { self.amount }
    }
}

/// Compiled [`Preconditions`].
#[derive(Clone, Debug)]
pub(crate) struct Requirement {
    pub tests: Vec<Test>,
    pub guards: Vec<(usize, bool)>,
}

/// The part of a requirement that does not hold.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Failure {
    Test(Test),
    Guard(usize, bool),
    /// The action has an infinite cost, or has failed recently.
    Disabled,
}

impl Requirement {
    pub fn failed_guard(&self, guards: &[bool]) -> Option<Failure> {
        let &(guard, expected) =
            self.guards.iter().find(|&&(guard, expected)| guards[guard] != expected)?;
        Some(Failure::Guard(guard, expected))
    }

    pub fn failure(&self, values: &[i32], guards: &[bool]) -> Option<Failure> {
        let failed_test = self.tests.iter().find(|test| !test.holds(values));
        failed_test.map(|&test| Failure::Test(test)).or_else(|| self.failed_guard(guards))
    }
}

/// A compiled [`Action`].
#[derive(Clone, Debug)]
pub(crate) struct Operator {
    pub name: String,
    pub cost: f32,
    pub requirement: Requirement,
    /// At most one for each variable.
    pub updates: Vec<Update>,
}

impl Operator {
    pub fn apply(&self, values: &mut [i32]) {
        for update in &self.updates {
            values[update.variable] = update.applied_to(values[update.variable]);
        }
    }
}

/// The part of a model that is particular to one planner.
#[derive(Debug)]
pub(crate) enum Rules {
    Goap(goap::Rules),
    Htn(htn::Rules),
}

/// The names behind an agent's indices. A planner shares them with its agents, so an agent can be
/// saved by name, and can move to another planner. A loaded agent has only the names that it uses.
#[derive(Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Names {
    /// A hash of the model. If two are equal, their indices mean the same.
    pub fingerprint: u64,
    pub actions: BTreeMap<u16, (String, Call)>,
    pub goals: BTreeMap<u16, String>,
}

#[derive(Debug)]
pub(crate) struct Model {
    pub settings: Settings,
    /// The blackboard's keys other than floats, and then `settings.variables`.
    pub variables: Vec<Variable>,
    pub guard_names: Vec<String>,
    pub operators: Vec<Operator>,
    pub rules: Rules,
    pub names: Arc<Names>,
}

/// The `i32` that stands for a value in a world state.
pub(crate) fn encode(value: Value) -> i32 {
    value.number() as i32
}

pub(crate) fn decode(ty: Type, value: i32) -> Value {
    match ty {
        Type::Bool => Value::Bool(value != 0),
        Type::Enum(_) => Value::Variant(value as u32),
        Type::Int | Type::Float => Value::Int(value),
    }
}

/// The index of `name` among `names`.
pub(crate) fn index_of<'a>(
    names: impl Iterator<Item = &'a str> + Clone,
    name: &str,
) -> Result<usize, Error> {
    find(names.clone(), name).ok_or_else(|| Error::unknown(name, names))
}

/// Checks that names are valid, distinct and not too many.
pub(crate) fn check_names<'a>(
    what: &'static str,
    names: impl IntoIterator<Item = &'a str>,
) -> Result<(), Fault> {
    let mut seen = std::collections::BTreeSet::new();
    for (at, name) in names.into_iter().enumerate() {
        Error::check_name(name, MAX_NAME)
            .and(Error::check_limit("a planner", what, at + 1, MAX_ITEMS))
            .map_err(|error| error.at(at))?;
        if !seen.insert(name) {
            return Err(Error::DuplicateName(name.into()).at(at));
        }
    }
    Ok(())
}

pub(crate) fn check_cost(item: &str, what: &'static str, value: f32) -> Result<(), Error> {
    if (0.0..=MAX_COST).contains(&value) {
        Ok(())
    } else {
        Err(Error::Cost { item: item.into(), what, value })
    }
}

impl Model {
    pub fn describe_test(&self, test: Test) -> String {
        let Variable { name, ty, .. } = &self.variables[test.variable];
        format!("{name} {} {}", test.relation.symbol(), ty.write(decode(*ty, test.value)))
    }

    pub fn goal_name(&self, goal: u16) -> &str {
        self.names.goals.get(&goal).map_or("", String::as_str)
    }

    /// Whether a snapshot, perhaps from a save, has this model's dimensions.
    pub fn fits(&self, snapshot: &Snapshot) -> bool {
        snapshot.values.len() == self.variables.len()
            && snapshot.guards.len() == self.guard_names.len()
    }
}

/// Resolves names while a planner is built.
pub(crate) struct Compiler<G, B> {
    settings: Settings,
    variables: Vec<Variable>,
    /// The keys of the first variables.
    keys: Vec<Key<B>>,
    is_used: Vec<bool>,
    guards: Vec<G>,
}

impl<G: Leaf, B: Blackboard> Compiler<G, B> {
    pub fn new(settings: Settings) -> Result<Self, Error> {
        let is_valid = (1..=MAX_NODES).contains(&settings.max_nodes);
        Error::check(
            is_valid,
            "settings",
            "max_nodes",
            settings.max_nodes as f32,
            "from 1 to 4,194,304",
        )?;
        Error::check_non_negative("settings", "retry_delay", settings.retry_delay)?;
        for Variable { name, ty, initial } in &settings.variables {
            if !matches!(ty, Type::Bool | Type::Int) || ty.convert(*initial).is_none() {
                return Err(Error::WrongType { item: name.clone(), expected: Type::Int });
            }
        }
        let keys = Vec::from_iter(B::keys().filter(|key| key.ty() != Type::Float));
        let defaults = B::default();
        let on_blackboard = keys.iter().map(|&key| Variable {
            name: key.name().into(),
            ty: key.ty(),
            initial: defaults.get(key),
        });
        let variables = Vec::from_iter(on_blackboard.chain(settings.variables.iter().cloned()));
        check_names("variables", variables.iter().map(|variable| variable.name.as_str()))?;
        Ok(Self {
            settings,
            is_used: vec![false; variables.len()],
            variables,
            keys,
            guards: Vec::new(),
        })
    }

    pub fn variable_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.variables.iter().map(|variable| variable.name.as_str())
    }

    /// The index and the type of a variable.
    pub fn variable(&self, name: &str) -> Result<(usize, Type), Error> {
        match (index_of(self.variable_names(), name), B::key(name)) {
            (Ok(index), _) => Ok((index, self.variables[index].ty)),
            // The key exists, so it is a float, which a search cannot enumerate.
            (Err(_), Ok(key)) => {
                Err(Error::WrongType { item: key.name().into(), expected: Type::Int })
            }
            (Err(error), Err(_)) => Err(error),
        }
    }

    /// Marks a variable as used, and checks that `value` has its type.
    fn typed(&mut self, name: &str, value: Value) -> Result<usize, Error> {
        let (index, ty) = self.variable(name)?;
        ty.convert(value)
            .ok_or_else(|| Error::WrongType { item: format!("{name}: {value:?}"), expected: ty })?;
        self.is_used[index] = true;
        Ok(index)
    }

    pub fn tests(&mut self, conditions: &[Condition]) -> Result<Vec<Test>, Error> {
        Error::check_limit("a list", "conditions", conditions.len(), MAX_LIST)?;
        let mut tests = Vec::new();
        for Condition { variable, relation, value } in conditions {
            let index = self.typed(variable, *value)?;
            relation.check(variable, self.variables[index].ty)?;
            tests.push(Test { variable: index, relation: *relation, value: encode(*value) });
        }
        Ok(tests)
    }

    pub fn requirement(&mut self, preconditions: &Preconditions<G>) -> Result<Requirement, Error> {
        Error::check_limit("a list", "guards", preconditions.guards.len(), MAX_LIST)?;
        let mut guards = Vec::new();
        // A file lists `when` before `unless`, and the fingerprint must survive being written.
        let mut sorted = preconditions.guards.clone();
        sorted.sort_by_key(|&(_, expected)| !expected);
        for (guard, expected) in sorted {
            Bindings::<()>::NONE.check(guard)?;
            let index =
                self.guards.iter().position(|&known| known == guard).unwrap_or(self.guards.len());
            if index == self.guards.len() {
                Error::check_limit("a planner", "distinct guards", index + 1, MAX_ITEMS)?;
                self.guards.push(guard);
            }
            guards.push((index, expected));
        }
        Ok(Requirement { tests: self.tests(&preconditions.conditions)?, guards })
    }

    fn updates(&mut self, effects: &[Effect]) -> Result<Vec<Update>, Error> {
        Error::check_limit("a list", "effects", effects.len(), MAX_LIST)?;
        let mut updates: Vec<Update> = Vec::new();
        for Effect { variable, operation } in effects {
            let (value, is_relative) = match *operation {
                Operation::Set(value) => (value, false),
                Operation::Add(amount) => (Value::Int(amount), true),
            };
            let update = Update {
                variable: self.typed(variable, value)?,
                is_relative,
                amount: encode(value),
            };
            match updates.iter_mut().find(|earlier| earlier.variable == update.variable) {
                Some(earlier) if is_relative => earlier.amount = update.applied_to(earlier.amount),
                Some(earlier) => *earlier = update,
                None => updates.push(update),
            }
        }
        Ok(updates)
    }

    pub fn operators<A: Leaf>(&mut self, actions: &[Action<A, G>]) -> Result<Vec<Operator>, Fault> {
        check_names("actions", actions.iter().map(|action| action.name.as_str()))?;
        let mut compile = |action: &Action<A, G>| {
            check_cost(&action.name, "cost", action.cost)?;
            Bindings::<()>::NONE.check(action.leaf)?;
            let requirement = self.requirement(&action.preconditions)?;
            Ok(Operator {
                name: action.name.clone(),
                cost: action.cost,
                requirement,
                updates: self.updates(&action.effects)?,
            })
        };
        actions
            .iter()
            .enumerate()
            .map(|(at, action)| compile(action).map_err(|error: Error| error.at(at)))
            .collect()
    }

    /// Assembles a planner, whose `goals` or `tasks` the caller then fills in.
    pub fn finish<K, A: Leaf>(
        self,
        actions: Vec<Action<A, G>>,
        operators: Vec<Operator>,
        rules: Rules,
        goal_names: impl IntoIterator<Item = String>,
    ) -> Planner<K, A, G, B> {
        let Self { settings, variables, keys, is_used, guards } = self;
        let guard_names =
            Vec::from_iter(guards.iter().map(|&guard| Call::constant(guard).to_string()));
        let calls = actions.iter().map(|action| (action.name.clone(), Call::constant(action.leaf)));
        let mut names = Names {
            fingerprint: 0,
            actions: (0..).zip(calls).collect(),
            goals: (0..).zip(goal_names).collect(),
        };
        let variable_names = Vec::from_iter(variables.iter().map(|variable| &variable.name));
        let meaning =
            (variable_names, &guard_names, &operators, &rules, &names, settings.max_nodes);
        names.fingerprint = fnv64(format!("{meaning:?}").as_bytes());
        let model =
            Model { settings, variables, guard_names, operators, rules, names: Arc::new(names) };
        Planner {
            actions,
            goals: Vec::new(),
            tasks: Vec::new(),
            guards,
            keys: keys.into_iter().enumerate().filter(|&(index, _)| is_used[index]).collect(),
            model: Arc::new(model),
            kind: PhantomData,
        }
    }
}
