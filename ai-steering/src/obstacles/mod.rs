//! Fixed things in the plane that bodies, flocks and crowds keep out of.

mod batch;
mod eject;
mod free;
mod occupancy;
mod piece;
#[cfg(feature = "serde")]
mod saved;
mod shape;
mod shapes;
mod tiles;
mod tree;

use std::sync::Arc;

pub(crate) use self::free::nearest_free;
pub(crate) use self::piece::Piece;
pub use self::shape::{Shape, ShapeId};
use self::shapes::Shapes;
pub use self::tiles::{Tile, Tiles};
use self::tree::Bounds;
use crate::behaviour::WallHit;
use crate::vector::length;
use crate::{Error, Point, Vector};

/// Shapes that have been checked and indexed, and perhaps [`Tiles`]. They may touch and overlap.
///
/// Queries search a bounding volume hierarchy, so distant shapes cost almost nothing. A clone takes
/// constant time and shares the data, and an edit copies only a small part of what is shared.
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
    shapes: Arc<Shapes>,
    tiles: Option<Tiles>,
}

impl From<Tiles> for Obstacles {
    fn from(tiles: Tiles) -> Self {
        Self::default().with_tiles(tiles)
    }
}

impl Obstacles {
    /// Checks and indexes the shapes. [`iter`](Self::iter) gives their ids, in the same order.
    ///
    /// # Errors
    /// If a coordinate is not within 1e12 of zero, a radius is out of range, a polygon or wall has
    /// fewer than two points, or there are over 2²⁴ edges and circles.
    pub fn new(shapes: impl IntoIterator<Item = Shape>) -> Result<Self, Error> {
        Ok(Self { shapes: Arc::new(Shapes::new(shapes)?), tiles: None })
    }

    /// The same shapes, on a map of these tiles.
    #[must_use]
    pub fn with_tiles(self, tiles: Tiles) -> Self {
        Self { tiles: Some(tiles), ..self }
    }

    /// The tiles, if there are any.
    pub fn tiles(&self) -> Option<&Tiles> {
        self.tiles.as_ref()
    }

    /// The tiles, to edit. Clones are not affected.
    pub fn tiles_mut(&mut self) -> Option<&mut Tiles> {
        self.tiles.as_mut()
    }

    /// Adds one shape, in amortised polylogarithmic time. Clones are not affected.
    ///
    /// The whole index is rebuilt, at the cost of [`new`](Self::new), only when the shapes have
    /// grown by a quarter or half of them have been removed.
    ///
    /// ```
    /// use ai_steering::{Obstacles, Shape};
    ///
    /// let mut obstacles = Obstacles::default();
    /// let barrel = obstacles.add(Shape::Circle { centre: [3.0, 0.0], radius: 1.0 })?;
    /// let snapshot = obstacles.clone();
    /// obstacles.remove(barrel);
    /// assert!(snapshot.contains([3.0, 0.0]) && !obstacles.contains([3.0, 0.0]));
    /// # Ok::<(), ai_steering::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    pub fn add(&mut self, shape: Shape) -> Result<ShapeId, Error> {
        Arc::make_mut(&mut self.shapes).add(shape)
    }

    /// Removes one shape, and returns whether it was present. Clones are not affected.
    pub fn remove(&mut self, id: ShapeId) -> bool {
        Arc::make_mut(&mut self.shapes).remove(id)
    }

    /// A shape, unless it has been removed.
    pub fn get(&self, id: ShapeId) -> Option<&Shape> {
        self.shapes.batches.iter().find_map(|batch| batch.get(id))
    }

    /// Every shape with its id, oldest first.
    pub fn iter(&self) -> impl Iterator<Item = (ShapeId, &Shape)> {
        self.shapes.iter()
    }

    /// Whether there are neither shapes nor tiles.
    pub fn is_empty(&self) -> bool {
        self.shapes.batches.is_empty() && self.tiles.is_none()
    }

    /// The shapes, oldest first. The first call after an edit copies them into one list, which
    /// [`iter`](Self::iter) does not.
    pub fn shapes(&self) -> &[Shape] {
        self.shapes.as_slice()
    }

    /// Whether a point is inside a circle, a polygon or a solid tile.
    #[inline]
    pub fn contains(&self, point: impl Into<[f32; 2]>) -> bool {
        let point = Point::from(point.into());
        self.tiles().is_some_and(|tiles| tiles.contains(point))
            || self.shapes.batches.iter().any(|batch| batch.contains(point))
    }

    /// The first surface on a segment, as [`avoid_walls`](crate::behaviour::avoid_walls) wants it.
    pub fn cast(&self, from: impl Into<[f32; 2]>, to: impl Into<[f32; 2]>) -> Option<WallHit> {
        let from = Point::from(from.into());
        let to = Point::from(to.into());
        let mut hit = self.least(
            1.0,
            |bounds| bounds.entry(from, to - from, 0.0),
            |piece| piece.cast(from, to),
        );
        if let Some(tiles) = self.tiles() {
            tiles.near(from, to, 0.0, &mut |edge| keep_least(&mut hit, edge.cast(from, to)));
        }
        hit.map(|(fraction, normal)| WallHit { fraction, normal: normal.into() })
    }

    /// The distance to the nearest surface within `range`, and the unit vector away from it.
    pub fn nearest(&self, point: impl Into<[f32; 2]>, range: f32) -> Option<(f32, Vector)> {
        let point = Point::from(point.into());
        let gap = |piece: &Piece| Some(piece.gap(point)).filter(|found| found.0 <= range);
        let mut nearest = self.least(range, |bounds| bounds.least_gap(point), gap);
        if let Some(tiles) = self.tiles() {
            tiles.near(point, point, range, &mut |edge| keep_least(&mut nearest, gap(edge)));
        }
        nearest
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
    pub(crate) fn near(&self, from: Point, to: Point, reach: f32, mut visit: impl FnMut(&Piece)) {
        let area = Bounds::around(from, to, reach);
        let ray = to - from;
        // The box round a long diagonal segment is mostly far from the segment.
        let is_long = ray.x.abs().min(ray.y.abs()) > 8.0 * reach;
        let in_area = |bounds: &Bounds| bounds.overlaps(&area);
        let on_ray = |bounds: &Bounds| in_area(bounds) && bounds.entry(from, ray, reach) <= 1.0;
        for batch in self.shapes.batches.iter().filter(|batch| batch.may_overlap(&area)) {
            if is_long {
                batch.visit(on_ray, &mut visit);
            } else {
                batch.visit(in_area, &mut visit);
            }
        }
        if let Some(tiles) = self.tiles() {
            tiles.near(from, to, reach, &mut visit);
        }
    }

    /// The least `measure`, up to `most`, of any piece of a shape, with its normal.
    #[inline]
    fn least(
        &self,
        most: f32,
        bound: impl Fn(&Bounds) -> f32,
        measure: impl Fn(&Piece) -> Option<(f32, Vector)>,
    ) -> Option<(f32, Vector)> {
        let mut best = None::<(f32, Vector)>;
        for batch in &self.shapes.batches {
            let found = batch.least(best.map_or(most, |best| best.0), &bound, &measure);
            keep_least(&mut best, found);
        }
        best
    }
}

/// Keeps the lesser of two distances, and the earlier one on a tie.
#[inline]
fn keep_least(best: &mut Option<(f32, Vector)>, found: Option<(f32, Vector)>) {
    if found.is_some_and(|found| best.is_none_or(|best| found.0 < best.0)) {
        *best = found;
    }
}
