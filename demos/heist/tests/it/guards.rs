//! What guards perceive and decide.

use heist::sim::building::{Hideout, Material};
use heist::sim::{
    Command, DoorState, Gait, Habits, Heist, Mood, Point, SearchMethod, Sound, Vector,
};
use runner::{Outcome, Simulation};

use crate::trials::{self, place_guard, place_thief};
use crate::{game, play};

/// One guard who stands at a point and looks at another, whatever it perceives.
fn sentry(at: Point, towards: Point) -> Heist {
    let mut game = game(1, 1);
    game.rules.tree = ai_fsm::tree::Tree::from_ron("sentry.ron", "Wait(100)").unwrap();
    place_guard(&mut game, 0, at).unwrap();
    game.squad.guards[0].body.facing = (towards - at).normalize();
    game
}

#[test]
fn a_thief_is_noticed_sooner_when_near_or_upright_and_never_from_behind() {
    let corridor = |x| Point::new(x, 0.0, 8.8);
    let awareness = |x, gait| {
        let mut game = sentry(corridor(12.0), corridor(20.0));
        place_thief(&mut game, corridor(x)).unwrap();
        play(&mut game, &[Command::Gait(gait)], 0.5);
        game.squad.awareness(&game.squad.guards[0])
    };
    assert!(awareness(15.0, Gait::Walk) > awareness(19.0, Gait::Walk));
    assert!(awareness(19.0, Gait::Walk) > awareness(19.0, Gait::Crouch));
    assert!(awareness(19.0, Gait::Crouch) > 0.0);
    assert_eq!([awareness(9.0, Gait::Walk), awareness(23.0, Gait::Walk)], [0.0; 2]);
}

#[test]
fn low_cover_hides_only_a_crouching_thief() {
    let blocks = game(1, 1).world.level.building.blocks;
    let pedestal =
        blocks.iter().find(|block| block.material == Material::Pedestal).unwrap().area.centre(0.0);
    for (gait, is_seen) in [(Gait::Walk, true), (Gait::Crouch, false)] {
        let mut game = sentry(pedestal - Vector::x() * 3.0, pedestal);
        place_thief(&mut game, pedestal + Vector::x() * 2.0).unwrap();
        play(&mut game, &[Command::Gait(gait)], 0.5);
        assert_eq!(game.squad.guards[0].beliefs.sees_thief, is_seen);
    }
}

#[test]
fn a_shut_door_muffles_a_noise() {
    let door = game(1, 1).world.level.building.doors[0];
    for (state, is_heard) in [(DoorState::Open, true), (DoorState::Shut, false)] {
        let mut game = sentry(door.centre() + door.normal() * 1.5, door.centre());
        game.world.set_door(0, state);
        let [from, to] = [-1.5, 1.5].map(|side| door.centre() + door.normal() * side);
        let range = Sound::Scrape.range();
        let distance = game.world.level.sound_distance(
            game.world.navigation.mesh(),
            &mut Default::default(),
            from,
            to,
            range,
        );
        assert_eq!(distance.unwrap() <= range, is_heard);
    }
}

#[test]
fn a_coin_draws_a_guard_who_then_returns_to_its_patrol() {
    let mut game = game(1, 1);
    let corridor = |x| Point::new(x, 0.0, 8.8);
    place_guard(&mut game, 0, corridor(24.0)).unwrap();
    game.squad.guards[0].patrol = vec![corridor(24.0)];
    place_thief(&mut game, corridor(8.0)).unwrap();
    play(&mut game, &[Command::Throw(corridor(17.0))], 1.0);
    let entrance = game.world.level.building.entrance;
    place_thief(&mut game, entrance).unwrap();
    play(&mut game, &[], 5.0);
    let guard = &game.squad.guards[0];
    assert_eq!((guard.beliefs.mood, game.thief.coins), (Mood::Suspicious, 4));
    assert!(guard.body.distance(corridor(17.0)) < 1.6 && game.squad.memory(guard).is_none());
    play(&mut game, &[], 10.0);
    let guard = &game.squad.guards[0];
    assert!(guard.beliefs.mood == Mood::Calm && guard.body.distance(corridor(24.0)) < 1.0);
}

#[test]
fn moving_an_unperceived_thief_changes_no_decision() {
    let hunt = trials::decisions(1, 1, 11.5).unwrap();
    assert!(hunt.iter().any(|tick| tick.contains("Searching")));
    assert!(hunt == trials::decisions(1, 2, 11.5).unwrap());
    assert!(hunt != trials::decisions(1, 2, 2.0).unwrap(), "a thief in view must matter");
}

#[test]
fn a_locked_door_leads_to_a_key_and_a_missing_key_to_force() {
    let runs =
        |takes_keys| (1..=6).filter_map(move |seed| trials::locked_in(seed, takes_keys).unwrap());
    let follows = |steps: &[String], wanted: [&str; 2]| steps.windows(2).any(|pair| pair == wanted);
    assert!(runs(false).any(|steps| follows(&steps, ["FetchKey", "UnlockDoor"])));
    assert!(runs(true).any(|steps| follows(&steps, ["FetchKey", "ForceDoor"])));
}

#[test]
fn a_missing_weapon_leads_to_another_plan() {
    let has = |hides_weapons, step: &str| {
        trials::timid_guard(1, hides_weapons).unwrap().iter().any(|it| it == step)
    };
    assert!(has(false, "FetchWeapon") && has(false, "Pursue") && !has(false, "TackleAnyway"));
    assert!(has(true, "FetchWeapon") && has(true, "TackleAnyway"));
}

#[test]
fn the_occupancy_map_finds_the_thief_sooner_than_chance() {
    let total = |method| -> f32 {
        (1..=8)
            .map(|seed| trials::time_to_find(trials::game(seed, 3, method).unwrap(), None).unwrap())
            .sum()
    };
    assert!(total(SearchMethod::Occupancy) < total(SearchMethod::Random));
}

#[test]
fn learnt_habits_make_such_places_more_probable() {
    let share_in_corners = |lessons| {
        let mut game = game(1, 0);
        let mut habits = Habits::new().unwrap();
        (0..lessons).for_each(|_| habits.observe(Hideout::Corner).unwrap());
        game.squad.set_habits(habits, &game.world.level).unwrap();
        let level = &game.world.level;
        game.squad.occupancy.reset(&level.places, level.building.entrance).unwrap();
        game.squad.occupancy.spread(&level.places, 10.0);
        let corners = level
            .places
            .points()
            .iter()
            .enumerate()
            .filter(|(_, point)| Hideout::at(**point, &level.voxels) == Hideout::Corner);
        corners.map(|(place, _)| game.squad.occupancy.probability(place)).sum::<f32>()
    };
    assert!(share_in_corners(6) > 3.0 * share_in_corners(0));
}

#[test]
fn sneaking_wins_more_often_than_running() {
    let wins = |bot| {
        let is_won = |&seed: &u64| {
            let mut session = trials::session(seed, 9, bot).unwrap();
            runner::play(&mut session, 30 * 600, |_| {});
            session.sim().outcome() == Outcome::Won
        };
        (1..=4).filter(is_won).count()
    };
    assert!(wins("sneak") > wins("reckless"));
}
