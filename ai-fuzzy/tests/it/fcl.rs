//! What FCL means: the standard, and jFuzzyLogic where the standard is silent.

use ai_fuzzy::{Engine, SNorm, Shape, TNorm};

use crate::{assert_batch_agrees, assert_near, evaluator_at, notes, outputs, reloaded};

const RAMP: &str = "TERM t := (0, 0) (10, 1);";
const POINT: &str = "TERM u := 1; METHOD : COGS;";
const RULE: &str = "RULE 1 : IF a IS t THEN y IS u;";

/// The inputs are `a` and `x`, and only `a` has sets.
fn read(input: &str, output: &str, rules: &str) -> Engine {
    let text = format!(
        "FUNCTION_BLOCK VAR_INPUT a : REAL; x : REAL := 4; END_VAR VAR_OUTPUT y : REAL; END_VAR
        FUZZIFY a {input} END_FUZZIFY DEFUZZIFY y {output} END_DEFUZZIFY
        RULEBLOCK r {rules} END_RULEBLOCK END_FUNCTION_BLOCK"
    );
    Engine::from_fcl("e", &text).unwrap()
}

fn degree(term: &str, a: f32) -> f32 {
    let engine = read(&format!("TERM t := {term};"), POINT, RULE);
    evaluator_at(&engine, &[a]).explain().inputs[0].degrees[0]
}

#[test]
fn a_variable_as_a_parameter_acts_as_its_value_does() {
    for term in [
        "TRIAN 0 x 9",
        "TRAPE 1 2 x 9",
        "GAUSS x 2",
        "GAUSS 5 x",
        "GAUSS2 2 1 x 2",
        "GBELL 2 x 5",
        "SIGM -2 x",
        "COSINE x 5",
        "DSIGM 2 x 3 8",
        "(0, 0.5) (x, 1) (9, 0)",
        "x",
    ] {
        for a in [0.5, 3.0, 4.0, 6.5] {
            assert_near(Some(degree(term, a)), degree(&term.replace('x', "4"), a), 1e-6);
        }
    }
    for term in ["TRIAN 0 x 9", "GAUSS x 0.5", "(x, 0) (9, 1)"] {
        let engine = |term: &str| read(RAMP, &format!("TERM u := {term}; METHOD : COG;"), RULE);
        let moving = engine(term);
        for x in ["2", "7"] {
            let inputs = [6.0, x.parse().unwrap()];
            assert_near(
                outputs(&moving, &inputs)[0],
                outputs(&engine(&term.replace('x', x)), &inputs)[0].unwrap(),
                1e-3,
            );
        }
        assert_batch_agrees(&moving, 9.0);
        assert_eq!(reloaded(&moving).model(), moving.model());
        let mut evaluator = evaluator_at(&moving, &[3.0]);
        assert_eq!(allocation_counter::measure(|| evaluator.evaluate()).count_total, 0);
    }
}

#[test]
fn a_missing_range_is_jfuzzylogics() {
    for (term, range) in [
        ("GAUSS 8 2", [0.0, 16.0]),
        ("GAUSS2 1 1 2 2", [-3.0, 10.0]),
        ("SIGM -3 1", [-2.0, 4.0]),
        ("DSIGM 3 1 9 5", [-2.0, 6.0]),
        ("COSINE 2 5", [3.0, 7.0]),
        ("GBELL 1 0.5 0", [-999.0, 999.0]),
    ] {
        assert_eq!(
            read(RAMP, &format!("TERM u := {term};"), RULE).model().outputs[0].variable.range,
            range
        );
    }
}

#[test]
fn functions_follow_jfuzzylogics_grammar() {
    for (function, expected) in [
        ("LOG(100) + LN(1)", 2.0),
        ("2 ^ 3 ^ 2", 64.0),
        ("2 * 7 % 4", 6.0),
        ("-2 ^ 2", 4.0),
        ("x - (a - 1)", -1.0),
    ] {
        let engine = read(RAMP, &format!("TERM u := FUNCTION {function}; METHOD : COGF;"), RULE);
        assert_near(outputs(&engine, &[6.0])[0], expected, 1e-6);
    }
}

#[test]
fn equal_values_accumulate_as_one() {
    let rules = format!(
        "ACCU : MAX; {RULE} RULE 2 : IF a IS t THEN y IS v; RULE 3 : IF a IS t THEN y IS w;"
    );
    for values in [
        "TERM u := 4; TERM v := 4; TERM w := 0;",
        "TERM u := 4; TERM v := FUNCTION x; TERM w := 0;",
    ] {
        let engine = read(RAMP, &format!("{values} METHOD : COGS;"), &rules);
        assert_eq!(outputs(&engine, &[5.0]), [Some(2.0)]);
        assert_batch_agrees(&engine, 9.0);
    }
}

#[test]
fn an_operator_implies_its_partner() {
    for (operator, expected) in [
        ("AND : HAMACHER;", (TNorm::HamacherProduct, SNorm::EinsteinSum)),
        ("OR : EINSTEIN;", (TNorm::HamacherProduct, SNorm::EinsteinSum)),
        ("OR : ASUM;", (TNorm::AlgebraicProduct, SNorm::AlgebraicSum)),
        ("AND : NIPMIN;", (TNorm::NilpotentMinimum, SNorm::NilpotentMaximum)),
    ] {
        let engine = read(RAMP, POINT, &format!("{operator} {RULE}"));
        assert_eq!((engine.model().blocks[0].and, engine.model().blocks[0].or), expected);
    }
}

#[test]
fn a_vertical_edge_has_its_first_degree() {
    assert_eq!([2.0, 2.001].map(|a| degree("(2, 0) (2, 1) (9, 1)", a)), [0.0, 1.0]);
    assert_eq!([2.0, 2.001].map(|a| degree("(0, 1) (2, 1) (2, 0)", a)), [1.0, 0.0]);
}

#[test]
fn a_missing_default_holds_and_an_initial_value_starts_it() {
    let text = "FUNCTION_BLOCK f VAR_INPUT a : REAL := 0; RANGE := (0 .. 20); END_VAR VAR_OUTPUT y : REAL := 7; END_VAR
        FUZZIFY a TERM t := (0, 0) (10, 1); END_FUZZIFY DEFUZZIFY y TERM u := 1; METHOD : COGS; END_DEFUZZIFY
        RULEBLOCK r RULE first : IF a IS t THEN y IS u; END_RULEBLOCK END_FUNCTION_BLOCK";
    let engine = reloaded(&Engine::from_fcl("e", text).unwrap());
    assert_eq!(engine.model().inputs[0].range, [0.0, 20.0]);
    let mut evaluator = evaluator_at(&engine, &[]);
    let y = engine.output("y").unwrap();
    assert_eq!(evaluator.get(y), Some(7.0));
    for a in [5.0, 0.0] {
        evaluator.set(engine.input("a").unwrap(), a).unwrap();
        evaluator.evaluate();
        assert_eq!(evaluator.get(y), Some(1.0));
    }
}

#[test]
fn a_file_of_fuzzylites_keeps_its_meanings() {
    let input = "RANGE := (0 .. 9); TERM t := Cosine 5 4;";
    let output = "RANGE := (0 .. 9); TERM u := Function log(a); METHOD : COGS; DEFAULT := nan;";
    let engine = read(input, output, "RULE 1 : if a is t then y is u");
    assert_eq!(engine.model().inputs[0].sets[0].shape, Shape::Cosine(5.0, 4.0));
    assert_near(outputs(&engine, &[5.0])[0], 1.609_438, 1e-6);
}

#[test]
fn the_check_names_the_constructs_on_which_tools_disagree() {
    for (rules, expected) in [
        ("ACCU : NSUM;", Some("NSUM")),
        ("AND : PROD; OR : MAX;", Some("takes only the later one")),
        ("AND : PROD; OR : ASUM;", None),
        ("RULE 2 : IF (a IS t OR a IS t AND a IS t) THEN y IS u;", Some("AND is taken before OR")),
        ("RULE 2 : IF a IS t OR (a IS t AND a IS t) THEN y IS u;", None),
        ("RULE 2 : IF (a IS t OR a IS t) AND a IS t OR a IS t THEN y IS u;", None),
    ] {
        let notes = notes(&read(RAMP, POINT, &format!("{rules} {RULE}")));
        assert_eq!(notes.len(), usize::from(expected.is_some()), "{notes:?}");
        assert!(expected.is_none_or(|text| notes[0].contains(text)), "{notes:?}");
    }
}
