//! The lexer: it splits text into words, numbers, strings and punctuation.

use super::SyntaxError;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    /// An atom, keyword or internal action: it starts with a lowercase letter or a dot, or is in
    /// single quotes.
    Word,
    Variable,
    Number,
    String,
    Punctuation,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    /// The byte offset from the start of the file.
    pub at: usize,
    pub line: u32,
}

/// Operators and delimiters. The first match wins, so each must come before its own prefixes.
const PUNCTUATION: [&str; 37] = [
    "\\==", "=..", "|&|", "|||", "<-", "<:", ":-", "::", "<=", ">=", "==", "**", "!!", "(", ")",
    "[", "]", "{", "}", ",", ";", ".", ":", "!", "?", "+", "-", "*", "/", "<", ">", "=", "&", "|",
    "~", "@", "^",
];

/// Operators from other languages, and how AgentSpeak writes them. None can start valid code.
const FOREIGN_OPERATORS: [(&str, &str); 4] =
    [("&&", "&"), ("||", "|"), ("!=", "\\=="), ("->", "<-")];

fn is_name_byte(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_'
}

/// Returns the offset of the first byte at or after `from` that fails `predicate`.
fn skip_while(bytes: &[u8], from: usize, predicate: fn(&u8) -> bool) -> usize {
    from + bytes[from..].iter().take_while(|byte| predicate(byte)).count()
}

/// A dot is part of a number only if a digit follows, because a dot also ends a clause.
fn number_length(bytes: &[u8]) -> usize {
    let digit = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_digit);
    let mut end = skip_while(bytes, 0, u8::is_ascii_digit);
    if bytes.get(end) == Some(&b'.') && digit(end + 1) {
        end = skip_while(bytes, end + 1, u8::is_ascii_digit);
    }
    let exponent = end + 1 + usize::from(matches!(bytes.get(end + 1), Some(b'+' | b'-')));
    if matches!(bytes.get(end), Some(b'e' | b'E')) && digit(exponent) {
        end = skip_while(bytes, exponent, u8::is_ascii_digit);
    }
    end
}

/// A dot is part of a word only if a name follows, as in `math.abs`.
fn word_length(bytes: &[u8]) -> usize {
    let mut end = skip_while(bytes, 0, is_name_byte);
    while bytes.get(end) == Some(&b'.') && bytes.get(end + 1).is_some_and(is_name_byte) {
        end = skip_while(bytes, end + 1, is_name_byte);
    }
    end
}

/// Returns the length of a string or quoted atom, with its quotes. Only strings have escapes.
fn quoted_length(bytes: &[u8]) -> Result<usize, String> {
    let mut end = 1;
    loop {
        match bytes.get(end) {
            None | Some(b'\n' | b'\r') => return Err("this quote is not closed on its line".into()),
            Some(byte) if *byte == bytes[0] => return Ok(end + 1),
            Some(b'\\') if bytes[0] == b'"' => end += 2,
            Some(_) => end += 1,
        }
    }
}

/// Returns the kind and byte length of the token at the start of `rest`, whose first character is
/// `first`. The kind is `None` for whitespace and comments.
fn scan_token(rest: &str, first: char) -> Result<(Option<Kind>, usize), String> {
    let bytes = rest.as_bytes();
    Ok(match bytes {
        _ if first.is_whitespace() || first == '\u{feff}' => (None, first.len_utf8()),
        [b'/', b'/', ..] => (None, rest.find(['\n', '\r']).unwrap_or(rest.len())),
        [b'/', b'*', ..] => (None, 4 + rest[2..].find("*/").ok_or("this comment has no `*/`")?),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Some(Kind::Number), number_length(bytes)),
        [b'a'..=b'z', ..] | [b'.', b'a'..=b'z', ..] => (Some(Kind::Word), word_length(bytes)),
        [b'A'..=b'Z' | b'_', ..] => (Some(Kind::Variable), skip_while(bytes, 0, is_name_byte)),
        [b'"', ..] => (Some(Kind::String), quoted_length(bytes)?),
        [b'\'', ..] => (Some(Kind::Word), quoted_length(bytes)?),
        _ => match PUNCTUATION.into_iter().find(|sign| rest.starts_with(sign)) {
            Some("<:") => return Err("goal conditions (`<:`) are not supported".into()),
            Some(symbol) => {
                for (foreign, correct) in FOREIGN_OPERATORS {
                    // A longer match, such as `|||`, is valid.
                    if symbol.len() == 1 && rest.starts_with(foreign) {
                        return Err(format!(
                            "`{foreign}` is not AgentSpeak; did you mean `{correct}`?"
                        ));
                    }
                }
                (Some(Kind::Punctuation), symbol.len())
            }
            None => {
                let shown = if first.is_control() {
                    first.escape_debug().collect()
                } else {
                    first.to_string()
                };
                return Err(format!("`{shown}` can only be in a string or a comment"));
            }
        },
    })
}

/// Counts the line breaks (LF, CRLF or CR) in `text[from..to]`.
pub(super) fn count_line_breaks(text: &str, from: usize, to: usize) -> usize {
    let bytes = text.as_bytes();
    let ends = |at: &usize| {
        bytes[*at] == b'\n' || (bytes[*at] == b'\r' && bytes.get(at + 1) != Some(&b'\n'))
    };
    (from..to).filter(ends).count()
}

/// Splits a text into tokens. The last token is always [`Kind::End`].
pub(super) fn tokens(text: &str) -> Result<Vec<Token<'_>>, SyntaxError> {
    let mut tokens = Vec::new();
    let mut at = 0;
    let mut line = 1;
    while let Some(first) = text[at..].chars().next() {
        let (kind, length) = scan_token(&text[at..], first).map_err(|cause| (at, cause))?;
        if let Some(kind) = kind {
            tokens.push(Token { kind, text: &text[at..at + length], at, line });
        }
        if matches!(kind, Some(Kind::Word | Kind::Variable)) && length > 255 {
            return Err((at, "the name exceeds the limit of 255 bytes".into()));
        }
        line += count_line_breaks(text, at, at + length) as u32;
        at += length;
    }
    // Errors at the end of the text point just after the last token, not after trailing comments.
    let at = tokens.last().map_or(0, |last| last.at + last.text.len());
    tokens.push(Token { kind: Kind::End, text: "", at, line });
    Ok(tokens)
}

/// Removes a string token's quotes and decodes its escapes. An unknown escape keeps its backslash,
/// so regular expressions such as `"\d"` work.
pub(super) fn unquote(token: &str) -> String {
    let mut text = String::new();
    let mut characters = token[1..token.len() - 1].chars();
    while let Some(character) = characters.next() {
        let escaped = if character == '\\' { characters.next() } else { None };
        match escaped {
            None => text.push(character),
            Some('n') => text.push('\n'),
            Some('t') => text.push('\t'),
            Some('r') => text.push('\r'),
            Some(character @ ('"' | '\'' | '\\')) => text.push(character),
            Some(other) => text.extend(['\\', other]),
        }
    }
    text
}
