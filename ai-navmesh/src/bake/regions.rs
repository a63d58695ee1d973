//! Stage 3: floors are grouped into regions, each of one area and with no floor above another.
//!
//! A region can then be treated as a flat image. The unit of work is a run, which is an unbroken
//! stretch of floors along x. Regions grow run by run, nearest in height first, and may have holes.
//! They are as large as they can be, since every seam between regions costs polygons.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use smallvec::SmallVec;

use super::floors::{EAST, Floors, NORTH, SOUTH, WEST};
use super::voxels::{NO_SPAN, Voxels, Window};
use crate::settings::Size;
use crate::solids::DisjointSets;
use crate::xz::{max, min};

/// The run of a span that is in none, and the region of a run that is in none.
pub(super) const NONE: u32 = u32::MAX;

/// The cells by which a region's height map extends past the region.
pub(super) const FRINGE: i32 = 2;

/// Connected floors of one area in one row.
#[derive(Clone, Debug)]
pub(super) struct Run {
    pub z: i32,
    pub first_x: i32,
    pub end_x: i32,
    /// The span at `first_x`.
    pub span: u32,
    /// Where its heights start in [`Regions::heights`].
    offset: usize,
    pub low: f32,
    pub high: f32,
    pub area: u8,
    pub region: u32,
    /// The runs that it touches, of any area.
    neighbours: SmallVec<[u32; 4]>,
}

#[derive(Debug, Default)]
pub(super) struct Regions {
    pub runs: Vec<Run>,
    /// The run of each span.
    pub run_of: Vec<u32>,
    /// The runs of each region.
    pub members: Vec<Vec<u32>>,
    heights: Vec<f32>,
}

/// Connected runs.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Island {
    pub cells: u32,
    pub touches_border: bool,
}

impl Regions {
    /// Finds the runs inside `tile`.
    pub fn find_runs(&mut self, voxels: &Voxels, floors: &Floors, size: &Size, tile: Window) {
        self.runs.clear();
        self.heights.clear();
        self.run_of.clear();
        self.run_of.resize(voxels.spans.len(), NONE);
        let inner = tile.intersection(voxels.window);
        for z in inner.min[1]..inner.end[1] {
            for x in inner.min[0]..inner.end[0] {
                let mut span = voxels.window.index([x, z]);
                loop {
                    if floors.is_walkable[span] && self.run_of[span] == NONE {
                        self.add_run(voxels, floors, size, span, [x, z], inner.end[0]);
                    }
                    span = voxels.spans[span].next as usize;
                    if span == NO_SPAN as usize {
                        break;
                    }
                }
            }
        }
    }

    /// Follows the floors east from `first`.
    fn add_run(
        &mut self,
        voxels: &Voxels,
        floors: &Floors,
        size: &Size,
        first: usize,
        [x, z]: [i32; 2],
        max_x: i32,
    ) {
        let id = self.runs.len() as u32;
        let mut run = Run {
            z,
            first_x: x,
            end_x: x,
            span: first as u32,
            offset: self.heights.len(),
            low: f32::MAX,
            high: f32::MIN,
            area: voxels.spans[first].area,
            region: NONE,
            neighbours: SmallVec::new(),
        };
        let west = self.run_of[floors.neighbours[first][WEST] as usize];
        run.neighbours.extend((west != NONE).then_some(west));
        let mut last_south = NONE;
        let mut span = first;
        while run.end_x < max_x && floors.is_walkable[span] && voxels.spans[span].area == run.area {
            let around = floors.neighbours[span];
            let mut y = voxels.spans[span].top;
            if size.diameter % 2 == 0 {
                // The cell is centred on the voxel's corner, halfway to the diagonal neighbour.
                let diagonal = floors.neighbours[around[EAST] as usize][NORTH];
                if diagonal != NO_SPAN {
                    y = 0.5 * (y + voxels.spans[diagonal as usize].top);
                }
            }
            self.heights.push(y);
            run.low = min(run.low, y);
            run.high = max(run.high, y);
            self.run_of[span] = id;
            let south = self.run_of[around[SOUTH] as usize];
            if south != last_south && south != NONE {
                run.neighbours.push(south);
                last_south = south;
            }
            run.end_x += 1;
            span = around[EAST] as usize;
        }
        for &other in &run.neighbours {
            self.runs[other as usize].neighbours.push(id);
        }
        self.runs.push(run);
    }

    #[inline]
    pub fn heights(&self, run: &Run) -> &[f32] {
        &self.heights[run.offset..][..(run.end_x - run.first_x) as usize]
    }

    #[inline]
    pub fn region_of(&self, span: u32) -> u32 {
        self.runs.get(self.run_of[span as usize] as usize).map_or(NONE, |run| run.region)
    }

    /// Groups the runs into regions. `keeps` is asked about each island, with one of its runs and the
    /// height of that run's first cell.
    pub fn grow(&mut self, size: &Size, tile: Window, keeps: &dyn Fn(Island, &Run, f32) -> bool) {
        let mut sets = DisjointSets::new(self.runs.len());
        for (id, run) in (0..).zip(&self.runs) {
            for &other in run.neighbours.iter().filter(|&&other| other < id) {
                sets.join(id, other);
            }
        }
        let mut islands = vec![Island::default(); self.runs.len()];
        for (id, run) in (0..).zip(&self.runs) {
            let island = &mut islands[sets.find(id) as usize];
            island.cells += (run.end_x - run.first_x) as u32;
            island.touches_border |= run.first_x == tile.min[0]
                || run.end_x == tile.end[0]
                || run.z == tile.min[1]
                || run.z + 1 == tile.end[1];
        }
        // Long level runs seed first, so that floors stay whole and ramps go with what is left.
        let mut seeds: Vec<u64> = Vec::with_capacity(self.runs.len());
        let mut is_kept = vec![false; self.runs.len()];
        for (id, run) in (0..).zip(&self.runs) {
            let root = sets.find(id);
            if root == id {
                is_kept[id as usize] = keeps(islands[id as usize], run, self.heights[run.offset]);
            }
            if is_kept[root as usize] {
                let is_sloped = u64::from(run.high - run.low > size.step);
                let shortness = (size.tile_size - (run.end_x - run.first_x)) as u64;
                seeds.push(is_sloped << 48 | shortness << 32 | u64::from(id));
            }
        }
        seeds.sort_unstable();

        self.members.clear();
        let mut rows = vec![SmallVec::new(); tile.depth()];
        let mut offered_to = vec![NONE; self.runs.len()];
        for seed in seeds.into_iter().map(|key| key as u32) {
            if self.runs[seed as usize].region == NONE {
                self.grow_from(seed, size, tile.min[1], &mut rows, &mut offered_to);
            }
        }
    }

    /// Grows one region. `rows` lists its runs by row, counted from `first_z`, and is left empty.
    fn grow_from(
        &mut self,
        seed: u32,
        size: &Size,
        first_z: i32,
        rows: &mut [SmallVec<[u32; 4]>],
        offered_to: &mut [u32],
    ) {
        let region = self.members.len() as u32;
        let level = self.runs[seed as usize].low;
        let mut members = Vec::new();
        let mut range = [f32::MAX, f32::MIN];
        let mut open = BinaryHeap::from([Reverse(u64::from(seed))]);
        offered_to[seed as usize] = region;
        while let Some(Reverse(key)) = open.pop() {
            let id = key as u32;
            let run = &self.runs[id as usize];
            let row = (run.z - first_z) as usize;
            let is_level = range[1] - run.low <= size.step && run.high - range[0] <= size.step;
            let reach = FRINGE as usize + 1;
            let mut nearby =
                rows[row.saturating_sub(reach)..].iter().take(reach.min(row) + reach + 1).flatten();
            if !is_level
                && nearby.any(|&other| self.conflict(run, &self.runs[other as usize], size))
            {
                continue;
            }
            for &next in &run.neighbours {
                let other = &self.runs[next as usize];
                if other.region == NONE
                    && other.area == run.area
                    && offered_to[next as usize] != region
                {
                    offered_to[next as usize] = region;
                    let deviation = max(other.high - level, level - other.low).abs();
                    open.push(Reverse(u64::from(deviation.to_bits()) << 32 | u64::from(next)));
                }
            }
            range = [min(range[0], run.low), max(range[1], run.high)];
            rows[row].push(id);
            members.push(id);
            self.runs[id as usize].region = region;
        }
        for &id in &members {
            rows[(self.runs[id as usize].z - first_z) as usize].clear();
        }
        self.members.push(members);
    }

    /// Whether two runs are on different storeys, and too close from above to share a height map.
    #[inline]
    fn conflict(&self, a: &Run, b: &Run, size: &Size) -> bool {
        let first = a.first_x.max(b.first_x);
        let last = a.end_x.min(b.end_x) - 1;
        let distance = (first - last).max((a.z - b.z).abs());
        if distance > FRINGE + 1 {
            return false;
        }
        let height = |run: &Run, x: i32| {
            self.heights[run.offset + (x.clamp(run.first_x, run.end_x - 1) - run.first_x) as usize]
        };
        let limit = size.same_storey();
        distance <= 0 || [first, last].iter().any(|&x| (height(a, x) - height(b, x)).abs() > limit)
    }
}
