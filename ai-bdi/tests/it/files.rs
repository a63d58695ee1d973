//! Programs as people write and save them.

use ai_bdi::Program;
use proptest::prelude::*;

use crate::{prints, seeded};

#[test]
fn a_mistake_gives_its_line_column_and_cause() {
    for (text, place, words) in [
        ("a.\n+!g <- x\n  y.", (3, 3), "expected `;` or `.`, but found `y`"),
        ("a(1,\n", (1, 5), "expected a term, but the text ends"),
        ("a(\"é\", é).", (1, 8), "`é` can only be in a string"),
        ("a(\"open).\nb.", (1, 3), "not closed"),
        ("/* open", (1, 1), "no `*/`"),
        ("Belief.", (1, 1), "expected a belief"),
        ("+!g <- .prnit(a).", (1, 8), "did you mean `.print`?"),
        ("+!g <- .sort(a).", (1, 8), "takes 2 arguments, not 1"),
        ("+!g <- X = a + 1.", (1, 16), "needs numbers"),
        ("+!g <- 3.", (1, 8), "cannot be a step"),
        ("+!g : .wait(1).", (1, 7), "a step of its own"),
        ("\r\n\r+!g <- .save_agent(P).", (3, 8), "`.save_agent` is not supported"),
        ("+!g : .add_plan(P).", (1, 7), "a step of its own"),
        ("+!g <: done <- a.", (1, 5), "goal conditions"),
        ("+!g <- !h. { +!h. }", (1, 14), "plans within plans"),
        ("{ include(\"x.asl\") }", (1, 3), "`Program::parse_including`"),
        ("{ begin ld } { end }", (1, 9), "the directive `ld` is not supported"),
        ("{ begin namespace(a) } b.", (1, 9), "no `{ end }`"),
        ("{ register_function(\"my.Sin\") }", (1, 3), "written in Java"),
        ("select__option(_,_,_,_) :- true.", (1, 1), "is not supported"),
        ("+!g <- world.distance(D).", (1, 8), "`Program::parse_with`"),
        ("+!g : a && b.", (1, 9), "did you mean `&`?"),
        ("+!g : a || b.", (1, 9), "did you mean `|`?"),
        ("+!g : A != 1.", (1, 9), "did you mean `\\==`?"),
        ("+!g -> a.", (1, 5), "did you mean `<-`?"),
        ("^?g.", (1, 1), "`^!goal`"),
    ] {
        let error = Program::parse("x.asl", text).unwrap_err();
        assert!(
            (error.line, error.column) == place && error.cause.contains(words),
            "{text}: {error}"
        );
    }
}

#[test]
fn a_byte_order_mark_any_line_ending_and_any_letters_are_ordinary() {
    let text = "\u{feff}// Größe 蟻\n!g. /* ñ\n*/\n+!g\t<-\u{a0}.print(\"蟻 \\\"ü\\\"\") ; // end\n .print('Odd one');\n.";
    for ending in ["\n", "\r\n", "\r"] {
        prints(&[&text.replace('\n', ending)], "蟻 \"ü\" / 'Odd one'");
    }
}

#[test]
fn deep_or_long_text_is_refused_or_read_on_a_small_stack() {
    let read = || {
        for (start, part, words) in [
            ("a(", "f(", "nests deeper"),
            ("a(", "[", "nests deeper"),
            ("a(", "(", "nests deeper"),
            ("a(", "-", "nests deeper"),
            ("a", "[b", "nests deeper"),
            ("a :- ", "not ", "nests deeper"),
            ("a(1", "+1", "nests deeper"),
            ("a :- b", " & b", "nests deeper"),
            ("+!g <- ", "({", "nests deeper"),
            ("+!g <- ", "(!a |&| ", "nests deeper"),
            ("+!g <- ", "+{+!g <- ", "nests deeper"),
            ("", "{begin dg(a)}", "nests deeper"),
            ("+!g <- ", "if (a) {", "nests deeper"),
            ("+!g <- .wait({+a(", ".count(", "nests deeper"),
            ("", "a_long_belief(with, arguments, and, more, of, them). ", "4 MiB"),
        ] {
            let error =
                Program::parse("x.asl", &(start.to_string() + &part.repeat(100_000))).unwrap_err();
            assert!(error.cause.contains(words), "{part}: {error}");
        }
        let chain = format!("+!g <- if (a) {{ x }} {}.", "elif (b) { y } ".repeat(5000));
        Program::parse("x.asl", &chain).unwrap();
    };
    std::thread::Builder::new().stack_size(1 << 20).spawn(read).unwrap().join().unwrap();
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn no_bytes_panic_the_parser(bytes in prop::collection::vec(any::<u8>(), 0..40), cut in 0..1000_usize, length in 0..9_usize) {
        let (whole, noise) = (crate::TRADER.as_bytes(), &bytes[..length.min(bytes.len())]);
        for bytes in [bytes.clone(), [&whole[..cut], noise, &whole[cut + length..]].concat()] {
            let text = String::from_utf8_lossy(&bytes);
            if let Err(error) = Program::parse("x.asl", &text) {
                prop_assert!(error.line <= 1 + text.matches(['\n', '\r']).count() && !error.cause.is_empty());
            }
        }
    }
}
