//! The tables, plots and summaries of experiments.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use runner::{Chart, Estimate};
use serde_json::{Value, json};

use super::{ARMIES, Played};

/// The folder that the files go to.
pub struct Output(PathBuf);

impl Output {
    pub fn new(folder: &Path) -> Result<Self> {
        std::fs::create_dir_all(folder)
            .with_context(|| format!("cannot make {}", folder.display()))?;
        Ok(Self(folder.into()))
    }

    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        runner::write_atomically(&self.0.join(name), bytes)
    }

    /// A row for each team of each game.
    pub fn table(&self, name: &str, games: &[Played]) -> Result<()> {
        let mut table = csv::Writer::from_writer(Vec::new());
        let header = "game,map,run,seed,seconds,team,ai,ants,result,score,mean_army,unspent_food,\
            unspent_water,plans_per_ant_minute,actions_per_ant_minute,messages_per_ant_minute";
        table.write_record(header.split(','))?;
        for (number, game) in (1..).zip(games) {
            let trial = &game.trial;
            for (team, ((ai, ants), side)) in (1..).zip(trial.teams.iter().zip(&game.sides)) {
                let result = match game.won {
                    None => "unfinished",
                    Some(won) if (won == 1.0) == (team == 1) => "won",
                    Some(_) => "lost",
                };
                // A spreadsheet would take a name such as `=A1` for a formula.
                let quote = if ai.starts_with(char::is_alphanumeric) { "" } else { "'" };
                let setup = (number, &trial.map, trial.run, trial.game_seed(), game.seconds, team);
                let rounded = |value: f64| (value * 100.0).round() / 100.0;
                let means = [side.score, side.mean_army].map(rounded);
                let rates = [side.plans, side.actions, side.messages].map(rounded);
                table.serialize((
                    setup,
                    format!("{quote}{ai}"),
                    ants,
                    result,
                    means,
                    side.unspent,
                    rates,
                ))?;
            }
        }
        self.write(name, &table.into_inner()?)
    }

    /// A plot with a line for each name, against the starting army.
    pub fn plot(
        &self,
        file: &str,
        [title, unit]: [&str; 2],
        names: &[String],
        value: impl Fn(&str, u32) -> f64,
    ) -> Result<()> {
        let chart = names.iter().fold(Chart::new(title, "Starting ants", unit), |chart, name| {
            chart.line(name, ARMIES.map(|ants| [ants.into(), value(name, ants)]))
        });
        self.write(file, chart.to_svg()?.as_bytes())
    }
}

/// Puts a figure into a summary at `path`, and its interval at the same path under `intervals`.
pub fn put(summary: &mut Value, path: &[&str], estimate: Estimate) {
    fn at<'a>(root: &'a mut Value, path: &[&str]) -> &'a mut Value {
        path.iter().fold(root, |value, key| &mut value[key])
    }
    *at(summary, path) = json!(estimate.mean);
    *at(&mut summary["intervals"], path) = json!({ "low": estimate.low, "high": estimate.high });
}
