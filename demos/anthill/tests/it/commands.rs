//! The command line: saves, settings, reports and experiments.

use std::fs;
use std::path::Path;
use std::process::Command;

use anthill::{Anthill, AnthillView};
use runner::{Simulation, Storage};
use serde_json::Value;
use shell::View;

/// The JSON that the program prints, or its message if it fails. It gets `threads` threads.
fn run_on(threads: &str, folder: &Path, arguments: &str) -> Result<Value, String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_anthill"));
    command
        .args(arguments.split_whitespace())
        .current_dir(folder)
        .env("RAYON_NUM_THREADS", threads);
    let output = command.output().unwrap();
    let errors = String::from_utf8(output.stderr).unwrap();
    assert!(!errors.contains("panicked"), "{errors}");
    output
        .status
        .success()
        .then(|| serde_json::from_slice(&output.stdout).unwrap_or_default())
        .ok_or(errors)
}

fn run(folder: &Path, arguments: &str) -> Result<Value, String> {
    run_on("1", folder, arguments)
}

#[test]
fn a_saved_game_goes_on_as_an_unsaved_one() {
    let folder = tempfile::tempdir().unwrap();
    let sim = |more: &str| run(folder.path(), &format!("sim {more}")).unwrap();
    let options = "--seed 5 --set teams=basic,cooperative,advanced --set ants=6";
    sim(&format!("{options} --ticks 1001 --save s"));
    let resumed = sim("--load s --ticks 999");
    assert_eq!(resumed, sim(&format!("{options} --ticks 2000")));
    assert_eq!(resumed["ticks"], 2000);

    run(folder.path(), "report s --out r").unwrap();
    let read = |name: &str| fs::read_to_string(folder.path().join("r").join(name)).unwrap();
    // Eleven samples for each team, and the last tick.
    assert_eq!(read("history.csv").lines().count(), 1 + 3 * 12);
    assert!(read("history.csv").lines().last().unwrap().starts_with("Yellow,50.05,"));
    assert!(read("uncollected.svg").contains("Water"));
    assert!(
        read("army.svg").contains("cooperative")
            && read("game.log").contains("Yellow (advanced): score")
    );
}

#[test]
fn a_damaged_state_is_refused() {
    let damages: [fn(&mut Anthill); 7] = [
        |game| game.world.ants[0].team = 7,
        |game| game.world.ants[0].position.x = f32::NAN,
        |game| game.world.ants.swap(0, 1),
        |game| game.world.fields[0].units += 1,
        |game| game.world.settings.field_seconds = 0,
        |game| game.minds.swap(0, 1),
        |game| {
            game.world.ants.pop();
            game.world.teams[1].army = 0;
        },
    ];
    for damage in damages {
        let mut game = crate::yard("");
        damage(&mut game);
        assert!(game.restore().is_err());
    }
}

#[test]
fn a_version_1_set_up_is_recalled_unless_another_was_asked_for() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("set-up"), include_bytes!("../fixtures/set-up-v1.save")).unwrap();
    for (sets, teams) in [("", 3), ("ants=5", 2)] {
        let mut game = crate::open(sets, &[]).unwrap();
        AnthillView::recall(&mut game, &Storage::at(folder.path())).unwrap();
        assert_eq!(game.world.teams.len(), teams);
    }
}

#[test]
fn bad_settings_are_refused_by_name() {
    let cases = [
        ("teams=basic,clever", "there is no AI `clever`; the AIs are: advanced, basic, blank"),
        ("teams=basic,basic,basic,basic,basic", "`teams` names 5 AIs"),
        ("ants=0", "`ants` is 0"),
        ("ants=1,2,3", "one for each of the 2 teams"),
        ("ants=many", "`ants` holds `many`"),
        ("ants=5000 map=arena", "has room for"),
        ("alliances=1", "`alliances` must be empty"),
        ("map=moon", "there is no map `moon`; the maps are: arena"),
        ("map=yard teams=basic,basic,basic,basic", "the map has room for 3"),
        ("field_chance=nan", "`field_chance` is NaN"),
        ("field_most=1", "`field_most` is 1"),
    ];
    for (sets, expected) in cases {
        let error = format!("{:#}", crate::open(sets, &[]).unwrap_err());
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn an_experiment_resumes_and_does_not_depend_on_the_threads() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir_all(folder.path().join("ais/=still")).unwrap();
    for role in ["ant", "anthill"] {
        fs::write(folder.path().join(format!("ais/=still/{role}.asl")), "").unwrap();
    }
    let experiment = |threads: &str, out: &str| {
        let arguments =
            "experiment deathmatch --assets . --ais =still,basic --equal-starts --runs 1 --out";
        let summary = run_on(threads, folder.path(), &format!("{arguments} {out}")).unwrap();
        (summary, fs::read_to_string(folder.path().join(out).join("deathmatch.csv")).unwrap())
    };
    let (record, whole) = (folder.path().join("a/deathmatch.jsonl"), experiment("1", "a"));
    assert_eq!((&whole.0["games"], whole.1.lines().count()), (&9.into(), 19));
    assert!(whole.1.contains(",'=still,"), "a name must not become a formula");
    let pair = "basic_vs_=still";
    assert!(
        whole.0["win_rate"][pair].as_f64() > whole.0["intervals"]["win_rate"][pair]["low"].as_f64()
    );

    let text = fs::read_to_string(&record).unwrap();
    fs::write(&record, &text[..text.len() / 2]).unwrap();
    assert_eq!(experiment("3", "a"), whole);
    // A blank first line, nine games, and the line that was cut short: none was played twice.
    assert_eq!(fs::read_to_string(&record).unwrap().lines().count(), 11);
}
