//! A fixed flock and a fixed crowd, which go through the vector kernels of `ai-steering`.

use ai_steering::crowd::{Agent, Crowd};
use ai_steering::flock::{Boid, Flock, Settings, Species};
use ai_steering::{Obstacles, Shape};
use anyhow::Result;

/// The hash of every position after 200 steps.
pub fn flock_and_crowd() -> Result<u64> {
    let obstacles = Obstacles::new([
        Shape::Circle { centre: [12.0, 9.0], radius: 3.0 },
        Shape::Polygon(vec![[-9.0, -9.0], [-2.0, -8.0], [-6.0, -1.0]]),
    ])?;
    let kind = |attitudes| Species { attitudes, view: 4.7, ..Species::default() };
    let species = vec![kind(vec![0.0, -2.0]), kind(vec![1.0])];
    let mut flock =
        Flock::new(Settings { species, bounds: Some([[-60.0; 2], [60.0; 2]]), seed: 1 })?;
    let mut crowd = Crowd::new(1);
    flock.set_obstacles(obstacles.clone());
    crowd.set_obstacles(obstacles);
    flock.set_food(&[[30.0, 30.0]])?;
    flock.set_threats(&[[-30.0, 0.0]])?;
    for i in 0..600 {
        let [x, y] = [i * 37 % 101, i * 53 % 97].map(|n| n as f32 - 50.0);
        let boid = Boid::new([x, y], [0.1 * y, -0.1 * x], 6.0 + (i % 5) as f32, 8.0);
        flock.add(Boid { species: usize::from(i % 9 == 0), ..boid })?;
        if i < 200 {
            let goal = if i % 4 == 0 { [20.0, -20.0] } else { [-x, -y] };
            crowd.add(Agent::new([x, y], 0.6 + 0.2 * (i % 3) as f32, 2.0).going_to(goal))?;
        }
    }
    for _ in 0..200 {
        flock.step(1.0 / 30.0);
        crowd.step(0.25);
    }
    let boids = flock.iter().map(|(_, boid)| boid.position);
    let parts =
        boids.chain(crowd.iter().map(|(_, agent)| agent.position)).flat_map(<[f32; 2]>::from);
    Ok(parts.fold(0, |hash, part| (hash ^ u64::from(part.to_bits())).wrapping_mul(0x100_0000_01b3)))
}
