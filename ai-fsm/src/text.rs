//! Reading RON so that every name remembers where it stood.

use std::fmt;
use std::marker::PhantomData;

use ron::extensions::Extensions;
use serde::de::{EnumAccess, Error, VariantAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::name::unknown;
use crate::{Name, ParseError, Set};

/// The longest file, in bytes.
const MAX_BYTES: usize = 1 << 20;
/// The deepest that brackets may nest, as RON counts them.
const MAX_NESTING: usize = 256;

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

/// Something written as `Keyword` or `Keyword(…)`, in any letter case.
pub(crate) trait Form<'de>: Sized {
    type Keyword: Name;

    /// Reads what follows the keyword, which stands at `word`.
    fn read<V: VariantAccess<'de>>(
        keyword: Self::Keyword,
        word: Word<'de>,
        rest: V,
    ) -> Result<Self, V::Error>;
}

/// Deserialises a [`Form`].
pub(crate) fn form<'de, F: Form<'de>, D: Deserializer<'de>>(from: D) -> Result<F, D::Error> {
    struct Keyed<F>(PhantomData<F>);

    impl<'de, F: Form<'de>> Visitor<'de> for Keyed<F> {
        type Value = F;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a keyword")
        }

        fn visit_enum<A: EnumAccess<'de>>(self, access: A) -> Result<F, A::Error> {
            let (word, rest) = access.variant::<Word<'de>>()?;
            let keyword = F::Keyword::from_name(word.0)
                .ok_or_else(|| A::Error::custom(unknown::<F::Keyword>(word.0)))?;
            F::read(keyword, word, rest)
        }
    }
    from.deserialize_enum("", &[], Keyed(PhantomData))
}

/// The default of a weight.
pub(crate) fn one() -> f32 {
    1.0
}

/// RON's complaint, in a designer's words.
fn cause(code: ron::Error) -> String {
    match code {
        ron::Error::ExceededRecursionLimit => "the brackets nest too deeply".into(),
        ron::Error::ExpectedIdentifier => "expected a name, without quotes".into(),
        ron::Error::ExpectedFloat => "expected a number".into(),
        ron::Error::ExpectedArray => "expected a list in square brackets, even of one".into(),
        ron::Error::ExpectedComma => "expected a comma or a closing bracket".into(),
        ron::Error::NoSuchStructField { expected, found, .. } => {
            let known = expected.join(", ");
            format!("`{found:.60}` is unknown; the fields that can stand here are: {known}")
        }
        code => code.to_string(),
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
        if self.text.trim().is_empty() {
            return Err(self.error(Word(self.text), "the file is empty"));
        }
        // Only a line feed ends a comment, so this one would swallow the lines after it.
        let mut comments =
            self.text.lines().filter_map(|line| line.find("//").map(|at| &line[at..]));
        if let Some(comment) = comments.find(|comment| comment.trim_end().contains('\r')) {
            let cause =
                "this comment ends in a bare carriage return; save with LF or CRLF line ends";
            return Err(self.error(Word(comment), cause));
        }
        let options = ron::Options::default()
            .with_default_extension(Extensions::IMPLICIT_SOME)
            .with_recursion_limit(MAX_NESTING);
        options.from_str(self.text).map_err(|ron::error::SpannedError { code, span }| {
            // A wrong keyword or field is noticed only once it has been read.
            let read =
                matches!(code, ron::Error::Message(_) | ron::Error::NoSuchStructField { .. });
            let at = if read { span.start } else { span.end };
            ParseError { file: self.file.into(), line: at.line, column: at.col, cause: cause(code) }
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

    /// Where a field of the file's settings stands, given an error in it. Numbers keep no place
    /// of their own, so it is the first `field:` outside a line comment.
    pub fn setting(self, error: &crate::Error) -> Word<'a> {
        let crate::Error::Number { name: what, .. } = error else { return Word("") };
        let code = self.text.lines().filter_map(|line| line.split("//").next());
        let mut uses = code.flat_map(|line| line.match_indices(what).map(|(at, _)| &line[at..]));
        Word(uses.find(|rest| rest[what.len()..].trim_start().starts_with(':')).unwrap_or(""))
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
