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
    breed("--generations 1 --out roster.toml");
    assert_eq!(breed("--generations 3 --out roster.toml")["generations"], 3);
    assert_eq!(read("straight"), read("roster.toml"));
    assert_eq!(read("straight.checkpoint"), read("roster.toml.checkpoint"));
    assert!(read("straight.svg").contains("Generation"));
    let played = run(folder.path(), "sim --assets . --set opponent=thistle --ticks 100").unwrap();
    assert_eq!(played["stats"]["opponent_name"], "Thistle");
    breed("--generations 3 --seed 2 --out other");
    assert_ne!(read("straight"), read("other"));
}

#[test]
fn no_other_arguments_destroy_a_finished_run() {
    let folder = tempfile::tempdir().unwrap();
    let breed = |more: &str| run(folder.path(), &format!("breed {SMALL} --goal 1 --out r {more}"));
    let files =
        || ["r", "r.checkpoint", "r.svg"].map(|name| fs::read(folder.path().join(name)).unwrap());
    let report = breed("--generations 2").unwrap();
    let before = files();
    for (more, cause) in [
        ("--generations 1", "it has bred 2 generations"),
        ("--generations 2 --seed 2", "other arguments"),
        ("--generations 2 --set trap_damage=1", "other arguments or rules"),
    ] {
        let error = breed(more).unwrap_err();
        assert!(error.contains(cause) && files() == before, "{error}");
    }
    assert!(breed("--generations 2").unwrap() == report && files() == before);
}

#[test]
fn checkpoints_of_every_version_go_on_with_all_their_genomes() {
    let old = [
        include_str!("../fixtures/checkpoint-v1.json"),
        include_str!("../fixtures/checkpoint-v2.json"),
    ];
    for text in old.into_iter().chain([include_str!("../fixtures/checkpoint-v3.json")]) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("r.checkpoint");
        fs::write(&path, text).unwrap();
        let breed = |n: u32| {
            run(folder.path(), &format!("breed {SMALL} --goal 1 --out r --generations {n}"))
        };
        let stored: serde_json::Value =
            serde_json::from_str(&ai_genetic::exact::quote_floats(text)).unwrap();
        let stored = &stored.as_object().unwrap().values().next().unwrap()["breeding"];
        if let Some(families) = stored["families"].as_array() {
            breed(families[0]["fitness"].as_array().unwrap().len() as u32).unwrap();
            let migrated = fs::read_to_string(&path).unwrap();
            for family in families {
                let search = family["search"].as_object().unwrap().values().next().unwrap();
                let members = search["algorithm"]["members"].as_array().unwrap();
                assert!(members.iter().all(|one| migrated.contains(&one["genome"].to_string())));
                assert_eq!(members.len(), 4);
            }
        }
        assert_eq!(breed(3).unwrap()["generations"], 3);
    }
}

#[test]
fn a_checkpoint_with_no_families_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let mut stored: serde_json::Value =
        serde_json::from_str(include_str!("../fixtures/checkpoint-v1.json")).unwrap();
    stored["V1"]["breeding"]["families"] = serde_json::json!([]);
    fs::write(folder.path().join("r.checkpoint"), stored.to_string()).unwrap();
    let error = run(folder.path(), &format!("breed {SMALL} --out r")).unwrap_err();
    assert!(error.contains("its families do not fit its plan"), "{error}");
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
