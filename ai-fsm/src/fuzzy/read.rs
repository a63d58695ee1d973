//! Reading and writing a fuzzy machine as text.

use super::{Machine, Settings, State, Transition};
use crate::text::{self, Expr, Mistake, Record, Result, Text, write_list, write_readings};
use crate::{Name, Numbered, ParseError};

const STATE_FIELDS: &[&str] = &["name", "degree", "weight", "rise", "fall", "transitions"];
const TRANSITION_FIELDS: &[&str] = &["to", "when", "rate", "weight"];

impl<S: Numbered, I: Name> Machine<S, I> {
    /// Reads `(states: […])`, with the fields of [`State`] and [`Transition`]. The fields of
    /// [`Settings`] go beside `states`, where `exit` defaults to half of `enter`. `file` is only
    /// used in errors. The [module's page](super) has an example.
    ///
    /// # Errors
    ///
    /// A [`ParseError`] for a syntax error, an unknown name, a text over 1 MiB, or anything that
    /// [`new`](Self::new) refuses.
    pub fn from_ron(file: &str, text: &str) -> Result<Self, ParseError> {
        text::read_file(file, text)
    }
}

text::text_methods!([S: Numbered, I: Name] Machine<S, I>);

impl<S: Numbered, I: Name> Text for Machine<S, I> {
    fn read(_: &str, items: &[Expr<'_>]) -> Result<Self> {
        let file = text::only(items)?.record(&["acting", "enter", "exit", "margin", "states"])?;
        let defaults = Settings::default();
        let enter = file.float("enter", defaults.enter)?;
        let settings = Settings {
            acting: file.name("acting")?.unwrap_or(defaults.acting),
            enter,
            exit: file.float("exit", enter / 2.0)?,
            margin: file.float("margin", defaults.margin)?,
        };
        let records = file.records("states", STATE_FIELDS)?;
        let states = records.iter().copied().map(read_state).collect::<Result<_>>()?;
        Self::compile(states, settings).or_else(|fault| {
            let Some(state) = fault.item else { return Err(file.setting_error(fault.error)) };
            let at = match fault.part {
                Some(index) => {
                    records[state].records("transitions", TRANSITION_FIELDS)?[index].position("to")
                }
                None => records[state].position("name"),
            };
            Err(Mistake::new(at, fault.error))
        })
    }

    fn write(&self) -> String {
        let Settings { acting, enter, exit, margin } = self.settings;
        let mut text = format!(
            "(acting: {acting:?}, enter: {enter:?}, exit: {exit:?}, margin: {margin:?}, states: [\n"
        );
        for State { name, degree, weight, rise, fall, transitions } in &self.states {
            let degree = write_readings(degree);
            let transitions = write_list(transitions.iter().map(write_transition));
            text += &format!("    (name: {}, degree: {degree}, weight: {weight:?}, ", name.name());
            text += &format!("rise: {rise:?}, fall: {fall:?}, transitions: {transitions}),\n");
        }
        text + "])\n"
    }
}

fn read_state<S: Name, I: Name>(record: Record<'_, '_>) -> Result<State<S, I>> {
    let mut transitions = Vec::new();
    for transition in record.records("transitions", TRANSITION_FIELDS)? {
        transitions.push(Transition {
            to: transition.require("to")?.name()?,
            when: transition.readings("when")?,
            rate: transition.float("rate", f32::INFINITY)?,
            weight: transition.float("weight", 1.0)?,
        });
    }
    Ok(State {
        name: record.require("name")?.name()?,
        degree: record.readings("degree")?,
        weight: record.float("weight", 1.0)?,
        rise: record.float("rise", f32::INFINITY)?,
        fall: record.float("fall", f32::INFINITY)?,
        transitions,
    })
}

fn write_transition<S: Name, I: Name>(transition: &Transition<S, I>) -> String {
    let Transition { to, when, rate, weight } = transition;
    format!(
        "(to: {}, when: {}, rate: {rate:?}, weight: {weight:?})",
        to.name(),
        write_readings(when)
    )
}
