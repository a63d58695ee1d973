//! The command line, saves, settings and rule files.

use std::fs;

use ecosystem::{Ecosystem, EcosystemView};
use runner::{Assets, Session, Simulation, Storage};
use serde_json::{Value, json};
use shell::View;

use crate::{wait, world};

const RULE_FILES: [&str; 3] = ["plant.ron", "desires.fll", "choices.ron"];

fn embedded(name: &str) -> String {
    Assets::new(Ecosystem::GAME.assets, None).unwrap().embedded(name).unwrap().text
}

/// Gives a running world a new file.
fn edit(session: &mut Session<Ecosystem>, name: &str, text: &str) -> anyhow::Result<()> {
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join(name), text)?;
    session.reload(&Assets::new(Ecosystem::GAME.assets, Some(folder.path()))?, &[])
}

#[test]
fn sim_goes_on_from_a_save_as_if_unsaved_and_refuses_bad_settings() {
    let folder = tempfile::tempdir().unwrap();
    let sim = |arguments: &str| {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_ecosystem"));
        command.arg("sim").args(arguments.split(' ')).current_dir(&folder).output().unwrap()
    };
    let report = |arguments: &str| serde_json::from_slice::<Value>(&sim(arguments).stdout).unwrap();
    report("--ticks 403 --save s");
    let resumed = report("--load s --ticks 197");
    assert_eq!(resumed, report("--ticks 600"));
    for key in ["plants", "grazers", "predators", "polarisation", "flocks"] {
        assert!(resumed["stats"][key].as_f64().unwrap() > 0.0);
    }
    let walled = report("--bot mason --set size=12 --set grazers=3 --set predators=0 --ticks 9100");
    assert_eq!((&walled["outcome"], &walled["ticks"]), (&json!("lost"), &json!(9100)));
    for (set, cause) in [
        ("size=5", "`size` is 5"),
        ("perception=nan", "`perception`"),
        ("grazers=99999", "has room for"),
    ] {
        let refusal = sim(&format!("--set {set}"));
        assert!(
            refusal.status.code() == Some(1)
                && String::from_utf8_lossy(&refusal.stderr).contains(cause)
        );
    }
}

#[test]
fn a_version_1_save_and_record_open() {
    let fixture = include_bytes!("../fixtures/v1.save");
    let mut session = Session::<Ecosystem>::from_bytes(fixture).unwrap();
    assert_eq!(session.to_bytes().unwrap(), fixture);
    wait(&mut session, 30);
    assert_eq!(session.report().unwrap().hash, "6641aad309e19157");

    let folder = tempfile::tempdir().unwrap();
    let record = include_bytes!("../fixtures/longest-balance-v1.save");
    fs::write(folder.path().join("longest-balance"), record).unwrap();
    let line =
        |world, counts| EcosystemView::records(world, &Storage::at(folder.path()), counts).unwrap();
    let lines = [false, true, false].map(|counts| line(session.sim(), counts));
    assert!(
        lines.iter().zip(["0:0", "0:50", "0:50"]).all(|(line, time)| line.contains(time)),
        "{lines:?}"
    );
}

#[test]
fn a_save_with_impossible_contents_is_refused() {
    let good = serde_json::to_value(world("size=12 grazers=4").sim()).unwrap();
    let load = |saved: Value| serde_json::from_value::<Ecosystem>(saved)?.restore();
    load(good.clone()).unwrap();
    for (pointer, bad) in [
        ("/land/width", json!(13)),
        ("/land/soil", json!([])),
        ("/flora/plants/0/tile", json!(96)),
        ("/flora/states", json!([])),
        ("/animals/0", json!(null)),
        ("/animals/0/kind", json!("Predator")),
        ("/animals/0/traits/sight", json!(0)),
        ("/animals/0/target", json!({"Patch": 96})),
        ("/flock/V1/boids/0/1/position", json!([-5, 0])),
        ("/rules/plant", json!("(")),
    ] {
        let mut saved = good.clone();
        *saved.pointer_mut(pointer).unwrap() = bad;
        assert!(load(saved).is_err(), "{pointer}");
    }
}

#[test]
fn a_broken_rule_file_names_its_fault_and_changes_nothing() {
    let mut session = world("");
    wait(&mut session, 1);
    let before = session.to_bytes().unwrap();
    for (name, from, to, cause) in [
        ("desires.fll", "is fed then", "is fid then", "desires.fll:"),
        ("desires.fll", "thirst", "drought", "thirst"),
        (
            "desires.fll",
            "RuleBlock",
            "InputVariable: mood\n term: low Ramp 1 0\nRuleBlock",
            "no feeling `mood`",
        ),
        ("desires.fll", "lock-range", "lock-previous", "no memory"),
        ("plant.ron", "to: Withering", "to: Dead", "plant.ron:12:"),
        ("choices.ron", "input: Frailty", "input: Luck", "`Luck`"),
    ] {
        let error = edit(&mut session, name, &embedded(name).replace(from, to)).unwrap_err();
        assert!(format!("{error:#}").contains(cause), "{error:#}");
    }
    assert_eq!(session.to_bytes().unwrap(), before);
}

#[test]
fn rule_files_mean_the_same_however_they_are_saved() {
    let mut session = world("");
    let before = session.to_bytes().unwrap();
    for name in RULE_FILES {
        let text = embedded(name).replace('\n', " \r\n\r\n").replace("  ", "\t");
        edit(&mut session, name, &format!("\u{feff}{text}")).unwrap();
    }
    assert_eq!(session.to_bytes().unwrap(), before);
}

#[test]
fn an_edited_rule_changes_what_animals_do_and_is_saved() {
    let mut session = world("predators=0");
    wait(&mut session, 1);
    edit(
        &mut session,
        "desires.fll",
        &embedded("desires.fll").replace("rest is less", "rest is urgent"),
    )
    .unwrap();
    let mut loaded = Session::<Ecosystem>::from_bytes(&session.to_bytes().unwrap()).unwrap();
    for session in [&mut session, &mut loaded] {
        wait(session, 2);
        assert!(
            session
                .sim()
                .animals()
                .all(|animal| animal.activity == ecosystem::sim::Activity::Resting)
        );
    }
}
