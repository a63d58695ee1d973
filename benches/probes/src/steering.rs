//! Fixed flocks, a crowd and a scent field, which go through the SIMD kernels of `ai-steering`.

use ai_steering::crowd::{Agent, Crowd};
use ai_steering::flock::{Boid, Boid3, Flock, Flock3, Settings, Settings3, Species, UpAxis};
use ai_steering::pheromone::{Field, FieldSettings};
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

/// The hash of every position after 100 steps, with hawks that see far and a stray far away.
pub fn flock_in_3d() -> Result<u64> {
    let kind = |attitudes| Species { attitudes, view: 4.7, ..Species::default() };
    let species = vec![kind(vec![0.0, -2.0]), kind(vec![0.1])];
    let bounds = Some([[-30.0; 3], [30.0; 3]]);
    let mut flock = Flock3::new(Settings3 { species, bounds, seed: 1 })?;
    flock.set_up_axis(UpAxis::Y);
    flock.set_obstacles(Obstacles::new([Shape::Circle { centre: [12.0, 9.0], radius: 3.0 }])?);
    flock.set_food(&[[20.0; 3]])?;
    flock.add(Boid3::new([3e6; 3], [0.0; 3], 6.0, 8.0))?;
    for i in 0..1200 {
        let [x, y, z] = [i * 37 % 61, i * 53 % 59, i * 29 % 53].map(|n| n as f32 - 30.0);
        let is_hawk = i % 400 == 0;
        let sight = if is_hawk { 50.0 } else { 6.0 + (i % 3) as f32 };
        let boid = Boid3::new([x, y, z], [0.1 * y, 0.1 * z, -0.1 * x], sight, 8.0);
        flock.add(Boid3 { species: usize::from(is_hawk), ..boid })?;
    }
    for _ in 0..100 {
        flock.step(1.0 / 30.0);
    }
    let parts = flock.iter().flat_map(|(_, boid)| <[f32; 3]>::from(boid.position));
    Ok(parts.map(f32::to_bits).fold(0, crate::stir))
}

/// The hash of a field after each of some short steps, and after one that is solved implicitly.
pub fn scent() -> Result<u64> {
    let mut field = Field::new(FieldSettings { cells: [37, 21], ..FieldSettings::default() })?;
    let mut hash = 0;
    for step in 0..20 {
        field.set_wall([step + 5, step], true)?;
        field.deposit(0, [step as f32, 9.0], 100.0)?;
        field.step(0.7);
        hash = field.values(0).iter().map(|value| value.to_bits()).fold(hash, crate::stir);
    }
    let mut settings = field.settings().clone();
    settings.channels[0].evaporation = 0.0;
    let mut lasting = Field::new(settings)?;
    lasting.deposit(0, [3.0, 9.0], 100.0)?;
    lasting.step(9000.0);
    Ok(lasting.values(0).iter().map(|value| value.to_bits()).fold(hash, crate::stir))
}
