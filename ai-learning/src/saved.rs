//! Saving with a version, and checking on loading.

/// Implements serde for a type that has a method `check`. The fields listed are saved under the tag
/// `V1`, which is the format's version, and those after the semicolon are scratch space.
macro_rules! saved {
    ($name:ident { $($field:ident: $kind:ty),+ $(; $($scratch:ident),+)? }) => {
        #[cfg(feature = "serde")]
        const _: () = {
            #[derive(serde::Serialize, serde::Deserialize)]
            enum Saved {
                V1 { $($field: $kind),+ },
            }

            impl serde::Serialize for $name {
                fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                    Saved::V1 { $($field: Clone::clone(&self.$field)),+ }.serialize(serializer)
                }
            }

            impl<'de> serde::Deserialize<'de> for $name {
                fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                    let Saved::V1 { $($field),+ } = Saved::deserialize(deserializer)?;
                    let loaded = Self { $($field,)+ $($($scratch: Default::default()),+)? };
                    loaded.check().map(|()| loaded).map_err(serde::de::Error::custom)
                }
            }
        };
    };
}
pub(crate) use saved;
