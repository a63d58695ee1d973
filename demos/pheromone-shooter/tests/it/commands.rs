//! The command line, saves, settings and maps.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

const MAP: &str = "type octile\nheight 4\nwidth 8\nmap\n.@......\n@@..@@..\n@@......\n@@@@@@@@\n";

/// The JSON that the program prints, or its message if it fails.
fn run(folder: &Path, arguments: &str) -> Result<Value, String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_pheromone-shooter"));
    let output = command
        .args(arguments.split_whitespace())
        .current_dir(folder)
        .env_remove("DISPLAY")
        .output()
        .unwrap();
    let errors = String::from_utf8(output.stderr).unwrap();
    assert!(!errors.contains("panicked"), "{errors}");
    if !output.status.success() {
        assert!(output.stdout.is_empty());
        return Err(errors);
    }
    assert!(errors.lines().last().unwrap().starts_with("mean_tick_ms="));
    Ok(serde_json::from_slice(&output.stdout).unwrap())
}

#[test]
fn a_saved_game_goes_on_as_an_unsaved_one() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.map"), MAP).unwrap();
    fs::create_dir(folder.path().join("mod")).unwrap();
    fs::write(folder.path().join("mod/alien.ron"), "[(name: Attack)]").unwrap();
    for options in
        ["", "--seed 7 --bot lap --set mark_seconds=inf", "--map a.map --bot lap --assets mod"]
    {
        let sim = |more: &str| run(folder.path(), &format!("sim {more}")).unwrap();
        sim(&format!("{options} --ticks 1000 --save s"));
        let resumed = sim("--load s --ticks 1000");
        assert_eq!(resumed, sim(&format!("{options} --ticks 2000")));
        assert_eq!((&resumed["ticks"], &resumed["outcome"]), (&2000.into(), &"running".into()));
    }
}

/// The game in a save, as plain data.
fn contents(save: &[u8]) -> serde_json::Value {
    let start = save.iter().position(|&byte| byte == b'\n').unwrap() + 1;
    ciborium::from_reader(&save[start..]).unwrap()
}

#[test]
fn a_version_1_save_opens_whole() {
    let folder = tempfile::tempdir().unwrap();
    let fixture = include_bytes!("../fixtures/v1.save");
    fs::write(folder.path().join("old"), fixture).unwrap();
    run(folder.path(), "sim --load old --ticks 0 --save new").unwrap();
    let mut new = contents(&fs::read(folder.path().join("new")).unwrap());
    for tour in new["bot"][1].as_object_mut().unwrap().values_mut() {
        tour.as_object_mut().unwrap().retain(|key, _| key != "path" && key != "follower");
    }
    assert_eq!(new, contents(fixture));

    run(folder.path(), "sim --load old --ticks 30 --save new").unwrap();
    let later = contents(&fs::read(folder.path().join("new")).unwrap());
    assert_ne!(later["sim"]["player"]["position"], new["sim"]["player"]["position"]);
}

#[test]
fn a_version_2_save_opens_whole() {
    let folder = tempfile::tempdir().unwrap();
    let fixture = include_bytes!("../fixtures/v2.save");
    fs::write(folder.path().join("old"), fixture).unwrap();
    run(folder.path(), "sim --load old --ticks 0 --save new").unwrap();
    assert_eq!(fs::read(folder.path().join("new")).unwrap(), fixture);
    assert_eq!(
        run(folder.path(), "sim --load old --ticks 300").unwrap()["hash"],
        "8d20ea1f7dc74a83"
    );
}

#[test]
fn a_version_1_best_score_is_kept_until_a_person_beats_it() {
    use pheromone_shooter::{Shooter, ShooterView};
    use shell::View;
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("best-score"), include_bytes!("../fixtures/best-score-v1.save"))
        .unwrap();
    let storage = runner::Storage::at(folder.path());
    let mut game: Shooter = crate::rules::game(&[]);
    let mut best = |score, counts| {
        game.score = score;
        ShooterView::records(&game, &storage, counts)
            .unwrap()
            .rsplit(' ')
            .next()
            .unwrap()
            .to_owned()
    };
    assert_eq!(
        [best(10, true), best(9999, false), best(9999, true), best(0, false)],
        ["1234", "1234", "9999", "9999"]
    );
}

#[test]
fn a_bad_save_is_a_clear_error_and_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let good = include_bytes!("../fixtures/v1.save");
    let with_header =
        |header: &str| [header.as_bytes(), &good["game-ai pheromone-shooter 1".len()..]].concat();
    let mut flipped = good.to_vec();
    flipped[900] ^= 1;
    for (bytes, cause) in [
        (good[..good.len() / 2].to_vec(), "damaged or cut short"),
        (flipped, "damaged"),
        (vec![], "not a pheromone-shooter file"),
        (MAP.into(), "not a pheromone-shooter file"),
        (with_header("game-ai anthill 1"), "belongs to anthill"),
        (with_header("game-ai pheromone-shooter 3"), "newer version"),
    ] {
        fs::write(folder.path().join("s"), &bytes).unwrap();
        let error = run(folder.path(), "sim --load s --save s").unwrap_err();
        assert!(error.contains(cause) && error.lines().count() == 1, "{error}");
        assert_eq!(fs::read(folder.path().join("s")).unwrap(), bytes);
    }
}

#[test]
fn bad_options_name_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("walls.map"), MAP.replace('.', "@")).unwrap();
    fs::write(folder.path().join("settings.toml"), "aliens = 3\n\nbight = 2\n").unwrap();
    run(folder.path(), "sim --ticks 1 --save s").unwrap();
    for (arguments, cause) in [
        ("sim --set speed=3", "the settings are: alien_speed, aliens,"),
        ("sim --set aliens", "KEY=VALUE"),
        ("sim --set aliens=-1", "--set aliens=-1"),
        ("sim --set aliens=2000000000", "`aliens` is 2000000000"),
        ("sim --set view_radius=nan", "`view_radius` is NaN"),
        ("sim --set signals=green", "`none`, `blue`, `red`, `all`"),
        ("sim --bot nobody", "the bots are: fighter, lap"),
        ("sim --map walls.map", "no open cell"),
        ("sim --map missing.map", "cannot read missing.map"),
        ("sim --assets .", "settings.toml:3:1: there is no setting `bight`"),
        ("sim --load s --set aliens=5", "began with 60"),
        ("sim --load s --seed 2", "began with 1"),
        ("sim --ticks 0 --save no/such/folder", "cannot write"),
        #[cfg(target_os = "linux")]
        ("", "`pheromone-shooter sim`"),
    ] {
        let error = run(folder.path(), arguments).unwrap_err();
        assert!(error.contains(cause), "{arguments}: {error}");
    }
}

#[test]
fn files_as_people_save_them_give_the_same_game() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    write("clean.map", MAP);
    let clean =
        run(folder.path(), "sim --ticks 50 --map clean.map --set aliens=5 --set signals=red")
            .unwrap();
    let windows = |text: &str| format!("\u{feff}{}\r\n", text.replace('\n', "\r\n"));
    write("saved.map", &windows(MAP));
    write("Settings.toml", &windows("Aliens=5\n\nSIGNALS =  \"Red\"\n"));
    write("alien.ron", &windows(include_str!("../../assets/alien.ron")));
    assert_eq!(run(folder.path(), "sim --ticks 50 --map saved.map --assets .").unwrap(), clean);
}
