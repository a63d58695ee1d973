//! Saving with a version, and checking on loading.

/// Implements serde for a type that has a method `check`. The fields listed are saved under the tag
/// `V1`, which is the format's version, and those after the semicolon are scratch space.
///
/// A type that holds an `f64` adds `text V2`: human-readable formats get that version, in which
/// the number is a string. Binary formats are the same in both versions, and keep the tag `V1`.
macro_rules! saved {
    ($name:ident $fields:tt) => {
        saved!(@versions $name $fields V1 [V1]);
    };
    ($name:ident $fields:tt text V2) => {
        saved!(@versions $name $fields V2 [V1 V2]);
    };
    (@versions $name:ident { $($field:ident: $kind:ty),+ $(; $($scratch:ident),+)? } $text:ident $all:tt) => {
        saved!(@implement $name { $($field: $kind),+ } { $($field),+ } [$($($scratch)+)?] [$($field)+] $text $all);
    };
    (@implement $name:ident $declared:tt $bound:tt [$($scratch:ident)*] [$($field:ident)+] $text:ident [$($version:ident)+]) => {
        #[cfg(feature = "serde")]
        const _: () = {
            #[derive(serde::Serialize, serde::Deserialize)]
            enum Saved {
                $($version $declared),+
            }

            impl serde::Serialize for $name {
                fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                    $(let $field = Clone::clone(&self.$field);)+
                    if serializer.is_human_readable() {
                        return Saved::$text $bound.serialize(serializer);
                    }
                    Saved::V1 $bound.serialize(serializer)
                }
            }

            impl<'de> serde::Deserialize<'de> for $name {
                fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                    #[allow(unused_parens, reason = "they are needed with several versions")]
                    let ($(Saved::$version $bound)|+) = Saved::deserialize(deserializer)?;
                    let loaded = Self { $($field,)+ $($scratch: Default::default()),* };
                    loaded.check().map(|()| loaded).map_err(serde::de::Error::custom)
                }
            }
        };
    };
}
pub(crate) use saved;

/// Saves an `f64` as a string in human-readable formats, because serde_json may misread the last bit
/// of a bare number. Version 1 has bare numbers, so those are read too.
#[cfg(feature = "serde")]
pub(crate) mod exact {
    use serde::{Deserialize, Deserializer, Serializer};

    #[derive(Deserialize)]
    #[serde(untagged, expecting = "a number, or a string that holds one")]
    enum Number {
        Bare(f64),
        Quoted(String),
    }

    pub fn serialize<S: Serializer>(value: &f64, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.collect_str(&format_args!("{value:?}"))
        } else {
            serializer.serialize_f64(*value)
        }
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
        if !deserializer.is_human_readable() {
            return f64::deserialize(deserializer);
        }
        match Number::deserialize(deserializer)? {
            Number::Bare(value) => Ok(value),
            Number::Quoted(digits) => digits.parse().map_err(serde::de::Error::custom),
        }
    }
}
