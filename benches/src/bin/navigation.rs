//! Measures `ai-navigation` and the crowd under it: responsiveness, chasing, rollback, a crowd on a
//! navigation mesh, and outliers.
//!
//! The runs are deterministic, so each is repeated and every tick counts at its quickest, which leaves
//! out the moments when the machine was busy with something else.

use std::path::PathBuf;
use std::process::ExitCode;

use ai_navigation::ai_navmesh::{self, Filter, GROUND, Geometry, NavMesh, Shape};
use ai_navigation::{Agent, AgentId, Grid, Navigation, Point, Status};
use ai_pathing::moving_ai;
use ai_steering::crowd::{self, Crowd};
use anyhow::{Context, Result, ensure};
use clap::Parser;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use runner::Stopwatch;

const DT: f32 = 1.0 / 30.0;
const REPEATS: usize = 5;

/// Measures `ai-navigation` and the crowd under it.
#[derive(Parser)]
struct Arguments {
    /// The folder of outside test data. Without it, the maps are generated.
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
}

fn main() -> ExitCode {
    runner::exit(run(&Arguments::parse()))
}

fn run(arguments: &Arguments) -> Result<()> {
    let large = terrain(arguments, 1024)?;
    let small = terrain(arguments, 512)?;
    responsive(&large)?;
    chasing(&small)?;
    rollback(&small)?;
    storeys(&level(arguments)?)?;
    outliers()
}

fn terrain(arguments: &Arguments, side: usize) -> Result<Grid> {
    let Some(data) = &arguments.data else {
        let patch = |x: usize, y: usize| (x / 23 * 7 + y / 17 * 13 + x / 23 * (y / 17)) % 11;
        let cost = |x, y| [None, Some(2.0), Some(4.0), Some(8.0)].get(patch(x, y)).copied();
        return Ok(Grid::from_costs(side, side, |x, y| cost(x, y).unwrap_or(Some(1.0)))?);
    };
    let name = format!("patches-{side}.map");
    let text = std::fs::read_to_string(data.join("terrain").join(&name))?;
    Ok(moving_ai::read_map_with_costs(&name, &text, &[('G', 2.0), ('S', 4.0), ('W', 8.0)])?)
}

fn open_point(grid: &Grid, rng: &mut Pcg32) -> Point {
    loop {
        let cell = [(); 2].map(|()| rng.random_range(0..grid.width() as i32));
        if grid.is_open(cell) {
            return grid.centre(cell);
        }
    }
}

/// A world whose agents have each been sent to a goal of their own.
fn scattered(grid: &Grid, count: usize) -> Result<(Navigation, Vec<AgentId>)> {
    let rng = &mut Pcg32::seed_from_u64(1);
    let mut world = Navigation::new(grid.clone())?;
    let mut ids = Vec::new();
    for _ in 0..count {
        let id = world.add(Agent::new(open_point(grid, rng), 0.4, 5.0))?;
        world.set_target(id, open_point(grid, rng))?;
        ids.push(id);
    }
    Ok((world, ids))
}

fn standing(world: &Navigation, ids: &[AgentId]) -> usize {
    let is_moving = |id| world.status(id) == Some(Status::Moving);
    let is_still = |id| world.velocity(id).is_some_and(|velocity| velocity.norm() == 0.0);
    ids.iter().filter(|&&id| is_moving(id) && is_still(id)).count()
}

/// The milliseconds of each tick at its quickest, sorted. `after` sees the first run.
fn time_ticks<const D: usize>(
    world: &mut Navigation<D>,
    ticks: usize,
    mut tick: impl FnMut(&mut Navigation<D>, usize),
    mut after: impl FnMut(&Navigation<D>, usize),
) -> Vec<f64> {
    let start = world.snapshot();
    let mut best = vec![f64::INFINITY; ticks];
    for repeat in 0..REPEATS {
        world.restore(&start);
        for (number, best) in best.iter_mut().enumerate() {
            let watch = Stopwatch::start();
            tick(world, number);
            *best = best.min(watch.seconds() * 1e3);
            if repeat == 0 {
                after(world, number);
            }
        }
    }
    best.sort_by(f64::total_cmp);
    best
}

fn summary(sorted: &[f64]) -> String {
    format!(
        "median tick {:.2} ms, worst {:.2} ms",
        sorted[sorted.len() / 2],
        sorted[sorted.len() - 1]
    )
}

fn responsive(grid: &Grid) -> Result<()> {
    let (mut world, ids) = scattered(grid, 500)?;
    let mut still_at_first = 0;
    let mut waiting_until = 0;
    let times = time_ticks(
        &mut world,
        120,
        |world, _| world.step(DT),
        |world, tick| {
            still_at_first += if tick == 0 { standing(world, &ids) } else { 0 };
            if ids.iter().any(|&id| world.is_waiting_for_route(id)) {
                waiting_until = tick + 1;
            }
        },
    );
    let seconds = (waiting_until + 1) as f32 * DT;
    println!(
        "500 sent at once on 1024²: all have routes after {seconds:.2} s; {}",
        summary(&times)
    );
    ensure!(still_at_first == 0, "{still_at_first} agents stand in the first tick");
    ensure!(seconds <= 3.0, "the routes take over 3 s");
    Ok(())
}

fn chasing(grid: &Grid) -> Result<()> {
    let (mut world, ids) = scattered(grid, 220)?;
    let (quarries, chasers) = ids.split_at(20);
    let mut stood = 0;
    let chase = |world: &mut Navigation, _| {
        for (&chaser, &quarry) in chasers.iter().zip(quarries.iter().cycle()) {
            if let Some(position) = world.position(quarry) {
                _ = world.set_target(chaser, position);
            }
        }
        world.step(DT);
    };
    let times = time_ticks(&mut world, 600, chase, |world, _| stood += standing(world, chasers));
    println!(
        "200 retargeted every tick on 512²: {stood} of 120,000 steps stand; {}",
        summary(&times)
    );
    ensure!(stood == 0, "a chaser stood still");
    Ok(())
}

fn rollback(grid: &Grid) -> Result<()> {
    let (mut world, _) = scattered(grid, 1000)?;
    let mut times = Vec::new();
    for _ in 0..101 {
        let watch = Stopwatch::start();
        let snapshot = world.snapshot();
        let taking = watch.seconds();
        let replay = |world: &mut Navigation| {
            for _ in 0..8 {
                world.step(DT);
            }
            world.checksum()
        };
        let first = replay(&mut world);
        let watch = Stopwatch::start();
        world.restore(&snapshot);
        drop(snapshot);
        times.push((taking + watch.seconds()) * 1e3);
        ensure!(replay(&mut world) == first, "a replay gave another checksum");
    }
    times.sort_by(f64::total_cmp);
    println!("1,000 on 512²: snapshot and restore take {:.3} ms at the median", times[50]);
    Ok(())
}

/// The level auster, or else four floors of 80 × 80 m with pillars, joined by ramps.
fn level(arguments: &Arguments) -> Result<NavMesh> {
    let mut level = Geometry::new();
    if let Some(data) = &arguments.data {
        let (models, _) = tobj::load_obj(data.join("levels/auster.obj"), &tobj::GPU_LOAD_OPTIONS)?;
        for tobj::Model { mesh, .. } in &models {
            level.add_mesh(mesh.positions.as_chunks().0, mesh.indices.as_chunks().0, GROUND)?;
        }
    } else {
        for y in [0.0, 4.0, 8.0, 12.0] {
            level.add_box([0.0, y - 0.2, 0.0], [80.0, y, 80.0], GROUND)?;
            for pillar in 0..49u8 {
                let [x, z] = [pillar % 7, pillar / 7].map(|n| 9.0 + 10.0 * f32::from(n));
                level.add_box([x, y, z], [x + 2.0, y + 3.8, z + 2.0], GROUND)?;
            }
            // Each side has a landing on every floor, and a ramp from there to the next landing.
            for z in [-6.0, 80.0] {
                let x = 10.0 + 4.0 * y;
                level.add_box([x, y - 0.2, z], [x + 6.0, y, z + 6.0], GROUND)?;
                let ramp = [[6.0, 0.0, 0.0], [6.0, 0.0, 6.0], [16.0, 4.0, 6.0], [16.0, 4.0, 0.0]];
                let ramp = ramp.map(|[dx, dy, dz]: [f32; 3]| [x + dx, y + dy, z + dz]);
                level.add_mesh(&ramp, &[[0, 1, 2], [0, 2, 3]], GROUND)?;
            }
        }
    }
    let agent = ai_navmesh::Agent { height: 1.8, radius: 0.4, climb: 0.7, ..Default::default() };
    let settings = ai_navmesh::Settings {
        cell_size: Some(0.2),
        cell_height: Some(0.1),
        ..ai_navmesh::Settings::for_agent(agent)
    };
    Ok(NavMesh::bake(&level, &settings)?)
}

/// Random points, at least 1.2 m apart, on the island that has the most polygons.
fn spread_out(mesh: &NavMesh, count: usize, rng: &mut Pcg32) -> Result<Vec<Point<3>>> {
    let mut polygons: Vec<_> = mesh.polygons(0).collect();
    polygons.sort_by_key(|polygon| polygon.island);
    let island = polygons.chunk_by(|a, b| a.island == b.island).max_by_key(|island| island.len());
    let filter = Filter::default();
    let centre = island.and_then(|island| mesh.locate(island[0].corners[0], &filter));
    let centre = centre.context("the level has no ground")?;
    let mut points: Vec<Point<3>> = Vec::new();
    while points.len() < count {
        let point = mesh.random_point(centre, f32::INFINITY, &filter, rng).point();
        if points.iter().all(|other| (other - point).norm() > 1.2) {
            points.push(point);
        }
    }
    Ok(points)
}

/// Sends 1,000 agents to goals at least 3 m above or below them.
fn storeys(mesh: &NavMesh) -> Result<()> {
    let rng = &mut Pcg32::seed_from_u64(1);
    let starts = spread_out(mesh, 1000, rng)?;
    let mut goals = spread_out(mesh, 2000, rng)?;
    let mut world = Navigation::new(mesh.clone())?;
    let mut trips = Vec::new();
    for start in starts {
        let goal = goals.iter().position(|goal| (goal.y - start.y).abs() > 3.0);
        let goal = goals.swap_remove(goal.context("the level has only one storey")?);
        let id = world.add(Agent::new(start, 0.4, 4.0))?;
        world.set_target(id, goal)?;
        trips.push((id, goal));
    }
    let walking = |world: &Navigation<3>| {
        let has_arrived = |&&(id, goal): &&(AgentId, Point<3>)| {
            world.status(id) == Some(Status::Arrived)
                && world.position(id).is_some_and(|position| (position - goal).norm() < 0.5)
        };
        trips.len() - trips.iter().filter(has_arrived).count()
    };

    let mut ticks = 1000;
    let times = time_ticks(&mut world, ticks, |world, _| world.step(DT), |_, _| {});
    let mean = times.iter().sum::<f64>() / ticks as f64;
    let still_walking = walking(&world);
    println!(
        "1,000 crossing storeys: mean tick {mean:.2} ms, {}; {still_walking} still walk after 33 s",
        summary(&times)
    );

    // A crate lands ahead of a walker on every tick.
    let mut edited = world.clone();
    let drop_crate = |world: &mut Navigation<3>, tick: usize| {
        if let Some(&corner) = world.route(trips[tick].0).first() {
            _ = world.add_obstacle(Shape::cuboid(corner, [0.5; 3], 0.0));
        }
        world.step(DT);
    };
    let times = time_ticks(&mut edited, 100, drop_crate, |_, _| {});
    println!("  with an obstacle added on every tick: {}", summary(&times));

    while walking(&world) > 0 && ticks < 18_000 {
        world.step(DT);
        ticks += 1;
    }
    ensure!(walking(&world) == 0, "{} agents have not arrived in ten minutes", walking(&world));
    println!("  all have arrived after {:.0} s", ticks as f32 * DT);
    Ok(())
}

/// A square of agents that cross it at random.
fn lattice(count: usize, odd: Option<crowd::Agent>) -> Result<Crowd> {
    let rng = &mut Pcg32::seed_from_u64(1);
    let side = count.isqrt();
    let mut crowd = Crowd::default();
    for number in 0..count {
        let position = Point::from([number % side, number / side].map(|n| 2.5 * n as f32));
        let goal = [(); 2].map(|()| rng.random_range(0.0..2.5 * side as f32));
        if odd.is_none_or(|odd| (odd.position - position).norm() > odd.radius + 0.5) {
            crowd.add(crowd::Agent::new(position, 0.5, 1.5).going_to(goal))?;
        }
    }
    if let Some(odd) = odd {
        crowd.add(odd)?;
    }
    Ok(crowd)
}

/// The mean milliseconds of the first 100 steps.
fn time_crowd(start: &Crowd) -> f64 {
    let mut best = [f64::INFINITY; 100];
    let mut crowd = Crowd::default();
    for _ in 0..REPEATS {
        crowd.clone_from(start);
        for best in &mut best {
            let watch = Stopwatch::start();
            crowd.step(DT);
            *best = best.min(watch.seconds() * 1e3);
        }
    }
    best.iter().sum::<f64>() / 100.0
}

fn outliers() -> Result<()> {
    let plain = time_crowd(&lattice(5000, None)?);
    println!("a crowd of 5,000: {plain:.2} ms a step");
    for (radius, speed) in [(20.0, 1.5), (0.02, 50.0)] {
        let odd = crowd::Agent::new([21.2, 61.0], radius, speed).going_to([900.0, 61.0]);
        let ratio = time_crowd(&lattice(5000, Some(odd))?) / plain;
        println!("  with one of radius {radius} and speed {speed}: {ratio:.2} times as long");
    }
    println!("a crowd of 20,000: {:.2} ms a step", time_crowd(&lattice(20_000, None)?));
    Ok(())
}
