//! The preferred velocity: along the course, and to the right of oncoming traffic.
//!
//! Plain ORCA stops when two agents meet head on. An agent therefore turns right for oncoming
//! traffic, and turns further as it stalls. The agents behind it copy most of its turn, which forms
//! lanes in a corridor and a roundabout at a crossing. No agent turns for a queue that is merely
//! slow, so a crowd keeps facing its doorway or goal.

use super::HalfPlane;
use super::detour::Course;
use super::member::{Member, Mode};
use super::sense::Traffic;
use crate::Vector;
use crate::vector::turned;

/// The turn for oncoming traffic, in radians.
const TURN: f32 = 0.35;
/// The additional turn of a fully stalled agent, in radians.
const STALLED_TURN: f32 = 0.95;
/// The fraction of the leader's turn that a follower copies. It is below 1 so that turns die out
/// along a queue.
const COPIED: f32 = 0.93;
/// A further factor for an agent that follows waypoints. With more, hundreds of agents whose routes
/// cross form a roundabout that carries them off their routes. With much less, they deadlock head
/// on.
const COPIED_ON_ROUTE: f32 = 0.7;
/// The turn away from a stationary agent dead ahead, in radians.
const SIDESTEP: f32 = 0.3;
/// Turns fade out over this many radii before the target, so that no agent orbits it.
const FADE: f32 = 4.0;
/// Copying fades out over this many radii, so that agents near their slots do not form a vortex.
const COPY_FADE: f32 = 24.0;
/// The turn of an agent that moves around its group, in radians.
const CIRCLING: f32 = 1.0;

impl Member {
    /// How far to turn right for oncoming traffic, in radians.
    #[inline]
    pub fn turn_for(&self, ahead: &Traffic, course: &Course) -> f32 {
        let own = if ahead.oncoming { TURN + STALLED_TURN * self.stall } else { 0.0 };
        // The trip does not end at a waypoint, so copying does not fade there.
        let has_waypoint = self.ordered_speed.is_some();
        let copied =
            COPIED * if has_waypoint { COPIED_ON_ROUTE } else { self.fade(course, COPY_FADE) };
        let turn = (own * self.fade(course, FADE)).max(copied * ahead.leader_turn);
        if turn > 0.02 { turn } else { 0.0 }
    }

    /// The velocity that the agent would take if it were alone, turned right by `turn`.
    #[inline]
    pub fn preferred_velocity(
        &self,
        ahead: &Traffic,
        course: &Course,
        turn: f32,
        walls: &[HalfPlane],
        dt: f32,
    ) -> Vector {
        let straight = course.heading * self.arrival_speed(course.distance, dt);
        let angle = match self.journey.mode {
            Mode::Docking => 0.0,
            Mode::Circling(side) => CIRCLING * side.sign(),
            _ if turn == 0.0 => SIDESTEP * ahead.free_side * self.fade(course, FADE),
            _ => -turn,
        };
        if angle == 0.0 {
            return straight;
        }
        // Reduce the turn until it does not lead into a wall, which would only slow the agent.
        let mut turns = [1.0, 0.5, 0.25].into_iter().map(|share| rotated(straight, share * angle));
        let is_open = |velocity: &Vector| walls.iter().all(|wall| wall.shortfall(*velocity) <= 0.0);
        turns.find(is_open).unwrap_or(straight)
    }

    /// The arrival speed with `distance` to go. It eases off over the last half radius, never
    /// overshoots, and leaves time to brake.
    #[inline]
    pub fn arrival_speed(&self, distance: f32, dt: f32) -> f32 {
        let eased = self.speed() * (2.0 * distance / self.agent.radius).min(1.0);
        let arrival_speed = eased.min(distance / dt);
        match self.settings.max_acceleration {
            // Plan to brake with half the acceleration limit, which leaves the rest for steering.
            Some(acceleration) => arrival_speed.min((acceleration * distance).sqrt()),
            None => arrival_speed,
        }
    }

    #[inline]
    fn fade(&self, course: &Course, radii: f32) -> f32 {
        (course.distance / (radii * self.agent.radius)).min(1.0)
    }
}

/// Rotates by approximately `angle`, without trigonometry. The tangent half-angle formula gives a
/// rotation by about half the angle, which is applied twice.
#[inline]
fn rotated(vector: Vector, angle: f32) -> Vector {
    let tangent = 0.25 * angle;
    let square = tangent * tangent;
    let half = Vector::<2>::new(1.0 - square, 2.0 * tangent) / (1.0 + square);
    turned(turned(vector, half), half)
}
