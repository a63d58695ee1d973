//! Behaviours among neighbours.

use rand::Rng;

use crate::vector::{direction, length, limit, noise, unit};
use crate::{Body, Point, Vector};

/// Keeps apart. Each neighbour within `range` pushes, from nothing at that distance to the body's
/// whole force at none. Three times the body's radius is a good first range.
///
/// Leave the body itself out of `neighbours`. One that is on the very same point pushes in a
/// direction drawn from `rng`, which is not used otherwise.
#[inline]
pub fn separation<const D: usize>(
    body: &Body<D>,
    neighbours: impl IntoIterator<Item = impl Into<[f32; D]>>,
    range: f32,
    rng: &mut (impl Rng + ?Sized),
) -> Vector<D> {
    let push = neighbours.into_iter().fold(Vector::zeros(), |push, neighbour| {
        let away = body.position - Point::from(neighbour.into());
        let nearness = 1.0 - length(away) / range;
        if nearness > 0.0 && range > 0.0 {
            return push + direction(away).unwrap_or_else(|| unit(noise(rng))) * nearness;
        }
        push
    });
    limit(push * body.max_force, body.max_force)
}
