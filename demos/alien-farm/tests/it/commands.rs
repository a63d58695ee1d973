//! The command line, and the files under `--assets`.

use std::fs;
use std::path::Path;

use runner::Assets;
use serde_json::Value;

use super::*;

const MOOD: &str = include_str!("../../assets/mood.fll");

/// The JSON that `sim` prints, or its message if it fails.
fn sim(folder: &Path, arguments: &str) -> Result<Value, String> {
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_alien-farm"));
    let output =
        command.arg("sim").args(arguments.split(' ')).current_dir(folder).output().unwrap();
    serde_json::from_slice(&output.stdout).map_err(|_| String::from_utf8(output.stderr).unwrap())
}

#[test]
fn a_saved_game_goes_on_as_an_unsaved_one() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("mood.fll"), MOOD.replace("with 0.5", "with 0.4")).unwrap();
    for options in ["--bot careless --assets .", "--bot drill --set aliens=40"] {
        let sim = |more: &str| sim(folder.path(), more).unwrap();
        sim(&format!("{options} --ticks 400 --save s"));
        assert_eq!(sim("--load s --ticks 400"), sim(&format!("{options} --ticks 800")));
    }
}

#[test]
fn bad_options_name_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.map"), "..").unwrap();
    for (arguments, cause) in [
        ("--set aliens=0", "`aliens` is 0"),
        ("--set swamp_pace=nan", "`swamp_pace` is NaN"),
        ("--bot nobody", "matcher, careless"),
        ("--map a.map", "reads no maps"),
        ("--load a.map", "cannot load a.map"),
    ] {
        let error = sim(folder.path(), arguments).unwrap_err();
        assert!(error.contains(cause) && error.lines().count() == 1, "{arguments}: {error}");
    }
}

#[test]
fn an_edited_mood_file_changes_the_game_and_a_mistake_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let assets = Assets::new(Colony::GAME.assets, Some(folder.path())).unwrap();
    let mut session = session(1, &[]);
    let before = session.to_bytes().unwrap();
    let mut reload = |text: &str| {
        fs::write(folder.path().join("mood.fll"), text).unwrap();
        let result = session.reload(&assets, &[]).map_err(|error| format!("{error:#}"));
        (result, session.to_bytes().unwrap() == before, session.sim().mean_bars()[0])
    };
    for (text, cause) in [
        (MOOD.replace("if food is plenty", "if food is plentiful"), "plentiful"),
        (MOOD.replace("effort", "toil"), "effort"),
        (MOOD.replace("default: 0", "lock-previous: true"), "lock-previous"),
        (format!("{MOOD}InputVariable: luck\n range: 0 1\n term: a Ramp 0 1"), "no input `luck`"),
    ] {
        let (result, same, _) = reload(&text);
        let error = result.unwrap_err();
        assert!(same && error.contains("mood.fll") && error.contains(cause), "{error}");
    }
    let (result, same, plain) = reload(&format!("\u{feff}{}", MOOD.replace('\n', "\r\n\r\n")));
    assert!(result.is_ok() && same);
    let (result, _, cosy) = reload(&MOOD.replace("packed then sad", "packed then happy"));
    assert!(result.is_ok() && (cosy - plain - 0.25).abs() < 1e-6);
}
