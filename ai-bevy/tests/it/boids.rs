use ai_bevy::ai_steering::flock::{Boid, Boid3, Flock, Flock3, UpAxis};

use crate::game::*;

fn scattered(index: u32) -> Vec3 {
    vec3((index * 7 % 11) as f32, (index * 5 % 13) as f32, (index * 3 % 7) as f32)
}

#[test]
fn both_flocks_move_exactly_as_without_the_plugin() {
    let mut game = Game::new(AiPlugin::xz());
    let mut sheep = Flock::default();
    let mut birds = Flock3::default();
    let mut pairs = Vec::new();
    for index in 0..20 {
        let position = scattered(index);
        let velocity = scattered(index + 3) * 0.2;
        let flat = game.spawn(position, (Boid2d::new(6.0, 5.0), AgentVelocity(velocity)));
        let free = game.spawn(position, (Boid3d::new(6.0, 5.0), AgentVelocity(velocity)));
        let flat_id = sheep.add(Boid::new(position.xz(), velocity.xz(), 6.0, 5.0)).unwrap();
        let free_id = birds.add(Boid3::new(position, velocity, 6.0, 5.0)).unwrap();
        pairs.push(((flat, flat_id), (free, free_id)));
    }
    for _ in 0..60 {
        game.run(1);
        sheep.step(DT);
        birds.step(DT);
    }
    for (index, ((flat, flat_id), (free, free_id))) in (0..).zip(pairs) {
        let expected = sheep.position(flat_id).unwrap();
        assert_eq!(game.position(flat), vec3(expected.x, scattered(index).y, expected.y));
        assert_eq!(game.position(free), Vec3::from_array(birds.position(free_id).unwrap().into()));
    }
    assert_eq!(game.world().resource::<Flock3d>().flock.up_axis(), UpAxis::Y);
}

#[test]
fn the_game_can_move_push_change_and_despawn_a_boid() {
    let mut game = Game::new(AiPlugin::xy());
    let boid =
        game.spawn(Vec3::ZERO, (Boid2d::new(6.0, 5.0), AgentVelocity(Vec3::X), FaceMovement));
    game.run(10);
    game.edit::<Transform>(boid).translation = vec3(50.0, 50.0, 1.0);
    game.run(1);
    assert_near(game.position(boid), vec3(50.0, 50.0, 1.0), 5.0 * DT);

    game.edit::<AgentVelocity>(boid).0 = Vec3::NEG_Y;
    game.edit::<Boid2d>(boid).max_speed = 2.0;
    game.run(200);
    assert_near(game.get::<AgentVelocity>(boid).0, 2.0 * Vec3::NEG_Y, 0.05);
    assert_near(*game.get::<Transform>(boid).local_x(), Vec3::NEG_Y, 1e-3);

    game.edit::<Boid2d>(boid).species = 7;
    game.edit::<Transform>(boid).translation = Vec3::ZERO;
    game.run(3);
    assert_near(game.position(boid), Vec3::ZERO, 0.2);
    assert_eq!(game.take::<Rejected>().len(), 1);

    game.world().despawn(boid);
    game.run(1);
    assert!(game.world().resource::<Flock2d>().flock.is_empty());
}

#[test]
fn physics_moves_a_boid() {
    let mut game = Game::new(AiPlugin::xz());
    let bundle = (Boid3d::new(6.0, 5.0), AgentVelocity(Vec3::Y), MovedByPhysics);
    let boid = game.spawn(Vec3::ZERO, bundle);
    game.run(100);
    assert_eq!(game.position(boid), Vec3::ZERO);
    game.add_physics();
    game.run(32);
    assert_near(game.position(boid), 5.0 * Vec3::Y, 0.1);
}

#[test]
fn a_flock_in_pixels_moves_like_the_same_flock_in_metres() {
    let [metres, pixels] = [1.0, 32.0].map(|scale| {
        let mut game = Game::new(AiPlugin::xy());
        let boid = Boid2d::new(6.0 * scale, 5.0 * scale);
        let spawn = |index| game.spawn(scattered(index) * scale, boid);
        let boids: Vec<_> = (0..20).map(spawn).collect();
        game.run(60);
        Vec::from_iter(boids.iter().map(|&boid| game.position(boid) / scale))
    });
    assert!(metres[0].distance(scattered(0)) > 1.0);
    for (metres, pixels) in metres.into_iter().zip(pixels) {
        assert_near(pixels, metres, 1e-3);
    }
}
