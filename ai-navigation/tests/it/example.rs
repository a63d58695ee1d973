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

/// Two floors, one above the other, with the faces and indices that exporters write.
const FLOORS: &str = "mtllib missing.mtl\no ground\nv 0 0 0\nv 0 0 8\nv 8 0 8\nv 8 0 0\nvn 0 1 0
f 1//1 2//1 3//1 4//1\no upper\nv 0 3 0\nv 0 3 8\nv 8 3 8\nv 8 3 0\nf -4 -3 -2 -1\n";
const ON_MESH: &str = r#"{"dt": 0.033, "steps": 300,
 "map": {"obj": "FILE", "cell_size": 0.2, "cell_height": 0.1, "height": 1.8, "radius": 0.4,
         "climb": 0.4, "slope": 45},
 "agents": [{"position": [1, 0, 1], "radius": 0.4, "max_speed": 4, "goal": [1, 3, 1]},
            {"position": [1, 0, 6], "radius": 0.5, "max_speed": 4, "chase": 0}],
 "links": [{"from": [7, 0, 4], "to": [7, 3, 4], "cost": 3}],
 "edits": [{"step": 5, "solid": true, "box": [3, 3, 0, 4, 5, 5]}]}"#;

fn on_mesh(name: &str, level: &str, scene: &str) -> Result<String, String> {
    let file = format!("{name}.obj");
    std::fs::write(Path::new(env!("CARGO_TARGET_TMPDIR")).join(&file), level).unwrap();
    navigate(&format!("{name}.json"), &scene.replace("FILE", &file))
}

#[test]
fn both_agents_get_upstairs_in_an_obj_level_however_it_is_saved() {
    let printed = on_mesh("floors", FLOORS, ON_MESH).unwrap();
    let parse = |line: &str| Vec::from_iter(line.split(' ').flat_map(str::parse::<f32>));
    let last = parse(printed.lines().last().unwrap());
    assert_eq!(last.len(), 6);
    assert!(
        (last[0] - 1.0).abs() + (last[1] - 3.0).abs() + (last[2] - 1.0).abs() < 0.3,
        "{last:?}"
    );
    assert!(last[3] < 3.0 && last[4] > 2.8, "{last:?}");
    assert!(printed.lines().map(parse).any(|at| at[1] > 2.8 && at[2] > 5.3), "round the box");

    let windows = format!("\u{feff}{}", FLOORS.replace("mtllib missing.mtl\no ground\n", ""));
    assert_eq!(on_mesh("floors", &windows.replace('\n', "\r\n\r\n"), ON_MESH), Ok(printed));
}

#[test]
fn a_mistake_in_a_3d_scene_is_named() {
    for (from, to, expected) in [
        ("[1, 0, 1]", "[1, 1]", "agent 0: a point on this map has 3 coordinates"),
        ("3, 3, 0, 4, 5, 5", "3, 0, 4, 5", "a box on this map has 6 numbers"),
        ("\"slope\"", "\"slop\"", "unknown field `slop`"),
        ("\"climb\": 0.4", "\"climb\": -1", "climb"),
        ("FILE", "absent.obj", "absent.obj"),
    ] {
        let error = on_mesh("wrong", FLOORS, &ON_MESH.replace(from, to)).unwrap_err();
        assert!(error.contains(expected), "{error}");
    }
}
