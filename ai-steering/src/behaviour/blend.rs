//! Combining steering forces: weighted blending and prioritised accumulation (Reynolds, 1987).

use crate::vector::{length, limit};
use crate::{Body, Vector};

/// Weighted blending: the weighted sum of the forces, truncated to the body's maximum force.
///
/// The result is smooth, but opposing forces cancel. A force that is not finite counts as zero.
///
/// ```
/// # use ai_steering::{Body, behaviour::{flee, seek, weighted}};
/// let body = Body::new([0.0, 0.0], 3.0);
/// let force = weighted(&body, [(seek(&body, [9.0, 0.0]), 1.0), (flee(&body, [0.0, 2.0]), 0.5)]);
/// assert!(force.x > 0.0 && force.y < 0.0);
/// ```
#[doc(alias = "BlendedSteering")]
#[inline]
pub fn weighted<const D: usize>(
    body: &Body<D>,
    forces: impl IntoIterator<Item = (Vector<D>, f32)>,
) -> Vector<D> {
    let scaled = forces.into_iter().map(|(force, weight)| limit(force * weight, f32::MAX));
    limit(scaled.sum(), body.max_force)
}

/// Prioritised accumulation: each force in turn takes what it needs from the remaining maximum
/// force.
///
/// Put avoidance first. If `forces` is lazy, the forces after the maximum is reached are never
/// computed.
///
/// ```
/// # use ai_steering::{Body, behaviour::{flee, prioritised, seek}};
/// let body = Body::new([0.0, 0.0], 3.0);
/// let escape = flee(&body, [1.0, 0.0]);
/// assert_eq!(prioritised(&body, [escape, seek(&body, [9.0, 0.0])]), escape);
/// ```
#[doc(alias = "prioritized", alias = "PrioritySteering")]
#[inline]
pub fn prioritised<const D: usize>(
    body: &Body<D>,
    forces: impl IntoIterator<Item = Vector<D>>,
) -> Vector<D> {
    let mut sum = Vector::zeros();
    let mut remaining = body.max_force;
    for force in forces {
        let granted = limit(force, remaining);
        sum += granted;
        remaining -= length(granted);
        if remaining <= 1e-6 * body.max_force {
            break;
        }
    }
    limit(sum, body.max_force)
}
