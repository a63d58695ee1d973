//! Why an agent moves as it does.

use std::fmt;

use super::{HalfPlane, Status};
use crate::vector::length;
use crate::{Id, Point, Vector};

/// Why an agent moves as it does.
#[derive(Clone, Debug, PartialEq)]
pub struct Explanation {
    /// How it is getting on.
    pub status: Status,
    /// The free position nearest to its goal.
    pub target: Point,
    /// Its preferred velocity, with any turn for an obstacle or for oncoming traffic.
    pub wanted: Vector,
    /// The nearest that the planes allow, before it is pushed by anyone.
    pub chosen: Vector,
    /// The neighbours that it considers, nearest first.
    pub neighbours: Vec<Id>,
    /// The velocities that obstacles leave it.
    pub obstacle_planes: Vec<HalfPlane>,
    /// The velocities that neighbours leave it. Those that it pushes past have no plane, and an
    /// agent at rest has none.
    pub agent_planes: Vec<HalfPlane>,
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let barring = |planes: &[HalfPlane]| {
            planes.iter().filter(|plane| plane.shortfall(self.wanted) > 0.0).count()
        };
        let (agents, surfaces) = (barring(&self.agent_planes), barring(&self.obstacle_planes));
        let (status, wanted, chosen) = (self.status, length(self.wanted), length(self.chosen));
        write!(f, "{status:?}: wants speed {wanted:.2} and takes {chosen:.2}; ")?;
        write!(f, "in the way: {agents} of {} agents, {surfaces} surfaces", self.neighbours.len())
    }
}
