//! Rule files as people save them, and as they go wrong.

use ai_fuzzy::Engine;
use proptest::prelude::*;

use crate::{EVERYTHING, assert_near, outputs};

const FLL: (&str, &str) = ("a.fll", include_str!("../fixtures/brake.fll"));
const FIS: (&str, &str) = ("a.FIS", include_str!("../fixtures/brake.fis"));
const FCL: (&str, &str) = ("a.fcl", include_str!("../fixtures/brake.fcl"));

#[test]
fn habits_from_other_formats_get_their_own_message() {
    let start = "InputVariable: a\nrange: 0 1\nterm: low Ramp 1 0\nterm: high Ramp 0 1\n\
                 OutputVariable: b\nrange: 0 1\nterm: on Ramp 0 1\n";
    for (rest, advice) in [
        ("term: off Triangle 25, 150, 300", "separate numbers with spaces"),
        ("// note: unused", "a comment starts with `#`"),
        ("RuleBlock:\nif a is low then b is on", "expected `rule:`"),
        ("rule: if a is low then b is on", "it belongs under `RuleBlock:`"),
        ("RuleBlock:\nrule: if a is high or low then b is on", "repeat the variable"),
    ] {
        let error = Engine::read("a.fll", &format!("{start}{rest}")).unwrap_err();
        assert!(error.cause.contains(advice), "{rest}: {error}");
    }
}

#[test]
fn a_hedge_on_a_narrow_fis_output_set_has_the_right_area() {
    let root_pi = std::f32::consts::PI.sqrt();
    // Each area is the closed-form integral of the set squared (1.20) or of its square root (1.05).
    for (shape, index, area) in [
        ("'trimf',[100.25 100.5 100.75]", "1.20", 0.5 / 3.0),
        ("'trimf',[100.25 100.5 100.75]", "1.05", 1.0 / 3.0),
        ("'gaussmf',[0.1 100.5]", "1.20", 0.1 * root_pi),
        ("'gaussmf',[0.1 100.5]", "1.05", 0.2 * root_pi),
    ] {
        let text = format!(
            "[System]\n[Input1]\nName='a'\nRange=[0 1]\nMF1='all':'trapmf',[-2 -1 2 3]\n\
                 [Output1]\nName='b'\nRange=[0 1000]\nMF1='near':{shape}\n\
                 MF2='far':'trimf',[900.25 900.5 900.75]\n\
                 [Rules]\n1, {index} (1) : 1\n1, 2 (1) : 1"
        );
        let engine = Engine::read("a.fis", &text).unwrap();
        let centroid = (area * 100.5 + 0.25 * 900.5) / (area + 0.25);
        assert_near(outputs(&engine, &[0.5])[0], centroid, 0.1);
    }
}

#[test]
fn three_formats_give_one_engine_however_they_were_saved() {
    let clean = Engine::read(FLL.0, FLL.1).unwrap();
    for (file, text) in [FLL, FIS, FCL] {
        let spaced = text.replace(' ', " \t").replace('\n', " \n\n").replace("='", " = '");
        let windows = format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n"));
        for text in [
            text,
            &spaced,
            &windows,
            &text.replace('\n', "\r"),
            &text.to_uppercase(),
            &text.to_lowercase(),
        ] {
            let engine = Engine::read(file, text).unwrap();
            for inputs in [[0.0, 0.0], [35.0, 12.0], [90.0, 44.0]] {
                assert_near(
                    outputs(&engine, &inputs)[0],
                    outputs(&clean, &inputs)[0].unwrap(),
                    1e-6,
                );
            }
        }
    }
}

#[test]
fn a_mistake_gives_its_line_and_cause() {
    let (brackets, everything) = ("(".repeat(100_000), ("e", EVERYTHING));
    let mut wrong = Vec::new();
    for ((file, text), from, to, expected) in [
        (
            FLL,
            "is hard",
            "is hrad",
            "a.fll:19:58: `hrad` is not a set of `brake`; did you mean `hard`?",
        ),
        (FLL, "and gap", "and gapp", "a.fll:19:28: `gapp` is not a variable; did you mean `gap`?"),
        (
            FLL,
            "0 0 10 30",
            "0 20 10 30",
            "a.fll:8:9: set `short` of input `gap`: its corners are out of order",
        ),
        (
            FLL,
            "100 25",
            "100 nan",
            "a.fll:5:9: set `fast` of input `hız`: Gaussian cannot have NaN",
        ),
        (
            FLL,
            "0.25 0.5",
            "0,25 0,5",
            "a.fll:14:25: expected a number, not `0,25`: this looks like a decimal comma",
        ),
        (FLL, "Sigmoid", "Sigmod", "a.fll:9:14: `Sigmod` is not a shape; did you mean `Sigmoid`?"),
        (FLL, "  range: 0 1\n", "", "a.fll:10:17: output `brake`: Centroid needs a range"),
        (
            FLL,
            "term: long",
            "term: short",
            "a.fll:9:9: set `short` of input `gap`: that name is used twice",
        ),
        (
            FLL,
            "if hız is fast",
            &format!("if {brackets}"),
            "a.fll:19:77: brackets nest more than 64 deep",
        ),
        (FLL, "then brake is hard", "then gap is long", "a.fll:19:49: `gap` is an input"),
        (FLL, FLL.1, "", "a.fll:1:1: the engine: it has no output"),
        (
            everything,
            "sqrt(fan)",
            &brackets,
            "e:30:89: set `curve` of output `power`: the function nests more",
        ),
        (
            everything,
            "heat is low and",
            "noise is loud and",
            "e:18:17: output `noise`: it depends on itself, in the cycle noise → fan → noise",
        ),
        (FIS, "2 -2,", "2 -3,", "a.FIS:36:3: `gap_ahead` has no set -3"),
        (FIS, "(0.5)", "(0,5)", "a.FIS:37:9: this looks like a decimal comma"),
        (FIS, "[0 0 60 0]", "[0 0 60 5]", "a.FIS:18:22: this shape takes 3 numbers, not 4"),
        (
            FIS,
            "[0 0 60 0]",
            "[0,0,2,5]",
            "a.FIS:18:22: this shape takes 3 numbers, not 4; if a comma",
        ),
        (FIS, "[0 0 60 0]", "[0 0 60] 5", "a.FIS:18:29: a type-2 set ends in"),
        (
            FIS,
            "MF2='fast'",
            "MF3='fast'",
            "a.FIS:19:1: `MF3` is not a key of [Input1]; did you mean `MF2`?",
        ),
        (FIS, "MF2='fast'", "MF1='fast'", "a.FIS:19:1: `MF1` is given twice"),
        (
            FIS,
            "Range=[0 100]",
            "Rnage=[0 100]",
            "a.FIS:16:1: `Rnage` is not a key of [Input1]; did you mean `Range`?",
        ),
        (FIS, "NumRules=2", "NumRules 2", "a.FIS:7:1: expected `Key=value`"),
        (FLL, "Centroid 100", "Centroid 1OO", "a.fll:13:25: expected a number"),
        (FLL, "with 0.5", "with 0,5", "a.fll:20:64: this looks like a decimal comma"),
        (
            FLL,
            "0 0 60",
            "0 0 sixty",
            "a.fll:4:9: set `yavaş` of input `hız`: `sixty` is not a number or an input",
        ),
        (
            FLL,
            "RuleBlock:",
            "RuleBlock:\nactivation: Higest 1",
            "a.fll:17:13: `Higest` is not an activation method; did you mean `Highest`?",
        ),
        (FLL, "RuleBlock:", "RuleBlock:\nactivation: Highest 1 2", "a.fll:17:13: the forms are"),
        (FCL, "RULE 2 :", "RULE 2", "a.fcl:24:8: a rule begins with one label and a colon"),
        (FCL, "RULE 2 :", "RULE 2 3 :", "a.fcl:24:8: a rule begins with one label"),
        (FCL, "RULE 2 :", "RULE :", "a.fcl:24:8: a rule begins with one label"),
        (
            FCL,
            "(60, 0)",
            "(60,5, 0)",
            "a.fcl:6:29: a point is `(x, degree)`, so this looks like a decimal comma",
        ),
        (FCL, "0 0.25 0.5", "0,25 0.5", "a.fcl:15:23: this looks like a decimal comma"),
        (FCL, "(0..50)", "(0,5..50)", "a.fcl:12:14: this looks like a decimal comma"),
        (FCL, "100 25", "100 25 1", "a.fcl:7:16: GAUSS takes 2 numbers, not 3"),
        (FCL, "GAUSS", "GAUS", "a.fcl:7:16: `GAUS` is not a shape; did you mean `GAUSS`?"),
        (FCL, "ACCU : MAX;", "ACCU : MAX; ACCU : BSUM;", "a.fcl:21:15: `ACCU` is given twice"),
        (
            FIS,
            "gaussmf",
            "gausmf",
            "a.FIS:19:13: `gausmf` is not a known shape; did you mean `gaussmf`?",
        ),
        (FCL, "IS hard", "IS huge", "a.fcl:23:26: `huge` is not a set of `brake`"),
        (FCL, "END_FUNCTION_BLOCK\n", "", "a.fcl:26:1: expected `VAR_INPUT` or"),
        (FCL, "*)", "", "a.fcl:1:1: this comment is never closed"),
    ] {
        let error = Engine::read(file, &text.replace(from, to))
            .map_or_else(|error| error.to_string(), |_| "accepted".into());
        if !error.starts_with(expected) {
            wrong.push(format!("{error}\nis not\n{expected}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

#[test]
fn a_negative_output_index_is_the_complement_of_the_set() {
    let text = FIS.1.replace("2 -2, 2 (1)", "2 0, -1 (1)").replace("(0.5)", "(0)");
    // The unit square, less a triangle of area ¼ whose centroid is at ¼.
    assert_near(
        outputs(&Engine::read(FIS.0, &text).unwrap(), &[100.0, 0.0])[0],
        (0.5 - 0.0625) / 0.75,
        1e-6,
    );
}

proptest! {
    #![proptest_config(crate::seeded(4000))]

    #[test]
    fn no_bytes_panic_a_reader_or_what_it_reads(
        which in 0..4usize, at: usize, cut in prop_oneof![0..4usize, 0..900usize],
        junk in prop_oneof![prop::collection::vec(any::<u8>(), 0..30), "[-0-9e.():;,'= \\[\n]{0,3}|inf|1e38|1e-44".prop_map(String::into_bytes)],
    ) {
        let (file, text) = [FLL, FIS, FCL, ("e", EVERYTHING)][which];
        let (mut bytes, at) = (text.as_bytes().to_vec(), at % text.len());
        bytes.splice(at..text.len().min(at + cut), junk);
        match Engine::read(file, &String::from_utf8_lossy(&bytes)) {
            Ok(engine) => assert!(outputs(&engine, &[3.0, 7.0]).iter().flatten().all(|value| !value.is_nan())),
            Err(error) => assert!(error.line <= bytes.len() + 1 && !error.cause.is_empty()),
        }
    }
}

#[test]
fn a_fis_list_may_use_pi_and_an_s_shape_may_repeat_the_end_of_the_range() {
    let read = |set: &str| Engine::read(FIS.0, &FIS.1.replace("'gaussmf',[25 100]", set));
    let engine = read("'smf',[-pi/4 85 100]").unwrap();
    let expected = ai_fuzzy::Shape::SShape(-std::f32::consts::FRAC_PI_4, 85.0);
    assert_eq!(engine.model().inputs[0].sets[1].shape, expected);
    assert_eq!(crate::notes(&engine).len(), 1);
    assert!(read("'smf',[40 85 90]").is_err());
}
