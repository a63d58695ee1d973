//! What `to_fll` writes for fuzzylite.

use ai_fuzzy::Shape::*;
use ai_fuzzy::{Activation, Comparison, Defuzzifier, Engine, Error, Model, SNorm, TNorm};

use crate::{assert_near, fault, outputs};

fn model() -> Model {
    Model::new("e")
        .input("a", 0.0..=1.0, [("lo", Ramp(1.0, 0.0)), ("hi", Ramp(0.0, 1.0))])
        .input("x", 0.0..=1.0, [("lo", Ramp(1.0, 0.0)), ("hi", Ramp(0.0, 1.0))])
        .output("y", 0.0..=9.0, [("off", Triangle(0.0, 1.0, 4.0)), ("on", Triangle(4.0, 8.0, 9.0))])
        .rule("if a is lo then y is off")
        .rule("if a is hi then y is on")
}

fn with_set(set: &str, shape: ai_fuzzy::Shape) -> Engine {
    model()
        .input("b", 0.0..=1.0, [(set, shape)])
        .rule(&format!("if b is {set} then y is on"))
        .build()
        .unwrap()
}

/// Engines that need rewriting, each with a part of what is written.
fn rewritten() -> [(Engine, &'static str); 9] {
    let rule = |rule: &str| model().rule(rule).build().unwrap();
    let maxima = model()
        .defuzzifier(Defuzzifier::AverageOfMaxima)
        .rule("if x is lo and a is hi then y is off");
    let chained = model()
        .output("z", 0.0..=1.0, [("on", Ramp(0.0, 1.0))])
        .rule("if y is on then z is on")
        .rule("if x is hi then y is on");
    [
        (fault("export-hyphen.fll"), "if a is quite_high then"),
        (fault("export-minus.fll"), "Function ~a + 1"),
        (fault("export-cogs.fcl"), "WeightedAverage"),
        (maxima.build().unwrap(), "if a is lo or x is lo and a is hi then y is off"),
        (
            rule("if not (a is lo and x is very hi) then y is on"),
            "if a is not lo or x is not very hi then",
        ),
        (
            rule("if x is pow4 lo or x is pow0.5 hi then y is on"),
            "x is very very lo or x is somewhat hi",
        ),
        (with_set("max", Ramp(0.0, 1.0)), "if b is max_ then"),
        (
            with_set("f", Function("-x^2 + ln(X + 2)".into())),
            "min(1, max(0, ~(x^2) + log(x_ + 2)))",
        ),
        (chained.build().unwrap(), "if x is hi then y is on\n  rule: if y is on then z is on"),
    ]
}

#[test]
fn what_fuzzylite_spells_differently_is_rewritten_with_the_same_values() {
    for (engine, expected) in rewritten() {
        let text = engine.try_to_fll().unwrap();
        assert!(text.contains(expected) && text == engine.to_fll(), "{text}");
        let reread = Engine::from_fll("written", &text).unwrap();
        assert_eq!(reread.to_fll(), text);
        for inputs in [[0.8, 0.6, 0.2], [0.5, 0.1, 0.9]] {
            for (found, expected) in
                outputs(&reread, &inputs).into_iter().zip(outputs(&engine, &inputs))
            {
                assert_near(found, expected.unwrap(), 1e-6);
            }
        }
    }
}

#[test]
fn what_fuzzylite_cannot_express_is_reported_and_still_read_back() {
    let unpaired = model().operators(TNorm::AlgebraicProduct, SNorm::Maximum, TNorm::Minimum);
    for (engine, expected) in [
        (fault("type2.fis"), "is a type-2 set"),
        (fault("arc.fll"), "a shape that was added after version 6"),
        (fault("cogf-accu-max.fcl"), "the average of maxima of `y`"),
        (with_set("yavaş", Ramp(0.0, 1.0)), "the name `yavaş`"),
        (model().rule("if x is pow3 lo then y is on").build().unwrap(), "the hedge `pow3`"),
        (unpaired.rule("if not (a is lo and x is hi) then y is on").build().unwrap(), "De Morgan"),
    ] {
        let Err(Error::Inexpressible(parts)) = engine.try_to_fll() else { panic!("{expected}") };
        let text = engine.to_fll();
        assert!(
            parts[0].contains(expected) && text.lines().next().unwrap().contains(expected),
            "{parts:?}"
        );
        let inputs = [0.8, 0.6, 0.2];
        assert_eq!(
            outputs(&Engine::from_fll("written", &text).unwrap(), &inputs),
            outputs(&engine, &inputs)
        );
    }
}

/// Asserts that the `fuzzylite` program gives the engine's values for `text`.
fn assert_same_in_fuzzylite(engine: &Engine, text: &str) {
    let row = |row: usize| {
        let share = |input: usize| (row * (7 + 4 * input) % 23) as f32 / 23.0 + 0.02;
        let ranges = engine.model().inputs.iter().map(|input| input.extent());
        Vec::from_iter(
            ranges.enumerate().map(|(input, [low, high])| low + (high - low) * share(input)),
        )
    };
    let line =
        |index| row(index).iter().map(|value| format!("{value} ")).collect::<String>() + "\n";
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(folder.join("e.fll"), text).unwrap();
    std::fs::write(folder.join("e.fld"), (0..23).map(line).collect::<String>()).unwrap();
    let arguments = "-i e.fll -of fld -d e.fld -decimals 9 -dinputs false -dheader false";
    let output = std::process::Command::new("fuzzylite")
        .args(arguments.split(' '))
        .current_dir(folder)
        .output();
    let answers = String::from_utf8(output.unwrap().stdout).unwrap();
    assert_eq!(answers.lines().count(), 23, "{answers}\n{text}");
    for (index, line) in answers.lines().enumerate() {
        let theirs = line.split_whitespace().map(|word| word.parse::<f32>().expect(&answers));
        for (ours, theirs) in outputs(engine, &row(index)).into_iter().zip(theirs) {
            let same = ours.map_or(theirs.is_nan(), |ours| {
                (ours - theirs).abs() <= 1e-3 * ours.abs().max(1.0)
            });
            assert!(same, "{ours:?} is {theirs} in fuzzylite for {:?}\n{text}", row(index));
        }
    }
}

#[test]
#[ignore = "needs the fuzzylite program"]
fn fuzzylite_gives_the_same_values() {
    let activations = [
        Activation::First(2, 0.2),
        Activation::Last(1, 0.3),
        Activation::Highest(2),
        Activation::Lowest(2),
        Activation::Proportional,
        Activation::Threshold(Comparison::Less, 0.6),
    ];
    let activated = activations.map(|how| {
        model().rule("if x is hi then y is off with 0.9").activation(how).build().unwrap()
    });
    let others = [fault("function-output.fll"), fault("dsigm.fcl"), fault("no-accu.fcl")];
    for engine in rewritten().map(|case| case.0).iter().chain(&activated).chain(&others) {
        assert_same_in_fuzzylite(engine, &engine.try_to_fll().unwrap());
    }
    let starter = concat!(env!("CARGO_MANIFEST_DIR"), "/../demos/lab/assets/weapon.fll");
    let starter = std::fs::read_to_string(starter).unwrap();
    assert_same_in_fuzzylite(&Engine::from_fll("weapon.fll", &starter).unwrap(), &starter);
}
