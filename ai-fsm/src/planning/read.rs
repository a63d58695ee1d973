//! Reading and writing the parts of a file that both planners have.

use super::model::Compiler;
use super::{Action, Condition, Effect, Operation, Planner, Preconditions, Settings, Variable};
use crate::leaf::{Call, variant_names};
use crate::name::find;
use crate::text::{Expr, Form, Mistake, Record, Result, write_field, write_record};
use crate::{Blackboard, Error, Leaf, Relation, Scalar, Type, Value};

/// The fields of a file, other than `goals` or `tasks`.
pub(crate) const FILE_FIELDS: [&str; 5] =
    ["variables", "max_nodes", "retry_delay", "apply_effects", "actions"];
const ACTION_FIELDS: &[&str] = &["name", "do", "cost", "when", "unless", "effects"];

/// Reads conditions and effects, whose constants take their types from the variables.
pub(crate) struct Reader<G, B> {
    pub compiler: Compiler<G, B>,
}

impl<G: Leaf, B: Blackboard> Reader<G, B> {
    /// Reads the settings and the variables of a file.
    pub fn new(file: Record<'_, '_>) -> Result<Self> {
        let defaults = Settings::default();
        let max_nodes = file.get("max_nodes").map(|value| value.integer("from 1 to 4,194,304"));
        let settings = Settings {
            variables: file.list("variables")?.iter().map(read_variable).collect::<Result<_>>()?,
            max_nodes: max_nodes.transpose()?.unwrap_or(defaults.max_nodes),
            retry_delay: file.float("retry_delay", defaults.retry_delay)?,
            apply_effects: file.flag("apply_effects")?,
        };
        let compiler = Compiler::new(settings).map_err(|error| match error {
            Error::Number { .. } => file.setting_error(error),
            _ => Mistake::new(file.position("variables"), error),
        })?;
        Ok(Self { compiler })
    }

    /// Reads the actions of a file, and appends the offset of each one's name to `positions`.
    pub fn actions<A: Leaf>(
        &self,
        file: Record<'_, '_>,
        positions: &mut Vec<usize>,
    ) -> Result<Vec<Action<A, G>>> {
        let mut actions = Vec::new();
        for record in file.records("actions", ACTION_FIELDS)? {
            let name = record.require("name")?;
            // Without `do`, an action runs the leaf that has its own name.
            let own_name = Expr { form: Form::Name(name.text()?), ..name.clone() };
            let leaf = match record.get("do") {
                None if is_unit::<A>() => {
                    A::from_arguments(0, &[Value::Bool(false); crate::MAX_ARGUMENTS])
                }
                given => given.unwrap_or(&own_name).leaf::<A, ()>()?.0,
            };
            actions.push(Action {
                name: name.text()?.into(),
                leaf,
                cost: record.float("cost", 1.0)?,
                preconditions: self.preconditions(record)?,
                effects: record
                    .list("effects")?
                    .iter()
                    .map(|effect| self.effect(effect))
                    .collect::<Result<_>>()?,
            });
            positions.push(name.at);
        }
        Ok(actions)
    }

    fn variable<'a>(&self, expr: &Expr<'a>) -> Result<(&'a str, Type)> {
        let name = expr.text()?;
        match self.compiler.variable(name) {
            Ok((_, ty)) => Ok((name, ty)),
            Err(Error::WrongType { item, .. }) => Err(expr.error(format!(
                "`{item}` is an `f32`, which a planner cannot use; make it an `i32`, or test it in a guard"
            ))),
            Err(error) => Err(expr.error(error)),
        }
    }

    /// `wood >= 3`, or the name of a `bool` variable that must be true.
    pub fn condition(&self, expr: &Expr<'_>) -> Result<Condition> {
        let Some((left, relation, right)) = expr.relation()? else {
            let (name, ty) = self.variable(expr)?;
            if ty != Type::Bool {
                return Err(
                    expr.error(format!("`{name}` is not true or false; compare it with a value"))
                );
            }
            return Ok(Condition::equal(name, true));
        };
        let (name, ty) = self.variable(left)?;
        relation.check(name, ty).map_err(|error| expr.error(error))?;
        Ok(Condition { variable: name.into(), relation, value: right.constant(ty)? })
    }

    /// The `when` and `unless` lists of a record, which mix conditions and guards.
    pub fn preconditions(&self, record: Record<'_, '_>) -> Result<Preconditions<G>> {
        let mut preconditions = Preconditions::default();
        for (field, expected) in [("when", true), ("unless", false)] {
            for expr in record.list(field)? {
                if self.is_guard(expr)? {
                    preconditions.guards.push((expr.leaf::<G, ()>()?.0, expected));
                    continue;
                }
                let condition = self.condition(expr)?;
                preconditions.conditions.push(if expected { condition } else { negate(condition) });
            }
        }
        Ok(preconditions)
    }

    /// A bare name is a variable if there is one of that name, and otherwise a guard.
    fn is_guard(&self, expr: &Expr<'_>) -> Result<bool> {
        match expr.form {
            Form::Name(name) if self.compiler.variable(name).is_ok() || B::key(name).is_ok() => {
                Ok(false)
            }
            Form::Name(name) if find(variant_names::<G>(), name).is_none() => {
                let guards = Vec::<&str>::from_iter(variant_names::<G>());
                Err(expr.error(Error::unknown(name, self.compiler.variable_names().chain(guards))))
            }
            Form::Name(_) | Form::Group(..) => Ok(true),
            _ => Ok(false),
        }
    }

    fn effect(&self, expr: &Expr<'_>) -> Result<Effect> {
        let Form::Operation(operator @ ("=" | "+=" | "-="), sides) = &expr.form else {
            return Err(expr.error("expected an effect, such as `door_open = true` or `wood += 1`"));
        };
        let (name, ty) = self.variable(&sides[0])?;
        if *operator != "=" && ty != Type::Int {
            return Err(expr.error(Error::WrongType { item: name.into(), expected: Type::Int }));
        }
        let value = sides[1].constant(ty)?;
        let operation = match *operator {
            "=" => Operation::Set(value),
            "+=" => Operation::Add(i32::from_value(value)),
            _ => Operation::Add(i32::from_value(value).saturating_neg()),
        };
        Ok(Effect { variable: name.into(), operation })
    }
}

fn is_unit<A: Leaf>() -> bool {
    std::any::TypeId::of::<A>() == std::any::TypeId::of::<()>()
}

fn negate(condition: Condition) -> Condition {
    let relation = match (condition.relation, condition.value) {
        (Relation::Equal, Value::Bool(value)) => {
            return Condition::equal(condition.variable, !value);
        }
        (Relation::Equal, _) => Relation::NotEqual,
        (Relation::NotEqual, _) => Relation::Equal,
        (Relation::Less, _) => Relation::AtLeast,
        (Relation::AtLeast, _) => Relation::Less,
        (Relation::Greater, _) => Relation::AtMost,
        (Relation::AtMost, _) => Relation::Greater,
    };
    Condition { relation, ..condition }
}

/// `gold = 10` or `armed = false`.
fn read_variable(expr: &Expr<'_>) -> Result<Variable> {
    let Form::Operation("=", sides) = &expr.form else {
        return Err(expr.error("expected a variable and its initial value, such as `gold = 10`"));
    };
    let ty = if matches!(sides[1].form, Form::Number(_)) { Type::Int } else { Type::Bool };
    Ok(Variable { name: sides[0].text()?.into(), ty, initial: sides[1].constant(ty)? })
}

/// A name, in quotes unless it is an identifier.
pub(crate) fn write_name(name: &str) -> String {
    let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if is_plain && !name.starts_with(|c: char| c.is_ascii_digit()) {
        name.into()
    } else {
        format!("\"{name}\"")
    }
}

impl<K, A: Leaf, G: Leaf, B: Blackboard> Planner<K, A, G, B> {
    fn write_value(&self, variable: &str, value: Value) -> String {
        let variables = &self.model.variables;
        let index = find(variables.iter().map(|variable| variable.name.as_str()), variable);
        index.map_or(Type::Int, |index| variables[index].ty).write(value)
    }

    pub(crate) fn write_condition(&self, condition: &Condition) -> String {
        let Condition { variable, relation, value } = condition;
        format!(
            "{} {} {}",
            write_name(variable),
            relation.symbol(),
            self.write_value(variable, *value)
        )
    }

    /// The `when` and `unless` fields.
    pub(crate) fn write_preconditions(
        &self,
        preconditions: &Preconditions<G>,
    ) -> [Option<String>; 2] {
        let guards = |expected: bool| {
            let guards = preconditions.guards.iter().filter(move |entry| entry.1 == expected);
            guards.map(|entry| {
                let call = Call::constant(entry.0).to_string();
                // Brackets tell a guard from a variable of the same name.
                let is_ambiguous =
                    find(self.model.variables.iter().map(|v| v.name.as_str()), &call).is_some()
                        || B::key(&call).is_ok();
                if is_ambiguous { call + "()" } else { call }
            })
        };
        let conditions =
            preconditions.conditions.iter().map(|condition| self.write_condition(condition));
        [write_field("when", conditions.chain(guards(true))), write_field("unless", guards(false))]
    }

    fn write_action(&self, action: &Action<A, G>) -> String {
        let effects = action.effects.iter().map(|Effect { variable, operation }| {
            let name = write_name(variable);
            match *operation {
                Operation::Set(value) => format!("{name} = {}", self.write_value(variable, value)),
                Operation::Add(amount) if amount < 0 && amount > i32::MIN => {
                    format!("{name} -= {}", -amount)
                }
                Operation::Add(amount) => format!("{name} += {amount}"),
            }
        });
        let [when, unless] = self.write_preconditions(&action.preconditions);
        write_record([
            Some(format!("name: {}", write_name(&action.name))),
            (!is_unit::<A>()).then(|| format!("do: {}", Call::constant(action.leaf))),
            Some(format!("cost: {:?}", action.cost)),
            when,
            unless,
            write_field("effects", effects),
        ])
    }

    /// The whole file, given the label and the records of its `goals` or `tasks`.
    pub(crate) fn write_file(&self, label: &str, records: impl Iterator<Item = String>) -> String {
        let Settings { variables, max_nodes, retry_delay, apply_effects } = self.settings();
        let mut text = format!(
            "(\n    max_nodes: {max_nodes}, retry_delay: {retry_delay:?}, apply_effects: {apply_effects},\n"
        );
        let variables = variables.iter().map(|variable| {
            format!("{} = {}", write_name(&variable.name), variable.ty.write(variable.initial))
        });
        if let Some(variables) = write_field("variables", variables) {
            text += &format!("    {variables},\n");
        }
        let line = |record: String| format!("        {record},\n");
        let actions =
            String::from_iter(self.actions.iter().map(|action| line(self.write_action(action))));
        text + &format!(
            "    actions: [\n{actions}    ],\n    {label}: [\n{}    ],\n)\n",
            String::from_iter(records.map(line))
        )
    }
}
