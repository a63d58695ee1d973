//! The rules of the paper, on staged scenes and over whole games.

use ai_steering::Point;
use pheromone_shooter::Shooter;
use pheromone_shooter::sim::{Command, Event, Scent, Settings, State};
use runner::{Assets, Options, Outcome, Session, Simulation, TextFile};

fn session(bot: &str, seed: u64, sets: &[&str]) -> Session<Shooter> {
    let set = sets.iter().map(|&set| set.into()).collect();
    Session::unattended(&Options {
        seed: Some(seed),
        bot: Some(bot.into()),
        set,
        ..Options::default()
    })
    .unwrap()
}

pub fn game(sets: &[&str]) -> Shooter {
    session("lap", 1, sets).sim().again(1).unwrap()
}

/// A hall of 60 × 21 with a wall along y = 10, open only for x under 4. The player is at (30, 8).
fn staged(signals: &str, aliens: &[[f32; 2]]) -> Shooter {
    let row = |y| if y == 10 { format!("....{}\n", "@".repeat(56)) } else { ".".repeat(60) + "\n" };
    let map = TextFile {
        name: "hall".into(),
        text: format!("height 21\nwidth 60\nmap\n{}", (0..21).map(row).collect::<String>()),
    };
    let settings =
        Settings { aliens: aliens.len() as u32, ..game(&[&format!("signals={signals}")]).settings };
    let mut game =
        Shooter::new(1, settings, &Assets::new(Shooter::GAME.assets, None).unwrap(), Some(&map))
            .unwrap();
    game.player.position = [30.0, 8.0].into();
    game.aliens
        .iter_mut()
        .zip(aliens)
        .for_each(|(alien, &place)| alien.body.position = place.into());
    game.restore().unwrap();
    game
}

fn after(game: &mut Shooter, ticks: u32) -> Vec<State> {
    (0..ticks).for_each(|_| game.tick(&[]));
    game.aliens.iter().map(|alien| alien.mind.agent.state()).collect()
}

#[test]
fn alone_it_flees_and_its_blue_marks_point_back() {
    let mut game = staged("blue", &[[34.0, 6.0]]);
    assert_eq!(after(&mut game, 20), [State::Flee]);
    let back = |at: Point, way: ai_steering::Vector| way.dot(&(game.player.position - at)) >= 0.0;
    assert!(game.marks.iter().count() > 2);
    assert!(
        game.marks
            .iter()
            .all(|mark| mark.kind == Scent::Blue && back(mark.position, mark.direction))
    );
    assert_eq!(after(&mut game, 70), [State::Search]);
}

#[test]
fn two_attack_and_one_goes_on_alone_until_it_is_badly_hurt() {
    let mut game = staged("red", &[[34.0, 6.0], [35.0, 7.0]]);
    assert_eq!(after(&mut game, 60), [State::Attack; 2]);
    assert!(game.player.health < 100.0 && game.marks.iter().all(|mark| mark.kind == Scent::Red));
    game.aliens[1].health = 0.0;
    assert_eq!(after(&mut game, 150), [State::Attack]);
    game.aliens[0].health = 0.8;
    assert_eq!(after(&mut game, 3), [State::Flee]);
}

#[test]
fn no_sight_smell_or_scream_passes_a_wall() {
    let mut game = staged("all", &[[32.0, 8.0], [33.0, 8.0], [31.0, 11.5], [42.0, 8.0]]);
    after(&mut game, 5);
    let (behind_wall, down_the_hall) = (game.percepts(2), game.percepts(3));
    assert_eq!(
        (behind_wall.player, behind_wall.ally, behind_wall.trail, behind_wall.scream),
        (None, false, None, None)
    );
    assert!(down_the_hall.player.is_none() && down_the_hall.scream.unwrap().x < -0.9);
}

#[test]
fn where_an_unseen_player_stands_changes_nothing_that_aliens_do() {
    let [here, there] = [[30.0, 13.0], [55.0, 19.0]].map(|place| {
        let mut game = staged("all", &[[30.0, 8.0], [33.0, 7.0], [40.0, 5.0]]);
        game.player.position = place.into();
        after(&mut game, 120);
        Vec::from_iter(game.aliens.iter().map(|alien| alien.body))
    });
    assert_eq!(here, there);
}

#[test]
fn three_shots_kill_and_a_wall_stops_them() {
    for (alien, kills) in [([33.0, 8.0], 1), ([30.0, 11.5], 0)] {
        let mut game = staged("none", &[alien]);
        game.aliens[0].body.max_speed = 0.0;
        game.tick(&[
            Command::Aim(Point::from(alien) - game.player.position),
            Command::Trigger(true),
        ]);
        after(&mut game, 6);
        game.tick(&[Command::Trigger(false), Command::Walk([f32::NAN; 2].into())]);
        after(&mut game, 9);
        assert_eq!((game.kills, game.score, game.player.ammo), (kills, 10 * u64::from(kills), 177));
    }
}

#[test]
fn lap_visits_every_room_at_the_players_speed_and_red_marks_gather_the_pack() {
    let mut session = session("lap", 1, &["signals=red"]);
    let (mut unvisited, mut walked) = (session.sim().level.rooms.clone(), 0.0);
    runner::play(&mut session, 5400, |game| {
        let grid = &game.level.grid;
        unvisited.retain(|&room| room != grid.cell_at(game.player.position));
        walked += game.player.moved.norm();
        assert!(game.aliens.iter().all(|alien| grid.is_open(grid.cell_at(alien.body.position))));
        assert!(
            !game
                .events
                .iter()
                .any(|event| matches!(event, Event::Shot | Event::Bite(_) | Event::Wave(_)))
        );
    });
    let (game, stats) = (session.sim(), session.sim().stats());
    assert!(unvisited.is_empty() && walked > 0.99 * 180.0 * game.settings.player_speed);
    assert!(game.level.grid.width() as f32 >= 20.0 * game.settings.view_radius);
    assert!(stats.aliens == 60 && stats.pursuing > 42, "{stats:?}");
}

#[test]
fn waves_grow_until_the_fighter_falls() {
    let mut session = session("fighter", 2, &[]);
    let (mut before, mut waves) = (60, vec![]);
    runner::play(&mut session, 54_000, |game| {
        let hatched = game.aliens.len() as u32 + game.kills;
        waves
            .extend(Some(hatched - std::mem::replace(&mut before, hatched)).filter(|&new| new > 0));
    });
    assert_eq!(session.sim().outcome(), Outcome::Lost);
    assert!(waves.len() >= 3 && waves.is_sorted_by(|a, b| a < b), "{waves:?}");
}

#[test]
fn every_seed_makes_a_level_whose_rooms_are_joined() {
    let game = game(&["aliens=0"]);
    for level in (0..100).map(|seed| game.again(seed).unwrap().level) {
        let home = level.grid.region(level.rooms[0]);
        assert!(level.grid.cells().all(|cell| [None, home].contains(&level.grid.region(cell))));
    }
}
