//! A machine as RON text.

use serde::Deserialize;

use super::{Machine, State, Target, Transition};
use crate::text::{Source, Word};
use crate::{Name, ParseError, Set};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename = "State")]
struct StateText<'a> {
    #[serde(borrow)]
    name: Word<'a>,
    parent: Option<Word<'a>>,
    #[serde(default)]
    history: bool,
    #[serde(default)]
    transitions: Vec<TransitionText<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename = "Transition")]
struct TransitionText<'a> {
    #[serde(borrow)]
    to: Option<Word<'a>>,
    push: Option<Word<'a>>,
    pop: bool,
    stay: bool,
    on: Option<Word<'a>>,
    when: Vec<Word<'a>>,
    unless: Vec<Word<'a>>,
    after: f32,
    weight: Option<f32>,
}

impl<'a> TransitionText<'a> {
    /// A word that shows where it stands.
    fn place(&self) -> Option<Word<'a>> {
        self.to.or(self.push).or(self.on).or(self.when.first().or(self.unless.first()).copied())
    }

    fn resolve<S: Name, E: Name, G: Name>(
        &self,
        source: Source<'_>,
        state: Word<'_>,
    ) -> Result<Transition<S, E, G>, ParseError> {
        let target = match (self.to, self.push, self.pop, self.stay) {
            (Some(to), None, false, false) => Target::To(source.name(to)?),
            (None, Some(to), false, false) => Target::Push(source.name(to)?),
            (None, None, true, false) => Target::Pop,
            (None, None, false, true) => Target::Stay,
            _ => {
                let cause =
                    "a transition has exactly one of `to`, `push`, `pop: true` and `stay: true`";
                return Err(source.error(self.place().unwrap_or(state), cause));
            }
        };
        let (on, when, unless) =
            (source.optional(self.on)?, source.set(&self.when)?, source.set(&self.unless)?);
        Ok(Transition { target, on, when, unless, after: self.after, weight: self.weight })
    }
}

impl<S: Name, E: Name, G: Name> Machine<S, E, G> {
    /// Reads a list of states, with the fields of [`State`] and [`Transition`]. A transition's
    /// target is one of `to: Name`, `push: Name`, `pop: true` and `stay: true`. `file` is only the
    /// name that an error gives. The text may be up to 1 MiB long.
    pub fn from_ron(file: &str, text: &str) -> Result<Self, ParseError> {
        let source = Source::new(file, text);
        let texts: Vec<StateText<'_>> = source.parse()?;
        if texts.is_empty() {
            return Err(source.error(Word(""), "a machine needs at least one state"));
        }
        let states = texts.iter().map(|text| {
            let transitions = text.transitions.iter().map(|t| t.resolve(source, text.name));
            Ok(State {
                name: source.name(text.name)?,
                parent: source.optional(text.parent)?,
                history: text.history,
                transitions: transitions.collect::<Result<_, _>>()?,
            })
        });
        Self::compile(states.collect::<Result<_, _>>()?).map_err(|(error, state, transition)| {
            let place = transition.and_then(|number| texts[state].transitions[number].place());
            source.error(place.unwrap_or(texts[state].name), error)
        })
    }

    /// The text that [`from_ron`](Self::from_ron) reads back as this machine.
    pub fn to_ron(&self) -> String {
        let states = self.states.iter().map(|state| {
            let transitions: String =
                state.transitions.iter().map(|t| format!("        {},\n", write(t))).collect();
            let fields = record([
                Some(format!("name: {}", state.name.name())),
                state.parent.map(|parent| format!("parent: {}", parent.name())),
                state.history.then(|| "history: true".into()),
                (!transitions.is_empty()).then(|| format!("transitions: [\n{transitions}    ]")),
            ]);
            format!("    {fields},\n")
        });
        format!("[\n{}]\n", states.collect::<String>())
    }
}

fn write<S: Name, E: Name, G: Name>(transition: &Transition<S, E, G>) -> String {
    let guards = |field: &str, set: Set<G>| {
        let names: Vec<&str> = set.iter().map(Name::name).collect();
        (!names.is_empty()).then(|| format!("{field}: [{}]", names.join(", ")))
    };
    record([
        Some(match transition.target {
            Target::To(state) => format!("to: {}", state.name()),
            Target::Push(state) => format!("push: {}", state.name()),
            Target::Pop => "pop: true".into(),
            Target::Stay => "stay: true".into(),
        }),
        transition.on.map(|event| format!("on: {}", event.name())),
        guards("when", transition.when),
        guards("unless", transition.unless),
        (transition.after > 0.0).then(|| format!("after: {:?}", transition.after)),
        transition.weight.map(|weight| format!("weight: {weight:?}")),
    ])
}

fn record(fields: impl IntoIterator<Item = Option<String>>) -> String {
    format!("({})", fields.into_iter().flatten().collect::<Vec<_>>().join(", "))
}
