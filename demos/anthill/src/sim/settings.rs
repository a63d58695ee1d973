//! The keys of `settings.toml`, where each is described.

use anyhow::{Context, Result, ensure};
use runner::within;
use serde::{Deserialize, Serialize};

use super::map::{MAX_FIELD_UNITS, SIDES};
use super::rules::{MAX_ARMY, TEAM_NAMES};

/// Who runs the first team.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// The player alone.
    Single,
    /// Its AI, except for ants that have orders. The player spends the stores.
    Assisted,
    /// Its AI alone.
    Simulation,
}

/// A value for each team, written as `"a,b"`, as `["a", "b"]` or as one number.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Written", into = "String")]
pub struct PerTeam(pub Vec<String>);

#[derive(Deserialize)]
#[serde(untagged, expecting = "write a whole number, or a list such as \"3,9\"")]
enum Written {
    Number(i64),
    Text(String),
    List(Vec<Written>),
}

impl From<Written> for PerTeam {
    fn from(written: Written) -> Self {
        match written {
            Written::Number(number) => Self::of([number]),
            Written::Text(text) => {
                Self::of(text.split(',').map(str::trim).filter(|word| !word.is_empty()))
            }
            Written::List(items) => Self::of(items.into_iter().flat_map(|item| Self::from(item).0)),
        }
    }
}

impl From<PerTeam> for String {
    fn from(list: PerTeam) -> Self {
        list.0.join(",")
    }
}

impl PerTeam {
    /// The list of these values.
    pub fn of(values: impl IntoIterator<Item = impl ToString>) -> Self {
        Self(values.into_iter().map(|value| value.to_string().to_lowercase()).collect())
    }

    fn numbers(&self, key: &str) -> Result<Vec<u32>> {
        let number = |word: &String| {
            word.parse().ok().with_context(|| {
                format!("the setting `{key}` holds `{word}`, which is not a count")
            })
        };
        self.0.iter().map(number).collect()
    }
}

/// How a game is set up.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "settings.toml describes each key")]
pub struct Settings {
    pub mode: Mode,
    pub teams: PerTeam,
    pub alliances: PerTeam,
    pub ants: PerTeam,
    pub fixed_army: bool,
    pub map: String,
    pub width: u32,
    pub height: u32,
    pub rotation: u32,
    pub fog: bool,
    pub new_fields: bool,
    pub field_seconds: u32,
    pub field_chance: f64,
    pub field_limit: u32,
    pub field_least: u32,
    pub field_most: u32,
}

/// How one team begins.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The name of its AI.
    pub ai: String,
    /// Teams with the same number are allies.
    pub alliance: u32,
    /// Its ants.
    pub ants: u32,
}

impl Settings {
    /// The settings that the game is built with.
    pub fn standard() -> Result<Self> {
        Ok(toml::from_str(include_str!("../../assets/settings.toml"))?)
    }

    /// The teams, from `teams`, `alliances` and `ants`.
    pub fn entries(&self) -> Result<Vec<Entry>> {
        let count = self.teams.0.len();
        ensure!(
            (1..=TEAM_NAMES.len()).contains(&count),
            "the setting `teams` names {count} AIs, but must name from 1 to 4"
        );
        let (ants, alliances) = (self.ants.numbers("ants")?, self.alliances.numbers("alliances")?);
        ensure!(
            [1, count].contains(&ants.len()),
            "the setting `ants` must be one number, or one for each of the {count} teams"
        );
        ensure!(
            [0, count].contains(&alliances.len()),
            "the setting `alliances` must be empty, or a number for each of the {count} teams"
        );
        ants.iter().try_for_each(|&ants| within("ants", ants, 1..=MAX_ARMY))?;
        alliances.iter().try_for_each(|&alliance| within("alliances", alliance, 1..=4))?;
        let entry = |(team, ai): (usize, &String)| Entry {
            ai: ai.clone(),
            alliance: alliances.get(team).copied().unwrap_or(team as u32 + 1),
            ants: ants[team % ants.len()],
        };
        Ok(self.teams.0.iter().enumerate().map(entry).collect())
    }

    /// Sets `teams`, `alliances` and `ants`.
    pub fn set_entries(&mut self, entries: &[Entry]) {
        self.teams = PerTeam::of(entries.iter().map(|entry| &entry.ai));
        self.alliances = PerTeam::of(entries.iter().map(|entry| entry.alliance));
        self.ants = PerTeam::of(entries.iter().map(|entry| entry.ants));
    }

    pub(super) fn validate(&self) -> Result<()> {
        self.entries()?;
        within("width", self.width, SIDES)?;
        within("height", self.height, SIDES)?;
        within("field_seconds", self.field_seconds, 1..=3_600)?;
        within("field_chance", self.field_chance, 0.0..=1.0)?;
        within("field_limit", self.field_limit, 0..=1_000)?;
        within("field_least", self.field_least, 1..=MAX_FIELD_UNITS)?;
        within("field_most", self.field_most, self.field_least..=MAX_FIELD_UNITS)
    }
}
