//! `breed` and `trial`.

use std::fs;

use crate::run;

const SMALL: &str =
    "--opponents 2 --population 4 --matches 1 --set rounds=1 --set round_seconds=15";

#[test]
fn a_breeding_goes_on_from_its_checkpoint_to_the_same_roster_which_can_be_played() {
    let folder = tempfile::tempdir().unwrap();
    let breed = |more: &str| run(folder.path(), &format!("breed {SMALL} --goal 1 {more}")).unwrap();
    let read = |name: &str| fs::read_to_string(folder.path().join(name)).unwrap();
    breed("--generations 3 --out straight");
    fs::write(
        folder.path().join("roster.toml.checkpoint"),
        include_str!("../fixtures/checkpoint-v1.json"),
    )
    .unwrap();
    assert_eq!(breed("--generations 3 --out roster.toml")["generations"], 3);
    assert_eq!(read("straight"), read("roster.toml"));
    assert_eq!(read("straight.checkpoint"), read("roster.toml.checkpoint"));
    let version_2 = include_str!("../fixtures/checkpoint-v2.json");
    fs::write(folder.path().join("halves.checkpoint"), version_2).unwrap();
    breed("--generations 2 --out halves");
    breed("--generations 3 --out halves");
    assert_eq!(read("straight.checkpoint"), read("halves.checkpoint"));
    assert!(read("straight.svg").contains("Family 2"));
    let played = run(folder.path(), "sim --assets . --set opponent=thistle --ticks 100").unwrap();
    assert_eq!(played["stats"]["opponent_name"], "Thistle");
    breed("--generations 3 --seed 2 --out roster.toml");
    assert_ne!(read("straight"), read("roster.toml"));
}

#[test]
fn it_stops_at_the_goal() {
    let folder = tempfile::tempdir().unwrap();
    let report = run(folder.path(), &format!("breed {SMALL} --goal 0 --out r")).unwrap();
    assert!(report["generations"].as_u64().unwrap() < 5);
}

#[test]
fn a_checkpoint_that_is_damaged_or_of_another_unfinished_run_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let (path, good) =
        (folder.path().join("r.checkpoint"), include_str!("../fixtures/checkpoint-v1.json"));
    for (text, cause) in [(&good[..500], "damaged"), (good, "other arguments")] {
        fs::write(&path, text).unwrap();
        let error = run(folder.path(), &format!("breed {SMALL} --seed 9 --out r")).unwrap_err();
        assert!(error.contains(cause), "{error}");
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
}

#[test]
fn a_trial_gives_each_figure_inside_its_interval() {
    let report = run(".".as_ref(), "trial --matches 5 --set rounds=2").unwrap();
    let wins = ["bred_vs_random", "bred_vs_default"].map(|key| ("win_rate", key));
    let hits = ["blind", "suspicious", "learning"].map(|key| ("traps_hit", key));
    for (group, key) in wins.into_iter().chain(hits) {
        let interval = &report["intervals"][group][key];
        let figures =
            [&interval[0], &report[group][key], &interval[1]].map(|x| x.as_f64().unwrap());
        assert!(figures[0] <= figures[1] + 1e-9 && figures[1] <= figures[2] + 1e-9, "{key}");
    }
    assert!(report["traps_hit"]["learning"].as_f64() < report["traps_hit"]["blind"].as_f64());
}
