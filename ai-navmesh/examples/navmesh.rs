//! Bakes a Wavefront OBJ level and answers path queries on it.
//!
//! ```sh
//! cargo run --release -p ai-navmesh --example navmesh -- level.obj queries.txt --radius 0.5
//! ```

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use ai_navmesh::{Agent, GROUND, Geometry, NavMesh, Query, Search, Settings};
use anyhow::{Context, Result, bail, ensure};
use clap::Parser;

/// Bakes a level and answers path queries on it.
///
/// Prints one line for each query: the path's length seen from above and then `x y z` of every
/// waypoint, or -1 if there is no path. Ends with `bake_ms=… us_per_query=…` on standard error.
#[derive(Parser)]
#[command(allow_negative_numbers = true)]
struct Arguments {
    /// The level, as a Wavefront OBJ file with y up.
    level: PathBuf,
    /// One query a line, starting with the x, y and z of the start and of the goal. `#` starts a
    /// comment.
    queries: PathBuf,
    /// The width of a voxel [default: a third of the radius].
    #[arg(long)]
    cell_size: Option<f32>,
    /// The vertical resolution [default: half of the cell size].
    #[arg(long)]
    cell_height: Option<f32>,
    /// The agent's height.
    #[arg(long, default_value_t = Agent::default().height)]
    height: f32,
    /// The agent's radius.
    #[arg(long, default_value_t = Agent::default().radius)]
    radius: f32,
    /// The highest step that the agent can take.
    #[arg(long, default_value_t = Agent::default().climb)]
    climb: f32,
    /// The steepest walkable slope, in degrees.
    #[arg(long, default_value_t = 45.0)]
    slope: f32,
    /// The side of a tile, in cells.
    #[arg(long, default_value_t = Settings::default().tile_size)]
    tile_size: u32,
}

fn main() -> ExitCode {
    match run(&Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

#[expect(clippy::disallowed_methods, reason = "the times are reported, and affect no result")]
fn run(arguments: &Arguments) -> Result<()> {
    let &Arguments { cell_size, cell_height, height, radius, climb, slope, tile_size, .. } =
        arguments;
    ensure!(
        (0.0..90.0).contains(&slope),
        "--slope is {slope}, but must be from 0 to below 90 degrees"
    );
    let agent = Agent { height, radius, climb, slope: slope.to_radians() };
    let settings = Settings { cell_size, cell_height, tile_size, ..Settings::for_agent(agent) };
    let level_name = || arguments.level.display().to_string();
    let (vertices, triangles) = read_obj(&arguments.level).with_context(level_name)?;
    let queries = read_queries(&arguments.queries)?;

    let baking = Instant::now();
    let mut level = Geometry::new();
    level.add_mesh(&vertices, &triangles, GROUND).with_context(level_name)?;
    let mesh = NavMesh::bake(&level, &settings)?;
    let bake_ms = baking.elapsed().as_secs_f64() * 1e3;
    if mesh.tiles().next().is_none() {
        eprintln!(
            "warning: no walkable ground; y must be up, and faces must wind counter-clockwise"
        );
    }

    let mut search = Search::new();
    let query = Query::default();
    let mut output = BufWriter::new(std::io::stdout().lock());
    for &[start, goal] in &queries {
        let path = search.find(&mesh, start, goal, &query).found();
        write!(output, "{}", path.map_or(-1.0, |path| path.cost as f32))?;
        for point in path.iter().flat_map(|path| path.points) {
            write!(output, " {} {} {}", point.x, point.y, point.z)?;
        }
        writeln!(output)?;
    }
    output.flush()?;

    // The queries are timed in a pass of their own, which prints nothing.
    let searching = Instant::now();
    for &[start, goal] in &queries {
        std::hint::black_box(&search.find(&mesh, start, goal, &query));
    }
    let us_per_query = searching.elapsed().as_secs_f64() * 1e6 / queries.len().max(1) as f64;
    eprintln!("bake_ms={bake_ms:.3} us_per_query={us_per_query:.3}");
    Ok(())
}

/// A file's text, without a byte-order mark.
fn read_text(path: &Path) -> std::io::Result<String> {
    let bytes = std::fs::read(path)?;
    let text = String::from_utf8_lossy(&bytes);
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"))
}

type IndexedMesh = (Vec<[f32; 3]>, Vec<[u32; 3]>);

/// The vertices and triangles of all objects in an OBJ file.
fn read_obj(path: &Path) -> Result<IndexedMesh> {
    let options = tobj::LoadOptions {
        triangulate: true,
        ignore_points: true,
        ignore_lines: true,
        ..Default::default()
    };
    let (models, _) =
        tobj::load_obj_buf(&mut read_text(path)?.as_bytes(), &options, |_| Ok(Default::default()))?;
    let mut vertices = Vec::new();
    let mut triangles = Vec::new();
    for model in models {
        let first = vertices.len() as u32;
        vertices.extend_from_slice(model.mesh.positions.as_chunks().0);
        let indices = model.mesh.indices.as_chunks::<3>().0;
        triangles.extend(indices.iter().map(|triangle| triangle.map(|index| first + index)));
    }
    ensure!(!triangles.is_empty(), "the file has no faces");
    Ok((vertices, triangles))
}

/// The start and goal of each query.
fn read_queries(path: &Path) -> Result<Vec<[[f32; 3]; 2]>> {
    let name = path.display();
    let text = read_text(path).with_context(|| name.to_string())?;
    let mut queries = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        let content = line.split('#').next().unwrap_or_default();
        let mut values = Vec::new();
        for word in content.split_whitespace().take(6) {
            match word.parse::<f32>() {
                Ok(value) if value.is_finite() => values.push(value),
                _ => bail!("{name}:{number}: `{word}` is not a finite number"),
            }
        }
        match values[..] {
            [] => {}
            [a, b, c, x, y, z] => queries.push([[a, b, c], [x, y, z]]),
            _ => bail!("{name}:{number}: a query has 6 numbers, but this has {}", values.len()),
        }
    }
    Ok(queries)
}
