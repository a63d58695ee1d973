//! The figures of the rules.

use anthill::Anthill;
use anthill::sim::{AntId, Audit, Command, Event, FieldId, Kind, Order, Purchase, Violations};
use runner::{Outcome, Simulation};

use crate::{gap, open, order, place, play, until, yard};

fn enrich(game: &mut Anthill, amount: u32) {
    game.world.teams[0].stores = [amount; 2];
    game.world.supplied = game.world.held();
}

#[test]
fn an_ant_walks_the_shortest_way_at_its_speed() {
    let mut game = yard("");
    place(&mut game, &[[300.0, 300.0]]);
    order(&mut game, Order::Move([700.0, 300.0].into()), false);
    let ticks = 1 + until(&mut game, |game| gap(game, [700.0, 300.0]) < 0.01);
    // Two diagonals of 283 round the wall's tip, a quarter circle of 16, and 5 units a tick.
    assert!((115..=119).contains(&ticks), "{ticks}");
    // Arrival is reported in the step after it.
    assert!(until(&mut game, |game| game.world.ants[0].orders.is_empty()) <= 2);
    assert!(gap(&game, [700.0, 300.0]) < 0.01);
}

#[test]
fn blows_come_once_a_second_and_do_at_least_one_damage() {
    for (attack, armour, expected) in [(0, 0, 10..=11), (5, 3, 12..=14), (0, 30, 1..=1)] {
        let mut game = yard("");
        (game.world.teams[0].attack, game.world.teams[1].armour) = (attack, armour);
        place(&mut game, &[[300.0, 100.0], [329.0, 100.0]]);
        let mut damages = Vec::new();
        for tick in 0..600 {
            game.world.ants[1].health = 100;
            game.tick(&[]);
            let damage = 100 - game.world.ants[1].health;
            assert_eq!(damage > 0, tick % 20 == 0);
            damages.extend(Some(damage).filter(|&damage| damage > 0));
        }
        assert_eq!(*damages.iter().min().unwrap()..=*damages.iter().max().unwrap(), expected);
    }
}

#[test]
fn an_ant_regains_one_health_in_five_seconds() {
    let mut game = yard("");
    game.world.ants[0].health = 98;
    assert_eq!(until(&mut game, |game| game.world.ants[0].health == 100), 200);
}

#[test]
fn the_dead_leave_their_load_and_three_food_and_the_last_alliance_wins() {
    let mut game = yard("teams=blank,blank,blank alliances=1,2,1");
    game.world.ants[1].load = Some(Kind::Water);
    game.world.supplied[1] += 1;
    place(&mut game, &[[300.0, 100.0], [350.0, 100.0], [290.0, 140.0]]);
    until(&mut game, |game| game.outcome() == Outcome::Won);
    let left: Vec<_> =
        game.world.fields[2..].iter().map(|field| (field.kind, field.units)).collect();
    assert_eq!(left, [(Kind::Food, 3), (Kind::Water, 1)]);
    assert_eq!(game.winners(), ["Red", "Yellow"]);
    assert_eq!((game.world.ants[1].health, game.world.held()), (100, game.world.supplied));
}

#[test]
fn picking_up_and_unloading_act_at_once_and_hold_the_ant_for_half_a_second() {
    let mut game = yard("");
    place(&mut game, &[[147.0, 300.0]]);
    order(&mut game, Order::Gather(FieldId(1)), false);
    assert_eq!(game.world.ants[0].load, Some(Kind::Food));
    // It took a step toward the field, and needs one to get back within reach of home.
    assert_eq!(until(&mut game, |game| game.world.teams[0].stores == [1, 0]), 11);
    let spot = game.world.ants[0].position.into();
    order(&mut game, Order::Move([147.0, 100.0].into()), false);
    assert_eq!(until(&mut game, |game| gap(game, spot) > 0.1), 10);
}

#[test]
fn a_field_out_of_sight_shows_what_it_held_when_it_was_last_seen() {
    let mut game = yard("");
    let shown = |game: &Anthill| game.world.known_field(FieldId(2)).map(|field| field.units);
    let look_from = |game: &mut Anthill, spot: [f32; 2]| {
        place(game, &[spot]);
        play(game, 4);
    };
    // The enemy, unseen, takes a unit.
    let take = |game: &mut Anthill| {
        game.world.fields[1].units -= 1;
        game.world.teams[1].stores[1] += 1;
        play(game, 4);
    };
    assert_eq!(shown(&game), None);
    look_from(&mut game, [300.0, 460.0]);
    look_from(&mut game, [100.0, 100.0]);
    take(&mut game);
    assert_eq!(shown(&game), Some(2));
    look_from(&mut game, [300.0, 460.0]);
    look_from(&mut game, [100.0, 100.0]);
    take(&mut game);
    assert_eq!((shown(&game), game.world.fields.len()), (Some(1), 1));
    order(&mut game, Order::Gather(FieldId(2)), false);
    until(&mut game, |game| shown(game).is_none());
    assert!(gap(&game, [300.0, 520.0]) < 80.0);
}

#[test]
fn prices_rise_with_the_level_and_speed_has_a_cap() {
    let mut game = yard("");
    game.tick(&[Command::Buy(Purchase::Ant)]);
    assert_eq!(game.world.teams[0].army, 1);
    enrich(&mut game, 10_000);
    let list =
        [(Purchase::Ant, 2), (Purchase::Attack, 3), (Purchase::Armour, 1), (Purchase::Speed, 60)];
    list.into_iter().for_each(|(purchase, times)| game.tick(&vec![Command::Buy(purchase); times]));
    let team = &game.world.teams[0];
    assert_eq!((team.army, team.strength(), team.armour, team.pace()), (3, 13, 1, 150));
    assert_eq!(team.spent, [20 + 15 + 4 + 1225, 2 + 21 + 6 + 500 + 1225]);
}

#[test]
fn new_fields_come_at_half_the_chances_up_to_their_limit() {
    let mut game = yard("new_fields=true field_limit=1000 field_seconds=1");
    play(&mut game, 4_000);
    let new = &game.world.fields[2..];
    assert!((170..230).contains(&new.len()), "{}", new.len());
    assert!(new.iter().all(|field| field.units >= 3
        && game.world.terrain.map().obstacle_at(field.position.into()).is_none()));
    let mut game = yard("new_fields=true field_seconds=1");
    play(&mut game, 2_000);
    assert_eq!(game.world.fields.len(), 30);
}

#[test]
fn the_score_is_the_sum_of_the_means() {
    let mut game = yard("");
    order(&mut game, Order::Gather(FieldId(1)), false);
    play(&mut game, 1_999);
    let team = &game.world.teams[0];
    // Each of the three units counts in the twelve samples of one minute, out of 21.
    assert_eq!((team.gathered, team.history.len()), ([3, 0], 21));
    assert!((team.score() - (1.0 + 36.0 / 21.0)).abs() < 1e-9);
}

#[test]
fn a_crowd_gets_round_a_wall_and_stands_apart() {
    let mut game = yard("teams=blank ants=60");
    order(&mut game, Order::Move([750.0, 300.0].into()), false);
    play(&mut game, 500);
    let ants = &game.world.ants;
    assert!(ants.iter().all(|ant| ant.orders.is_empty() && ant.position.x > 520.0));
    let pairs = ants.iter().flat_map(|a| {
        ants.iter().filter(|b| a.id < b.id).map(|b| (a.position - b.position).norm())
    });
    assert!(pairs.fold(f32::MAX, f32::min) > 19.0);
}

#[test]
fn ants_that_are_pushed_out_of_a_pile_keep_to_their_speed() {
    let mut game = yard("teams=blank ants=30");
    place(&mut game, &[[470.0, 300.0]; 30]);
    play(&mut game, 200);
    let world = &game.world;
    assert!(world.ants.iter().all(|ant| world.ants_near(ant.position, 15.0).count() == 1));
}

#[test]
fn a_speed_upgrade_reaches_ants_that_are_alive_already() {
    let mut game = yard("");
    game.world.teams[0].speed = 50;
    place(&mut game, &[[100.0, 300.0]]);
    order(&mut game, Order::Move([400.0, 300.0].into()), false);
    play(&mut game, 19);
    assert!((gap(&game, [400.0, 300.0]) - 150.0).abs() < 8.0);
    let ant = &game.world.ants[0];
    assert!(((ant.position - ant.before).norm() - 7.5).abs() < 0.01);
}

#[test]
fn working_ants_seldom_overlap() {
    let mut game = open("mode=simulation teams=advanced ants=36", &[]).unwrap();
    let mut stacked = 0;
    for _ in 0..1_000 {
        game.tick(&[]);
        stacked += game
            .world
            .ants
            .iter()
            .filter(|ant| game.world.ants_near(ant.position, 14.0).count() > 1)
            .count();
    }
    assert!(stacked < 720, "{stacked} of 36,000");
}

#[test]
fn fixed_armies_replace_their_dead() {
    let mut game = yard("fixed_army=true");
    enrich(&mut game, 100);
    place(&mut game, &[[300.0, 100.0], [350.0, 100.0]]);
    game.tick(&[Command::Buy(Purchase::Ant)]);
    until(&mut game, |game| matches!(game.world.events[..], [.., Event::Born { team: 1, .. }]));
    assert_eq!(game.world.ants.iter().map(|ant| ant.id).collect::<Vec<_>>(), [AntId(1), AntId(3)]);
}

#[test]
fn the_referee_notices_each_kind_of_cheat() {
    let (mut game, mut audit) = (yard(""), Audit::default());
    audit.check(&game.world);
    game.world.ants[0].position = [500.0, 200.0].into();
    game.world.teams[1].stores[0] += 1;
    audit.check(&game.world);
    assert_eq!(audit.violations, Violations { inside_obstacle: 1, too_fast: 1, unaccounted: 1 });
}
