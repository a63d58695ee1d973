//! Making the ground: halls joined by doorways, and a depot or a mine in each district.

use std::collections::BTreeMap;

use ai_pathing::{Cell, Grid};
use anyhow::{Result, ensure};
use rand::RngExt;
use rand::seq::SliceRandom;
use rand_pcg::Pcg32;

use super::Area;

/// The sides of a hall and of a district, in cells.
const HALL: i32 = 32;
const DISTRICT: i32 = 64;

/// A square of halls with rocks in them, and its doorways. Every hall can be reached.
pub fn halls(side: i32, doorway: i32, rng: &mut Pcg32) -> Result<(Grid, Vec<Area>)> {
    let (mut grid, mut doorways) = (Grid::new(side as usize, side as usize)?, Vec::new());
    let count = side / HALL;
    let edge = |n: i32| n * side / count;
    for hall in Area::new([0, 0], [count - 1; 2]).cells() {
        let (low, high) = (hall.map(edge), hall.map(|n| edge(n + 1) - 1));
        // A hall has the walls to its west and north. One of the two always lets units through.
        let passable = if hall.x > 0 && hall.y > 0 { rng.random_range(0..2) } else { 2 };
        for (across, along) in [(0, 1), (1, 0)] {
            let roll = rng.random_range(0..100);
            if hall[across] == 0 || roll < 25 {
                continue;
            }
            let stretch = |from: i32, to: i32| {
                let (mut a, mut b) = (low, low);
                (a[along], b[along], b[across]) = (from, to, low[across] + 1);
                Area::new(a, b)
            };
            for cell in stretch(low[along], high[along] + 2).cells_on(&grid) {
                grid.set_open(cell, false)?;
            }
            if roll < 80 || passable != along as u32 {
                let from = rng.random_range(low[along] + 4..high[along] - doorway - 1);
                let gap = stretch(from, from + doorway - 1);
                gap.cells().try_for_each(|cell| grid.set_open(cell, true))?;
                doorways.push(gap);
            }
        }
        for _ in 0..rng.random_range(0..3) {
            let centre = Cell::from([0, 1].map(|n| rng.random_range(low[n] + 10..high[n] - 7)));
            let square = [2, 5, 6, 10, 12][rng.random_range(0..5u32) as usize];
            let rock = Area::round(centre, 3).cells();
            for cell in rock.filter(|cell| (cell - centre).dot(&(cell - centre)) <= square) {
                grid.set_open(cell, false)?;
            }
        }
    }
    grid.refresh_regions();
    Ok((grid, doorways))
}

/// The cells of the largest region, in a random order.
pub fn ground(grid: &Grid, rng: &mut Pcg32) -> Vec<Cell> {
    let mut sizes = BTreeMap::new();
    grid.cells()
        .filter_map(|cell| grid.region(cell))
        .for_each(|r| *sizes.entry(r).or_insert(0) += 1);
    let Some((largest, _)) = sizes.into_iter().max_by_key(|&(_, size)| size) else { return vec![] };
    let mut cells: Vec<Cell> = grid.cells().filter(|&c| grid.region(c) == Some(largest)).collect();
    cells.shuffle(rng);
    cells
}

/// The depots and the mines: one site in each district, on the first of its roomiest `ground`.
pub fn sites(grid: &Grid, ground: &[Cell]) -> Result<[Vec<Cell>; 2]> {
    let district = DISTRICT.min(grid.width().max(grid.height()).div_ceil(2) as i32);
    let mut best = BTreeMap::new();
    for &cell in ground {
        let (room, site) = best.entry([cell.y / district, cell.x / district]).or_insert((0, cell));
        while *room < 9 && has_room(grid, cell, *room + 1) {
            (*room, *site) = (*room + 1, cell);
        }
    }
    ensure!(best.len() >= 2, "the map's open ground is too small for a mine and a depot");
    let (mut depots, mut mines) = (Vec::new(), Vec::new());
    for ([row, column], (_, site)) in best {
        let is_depot = depots.is_empty() || !mines.is_empty() && (column + row) % 3 == 0;
        if is_depot { &mut depots } else { &mut mines }.push(site);
    }
    mines.sort_by_key(|mine| mine.y);
    Ok([depots, mines])
}

/// Whether there is no wall within `reach` cells.
pub fn has_room(grid: &Grid, cell: Cell, reach: i32) -> bool {
    grid.footprint(2 * reach as u8 + 1).fits([cell.x - reach, cell.y - reach])
}
