//! The flocks that are timed.

use std::f32::consts::{PI, TAU};

use ai_steering::flock::{Boid, Boid3, BoidN, FlockN, Settings, Settings3, SettingsN, Species};
use ai_steering::vector::at_angle;
use ai_steering::{Error, Id};
use rand::{RngExt, SeedableRng};

/// The length of a step, in seconds.
pub const DT: f32 = 1.0 / 30.0;

/// Boids spread evenly, with a sight of 10, a personal space of 5 and about 20 neighbours each.
///
/// A `mixed` flock has two species, a 270° view, and ranges and speeds that vary by 30% either way.
pub fn scene(count: usize, mixed: bool) -> (Settings, Vec<Boid>) {
    let rng = &mut rand_pcg::Pcg32::seed_from_u64(1);
    let (side, spread) = ((count as f32 * PI * 100.0 / 20.0).sqrt(), if mixed { 0.3 } else { 0.0 });
    let boid = |number: usize| {
        let position = [(); 2].map(|()| rng.random_range(0.0..side));
        let [sight, space, max_speed] =
            [10.0, 5.0, 10.0].map(|mean| mean * (1.0 + spread * rng.random_range(-1.0..1.0)));
        let (sin, cos) = libm::sincosf(rng.random_range(0.0..TAU));
        let velocity = [cos, sin].map(|part| 0.7 * max_speed * part);
        let species = number % (1 + usize::from(mixed));
        Boid { species, space, ..Boid::new(position, velocity, sight, max_speed) }
    };
    let species = match mixed {
        true => vec![Species { view: 1.5 * PI, ..Species::default() }; 2],
        false => vec![Species::default()],
    };
    (Settings { species, ..Settings::default() }, (0..count).map(boid).collect())
}

/// The plain [`scene`] in a cube, with about 20 neighbours each.
pub fn scene_3d(count: usize) -> (Settings3, Vec<Boid3>) {
    let rng = &mut rand_pcg::Pcg32::seed_from_u64(1);
    let side = 10.0 * libm::cbrtf(count as f32 * (4.0 / 3.0 * PI) / 20.0);
    let boid = |_| {
        let position = [(); 3].map(|()| rng.random_range(0.0..side));
        let climb = rng.random_range(-1f32..1.0);
        let level = at_angle(rng.random_range(0.0..TAU)) * (1.0 - climb * climb).sqrt();
        Boid3::new(position, level.push(climb) * 7.0, 10.0, 10.0)
    };
    (Settings3::default(), (0..count).map(boid).collect())
}

/// A flock of `boids`, and their ids.
pub fn flock<const D: usize>(
    settings: &SettingsN<D>,
    boids: &[BoidN<D>],
) -> Result<(FlockN<D>, Vec<Id>), Error> {
    let mut flock = FlockN::new(settings.clone())?;
    let ids = boids.iter().map(|&boid| flock.add(boid)).collect::<Result<_, _>>()?;
    Ok((flock, ids))
}
