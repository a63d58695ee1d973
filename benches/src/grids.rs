//! Grid maps with queries: the Moving AI set, or generated ones of the same kinds.

use std::path::Path;

use ai_pathing::Grid;
use ai_pathing::grid::Search;
use ai_pathing::moving_ai::{Scenario, read_map_with_costs, read_scenarios};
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

/// The maps of `DATA/terrain`, and what their symbols cost.
const TERRAIN: [&str; 4] = ["berlin-mud", "divideandconquer", "patches-512", "patches-1024"];
const TERRAIN_COSTS: [(char, f32); 3] = [('G', 2.0), ('S', 4.0), ('W', 8.0)];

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
    REAL.into_iter().map(|name| load(&data.join("grids"), name, &[])).collect()
}

/// The maps with terrain costs under `data`, or generated ones if there is no such folder.
pub fn terrain_cases(data: Option<&Path>) -> Result<Vec<GridCase>> {
    let Some(data) = data else { return generated_terrain() };
    TERRAIN.into_iter().map(|name| load(&data.join("terrain"), name, &TERRAIN_COSTS)).collect()
}

fn load(folder: &Path, name: &'static str, costs: &[(char, f32)]) -> Result<GridCase> {
    let (file, text) = crate::read(&folder.join(format!("{name}.map")))?;
    let grid = read_map_with_costs(&file, &text, costs)?;
    let (file, text) = crate::read(&folder.join(format!("{name}.map.scen")))?;
    Ok(GridCase { name, grid, queries: read_scenarios(&file, &text)? })
}

/// Open ground with round patches of grass, mud and rock: one for every `cells_per_patch` cells.
pub fn patches(side: usize, cells_per_patch: usize) -> Result<Grid> {
    let rng = &mut Pcg32::seed_from_u64(2);
    let mut cells = vec![Some(1.0); side * side];
    for _ in 0..side * side / cells_per_patch {
        let ground = [Some(2.0), Some(2.0), Some(4.0), None][rng.random_range(0..4)];
        let radius = rng.random_range(3..24);
        let [x, y] = [(); 2].map(|()| rng.random_range(radius..side - radius));
        for row in y - radius..=y + radius {
            let half = (radius * radius - row.abs_diff(y).pow(2)).isqrt();
            cells[row * side..][x - half..=x + half].fill(ground);
        }
    }
    Ok(Grid::from_costs(side, side, |x, y| cells[y * side + x])?)
}

/// Sparse and dense patches of terrain, each 512 × 512 with 100 queries.
pub fn generated_terrain() -> Result<Vec<GridCase>> {
    let rng = &mut Pcg32::seed_from_u64(1);
    let maps = [("few-patches", patches(SIDE, 10_000)?), ("many-patches", patches(SIDE, 800)?)];
    Ok(maps.map(|(name, grid)| GridCase { name, queries: queries(&grid, rng), grid }).into())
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
