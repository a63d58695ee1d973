//! Interval type-2 sets, against the type-1 sets that are embedded in them.

use ai_fuzzy::Shape::{self, *};
use ai_fuzzy::{Defuzzifier, Engine, Model, SNorm, TNorm};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::{assert_batch_agrees, assert_near, evaluator_at, fault, outputs, reloaded};

/// The least and the greatest weighted mean, over every choice of each point's lower or upper weight.
fn enumerate(points: &[(f64, [f64; 2])]) -> [f32; 2] {
    let mean = |choice: usize| {
        let weights =
            points.iter().enumerate().map(|(i, (x, weights))| (x, weights[choice >> i & 1]));
        weights.clone().map(|(x, weight)| x * weight).sum::<f64>()
            / weights.map(|pair| pair.1).sum::<f64>()
    };
    let means = (0..1 << points.len()).map(mean);
    [means.clone().fold(f64::NAN, f64::min) as f32, means.fold(f64::NAN, f64::max) as f32]
}

#[track_caller]
fn assert_interval(engine: &Engine, inputs: &[f32], expected: [f32; 2], tolerance: f32) {
    let reading = evaluator_at(engine, inputs).explain().outputs.remove(0);
    for end in 0..2 {
        assert_near(reading.interval.map(|ends| ends[end]), expected[end], tolerance);
    }
    assert_near(reading.value, expected[0].midpoint(expected[1]), tolerance);
}

/// An engine whose sets all pass through `change`.
fn guard(curved: bool, sugeno: bool, or: SNorm, change: impl Fn(Shape) -> Shape) -> Engine {
    let set =
        |at: f32| change(if curved { Gaussian(at, 2.0) } else { Triangle(at - 6.0, at, at + 5.0) });
    let sets = || [("low", set(1.0)), ("mid", set(5.0)), ("high", set(9.0))];
    let values =
        [("low", Constant(1.0)), ("mid", Linear(vec![0.5, 0.1, 1.0])), ("high", Constant(9.0))];
    let mut model = Model::new("guard")
        .input("p", 0.0..=10.0, sets())
        .input("q", 0.0..=10.0, sets())
        .output("y", 0.0..=10.0, if sugeno { values } else { sets() })
        .operators(TNorm::AlgebraicProduct, SNorm::Maximum, TNorm::Minimum)
        .rule("if p is low and q is not high then y is low")
        .rule("if not (p is mid or q is very low) then y is mid with 0.7")
        .rule("if p is high or q is mid then y is high")
        .rule("if q is somewhat high then y is high with 0.5");
    model.outputs[0].aggregation = Some(or).filter(|_| !sugeno);
    model.build().unwrap()
}

proptest! {
    #![proptest_config(crate::seeded(200))]

    #[test]
    fn values_reduce_to_the_extremes_of_the_embedded_sets(
        rules in vec((-9f32..9.0, 0.01f32..1.0, prop_oneof![Just(0.0), 0f32..1.0]), 1..9),
    ) {
        let names = Vec::from_iter((0..rules.len()).map(|i| format!("s{i}")));
        let named = || names.iter().map(String::as_str).zip(&rules);
        let level = |upper: f32, scale: f32| Discrete(vec![[0.0, upper]]).with_lag([0.0; 2], scale);
        let mut model = Model::new("")
            .input("x", 0.0..=1.0, named().map(|(name, rule)| (name, level(rule.1, rule.2))))
            .output("y", -9.0..=9.0, named().map(|(name, rule)| (name, Constant(rule.0))));
        for name in &names {
            model = model.rule(&format!("if x is {name} then y is {name}"));
        }
        let point = |&(x, upper, scale): &(f32, f32, f32)| (x.into(), [upper * scale, upper].map(f64::from));
        assert_interval(&model.build().unwrap(), &[], enumerate(&Vec::from_iter(rules.iter().map(point))), 1e-5);
    }

    #[test]
    fn sets_reduce_to_the_extremes_of_the_embedded_sets(
        curved: bool, summed: bool, lag in [0f32..0.5, 0f32..0.5], scale in 0.2f32..1.0, p in 0f32..10.0, q in 0f32..10.0,
    ) {
        let or = if summed { SNorm::AlgebraicSum } else { SNorm::Maximum };
        let engine = guard(curved, false, or, |shape| shape.with_lag(lag, scale));
        let why = evaluator_at(&engine, &[p, q]).explain();
        let sample = |count: u32| {
            let xs = (0..count).map(|i| (f64::from(i) + 0.5) * 10.0 / f64::from(count));
            Vec::from_iter(xs.map(|x| (x, [why.lower_height(0, x), why.height(0, x)])))
        };
        // Too many embedded sets to list: the extremes among those that switch once.
        let switching = |points: &[(f64, [f64; 2])]| {
            let mut extremes = [f32::NAN; 2];
            for first in 0..2 {
                let mut area: f64 = points.iter().map(|point| point.1[first]).sum();
                let mut moment: f64 = points.iter().map(|point| point.0 * point.1[first]).sum();
                for (x, weights) in points {
                    area += weights[1 - first] - weights[first];
                    moment += x * (weights[1 - first] - weights[first]);
                    let centroid = if area > 1e-9 { (moment / area) as f32 } else { f32::NAN };
                    extremes = [extremes[0].min(centroid), extremes[1].max(centroid)];
                }
            }
            extremes
        };
        let coarse = sample(10);
        prop_assume!(coarse.iter().any(|point| point.1[0] > 1e-3));
        // On few points, all the embedded sets show that switching once is enough.
        for (once, all) in switching(&coarse).into_iter().zip(enumerate(&coarse)) {
            assert_near(Some(once), all, 1e-5);
        }
        assert_interval(&engine, &[p, q], switching(&sample(2000)), 2e-3);
    }

    #[test]
    fn a_zero_footprint_equals_type_1(curved: bool, sugeno: bool, p in 0f32..10.0, q in 0f32..10.0) {
        let plain = outputs(&guard(curved, sugeno, SNorm::Maximum, |shape| shape), &[p, q])[0].unwrap();
        let changes: [fn(Shape) -> Shape; 2] = [|s| s.with_lag([0.0; 2], 1.0), |s| s.clone().with_lower(s, 1.0)];
        for change in changes {
            assert_interval(&guard(curved, sugeno, SNorm::Maximum, change), &[p, q], [plain; 2], 1e-5);
        }
    }
}

#[test]
fn matlabs_scale_and_lag_are_read() {
    let engine = fault("type2.fis");
    let why = evaluator_at(&engine, &[5.0]).explain();
    // The upper degrees are ⅔ and ½, and the lag is 0.2.
    for (found, expected) in why.inputs[0].lower_degrees.iter().zip([7.0 / 12.0, 0.375]) {
        assert_near(Some(*found), expected, 1e-6);
    }
    // A triangle on a base b, cut at h, has the area bh(2 − h) ÷ 2. The lower bases are 3.2.
    let area = |base: f64, level: f64| base * level * (2.0 - level) / 2.0;
    let calm = (2.0, [area(3.2, 7.0 / 12.0), area(4.0, 2.0 / 3.0)]);
    let wild = (10.0, [area(3.2, 0.375), area(4.0, 0.5)]);
    assert_interval(&engine, &[5.0], enumerate(&[calm, wild]), 1e-5);
    assert!(
        why.to_string().starts_with(
            "noise = 5: soft 0.583 to 0.667, loud 0.375 to 0.500\n  0.583 to 0.667  if"
        )
    );
}

#[test]
fn with_no_lower_shape_the_interval_is_the_support() {
    let engine = Model::new("")
        .input("x", 0.0..=1.0, [("some", Ramp(0.0, 1.0).with_lag([0.5; 2], 1.0))])
        .output("y", 0.0..=10.0, [("set", Triangle(1.0, 2.0, 7.0))])
        .rule("if x is some then y is set");
    let engine = engine.build().unwrap();
    assert_interval(&engine, &[0.25], [1.0, 7.0], 0.0);
    assert_eq!(outputs(&engine, &[0.0]), [None]);
}

#[test]
fn a_type_2_engine_is_batched_saved_tuned_and_allocates_nothing() {
    let changes: [fn(Shape) -> Shape; 2] =
        [|s| s.with_lag([0.1, 0.3], 0.8), |s| s.with_lower(Triangle(0.0, 5.0, 10.0), 0.5)];
    for (curved, sugeno, change) in
        [(true, false, changes[0]), (false, true, changes[0]), (false, false, changes[1])]
    {
        let engine = guard(curved, sugeno, SNorm::Maximum, change);
        assert_batch_agrees(&engine, 10.0);
        assert_eq!(reloaded(&engine).model(), engine.model());
        assert_eq!(engine.with_values(&engine.values()).unwrap().model(), engine.model());
        assert!(engine.parameters().iter().any(|parameter| parameter.name == "p.low.scale"));
        let mut evaluator = evaluator_at(&engine, &[3.0, 4.0]);
        assert_eq!(allocation_counter::measure(|| evaluator.evaluate()).count_total, 0);
    }
}

#[test]
fn what_type_reduction_does_not_define_is_refused() {
    let model =
        guard(false, false, SNorm::Maximum, |shape| shape.with_lag([0.2; 2], 1.0)).model().clone();
    for (model, cause) in [
        (model.clone().defuzzifier(Defuzzifier::Bisector), "needs Centroid"),
        (model.clone().activation(ai_fuzzy::Activation::Highest(1)), "the only activation"),
        (model.clone().rule("if p is low then y is not low"), "cannot have `not`"),
        (
            model.input("r", 0.0..=1.0, [("a", Ramp(0.0, 1.0).with_lag([2.0; 2], 1.0))]),
            "lower lag is 2",
        ),
    ] {
        let error = model.build().unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
