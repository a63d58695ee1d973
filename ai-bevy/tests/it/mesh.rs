use std::sync::LazyLock;

use ai_bevy::ai_navigation::Link;
use ai_bevy::ai_navigation::ai_navmesh::{GROUND, Geometry, NavMesh, Settings};

use crate::game::*;

const DOWNSTAIRS: Vec3 = vec3(12.0, 0.0, 6.0);
const UPSTAIRS: Vec3 = vec3(12.0, 3.0, 6.0);

/// A ground floor, and an upper floor at y = 3 that a ramp leads to.
fn house() -> Game {
    static MESH: LazyLock<NavMesh> = LazyLock::new(|| {
        let mut level = Geometry::new();
        level.add_box([0.0, -0.2, 0.0], [15.0, 0.0, 8.0], GROUND).unwrap();
        level.add_box([10.0, 2.8, 0.0], [15.0, 3.0, 8.0], GROUND).unwrap();
        let ramp = [[2.0, 0.0, 0.0], [2.0, 0.0, 3.0], [10.0, 3.0, 3.0], [10.0, 3.0, 0.0]];
        level.add_mesh(&ramp, &[[0, 1, 2], [0, 2, 3]], GROUND).unwrap();
        NavMesh::bake(&level, &Settings::default()).unwrap()
    });
    // The flat world must give way to the mesh.
    let mut game = Game::with_wall(AiPlugin::xz());
    game.0.insert_resource(NavWorld::new(MESH.clone()).unwrap());
    game.add_physics();
    game
}

/// The part of a physics engine that keeps a capsule on the slope.
fn stand_on_ramp(mut body: Single<&mut Transform, With<MovedByPhysics>>) {
    let Vec3 { x, y, z } = body.translation;
    let slope = 0.9 + ((x - 2.0) * 0.375).clamp(0.0, 3.0);
    if z < 3.0 && (slope - y).abs() < 0.5 {
        body.translation.y = slope;
    }
}

#[test]
fn an_agent_climbs_to_a_target_overhead() {
    for has_physics in [false, true] {
        let mut game = house();
        let agent = NavAgent { base_offset: 0.9, ..NavAgent::new(0.3, 4.0) };
        let bundle = (agent, Destination::new(UPSTAIRS), FaceMovement);
        let entity = game.spawn(DOWNSTAIRS + 0.9 * Vec3::Y, bundle);
        if has_physics {
            game.world().entity_mut(entity).insert(MovedByPhysics);
            game.0.add_systems(FixedLast, stand_on_ramp);
        }
        for _ in 0..300 {
            let before = game.position(entity);
            game.run(1);
            assert_near(game.position(entity), before, 0.45);
            assert_near(*game.get::<Transform>(entity).up(), Vec3::Y, 1e-5);
        }
        assert_near(game.position(entity), UPSTAIRS + 0.9 * Vec3::Y, 0.3);
        assert_eq!(game.take::<Arrived>(), [Arrived { entity }]);
        assert!(game.nav().is_empty());
    }
}

#[test]
fn the_game_can_move_an_agent_to_another_storey() {
    let mut game = house();
    let entity = game.spawn(DOWNSTAIRS, NavAgent::new(0.3, 4.0));
    game.run(5);
    game.edit::<Transform>(entity).translation = UPSTAIRS;
    game.run(30);
    assert_near(game.position(entity), UPSTAIRS, 0.25);

    game.world().despawn(entity);
    game.run(1);
    assert!(game.world().resource::<NavWorld<3>>().navigation.is_empty());
}

#[test]
fn a_ladder_carries_a_physics_body_and_a_rollback_repeats_the_climb() {
    let mut game = house();
    let ladder = Link::two_way([14.0, 0.0, 6.0], [14.0, 3.0, 6.0], 3.0);
    game.world().resource_mut::<NavWorld<3>>().navigation.add_link(ladder).unwrap();
    let agent = NavAgent { link_speed: Some(1.5), ..NavAgent::new(0.3, 4.0) };
    let entity = game.spawn(DOWNSTAIRS, (agent, Destination::new(UPSTAIRS), MovedByPhysics));
    let gravity = |mut body: Single<&mut Transform, With<MovedByPhysics>>| {
        if (0.2..2.8).contains(&body.translation.y) {
            body.translation.y -= 0.05;
        }
    };
    game.0.add_systems(FixedLast, gravity);
    game.run(48);
    assert_eq!(game.status(entity), NavStatus::AtLink);
    assert_near(game.position(entity), vec3(14.0, 1.5, 6.0), 0.5);

    let snapshot = Snapshot::take(game.world());
    game.run(80);
    assert_near(game.position(entity), UPSTAIRS, 0.3);
    let expected = game.poses();
    snapshot.restore(game.world());
    game.run(80);
    assert_eq!(game.poses(), expected);
}
