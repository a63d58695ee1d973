//! Reading RON so that every name remembers where it stood.

use std::fmt;

use ron::extensions::Extensions;
use serde::de::Visitor;
use serde::{Deserialize, Deserializer};

use crate::name::unknown;
use crate::{Name, ParseError, Set};

/// The longest file, in bytes.
const MAX_BYTES: usize = 1 << 20;
/// The deepest that brackets may nest, as RON counts them.
const MAX_NESTING: usize = 160;

/// A bare name, as a slice of the text that it was read from.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Word<'a>(pub &'a str);

impl<'de: 'a, 'a> Deserialize<'de> for Word<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Bare;

        impl<'de> Visitor<'de> for Bare {
            type Value = Word<'de>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a name without quotes")
            }

            fn visit_borrowed_str<E>(self, word: &'de str) -> Result<Self::Value, E> {
                Ok(Word(word))
            }
        }
        deserializer.deserialize_identifier(Bare)
    }
}

/// A file being read.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    file: &'a str,
    text: &'a str,
}

impl<'a> Source<'a> {
    pub fn new(file: &'a str, text: &'a str) -> Self {
        Self { file, text: text.trim_start_matches('\u{feff}') }
    }

    pub fn parse<T: Deserialize<'a>>(self) -> Result<T, ParseError> {
        if self.text.len() > MAX_BYTES {
            return Err(self.error(Word(self.text), format!("the file is over {MAX_BYTES} bytes")));
        }
        let options = ron::Options::default()
            .with_default_extension(Extensions::IMPLICIT_SOME)
            .with_recursion_limit(MAX_NESTING);
        options.from_str(self.text).map_err(|error| ParseError {
            file: self.file.into(),
            line: error.span.end.line,
            column: error.span.end.col,
            cause: match error.code {
                ron::Error::ExceededRecursionLimit => "the brackets nest too deeply".into(),
                code => code.to_string(),
            },
        })
    }

    pub fn error(self, at: Word<'_>, cause: impl ToString) -> ParseError {
        let offset = (at.0.as_ptr() as usize).wrapping_sub(self.text.as_ptr() as usize);
        let before = self.text.get(..offset).unwrap_or_default();
        ParseError {
            file: self.file.into(),
            line: before.matches('\n').count() + 1,
            column: before.chars().rev().take_while(|&c| c != '\n').count() + 1,
            cause: cause.to_string(),
        }
    }

    pub fn name<N: Name>(self, word: Word<'_>) -> Result<N, ParseError> {
        N::from_name(word.0).ok_or_else(|| self.error(word, unknown::<N>(word.0)))
    }

    pub fn optional<N: Name>(self, word: Option<Word<'_>>) -> Result<Option<N>, ParseError> {
        word.map(|word| self.name(word)).transpose()
    }

    pub fn set<N: Name>(self, words: &[Word<'_>]) -> Result<Set<N>, ParseError> {
        words.iter().map(|&word| self.name(word)).collect()
    }
}
