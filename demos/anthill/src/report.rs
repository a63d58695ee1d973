//! What is written after a game: its log, its history as a table, and plots of that.

use std::fmt::Write;

use anyhow::Result;
use runner::Chart;

use crate::Anthill;
use crate::sim::rules::{Clock, TEAM_NAMES};
use crate::sim::{SAMPLE_SECONDS, Sample};

/// Something that is plotted over time for each team.
#[derive(Clone, Copy, Debug)]
pub struct Measure {
    /// Its name in files.
    pub key: &'static str,
    /// Its name for people.
    pub title: &'static str,
    value: fn(&Sample) -> u32,
}

/// All that is plotted.
pub const MEASURES: [Measure; 6] = [
    Measure { key: "army", title: "Army", value: |sample| sample.army },
    Measure { key: "food", title: "Food in store", value: |sample| sample.stores[0] },
    Measure { key: "water", title: "Water in store", value: |sample| sample.stores[1] },
    Measure { key: "upgrades", title: "Upgrades", value: |sample| sample.upgrades },
    Measure { key: "food_rate", title: "Food a minute", value: |sample| sample.rates[0] },
    Measure { key: "water_rate", title: "Water a minute", value: |sample| sample.rates[1] },
];

impl Measure {
    /// Its value over a team's history, against minutes.
    pub fn points<'a>(&'a self, history: &'a [Sample]) -> impl Iterator<Item = [f64; 2]> + 'a {
        let minutes = (0..).map(|sample| f64::from(sample * SAMPLE_SECONDS) / 60.0);
        minutes.zip(history).map(|(minute, sample)| [minute, (self.value)(sample).into()])
    }
}

/// How the game stands, in a line.
pub fn verdict(game: &Anthill) -> String {
    let (winners, clock) = (game.winners(), Clock(game.world.tick));
    match winners.is_empty() {
        true => format!("No winner after {clock}"),
        false => format!("{} won after {clock}", winners.join(" and ")),
    }
}

/// The name and the text of each file.
pub fn files(game: &Anthill) -> Result<Vec<(String, String)>> {
    let mut files = vec![("game.log".into(), log(game)?), ("history.csv".into(), table(game)?)];
    for measure in MEASURES {
        let blank = Chart::new(measure.title, "Minutes", measure.title);
        let chart = game.world.teams.iter().enumerate().fold(blank, |chart, (index, team)| {
            let name = format!("Team {}: {}", index + 1, game.player_of(index));
            chart.line(&name, measure.points(&team.history))
        });
        files.push((format!("{}.svg", measure.key), chart.to_svg()?));
    }
    Ok(files)
}

/// The settings, the journal and the scores, as text.
pub fn log(game: &Anthill) -> Result<String> {
    let mut log =
        format!("Anthill, seed {}\n{}\n", game.seed, toml::to_string(&game.world.settings)?);
    game.journal.lines.iter().try_for_each(|line| writeln!(log, "{line}"))?;
    writeln!(log, "\n{}", verdict(game))?;
    for (index, team) in game.world.teams.iter().enumerate() {
        let ([food, water], name) = (team.gathered, TEAM_NAMES[index]);
        write!(log, "{name} ({}): score {:.1}, ", game.player_of(index), team.score())?;
        writeln!(log, "{} kills, {} lost, {food} food, {water} water", team.kills, team.losses)?;
    }
    Ok(log)
}

fn table(game: &Anthill) -> Result<String> {
    let mut table = format!("team,seconds,{}\n", MEASURES.map(|measure| measure.key).join(","));
    for (team, name) in game.world.teams.iter().zip(TEAM_NAMES) {
        for (index, sample) in (0..).zip(&team.history) {
            let values = MEASURES.map(|measure| (measure.value)(sample).to_string());
            writeln!(table, "{name},{},{}", index * SAMPLE_SECONDS, values.join(","))?;
        }
    }
    Ok(table)
}
