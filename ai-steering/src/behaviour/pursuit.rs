//! Pursuit, evasion, offset pursuit, interpose and hide (Reynolds, 1999).

use super::target::approach;
use super::{Disc, arrive, flee, seek};
use crate::vector::{direction, length, perpendicular, unit};
use crate::{Body, Point, Vector};

/// Pursuit: seeks the earliest point at which the body can intercept `quarry`, assuming that the
/// quarry keeps its velocity.
///
/// The prediction is limited to `look_ahead` seconds. Use 1 or 2 for a quarry that dodges.
///
/// ```
/// # use ai_steering::{Body, behaviour::pursue};
/// let hare = Body { velocity: [0.0, 2.0].into(), ..Body::new([10.0, 0.0], 2.0) };
/// assert!(pursue(&Body::new([0.0, 0.0], 3.0), &hare, 2.0).y > 0.0);
/// ```
#[doc(alias = "intercept")]
#[inline]
pub fn pursue<const D: usize>(body: &Body<D>, quarry: &Body<D>, look_ahead: f32) -> Vector<D> {
    let offset = quarry.position - body.position;
    let velocity = quarry.velocity;
    // Solve |offset + velocity × t| = max_speed × t for the smallest t. This form of the quadratic
    // formula stays accurate when the two speeds are equal.
    let receding = offset.dot(&velocity);
    let distance_squared = offset.dot(&offset);
    let speed_advantage = body.max_speed * body.max_speed - velocity.dot(&velocity);
    let intercept_time = distance_squared
        / ((receding * receding + speed_advantage * distance_squared).sqrt() - receding);
    let seconds =
        if intercept_time >= 0.0 { intercept_time } else { length(offset) / body.max_speed };
    seek(body, quarry.position + velocity * seconds.min(look_ahead).max(0.0))
}

/// Evasion: flees from the predicted position of `threat`, at most `look_ahead` seconds ahead.
///
/// ```
/// # use ai_steering::{Body, behaviour::evade};
/// let fox = Body { velocity: [0.0, 2.0].into(), ..Body::new([10.0, 0.0], 2.0) };
/// let force = evade(&Body::new([0.0, 0.0], 3.0), &fox, 2.0);
/// assert!(force.x < 0.0 && force.y < 0.0);
/// ```
#[inline]
pub fn evade<const D: usize>(body: &Body<D>, threat: &Body<D>, look_ahead: f32) -> Vector<D> {
    // The prediction must not pass the body, or the body would flee toward the threat.
    let seconds =
        length(threat.position - body.position) / (length(threat.velocity) + body.max_speed);
    flee(body, threat.position + threat.velocity * seconds.min(look_ahead).max(0.0))
}

/// Offset pursuit: keeps the body at `offset` from `leader`, and matches the leader's velocity.
///
/// The offset is in world space. Use [`beside`] for an offset relative to the leader's heading.
///
/// ```
/// # use ai_steering::{Body, behaviour::{beside, offset_pursuit}};
/// let leader = Body::new([10.0, 0.0], 3.0);
/// let behind = beside([1.0, 0.0], -2.0, 0.0);
/// let mut escort = Body::new([0.0, 0.0], 3.0);
/// escort.advance(10.0, |escort| offset_pursuit(escort, &leader, behind));
/// assert!((escort.position.x - 8.0).abs() < 0.01);
/// ```
#[doc(alias = "leader following")]
#[inline]
pub fn offset_pursuit<const D: usize>(
    body: &Body<D>,
    leader: &Body<D>,
    offset: impl Into<[f32; D]>,
) -> Vector<D> {
    let target = leader.position + Vector::from(offset.into());
    body.steer_to(leader.velocity + approach(body, target - body.position))
}

/// Converts a local offset, `ahead` along `heading` and `left` of it, to world space.
#[inline]
pub fn beside(heading: impl Into<[f32; 2]>, ahead: f32, left: f32) -> Vector {
    let forward = direction(Vector::from(heading.into())).unwrap_or_else(Vector::x);
    forward * ahead + perpendicular(forward) * left
}

/// Interpose: keeps the body between `a` and `b`, like a bodyguard. `fraction` runs from 0 at `a`
/// to 1 at `b`.
///
/// ```
/// # use ai_steering::{Body, behaviour::interpose};
/// let client = Body::new([0.0, 0.0], 3.0);
/// let attacker = Body::new([8.0, 0.0], 3.0);
/// let mut guard = Body::new([0.0, 5.0], 3.0);
/// guard.advance(10.0, |guard| interpose(guard, &client, &attacker, 0.25));
/// assert!((guard.position.x - 2.0).abs() < 0.01);
/// ```
#[inline]
pub fn interpose<const D: usize>(
    body: &Body<D>,
    a: &Body<D>,
    b: &Body<D>,
    fraction: f32,
) -> Vector<D> {
    let target = a.position + (b.position - a.position) * fraction;
    body.steer_to(
        a.velocity + (b.velocity - a.velocity) * fraction + approach(body, target - body.position),
    )
}

/// The closest position to the body that is `margin` behind one of `covers`, as seen from `hunter`.
/// Returns `None` if there is no cover.
pub fn hiding_place<const D: usize>(
    body: &Body<D>,
    hunter: impl Into<[f32; D]>,
    covers: impl IntoIterator<Item = Disc<D>>,
    margin: f32,
) -> Option<Point<D>> {
    let hunter = Point::from(hunter.into());
    let behind =
        |cover: Disc<D>| cover.centre + unit(cover.centre - hunter) * (cover.radius + margin);
    let mut nearest = None;
    let mut min_distance = f32::INFINITY;
    for spot in covers.into_iter().map(behind) {
        let distance = length(spot - body.position);
        if distance < min_distance {
            min_distance = distance;
            nearest = Some(spot);
        }
    }
    nearest
}

/// Hide: arrives at the [`hiding_place`], or flees if there is no cover.
///
/// Use two body radii for `margin`, and blend in [`avoid_obstacles`](super::avoid_obstacles) to get
/// around the cover.
///
/// ```
/// # use ai_steering::{Body, behaviour::{Disc, hide}};
/// let tree = Disc::new([5.0, 0.0], 1.0);
/// let mut deer = Body::new([9.0, 4.0], 3.0);
/// deer.advance(10.0, |deer| hide(deer, [0.0, 0.0], [tree], 1.0));
/// assert!((deer.position.x - 7.0).abs() < 0.01);
/// ```
#[inline]
pub fn hide<const D: usize>(
    body: &Body<D>,
    hunter: impl Into<[f32; D]>,
    covers: impl IntoIterator<Item = Disc<D>>,
    margin: f32,
) -> Vector<D> {
    let hunter = hunter.into();
    hiding_place(body, hunter, covers, margin)
        .map_or_else(|| flee(body, hunter), |at| arrive(body, at))
}
