//! High scores and the stored profile.

use std::fs;

use runner::Storage;
use shell::View;
use trap_duel::{Duel, DuelView, records};

fn played(seed: u64, ticks: u64) -> Duel {
    let mut session = crate::session(seed, "doorways", &["round_seconds=10"]);
    runner::play(&mut session, ticks, |_| {});
    session.sim().clone()
}

#[test]
fn the_profile_learns_each_round_once_and_a_reset_lasts() {
    let folder = tempfile::tempdir().unwrap();
    let storage = &Storage::at(folder.path());
    let rounds = |game: &Duel, counts| {
        DuelView::records(game, storage, counts).unwrap();
        records::habits(storage).unwrap().rounds
    };
    let (early, whole) = (played(1, 800), played(1, 9000));
    let counts =
        [rounds(&whole, false), rounds(&early, true), rounds(&whole, true), rounds(&early, true)];
    let all = whole.bout.results.len() as u32;
    assert!(all >= 3);
    assert_eq!(counts, [0, 2, all, all]);
    let mut next = played(2, 0);
    DuelView::recall(&mut next, storage).unwrap();
    assert_eq!(next.mind.watch.habits, whole.mind.watch.habits);
    let other = played(3, 9000);
    records::forget(&other, storage).unwrap();
    assert_eq!([rounds(&other, true), rounds(&whole, true)], [0, 0]);
}

#[test]
fn the_ten_best_finished_matches_are_kept_once_each() {
    let folder = tempfile::tempdir().unwrap();
    let storage = &Storage::at(folder.path());
    let games: Vec<Duel> = (0..12).map(|seed| played(seed, 9000)).collect();
    for game in games.iter().chain(&games).chain([&played(20, 1000)]) {
        records::enter_score(game, storage).unwrap();
    }
    let mut scores: Vec<u32> = games.iter().map(|game| game.bout.score(0)).collect();
    scores.sort_by(|a, b| b.cmp(a));
    let kept = records::high_scores(storage).unwrap();
    assert_eq!(Vec::from_iter(kept.iter().map(|entry| entry.score)), scores[..10]);
}

#[test]
fn a_damaged_record_is_set_aside_with_a_message_and_the_match_still_counts() {
    for name in ["profile", "high-scores"] {
        let folder = tempfile::tempdir().unwrap();
        let storage = &Storage::at(folder.path());
        fs::write(folder.path().join(name), "scribble").unwrap();
        let game = played(1, 9000);
        let error = DuelView::records(&game, storage, true).unwrap_err().to_string();
        assert!(error.contains("was set aside"), "{error}");
        assert_eq!(fs::read(folder.path().join(format!("{name}.unread-1"))).unwrap(), b"scribble");
        assert_eq!(records::habits(storage).unwrap().rounds as usize, game.bout.results.len());
        assert_eq!(records::high_scores(storage).unwrap().len(), 1);
    }
}

#[test]
fn version_1_records_open() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("profile"), include_bytes!("../fixtures/profile-v1.save"))
        .unwrap();
    fs::write(folder.path().join("high-scores"), include_bytes!("../fixtures/high-scores-v1.save"))
        .unwrap();
    let storage = &Storage::at(folder.path());
    assert_eq!(records::habits(storage).unwrap().rounds, 5);
    assert_eq!(records::high_scores(storage).unwrap()[0].map, "courtyard");
}
