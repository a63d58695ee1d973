//! Grid maps with queries: the Moving AI set, or generated ones of the same kinds.

use std::path::Path;

use ai_pathing::Grid;
use ai_pathing::grid::Search;
use ai_pathing::moving_ai::{Scenario, read_map, read_scenarios};
use anyhow::Result;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

/// The maps of `DATA/grids`.
const REAL: [&str; 8] = [
    "arena",
    "den520d",
    "brc202d",
    "Aurora",
    "Berlin_0_512",
    "16room_000",
    "maze512-8-0",
    "random512-20-0",
];

/// The side of a generated map.
const SIDE: usize = 512;

/// A map and its queries.
#[derive(Debug)]
pub struct GridCase {
    /// The map's name.
    pub name: &'static str,
    /// The map.
    pub grid: Grid,
    /// The queries, all of which have a path.
    pub queries: Vec<Scenario>,
}

/// The real maps under `data`, or generated ones if there is no such folder.
pub fn cases(data: Option<&Path>) -> Result<Vec<GridCase>> {
    let Some(data) = data else { return generated() };
    let load = |name: &'static str| {
        let (file, text) = crate::read(&data.join(format!("grids/{name}.map")))?;
        let grid = read_map(&file, &text)?;
        let (file, text) = crate::read(&data.join(format!("grids/{name}.map.scen")))?;
        Ok(GridCase { name, grid, queries: read_scenarios(&file, &text)? })
    };
    REAL.into_iter().map(load).collect()
}

/// Rooms, buildings and scattered rubble, each 512 × 512 with 100 queries.
pub fn generated() -> Result<Vec<GridCase>> {
    let rng = &mut Pcg32::seed_from_u64(1);
    let doors: Vec<usize> = (0..2048).map(|_| rng.random_range(1..20)).collect();
    let door = |x: usize, y: usize, side: usize| doors[(y / 16 * 32 + x / 16) * 2 + side];
    let rooms = Grid::from_fn(SIDE, SIDE, |x, y| match (x % 16, y % 16) {
        (0, along) => along == door(x, y, 0),
        (along, 0) => along == door(x, y, 1),
        _ => true,
    })?;
    let mut open = vec![true; SIDE * SIDE];
    for _ in 0..250 {
        let [x, y, width, height] = [470, 470, 40, 40].map(|most| rng.random_range(2..most));
        (y..y + height).for_each(|y| open[y * SIDE + x..][..width].fill(false));
    }
    let buildings = Grid::from_slice(SIDE, SIDE, &open)?;
    let rubble = Grid::from_fn(SIDE, SIDE, |_, _| rng.random_bool(0.8))?;
    let maps = [("rooms", rooms), ("buildings", buildings), ("rubble", rubble)];
    Ok(maps.map(|(name, grid)| GridCase { name, queries: queries(&grid, rng), grid }).into())
}

fn queries(grid: &Grid, rng: &mut Pcg32) -> Vec<Scenario> {
    let mut search = Search::new();
    let attempts = std::iter::repeat_with(|| {
        let [start, goal] = [(); 2].map(|()| [(); 2].map(|()| rng.random_range(0..SIDE as i32)));
        let length = grid.find_path(start, goal, &mut search).found()?.cost;
        Some(Scenario { map_size: [SIDE; 2], start, goal, length, decimals: 6 })
    });
    attempts.flatten().take(100).collect()
}
