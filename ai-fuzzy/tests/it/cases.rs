//! Answers that can be worked out on paper.

use ai_fuzzy::Defuzzifier::{self, *};
use ai_fuzzy::Shape::{self, *};
use ai_fuzzy::{Engine, Error, Model, SNorm, TNorm};

use crate::{EVERYTHING, assert_near, outputs};

/// An output on 0 to 30 whose sets are concluded at the given strengths.
fn concluded(defuzzifier: Defuzzifier, sets: &[Shape], rules: &[(usize, f32)]) -> Model {
    let sets = ["s0", "s1", "s2"].into_iter().zip(sets.iter().cloned());
    let model = Model::new("")
        .input("x", 0.0..=1.0, [])
        .output("y", 0.0..=30.0, sets)
        .defuzzifier(defuzzifier);
    rules.iter().fold(model, |model, (set, weight)| {
        model.rule(&format!("if x is any then y is s{set} with {weight}"))
    })
}

fn value(model: Model) -> Option<f32> {
    outputs(&model.build().unwrap(), &[])[0]
}

#[test]
fn the_stronger_of_two_rules_counts_in_either_order() {
    let sets = [Triangle(0.0, 5.0, 10.0), Triangle(10.0, 15.0, 20.0)];
    for rules in [[(0, 0.8), (0, 0.2), (1, 0.5)], [(1, 0.5), (0, 0.2), (0, 0.8)]] {
        assert_near(value(concluded(Centroid, &sets, &rules)), 9.385_965, 1e-6);
    }
}

#[test]
fn vertical_edges_points_and_narrow_sets_are_not_lost() {
    assert_eq!(Trapezoid(7.5, 8.5, 10.0, 10.0).degree(10.0), 1.0);
    assert_eq!(Triangle(0.0, 0.0, 4.0).degree(0.0), 1.0);
    for &(_, defuzzifier) in Defuzzifier::ALL {
        assert_eq!(
            value(concluded(defuzzifier, &[Trapezoid(1.0, 1.0, 1.0, 1.0)], &[(0, 1.0)])),
            Some(1.0)
        );
    }
    for defuzzifier in [Centroid, Bisector, MeanOfMaximum, AverageOfMaxima] {
        for narrow in
            [Triangle(17.2999, 17.3, 17.3001), Gaussian(17.3, 1e-5), Bell(17.3, 1e-4, 4.0)]
        {
            assert_near(value(concluded(defuzzifier, &[narrow], &[(0, 0.6)])), 17.3, 1e-5);
        }
    }
}

#[test]
fn maxima_and_bisectors() {
    let top = |defuzzifier, strength| {
        value(concluded(defuzzifier, &[Trapezoid(0.0, 2.0, 6.0, 8.0)], &[(0, strength)]))
    };
    assert_eq!(
        [top(SmallestOfMaximum, 1.0), top(MeanOfMaximum, 1.0), top(LargestOfMaximum, 0.5)],
        [2.0, 4.0, 7.0].map(Some)
    );
    assert_near(
        value(concluded(Bisector, &[Triangle(0.0, 8.0, 8.0)], &[(0, 1.0)])),
        32f32.sqrt(),
        1e-6,
    );
    let apart = [Triangle(0.0, 2.0, 4.0), Triangle(20.0, 22.0, 24.0)];
    for defuzzifier in [Bisector, MeanOfMaximum] {
        assert_near(value(concluded(defuzzifier, &apart, &[(0, 1.0), (1, 1.0)])), 12.0, 1e-4);
    }
}

#[test]
fn a_norm_that_bends_straight_edges_is_still_exact() {
    // The algebraic sum of a ramp t with itself is 2t − t², whose centroid is at 5/8.
    let mut model = concluded(Centroid, &[Ramp(0.0, 30.0)], &[(0, 1.0), (0, 1.0)]);
    model.outputs[0].aggregation = Some(SNorm::AlgebraicSum);
    assert_eq!(value(model), Some(18.75));
}

#[test]
fn drastic_and_nilpotent_norms_of_straight_edges_are_exact() {
    let sets = [Triangle(0.0, 8.0, 16.0), Triangle(8.0, 16.0, 32.0)];
    let centroid = |implication, aggregation, rules: &[(usize, f32)]| {
        let mut model = concluded(Centroid, &sets, rules);
        model.outputs[0].variable.range = [0.0, 32.0];
        model.blocks[0].implication = implication;
        model.outputs[0].aggregation = Some(aggregation);
        value(model)
    };
    // A rectangle where the degree is above 0.75: from 14 to 20.
    assert_eq!(centroid(TNorm::NilpotentMinimum, SNorm::Maximum, &[(1, 0.25)]), Some(17.0));
    // Only the two peaks are left, and they weigh 3 to 1.
    let rules = [(0, 0.75), (1, 0.25)];
    assert_eq!(centroid(TNorm::DrasticProduct, SNorm::Maximum, &rules), Some(10.0));
    // The facing flanks add up to exactly 1, which makes the trapezoid 0, 8, 16, 32.
    for aggregation in [SNorm::NilpotentMaximum, SNorm::DrasticSum] {
        assert_eq!(centroid(TNorm::Minimum, aggregation, &[(0, 1.0), (1, 1.0)]), Some(14.4));
    }
}

#[test]
fn a_singleton_on_top_of_another_set_is_the_maximum_of_their_sum() {
    let sets = [Triangle(0.0, 8.0, 16.0), Shape::singleton(6.0)];
    let mut model = concluded(MeanOfMaximum, &sets, &[(0, 1.0), (1, 0.5)]);
    model.outputs[0].aggregation = Some(SNorm::UnboundedSum);
    assert_eq!(value(model), Some(6.0));
}

#[test]
fn rounding_does_not_decide_a_nilpotent_norm() {
    for step in 1..100 {
        let falling = Ramp(7.0, 0.0).degree(f64::from(step) * 0.07);
        let rising = Ramp(0.0, 7.0).degree(f64::from(step) * 0.07);
        assert_eq!(TNorm::NilpotentMinimum.apply(falling, rising), 0.0);
        assert_eq!(SNorm::NilpotentMaximum.apply(falling, rising), 1.0);
    }
}

#[test]
fn sugeno_and_tsukamoto_values() {
    let sets =
        [Linear(vec![4.0, 1.0]), Function("-2^2 + 20 / max(x, 2) * 1e+0".into()), Ramp(20.0, 10.0)];
    let rules = [(0, 0.5), (1, 0.25), (2, 0.25)];
    assert_eq!(value(concluded(WeightedAverage, &sets, &rules)), Some(1.5 + 1.5 + 4.375));
    assert_eq!(value(concluded(WeightedSum, &sets, &rules[..1])), Some(1.5));
    for shape in [SShape(2.0, 9.0), ZShape(2.0, 9.0), Sigmoid(9.0, -2.0), Concave(9.0, 12.0)] {
        for strength in [0.3, 0.8] {
            let x =
                value(concluded(WeightedAverage, std::slice::from_ref(&shape), &[(0, strength)]))
                    .unwrap();
            assert_near(Some(shape.degree(x.into()) as f32), strength, 1e-5);
        }
    }
}

#[test]
fn no_rule_fired_is_none_or_the_default_and_only_a_held_output_remembers() {
    for &(_, defuzzifier) in Defuzzifier::ALL {
        assert_eq!(value(concluded(defuzzifier, &[Sigmoid(5.0, 1.0)], &[(0, 0.0)])), None);
    }
    let engine = Engine::read("e", EVERYTHING).unwrap();
    let (heat, power) = (engine.input("heat").unwrap(), engine.output("power").unwrap());
    let mut evaluator = crate::evaluator_at(&engine, &[9.0, 5.0]);
    let held = evaluator.get(power);
    evaluator.set(heat, 1.0).unwrap();
    evaluator.evaluate();
    let fresh = outputs(&engine, &[1.0, 5.0]);
    assert_eq!(
        Vec::from_iter(engine.outputs().map(|output| evaluator.get(output))),
        [fresh[0], fresh[1], held]
    );
    assert_eq!(fresh[2], Some(-1.0));
}

#[test]
fn inputs_are_clamped_if_the_engine_says_so_and_nan_is_refused() {
    let model = Model::new("")
        .input("x", 0.0..=1.0, [])
        .output("y", -9.0..=9.0, [("x", Linear(vec![1.0]))])
        .rule("if x is any then y is x");
    let mut free = model.clone();
    free.inputs[0].clamp = false;
    let (clamped, free) = (model.build().unwrap(), free.build().unwrap());
    assert_eq!(
        [outputs(&clamped, &[f32::INFINITY])[0], outputs(&free, &[3.0])[0]],
        [Some(1.0), Some(3.0)]
    );
    let x = free.input("X").unwrap();
    assert_eq!(
        clamped.evaluator().set(x, f32::NAN).unwrap_err().to_string(),
        "the input `x` cannot be NaN"
    );
    assert!(matches!(
        free.batch(2).unwrap().set_all(x, &[0.0, f32::INFINITY]),
        Err(Error::Number { .. })
    ));
    assert_eq!(
        free.output("why").unwrap_err().to_string(),
        "`why` is not an output; did you mean `y`?"
    );
}

#[test]
fn an_input_asked_for_as_an_output_is_named_as_an_input_and_the_reverse() {
    let engine = ai_fuzzy::Engine::read("a.fll", include_str!("../fixtures/brake.fll")).unwrap();
    assert_eq!(engine.output("gap").unwrap_err().to_string(), "`gap` is an input, not an output");
    assert_eq!(
        engine.input("Brake").unwrap_err().to_string(),
        "`Brake` is an output, not an input"
    );
}

#[test]
fn a_tsukamoto_sigmoid_at_full_strength_concludes_the_end_of_the_range() {
    for (slope, strength, expected) in [(1.0, 1.0, 30.0), (-1.0, 1.0, 0.0), (1.0, 2.0, 30.0)] {
        let mut model = concluded(WeightedAverage, &[Sigmoid(9.0, slope)], &[(0, strength)]);
        model.outputs[0].variable.clamp = false;
        assert_eq!(value(model), Some(expected));
    }
}

#[test]
fn a_shape_too_faint_for_the_tables_is_still_measured() {
    // Cut this low, a triangle is a rectangle on its base.
    let sets = [Triangle(0.0, 1.0, 8.0), Gaussian(20.0, 1.0)];
    for defuzzifier in [Centroid, Bisector] {
        assert_near(value(concluded(defuzzifier, &sets, &[(0, 1e-30), (1, 0.0)])), 4.0, 1e-3);
    }
}

#[test]
fn a_large_matrix_gives_the_same_bits_in_a_batch() {
    let sets = ["s0", "s1", "s2", "s3", "s4"];
    let shapes = || (0..5).map(|i| (sets[i], Triangle(i as f32 - 1.0, i as f32, i as f32 + 1.0)));
    let mut model = Model::new("").output("y", 0.0..=4.0, shapes());
    for input in ["a", "b", "c", "d"] {
        model = model.input(input, 0.0..=4.0, shapes());
    }
    for cell in 0..625 {
        let [a, b, c, d, y] =
            [cell, cell / 5, cell / 25, cell / 125, cell / 7].map(|i| sets[i % 5]);
        model = model
            .rule(&format!("if a is {a} and b is {b} and c is {c} and d is {d} then y is {y}"));
    }
    let engine = model.build().unwrap();
    crate::assert_batch_agrees(&engine, 4.0);
    assert_eq!(outputs(&engine, &[4.0, 2.0, 0.0, 0.0]), [Some(2.0)]);
}
