//! The `tune` example, on programs written for `sh`.

use std::fs;
use std::path::Path;
use std::process::Command;

/// Answers with the size of the first number.
const SIZE: &str = "while read x y; do echo ${x#-}; done";

/// What `tune` printed if it succeeded, or else what it complained of.
fn tune(folder: &Path, options: &str, script: &str) -> Result<String, String> {
    let genes = if options.contains("--space") { "" } else { "--dims 2 --min -3 --max 5e0 " };
    let program =
        std::env::current_exe().unwrap().parent().unwrap().with_file_name("examples/tune");
    let output = Command::new(program)
        .current_dir(folder)
        .args(format!("{genes}--seed 4 {options} -- sh -c").split(' '))
        .arg(script)
        .output()
        .expect("`cargo test` builds the example, unless it is given `--test`");
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(!err.contains("panicked") && out.is_empty() != output.status.success(), "{err}");
    if output.status.success() { Ok(out) } else { Err(err) }
}

#[test]
fn it_minimises_a_program_that_starts_once_and_is_asked_exactly_the_budget() {
    for options in ["--algo ga", "--algo cmaes", "--algo ga --noisy", "--algo cmaes --noisy"] {
        let folder = tempfile::tempdir().unwrap();
        let script = "exec 3>asked; while read x y; do echo >&3; echo ${x#-}; done";
        let out = tune(folder.path(), &format!("{options} --evals 1234"), script).unwrap();
        let report: serde_json::Value = serde_json::from_str(&out).unwrap();
        let gene = report["genome"][0].as_f64().unwrap();
        let fitness = report["fitness"].as_f64().unwrap();
        assert!(fitness < 0.02 && (fitness - gene.abs()).abs() < 1e-12, "{options}: {out}");
        assert_eq!(fs::read(folder.path().join("asked")).unwrap().len(), 1234);
    }
}

#[test]
fn a_byte_order_mark_crlf_and_other_spacing_change_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let script = r"printf '\357\273\277'; while read x y; do printf ' \t%s \r\n\r\n' ${x#-}; done";
    let [plain, spaced] =
        [SIZE, script].map(|script| tune(folder.path(), "--algo ga --evals 300", script));
    assert_eq!(plain.unwrap(), spaced.unwrap());
}

#[test]
fn when_the_program_dies_or_prints_nonsense_it_says_so_and_the_checkpoint_is_intact() {
    let failures = [
        ("exit 3", "ended without answering (exit status: 3)"),
        ("kill -9 $$", "ended without answering (signal: 9"),
        ("echo banana", "printed \"banana\", which is not one number"),
        ("echo 1,5", "printed \"1,5\", which is not one number"),
        ("echo 1 2", "printed \"1 2\", which is not one number"),
        ("printf '%05000d\\n' 1", "a line of over 4096 bytes"),
    ];
    for (index, (failure, message)) in failures.into_iter().enumerate() {
        let folder = tempfile::tempdir().unwrap();
        let options = ["--algo ga --evals 400", "--algo cmaes --noisy --evals 400"][index % 2];
        let saving = format!("{options} --checkpoint saved");
        let script =
            format!("for n in $(seq 157); do read x y; echo ${{x#-}}; done; read x; {failure}");
        let complaint = tune(folder.path(), &saving, &script).unwrap_err();
        assert!(complaint.contains(message) && complaint.contains("after 157 eval"), "{complaint}");

        // It needs just the rest of the budget, and after that no program at all.
        let rest = "for n in $(seq 243); do read x y; echo ${x#-}; done";
        let expected = tune(folder.path(), options, SIZE).unwrap();
        assert_eq!(tune(folder.path(), &saving, rest).unwrap(), expected);
        assert_eq!(tune(folder.path(), &saving, "exit 1").unwrap(), expected);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}

#[test]
fn a_foreign_or_damaged_checkpoint_is_refused_and_left_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let good = include_str!("../fixtures/cmaes-v1.tune");
    let path = folder.path().join("saved");
    let options = "--algo cmaes --evals 200 --checkpoint saved";
    for (text, options, cause) in [
        ("my notes\n", options, "not a checkpoint"),
        ("", options, "empty"),
        (&good[..good.len() / 2], options, "damaged"),
        (&good.replace("\"seed\":4", "\"seed\":5"), options, "damaged"),
        (&good.replacen(" 1 ", " 4 ", 1), options, "format 4"),
        (good, &options.replace("cmaes", "ga"), "another search: --algo cmaes --dims 2"),
        (good, &options.replace("200", "10"), "--evals is too low"),
    ] {
        fs::write(&path, text).unwrap();
        let complaint = tune(folder.path(), options, SIZE).unwrap_err();
        assert!(complaint.contains(cause), "{complaint}");
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
    // The fixture stopped at 20 evaluations, and goes on to a larger budget.
    fs::write(&path, format!("\u{feff}{}", good.replace('\n', "\r\n"))).unwrap();
    let rest = "for n in $(seq 180); do read x y; echo ${x#-}; done";
    let resumed = tune(folder.path(), options, rest).unwrap();
    assert!(json(&resumed)["fitness"].as_f64().unwrap() < 0.01, "{resumed}");
    fs::write(&path, include_str!("../fixtures/cmaes-v2.tune")).unwrap();
    assert_eq!(tune(folder.path(), options, rest).unwrap(), resumed);
    fs::write(&path, include_str!("../fixtures/cmaes-v3.tune")).unwrap();
    assert!(json(&tune(folder.path(), options, rest).unwrap())["fitness"].as_f64().unwrap() < 0.01);
}

#[test]
fn a_program_that_never_scores_or_says_too_much_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    for (script, cause) in [
        ("while read x; do echo nan; done", "no candidate has a usable score"),
        ("while read x; do echo 1; echo 2; done", "unasked"),
    ] {
        let complaint = tune(folder.path(), "--algo ga --evals 500", script).unwrap_err();
        assert!(complaint.contains(cause), "{complaint}");
    }
}

fn json(text: &str) -> serde_json::Value {
    serde_json::from_str(text).unwrap()
}

const SPACE: &str = r#"[[gene]]
name = "speed"
type = "real"
min = 0.01
max = 100
log = true

[[gene]]
name = "guards"
type = "integer"
min = -9
max = 9

[[gene]]
name = "armour"
type = "choice"
options = ["none", "leather", "plate"]
"#;

fn with_space(text: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("space"), text).unwrap();
    folder
}

#[test]
fn named_genes_come_from_a_file_and_any_number_of_jobs_gives_the_same_result() {
    let script = "echo >>starts; while read s g a; do echo $(( ${#a} - (g - 4) * (g - 4) )); done";
    for algo in ["ga", "cmaes", "diagonal --noisy"] {
        let options = format!("--algo {algo} --space space --objectives points:max --evals 600");
        let plain = tune(with_space(SPACE).path(), &options, script).unwrap();
        assert!(plain.contains(r#","guards":4,"armour":"leather"},"fitness":7.0"#), "{plain}");
        let folder =
            with_space(&format!("\u{feff}{}", SPACE.replace('\n', "\r\n").replace("real", "Real")));
        assert_eq!(tune(folder.path(), &format!("{options} --jobs 3"), script).unwrap(), plain);
        assert_eq!(fs::read(folder.path().join("starts")).unwrap().len(), 3);
    }
}

#[test]
fn a_front_obeys_its_constraint_and_survives_the_death_of_one_job() {
    let folder = with_space(SPACE);
    let answer = "echo $g $((g * g)) $((g - 3))";
    let script = format!("while read s g a; do {answer}; done");
    let options =
        "--algo nsga2 --space space --objectives threat:max,cost --constraints 1 --evals 500";
    let out = tune(folder.path(), options, &script).unwrap();
    let report = json(&out);
    let points = report["front"].as_array().unwrap().iter();
    let front = Vec::from_iter(points.map(|point| point["objectives"]["cost"].as_f64().unwrap()));
    assert_eq!(front, [9.0, 4.0, 1.0, 0.0]);

    let saving = format!("{options} --jobs 2 --checkpoint saved");
    let dying = format!("for n in $(seq 120); do read s g a || exit; {answer}; done");
    assert!(tune(folder.path(), &saving, &dying).unwrap_err().contains("without answering"));
    assert_eq!(tune(folder.path(), &saving, &script).unwrap(), out);

    fs::write(folder.path().join("space"), SPACE.replace("max = 9", "max = 8")).unwrap();
    assert!(tune(folder.path(), &saving, &script).unwrap_err().contains("other genes"));
    assert!(
        tune(folder.path(), options, "read x; echo 1 2").unwrap_err().contains("not 3 numbers")
    );
    assert!(
        tune(folder.path(), &options.replace("nsga2", "ga"), "")
            .unwrap_err()
            .contains("need --algo")
    );
}

#[test]
fn a_mistake_in_the_space_file_gives_its_line_and_cause() {
    for (right, wrong, message) in [
        ("min = 0.01", "min = 0", "line 1, column 1: gene `speed`: has a log scale"),
        ("min = 0.01", "min = 0,01", "line 4, column 8"),
        ("log =", "logg =", "line 6, column 1: unknown field `logg`"),
        ("max = 9", "max = 9.5", "line 8, column 1: gene `guards` is an integer"),
        ("max = 9\n", "", "needs `min` and `max`"),
        ("integer", "int", "use real, integer or choice"),
        ("leather", "boiled leather", "must be one word"),
        ("guards", "speed", "gene `speed`: is declared twice"),
    ] {
        let folder = with_space(&SPACE.replace(right, wrong));
        let complaint = tune(folder.path(), "--algo ga --space space --evals 9", "").unwrap_err();
        assert!(complaint.contains(message), "{complaint}");
    }
}
