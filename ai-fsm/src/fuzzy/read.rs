//! A fuzzy machine as RON text.

use serde::Deserialize;

use super::{Machine, Settings, State, Transition};
use crate::reading::read::{ReadingText, list};
use crate::text::{Source, Word, one};
use crate::{Name, Numbered, ParseError, Reading};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename = "Machine")]
struct MachineText<'a> {
    #[serde(borrow)]
    acting: Option<Word<'a>>,
    enter: Option<f32>,
    exit: Option<f32>,
    margin: Option<f32>,
    states: Vec<StateText<'a>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename = "State")]
struct StateText<'a> {
    #[serde(borrow)]
    name: Word<'a>,
    #[serde(default)]
    degree: Vec<ReadingText<'a>>,
    #[serde(default = "one")]
    weight: f32,
    rise: Option<f32>,
    fall: Option<f32>,
    #[serde(default)]
    transitions: Vec<TransitionText<'a>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename = "Transition")]
struct TransitionText<'a> {
    #[serde(borrow)]
    to: Word<'a>,
    #[serde(default)]
    when: Vec<ReadingText<'a>>,
    rate: Option<f32>,
    #[serde(default = "one")]
    weight: f32,
}

impl StateText<'_> {
    fn resolve<S: Name, I: Name>(&self, source: Source<'_>) -> Result<State<S, I>, ParseError> {
        let transitions = self.transitions.iter().map(|text| {
            Ok(Transition {
                to: source.name(text.to)?,
                when: ReadingText::unweighted(&text.when, source)?,
                rate: text.rate.unwrap_or(f32::INFINITY),
                weight: text.weight,
            })
        });
        Ok(State {
            name: source.name(self.name)?,
            degree: ReadingText::unweighted(&self.degree, source)?,
            weight: self.weight,
            rise: self.rise.unwrap_or(f32::INFINITY),
            fall: self.fall.unwrap_or(f32::INFINITY),
            transitions: transitions.collect::<Result<_, _>>()?,
        })
    }
}

impl<S: Numbered, I: Name> Machine<S, I> {
    /// Reads `(states: […])`, with the fields of [`State`] and [`Transition`]. Any field of
    /// [`Settings`] may stand beside `states`; `exit` is half of `enter` unless it is given. `file`
    /// is only the name that an error gives. The text may be up to 1 MiB long.
    pub fn from_ron(file: &str, text: &str) -> Result<Self, ParseError> {
        let (source, usual) = (Source::new(file, text), Settings::default());
        let text: MachineText<'_> = source.parse()?;
        let enter = text.enter.unwrap_or(usual.enter);
        let settings = Settings {
            acting: source.optional(text.acting)?.unwrap_or(usual.acting),
            enter,
            exit: text.exit.unwrap_or(enter / 2.0),
            margin: text.margin.unwrap_or(usual.margin),
        };
        let states = text.states.iter().map(|state| state.resolve(source));
        Self::compile(states.collect::<Result<_, _>>()?, settings).map_err(|(error, state, way)| {
            let place = match (state.map(|at| &text.states[at]), way) {
                (Some(state), Some(number)) => state.transitions[number].to,
                (Some(state), None) => state.name,
                (None, _) => source.setting(&error),
            };
            source.error(place, error)
        })
    }

    /// The text that [`from_ron`](Self::from_ron) reads back as this machine.
    pub fn to_ron(&self) -> String {
        let Settings { acting, enter, exit, margin } = self.settings;
        let mut text = format!(
            "(acting: {acting:?}, enter: {enter:?}, exit: {exit:?}, margin: {margin:?}, states: [\n"
        );
        for State { name, degree, weight, rise, fall, transitions } in &self.states {
            let transitions = list(transitions, |Transition { to, when, rate, weight }| {
                let (to, when) = (to.name(), Reading::list(when));
                format!("(to: {to}, when: {when}, rate: {rate:?}, weight: {weight:?})")
            });
            let (name, degree) = (name.name(), Reading::list(degree));
            text += &format!("    (name: {name}, degree: {degree}, weight: {weight:?}, ");
            text += &format!("rise: {rise:?}, fall: {fall:?}, transitions: {transitions}),\n");
        }
        text + "])\n"
    }
}
