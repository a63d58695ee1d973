//! Every shape, norm and defuzzifier against dense sampling of the definition.

use ai_fuzzy::Shape::{self, *};
use ai_fuzzy::{Defuzzifier, Model, SNorm, TNorm};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::outputs;

/// The range is 0 to 10. Corners fall on 64ths, and so between two samples.
const SAMPLES: usize = 25_600;
const STEP: f64 = 10.0 / SAMPLES as f64;

/// A shape, and the same as a plain function. Its width is from 1% of the range to most of it.
fn shapes() -> impl Strategy<Value = (Shape, Shape)> {
    (0..22u8, 0..600u16, select(&[2u8, 4, 16, 48][..]), [1..4u8, 0..3, 0..4]).prop_map(
        |(kind, start, unit, gaps)| {
            let a = f32::from(start) / 64.0;
            let [rise, top, fall] = gaps.map(|gap| f32::from(gap * unit) / 64.0);
            let [b, c, d] = [a + rise, a + rise + top, a + rise + top + fall];
            let shape = match kind {
                0 | 20 => Triangle(a, b, d),
                1 => Trapezoid(a, b, c, d),
                2 => Ramp(b, a),
                3 => Rectangle(a, d),
                4 => Binary(a, f32::INFINITY),
                5 => Discrete(vec![[a, 0.0], [b, 1.0], [c + rise, 0.25], [d + 2.0 * rise, 0.5]]),
                6 | 21 => Gaussian(b, rise),
                7 => GaussianProduct(a, rise, c, rise + fall),
                8 => Bell(b, rise, 2.5),
                9 => Sigmoid(b, -4.0 / rise),
                10 => SigmoidDifference(a, 4.0 / rise, 6.0 / rise, d),
                11 => SigmoidProduct(a, 4.0 / rise, -6.0 / rise, d),
                12 => SShape(a, b),
                13 => ZShape(a, d),
                14 => PiShape(a, b, c, d),
                15 => Cosine(b, 4.0 * rise),
                16 => Spike(b, 10.0 * rise),
                17 => Concave(a, b),
                18 => Arc(d, a),
                _ => SemiEllipse(a, d),
            };
            match kind {
                20 => {
                    let ramp = Discrete(vec![[a, 0.0], [d, 1.0], [d, 0.0]]);
                    (Function(format!("le(x, {d}) * (x - {a}) / {}", d - a)), ramp)
                }
                21 => (Function(format!("exp(-((x - {b}) / {rise})^2 / 2)")), shape),
                _ => (shape.clone(), shape),
            }
        },
    )
}

fn strengths() -> impl Strategy<Value = f32> {
    prop_oneof![4 => 0.05f32..1.0, 1 => Just(1.0), 1 => 0.001f32..0.05]
}

fn check(sets: &[(Shape, Shape)], rules: &[(usize, f32)], and: TNorm, or: SNorm) {
    // A drastic norm asks whether a degree is exactly 0 or 1, which for a sigmoid is up to rounding.
    let drastic = and == TNorm::DrasticProduct || or == SNorm::DrasticSum;
    let exact = |set: &(Shape, Shape)| match set.0 {
        Sigmoid(at, _) | SigmoidDifference(at, ..) | SigmoidProduct(at, ..) if drastic => {
            (Cosine(at, 2.0), Cosine(at, 2.0))
        }
        _ => set.clone(),
    };
    let sets = Vec::from_iter(sets.iter().map(exact));
    let height = |x: f64| {
        let layers =
            rules.iter().map(|&(set, level)| and.apply(level.into(), sets[set].1.degree(x)));
        layers.fold(0.0, |a, b| or.apply(a, b))
    };
    let samples =
        Vec::from_iter((0..SAMPLES).map(|i| (i as f64 + 0.5) * STEP).map(|x| (x, height(x))));
    let area: f64 = samples.iter().map(|sample| sample.1 * STEP).sum();
    let top = samples.iter().fold(0.0, |top, sample| sample.1.max(top));
    // Sampling cannot judge a sliver.
    if area <= 0.05 * top || top < 1e-6 {
        return;
    }
    let value = |defuzzifier| {
        let named = ["s0", "s1", "s2"].into_iter().zip(sets.iter().map(|set| set.0.clone()));
        let mut model = Model::new("").input("p", 0.0..=1.0, []).output("y", 0.0..=10.0, named);
        model = model.defuzzifier(defuzzifier).operators(TNorm::Minimum, SNorm::Maximum, and);
        model.outputs[0].aggregation = Some(or);
        for (set, level) in rules {
            model = model.rule(&format!("if p is any then y is s{set} with {level}"));
        }
        f64::from(outputs(&model.build().unwrap(), &[])[0].unwrap())
    };
    // Where a norm jumps, the sampling itself is off by up to a step at each jump.
    let jumps = matches!(and, TNorm::DrasticProduct | TNorm::NilpotentMinimum)
        || matches!(or, SNorm::DrasticSum | SNorm::NilpotentMaximum);
    let tolerance = 1e-4 + if jumps { 2.0 * STEP * top / area } else { 0.0 };

    let centroid = samples.iter().map(|(x, y)| x * y * STEP).sum::<f64>() / area;
    let found = value(Defuzzifier::Centroid);
    assert!((found - centroid).abs() <= 10.0 * tolerance, "centroid {found} is not {centroid}");

    let bisector = value(Defuzzifier::Bisector);
    let left: f64 =
        samples.iter().map(|(x, y)| y * (bisector - x + STEP / 2.0).clamp(0.0, STEP)).sum();
    assert!(
        (left / area - 0.5).abs() <= tolerance,
        "bisector {bisector} has {} on its left",
        left / area
    );

    let [first, mean, last] =
        [Defuzzifier::SmallestOfMaximum, Defuzzifier::MeanOfMaximum, Defuzzifier::LargestOfMaximum]
            .map(value);
    assert!(first <= mean && mean <= last, "{first}, {mean} and {last} are out of order");
    // These samples fall on the corners, so that no peak is missed.
    let samples = Vec::from_iter(
        (0..=SAMPLES).map(|i| i as f64 * 10.0 / SAMPLES as f64).map(|x| (x, height(x))),
    );
    let top = samples.iter().fold(0.0, |top, sample| sample.1.max(top));
    let near =
        |x: f64| (-200..=200).map(|i| height(x + f64::from(i) * 1e-5)).fold(height(x), f64::max);
    for x in [first, last] {
        assert!(near(x) >= top * (1.0 - 1e-4), "the height at {x} is {}, not {top}", near(x));
    }
    let plateau =
        Vec::from_iter(samples.iter().filter(|sample| sample.1 == top).map(|sample| sample.0));
    let almost = samples.iter().filter(|sample| sample.1 >= top * (1.0 - 1e-5)).count();
    // Only a top that is clearly a plateau has a mean that sampling can find.
    if plateau.len() > 200 && almost <= plateau.len() + 2 && near(first).max(near(last)) == top {
        let width = plateau.len() as f64;
        let expected =
            [plateau[0], plateau.iter().sum::<f64>() / width, plateau[plateau.len() - 1]];
        let slack = [2e-3, 2e-3 + (last - first) * 8.0 / width, 2e-3];
        for ((found, expected), slack) in [first, mean, last].into_iter().zip(expected).zip(slack) {
            assert!((found - expected).abs() <= slack, "the maximum {found} is not {expected}");
        }
    }
}

proptest! {
    #![proptest_config(crate::seeded(6))]

    #[test]
    fn every_pair_of_norms_agrees_with_sampling(
        cases in vec((vec(shapes(), 3), vec((0..3usize, strengths()), 1..5)), 63).no_shrink(),
    ) {
        let pairs = TNorm::ALL.iter().flat_map(|and| SNorm::ALL.iter().map(|or| (and.1, or.1)));
        for ((and, or), (sets, rules)) in pairs.zip(cases) {
            println!("{and:?} {or:?} {sets:?} {rules:?}");
            check(&sets, &rules, and, or);
        }
    }
}

proptest! {
    #![proptest_config(crate::seeded(400))]

    #[test]
    fn every_shape_agrees_with_sampling_under_the_usual_norms(
        sets in vec(shapes(), 3),
        rules in vec((0..3usize, strengths()), 1..5),
        and in select(&[TNorm::Minimum, TNorm::Minimum, TNorm::AlgebraicProduct][..]),
        or in select(&[SNorm::Maximum, SNorm::UnboundedSum, SNorm::AlgebraicSum][..]),
    ) {
        check(&sets, &rules, and, or);
    }

    #[test]
    fn every_shape_agrees_with_sampling_under_discontinuous_norms(
        sets in vec(shapes(), 3),
        rules in vec((0..3usize, strengths()), 1..7),
        norms in select(&[
            (TNorm::NilpotentMinimum, SNorm::Maximum),
            (TNorm::NilpotentMinimum, SNorm::NilpotentMaximum),
            (TNorm::NilpotentMinimum, SNorm::AlgebraicSum),
            (TNorm::Minimum, SNorm::NilpotentMaximum),
            (TNorm::HamacherProduct, SNorm::NilpotentMaximum),
            (TNorm::AlgebraicProduct, SNorm::DrasticSum),
            (TNorm::DrasticProduct, SNorm::DrasticSum),
        ][..]),
    ) {
        check(&sets, &rules, norms.0, norms.1);
    }
}
