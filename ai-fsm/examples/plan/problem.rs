//! A planning problem as JSON, and the GOAP planner that it describes.

use std::collections::BTreeMap;

use ai_fsm::goap::{Goal, Planner};
use ai_fsm::planning::{Action, Condition, Effect, Operation, Settings, Variable};
use ai_fsm::{Relation, Type, Value};
use anyhow::{Context, Result, bail};
use serde::Deserialize;

/// The name of a problem's only goal.
pub const GOAL: &str = "the goal";

/// A variable's value.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(untagged, expecting = "expected true, false or a whole number that fits in 32 bits")]
pub enum Constant {
    /// `true` or `false`.
    Bool(bool),
    /// A whole number.
    Int(i32),
}

/// A condition or an effect: `[variable, operator, value]`.
pub type Clause = (String, String, Constant);

/// One action of a problem.
#[derive(Debug, Deserialize)]
pub struct Step {
    /// Its name.
    pub name: String,
    /// Its cost.
    pub cost: f64,
    /// Its preconditions.
    #[serde(default)]
    pub needs: Vec<Clause>,
    /// Its effects, with the operators `=`, `+=` and `-=`.
    #[serde(default)]
    pub effects: Vec<Clause>,
}

/// A whole problem. Other fields are ignored.
#[derive(Debug, Deserialize)]
pub struct Problem {
    /// Each variable's first value.
    pub state: BTreeMap<String, Constant>,
    /// The conditions to reach.
    pub goal: Vec<Clause>,
    /// The actions.
    pub actions: Vec<Step>,
}

impl Constant {
    fn value(self) -> Value {
        match self {
            Self::Bool(value) => Value::Bool(value),
            Self::Int(value) => Value::Int(value),
        }
    }
}

fn condition((variable, operator, constant): &Clause) -> Result<Condition> {
    let relation = Relation::from_symbol(operator)
        .with_context(|| format!("`{operator}` is not a comparison"))?;
    Ok(Condition { variable: variable.clone(), relation, value: constant.value() })
}

fn effect((variable, operator, constant): &Clause) -> Result<Effect> {
    let operation = match (operator.as_str(), *constant) {
        ("=", _) => Operation::Set(constant.value()),
        ("+=", Constant::Int(amount)) => Operation::Add(amount),
        ("-=", Constant::Int(amount)) => Operation::Add(amount.saturating_neg()),
        _ => bail!("an effect on `{variable}` must be `=`, or `+=` or `-=` with a number"),
    };
    Ok(Effect { variable: variable.clone(), operation })
}

impl Problem {
    /// The planner, whose initial state is the problem's.
    pub fn planner(&self) -> Result<Planner> {
        // Eight times the default, which suits a tool better than a game.
        let mut settings = Settings { max_nodes: 1 << 21, ..Settings::default() };
        for (name, constant) in &self.state {
            let ty = if let Constant::Bool(_) = constant { Type::Bool } else { Type::Int };
            settings.variables.push(Variable { name: name.clone(), ty, initial: constant.value() });
        }
        let mut actions = Vec::new();
        for step in &self.actions {
            let mut action = Action::new(&step.name, ()).cost(step.cost as f32);
            action.preconditions.conditions =
                step.needs.iter().map(condition).collect::<Result<_>>()?;
            action.effects = step.effects.iter().map(effect).collect::<Result<_>>()?;
            actions.push(action);
        }
        let wants = self.goal.iter().map(condition).collect::<Result<Vec<_>>>()?;
        Ok(Planner::new(actions, [Goal::new(GOAL, wants)], settings)?)
    }
}
