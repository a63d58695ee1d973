//! Saves, the stored record, and files that designers edit.

use std::fs;

use heist::records;
use heist::sim::building::Hideout;
use heist::sim::{Fate, Heist};
use runner::{Assets, Session, Simulation, Storage};

use crate::{game, trials};

#[test]
fn a_saved_game_goes_on_as_an_unsaved_one() {
    for (name, is_due) in trials::MOMENTS {
        let mut runs = (1..=20).filter_map(|seed| {
            trials::resumes_exactly(trials::session(seed, 9, "reckless").unwrap(), is_due).unwrap()
        });
        assert_eq!(runs.next(), Some(true), "{name}");
    }
    for tick in [0, 7, 500] {
        let resumes = trials::resumes_exactly(trials::session(2, 9, "sneak").unwrap(), |game| {
            game.ticks == tick
        });
        assert_eq!(resumes.unwrap(), Some(true), "tick {tick}");
    }
}

#[test]
fn a_version_1_save_opens_whole() {
    let fixture = include_bytes!("../fixtures/v1.save");
    let mut session = Session::<Heist>::from_bytes(fixture).unwrap();
    assert!(session.to_bytes().unwrap() == fixture);
    // The save holds no building, so this fails if the generator changes.
    let building = &session.sim().world.level.building;
    assert_eq!((building.blocks.len(), building.entrance.x), (371, 5.25));
    // The thief is taking a gem, and a guard who has seen that is following a plan.
    runner::play(&mut session, 300, |_| {});
    let stats = session.sim().stats();
    assert_eq!((stats.treasures, stats.fate, stats.guards_off_mesh), (1, Some(Fate::Caught), 0));
}

#[test]
fn a_save_that_does_not_fit_its_building_is_refused() {
    let damages: [fn(&mut Heist); 4] = [
        |game| game.world.doors.clear(),
        |game| game.squad.guards[0].patrol.clear(),
        |game| game.squad.guards[0].door = Some(999),
        |game| game.thief.body.position.x = f32::NAN,
    ];
    for damage in damages {
        let mut game = game(1, 1);
        damage(&mut game);
        let error =
            Session::<Heist>::from_bytes(&Session::start(1, game).to_bytes().unwrap()).unwrap_err();
        assert!(error.to_string().contains("damaged"), "{error}");
    }
}

#[test]
fn the_record_learns_each_hiding_place_once_and_keeps_the_best_time() {
    let folder = tempfile::tempdir().unwrap();
    let storage = Storage::at(folder.path());
    let mut game = game(1, 0);
    game.thief.hideouts = vec![Hideout::Corner; 5];
    game.thief.fate = Some(Fate::Escaped);
    game.ticks = 30 * 200;
    let record = records::update(&game, &storage).unwrap();
    assert_eq!(
        record.to_string(),
        "Fastest heist 3:20\nThe guards have studied the tapes: you hide in corners"
    );
    game.ticks = 30 * 300;
    assert_eq!(records::update(&game, &storage).unwrap(), record);

    fs::write(folder.path().join("record"), include_bytes!("../fixtures/record-v1.save")).unwrap();
    assert_eq!(records::read(&storage).unwrap(), record);
}

#[test]
fn edited_files_reload_and_a_mistake_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let assets = Assets::new(Heist::GAME.assets, Some(folder.path())).unwrap();
    let mut session = trials::session(1, 2, "sneak").unwrap();
    for (name, text) in Heist::GAME.assets {
        fs::write(
            folder.path().join(name),
            format!("\u{feff}{}", text.replace('\n', "\r\n").replace("range: 8", "range: 5")),
        )
        .unwrap();
    }
    session.reload(&assets, &[]).unwrap();
    let squad = &session.sim().squad;
    assert_eq!(squad.perception.view(squad.guards[0].observer).unwrap().range(), 5.0);

    let hash = session.report().unwrap().hash;
    fs::write(folder.path().join("senses.ron"), "Senses(range: 7)").unwrap();
    fs::write(folder.path().join("tree.ron"), "\nDo(Dance)").unwrap();
    let error = session.reload(&assets, &[]).unwrap_err().to_string();
    assert!(error.contains("tree.ron:2:4"), "{error}");
    assert_eq!(session.report().unwrap().hash, hash);
}
