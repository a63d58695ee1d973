//! The player's orders, the modes, and the fog.

use anthill::sim::{AntId, Command, FieldId, Order, Purchase, Task, Window};
use runner::{Outcome, Simulation};

use crate::{gap, order, place, play, until, yard};

#[test]
fn queued_orders_run_in_turn_and_a_field_must_be_discovered() {
    let mut game = yard("teams=blank");
    order(&mut game, Order::Gather(FieldId(2)), false);
    assert!(game.world.ants[0].orders.is_empty());
    order(&mut game, Order::Gather(FieldId(1)), false);
    order(&mut game, Order::Move([260.0, 500.0].into()), true);
    order(&mut game, Order::Gather(FieldId(2)), true);
    until(&mut game, |game| game.outcome() == Outcome::Won);
    assert_eq!(game.world.teams[0].stores, [3, 2]);
}

#[test]
fn enemies_are_fought_when_idle_or_on_an_attack_move_but_not_on_a_move_or_hold() {
    let goal = [420.0, 60.0].into();
    let cases = [
        (Order::Stop, true),
        (Order::AttackMove(goal), true),
        (Order::Attack(AntId(2)), true),
        (Order::Move(goal), false),
        (Order::Hold, false),
    ];
    for (given, fights) in cases {
        let mut game = yard("ants=1,2");
        place(&mut game, &[[200.0, 60.0], [260.0, 80.0]]);
        order(&mut game, given, false);
        play(&mut game, 300);
        assert_eq!(game.world.teams[0].kills, u32::from(fights), "{given:?}");
        assert_eq!(
            gap(&game, goal.into()) < 1.0,
            matches!(given, Order::Move(_) | Order::AttackMove(_))
        );
    }
}

#[test]
fn an_order_overrides_the_ai_which_then_resumes() {
    let mut game = yard("mode=assisted teams=advanced,blank");
    order(&mut game, Order::Move([100.0, 50.0].into()), false);
    order(&mut game, Order::Hold, true);
    play(&mut game, 200);
    assert!(gap(&game, [100.0, 50.0]) < 1.0);
    assert_eq!(game.world.teams[0].gathered, [0, 0]);
    order(&mut game, Order::Stop, false);
    until(&mut game, |game| game.world.teams[0].gathered[0] == 3);
    assert_eq!(game.journal.errors, []);
}

#[test]
fn the_stores_are_the_players_until_the_team_is_left_to_its_ai() {
    let mut game = yard("mode=assisted teams=basic,blank");
    game.world.teams[0].stores = [13, 6];
    game.world.supplied = game.world.held();
    play(&mut game, 20);
    assert_eq!(game.world.teams[0].army, 1);
    game.tick(&[Command::Delegate, Command::Buy(Purchase::Attack)]);
    play(&mut game, 8);
    assert_eq!((game.world.teams[0].army, game.world.teams[0].attack), (2, 0));
}

#[test]
fn orders_to_other_teams_and_to_nowhere_do_no_harm() {
    let mut game = yard("");
    for goal in [[f32::NAN, 1.0], [1e30, -1e30], [500.0, 200.0]] {
        order(&mut game, Order::Move(goal.into()), false);
        play(&mut game, 250);
        assert_eq!((game.world.ants[0].task, game.world.ants[1].task), (Task::Idle, Task::Idle));
        game.restore().unwrap();
    }
}

#[test]
fn fog_lifts_round_an_ant_and_leaves_the_ground_explored() {
    let mut game = yard("");
    let shade = |game: &anthill::Anthill| {
        let mut darkness = Vec::new();
        game.world.shade(Window { corner: [295.0, 45.0], step: 10.0, size: [1, 1] }, &mut darkness);
        (darkness[0], game.world.player_sees([300.0, 50.0].into()))
    };
    assert_eq!(shade(&game), (190, false));
    for (goal, expected) in [([300.0, 100.0], (0, true)), ([100.0, 300.0], (100, false))] {
        order(&mut game, Order::Move(goal.into()), false);
        play(&mut game, 100);
        assert_eq!(shade(&game), expected);
    }
}

#[test]
fn an_ant_on_hold_is_not_pushed_by_a_crowd_and_walks_when_released() {
    let mut game = yard("teams=blank ants=30");
    let post = [300.0, 300.0];
    place(&mut game, &[post]);
    order(&mut game, Order::Move(post.into()), false);
    game.tick(&[Command::Order { ants: vec![AntId(1)], order: Order::Hold, queued: false }]);
    let held = game.world.ants[0].position;
    play(&mut game, 200);
    assert_eq!(game.world.ants[0].position, held);
    assert!(game.world.ants_near(held, 40.0).count() > 3, "the crowd never came");

    order(&mut game, Order::Move([100.0, 100.0].into()), false);
    play(&mut game, 200);
    assert!(gap(&game, [100.0, 100.0]) < 60.0);
}
