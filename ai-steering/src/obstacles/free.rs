//! Where a disc fits, and where it can walk.

use super::Piece;
use crate::vector::{cross, length, perpendicular, unit};
use crate::{Obstacles, Point, Vector};

/// A disc fits where it overlaps no surface by more than this share of its radius.
const TOLERANCE: f32 = 0.02;
/// The pushes that a disc gets to leave a corner. Each at least halves the overlap in a corner of
/// 60° or more.
const PUSHES: usize = 12;
/// The search radius starts at two radii and doubles at most this often, which covers any world
/// in which the agent can move.
const DOUBLINGS: usize = 20;
/// Of positions that are about equally near to the goal, the agent takes the one nearest to it: its
/// own distance counts this much.
const TIE_BREAK: f32 = 0.01;

impl Obstacles {
    /// The position nearest to `point` where a disc fits, if there is one. It may overlap a surface
    /// by 2% of its radius. `None` also if a number is not finite, or `radius` is not above zero.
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

    /// Whether a disc can walk straight from `from` to `to`. It may leave a surface that it overlaps
    /// at the start.
    pub fn is_clear(
        &self,
        from: impl Into<[f32; 2]>,
        to: impl Into<[f32; 2]>,
        radius: f32,
    ) -> bool {
        let from = Point::from(from.into());
        self.first_in_way(from, Point::from(to.into()) - from, radius).is_none()
    }

    /// The nearest piece that a disc would run into on a straight walk.
    #[inline]
    pub(crate) fn first_in_way(&self, from: Point, walk: Vector, radius: f32) -> Option<Piece> {
        let mut first = None;
        let mut nearest = f32::INFINITY;
        self.near(from, from + walk, radius, |piece| {
            // Most pieces lie wholly to one side of the walk, which is cheap to see.
            let [a, b] = [piece.a, piece.b].map(|end| cross(walk, end - from));
            let reach = radius + piece.radius;
            if a * b > 0.0 && (a * a).min(b * b) > reach * reach * walk.dot(&walk) {
                return;
            }
            let (gap, normal) = piece.gap(from);
            let is_approached = walk.dot(&normal) < -0.01 * radius;
            if gap < nearest && is_approached && piece.is_swept(from, from + walk, radius) {
                first = Some(*piece);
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
        obstacles.near(goal, goal, range, |piece| {
            for candidate in beside(piece, goal, radius, from) {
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

/// Positions that touch a piece: opposite `goal` on either side, and beyond either end.
fn beside(piece: &Piece, goal: Point, radius: f32, from: Point) -> [Point; 4] {
    let reach = piece.radius + radius;
    let (gap, normal) = piece.gap(goal);
    let foot = goal - normal * (gap + piece.radius);
    // A circle has no ends, so it offers the side that faces the agent.
    let axis = unit(if piece.a == piece.b { from - piece.a } else { piece.b - piece.a });
    let across = if piece.a == piece.b { normal } else { perpendicular(axis) };
    [foot + across * reach, foot - across * reach, piece.a - axis * reach, piece.b + axis * reach]
}

/// Pushes a disc off the surfaces that it overlaps. `None` if it is deep inside an obstacle, or in a
/// gap that is too narrow.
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
