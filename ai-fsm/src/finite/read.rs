//! Reading and writing a machine as text.

use super::{Machine, State, Target, Transition};
use crate::text::{self, Expr, Mistake, Record, Result, Text, write_field, write_record};
use crate::{Blackboard, Name, ParseError};

const STATE_FIELDS: &[&str] =
    &["name", "parent", "history", "deep_history", "parallel", "transitions"];
const TRANSITION_FIELDS: &[&str] =
    &["to", "push", "pop", "stay", "on", "when", "unless", "after", "weight"];

impl<S: Name, E: Name, G: Name, B: Blackboard> Machine<S, E, G, B> {
    /// Reads a list of states, with the fields of [`State`] and [`Transition`]. A transition's
    /// target is one of `to: Name`, `push: Name`, `pop: true` and `stay: true`. Its `when` and
    /// `unless` list guards, `bool` keys and comparisons. `file` is only used in errors. The
    /// [module's page](super) has an example.
    ///
    /// # Errors
    ///
    /// A [`ParseError`] for a syntax error, an unknown name, a wrong type, a text over 1 MiB, or
    /// anything that [`new`](Self::new) refuses.
    pub fn from_ron(file: &str, text: &str) -> Result<Self, ParseError> {
        text::read_file(file, text)
    }
}

text::text_methods!([S: Name, E: Name, G: Name, B: Blackboard] Machine<S, E, G, B>);

impl<S: Name, E: Name, G: Name, B: Blackboard> Text for Machine<S, E, G, B> {
    fn read(_: &str, items: &[Expr<'_>]) -> Result<Self> {
        let list = text::only(items)?.list()?;
        let records =
            list.iter().map(|item| item.record(STATE_FIELDS)).collect::<Result<Vec<_>>>()?;
        let states = records.iter().copied().map(read_state).collect::<Result<_>>()?;
        Self::compile(states).or_else(|fault| {
            let at = match (fault.item, fault.part) {
                (Some(state), Some(index)) => {
                    position(records[state].records("transitions", TRANSITION_FIELDS)?[index])
                }
                (Some(state), None) => records[state].position("name"),
                (None, _) => items[0].at,
            };
            Err(Mistake::new(at, fault.error))
        })
    }

    fn write(&self) -> String {
        let mut text = String::from("[\n");
        for state in &self.states {
            let lines =
                state.transitions.iter().map(|t| format!("        {},\n", write_transition(t)));
            let transitions = String::from_iter(lines);
            let record = write_record([
                Some(format!("name: {}", state.name.name())),
                state.parent.map(|parent| format!("parent: {}", parent.name())),
                state.history.then(|| "history: true".into()),
                state.deep_history.then(|| "deep_history: true".into()),
                state.parallel.then(|| "parallel: true".into()),
                (!transitions.is_empty()).then(|| format!("transitions: [\n{transitions}    ]")),
            ]);
            text += &format!("    {record},\n");
        }
        text + "]\n"
    }
}

/// Where to report an error in a transition.
fn position(transition: Record<'_, '_>) -> usize {
    ["to", "push", "on"]
        .into_iter()
        .find_map(|field| transition.get(field))
        .map_or(transition.at, |value| value.at)
}

fn read_state<S: Name, E: Name, G: Name, B: Blackboard>(
    record: Record<'_, '_>,
) -> Result<State<S, E, G, B>> {
    let transitions = record.records("transitions", TRANSITION_FIELDS)?;
    Ok(State {
        name: record.require("name")?.name()?,
        parent: record.name("parent")?,
        history: record.flag("history")?,
        deep_history: record.flag("deep_history")?,
        parallel: record.flag("parallel")?,
        transitions: transitions.into_iter().map(read_transition).collect::<Result<_>>()?,
    })
}

fn read_transition<S: Name, E: Name, G: Name, B: Blackboard>(
    record: Record<'_, '_>,
) -> Result<Transition<S, E, G, B>> {
    let targets = [
        record.name("to")?.map(Target::To),
        record.name("push")?.map(Target::Push),
        record.flag("pop")?.then_some(Target::Pop),
        record.flag("stay")?.then_some(Target::Stay),
    ];
    let [target] = Vec::from_iter(targets.into_iter().flatten())[..] else {
        let cause = "a transition needs exactly one of `to`, `push`, `pop: true` and `stay: true`";
        return Err(Mistake::new(position(record), cause));
    };
    let mut transition = Transition {
        on: record.name("on")?,
        after: record.float("after", 0.0)?,
        weight: record.get("weight").map(Expr::float).transpose()?,
        ..Transition::new(target)
    };
    for condition in record.list("when")? {
        transition = match condition.comparison::<G, B>()? {
            Some(comparison) => transition.when_true(comparison),
            None => transition.when(condition.name()?),
        };
    }
    for condition in record.list("unless")? {
        transition = match condition.comparison::<G, B>()? {
            Some(comparison) => transition.when_false(comparison),
            None => transition.unless(condition.name()?),
        };
    }
    Ok(transition)
}

fn write_transition<S: Name, E: Name, G: Name, B: Blackboard>(
    transition: &Transition<S, E, G, B>,
) -> String {
    write_record([
        Some(match transition.target {
            Target::To(state) => format!("to: {}", state.name()),
            Target::Push(state) => format!("push: {}", state.name()),
            Target::Pop => "pop: true".into(),
            Target::Stay => "stay: true".into(),
        }),
        transition.on.map(|event| format!("on: {}", event.name())),
        write_field("when", transition.tests(true)),
        write_field("unless", transition.tests(false)),
        (transition.after > 0.0).then(|| format!("after: {:?}", transition.after)),
        transition.weight.map(|weight| format!("weight: {weight:?}")),
    ])
}
