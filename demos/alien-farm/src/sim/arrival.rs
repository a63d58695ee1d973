//! The last steps of a walk, among aliens who stand at their work.

use ai_steering::Point;

use super::{Aim, Colony, DT, RADIUS, State, Target};

/// The end of a walk counts as reached from this far.
const REACH: f32 = 5.0;
/// Those who stand at a wall leave this much between their middles.
const ELBOW_ROOM: f32 = 3.0 * RADIUS;

impl Colony {
    /// Where those who are not walking stand.
    pub(super) fn standing(&self) -> impl Iterator<Item = Point> + Clone {
        let still = self.aliens.iter().filter(|alien| alien.state() != State::Moving);
        still.map(|alien| alien.position)
    }

    /// The point to make for on the last leg. Near a wall, that is the nearest free place along it.
    pub(super) fn end_for(&self, index: usize, aim: Aim) -> Point {
        let here = self.aliens[index].position;
        let site = match aim {
            Aim::Wall(site) if site.covers(here, 7.0 * RADIUS) => site,
            _ => return aim.end(here),
        };
        let beside: Vec<_> = self.standing().filter(|&at| site.covers(at, 3.0 * RADIUS)).collect();
        let is_free = |door: &Point| beside.iter().all(|at| (at - door).norm() > ELBOW_ROOM);
        nearest(site.doors(24).filter(is_free), here).unwrap_or(aim.end(here))
    }

    pub(super) fn has_arrived(&self, index: usize, target: Target, aim: Aim) -> bool {
        let alien = &self.aliens[index];
        let end = aim.end(alien.position);
        let (distance, held_up) = ((end - alien.position).norm(), alien.walk.stalled as f32 * DT);
        // A spot on which another stands cannot be reached, so the walk ends as near as it can.
        let is_errand_to_wall = matches!((target, aim), (Target::Site(_), Aim::Wall(_)));
        distance < REACH
            || !is_errand_to_wall
                && held_up > 0.5
                && distance < RADIUS * (1.0 + 3.0 * held_up)
                && self.standing().any(|at| (at - end).norm() < 2.5 * RADIUS)
    }
}

fn nearest(points: impl Iterator<Item = Point>, to: Point) -> Option<Point> {
    points.min_by(|a, b| (a - to).norm_squared().total_cmp(&(b - to).norm_squared()))
}
