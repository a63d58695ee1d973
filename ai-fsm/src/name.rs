//! The game's own enums, as the names that a definition can use.

use std::fmt;
use std::marker::PhantomData;

use crate::error::{Error, Fault};

/// An enum whose variants a definition refers to by name. Declare one with [`names!`](crate::names).
pub trait Name: Copy + Eq + fmt::Debug + Send + Sync + 'static {
    /// Every variant.
    const ALL: &'static [Self];

    /// The variant's position in [`ALL`](Self::ALL).
    fn index(self) -> usize;

    /// The variant as it is written in files and saves.
    fn name(self) -> &'static str;

    /// The variant of that name. Letter case and underscores are ignored unless two variants
    /// differ only in those.
    fn from_name(name: &str) -> Option<Self> {
        find(Self::ALL.iter().map(|item| item.name()), name).map(|index| Self::ALL[index])
    }
}

/// The position of `wanted` among `names`. An exact match wins; otherwise letter case and
/// underscores are ignored, provided that only one name then matches.
pub(crate) fn find<'a>(
    names: impl IntoIterator<Item = &'a str, IntoIter: Clone>,
    wanted: &str,
) -> Option<usize> {
    fn letters(name: &str) -> impl Iterator<Item = char> + '_ {
        name.chars().filter(|&c| c != '_').flat_map(char::to_lowercase)
    }
    let names = names.into_iter();
    if let Some(index) = names.clone().position(|name| name == wanted) {
        return Some(index);
    }
    let mut similar = names.enumerate().filter(|(_, name)| letters(name).eq(letters(wanted)));
    let (index, _) = similar.next()?;
    similar.next().is_none().then_some(index)
}

/// An enum with an array of one number for each variant, so that a fuzzy agent is no larger than
/// its states need. [`names!`](crate::names) implements it.
pub trait Numbered: Name {
    /// `[f32; N]`, for `N` variants.
    type Numbers: Copy + PartialEq + fmt::Debug + Send + Sync + AsRef<[f32]> + AsMut<[f32]>;

    /// A 0 for each variant.
    const ZEROS: Self::Numbers;
}

/// Declares enums that implement [`Name`], and derives `Clone`, `Copy`, `Debug`, `Eq` and `Hash`.
///
/// Agents are saved by name with nothing more. To keep a variant in a save of your own, such as a
/// task's target, put `#[derive(Serialize, Deserialize)]` before its enum.
///
/// ```
/// use ai_fsm::Name;
///
/// ai_fsm::names! {
///     pub enum Mood { Calm, BadlyHurt }
/// }
/// assert_eq!(Mood::from_name("badly_hurt"), Some(Mood::BadlyHurt));
/// ```
#[macro_export]
macro_rules! names {
    ($($(#[$meta:meta])* $vis:vis enum $name:ident {
        $($(#[$variant_meta:meta])* $variant:ident),+ $(,)?
    })+) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        $vis enum $name {
            $($(#[$variant_meta])* $variant),+
        }

        impl $crate::Name for $name {
            const ALL: &'static [Self] = &[$(Self::$variant),+];

            #[inline]
            fn index(self) -> usize {
                self as usize
            }

            fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => stringify!($variant)),+
                }
            }
        }

        impl $crate::Numbered for $name {
            type Numbers = [f32; <$name as $crate::Name>::ALL.len()];

            const ZEROS: Self::Numbers = [0.0; <$name as $crate::Name>::ALL.len()];
        }
    )+};
}

/// The enum with no variants, for a definition that has no events or no guards.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Never {}

impl Name for Never {
    const ALL: &'static [Self] = &[];

    fn index(self) -> usize {
        match self {}
    }

    fn name(self) -> &'static str {
        match self {}
    }
}

/// A bit set of the variants of an enum, which can have at most [`Set::CAPACITY`] variants.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Set<N>([u64; 2], PhantomData<N>);

impl<N: Name> Set<N> {
    /// The most variants that the enum may have. More is an error when the program is compiled.
    pub const CAPACITY: usize = 128;
    /// The empty set.
    pub const EMPTY: Self = Self([0; 2], PhantomData);

    /// This set with `item` added.
    #[must_use]
    pub fn with(mut self, item: N) -> Self {
        const { assert!(N::ALL.len() <= Self::CAPACITY, "an enum of guards has at most 128") };
        self.0[item.index() / 64] |= 1 << (item.index() % 64);
        self
    }

    /// The members, in the enum's order.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = N> {
        let mut bits = u128::from(self.0[1]) << 64 | u128::from(self.0[0]);
        std::iter::from_fn(move || {
            let lowest = N::ALL.get(bits.trailing_zeros() as usize).copied();
            // Clears the lowest set bit.
            bits &= bits.wrapping_sub(1);
            lowest
        })
    }
}

impl<N: Name> FromIterator<N> for Set<N> {
    fn from_iter<I: IntoIterator<Item = N>>(items: I) -> Self {
        items.into_iter().fold(Self::EMPTY, Self::with)
    }
}

impl<N: Name> fmt::Debug for Set<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}

/// The first guard that fails, with its value: a guard of `when` that is false, or else a guard of
/// `unless` that is true.
#[inline]
pub(crate) fn failed_guard<G: Name>(
    when: Set<G>,
    unless: Set<G>,
    mut holds: impl FnMut(G) -> bool,
) -> Option<(G, bool)> {
    let lacking = when.iter().find(|&guard| !holds(guard)).map(|guard| (guard, false));
    lacking.or_else(|| unless.iter().find(|&guard| holds(guard)).map(|guard| (guard, true)))
}

/// The position of each variant in `names`, by [`Name::index`]. An error has the duplicate's position.
pub(crate) fn positions<N: Name>(
    names: impl IntoIterator<Item = N>,
) -> Result<Vec<Option<usize>>, Fault> {
    let mut positions = vec![None; N::ALL.len()];
    for (at, name) in names.into_iter().enumerate() {
        if positions[name.index()].replace(at).is_some() {
            return Err(Error::Duplicate(name.name()).at(at));
        }
    }
    Ok(positions)
}

/// The variant named `word`, or an error that lists the variants.
#[cfg(feature = "serde")]
pub(crate) fn resolve<N: Name>(word: &str) -> Result<N, Error> {
    N::from_name(word).ok_or_else(|| Error::unknown(word, N::ALL.iter().map(|item| item.name())))
}

/// A variant that is saved as its name, whatever the format and the order of the enum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ByName<N>(pub N);

#[cfg(feature = "serde")]
mod saved {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{ByName, Name, Set, resolve};

    impl<N: Name> Serialize for ByName<N> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.serialize_str(self.0.name())
        }
    }

    impl<'de, N: Name> Deserialize<'de> for ByName<N> {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let word = String::deserialize(deserializer)?;
            resolve(&word).map(Self).map_err(D::Error::custom)
        }
    }

    impl<N: Name> Serialize for Set<N> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            self.iter().map(ByName).collect::<Vec<_>>().serialize(serializer)
        }
    }

    impl<'de, N: Name> Deserialize<'de> for Set<N> {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            Ok(Vec::<ByName<N>>::deserialize(deserializer)?.into_iter().map(|n| n.0).collect())
        }
    }
}
