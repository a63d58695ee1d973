//! Keeping off walls that the caller can cast rays at.

use super::target::stopping_speed;
use crate::vector::{direction, length, limit, perpendicular, unit};
use crate::{Body, Point, Vector};

/// Where a feeler met a wall.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WallHit {
    /// How far along the feeler, from 0 to 1.
    pub fraction: f32,
    /// The unit vector out of the wall.
    pub normal: [f32; 2],
}

/// The three rays with which a body feels for walls: one ahead, and a shorter one to each side.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Feelers {
    /// The seconds of travel that the middle ray covers. It should be more than the time to stop.
    pub look_ahead: f32,
    /// Added to each ray's length, in world units. Use one or two times the body's radius.
    pub margin: f32,
}

impl Default for Feelers {
    fn default() -> Self {
        Self { look_ahead: 0.4, margin: 0.5 }
    }
}

impl Feelers {
    /// The far ends of the rays, for a debug view. A body at rest has none.
    pub fn tips(&self, body: &Body) -> Option<[Point; 3]> {
        let ahead = direction(body.velocity)?;
        let (reach, side) = (length(body.velocity) * self.look_ahead, perpendicular(ahead));
        let whisker = |side: Vector| (ahead * 0.8 + side * 0.6) * (self.margin + 0.4 * reach);
        Some(
            [ahead * (self.margin + reach), whisker(side), whisker(-side)]
                .map(|ray| body.position + ray),
        )
    }
}

/// Turns away from walls, harder the nearer they are. `cast(from, to)` gives the first wall on a
/// segment, so walls may be tiles, polygons or a physics engine's.
///
/// A wall dead ahead also pushes sideways, so that the body turns along it and does not stall.
#[inline]
pub fn avoid_walls(
    body: &Body,
    feelers: &Feelers,
    mut cast: impl FnMut(Point, Point) -> Option<WallHit>,
) -> Vector {
    let Some(tips) = feelers.tips(body) else { return Vector::zeros() };
    let [ahead, left, right] = tips.map(|tip| cast(body.position, tip));
    let push = |hit: Option<WallHit>| {
        hit.map_or_else(Vector::zeros, |hit| Vector::from(hit.normal) * (1.0 - hit.fraction))
    };
    let (front, sides) = (push(ahead), push(left) + push(right));
    let along = perpendicular(front);
    let turn = if along.dot(&(body.heading() + sides)) < 0.0 { -along } else { along };
    limit((front + sides + turn) * body.max_force, body.max_force)
}

/// Runs along the nearest wall at top speed, `distance` from it, whichever way it is headed.
/// `nearest(point)` gives the distance to the nearest wall and the unit vector away from it, as
/// [`Obstacles::nearest`](crate::Obstacles::nearest) does. With no wall there is no force.
#[inline]
pub fn follow_wall(
    body: &Body,
    distance: f32,
    nearest: impl FnOnce(Point) -> Option<(f32, Vector)>,
) -> Vector {
    // Feeling from a little ahead starts the turn before a corner.
    let Some((gap, out)) = nearest(body.position + body.velocity * (2.0 * body.reaction_time()))
    else {
        return Vector::zeros();
    };
    let along = perpendicular(out);
    // In an inside corner the new wall is dead ahead, and the drift off the old one decides.
    let along = if along.dot(&body.velocity) < 0.0 { -along } else { along };
    let correction = (2.0 * (distance - gap) / distance).clamp(-2.0, 2.0);
    body.steer_to(unit(along + out * correction) * body.max_speed)
}

/// Keeps within the box from `low` to `high`. It does nothing until the body must brake to stay
/// inside, so put it first in a [`prioritised`](super::prioritised) blend.
#[inline]
pub fn stay_in_bounds<const D: usize>(
    body: &Body<D>,
    low: impl Into<[f32; D]>,
    high: impl Into<[f32; D]>,
) -> Vector<D> {
    let (low, high) = (low.into(), high.into());
    // It may have to brake along every axis at once.
    let most = |room: f32| {
        stopping_speed(room.abs(), body.max_force / D as f32, body.reaction_time()).copysign(room)
    };
    let change = Vector::from_fn(|axis, _| {
        let (at, speed) = (body.position[axis], body.velocity[axis]);
        // Aiming back in leaves no slow leak when another behaviour keeps pulling outward.
        let lead = 2.0 * body.max_speed * body.reaction_time();
        let inset = lead.min(0.25 * (high[axis] - low[axis]));
        speed.min(most(high[axis] - inset - at)).max(-most(at - low[axis] - inset)) - speed
    });
    limit(change * (2.0 / body.reaction_time()), body.max_force)
}
