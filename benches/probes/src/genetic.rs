//! Short searches with every algorithm and every kind of genome.

use ai_genetic::{
    Algorithm, Axis, Bits, Cmaes, Direction, Ga, Gene, GenomeOf, Integers, MapElites, Mixed, Nsga2,
    Permutations, Reals, Recipe, Search, Selection, Settings, Stop,
};
use anyhow::Result;

/// Stirs in the statistics and the winner of a quiet run and of a noisy one.
fn runs<A: Algorithm + Clone>(
    algorithm: A,
    evaluate: impl Fn(&GenomeOf<A>, f64) -> A::Score,
) -> Result<u64> {
    [false, true].into_iter().try_fold(1, |hash, noisy| {
        let settings = Settings { noisy, stop: Stop::after(3000), ..Settings::default() };
        let mut search = Search::new(algorithm.clone(), settings)?;
        let best =
            search.run(|genome, seed| evaluate(genome, (seed % 7 * u64::from(noisy)) as f64))?;
        let figures = search.statistics().iter().flat_map(|row| [row.mean, row.deviation]);
        Ok(figures.chain([best.score, best.error]).map(f64::to_bits).fold(hash, crate::stir))
    })
}

pub fn hash() -> Result<u64> {
    let reals = Reals::new(5, -2.0..=3.0)?;
    let valley = |x: &Vec<f64>, luck: f64| {
        x.windows(2).map(|x| (x[1] - x[0] * x[0]).abs() + (x[0] - luck / 7.0).abs()).sum::<f64>()
    };
    let legs = |order: &Vec<u32>, luck: f64| {
        luck + f64::from(order.windows(2).map(|leg| leg[0].abs_diff(leg[1])).sum::<u32>())
    };
    let roulette = Recipe { selection: Selection::Roulette, ..Recipe::classic() };
    let grid = MapElites::new(reals.clone(), [Axis::new(-2.0..=3.0, 12); 2]);
    let mixed = Mixed::new([
        Gene::real("rate", 0.01..=9.0).log_scale(),
        Gene::integer("count", -4..=9),
        Gene::choice("kind", ["a", "b", "c"]),
    ])?;
    let front = Nsga2::new(mixed.clone(), [Direction::Minimise, Direction::Maximise]);
    let hashes = [
        runs(front, |x, luck| [valley(x, luck), x[1]].into())?,
        runs(Cmaes::new(mixed).diagonal(), valley)?,
        // Enough genes for the SIMD blocks.
        runs(Cmaes::new(Reals::new(19, -2.0..=3.0)?), valley)?,
        runs(Ga::new(reals.clone()), valley)?,
        runs(Cmaes::new(reals), valley)?,
        runs(grid, |x, luck| (valley(x, luck), [x[0], x[1]]))?,
        runs(Ga::with_recipe(Bits::new(150)?, roulette), |x, luck| {
            luck + f64::from(x.count_ones())
        })?,
        runs(Ga::new(Integers::new(6, -1 << 40..=1 << 40)?), |x, luck| {
            luck + x.iter().map(|gene| gene.abs()).sum::<i64>() as f64
        })?,
        runs(Ga::new(Permutations::tours(20)?), legs)?,
        runs(Ga::new(Permutations::orders(20)?), legs)?,
    ];
    Ok(hashes.into_iter().fold(1, crate::stir))
}
