//! Our crowd against `dodgy_2d`, given a cell-sorted grid, reused buffers and only near obstacles.
//!
//! A crowd adds deadlock resolution to ORCA, so whole runs differ by design. They are held to limits
//! on overlap, speed and arrival. The answers that are compared are those of ORCA itself, on random
//! encounters.

use std::borrow::Cow;
use std::hint::black_box;
use std::path::Path;

use ai_steering::crowd::{self, NEIGHBOURS, avoiding_velocity};
use ai_steering::{Obstacles, Point};
use anyhow::{Result, ensure};
use benches::crowds::{DT, Scene, blocks, circle, rings};
use dodgy_2d::{Agent, AvoidanceOptions, Obstacle, Vec2};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use runner::Stopwatch;

use crate::nearest::Nearest;
use crate::race::Race;

struct Peer<'a> {
    scene: &'a Scene,
    agents: Vec<Agent>,
    obstacles: &'a [Obstacle],
    index: Nearest,
    ranges: Vec<f32>,
    velocities: Vec<Vec2>,
    neighbours: Vec<Cow<'a, Agent>>,
    near: Vec<Cow<'a, Obstacle>>,
}

impl<'a> Peer<'a> {
    fn new(scene: &'a Scene, obstacles: &'a [Obstacle]) -> Self {
        let agents = scene.agents.iter().map(|agent| Agent {
            position: Vec2::from_array(agent.position.into()),
            velocity: Vec2::ZERO,
            radius: agent.radius,
            avoidance_responsibility: 1.0,
        });
        let (agents, ranges) =
            (agents.collect(), scene.agents.iter().map(|agent| agent.sight).collect());
        let (index, velocities, neighbours, near) = Default::default();
        Self { scene, agents, obstacles, index, ranges, velocities, neighbours, near }
    }

    fn step(&mut self, positions: &mut [Point]) {
        self.index.rebuild(&self.agents, self.scene.agents[0].sight);
        self.velocities.clear();
        for (me, (agent, ours)) in self.agents.iter().zip(&self.scene.agents).enumerate() {
            self.neighbours.clear();
            let mut furthest = 0.0;
            for (square, other) in self.index.find(me, agent.position, self.ranges[me]) {
                self.neighbours.push(Cow::Owned(self.agents[other].clone()));
                furthest = square;
            }
            // These cannot get much further in one step, so the next search need look no further.
            let full = self.neighbours.len() == NEIGHBOURS;
            let range = if full { furthest.sqrt() + 2.1 * ours.max_speed * DT } else { ours.sight };
            self.ranges[me] = range.min(ours.sight);
            let reach = ours.radius + ours.max_speed * ours.obstacle_horizon;
            self.near.clear();
            for (&[low, _, high, _], obstacle) in self.scene.squares.iter().zip(self.obstacles) {
                if agent.position.clamp(low.into(), high.into()).distance(agent.position) < reach {
                    self.near.push(Cow::Borrowed(obstacle));
                }
            }
            let to_goal = Vec2::from_array(ours.goal.into()) - agent.position;
            let options = AvoidanceOptions {
                obstacle_margin: ours.radius,
                time_horizon: ours.horizon,
                obstacle_time_horizon: ours.obstacle_horizon,
            };
            self.velocities.push(agent.compute_avoiding_velocity(
                &self.neighbours,
                &self.near,
                to_goal.clamp_length_max(ours.speed),
                ours.max_speed,
                DT,
                &options,
            ));
        }
        for ((agent, &velocity), out) in self.agents.iter_mut().zip(&self.velocities).zip(positions)
        {
            (agent.velocity, agent.position) = (velocity, agent.position + velocity * DT);
            *out = agent.position.to_array().into();
        }
    }
}

fn ours(scene: &Scene) -> Result<impl FnMut(&mut [Point])> {
    let mut crowd = scene.crowd()?;
    Ok(move |positions: &mut [Point]| {
        crowd.step(DT);
        positions.iter_mut().zip(crowd.iter()).for_each(|(out, (_, agent))| *out = agent.position);
    })
}

/// Nanoseconds for one agent's step.
fn time(scene: &Scene, steps: usize, mut step: impl FnMut(&mut [Point])) -> f64 {
    let (mut positions, watch) = (vec![Point::origin(); scene.agents.len()], Stopwatch::start());
    (0..steps).for_each(|_| step(black_box(&mut positions)));
    watch.seconds() * 1e9 / (steps * positions.len()) as f64
}

/// Compares the velocity that each side chooses for an agent among one to three neighbours.
///
/// They are all on a collision course. For any other neighbour ORCA leaves each agent half of the room
/// that remains, and `dodgy_2d` lets it take all.
fn compare_velocities(race: &mut Race) -> Result<()> {
    const RADIUS: f32 = 1.5;
    const HORIZON: f32 = 5.0;
    const MAX_SPEED: f32 = 2.0;
    // We plan with a safety margin of 5%, so the peer gets radii that include it.
    const PLANNED_RADIUS: f32 = RADIUS * 1.05;

    let mut rng = Pcg32::seed_from_u64(1);
    let mut vector = |lengths: std::ops::Range<f32>| {
        let (sin, cos) = libm::sincosf(rng.random_range(0.0..std::f32::consts::TAU));
        Vec2::new(cos, sin) * rng.random_range(lengths)
    };
    let as_ours = |agent: &Agent| crowd::Agent {
        velocity: agent.velocity.to_array().into(),
        horizon: HORIZON,
        ..crowd::Agent::new(agent.position.to_array(), RADIUS, MAX_SPEED)
    };
    let options = AvoidanceOptions {
        obstacle_margin: 0.0,
        time_horizon: HORIZON,
        obstacle_time_horizon: 1.0,
    };
    let at = |position: Vec2, velocity: Vec2| Agent {
        position,
        velocity,
        radius: PLANNED_RADIUS,
        avoidance_responsibility: 1.0,
    };
    for encounter in 0..6_000 {
        let agent = at(Vec2::ZERO, vector(0.0..1.0));
        let preferred = vector(0.0..MAX_SPEED);
        let will_collide = |other: &Agent| {
            let closing = agent.velocity - other.velocity;
            let seconds =
                (other.position.dot(closing) / closing.length_squared()).clamp(0.0, HORIZON);
            other.position.distance(closing * seconds) < 2.0 * RADIUS
        };
        let neighbours: Vec<Cow<Agent>> =
            std::iter::repeat_with(|| at(vector(4.0..15.0), vector(0.0..1.0)))
                .filter(will_collide)
                .take(1 + encounter % 3)
                .map(Cow::Owned)
                .collect();
        let theirs =
            agent.compute_avoiding_velocity(&neighbours, &[], preferred, MAX_SPEED, DT, &options);
        let neighbours: Vec<crowd::Agent> = neighbours.iter().map(|other| as_ours(other)).collect();
        let no_obstacles = Obstacles::default();
        let ours = avoiding_velocity(
            &as_ours(&agent),
            preferred.to_array(),
            &neighbours,
            &no_obstacles,
            DT,
        );
        let difference = Vec2::from_array(ours.into()).distance(theirs);
        race.check("the difference in a velocity", difference.into(), 0.0, 1e-2)?;
    }
    Ok(())
}

pub fn crowd(_: Option<&Path>) -> Result<Race> {
    let mut race = Race::against("dodgy_2d");
    for (scene, passes, overlap) in [(circle(), 5, 0.05), (blocks(), 9, 0.05), (rings(), 2, 0.7)] {
        let closed =
            |square: &[[f32; 2]; 4]| Obstacle::Closed { vertices: square.map(Vec2::from).into() };
        let obstacles: Vec<Obstacle> = scene.squares.iter().map(closed).collect();
        let (name, must_finish) = (scene.name, scene.steps == 2400);
        let quality = scene.judge(scene.steps, ours(&scene)?)?;
        let mut peer = Peer::new(&scene, &obstacles);
        let theirs =
            scene.judge(if must_finish { 6000 } else { scene.steps }, |out| peer.step(out))?;
        eprintln!("  {name}, ours: {quality:?}\n  {name}, dodgy_2d: {theirs:?}");

        // Both are timed over the steps that we need, so neither is timed standing at its goal.
        let (steps, mut best) = (quality.finished.unwrap_or(scene.steps), [f64::INFINITY; 2]);
        for _ in 0..passes {
            let mut peer = Peer::new(&scene, &obstacles);
            best[0] = best[0].min(time(&scene, steps, ours(&scene)?));
            best[1] = best[1].min(time(&scene, steps, |out| peer.step(out)));
        }
        race.record(name, best[0], best[1]);
        ensure!(quality.finished.is_some() || !must_finish, "{name} did not finish");
        ensure!(quality.overlap < overlap, "on {name} agents overlap by {}", quality.overlap);
        ensure!(quality.speed <= 1.3 && !quality.trespass, "on {name}: {quality:?}");
    }
    compare_velocities(&mut race)?;
    Ok(race)
}
