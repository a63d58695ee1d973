//! Convex polygons whose edges remember the line that they lie on, and cutting them.
//!
//! Two polygons are neighbours where they have overlapping edges on the same line. Lines have
//! numbers, so adjacency survives any amount of cutting without comparing rounded coordinates.

use smallvec::SmallVec;

use crate::xz::Xz;

/// The line of an edge that has no polygon on its other side.
pub(crate) const WALL: u32 = u32::MAX;

/// Lines 0 to 3 are the borders of the tile, in the order of [`SIDES`].
pub(crate) const BORDER_LINES: u32 = 4;

/// The step to the neighbouring cell or tile on each side, counter-clockwise from -x.
pub(crate) const SIDES: [[i32; 2]; 4] = [[-1, 0], [0, -1], [1, 0], [0, 1]];

/// A corner of a polygon that winds counter-clockwise.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Corner {
    pub at: Xz,
    /// The line of the edge from this corner to the next.
    pub line: u32,
}

pub(crate) type Ring = SmallVec<[Corner; 12]>;

/// Each item with the one after it, the last with the first.
#[inline]
pub(crate) fn cyclic_pairs<T: Copy>(ring: &[T]) -> impl Iterator<Item = (T, T)> {
    (0..ring.len()).map(|i| (ring[i], ring[if i + 1 == ring.len() { 0 } else { i + 1 }]))
}

/// The points on one side of a line.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HalfPlane {
    /// A point on the line.
    pub point: Xz,
    /// The unit normal that points out of the half-plane.
    pub normal: Xz,
}

impl HalfPlane {
    /// The four sides of a rectangle, in the order of [`SIDES`].
    pub fn sides_of(rect: crate::xz::Rect) -> [Self; 4] {
        std::array::from_fn(|side| Self {
            point: if side < 2 { rect.min } else { rect.max },
            normal: Xz::new(SIDES[side][0] as f32, SIDES[side][1] as f32),
        })
    }

    #[inline]
    pub fn distance(&self, point: Xz) -> f32 {
        (point - self.point).dot(self.normal)
    }

    /// Cuts `ring` down to its part inside the half-plane, and returns the part outside. Either may
    /// be empty. The new edges get `line`. Corners within `tolerance` of the line count as on it.
    pub fn cut(&self, ring: &mut Ring, line: u32, tolerance: f32) -> Ring {
        let mut outside = Ring::new();
        if !ring.iter().any(|corner| self.distance(corner.at) > tolerance) {
            return outside;
        }
        if self.excludes(ring, tolerance) {
            return std::mem::take(ring);
        }
        let mut inside = Ring::new();
        for (from, to) in cyclic_pairs(ring) {
            let from_distance = self.distance(from.at);
            let to_distance = self.distance(to.at);
            if from_distance.abs() <= tolerance {
                inside.push(if to_distance > tolerance { Corner { line, ..from } } else { from });
                outside.push(if to_distance < -tolerance { Corner { line, ..from } } else { from });
                continue;
            }
            let (near, far) = if from_distance < 0.0 {
                (&mut inside, &mut outside)
            } else {
                (&mut outside, &mut inside)
            };
            near.push(from);
            if to_distance.abs() > tolerance && (to_distance < 0.0) != (from_distance < 0.0) {
                let at = self.crossing(from.at, to.at);
                near.push(Corner { at, line });
                far.push(Corner { at, ..from });
            }
        }
        *ring = inside;
        outside
    }

    /// Whether no part of a ring is more than `tolerance` inside the half-plane.
    #[inline]
    pub fn excludes(&self, ring: &[Corner], tolerance: f32) -> bool {
        ring.iter().all(|corner| self.distance(corner.at) >= -tolerance)
    }

    /// Where a segment crosses the line. The result does not depend on the segment's direction, so
    /// the polygons on both sides of an edge get the same point.
    fn crossing(&self, a: Xz, b: Xz) -> Xz {
        let (inner, outer) = if self.distance(a) < 0.0 { (a, b) } else { (b, a) };
        let depth = self.distance(inner);
        inner.lerp(outer, depth / (depth - self.distance(outer)))
    }
}
