//! The game's own checks on walking. They measure positions, and do not ask navigation how it is
//! getting on.

use ai_navigation::Point;
use serde::{Deserialize, Serialize};

use super::land::to_edge;
use super::{Colony, RADIUS};

/// Getting this much nearer than ever before is progress.
const PROGRESS: f32 = 4.0;
/// Ticks with no progress after which an alien is delayed, held up, and stuck.
const DELAYED: u32 = 10;
const HELD_UP: u32 = 30;
const STUCK: u32 = 300;

/// The progress of a walk.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Walk {
    /// Whether it had a route in the last tick.
    planned: bool,
    /// The least distance that has been left to go.
    best: f32,
    /// Ticks since the last progress.
    pub stalled: u32,
}

impl Colony {
    /// Counts an order as stuck once it has got no nearer to `end` for 10 seconds.
    pub(super) fn watch_progress(&mut self, index: usize, end: Point) {
        let alien = &mut self.aliens[index];
        let route = self.navigation.route(alien.body);
        // A crowd may have carried it past some corners.
        let is_held_up = alien.walk.stalled > DELAYED;
        let is_open =
            |&to: &Point| !self.land.blockers().any(|site| site.meets(alien.position, to));
        let passed = if is_held_up { route.iter().rposition(is_open).unwrap_or(0) } else { 0 };
        let mut left = 0.0;
        let mut from = alien.position;
        for &corner in route[passed..].iter().chain([&end]) {
            left += (corner - from).norm();
            from = corner;
        }

        let walk = &mut alien.walk;
        let was_planned = std::mem::replace(&mut walk.planned, !route.is_empty());
        // A way out of a hold-up is not progress until it has led further than before.
        if !was_planned && walk.stalled < HELD_UP {
            walk.best = left;
        }
        if left < walk.best - PROGRESS {
            walk.best = left;
            walk.stalled = 0;
        } else {
            walk.stalled = walk.stalled.saturating_add(1);
            if walk.stalled == STUCK {
                self.count_stuck_order();
            }
        }
    }

    pub(super) fn count_stuck_order(&mut self) {
        self.tally.orders_stuck = self.tally.orders_stuck.saturating_add(1);
    }

    /// Checks against the land itself that nobody has entered an obstacle.
    pub(super) fn count_intrusions(&mut self) {
        for alien in self.aliens.iter().filter(|alien| alien.position != alien.previous) {
            let intrudes = to_edge(alien.position) < 0.9 * RADIUS
                || self.land.blockers().any(|site| site.covers(alien.position, 0.9 * RADIUS));
            let count = &mut self.tally.obstacle_intrusions;
            *count = count.saturating_add(intrudes.into());
        }
    }
}
