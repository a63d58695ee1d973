//! Exposing the numbers of any definition by name.
//!
//! The numbers are found in the definition's text, and replaced there. No number can be missed that
//! way, and a tuned definition passes the same checks as a designer's file.

use std::collections::BTreeMap;
use std::ops::Range;

use super::{Expr, Form, Text, read, syntax};
use crate::Error;
use crate::name::find;

/// One number in a definition.
///
/// Its name is made of the states, actions or subtree around it, and then of the field, argument or
/// key that it belongs to: `Idle.Patrol.after`, `Eat.Hunger.weight`, `search.MoveTo.speed` or
/// `morale`. Where a name repeats, the later ones end in `#2`, `#3` and so on.
///
/// ```
/// use ai_fsm::{Never, tree::Tree};
///
/// ai_fsm::leaves! { enum Act { Flee { speed: f32 } } }
/// ai_fsm::blackboard! { struct Soldier { morale: f32 } }
/// let text = "Sequence([Check(Morale < 0.3), Do(Flee(4)), Wait(1), Wait(2)])";
/// let tree: Tree<Act, Never, Soldier> = Tree::from_ron("tree.ron", text)?;
/// let names: Vec<String> = tree.parameters().into_iter().map(|p| p.name).collect();
/// assert_eq!(names, ["morale", "Flee.speed", "Wait", "Wait#2"]);
/// assert_eq!(tree.with_parameter("Flee.speed", 6.0)?.parameters()[1].value, 6.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    /// A name that is unique in the definition.
    pub name: String,
    /// The current value.
    pub value: f32,
    /// Whether the number must be whole, such as the count of a `Repeat`.
    pub is_integer: bool,
}

/// A parameter and the bytes of its literal.
struct Literal {
    parameter: Parameter,
    span: Range<usize>,
}

/// Fields whose value identifies a record, in order of preference.
const IDENTIFYING_FIELDS: [&str; 4] = ["name", "input", "to", "push"];

/// The names that lead to a number. `scope` lasts for everything inside a record or a subtree,
/// while `local` starts again at each call and list, which keeps names short in a deep tree.
#[derive(Clone, Default)]
struct Path<'a> {
    scope: Vec<&'a str>,
    local: Vec<&'a str>,
}

fn collect<'a>(expr: &Expr<'a>, mut path: Path<'a>, literals: &mut Vec<Literal>) {
    path.local.extend(expr.label.map(|(label, _)| label));
    match &expr.form {
        Form::Number(number) => {
            let Some(value) = number.parse::<f32>().filter(|value| value.is_finite()) else {
                return;
            };
            let name = [path.scope, path.local].concat().join(".");
            let parameter = Parameter { name, value, is_integer: number.is_integer.get() };
            literals.push(Literal { parameter, span: expr.at..expr.at + number.text.len() });
        }
        Form::Operation("..", sides) => {
            for (side, name) in sides.iter().zip(["min", "max"]) {
                let mut path = path.clone();
                path.local.push(name);
                collect(side, path, literals);
            }
        }
        Form::Operation(_, sides) => {
            path.local = match sides[0].form {
                Form::Name(key) | Form::Quoted(key) | Form::Parameter(key) => vec![key],
                _ => path.local,
            };
            collect(&sides[1], path, literals);
        }
        Form::List(items) => {
            if expr.label.is_some() {
                path.local.clear();
            }
            for item in items {
                collect(item, path.clone(), literals);
            }
        }
        Form::Group(head, items) => {
            enter_group(*head, items, &mut path);
            for item in items {
                collect(item, path.clone(), literals);
            }
        }
        Form::Name(_) | Form::Quoted(_) | Form::Parameter(_) => {}
    }
}

fn enter_group<'a>(head: Option<&'a str>, items: &[Expr<'a>], path: &mut Path<'a>) {
    let Some(head) = head else {
        let value_of = |field: &str| {
            items
                .iter()
                .find(|item| item.label.is_some_and(|(label, _)| label == field))?
                .text()
                .ok()
        };
        path.scope.extend(IDENTIFYING_FIELDS.into_iter().find_map(value_of));
        return;
    };
    let first = items.first().and_then(|item| item.text().ok());
    path.local.clear();
    match (find(["DefineSubtree", "Subtree"], head), first) {
        (Some(0), Some(subtree)) => path.scope.push(subtree),
        (Some(_), Some(subtree)) => path.local.extend([head, subtree]),
        _ => path.local.push(head),
    }
}

fn literals<T: Text>(text: &str) -> Vec<Literal> {
    let items = syntax::parse(text).unwrap_or_default();
    // Reading marks the numbers that are used as integers.
    _ = T::read(text, &items);
    let mut literals = Vec::new();
    for item in &items {
        collect(item, Path::default(), &mut literals);
    }
    let mut uses = BTreeMap::new();
    for Literal { parameter, .. } in &mut literals {
        let count = uses.entry(parameter.name.clone()).or_insert(0);
        *count += 1;
        if *count > 1 {
            parameter.name += &format!("#{count}");
        }
    }
    literals
}

pub(crate) fn parameters<T: Text>(definition: &T) -> Vec<Parameter> {
    literals::<T>(&definition.write()).into_iter().map(|literal| literal.parameter).collect()
}

pub(crate) fn with_parameters<T: Text>(definition: &T, values: &[f32]) -> Result<T, Error> {
    let text = definition.write();
    let literals = literals::<T>(&text);
    if literals.len() != values.len() {
        return Err(Error::WeightCount { expected: literals.len(), found: values.len() });
    }
    let mut edited = String::new();
    let mut copied = 0;
    // The offset in `edited` and the name of each changed parameter.
    let mut changes = Vec::new();
    for (Literal { parameter, span }, &value) in literals.into_iter().zip(values) {
        if !value.is_finite() {
            return Err(Error::Parameter {
                name: parameter.name,
                cause: format!("{value} is not finite"),
            });
        }
        // An unchanged literal is kept, because an `f32` cannot hold every integer.
        if value != parameter.value {
            edited += &text[copied..span.start];
            changes.push((edited.len(), parameter.name));
            edited += &if parameter.is_integer {
                (value.round() as i64).to_string()
            } else {
                format!("{value:?}")
            };
            copied = span.end;
        }
    }
    edited += &text[copied..];
    read(&edited).map_err(|mistake| {
        // An error is reported at its number, or at the name that comes before the number.
        let culprit = changes.iter().find(|change| change.0 >= mistake.at).or(changes.last());
        Error::Parameter {
            name: culprit.map_or_else(String::new, |change| change.1.clone()),
            cause: mistake.cause,
        }
    })
}

pub(crate) fn with_parameter<T: Text>(definition: &T, name: &str, value: f32) -> Result<T, Error> {
    let parameters = parameters(definition);
    let names = parameters.iter().map(|parameter| parameter.name.as_str());
    let index = find(names.clone(), name).ok_or_else(|| Error::unknown(name, names))?;
    let mut values = Vec::from_iter(parameters.iter().map(|parameter| parameter.value));
    values[index] = value;
    with_parameters(definition, &values)
}
