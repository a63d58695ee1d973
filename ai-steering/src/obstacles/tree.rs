//! A bounding volume hierarchy (Rubin and Whitted, 1980) of axis-aligned boxes, built by median
//! splits. It finds the primitives near a point or a segment.

use std::ops::Range;

use super::primitive::Primitive;
use crate::{Point, Vector};

/// The maximum number of entries in a leaf.
const MAX_LEAF_ENTRIES: usize = 4;
/// Boxes are enlarged by this fraction of their distance, so that rounding never hides a primitive.
const SLACK: f32 = 1e-5;

/// A primitive, and the index of the shape that it belongs to.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub primitive: Primitive,
    pub shape: u32,
}

/// An axis-aligned box.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bounds {
    pub low: Point,
    pub high: Point,
}

impl Bounds {
    /// The bounding box of a segment, with a margin on every side.
    #[inline]
    pub fn around(a: Point, b: Point, margin: f32) -> Self {
        let low = [a.x.min(b.x) - margin, a.y.min(b.y) - margin].into();
        let high = [a.x.max(b.x) + margin, a.y.max(b.y) + margin].into();
        Self { low, high }
    }

    pub fn of(primitive: &Primitive) -> Self {
        Self::around(primitive.a, primitive.b, primitive.radius)
    }

    pub fn union(self, other: Self) -> Self {
        Self { low: self.low.inf(&other.low), high: self.high.sup(&other.high) }
    }

    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        // Written as arrays, the four comparisons compile to one SIMD instruction and one branch.
        let lows = [self.low.x, self.low.y, other.low.x, other.low.y];
        let highs = [other.high.x, other.high.y, self.high.x, self.high.y];
        (0..4).fold(true, |all, side| all & (lows[side] <= highs[side]))
    }

    /// A lower bound on the signed distance from `point` to any surface in the box.
    #[inline]
    pub fn min_distance_to(&self, point: Point) -> f32 {
        let below = self.low - point;
        let above = point - self.high;
        let outside = below.x.max(below.y).max(above.x.max(above.y));
        if outside > 0.0 { outside * (1.0 - SLACK) } else { f32::NEG_INFINITY }
    }

    /// A lower bound on the fraction of `ray` at which it comes within `margin` of the box, or
    /// infinity if it never does. This is the slab test of Kay and Kajiya (1986).
    #[inline]
    pub fn entry(&self, from: Point, ray: Vector, margin: f32) -> f32 {
        let low = self.low - from;
        let high = self.high - from;
        let margin = margin + SLACK * (-low.x).max(-low.y).max(high.x.max(high.y));
        let mut enter = 0f32;
        let mut leave = 1f32;
        for axis in 0..2 {
            let first = (low[axis] - margin) / ray[axis];
            let second = (high[axis] + margin) / ray[axis];
            enter = enter.max(first.min(second));
            leave = leave.min(first.max(second));
        }
        if enter <= leave { enter } else { f32::INFINITY }
    }
}

#[derive(Clone, Debug)]
struct Node {
    bounds: Bounds,
    /// The index of the first node after this node's subtree.
    skip: u32,
    /// Empty unless the node is a leaf.
    entries: Range<u32>,
}

/// The nodes are stored depth first, so a node's first child follows it.
#[derive(Clone, Debug, Default)]
pub(super) struct Tree {
    entries: Vec<Entry>,
    nodes: Vec<Node>,
}

/// The state of a search for the entry with the smallest measure.
struct Best<T> {
    measure: f32,
    /// Breaks ties, so that the answer is that of a scan in storage order.
    index: u32,
    value: Option<T>,
}

impl Tree {
    pub fn new(entries: Vec<Entry>) -> Self {
        let mut tree = Self { entries, nodes: Vec::new() };
        if !tree.entries.is_empty() {
            tree.split(0, tree.entries.len());
        }
        tree
    }

    fn split(&mut self, first: usize, end: usize) {
        let entries = &mut self.entries[first..end];
        let node = self.nodes.len();
        let boxes = entries.iter().map(|entry| Bounds::of(&entry.primitive));
        let bounds = boxes.fold(Bounds::of(&entries[0].primitive), Bounds::union);
        self.nodes.push(Node { bounds, skip: node as u32 + 1, entries: first as u32..end as u32 });
        if entries.len() > MAX_LEAF_ENTRIES {
            let extent = bounds.high - bounds.low;
            let axis = usize::from(extent.y > extent.x);
            // Adding zero clears the sign of a zero, which `total_cmp` would see.
            let middle = |entry: &Entry| entry.primitive.a[axis] + entry.primitive.b[axis] + 0.0;
            entries.sort_by(|p, q| middle(p).total_cmp(&middle(q)));
            self.split(first, first.midpoint(end));
            self.split(first.midpoint(end), end);
            self.nodes[node].skip = self.nodes.len() as u32;
            self.nodes[node].entries = 0..0;
        }
    }

    /// Visits, in storage order, the entries of each leaf whose boxes all pass `accept`.
    #[inline]
    pub fn visit(&self, accept: impl Fn(&Bounds) -> bool, mut visit: impl FnMut(&Entry)) {
        let mut next = 0;
        while let Some(node) = self.nodes.get(next) {
            if accept(&node.bounds) {
                for index in node.entries.clone() {
                    visit(&self.entries[index as usize]);
                }
                next += 1;
            } else {
                next = node.skip as usize;
            }
        }
    }

    /// The smallest `measure` of any entry, if that is at most `max`, by branch and bound. `bound`
    /// must be a lower bound on the measure of everything in a box.
    #[inline]
    pub fn minimum<T>(
        &self,
        max: f32,
        bound: &impl Fn(&Bounds) -> f32,
        measure: &impl Fn(&Entry) -> Option<(f32, T)>,
    ) -> Option<(f32, T)> {
        let mut best = Best { measure: max, index: u32::MAX, value: None };
        if bound(&self.nodes.first()?.bounds) <= max {
            self.descend(0, bound, measure, &mut best);
        }
        Some((best.measure, best.value?))
    }

    fn descend<T>(
        &self,
        node: usize,
        bound: &impl Fn(&Bounds) -> f32,
        measure: &impl Fn(&Entry) -> Option<(f32, T)>,
        best: &mut Best<T>,
    ) {
        let entries = self.nodes[node].entries.clone();
        if entries.is_empty() {
            let children = [node + 1, self.nodes[node + 1].skip as usize];
            let bounds = children.map(|child| bound(&self.nodes[child].bounds));
            let nearer = usize::from(bounds[1] < bounds[0]);
            for side in [nearer, 1 - nearer] {
                if bounds[side] <= best.measure {
                    self.descend(children[side], bound, measure, best);
                }
            }
        }
        for index in entries {
            if let Some((found, value)) = measure(&self.entries[index as usize])
                && (found, index) < (best.measure, best.index)
            {
                *best = Best { measure: found, index, value: Some(value) };
            }
        }
    }
}
