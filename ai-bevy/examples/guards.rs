//! Three guards patrol a yard until one of them spots the thief and calls the others.

use ai_bevy::ai_fsm::tree::{Handler, Tree};
use ai_bevy::ai_fsm::{Status, names};
use ai_bevy::{ai_navigation::Grid, prelude::*};
// With the `bevy` crate, these are `bevy::app`, `bevy::time` and `bevy::prelude`.
use bevy_app::{ScheduleRunnerPlugin, prelude::*};
use bevy_time::{Time, TimePlugin, TimeUpdateStrategy};
use {bevy_asset::prelude::*, bevy_ecs::prelude::*, bevy_math::vec3, bevy_transform::prelude::*};

names! { enum Action { Patrol, Chase } enum Check { Alert } }
type GuardTree = Tree<Action, Check>;

#[derive(Component)]
struct Beat(NavTarget);

struct Guard<'a> {
    beat: &'a Beat,
    memories: &'a Memories,
    destination: Mut<'a, Destination>,
}

impl Handler<Action, Check> for Guard<'_> {
    fn check(&mut self, Check::Alert: Check) -> bool {
        self.memories.level() == AlertLevel::Alert
    }

    fn act(&mut self, action: Action, _dt: f32) -> Status {
        match (action, self.memories.focus()) {
            (Action::Patrol, _) => self.destination.set(self.beat.0.clone()),
            (Action::Chase, Some(thief)) => self.destination.set_within(thief.position, 1.5),
            (Action::Chase, None) => return Status::Failure,
        }
        Status::Running
    }
}

fn spawn(mut commands: Commands, assets: Res<AssetServer>) -> Result {
    commands.insert_resource(NavWorld::new(Grid::from_fn(30, 20, |x, y| x != 15 || y > 15)?)?);
    commands.spawn((Perceivable::new(1), Transform::from_xyz(25.0, 0.0, 4.0)));
    for (x, turning_point) in [(3.0, 8.0), (6.0, 12.0), (9.0, 28.0)] {
        let start = vec3(x, 0.0, 3.0);
        commands.spawn((
            (Transform::from_translation(start), NavAgent::new(0.4, 3.0), FaceMovement),
            Perceiver::from(Senses { range: 12.0, share_range: 40.0, ..Senses::default() }),
            Brain::<GuardTree>::new(assets.load("guard.ron")),
            Beat(NavTarget::patrol([vec3(turning_point, 0.0, 10.0), start])),
        ));
    }
    Ok(())
}

type Parts<'a> = (&'a mut Brain<GuardTree>, &'a Beat, &'a Memories, &'a mut Destination);

fn think(time: Res<Time>, mut guards: Query<Parts>) {
    for (mut brain, beat, memories, destination) in &mut guards {
        brain.tick(time.delta_secs(), &mut Guard { beat, memories, destination });
    }
}

fn report_sightings(mut sightings: MessageReader<Sighted>) {
    for Sighted { observer, position, .. } in sightings.read() {
        println!("Guard {observer} sees the thief at {position}.");
    }
}

fn finish(time: Res<Time>, guards: Query<&Destination>, mut exit: MessageWriter<AppExit>) {
    assert!(time.elapsed_secs() < 3600.0, "the thief was never caught");
    if guards.iter().all(|destination| destination.status() == NavStatus::Arrived) {
        println!("The thief is surrounded.");
        exit.write(AppExit::Success);
    }
}

fn main() -> AppExit {
    App::new()
        // A game has `DefaultPlugins` in place of these three lines, which need no window.
        .add_plugins((TaskPoolPlugin::default(), ScheduleRunnerPlugin::default(), TimePlugin))
        .add_plugins(AssetPlugin { file_path: "examples/assets".into(), ..Default::default() })
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1))
        .add_plugins(AiPlugin::xz())
        .add_plugins((SensesPlugin::<NavWalls>::default(), RulesPlugin::<GuardTree>::default()))
        .add_systems(Startup, spawn)
        .add_systems(FixedUpdate, think.in_set(AiSystems::Decide))
        .add_systems(FixedUpdate, (report_sightings, finish).in_set(AiSystems::React))
        .run()
}
