//! Rule files. Each reader lowers its format to a [`Model`], and notes where each part stood, so
//! that the model's own checks can give a line.

mod fcl;
mod fis;
mod fll;
mod write;

use std::collections::BTreeMap;

use crate::compile::Place;
use crate::error::{Mistake, offset_in};
use crate::{Engine, Error, Model, ParseError};

/// The longest rule file, in bytes.
const MAX_BYTES: usize = 32 << 20;

/// A model being read from `text`.
struct Draft<'a> {
    text: &'a str,
    model: Model,
    /// Where each part begins, and whether its text in the model is the file's, byte for byte.
    places: BTreeMap<Place, (usize, bool)>,
}

impl Draft<'_> {
    /// A mistake at `part`, which is a slice of the text.
    fn mistake(&self, part: &str, cause: impl Into<String>) -> Mistake {
        (offset_in(self.text, part), cause.into())
    }

    fn note(&mut self, place: Place, part: &str, verbatim: bool) {
        self.places.insert(place, (offset_in(self.text, part), verbatim));
    }

    fn number(&self, word: &str) -> Result<f32, Mistake> {
        let hint = if word.contains(',') { "; decimals are written with a point" } else { "" };
        word.parse()
            .map_err(|_| self.mistake(word, format!("expected a number, not `{word:.40}`{hint}")))
    }

    fn keyword<T: Copy>(&self, word: &str, what: &str, table: &[(&str, T)]) -> Result<T, Mistake> {
        crate::names::look_up(word, what, table).map_err(|cause| self.mistake(word, cause))
    }
}

/// The lines that are not blank, trimmed.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty())
}

/// `prepare` may blank out comments, but must keep every offset.
fn read(
    file: &str,
    text: &str,
    prepare: fn(&str) -> Result<String, Mistake>,
    reader: fn(&mut Draft<'_>) -> Result<(), Mistake>,
) -> Result<Engine, ParseError> {
    let text = text.trim_start_matches('\u{feff}');
    let attempt = || {
        if text.len() > MAX_BYTES {
            return Err((0, format!("the file is over the limit of {} MiB", MAX_BYTES >> 20)));
        }
        let mut draft =
            Draft { text: &prepare(text)?, model: Model::default(), places: BTreeMap::new() };
        reader(&mut draft)?;
        Engine::compile(draft.model).map_err(|fault| {
            let (start, verbatim) = draft.places.get(&fault.place).copied().unwrap_or_default();
            let cause = match (fault.error, fault.place) {
                (Error::Invalid { cause, .. }, Place::Rule(..)) => cause,
                (error, _) => error.to_string(),
            };
            (start + if verbatim { fault.offset } else { 0 }, cause)
        })
    };
    attempt().map_err(|(offset, cause)| {
        let before = text.get(..offset).unwrap_or(text).replace("\r\n", "\n");
        let column = before.chars().rev().take_while(|c| !"\n\r".contains(*c)).count() + 1;
        ParseError {
            file: file.into(),
            line: before.matches(['\n', '\r']).count() + 1,
            column,
            cause,
        }
    })
}

impl Engine {
    /// Reads the text of a rule file: MATLAB's if `file` ends in `.fis`, IEC 61131-7 if in `.fcl`, and
    /// else FLL. Nothing is opened; `file` is also the name that an error gives.
    pub fn read(file: &str, text: &str) -> Result<Self, ParseError> {
        match file.rsplit('.').next().map(str::to_ascii_lowercase).as_deref() {
            Some("fis") => Self::from_fis(file, text),
            Some("fcl") => Self::from_fcl(file, text),
            _ => Self::from_fll(file, text),
        }
    }

    /// Reads fuzzylite's FLL format, which [`to_fll`](Self::to_fll) writes.
    pub fn from_fll(file: &str, text: &str) -> Result<Self, ParseError> {
        read(file, text, |text| Ok(text.into()), fll::read)
    }

    /// Reads the `.fis` format of MATLAB and Octave.
    pub fn from_fis(file: &str, text: &str) -> Result<Self, ParseError> {
        read(file, text, |text| Ok(text.into()), fis::read)
    }

    /// Reads the Fuzzy Control Language of IEC 61131-7, with jFuzzyLogic's and fuzzylite's additions.
    pub fn from_fcl(file: &str, text: &str) -> Result<Self, ParseError> {
        read(file, text, fcl::blank_comments, fcl::read)
    }
}
