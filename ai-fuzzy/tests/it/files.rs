//! Rule files as people save them, and as they go wrong.

use ai_fuzzy::Engine;
use proptest::prelude::*;

use crate::{EVERYTHING, assert_near, outputs};

const FLL: (&str, &str) = ("a.fll", include_str!("../fixtures/brake.fll"));
const FIS: (&str, &str) = ("a.FIS", include_str!("../fixtures/brake.fis"));
const FCL: (&str, &str) = ("a.fcl", include_str!("../fixtures/brake.fcl"));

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
        (FLL, "0.25 0.5", "0,25 0,5", "a.fll:14:25: expected a number, not `0,25`; decimals"),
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
        (FIS, "1 2, 1 (0.5) : 2\n", "", "a.FIS:7:10: NumRules is 2, but the file has 1"),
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
        let error = Engine::read(file, &text.replace(from, to)).unwrap_err().to_string();
        assert!(error.starts_with(expected), "{error}\nis not\n{expected}");
    }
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
