//! Making one force of several.

use crate::vector::{length, limit};
use crate::{Body, Vector};

/// The sum of each force times its weight, cut to what the body can do. It is smooth, but opposed
/// forces cancel. A force that is not finite is left out.
#[inline]
pub fn weighted<const D: usize>(
    body: &Body<D>,
    forces: impl IntoIterator<Item = (Vector<D>, f32)>,
) -> Vector<D> {
    let scaled = forces.into_iter().map(|(force, weight)| limit(force * weight, f32::MAX));
    limit(scaled.sum(), body.max_force)
}

/// Gives each force in turn as much of the body's strength as is left, so that what comes first,
/// such as avoiding a wall, is never outvoted. Later forces are not even worked out, if the
/// iterator is lazy.
#[inline]
pub fn prioritised<const D: usize>(
    body: &Body<D>,
    forces: impl IntoIterator<Item = Vector<D>>,
) -> Vector<D> {
    let (mut sum, mut left) = (Vector::zeros(), body.max_force);
    for force in forces {
        let granted = limit(force, left);
        (sum, left) = (sum + granted, left - length(granted));
        if left <= 1e-6 * body.max_force {
            break;
        }
    }
    limit(sum, body.max_force)
}
