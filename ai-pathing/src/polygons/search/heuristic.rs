//! An admissible heuristic for several goals, and for links that are cheaper than walking.
//!
//! Every path either goes straight to a goal or first takes a *shortcut*, which is such a link.
//! Goals and shortcut entrances are therefore both *anchors*, each with a lower bound on the cost
//! beyond it. The heuristic is the least, over all anchors, of the Euclidean distance plus that
//! bound.

use crate::polygons::lattice::{Area, LatticePoint, cross, direction, distance};
use crate::polygons::links::LinkEdge;
use crate::polygons::mesh::Cone;

/// More anchors than this are merged, so that the heuristic takes constant time.
const MAX_ANCHORS: usize = GROUPS_A_SIDE * GROUPS_A_SIDE;
const GROUPS_A_SIDE: usize = 4;
/// The number of shortcuts whose bounds are computed in full. Each costs one pass over all of them.
const MAX_SETTLED: usize = 64;
/// With too many shortcuts to settle, all but this many may be covered by scaling distances down.
const FEW_SHORTCUTS: usize = 8;
/// A heuristic that is scaled down further than this guides the search worse than merged anchors
/// do.
const LEAST_SCALE: f64 = 0.3;

type Vector = [f64; 2];

/// A goal or a shortcut's entrance, with a lower bound on the cost from there.
#[derive(Clone, Copy, Debug)]
struct Anchor {
    at: LatticePoint,
    beyond: f64,
}

/// A link that costs less than the scaled distance between its ends. No other can beat the bound.
#[derive(Clone, Copy, Debug)]
struct Shortcut {
    ends: [LatticePoint; 2],
    cost: f64,
    /// A lower bound on the cost from its exit.
    after: f64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Heuristic {
    anchors: Vec<Anchor>,
    shortcuts: Vec<Shortcut>,
    /// The factor on all distances. It is below 1 on a map with many links that are slightly
    /// cheaper than walking, so that those links need no anchors.
    scale: f64,
    /// Scratch space: cost divided by length, for each link that is cheaper than walking.
    ratios: Vec<f64>,
}

impl Heuristic {
    pub fn prepare(&mut self, goals: impl Iterator<Item = LatticePoint>, link_edges: &[LinkEdge]) {
        self.choose_scale(link_edges);
        self.anchors.clear();
        self.anchors.extend(goals.map(|at| Anchor { at, beyond: 0.0 }));
        self.merge();
        self.shortcuts.clear();
        for edge in link_edges {
            let ends = edge.locations.map(|location| location.coords);
            if ratio(edge) < self.scale {
                self.shortcuts.push(Shortcut { ends, cost: edge.cost, after: self.at(ends[1]) });
            }
        }
        if !self.shortcuts.is_empty() {
            self.add_shortcuts();
            self.merge();
        }
    }

    fn choose_scale(&mut self, link_edges: &[LinkEdge]) {
        self.ratios.clear();
        self.ratios.extend(link_edges.iter().map(ratio).filter(|&ratio| ratio < 1.0));
        self.scale = 1.0;
        if self.ratios.len() > MAX_SETTLED {
            let ratio = *self.ratios.select_nth_unstable_by(FEW_SHORTCUTS, f64::total_cmp).1;
            if ratio >= LEAST_SCALE {
                self.scale = ratio;
            }
        }
    }

    /// Dijkstra's algorithm from the goals back through the shortcuts, as if there were no walls.
    fn add_shortcuts(&mut self) {
        let beyond = |shortcut: &Shortcut| shortcut.cost + shortcut.after;
        let settled = self.shortcuts.len().min(MAX_SETTLED);
        let mut floor = 0.0;
        for first in 0..settled {
            let rest = &mut self.shortcuts[first..];
            let cheapest =
                (0..rest.len()).min_by(|&a, &b| beyond(&rest[a]).total_cmp(&beyond(&rest[b])));
            rest.swap(0, cheapest.unwrap_or(0));
            let entrance = rest[0].ends[0];
            floor = beyond(&rest[0]);
            for other in &mut rest[1..] {
                other.after =
                    other.after.min(self.scale * distance(other.ends[1], entrance) + floor);
            }
        }
        for index in 0..self.shortcuts.len() {
            let Shortcut { ends: [at, _], cost, after } = self.shortcuts[index];
            // One that was not settled may lead to another such, which costs at least `floor`.
            let beyond = cost + if index < settled { after } else { after.min(floor) };
            let is_useful =
                |anchor: &Anchor| beyond < self.scale * distance(at, anchor.at) + anchor.beyond;
            if self.anchors.iter().take(MAX_ANCHORS).all(is_useful) {
                self.anchors.push(Anchor { at, beyond });
            }
        }
    }

    /// If there are too many anchors, replaces them with one for each square of a coarse grid. By
    /// the triangle inequality, its bound is never above that of an anchor that it replaces.
    fn merge(&mut self) {
        if self.anchors.len() <= MAX_ANCHORS {
            return;
        }
        let area = Area::around(self.anchors.iter().map(|anchor| anchor.at));
        let mut groups = [None::<Anchor>; MAX_ANCHORS];
        let width = [0, 1].map(|axis| area.extent(axis) / GROUPS_A_SIDE as i32 + 1);
        for anchor in self.anchors.drain(..) {
            let square = [0, 1].map(|axis| (anchor.at[axis] - area.low[axis]) / width[axis]);
            let group = &mut groups[square[1] as usize * GROUPS_A_SIDE + square[0] as usize];
            let group = group.get_or_insert(anchor);
            group.beyond =
                group.beyond.min(anchor.beyond - self.scale * distance(group.at, anchor.at));
        }
        self.anchors.extend(groups.into_iter().flatten());
    }

    /// A lower bound on the cost from a point to a goal.
    #[inline]
    pub fn at(&self, coords: LatticePoint) -> f64 {
        self.least(|anchor| distance(coords, anchor))
    }

    /// A lower bound on the cost from `viewpoint` to a goal through a cone whose edge has these
    /// ends. This is the heuristic of Polyanya.
    #[inline]
    pub fn through(
        &self,
        viewpoint: LatticePoint,
        cone: &Cone,
        [right_end, left_end]: [LatticePoint; 2],
    ) -> f64 {
        let along = direction(right_end, left_end);
        let to_f64 = |vector: [i32; 2]| vector.map(f64::from);
        self.least(|anchor| {
            // Through the edge, an anchor on the viewpoint's side of it is as far away as its
            // mirror image.
            let mut target = to_f64(direction(viewpoint, anchor));
            let short_by = cross(along, direction(right_end, anchor));
            if short_by > 0 {
                let [x, y] = to_f64(along);
                let share = 2.0 * short_by as f64 / (x * x + y * y);
                target = [target[0] + share * y, target[1] - share * x];
            }
            let turn = |ray: Vector| ray[0] * target[1] - ray[1] * target[0];
            let by_way_of = |ray: [i32; 2]| {
                let end = ray_to_edge(viewpoint, ray, [right_end, left_end]);
                length(end) + length([target[0] - end[0], target[1] - end[1]])
            };
            // A target outside the cone is reached around the nearer end of the visible interval.
            if turn(to_f64(cone.right)) < 0.0 {
                by_way_of(cone.right)
            } else if turn(to_f64(cone.left)) > 0.0 {
                by_way_of(cone.left)
            } else {
                length(target)
            }
        })
    }

    #[inline]
    fn least(&self, distance_to: impl Fn(LatticePoint) -> f64) -> f64 {
        let mut least = f64::INFINITY;
        for anchor in &self.anchors {
            let bound = self.scale * distance_to(anchor.at) + anchor.beyond;
            least = if bound < least { bound } else { least };
        }
        if least > 0.0 { least } else { 0.0 }
    }
}

/// A link's cost divided by its length. Infinite or NaN if its ends coincide.
fn ratio(edge: &LinkEdge) -> f64 {
    edge.cost / distance(edge.locations[0].coords, edge.locations[1].coords)
}

/// The vector from `viewpoint` along a ray to the line through the ends of an edge.
#[inline]
pub(super) fn ray_to_edge(
    viewpoint: LatticePoint,
    ray: [i32; 2],
    [a, b]: [LatticePoint; 2],
) -> Vector {
    let along = direction(a, b);
    let share = cross(direction(viewpoint, a), along) as f64 / cross(ray, along) as f64;
    ray.map(|x| f64::from(x) * share)
}

#[inline]
pub(super) fn length([x, y]: Vector) -> f64 {
    (x * x + y * y).sqrt()
}
