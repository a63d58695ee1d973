//! The lexer: it splits text into words, numbers, strings and punctuation.

use super::Mistake;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    /// Begins with a small letter or a point, or is in single quotes. Keywords are words.
    Word,
    Variable,
    Number,
    String,
    Sign,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    /// In bytes from the start of the file.
    pub at: usize,
    pub line: u32,
}

/// Each before any that it begins with.
const SIGNS: [&str; 37] = [
    "\\==", "=..", "|&|", "|||", "<-", "<:", ":-", "::", "<=", ">=", "==", "**", "!!", "(", ")",
    "[", "]", "{", "}", ",", ";", ".", ":", "!", "?", "+", "-", "*", "/", "<", ">", "=", "&", "|",
    "~", "@", "^",
];

fn is_name_byte(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_'
}

fn skip(bytes: &[u8], from: usize, test: fn(&u8) -> bool) -> usize {
    from + bytes[from..].iter().take_while(|byte| test(byte)).count()
}

fn number_length(bytes: &[u8]) -> usize {
    let digit = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_digit);
    let mut end = skip(bytes, 0, u8::is_ascii_digit);
    if bytes.get(end) == Some(&b'.') && digit(end + 1) {
        end = skip(bytes, end + 1, u8::is_ascii_digit);
    }
    let exponent = end + 1 + usize::from(matches!(bytes.get(end + 1), Some(b'+' | b'-')));
    if matches!(bytes.get(end), Some(b'e' | b'E')) && digit(exponent) {
        end = skip(bytes, exponent, u8::is_ascii_digit);
    }
    end
}

/// A word continues over a point that a name follows, as in `math.abs`.
fn word_length(bytes: &[u8]) -> usize {
    let mut end = skip(bytes, 0, is_name_byte);
    while bytes.get(end) == Some(&b'.') && bytes.get(end + 1).is_some_and(is_name_byte) {
        end = skip(bytes, end + 1, is_name_byte);
    }
    end
}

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

/// The kind and length of what `rest` begins with. Spaces and comments have no kind.
fn next(rest: &str, first: char) -> Result<(Option<Kind>, usize), String> {
    let bytes = rest.as_bytes();
    Ok(match bytes {
        _ if first.is_whitespace() || first == '\u{feff}' => (None, first.len_utf8()),
        [b'/', b'/', ..] => (None, rest.find(['\n', '\r']).unwrap_or(rest.len())),
        [b'/', b'*', ..] => (None, 4 + rest[2..].find("*/").ok_or("this comment has no `*/`")?),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Some(Kind::Number), number_length(bytes)),
        [b'a'..=b'z', ..] | [b'.', b'a'..=b'z', ..] => (Some(Kind::Word), word_length(bytes)),
        [b'A'..=b'Z' | b'_', ..] => (Some(Kind::Variable), skip(bytes, 0, is_name_byte)),
        [b'"', ..] => (Some(Kind::String), quoted_length(bytes)?),
        [b'\'', ..] => (Some(Kind::Word), quoted_length(bytes)?),
        _ => match SIGNS.into_iter().find(|sign| rest.starts_with(sign)) {
            Some("<:") => return Err("goal conditions (`<:`) are not supported".into()),
            Some(sign) => (Some(Kind::Sign), sign.len()),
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

/// How many lines end within `text[from..to]`, whichever way they end.
pub(super) fn line_ends(text: &str, from: usize, to: usize) -> usize {
    let bytes = text.as_bytes();
    let ends = |at: &usize| {
        bytes[*at] == b'\n' || (bytes[*at] == b'\r' && bytes.get(at + 1) != Some(&b'\n'))
    };
    (from..to).filter(ends).count()
}

/// All the tokens, the last of which is [`Kind::End`].
pub(super) fn tokens(text: &str) -> Result<Vec<Token<'_>>, Mistake> {
    let mut tokens = Vec::new();
    let mut at = 0;
    let mut line = 1;
    while let Some(first) = text[at..].chars().next() {
        let (kind, length) = next(&text[at..], first).map_err(|cause| (at, cause))?;
        tokens.extend(kind.map(|kind| Token { kind, text: &text[at..at + length], at, line }));
        if matches!(kind, Some(Kind::Word | Kind::Variable)) && length > 255 {
            return Err((at, "a name can have up to 255 bytes".into()));
        }
        line += line_ends(text, at, at + length) as u32;
        at += length;
    }
    let at = tokens.last().map_or(0, |last| last.at + last.text.len());
    tokens.push(Token { kind: Kind::End, text: "", at, line });
    Ok(tokens)
}

/// The text of a string token.
pub(super) fn unquote(token: &str) -> String {
    let mut text = String::new();
    let mut letters = token[1..token.len() - 1].chars();
    while let Some(letter) = letters.next() {
        match if letter == '\\' { letters.next() } else { None } {
            None => text.push(letter),
            Some('n') => text.push('\n'),
            Some('t') => text.push('\t'),
            Some('r') => text.push('\r'),
            Some(letter @ ('"' | '\'' | '\\')) => text.push(letter),
            Some(other) => text.extend(['\\', other]),
        }
    }
    text
}
