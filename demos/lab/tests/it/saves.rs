//! The colony's saves of each version.

use ai_navigation::Grid;
use ai_steering::crowd::Crowd;
use ciborium::Value;
use lab::Colony;
use runner::{Session, Simulation};

/// A save's contents as plain data, which follow its first line.
fn contents(save: &[u8]) -> Value {
    let start = save.iter().position(|&byte| byte == b'\n').unwrap() + 1;
    ciborium::from_reader(&save[start..]).unwrap()
}

/// The part of a save at a path such as `sim.world.mines`.
fn part<'a>(save: &'a Value, path: &str) -> &'a Value {
    path.split('.').fold(save, |value, key| {
        let mut fields = value.as_map().unwrap().iter();
        &fields.find(|field| field.0.as_text() == Some(key)).expect(path).1
    })
}

fn assert_goes_on(mut session: Session<Colony>) {
    let deliveries = |session: &Session<Colony>| -> Vec<u32> {
        session.sim().units.iter().map(|unit| unit.state.deliveries).collect()
    };
    let before = deliveries(&session);
    runner::play(&mut session, 30 * 120, |_| {});
    let after = deliveries(&session);
    assert!(before.iter().zip(&after).all(|(old, new)| new > old), "{before:?}, then {after:?}");
}

#[test]
fn a_version_1_save_opens_whole() {
    let fixture = include_bytes!("../fixtures/v1.save");
    let session = Session::<Colony>::from_bytes(fixture).unwrap();
    let old = contents(fixture);
    let new = contents(&session.to_bytes().unwrap());
    let kept = "seed ticks bot sim.units sim.settings sim.rules sim.given sim.longest_wait \
        sim.ticks sim.rng sim.world.doorways sim.world.depots sim.world.mines";
    for path in kept.split_whitespace() {
        assert_eq!(part(&old, path), part(&new, path), "{path}");
    }

    let colony = session.sim();
    let grid: Grid = part(&old, "sim.world.grid").deserialized().unwrap();
    assert_eq!(grid.fingerprint(), colony.world.grid().fingerprint());
    let crowd: Crowd = part(&old, "sim.world.crowd").deserialized().unwrap();
    let units = part(&old, "sim.units").as_array().unwrap();
    assert_eq!(units.len(), colony.stats().units);
    for (number, unit) in (0..).zip(units) {
        let body = crowd.get(part(unit, "state.body").deserialized().unwrap()).unwrap();
        assert_eq!(body.position, colony.position(number));
    }
    assert_goes_on(session);
}

#[test]
fn a_version_2_save_opens_whole() {
    let fixture = include_bytes!("../fixtures/v2.save");
    let session = Session::<Colony>::from_bytes(fixture).unwrap();
    assert!(session.to_bytes().unwrap() == fixture);
    assert_goes_on(session);
}
