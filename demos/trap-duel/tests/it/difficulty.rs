//! Adaptive difficulty.

use runner::{Outcome, Session, Simulation, Storage};
use shell::View;
use trap_duel::sim::{Command, PLAYER};
use trap_duel::{Duel, DuelView};

/// The share of rounds won in 40 matches by a bot that acts on only one tick in `slowness`.
fn rounds_won(difficulty: &str, slowness: u32) -> f64 {
    let sets = [&format!("difficulty={difficulty}")[..], "round_seconds=30"];
    let mut game = crate::session(1, "tokens", &sets).sim().clone();
    let (mut won, mut played) = (0, 0);
    for seed in 0..40 {
        let mut bot = game.bot("tokens");
        let mut tick = 0;
        while game.outcome() == Outcome::Running {
            let mut commands = vec![Command::Walk(None), Command::Strike(false)];
            if tick % slowness == 0 {
                game.play(&mut bot, &mut commands);
            }
            game.tick(&commands);
            tick += 1;
        }
        won += game.bout.rounds_won(PLAYER);
        played += game.bout.results.len();
        game = game.again(seed).unwrap();
    }
    won as f64 / played as f64
}

#[test]
fn a_player_who_loses_nearly_every_round_comes_to_win_half() {
    for slowness in [8, 12] {
        let [full, adaptive] = ["full", "adaptive"].map(|setting| rounds_won(setting, slowness));
        assert!(full < 0.25 && (0.42..0.58).contains(&adaptive), "{slowness}: {full}, {adaptive}");
    }
}

#[test]
fn the_level_is_saved_and_stored_and_an_old_save_does_not_roll_it_back() {
    let folder = tempfile::tempdir().unwrap();
    let storage = &Storage::at(folder.path());
    let start = || crate::session(1, "doorways", &["difficulty=adaptive", "round_seconds=10"]);
    let mut session = start();
    runner::play(&mut session, 500, |_| {});
    let mut early = Session::<Duel>::from_bytes(&session.to_bytes().unwrap()).unwrap();
    runner::play(&mut session, 800, |_| {});
    for game in [session.sim(), early.sim()] {
        DuelView::records(game, storage, true).unwrap();
    }
    let mut next = start().sim().clone();
    DuelView::recall(&mut next, storage).unwrap();
    let [recalled, learnt] = [&next, session.sim()].map(|game| game.handicap.unwrap());
    assert_eq!((recalled.rounds, recalled.difficulty), (3, learnt.difficulty));
    runner::play(&mut early, 800, |_| {});
    assert_eq!(early.report().unwrap().hash, session.report().unwrap().hash);
}
