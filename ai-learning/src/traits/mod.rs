//! Player modelling (Houlette, "Player Modeling for Adaptive Games", 2003).
//!
//! A *trait* is how often the player uses a tactic when they have the chance. Each trait is an
//! exponential moving average of observations from 0 to 1. Traits can be combined into a hierarchy
//! of weighted groups, and tracked separately in *situations* such as winning and losing.
//!
//! Declare the [`Traits`] once, and keep one [`Profile`] for each player.
//!
//! ```
//! use ai_learning::traits::{Profile, Trait, Traits};
//!
//! let traits = Traits::new([Trait::new("snipes")], &[])?;
//! let snipes = traits.id("snipes")?;
//! let mut player = Profile::new(&traits);
//! for took_the_chance in [true, true, false, true] {
//!     player.observe(snipes, took_the_chance)?;
//! }
//! assert!((player.get(snipes).value - 0.7).abs() < 0.01);
//! # Ok::<(), ai_learning::Error>(())
//! ```

mod profile;

use std::sync::Arc;

pub use self::profile::{Estimate, Explanation, Profile};
use crate::Error;
use crate::error::{UNIT_INTERVAL, count, within};
use crate::saved::saved;

/// The maximum number of traits and groups together, and also of situations.
pub const MAX_TRAITS: usize = 1024;

/// The declaration of a trait, or of a group of traits.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Trait {
    /// A unique name. Saved profiles are matched by name.
    pub name: String,
    /// The value before any observation. From 0 to 1. The default is 0.5.
    pub prior: f32,
    /// The learning rate of the moving average. From 0.0001 to 1. The first few observations use a
    /// higher rate. At the default of 0.2, a change of habit shows within ten observations; 0.05 is
    /// steadier and four times as slow.
    #[doc(alias = "learning rate")]
    pub rate: f32,
    /// For a group: the names of earlier traits, each with a weight from 1e-6 to 1e6. A group is
    /// their weighted mean, and cannot be observed directly. The default is empty.
    pub children: Vec<(String, f32)>,
}

impl Trait {
    /// A trait with a prior of 0.5 and a rate of 0.2.
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), prior: 0.5, rate: 0.2, children: Vec::new() }
    }

    /// A group of traits or of other groups.
    pub fn group(name: &str, children: &[(&str, f32)]) -> Self {
        Self {
            children: children.iter().map(|&(child, weight)| (child.into(), weight)).collect(),
            ..Self::new(name)
        }
    }
}

/// A handle to a trait or a group. It also works with other [`Traits`] that declare the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TraitId(Handle);

/// A handle to a situation. It also works with other [`Traits`] that declare the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SituationId(Handle);

/// Refers to a name in a list of names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Handle {
    /// The name's index in the list that the handle came from.
    index: usize,
    /// The name's hash, which finds it in another list.
    hash: u64,
}

#[derive(Debug, Default, PartialEq)]
struct Names(Vec<u64>);

impl Names {
    /// The 64-bit FNV-1a hash, which is the same on every platform.
    fn hash(name: &str) -> u64 {
        name.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
        })
    }

    fn add(&mut self, name: &str) -> Result<(), Error> {
        if self.handle(name).is_ok() {
            return Err(Error::Invalid { item: name.into(), cause: "is declared twice" });
        }
        self.0.push(Self::hash(name));
        Ok(())
    }

    fn handle(&self, name: &str) -> Result<Handle, Error> {
        let hash = Self::hash(name);
        match self.find(Handle { index: 0, hash }) {
            Some(index) => Ok(Handle { index, hash }),
            None => Err(Error::Invalid { item: name.into(), cause: "has not been declared" }),
        }
    }

    #[inline]
    fn find(&self, Handle { index, hash }: Handle) -> Option<usize> {
        if self.0.get(index) == Some(&hash) {
            Some(index)
        } else {
            self.0.iter().position(|&other| other == hash)
        }
    }
}

#[derive(Debug, PartialEq)]
struct Definition {
    traits: Vec<Trait>,
    situations: Vec<String>,
    trait_names: Names,
    situation_names: Names,
    /// For each trait or group: the observable traits under it, with weights that sum to 1.
    leaves: Vec<Vec<(usize, f32)>>,
}

/// The traits and situations that a game tracks. It is cheap to clone, and every [`Profile`] shares
/// it.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(try_from = "Declared", into = "Declared")
)]
pub struct Traits(Arc<Definition>);

impl Traits {
    /// Declares the traits, and the situations in which they are also tracked separately, such as
    /// `winning` and `losing`.
    ///
    /// # Errors
    /// [`Error::Invalid`] names an item that is declared twice, has a value out of range, or is
    /// used by a group before it is declared. [`Error::Count`] if there are over [`MAX_TRAITS`].
    pub fn new(
        traits: impl IntoIterator<Item = Trait>,
        situations: &[&str],
    ) -> Result<Self, Error> {
        let traits: Vec<Trait> = traits.into_iter().take(MAX_TRAITS + 1).collect();
        count("the number of traits", traits.len(), 0..=MAX_TRAITS)?;
        count("the number of situations", situations.len(), 0..=MAX_TRAITS)?;
        let mut trait_names = Names::default();
        let mut situation_names = Names::default();
        for name in situations {
            situation_names.add(name)?;
        }
        let mut leaves: Vec<Vec<(usize, f32)>> = Vec::new();
        for (index, declared) in traits.iter().enumerate() {
            let invalid = |cause: &'static str| {
                move |_| Error::Invalid { item: declared.name.clone(), cause }
            };
            within("", declared.prior, UNIT_INTERVAL)
                .map_err(invalid("needs a prior from 0 to 1"))?;
            within("", declared.rate, 1e-4..=1.0)
                .map_err(invalid("needs a rate from 0.0001 to 1"))?;
            let mut shares = vec![0.0; index + 1];
            shares[index] = f32::from(declared.children.is_empty());
            let total: f32 = declared.children.iter().map(|child| child.1).sum();
            for (child, weight) in &declared.children {
                within("", *weight, 1e-6..=1e6)
                    .map_err(invalid("needs weights from 0.000001 to 1,000,000"))?;
                for &(leaf, share) in &leaves[trait_names.handle(child)?.index] {
                    shares[leaf] += share * weight / total;
                }
            }
            leaves.push(shares.into_iter().enumerate().filter(|leaf| leaf.1 > 0.0).collect());
            trait_names.add(&declared.name)?;
        }
        let situations = situations.iter().map(|&name| name.into()).collect();
        Ok(Self(Arc::new(Definition { traits, situations, trait_names, situation_names, leaves })))
    }

    /// The handle of the trait or group with this name.
    ///
    /// # Errors
    /// [`Error::Invalid`] if there is none.
    pub fn id(&self, name: &str) -> Result<TraitId, Error> {
        self.0.trait_names.handle(name).map(TraitId)
    }

    /// The handle of the situation with this name.
    ///
    /// # Errors
    /// [`Error::Invalid`] if there is none.
    pub fn situation(&self, name: &str) -> Result<SituationId, Error> {
        self.0.situation_names.handle(name).map(SituationId)
    }
}

#[cfg(feature = "serde")]
#[derive(serde::Serialize, serde::Deserialize)]
enum Declared {
    V1 { traits: Vec<Trait>, situations: Vec<String> },
}

#[cfg(feature = "serde")]
impl From<Traits> for Declared {
    fn from(traits: Traits) -> Self {
        Self::V1 { traits: traits.0.traits.clone(), situations: traits.0.situations.clone() }
    }
}

#[cfg(feature = "serde")]
impl TryFrom<Declared> for Traits {
    type Error = Error;

    fn try_from(Declared::V1 { traits, situations }: Declared) -> Result<Self, Error> {
        Self::new(traits, &situations.iter().map(String::as_str).collect::<Vec<_>>())
    }
}

saved!(Profile { traits: Traits, averages: Vec<profile::Average> });
