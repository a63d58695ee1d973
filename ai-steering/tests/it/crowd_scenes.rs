//! Whole crowds in the scenes where plain ORCA deadlocks.

use std::f32::consts::{PI, TAU};

use ai_steering::crowd::{Agent, Crowd};
use ai_steering::{Obstacles, Point, Shape};

use crate::crowds::{all_arrived, crowd_of, positions};
use crate::hash;

/// Agents that each cross a ring to the far side.
pub fn ring(count: usize, radius: f32, agent: impl Fn(usize, [f32; 2]) -> Agent) -> Crowd {
    crowd_of((0..count).map(|i| {
        let (sin, cos) = libm::sincosf(TAU * i as f32 / count as f32);
        agent(i, [radius * cos, radius * sin]).going_to([-radius * cos, -radius * sin])
    }))
}

/// The agent of the ORCA papers' scenes.
fn classic(position: [f32; 2], radius: f32, horizon: f32) -> Agent {
    Agent {
        speed: 1.0,
        sight: 15.0,
        horizon,
        obstacle_horizon: horizon,
        ..Agent::new(position, radius, 2.0)
    }
}

/// Whether all come within `near` of their goals in `steps`. It checks every step on the way.
fn finishes(crowd: &mut Crowd, near: f32, steps: usize) -> bool {
    (0..steps).any(|_| {
        let before = positions(crowd);
        crowd.step(0.25);
        let mut agents: Vec<&Agent> = crowd.iter().map(|(_, agent)| agent).collect();
        for (agent, before) in agents.iter().zip(before) {
            assert!((agent.position - before).norm() <= 1.3 * 0.25 * agent.max_speed);
            assert!(!crowd.obstacles().contains(agent.position));
        }
        agents.sort_by(|a, b| a.position.x.total_cmp(&b.position.x));
        for (i, a) in agents.iter().enumerate() {
            for b in agents[..i].iter().rev().take_while(|b| a.position.x - b.position.x < 6.0) {
                let overlap = a.radius + b.radius - (a.position - b.position).norm();
                assert!(overlap < 0.05 * a.radius.min(b.radius), "they overlap by {overlap}");
            }
        }
        agents.iter().all(|agent| (agent.goal - agent.position).norm() < near)
    })
}

#[test]
fn every_ring_of_2_to_64_arrives_whether_tight_or_loose() {
    for (count, diameters) in (2..=64).flat_map(|count| [(count, 1.2), (count, 5.0)]) {
        let radius = 1.5 * diameters / libm::sinf(PI / count as f32);
        for mut crowd in [
            ring(count, radius, |_, at| classic(at, 1.5, 10.0)),
            ring(count, radius, |_, at| Agent::new(at, 1.5, 2.0)),
        ] {
            assert!(finishes(&mut crowd, 0.3, 2400), "{count} agents, {diameters} apart");
        }
    }
}

#[test]
fn the_circle_of_250_finishes() {
    assert!(finishes(&mut ring(250, 200.0, |_, at| classic(at, 1.5, 10.0)), 1.5, 2400));
}

#[test]
fn four_groups_change_corners_past_four_blocks() {
    let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0f32]].map(Point::from);
    let mut crowd = crowd_of((0..100).map(|i| {
        let corner = corners[i / 25];
        let [x, y] = [i % 25 / 5, i % 5].map(|k| 55.0 + 10.0 * k as f32);
        classic([corner.x * x, corner.y * y], 2.0, 5.0).going_to(corner * -75.0)
    }));
    let block =
        |at: Point| Shape::Polygon(corners.map(|c| (at * 25.0 + c.coords * 15.0).into()).into());
    crowd.set_obstacles(Obstacles::new(corners.map(block)).unwrap());
    assert!(finishes(&mut crowd, 20.0, 2400));
}

#[test]
fn large_and_small_agents_cross_without_overlap() {
    let mut crowd = ring(48, 40.0, |i, at| {
        Agent::new(at, [3.0, 0.5, 1.0, 0.5][i % 4], 1.0 + 0.3 * (i % 3) as f32)
    });
    assert!(finishes(&mut crowd, 0.3, 2400));
}

#[test]
fn a_crowd_multiplied_by_100_behaves_the_same() {
    let run = |scale: f32, count: usize| {
        let mut crowd = ring(count, 10.0 * scale, |_, at| Agent::new(at, 0.5 * scale, 1.5 * scale));
        let post = Shape::Circle { centre: [2.0 * scale, scale], radius: scale };
        crowd.set_obstacles(Obstacles::new([post]).unwrap());
        let mut trail = vec![];
        while !all_arrived(&crowd) {
            crowd.step(0.1);
            trail.extend(positions(&crowd).into_iter().map(|at| at / scale));
            assert!(trail.len() < 1000 * count);
        }
        trail
    };
    assert!(run(1.0, 5).iter().zip(run(100.0, 5)).all(|(a, b)| (a - b).norm() < 0.05));
    // A power of two rounds alike, so even a chaotic run is the same.
    assert_eq!(hash(run(1.0, 30)), hash(run(128.0, 30)));
}
