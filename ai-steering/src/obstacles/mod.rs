//! Fixed things in the plane that bodies, flocks and crowds keep out of.

mod tiles;
mod tree;

use std::sync::Arc;

pub use self::tiles::Tiles;
use self::tree::{Piece, Tree};
use crate::behaviour::WallHit;
use crate::error::{at_least, at_most, in_world, size};
use crate::vector::{cross, length, limit};
use crate::{Error, Point, Vector};

const MAX_PIECES: usize = 1 << 24;

/// One obstacle.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Shape {
    /// A solid disc.
    Circle {
        /// Its middle.
        centre: [f32; 2],
        /// From 1e-6 to 1e6.
        radius: f32,
    },
    /// A solid ring of points, wound either way, convex or not. Two points make a thin wall.
    Polygon(Vec<[f32; 2]>),
    /// A thin wall through the points. Repeat the first point to fence in an arena.
    Wall(Vec<[f32; 2]>),
}

/// Shapes that have been checked and indexed, and perhaps [`Tiles`]. They may touch and overlap.
/// Clones share the data.
///
/// ```
/// use ai_steering::{Obstacles, Shape};
///
/// let obstacles = Obstacles::new([Shape::Wall(vec![[5.0, -9.0], [5.0, 9.0]])])?;
/// let end = obstacles.slide([0.0, 0.0], [1000.0, 2.0], 1.0);
/// assert!((end.x - 4.0).abs() < 0.01 && end.y == 2.0);
/// # Ok::<(), ai_steering::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Obstacles {
    fixed: Arc<(Vec<Shape>, Tree)>,
    tiles: Option<Arc<Tiles>>,
}

impl From<Tiles> for Obstacles {
    fn from(tiles: Tiles) -> Self {
        Self::default().with_tiles(tiles)
    }
}

impl Obstacles {
    /// Takes up to 2²⁴ edges and circles, with coordinates within 1e12 of zero.
    pub fn new(shapes: impl IntoIterator<Item = Shape>) -> Result<Self, Error> {
        let (mut kept, mut pieces) = (Vec::new(), Vec::new());
        for shape in shapes {
            match &shape {
                &Shape::Circle { centre, radius } => {
                    in_world("an obstacle's centre", &centre)?;
                    size("an obstacle's radius", radius)?;
                    pieces.push(Piece { a: centre.into(), b: centre.into(), radius });
                }
                Shape::Polygon(points) | Shape::Wall(points) => {
                    at_least("points in an obstacle", points.len(), 2)?;
                    in_world("an obstacle's point", points.as_flattened())?;
                    let open = matches!(shape, Shape::Wall(_)) || points.len() == 2;
                    let edges = ring(points).take(points.len() - usize::from(open));
                    pieces.extend(edges.map(|(a, b)| Piece { a, b, radius: 0.0 }));
                }
            }
            at_most("edges and circles", pieces.len(), MAX_PIECES)?;
            kept.push(shape);
        }
        Ok(Self { fixed: Arc::new((kept, Tree::new(pieces))), tiles: None })
    }

    /// The same shapes, on a map of these tiles.
    #[must_use]
    pub fn with_tiles(self, tiles: Tiles) -> Self {
        Self { tiles: Some(tiles.into()), ..self }
    }

    /// The tiles, if there are any.
    pub fn tiles(&self) -> Option<&Tiles> {
        self.tiles.as_deref()
    }

    /// The tiles, to edit. They are copied first if a clone shares them.
    pub fn tiles_mut(&mut self) -> Option<&mut Tiles> {
        self.tiles.as_mut().map(Arc::make_mut)
    }

    /// Whether there are neither shapes nor tiles.
    pub fn is_empty(&self) -> bool {
        self.shapes().is_empty() && self.tiles.is_none()
    }

    /// The shapes, as they were given.
    pub fn shapes(&self) -> &[Shape] {
        &self.fixed.0
    }

    /// Whether a point is inside a circle, a polygon or a solid tile. It looks at every shape.
    pub fn contains(&self, point: impl Into<[f32; 2]>) -> bool {
        let point = Point::from(point.into());
        let passes = |&(a, b): &(Point, Point)| {
            (a.y > point.y) != (b.y > point.y) && (cross(b - a, point - a) > 0.0) == (b.y > a.y)
        };
        let in_tile = self.tiles().is_some_and(|tiles| tiles.contains(point));
        in_tile
            || self.shapes().iter().any(|shape| match shape {
                Shape::Circle { centre, radius } => length(point - Point::from(*centre)) < *radius,
                Shape::Polygon(points) => ring(points).filter(passes).count() % 2 == 1,
                Shape::Wall(_) => false,
            })
    }

    /// The first surface on a segment, as [`avoid_walls`](crate::behaviour::avoid_walls) wants it.
    pub fn cast(&self, from: impl Into<[f32; 2]>, to: impl Into<[f32; 2]>) -> Option<WallHit> {
        let (from, to, mut first) = (from.into().into(), to.into().into(), None::<WallHit>);
        self.near(from, to, 0.0, |piece| {
            if let Some((fraction, normal)) = piece.cast(from, to)
                && first.is_none_or(|hit| fraction < hit.fraction)
            {
                first = Some(WallHit { fraction, normal: normal.into() });
            }
        });
        first
    }

    /// The distance to the nearest surface within `range`, and the unit vector away from it.
    pub fn nearest(&self, point: impl Into<[f32; 2]>, range: f32) -> Option<(f32, Vector)> {
        let mut best = None::<(f32, Vector)>;
        self.surfaces(point.into().into(), range, |gap, normal| {
            if best.is_none_or(|best| gap < best.0) {
                best = Some((gap, normal));
            }
        });
        best
    }

    /// Where a disc ends that tries to go from `from` to `to`, sliding along what it meets. It
    /// never crosses a surface, however long the move. Forces only discourage; this forbids.
    ///
    /// `radius` must be above zero, and well above the rounding error of the coordinates.
    pub fn slide(&self, from: impl Into<[f32; 2]>, to: impl Into<[f32; 2]>, radius: f32) -> Point {
        let from = Point::from(from.into());
        let mut motion = Point::from(to.into()) - from;
        for _ in 0..4 {
            // A piece is convex, so a move that stays on this side of its tangent is safe.
            let mut first = None::<(f32, Vector)>;
            self.near(from, from + motion, radius, |piece| {
                let (gap, normal) = piece.gap(from);
                let (room, closing) = ((gap - radius).max(0.0), -motion.dot(&normal));
                if closing > room
                    && first.is_none_or(|first| room / closing < first.0)
                    && piece.is_swept(from, from + motion, radius)
                {
                    first = Some((room / closing, normal * (closing - room + 1e-3 * radius)));
                }
            });
            match first {
                Some((_, correction)) => motion += correction,
                None if length(motion).is_finite() => return from + motion,
                None => break,
            }
        }
        from
    }

    /// `point` if it is outside every shape, or else the nearest place just outside one that is.
    pub(crate) fn eject(&self, point: Point, radius: f32) -> Point {
        let point = self.tiles().map_or(point, |tiles| tiles.eject(point, radius));
        if !self.contains(point) {
            return point;
        }
        let mut best = (f32::INFINITY, point);
        for piece in &self.fixed.1.pieces {
            let (gap, normal) = piece.gap(point);
            let shift = if piece.radius > 0.0 { radius - gap } else { -radius - gap };
            if shift.abs() < best.0 && !self.contains(point + normal * shift) {
                best = (shift.abs(), point + normal * shift);
            }
        }
        best.1
    }

    /// The normal of the nearest surface that a disc would run into in the first few radii of `way`.
    pub(crate) fn barring(&self, from: Point, way: Vector, radius: f32) -> Option<Vector> {
        let (to, mut best) = (from + limit(way, 6.0 * radius), None::<(f32, Vector)>);
        self.near(from, to, radius, |piece| {
            let found = piece.gap(from);
            if best.is_none_or(|best| found.0 < best.0) && piece.is_swept(from, to, 0.9 * radius) {
                best = Some(found);
            }
        });
        best.map(|best| best.1)
    }

    /// Visits the distance and normal of each edge and circle within `range`.
    #[inline]
    pub(crate) fn surfaces(&self, point: Point, range: f32, mut visit: impl FnMut(f32, Vector)) {
        self.near(point, point, range, |piece| {
            let (gap, normal) = piece.gap(point);
            if gap <= range {
                visit(gap, normal);
            }
        });
    }

    /// Visits each piece within `reach` of the segment from `from` to `to`, and some others.
    #[inline]
    fn near(&self, from: Point, to: Point, reach: f32, mut visit: impl FnMut(&Piece)) {
        self.fixed.1.near(from, to, reach, &mut visit);
        if let Some(tiles) = self.tiles() {
            tiles.near(from, to, reach, &mut visit);
        }
    }
}

fn ring(points: &[[f32; 2]]) -> impl Iterator<Item = (Point, Point)> + '_ {
    points.iter().zip(points.iter().cycle().skip(1)).map(|(&a, &b)| (a.into(), b.into()))
}

#[cfg(feature = "serde")]
mod saved {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{Obstacles, Shape, Tiles};

    /// The variant's name is the format's version. The second adds tiles.
    #[derive(Serialize, Deserialize)]
    enum Saved<S, T> {
        V1(S),
        V2(S, T),
    }

    impl Serialize for Obstacles {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            let shapes = self.shapes();
            self.tiles()
                .map_or(Saved::V1(shapes), |tiles| Saved::V2(shapes, tiles))
                .serialize(serializer)
        }
    }

    impl<'de> Deserialize<'de> for Obstacles {
        fn deserialize<S: Deserializer<'de>>(deserializer: S) -> Result<Self, S::Error> {
            let loaded = match Saved::<Vec<Shape>, Tiles>::deserialize(deserializer)? {
                Saved::V1(shapes) => Self::new(shapes),
                Saved::V2(shapes, tiles) => Self::new(shapes).map(|it| it.with_tiles(tiles)),
            };
            loaded.map_err(S::Error::custom)
        }
    }
}
