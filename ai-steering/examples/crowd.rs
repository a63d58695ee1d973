//! Simulates a crowd scene, and prints every agent's `x y` on one line for each step.

use std::collections::BTreeMap;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use ai_steering::crowd::{Agent, Crowd};
use ai_steering::{Obstacles, Shape};
use anyhow::{Context, Result, ensure};
use clap::Parser;
use serde::Deserialize;
use serde::de::IgnoredAny;

/// Simulates a crowd scene, and prints every agent's `x y` on one line for each step.
#[derive(Parser)]
struct Arguments {
    /// {"dt", "steps", "agents": [{"position", "goal", "radius", "max_speed"}], "obstacles": [[[x, y], …]]}
    #[arg(value_name = "SCENE.json")]
    scene: PathBuf,
}

#[derive(Deserialize)]
struct Scene {
    dt: f32,
    steps: u64,
    agents: Vec<Walker>,
    obstacles: Option<Vec<Vec<[f32; 2]>>>,
    #[serde(flatten)]
    other_keys: BTreeMap<String, IgnoredAny>,
}

#[derive(Deserialize)]
struct Walker {
    position: [f32; 2],
    goal: [f32; 2],
    radius: f32,
    max_speed: f32,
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
    let scene: Scene = serde_json::from_str(text.trim_start_matches('\u{feff}'))?;
    if let Some(key) = scene.other_keys.keys().next() {
        ensure!(scene.obstacles.is_some(), "there is a key `{key}`, but no `obstacles`");
    }
    ensure!(scene.dt > 0.0 && scene.dt.is_finite(), "dt is {}, but must be above zero", scene.dt);
    let mut crowd = Crowd::default();
    crowd.set_obstacles(Obstacles::new(scene.obstacles.into_iter().flatten().map(Shape::Polygon))?);
    for (number, walker) in scene.agents.iter().enumerate() {
        let agent = Agent::new(walker.position, walker.radius, walker.max_speed);
        crowd.add(agent.going_to(walker.goal)).with_context(|| format!("agent {number}"))?;
    }
    let mut out = BufWriter::new(std::io::stdout().lock());
    for _ in 0..scene.steps {
        crowd.step(scene.dt);
        for (id, agent) in crowd.iter() {
            let space = if id.slot() == 0 { "" } else { " " };
            write!(out, "{space}{} {}", agent.position.x, agent.position.y)?;
        }
        writeln!(out)?;
    }
    Ok(out.flush()?)
}
