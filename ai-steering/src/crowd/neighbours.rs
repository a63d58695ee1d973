//! The broad phase: which agents may be each other's neighbours.
//!
//! The grid is sized for the ordinary agent. The few that reach much further, because they are
//! huge or far-sighted, are looked up one by one, so they do not enlarge everyone's search.

use std::ops::Range;

use fearless_simd::{Level, dispatch};

use super::NEIGHBOURS;
use crate::cells::{Block, Cells};
use crate::vector::length;
use crate::{Point, SpatialIndex};

/// At most one agent in this many is looked up by itself.
const RARE: usize = 10;
/// The grid covers agents that reach this much further than the others, as that is cheaper.
const LEEWAY: f32 = 1.25;

/// How much room an agent takes and watches in one step.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Extent {
    pub position: Point,
    pub radius: f32,
    pub sight: f32,
    /// The furthest that it can move in the step.
    pub stride: f32,
}

impl Extent {
    /// The distance between centres within which it considers `other`.
    fn range(&self, other: &Self) -> f32 {
        let sight = self.sight + (other.radius - self.radius).max(0.0);
        sight.max(self.radius + self.stride + other.radius + other.stride)
    }
}

#[derive(Debug, Default)]
pub(super) struct Neighbours {
    pub cells: Cells,
    /// Each agent's place in the order of the grid.
    pub places: Vec<u32>,
    /// The largest radius.
    pub widest: f32,
    /// Pairs of places, sorted: the first may have the second as a neighbour beyond the grid's reach.
    distant: Vec<[u32; 2]>,
    xs: Vec<f32>,
    ys: Vec<f32>,
    reaches: Vec<f32>,
    nearest: Vec<(u32, u32)>,
    points: Vec<Point>,
    index: SpatialIndex,
}

impl Neighbours {
    /// Sorts the agents into the grid.
    pub fn rebuild(
        &mut self,
        level: Level,
        extents: &[Extent],
        can_meet: &dyn Fn(usize, usize) -> bool,
    ) {
        self.xs.clear();
        self.xs.extend(extents.iter().map(|extent| extent.position.x));
        self.ys.clear();
        self.ys.extend(extents.iter().map(|extent| extent.position.y));
        let everyone = Bounds::of(extents.iter());
        let limit = self.ordinary_limit(extents, &everyone);
        let is_ordinary = |extent: &&Extent| own_reach(extent) <= limit;
        let has_outliers = everyone.most_reach > limit;
        let ordinary =
            if has_outliers { Bounds::of(extents.iter().filter(is_ordinary)) } else { everyone };
        self.widest = everyone.widest;
        let reach = ordinary.reach();
        dispatch!(level, _ => self.cells.sort(&self.xs, &self.ys, reach));
        self.places.resize(extents.len(), 0);
        for (place, &agent) in (0..).zip(&self.cells.order) {
            self.places[agent as usize] = place;
        }
        self.distant.clear();
        if has_outliers {
            self.look_up_outliers(extents, limit, reach, can_meet);
        }
    }

    /// The reach above which an agent is an outlier.
    fn ordinary_limit(&mut self, extents: &[Extent], everyone: &Bounds) -> f32 {
        if everyone.most_reach <= LEEWAY * everyone.least_reach {
            return everyone.most_reach;
        }
        self.reaches.clear();
        self.reaches.extend(extents.iter().map(own_reach));
        let rank = extents.len() - 1 - extents.len() / RARE;
        LEEWAY * *self.reaches.select_nth_unstable_by(rank, f32::total_cmp).1
    }

    fn look_up_outliers(
        &mut self,
        extents: &[Extent],
        limit: f32,
        grid_reach: f32,
        can_meet: &dyn Fn(usize, usize) -> bool,
    ) {
        self.points.clear();
        self.points.extend(extents.iter().map(|extent| extent.position));
        self.index.refill(grid_reach, &self.points);
        for (agent, me) in extents.iter().enumerate().filter(|it| own_reach(it.1) > limit) {
            let place = self.places[agent];
            self.nearest.clear();
            let search = me.sight.max(2.0 * (me.radius + me.stride)) + grid_reach + self.widest;
            for (found, position) in self.index.within(me.position, search) {
                if found == agent || !can_meet(agent, found) {
                    continue;
                }
                let other = &extents[found];
                let distance = length(position - me.position);
                if distance < me.range(other) {
                    let gap = distance + (self.widest - other.radius);
                    self.nearest.push((gap.to_bits(), self.places[found]));
                }
                if distance < other.range(me) {
                    self.distant.push([self.places[found], place]);
                }
            }
            // Spares allow for neighbours on layers that it does not avoid.
            let kept = 4 * NEIGHBOURS;
            if self.nearest.len() > kept {
                self.nearest.select_nth_unstable(kept);
                self.nearest.truncate(kept);
            }
            self.distant.extend(self.nearest.iter().map(|found| [place, found.1]));
        }
        self.distant.sort_unstable();
    }

    /// The blocks that cover a range of places, in order.
    #[inline(always)]
    pub fn blocks(&self, places: Range<usize>) -> impl Iterator<Item = Block> + '_ {
        let mut row = 0;
        let mut next = places.start;
        std::iter::from_fn(move || {
            if next == places.end {
                return None;
            }
            while self.cells.row_start(row + 1) <= next {
                row += 1;
            }
            let mut block = self.cells.block(row, next);
            block.members.end = block.members.end.min(places.end);
            next = block.members.end;
            Some(block)
        })
    }

    /// Lists the places that may be neighbours of a block's agents, once each.
    #[inline(always)]
    pub fn candidates(&self, block: &Block, candidates: &mut Vec<u32>) {
        candidates.clear();
        for span in &block.candidates {
            candidates.extend(span.start as u32..span.end as u32);
        }
        let from_grid = candidates.len();
        let first = self.distant.partition_point(|pair| (pair[0] as usize) < block.members.start);
        for &[place, other] in &self.distant[first..] {
            if place as usize >= block.members.end {
                break;
            }
            let is_in_grid = block.candidates.iter().any(|span| span.contains(&(other as usize)));
            if !is_in_grid && !candidates[from_grid..].contains(&other) {
                candidates.push(other);
            }
        }
    }
}

/// The grid reach that a crowd of copies of this agent would need.
#[inline]
fn own_reach(extent: &Extent) -> f32 {
    extent.sight.max(2.0 * (extent.radius + extent.stride))
}

/// The extremes among some agents.
#[derive(Clone, Copy)]
struct Bounds {
    least_reach: f32,
    most_reach: f32,
    widest: f32,
    /// The most that an agent sees beyond its own edge.
    sight_from_edge: f32,
}

impl Bounds {
    fn of<'a>(extents: impl Iterator<Item = &'a Extent>) -> Self {
        // Unlike `f32::max`, these compile to one instruction.
        let max = |a: f32, b: f32| if a > b { a } else { b };
        let min = |a: f32, b: f32| if a < b { a } else { b };
        let mut bounds =
            Self { least_reach: f32::MAX, most_reach: 0.0, widest: 0.0, sight_from_edge: 0.0 };
        for extent in extents {
            let reach = max(extent.sight, 2.0 * (extent.radius + extent.stride));
            bounds.least_reach = min(bounds.least_reach, reach);
            bounds.most_reach = max(bounds.most_reach, reach);
            bounds.widest = max(bounds.widest, extent.radius);
            bounds.sight_from_edge = max(bounds.sight_from_edge, extent.sight - extent.radius);
        }
        bounds
    }

    /// The longest range between any two of the agents.
    fn reach(&self) -> f32 {
        self.most_reach.max(self.sight_from_edge + self.widest)
    }
}
