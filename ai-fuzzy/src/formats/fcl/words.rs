//! The lexer of the Fuzzy Control Language. Tokens are slices of the text, found on demand.

use crate::error::{DECIMAL_COMMA, SyntaxError, offset_in};
use crate::formats::Draft;
use crate::names;

/// A cursor in the text. Clone it to look ahead.
pub(super) struct Reader<'a> {
    /// Used only to locate errors. Its model stays empty.
    pub draft: Draft<'a>,
    rest: &'a str,
}

impl Clone for Reader<'_> {
    fn clone(&self) -> Self {
        Self { draft: Draft::new(self.draft.text), rest: self.rest }
    }
}

/// Replaces each comment with as many spaces as it has bytes, so that offsets still match the file.
pub(crate) fn blank_comments(text: &str) -> Result<String, SyntaxError> {
    let mut kept = String::with_capacity(text.len());
    while let Some(c) = text[kept.len()..].chars().next() {
        let rest = &text[kept.len()..];
        let closed_by = |end: &str| {
            rest[2..]
                .find(end)
                .map(|at| at + 4)
                .ok_or((kept.len(), "this comment is never closed".to_owned()))
        };
        // The output is always as long as the input consumed so far, so its length is the cursor.
        let length = match rest.get(..2) {
            Some("(*") => closed_by("*)")?,
            Some("/*") => closed_by("*/")?,
            start if start == Some("//") || c == '#' => {
                rest.find(['\n', '\r']).unwrap_or(rest.len())
            }
            _ => 0,
        };
        if length == 0 {
            kept.push(c);
        } else {
            kept.extend(std::iter::repeat_n(' ', length));
        }
    }
    Ok(kept)
}

impl<'a> Reader<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { draft: Draft::new(text), rest: text }
    }

    /// Returns the next word, number or punctuation without consuming it, or `""` at the end.
    pub(super) fn peek(&self) -> &'a str {
        let rest = self.rest.trim_start();
        let punctuation = |at: usize| {
            [":=", "..", ":", ";", "(", ")", ",", "|"]
                .into_iter()
                .find(|punctuation| rest[at..].starts_with(punctuation))
        };
        let end = rest
            .char_indices()
            .find(|&(at, c)| c.is_whitespace() || punctuation(at).is_some())
            .map_or(rest.len(), |(at, _)| at);
        &rest[..punctuation(0).map_or(end, str::len)]
    }

    pub(super) fn next(&mut self) -> &'a str {
        let word = self.peek();
        self.rest = &self.rest.trim_start()[word.len()..];
        word
    }

    /// Consumes the next token if it is `keyword` in any letter case, and returns whether it did.
    pub(super) fn eat(&mut self, keyword: &str) -> bool {
        self.peek().eq_ignore_ascii_case(keyword) && !self.next().is_empty()
    }

    /// Consumes a token that must be one of `keywords`, and returns it as `keywords` spells it.
    pub(super) fn one_of(
        &mut self,
        keywords: &[&'static str],
    ) -> Result<&'static str, SyntaxError> {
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
            .error(word, format!("expected `{}`, not {found}{hint}", keywords.join("` or `"))))
    }

    /// Reads a block's optional name. fuzzylite writes names with spaces, so the name extends to
    /// the end of the line, to one of `keys`, or to a word followed by `:`, `:=` or `;`.
    pub(super) fn block_name(&mut self, keys: &[&str]) -> &'a str {
        let start = self.rest.trim_start();
        let line = start.split(['\n', '\r']).next().unwrap_or_default();
        let mut length = 0;
        loop {
            let mut ahead = self.clone();
            let word = ahead.next();
            let is_key = keys.iter().any(|key| key.eq_ignore_ascii_case(word))
                || [":", ":=", ";"]
                    .iter()
                    .any(|punctuation| [word, ahead.peek()].contains(punctuation));
            if is_key || word.is_empty() || offset_in(start, word) >= line.len() {
                return &start[..length];
            }
            length = offset_in(start, word) + word.len();
            *self = ahead;
        }
    }

    pub(super) fn expect(&mut self, keyword: &'static str) -> Result<(), SyntaxError> {
        self.one_of(&[keyword]).map(drop)
    }

    /// Consumes and returns the text before the first of `ends`.
    pub(super) fn take_until(&mut self, ends: &[&str]) -> &'a str {
        let start = self.rest.trim_start();
        while !self.peek().is_empty()
            && !ends.iter().any(|end| end.eq_ignore_ascii_case(self.peek()))
        {
            self.next();
        }
        &start[..start.len().saturating_sub(self.rest.len())]
    }

    /// Reads `: WORD`, as in `METHOD : COG`, and looks the word up in `table`.
    pub(super) fn setting<K: Copy>(
        &mut self,
        what: &str,
        table: &[(&str, K)],
    ) -> Result<K, SyntaxError> {
        self.one_of(&[":", ":="])?;
        let word = self.next();
        self.draft.keyword(word, what, table)
    }

    /// Reads a number or a name. An integer followed directly by a comma and a digit is refused as
    /// a decimal comma.
    pub(super) fn operand(&mut self) -> Result<&'a str, SyntaxError> {
        let word = self.next();
        let digit_follows = self
            .rest
            .strip_prefix(',')
            .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
        if digit_follows && word.parse::<i64>().is_ok() {
            return Err(self.draft.error(self.rest, DECIMAL_COMMA));
        } else if !word.contains(char::is_alphanumeric) {
            return Err(self
                .draft
                .error(word, format!("expected a number or `;`, not `{word:.40}`")));
        }
        Ok(word)
    }

    pub(super) fn number(&mut self) -> Result<f32, SyntaxError> {
        let word = self.operand()?;
        self.draft.number(word)
    }
}
