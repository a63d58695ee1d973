//! An agent's id, settings and status.

use std::fmt;

use ai_steering::crowd;

use crate::error::{check_point, check_size, require};
use crate::geometry::{flat, lift};
use crate::{Avoidance, Error, Point, ProfileId, Vector};

/// The highest [`Avoidance::priority`] of an agent; the lowest is its negative. The rest of the
/// range of an `i8` is used for right of way at narrow passages.
pub const MAX_PRIORITY: i8 = 40;

/// A handle to an agent of one [`Navigation`](crate::Navigation). It has a generation, so the
/// handle of a removed agent never refers to a later agent in the same slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct AgentId(pub(crate) ai_steering::Id);

impl AgentId {
    /// A small index that no other current agent has, for indexing data of your own.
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

/// The settings of an agent: a disc on a 2D map, or an upright cylinder on a navigation mesh.
/// Lengths are in the map's world units. Start from [`Agent::new`].
///
/// ```
/// use ai_navigation::{Agent, Avoidance};
///
/// let avoidance = Avoidance { priority: 5, ..Avoidance::default() };
/// let tank = Agent { speed: 2.0, avoidance, ..Agent::new([4.0, 7.0], 1.5, 3.0) };
/// assert_eq!(tank.horizon, 2.5);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Agent<const D: usize = 2> {
    /// The centre of the disc. In 3D it is at the agent's feet.
    pub position: Point<D>,
    /// From 1e-6 to 1e6. On a grid it is at most 24 cells, and on a navigation mesh at most the
    /// radius of the largest agent size that was baked.
    pub radius: f32,
    /// The preferred speed, in units a second, from 0 to `max_speed`. The default is `max_speed`.
    pub speed: f32,
    /// The top speed, used to dodge or to catch up with a formation, in units a second, from 0 to
    /// 1e6. With 0 the agent cannot move or be pushed.
    pub max_speed: f32,
    /// ORCA's time horizon: how many seconds ahead the agent avoids others, from 1e-6 to 1e6. Longer
    /// is smoother and more cautious. The default is the time that it takes to walk five radii.
    pub horizon: f32,
    /// The agent's area costs and forbidden areas. By default every area is allowed.
    pub profile: ProfileId,
    /// Whether the agent waits at each off-mesh link until the game calls
    /// [`finish_link`](crate::Navigation::finish_link). The default is `false`.
    pub manual_links: bool,
    /// The avoidance layers, priority, acceleration limit and turn rate.
    pub avoidance: Avoidance,
    /// On a navigation mesh, the height of the body, from 1e-6 to that of the tallest size baked.
    /// The agent uses the narrowest size that is wide and tall enough. The default, `None`, is the
    /// height of the narrowest size that is wide enough. It must be `None` on a 2D map.
    pub height: Option<f32>,
    /// On a navigation mesh, the speed at which the agent moves along an off-mesh link, in units a
    /// second, from 1e-6 to 1e6. With the default, `None`, it crosses in one step. It has no effect
    /// with `manual_links`, and must be `None` on a 2D map.
    pub link_speed: Option<f32>,
}

impl<const D: usize> Agent<D> {
    /// An agent that walks at its top speed. The other defaults follow from its radius and speed,
    /// so it behaves alike in metres and in pixels.
    pub fn new(position: impl Into<[f32; D]>, radius: f32, max_speed: f32) -> Self {
        let position = Point::from(position.into());
        Self {
            position,
            radius,
            speed: max_speed,
            max_speed,
            horizon: crowd::Agent::new(flat(position), radius, max_speed).horizon,
            profile: ProfileId::default(),
            manual_links: false,
            avoidance: Avoidance::default(),
            height: None,
            link_speed: None,
        }
    }

    /// The agent as the crowd sees it.
    pub(crate) fn body(&self) -> crowd::Agent {
        let body = crowd::Agent::new(flat(self.position), self.radius, self.max_speed);
        crowd::Agent { speed: self.speed, horizon: self.horizon, ..body }
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        self.body().validate()?;
        check_point("position", self.position)?;
        self.avoidance.validate()?;
        for (name, value) in [("height", self.height), ("link_speed", self.link_speed)] {
            match value {
                Some(_) if D == 2 => return Err(Error::NotAMesh(name)),
                Some(value) => check_size(name, value)?,
                None => {}
            }
        }
        let priority = self.avoidance.priority;
        let is_in_range = (-MAX_PRIORITY..=MAX_PRIORITY).contains(&priority);
        require(is_in_range, "priority", priority.into(), "from -40 to 40")
    }
}

/// The third dimension of an agent, which the crowd does not have. A 2D world has none of these.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Footing {
    /// Where the agent's feet are. Between steps its x and z are those of the body in the crowd.
    pub point: Point<3>,
    /// `point` with its polygon. `None` on a link, or if the mesh has no ground for the agent.
    #[cfg(feature = "navmesh")]
    pub on_mesh: Option<ai_navmesh::Position>,
    pub velocity: Vector<3>,
    pub height: Option<f32>,
    pub link_speed: Option<f32>,
}

/// The position of the agent in `slot`, whose body is `body`.
#[inline]
pub(crate) fn position_of<const D: usize>(
    body: &crowd::Agent,
    footings: &[Footing],
    slot: usize,
) -> Point<D> {
    lift(body.position, if D == 2 { 0.0 } else { footings[slot].point.y })
}

/// An agent's progress toward its target.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Status {
    /// The agent has no target.
    #[default]
    Idle,
    /// The agent is on its way, or waiting for its turn at a narrow passage.
    Moving,
    /// The agent has stopped at its target, or beside other agents that have taken the spot. It sets
    /// out again if the target moves or it is pushed away.
    Arrived,
    /// No path leads to the target. The agent follows a partial path to the nearest reachable point,
    /// and resumes when an edit opens a path.
    Blocked,
    /// The agent has a path, but other agents have kept it from making progress for as long as
    /// walking 60 radii takes. It keeps trying.
    Stuck,
    /// The agent waits for the game to call [`finish_link`](crate::Navigation::finish_link), or is
    /// crossing a link at its [`link_speed`](Agent::link_speed).
    AtLink,
}
