//! Turning to look somewhere.

use super::target::stopping_speed;
use crate::vector::{direction, length, limit, step_seconds, substeps, unit};
use crate::{Body, Point, Vector};

/// The way that something looks, apart from the way that it moves: a turret, a head or a hull.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Facing<const D: usize = 2> {
    /// A unit vector.
    pub forward: Vector<D>,
    /// How fast `forward` is moving: at right angles to it, in radians a second.
    pub spin: Vector<D>,
    /// In radians a second. 3 is a tank's turret and 12 a glance.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::unlimited::deserialize"))]
    pub max_spin: f32,
    /// The strongest torque, in radians a second squared. Start with four times `max_spin`.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::unlimited::deserialize"))]
    pub max_torque: f32,
    /// The seconds in which it tries to make up a difference in spin. Keep it above a step.
    pub response: f32,
}

impl<const D: usize> Facing<D> {
    /// Still, and looking along `forward`, or along the first axis if that has no direction.
    pub fn new(forward: impl Into<[f32; D]>, max_spin: f32) -> Self {
        let forward = direction(forward.into().into()).unwrap_or_else(first_axis);
        Self {
            forward,
            spin: Vector::zeros(),
            max_spin,
            max_torque: 4.0 * max_spin,
            response: 0.05,
        }
    }

    /// The torque that turns it to look along `way` and stop there. With no way it stops turning.
    #[inline]
    pub fn turn_to(&self, way: impl Into<[f32; D]>) -> Vector<D> {
        let way = direction(Vector::from(way.into())).unwrap_or(self.forward);
        let ahead = way.dot(&self.forward);
        let mut aside = way - self.forward * ahead;
        let angle = libm::atan2f(length(aside), ahead);
        // Straight behind, either way will do.
        if ahead < 0.0 && length(aside) < 1e-4 {
            aside = direction(self.spin).unwrap_or_else(|| super::avoid::any_normal(self.forward));
        }
        let rate = stopping_speed(angle, self.max_torque, self.response).min(self.max_spin);
        limit((unit(aside) * rate - self.spin) / self.response, self.max_torque)
    }

    /// Turns toward `way` for a step of any length, in parts no longer than `response`.
    pub fn advance(&mut self, dt: f32, way: impl Into<[f32; D]>) {
        let way = way.into();
        for seconds in substeps(dt, self.response) {
            self.apply(self.turn_to(way), seconds);
        }
    }

    /// Changes the spin by a torque, within the limits, and turns for `dt` seconds. In a step
    /// longer than `response` the torque acts only for that long; see [`advance`](Self::advance).
    #[inline]
    pub fn apply(&mut self, torque: impl Into<[f32; D]>, dt: f32) {
        let (torque, dt) = (limit(Vector::from(torque.into()), self.max_torque), step_seconds(dt));
        let spin = self.spin + torque * dt.min(self.response);
        let spin = limit(spin - self.forward * spin.dot(&self.forward), self.max_spin);
        let (sin, cos) = libm::sincosf(length(spin) * dt);
        self.spin = limit(spin * cos - self.forward * (length(spin) * sin), self.max_spin);
        self.forward = direction(self.forward * cos + unit(spin) * sin).unwrap_or_else(first_axis);
    }
}

fn first_axis<const D: usize>() -> Vector<D> {
    Vector::from_fn(|axis, _| f32::from(axis == 0))
}

/// The torque that makes `body` look at `target`.
#[inline]
pub fn face<const D: usize>(
    body: &Body<D>,
    facing: &Facing<D>,
    target: impl Into<[f32; D]>,
) -> Vector<D> {
    facing.turn_to(Point::from(target.into()) - body.position)
}

/// The torque that makes `body` look the way that it moves. Under a fiftieth of its top speed it
/// keeps looking as it does, so it does not twitch as it stops.
#[inline]
pub fn look_where_going<const D: usize>(body: &Body<D>, facing: &Facing<D>) -> Vector<D> {
    let moving = length(body.velocity) > 0.02 * body.max_speed;
    facing.turn_to(if moving { body.velocity } else { facing.forward })
}
