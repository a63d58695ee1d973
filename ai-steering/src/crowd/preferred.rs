//! The preferred velocity: along the course, and to the right of oncoming traffic.
//!
//! ORCA alone stops dead when two agents meet head on. So a walker turns right when someone comes
//! toward it, and further as it stalls. Those who queue behind it copy most of its turn, which
//! forms lanes in a corridor and a roundabout at a crossing. Nobody turns for a queue that is
//! merely slow, so a crowd at a doorway or round its goal keeps facing it.

use super::HalfPlane;
use super::detour::Course;
use super::member::{Manner, Member};
use super::sense::Ahead;
use crate::Vector;
use crate::vector::turned;

/// The turn for oncoming traffic, in radians, and what a full stall adds to it.
const TURN: f32 = 0.35;
const STALLED_TURN: f32 = 0.95;
/// The share of the turn of the agent ahead that a follower copies.
const COPIED: f32 = 0.93;
/// A follower on a route copies only this part of that. With more, hundreds whose routes cross form a
/// roundabout that carries them off their routes; with much less, they lock head on.
const COPIED_ON_ROUTE: f32 = 0.7;
/// The turn away from a stationary agent dead ahead, in radians.
const SIDESTEP: f32 = 0.3;
/// Turns fade over this many radii before the target, so that nobody orbits it.
const FADE: f32 = 4.0;
/// Copying fades over this many, so that agents looking for their places do not form a vortex.
const COPY_FADE: f32 = 24.0;
/// The turn of an agent that goes round its group, in radians.
const CIRCLING: f32 = 1.0;

impl Member {
    /// How far to turn right for oncoming traffic, in radians.
    #[inline]
    pub fn turn_for(&self, ahead: &Ahead, course: &Course) -> f32 {
        let own = if ahead.oncoming { TURN + STALLED_TURN * self.stall } else { 0.0 };
        // A point on a route is not where the journey ends, so nothing fades there.
        let is_led = self.ordered_speed.is_some();
        let copied = COPIED * if is_led { COPIED_ON_ROUTE } else { self.fade(course, COPY_FADE) };
        let turn = (own * self.fade(course, FADE)).max(copied * ahead.leader_turn);
        if turn > 0.02 { turn } else { 0.0 }
    }

    /// The velocity that it would take if it were alone, turned right by `turn`.
    #[inline]
    pub fn preferred_velocity(
        &self,
        ahead: &Ahead,
        course: &Course,
        turn: f32,
        walls: &[HalfPlane],
        dt: f32,
    ) -> Vector {
        let straight = course.heading * self.pace(course.distance, dt);
        let angle = match self.journey.manner {
            Manner::Docking => 0.0,
            Manner::Circling(side) => CIRCLING * side.sign(),
            _ if turn == 0.0 => SIDESTEP * ahead.free_side * self.fade(course, FADE),
            _ => -turn,
        };
        if angle == 0.0 {
            return straight;
        }
        // Turning into a wall would only slow it down.
        let mut turns = [1.0, 0.5, 0.25].into_iter().map(|share| rotated(straight, share * angle));
        let is_open = |velocity: &Vector| walls.iter().all(|it| it.shortfall(*velocity) <= 0.0);
        turns.find(is_open).unwrap_or(straight)
    }

    /// Its speed with `distance` to go: eased over the last half radius, never enough to overshoot,
    /// and low enough to brake in time.
    #[inline]
    pub fn pace(&self, distance: f32, dt: f32) -> f32 {
        let eased = self.speed() * (2.0 * distance / self.agent.radius).min(1.0);
        let pace = eased.min(distance / dt);
        match self.settings.max_acceleration {
            // Planning on half the braking that it has leaves the rest for steering.
            Some(acceleration) => pace.min((acceleration * distance).sqrt()),
            None => pace,
        }
    }

    #[inline]
    fn fade(&self, course: &Course, radii: f32) -> f32 {
        (course.distance / (radii * self.agent.radius)).min(1.0)
    }
}

/// Turns twice by the angle whose half has the tangent `angle / 4`: near enough, with no sine.
#[inline]
fn rotated(vector: Vector, angle: f32) -> Vector {
    let tangent = 0.25 * angle;
    let square = tangent * tangent;
    let half = Vector::<2>::new(1.0 - square, 2.0 * tangent) / (1.0 + square);
    turned(turned(vector, half), half)
}
