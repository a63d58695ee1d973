//! Behaviours toward and away from others that move.

use super::target::approach;
use super::{Disc, arrive, flee, seek};
use crate::vector::{direction, length, perpendicular, unit};
use crate::{Body, Point, Vector};

/// Heads for where it can first meet `quarry`, if the quarry keeps its velocity. It looks at most
/// `look_ahead` seconds on: 1 or 2 suits a quarry that dodges.
#[inline]
pub fn pursue<const D: usize>(body: &Body<D>, quarry: &Body<D>, look_ahead: f32) -> Vector<D> {
    let (to, velocity) = (quarry.position - body.position, quarry.velocity);
    // The least time t at which |to + velocity t| = max_speed t, in the form that stays exact
    // when the two speeds are equal.
    let (away, square) = (to.dot(&velocity), to.dot(&to));
    let spare = body.max_speed * body.max_speed - velocity.dot(&velocity);
    let meeting = square / ((away * away + spare * square).sqrt() - away);
    let seconds = if meeting >= 0.0 { meeting } else { length(to) / body.max_speed };
    seek(body, quarry.position + velocity * seconds.min(look_ahead).max(0.0))
}

/// Runs from where `threat` is about to be, at most `look_ahead` seconds on.
#[inline]
pub fn evade<const D: usize>(body: &Body<D>, threat: &Body<D>, look_ahead: f32) -> Vector<D> {
    // The threat is never imagined past the body, which would then run toward it.
    let seconds =
        length(threat.position - body.position) / (length(threat.velocity) + body.max_speed);
    flee(body, threat.position + threat.velocity * seconds.min(look_ahead).max(0.0))
}

/// Holds a place at `offset` from `leader`, and moves with it. The offset is along the world's
/// axes; for a place such as "behind and to the left", use [`beside`].
#[inline]
pub fn offset_pursuit<const D: usize>(
    body: &Body<D>,
    leader: &Body<D>,
    offset: impl Into<[f32; D]>,
) -> Vector<D> {
    let place = leader.position + Vector::from(offset.into());
    body.steer_to(leader.velocity + approach(body, place - body.position))
}

/// The offset that lies `ahead` along `heading` and `left` of it.
#[inline]
pub fn beside(heading: impl Into<[f32; 2]>, ahead: f32, left: f32) -> Vector {
    let forward = direction(Vector::from(heading.into())).unwrap_or_else(Vector::x);
    forward * ahead + perpendicular(forward) * left
}

/// Keeps between two others, like a bodyguard. `share` runs from 0, at `a`, to 1, at `b`.
#[inline]
pub fn interpose<const D: usize>(
    body: &Body<D>,
    a: &Body<D>,
    b: &Body<D>,
    share: f32,
) -> Vector<D> {
    let place = a.position + (b.position - a.position) * share;
    body.steer_to(
        a.velocity + (b.velocity - a.velocity) * share + approach(body, place - body.position),
    )
}

/// The nearest place that lies `margin` behind one of `covers`, as seen from `hunter`.
pub fn hiding_place<const D: usize>(
    body: &Body<D>,
    hunter: impl Into<[f32; D]>,
    covers: impl IntoIterator<Item = Disc<D>>,
    margin: f32,
) -> Option<Point<D>> {
    let hunter = Point::from(hunter.into());
    let behind =
        |cover: Disc<D>| cover.centre + unit(cover.centre - hunter) * (cover.radius + margin);
    let places = covers.into_iter().map(behind).map(|place| (length(place - body.position), place));
    places
        .filter(|found| found.0.is_finite())
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|found| found.1)
}

/// Arrives at its [`hiding_place`], or flees if there is no cover. Use two body radii for `margin`,
/// and blend in [`avoid_obstacles`](super::avoid_obstacles) to get round the cover.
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
