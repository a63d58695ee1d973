use ai_bevy::ai_navigation::{Agent, Link, Navigation, Obstacle, Pattern};
use ai_bevy::{DebugShape, Meaning};
use bevy_ecs::entity_disabling::Disabled;

use crate::game::*;

const START: Vec3 = vec3(2.5, 2.5, 0.0);
const GOAL: Vec3 = vec3(18.5, 2.5, 0.0);

fn walker(target: impl Into<NavTarget>) -> impl Bundle {
    (NavAgent::new(0.4, 4.0), Destination::new(target))
}

fn kinds(game: &mut Game) -> Vec<NavMessageKind> {
    game.take::<NavMessage>().iter().map(|message| message.kind).collect()
}

#[test]
fn an_agent_moves_exactly_as_without_the_plugin_and_keeps_its_height() {
    for plugin in [AiPlugin::xy(), AiPlugin::xz()] {
        let plane = plugin.plane;
        let mut game = Game::with_wall(plugin);
        let goal = plane.to_world([18.5, 2.5], -3.0);
        let entity = game.spawn(plane.to_world([2.5, 2.5], 7.0), walker(goal));
        let mut plain = Navigation::new(wall()).unwrap();
        let id = plain.add(Agent::new([2.5, 2.5], 0.4, 4.0)).unwrap();
        plain.set_facing(id, plane.to_map(plane.forward())).unwrap();
        plain.set_target(id, [18.5, 2.5]).unwrap();
        for _ in 0..400 {
            game.run(1);
            plain.step(DT);
            assert_eq!(game.position(entity), plane.to_world(plain.position(id).unwrap(), 7.0));
            let velocity = plane.to_world(plain.velocity(id).unwrap(), 0.0);
            assert_eq!(game.get::<AgentVelocity>(entity).0, velocity);
        }
        assert_eq!(game.status(entity), NavStatus::Arrived);
        assert_eq!(game.take::<Arrived>(), [Arrived { entity }]);
        assert_eq!(game.get::<Transform>(entity).rotation, Quat::IDENTITY);
    }
}

#[test]
fn spawning_adds_an_agent_and_every_kind_of_removal_removes_it() {
    let mut game = Game::with_wall(AiPlugin::xy());
    let entities = [0.0, 1.0, 2.0, 3.0].map(|y| game.spawn(START + y * Vec3::Y, walker(GOAL)));
    let parent = game.world().spawn(Transform::IDENTITY).add_child(entities[3]).id();
    game.run(5);
    assert_eq!(game.nav().len(), 4);

    game.world().despawn(entities[0]);
    game.world().entity_mut(entities[1]).remove::<NavAgent>();
    game.world().entity_mut(entities[2]).insert(Disabled);
    game.world().despawn(parent);
    let stopped = game.position(entities[1]);
    game.run(1);
    assert_eq!(game.nav().len(), 0);
    assert_eq!(game.position(entities[1]), stopped);
    assert_eq!(game.get::<AgentVelocity>(entities[1]).0, Vec3::ZERO);

    game.world().entity_mut(entities[2]).remove::<Disabled>();
    game.run(400);
    assert_eq!(game.nav().len(), 1);
    assert_eq!(game.take::<Arrived>(), [Arrived { entity: entities[2] }]);
}

#[test]
fn constant_respawning_leaks_nothing() {
    let mut game = Game::with_wall(AiPlugin::xy());
    for round in 0..100 {
        let entity = game.spawn(START, walker(GOAL));
        // Some entities are gone before any tick sees them.
        game.run(round % 3);
        assert!(game.nav().len() <= 1);
        game.world().despawn(entity);
    }
    game.run(1);
    assert!(game.nav().is_empty());
}

#[test]
fn agents_wait_for_a_map_and_follow_a_change_of_level() {
    let mut game = Game::new(AiPlugin::xy());
    let entity = game.spawn(START, walker(GOAL));
    game.run(5);
    assert_eq!(game.position(entity), START);

    game.0.insert_resource(NavWorld::new(wall()).unwrap());
    game.run(20);
    assert!(game.position(entity).y > 4.0, "it heads for the door");

    game.0.insert_resource(NavWorld::new(Grid::new(20, 20).unwrap()).unwrap());
    game.run(150);
    assert_eq!(game.take::<Arrived>(), [Arrived { entity }]);
}

#[test]
fn the_games_changes_to_a_transform_are_kept() {
    let mut game = Game::with_wall(AiPlugin::xy());
    let entity = game.spawn(START, walker(GOAL));
    game.run(10);
    let changed = Transform::from_xyz(15.5, 8.5, 2.0)
        .with_scale(Vec3::splat(3.0))
        .with_rotation(Quat::from_rotation_z(1.0));
    *game.edit::<Transform>(entity) = changed;
    game.run(1);
    assert_near(game.position(entity), changed.translation, 4.0 * DT + 1e-4);
    game.run(80);
    assert_eq!(game.status(entity), NavStatus::Arrived);
    let end = game.get::<Transform>(entity);
    assert_eq!(
        (end.translation.z, end.scale, end.rotation),
        (2.0, changed.scale, changed.rotation)
    );
}

#[test]
fn a_small_push_in_any_schedule_adds_up() {
    fn push(mut agents: Query<&mut Transform, With<NavAgent>>) {
        for mut transform in &mut agents {
            transform.translation.x += 0.01;
        }
    }
    let mut game = Game::with_wall(AiPlugin::xy());
    game.0.add_systems(Update, push);
    game.0.add_systems(FixedUpdate, push.in_set(AiSystems::Decide));
    game.0.add_systems(FixedUpdate, push.in_set(AiSystems::React));
    let entity = game.spawn(START, NavAgent::new(0.4, 4.0));
    game.run(100);
    assert_near(game.position(entity), START + 3.0 * Vec3::X, 0.001);
}

#[test]
fn an_agent_at_rest_does_not_trigger_change_detection() {
    let mut game = Game::with_wall(AiPlugin::xy());
    let entity = game.spawn(START, (walker(START + Vec3::X), FaceMovement));
    game.run(100);
    let ticks = |game: &mut Game| {
        let entity = game.world().entity(entity);
        [
            entity.get_ref::<Transform>().unwrap().last_changed(),
            entity.get_ref::<Destination>().unwrap().last_changed(),
            entity.get_ref::<AgentVelocity>().unwrap().last_changed(),
        ]
    };
    let before = ticks(&mut game);
    game.run(10);
    assert_eq!(ticks(&mut game), before);
}

#[test]
fn a_child_navigates_in_world_space() {
    let mut game = Game::with_wall(AiPlugin::xy());
    let inner = Transform::from_xyz(3.0, -1.0, 0.0).with_scale(Vec3::splat(2.0));
    let outer = Transform::from_xyz(5.0, 5.0, 1.0).with_rotation(Quat::from_rotation_z(0.7));
    let level = game.world().spawn(outer).id();
    let room = game.world().spawn((inner, ChildOf(level))).id();
    let entity = game.spawn(vec3(-2.0, 0.0, 0.0), (walker(GOAL), FaceMovement, ChildOf(room)));
    game.run(20);
    let global = |game: &Game| outer * inner * *game.get::<Transform>(entity);
    let heading = game.get::<AgentVelocity>(entity).0.normalize();
    assert_near(*global(&game).local_x(), heading, 0.01);
    game.run(400);
    assert_near(global(&game).translation, GOAL.with_z(1.0), 0.1);
    assert_eq!(game.take::<Arrived>().len(), 1);
}

#[test]
fn physics_gets_a_velocity_and_keeps_the_transform() {
    for has_company in [false, true] {
        let mut game = Game::with_wall(AiPlugin::xy());
        let entity = game.spawn(START, (walker(GOAL), MovedByPhysics));
        let other = has_company.then(|| game.spawn(GOAL, walker(START)));
        game.run(10);
        assert_eq!(game.position(entity), START);
        assert!(game.get::<AgentVelocity>(entity).0.length() > 3.9);

        game.add_physics();
        game.run(500);
        assert_near(game.position(entity), GOAL, 0.1);
        assert_eq!(game.status(entity), NavStatus::Arrived);
        assert!(other.is_none_or(|other| game.status(other) == NavStatus::Arrived));
    }
}

#[test]
fn links_move_agents_with_and_without_physics() {
    for (has_physics, manual_links) in [(false, false), (true, false), (false, true), (true, true)]
    {
        let mut game = Game::new(AiPlugin::xy());
        game.add_physics();
        let map = Grid::from_fn(20, 20, |x, _| x != 10).unwrap();
        game.0.insert_resource(NavWorld::new(map).unwrap());
        let link = game.nav().add_link(Link::two_way([8.5, 2.5], [12.5, 2.5], 4.0)).unwrap();
        let agent = NavAgent { manual_links, ..NavAgent::new(0.4, 4.0) };
        let entity = game.spawn(START, (agent, Destination::new(GOAL)));
        if has_physics {
            game.world().entity_mut(entity).insert(MovedByPhysics);
        }
        game.run(150);
        if manual_links {
            let (from, to) = (vec3(8.5, 2.5, 0.0), vec3(12.5, 2.5, 0.0));
            assert_eq!(kinds(&mut game), [NavMessageKind::AtLink { link, from, to }]);
            game.edit::<Destination>(entity).finish_link();
            game.run(100);
        } else {
            assert_eq!(kinds(&mut game), [NavMessageKind::Crossed(link)]);
        }
        assert_near(game.position(entity), GOAL, 0.1);
    }
}

#[test]
fn any_entity_can_be_chased_until_it_is_gone() {
    for is_agent in [false, true] {
        let mut game = Game::with_wall(AiPlugin::xy());
        let player = game.spawn(vec3(8.5, 2.5, 0.0), ());
        if is_agent {
            game.world().entity_mut(player).insert(NavAgent::new(0.4, 0.0));
        }
        let chaser = game.spawn(START, walker(player));
        game.run(80);
        game.edit::<Transform>(player).translation = GOAL;
        game.run(400);
        assert_near(game.position(chaser), GOAL, if is_agent { 1.3 } else { 0.1 });
        assert_eq!(game.position(player), GOAL);
        assert_eq!(game.take::<Arrived>().len(), 2);

        game.world().despawn(player);
        for _ in 0..5 {
            game.edit::<Destination>(chaser).set(player);
            game.run(1);
        }
        assert_eq!(kinds(&mut game), [NavMessageKind::TargetGone]);
        assert_eq!(game.status(chaser), NavStatus::Idle);
    }
}

#[test]
fn agents_flee_patrol_and_stop() {
    let mut game = Game::with_wall(AiPlugin::xy());
    let threat = game.spawn(vec3(16.5, 4.5, 0.0), ());
    let coward = game.spawn(vec3(16.5, 5.5, 0.0), walker(NavTarget::AwayFromEntity(threat, 6.0)));
    let guard = game.spawn(START, walker(NavTarget::patrol([START + 4.0 * Vec3::Y, START])));
    game.run(110);
    assert!(game.position(coward).distance(game.position(threat)) >= 6.0);
    assert_eq!(kinds(&mut game)[..3], [0, 1, 0].map(NavMessageKind::Waypoint));

    game.edit::<Destination>(guard).stop();
    game.run(10);
    let stopped = game.position(guard);
    game.run(10);
    assert_eq!((game.position(guard), game.status(guard)), (stopped, NavStatus::Idle));
}

#[test]
fn a_new_target_is_never_reported_as_already_reached() {
    let mut game = Game::with_wall(AiPlugin::xy());
    let entity = game.spawn(START, walker(START));
    game.run(10);
    game.edit::<Destination>(entity).set(START);
    assert_eq!(game.status(entity), NavStatus::Arrived);
    game.edit::<Destination>(entity).set(GOAL);
    assert_eq!(game.status(entity), NavStatus::Moving);
}

#[test]
fn doors_and_direct_orders_work_through_the_resource() {
    let mut game = Game::with_wall(AiPlugin::xy());
    let door = game.nav().add_obstacle(Obstacle::rectangle([10.0, 17.0], [11.0, 18.0])).unwrap();
    let entity = game.spawn(START, walker(GOAL));
    game.run(100);
    game.nav().remove_obstacle(door).unwrap();
    game.run(20);
    assert_eq!(kinds(&mut game), [NavMessageKind::Blocked, NavMessageKind::Resumed]);

    let stable = *game.get::<StableId>(entity);
    let id = game.world().resource::<NavWorld>().agent(stable).unwrap();
    game.nav().order_group(&[id], [5.5, 5.5], Pattern::Line).unwrap();
    game.run(100);
    assert_near(game.position(entity), vec3(5.5, 5.5, 0.0), 0.2);
    assert_eq!(game.get::<Destination>(entity).target(), None);

    game.edit::<Destination>(entity).set(GOAL);
    game.run(400);
    assert_near(game.position(entity), GOAL, 0.1);
}

#[test]
fn invalid_values_are_reported_once_and_can_be_corrected() {
    let mut game = Game::with_wall(AiPlugin::xy());
    let entity = game.spawn(START, (NavAgent::new(-1.0, 4.0), Destination::new(GOAL)));
    let expect_report = |game: &mut Game, word: &str| {
        game.run(10);
        let reports = game.take::<Rejected>();
        assert_eq!(reports.len(), 1, "{reports:?}");
        assert!(reports[0].entity == entity && reports[0].cause.contains(word), "{reports:?}");
    };
    expect_report(&mut game, "radius");
    assert!(game.nav().is_empty());

    *game.edit::<NavAgent>(entity) = NavAgent::new(0.4, 2.0);
    game.run(10);
    game.edit::<NavAgent>(entity).speed = f32::NAN;
    expect_report(&mut game, "speed");
    assert!((game.get::<AgentVelocity>(entity).0.length() - 2.0).abs() < 0.01);

    game.edit::<NavAgent>(entity).speed = 6.0;
    game.run(10);
    assert!((game.get::<AgentVelocity>(entity).0.length() - 6.0).abs() < 0.01);

    game.edit::<Transform>(entity).translation.x = f32::NAN;
    expect_report(&mut game, "position");
    assert!(game.position(entity).is_finite());

    game.edit::<Destination>(entity).set(Vec3::NAN);
    expect_report(&mut game, "target");
    assert_eq!(game.status(entity), NavStatus::Idle);
}

#[test]
fn an_agent_faces_its_movement_and_keeps_the_games_rotation_at_rest() {
    for plugin in [AiPlugin::xy(), AiPlugin::xz()] {
        let plane = plugin.plane;
        let mut game = Game::with_wall(plugin);
        let goal = plane.to_world([2.5, 8.5], 0.0);
        let entity = game.spawn(plane.to_world([8.5, 2.5], 0.0), (walker(goal), FaceMovement));
        game.run(30);
        let forward = game.get::<Transform>(entity).rotation * plane.forward();
        assert_near(forward, plane.to_world([-1.0, 1.0], 0.0).normalize(), 0.01);

        game.run(100);
        let turned = Quat::from_axis_angle(plane.up(), 2.0);
        game.edit::<Transform>(entity).rotation = turned;
        game.run(10);
        assert_eq!(game.get::<Transform>(entity).rotation, turned);
    }
}

#[test]
fn facing_agrees_with_bevys_looking_to() {
    let values = [-1.0, -1e-4, 0.0, 0.3, 1.0];
    for x in values {
        for y in values {
            for z in values.into_iter().filter(|&z| x != 0.0 || z != 0.0) {
                let direction = vec3(x, y, z);
                let expected = Transform::IDENTITY.looking_to(direction, Vec3::Y).rotation;
                assert!(GroundPlane::Xz.facing(direction).unwrap().dot(expected).abs() > 0.9999);
                let forward = GroundPlane::Xy.facing(direction).unwrap() * Vec3::X;
                assert_near(forward, direction.normalize(), 1e-5);
            }
        }
    }
    assert_eq!(GroundPlane::Xz.facing(Vec3::ZERO), None);
}

/// The ticks at which two groups that swap sides through a door arrive, with cells `scale` wide.
fn arrival_ticks(scale: f32) -> Vec<u32> {
    let mut game = Game::new(AiPlugin::xy());
    let corner = Vec2::splat(-10.0 * scale);
    game.0.insert_resource(NavWorld::new(wall().placed(corner, scale).unwrap()).unwrap());
    for row in 0..6 {
        for side in [-1.0, 1.0] {
            let start = vec3(side * 6.5, 1.5 * row as f32, 0.0) * scale;
            let agent = NavAgent::new(0.4 * scale, 4.0 * scale);
            game.spawn(start, (agent, Destination::new(start.with_x(-start.x))));
        }
    }
    let mut ticks = Vec::new();
    for tick in 0..900 {
        game.run(1);
        ticks.extend(game.take::<Arrived>().iter().map(|_| tick));
    }
    ticks
}

#[test]
fn a_scene_in_pixels_plays_like_the_same_scene_in_metres() {
    let metres = arrival_ticks(1.0);
    assert!(metres.len() >= 12);
    // Multiplying by a power of two is exact, so any difference comes from a fixed length.
    assert_eq!(arrival_ticks(32.0), metres);
}

#[test]
fn debug_shapes_show_the_route_in_world_space() {
    let mut game = Game::with_wall(AiPlugin::xz());
    let goal = vec3(18.5, 0.0, 2.5);
    let entity = game.spawn(vec3(2.5, 1.0, 2.5), (walker(goal), DebugShapes::default()));
    game.run(5);
    let shapes = &game.get::<DebugShapes>(entity).0;
    let centre = game.position(entity);
    let body = DebugShape::Circle { meaning: Meaning::Body, centre, radius: 0.4 };
    assert_eq!(shapes.iter().filter(|&&shape| shape == body).count(), 1);
    let ends_route = |shape: &DebugShape| matches!(*shape, DebugShape::Line { meaning: Meaning::Route, to, .. } if to == goal.with_y(1.0));
    assert_eq!(shapes.iter().filter(|shape| ends_route(shape)).count(), 1);
}
