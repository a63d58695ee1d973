//! A playbook as RON text.

use serde::Deserialize;

use super::{Otherwise, Playbook, Task};
use crate::text::{Source, Word};
use crate::{Name, ParseError};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename = "Task")]
struct TaskText<'a> {
    #[serde(borrow)]
    name: Word<'a>,
    #[serde(default)]
    steps: Vec<Word<'a>>,
    #[serde(default)]
    when: Vec<Word<'a>>,
    #[serde(default)]
    unless: Vec<Word<'a>>,
    otherwise: Option<Word<'a>>,
    #[serde(default)]
    until: Vec<Word<'a>>,
    #[serde(default)]
    abort: Vec<Word<'a>>,
    #[serde(default)]
    repeat: bool,
    #[serde(default)]
    restart: bool,
}

impl<K: Name, G: Name> Playbook<K, G> {
    /// Reads a list of tasks, with the fields of [`Task`]. `file` is only the name that an error
    /// gives. The text may be up to 1 MiB long.
    pub fn from_ron(file: &str, text: &str) -> Result<Self, ParseError> {
        let source = Source::new(file, text);
        let texts: Vec<TaskText<'_>> = source.parse()?;
        let tasks = texts.iter().map(|text| {
            Ok(Task {
                name: source.name(text.name)?,
                steps: text
                    .steps
                    .iter()
                    .map(|&step| source.name(step))
                    .collect::<Result<_, _>>()?,
                when: source.set(&text.when)?,
                unless: source.set(&text.unless)?,
                otherwise: source.optional(text.otherwise)?.unwrap_or(Otherwise::Fail),
                until: source.set(&text.until)?,
                abort: source.set(&text.abort)?,
                repeat: text.repeat,
                restart: text.restart,
            })
        });
        Self::compile(tasks.collect::<Result<_, _>>()?).map_err(|(error, at, step)| {
            let place = texts.get(at).map(|text| step.map_or(text.name, |step| text.steps[step]));
            source.error(place.unwrap_or(Word("")), error)
        })
    }
}
