//! Answers the queries of a Moving AI `.scen` file.
//!
//! Prints a line a query: the length and then the waypoints `x y x y …`, or `-1` for no path. The
//! last line, on standard error, is `build_ms=… us_per_query=…`.
#![allow(clippy::disallowed_methods, reason = "this program reports how long it took")]

use std::fmt::Display;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use ai_pathing::grid::{Hierarchy, Index, MAX_COST, MIN_COST, Method, Search, Settings};
use ai_pathing::moving_ai::{Scenario, read_map_with_costs, read_scenarios};
use ai_pathing::nalgebra::{Point2, Scalar};
use ai_pathing::polygons::{self, Obstacle, Scene};
use ai_pathing::{Grid, Outcome};
use anyhow::{Context, Result, bail, ensure};
use clap::{Parser, ValueEnum};

/// Answers the queries of a Moving AI `.scen` file.
#[derive(Parser)]
struct Arguments {
    /// A `.map` file, or for `visibility` a `.json` scene with a `boundary` and `obstacles`.
    map: PathBuf,
    /// The `.scen` file with its queries.
    scen: PathBuf,
    /// How to find the paths.
    #[arg(long, value_enum, default_value = "jps", ignore_case = true)]
    algo: Algorithm,
    /// Makes symbols of the map walkable with a terrain cost, as in `G=2,S=4,W=8`.
    #[arg(long, value_name = "SYMBOL=COST", value_delimiter = ',', value_parser = parse_cost)]
    costs: Vec<(char, f32)>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Algorithm {
    Astar,
    Jps,
    Index,
    Hpa,
    Visibility,
}

fn parse_cost(text: &str) -> Result<(char, f32)> {
    let parts = text.rsplit_once('=');
    let parsed =
        parts.and_then(|(symbol, cost)| symbol.trim().parse().ok().zip(cost.trim().parse().ok()));
    let (symbol, cost) = parsed.context("expected one symbol, `=` and a number, as in `G=2`")?;
    ensure!((MIN_COST..=MAX_COST).contains(&cost), "a cost is from {MIN_COST} to {MAX_COST}");
    Ok((symbol, cost))
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let result = match arguments.algo {
        Algorithm::Visibility => on_scene(&arguments),
        _ => on_grid(&arguments),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn on_grid(arguments: &Arguments) -> Result<()> {
    let costs = &arguments.costs;
    for (index, (symbol, _)) in costs.iter().enumerate() {
        let is_repeat = costs[..index].iter().any(|(other, _)| other.eq_ignore_ascii_case(symbol));
        ensure!(!is_repeat, "--costs names {symbol:?} twice");
    }
    let map = read(&arguments.map, |name, text| read_map_with_costs(name, text, costs))?;
    let queries: Vec<Scenario> = read(&arguments.scen, read_scenarios)?;
    let width = map.width();
    let height = map.height();
    if let Some(query) = queries.iter().find(|query| query.map_size != [width, height]) {
        let [w, h] = query.map_size;
        bail!("the queries are for a map of {w} × {h}, but this one is {width} × {height}");
    }

    // The set-up is timed from plain cells, as a game would give them, and not from text.
    let open: Vec<bool> = map.cells().map(|cell| map.is_open(cell)).collect();
    let started = Instant::now();
    let grid = if costs.is_empty() {
        Grid::from_slice(width, height, &open)?
    } else {
        Grid::from_costs(width, height, |x, y| map.cost([x as i32, y as i32]))?
    };
    let hierarchy = (arguments.algo == Algorithm::Hpa).then(|| {
        let mut hierarchy = Hierarchy::new(&grid, 1);
        hierarchy.update(&grid);
        hierarchy
    });
    let index = (arguments.algo == Algorithm::Index).then(|| Index::new(&grid)).transpose()?;
    let build = started.elapsed();

    let method = if arguments.algo == Algorithm::Astar { Method::AStar } else { Method::Fastest };
    let settings = Settings { method, ..Settings::default() };
    report(build, &queries, Search::new(), |query, search| match (&index, &hierarchy) {
        (Some(index), _) => index.find_path(&grid, query.start, query.goal, search),
        (_, Some(hierarchy)) => hierarchy.find_path(&grid, query.start, query.goal, search),
        _ => grid.find_path_with(query.start, query.goal, settings, search),
    })
}

#[derive(serde::Deserialize)]
struct SceneFile {
    boundary: Vec<[f32; 2]>,
    obstacles: Vec<Vec<[f32; 2]>>,
}

fn on_scene(arguments: &Arguments) -> Result<()> {
    ensure!(arguments.costs.is_empty(), "--costs is for grids, and not for `--algo visibility`");
    let file: SceneFile = read(&arguments.map, |name, text| {
        serde_json::from_str(text.trim_start_matches('\u{feff}'))
            .with_context(|| format!("{name} is not a scene"))
    })?;
    let queries: Vec<Scenario<f32>> = read(&arguments.scen, read_scenarios)?;
    let started = Instant::now();
    let scene = Scene::new(
        file.boundary,
        file.obstacles.into_iter().map(Obstacle::polygon),
        Default::default(),
    )?;
    report(started.elapsed(), &queries, polygons::Search::new(), |query, search| {
        scene.find_path(query.start, query.goal, search)
    })
}

fn read<T, E>(path: &Path, parse: impl Fn(&str, &str) -> Result<T, E>) -> Result<T>
where
    anyhow::Error: From<E>,
{
    let name = path.display().to_string();
    let text = std::fs::read_to_string(path).with_context(|| format!("cannot read {name}"))?;
    Ok(parse(&name, &text)?)
}

fn report<T: Scalar + Display, S>(
    build: Duration,
    queries: &[Scenario<T>],
    mut scratch: S,
    answer: impl for<'s> Fn(&Scenario<T>, &'s mut S) -> Outcome<'s, Point2<T>>,
) -> Result<()> {
    let mut out = BufWriter::new(std::io::stdout().lock());
    let mut searching = Duration::ZERO;
    for query in queries {
        let started = Instant::now();
        let outcome = answer(query, &mut scratch);
        searching += started.elapsed();
        match outcome.found() {
            Some(path) => {
                write!(out, "{:.8}", path.cost)?;
                for point in path.points {
                    write!(out, " {} {}", point.x, point.y)?;
                }
                writeln!(out)?;
            }
            None => writeln!(out, "-1")?,
        }
    }
    out.flush()?;
    let each = searching.as_secs_f64() * 1e6 / queries.len().max(1) as f64;
    eprintln!("build_ms={:.3} us_per_query={each:.3}", build.as_secs_f64() * 1e3);
    Ok(())
}
