//! The kinds of destination that an agent can have.

use std::sync::Arc;

use crate::{AgentId, PlacesId, Point};

/// An agent's destination, for [`Navigation::set_target`](crate::Navigation::set_target). A point,
/// an [`AgentId`] or a [`PlacesId`] converts into one.
///
/// ```
/// use ai_navigation::{Agent, Grid, Navigation, Target};
///
/// let mut world = Navigation::new(Grid::new(30, 30)?)?;
/// let guard = world.add(Agent::new([2.0, 2.0], 0.4, 2.0))?;
/// let dog = world.add(Agent::new([9.0, 9.0], 0.3, 4.0))?;
/// let cat = world.add(Agent::new([12.0, 9.0], 0.2, 5.0))?;
/// world.set_target(guard, Target::patrol([[2.0, 2.0], [20.0, 2.0]]))?;
/// world.set_target(dog, Target::Agent(guard))?;
/// world.set_target(cat, Target::away_from(dog, 8.0))?;
/// world.step(6.0);
///
/// let [guard, dog, cat] = [guard, dog, cat].map(|id| world.position(id).unwrap());
/// assert!((dog - guard).norm() < 2.0 && (cat - dog).norm() > 7.5);
/// # Ok::<(), ai_navigation::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[doc(alias = "destination", alias = "goal")]
pub enum Target<const D: usize = 2> {
    /// A point. One that is beside a wall means the nearest position where the agent fits.
    Point(Point<D>),
    /// Another agent, to chase or follow. The follower stops beside it.
    #[doc(alias = "chase", alias = "pursue")]
    Agent(AgentId),
    /// Whichever point of a set is cheapest to reach.
    Nearest(PlacesId),
    /// From 1 to 65,536 points, visited in order. The agent stops at the last.
    Waypoints(Arc<[Point<D>]>),
    /// From 1 to 65,536 points, visited in a loop.
    Patrol(Arc<[Point<D>]>),
    /// Any position at least `distance` from a threat. The agent has arrived while it is that far.
    #[doc(alias = "flee")]
    AwayFrom {
        /// What the agent flees.
        threat: Threat<D>,
        /// The safe distance in a straight line, in world units, from 0 to 1e9.
        distance: f32,
    },
}

/// What an agent flees. A point or an [`AgentId`] converts into one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Threat<const D: usize = 2> {
    /// A fixed position.
    Point(Point<D>),
    /// An agent, wherever it goes.
    Agent(AgentId),
}

impl<const D: usize> Target<D> {
    /// [`Target::Waypoints`] from any points.
    pub fn waypoints(points: impl IntoIterator<Item = impl Into<[f32; D]>>) -> Self {
        Self::Waypoints(points.into_iter().map(|point| Point::from(point.into())).collect())
    }

    /// [`Target::Patrol`] from any points.
    pub fn patrol(points: impl IntoIterator<Item = impl Into<[f32; D]>>) -> Self {
        Self::Patrol(points.into_iter().map(|point| Point::from(point.into())).collect())
    }

    /// [`Target::AwayFrom`] a point or an agent.
    pub fn away_from(threat: impl Into<Threat<D>>, distance: f32) -> Self {
        Self::AwayFrom { threat: threat.into(), distance }
    }
}

impl<P: Into<[f32; D]>, const D: usize> From<P> for Target<D> {
    fn from(point: P) -> Self {
        Self::Point(Point::from(point.into()))
    }
}

impl<const D: usize> From<AgentId> for Target<D> {
    fn from(agent: AgentId) -> Self {
        Self::Agent(agent)
    }
}

impl<const D: usize> From<PlacesId> for Target<D> {
    fn from(places: PlacesId) -> Self {
        Self::Nearest(places)
    }
}

impl<P: Into<[f32; D]>, const D: usize> From<P> for Threat<D> {
    fn from(point: P) -> Self {
        Self::Point(Point::from(point.into()))
    }
}

impl<const D: usize> From<AgentId> for Threat<D> {
    fn from(agent: AgentId) -> Self {
        Self::Agent(agent)
    }
}
