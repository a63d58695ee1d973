//! Behaviours among neighbours.

use rand::Rng;

use super::target::approach;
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

/// Matches the mean of its neighbours' velocities. With no neighbours there is no force.
#[inline]
pub fn alignment<const D: usize>(
    body: &Body<D>,
    velocities: impl IntoIterator<Item = impl Into<[f32; D]>>,
) -> Vector<D> {
    let velocities = velocities.into_iter().map(|velocity| Vector::from(velocity.into()));
    mean(velocities).map_or_else(Vector::zeros, |velocity| body.steer_to(velocity))
}

/// Is drawn to the middle of its neighbours, with its whole force when that is `range` away. Use
/// the range at which the neighbours were found.
#[inline]
pub fn cohesion<const D: usize>(
    body: &Body<D>,
    neighbours: impl IntoIterator<Item = impl Into<[f32; D]>>,
    range: f32,
) -> Vector<D> {
    let offsets = neighbours.into_iter().map(|other| Point::from(other.into()) - body.position);
    limit(mean(offsets).unwrap_or_else(Vector::zeros) * (body.max_force / range), body.max_force)
}

/// Waits its turn: goes toward `target` like [`arrive`](super::arrive), but stops `gap` short of
/// any neighbour that is in its way and nearer to the target. Use a little over a body's width.
#[inline]
pub fn queue<const D: usize>(
    body: &Body<D>,
    target: impl Into<[f32; D]>,
    neighbours: impl IntoIterator<Item = impl Into<[f32; D]>>,
    gap: f32,
) -> Vector<D> {
    let to_target = Point::from(target.into()) - body.position;
    let (way, distance) = (unit(to_target), length(to_target));
    let room = neighbours.into_iter().fold(distance, |room, other| {
        let to = Point::from(other.into()) - body.position;
        let (ahead, aside) = (to.dot(&way), length(to - way * to.dot(&way)));
        // Only the one further back yields, so that two never wait for each other.
        let yields = aside < gap && length(to_target - to) < distance;
        if yields { room.min(ahead - (gap * gap - aside * aside).sqrt()) } else { room }
    });
    body.steer_to(approach(body, way * room.max(0.0)))
}

/// The mean of those that are finite.
#[inline]
fn mean<const D: usize>(vectors: impl Iterator<Item = Vector<D>>) -> Option<Vector<D>> {
    let finite = vectors.filter(|vector| vector.iter().all(|part| part.is_finite()));
    let (sum, count) =
        finite.fold((Vector::zeros(), 0), |(sum, count), one| (sum + one, count + 1));
    (count > 0).then(|| sum / count as f32)
}
