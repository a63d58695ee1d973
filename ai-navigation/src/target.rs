//! Where an agent can be sent.

use std::sync::Arc;

use crate::{AgentId, PlacesId, Point};

/// Where an agent is sent. A point, an [`AgentId`] or a [`PlacesId`] converts into one.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Target {
    /// A point. One that is beside a wall means the nearest position where the agent fits.
    Point(Point),
    /// Another agent, which it follows and stops beside.
    Agent(AgentId),
    /// Whichever of some places is cheapest to reach.
    Nearest(PlacesId),
    /// Points in turn. It stops at the last.
    Waypoints(Arc<[Point]>),
    /// Points in turn, again and again.
    Patrol(Arc<[Point]>),
    /// Anywhere that is at least `distance` from a threat. It has arrived while it is that far.
    AwayFrom {
        /// What it flees.
        threat: Threat,
        /// In a straight line, in world units.
        distance: f32,
    },
}

/// What an agent flees. A point or an [`AgentId`] converts into one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Threat {
    /// A place.
    Point(Point),
    /// An agent, wherever it goes.
    Agent(AgentId),
}

impl Target {
    /// [`Target::Waypoints`] from any points.
    pub fn waypoints(points: impl IntoIterator<Item = impl Into<[f32; 2]>>) -> Self {
        Self::Waypoints(points.into_iter().map(|point| point.into().into()).collect())
    }

    /// [`Target::Patrol`] from any points.
    pub fn patrol(points: impl IntoIterator<Item = impl Into<[f32; 2]>>) -> Self {
        Self::Patrol(points.into_iter().map(|point| point.into().into()).collect())
    }

    /// [`Target::AwayFrom`] a point or an agent.
    pub fn away_from(threat: impl Into<Threat>, distance: f32) -> Self {
        Self::AwayFrom { threat: threat.into(), distance }
    }
}

impl<P: Into<[f32; 2]>> From<P> for Target {
    fn from(point: P) -> Self {
        Self::Point(point.into().into())
    }
}

impl From<AgentId> for Target {
    fn from(agent: AgentId) -> Self {
        Self::Agent(agent)
    }
}

impl From<PlacesId> for Target {
    fn from(places: PlacesId) -> Self {
        Self::Nearest(places)
    }
}

impl<P: Into<[f32; 2]>> From<P> for Threat {
    fn from(point: P) -> Self {
        Self::Point(point.into().into())
    }
}

impl From<AgentId> for Threat {
    fn from(agent: AgentId) -> Self {
        Self::Agent(agent)
    }
}
