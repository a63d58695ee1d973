//! Predicting real people's moves in rock-paper-scissors.
//!
//! The predictor's settings were tuned on the games at even positions in the file, so only the
//! others decide whether the check passes. The baseline is a trigram model.

use std::path::Path;

use ai_learning::predict::{NGram, Predictor, likeliest};
use anyhow::{Result, bail, ensure};

/// The right guesses of both models over some moves.
#[derive(Clone, Copy, Default)]
struct Tally {
    moves: u32,
    predictor: u32,
    baseline: u32,
}

impl Tally {
    fn percentages(self) -> [f64; 2] {
        [self.predictor, self.baseline]
            .map(|right| 100.0 * f64::from(right) / f64::from(self.moves))
    }
}

/// The predictions whose probability falls in one tenth of the range.
#[derive(Clone, Copy, Default)]
struct Bin {
    count: f64,
    /// The sum of the probabilities, less the number that came true.
    excess: f64,
}

pub fn predictions(data: &Path) -> Result<usize> {
    let (_, text) = benches::read(&data.join("human-play/rps_human.csv"))?;
    let [mut held_out, mut adaptive, mut tuned_on] = [Tally::default(); 3];
    let mut bins = [Bin::default(); 10];
    for (position, line) in text.lines().skip(1).enumerate() {
        let [_, kind, _, human, bot] = line.split(',').collect::<Vec<_>>()[..] else {
            bail!("a row is not five fields")
        };
        let is_held_out = position % 2 == 1;
        let mut tallies = vec![if is_held_out { &mut held_out } else { &mut tuned_on }];
        if is_held_out && kind == "adaptive" {
            tallies.push(&mut adaptive);
        }
        let mut predictor = Predictor::new(3)?;
        let mut baseline = NGram::new(3, 2)?;
        for (human, bot) in human.chars().zip(bot.chars()) {
            let [human, bot] = [human, bot].map(|letter| "RPS".find(letter));
            if let Some(human) = human {
                let odds = predictor.predict(&[]);
                for tally in &mut tallies {
                    tally.moves += 1;
                    tally.predictor += u32::from(likeliest(odds) == human);
                    tally.baseline += u32::from(likeliest(baseline.predict()) == human);
                }
                for (symbol, &probability) in odds.iter().enumerate().filter(|_| is_held_out) {
                    let bin = &mut bins[((probability * 10.0) as usize).min(9)];
                    bin.count += 1.0;
                    bin.excess += f64::from(probability) - f64::from(symbol == human);
                }
                baseline.observe(human)?;
            }
            predictor.observe(human, bot, &[])?;
        }
    }
    let rows = [
        ("held out", held_out),
        ("held out, against adaptive bots", adaptive),
        ("tuned on", tuned_on),
    ];
    for (name, tally) in rows {
        let [ours, baseline] = tally.percentages();
        eprintln!("  {name}: {ours:.2}% of {} moves; a trigram gets {baseline:.2}%", tally.moves);
    }
    let off = bins.iter().map(|bin| 100.0 * bin.excess.abs() / bin.count).fold(0.0, f64::max);
    eprintln!("  held out: the odds are off by at most {off:.1} points");
    for (tally, least) in [(held_out, 62.4), (adaptive, 53.8)] {
        let [ours, baseline] = tally.percentages();
        ensure!(ours >= least && ours >= baseline + 3.0, "the predictions are not good enough");
    }
    ensure!(off <= 5.0, "the odds are not honest");
    Ok(held_out.moves as usize)
}
