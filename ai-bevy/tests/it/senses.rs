use std::fs;

use ai_bevy::ai_tactics::perception::{Agent, EventKind, Perception, Sense};
use ai_bevy::ai_tactics::query::{Context, Search};
use ai_bevy::{DebugShape, Meaning};
use bevy_ecs::system::RunSystemOnce;

use crate::game::*;

fn game(plugin: AiPlugin) -> Game {
    let mut game = Game::with_wall(plugin);
    game.0.add_plugins(SensesPlugin::<NavWalls>::default());
    game.collect::<Sighted>().collect::<SenseMessage>();
    game
}

fn emit(game: &mut Game, stimulus: Stimulus) -> bool {
    let system = move |mut stimuli: Stimuli| stimuli.emit(stimulus).is_ok();
    game.world().run_system_once(system).unwrap()
}

#[test]
fn memories_are_exactly_those_without_the_plugin() {
    let mut game = game(AiPlugin::xz());
    let (eye, head) = (vec3(0.0, 1.7, 0.0), vec3(0.0, 1.5, 0.0));
    let guard = game.spawn(vec3(5.0, 0.0, 15.0), Perceiver { eye, ..Perceiver::new(20.0) });
    let target = Perceivable { samples: vec![head], ..Perceivable::new(1) };
    let thief = game.spawn(vec3(2.0, 3.0, 5.0), target);
    let mut plain = Perception::new();
    let observer = Agent::new([5.0, 0.0, 15.0], 0).with_senses(Senses::default()).with_eye(eye);
    let observer = plain.add(observer.facing(Vec3::NEG_Z)).unwrap();
    let target = plain.add(Agent::new([2.0, 3.0, 5.0], 1).with_samples([head])).unwrap();

    for tick in 0..40 {
        let position = vec3(2.0 + 0.1 * tick as f32, 3.0, 5.0);
        game.edit::<Transform>(thief).translation = position;
        game.edit::<Perceivable>(thief).visibility = 1.0 / (1 + tick % 3) as f32;
        plain.set_position(target, position).unwrap();
        plain.set_visibility(target, 1.0 / (1 + tick % 3) as f32).unwrap();
        game.run(1);
        plain.step(DT, &mut 100, |_, _| true);
        let expected = plain.memory(observer, target).unwrap();
        let memory = game.get::<Memories>(guard).of(thief).unwrap();
        assert_eq!((memory.awareness, memory.level), (expected.awareness, expected.level));
        assert_eq!(memory.position, position);
        assert_eq!(memory.velocity.to_array(), <[f32; 3]>::from(expected.velocity));
    }
    let position = vec3(2.0, 3.0, 5.0);
    assert_eq!(game.take::<Sighted>(), [Sighted { observer: guard, target: thief, position }]);
}

#[test]
fn walls_rotation_and_teams_decide_who_is_seen_but_sprite_layers_do_not() {
    let mut game = game(AiPlugin::xy());
    let guard = game.spawn(vec3(5.0, 5.0, 0.0), Perceiver::new(10.0));
    let ahead = game.spawn(vec3(8.0, 5.0, 500.0), Perceivable::new(1));
    let behind = game.spawn(vec3(2.0, 5.0, 0.0), Perceivable::new(1));
    let ally = game.spawn(vec3(3.0, 5.5, 0.0), Perceivable::new(0));
    game.spawn(vec3(12.0, 5.0, 0.0), Perceivable::new(1));
    let newly_seen = |game: &mut Game| {
        game.run(2);
        Vec::from_iter(game.take::<Sighted>().iter().map(|sighted| sighted.target))
    };
    assert_eq!(newly_seen(&mut game), [ahead]);
    game.edit::<Transform>(guard).rotate_z(std::f32::consts::PI);
    assert_eq!(newly_seen(&mut game), [behind]);
    game.edit::<Perceivable>(ally).team = 2;
    assert_eq!(newly_seen(&mut game), [ally]);
    assert!(!game.get::<Memories>(guard).of(ahead).unwrap().visible);

    game.world().entity_mut(guard).remove::<Perceiver>();
    assert!(game.get::<Memories>(guard).all().is_empty());
}

#[test]
fn a_despawned_target_is_forgotten_by_name_and_not_mistaken_for_its_successor() {
    let mut game = game(AiPlugin::xy());
    let guard = game.spawn(vec3(2.0, 5.0, 0.0), Perceiver::new(10.0));
    let thief = game.spawn(vec3(4.0, 5.0, 0.0), Perceivable::new(1));
    game.run(40);
    assert_eq!(game.get::<Memories>(guard).level(), AlertLevel::Alert);
    game.take::<SenseMessage>();

    game.world().despawn(thief);
    game.spawn(vec3(15.0, 5.0, 0.0), Perceivable::new(1));
    game.run(1);
    let messages = game.take::<SenseMessage>();
    assert!(messages.iter().all(|message| message.target == Some(thief)), "{messages:?}");
    assert!(messages.iter().any(|message| message.kind == EventKind::Forgotten));
    assert!(game.get::<Memories>(guard).all().is_empty());
    assert_eq!(game.world().resource::<PerceptionWorld>().perception.len(), 2);
}

#[test]
fn stimuli_reach_entities_that_were_only_just_spawned() {
    let mut game = game(AiPlugin::xy());
    let guard = game.spawn(vec3(5.0, 5.0, 0.0), Perceiver::new(1.0));
    let archer = game.spawn(vec3(15.0, 5.0, 0.0), Perceivable::new(1));
    assert!(emit(&mut game, Stimulus::damage(guard, vec3(15.0, 5.0, 0.0)).caused_by(archer)));
    assert!(!emit(&mut game, Stimulus::noise(Vec3::NAN, 1.0)));
    game.run(1);
    let memory = game.get::<Memories>(guard).focus().unwrap();
    assert_eq!((memory.target, memory.sense), (archer, Sense::Damage));
}

#[test]
fn noises_have_the_same_effect_in_any_order_and_after_a_rollback() {
    let noises = [vec3(3.0, 3.0, 0.0), vec3(7.0, 7.0, 0.0)].map(|at| Stimulus::noise(at, 9.0));
    let heard = [[0, 1], [1, 0]].map(|order| {
        let mut game = game(AiPlugin::xy());
        let guard = game.spawn(vec3(5.0, 5.0, 0.0), Perceiver::new(1.0));
        for index in order {
            emit(&mut game, noises[index]);
        }
        let snapshot = Snapshot::take(game.world());
        game.run(1);
        let heard = game.get::<Memories>(guard).disturbance().unwrap();

        let clear = move |mut stimuli: Stimuli| stimuli.clear_disturbance(guard);
        game.world().run_system_once(clear).unwrap();
        game.run(1);
        assert_eq!(game.get::<Memories>(guard).disturbance(), None);
        snapshot.restore(game.world());
        game.run(1);
        assert_eq!(game.get::<Memories>(guard).disturbance(), Some(heard));
        heard
    });
    assert_eq!(heard[0], heard[1]);
}

#[test]
fn a_respawned_target_is_still_remembered() {
    let mut game = game(AiPlugin::xy());
    let guard = game.spawn(vec3(2.0, 5.0, 0.0), Perceiver::new(10.0));
    let thief = game.spawn(vec3(4.0, 5.0, 0.0), Perceivable::new(1));
    game.run(40);
    let snapshot = Snapshot::take(game.world());
    game.world().despawn(thief);
    game.run(1);
    let thief = snapshot.restore(game.world())[&thief];
    for _ in 0..2 {
        assert_eq!(game.get::<Memories>(guard).of(thief).unwrap().level, AlertLevel::Alert);
        game.run(1);
    }
}

#[test]
fn awareness_builds_as_fast_in_pixels_as_in_metres() {
    let [metres, pixels] = [1.0, 32.0].map(|scale| {
        let mut game = Game::new(AiPlugin::xy());
        game.0.add_plugins(SensesPlugin::<NoWalls>::default());
        let guard = game.spawn(Vec3::ZERO, Perceiver::new(10.0 * scale));
        game.spawn(vec3(7.0, 2.0, 0.0) * scale, Perceivable::new(1));
        game.run(10);
        game.get::<Memories>(guard).focus().unwrap().awareness
    });
    assert!(0.0 < metres && metres < 1.0);
    assert_eq!(pixels, metres);
}

#[test]
fn debug_shapes_outline_the_cone() {
    let mut game = game(AiPlugin::xz());
    let eye = vec3(5.0, 0.0, 15.0);
    let guard = game.spawn(eye, (Perceiver::new(10.0), DebugShapes::default()));
    game.spawn(vec3(5.0, 0.0, 9.0), Perceivable::new(1));
    game.run(2);
    let shapes = &game.get::<DebugShapes>(guard).0;
    let has_line_to = |wanted: Meaning, end: Vec3| {
        shapes.iter().any(|shape| {
            matches!(*shape, DebugShape::Line { meaning, to, .. } if meaning == wanted && to.distance(end) < 0.01)
        })
    };
    assert!(has_line_to(Meaning::Sighting, vec3(5.0, 0.0, 9.0)));
    // The middle of the arc, and its ends at 60° to each side.
    for offset in [vec3(0.0, 0.0, -10.0), vec3(8.66, 0.0, -5.0), vec3(-8.66, 0.0, -5.0)] {
        assert!(has_line_to(Meaning::Perception, eye + offset));
    }
}

#[test]
fn senses_and_queries_reload_and_a_bad_query_keeps_the_old_one() {
    let folder = tempfile::TempDir::new().unwrap();
    let save = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    let ring = |radius: &str| {
        format!("Query(\n generator: Ring(around: Agent, radius: {radius}, count: 4),\n tests: [])")
    };
    save("eyes.ron", "Senses(range: 1)");
    save("spot.ron", &ring("3"));
    let mut game = game(AiPlugin::xy()).with_assets(folder.path(), true);
    game.0.add_plugins((RulesPlugin::<Senses>::default(), RulesPlugin::<PositionQuery>::default()));
    game.collect::<RuleError>();
    let server = game.world().resource::<AssetServer>().clone();
    let query: Handle<Rules<PositionQuery>> = server.load("spot.ron");
    let guard = game.spawn(vec3(2.0, 5.0, 0.0), SensesFile(server.load("eyes.ron")));
    game.spawn(vec3(6.0, 5.0, 0.0), Perceivable::new(1));
    let radius = |game: &mut Game| {
        let query = game.world().resource::<Assets<Rules<PositionQuery>>>().get(&query)?;
        let spot = Search::new().run(query, &mut Context::new(Vec2::ZERO)).found()?;
        Some(Vec2::from_array(spot.position.into()).length().round())
    };
    game.run_until(|game| game.get::<Perceiver>(guard).senses.range == 1.0);
    game.run_until(|game| radius(game) == Some(3.0));
    assert!(game.take::<Sighted>().is_empty());

    save("eyes.ron", "Senses(range: 8)");
    game.run_until(|game| !game.take::<Sighted>().is_empty());
    save("spot.ron", &ring("wide"));
    game.run_until(|game| game.take::<RuleError>().iter().any(|error| error.line == 2));
    assert_eq!(radius(&mut game), Some(3.0));
    save("spot.ron", &ring("5"));
    game.run_until(|game| radius(game) == Some(5.0));
}
