//! Floating-point numbers that come back from JSON and other text formats bit for bit.
//!
//! JSON has no NaN or infinity, and by default `serde_json` can misread the last bit of an `f64`,
//! which is enough to send a search along another path. So in a human-readable format this crate
//! writes each `f64` as a string, such as `"0.1_f64"` or `"inf_f64"`, and parses the string itself.
//! This includes the numbers inside your own genomes and spaces. Bare numbers are accepted too.
//! Binary formats are not affected.
//!
//! The crate's types need nothing more. For a field of your own that you save beside a search, use
//! this module with serde's `with` attribute. It reaches every number within the field.
//!
//! ```
//! #[derive(serde::Serialize, serde::Deserialize)]
//! struct Progress {
//!     #[serde(with = "ai_genetic::exact")]
//!     fitness: Vec<f64>,
//! }
//!
//! let json = serde_json::to_string(&Progress { fitness: vec![0.1, f64::INFINITY] })?;
//! assert_eq!(json, r#"{"fitness":["0.1_f64","inf_f64"]}"#);
//! assert_eq!(serde_json::from_str::<Progress>(&json)?.fitness, [0.1, f64::INFINITY]);
//! # Ok::<(), serde_json::Error>(())
//! ```
//!
//! As with any use of `with`, an `Option` field that may be absent also needs `#[serde(default)]`.
//!
//! The suffix identifies a number where the reader does not know what type to expect, as in an
//! untagged enum or a flattened struct. There, and only there, a string of your own that has this
//! very form is read as a number. The sign and payload of a NaN are not kept.

mod read;
mod write;

use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

const SUFFIX: &str = "_f64";

/// Serializes `value`, with each `f64` in it as a string if the format is human-readable.
///
/// # Errors
/// Those of the serializer.
pub fn serialize<T: Serialize, S: Serializer>(value: &T, serializer: S) -> Result<S::Ok, S::Error> {
    if serializer.is_human_readable() {
        value.serialize(write::Writer(serializer))
    } else {
        value.serialize(serializer)
    }
}

/// Deserializes a value whose floating-point numbers are strings or bare numbers.
///
/// # Errors
/// Those of the deserializer, and a string that is not a number where a number belongs.
pub fn deserialize<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<T, D::Error> {
    if deserializer.is_human_readable() {
        T::deserialize(read::Reader(deserializer))
    } else {
        T::deserialize(deserializer)
    }
}

/// A value that is serialized by [`serialize`].
pub(crate) struct Exact<'a, T>(pub &'a T);

impl<T: Serialize> Serialize for Exact<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serialize(self.0, serializer)
    }
}

/// As [`deserialize`], for a struct that has a visitor of its own.
pub(crate) fn deserialize_struct<'de, D: Deserializer<'de>, V: Visitor<'de>>(
    deserializer: D,
    name: &'static str,
    fields: &'static [&'static str],
    visitor: V,
) -> Result<V::Value, D::Error> {
    if deserializer.is_human_readable() {
        read::Reader(deserializer).deserialize_struct(name, fields, visitor)
    } else {
        deserializer.deserialize_struct(name, fields, visitor)
    }
}

/// The next field of a struct that such a visitor is given as a sequence.
pub(crate) fn next_field<'de, T: Deserialize<'de>, A: SeqAccess<'de>>(
    fields: &mut A,
) -> Result<T, A::Error> {
    fields.next_element()?.ok_or_else(|| A::Error::custom("a field is missing"))
}

/// Rewrites the bare floating-point numbers in a JSON text as this module's strings. Use it to
/// resume exactly from a search that was saved in format version 1, which has bare numbers.
///
/// Every floating-point number in the text must belong to a type of this crate, or to a field that
/// is read with [`deserialize`]. Integers, strings and malformed numbers are left as they are.
///
/// ```
/// let json = ai_genetic::exact::quote_floats(r#"{"v1.5":[2,0.5]}"#);
/// assert_eq!(json, r#"{"v1.5":[2,"0.5_f64"]}"#);
/// ```
pub fn quote_floats(json: &str) -> String {
    let mut quoted = String::with_capacity(json.len());
    let mut rest = json;
    while let Some(start) = rest.find(|c: char| c == '"' || c == '-' || c.is_ascii_digit()) {
        quoted.push_str(&rest[..start]);
        let (token, after) = rest[start..].split_at(token_length(&rest[start..]));
        if token.contains(['.', 'e', 'E']) && token.parse::<f64>().is_ok() {
            quoted.extend(["\"", token, SUFFIX, "\""]);
        } else {
            quoted.push_str(token);
        }
        rest = after;
    }
    quoted + rest
}

/// The length in bytes of the JSON string or number with which `text` begins.
fn token_length(text: &str) -> usize {
    if !text.starts_with('"') {
        let ends_number = |c| !matches!(c, '0'..='9' | '-' | '+' | '.' | 'e' | 'E');
        return text.find(ends_number).unwrap_or(text.len());
    }
    let mut escaped = false;
    for (index, byte) in text.bytes().enumerate().skip(1) {
        if byte == b'"' && !escaped {
            return index + 1;
        }
        escaped = byte == b'\\' && !escaped;
    }
    text.len()
}
