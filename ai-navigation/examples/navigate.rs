//! Sends agents through a scene, and prints a line a step of every agent's `x y`.

use std::collections::BTreeMap;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use ai_navigation::{Agent, AgentId, Grid, Link, Map, Navigation, Obstacle, ObstacleId};
use anyhow::{Context, Result, bail, ensure};
use clap::Parser;
use serde::Deserialize;
use serde::de::IgnoredAny;

type Pair = [f32; 2];

/// Sends agents through a scene, and prints a line a step of every agent's `x y`.
#[derive(Parser)]
struct Arguments {
    /// The scene; docs/navigation.md has its format.
    #[arg(value_name = "SCENE.json")]
    scene: PathBuf,
}

#[derive(Deserialize)]
struct Scene {
    dt: f32,
    steps: u64,
    map: SceneMap,
    agents: Vec<SceneAgent>,
    #[serde(default)]
    links: Vec<SceneLink>,
    #[serde(default)]
    edits: Vec<Edit>,
    #[serde(flatten)]
    other_keys: BTreeMap<String, IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SceneMap {
    grid: Option<Vec<String>>,
    boundary: Option<Vec<Pair>>,
    #[serde(default)]
    obstacles: Vec<Vec<Pair>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SceneAgent {
    position: Pair,
    radius: f32,
    max_speed: f32,
    goal: Option<Pair>,
    chase: Option<usize>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SceneLink {
    from: Pair,
    to: Pair,
    cost: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Edit {
    step: u64,
    solid: bool,
    #[serde(rename = "box")]
    corners: [f32; 4],
}

fn main() -> ExitCode {
    let path = Arguments::parse().scene;
    match run(&path) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {}: {error:#}", path.display());
            ExitCode::FAILURE
        }
    }
}

fn run(path: &Path) -> Result<()> {
    let text = std::fs::read_to_string(path)?;
    let mut scene: Scene = serde_json::from_str(text.trim_start_matches('\u{feff}'))?;
    // Notes of the author's own are welcome, but a misspelt key would drop a list in silence.
    for key in scene.other_keys.keys() {
        let is_misspelt = |known: &str| key.trim().to_lowercase().starts_with(known);
        ensure!(!is_misspelt("link") && !is_misspelt("edit"), "the key `{key}` is not known");
    }
    ensure!(scene.dt >= 1e-6 && scene.dt.is_finite(), "dt is {}, but must be above zero", scene.dt);
    let mut world = Navigation::new(read_map(&scene.map).context("the map")?)?;
    for (number, link) in scene.links.iter().enumerate() {
        let link = Link::one_way(link.from, link.to, link.cost);
        world.add_link(link).with_context(|| format!("link {number}"))?;
    }
    let ids = add_agents(&mut world, &scene.agents)?;

    // A trial run on a copy finds a faulty edit before anything is printed.
    scene.edits.sort_by_key(|edit| edit.step);
    let mut trial = (world.clone(), Vec::new());
    for edit in &scene.edits {
        apply(edit, &mut trial.0, &mut trial.1)
            .with_context(|| format!("the edit of {:?} at step {}", edit.corners, edit.step))?;
    }

    let mut boxes = Vec::new();
    let mut edits = scene.edits.iter().peekable();
    let mut out = BufWriter::new(std::io::stdout().lock());
    for step in 0..scene.steps {
        while let Some(edit) = edits.next_if(|edit| edit.step == step) {
            apply(edit, &mut world, &mut boxes)?;
        }
        world.step(scene.dt);
        for (number, position) in ids.iter().filter_map(|&id| world.position(id)).enumerate() {
            let space = if number == 0 { "" } else { " " };
            write!(out, "{space}{} {}", position.x, position.y)?;
        }
        writeln!(out)?;
    }
    Ok(out.flush()?)
}

fn read_map(map: &SceneMap) -> Result<Map> {
    let rows = match (&map.grid, &map.boundary) {
        (Some(rows), None) if map.obstacles.is_empty() => rows,
        (None, Some(boundary)) => {
            let obstacles = map.obstacles.iter().map(|ring| Obstacle::polygon(corners(ring)));
            return Ok(Map::polygons(corners(boundary), obstacles)?);
        }
        _ => bail!("it must have either `grid`, or `boundary` and `obstacles`"),
    };
    let width = rows.first().map_or(0, String::len);
    for (y, row) in rows.iter().enumerate() {
        if let Some(symbol) = row.chars().find(|symbol| !matches!(symbol, '.' | '#' | '1'..='9')) {
            bail!("row {y} has {symbol:?}, but a cell is `.`, `#` or a cost from 1 to 9");
        }
        ensure!(row.len() == width, "row {y} has {} cells, but row 0 has {width}", row.len());
    }
    let cost = |x: usize, y: usize| match rows[y].as_bytes()[x] {
        b'#' => None,
        b'.' => Some(1.0),
        digit => Some(f32::from(digit - b'0')),
    };
    Ok(Grid::from_costs(width, rows.len(), cost)?.into())
}

fn corners(ring: &[Pair]) -> impl Iterator<Item = Pair> {
    ring.iter().copied()
}

fn add_agents(world: &mut Navigation, agents: &[SceneAgent]) -> Result<Vec<AgentId>> {
    let mut ids = Vec::new();
    for (number, agent) in agents.iter().enumerate() {
        let added = world.add(Agent::new(agent.position, agent.radius, agent.max_speed));
        ids.push(added.with_context(|| format!("agent {number}"))?);
    }
    for (number, agent) in agents.iter().enumerate() {
        let sent = match (agent.goal, agent.chase) {
            (Some(goal), None) => world.set_target(ids[number], goal),
            (None, Some(other)) if other < ids.len() && other != number => {
                world.set_target(ids[number], ids[other])
            }
            (None, Some(other)) => bail!("agent {number} cannot chase agent {other}"),
            (Some(_), Some(_)) => bail!("agent {number} has both `goal` and `chase`"),
            (None, None) => Ok(()),
        };
        sent.with_context(|| format!("agent {number}"))?;
    }
    Ok(ids)
}

/// `boxes` are those that earlier edits made, with their lowest and highest corners.
fn apply(
    edit: &Edit,
    world: &mut Navigation,
    boxes: &mut Vec<([f32; 4], ObstacleId)>,
) -> Result<()> {
    let [a, b, c, d] = edit.corners;
    let corners = [a.min(c), b.min(d), a.max(c), b.max(d)];
    let made = boxes.iter().position(|made| made.0 == corners);
    match (edit.solid, made) {
        (true, None) => {
            boxes.push((corners, world.add_obstacle(Obstacle::rectangle([a, b], [c, d]))?))
        }
        (true, Some(_)) => {}
        (false, Some(place)) => _ = world.remove_obstacle(boxes.remove(place).1)?,
        (false, None) => bail!("no earlier edit made that box"),
    }
    Ok(())
}
