//! The broad phase: finding which agents may be each other's neighbours.
//!
//! The grid is sized for the typical agent. The few *outliers* with a much larger radius or
//! perception radius are looked up individually, so that they do not enlarge every agent's search.

use std::ops::Range;

use fearless_simd::{Level, dispatch};

use super::NEIGHBOURS;
use crate::cells::{Block, Cells};
use crate::vector::length;
use crate::{Point, SpatialIndex};

/// At most one agent in this many is an outlier.
const OUTLIER_RARITY: usize = 10;
/// An agent whose range is up to this factor above the typical one is cheaper to cover with the
/// grid.
const OUTLIER_FACTOR: f32 = 1.25;

/// The space that an agent occupies and perceives in one step.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Extent {
    pub position: Point,
    pub radius: f32,
    pub sight: f32,
    /// The furthest that the agent can move in this step.
    pub max_move: f32,
}

impl Extent {
    /// The distance between centres within which this agent considers `other`.
    fn range(&self, other: &Self) -> f32 {
        let sight = self.sight + (other.radius - self.radius).max(0.0);
        sight.max(self.radius + self.max_move + other.radius + other.max_move)
    }
}

#[derive(Debug, Default)]
pub(super) struct Neighbours {
    pub cells: Cells,
    /// Each agent's sorted index.
    pub sorted_indices: Vec<u32>,
    /// The largest radius.
    pub max_radius: f32,
    /// Sorted pairs of sorted indices. The second of a pair may be a neighbour of the first, beyond
    /// the grid's range.
    distant: Vec<[u32; 2]>,
    xs: Vec<f32>,
    ys: Vec<f32>,
    ranges: Vec<f32>,
    nearest: Vec<(u32, u32)>,
    points: Vec<Point>,
    index: SpatialIndex,
}

impl Neighbours {
    /// Sorts the agents into the grid. `can_meet` is false for two agents that are at different
    /// heights.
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
        let limit = self.outlier_threshold(extents, &everyone);
        let is_typical = |extent: &&Extent| own_range(extent) <= limit;
        let has_outliers = everyone.max_range > limit;
        let typical =
            if has_outliers { Bounds::of(extents.iter().filter(is_typical)) } else { everyone };
        self.max_radius = everyone.max_radius;
        let grid_range = typical.grid_range();
        dispatch!(level, _ => self.cells.sort([&self.xs, &self.ys], grid_range));
        self.sorted_indices.resize(extents.len(), 0);
        for (sorted, &agent) in (0..).zip(&self.cells.order) {
            self.sorted_indices[agent as usize] = sorted;
        }
        self.distant.clear();
        if has_outliers {
            self.look_up_outliers(extents, limit, grid_range, can_meet);
        }
    }

    /// The range above which an agent is an outlier.
    fn outlier_threshold(&mut self, extents: &[Extent], everyone: &Bounds) -> f32 {
        if everyone.max_range <= OUTLIER_FACTOR * everyone.min_range {
            return everyone.max_range;
        }
        self.ranges.clear();
        self.ranges.extend(extents.iter().map(own_range));
        let rank = extents.len() - 1 - extents.len() / OUTLIER_RARITY;
        OUTLIER_FACTOR * *self.ranges.select_nth_unstable_by(rank, f32::total_cmp).1
    }

    fn look_up_outliers(
        &mut self,
        extents: &[Extent],
        limit: f32,
        grid_range: f32,
        can_meet: &dyn Fn(usize, usize) -> bool,
    ) {
        self.points.clear();
        self.points.extend(extents.iter().map(|extent| extent.position));
        self.index.refill(grid_range, &self.points);
        for (agent, outlier) in extents.iter().enumerate() {
            if own_range(outlier) <= limit {
                continue;
            }
            let sorted = self.sorted_indices[agent];
            self.nearest.clear();
            let search = outlier.sight.max(2.0 * (outlier.radius + outlier.max_move))
                + grid_range
                + self.max_radius;
            for (found, position) in self.index.within(outlier.position, search) {
                if found == agent || !can_meet(agent, found) {
                    continue;
                }
                let other = &extents[found];
                let distance = length(position - outlier.position);
                if distance < outlier.range(other) {
                    let gap = distance + (self.max_radius - other.radius);
                    self.nearest.push((gap.to_bits(), self.sorted_indices[found]));
                }
                if distance < other.range(outlier) {
                    self.distant.push([self.sorted_indices[found], sorted]);
                }
            }
            // Keep extra neighbours, in case some are on layers that the agent does not avoid.
            let kept = 4 * NEIGHBOURS;
            if self.nearest.len() > kept {
                self.nearest.select_nth_unstable(kept);
                self.nearest.truncate(kept);
            }
            self.distant.extend(self.nearest.iter().map(|found| [sorted, found.1]));
        }
        self.distant.sort_unstable();
    }

    /// The blocks that cover a range of sorted indices, in order.
    #[inline(always)]
    pub fn blocks(&self, sorted_indices: Range<usize>) -> impl Iterator<Item = Block> + '_ {
        let mut row = 0;
        let mut next = sorted_indices.start;
        std::iter::from_fn(move || {
            if next == sorted_indices.end {
                return None;
            }
            while self.cells.row_start(row + 1) <= next {
                row += 1;
            }
            let mut block = self.cells.block(row, next);
            block.members.end = block.members.end.min(sorted_indices.end);
            next = block.members.end;
            Some(block)
        })
    }

    /// Lists the sorted index of each possible neighbour of a block's agents, once each.
    #[inline(always)]
    pub fn candidates(&self, block: &Block, candidates: &mut Vec<u32>) {
        candidates.clear();
        for span in &block.candidates {
            candidates.extend(span.start as u32..span.end as u32);
        }
        let from_grid = candidates.len();
        let first = self.distant.partition_point(|pair| (pair[0] as usize) < block.members.start);
        for &[sorted, other] in &self.distant[first..] {
            if sorted as usize >= block.members.end {
                break;
            }
            let is_in_grid = block.candidates.iter().any(|span| span.contains(&(other as usize)));
            if !is_in_grid && !candidates[from_grid..].contains(&other) {
                candidates.push(other);
            }
        }
    }
}

/// The grid range that a crowd of copies of this agent would need.
#[inline]
fn own_range(extent: &Extent) -> f32 {
    extent.sight.max(2.0 * (extent.radius + extent.max_move))
}

/// The extreme values among a set of agents.
#[derive(Clone, Copy)]
struct Bounds {
    min_range: f32,
    max_range: f32,
    max_radius: f32,
    /// The longest distance that an agent perceives beyond its own edge.
    sight_from_edge: f32,
}

impl Bounds {
    fn of<'a>(extents: impl Iterator<Item = &'a Extent>) -> Self {
        // Unlike `f32::max`, these compile to one instruction.
        let max = |a: f32, b: f32| if a > b { a } else { b };
        let min = |a: f32, b: f32| if a < b { a } else { b };
        let mut bounds =
            Self { min_range: f32::MAX, max_range: 0.0, max_radius: 0.0, sight_from_edge: 0.0 };
        for extent in extents {
            let grid_range = max(extent.sight, 2.0 * (extent.radius + extent.max_move));
            bounds.min_range = min(bounds.min_range, grid_range);
            bounds.max_range = max(bounds.max_range, grid_range);
            bounds.max_radius = max(bounds.max_radius, extent.radius);
            bounds.sight_from_edge = max(bounds.sight_from_edge, extent.sight - extent.radius);
        }
        bounds
    }

    /// The longest range between any two of the agents.
    fn grid_range(&self) -> f32 {
        self.max_range.max(self.sight_from_edge + self.max_radius)
    }
}
