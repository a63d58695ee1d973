//! The Combs method beside the full matrix.

use ai_fuzzy::Shape::*;
use ai_fuzzy::{Combs, Defuzzifier, Model, SNorm, TNorm};
use proptest::prelude::*;

use crate::{assert_near, outputs};

fn weapon() -> Model {
    Model::new("weapon")
        .input(
            "distance",
            0.0..=400.0,
            [
                ("close", Trapezoid(0.0, 0.0, 25.0, 150.0)),
                ("medium", Triangle(25.0, 150.0, 300.0)),
                ("far", Trapezoid(150.0, 300.0, 400.0, 400.0)),
            ],
        )
        .input(
            "ammo",
            0.0..=40.0,
            [
                ("low", Triangle(0.0, 0.0, 10.0)),
                ("okay", Triangle(0.0, 10.0, 30.0)),
                ("loads", Trapezoid(10.0, 30.0, 40.0, 40.0)),
            ],
        )
        .output(
            "desire",
            0.0..=100.0,
            [
                ("U", Trapezoid(0.0, 0.0, 25.0, 50.0)),
                ("D", Triangle(25.0, 50.0, 75.0)),
                ("V", Trapezoid(50.0, 75.0, 100.0, 100.0)),
            ],
        )
        .defuzzifier(Defuzzifier::AverageOfMaxima)
}

#[test]
fn the_weapon_example() {
    let mut matrix = weapon();
    for (distance, row) in [("close", "UUU"), ("medium", "DVV"), ("far", "UUD")] {
        for (ammo, desire) in ["low", "okay", "loads"].into_iter().zip(row.chars()) {
            matrix = matrix.rule(&format!(
                "if distance is {distance} and ammo is {ammo} then desire is {desire}"
            ));
        }
    }
    let combs = weapon().combs(
        "desire",
        Combs::Max,
        &[("distance", 1.0, &["U", "V", "U"]), ("ammo", 1.0, &["U", "D", "V"])],
    );
    assert_near(outputs(&matrix.build().unwrap(), &[200.0, 8.0])[0], 60.4167, 1e-4);
    assert_near(outputs(&combs.unwrap().build().unwrap(), &[200.0, 8.0])[0], 56.9444, 1e-4);
    assert!(
        weapon()
            .combs("desire", Combs::Sum, &[("ammo", 1.0, &["U"])])
            .unwrap_err()
            .to_string()
            .contains("3 sets")
    );
}

/// The weapon's inputs, whose sets sum to 1, with these constants for an output.
fn with_constants(values: &[f32]) -> Model {
    let names = Vec::from_iter((0..values.len()).map(|index| format!("c{index}")));
    let inputs = Model { outputs: vec![], ..weapon() };
    inputs.output(
        "y",
        0.0..=1.0,
        names.iter().zip(values).map(|(name, &value)| (name.as_str(), Constant(value))),
    )
}

fn matrix(cell: impl Fn(usize, usize) -> f32) -> ai_fuzzy::Engine {
    let cells = Vec::from_iter((0..9).map(|index| cell(index / 3, index % 3)));
    let model =
        with_constants(&cells).operators(TNorm::AlgebraicProduct, SNorm::Maximum, TNorm::Minimum);
    let rule = |model: Model, index: usize| {
        let [distance, ammo] = [(0, index / 3), (1, index % 3)]
            .map(|(input, set)| model.inputs[input].sets[set].name.clone());
        model.rule(&format!("if distance is {distance} and ammo is {ammo} then y is c{index}"))
    };
    (0..9).fold(model, rule).build().unwrap()
}

proptest! {
    #![proptest_config(crate::seeded(40))]

    #[test]
    fn a_sum_equals_the_matrix_of_means_and_the_fit_finds_it(
        values in prop::array::uniform6(0f32..1.0), points in prop::array::uniform16((0f32..400.0, 0f32..40.0)),
    ) {
        let matrix = matrix(|row, column| (values[row] + values[3 + column]) / 2.0);
        let rows: [(_, _, &[_]); 2] = [("distance", 1.0, &["c0", "c1", "c2"]), ("ammo", 1.0, &["c3", "c4", "c5"])];
        let combs = with_constants(&values).combs("y", Combs::Sum, &rows).unwrap().build().unwrap();
        for (distance, ammo) in points {
            assert_near(outputs(&combs, &[distance, ammo])[0], outputs(&matrix, &[distance, ammo])[0].unwrap(), 1e-6);
        }
        assert!(matrix.fit_combs(matrix.output("y").unwrap(), 300).unwrap().worst_difference < 1e-5);
    }
}

#[test]
fn a_combs_fit_of_exclusive_or_reports_a_large_error() {
    let xor = matrix(|row, column| f32::from((row == 0) != (column == 0)));
    let fit = xor.fit_combs(xor.output("y").unwrap(), 2000).unwrap();
    let at_worst =
        outputs(&xor, &fit.worst_at)[0].unwrap() - outputs(&fit.engine, &fit.worst_at)[0].unwrap();
    assert_eq!(at_worst.abs(), fit.worst_difference);
    assert!(
        fit.worst_difference >= 0.5 && (0.01..fit.worst_difference).contains(&fit.mean_difference),
        "{fit:?}"
    );
}
