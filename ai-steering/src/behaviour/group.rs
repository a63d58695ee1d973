//! Group behaviours: separation, alignment and cohesion (Reynolds, 1987), and queueing.

use rand::Rng;

use super::target::approach;
use crate::vector::{direction, length, limit, noise, unit};
use crate::{Body, Point, Vector};

/// Separation: steers away from each neighbour within `range`.
///
/// The push grows linearly from zero at `range` to the maximum force at distance zero. Start with a
/// range of three body radii. Leave the body itself out of `neighbours`. `rng` is used only to pick
/// a direction away from a neighbour at exactly the same position.
///
/// ```
/// # use ai_steering::{Body, behaviour::separation, rand::SeedableRng};
/// let mut rng = rand_pcg::Pcg32::seed_from_u64(1);
/// let body = Body::new([0.0, 0.0], 3.0);
/// assert!(separation(&body, [[1.0, 0.0]], 1.5, &mut rng).x < 0.0);
/// ```
#[inline]
pub fn separation<const D: usize>(
    body: &Body<D>,
    neighbours: impl IntoIterator<Item = impl Into<[f32; D]>>,
    range: f32,
    rng: &mut (impl Rng + ?Sized),
) -> Vector<D> {
    let mut push = Vector::zeros();
    for neighbour in neighbours {
        let away = body.position - Point::from(neighbour.into());
        let nearness = 1.0 - length(away) / range;
        if nearness > 0.0 && range > 0.0 {
            push += direction(away).unwrap_or_else(|| unit(noise(rng))) * nearness;
        }
    }
    limit(push * body.max_force, body.max_force)
}

/// Alignment: steers toward the mean of the neighbours' velocities. Returns zero if there are no
/// neighbours.
///
/// ```
/// # use ai_steering::{Body, behaviour::alignment};
/// let body = Body::new([0.0, 0.0], 3.0);
/// assert!(alignment(&body, [[1.0, 2.0], [-1.0, 2.0]]).y > 0.0);
/// ```
#[inline]
pub fn alignment<const D: usize>(
    body: &Body<D>,
    velocities: impl IntoIterator<Item = impl Into<[f32; D]>>,
) -> Vector<D> {
    let velocities = velocities.into_iter().map(|velocity| Vector::from(velocity.into()));
    mean(velocities).map_or_else(Vector::zeros, |velocity| body.steer_to(velocity))
}

/// Cohesion: steers toward the centroid of the neighbours. The force reaches its maximum when the
/// centroid is `range` away, so pass the radius of your neighbour search.
///
/// ```
/// # use ai_steering::{Body, behaviour::cohesion};
/// let body = Body::new([0.0, 0.0], 3.0);
/// assert!(cohesion(&body, [[4.0, 1.0], [4.0, -1.0]], 10.0).x > 0.0);
/// ```
#[inline]
pub fn cohesion<const D: usize>(
    body: &Body<D>,
    neighbours: impl IntoIterator<Item = impl Into<[f32; D]>>,
    range: f32,
) -> Vector<D> {
    let offsets = neighbours.into_iter().map(|other| Point::from(other.into()) - body.position);
    limit(mean(offsets).unwrap_or_else(Vector::zeros) * (body.max_force / range), body.max_force)
}

/// Queueing: [arrives](super::arrive) at `target`, but stops `gap` short of any neighbour that is
/// in the way and closer to the target. Use a gap slightly larger than the body's diameter.
///
/// ```
/// # use ai_steering::{Body, behaviour::queue};
/// let mut body = Body::new([0.0, 0.0], 3.0);
/// body.advance(10.0, |body| queue(body, [10.0, 0.0], [[6.0, 0.0]], 1.0));
/// assert!((body.position.x - 5.0).abs() < 0.01);
/// ```
#[inline]
pub fn queue<const D: usize>(
    body: &Body<D>,
    target: impl Into<[f32; D]>,
    neighbours: impl IntoIterator<Item = impl Into<[f32; D]>>,
    gap: f32,
) -> Vector<D> {
    let to_target = Point::from(target.into()) - body.position;
    let heading = unit(to_target);
    let distance = length(to_target);
    let mut room = distance;
    for neighbour in neighbours {
        let offset = Point::from(neighbour.into()) - body.position;
        let ahead = offset.dot(&heading);
        let lateral = length(offset - heading * ahead);
        // Only the one further back yields, so that two never wait for each other.
        if lateral < gap && length(to_target - offset) < distance {
            room = room.min(ahead - (gap * gap - lateral * lateral).sqrt());
        }
    }
    body.steer_to(approach(body, heading * room.max(0.0)))
}

/// The mean of the vectors that are finite.
#[inline]
fn mean<const D: usize>(vectors: impl Iterator<Item = Vector<D>>) -> Option<Vector<D>> {
    let mut sum = Vector::zeros();
    let mut count = 0;
    for vector in vectors {
        if vector.iter().all(|component| component.is_finite()) {
            sum += vector;
            count += 1;
        }
    }
    (count > 0).then(|| sum / count as f32)
}
