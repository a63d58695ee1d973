//! A predictor and a heat map, fed by a player with a loose habit.

use ai_learning::places::HeatMap;
use ai_learning::predict::Predictor;

use crate::stir;

pub fn hash() -> anyhow::Result<u64> {
    let (mut predictor, mut heat, mut hash) =
        (Predictor::new(3)?, HeatMap::new([3, 3], [0.0; 2], 1.0, 7.0)?, 1);
    for round in 0..3000u64 {
        let [own, other] = [round.max(hash % 4000), hash >> 40].map(|number| (number % 3) as usize);
        predictor.observe(Some(own), Some(other), &[])?;
        heat.add([own as f32, other as f32], 1.0)?;
        heat.fade(0.3);
        hash = predictor
            .predict(&[])
            .iter()
            .chain(&[heat.total()])
            .map(|value| value.to_bits())
            .fold(hash, stir);
    }
    Ok(hash)
}
