//! What a game adds to a 2D map: obstacles, areas, links and profiles.

use std::sync::Arc;

use crate::profile::{check_factor, check_kind};
use crate::{Error, Link, LinkId, Obstacle, Profile, ProfileId};

/// A handle to an obstacle of a 2D map. It is never reused for another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ObstacleId(pub(crate) u32);

/// A handle to an area of a 2D map. It is never reused for another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct AreaId(pub(crate) u32);

/// A region of a 2D map with its own cost, for all agents or for some profiles: mud, light or a staff
/// door. It affects which paths are chosen, and not how fast agents walk.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Area {
    /// The region. On a grid it includes every cell that it overlaps.
    pub shape: Obstacle,
    /// The cost multiplier for all agents, from 0.001 to 1e6. Plain ground is 1.
    pub cost: f32,
    /// The kind by which a [`Profile`] prices or forbids the area, below [`KINDS`](crate::KINDS).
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
        super::check_shape(&self.shape)
    }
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
    /// Its id among the walls.
    pub wall: ai_steering::ShapeId,
}

/// A link as it was added to one layer's grid or scene.
#[derive(Clone, Debug)]
pub(super) struct PlacedLink<P> {
    /// Its id in the world.
    pub id: LinkId,
    /// Its id in that grid or scene.
    pub local_id: LinkId,
    pub link: ai_pathing::Link<P>,
}

impl<P: PartialEq> PlacedLink<P> {
    /// How many of the first links are already as wanted. All later ones must be added again, since
    /// ties between paths depend on the order of the links.
    pub fn common_prefix(placed: &[Self], wanted: &[(ai_pathing::Link<P>, LinkId)]) -> usize {
        let pairs = placed.iter().zip(wanted);
        pairs.take_while(|(placed, (link, id))| placed.link == *link && placed.id == *id).count()
    }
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
    /// Each area with its cost multiplier for a profile, or `None` if it is forbidden.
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
        let enabled = self.links.iter().filter(|entry| entry.enabled);
        enabled.filter_map(|&LinkEntry { id, link, .. }| {
            Some((id, Link { cost: link.cost * profile.factor(link.kind)?, ..link }))
        })
    }
}
