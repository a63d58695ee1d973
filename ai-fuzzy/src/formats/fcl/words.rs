//! The Fuzzy Control Language's comments, words, marks and numbers.

use super::Reader;
use crate::error::Mistake;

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

impl<'a> Reader<'a, '_> {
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
        keywords.iter().find(|keyword| keyword.eq_ignore_ascii_case(word)).copied().ok_or_else(
            || {
                let found = if word.is_empty() {
                    "the end of the file".into()
                } else {
                    format!("`{word:.40}`")
                };
                self.draft
                    .mistake(word, format!("expected `{}`, not {found}", keywords.join("` or `")))
            },
        )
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

    /// The numbers up to the next semicolon, whatever brackets, commas and dots stand between.
    pub(super) fn numbers(&mut self) -> Result<Vec<f32>, Mistake> {
        let mut numbers = Vec::new();
        while self.peek() != ";" {
            let word = self.next();
            if !["(", ")", ",", ".."].contains(&word) {
                numbers.push(self.draft.number(word).map_err(|(at, _)| {
                    (at, format!("expected a number or `;`, not `{word:.40}`"))
                })?);
            }
        }
        Ok(numbers)
    }
}
