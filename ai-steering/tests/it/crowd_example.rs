//! The `crowd` example, run as a program.

use std::path::Path;
use std::process::Command;

use ai_steering::Point;

/// Two agents change places, and meet beside a pillar.
const SCENE: &str = r#"{"dt": 0.25, "steps": 120,
 "agents": [{"position": [-9, 1.2], "goal": [9, 1.2], "radius": 0.5, "max_speed": 1.5},
            {"position": [9, 1.2], "goal": [-9, 1.2], "radius": 0.5, "max_speed": 1.5}],
 "obstacles": [[[-1, -1], [1, -1], [1, 1], [-1, 1]]]}"#;

/// What it printed if it succeeded, or else what it complained of. Each test has its own `file`.
fn crowd(file: &str, scene: &str) -> Result<String, String> {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(file);
    std::fs::write(&path, scene).unwrap();
    let program =
        std::env::current_exe().unwrap().parent().unwrap().with_file_name("examples/crowd");
    let output = Command::new(program)
        .arg(path)
        .output()
        .expect("`cargo test` builds the example, unless it is given `--test`");
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(!err.contains("panicked") && out.is_empty() != output.status.success(), "{err}");
    if output.status.success() { Ok(out) } else { Err(err) }
}

#[test]
fn it_prints_a_line_a_step_in_which_all_arrive_and_nothing_touches() {
    let read = |line: &str| -> Vec<Point> {
        let numbers: Vec<f32> = line.split(' ').map(|word| word.parse().unwrap()).collect();
        numbers.chunks(2).map(|pair| [pair[0], pair[1]].into()).collect()
    };
    let steps: Vec<_> = crowd("crowd-walk.json", SCENE).unwrap().lines().map(read).collect();
    assert_eq!(steps.len(), 120);
    for agents in &steps {
        assert!(agents.len() == 2 && crate::closest(agents) > 0.99, "{agents:?}");
        let from_pillar = |at: &Point| at.coords.map(|part| (part.abs() - 1.0).max(0.0)).norm();
        assert!(agents.iter().all(|at| from_pillar(at) > 0.49), "{agents:?}");
    }
    for (agent, goal) in steps[119].iter().zip([[9.0, 1.2], [-9.0, 1.2]]) {
        assert!((agent - Point::from(goal)).norm() < 0.1, "{agent:?}");
    }
}

#[test]
fn a_byte_order_mark_crlf_and_other_spacing_change_nothing() {
    let spaced = format!("\u{feff}\r\n{}\r\n", SCENE.replace('\n', "\r\n").replace(' ', "\t"));
    let [plain, spaced] = [SCENE, &spaced].map(|scene| crowd("crowd-spaced.json", scene).unwrap());
    assert_eq!(plain, spaced);
}

#[test]
fn a_mistake_is_named_with_its_file() {
    for (from, to, expected) in [
        ("0.25", "0", "dt is 0"),
        ("0.5", "-1", "agent 0: "),
        ("\"goal\": [9, 1.2], ", "", "missing field `goal` at line 2"),
        ("obstacles", "obstacle", "a key `obstacle`"),
        (SCENE, "", "line 1"),
    ] {
        let error = crowd("crowd-wrong.json", &SCENE.replace(from, to)).unwrap_err();
        assert!(error.contains("crowd-wrong.json: ") && error.contains(expected), "{error}");
    }
}
