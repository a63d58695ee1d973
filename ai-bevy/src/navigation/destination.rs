//! Where an agent is sent, and its progress.

use std::sync::Arc;

use ai_navigation::{PlacesId, Status};
use bevy_ecs::entity::MapEntities;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;

/// Where an agent can be sent, in world space. A `Vec3`, an `Entity` or a [`PlacesId`] converts into
/// one.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum NavTarget {
    /// A point. If the agent does not fit there, the nearest position where it does.
    Point(Vec3),
    /// Any entity that has a `Transform`, wherever it goes. The agent stops beside another agent.
    Entity(Entity),
    /// Whichever of a set of places is cheapest to reach; see `Navigation::add_places`.
    Nearest(PlacesId),
    /// Points in turn. The agent stops at the last.
    Waypoints(Arc<[Vec3]>),
    /// Points in turn, for ever.
    Patrol(Arc<[Vec3]>),
    /// Anywhere that is at least this distance from a point.
    AwayFromPoint(Vec3, f32),
    /// Anywhere that is at least this distance from an entity that has a `Transform`.
    AwayFromEntity(Entity, f32),
}

impl NavTarget {
    /// [`NavTarget::Waypoints`] from any list of points.
    pub fn waypoints(points: impl IntoIterator<Item = Vec3>) -> Self {
        Self::Waypoints(points.into_iter().collect())
    }

    /// [`NavTarget::Patrol`] from any list of points.
    pub fn patrol(points: impl IntoIterator<Item = Vec3>) -> Self {
        Self::Patrol(points.into_iter().collect())
    }

    /// The entity that is chased or fled from.
    pub(super) fn entity(&self) -> Option<Entity> {
        match *self {
            Self::Entity(entity) | Self::AwayFromEntity(entity, _) => Some(entity),
            _ => None,
        }
    }
}

impl From<Vec3> for NavTarget {
    fn from(point: Vec3) -> Self {
        Self::Point(point)
    }
}

impl From<Entity> for NavTarget {
    fn from(entity: Entity) -> Self {
        Self::Entity(entity)
    }
}

impl From<PlacesId> for NavTarget {
    fn from(places: PlacesId) -> Self {
        Self::Nearest(places)
    }
}

impl MapEntities for NavTarget {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        if let Self::Entity(entity) | Self::AwayFromEntity(entity, _) = self {
            *entity = mapper.get_mapped(*entity);
        }
    }
}

/// A [`NavAgent`](super::NavAgent)'s target and status. The default is idle.
///
/// Orders take effect in the next [`AiSystems::Move`](crate::AiSystems::Move), but the status changes
/// at once. An action can therefore give its order and then test for arrival, without seeing the
/// arrival at an earlier target:
///
/// ```
/// use ai_bevy::prelude::*;
///
/// /// Call this on every tick, until it returns true.
/// fn walk_to(destination: &mut Destination, point: bevy_math::Vec3) -> bool {
///     destination.set(point);
///     destination.status() == NavStatus::Arrived
/// }
/// ```
#[derive(Component, Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[doc(alias = "goal")]
pub struct Destination {
    #[entities]
    pub(super) target: Option<NavTarget>,
    pub(super) within: f32,
    pub(super) status: Status,
    /// Whether the order has yet to be passed on.
    pub(super) is_new: bool,
    pub(super) finishes_link: bool,
}

impl Default for Destination {
    fn default() -> Self {
        Self { target: None, within: 0.0, status: Status::Idle, is_new: true, finishes_link: false }
    }
}

impl Destination {
    /// A destination with a target, to spawn or to insert.
    pub fn new(target: impl Into<NavTarget>) -> Self {
        let mut destination = Self::default();
        destination.set(target);
        destination
    }

    /// Sends the agent to a target. It is cheap to call on every tick: the same target changes
    /// nothing, and for a point that has moved the agent keeps its path until it has a new one.
    pub fn set(&mut self, target: impl Into<NavTarget>) {
        self.set_within(target, 0.0);
    }

    /// Like [`set`](Self::set), but the agent stops once its centre is `within` this distance of the
    /// target, with no wall between them.
    pub fn set_within(&mut self, target: impl Into<NavTarget>, within: f32) {
        let target = Some(target.into());
        if target != self.target || within != self.within {
            self.target = target;
            self.within = within;
            self.give_order(Status::Moving);
        }
    }

    /// Makes the agent idle. An idle agent still makes way for others.
    pub fn stop(&mut self) {
        self.target = None;
        self.give_order(Status::Idle);
    }

    /// Puts an agent with [`manual_links`](super::NavAgent::manual_links) at the exit of the link where
    /// it waits, and sends it on. Does nothing unless the status is [`Status::AtLink`].
    pub fn finish_link(&mut self) {
        self.finishes_link = self.status == Status::AtLink;
    }

    /// The target. It becomes `None` if the agent is given an order directly through
    /// [`NavWorld::navigation`](super::NavWorld::navigation).
    pub fn target(&self) -> Option<&NavTarget> {
        self.target.as_ref()
    }

    /// The agent's progress. It is idle if the target is invalid, or is an entity that is gone.
    pub fn status(&self) -> Status {
        self.status
    }

    fn give_order(&mut self, status: Status) {
        self.is_new = true;
        // An agent finishes crossing a link before it follows a new order.
        if self.status != Status::AtLink {
            self.status = status;
        }
    }
}
