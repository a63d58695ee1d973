//! Static 2D obstacles, with ray casts, distance queries and collide-and-slide movement.

mod batch;
mod eject;
mod free;
mod occupancy;
mod primitive;
#[cfg(feature = "serde")]
mod saved;
mod shape;
mod shapes;
mod tiles;
mod tree;

use std::sync::Arc;

pub(crate) use self::free::nearest_free;
pub(crate) use self::primitive::Primitive;
pub use self::shape::{Shape, ShapeId};
use self::shapes::Shapes;
pub use self::tiles::{Tile, Tiles};
use self::tree::Bounds;
use crate::behaviour::WallHit;
use crate::vector::length;
use crate::{Error, Point, Vector};

/// A set of static 2D obstacles: circles, polygons, thin walls and optionally a map of [`Tiles`].
/// They may touch and overlap.
///
/// Queries search a bounding volume hierarchy (BVH), so distant shapes cost almost nothing. The
/// data is copy-on-write: a clone takes constant time, and an edit copies only a small part.
///
/// ```
/// use ai_steering::{Obstacles, Shape};
///
/// let obstacles = Obstacles::new([Shape::Wall(vec![[5.0, -9.0], [5.0, 9.0]])])?;
/// let end = obstacles.slide([0.0, 0.0], [1000.0, 2.0], 1.0);
/// assert!((end.x - 4.0).abs() < 0.01 && end.y == 2.0);
/// # Ok::<(), ai_steering::Error>(())
/// ```
#[doc(alias = "BVH", alias = "colliders")]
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
    /// Validates and indexes the shapes. [`iter`](Self::iter) returns their ids in the same order.
    ///
    /// # Errors
    /// [`Error::Number`] if a coordinate is not within 1e12 of zero, or a radius is out of range.
    /// [`Error::TooFew`] if a polygon or wall has fewer than two points. [`Error::Limit`] for more
    /// than 2²⁴ edges and circles.
    pub fn new(shapes: impl IntoIterator<Item = Shape>) -> Result<Self, Error> {
        Ok(Self { shapes: Arc::new(Shapes::new(shapes)?), tiles: None })
    }

    /// Adds a tile map, replacing any existing one.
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

    /// Returns a shape, or `None` if it has been removed.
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

    /// Casts a ray from `from` to `to`, and returns the first hit. The result suits
    /// [`avoid_walls`](crate::behaviour::avoid_walls).
    ///
    /// ```
    /// # use ai_steering::{Obstacles, Shape};
    /// let rock = Obstacles::new([Shape::Circle { centre: [6.0, 0.0], radius: 1.0 }])?;
    /// assert_eq!(rock.cast([0.0, 0.0], [10.0, 0.0]).unwrap().fraction, 0.5);
    /// assert_eq!(rock.nearest([0.0, 0.0], 9.0).unwrap().0, 5.0);
    /// # Ok::<(), ai_steering::Error>(())
    /// ```
    #[doc(alias = "raycast", alias = "line of sight")]
    pub fn cast(&self, from: impl Into<[f32; 2]>, to: impl Into<[f32; 2]>) -> Option<WallHit> {
        let from = Point::from(from.into());
        let to = Point::from(to.into());
        let mut hit = self.minimum(
            1.0,
            |bounds| bounds.entry(from, to - from, 0.0),
            |primitive| primitive.cast(from, to),
        );
        if let Some(tiles) = self.tiles() {
            tiles.near(from, to, 0.0, &mut |edge| keep_smaller(&mut hit, edge.cast(from, to)));
        }
        hit.map(|(fraction, normal)| WallHit { fraction, normal: normal.into() })
    }

    /// The distance from `point` to the nearest surface within `range`, and the unit vector away
    /// from that surface.
    pub fn nearest(&self, point: impl Into<[f32; 2]>, range: f32) -> Option<(f32, Vector)> {
        let point = Point::from(point.into());
        let gap =
            |primitive: &Primitive| Some(primitive.gap(point)).filter(|found| found.0 <= range);
        let mut nearest = self.minimum(range, |bounds| bounds.min_distance_to(point), gap);
        if let Some(tiles) = self.tiles() {
            let range = tiles.range_of_nearest_edge(point, range);
            tiles.near(point, point, range, &mut |edge| keep_smaller(&mut nearest, gap(edge)));
        }
        nearest
    }

    /// Collide and slide: moves a disc from `from` toward `to`, sliding along the surfaces that it
    /// hits, and returns its final position.
    ///
    /// The disc never tunnels through a surface, however long the move. If four slides do not
    /// resolve the move, as in a tight corner, the disc stays at `from`. `radius` must be above
    /// zero, and well above the rounding error of the coordinates.
    #[doc(alias = "move_and_slide")]
    pub fn slide(&self, from: impl Into<[f32; 2]>, to: impl Into<[f32; 2]>, radius: f32) -> Point {
        let from = Point::from(from.into());
        let mut motion = Point::from(to.into()) - from;
        for _ in 0..4 {
            // A primitive is convex, so a move that stays on this side of its tangent is safe.
            // `first` holds the earliest time of impact, and the correction that removes the
            // penetration.
            let mut first = None::<(f32, Vector)>;
            self.near(from, from + motion, radius, |primitive| {
                let (gap, normal) = primitive.gap(from);
                let room = (gap - radius).max(0.0);
                let closing = -motion.dot(&normal);
                if closing > room
                    && first.is_none_or(|first| room / closing < first.0)
                    && primitive.is_swept(from, from + motion, radius)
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
        self.near(point, point, range, |primitive| {
            let (gap, normal) = primitive.gap(point);
            if gap <= range {
                visit(gap, normal);
            }
        });
    }

    /// Visits every primitive within `range` of the segment from `from` to `to`, and possibly
    /// others.
    #[inline]
    pub(crate) fn near(
        &self,
        from: Point,
        to: Point,
        range: f32,
        mut visit: impl FnMut(&Primitive),
    ) {
        let area = Bounds::around(from, to, range);
        let ray = to - from;
        // Most of a long diagonal segment's bounding box is far from the segment, so test the ray
        // too.
        let is_long = ray.x.abs().min(ray.y.abs()) > 8.0 * range;
        let in_area = |bounds: &Bounds| bounds.overlaps(&area);
        let on_ray = |bounds: &Bounds| in_area(bounds) && bounds.entry(from, ray, range) <= 1.0;
        for batch in self.shapes.batches.iter().filter(|batch| batch.may_overlap(&area)) {
            if is_long {
                batch.visit(on_ray, &mut visit);
            } else {
                batch.visit(in_area, &mut visit);
            }
        }
        if let Some(tiles) = self.tiles() {
            tiles.near(from, to, range, &mut visit);
        }
    }

    /// The smallest `measure` of any primitive, with its normal, if that is at most `max`.
    #[inline]
    fn minimum(
        &self,
        max: f32,
        bound: impl Fn(&Bounds) -> f32,
        measure: impl Fn(&Primitive) -> Option<(f32, Vector)>,
    ) -> Option<(f32, Vector)> {
        let mut best = None::<(f32, Vector)>;
        for batch in &self.shapes.batches {
            let found = batch.minimum(best.map_or(max, |best| best.0), &bound, &measure);
            keep_smaller(&mut best, found);
        }
        best
    }
}

/// Keeps the smaller of two distances, or the earlier one on a tie.
#[inline]
fn keep_smaller(best: &mut Option<(f32, Vector)>, found: Option<(f32, Vector)>) {
    if found.is_some_and(|found| best.is_none_or(|best| found.0 < best.0)) {
        *best = found;
    }
}
