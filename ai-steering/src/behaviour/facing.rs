//! Angular steering: the align, face and look-where-you-are-going behaviours (Millington and Funge,
//! *Artificial Intelligence for Games*, 2009).

use super::target::stopping_speed;
use crate::vector::{direction, length, limit, step_seconds, substeps, unit};
use crate::{Body, Point, Vector};

/// An orientation that is independent of the direction of travel, such as that of a turret or a
/// head.
///
/// ```
/// use ai_steering::behaviour::Facing;
///
/// let mut turret = Facing::new([1.0, 0.0], 3.0);
/// turret.advance(2.0, [0.0, 1.0]);
/// assert!(turret.forward.y > 0.999);
/// ```
#[doc(alias = "Orientation")]
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Facing<const D: usize = 2> {
    /// The facing direction, as a unit vector.
    pub forward: Vector<D>,
    /// The rate of change of `forward`, in radians per second. It is perpendicular to `forward`.
    #[doc(alias = "angular_velocity")]
    pub spin: Vector<D>,
    /// The maximum angular speed, in radians per second. Zero or more; 3 suits a tank's turret, and
    /// 12 a glance.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::infinity::deserialize"))]
    pub max_spin: f32,
    /// The maximum angular acceleration, in radians per second squared. Zero or more. The default
    /// is 4 × `max_spin`.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::infinity::deserialize"))]
    pub max_torque: f32,
    /// The time in which it tries to reach a desired spin, in seconds. The default is 0.05. Keep it
    /// above the time step, or use [`advance`](Self::advance).
    pub response: f32,
}

impl<const D: usize> Facing<D> {
    /// Creates an orientation at rest that faces along `forward`, or along the first axis if
    /// `forward` is zero.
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

    /// Align: the torque that turns `forward` to `target_direction` and stops there. A zero
    /// direction stops the turn.
    #[doc(alias = "align")]
    #[inline]
    pub fn turn_to(&self, target_direction: impl Into<[f32; D]>) -> Vector<D> {
        let target_direction =
            direction(Vector::from(target_direction.into())).unwrap_or(self.forward);
        let ahead = target_direction.dot(&self.forward);
        let mut lateral = target_direction - self.forward * ahead;
        let angle = libm::atan2f(length(lateral), ahead);
        // The target is directly behind, so either direction of turn works.
        if ahead < 0.0 && length(lateral) < 1e-4 {
            lateral =
                direction(self.spin).unwrap_or_else(|| super::avoid::any_normal(self.forward));
        }
        let rate = stopping_speed(angle, self.max_torque, self.response).min(self.max_spin);
        limit((unit(lateral) * rate - self.spin) / self.response, self.max_torque)
    }

    /// Turns toward `target_direction` for a time step of any length, in substeps no longer than
    /// `response`.
    pub fn advance(&mut self, dt: f32, target_direction: impl Into<[f32; D]>) {
        let target_direction = target_direction.into();
        for seconds in substeps(dt, self.response) {
            self.apply(self.turn_to(target_direction), seconds);
        }
    }

    /// Changes the spin by `torque`, within the limits, and turns for `dt` seconds.
    ///
    /// The torque acts for at most `response` seconds. Use [`advance`](Self::advance) for longer
    /// steps.
    #[inline]
    pub fn apply(&mut self, torque: impl Into<[f32; D]>, dt: f32) {
        let torque = limit(Vector::from(torque.into()), self.max_torque);
        let dt = step_seconds(dt);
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

/// Face: the torque that turns `facing` from the body's position toward `target`.
///
/// ```
/// # use ai_steering::{Body, behaviour::{Facing, face}};
/// let body = Body::new([0.0, 0.0], 3.0);
/// let mut head = Facing::new([1.0, 0.0], 12.0);
/// head.apply(face(&body, &head, [0.0, 5.0]), 1.0 / 30.0);
/// assert!(head.forward.y > 0.0);
/// ```
#[inline]
pub fn face<const D: usize>(
    body: &Body<D>,
    facing: &Facing<D>,
    target: impl Into<[f32; D]>,
) -> Vector<D> {
    facing.turn_to(Point::from(target.into()) - body.position)
}

/// Look where you are going: the torque that turns `facing` along the body's velocity.
///
/// Below 2% of the maximum speed the facing is held, so that it does not jitter as the body stops.
///
/// ```
/// # use ai_steering::{Body, behaviour::{Facing, look_where_going}};
/// let body = Body { velocity: [0.0, 3.0].into(), ..Body::new([0.0, 0.0], 3.0) };
/// assert!(look_where_going(&body, &Facing::new([1.0, 0.0], 12.0)).y > 0.0);
/// ```
#[inline]
pub fn look_where_going<const D: usize>(body: &Body<D>, facing: &Facing<D>) -> Vector<D> {
    let moving = length(body.velocity) > 0.02 * body.max_speed;
    facing.turn_to(if moving { body.velocity } else { facing.forward })
}
