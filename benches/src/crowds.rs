//! The crowds that are timed, and how a run of one is judged.

use std::f32::consts::TAU;

use ai_steering::crowd::{Agent, Crowd};
use ai_steering::{Error, Obstacles, Point, Shape, SpatialIndex};

/// The length of a step, in seconds.
pub const DT: f32 = 0.25;

/// Agents that like a speed of 1, can reach 2, and see 15 units.
#[derive(Clone, Debug)]
pub struct Scene {
    /// What it is called.
    pub name: &'static str,
    /// All of one radius.
    pub agents: Vec<Agent>,
    /// Wound anticlockwise.
    pub squares: Vec<[[f32; 2]; 4]>,
    /// The run is finished when all are this near to their goals.
    pub near: f32,
    /// The most steps that we may take.
    pub steps: usize,
}

fn agent(position: [f32; 2], goal: [f32; 2], radius: f32, horizon: f32) -> Agent {
    let agent = Agent::new(position, radius, 2.0).going_to(goal);
    Agent { speed: 1.0, sight: 15.0, horizon, obstacle_horizon: horizon, ..agent }
}

fn ring(radius: f32) -> impl Iterator<Item = Agent> {
    (0..250).map(move |i| {
        let (sin, cos) = libm::sincosf(TAU * i as f32 / 250.0);
        agent([radius * cos, radius * sin], [-radius * cos, -radius * sin], 1.5, 10.0)
    })
}

/// 250 agents cross a ring.
pub fn circle() -> Scene {
    Scene { name: "Circle", agents: ring(200.0).collect(), squares: vec![], near: 1.5, steps: 2400 }
}

/// Four groups of 25 change corners past four squares.
pub fn blocks() -> Scene {
    let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0f32]];
    let group = |[x, y]: [f32; 2]| {
        let along = |i: usize| 55.0 + 10.0 * i as f32;
        (0..25).map(move |i| {
            agent([x * along(i / 5), y * along(i % 5)], [-75.0 * x, -75.0 * y], 2.0, 5.0)
        })
    };
    let square =
        |[x, y]: [f32; 2]| corners.map(|[u, v]| [25.0 * x + 15.0 * u, 25.0 * y + 15.0 * v]);
    let agents = corners.into_iter().flat_map(group).collect();
    Scene { name: "Blocks", agents, squares: corners.map(square).into(), near: 20.0, steps: 2400 }
}

/// The first 1,000 steps of 20 rings of 250.
pub fn rings() -> Scene {
    let agents = (0..20).flat_map(|i| ring(200.0 + 5.0 * i as f32)).collect();
    Scene { name: "Rings", agents, squares: vec![], near: 1.5, steps: 1000 }
}

/// How well a run went.
#[derive(Clone, Copy, Debug, Default)]
pub struct Quality {
    /// The steps after which everyone was near their goal.
    pub finished: Option<usize>,
    /// The deepest overlap, in radii.
    pub overlap: f32,
    /// The fastest move, in top speeds.
    pub speed: f32,
    /// Whether a centre was ever inside a square.
    pub trespass: bool,
}

impl Scene {
    /// The scene at its start.
    pub fn crowd(&self) -> Result<Crowd, Error> {
        let mut crowd = Crowd::default();
        crowd.set_obstacles(Obstacles::new(self.squares.iter().map(|s| Shape::Polygon(s.into())))?);
        self.agents.iter().try_for_each(|&agent| crowd.add(agent).map(drop))?;
        Ok(crowd)
    }

    /// Judges up to `steps` steps by the positions alone, which `step` writes.
    pub fn judge(
        &self,
        steps: usize,
        mut step: impl FnMut(&mut [Point]),
    ) -> Result<Quality, Error> {
        let (radius, mut quality) = (self.agents[0].radius, Quality::default());
        let mut index = SpatialIndex::new(2.0 * radius)?;
        let mut now: Vec<Point> = self.agents.iter().map(|agent| agent.position).collect();
        for taken in 1..=steps {
            let before = now.clone();
            step(&mut now);
            index.rebuild(now.iter().copied())?;
            for (i, &at) in now.iter().enumerate() {
                for (_, other) in index.within(at, 2.0 * radius).filter(|found| found.0 != i) {
                    quality.overlap = quality.overlap.max(2.0 - (other - at).norm() / radius);
                }
                let speed = (at - before[i]).norm() / DT / self.agents[i].max_speed;
                quality.speed = quality.speed.max(speed);
                quality.trespass |= self.squares.iter().any(|[low, _, high, _]| {
                    (0..2).all(|axis| (low[axis]..high[axis]).contains(&at[axis]))
                });
            }
            if now.iter().zip(&self.agents).all(|(at, agent)| (agent.goal - at).norm() <= self.near)
            {
                quality.finished = Some(taken);
                break;
            }
        }
        Ok(quality)
    }
}
