//! The pieces that obstacles are made of, and a tree of boxes for finding those near a place.

use crate::vector::{cross, direction, length, nearest_on, perpendicular};
use crate::{Point, Vector};

const LEAF: usize = 4;

/// Everything within `radius` of a segment: an edge has no radius, and a circle no length.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Piece {
    pub a: Point,
    pub b: Point,
    pub radius: f32,
}

impl Piece {
    /// The distance from the surface to `point`, and the unit vector along which it grows.
    #[inline]
    pub fn gap(&self, point: Point) -> (f32, Vector) {
        let away = point - nearest_on(self.a, self.b, point);
        let out = direction(away).or_else(|| direction(perpendicular(self.b - self.a)));
        (length(away) - self.radius, out.unwrap_or_else(Vector::x))
    }

    /// Whether a disc touches it on the way from `from` to `to`.
    pub fn is_swept(&self, from: Point, to: Point, radius: f32) -> bool {
        let (a, b) = (self.a, self.b);
        let parts = |p: Point, q: Point, r: Point, s: Point| {
            (cross(q - p, r - p) > 0.0) != (cross(q - p, s - p) > 0.0)
        };
        let touches = |p, q, r: Point| length(r - nearest_on(p, q, r)) <= radius + self.radius;
        touches(a, b, to)
            || touches(a, b, from)
            || touches(from, to, a)
            || touches(from, to, b)
            || parts(a, b, from, to) && parts(from, to, a, b)
    }

    /// The share of the way from `from` to `to` at which a ray meets it, and the normal there.
    pub fn cast(&self, from: Point, to: Point) -> Option<(f32, Vector)> {
        let (ray, offset, along) = (to - from, self.a - from, self.b - self.a);
        let fraction = if self.radius > 0.0 {
            let (reach, ahead) = (length(ray), direction(ray)?);
            let (middle, aside) = (offset.dot(&ahead), cross(ahead, offset));
            let half = (self.radius * self.radius - aside * aside).sqrt();
            (middle > 0.0 && half >= 0.0).then(|| (middle - half).max(0.0) / reach)?
        } else {
            let on_edge = (0.0..=1.0).contains(&(cross(offset, ray) / cross(ray, along)));
            on_edge.then(|| cross(offset, along) / cross(ray, along))?
        };
        let out = if self.radius > 0.0 { ray * fraction - offset } else { perpendicular(along) };
        let normal = direction(if out.dot(&ray) > 0.0 { -out } else { out })?;
        (0.0..=1.0).contains(&fraction).then_some((fraction, normal))
    }
}

#[derive(Clone, Debug)]
struct Node {
    low: Point,
    high: Point,
    /// The node after all of those under this one.
    skip: usize,
    /// Empty unless it is a leaf.
    pieces: std::ops::Range<usize>,
}

/// A bounding volume hierarchy, stored depth first.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tree {
    pub pieces: Vec<Piece>,
    nodes: Vec<Node>,
}

impl Tree {
    pub fn new(pieces: Vec<Piece>) -> Self {
        let mut tree = Self { pieces, nodes: Vec::new() };
        if !tree.pieces.is_empty() {
            tree.split(0, tree.pieces.len());
        }
        tree
    }

    fn split(&mut self, first: usize, end: usize) {
        let (pieces, node) = (&mut self.pieces[first..end], self.nodes.len());
        let (mut low, mut high) = (pieces[0].a, pieces[0].a);
        for Piece { a, b, radius } in pieces.iter() {
            low = low.inf(&(a.inf(b) - Vector::repeat(*radius)));
            high = high.sup(&(a.sup(b) + Vector::repeat(*radius)));
        }
        self.nodes.push(Node { low, high, skip: node + 1, pieces: first..end });
        if pieces.len() > LEAF {
            let axis = usize::from(high.y - low.y > high.x - low.x);
            let middle = |piece: &Piece| piece.a[axis] + piece.b[axis] + 0.0;
            pieces.sort_by(|p, q| middle(p).total_cmp(&middle(q)));
            self.split(first, first.midpoint(end));
            self.split(first.midpoint(end), end);
            (self.nodes[node].skip, self.nodes[node].pieces) = (self.nodes.len(), 0..0);
        }
    }

    /// Visits each piece within `reach` of the segment from `from` to `to`, and some others.
    #[inline]
    pub fn near(&self, from: Point, to: Point, reach: f32, mut visit: impl FnMut(&Piece)) {
        let (left, right) = (from.x.min(to.x) - reach, from.x.max(to.x) + reach);
        let (bottom, top) = (from.y.min(to.y) - reach, from.y.max(to.y) + reach);
        let mut next = 0;
        while let Some(Node { low, high, skip, pieces }) = self.nodes.get(next) {
            if (left <= high.x) & (low.x <= right) & (bottom <= high.y) & (low.y <= top) {
                self.pieces[pieces.clone()].iter().for_each(&mut visit);
                next += 1;
            } else {
                next = *skip;
            }
        }
    }
}
