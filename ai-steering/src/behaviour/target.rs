//! Seek, flee, arrive and velocity matching (Reynolds, 1999).

use crate::vector::{direction, length, unit};
use crate::{Body, Point, Vector};

/// Seek: steers toward `target` at maximum speed. The body overshoots and turns back; use
/// [`arrive`] to stop at the target.
///
/// ```
/// # use ai_steering::{Body, behaviour::seek};
/// let body = Body::new([0.0, 0.0], 3.0);
/// assert!(seek(&body, [10.0, 0.0]).x > 0.0);
/// ```
#[inline]
pub fn seek<const D: usize>(body: &Body<D>, target: impl Into<[f32; D]>) -> Vector<D> {
    body.steer_to(unit(Point::from(target.into()) - body.position) * body.max_speed)
}

/// Flee: steers directly away from `threat` at maximum speed. A body exactly on the threat keeps
/// its heading, or moves along the first axis if it is at rest.
///
/// ```
/// # use ai_steering::{Body, behaviour::flee};
/// let body = Body::new([0.0, 0.0], 3.0);
/// assert!(flee(&body, [10.0, 0.0]).x < 0.0);
/// ```
#[inline]
pub fn flee<const D: usize>(body: &Body<D>, threat: impl Into<[f32; D]>) -> Vector<D> {
    let mut away = body.position - Point::from(threat.into());
    if away == Vector::<D>::zeros() {
        away =
            direction(body.velocity).unwrap_or_else(|| Vector::from_fn(|i, _| f32::from(i == 0)));
    }
    body.steer_to(unit(away) * body.max_speed)
}

/// Arrive: steers to `target` and stops there.
///
/// The braking distance follows from the body's maximum force, so there is no slowing radius to
/// tune. The body does not overshoot at any constant time step.
///
/// ```
/// # use ai_steering::{Body, behaviour::arrive};
/// let mut body = Body::new([0.0, 0.0], 3.0);
/// body.advance(10.0, |body| arrive(body, [10.0, 0.0]));
/// assert!((body.position.x - 10.0).abs() < 0.01);
/// ```
#[doc(alias = "arrival")]
#[inline]
pub fn arrive<const D: usize>(body: &Body<D>, target: impl Into<[f32; D]>) -> Vector<D> {
    body.steer_to(approach(body, Point::from(target.into()) - body.position))
}

/// The fastest velocity along `offset` from which the body can still stop at its end.
#[inline]
pub(super) fn approach<const D: usize>(body: &Body<D>, offset: Vector<D>) -> Vector<D> {
    unit(offset)
        * stopping_speed(length(offset), body.max_force, body.reaction_time()).min(body.max_speed)
}

/// The speed whose stopping distance is `distance`.
///
/// It solves distance = v × delay + v² / 2a for v. The deceleration a is 80% of the maximum, which
/// leaves some force for steering. A delay of four response times makes the final approach
/// critically damped.
#[inline]
pub(crate) fn stopping_speed(distance: f32, max_force: f32, response: f32) -> f32 {
    let delay = 4.0 * response;
    2.0 * distance / (delay + (delay * delay + 2.0 * distance / (0.8 * max_force)).sqrt())
}

/// Velocity matching: steers toward `velocity`, limited to the body's maximum speed.
///
/// ```
/// # use ai_steering::{Body, behaviour::match_velocity};
/// let mut body = Body::new([0.0, 0.0], 3.0);
/// body.advance(2.0, |body| match_velocity(body, [0.0, 2.0]));
/// assert!((body.velocity.y - 2.0).abs() < 0.01);
/// ```
#[inline]
pub fn match_velocity<const D: usize>(body: &Body<D>, velocity: impl Into<[f32; D]>) -> Vector<D> {
    body.steer_to(velocity)
}
