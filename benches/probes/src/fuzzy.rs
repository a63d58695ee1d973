//! A batch through an engine that has every kind of inference.

use ai_fuzzy::Engine;

pub fn hash() -> anyhow::Result<u64> {
    let engine = Engine::read(
        "everything.fll",
        include_str!("../../../ai-fuzzy/tests/fixtures/everything-v1.fll"),
    )?;
    let mut batch = engine.batch(1009)?;
    for (step, input) in (3..).zip(engine.inputs()) {
        batch.set_all(
            input,
            &Vec::from_iter((0..1009).map(|agent| (agent * step % 1009) as f32 / 100.0)),
        )?;
    }
    batch.evaluate();
    let values = engine.outputs().flat_map(|output| batch.get_all(output));
    Ok(values.flatten().map(f32::to_bits).fold(1, crate::stir))
}
