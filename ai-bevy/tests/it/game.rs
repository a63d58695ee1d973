//! An app that runs one fixed tick in each update.

use std::path::Path;
use std::time::Duration;

pub use ai_bevy::ai_navigation::Grid;
pub use ai_bevy::prelude::*;
pub use bevy_app::prelude::*;
pub use bevy_asset::prelude::*;
use bevy_ecs::component::Mutable;
pub use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{LogLevel, ScheduleBuildSettings};
pub use bevy_math::prelude::*;
use bevy_time::{Fixed, Time, TimePlugin, TimeUpdateStrategy};
pub use bevy_transform::prelude::*;

pub const DT: f32 = 1.0 / 32.0;

pub struct Game(pub App);

/// Every message of one type since the last `take`.
#[derive(Resource)]
struct Inbox<M: Message>(Vec<M>);

impl Game {
    pub fn new(plugin: AiPlugin) -> Self {
        let mut app = App::new();
        app.add_plugins((TaskPoolPlugin::default(), TimePlugin, plugin))
            .insert_resource(Time::<Fixed>::from_seconds(DT.into()))
            .insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
        // Two systems whose order could change a result fail every test.
        let ambiguity_detection = LogLevel::Error;
        app.edit_schedule(FixedUpdate, |schedule| {
            schedule.set_build_settings(ScheduleBuildSettings {
                ambiguity_detection,
                ..Default::default()
            });
        });
        // The first update only starts the clock.
        app.update();
        let mut game = Self(app);
        game.collect::<Arrived>().collect::<NavMessage>().collect::<Rejected>();
        game
    }

    /// A game on a 20 × 20 grid, with a wall at x = 10 that has a door at y = 17.
    pub fn with_wall(plugin: AiPlugin) -> Self {
        let mut game = Self::new(plugin);
        game.0.insert_resource(NavWorld::new(wall()).unwrap());
        game
    }

    pub fn with_assets(mut self, folder: &Path, watch: bool) -> Self {
        self.0.add_plugins(AssetPlugin {
            file_path: folder.to_str().unwrap().into(),
            watch_for_changes_override: Some(watch),
            ..Default::default()
        });
        self
    }

    pub fn collect<M: Message + Clone>(&mut self) -> &mut Self {
        let store = |mut reader: MessageReader<M>, mut inbox: ResMut<Inbox<M>>| {
            inbox.0.extend(reader.read().cloned());
        };
        self.0.insert_resource(Inbox::<M>(Vec::new())).add_systems(Last, store);
        self
    }

    pub fn take<M: Message>(&mut self) -> Vec<M> {
        std::mem::take(&mut self.world().resource_mut::<Inbox<M>>().0)
    }

    pub fn world(&mut self) -> &mut World {
        self.0.world_mut()
    }

    pub fn spawn(&mut self, position: Vec3, bundle: impl Bundle) -> Entity {
        self.world().spawn((Transform::from_translation(position), bundle)).id()
    }

    pub fn run(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.0.update();
        }
    }

    /// Runs while another thread loads a file.
    #[track_caller]
    pub fn run_until(&mut self, mut is_done: impl FnMut(&mut Self) -> bool) {
        for _ in 0..6000 {
            self.run(1);
            if is_done(self) {
                return;
            }
            std::thread::sleep(Duration::from_millis(10));
        }
        panic!("the condition never held");
    }

    pub fn get<C: Component>(&self, entity: Entity) -> &C {
        self.0.world().get(entity).unwrap()
    }

    pub fn edit<C: Component<Mutability = Mutable>>(&mut self, entity: Entity) -> Mut<'_, C> {
        self.world().get_mut(entity).unwrap()
    }

    pub fn position(&self, entity: Entity) -> Vec3 {
        self.get::<Transform>(entity).translation
    }

    pub fn status(&self, entity: Entity) -> NavStatus {
        self.get::<Destination>(entity).status()
    }

    pub fn nav(&mut self) -> &mut ai_bevy::ai_navigation::Navigation {
        &mut self.world().resource_mut::<NavWorld>().into_inner().navigation
    }

    /// Adds a definition that needs no file.
    pub fn add_rules<D: ai_bevy::rules::RuleFile>(&mut self, text: &str) -> Handle<Rules<D>> {
        let definition = D::read("test", text, &[]).unwrap();
        self.world().resource_mut::<Assets<Rules<D>>>().add(definition)
    }

    /// Adds a physics engine, which moves bodies at their velocities.
    pub fn add_physics(&mut self) {
        fn integrate(mut bodies: Query<(&mut Transform, &AgentVelocity), With<MovedByPhysics>>) {
            for (mut transform, velocity) in &mut bodies {
                transform.translation += velocity.0 * DT;
            }
        }
        self.0.add_systems(FixedPostUpdate, integrate);
    }

    /// The bits of every translation and rotation, in the order of the stable ids.
    pub fn poses(&mut self) -> Vec<(StableId, [u32; 3], [u32; 4])> {
        let mut query = self.world().query::<(&StableId, &Transform)>();
        let bits = |(&id, transform): (&StableId, &Transform)| {
            let translation = transform.translation.to_array().map(f32::to_bits);
            (id, translation, transform.rotation.to_array().map(f32::to_bits))
        };
        let mut poses: Vec<_> = query.iter(self.world()).map(bits).collect();
        poses.sort();
        poses
    }
}

pub fn wall() -> Grid {
    Grid::from_fn(20, 20, |x, y| x != 10 || y == 17).unwrap()
}

#[track_caller]
pub fn assert_near(actual: Vec3, expected: Vec3, tolerance: f32) {
    assert!(actual.distance(expected) <= tolerance, "{actual} is not near {expected}");
}
