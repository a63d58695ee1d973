//! What is written after a game: its log, its history as a table, and plots of that.

use std::fmt::Write;

use anyhow::Result;
use runner::{Chart, Outcome, Simulation};

use crate::Anthill;
use crate::sim::Sample;
use crate::sim::rules::{Clock, TEAM_NAMES};

/// Something that is plotted over time for each team.
struct Measure {
    /// Its name in files.
    key: &'static str,
    /// Its name for people.
    title: &'static str,
    /// `None` where a sample does not record it.
    value: fn(&Sample) -> Option<u64>,
}

const MEASURES: [Measure; 8] = [
    Measure { key: "army", title: "Army", value: |it| Some(it.army.into()) },
    Measure { key: "food", title: "Food in store", value: |it| Some(it.stores[0].into()) },
    Measure { key: "water", title: "Water in store", value: |it| Some(it.stores[1].into()) },
    Measure { key: "upgrades", title: "Upgrades", value: |it| Some(it.upgrades.into()) },
    Measure { key: "food_rate", title: "Food a minute", value: |it| Some(it.rates[0].into()) },
    Measure { key: "water_rate", title: "Water a minute", value: |it| Some(it.rates[1].into()) },
    Measure {
        key: "created",
        title: "Ants created",
        value: |it| Some(it.activity?.created.into()),
    },
    Measure { key: "action_rate", title: "Actions a minute", value: |it| it.activity?.action_rate },
];

/// What lies on the whole map, which every team's samples record alike.
const UNCOLLECTED: [Measure; 2] = [
    Measure {
        key: "uncollected_food",
        title: "Food",
        value: |it| Some(it.activity?.uncollected[0]),
    },
    Measure {
        key: "uncollected_water",
        title: "Water",
        value: |it| Some(it.activity?.uncollected[1]),
    },
];

impl Measure {
    /// Its value over a team's history, against minutes.
    fn points(&self, game: &Anthill, team: usize) -> Vec<[f64; 2]> {
        let point = |(seconds, sample): (f64, Sample)| {
            Some([seconds / 60.0, (self.value)(&sample)? as f64])
        };
        game.history(team).filter_map(point).collect()
    }
}

/// A chart for each measure of a team, with a line for each of `teams`.
pub fn team_charts(game: &Anthill, teams: &[usize]) -> Vec<Chart> {
    let chart = |measure: &Measure| {
        let blank = Chart::new(measure.title, "Minutes", measure.title);
        teams.iter().fold(blank, |chart, &team| {
            let name = format!("Team {}: {}", team + 1, game.player_of(team));
            chart.line(&name, measure.points(game, team))
        })
    };
    MEASURES.iter().map(chart).collect()
}

/// The food and the water that lie on the map, as two lines.
pub fn uncollected_chart(game: &Anthill) -> Chart {
    let blank = Chart::new("Uncollected food and water", "Minutes", "Units in fields");
    UNCOLLECTED.iter().fold(blank, |chart, kind| chart.line(kind.title, kind.points(game, 0)))
}

/// How the game stands, in a line.
pub fn verdict(game: &Anthill) -> String {
    let winners = game.winners();
    let result = match game.outcome() {
        Outcome::Running => "No winner yet".into(),
        // The first team is out, and its rivals fight on or have fallen with it.
        _ if winners.is_empty() => format!("{} lost", TEAM_NAMES[0]),
        _ => format!("{} won", winners.join(" and ")),
    };
    format!("{result} after {}", Clock(game.world.tick))
}

/// The name and the text of each file.
pub fn files(game: &Anthill) -> Result<Vec<(String, String)>> {
    let mut files = vec![("game.log".into(), log(game)?), ("history.csv".into(), table(game)?)];
    let teams: Vec<usize> = (0..game.world.teams.len()).collect();
    for (measure, chart) in MEASURES.iter().zip(team_charts(game, &teams)) {
        files.push((format!("{}.svg", measure.key), chart.to_svg()?));
    }
    files.push(("uncollected.svg".into(), uncollected_chart(game).to_svg()?));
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
    let measures = || MEASURES.iter().chain(&UNCOLLECTED);
    let keys: Vec<&str> = measures().map(|measure| measure.key).collect();
    let mut table = format!("team,seconds,{}\n", keys.join(","));
    for (team, name) in TEAM_NAMES.iter().enumerate().take(game.world.teams.len()) {
        for (seconds, sample) in game.history(team) {
            let values = measures().map(|measure| (measure.value)(&sample));
            let cells: Vec<String> =
                values.map(|value| value.map_or(String::new(), |it| it.to_string())).collect();
            writeln!(table, "{name},{seconds},{}", cells.join(","))?;
        }
    }
    Ok(table)
}
