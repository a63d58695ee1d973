//! The `navigate` example, run as a program.

use std::path::Path;
use std::process::Command;

const SCENE: &str = r#"{"dt": 0.033, "steps": 300,
 "map": {"grid": ["..#..", ".4...", "..#.."]},
 "agents": [{"position": [0.5, 0.5], "radius": 0.4, "max_speed": 4, "goal": [4.5, 2.5]},
            {"position": [0.5, 2.5], "radius": 0.4, "max_speed": 4, "chase": 0}],
 "links": [{"from": [1.5, 2.5], "to": [3.5, 2.5], "cost": 1}],
 "edits": [{"step": 45, "solid": true, "box": [2, 1, 3, 2]}]}"#;
const GRID: &str = r#""grid": ["..#..", ".4...", "..#.."]"#;
const POLYGONS: &str = r#""boundary": [[0, 0], [5, 0], [5, 3], [0, 3]],
 "obstacles": [[[2, 0], [3, 0], [3, 1], [2, 1]], [[2, 2], [3, 2], [3, 3], [2, 3]]]"#;

/// What it printed if it succeeded, or else its complaint. Each test has its own `file`.
fn navigate(file: &str, scene: &str) -> Result<String, String> {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(file);
    std::fs::write(&path, scene).unwrap();
    let tests = std::env::current_exe().unwrap();
    let output = Command::new(tests.parent().unwrap().with_file_name("examples/navigate"))
        .arg(path)
        .output()
        .expect("`cargo test` builds the example, unless it is given `--test`");
    let text = |bytes| String::from_utf8(bytes).unwrap();
    match output.status.code() {
        Some(0) => Ok(text(output.stdout)),
        Some(1) if output.stdout.is_empty() => Err(text(output.stderr)),
        _ => panic!("{}", text(output.stderr)),
    }
}

#[test]
fn both_agents_get_across_on_either_kind_of_map_however_the_file_is_saved() {
    for scene in [SCENE.into(), SCENE.replace(GRID, POLYGONS), SCENE.replace("45", "0")] {
        let printed = navigate("navigate.json", &scene).unwrap();
        let last: Vec<f32> =
            printed.lines().last().unwrap().split(' ').flat_map(str::parse).collect();
        assert_eq!(printed.lines().count(), 300);
        assert!(
            (last[0] - 4.5).abs() < 0.1 && (last[1] - 2.5).abs() < 0.1 && last[2] > 3.0,
            "{last:?}"
        );
        let spaced = format!("\u{feff}\r\n{}\r\n", scene.replace('\n', "\r\n").replace(' ', "\t"));
        assert_eq!(navigate("navigate.json", &spaced), Ok(printed));
    }
}

#[test]
fn a_mistake_is_named_with_its_file() {
    for (from, to, expected) in [
        ("0.033", "0", "dt is 0"),
        (".4...", ".x...", "row 1 has 'x'"),
        (".4...", ".4..", "row 1 has 4 cells"),
        ("\"chase\": 0", "\"chase\": 2", "cannot chase agent 2"),
        ("\"goal\"", "\"gaol\"", "unknown field `gaol`"),
        ("\"links\"", "\"Links\"", "`Links` is not known"),
        ("true", "false", "no earlier edit made that box"),
    ] {
        let error = navigate("navigate-wrong.json", &SCENE.replace(from, to)).unwrap_err();
        assert!(error.contains("navigate-wrong.json: ") && error.contains(expected), "{error}");
    }
}
