//! Readers for the FLL, FIS and FCL rule files, and the FLL writer.
//!
//! Each reader converts its format to a [`Model`], and leaves the semantic checks to the compiler,
//! which hand-built models go through too. The compiler reports an error by its [`Place`] in the
//! model, so the reader records the source location of every place in a [`Draft`].
//!
//! Readers pass around slices of the file's text instead of tokens with positions. A slice's
//! address gives its byte offset, which is converted to a line and column only if there is an
//! error.

mod fcl;
mod fis;
mod fll;
mod portable;
mod write;

use std::collections::BTreeMap;

#[cfg(feature = "serde")]
pub(crate) use self::write::write_fll;
use crate::compile::Place;
use crate::error::{DECIMAL_COMMA, SyntaxError, offset_in};
use crate::{Engine, Error, Finding, Model, ParseError, Shape};

/// The longest rule file, in bytes.
const MAX_BYTES: usize = 32 << 20;

#[derive(Clone, Copy)]
enum Format {
    Fll,
    Fis,
    Fcl,
}

/// Where a part of the model is in the file.
#[derive(Clone, Copy, Default)]
struct Location {
    /// The byte offset of its start.
    offset: usize,
    /// Whether the model holds the file's text unchanged, so that an offset in one applies to the other.
    verbatim: bool,
}

/// How to convert another format's membership function to an FLL shape.
#[derive(Clone, Copy)]
struct ShapeMapping {
    /// The shape's name in FLL.
    kind: &'static str,
    /// For each FLL parameter, its index among the other format's parameters. Empty if the shape takes
    /// any number of parameters, in the same order.
    order: &'static [usize],
}

const fn maps_to(kind: &'static str, order: &'static [usize]) -> ShapeMapping {
    ShapeMapping { kind, order }
}

/// A model under construction, with the source locations of its parts.
struct Draft<'a> {
    text: &'a str,
    model: Model,
    locations: BTreeMap<Place, Location>,
    /// The offset and the text of each [`Finding::Ambiguous`].
    notes: Vec<(usize, String)>,
}

impl<'a> Draft<'a> {
    fn new(text: &'a str) -> Self {
        Self { text, model: Model::default(), locations: BTreeMap::new(), notes: Vec::new() }
    }

    /// Builds an error located at `part`, which must be a slice of the text.
    fn error(&self, part: &str, cause: impl Into<String>) -> SyntaxError {
        (offset_in(self.text, part), cause.into())
    }

    /// Records a construct that other tools interpret differently.
    fn note(&mut self, part: &str, note: impl Into<String>) {
        self.notes.push(self.error(part, note));
    }

    /// Records that `place` starts at `part`. Errors in it are reported at its start.
    fn set_location(&mut self, place: Place, part: &str) {
        let offset = offset_in(self.text, part);
        self.locations.insert(place, Location { offset, verbatim: false });
    }

    /// Records that the model holds `part` unchanged, so errors can point inside it.
    fn set_verbatim_location(&mut self, place: Place, part: &str) {
        let offset = offset_in(self.text, part);
        self.locations.insert(place, Location { offset, verbatim: true });
    }

    fn number(&self, word: &str) -> Result<f32, SyntaxError> {
        word.parse().map_err(|_| {
            let hint = if word.starts_with(',') || word.ends_with(',') {
                ": separate numbers with spaces, not commas".into()
            } else if word.contains(',') {
                format!(": {DECIMAL_COMMA}")
            } else {
                String::new()
            };
            self.error(word, format!("expected a number, not `{word:.40}`{hint}"))
        })
    }

    /// Looks up a keyword. `what` describes the expected word in the error message.
    fn keyword<T: Copy>(
        &self,
        word: &str,
        what: &str,
        table: &[(&str, T)],
    ) -> Result<T, SyntaxError> {
        crate::names::look_up(word, what, table).map_err(|cause| self.error(word, cause))
    }

    /// Compiles the model, and converts the place of any error to an offset in the file.
    fn compile(mut self, line_starts: &[usize]) -> Result<Engine, SyntaxError> {
        self.notes.sort();
        let finding = |(offset, note): (usize, String)| Finding::Ambiguous {
            line: line_starts.partition_point(|&start| start <= offset),
            note,
        };
        let findings = self.notes.into_iter().map(finding).collect();
        Engine::compile(self.model, findings).map_err(|fault| {
            let location = self.locations.get(&fault.place).copied().unwrap_or_default();
            let cause = match (fault.error, fault.place) {
                // The line number identifies the rule, so the message need not quote it.
                (Error::Invalid { cause, .. }, Place::Rule(..)) => cause,
                (error, _) => error.to_string(),
            };
            let inner_offset = if location.verbatim { fault.offset } else { 0 };
            (location.offset + inner_offset, cause)
        })
    }
}

/// Builds the FLL shape `kind` from its parameters, and returns it with its height. A parameter
/// that is a name refers to an input variable, and makes the shape parametric.
fn shape_from_words(
    draft: &Draft<'_>,
    kind: &str,
    words: &[&str],
) -> Result<(Shape, f32), SyntaxError> {
    let mut numbers = Vec::new();
    let mut inputs = Vec::new();
    for (position, &word) in words.iter().enumerate() {
        // `inf` and `nan` start with a letter, but are numbers.
        let is_name = word.starts_with(|c: char| c.is_alphabetic() || c == '_')
            && word.parse::<f32>().is_err();
        if is_name {
            inputs.push((position, word.to_owned()));
        }
        numbers.push(if is_name { 0.0 } else { draft.number(word)? });
    }
    let (shape, height) =
        Shape::from_numbers(kind, &numbers).map_err(|cause| draft.error(kind, cause))?;
    Ok((if inputs.is_empty() { shape } else { Shape::Parametric(shape.into(), inputs) }, height))
}

/// Iterates over the non-blank lines, trimmed.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty())
}

/// The offset of each line, whether lines end in LF, CRLF or CR.
fn line_starts(text: &str) -> Vec<usize> {
    let ends = text.match_indices(['\n', '\r']).filter(|&(at, _)| !text[at..].starts_with("\r\n"));
    [0].into_iter().chain(ends.map(|(at, _)| at + 1)).collect()
}

/// Converts an error's byte offset to a line and column.
fn error_at(file: &str, text: &str, (offset, cause): SyntaxError) -> ParseError {
    let before = text.get(..offset).unwrap_or(text);
    let starts = line_starts(before);
    let column = before[starts[starts.len() - 1]..].chars().count() + 1;
    ParseError { file: file.into(), line: starts.len(), column, cause }
}

fn decode<'a>(file: &str, bytes: &'a [u8]) -> Result<&'a str, ParseError> {
    str::from_utf8(bytes).map_err(|error| {
        let before = String::from_utf8_lossy(&bytes[..error.valid_up_to()]);
        let cause = "this is not UTF-8 text; save the file with the encoding UTF-8";
        error_at(file, &before, (before.len(), cause.into()))
    })
}

impl Format {
    fn of(file: &str) -> Self {
        match file.rsplit('.').next().map(str::to_ascii_lowercase).as_deref() {
            Some("fis") => Self::Fis,
            Some("fcl") => Self::Fcl,
            _ => Self::Fll,
        }
    }

    /// Reads every engine in the text. On success there is at least one.
    fn read_all(self, file: &str, text: &str) -> Result<Vec<Engine>, ParseError> {
        let text = text.trim_start_matches('\u{feff}');
        let compile = |drafts: Vec<Draft<'_>>| {
            let line_starts = line_starts(text);
            drafts.into_iter().map(|draft| draft.compile(&line_starts)).collect()
        };
        let attempt = || match self {
            _ if text.len() > MAX_BYTES => {
                Err((0, format!("the file is over the limit of {} MiB", MAX_BYTES >> 20)))
            }
            Self::Fll => compile(vec![fll::read(text)?]),
            Self::Fis => compile(vec![fis::read(text)?]),
            Self::Fcl => compile(fcl::read(&fcl::blank_comments(text)?)?),
        };
        attempt().map_err(|error| error_at(file, text, error))
    }

    fn read(self, file: &str, text: &str) -> Result<Engine, ParseError> {
        Ok(self.read_all(file, text)?.swap_remove(0))
    }
}

impl Engine {
    /// Reads the text of a rule file. The format is MATLAB's if `file` ends in `.fis`, IEC 61131-7 if it
    /// ends in `.fcl`, and otherwise fuzzylite's FLL. No file is opened: `file` only selects the format
    /// and appears in errors. If there are several function blocks, this returns the first; see
    /// [`read_all`](Self::read_all).
    ///
    /// ```
    /// let text = "Engine: guard
    /// InputVariable: noise
    ///   range: 0 1
    ///   term: loud Ramp 0 1
    /// OutputVariable: alarm
    ///   range: 0 6
    ///   defuzzifier: Centroid
    ///   term: high Triangle 2 4 6
    /// RuleBlock:
    ///   rule: if noise is loud then alarm is high";
    /// let engine = ai_fuzzy::Engine::read("guard.fll", text)?;
    /// let mut guard = engine.evaluator();
    /// guard.evaluate();
    /// assert_eq!(guard.get(engine.output("alarm")?), Some(4.0));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// A [`ParseError`] with the line, column and cause of the first error, or for a text over 32 MiB.
    pub fn read(file: &str, text: &str) -> Result<Self, ParseError> {
        Format::of(file).read(file, text)
    }

    /// [`read`](Self::read), for the bytes of a file.
    ///
    /// ```
    /// let error = ai_fuzzy::Engine::read_bytes("a.fll", b"Engine: a\nInputVariable: ru\xeddo").unwrap_err();
    /// assert_eq!((error.line, error.column), (2, 18));
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`read`](Self::read), and for the first byte that is not UTF-8. No other encoding is
    /// guessed.
    pub fn read_bytes(file: &str, bytes: &[u8]) -> Result<Self, ParseError> {
        Self::read(file, decode(file, bytes)?)
    }

    /// Every engine in a file, in order. An FCL file has one for each function block, and a file of
    /// another format has one.
    ///
    /// ```
    /// let block = "VAR_OUTPUT alarm : REAL; END_VAR END_FUNCTION_BLOCK";
    /// let text = format!("FUNCTION_BLOCK guard {block} FUNCTION_BLOCK scout {block}");
    /// let engines = ai_fuzzy::Engine::read_all("squad.fcl", text.as_bytes())?;
    /// assert_eq!(engines[1].model().name, "scout");
    /// # Ok::<(), ai_fuzzy::ParseError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`read_bytes`](Self::read_bytes).
    pub fn read_all(file: &str, bytes: &[u8]) -> Result<Vec<Self>, ParseError> {
        Format::of(file).read_all(file, decode(file, bytes)?)
    }

    /// Reads fuzzylite's FLL format, which [`to_fll`](Self::to_fll) writes.
    ///
    /// # Errors
    ///
    /// As for [`read`](Self::read).
    pub fn from_fll(file: &str, text: &str) -> Result<Self, ParseError> {
        Format::Fll.read(file, text)
    }

    /// Reads the `.fis` format of MATLAB and Octave.
    ///
    /// # Errors
    ///
    /// As for [`read`](Self::read).
    pub fn from_fis(file: &str, text: &str) -> Result<Self, ParseError> {
        Format::Fis.read(file, text)
    }

    /// Reads the Fuzzy Control Language of IEC 61131-7, with jFuzzyLogic's and fuzzylite's additions.
    ///
    /// # Errors
    ///
    /// As for [`read`](Self::read).
    pub fn from_fcl(file: &str, text: &str) -> Result<Self, ParseError> {
        Format::Fcl.read(file, text)
    }
}
