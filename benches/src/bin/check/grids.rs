//! Every length in the Moving AI scenario files.

use std::path::Path;

use ai_pathing::grid::{Index, Method, Search, Settings};
use ai_pathing::moving_ai::Scenario;
use ai_pathing::{Cell, Grid, Outcome};
use anyhow::{Context, Result, ensure};
use benches::grids::cases;

pub fn astar(data: &Path) -> Result<usize> {
    searching(data, Method::AStar, false)
}

pub fn jps(data: &Path) -> Result<usize> {
    searching(data, Method::Fastest, false)
}

pub fn index(data: &Path) -> Result<usize> {
    searching(data, Method::Fastest, true)
}

fn searching(data: &Path, method: Method, indexed: bool) -> Result<usize> {
    crate::each(&cases(Some(data))?, |case| {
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

/// The path must be walkable, as long as it claims, and as long as the file says.
fn judge(grid: &Grid, query: &Scenario, outcome: &Outcome<'_, Cell>) -> Result<()> {
    let path = outcome.found().with_context(|| outcome.to_string())?;
    let ends = [path.points[0], path.points[path.points.len() - 1]];
    ensure!(ends == [query.start.into(), query.goal.into()], "the path has the wrong ends");
    let mut walked = 0.0;
    for (a, b) in path.cells().zip(path.cells().skip(1)) {
        let square = [[a.x, a.y], [a.x, b.y], [b.x, a.y], [b.x, b.y]];
        ensure!(square.iter().all(|&cell| grid.is_open(cell)), "the path meets a wall at {b}");
        walked += (b - a).cast::<f64>().norm();
    }
    ensure!((walked - path.cost).abs() < 1e-6, "the path is {walked} long, not {}", path.cost);
    // Six significant digits drop their trailing zeros. The files were made with √2 as an `f32`,
    // which is 1.7e-8 of itself too small, and that can tip the last digit.
    let digits = libm::floor(libm::log10(query.length.max(1.0))) as usize + 1;
    let decimals = query.decimals.max(6usize.saturating_sub(digits));
    let tolerance = 0.5 * libm::pow(10.0, -(decimals as f64)) + 2e-8 * query.length;
    ensure!((path.cost - query.length).abs() <= tolerance, "we found {}", path.cost);
    Ok(())
}
