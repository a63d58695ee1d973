//! The rules of a match.

use runner::{Outcome, Simulation};
use trap_duel::sim::{
    Bout, Brush, Command, Doing, Duel, Ground, Map, Obstacle, Order, Tile, Token, Way,
};

/// A lawn of 9 by 5 with starts at (1, 1) and (7, 3), a spot at (1, 3), and no tokens to come.
pub fn lawn(paint: &[(Tile, Brush)]) -> Bout {
    let mut map = Map::blank([9, 5]);
    paint.iter().chain(&[([1, 3], Brush::Spot)]).for_each(|&(tile, brush)| map.paint(tile, brush));
    let settings = crate::session(1, "random", &["token_seconds=600"]).sim().settings().clone();
    let mut bout = Bout::new(1, settings, map).unwrap();
    bout.tokens.clear();
    bout
}

pub fn walk(way: Way) -> Order {
    Order { walk: Some(way), ..Order::default() }
}

/// Gives one side an order, and says how many ticks pass until it is ready again.
fn obey(bout: &mut Bout, side: usize, order: Order) -> u32 {
    let mut orders = [Order::default(); 2];
    orders[side] = order;
    let began = bout.clock;
    bout.tick(orders);
    while !bout.fighters[side].body.is_ready() {
        bout.tick([Order::default(); 2]);
    }
    bout.clock - began
}

const LAY: Order = Order { lay: true, walk: None, strike: false };
const STRIKE: Order = Order { lay: false, walk: None, strike: true };

#[test]
fn mud_is_slow_a_hedge_breaks_and_stone_and_water_do_not() {
    let (mud, water) = (Brush::Ground(Ground::Mud), Brush::Ground(Ground::Water));
    let bout =
        &mut lawn(&[([2, 1], mud), ([2, 2], water), ([3, 1], Brush::Obstacle(Obstacle::Hedge))]);
    assert_eq!(obey(bout, 0, walk(Way::Right)), 12);
    for way in [Way::Up, Way::Down, Way::Right] {
        for _ in 0..3 {
            obey(bout, 0, walk(way));
            assert_eq!(bout.fighters[0].body.tile, [2, 1]);
            obey(bout, 0, STRIKE);
        }
    }
    assert_eq!((obey(bout, 0, walk(Way::Right)), bout.fighters[0].body.tile), (6, [3, 1]));
    bout.begin_round();
    assert!(!bout.arena.is_open([3, 1]));
}

#[test]
fn a_trap_hurts_and_a_snare_holds_only_the_other_side_and_only_once() {
    for (kind, ticks, health) in [(Token::Trap, 6, 60), (Token::Snare, 6 + 75, 100)] {
        let bout = &mut lawn(&[([4, 1], Brush::Start(1)), ([1, 2], Brush::Spot)]);
        bout.tokens.push(([1, 2], kind));
        for order in [walk(Way::Down), LAY, walk(Way::Right), walk(Way::Up), LAY, LAY] {
            obey(bout, 0, order);
        }
        for way in [Way::Left, Way::Right, Way::Left] {
            obey(bout, 0, walk(way));
        }
        assert_eq!((bout.fighters[0].traps.len(), bout.fighters[0].body.health), (1, 100));
        let steps =
            [Way::Left, Way::Left, Way::Right, Way::Left].map(|way| obey(bout, 1, walk(way)));
        assert_eq!((steps, bout.fighters[1].body.health), ([6, ticks, 6, 6], health));
        assert_eq!(bout.fighters[0].body.points, 10 + 25);
    }
}

#[test]
fn power_hardens_a_strike_and_a_knockout_sends_the_loser_home() {
    let bout = &mut lawn(&[([3, 1], Brush::Start(1))]);
    obey(bout, 0, STRIKE);
    assert_eq!(bout.fighters[1].body.health, 100);
    obey(bout, 1, walk(Way::Left));
    bout.fighters[0].body.power = 3;
    (0..5).for_each(|_| _ = obey(bout, 0, STRIKE));
    assert_eq!((bout.fighters[1].body.doing, bout.fighters[0].tally.attacks), (Doing::Down, 4));
    obey(bout, 1, Order::default());
    let [winner, loser] = bout.fighters.each_ref().map(|fighter| fighter.body);
    assert_eq!((winner.points, loser.tile, loser.health), (40, [3, 1], 100));
}

#[test]
fn two_last_blows_at_once_both_land() {
    let bout = &mut lawn(&[([2, 1], Brush::Start(1))]);
    bout.fighters.iter_mut().for_each(|fighter| fighter.body.health = 1);
    bout.tick([STRIKE; 2]);
    assert!(bout.fighters.iter().all(|fighter| fighter.body.doing == Doing::Down));
}

#[test]
fn a_tap_in_the_middle_of_a_step_gives_one_more_step() {
    let game = crate::session(1, "random", &[]).sim().clone();
    let map = lawn(&[]).arena.map().clone();
    let mut game = Duel::start(1, game.bout.settings, game.kit, Some(map)).unwrap();
    for way in [Way::Right, Way::Down] {
        game.tick(&[Command::Walk(Some(way)), Command::Walk(None)]);
    }
    (0..15).for_each(|_| game.tick(&[]));
    assert_eq!(game.bout.fighters[0].body.tile, [2, 2]);
}

#[test]
fn a_match_is_up_to_five_rounds_of_a_minute_on_every_map() {
    let arenas = ["courtyard", "orchard", "moat", "warren", "generated"];
    for (arena, bot) in arenas.into_iter().zip(Duel::GAME.bots) {
        let mut session = crate::session(2, bot, &[&format!("arena={arena}")]);
        let mut playing = 0;
        runner::play(&mut session, 20_000, |game| playing += u32::from(!game.bout.resting));
        let (game, bout) = (session.sim(), &session.sim().bout);
        let rounds = bout.results.len() as u32;
        assert!((3..=5).contains(&rounds) && bout.is_decided(), "{arena}: {rounds}");
        assert_eq!(playing, rounds * 1800 - 1);
        assert_eq!(game.outcome() == Outcome::Won, bout.leader() == Some(0));
        for (side, own) in bout.fighters.iter().map(|fighter| fighter.tally).enumerate() {
            let caught = bout.fighters[1 - side].tally.traps_hit;
            assert!(own.tokens > 3 * rounds && caught <= own.traps_laid, "{arena}: {own:?}");
            assert_eq!(bout.score(side), 10 * own.tokens + 25 * caught + 40 * own.knockouts);
        }
    }
}

#[test]
fn a_match_ends_as_soon_as_it_is_decided() {
    let mut lengths = Vec::new();
    for seed in 1..=12 {
        let mut session = crate::session(seed, "doorways", &["round_seconds=8"]);
        runner::play(&mut session, 100_000, |_| {});
        let results = &session.sim().bout.results;
        // The lead after some rounds, less the rounds that were then left.
        let margin = |played: usize| {
            let won = |round: &[u32; 2]| (round[0] as i32 - round[1] as i32).signum();
            results[..played].iter().map(won).sum::<i32>().abs() - (5 - played as i32)
        };
        assert!((0..results.len()).all(|played| margin(played) <= 0), "{results:?}");
        assert!(results.len() == 5 || margin(results.len()) > 0, "{results:?}");
        lengths.push(results.len());
    }
    assert!(lengths.contains(&3) && lengths.iter().any(|&rounds| rounds > 3), "{lengths:?}");
}
