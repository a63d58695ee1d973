//! Activation methods, on rules whose strengths are known.

use ai_fuzzy::Engine;

use crate::{assert_batch_agrees, assert_near, evaluator_at, reloaded};

/// Rule `i` concludes 10 to the power `i`, so the weighted sum shows every strength.
fn engine(activation: &str) -> Engine {
    let mut text = "InputVariable: x\nrange: 0 1\nterm: on Ramp 0 1\nOutputVariable: y\ndefuzzifier: WeightedSum\n".to_owned();
    for i in 0..5 {
        text += &format!("term: s{i} Constant 1e{i}\n");
    }
    text += &format!("RuleBlock:\nactivation: {activation}\n");
    for (i, weight) in [0.0, 0.2, 0.8, 0.6, 0.4].into_iter().enumerate() {
        text += &format!("rule: if x is on then y is s{i} with {weight}\n");
    }
    Engine::from_fll("e", &text).unwrap()
}

#[test]
fn each_method_fires_its_rules() {
    for (activation, strengths) in [
        ("General", [0.0, 0.2, 0.8, 0.6, 0.4]),
        ("First", [0.0, 0.2, 0.0, 0.0, 0.0]),
        ("First 2 0.4", [0.0, 0.0, 0.8, 0.6, 0.0]),
        ("Last 2 0.5", [0.0, 0.0, 0.8, 0.6, 0.0]),
        ("Last 1 0", [0.0, 0.0, 0.0, 0.0, 0.4]),
        ("Highest 3", [0.0, 0.0, 0.8, 0.6, 0.4]),
        ("Lowest 2", [0.0, 0.2, 0.0, 0.0, 0.4]),
        ("Proportional", [0.0, 0.1, 0.4, 0.3, 0.2]),
        ("Threshold < 0.4", [0.0, 0.2, 0.0, 0.0, 0.0]),
        ("Threshold <= 0.4", [0.0, 0.2, 0.0, 0.0, 0.4]),
        ("Threshold == 0.4", [0.0, 0.0, 0.0, 0.0, 0.4]),
        ("Threshold != 0.4", [0.0, 0.2, 0.8, 0.6, 0.0]),
        ("Threshold >= 0.6", [0.0, 0.0, 0.8, 0.6, 0.0]),
        ("Threshold > 0.6", [0.0, 0.0, 0.8, 0.0, 0.0f32]),
    ] {
        let engine = engine(activation);
        let why = evaluator_at(&engine, &[1.0]).explain();
        for (&found, expected) in why.strengths.iter().zip(strengths) {
            assert_near(Some(found as f32), expected, 1e-6);
        }
        assert_near(
            why.outputs[0].value,
            strengths.iter().rfold(0.0, |sum, s| sum * 10.0 + s),
            1e-2,
        );
        assert_eq!(reloaded(&engine).model(), engine.model());
        assert_batch_agrees(&engine, 1.0);
    }
}

#[test]
fn the_rules_of_a_block_compete_across_outputs() {
    let mut model = engine("Highest 1").model().clone();
    model = model
        .output("z", 0.0..=1.0, [("on", ai_fuzzy::Shape::Constant(1.0))])
        .rule("if x is on then z is on");
    assert_eq!(crate::outputs(&model.build().unwrap(), &[1.0]), [None, Some(1.0)]);
}
