//! Saving and loading.

use ai_steering::crowd::Crowd;
use alien_farm::ColonyView;
use alien_farm::sim::{Power, State, YEAR};
use runner::Storage;
use serde_json::Value;
use shell::View;

use super::*;

/// A colony in the thick of things: a litter, a death to come, free will, and a power in force.
fn busy() -> Colony {
    let mut colony = rich(7, 8);
    build_farm(&mut colony);
    colony.aliens[3].days = 5 * YEAR - 10;
    colony.tick(&[
        take(0, Job::Breeding),
        take(1, Job::Farming),
        take(3, Job::Mining),
        Command::Order(2, Order::GoTo([1500.0, 900.0].into())),
        Command::Queue(2, Order::Take(Job::Breeding)),
        Command::Invoke(Power::Vigour),
        Command::FreeWill(true),
    ]);
    colony
}

#[test]
fn loading_at_any_tick_changes_nothing_that_follows() {
    let [mut kept, mut loaded] = [0; 2].map(|_| Session::start(7, busy()));
    kept.set_bot("matcher").and(loaded.set_bot("matcher")).unwrap();
    let (mut births, mut graves_with_litters) = (0, 0);
    for tick in 0..6000 {
        // At every tick round a death, and then at every phase of the day in turn.
        if (195..230).contains(&tick) || tick % 47 == 0 {
            let bytes = loaded.to_bytes().unwrap();
            assert!(bytes == kept.to_bytes().unwrap(), "they differ at tick {tick}");
            loaded = Session::from_bytes(&bytes).unwrap();
            graves_with_litters +=
                u32::from(!kept.sim().graves.is_empty() && kept.sim().expected() > 0);
        }
        kept.tick(&[]);
        loaded.tick(&[]);
        assert_eq!(kept.sim().events, loaded.sim().events);
        births += kept.sim().events.iter().filter(|event| matches!(event, Event::Born(..))).count();
    }
    assert!(births > 0 && graves_with_litters > 10);
}

#[test]
fn a_state_that_cannot_be_is_refused() {
    let mut colony = busy();
    wait(&mut colony, 30);
    let whole = serde_json::to_value(&colony).unwrap();
    let load = |state: Value| serde_json::from_value::<Colony>(state)?.restore();
    load(whole.clone()).unwrap();
    for (place, value, cause) in [
        ("/aliens/0/colour", 3.into(), "out of range"),
        ("/aliens/0/id", 5.into(), "out of order"),
        ("/aliens/0/site", 999.into(), "no place"),
        ("/aliens/0/site", whole["aliens"][1]["site"].clone(), "no place"),
        ("/aliens/0/mood/happiness", 9.0.into(), "out of range"),
        ("/aliens/1/tasks/V1/tasks/0/target/Site", 999.into(), "no target"),
        ("/aliens/2/body", whole["aliens"][1]["body"].clone(), "one body for each"),
        ("/settings/swamp_pace", 0.9.into(), "not those of the map"),
        ("/land/sites/12/radius", 99.0.into(), "not those of the map"),
        ("/settings/grain_cart", 0.into(), "grain_cart"),
        ("/rules/V1", Value::from("Engine: x"), "no output"),
    ] {
        let mut state = whole.clone();
        *state.pointer_mut(place).expect(place) = value;
        let error = format!("{:#}", load(state).unwrap_err());
        assert!(error.contains(cause), "{place}: {error}");
    }
}

/// The game in a save, as plain data.
fn contents(save: &[u8]) -> Value {
    let start = save.iter().position(|&byte| byte == b'\n').unwrap() + 1;
    ciborium::from_reader(&save[start..]).unwrap()
}

#[test]
fn a_version_1_save_opens_whole_and_goes_on() {
    let fixture = include_bytes!("../fixtures/v1.save");
    let mut session = Session::<Colony>::from_bytes(fixture).unwrap();
    let mut old = contents(fixture);
    let mut new = contents(&session.to_bytes().unwrap());

    let crowd: Crowd = serde_json::from_value(old["sim"]["crowd"].take()).unwrap();
    for (index, alien) in session.sim().aliens.iter().enumerate() {
        let saved = &mut old["sim"]["aliens"][index];
        let body = serde_json::from_value(saved["body"].take()).unwrap();
        assert_eq!(alien.position, crowd.get(body).unwrap().position);
        // Routes are found again.
        saved["walk"].as_object_mut().unwrap().retain(|key, _| key != "route" && key != "careful");
        new["sim"]["aliens"][index]["body"].take();
    }
    old["sim"].as_object_mut().unwrap().remove("crowd");
    new["sim"].as_object_mut().unwrap().remove("navigation");
    assert_eq!(old, new);

    let walkers = session.sim().aliens.iter().filter(|alien| alien.state() == State::Moving);
    let mut walkers: Vec<_> = walkers.map(|alien| alien.id).collect();
    assert!(!walkers.is_empty());
    for _ in 0..900 {
        session.tick(&[]);
        walkers.retain(|&id| session.sim().alien(id).unwrap().state() == State::Moving);
    }
    let stats = session.sim().stats();
    assert_eq!((walkers.len(), stats.orders_stuck, stats.obstacle_intrusions), (0, 0, 0));
}

#[test]
fn a_version_2_save_opens_whole_and_goes_on_as_it_did() {
    let fixture = include_bytes!("../fixtures/v2.save");
    let mut session = Session::<Colony>::from_bytes(fixture).unwrap();
    assert!(session.to_bytes().unwrap() == fixture);
    runner::play(&mut session, 600, |_| {});
    assert_eq!(session.report().unwrap().hash, "69d0307cbe5f8987");
}

#[test]
fn a_version_1_fastest_win_is_kept_until_a_person_beats_it() {
    let folder = tempfile::tempdir().unwrap();
    let fixture = include_bytes!("../fixtures/fastest-wins-v1.save");
    std::fs::write(folder.path().join("fastest-wins"), fixture).unwrap();
    let (storage, mut colony) = (Storage::at(folder.path()), rich(1, 30));
    (colony.settings.goal_aliens, colony.settings.goal_happiness) = (30, 0.0);
    wait(&mut colony, 30);
    let with_own_settings = ColonyView::records(&colony, &storage, true).unwrap();
    assert!(with_own_settings.ends_with("Fastest win 0:06"));
    colony.settings = session(1, &[]).sim().settings;
    let best = |counts| ColonyView::records(&colony, &storage, counts).unwrap();
    assert!(best(false).ends_with("Fastest win 0:06"));
    assert!(best(true).ends_with("Fastest win 0:01") && best(false).ends_with("win 0:01"));
}
