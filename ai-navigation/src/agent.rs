//! What a game says about an agent, and what it is told.

use std::fmt;

use ai_steering::crowd;

use crate::error::require;
use crate::{Avoidance, Error, Point, ProfileId};

/// The highest [`Avoidance::priority`] of an agent; the lowest is its negative. The levels between
/// are used for taking turns at narrow passages.
pub const MAX_PRIORITY: i8 = 40;

/// Names an agent of one [`Navigation`](crate::Navigation). Once the agent is removed the id names
/// nobody, even when another takes its slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct AgentId(pub(crate) ai_steering::Id);

impl AgentId {
    /// A small number that no other present agent has, for indexing data of your own.
    #[inline]
    pub fn slot(self) -> usize {
        self.0.slot()
    }
}

impl fmt::Display for AgentId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "agent {}", self.slot())
    }
}

/// A disc that navigates. Lengths are in the map's world units. Start from [`Agent::new`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Agent {
    /// Where it is.
    pub position: Point,
    /// Its size, from 1e-6 to 1e6, and on a grid at most 24 cells.
    pub radius: f32,
    /// The speed at which it prefers to walk, in units a second, from 0 to `max_speed`.
    pub speed: f32,
    /// The speed at which it may dodge or catch up. With 0 it is fixed.
    pub max_speed: f32,
    /// The seconds ahead for which it avoids others. Longer is smoother and more timid.
    pub horizon: f32,
    /// What each kind of area costs it, and which it may not enter.
    pub profile: ProfileId,
    /// Whether it stops at a link for the game to take it across. By default it crosses in one step.
    pub manual_links: bool,
    /// Its avoidance layers, priority, acceleration limit and turn rate.
    pub avoidance: Avoidance,
}

impl Agent {
    /// An agent that walks at its top speed. Everything else follows from its radius and speed, so
    /// it behaves alike at any scale.
    pub fn new(position: impl Into<[f32; 2]>, radius: f32, max_speed: f32) -> Self {
        let body = crowd::Agent::new(position, radius, max_speed);
        Self {
            position: body.position,
            radius,
            speed: max_speed,
            max_speed,
            horizon: body.horizon,
            profile: ProfileId::default(),
            manual_links: false,
            avoidance: Avoidance::default(),
        }
    }

    pub(crate) fn body(&self) -> crowd::Agent {
        let body = crowd::Agent::new(self.position, self.radius, self.max_speed);
        crowd::Agent { speed: self.speed, horizon: self.horizon, ..body }
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        self.body().validate()?;
        self.avoidance.validate()?;
        let priority = self.avoidance.priority;
        let is_in_range = (-MAX_PRIORITY..=MAX_PRIORITY).contains(&priority);
        require(is_in_range, "priority", priority.into(), "from -40 to 40")
    }
}

/// How an agent is getting on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Status {
    /// It has no target.
    #[default]
    Idle,
    /// It is on its way, or waiting for its turn at a narrow passage.
    Moving,
    /// It has stopped at its target, or in a group round it. It sets out again if the target moves
    /// or it is pushed away.
    Arrived,
    /// No path leads to its target. It goes to the nearest point that it can reach, and resumes when
    /// a way opens.
    Blocked,
    /// It has a path, but other agents have long kept it from making progress.
    Stuck,
    /// It waits for the game to call [`finish_link`](crate::Navigation::finish_link).
    AtLink,
}
