//! A batch of shapes that share one immutable index. Removing a shape only marks it as removed.

use std::sync::Arc;

use super::occupancy::Occupancy;
use super::primitive::Primitive;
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
    /// The diagonal of each solid polygon's bounding box.
    polygons: Tree,
    has_circles: bool,
    /// Covers each shape's bounding box.
    occupancy: Occupancy,
    primitive_count: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Batch {
    indexed: Arc<Indexed>,
    /// One bit for each shape. It ends at the last word that has a bit set.
    removed: Vec<u64>,
    /// The edges and circles of the shapes that have not been removed.
    primitive_count: usize,
}

impl Batch {
    /// Indexes valid shapes, which must be in the order of their ids.
    pub fn new(shapes: impl IntoIterator<Item = (ShapeId, Shape)>) -> Self {
        let (ids, shapes): (Vec<ShapeId>, Vec<Shape>) = shapes.into_iter().unzip();
        let mut surfaces = Vec::new();
        let mut polygons = Vec::new();
        let mut boxes = Vec::new();
        for (index, shape) in (0..).zip(&shapes) {
            surfaces.extend(shape.primitives().map(|primitive| Entry { primitive, shape: index }));
            let bounds =
                shape.primitives().map(|primitive| Bounds::of(&primitive)).reduce(Bounds::union);
            boxes.extend(bounds);
            if let Some(Bounds { low, high }) = bounds.filter(|_| shape.is_solid_polygon()) {
                polygons.push(Entry {
                    primitive: Primitive { a: low, b: high, radius: 0.0 },
                    shape: index,
                });
            }
        }
        let primitive_count = surfaces.len();
        let has_circles = surfaces.iter().any(|entry| entry.primitive.radius > 0.0);
        let surfaces = Tree::new(surfaces);
        let polygons = Tree::new(polygons);
        let occupancy = Occupancy::new(&boxes);
        let indexed =
            Indexed { ids, shapes, surfaces, polygons, has_circles, occupancy, primitive_count };
        Self { indexed: Arc::new(indexed), removed: Vec::new(), primitive_count }
    }

    pub fn primitive_count(&self) -> usize {
        self.primitive_count
    }

    /// Whether more than half of the index is taken by removed shapes.
    pub fn is_mostly_removed(&self) -> bool {
        2 * self.primitive_count < self.indexed.primitive_count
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
        (0..)
            .zip(self.indexed())
            .filter_map(|(index, entry)| self.is_present(index).then_some(entry))
    }

    /// The index of a shape that has not been removed.
    fn find(&self, id: ShapeId) -> Option<usize> {
        self.indexed.ids.binary_search(&id).ok().filter(|&index| self.is_present(index as u32))
    }

    pub fn get(&self, id: ShapeId) -> Option<&Shape> {
        self.find(id).map(|index| &self.indexed.shapes[index])
    }

    /// Marks a shape as removed, and returns whether it was present.
    pub fn remove(&mut self, id: ShapeId) -> bool {
        let Some(index) = self.find(id) else { return false };
        self.removed.resize(self.removed.len().max(index / 64 + 1), 0);
        self.removed[index / 64] |= 1 << (index % 64);
        self.primitive_count -= self.indexed.shapes[index].primitives().len();
        true
    }

    #[inline]
    fn is_present(&self, shape: u32) -> bool {
        self.removed.get(shape as usize / 64).is_none_or(|word| word >> (shape % 64) & 1 == 0)
    }

    /// A quick test. If it is false, no shape overlaps `area`.
    #[inline]
    pub fn may_overlap(&self, area: &Bounds) -> bool {
        self.indexed.occupancy.may_overlap(area)
    }

    /// [`Tree::visit`] over the surfaces that have not been removed.
    #[inline]
    pub fn visit(&self, accept: impl Fn(&Bounds) -> bool, visit: &mut impl FnMut(&Primitive)) {
        self.indexed.surfaces.visit(accept, |entry| {
            if self.is_present(entry.shape) {
                visit(&entry.primitive);
            }
        });
    }

    /// [`Tree::minimum`] over the surfaces that have not been removed.
    #[inline]
    pub fn minimum<T>(
        &self,
        max: f32,
        bound: &impl Fn(&Bounds) -> f32,
        measure: &impl Fn(&Primitive) -> Option<(f32, T)>,
    ) -> Option<(f32, T)> {
        let present =
            |entry: &Entry| self.is_present(entry.shape).then(|| measure(&entry.primitive))?;
        self.indexed.surfaces.minimum(max, bound, &present)
    }

    #[inline]
    pub fn contains(&self, point: Point) -> bool {
        let point_bounds = Bounds { low: point, high: point };
        if !self.may_overlap(&point_bounds) {
            return false;
        }
        let mut inside = false;
        if self.indexed.has_circles {
            self.visit(|bounds| bounds.overlaps(&point_bounds), &mut |primitive| {
                inside |= length(point - primitive.a) < primitive.radius;
            });
        }
        self.indexed.polygons.visit(
            |bounds| bounds.overlaps(&point_bounds),
            |polygon| {
                let bounds = Bounds { low: polygon.primitive.a, high: polygon.primitive.b };
                if !inside && bounds.overlaps(&point_bounds) && self.is_present(polygon.shape) {
                    inside = self.polygon_contains(polygon, point);
                }
            },
        );
        inside
    }

    /// The even-odd rule: a polygon contains a point if a ray along x crosses an odd number of
    /// edges.
    fn polygon_contains(&self, polygon: &Entry, point: Point) -> bool {
        let shape = &self.indexed.shapes[polygon.shape as usize];
        let is_crossed = |&Primitive { a, b, .. }: &Primitive| {
            (a.y > point.y) != (b.y > point.y) && (cross(b - a, point - a) > 0.0) == (b.y > a.y)
        };
        if shape.primitives().len() <= SMALL_POLYGON {
            return shape.primitives().filter(is_crossed).count() % 2 == 1;
        }
        let ray = Bounds { low: point, high: [polygon.primitive.b.x, point.y].into() };
        let mut inside = false;
        self.indexed.surfaces.visit(
            |bounds| bounds.overlaps(&ray),
            |edge| inside ^= edge.shape == polygon.shape && is_crossed(&edge.primitive),
        );
        inside
    }
}
