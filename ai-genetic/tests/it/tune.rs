//! The `tune` example, on programs written for `sh`.

use std::fs;
use std::path::Path;
use std::process::Command;

/// Answers with the size of the first number.
const SIZE: &str = "while read x y; do echo ${x#-}; done";

/// What `tune` printed if it succeeded, or else what it complained of.
fn tune(folder: &Path, options: &str, script: &str) -> Result<String, String> {
    let program =
        std::env::current_exe().unwrap().parent().unwrap().with_file_name("examples/tune");
    let output = Command::new(program)
        .current_dir(folder)
        .args(format!("--dims 2 --min -3 --max 5e0 --seed 4 {options} -- sh -c").split(' '))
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
        let (gene, fitness) =
            (report["genome"][0].as_f64().unwrap(), report["fitness"].as_f64().unwrap());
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
    let (folder, good) = (tempfile::tempdir().unwrap(), include_str!("../fixtures/cmaes-v1.tune"));
    let (path, options) =
        (folder.path().join("saved"), "--algo cmaes --evals 200 --checkpoint saved");
    for (text, options, cause) in [
        ("my notes\n", options, "not a checkpoint"),
        ("", options, "empty"),
        (&good[..good.len() / 2], options, "damaged"),
        (&good.replace("\"seed\":4", "\"seed\":5"), options, "damaged"),
        (&good.replacen(" 1 ", " 3 ", 1), options, "format 3"),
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
    let fresh = tune(folder.path(), "--algo cmaes --evals 200 --checkpoint fresh", SIZE).unwrap();
    assert_eq!(tune(folder.path(), options, SIZE).unwrap(), fresh);
    assert_eq!(fs::read(&path).unwrap(), fs::read(folder.path().join("fresh")).unwrap());
    fs::write(&path, include_str!("../fixtures/cmaes-v2.tune")).unwrap();
    assert_eq!(tune(folder.path(), options, SIZE).unwrap(), fresh);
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
