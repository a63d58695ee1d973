//! Keeping off round obstacles, and moving in fields.

use super::target::stopping_speed;
use crate::vector::{direction, length, limit, unit};
use crate::{Body, Point, Vector};

/// A circle, or in 3D a sphere.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Disc<const D: usize = 2> {
    /// Its middle.
    pub centre: Point<D>,
    /// In world units.
    pub radius: f32,
}

impl<const D: usize> Disc<D> {
    /// A disc of `radius` round `centre`.
    pub fn new(centre: impl Into<[f32; D]>, radius: f32) -> Self {
        Self { centre: centre.into().into(), radius }
    }
}

/// Swerves round the first obstacle that it would hit within `look_ahead` seconds, and brakes for
/// any that it could soon not stop for. `radius` is the body's own; try 1 second.
///
/// Braking comes first, and takes the whole force when needed. So if this leads a
/// [`prioritised`](super::prioritised) blend, the body does not squeeze between discs that touch.
#[inline]
pub fn avoid_obstacles<const D: usize>(
    body: &Body<D>,
    radius: f32,
    obstacles: impl IntoIterator<Item = Disc<D>>,
    look_ahead: f32,
) -> Vector<D> {
    let (ahead, reach) = (body.heading(), length(body.velocity) * look_ahead + radius);
    let (mut brake, mut swerve, mut first) = (Vector::zeros(), Vector::zeros(), reach);
    for disc in obstacles {
        let (to, width) = (disc.centre - body.position, disc.radius + radius);
        let (toward, gap) = (unit(to), length(to) - width);
        // The margin is what another behaviour could gain on it in one response.
        let room = gap - body.max_force * body.reaction_time() * body.reaction_time();
        let allowed =
            stopping_speed(room.abs(), body.max_force, 0.5 * body.reaction_time()).copysign(room);
        let excess = body.velocity.dot(&toward) - allowed;
        if excess > 0.0 {
            brake -= toward * (4.0 * excess / body.reaction_time());
        }
        let (along, aside) = (to.dot(&ahead), to - ahead * to.dot(&ahead));
        let entry = along - (width * width - aside.dot(&aside)).sqrt();
        if along > 0.0 && entry < first {
            let away = if length(aside) > 1e-3 * width { unit(-aside) } else { any_normal(ahead) };
            (first, swerve) = (entry, away * (1.0 - entry.max(0.0) / reach));
        }
    }
    super::prioritised(body, [brake, swerve * body.max_force])
}

/// A unit vector at right angles to `ahead`, if there is one.
pub(super) fn any_normal<const D: usize>(ahead: Vector<D>) -> Vector<D> {
    let least = (0..D).min_by(|&a, &b| ahead[a].abs().total_cmp(&ahead[b].abs())).unwrap_or(0);
    unit(Vector::from_fn(|axis, _| f32::from(axis == least)) - ahead * ahead[least])
}

/// Goes the way that `field` points, at top speed, and stops where it gives zero. The field is read
/// where the body will be after its response, so that it does not swing wide at a turn.
#[inline]
pub fn follow_flow<const D: usize, V: Into<[f32; D]>>(
    body: &Body<D>,
    mut field: impl FnMut(Point<D>) -> V,
) -> Vector<D> {
    let mut read = |at: Point<D>| direction(Vector::from(field(at).into()));
    let way =
        read(body.position + body.velocity * body.reaction_time()).or_else(|| read(body.position));
    body.steer_to(way.unwrap_or_else(Vector::zeros) * body.max_speed)
}

/// One source in a potential field.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Charge<const D: usize = 2> {
    /// Where it is.
    pub position: Point<D>,
    /// The speed that it asks for close by, in top speeds: toward it above zero, away below.
    pub strength: f32,
    /// The distance at which it has faded to nothing. Infinite suits a goal.
    pub range: f32,
}

/// Runs down the slope of a potential field: the sum of the charges' pulls is the velocity that it
/// wants. It is smooth and cheap, but stops wherever the pulls cancel, as in a hollow.
#[inline]
pub fn potential_field<const D: usize>(
    body: &Body<D>,
    charges: impl IntoIterator<Item = Charge<D>>,
) -> Vector<D> {
    let pull = |charge: Charge<D>| {
        let to = charge.position - body.position;
        let nearness = (1.0 - length(to) / charge.range).max(0.0);
        // An attractor eases off over the braking distance, so the body comes to rest on it.
        let ease =
            stopping_speed(length(to), body.max_force, body.reaction_time()) / body.max_speed;
        let strength = (charge.strength * nearness * nearness).min(ease);
        limit(unit(to) * strength, f32::MAX)
    };
    body.steer_to(charges.into_iter().map(pull).sum::<Vector<D>>() * body.max_speed)
}
