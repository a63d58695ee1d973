//! Times a tick of the plugin against a step of the same manager with no ECS round it.
//!
//! `cargo run --release --example overhead`

use std::time::{Duration, Instant};

use ai_bevy::ai_navigation::Grid;
use ai_bevy::prelude::*;
use bevy_app::{App, FixedUpdate};
use bevy_ecs::prelude::*;
use bevy_math::{Vec3, vec3};
use bevy_time::TimePlugin;
use bevy_transform::components::Transform;

/// Bevy's default fixed time step, in seconds.
const DT: f32 = 1.0 / 64.0;
const TICKS: u32 = 30;

/// The shortest of several runs, which is the one that other programs disturbed least.
#[expect(clippy::disallowed_methods, reason = "this program measures time")]
fn time(mut work: impl FnMut()) -> Duration {
    let once = |_| {
        let start = Instant::now();
        work();
        start.elapsed()
    };
    (0..TICKS).map(once).min().unwrap_or_default()
}

/// An app with `count` entities, three units apart on a square, after its first ticks.
fn app<B: Bundle>(count: usize, bundle: impl Fn(usize, Vec3) -> B) -> Result<App> {
    let side = count.isqrt() + 1;
    let mut app = App::new();
    app.add_plugins((TimePlugin, AiPlugin::xy(), SensesPlugin::<NoWalls>::default()));
    app.insert_resource(NavWorld::new(Grid::new(3 * side + 20, 3 * side + 20)?)?);
    app.world_mut().resource_mut::<PerceptionWorld>().ray_budget = u32::MAX;
    for index in 0..count {
        let position = 3.0 * vec3((index % side) as f32, (index / side) as f32, 0.0) + 1.5;
        app.world_mut().spawn((Transform::from_translation(position), bundle(index, position)));
    }
    for _ in 0..TICKS {
        app.world_mut().run_schedule(FixedUpdate);
    }
    Ok(app)
}

fn compare<R: Resource + Clone>(name: &str, count: usize, mut app: App, step: impl Fn(&mut R)) {
    let world = app.world_mut();
    let mut manager = world.resource::<R>().clone();
    let alone = time(|| step(&mut manager));
    let plugin = time(|| world.run_schedule(FixedUpdate));
    let snapshot = Snapshot::take(world);
    let take = time(|| drop(Snapshot::take(world)));
    let restore = time(|| drop(snapshot.restore(world)));
    let [alone, plugin, take, restore] =
        [alone, plugin, take, restore].map(|time| time.as_nanos() / count as u128);
    println!("{name:<10} {count:>7} {alone:>7} {plugin:>7} {take:>8} {restore:>7}");
}

fn main() -> Result {
    println!("Nanoseconds for each entity");
    println!("kind         count   alone  plugin snapshot restore");
    for count in [100, 10_000, 100_000] {
        let walker = |_, start| (NavAgent::new(0.4, 3.0), Destination::new(start + 15.0));
        compare("agents", count, app(count, walker)?, |world: &mut NavWorld| {
            world.navigation.step(DT);
        });
        let boid = |_, _| (Boid2d::new(7.0, 5.0), AgentVelocity(Vec3::X));
        compare("boids", count, app(count, boid)?, |world: &mut Flock2d| world.flock.step(DT));
        let observer = |index, _| (Perceivable::new((index % 2) as u8), Perceiver::new(7.0));
        compare("observers", count, app(count, observer)?, |world: &mut PerceptionWorld| {
            world.perception.step(DT, &mut ai_bevy::ai_tactics::unlimited(), |_, _| true);
        });
    }
    Ok(())
}
