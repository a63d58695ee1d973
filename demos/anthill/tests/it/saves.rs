//! Saves of each version.

use std::path::Path;

use anthill::Anthill;
use ciborium::Value;
use runner::Session;

use crate::play;

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)).unwrap()
}

/// The CBOR that follows a save's first line.
fn contents(save: &[u8]) -> Value {
    let start = save.iter().position(|&byte| byte == b'\n').unwrap() + 1;
    ciborium::from_reader(&save[start..]).unwrap()
}

fn field<'a>(map: &'a mut Value, name: &str) -> &'a mut Value {
    let mut entries = map.as_map_mut().unwrap().iter_mut();
    &mut entries.find(|(key, _)| key.as_text() == Some(name)).unwrap().1
}

fn remove(map: &mut Value, name: &str) {
    map.as_map_mut().unwrap().retain(|(key, _)| key.as_text() != Some(name));
}

fn assert_goes_on(session: &Session<Anthill>) {
    let mut game = session.sim().clone();
    play(&mut game, 400);
    let before = &session.sim().world.teams;
    for (old, new) in before.iter().zip(&game.world.teams).skip(1) {
        assert!(new.gathered.iter().sum::<u32>() > old.gathered.iter().sum());
    }
}

#[test]
fn a_version_1_save_opens_whole() {
    let save = fixture("v1.save");
    let session = Session::<Anthill>::from_bytes(&save).unwrap();

    // Only the state of path following differs, which is worked out again from the tasks.
    let mut old = contents(&save);
    let ants = field(field(field(&mut old, "sim"), "world"), "ants");
    for ant in ants.as_array_mut().unwrap() {
        remove(ant, "route");
        remove(ant, "stall");
    }
    let mut new = contents(&session.to_bytes().unwrap());
    remove(field(field(&mut new, "sim"), "world"), "bodies");
    assert!(new == old);
    assert_goes_on(&session);
}

#[test]
fn a_version_2_save_opens_whole() {
    let save = fixture("v2.save");
    let session = Session::<Anthill>::from_bytes(&save).unwrap();
    assert!(session.to_bytes().unwrap() == save);
    assert_goes_on(&session);
}
