//! Versioned save formats, validated on loading.

/// Implements serde for a type that has a `check` method, which runs after loading.
///
/// The listed fields are saved in an enum variant whose name is the format's version, `V1` by
/// default. Fields after the semicolon are scratch space, and load as their default.
///
/// A type with a later version lists the earlier ones in order: `as V2 after [V1]`. If their fields
/// had other types, those follow in braces, and are converted with `Into`.
macro_rules! saved {
    ($name:ident $fields:tt) => {
        saved!($name $fields as V1 after []);
    };
    ($name:ident { $($field:ident: $kind:ty),+ $(; $($scratch:ident),+)? } as $latest:ident after $earlier:tt) => {
        saved!($name { $($field: $kind),+ $(; $($scratch),+)? } as $latest after $earlier { $($field: $kind),+ });
    };
    ($name:ident { $($field:ident: $kind:ty),+ $(; $($scratch:ident),+)? } as $latest:ident after $earlier:tt $old:tt) => {
        saved!(@implement $name { $($field: $kind),+ } { $($field),+ }
            { $($field: $field.into(),)+ $($($scratch: Default::default()),+)? }
            [$($field)+] $latest $earlier $old);
    };
    (@implement $name:ident $declared:tt $bound:tt $built:tt [$($field:ident)+] $latest:ident [$($earlier:ident)*] $old:tt) => {
        #[cfg(feature = "serde")]
        const _: () = {
            #[derive(serde::Serialize, serde::Deserialize)]
            enum Saved {
                $($earlier $old,)*
                $latest $declared,
            }

            impl serde::Serialize for $name {
                fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                    $(let $field = Clone::clone(&self.$field);)+
                    Saved::$latest $bound.serialize(serializer)
                }
            }

            impl<'de> serde::Deserialize<'de> for $name {
                fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                    let loaded = match Saved::deserialize(deserializer)? {
                        $(Saved::$earlier $bound => Self $built,)*
                        Saved::$latest $bound => Self $built,
                    };
                    loaded.check().map(|()| loaded).map_err(serde::de::Error::custom)
                }
            }
        };
    };
}
pub(crate) use saved;

/// Saves an `f64` as a string in human-readable formats, because serde_json may misread the last
/// bit of a bare number. Version 1 has bare numbers, so those are read too.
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

/// Saves each number of a list as [`exact`] does.
#[cfg(feature = "serde")]
pub(crate) mod exact_list {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    #[derive(Serialize, Deserialize)]
    #[serde(transparent)]
    struct Item(#[serde(with = "super::exact")] f64);

    pub fn serialize<S: Serializer>(values: &[f64], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(values.iter().copied().map(Item))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<f64>, D::Error> {
        Ok(Vec::<Item>::deserialize(deserializer)?.into_iter().map(|item| item.0).collect())
    }
}
