//! Shapes that were indexed together. The index never changes: removal only marks a shape.

use std::sync::Arc;

use super::occupancy::Occupancy;
use super::piece::Piece;
use super::tree::{Bounds, Entry, Tree};
use super::{Shape, ShapeId};
use crate::Point;
use crate::vector::{cross, length};

/// Up to this many edges, testing every edge of a polygon is faster than searching the tree.
const SMALL_POLYGON: usize = 32;

/// The part of a batch that all its clones share.
#[derive(Debug)]
struct Indexed {
    /// In ascending order.
    ids: Vec<ShapeId>,
    shapes: Vec<Shape>,
    /// Every edge and circle.
    surfaces: Tree,
    /// The diagonal of the box round each polygon that has an inside.
    polygons: Tree,
    has_circles: bool,
    /// Covers the box round each shape.
    occupancy: Occupancy,
    piece_count: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Batch {
    indexed: Arc<Indexed>,
    /// One bit a shape. It ends at the last word that has a bit set.
    removed: Vec<u64>,
    /// The edges and circles of the shapes that have not been removed.
    piece_count: usize,
}

impl Batch {
    /// Indexes valid shapes, which must be in the order of their ids.
    pub fn new(shapes: impl IntoIterator<Item = (ShapeId, Shape)>) -> Self {
        let (ids, shapes): (Vec<ShapeId>, Vec<Shape>) = shapes.into_iter().unzip();
        let mut surfaces = Vec::new();
        let mut polygons = Vec::new();
        let mut boxes = Vec::new();
        for (index, shape) in (0..).zip(&shapes) {
            surfaces.extend(shape.pieces().map(|piece| Entry { piece, shape: index }));
            let bounds = shape.pieces().map(|piece| Bounds::of(&piece)).reduce(Bounds::union);
            boxes.extend(bounds);
            if let Some(Bounds { low, high }) = bounds.filter(|_| shape.is_ring()) {
                polygons
                    .push(Entry { piece: Piece { a: low, b: high, radius: 0.0 }, shape: index });
            }
        }
        let piece_count = surfaces.len();
        let has_circles = surfaces.iter().any(|entry| entry.piece.radius > 0.0);
        let surfaces = Tree::new(surfaces);
        let polygons = Tree::new(polygons);
        let occupancy = Occupancy::new(&boxes);
        let indexed =
            Indexed { ids, shapes, surfaces, polygons, has_circles, occupancy, piece_count };
        Self { indexed: Arc::new(indexed), removed: Vec::new(), piece_count }
    }

    pub fn piece_count(&self) -> usize {
        self.piece_count
    }

    /// Whether more than half of the index is taken by removed shapes.
    pub fn is_mostly_removed(&self) -> bool {
        2 * self.piece_count < self.indexed.piece_count
    }

    /// The shapes as one slice, unless any has been removed.
    pub fn as_slice(&self) -> Option<&[Shape]> {
        self.removed.is_empty().then_some(&self.indexed.shapes)
    }

    /// Every shape in the index, even those that have been removed.
    pub fn indexed(&self) -> impl Iterator<Item = (ShapeId, &Shape)> {
        self.indexed.ids.iter().copied().zip(&self.indexed.shapes)
    }

    pub fn iter(&self) -> impl Iterator<Item = (ShapeId, &Shape)> {
        (0..).zip(self.indexed()).filter_map(|(index, entry)| self.has(index).then_some(entry))
    }

    /// The index of a shape that has not been removed.
    fn find(&self, id: ShapeId) -> Option<usize> {
        self.indexed.ids.binary_search(&id).ok().filter(|&index| self.has(index as u32))
    }

    pub fn get(&self, id: ShapeId) -> Option<&Shape> {
        self.find(id).map(|index| &self.indexed.shapes[index])
    }

    /// Marks a shape as removed, and returns whether it was present.
    pub fn remove(&mut self, id: ShapeId) -> bool {
        let Some(index) = self.find(id) else { return false };
        self.removed.resize(self.removed.len().max(index / 64 + 1), 0);
        self.removed[index / 64] |= 1 << (index % 64);
        self.piece_count -= self.indexed.shapes[index].pieces().len();
        true
    }

    #[inline]
    fn has(&self, shape: u32) -> bool {
        self.removed.get(shape as usize / 64).is_none_or(|word| word >> (shape % 64) & 1 == 0)
    }

    /// A quick test. If it is false, no shape overlaps `area`.
    #[inline]
    pub fn may_overlap(&self, area: &Bounds) -> bool {
        self.indexed.occupancy.may_overlap(area)
    }

    /// [`Tree::visit`] over the surfaces that have not been removed.
    #[inline]
    pub fn visit(&self, accept: impl Fn(&Bounds) -> bool, visit: &mut impl FnMut(&Piece)) {
        self.indexed.surfaces.visit(accept, |entry| {
            if self.has(entry.shape) {
                visit(&entry.piece);
            }
        });
    }

    /// [`Tree::least`] over the surfaces that have not been removed.
    #[inline]
    pub fn least<T>(
        &self,
        most: f32,
        bound: &impl Fn(&Bounds) -> f32,
        measure: &impl Fn(&Piece) -> Option<(f32, T)>,
    ) -> Option<(f32, T)> {
        let present = |entry: &Entry| self.has(entry.shape).then(|| measure(&entry.piece))?;
        self.indexed.surfaces.least(most, bound, &present)
    }

    #[inline]
    pub fn contains(&self, point: Point) -> bool {
        let spot = Bounds { low: point, high: point };
        if !self.may_overlap(&spot) {
            return false;
        }
        let mut inside = false;
        if self.indexed.has_circles {
            self.visit(|bounds| bounds.overlaps(&spot), &mut |piece| {
                inside |= length(point - piece.a) < piece.radius;
            });
        }
        self.indexed.polygons.visit(
            |bounds| bounds.overlaps(&spot),
            |polygon| {
                let bounds = Bounds { low: polygon.piece.a, high: polygon.piece.b };
                if !inside && bounds.overlaps(&spot) && self.has(polygon.shape) {
                    inside = self.polygon_contains(polygon, point);
                }
            },
        );
        inside
    }

    /// A polygon contains a point if a ray from the point along x crosses an odd number of edges.
    fn polygon_contains(&self, polygon: &Entry, point: Point) -> bool {
        let shape = &self.indexed.shapes[polygon.shape as usize];
        let is_crossed = |&Piece { a, b, .. }: &Piece| {
            (a.y > point.y) != (b.y > point.y) && (cross(b - a, point - a) > 0.0) == (b.y > a.y)
        };
        if shape.pieces().len() <= SMALL_POLYGON {
            return shape.pieces().filter(is_crossed).count() % 2 == 1;
        }
        let ray = Bounds { low: point, high: [polygon.piece.b.x, point.y].into() };
        let mut inside = false;
        self.indexed.surfaces.visit(
            |bounds| bounds.overlaps(&ray),
            |edge| inside ^= edge.shape == polygon.shape && is_crossed(&edge.piece),
        );
        inside
    }
}
