//! Remembering how far an agent is from the obstacles, so that in the open it need not look for them
//! in every step. This is a cache: it changes no result, and is not saved.

use super::Agent;
use super::orca::wall_range;
use crate::vector::length;
use crate::{Obstacles, Point};

/// A clearing is measured to this many radii beyond the range at which the agent avoids walls.
const SPARE: f32 = 4.0;
/// Beside an obstacle, it is measured again after walking this many radii.
const RETRY: f32 = 3.0;
/// The share of a clearing's radius that is trusted, and what rounding may add to a distance for
/// each unit of a coordinate.
const TRUSTED: f32 = 0.98;
const ROUNDING: f32 = 16.0 * f32::EPSILON;

/// A disc that holds no surface of any obstacle.
#[derive(Clone, Copy, Debug)]
pub(super) struct Clearing {
    centre: Point,
    radius: f32,
}

impl Default for Clearing {
    /// An empty clearing, far from anywhere that an agent can be.
    fn default() -> Self {
        Self { centre: [1e18; 2].into(), radius: 0.0 }
    }
}

impl Clearing {
    /// Whether there is certainly no surface within `range` of `position`.
    #[inline]
    pub fn covers(&self, position: Point, range: f32) -> bool {
        let room = self.radius - range;
        room > 0.0 && (position - self.centre).norm_squared() < room * room
    }

    /// Measures again, if the agent has left the clearing and there may be a new one.
    #[inline]
    pub fn follow(&mut self, agent: &Agent, obstacles: &Obstacles) {
        let range = wall_range(agent, agent.obstacle_horizon);
        let retry = RETRY * agent.radius;
        let has_moved_on = (agent.position - self.centre).norm_squared() > retry * retry;
        if has_moved_on && !self.covers(agent.position, range) {
            *self = Self::measure(agent.position, range + SPARE * agent.radius, obstacles);
        }
    }

    #[inline(never)]
    fn measure(centre: Point, range: f32, obstacles: &Obstacles) -> Self {
        let gap = obstacles.nearest(centre, range).map_or(range, |(gap, _)| gap);
        Self { centre, radius: TRUSTED * gap - ROUNDING * length(centre.coords) }
    }
}
