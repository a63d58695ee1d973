//! Clearance queries for a disc: the nearest position where it fits, and swept tests.

use super::Primitive;
use crate::vector::{cross, length, perpendicular, unit};
use crate::{Obstacles, Point, Vector};

/// A disc fits if it overlaps no surface by more than this fraction of its radius.
const TOLERANCE: f32 = 0.02;
/// The number of iterations for pushing a disc out of a corner. Each at least halves the overlap in
/// a corner of 60° or more.
const PUSHES: usize = 12;
/// The search radius starts at two radii and doubles at most this often, which covers any world
/// in which the agent can move.
const DOUBLINGS: usize = 20;
/// The weight of the distance from the agent, which breaks ties between positions that are about
/// equally close to the goal.
const TIE_BREAK: f32 = 0.01;

impl Obstacles {
    /// The closest position to `point` where a disc fits. The disc may overlap a surface by 2% of
    /// its radius.
    ///
    /// Returns `None` if the disc fits nowhere, if a number is not finite, or if `radius` is not
    /// above zero.
    ///
    /// ```
    /// use ai_steering::{Obstacles, Shape};
    ///
    /// let rock = Obstacles::new([Shape::Circle { centre: [0.0, 0.0], radius: 2.0 }])?;
    /// assert_eq!(rock.nearest_free([1.0, 0.0], 0.5), Some([2.5, 0.0].into()));
    /// # Ok::<(), ai_steering::Error>(())
    /// ```
    pub fn nearest_free(&self, point: impl Into<[f32; 2]>, radius: f32) -> Option<Point> {
        let point = Point::from(point.into());
        let is_valid = radius > 0.0 && (radius + point.x + point.y).is_finite();
        is_valid.then(|| nearest_free(self, point, radius, point))?
    }

    /// Whether a disc can move in a straight line from `from` to `to`. It may move away from a
    /// surface that it overlaps at the start.
    #[doc(alias = "circle cast", alias = "sweep")]
    pub fn is_clear(
        &self,
        from: impl Into<[f32; 2]>,
        to: impl Into<[f32; 2]>,
        radius: f32,
    ) -> bool {
        let from = Point::from(from.into());
        self.first_in_way(from, Point::from(to.into()) - from, radius).is_none()
    }

    /// The nearest primitive that a disc would hit during a straight motion.
    #[inline]
    pub(crate) fn first_in_way(
        &self,
        from: Point,
        motion: Vector,
        radius: f32,
    ) -> Option<Primitive> {
        let mut first = None;
        let mut nearest = f32::INFINITY;
        self.near(from, from + motion, radius, |primitive| {
            // Most primitives are entirely on one side of the motion, which is cheap to detect.
            let [a, b] = [primitive.a, primitive.b].map(|end| cross(motion, end - from));
            let range = radius + primitive.radius;
            if a * b > 0.0 && (a * a).min(b * b) > range * range * motion.dot(&motion) {
                return;
            }
            let (gap, normal) = primitive.gap(from);
            let is_approached = motion.dot(&normal) < -0.01 * radius;
            if gap < nearest && is_approached && primitive.is_swept(from, from + motion, radius) {
                first = Some(*primitive);
                nearest = gap;
            }
        });
        first
    }
}

/// The position nearest to `goal` where a disc fits, for an agent that is at `from`.
pub(crate) fn nearest_free(
    obstacles: &Obstacles,
    goal: Point,
    radius: f32,
    from: Point,
) -> Option<Point> {
    if obstacles.is_empty() {
        return Some(goal);
    }
    if !obstacles.contains(goal)
        && let Some(position) = push_clear(obstacles, goal, radius)
    {
        return Some(position);
    }
    let mut best: Option<(f32, Point)> = None;
    let mut range = 2.0 * radius;
    for _ in 0..DOUBLINGS {
        obstacles.near(goal, goal, range, |primitive| {
            for candidate in touching_positions(primitive, goal, radius, from) {
                let cost = |at: Point| length(at - goal) + TIE_BREAK * length(at - from);
                let improves = |at: &Point| best.is_none_or(|best| cost(*at) < best.0);
                if improves(&candidate)
                    && let Some(free) = push_clear(obstacles, candidate, radius).filter(improves)
                {
                    best = Some((cost(free), free));
                }
            }
        });
        if best.is_some_and(|best| length(best.1 - goal) + radius <= range) {
            break;
        }
        range *= 2.0;
    }
    best.map(|best| best.1)
}

/// Candidate positions that touch a primitive: opposite `goal` on each side, and beyond each end.
fn touching_positions(primitive: &Primitive, goal: Point, radius: f32, from: Point) -> [Point; 4] {
    let range = primitive.radius + radius;
    let (gap, normal) = primitive.gap(goal);
    let foot = goal - normal * (gap + primitive.radius);
    // A circle has no ends, so it offers the side that faces the agent.
    let axis = unit(if primitive.a == primitive.b {
        from - primitive.a
    } else {
        primitive.b - primitive.a
    });
    let across = if primitive.a == primitive.b { normal } else { perpendicular(axis) };
    [
        foot + across * range,
        foot - across * range,
        primitive.a - axis * range,
        primitive.b + axis * range,
    ]
}

/// Pushes a disc off the surfaces that it overlaps. `None` if it is deep inside an obstacle, or in
/// a gap that is too narrow.
fn push_clear(obstacles: &Obstacles, mut centre: Point, radius: f32) -> Option<Point> {
    for _ in 0..PUSHES {
        let nearest = obstacles.nearest(centre, (1.0 - TOLERANCE) * radius);
        match (nearest, obstacles.contains(centre)) {
            (Some((gap, normal)), false) => centre += normal * (radius - gap),
            (Some((gap, normal)), true) => centre -= normal * (radius + gap),
            (None, is_inside) => return (!is_inside).then_some(centre),
        }
    }
    None
}
