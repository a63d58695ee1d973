//! Adding one source to a layer. On a grid, eight cells are stamped at a time under a bit mask.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8, mask32x8};

use super::{Falloff, Source, Spread};
use crate::bits::{BitMatrix, low_bits, set_bits};
use crate::geometry::distance;
use crate::{Distances, Error, FieldOfView, Grid, Space};

/// Stamps sources, and caches the cells that each one sees.
pub(super) struct Stamper {
    level: Level,
    fov: FieldOfView,
    footprints: Vec<Footprint>,
    distances: Distances,
}

impl Default for Stamper {
    fn default() -> Self {
        Self {
            level: Level::new(),
            fov: FieldOfView::sealing_diagonals(),
            footprints: Vec::new(),
            distances: Distances::new(),
        }
    }
}

/// The open cells that a source can reach, within a window of the grid.
#[derive(Default)]
struct Footprint {
    key: Option<FootprintKey>,
    /// The window's first column and row.
    corner: [usize; 2],
    cells: BitMatrix,
}

/// Everything that a footprint depends on.
#[derive(Clone, Copy, PartialEq)]
struct FootprintKey {
    grid: u64,
    cell: [i32; 2],
    radius: u32,
}

/// A source on a grid, in units of cells.
struct Stamp {
    centre: [f32; 2],
    radius: f32,
    strength: f32,
    /// The cells whose centres are in the circle's bounding box.
    columns: Range<usize>,
    rows: Range<usize>,
}

impl Stamper {
    /// Adds `source` to `values`. `index` says which cached footprint to use.
    pub fn stamp<const D: usize>(
        &mut self,
        space: &impl Space<D>,
        source: &Source<D>,
        index: usize,
        values: &mut [f32],
    ) -> Result<(), Error> {
        source.validate()?;
        let Source { position, radius, strength, falloff, spread } = *source;
        let influence = |distance: f32| strength * falloff.at(distance / radius);
        match (space.as_grid(), spread) {
            (Some(grid), Spread::LineOfSight | Spread::ThroughWalls) => {
                let position = [position[0], position[1]].into();
                let source = Source { position, radius, strength, falloff, spread };
                self.stamp_grid(grid, &source, index, values);
            }
            (None, Spread::ThroughWalls) => {
                space.visit_within(position, radius, &mut |place, point| {
                    values[place] += influence(distance(position, point));
                });
            }
            _ => {
                let start = space.place_at(position);
                let start_position = start.and_then(|place| space.position(place));
                let to_start = start_position.map_or(0.0, |point| distance(position, point));
                self.distances.explore(space, start, radius - to_start, |place, distance| {
                    values[place] += influence(to_start + distance);
                    true
                });
            }
        }
        Ok(())
    }

    fn stamp_grid(&mut self, grid: &Grid, source: &Source<2>, index: usize, values: &mut [f32]) {
        let centre = grid.layout.to_cells(source.position.into());
        let radius = source.radius / grid.cell_size();
        let [columns, rows] = [0, 1].map(|axis| {
            let first = (centre[axis] - radius + 0.5) as u32 as usize;
            first..((centre[axis] + radius + 0.5) as u32 as usize).min(grid.layout.size[axis])
        });
        if columns.is_empty() || rows.is_empty() {
            return;
        }
        let stamp = Stamp { centre, radius, strength: source.strength, columns, rows };
        let mut footprint = None;
        if source.spread == Spread::LineOfSight {
            let Some(cell) = grid.cell_at(source.position) else { return };
            // The source is up to 0.71 cells from the centre of its cell, and the cast rounds up.
            let key = FootprintKey { grid: grid.fingerprint, cell, radius: (radius + 1.71) as u32 };
            if self.footprints.len() <= index {
                self.footprints.resize_with(index + 1, Footprint::default);
            }
            footprint = self.footprints[index].refresh(grid, key, &stamp, &mut self.fov);
        }
        // Matching here gives each curve a loop of its own.
        dispatch!(self.level, simd => match source.falloff {
            Falloff::Constant => stamp.add(simd, Falloff::Constant, grid, footprint, values),
            Falloff::Linear => stamp.add(simd, Falloff::Linear, grid, footprint, values),
            other => stamp.add(simd, other, grid, footprint, values),
        });
    }
}

impl Footprint {
    /// Brings the footprint up to date. Returns `None` if there is no wall that could cast a shadow.
    fn refresh(
        &mut self,
        grid: &Grid,
        key: FootprintKey,
        stamp: &Stamp,
        fov: &mut FieldOfView,
    ) -> Option<&Self> {
        if self.key != Some(key) {
            let Range { start, end } = stamp.columns;
            if !stamp.rows.clone().any(|row| grid.walls[0].any(start, end - 1, row)) {
                return None;
            }
            fov.compute(grid, key.cell, key.radius);
            self.key = Some(key);
            self.corner = fov.corner.map(|coordinate| coordinate as usize);
            std::mem::swap(&mut self.cells, &mut fov.visible);
        }
        Some(self)
    }
}

impl Stamp {
    #[inline(always)]
    fn add<S: Simd>(
        &self,
        simd: S,
        falloff: Falloff,
        grid: &Grid,
        footprint: Option<&Footprint>,
        values: &mut [f32],
    ) {
        let zero = f32x8::splat(simd, 0.0);
        let one = f32x8::splat(simd, 1.0);
        let lane_centres = f32x8::from_slice(simd, &[0.5, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5]);
        let scale = 1.0 / self.radius;
        for column in self.columns.clone().step_by(64) {
            let count = (self.columns.end - column).min(64);
            let mut run_squares = [zero; 8];
            let run_squares = &mut run_squares[..count.div_ceil(8)];
            for (block, square) in run_squares.iter_mut().enumerate() {
                let run =
                    (lane_centres + (column + 8 * block) as i32 as f32 - self.centre[0]) * scale;
                *square = run * run;
            }
            for row in self.rows.clone() {
                let mut reached = !grid.walls[0].read(column, row) & low_bits(count);
                if let Some(Footprint { corner, cells, .. }) = footprint {
                    reached &= cells.read(column - corner[0], row - corner[1]);
                }
                let rise = (row as i32 as f32 + 0.5 - self.centre[1]) * scale;
                let values = &mut values[row * grid.width() + column..];
                for (block, &run_square) in run_squares.iter().enumerate() {
                    let lanes = reached >> (8 * block) & 0xff;
                    let square = run_square + rise * rise;
                    let curve = falloff.of_square(
                        square,
                        one,
                        #[inline(always)]
                        |x| x.sqrt(),
                    );
                    let is_reached = mask32x8::from_bitmask(simd, lanes) & square.simd_lt(1.0);
                    let influence = is_reached.select(curve * self.strength, zero);
                    // Lanes past the end of the row add zero to the next row. Only the last cells of
                    // the grid have no room for a whole vector.
                    if let Some(cells) = values.get_mut(8 * block..8 * block + 8) {
                        (f32x8::from_slice(simd, cells) + influence).store_slice(cells);
                    } else {
                        for lane in set_bits(lanes) {
                            values[8 * block + lane] += influence[lane];
                        }
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_simd_level_gives_the_same_bits() {
        let grid = Grid::from_fn(90, 30, |x, y| (x * 7 + y * 13) % 23 != 0).unwrap();
        let [widest, baseline] = [Level::new(), Level::baseline()].map(|level| {
            let mut stamper = Stamper { level, ..Stamper::default() };
            let mut values = vec![0.0; 90 * 30];
            for n in 0..40u8 {
                let falloff = [Falloff::Linear, Falloff::Quadratic][usize::from(n % 2)];
                let source = Source::new([2.2, 0.7].map(|x| x * f32::from(n)), f32::from(n) + 0.3);
                stamper.stamp(&grid, &source.with_falloff(falloff), 0, &mut values).unwrap();
            }
            values.into_iter().map(f32::to_bits).collect::<Vec<_>>()
        });
        assert!(widest.iter().any(|&bits| bits != 0));
        assert_eq!(widest, baseline);
    }
}
