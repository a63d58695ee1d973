//! Going to a point, and getting away from one.

use crate::vector::{direction, unit};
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
