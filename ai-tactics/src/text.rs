//! Reading and writing RON.

use ron::extensions::Extensions;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::ParseError;

/// The longest file, in bytes.
const MAX_BYTES: usize = 1 << 20;

/// Reads a designer's file. An optional value may be written without `Some`.
pub(crate) fn read<T: DeserializeOwned>(file: &str, text: &str) -> Result<T, ParseError> {
    if text.len() > MAX_BYTES {
        let cause = format!("the file is over {MAX_BYTES} bytes");
        return Err(ParseError { file: file.into(), line: 1, column: 1, cause });
    }
    let options = ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
    options.from_str(&normalise(text)).map_err(|error| ParseError {
        file: file.into(),
        line: error.span.start.line,
        column: error.span.start.col,
        cause: error.code.to_string(),
    })
}

/// The text with no byte-order mark, and with every line ended by a line feed.
fn normalise(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}

/// Writes a definition with one field or list item on each line.
pub(crate) fn write(value: &impl Serialize) -> String {
    let style = ron::ser::PrettyConfig::new().depth_limit(2).new_line("\n");
    // Writing to a string fails only for types that this crate does not have.
    ron::ser::to_string_pretty(value, style).unwrap_or_default()
}

/// Places an error about a setting at the field of that name, or else at the start of the file.
pub(crate) fn locate(file: &str, text: &str, error: &crate::Error) -> ParseError {
    let mut found = ParseError { file: file.into(), line: 1, column: 1, cause: error.to_string() };
    let crate::Error::Number { name, .. } = error else { return found };
    for (index, line) in normalise(text).lines().enumerate() {
        let code = line.split("//").next().unwrap_or(line);
        for (start, _) in code.match_indices(name) {
            let before = &code[..start];
            let is_whole_word = !before.ends_with(|c: char| c.is_alphanumeric() || c == '_');
            if is_whole_word && code[start + name.len()..].trim_start().starts_with(':') {
                found.line = index + 1;
                found.column = before.chars().count() + 1;
                return found;
            }
        }
    }
    found
}
