//! Tests through the public API.
#![cfg(test)]

mod arrival;
mod example;
mod groups;
mod map;
mod mesh;
mod promises;
mod scale;
mod targets;

use ai_navigation::{Agent, AgentId, Event, Grid, Map, Navigation, Obstacle, Point, Status};

const DT: f32 = 1.0 / 30.0;

/// A seeded proptest configuration that writes no files.
fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

/// The same walls, as boxes of whole cells, on a grid and among polygons.
fn both_kinds([width, height]: [u16; 2], boxes: &[[u16; 4]]) -> [Navigation; 2] {
    let is_open = |x: usize, y: usize| {
        let covers =
            |b: &[u16; 4]| (b[0]..b[2]).contains(&(x as u16)) && (b[1]..b[3]).contains(&(y as u16));
        !boxes.iter().any(covers)
    };
    let grid = Grid::from_fn(width.into(), height.into(), is_open).unwrap();
    let ring = [[0, 0], [width, 0], [width, height], [0, height]].map(|at| at.map(f32::from));
    let polygons = Map::polygons(ring, boxes.iter().map(|&corners| rectangle(corners))).unwrap();
    [grid.into(), polygons].map(|map| Navigation::new(map).unwrap())
}

fn rectangle(corners: [u16; 4]) -> Obstacle {
    let [a, b, c, d] = corners.map(f32::from);
    Obstacle::rectangle([a, b], [c, d])
}

/// A room of 40 × 20 with a wall down its middle, which has doors one cell wide in rows 3 and 16.
fn two_doors() -> [Navigation; 2] {
    both_kinds([40, 20], &[[20, 0, 21, 3], [20, 4, 21, 16], [20, 17, 21, 20]])
}

fn guard(world: &mut Navigation, position: [f32; 2]) -> AgentId {
    world.add(Agent::new(position, 0.4, 4.0)).unwrap()
}

/// Steps, and returns the events. `each` sees the world after every step.
fn watch<const D: usize>(
    world: &mut Navigation<D>,
    seconds: f32,
    mut each: impl FnMut(&mut Navigation<D>),
) -> Vec<Event<D>> {
    let mut events = Vec::new();
    for _ in 0..(seconds / DT).round() as usize {
        world.step(DT);
        events.extend(world.events());
        each(world);
    }
    events
}

fn run<const D: usize>(world: &mut Navigation<D>, seconds: f32) -> Vec<Event<D>> {
    watch(world, seconds, |_| {})
}

fn gap<const D: usize>(world: &Navigation<D>, id: AgentId, point: impl Into<Point<D>>) -> f32 {
    (world.position(id).unwrap() - point.into()).norm()
}

#[track_caller]
fn assert_arrived<const D: usize>(world: &Navigation<D>, id: AgentId, point: impl Into<Point<D>>) {
    // A mesh's heights are only as exact as its voxels.
    let tolerance = if D == 2 { 0.15 } else { 0.3 };
    let is_there = gap(world, id, point) < tolerance && world.status(id) == Some(Status::Arrived);
    assert!(is_there, "at {:?}: {:?}", world.position(id), world.explain(id, DT));
}
