//! The separation of saved state from scratch space, and the version tag of every saved format.

use std::fmt;
use std::ops::{Deref, DerefMut};

/// Working memory that carries no meaning from call to call. A clone starts empty.
#[derive(Default)]
pub(crate) struct Scratch<T>(pub T);

impl<T: Default> Clone for Scratch<T> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<T> fmt::Debug for Scratch<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("..")
    }
}

impl<T> Deref for Scratch<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for Scratch<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

/// A saved value. The variant's name is the version of the format.
#[cfg(feature = "serde")]
#[derive(serde::Serialize, serde::Deserialize)]
pub(crate) enum Versioned<T> {
    V1(T),
}

/// Implements serde's traits for a type with the methods `save(&self)`, which gives its saved form,
/// and `load(saved)`, which validates that form.
macro_rules! versioned {
    ($type:ty $(, $dimension:ident)?) => {
        #[cfg(feature = "serde")]
        impl$(<const $dimension: usize>)? serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serde::Serialize::serialize(&$crate::saved::Versioned::V1(self.save()), serializer)
            }
        }

        #[cfg(feature = "serde")]
        impl<'de $(, const $dimension: usize)?> serde::Deserialize<'de> for $type {
            fn deserialize<R: serde::Deserializer<'de>>(deserializer: R) -> Result<Self, R::Error> {
                let $crate::saved::Versioned::V1(saved) =
                    serde::Deserialize::deserialize(deserializer)?;
                Self::load(saved).map_err(serde::de::Error::custom)
            }
        }
    };
}
pub(crate) use versioned;
