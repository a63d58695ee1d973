//! Lower bounds on the cost that is left, for several goals and with links that beat walking.

use crate::polygons::exact::{Area, Spot, cross, direction, distance};
use crate::polygons::links::Passage;
use crate::polygons::mesh::Window;

/// More beacons than this are merged, so that a bound takes constant time.
const MAX_BEACONS: usize = GROUPS_A_SIDE * GROUPS_A_SIDE;
const GROUPS_A_SIDE: usize = 4;
/// The shortcuts whose bounds are worked out in full. Each costs a pass over all of them.
const MAX_SETTLED: usize = 64;
/// With too many to settle, all but this many may be allowed for by scaling distances down.
const FEW_SHORTCUTS: usize = 8;
/// A heuristic that is scaled down further than this guides worse than merged beacons do.
const LEAST_SCALE: f64 = 0.3;

type Vector = [f64; 2];

/// A goal, or the entrance of a shortcut with the least that the rest can cost from there.
#[derive(Clone, Copy, Debug)]
struct Beacon {
    at: Spot,
    beyond: f64,
}

/// A link that costs less than the scaled distance between its ends. No other can beat the bound.
#[derive(Clone, Copy, Debug)]
struct Shortcut {
    ends: [Spot; 2],
    cost: f64,
    /// The least that the rest can cost from its exit.
    after: f64,
}

/// Every path ends at a goal or first takes a shortcut, so the least of the straight-line costs by way
/// of each beacon is admissible.
#[derive(Clone, Debug, Default)]
pub(super) struct Heuristic {
    beacons: Vec<Beacon>,
    shortcuts: Vec<Shortcut>,
    /// What a unit of distance counts for. It is below 1 on a map with many jumps that are a little
    /// cheaper than walking, so that those need no beacons.
    scale: f64,
    /// Scratch space: cost over length, for each link that beats walking.
    ratios: Vec<f64>,
}

impl Heuristic {
    pub fn aim(&mut self, goals: impl Iterator<Item = Spot>, passages: &[Passage]) {
        self.choose_scale(passages);
        self.beacons.clear();
        self.beacons.extend(goals.map(|at| Beacon { at, beyond: 0.0 }));
        self.merge();
        self.shortcuts.clear();
        for passage in passages {
            let ends = passage.places.map(|place| place.spot);
            if ratio(passage) < self.scale {
                self.shortcuts.push(Shortcut { ends, cost: passage.cost, after: self.at(ends[1]) });
            }
        }
        if !self.shortcuts.is_empty() {
            self.add_shortcuts();
            self.merge();
        }
    }

    fn choose_scale(&mut self, passages: &[Passage]) {
        self.ratios.clear();
        self.ratios.extend(passages.iter().map(ratio).filter(|&ratio| ratio < 1.0));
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
                |beacon: &Beacon| beyond < self.scale * distance(at, beacon.at) + beacon.beyond;
            if self.beacons.iter().take(MAX_BEACONS).all(is_useful) {
                self.beacons.push(Beacon { at, beyond });
            }
        }
    }

    /// Replaces too many beacons with one for each square of a coarse grid. By the triangle
    /// inequality, its bound is never above that of a beacon that it stands for.
    fn merge(&mut self) {
        if self.beacons.len() <= MAX_BEACONS {
            return;
        }
        let area = Area::around(self.beacons.iter().map(|beacon| beacon.at));
        let mut groups = [None::<Beacon>; MAX_BEACONS];
        let width = [0, 1].map(|axis| area.extent(axis) / GROUPS_A_SIDE as i32 + 1);
        for beacon in self.beacons.drain(..) {
            let square = [0, 1].map(|axis| (beacon.at[axis] - area.low[axis]) / width[axis]);
            let group = &mut groups[square[1] as usize * GROUPS_A_SIDE + square[0] as usize];
            let group = group.get_or_insert(beacon);
            group.beyond =
                group.beyond.min(beacon.beyond - self.scale * distance(group.at, beacon.at));
        }
        self.beacons.extend(groups.into_iter().flatten());
    }

    /// The least that the rest can cost from a spot.
    #[inline]
    pub fn at(&self, spot: Spot) -> f64 {
        self.least(|beacon| distance(spot, beacon))
    }

    /// The least that the rest can cost from `eye` by way of a window whose edge has these ends. This
    /// is the bound of Polyanya (Cui, Harabor and Grastien, 2017).
    #[inline]
    pub fn through(&self, eye: Spot, window: &Window, [right_end, left_end]: [Spot; 2]) -> f64 {
        let along = direction(right_end, left_end);
        let wide = |vector: [i32; 2]| vector.map(f64::from);
        self.least(|beacon| {
            // A beacon on the eye's side of the edge is as far, by way of the edge, as its mirror image.
            let mut target = wide(direction(eye, beacon));
            let short_by = cross(along, direction(right_end, beacon));
            if short_by > 0 {
                let [x, y] = wide(along);
                let share = 2.0 * short_by as f64 / (x * x + y * y);
                target = [target[0] + share * y, target[1] - share * x];
            }
            let turn = |ray: Vector| ray[0] * target[1] - ray[1] * target[0];
            let by_way_of = |ray: [i32; 2]| {
                let end = ray_to_edge(eye, ray, [right_end, left_end]);
                length(end) + length([target[0] - end[0], target[1] - end[1]])
            };
            if turn(wide(window.right)) < 0.0 {
                by_way_of(window.right)
            } else if turn(wide(window.left)) > 0.0 {
                by_way_of(window.left)
            } else {
                length(target)
            }
        })
    }

    #[inline]
    fn least(&self, distance_to: impl Fn(Spot) -> f64) -> f64 {
        let mut least = f64::INFINITY;
        for beacon in &self.beacons {
            let bound = self.scale * distance_to(beacon.at) + beacon.beyond;
            least = if bound < least { bound } else { least };
        }
        if least > 0.0 { least } else { 0.0 }
    }
}

/// A link's cost over its length: infinite or NaN if its ends are one spot.
fn ratio(passage: &Passage) -> f64 {
    passage.cost / distance(passage.places[0].spot, passage.places[1].spot)
}

/// The vector from `eye` along a ray to the line through the ends of an edge.
#[inline]
pub(super) fn ray_to_edge(eye: Spot, ray: [i32; 2], [a, b]: [Spot; 2]) -> Vector {
    let along = direction(a, b);
    let share = cross(direction(eye, a), along) as f64 / cross(ray, along) as f64;
    ray.map(|x| f64::from(x) * share)
}

#[inline]
pub(super) fn length([x, y]: Vector) -> f64 {
    (x * x + y * y).sqrt()
}
