//! The record of finished games, from which an interrupted experiment goes on.
//!
//! It is a file of JSON lines that is only ever added to. A line that was cut short is passed over.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::trial::{Kit, Played, Trial};

/// The variant's name is the format's version.
#[derive(Serialize, Deserialize)]
enum Line {
    V1 {
        fingerprint: u64,
        game: Played,
    },
    /// Adds the stores over the game.
    V2 {
        fingerprint: u64,
        game: Played,
    },
}

/// Every trial's game, in order: from the record if it is there, and else played and recorded.
pub fn play_all(name: &str, trials: &[Trial], kit: &Kit, folder: &Path) -> Result<Vec<Played>> {
    let path = folder.join(format!("{name}.jsonl"));
    let failed = || format!("cannot keep a record in {}", path.display());
    let file =
        File::options().read(true).append(true).create(true).open(&path).with_context(failed)?;
    let mut recorded = BTreeMap::new();
    for line in BufReader::new(&file).split(b'\n') {
        if let Ok(Line::V1 { fingerprint, game } | Line::V2 { fingerprint, game }) =
            serde_json::from_slice(&line.with_context(failed)?)
            && game.sides.len() == game.trial.teams.len()
            && !game.sides.is_empty()
            // The gathering experiment reports the mean stores, which version 1 lacks.
            && (game.trial.new_fields || game.sides[0].stored.is_some())
        {
            recorded.insert(fingerprint, game);
        }
    }
    let fingerprints =
        trials.iter().map(|trial| kit.fingerprint(trial)).collect::<Result<Vec<_>>>()?;
    let jobs = fingerprints.iter().copied().zip(trials);
    let jobs: Vec<_> = jobs.filter(|job| !recorded.contains_key(&job.0)).collect();
    eprintln!(
        "{name}: {} games to play, {} recorded already",
        jobs.len(),
        trials.len() - jobs.len()
    );
    let played = runner::in_parallel(name, &jobs, |&(fingerprint, trial)| {
        let game = trial.play(kit)?;
        // The line break comes first, so that it also ends a line that was cut short.
        let line =
            format!("\n{}", serde_json::to_string(&Line::V2 { fingerprint, game: game.clone() })?);
        (&file).write_all(line.as_bytes()).with_context(failed)?;
        Ok((fingerprint, game))
    });
    recorded.extend(played.into_iter().collect::<Result<Vec<_>>>()?);
    Ok(fingerprints.iter().filter_map(|fingerprint| recorded.remove(fingerprint)).collect())
}

#[cfg(test)]
mod tests {
    use super::Line;
    use crate::experiment::trial::{Played, Side};

    #[test]
    fn a_version_1_line_opens_whole() {
        let text = include_str!("../../tests/fixtures/deathmatch-v1.jsonl").trim();
        let line: Line = serde_json::from_str(text).unwrap();
        assert_eq!(serde_json::to_string(&line).unwrap(), text);
    }

    #[test]
    fn every_figure_is_read_back_exactly() {
        let text = include_str!("../../tests/fixtures/deathmatch-v1.jsonl");
        let (Line::V1 { mut game, .. } | Line::V2 { mut game, .. }) =
            serde_json::from_str(text).unwrap();
        for divisor in 1..500 {
            let figure = 1000.0 / f64::from(divisor);
            game.seconds = figure;
            game.sides[0] = Side {
                mean_army: figure,
                unspent: [0; 2],
                stored: None,
                score: figure,
                plans: figure,
                actions: figure,
                messages: figure,
            };
            let saved = serde_json::to_string(&game).unwrap();
            let loaded: Played = serde_json::from_str(&saved).unwrap();
            assert_eq!(serde_json::to_string(&loaded).unwrap(), saved);
        }
    }
}
