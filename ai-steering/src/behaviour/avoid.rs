//! Obstacle avoidance and flow-field following (Reynolds, 1999), and artificial potential fields
//! (Khatib, 1986).

use super::target::stopping_speed;
use crate::vector::{direction, length, limit, unit};
use crate::{Body, Point, Vector};

/// A circle, or a sphere in 3D.
#[doc(alias = "Circle", alias = "Sphere")]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Disc<const D: usize = 2> {
    /// The centre, in world units.
    pub centre: Point<D>,
    /// The radius, in world units.
    pub radius: f32,
}

impl<const D: usize> Disc<D> {
    /// Creates a disc.
    pub fn new(centre: impl Into<[f32; D]>, radius: f32) -> Self {
        Self { centre: centre.into().into(), radius }
    }
}

/// Obstacle avoidance: steers around the first disc that the body would hit within `look_ahead`
/// seconds, and brakes for any disc that it could soon be unable to stop for.
///
/// `radius` is the body's radius. Start with a `look_ahead` of 1 second. Braking has priority over
/// steering, so if this force is first in a [`prioritised`](super::prioritised) blend, the body
/// does not squeeze between touching discs.
///
/// ```
/// # use ai_steering::{Body, behaviour::{Disc, avoid_obstacles}};
/// let body = Body { velocity: [3.0, 0.0].into(), ..Body::new([0.0, 0.0], 3.0) };
/// let rock_on_the_left = Disc::new([4.0, 0.5], 1.0);
/// assert!(avoid_obstacles(&body, 0.5, [rock_on_the_left], 1.0).y < 0.0);
/// ```
#[doc(alias = "collision avoidance")]
#[inline]
pub fn avoid_obstacles<const D: usize>(
    body: &Body<D>,
    radius: f32,
    obstacles: impl IntoIterator<Item = Disc<D>>,
    look_ahead: f32,
) -> Vector<D> {
    let ahead = body.heading();
    let probe_length = length(body.velocity) * look_ahead + radius;
    let mut brake = Vector::zeros();
    let mut swerve = Vector::zeros();
    let mut first_entry = probe_length;
    for disc in obstacles {
        let offset = disc.centre - body.position;
        let combined_radius = disc.radius + radius;
        let toward = unit(offset);
        let gap = length(offset) - combined_radius;
        // The margin is the distance that another behaviour could gain in one reaction time.
        let room = gap - body.max_force * body.reaction_time() * body.reaction_time();
        let allowed =
            stopping_speed(room.abs(), body.max_force, 0.5 * body.reaction_time()).copysign(room);
        let excess = body.velocity.dot(&toward) - allowed;
        if excess > 0.0 {
            brake -= toward * (4.0 * excess / body.reaction_time());
        }
        // Intersect the line of travel with the disc. `entry` is NaN if the line misses.
        let along = offset.dot(&ahead);
        let lateral = offset - ahead * offset.dot(&ahead);
        let entry = along - (combined_radius * combined_radius - lateral.dot(&lateral)).sqrt();
        if along > 0.0 && entry < first_entry {
            let away = if length(lateral) > 1e-3 * combined_radius {
                unit(-lateral)
            } else {
                any_normal(ahead)
            };
            first_entry = entry;
            swerve = away * (1.0 - entry.max(0.0) / probe_length);
        }
    }
    super::prioritised(body, [brake, swerve * body.max_force])
}

/// A unit vector at right angles to `ahead`, if there is one.
pub(super) fn any_normal<const D: usize>(ahead: Vector<D>) -> Vector<D> {
    let smallest_axis =
        (0..D).min_by(|&a, &b| ahead[a].abs().total_cmp(&ahead[b].abs())).unwrap_or(0);
    unit(Vector::from_fn(|axis, _| f32::from(axis == smallest_axis)) - ahead * ahead[smallest_axis])
}

/// Flow-field following: moves at maximum speed in the direction that `field` returns, and stops
/// where it returns zero.
///
/// The field is sampled at the body's predicted position after one reaction time, so the body does
/// not swing wide in a turn.
///
/// ```
/// # use ai_steering::{Body, behaviour::follow_flow};
/// let body = Body::new([5.0, 0.0], 3.0);
/// let whirlpool = |at: ai_steering::Point| [-at.y, at.x];
/// assert!(follow_flow(&body, whirlpool).y > 0.0);
/// ```
#[doc(alias = "flow field")]
#[inline]
pub fn follow_flow<const D: usize, V: Into<[f32; D]>>(
    body: &Body<D>,
    mut field: impl FnMut(Point<D>) -> V,
) -> Vector<D> {
    let mut sample = |at: Point<D>| direction(Vector::from(field(at).into()));
    let flow = sample(body.position + body.velocity * body.reaction_time())
        .or_else(|| sample(body.position));
    body.steer_to(flow.unwrap_or_else(Vector::zeros) * body.max_speed)
}

/// An attractor or repeller in a [`potential_field`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Charge<const D: usize = 2> {
    /// The position, in world units.
    pub position: Point<D>,
    /// The desired speed close to the charge, as a multiple of the body's maximum speed. Positive
    /// values attract, and negative values repel.
    pub strength: f32,
    /// The distance at which the effect falls to zero, in world units. Above zero; use infinity for
    /// a goal.
    pub range: f32,
}

/// Descends the gradient of an artificial potential field. The desired velocity is the sum of the
/// charges' effects.
///
/// The motion is smooth and cheap to compute, but the body stops in any local minimum, such as a
/// concave obstacle.
///
/// ```
/// # use ai_steering::{Body, behaviour::{Charge, potential_field}};
/// let goal = Charge { position: [9.0, 0.0].into(), strength: 1.0, range: f32::INFINITY };
/// let fire = Charge { position: [1.0, 1.0].into(), strength: -2.0, range: 4.0 };
/// let force = potential_field(&Body::new([0.0, 0.0], 3.0), [goal, fire]);
/// assert!(force.y < 0.0);
/// ```
#[inline]
pub fn potential_field<const D: usize>(
    body: &Body<D>,
    charges: impl IntoIterator<Item = Charge<D>>,
) -> Vector<D> {
    let pull = |charge: Charge<D>| {
        let offset = charge.position - body.position;
        let nearness = (1.0 - length(offset) / charge.range).max(0.0);
        // An attractor weakens over the braking distance, so the body stops on it.
        let ease =
            stopping_speed(length(offset), body.max_force, body.reaction_time()) / body.max_speed;
        let strength = (charge.strength * nearness * nearness).min(ease);
        limit(unit(offset) * strength, f32::MAX)
    };
    body.steer_to(charges.into_iter().map(pull).sum::<Vector<D>>() * body.max_speed)
}
