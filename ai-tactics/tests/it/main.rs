//! The crate as its users meet it.
#![cfg(test)]

mod influence;
mod occupancy;
mod perception;
mod promises;
mod queries;
mod sight;

use ai_tactics::Grid;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

const DT: f32 = 1.0 / 30.0;

fn rng(seed: u64) -> Pcg32 {
    Pcg32::seed_from_u64(seed)
}

/// A grid in which each cell is a wall with the given probability.
fn rubble(rng: &mut Pcg32, width: usize, height: usize, walls: f64) -> Grid {
    Grid::from_fn(width, height, |_, _| !rng.random_bool(walls)).unwrap()
}

/// A random point in an open cell.
fn open_point(rng: &mut Pcg32, grid: &Grid) -> [f32; 2] {
    loop {
        let point = [grid.width(), grid.height()].map(|side| rng.random_range(0.0..side as f32));
        if grid.cell_at(point).is_some_and(|cell| grid.is_open(cell)) {
            return point;
        }
    }
}

fn cells(grid: &Grid) -> impl Iterator<Item = [i32; 2]> + use<> {
    let width = grid.width() as i32;
    (0..width * grid.height() as i32).map(move |index| [index % width, index / width])
}
