//! Random engines: the compiled form against the plain definition, sampled finely.

use ai_fuzzy::Shape::{self, *};
use ai_fuzzy::{Defuzzifier, Engine, Model, SNorm, TNorm};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::{assert_near, evaluator_at, outputs};

/// Corners fall on halves, so that they often coincide.
fn shapes() -> impl Strategy<Value = Shape> {
    (prop::array::uniform4(-2..20i8), 0..16u8, 0.3f32..3.0).prop_map(
        |(mut corners, kind, width)| {
            corners.sort();
            let [a, b, c, d] = corners.map(|corner| f32::from(corner) / 2.0);
            let d = d + 0.5;
            match kind {
                0..3 => Triangle(a, b, d),
                3..6 => Trapezoid(a, b, c, d),
                6 => Ramp(d, a),
                7 => Discrete(vec![[a, 0.25], [b, 1.0], [c, 0.0], [d, 0.5]]),
                8 => Rectangle(a, d),
                9 => Gaussian(b, width),
                10 => Bell(c, width, 2.5),
                11 => PiShape(a, b, c, d),
                12 => Cosine(b, 3.0 * width),
                13 => SigmoidDifference(a, 4.0 * width, 3.0, d),
                14 => Concave(a, d),
                _ => GaussianProduct(a, width, c, 1.0),
            }
        },
    )
}

fn conditions() -> impl Strategy<Value = String> {
    let hedges =
        select(&["", "", "", "", "not", "very", "not somewhat", "extremely", "seldom"][..]);
    let claim = (select(&["p", "q"][..]), hedges, 0..3)
        .prop_map(|(name, hedges, set)| format!("{name} is {hedges} s{set}"));
    claim.prop_recursive(3, 6, 3, |inner| {
        let list =
            (vec(inner, 2..4), select(&[" and ", " or "][..]), select(&["", "", "not "][..]));
        list.prop_map(|(parts, word, not)| format!("{not}({})", parts.join(word)))
    })
}

fn engines() -> impl Strategy<Value = Engine> {
    let and = || {
        prop_oneof![
            Just(TNorm::Minimum),
            select(TNorm::ALL).prop_map(|entry| entry.1),
            Just(TNorm::AlgebraicProduct)
        ]
    };
    let or = || {
        prop_oneof![
            Just(SNorm::Maximum),
            select(SNorm::ALL).prop_map(|entry| entry.1),
            Just(SNorm::UnboundedSum)
        ]
    };
    let rules = vec((conditions(), 0..3, select(&["", "", "not"][..]), 0.1f32..1.0), 1..7);
    let defuzzifier = select(&Defuzzifier::ALL[..5]).prop_map(|entry| entry.1);
    (
        vec(shapes(), 9),
        rules,
        and(),
        or(),
        and(),
        or(),
        prop_oneof![Just(Defuzzifier::Centroid), defuzzifier],
    )
        .prop_map(|(shapes, rules, and, or, implication, aggregation, defuzzifier)| {
            // These leap, so that sampling cannot judge them, and others are undefined above 1.
            let implication =
                if [TNorm::DrasticProduct, TNorm::NilpotentMinimum].contains(&implication) {
                    TNorm::Minimum
                } else {
                    implication
                };
            let aggregation = if [SNorm::DrasticSum, SNorm::NilpotentMaximum].contains(&aggregation)
            {
                SNorm::Maximum
            } else {
                aggregation
            };
            let or = if or == SNorm::UnboundedSum { SNorm::BoundedSum } else { or };
            let sets =
                |first: usize| ["s0", "s1", "s2"].into_iter().zip(shapes[first..].iter().cloned());
            let model = Model::new("random").input("p", 0.0..=10.0, sets(0)).input(
                "q",
                0.0..=10.0,
                sets(3),
            );
            let mut model = model
                .output("y", 0.0..=10.0, sets(6))
                .defuzzifier(defuzzifier)
                .operators(and, or, implication);
            model.outputs[0].aggregation = Some(aggregation);
            let add = |model: Model, (condition, set, hedge, weight)| {
                model.rule(&format!("if {condition} then y is {hedge} s{set} with {weight}"))
            };
            rules.into_iter().fold(model, add).build().unwrap()
        })
}

proptest! {
    #![proptest_config(crate::seeded(600))]

    #[test]
    fn a_result_is_the_measure_of_the_explained_shape(engine in engines(), p in 0f32..10.0, q in 0f32..10.0) {
        let why = evaluator_at(&engine, &[p, q]).explain();
        let samples = Vec::from_iter((0..8000).map(|i| (f64::from(i) + 0.5) / 800.0).map(|x| (x, why.height(0, x))));
        let area: f64 = samples.iter().map(|sample| sample.1).sum();
        let top = samples.iter().fold(0.0, |top, sample| sample.1.max(top));
        let value = why.outputs[0].value;
        let near_top = |x: f32| [-1e-4, 0.0, 1e-4].iter().any(|dx| why.height(0, f64::from(x) + dx) > top - 2e-3);
        match engine.model().outputs[0].defuzzifier {
            _ if area < 8.0 => assert!(value.is_none_or(|value| (0.0..=10.0).contains(&value))),
            Defuzzifier::Centroid => assert_near(value, (samples.iter().map(|(x, y)| x * y).sum::<f64>() / area) as f32, 2e-3),
            Defuzzifier::Bisector => {
                let left: f64 = samples.iter().filter(|sample| sample.0 < value.unwrap().into()).map(|sample| sample.1).sum();
                assert!((left - area / 2.0).abs() <= top + 1e-3 * area);
            }
            Defuzzifier::MeanOfMaximum => {
                let span = [Defuzzifier::SmallestOfMaximum, Defuzzifier::LargestOfMaximum].map(|defuzzifier| {
                    outputs(&engine.model().clone().defuzzifier(defuzzifier).build().unwrap(), &[p, q])[0]
                });
                assert!(span[0] <= value && value <= span[1]);
            }
            _ => assert!(near_top(value.unwrap())),
        }
    }

    #[test]
    fn a_batch_a_reused_evaluator_and_a_saved_engine_give_the_same_bits(engine in engines(), rows in vec([0f32..10.0, 0f32..10.0], 1..40)) {
        let reread: Engine = crate::reloaded(&engine);
        assert_eq!(reread.model(), engine.model());
        let written = Engine::from_fll("written", &engine.to_fll()).unwrap();
        assert_eq!(written.to_fll(), engine.to_fll());
        let (mut batch, mut reused, y) = (engine.batch(rows.len()).unwrap(), reread.evaluator(), engine.output("y").unwrap());
        for (column, input) in engine.inputs().enumerate() {
            batch.set_all(input, &Vec::from_iter(rows.iter().map(|row| row[column]))).unwrap();
        }
        batch.evaluate();
        for (agent, row) in rows.iter().enumerate() {
            engine.inputs().zip(row).for_each(|(input, &value)| reused.set(input, value).unwrap());
            reused.evaluate();
            assert_eq!([batch.get(agent, y), reused.get(y)], [outputs(&engine, row)[0]; 2]);
        }
    }
}
