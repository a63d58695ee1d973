//! The command line, and the colony's saves, settings and files.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

/// The JSON that the program prints, or its message if it fails.
fn lab(folder: &Path, arguments: &str) -> Result<Value, String> {
    let mut lab = Command::new(env!("CARGO_BIN_EXE_lab"));
    let output = lab.args(arguments.split(' ')).current_dir(folder).env_remove("DISPLAY").output();
    let output = output.unwrap();
    serde_json::from_slice(&output.stdout).map_err(|_| {
        assert_eq!(output.status.code(), Some(1));
        String::from_utf8(output.stderr).unwrap()
    })
}

#[test]
fn a_saved_colony_keeps_its_map_rules_and_bot() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, row) = (folder.path(), format!("{0}@{0}\n", ".".repeat(15)));
    let map =
        format!("type octile\nheight 21\nwidth 31\nmap\n{}{}\n", row.repeat(20), ".".repeat(31));
    fs::write(folder.join("a.map"), map).unwrap();
    fs::create_dir(folder.join("lazy")).unwrap();
    fs::write(folder.join("lazy/jobs.ron"), "(actions: [(name: Rest)])").unwrap();
    for (options, works) in [("--map a.map --seed 4", true), ("--set size=64 --assets lazy", false)]
    {
        let sim = |more: &str| lab(folder, &format!("sim --set units=20 {more}")).unwrap();
        sim(&format!("{options} --ticks 1000 --save s"));
        let resumed = sim("--load s --ticks 1000");
        assert_eq!(resumed, sim(&format!("{options} --ticks 2000")));
        assert_eq!(resumed["stats"]["deliveries"] != 0, works);
    }
}

#[test]
fn a_mistake_is_named() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("tasks.ron"), "[(name: Walk)]").unwrap();
    fs::write(folder.path().join("a.map"), "type octile\nheight 1\nwidth 2\nmap\n@@\n").unwrap();
    for (arguments, cause) in [
        ("sim --set units=0", "`units` is 0"),
        ("sim --set size=5000", "`size` is 5000"),
        ("sim --set speed=nan", "`speed` is NaN"),
        ("sim --set size=64", "has room for"),
        ("sim --map a.map", "has room for 0"),
        ("sim --assets .", "tasks.ron: the task Fetch is missing"),
        ("fuzzy --seed 2", "only the colony"),
        ("colony --set size=64 --set units=9", "`lab sim` plays without one"),
    ] {
        let message = lab(folder.path(), arguments).unwrap_err();
        assert!(message.contains(cause), "{arguments}: {message}");
    }
}
