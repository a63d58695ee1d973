//! Two teams fight until one has no ants. After 30 minutes it is a draw, which is half a win.

use anyhow::{Result, ensure};
use runner::Estimate;
use serde_json::{Value, json};

use super::output::{Plots, put};
use super::{ARMIES, Experiment, Played, Trial};

/// Each AI against each that is named before it, or against itself.
fn pairings(experiment: &Experiment) -> Vec<[&String; 2]> {
    let ais = &experiment.ais;
    let rivals =
        |index: usize| if experiment.self_play { &ais[index..=index] } else { &ais[..index] };
    (0..ais.len())
        .flat_map(|index| rivals(index).iter().map(move |rival| [&ais[index], rival]))
        .collect()
}

pub fn trials(experiment: &Experiment, runs: u32) -> Result<Vec<Trial>> {
    let mut trials = Vec::new();
    let armies = || ARMIES.flat_map(|ours| ARMIES.map(move |theirs| (ours, theirs)));
    for [ai, rival] in pairings(experiment) {
        for (ours, theirs) in armies().filter(|pair| pair.0 == pair.1 || !experiment.equal_starts) {
            // With an odd number of runs, the spare one changes sides from army to army.
            trials.extend((0..runs).map(|run| Trial {
                map: "arena".into(),
                teams: vec![(ai.clone(), ours), (rival.clone(), theirs)],
                run: run + ours % 2,
                seed: experiment.seed,
                new_fields: true,
                fixed_army: false,
                minutes: 30,
            }));
        }
    }
    ensure!(!trials.is_empty(), "a death match needs two AIs in --ais, or --self-play");
    Ok(trials)
}

fn title(game: &Played) -> String {
    format!("{}_vs_{}", game.trial.teams[0].0, game.trial.teams[1].0)
}

fn share<'a>(games: impl Iterator<Item = &'a Played>, worth: fn(&Played) -> f64) -> Estimate {
    let worths: Vec<f64> = games.map(worth).collect();
    Estimate::of_share(worths.iter().fold(0.0, |sum, worth| sum + worth), worths.len() as f64)
}

pub fn summarise(experiment: &Experiment, games: &[Played], plots: &mut Plots) -> Value {
    let (mut summary, win) = (json!({}), |game: &Played| game.won.unwrap_or(0.5));
    let mut titles: Vec<String> = games.iter().map(title).collect();
    titles.dedup();
    for name in &titles {
        let own = games.iter().filter(|game| title(game) == *name);
        put(&mut summary, &["win_rate", name], share(own.clone(), win));
        put(
            &mut summary,
            &["draw_rate", name],
            share(own.clone(), |game| game.won.is_none().into()),
        );
        put(&mut summary, &["seconds", name], Estimate::of_mean(own.map(|game| game.seconds)));
    }
    summary["draws"] = json!(games.iter().filter(|game| game.won.is_none()).count());
    summary["equal_starts"] = json!(experiment.equal_starts);
    plots.add(
        "deathmatch.svg",
        ["Death match", "Win rate of the first AI"],
        &titles,
        |name, ants| {
            share(
                games.iter().filter(|game| game.trial.teams[0].1 == ants && title(game) == name),
                win,
            )
            .mean
        },
    );
    summary
}
