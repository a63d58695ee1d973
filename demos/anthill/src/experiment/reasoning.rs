//! All the AIs share a map for five minutes, with their dead replaced, and their work is counted.

use anyhow::{Result, ensure};
use runner::Estimate;
use serde_json::{Value, json};

use super::output::{Plots, put};
use super::trial::Side;
use super::{ARMIES, Experiment, Played, Trial};

/// A figure's name, and its value for a team.
type Figure = (&'static str, fn(&Side) -> f64);

const FIGURES: [Figure; 3] = [
    ("plans_per_ant_minute", |side| side.plans),
    ("actions_per_ant_minute", |side| side.actions),
    ("messages_per_ant_minute", |side| side.messages),
];

pub fn trials(experiment: &Experiment, runs: u32) -> Result<Vec<Trial>> {
    ensure!(experiment.ais.len() <= 4, "the AIs share one game, so --ais can name at most 4");
    let trial = |ants: u32, run: u32| Trial {
        map: "arena".into(),
        teams: experiment.ais.iter().map(|ai| (ai.clone(), ants)).collect(),
        run: run + ants,
        seed: experiment.seed,
        new_fields: true,
        fixed_army: true,
        minutes: 5,
    };
    Ok(ARMIES.flat_map(|ants| (0..runs).map(move |run| trial(ants, run))).collect())
}

pub fn summarise(experiment: &Experiment, games: &[Played], plots: &mut Plots) -> Value {
    let mut summary = json!({});
    for (name, value) in FIGURES {
        let mean = |ai: &str, armies: std::ops::RangeInclusive<u32>| {
            let sides = games.iter().flat_map(|game| game.trial.teams.iter().zip(&game.sides));
            let own = sides.filter(|(team, _)| team.0 == ai && armies.contains(&team.1));
            Estimate::of_mean(own.map(|(_, side)| value(side)))
        };
        for ai in &experiment.ais {
            put(&mut summary, &[name, ai], mean(ai, ARMIES));
            let by_army = ARMIES.map(|ants| mean(ai, ants..=ants).mean);
            summary["by_army"][name][ai] = by_army.collect();
        }
        let texts = ["The cost of reasoning", &name.replace('_', " ")];
        plots.add(&format!("reasoning-{name}.svg"), texts, &experiment.ais, |ai, ants| {
            mean(ai, ants..=ants).mean
        });
    }
    summary
}
