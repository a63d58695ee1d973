//! Going to a point, and getting away from one.

use crate::vector::{direction, length, unit};
use crate::{Body, Point, Vector};

/// Heads for `target` at top speed. It does not slow down, and so passes through and turns back.
#[inline]
pub fn seek<const D: usize>(body: &Body<D>, target: impl Into<[f32; D]>) -> Vector<D> {
    body.steer_to(unit(Point::from(target.into()) - body.position) * body.max_speed)
}

/// Runs straight away from `threat` at top speed. From right on top of it, it runs as it is headed,
/// or else along the first axis.
#[inline]
pub fn flee<const D: usize>(body: &Body<D>, threat: impl Into<[f32; D]>) -> Vector<D> {
    let mut away = body.position - Point::from(threat.into());
    if away == Vector::<D>::zeros() {
        away =
            direction(body.velocity).unwrap_or_else(|| Vector::from_fn(|i, _| f32::from(i == 0)));
    }
    body.steer_to(unit(away) * body.max_speed)
}

/// Goes to `target` and stops on it. It brakes as late as its force allows and then eases in, so it
/// neither overshoots nor needs a slowing radius, at any steady length of step.
#[inline]
pub fn arrive<const D: usize>(body: &Body<D>, target: impl Into<[f32; D]>) -> Vector<D> {
    body.steer_to(approach(body, Point::from(target.into()) - body.position))
}

/// The velocity from which a body can still stop within `offset`.
#[inline]
pub(super) fn approach<const D: usize>(body: &Body<D>, offset: Vector<D>) -> Vector<D> {
    unit(offset)
        * stopping_speed(length(offset), body.max_force, body.reaction_time()).min(body.max_speed)
}

/// The speed that takes `distance` to lose, when braking at less than full force starts four
/// responses late. That delay is what damps the last part critically.
#[inline]
pub(crate) fn stopping_speed(distance: f32, max_force: f32, response: f32) -> f32 {
    let delay = 4.0 * response;
    2.0 * distance / (delay + (delay * delay + 2.0 * distance / (0.8 * max_force)).sqrt())
}

/// Takes on `velocity`, as far as its top speed allows.
#[inline]
pub fn match_velocity<const D: usize>(body: &Body<D>, velocity: impl Into<[f32; D]>) -> Vector<D> {
    body.steer_to(velocity)
}
