//! What a game adds to its map: obstacles, areas and links, and the profiles that price them.

use std::sync::Arc;

use crate::error::{check_distance, check_point, require};
use crate::{Error, LinkId, Obstacle, Point};

/// How many kinds of areas and links there can be. They are numbered from 0.
pub const KINDS: usize = 32;

/// Names an obstacle of one world. It is never used again for another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ObstacleId(pub(crate) u32);

/// Names an area of one world. It is never used again for another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct AreaId(pub(crate) u32);

/// Names a profile of one world. The default is the one that treats every kind alike.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ProfileId(pub(crate) u16);

/// Ground that costs more or less to cross, for everyone or for some: mud, light or a staff door.
/// It guides paths, and does not change an agent's speed.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Area {
    /// Where it is. On a grid it takes in every cell that it overlaps.
    pub shape: Obstacle,
    /// Multiplies the cost of the ground for everyone, from 0.001 to 1e6.
    pub cost: f32,
    /// What a [`Profile`] knows it by, below [`KINDS`].
    pub kind: u8,
}

impl Area {
    /// An area of kind 0 that multiplies everyone's cost.
    pub fn with_cost(shape: Obstacle, cost: f32) -> Self {
        Self { shape, cost, kind: 0 }
    }

    /// An area that matters only to the profiles that name its kind.
    pub fn of_kind(shape: Obstacle, kind: u8) -> Self {
        Self { shape, cost: 1.0, kind }
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        check_factor(self.cost)?;
        check_kind(self.kind)?;
        super::shapes::validate(&self.shape)
    }
}

/// A jump, a ladder or a teleporter. Paths take it when it is the cheapest way.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Link {
    /// Where it is entered.
    pub from: Point,
    /// Where it leads.
    pub to: Point,
    /// What crossing it costs, as a distance on plain ground, from 0 to 1e9.
    pub cost: f32,
    /// Whether it can also be crossed from `to` to `from`.
    pub two_way: bool,
    /// What a [`Profile`] knows it by, below [`KINDS`].
    pub kind: u8,
}

impl Link {
    /// A link of kind 0 that can only be crossed from `from` to `to`.
    pub fn one_way(from: impl Into<[f32; 2]>, to: impl Into<[f32; 2]>, cost: f32) -> Self {
        Self { from: from.into().into(), to: to.into().into(), cost, two_way: false, kind: 0 }
    }

    /// A link of kind 0 that can be crossed in both directions.
    pub fn two_way(from: impl Into<[f32; 2]>, to: impl Into<[f32; 2]>, cost: f32) -> Self {
        Self { two_way: true, ..Self::one_way(from, to, cost) }
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        check_point("a link's end", self.from)?;
        check_point("a link's end", self.to)?;
        check_distance("a link's cost", self.cost)?;
        check_kind(self.kind)
    }
}

/// What each kind of area and link costs some agents, and which they may not use.
///
/// ```
/// use ai_navigation::Profile;
///
/// const LIT: u8 = 1;
/// const STAFF_DOOR: u8 = 2;
/// let thief = Profile::default().cost(LIT, 8.0).forbid(STAFF_DOOR);
/// assert_eq!([0, LIT, STAFF_DOOR].map(|kind| thief.factor(kind)), [Some(1.0), Some(8.0), None]);
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Profile {
    /// Later rules replace earlier ones. `None` forbids the kind.
    rules: Vec<(u8, Option<f32>)>,
}

impl Profile {
    /// The same profile, with the cost of a kind multiplied by `factor`, from 0.001 to 1e6.
    #[must_use]
    pub fn cost(mut self, kind: u8, factor: f32) -> Self {
        self.rules.push((kind, Some(factor)));
        self
    }

    /// The same profile, but its paths never use this kind.
    #[must_use]
    pub fn forbid(mut self, kind: u8) -> Self {
        self.rules.push((kind, None));
        self
    }

    /// What the cost of a kind is multiplied by, or `None` if it is forbidden.
    pub fn factor(&self, kind: u8) -> Option<f32> {
        self.rules.iter().rfind(|rule| rule.0 == kind).map_or(Some(1.0), |rule| rule.1)
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        for &(kind, factor) in &self.rules {
            check_kind(kind)?;
            check_factor(factor.unwrap_or(1.0))?;
        }
        Ok(())
    }
}

fn check_kind(kind: u8) -> Result<(), Error> {
    require(usize::from(kind) < KINDS, "kind", kind.into(), "below 32")
}

fn check_factor(factor: f32) -> Result<(), Error> {
    require((1e-3..=1e6).contains(&factor), "cost", factor, "from 0.001 to 1e6")
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct LinkEntry {
    pub id: LinkId,
    pub link: Link,
    pub enabled: bool,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct ObstacleEntry {
    pub id: ObstacleId,
    pub shape: Arc<Obstacle>,
    /// Its name among the walls.
    pub wall: ai_steering::ShapeId,
}

/// Everything on a map but its terrain. Each list is in the order of its ids.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Features {
    pub obstacles: Vec<ObstacleEntry>,
    pub areas: Vec<(AreaId, Arc<Area>)>,
    pub links: Vec<LinkEntry>,
    pub profiles: Vec<Profile>,
    /// The number of the next obstacle, area or link.
    pub next_id: u32,
}

impl Features {
    pub fn link(&self, id: LinkId) -> Option<&LinkEntry> {
        self.links.binary_search_by_key(&id, |entry| entry.id).ok().map(|at| &self.links[at])
    }

    /// Each area with what it multiplies a profile's cost by, or `None` if it is forbidden.
    pub fn priced_areas(
        &self,
        profile: ProfileId,
    ) -> impl Iterator<Item = (AreaId, &Area, Option<f32>)> {
        let profile = &self.profiles[usize::from(profile.0)];
        self.areas.iter().map(|(id, area)| {
            (*id, &**area, profile.factor(area.kind).map(|factor| factor * area.cost))
        })
    }

    /// The links that a profile may use, at its prices.
    pub fn priced_links(&self, profile: ProfileId) -> impl Iterator<Item = (LinkId, Link)> {
        let profile = &self.profiles[usize::from(profile.0)];
        self.links.iter().filter(|entry| entry.enabled).filter_map(
            |&LinkEntry { id, link, .. }| {
                Some((id, Link { cost: link.cost * profile.factor(link.kind)?, ..link }))
            },
        )
    }
}
