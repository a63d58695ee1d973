//! Every length in the Moving AI scenario files.

use std::path::Path;

use ai_pathing::grid::{Hierarchy, Index, Method, Search, Settings};
use ai_pathing::moving_ai::Scenario;
use ai_pathing::{Cell, Grid, Outcome};
use anyhow::{Context, Result, ensure};
use benches::grids::{GridCase, cases, terrain_cases};

pub fn astar(data: &Path) -> Result<usize> {
    searching(&cases(Some(data))?, Method::AStar, false)
}

pub fn jps(data: &Path) -> Result<usize> {
    searching(&cases(Some(data))?, Method::Fastest, false)
}

pub fn index(data: &Path) -> Result<usize> {
    searching(&cases(Some(data))?, Method::Fastest, true)
}

pub fn terrain(data: &Path) -> Result<usize> {
    let cases = terrain_cases(Some(data))?;
    Ok(searching(&cases, Method::Fastest, false)? + searching(&cases, Method::AStar, false)?)
}

/// A hierarchy's paths may cost 2% more than the files say on average, and 10% more at worst.
pub fn hpa(data: &Path) -> Result<usize> {
    crate::each(&terrain_cases(Some(data))?, |GridCase { name, grid, queries }| {
        let mut hierarchy = Hierarchy::new(grid, 1);
        hierarchy.update(grid);
        let mut search = Search::new();
        let mut total = 0.0;
        for query in queries {
            let outcome = hierarchy.find_path(grid, query.start, query.goal, &mut search);
            let cost = walk(grid, query, &outcome).with_context(|| format!("{name}: {query:?}"))?;
            let ratio = if cost == query.length { 1.0 } else { cost / query.length };
            ensure!((0.999_999..=1.1).contains(&ratio), "{name}: {query:?}: we found {cost}");
            total += ratio;
        }
        let mean = total / queries.len() as f64;
        ensure!(mean <= 1.02, "{name}: paths cost {mean} times the least on average");
        Ok(queries.len())
    })
}

fn searching(cases: &[GridCase], method: Method, indexed: bool) -> Result<usize> {
    crate::each(cases, |case| {
        let (mut search, settings) = (Search::new(), Settings { method, ..Settings::default() });
        let index = indexed.then(|| Index::new(&case.grid)).transpose()?;
        for query in &case.queries {
            let outcome = match &index {
                Some(index) => index.find_path(&case.grid, query.start, query.goal, &mut search),
                None => case.grid.find_path_with(query.start, query.goal, settings, &mut search),
            };
            judge(&case.grid, query, &outcome)
                .with_context(|| format!("{}: {query:?}", case.name))?;
        }
        Ok(case.queries.len())
    })
}

/// The cost of a path, which must be walkable and cost what it claims.
fn walk(grid: &Grid, query: &Scenario, outcome: &Outcome<'_, Cell>) -> Result<f64> {
    let path = outcome.found().with_context(|| outcome.to_string())?;
    let ends = [path.points[0], path.points[path.points.len() - 1]];
    ensure!(ends == [query.start.into(), query.goal.into()], "the path has the wrong ends");
    let mut walked = 0.0;
    for (a, b) in path.cells().zip(path.cells().skip(1)) {
        let square = [[a.x, a.y], [a.x, b.y], [b.x, a.y], [b.x, b.y]];
        ensure!(square.iter().all(|&cell| grid.is_open(cell)), "the path meets a wall at {b}");
        let ground: f32 = [a, b].iter().filter_map(|&cell| grid.cost(cell)).sum();
        walked += (b - a).cast::<f64>().norm() * f64::from(ground) / 2.0;
    }
    ensure!((walked - path.cost).abs() < 1e-6, "the path costs {walked}, not {}", path.cost);
    Ok(path.cost)
}

/// The path must also cost what the file says.
fn judge(grid: &Grid, query: &Scenario, outcome: &Outcome<'_, Cell>) -> Result<()> {
    let cost = walk(grid, query, outcome)?;
    // Six significant digits drop their trailing zeros. The files were made with √2 as an `f32`,
    // which is 1.7e-8 of itself too small, and that can tip the last digit.
    let digits = libm::floor(libm::log10(query.length.max(1.0))) as usize + 1;
    let decimals = query.decimals.max(6usize.saturating_sub(digits));
    let tolerance = 0.5 * libm::pow(10.0, -(decimals as f64)) + 2e-8 * query.length;
    ensure!((cost - query.length).abs() <= tolerance, "we found {cost}");
    Ok(())
}
