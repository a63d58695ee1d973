//! Times every budgeted call on a grid of 2,048 × 2,048, to show that a budget bounds a call.
//!
//! Each job is run five times, and each of its calls counts at its quickest, which leaves out the
//! pauses that the operating system adds. The median is that of the calls that spent their budget, or of
//! all calls if none did.

use ai_pathing::grid::{
    FlowField, Goal, Hierarchy, IndexBuilder, Method, Navigator, Search, Settings,
};
use ai_pathing::{Cell, Grid};
use anyhow::Result;
use runner::Stopwatch;

const SIDE: usize = 2048;
/// The budgets that the manual recommends.
const SEARCH: u32 = 2_000;
const CLUSTERS: u32 = 8_000;
const INDEX: u32 = 2_000;
const FIELD: u32 = 20_000;

/// The calls of one job: the seconds that each took, and whether it spent its budget.
#[derive(Default)]
struct Calls(Vec<(f64, bool)>);

impl Calls {
    /// Times `call` until it says that the work is done, at most `limit` times.
    fn until_done(&mut self, budget: u32, limit: usize, mut call: impl FnMut(&mut u32) -> bool) {
        for _ in 0..limit {
            let mut left = budget;
            let stopwatch = Stopwatch::start();
            let done = call(&mut left);
            self.0.push((stopwatch.seconds(), left == 0));
            if done {
                return;
            }
        }
    }
}

fn report(name: &str, job: impl Fn(&mut Calls) -> Result<()>) -> Result<()> {
    let mut best = Calls::default();
    job(&mut best)?;
    for _ in 1..5 {
        let mut again = Calls::default();
        job(&mut again)?;
        for (best, again) in best.0.iter_mut().zip(again.0) {
            best.0 = best.0.min(again.0);
        }
    }
    let longest = best.0.iter().map(|call| call.0 * 1e3).fold(0.0, f64::max);
    let any_full = best.0.iter().any(|call| call.1);
    let mut full = Vec::from_iter(best.0.iter().filter(|c| c.1 == any_full).map(|c| c.0 * 1e3));
    full.sort_by(f64::total_cmp);
    let median = full.get(full.len() / 2).copied().unwrap_or(f64::NAN);
    let calls = best.0.len();
    let ratio = longest / median;
    let note = if any_full { "" } else { "  (no call spent its budget)" };
    println!("{name:<28}{calls:>7}{median:>11.3}{longest:>12.3}{ratio:>7.1}{note}");
    Ok(())
}

/// Open cells spread over the map, in its largest region.
fn places(grid: &Grid) -> Vec<Cell> {
    let spread = (0..40).map(|n| Cell::new(n * 787 % 2040 + 4, n * 1291 % 2040 + 4));
    spread.filter(|&cell| grid.reaches([0, 0], cell) == Some(true)).take(16).collect()
}

/// Queries between the places.
fn searches(
    grid: &Grid,
    hierarchy: Option<&Hierarchy>,
    settings: Settings,
    mut search: Search,
    calls: &mut Calls,
) {
    for trip in places(grid).windows(2) {
        // With `or_nearest`, the goal is far off the map.
        let goal = if settings.or_nearest { Cell::new(trip[1].x, -500) } else { trip[1] };
        search.begin(trip[0], goal, settings);
        calls.until_done(SEARCH, 40, |budget| match hierarchy {
            Some(hierarchy) => search.run_with_hierarchy(grid, hierarchy, budget).is_final(),
            None => search.run(grid, budget).is_final(),
        });
    }
}

/// Builds a field, repairs it after mud is laid on its goal, and aims it elsewhere.
fn flow_field(grid: &Grid, calls: &mut Calls) -> Result<()> {
    let mut grid = grid.clone();
    let mut field = FlowField::new(&grid, [[0, 0]], Default::default())?;
    calls.until_done(FIELD, 9999, |budget| field.update_within(&grid, budget));
    grid.set_cost([0, 0], 9.0)?;
    calls.until_done(FIELD, 9999, |budget| field.update_within(&grid, budget));
    field.set_goals([places(&grid)[3]])?;
    calls.until_done(FIELD, 50, |budget| field.update_within(&grid, budget));
    Ok(())
}

/// Agents that share one goal, with one change of cost after their field is built.
fn navigator(grid: &Grid, calls: &mut Calls) -> Result<()> {
    let mut grid = grid.clone();
    let mut navigator = Navigator::new(&grid, 50, Default::default())?;
    (0..50).for_each(|agent| navigator.send(agent, Goal::Shared(Cell::origin()), 0.0));
    for cost in [1.0, 9.0] {
        grid.set_cost([0, 0], cost)?;
        calls.until_done(FIELD, 300, |budget| {
            navigator.work(&mut grid, budget);
            false
        });
    }
    Ok(())
}

fn main() -> Result<()> {
    let terrain = benches::grids::patches(SIDE, 800)?;
    let plain = Grid::from_fn(SIDE, SIDE, |x, y| terrain.is_open([x as i32, y as i32]))?;
    let rubble = Grid::from_fn(SIDE, SIDE, |x, y| (x * x * 31 + y * y * 17 + x * y) % 101 < 90)?;
    // Long walls with scattered posts between them make for the longest jumps.
    let sparse = Grid::from_fn(SIDE, SIDE, |x, y| {
        let is_wall = x % 512 == 511 && y.abs_diff(x / 512 % 2 * SIDE) > 9;
        !is_wall && (x * x * 31 + y * y * 17 + x * y) % 4001 != 7
    })?;
    let mut hierarchy = Hierarchy::new(&terrain, 1);
    hierarchy.update(&terrain);
    println!("{:<28}{:>7}{:>11}{:>12}{:>7}", "job", "calls", "median_ms", "longest_ms", "ratio");

    let default = Settings::default();
    let astar = Settings { method: Method::AStar, ..default };
    let nearest = Settings { or_nearest: true, ..default };
    for (name, grid, hierarchy, settings) in [
        ("search, plain", &plain, None, default),
        ("search, rubble", &rubble, None, default),
        ("search, open ground", &sparse, None, default),
        ("search, terrain", &terrain, None, default),
        ("search, A*", &terrain, None, astar),
        ("search, or nearest", &terrain, None, nearest),
        ("search, hierarchy", &terrain, Some(&hierarchy), default),
    ] {
        report(name, |calls| {
            searches(grid, hierarchy, settings, Search::for_grid(grid), calls);
            Ok(())
        })?;
        report("  with Search::new", |calls| {
            searches(grid, hierarchy, settings, Search::new(), calls);
            Ok(())
        })?;
    }
    report("flow field, plain", |calls| flow_field(&plain, calls))?;
    report("flow field, terrain", |calls| flow_field(&terrain, calls))?;
    report("navigator", |calls| navigator(&plain, calls))?;
    report("one node, or nearest", |calls| {
        let mut search = Search::new();
        for start in places(&terrain) {
            search.begin(start, [SIDE as i32 / 2, -500], nearest);
            calls.until_done(1, 1, |budget| search.run(&terrain, budget).is_final());
        }
        Ok(())
    })?;
    report("regions", |calls| {
        let mut grid = terrain.clone();
        terrain.cells().step_by(997).try_for_each(|cell| grid.set_open(cell, false))?;
        calls.until_done(FIELD, 9999, |budget| grid.refresh_regions_within(budget));
        Ok(())
    })?;
    report("hierarchy build", |calls| {
        let mut hierarchy = Hierarchy::new(&terrain, 1);
        calls.until_done(CLUSTERS, 9999, |budget| hierarchy.update_within(&terrain, budget));
        Ok(())
    })?;
    report("index build, first 2,000", |calls| {
        let mut builder = IndexBuilder::new(&plain)?;
        calls.until_done(INDEX, 2000, |budget| !matches!(builder.build_within(budget), Ok(None)));
        Ok(())
    })
}
