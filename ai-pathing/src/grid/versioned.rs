//! Reading a saved struct to which later versions of its format have added fields.
//!
//! A positional format such as postcard does not say where a struct ends. The reader therefore
//! looks at the version, which is the first field, and stops after the fields of that version.
//! Fields that were added later must be last, and have `#[serde(default)]`.

use std::fmt;
use std::marker::PhantomData;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{DeserializeSeed, Error as _, IntoDeserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::Error;
use crate::error::check_version;

/// The layout of a saved struct.
pub(super) trait Format {
    /// The struct's name.
    const NAME: &'static str;
    /// What an error calls it.
    const SUBJECT: &'static str;
    /// The fields of the newest version, starting with `version`.
    const FIELDS: &'static [&'static str];
    /// How many of the fields each version has, starting with version 1.
    const FIELD_COUNTS: &'static [usize];

    /// The number of fields of a version that is known.
    fn field_count(version: u32) -> Result<usize, Error> {
        let known = version.clamp(1, Self::FIELD_COUNTS.len() as u32);
        check_version(Self::SUBJECT, version, known)?;
        Ok(Self::FIELD_COUNTS[known as usize - 1])
    }
}

/// A `T` that was read from any version of its format.
pub(super) struct Versioned<T>(pub T);

impl<'de, T: Format + Deserialize<'de>> Deserialize<'de> for Versioned<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_struct(T::NAME, T::FIELDS, Reader(PhantomData)).map(Self)
    }
}

struct Reader<T>(PhantomData<T>);

impl<'de, T: Format + Deserialize<'de>> Visitor<'de> for Reader<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a saved {}", T::SUBJECT)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<T, A::Error> {
        T::deserialize(MapAccessDeserializer::new(map))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut rest: A) -> Result<T, A::Error> {
        let version = rest.next_element()?.ok_or_else(|| A::Error::missing_field("version"))?;
        let left = T::field_count(version).map_err(A::Error::custom)? - 1;
        T::deserialize(SeqAccessDeserializer::new(Fields { version: Some(version), rest, left }))
    }
}

/// The version, which has been read already, and then the `left` fields that follow it.
struct Fields<A> {
    version: Option<u32>,
    rest: A,
    left: usize,
}

impl<'de, A: SeqAccess<'de>> SeqAccess<'de> for Fields<A> {
    type Error = A::Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, A::Error> {
        if let Some(version) = self.version.take() {
            return seed.deserialize(version.into_deserializer()).map(Some);
        }
        if self.left == 0 {
            return Ok(None);
        }
        self.left -= 1;
        self.rest.next_element_seed(seed)
    }
}
