//! Rectangles on the floor plan.

use crate::sim::Point;

/// An axis-aligned rectangle, in x and z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    /// Its north-west corner.
    pub min: [f32; 2],
    /// Its south-east corner.
    pub max: [f32; 2],
}

impl Area {
    /// The rectangle that spans these two ranges.
    pub fn new(x: [f32; 2], z: [f32; 2]) -> Self {
        Self { min: [x[0], z[0]], max: [x[1], z[1]] }
    }

    /// The square that reaches `half` from a point along each axis.
    pub fn around(point: Point, half: f32) -> Self {
        Self::new([point.x; 2], [point.z; 2]).grown(half)
    }

    /// Its extent along x and z.
    pub fn size(self) -> [f32; 2] {
        [self.max[0] - self.min[0], self.max[1] - self.min[1]]
    }

    /// Its middle, at a height.
    pub fn centre(self, y: f32) -> Point {
        Point::new((self.min[0] + self.max[0]) / 2.0, y, (self.min[1] + self.max[1]) / 2.0)
    }

    /// A copy with every side moved outwards by `margin`.
    #[must_use]
    pub fn grown(self, margin: f32) -> Self {
        Self { min: self.min.map(|low| low - margin), max: self.max.map(|high| high + margin) }
    }

    /// Whether the two share more than an edge.
    pub fn overlaps(self, other: Self) -> bool {
        (0..2).all(|axis| self.min[axis] < other.max[axis] && other.min[axis] < self.max[axis])
    }

    /// Whether a point is strictly inside it, at any height.
    pub fn contains(self, point: Point) -> bool {
        self.overlaps(Self::around(point, 0.0))
    }

    /// The rectangles that are left when `hole` is cut out.
    pub fn without(self, hole: Self) -> Vec<Self> {
        if !self.overlaps(hole) {
            return vec![self];
        }
        let x = [self.min[0], self.max[0]];
        let z = [self.min[1].max(hole.min[1]), self.max[1].min(hole.max[1])];
        let parts = [
            Self::new(x, [self.min[1], z[0]]),
            Self::new(x, [z[1], self.max[1]]),
            Self::new([x[0], hole.min[0]], z),
            Self::new([hole.max[0], x[1]], z),
        ];
        parts.into_iter().filter(|part| part.size().iter().all(|&side| side > 0.0)).collect()
    }
}
