//! Traits: how often a player uses each tactic, among the chances to use it.

mod profile;

use std::sync::Arc;

pub use self::profile::{Estimate, Explanation, Profile};
use crate::Error;
use crate::error::{SHARE, count, within};
use crate::saved::saved;

/// The most traits and groups, and the most situations.
pub const MAX_TRAITS: usize = 1024;

/// A tactic whose frequency is learnt, or a group of them.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Trait {
    /// What profiles keep it under.
    pub name: String,
    /// What is assumed before anything is seen, from 0 to 1.
    pub prior: f32,
    /// How far each observation moves it, once the first few have moved it further. At 0.2 a change
    /// of habit shows within ten observations; 0.05 is steadier and four times as slow.
    pub rate: f32,
    /// For a group: traits declared before it, each with a weight. A group is their weighted mean,
    /// and is not observed itself.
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

/// A handle to a trait or a group. It also works on other [`Traits`] that have the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TraitId(Handle);

/// A handle to a situation. It also works on other [`Traits`] that have the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SituationId(Handle);

/// A position in a list of names, and a hash by which to find the name in another list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Handle(usize, u64);

#[derive(Debug, Default, PartialEq)]
struct Names(Vec<u64>);

impl Names {
    /// FNV-1a.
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
        let (hash, unknown) = (Self::hash(name), || Error::Invalid {
            item: name.into(),
            cause: "has not been declared",
        });
        self.find(Handle(0, hash)).map(|index| Handle(index, hash)).ok_or_else(unknown)
    }

    #[inline]
    fn find(&self, Handle(index, hash): Handle) -> Option<usize> {
        if self.0.get(index) == Some(&hash) {
            Some(index)
        } else {
            self.0.iter().position(|&own| own == hash)
        }
    }
}

#[derive(Debug, PartialEq)]
struct Definition {
    traits: Vec<Trait>,
    situations: Vec<String>,
    trait_names: Names,
    situation_names: Names,
    /// For each trait or group, the observed traits under it and their shares, which sum to 1.
    leaves: Vec<Vec<(usize, f32)>>,
}

/// What a game learns about its players. One is shared by every [`Profile`].
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(try_from = "Declared", into = "Declared")
)]
pub struct Traits(Arc<Definition>);

impl Traits {
    /// Checks the traits and the names of the situations in which they are also kept apart, such
    /// as `winning` and `losing`.
    pub fn new(
        traits: impl IntoIterator<Item = Trait>,
        situations: &[&str],
    ) -> Result<Self, Error> {
        let traits: Vec<Trait> = traits.into_iter().take(MAX_TRAITS + 1).collect();
        count("the number of traits", traits.len(), 0..=MAX_TRAITS)?;
        count("the number of situations", situations.len(), 0..=MAX_TRAITS)?;
        let (mut trait_names, mut situation_names) = (Names::default(), Names::default());
        situations.iter().try_for_each(|name| situation_names.add(name))?;
        let mut leaves: Vec<Vec<(usize, f32)>> = Vec::new();
        for (index, own) in traits.iter().enumerate() {
            let refuse =
                |cause: &'static str| move |_| Error::Invalid { item: own.name.clone(), cause };
            within("", own.prior, SHARE).map_err(refuse("needs a prior from 0 to 1"))?;
            within("", own.rate, 1e-4..=1.0).map_err(refuse("needs a rate from 0.0001 to 1"))?;
            let mut shares = vec![0.0; index + 1];
            shares[index] = f32::from(own.children.is_empty());
            let total: f32 = own.children.iter().map(|child| child.1).sum();
            for (child, weight) in &own.children {
                within("", *weight, 1e-6..=1e6)
                    .map_err(refuse("needs weights from 0.000001 to 1,000,000"))?;
                leaves[trait_names.handle(child)?.0]
                    .iter()
                    .for_each(|&(leaf, share)| shares[leaf] += share * weight / total);
            }
            leaves.push(shares.into_iter().enumerate().filter(|leaf| leaf.1 > 0.0).collect());
            trait_names.add(&own.name)?;
        }
        let situations = situations.iter().map(|&name| name.into()).collect();
        Ok(Self(Arc::new(Definition { traits, situations, trait_names, situation_names, leaves })))
    }

    /// The trait or group of this name.
    pub fn id(&self, name: &str) -> Result<TraitId, Error> {
        self.0.trait_names.handle(name).map(TraitId)
    }

    /// The situation of this name.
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
