//! The Fuzzy Control Language's comments, words, marks and numbers.

use crate::error::{DECIMAL_COMMA, Mistake, offset_in};
use crate::formats::Draft;
use crate::names;

/// A position in a file.
pub(super) struct Reader<'a> {
    /// It stays empty, and serves to place mistakes.
    pub draft: Draft<'a>,
    rest: &'a str,
}

impl Clone for Reader<'_> {
    fn clone(&self) -> Self {
        Self { draft: Draft::new(self.draft.text), rest: self.rest }
    }
}

/// The text with spaces in place of its comments.
pub(crate) fn blank_comments(text: &str) -> Result<String, Mistake> {
    let mut kept = String::with_capacity(text.len());
    while let Some(c) = text[kept.len()..].chars().next() {
        let rest = &text[kept.len()..];
        let closed_by = |end: &str| {
            rest[2..]
                .find(end)
                .map(|at| at + 4)
                .ok_or((kept.len(), "this comment is never closed".to_owned()))
        };
        let length = match rest.get(..2) {
            Some("(*") => closed_by("*)")?,
            Some("/*") => closed_by("*/")?,
            start if start == Some("//") || c == '#' => {
                rest.find(['\n', '\r']).unwrap_or(rest.len())
            }
            _ => 0,
        };
        if length == 0 { kept.push(c) } else { kept.extend(std::iter::repeat_n(' ', length)) }
    }
    Ok(kept)
}

impl<'a> Reader<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { draft: Draft::new(text), rest: text }
    }

    /// A word, a number or a mark. At the end it is empty.
    pub(super) fn peek(&self) -> &'a str {
        let rest = self.rest.trim_start();
        let mark = |at: usize| {
            [":=", "..", ":", ";", "(", ")", ",", "|"]
                .into_iter()
                .find(|mark| rest[at..].starts_with(mark))
        };
        let end = rest
            .char_indices()
            .find(|&(at, c)| c.is_whitespace() || mark(at).is_some())
            .map_or(rest.len(), |(at, _)| at);
        &rest[..mark(0).map_or(end, str::len)]
    }

    pub(super) fn next(&mut self) -> &'a str {
        let word = self.peek();
        self.rest = &self.rest.trim_start()[word.len()..];
        word
    }

    pub(super) fn eat(&mut self, keyword: &str) -> bool {
        self.peek().eq_ignore_ascii_case(keyword) && !self.next().is_empty()
    }

    pub(super) fn one_of(&mut self, keywords: &[&'static str]) -> Result<&'static str, Mistake> {
        let word = self.next();
        if let Some(keyword) = keywords.iter().find(|keyword| keyword.eq_ignore_ascii_case(word)) {
            return Ok(keyword);
        }
        let found =
            if word.is_empty() { "the end of the file".into() } else { format!("`{word:.40}`") };
        let hint = names::near_miss(word, keywords)
            .map_or(String::new(), |key| format!("; did you mean `{key}`?"));
        Err(self
            .draft
            .mistake(word, format!("expected `{}`, not {found}{hint}", keywords.join("` or `"))))
    }

    /// The name of a block, which may be missing. fuzzylite writes names with spaces, so it runs to
    /// the end of its line, or to one of `keys`, or to a word that is followed as a key would be.
    pub(super) fn title(&mut self, keys: &[&str]) -> &'a str {
        let start = self.rest.trim_start();
        let line = start.split(['\n', '\r']).next().unwrap_or_default();
        let mut length = 0;
        loop {
            let mut ahead = self.clone();
            let word = ahead.next();
            let is_key = keys.iter().any(|key| key.eq_ignore_ascii_case(word))
                || [":", ":=", ";"].iter().any(|mark| [word, ahead.peek()].contains(mark));
            if is_key || word.is_empty() || offset_in(start, word) >= line.len() {
                return &start[..length];
            }
            length = offset_in(start, word) + word.len();
            *self = ahead;
        }
    }

    pub(super) fn expect(&mut self, keyword: &'static str) -> Result<(), Mistake> {
        self.one_of(&[keyword]).map(drop)
    }

    /// The text up to one of `ends`, which is left in place.
    pub(super) fn until(&mut self, ends: &[&str]) -> &'a str {
        let start = self.rest.trim_start();
        while !self.peek().is_empty()
            && !ends.iter().any(|end| end.eq_ignore_ascii_case(self.peek()))
        {
            self.next();
        }
        &start[..start.len().saturating_sub(self.rest.len())]
    }

    /// `: WORD`, as after `METHOD`.
    pub(super) fn setting<K: Copy>(
        &mut self,
        what: &str,
        table: &[(&str, K)],
    ) -> Result<K, Mistake> {
        self.one_of(&[":", ":="])?;
        let word = self.next();
        self.draft.keyword(word, what, table)
    }

    /// A number or a name that stands by itself, and so has no comma inside it.
    pub(super) fn operand(&mut self) -> Result<&'a str, Mistake> {
        let word = self.next();
        let digit_follows = self
            .rest
            .strip_prefix(',')
            .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
        if digit_follows && word.parse::<i64>().is_ok() {
            return Err(self.draft.mistake(self.rest, DECIMAL_COMMA));
        } else if !word.contains(char::is_alphanumeric) {
            return Err(self
                .draft
                .mistake(word, format!("expected a number or `;`, not `{word:.40}`")));
        }
        Ok(word)
    }

    pub(super) fn number(&mut self) -> Result<f32, Mistake> {
        let word = self.operand()?;
        self.draft.number(word)
    }
}
