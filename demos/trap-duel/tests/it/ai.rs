//! The opponent: fairness, suspicion, routes and learning.

use runner::Simulation;
use trap_duel::sim::ai::{Moment, Route, Tactic};
use trap_duel::sim::{Brush, Command, Duel, Obstacle, Order, Place, Token, Way};

use crate::rules::{lawn, walk};

/// Two games differ only in where a hidden trap lies. The AI's whole mind must be the same in both,
/// until one of the two tiles is stepped on or the round's end shows it.
#[test]
fn moving_a_hidden_trap_changes_none_of_the_ai_s_decisions() {
    let (mut compared, mut noticed) = (0, 0);
    for seed in 0..12 {
        let mut game = crate::session(seed, "random", &[]).sim().clone();
        let (mut bot, mut commands) = (game.bot("random"), Vec::new());
        let mut step = |game: &mut Duel| {
            commands.clear();
            game.play(&mut bot, &mut commands);
            game.tick(&commands);
            commands.clone()
        };
        let hidden = |game: &Duel| game.bout.fighters[0].traps.iter().position(|trap| !trap.sprung);
        // In the second round or later, so that it has learnt something.
        while game.bout.results.is_empty() || game.bout.resting || hidden(&game).is_none() {
            step(&mut game);
        }
        let (mut moved, index, arena) = (game.clone(), hidden(&game).unwrap(), &game.bout.arena);
        let mut free =
            arena.map().tiles().filter(|&t| arena.is_open(t) && arena.place(t).is_some());
        moved.bout.fighters[0].traps[index].tile = free.nth(7 + 11 * seed as usize).unwrap();
        loop {
            moved.tick(&step(&mut game));
            if game.bout.events != moved.bout.events || game.bout.resting {
                noticed += usize::from(!game.bout.resting);
                break;
            }
            let [one, other] = [&game, &moved].map(|game| &game.mind);
            assert_eq!(
                (&one.decision, &one.watch.suspicion),
                (&other.decision, &other.watch.suspicion)
            );
            assert!(one.route.tiles().eq(other.route.tiles()));
            assert_eq!(game.bout.fighters[1], moved.bout.fighters[1]);
            compared += 1;
        }
    }
    assert!(compared > 5000 && noticed > 0, "{compared} ticks compared, {noticed} traps met");
}

#[test]
fn only_tiles_crossed_after_taking_a_trap_are_suspected() {
    for (kind, wits, expected) in [
        (Token::Trap, "mind=suspicious", [0.0, 0.1, 0.09, 0.0]),
        (Token::Heart, "mind=suspicious", [0.0; 4]),
        (Token::Trap, "mind=blind", [0.0; 4]),
    ] {
        let mut bout = lawn(&[]);
        let game = crate::session(1, "random", &[wits]).sim().clone();
        let map = Some(bout.arena.map().clone());
        let mut mind = Duel::start(1, game.bout.settings, game.kit, map).unwrap().mind;
        bout.tokens.push(([1, 3], kind));
        for way in
            [Way::Down, Way::Down, Way::Right, Way::Right].into_iter().flat_map(|way| [way; 6])
        {
            bout.tick([walk(way), Order::default()]);
            mind.observe(&bout.percepts(1));
        }
        for (tile, expected) in [[1, 2], [2, 3], [3, 3], [4, 3]].into_iter().zip(expected) {
            assert!((mind.watch.suspicion.at(tile) - expected).abs() < 1e-5, "{kind:?} {tile:?}");
        }
    }
}

#[test]
fn a_route_breaks_a_hedge_when_the_doorway_is_dearer() {
    let hedge = Brush::Obstacle(Obstacle::Hedge);
    let bout = lawn(&[([4, 2], hedge), ([4, 3], hedge)]);
    // The doorway costs four more steps, and the hedge six.
    for (danger, through) in [(1.9, [4, 1]), (2.1, [4, 3])] {
        let mut route = Route::default();
        assert!(route.plan(&bout.percepts(1), [[1, 3]], |tile| if tile == [4, 1] {
            danger
        } else {
            0.0
        }));
        assert!(route.tiles().any(|tile| tile == through));
    }
}

#[test]
fn suspicion_on_its_route_makes_it_plan_again() {
    let replans = |wits| {
        let mut session = crate::session(1, "rusher", &["opponent=default", wits]);
        runner::play(&mut session, 9000, |_| {});
        session.sim().mind.replans
    };
    assert!(replans("mind=blind") == 0 && replans("mind=learning") > 0);
}

#[test]
fn it_finds_each_bot_s_habit_and_can_be_made_to_forget() {
    for (bot, tactic, moment, range) in [
        ("doorways", Tactic::LaysAt(Place::Doorway), None, 0.8..1.01),
        ("doorways", Tactic::LaysAt(Place::Open), None, 0.0..0.01),
        ("tokens", Tactic::LaysAt(Place::BesideToken), None, 0.8..1.01),
        ("hoarder", Tactic::Lays, Some(Moment::FullHand), 0.7..1.01),
        ("hoarder", Tactic::Lays, Some(Moment::Carrying), 0.0..0.05),
        ("rusher", Tactic::Lays, Some(Moment::CloseBy), 0.7..1.01),
        ("random", Tactic::Lays, None, 0.06..0.14),
    ] {
        let mut session = crate::session(3, bot, &["arena=generated"]);
        runner::play(&mut session, 20_000, |_| {});
        let mut game = session.sim().clone();
        let value = game.mind.watch.habits.frequency(tactic, moment).value;
        assert!(range.contains(&value), "{bot}: {tactic:?} {moment:?} is {value}");
        game.tick(&[Command::Forget]);
        assert_eq!(game.mind.watch.habits.frequency(tactic, moment).confidence, 0.0);
    }
}
