//! Sends agents through a scene, and prints every agent's coordinates, one line a step.

use std::collections::BTreeMap;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use ai_navigation::ai_navmesh::{self, GROUND, Geometry, Shape, VolumeId};
use ai_navigation::{Agent, AgentId, Grid, Link, Map, NavMesh, Navigation};
use ai_navigation::{Error, Obstacle, ObstacleId, Point, Target};
use anyhow::{Context, Result, bail, ensure};
use clap::Parser;
use serde::Deserialize;
use serde::de::IgnoredAny;

/// The most agent sizes of one mesh.
const MAX_SIZES: usize = 8;

/// Sends agents through a scene, and prints every agent's `x y`, or `x y z` in an OBJ level, one line
/// a step.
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
    boundary: Option<Vec<[f32; 2]>>,
    #[serde(default)]
    obstacles: Vec<Vec<[f32; 2]>>,
    obj: Option<PathBuf>,
    #[serde(alias = "cell-size")]
    cell_size: Option<f32>,
    #[serde(alias = "cell-height")]
    cell_height: Option<f32>,
    height: Option<f32>,
    radius: Option<f32>,
    climb: Option<f32>,
    /// In degrees.
    slope: Option<f32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SceneAgent {
    position: Vec<f32>,
    radius: f32,
    max_speed: f32,
    goal: Option<Vec<f32>>,
    chase: Option<usize>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SceneLink {
    from: Vec<f32>,
    to: Vec<f32>,
    cost: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Edit {
    step: u64,
    solid: bool,
    #[serde(rename = "box")]
    corners: Vec<f32>,
}

/// Box obstacles, which are the one thing that differs between a 2D and a 3D world.
trait Boxes<const D: usize> {
    type Id;
    fn add_box(&mut self, min: Point<D>, max: Point<D>) -> Result<Self::Id, Error>;
    fn remove_box(&mut self, id: Self::Id) -> Result<(), Error>;
}

impl Boxes<2> for Navigation<2> {
    type Id = ObstacleId;

    fn add_box(&mut self, min: Point<2>, max: Point<2>) -> Result<ObstacleId, Error> {
        self.add_obstacle(Obstacle::rectangle(min, max))
    }

    fn remove_box(&mut self, id: ObstacleId) -> Result<(), Error> {
        self.remove_obstacle(id).map(drop)
    }
}

impl Boxes<3> for Navigation<3> {
    type Id = VolumeId;

    fn add_box(&mut self, min: Point<3>, max: Point<3>) -> Result<VolumeId, Error> {
        let half_extents = (max - min) * 0.5;
        self.add_obstacle(Shape::cuboid(min + half_extents, half_extents, 0.0))
    }

    fn remove_box(&mut self, id: VolumeId) -> Result<(), Error> {
        self.remove_obstacle(id)
    }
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
    // Other keys may be the author's notes, but a misspelt one would drop a list in silence.
    for key in scene.other_keys.keys() {
        let is_misspelt = |known: &str| key.trim().to_lowercase().starts_with(known);
        ensure!(!is_misspelt("link") && !is_misspelt("edit"), "the key `{key}` is not known");
    }
    ensure!(scene.dt >= 1e-6 && scene.dt.is_finite(), "dt is {}, but must be above zero", scene.dt);
    scene.edits.sort_by_key(|edit| edit.step);

    let map = &scene.map;
    let kinds = [map.grid.is_some(), map.boundary.is_some(), map.obj.is_some()];
    let is_one_kind = kinds.iter().filter(|&&is_given| is_given).count() == 1
        && (map.obstacles.is_empty() || map.boundary.is_some());
    ensure!(
        is_one_kind,
        "the map must have either `grid`, or `boundary` and `obstacles`, or `obj`"
    );
    match &map.obj {
        Some(obj) => {
            let beside_scene = path.with_file_name("").join(obj);
            let file = if beside_scene.exists() { &beside_scene } else { obj };
            let level = read_obj(file).with_context(|| file.display().to_string())?;
            let mesh = NavMesh::bake(&level, &bake_settings(&scene)).context("the map")?;
            play(Navigation::new(mesh)?, &scene)
        }
        None => play(Navigation::new(read_flat_map(map).context("the map")?)?, &scene),
    }
}

fn play<const D: usize>(mut world: Navigation<D>, scene: &Scene) -> Result<()>
where
    Navigation<D>: Boxes<D>,
{
    for (number, link) in scene.links.iter().enumerate() {
        let mut add = || -> Result<_> {
            Ok(world.add_link(Link::one_way(point(&link.from)?, point(&link.to)?, link.cost))?)
        };
        add().with_context(|| format!("link {number}"))?;
    }
    let ids = add_agents(&mut world, &scene.agents)?;

    // A trial run on a copy finds a faulty edit before anything is printed.
    let mut trial = world.clone();
    let mut boxes = Vec::new();
    for edit in &scene.edits {
        apply(edit, &mut trial, &mut boxes)
            .with_context(|| format!("the edit of {:?} at step {}", edit.corners, edit.step))?;
    }
    boxes.clear();

    let mut edits = scene.edits.iter().peekable();
    let mut out = BufWriter::new(std::io::stdout().lock());
    for step in 0..scene.steps {
        while let Some(edit) = edits.next_if(|edit| edit.step == step) {
            apply(edit, &mut world, &mut boxes)?;
        }
        world.step(scene.dt);
        let mut separator = "";
        for position in ids.iter().filter_map(|&id| world.position(id)) {
            for coordinate in position.iter() {
                write!(out, "{separator}{coordinate}")?;
                separator = " ";
            }
        }
        writeln!(out)?;
    }
    Ok(out.flush()?)
}

fn point<const D: usize>(numbers: &[f32]) -> Result<[f32; D]> {
    let point = numbers.try_into().ok();
    point.with_context(|| format!("a point on this map has {D} coordinates, unlike {numbers:?}"))
}

fn read_flat_map(map: &SceneMap) -> Result<Map> {
    let settings = [map.cell_size, map.cell_height, map.height, map.radius, map.climb, map.slope];
    ensure!(settings == [None; 6], "only a map with `obj` has settings for baking");
    let Some(rows) = &map.grid else {
        let obstacles = map.obstacles.iter().map(|ring| Obstacle::polygon(ring.iter().copied()));
        return Ok(Map::polygons(map.boundary.iter().flatten().copied(), obstacles)?);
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

fn read_obj(path: &Path) -> Result<Geometry> {
    let bytes = std::fs::read(path)?;
    let text = String::from_utf8_lossy(&bytes).replace('\r', "\n");
    let options = tobj::LoadOptions {
        triangulate: true,
        ignore_points: true,
        ignore_lines: true,
        ..Default::default()
    };
    let mut reader = text.trim_start_matches('\u{feff}').as_bytes();
    let (models, _) = tobj::load_obj_buf(&mut reader, &options, |_| Ok(Default::default()))?;
    ensure!(models.iter().any(|model| !model.mesh.indices.is_empty()), "it has no faces");
    let mut level = Geometry::new();
    for tobj::Model { mesh, .. } in &models {
        level.add_mesh(mesh.positions.as_chunks().0, mesh.indices.as_chunks().0, GROUND)?;
    }
    Ok(level)
}

/// The map's agent size, and one more for each larger radius among the agents.
fn bake_settings(scene: &Scene) -> ai_navmesh::Settings {
    let map = &scene.map;
    let mut radii: Vec<f32> = scene.agents.iter().map(|agent| agent.radius).collect();
    radii.sort_by(f32::total_cmp);
    radii.dedup();
    let default = ai_navmesh::Agent::default();
    let first = ai_navmesh::Agent {
        height: map.height.unwrap_or(default.height),
        radius: map.radius.or(radii.first().copied()).unwrap_or(default.radius),
        climb: map.climb.unwrap_or(default.climb),
        slope: map.slope.map_or(default.slope, f32::to_radians),
    };
    radii.retain(|&radius| radius > first.radius);
    // If there are too many, each group of neighbouring radii shares its largest.
    let group = radii.len().div_ceil(MAX_SIZES - 1).max(1);
    let larger = radii.chunks(group).filter_map(<[f32]>::last);
    let mut agents = vec![first];
    agents.extend(larger.map(|&radius| ai_navmesh::Agent { radius, ..first }));
    ai_navmesh::Settings {
        agents,
        cell_size: map.cell_size,
        cell_height: map.cell_height,
        ..Default::default()
    }
}

fn add_agents<const D: usize>(
    world: &mut Navigation<D>,
    agents: &[SceneAgent],
) -> Result<Vec<AgentId>> {
    let mut ids = Vec::new();
    for (number, agent) in agents.iter().enumerate() {
        let mut add = || -> Result<_> {
            Ok(world.add(Agent::new(
                point::<D>(&agent.position)?,
                agent.radius,
                agent.max_speed,
            ))?)
        };
        ids.push(add().with_context(|| format!("agent {number}"))?);
    }
    for (number, agent) in agents.iter().enumerate() {
        let context = || format!("agent {number}");
        let target = match (&agent.goal, agent.chase) {
            (Some(goal), None) => Target::Point(point::<D>(goal).with_context(context)?.into()),
            (None, Some(other)) if other < ids.len() && other != number => {
                Target::Agent(ids[other])
            }
            (None, Some(other)) => bail!("agent {number} cannot chase agent {other}"),
            (Some(_), Some(_)) => bail!("agent {number} has both `goal` and `chase`"),
            (None, None) => continue,
        };
        world.set_target(ids[number], target).with_context(context)?;
    }
    Ok(ids)
}

/// `boxes` are those that earlier edits made, with their lowest and highest corners.
fn apply<const D: usize, W: Boxes<D>>(
    edit: &Edit,
    world: &mut W,
    boxes: &mut Vec<([Point<D>; 2], W::Id)>,
) -> Result<()> {
    ensure!(edit.corners.len() == 2 * D, "a box on this map has {} numbers", 2 * D);
    let first = Point::from(point::<D>(&edit.corners[..D])?);
    let second = Point::from(point::<D>(&edit.corners[D..])?);
    let corners = [first.inf(&second), first.sup(&second)];
    let made = boxes.iter().position(|made| made.0 == corners);
    match (edit.solid, made) {
        (true, None) => boxes.push((corners, world.add_box(corners[0], corners[1])?)),
        (true, Some(_)) => {}
        (false, Some(index)) => world.remove_box(boxes.remove(index).1)?,
        (false, None) => bail!("no earlier edit made that box"),
    }
    Ok(())
}
