//! Predicting real people's moves in rock-paper-scissors.

use std::path::Path;

use ai_learning::predict::{Predictor, likeliest};
use anyhow::{Result, bail, ensure};

pub fn predictions(data: &Path) -> Result<usize> {
    let (_, text) = benches::read(&data.join("human-play/rps_human.csv"))?;
    // Right guesses and moves: in all, against adaptive bots, and in the games at odd positions.
    let mut scores = [[0.0; 2]; 3];
    // For each tenth of probability: how many predictions, their sum, and how many came true.
    let mut tenths = [[0.0; 3]; 10];
    for (position, line) in text.lines().skip(1).enumerate() {
        let [_, kind, _, human, bot] = line.split(',').collect::<Vec<_>>()[..] else {
            bail!("a row is not five fields")
        };
        let mut predictor = Predictor::new(3)?;
        for (human, bot) in
            human.chars().zip(bot.chars()).map(|(human, bot)| ("RPS".find(human), "RPS".find(bot)))
        {
            if let Some(human) = human {
                let odds = predictor.predict(&[]);
                for (score, _) in scores
                    .iter_mut()
                    .zip([true, kind == "adaptive", position % 2 == 1])
                    .filter(|entry| entry.1)
                {
                    *score = [score[0] + f64::from(likeliest(odds) == human), score[1] + 1.0];
                }
                for (symbol, &p) in odds.iter().enumerate() {
                    let tenth = &mut tenths[((p * 10.0) as usize).min(9)];
                    *tenth = [
                        tenth[0] + 1.0,
                        tenth[1] + f64::from(p),
                        tenth[2] + f64::from(symbol == human),
                    ];
                }
            }
            predictor.observe(human, bot, &[])?;
        }
    }
    let [all, adaptive, odd] = scores.map(|[right, moves]| 100.0 * right / moves);
    let off = tenths
        .iter()
        .map(|[count, said, came]| 100.0 * (said - came).abs() / count)
        .fold(0.0, f64::max);
    eprintln!(
        "people: {all:.2}% in all, {adaptive:.2}% against adaptive bots, {odd:.2}% in odd games; odds off by at most {off:.1} points"
    );
    ensure!(all >= 62.8 && adaptive >= 54.2 && off <= 5.0, "the predictions are not good enough");
    Ok(scores[0][1] as usize)
}
