//! What the thief can do.

use heist::sim::{Command, DoorState, Fate, Gait, Interaction, Point, Vector};

use crate::trials::{place_guard, place_thief};
use crate::{game, play};

#[test]
fn keys_move_the_thief_at_each_gaits_speed_and_never_through_a_wall() {
    for gait in [Gait::Crouch, Gait::Walk, Gait::Run] {
        let mut game = game(1, 0);
        place_thief(&mut game, Point::new(5.0, 0.0, 8.8)).unwrap();
        play(&mut game, &[Command::Gait(gait), Command::Move(Vector::x() * 7.0)], 1.0);
        assert!((game.thief.body.position.x - 5.0 - gait.speed()).abs() < 0.01);
        play(&mut game, &[Command::Move(-Vector::x())], 8.0);
        assert!((0.75..1.0).contains(&game.thief.body.position.x));
    }
}

#[test]
fn commands_with_nan_do_nothing() {
    let mut game = game(1, 0);
    let start = game.thief.body.position;
    let nowhere = Point::new(f32::NAN, 0.0, f32::INFINITY);
    play(
        &mut game,
        &[Command::Move(nowhere.coords), Command::GoTo(nowhere), Command::Throw(nowhere)],
        1.0,
    );
    assert_eq!((game.thief.body.position, game.thief.coins), (start, 5));
}

#[test]
fn the_thief_locks_a_door_and_opens_it_by_walking_through() {
    let mut game = game(1, 0);
    let door = game.world.level.building.doors[1];
    place_thief(&mut game, door.centre() + door.normal() * 0.8).unwrap();
    play(&mut game, &[Command::Lock], 0.2);
    assert_eq!(game.world.doors[1].state, DoorState::Locked);
    play(&mut game, &[Command::Move(-door.normal())], 0.7);
    assert_eq!(game.world.doors[1].state, DoorState::Open);
    assert!((game.thief.body.position - door.centre()).dot(&door.normal()) < -0.5);
}

#[test]
fn two_pushes_put_a_crate_across_a_doorway() {
    let mut game = game(1, 0);
    let start = game.world.crates[0].position;
    let doors = game.world.level.building.doors.clone();
    let door = doors.iter().find(|door| (door.centre() - start).norm() < 2.2).unwrap();
    let across = door.normal().zyx();
    let push = across * (door.centre() - start).dot(&across).signum();
    for step in [-1.0, 0.0] {
        place_thief(&mut game, start + push * step).unwrap();
        assert_eq!(game.interaction(), Some(Interaction::Crate(0)));
        play(&mut game, &[Command::Use], 0.1);
    }
    assert_eq!(game.world.crates[0].position, start + push * 2.0);
    let here = game.thief.body.position;
    let beyond = door.centre() + (door.centre() - game.world.crates[0].position);
    let detour = ai_navmesh::Search::new().distance(
        game.world.navigation.mesh(),
        here,
        beyond,
        &Default::default(),
    );
    assert!(detour.is_none_or(|metres| metres > 5.0), "{detour:?}");
}

#[test]
fn the_thief_climbs_a_ladder() {
    let mut game = game(1, 0);
    let ladder = *game.world.level.building.shortcuts.iter().find(|it| it.is_ladder).unwrap();
    place_thief(&mut game, ladder.bottom).unwrap();
    play(&mut game, &[Command::Use], 0.7);
    assert!(game.thief.body.is_climbing);
    play(&mut game, &[], 2.0);
    assert!(game.thief.body.distance(ladder.top) < 0.4);
}

#[test]
fn a_touch_or_three_darts_lose() {
    let mut touched = game(1, 1);
    let beside = touched.thief.body.position - Vector::z() * 0.8;
    place_guard(&mut touched, 0, beside).unwrap();
    play(&mut touched, &[], 0.1);
    assert_eq!(touched.thief.fate, Some(Fate::Caught));

    let mut shot = game(1, 1);
    place_thief(&mut shot, Point::new(18.0, 0.0, 8.8)).unwrap();
    place_guard(&mut shot, 0, Point::new(12.0, 0.0, 8.8)).unwrap();
    shot.squad.guards[0].body.facing = Vector::x();
    shot.squad.guards[0].beliefs.armed = true;
    play(&mut shot, &[], 15.0);
    assert_eq!((shot.thief.fate, shot.thief.hits), (Some(Fate::Stunned), 3));
}
