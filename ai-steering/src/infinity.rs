//! Deserialising a limit or duration that may be infinite.

use std::fmt;

use serde::de::{Deserialize, Deserializer, Error, Visitor};

/// Reads an `f32`. JSON has no infinity and writes `null` in its place, so `null` is infinity.
pub(crate) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f32, D::Error> {
    if deserializer.is_human_readable() {
        deserializer.deserialize_any(NumberOrNull)
    } else {
        f32::deserialize(deserializer)
    }
}

struct NumberOrNull;

impl Visitor<'_> for NumberOrNull {
    type Value = f32;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number, or null for infinity")
    }

    fn visit_f64<E: Error>(self, value: f64) -> Result<f32, E> {
        Ok(value as f32)
    }

    fn visit_i64<E: Error>(self, value: i64) -> Result<f32, E> {
        Ok(value as f32)
    }

    fn visit_u64<E: Error>(self, value: u64) -> Result<f32, E> {
        Ok(value as f32)
    }

    fn visit_unit<E: Error>(self) -> Result<f32, E> {
        Ok(f32::INFINITY)
    }
}
