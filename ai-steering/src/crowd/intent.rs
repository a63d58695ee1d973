//! What an agent wants before it avoids anyone. This is where deadlocks are broken.
//!
//! ORCA alone stops dead when a scene is symmetric. So an agent with another ahead bears a little
//! to one side, and more as its progress stalls, which makes a jam into a roundabout. When it is
//! nearly at a standstill it turns further, by an amount of its own: the same turn for all would
//! still lock a tight ring. An agent that stalls at an obstacle turns the way that the surface
//! leans, and keeps to that side, which takes it round anything that is not long or hollow.
//!
//! A roundabout needs room. With a wall on the side to which they bear, those in a throng would
//! press each other to it and back along it, stall, and so bear further. A led agent there bears
//! away from the wall instead, or only a little toward it if it has someone to pass.

use super::agent::Member;
use crate::vector::{cross, length, perpendicular, scatter, turned};
use crate::{Obstacles, Vector};

/// An agent has arrived this many radii from its goal.
const ARRIVED: f32 = 0.1;
/// In radians: the turn of an agent that is making full progress, and what stalling adds.
const BEARING: f32 = 0.2;
const STALLED_BEARING: f32 = 0.8;
/// In radians: the most that is added at a standstill.
const QUIRK: f32 = 2.0;
/// In radians: the most that stalling at an obstacle turns an agent. Under a quarter turn.
const SKIRTING: f32 = 1.45;
/// Progress is averaged over the time that it takes to walk this many radii.
const MEMORY: f32 = 3.0;
/// An agent that is more held than this is at a standstill.
pub(super) const HELD: f32 = 0.7;
/// An agent that is more held than this is in a deadlock, and not in a slow queue.
const LOCKED: f32 = 0.92;
/// Two agents go the same way if the cosine between their ways is above this.
const ALIKE: f32 = 0.7;
/// Past this stall a led agent looks for a wall on the side to which it bears, this many radii out.
const WARY: f32 = 0.2;
const ROOM: f32 = 6.0;
/// The shares of its turn that it takes if there is one: to pass someone, which comes to under a
/// quarter turn, and behind those who go its way.
const PASSING: f32 = 0.4;
const PEELING: f32 = -0.3;
/// Past this stall an agent pushes by those that are idle, or settles beside them.
pub(super) const IMPATIENT: f32 = 0.5;

/// Past this stall an agent that was too far out to settle squeezes into its group.
const SQUEEZING: f32 = 0.8;

/// What lies between an agent and its target.
#[derive(Clone, Copy)]
pub(super) struct Ahead {
    /// One that will not make way.
    pub agent: bool,
    /// The share of the full turn to take for that one; negative to turn the other way.
    pub share: f32,
    /// One that is idle, and may.
    pub idler: bool,
    /// An obstacle's normal, and whether to pass it on the left.
    pub obstacle: Option<(Vector, bool)>,
}

impl Member {
    /// The velocity that it would like. `key` picks its quirk.
    #[inline]
    pub fn wanted(&self, ahead: Ahead, key: impl FnOnce() -> u64, dt: f32) -> Vector {
        let (agent, to_target) = (&self.agent, self.offset());
        let distance = length(to_target);
        if distance < 1e-3 * agent.radius {
            return Vector::zeros();
        }
        let straight = to_target * (self.pace(distance, dt) / distance);
        let mut angle = if ahead.agent {
            ahead.share * (BEARING + STALLED_BEARING * self.stall)
        } else if ahead.idler {
            BEARING
        } else {
            0.0
        };
        if let Some((out, leftward)) = ahead.obstacle {
            let side = if leftward { -1.0 } else { 1.0 };
            let to_tangent = libm::atan2f(-straight.dot(&out), side * cross(out, straight));
            angle += side * to_tangent.clamp(0.0, SKIRTING) * (4.0 * self.stall).min(1.0);
        }
        if self.held > HELD && ahead.agent {
            angle += ahead.share * QUIRK * scatter(key()) * (self.held - HELD) / (1.0 - HELD);
        }
        angle *= (distance / (4.0 * agent.radius)).min(1.0);
        // Twice the turn whose half has this tangent: near enough to `angle`, with no sine.
        let tangent = -0.25 * angle;
        let square = tangent * tangent;
        let half = Vector::<2>::new(1.0 - square, 2.0 * tangent) / (1.0 + square);
        turned(turned(straight, half), half)
    }

    /// The normal of the obstacle at which it is stalling, and whether to go left. It chooses the
    /// side afresh whenever it is jostled.
    #[inline]
    pub fn way_round(&self, obstacles: &Obstacles, jostled: bool) -> Option<(Vector, bool)> {
        if self.stall < 0.1 {
            return None;
        }
        let out = obstacles.barring(self.agent.position, self.offset(), self.agent.radius)?;
        let leaning = cross(self.offset(), out) > 0.0;
        Some((out, self.leftward.filter(|_| !jostled).unwrap_or(leaning)))
    }

    /// Whether a led agent turns for the walker ahead of it, and by what share of the full turn.
    #[inline]
    pub fn led_turn<'a>(
        &self,
        mut others: impl Iterator<Item = &'a Self>,
        obstacles: &Obstacles,
        near_wall: bool,
    ) -> (bool, f32) {
        let mut is_crossed = || others.any(|other| self.is_crossed_by(other));
        if self.stall > WARY && self.lacks_room(obstacles) {
            return (true, if is_crossed() { PASSING } else { PEELING });
        }
        let may_queue = near_wall && self.held < LOCKED;
        (!may_queue || is_crossed(), 1.0)
    }

    /// Whether there is a wall on the side to which it bears.
    fn lacks_room(&self, obstacles: &Obstacles) -> bool {
        let (from, way) = (self.agent.position, self.offset());
        let aside = -perpendicular(way) * (ROOM * self.agent.radius / length(way).max(1e-6));
        obstacles.cast(from, from + aside).is_some()
    }

    /// Whether `other` is ahead of it, and is fixed or wants to go another way.
    #[inline]
    fn is_crossed_by(&self, other: &Self) -> bool {
        let (mine, theirs) = (self.offset(), other.offset());
        (other.agent.position - self.agent.position).dot(&mine) > 0.0
            && (other.agent.max_speed == 0.0
                || other.rest.is_none()
                    && mine.dot(&theirs) < ALIKE * length(mine) * length(theirs))
    }

    /// Whether, having lost patience, it still avoids the idle `other`. Of two idle agents that
    /// are both trying to get back, only the one with further to go pushes.
    #[inline]
    pub fn defers_to(&self, other: &Self) -> bool {
        match self.rest {
            None => self.shares_goal(other) && self.stall < SQUEEZING,
            Some(_) => self.shares_goal(other) || length(self.offset()) <= length(other.offset()),
        }
    }

    /// Its walking speed, eased over the last half radius and never enough to overshoot.
    #[inline]
    fn pace(&self, distance: f32, dt: f32) -> f32 {
        let speed = self.agent.speed;
        speed.min(speed * 2.0 * distance / self.agent.radius).min(distance / dt)
    }

    /// Notes the progress made by the velocity that it has just been given.
    #[inline]
    pub fn remember(&mut self, dt: f32) {
        let (agent, to_target) = (&self.agent, self.offset());
        let distance = length(to_target);
        let (mut onward, mut moving) = (1.0, 1.0);
        if distance <= ARRIVED * agent.radius {
            self.rest.get_or_insert(agent.goal);
        } else if agent.speed > 0.0 {
            let pace = self.pace(distance, dt);
            onward = agent.velocity.dot(&to_target) / (distance * pace);
            moving = length(agent.velocity) / pace;
        }
        let rate = (dt * agent.speed / (MEMORY * agent.radius)).min(1.0);
        for (average, made) in [(&mut self.stall, onward), (&mut self.held, moving)] {
            let next = *average + (1.0 - made.clamp(0.0, 1.0) - *average) * rate;
            *average = if next > 1e-6 { next.min(1.0) } else { 0.0 };
        }
    }
}
