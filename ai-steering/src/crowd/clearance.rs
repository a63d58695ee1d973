//! A cache of each agent's distance to the obstacles, which lets an agent in open ground skip
//! obstacle queries. It affects no result, and is not saved.

use super::Agent;
use super::orca::wall_range;
use crate::vector::length;
use crate::{Obstacles, Point};

/// Clearance is measured to this many radii beyond the range at which the agent avoids walls.
const EXTRA_RANGE: f32 = 4.0;
/// Next to an obstacle, clearance is measured again after the agent moves this many radii.
const RETRY_DISTANCE: f32 = 3.0;
/// The fraction of the measured distance that is used, as a safety margin.
const SAFETY_FACTOR: f32 = 0.98;
/// A bound on the rounding error of a distance, for each unit of distance from the origin.
const ROUNDING: f32 = 16.0 * f32::EPSILON;

/// A disc that contains no obstacle surface.
#[derive(Clone, Copy, Debug)]
pub(super) struct Clearance {
    centre: Point,
    radius: f32,
}

impl Default for Clearance {
    /// An empty disc, far from any valid position.
    fn default() -> Self {
        Self { centre: [1e18; 2].into(), radius: 0.0 }
    }
}

impl Clearance {
    /// Whether there is certainly no surface within `range` of `position`.
    #[inline]
    pub fn covers(&self, position: Point, range: f32) -> bool {
        let room = self.radius - range;
        room > 0.0 && (position - self.centre).norm_squared() < room * room
    }

    /// Measures again if the agent has left the disc and has moved far enough for that to help.
    #[inline]
    pub fn follow(&mut self, agent: &Agent, obstacles: &Obstacles) {
        let range = wall_range(agent, agent.obstacle_horizon);
        let retry = RETRY_DISTANCE * agent.radius;
        let has_moved_on = (agent.position - self.centre).norm_squared() > retry * retry;
        if has_moved_on && !self.covers(agent.position, range) {
            *self = Self::measure(agent.position, range + EXTRA_RANGE * agent.radius, obstacles);
        }
    }

    #[inline(never)]
    fn measure(centre: Point, range: f32, obstacles: &Obstacles) -> Self {
        let gap = obstacles.nearest(centre, range).map_or(range, |(gap, _)| gap);
        Self { centre, radius: SAFETY_FACTOR * gap - ROUNDING * length(centre.coords) }
    }
}
