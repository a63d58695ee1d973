//! The crowd scenes of ordinary play, each against the bounds in its folder's README.

use std::path::Path;

use ai_steering::crowd::{Agent, Crowd, Status};
use ai_steering::{Obstacles, Point, Shape};
use anyhow::{Context, Result, ensure};
use serde::Deserialize;

#[derive(Deserialize)]
struct Scene {
    dt: f32,
    steps: u32,
    agents: Vec<Walker>,
    obstacles: Vec<Vec<[f32; 2]>>,
}

#[derive(Deserialize)]
struct Walker {
    position: [f32; 2],
    goal: [f32; 2],
    radius: f32,
    max_speed: f32,
}

/// What a run came to. Times are in seconds.
#[derive(Debug, Default)]
struct Run {
    /// When anyone last moved at all.
    rest: f32,
    /// When anyone last had a positive x, and the largest |y| that anyone had there.
    past: f32,
    spread: f32,
    /// The final distances to the goals.
    worst_miss: f32,
    mean_miss: f32,
    arrived: usize,
    /// The largest distance to its goal of an agent that says that it has arrived.
    worst_arrival: f32,
    /// Where the first agent ends.
    first: Point,
}

type Bound = (&'static str, fn(&Run) -> bool);

const BOUNDS: [Bound; 11] = [
    ("door-wide", |run| run.past <= 45.0 && run.spread <= 14.0),
    ("door-narrow", |run| run.past <= 90.0 && run.spread <= 14.0),
    ("corridor", |run| run.rest <= 75.0 && run.worst_miss < 0.25),
    ("goal-in-rock", |run| run.rest <= 10.0 && (run.first.x + 2.5).abs() < 0.1),
    ("group-into-rock", |run| run.rest <= 35.0 && run.worst_miss <= 6.0),
    ("goal-by-wall", |run| run.rest <= 30.0 && run.worst_miss <= 5.5),
    ("touching-slots", |run| run.rest <= 45.0 && run.worst_miss <= 0.25),
    ("shuffled-slots", |run| run.rest <= 100.0 && run.mean_miss <= 3.5 && run.worst_arrival < 0.25),
    ("one-point", |run| run.rest <= 45.0 && run.worst_miss <= 10.0),
    ("slow-motion", |run| (run.first.x - 1.5).abs() < 0.01),
    ("thin-wall", |run| run.arrived == 1),
];

pub fn scenes(data: &Path) -> Result<usize> {
    crate::each(&BOUNDS, |&(name, holds)| {
        let (_, text) = benches::read(&data.join("crowds").join(format!("{name}.json")))?;
        let run = play(serde_json::from_str(&text)?).context(name)?;
        eprintln!("  {name}: {run:.2?}");
        ensure!(holds(&run), "{name} misses its bounds");
        Ok(1)
    })
}

fn play(scene: Scene) -> Result<Run> {
    let mut crowd = Crowd::default();
    crowd.set_obstacles(Obstacles::new(scene.obstacles.into_iter().map(Shape::Polygon))?);
    for walker in scene.agents {
        let agent = Agent::new(walker.position, walker.radius, walker.max_speed);
        crowd.add(agent.going_to(walker.goal))?;
    }
    let agents = |crowd: &Crowd| crowd.iter().map(|(_, agent)| *agent).collect::<Vec<_>>();
    let mut run = Run::default();
    for step in 1..=scene.steps {
        let time = step as f32 * scene.dt;
        let before = agents(&crowd);
        crowd.step(scene.dt);
        let now = agents(&crowd);
        for (number, (agent, before)) in now.iter().zip(before).enumerate() {
            let speed = (agent.position - before.position).norm() / scene.dt;
            ensure!(speed <= 1.3 * agent.max_speed, "an agent moves at {speed}");
            ensure!(!crowd.obstacles().contains(agent.position), "an agent is in an obstacle");
            let overlaps = |other: &Agent| {
                let least = other.radius + 0.8 * agent.radius;
                (other.position - agent.position).norm_squared() < least * least
            };
            ensure!(!now[..number].iter().any(overlaps), "two agents overlap");
            run.rest = if speed > 0.0 { time } else { run.rest };
            if agent.position.x > 0.0 {
                run.past = time;
                run.spread = run.spread.max(agent.position.y.abs());
            }
        }
    }
    for (id, agent) in crowd.iter() {
        let miss = (agent.goal - agent.position).norm();
        run.worst_miss = run.worst_miss.max(miss);
        run.mean_miss += miss / crowd.len() as f32;
        if crowd.status(id) == Some(Status::Arrived) {
            run.arrived += 1;
            run.worst_arrival = run.worst_arrival.max(miss);
        }
    }
    run.first = agents(&crowd).first().context("there are no agents")?.position;
    Ok(run)
}
