//! Rule files that version 0.1.0 got wrong, with the answers of their own tools.

use ai_fuzzy::Engine;

use crate::{assert_near, evaluator_at, fault, fault_bytes, notes, outputs};

#[test]
fn each_file_gives_its_own_tools_answer() {
    let first: &[f32] = &[0.8, 0.6, 0.2];
    let second: &[f32] = &[0.5, 0.9, 0.4];
    for (file, inputs, expected, tolerance) in [
        ("mixed-centroid.fll", &[0.05, 0.2][..], 41.348, 5e-3),
        ("no-accu.fcl", &[5.0], 7.3333, 1e-4),
        ("cosine.fcl", first, 4.4999, 1e-4),
        ("cosine.fcl", second, 0.0, 1e-6),
        ("dsigm.fcl", first, 0.0, 0.0),
        ("dsigm.fcl", second, 0.0, 0.0),
        // jFuzzyLogic sums 1,000 samples from the left end, which is off by up to half a step.
        ("gauss-no-range.fcl", first, 6.104, 0.016),
        ("gauss-no-range.fcl", second, 5.952, 0.016),
        ("cogf-accu-max.fcl", first, 5.0, 1e-5),
        ("cogf-accu-max.fcl", second, 6.0, 1e-5),
        ("log10.fcl", first, 1.9031, 1e-4),
        ("log10.fcl", second, 1.699, 1e-4),
        ("guard.fis", &[5.0], 5.661, 1e-3),
        ("stale-count.fis", &[5.0], 5.661, 1e-3),
        ("two-blocks.fcl", &[5.0], 6.0, 1e-5),
        ("arc.fll", &[5.0], 6.5359, 2e-4),
        ("semi-ellipse.fll", &[5.0], 6.4843, 2e-4),
        ("function-output.fll", &[5.0], 6.2222, 2e-4),
        ("activation-highest.fll", &[0.8], 10.0, 0.0),
        ("activation-highest.fll", &[0.5], 0.0, 0.0),
        ("centroid-integral.fis", &[0.5], 8.0556, 1e-4),
        ("or-and.fcl", &[5.0], 6.0, 1e-5),
    ] {
        println!("{file}");
        assert_near(outputs(&fault(file), inputs)[0], expected, tolerance);
    }
}

#[test]
fn each_mistake_is_named_with_its_line() {
    for (file, line, cause) in [
        ("decimal-comma.fis", 18, "decimal comma"),
        ("misspelt-key.fis", 12, "did you mean `DefuzzMethod`?"),
        ("misspelt-key.fcl", 7, "did you mean `AND`?"),
        ("latin1.fis", 15, "save the file with the encoding UTF-8"),
    ] {
        let error = Engine::read_bytes(file, &fault_bytes(file)).unwrap_err();
        assert!(error.line == line && error.cause.contains(cause), "{error}");
    }
}

#[test]
fn the_check_names_what_is_ambiguous() {
    for (file, start) in [
        ("or-and.fcl", "line 9: AND is taken before OR, as the standard says; jFuzzyLogic"),
        ("stale-count.fis", "line 7: NumRules is 3, but the file has 2"),
        ("two-blocks.fcl", "line 13: the file has 2 function blocks"),
    ] {
        let notes = notes(&fault(file));
        assert!(notes.len() == 1 && notes[0].starts_with(start), "{notes:?}");
    }
    assert!(notes(&fault("no-accu.fcl")).is_empty());
}

#[test]
fn every_function_block_is_read() {
    let engines = Engine::read_all("two.fcl", &fault_bytes("two-blocks.fcl")).unwrap();
    let found =
        engines.iter().map(|engine| (engine.model().name.as_str(), outputs(engine, &[5.0])[0]));
    assert_eq!(Vec::from_iter(found), [("guard", Some(6.0)), ("scout", Some(6.0))]);
}

#[test]
fn the_bisector_of_49_gaussian_rules_halves_the_area() {
    for file in ["gauss-bisector-max.fll", "gauss-bisector-probor.fll"] {
        let why = evaluator_at(&fault(file), &[0.31, 0.77]).explain();
        let bisector = f64::from(why.outputs[0].value.unwrap());
        let area = |from: f64, to: f64| {
            let step = (to - from) / 2000.0;
            (0..2000).map(|i| why.height(0, from + (f64::from(i) + 0.5) * step) * step).sum::<f64>()
        };
        assert!((area(0.0, bisector) / area(bisector, 1.0) - 1.0).abs() < 1e-4);
    }
}
