//! Stage 6: each polygon gets its heights, as a level plane or as part of a height map.

use super::regions::{FRINGE, Regions};
use super::voxels::Window;
use crate::convex::cyclic_pairs;
use crate::ground::{Ground, HeightMap, Plane, Relief};
use crate::settings::Size;
use crate::xz::{Xz, floor, max, min};

/// Marks a cell with no height. It is not NaN, whose bits differ between platforms.
const UNKNOWN: f32 = f32::MAX;

/// The heights of one region as an image, with a fringe for the parts of polygons that stick out.
#[derive(Debug, Default)]
pub(super) struct HeightImage {
    window: Window,
    /// Empty if the region is level.
    cells: Vec<f32>,
    low: f32,
    high: f32,
    /// The cells under the polygons that need a height map.
    needed: Option<Window>,
}

impl HeightImage {
    pub fn fill(&mut self, regions: &Regions, region: usize, size: &Size) {
        let runs = || regions.members[region].iter().map(|&id| &regions.runs[id as usize]);
        let mut window = Window { min: [i32::MAX; 2], end: [i32::MIN; 2] };
        self.low = f32::MAX;
        self.high = f32::MIN;
        for run in runs() {
            window =
                union(window, Window { min: [run.first_x, run.z], end: [run.end_x, run.z + 1] });
            self.low = min(self.low, run.low);
            self.high = max(self.high, run.high);
        }
        self.window = window.grown(FRINGE);
        self.needed = None;
        self.cells.clear();
        if is_level(self.low, self.high, size) {
            return;
        }
        let width = self.window.width();
        self.cells.resize(width * self.window.depth(), UNKNOWN);
        for run in runs() {
            let heights = regions.heights(run);
            let first = self.window.index([run.first_x, run.z]);
            self.cells[first..][..heights.len()].copy_from_slice(heights);
        }
        // The fringe copies the nearest known height: first along x, then along z.
        for distance in 1..=FRINGE as usize {
            for run in runs() {
                let first = self.window.index([run.first_x, run.z]);
                let last = first + regions.heights(run).len() - 1;
                for (source, target) in [(first, first - distance), (last, last + distance)] {
                    if self.cells[target] == UNKNOWN {
                        self.cells[target] = self.cells[source];
                    }
                }
            }
        }
        for _ in 0..FRINGE {
            // Each sweep fills a row from the one that it has not reached yet, so heights spread by
            // one row only.
            for row in 1..self.window.depth() {
                let (before, after) = self.cells.split_at_mut(row * width);
                fill_unknown(&mut before[(row - 1) * width..], &after[..width]);
            }
            for row in (1..self.window.depth()).rev() {
                let (before, after) = self.cells.split_at_mut(row * width);
                fill_unknown(&mut after[..width], &before[(row - 1) * width..]);
            }
        }
    }

    /// The ground under a polygon of the region. `map` is the index that the region's map will have.
    pub fn ground(&mut self, corners: &[[i32; 2]], map: u32, size: &Size) -> Ground {
        let level = |low: f32, high: f32| {
            let y = 0.5 * (low + high);
            Ground { low: y, high: y, relief: Relief::Plane(Plane::level(y)) }
        };
        if self.cells.is_empty() {
            return level(self.low, self.high);
        }
        let points = Vec::from_iter(corners.iter().map(|&[x, z]| {
            let height = self.cells[self.window.index([x, z])];
            let at = Xz::new((x - self.window.min[0]) as f32, (z - self.window.min[1]) as f32);
            (at, if height == UNKNOWN { self.low } else { height })
        }));
        let plane = Plane::through(&points);
        let mut covered = Window { min: [i32::MAX; 2], end: [i32::MIN; 2] };
        for &corner in corners {
            covered = union(covered, Window { min: corner, end: corner });
        }

        let mut heights = Range::EMPTY;
        let mut residuals = Range::EMPTY;
        let mut rises = [Range::EMPTY; 2];
        for z in covered.min[1]..covered.end[1] {
            let row = (z - self.window.min[1]) as usize;
            let [first, last] = columns_in_row(&points, row as f32);
            let width = self.window.width();
            let cells = &self.cells[row * width..][first..last + 2];
            let next_row = &self.cells[(row + 1) * width..][first..last + 1];
            let mut expected = plane.height_at(Xz::new(first as f32, row as f32));
            for (pair, &north) in cells.windows(2).zip(next_row) {
                let height = pair[0];
                if max(height, max(pair[1], north)) != UNKNOWN {
                    heights.include(height);
                    residuals.include(height - expected);
                    rises[0].include(pair[1] - height);
                    rises[1].include(north - height);
                }
                expected += plane.gradient.x;
            }
        }
        if heights.low > heights.high {
            return level(points[0].1, points[0].1);
        }
        if is_level(heights.low, heights.high, size) {
            return level(heights.low, heights.high);
        }
        let covered = covered.grown(1);
        self.needed = Some(self.needed.map_or(covered, |needed| union(needed, covered)));
        let tolerance = size.height_tolerance();
        let mut straight_for = f32::MAX;
        if residuals.high - residuals.low > tolerance {
            // Ground whose slope varies by `s` strays from a chord by at most `s / 4` of its length. At steps
            // that bound is far too cautious, so the variation is capped at that of a ridge with 45° sides.
            let [x, z] = rises.map(|rise| (rise.high - rise.low) / size.cell_size);
            straight_for = 4.0 * tolerance / Xz::new(x, z).length().clamp(1e-6, 2.0);
        }
        // The ground goes on rising between the last cell's centre and the polygon's edge.
        let low = max(heights.low - size.rise, self.low);
        let high = min(heights.high + size.rise, self.high);
        Ground { low, high, relief: Relief::Map { index: map, straight_for } }
    }

    /// The height map for the polygons that [`ground`](Self::ground) was asked about, if any needs it.
    pub fn map(&self, size: &Size) -> Option<HeightMap> {
        let window = self.needed?;
        let scale = (self.high - self.low) / f32::from(u16::MAX);
        let per_unit = 1.0 / scale;
        let mut samples = Vec::with_capacity(window.width() * window.depth());
        for z in window.min[1]..window.end[1] {
            let row = &self.cells[self.window.index([window.min[0], z])..][..window.width()];
            samples.extend(row.iter().map(|&height| {
                if height == UNKNOWN { 0 } else { ((height - self.low) * per_unit + 0.5) as u16 }
            }));
        }
        Some(HeightMap {
            origin: size.corner(window.min) + Xz::splat(0.5 * size.cell_size),
            samples_per_unit: 1.0 / size.cell_size,
            size: [window.width() as u16, window.depth() as u16],
            base: self.low,
            scale,
            samples,
        })
    }
}

#[derive(Clone, Copy)]
struct Range {
    low: f32,
    high: f32,
}

impl Range {
    const EMPTY: Self = Self { low: f32::MAX, high: f32::MIN };

    #[inline]
    fn include(&mut self, value: f32) {
        self.low = min(self.low, value);
        self.high = max(self.high, value);
    }
}

fn is_level(low: f32, high: f32, size: &Size) -> bool {
    high - low <= 0.5 * size.cell_height
}

fn union(a: Window, b: Window) -> Window {
    Window {
        min: [0, 1].map(|axis| a.min[axis].min(b.min[axis])),
        end: [0, 1].map(|axis| a.end[axis].max(b.end[axis])),
    }
}

fn fill_unknown(targets: &mut [f32], sources: &[f32]) {
    for (target, &source) in targets.iter_mut().zip(sources) {
        *target = if *target == UNKNOWN { source } else { *target };
    }
}

/// The first and last column that a convex polygon touches in the row that starts at `z`. A sliver along
/// the row touches many cells whose centres it misses.
fn columns_in_row(corners: &[(Xz, f32)], z: f32) -> [usize; 2] {
    let mut range = Range::EMPTY;
    for ((a, _), (b, _)) in cyclic_pairs(corners) {
        // Corners are on the lattice, so an edge spans the whole row or none of it.
        if (a.z <= z) != (b.z <= z) {
            let slope = (b.x - a.x) / (b.z - a.z);
            range.include(a.x + slope * (z - a.z));
            range.include(a.x + slope * (z + 1.0 - a.z));
        }
    }
    let first = floor(range.low + 0.01);
    [first as usize, floor(range.high - 0.01).max(first) as usize]
}
