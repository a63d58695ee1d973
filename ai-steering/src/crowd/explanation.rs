//! The data behind one agent's choice of velocity.

use std::fmt;

use super::{HalfPlane, Status};
use crate::vector::length;
use crate::{Id, Point, Vector};

/// The inputs and result of one agent's avoidance, from [`Crowd::explain`](super::Crowd::explain).
#[derive(Clone, Debug, PartialEq)]
pub struct Explanation {
    /// The agent's status.
    pub status: Status,
    /// The nearest position to the goal where the agent fits.
    pub target: Point,
    /// The preferred velocity, including any turn for an obstacle or oncoming traffic.
    #[doc(alias = "preferred velocity")]
    pub wanted: Vector,
    /// The permitted velocity closest to the preferred one, before contacts are resolved.
    pub chosen: Vector,
    /// The neighbours that the agent considers, nearest first.
    pub neighbours: Vec<Id>,
    /// The velocity constraints from obstacles and fences.
    pub obstacle_planes: Vec<HalfPlane>,
    /// The ORCA constraints from neighbours. There is none for a neighbour that the agent pushes
    /// past, and a resting agent has none.
    pub agent_planes: Vec<HalfPlane>,
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let violated = |planes: &[HalfPlane]| {
            planes.iter().filter(|plane| plane.shortfall(self.wanted) > 0.0).count()
        };
        let agents = violated(&self.agent_planes);
        let surfaces = violated(&self.obstacle_planes);
        let status = self.status;
        let wanted = length(self.wanted);
        let chosen = length(self.chosen);
        write!(f, "{status:?}: preferred speed {wanted:.2}, chosen speed {chosen:.2}; ")?;
        write!(
            f,
            "constrained by {agents} of {} neighbours and {surfaces} surfaces",
            self.neighbours.len()
        )
    }
}
