//! Explaining, checking, tuning, reloading and saving.

use ai_fuzzy::Shape::*;
use ai_fuzzy::{Batch, Engine, Evaluator, Model};

use crate::{EVERYTHING, evaluator_at, outputs, reloaded};

fn guard() -> Model {
    Model::new("guard")
        .input("range", 0.0..=10.0, [("near", Ramp(4.0, 0.0)), ("far", Ramp(6.0, 10.0))])
        .input("health", 0.0..=1.0, [("low", Ramp(1.0, 0.0)), ("high", Ramp(0.0, 1.0))])
        .output("fear", 0.0..=1.0, [("none", Constant(0.0)), ("great", Constant(1.0))])
        .rule("IF range IS near AND health IS low THEN fear IS great")
        .rule("if health is high then fear is none with 0.5")
}

#[test]
fn an_explanation_prints_the_sets_and_rules_that_count() {
    let expected = "range = 1: near 0.750\nhealth = 0.5: low 0.500, high 0.500\n  \
        0.500  if range is near and health is low then fear is great\n  \
        0.250  if health is high then fear is none with 0.5\nfear = 0.6666667: none 0.250, great 0.500";
    assert_eq!(
        evaluator_at(&guard().build().unwrap(), &[1.0, 0.5]).explain().to_string(),
        expected
    );
}

#[test]
fn the_check_finds_gaps_and_dead_rules() {
    let engine = guard().rule("if range is near and (health is low or health is high) and range is far then fear is none").build().unwrap();
    let findings = Vec::from_iter(engine.check(&mut 100_000).iter().map(ToString::to_string));
    assert_eq!(
        findings[..2],
        ["no set of `range` covers 4 to 6", "no rule fires for `fear` when range = 4, health = 0"]
    );
    assert!(
        findings[2].starts_with("this rule can never fire: if range is near and (")
            && findings.len() == 3
    );
    assert_eq!(outputs(&engine, &[4.0, 0.0]), [None]);
    assert_eq!(engine.check(&mut 2).last(), Some(&ai_fuzzy::Finding::Unfinished));
    let mut whole = guard().rule("if range is not near then fear is none");
    whole.inputs[0].sets[1].shape = Ramp(3.0, 10.0);
    assert_eq!(whole.build().unwrap().check(&mut 100_000), []);
}

#[test]
fn any_values_within_the_ranges_make_an_engine() {
    let engine = Engine::read("e", EVERYTHING).unwrap();
    assert_eq!(engine.with_values(&engine.values()).unwrap().model(), engine.model());
    for seed in 1..30 {
        let pick = |(i, p): (usize, &ai_fuzzy::Parameter)| {
            p.range[0] + (p.range[1] - p.range[0]) * ((i * seed * 37 + 11) % 101) as f32 / 101.0
        };
        let values = Vec::from_iter(engine.parameters().iter().enumerate().map(pick));
        let mut both = [engine.with_values(&values).unwrap().values(), values];
        both.iter_mut().for_each(|values| values.sort_by(f32::total_cmp));
        assert_eq!(both[0], both[1]);
    }
    assert!(
        engine.with_values(&[1.0]).is_err()
            && engine.with_values(&vec![f32::NAN; engine.values().len()]).is_err()
    );
}

#[test]
fn handles_and_values_outlive_a_reload_that_reorders() {
    let (old, mut model) = (guard().build().unwrap(), guard().input("noise", 0.0..=1.0, []));
    model.inputs.reverse();
    let (new, fear) = (model.build().unwrap(), old.output("fear").unwrap());
    let (mut evaluator, mut batch) = (evaluator_at(&old, &[1.0, 0.9]), old.batch(1).unwrap());
    batch.set(0, old.input("range").unwrap(), 1.0).unwrap();
    evaluator.switch_to(&new);
    batch.switch_to(&new).unwrap();
    evaluator.set(old.input("health").unwrap(), 0.5).unwrap();
    evaluator.evaluate();
    batch.evaluate();
    assert_eq!([evaluator.get(fear), batch.get(0, fear)], [outputs(&old, &[1.0, 0.5])[0]; 2]);
    assert_eq!(old.evaluator().set(new.input("noise").unwrap(), 0.0), Err(ai_fuzzy::Error::Handle));
}

#[test]
fn a_save_keeps_held_values_and_version_1_opens() {
    let engine = Engine::read("e", EVERYTHING).unwrap();
    let (heat, power) = (engine.input("heat").unwrap(), engine.output("power").unwrap());
    let evaluator = evaluator_at(&engine, &[9.0, 5.0]);
    let fixture = include_str!("../fixtures/evaluator-v1.json");
    for saved in [&serde_json::to_string(&evaluator).unwrap(), fixture] {
        let (mut loaded, mut batch): (Evaluator, Batch) =
            (serde_json::from_str(saved).unwrap(), serde_json::from_str(saved).unwrap());
        loaded.set(heat, 0.0).unwrap();
        batch.set(0, heat, 0.0).unwrap();
        loaded.evaluate();
        batch.evaluate();
        assert_eq!([loaded.get(power), batch.get(0, power)], [evaluator.get(power); 2]);
        assert_eq!(loaded.engine().model().blocks, engine.model().blocks);
    }
    for (from, to) in [("V1", "V3"), ("\"heat\":", "\"hot\":"), ("Gaussian", "Gauss")] {
        assert!(serde_json::from_str::<Evaluator>(&fixture.replace(from, to)).is_err());
    }
}

#[test]
fn results_are_deterministic_and_a_warm_call_allocates_nothing() {
    let engine = Engine::read("e", EVERYTHING).unwrap();
    let (mut evaluator, mut batch, mut hash) =
        (engine.evaluator(), engine.batch(40).unwrap(), 0u32);
    let mut work = || {
        for step in 0..40 {
            for (input, value) in
                engine.inputs().zip([step as f32 / 4.0, (step * 7 % 40) as f32 / 4.0])
            {
                evaluator.set(input, value).unwrap();
                batch.set(step, input, value).unwrap();
            }
            evaluator.evaluate();
            hash = engine.outputs().fold(hash, |hash, output| {
                hash.rotate_left(5) ^ evaluator.get(output).map_or(0, f32::to_bits)
            });
        }
        batch.evaluate();
    };
    work();
    assert_eq!(allocation_counter::measure(work).count_total, 0);
    assert_eq!(hash, 1_871_362_151);
}

#[test]
fn public_types_are_clone_send_and_sync() {
    fn fits<T: Clone + std::fmt::Debug + Send + Sync + 'static>() {}
    fits::<(Engine, ai_fuzzy::Model, ai_fuzzy::InputId, ai_fuzzy::OutputId)>();
    fits::<(ai_fuzzy::Evaluator, ai_fuzzy::Batch, ai_fuzzy::Explanation, ai_fuzzy::Error)>();
}

/// A tuned engine, whose numbers need all their digits, with an evaluator and a batch that hold
/// values. The batch's second agent has none yet.
fn at_work() -> (Engine, Evaluator, Batch) {
    let engine = Engine::read("e", EVERYTHING).unwrap();
    let values: Vec<f32> = engine.values().iter().map(|value| value * 0.999_123_4).collect();
    let engine = engine.with_values(&values).unwrap();
    let mut batch = engine.batch(1).unwrap();
    batch.set(0, engine.input("heat").unwrap(), 8.7).unwrap();
    batch.evaluate();
    batch.resize(2).unwrap();
    (engine.clone(), evaluator_at(&engine, &[9.1, 5.3]), batch)
}

/// Every output of each, as the heat rises from a level at which `power` is only held.
fn work_on((engine, mut evaluator, mut batch): (Engine, Evaluator, Batch)) -> Vec<Option<f32>> {
    let heat = engine.input("heat").unwrap();
    let mut results = Vec::new();
    for level in [0.0, 3.3, 6.1, 9.7] {
        evaluator.set(heat, level).unwrap();
        evaluator.evaluate();
        batch.set_all(heat, &[level; 2]).unwrap();
        batch.evaluate();
        results.extend(outputs(&engine, &[level, 4.0]));
        for output in engine.outputs() {
            results.push(evaluator.get(output));
            results.extend(batch.get_all(output));
        }
    }
    results
}

#[test]
fn json_and_postcard_saves_resume_exactly_and_version_1_keeps_its_bytes() {
    let expected = work_on(at_work());
    assert_eq!(work_on(reloaded(&at_work())), expected);
    let bytes = include_bytes!("../fixtures/evaluators-v1.postcard");
    let loaded = postcard::from_bytes(bytes).unwrap();
    assert_eq!(postcard::to_stdvec(&loaded).unwrap(), bytes);
    assert_eq!(work_on(loaded), expected);
}

#[test]
fn a_version_1_function_keeps_its_value_and_version_2_opens() {
    let mut model = guard();
    model.outputs[0].variable.clamp = false;
    model.outputs[0].variable.sets[1].shape = Function("~range^2".into());
    let engine = model.build().unwrap();
    let saved = serde_json::to_string(&engine).unwrap();
    let old: Engine = serde_json::from_str(&saved.replace("V2", "V1")).unwrap();
    assert_eq!(outputs(&reloaded(&engine), &[3.0, 0.0]), [Some(9.0)]);
    assert_eq!(outputs(&old, &[3.0, 0.0]), [Some(-9.0)]);
    assert_eq!(outputs(&reloaded(&old), &[3.0, 0.0]), [Some(-9.0)]);

    let fixture = include_str!("../fixtures/engines-v2.json");
    let engines: Vec<Engine> = serde_json::from_str(fixture).unwrap();
    let files = ["type2.fis", "arc.fll", "function-output.fll", "activation-highest.fll"];
    assert_eq!(engines.len(), files.len());
    for (saved, file) in engines.iter().zip(files) {
        assert_eq!(outputs(saved, &[0.8]), outputs(&crate::fault(file), &[0.8]));
    }
}
