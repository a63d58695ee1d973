//! The tables, plots and summaries of experiments.

use std::path::Path;

use anyhow::{Context, Result};
use runner::{Chart, Estimate};
use serde_json::{Value, json};

use super::{ARMIES, Played};

/// What an experiment has found.
#[derive(Clone, Debug)]
pub struct Findings {
    /// The experiment's name in files.
    pub name: &'static str,
    /// The figures, by name and then by AI or pairing.
    pub summary: Value,
    /// A row of CSV for each team of each game.
    pub table: String,
    /// The plots, each with its file name.
    pub charts: Vec<(String, Chart)>,
}

impl Findings {
    /// The name and the text of each file.
    ///
    /// # Errors
    /// If a plot cannot be drawn.
    pub fn files(&self) -> Result<Vec<(String, String)>> {
        let mut files = vec![(format!("{}.csv", self.name), self.table.clone())];
        for (name, chart) in &self.charts {
            files.push((name.clone(), chart.to_svg()?));
        }
        files.push((format!("{}.json", self.name), serde_json::to_string_pretty(&self.summary)?));
        Ok(files)
    }
}

pub fn make_folder(folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))
}

pub fn write_files(folder: &Path, files: &[(String, String)]) -> Result<()> {
    make_folder(folder)?;
    for (name, text) in files {
        runner::write_atomically(&folder.join(name), text.as_bytes())?;
    }
    Ok(())
}

/// A row for each team of each game.
pub fn table(games: &[Played]) -> Result<String> {
    let mut table = csv::Writer::from_writer(Vec::new());
    let header = "game,map,run,seed,seconds,team,ai,ants,result,score,mean_army,unspent_food,\
        unspent_water,plans_per_ant_minute,actions_per_ant_minute,messages_per_ant_minute,\
    final_food,final_water";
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
                [0, 1].map(|kind| game.mean_unspent(team - 1, kind).map(rounded)),
                rates,
                side.unspent,
            ))?;
        }
    }
    Ok(String::from_utf8(table.into_inner()?)?)
}

/// The plots of an experiment, each with its file name.
#[derive(Default)]
pub struct Plots(pub Vec<(String, Chart)>);

impl Plots {
    /// A plot with a line for each name, against the starting army.
    pub fn add(
        &mut self,
        file: &str,
        [title, unit]: [&str; 2],
        names: &[String],
        value: impl Fn(&str, u32) -> f64,
    ) {
        let chart = names.iter().fold(Chart::new(title, "Starting ants", unit), |chart, name| {
            chart.line(name, ARMIES.map(|ants| [ants.into(), value(name, ants)]))
        });
        self.0.push((file.into(), chart));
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
