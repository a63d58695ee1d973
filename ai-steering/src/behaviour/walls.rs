//! Wall avoidance with feelers, wall following and containment (Reynolds, 1999).

use super::target::stopping_speed;
use crate::vector::{direction, length, limit, perpendicular, unit};
use crate::{Body, Point, Vector};

/// The result of a ray cast against a wall.
#[doc(alias = "RaycastHit")]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WallHit {
    /// The position of the hit along the ray, from 0 to 1.
    pub fraction: f32,
    /// The wall's unit normal, on the side of the ray's origin.
    pub normal: [f32; 2],
}

/// The three rays that [`avoid_walls`] casts: one ahead, and a shorter whisker on each side.
#[doc(alias = "whiskers")]
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Feelers {
    /// The travel time that the central ray covers, in seconds. It should exceed the body's
    /// stopping time. The default is 0.4.
    pub look_ahead: f32,
    /// A length added to each ray, in world units. Use one or two body radii. The default is 0.5.
    pub margin: f32,
}

impl Default for Feelers {
    fn default() -> Self {
        Self::for_radius(0.5)
    }
}

impl Feelers {
    /// The default feelers for a body of this radius, in any units. [`Default`] is for a radius of
    /// 0.5.
    pub fn for_radius(radius: f32) -> Self {
        Self { look_ahead: 0.4, margin: radius }
    }

    /// The end points of the rays, for debug drawing. Returns `None` if the body is at rest.
    pub fn tips(&self, body: &Body) -> Option<[Point; 3]> {
        let ahead = direction(body.velocity)?;
        let travel = length(body.velocity) * self.look_ahead;
        let side = perpendicular(ahead);
        // The whiskers are 37° to each side, and 40% as long.
        let whisker = |side: Vector| (ahead * 0.8 + side * 0.6) * (self.margin + 0.4 * travel);
        Some(
            [ahead * (self.margin + travel), whisker(side), whisker(-side)]
                .map(|ray| body.position + ray),
        )
    }
}

/// Wall avoidance: steers away from the walls that the feelers hit, more strongly the closer they
/// are.
///
/// `cast(from, to)` returns the first wall on a segment, so walls can be tiles, polygons or a
/// physics engine's colliders. A wall directly ahead also pushes sideways, so that the body turns
/// along it.
///
/// ```
/// use ai_steering::behaviour::{Feelers, avoid_walls};
/// use ai_steering::{Body, Obstacles, Shape};
///
/// let walls = Obstacles::new([Shape::Wall(vec![[1.0, -9.0], [1.0, 9.0]])])?;
/// let body = Body { velocity: [3.0, 0.0].into(), ..Body::new([0.0, 0.0], 3.0) };
/// assert!(avoid_walls(&body, &Feelers::default(), |from, to| walls.cast(from, to)).x < 0.0);
/// # Ok::<(), ai_steering::Error>(())
/// ```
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
    let front = push(ahead);
    let sides = push(left) + push(right);
    let along = perpendicular(front);
    let turn = if along.dot(&(body.heading() + sides)) < 0.0 { -along } else { along };
    limit((front + sides + turn) * body.max_force, body.max_force)
}

/// Wall following: moves along the nearest wall at maximum speed, `distance` away from it, in the
/// direction closest to the body's heading.
///
/// `nearest(point)` returns the distance to the nearest wall and its normal. If it returns `None`,
/// the force is zero.
///
/// ```
/// use ai_steering::{Body, Obstacles, Shape, behaviour::follow_wall};
///
/// let walls = Obstacles::new([Shape::Wall(vec![[-99.0, 0.0], [99.0, 0.0]])])?;
/// let mut rat = Body::new([0.0, 3.0], 3.0);
/// rat.advance(10.0, |rat| follow_wall(rat, 1.0, |point| walls.nearest(point, 5.0)));
/// assert!((rat.position.y - 1.0).abs() < 0.05);
/// # Ok::<(), ai_steering::Error>(())
/// ```
#[inline]
pub fn follow_wall(
    body: &Body,
    distance: f32,
    nearest: impl FnOnce(Point) -> Option<(f32, Vector)>,
) -> Vector {
    // Sampling slightly ahead starts the turn before a corner.
    let Some((gap, normal)) = nearest(body.position + body.velocity * (2.0 * body.reaction_time()))
    else {
        return Vector::zeros();
    };
    let along = perpendicular(normal);
    // In an inside corner the new wall is dead ahead, and the drift off the old one decides.
    let along = if along.dot(&body.velocity) < 0.0 { -along } else { along };
    let correction = (2.0 * (distance - gap) / distance).clamp(-2.0, 2.0);
    body.steer_to(unit(along + normal * correction) * body.max_speed)
}

/// Containment: keeps the body inside the box from `low` to `high`.
///
/// The force is zero until the body must brake to stay inside, so put it first in a
/// [`prioritised`](super::prioritised) blend, as in the [module's example](super).
#[doc(alias = "containment")]
#[inline]
pub fn stay_in_bounds<const D: usize>(
    body: &Body<D>,
    low: impl Into<[f32; D]>,
    high: impl Into<[f32; D]>,
) -> Vector<D> {
    let low = low.into();
    let high = high.into();
    // The body may have to brake along every axis at once, so each axis gets a part of the force.
    let max_speed_for = |room: f32| {
        stopping_speed(room.abs(), body.max_force / D as f32, body.reaction_time()).copysign(room)
    };
    let change = Vector::from_fn(|axis, _| {
        let position = body.position[axis];
        let speed = body.velocity[axis];
        // Aiming for a smaller box stops the body from creeping out while another behaviour pulls
        // outward.
        let lead = 2.0 * body.max_speed * body.reaction_time();
        let inset = lead.min(0.25 * (high[axis] - low[axis]));
        speed
            .min(max_speed_for(high[axis] - inset - position))
            .max(-max_speed_for(position - low[axis] - inset))
            - speed
    });
    limit(change * (2.0 / body.reaction_time()), body.max_force)
}
