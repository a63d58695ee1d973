//! One team gathers everything, with no enemy and no new fields.

use runner::Estimate;
use serde_json::{Value, json};

use super::output::{Plots, put};
use super::{ARMIES, Experiment, Played, Trial};

const MAPS: [&str; 2] = ["meadow", "prairie"];

/// A figure's name, and its value for a game.
type Figure = (&'static str, fn(&Played) -> f64);

const FIGURES: [Figure; 5] = [
    ("seconds", |game| game.seconds),
    ("mean_army", |game| game.sides[0].mean_army),
    ("unspent_food", |game| unspent(game, 0)),
    ("unspent_water", |game| unspent(game, 1)),
    ("actions_per_ant_minute", |game| game.sides[0].actions),
];

/// The store of food (0) or water (1), averaged over the game as the thesis does.
fn unspent(game: &Played, kind: usize) -> f64 {
    game.mean_unspent(0, kind).unwrap_or(f64::NAN)
}

pub fn trials(experiment: &Experiment, runs: u32) -> Vec<Trial> {
    let mut trials = Vec::new();
    for (map, ai) in MAPS.iter().flat_map(|map| experiment.ais.iter().map(move |ai| (map, ai))) {
        for (ants, run) in ARMIES.flat_map(|ants| (0..runs).map(move |run| (ants, run))) {
            trials.push(Trial {
                map: (*map).into(),
                teams: vec![(ai.clone(), ants)],
                run,
                seed: experiment.seed,
                new_fields: false,
                fixed_army: false,
                minutes: 180,
            });
        }
    }
    trials
}

pub fn summarise(experiment: &Experiment, games: &[Played], plots: &mut Plots) -> Value {
    let mut summary = json!({});
    for ai in &experiment.ais {
        let own = games.iter().filter(|game| game.trial.teams[0].0 == *ai);
        for (name, value) in FIGURES {
            put(&mut summary, &[name, ai], Estimate::of_mean(own.clone().map(value)));
            for map in MAPS {
                let there = own.clone().filter(|game| game.trial.map == map);
                put(&mut summary, &["maps", map, name, ai], Estimate::of_mean(there.map(value)));
            }
        }
        let total = |kind: usize| own.clone().map(|game| unspent(game, kind)).sum::<f64>();
        summary["unspent_food_to_water"][ai] = json!(total(0) / total(1));
        summary["unfinished"][ai] = json!(own.filter(|game| game.won.is_none()).count());
    }
    for (map, (name, value)) in MAPS.into_iter().flat_map(|map| FIGURES.map(|figure| (map, figure)))
    {
        let texts = [&format!("Gathering all of {map}")[..], &name.replace('_', " ")];
        plots.add(&format!("gather-{map}-{name}.svg"), texts, &experiment.ais, |ai, ants| {
            let alike =
                |game: &&Played| game.trial.map == map && game.trial.teams[0] == (ai.into(), ants);
            Estimate::of_mean(games.iter().filter(alike).map(value)).mean
        });
    }
    summary
}
