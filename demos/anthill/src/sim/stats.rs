//! The figures that `sim` prints.

use serde::Serialize;

use super::journal::ScriptError;
use super::minds::Effort;
use super::rules::TEAM_NAMES;
use super::{Anthill, Task};

/// How a game stands.
#[derive(Clone, Debug, Serialize)]
pub struct Stats {
    /// The living ants of all teams.
    pub ants: usize,
    /// Those of them that have a task.
    pub busy: usize,
    /// Those that have orders from the player.
    pub ordered: usize,
    /// The fields on the map.
    pub fields: usize,
    /// The teams that have won, if the game is over.
    pub winners: Vec<&'static str>,
    /// Each team's figures.
    pub teams: Vec<TeamStats>,
    /// The last lines that scripts have printed.
    pub printed: Vec<String>,
    /// Where scripts have failed.
    pub script_errors: Vec<ScriptError>,
}

/// How a team stands.
#[derive(Clone, Debug, Serialize)]
#[expect(missing_docs, reason = "each is a field of `Team`, or says what it is")]
pub struct TeamStats {
    pub name: &'static str,
    pub ai: String,
    pub alliance: u32,
    pub army: u32,
    pub food: u32,
    pub water: u32,
    pub food_gathered: u32,
    pub water_gathered: u32,
    pub attack: u32,
    pub armour: u32,
    pub speed: u32,
    pub kills: u32,
    pub losses: u32,
    pub score: f64,
    #[serde(flatten)]
    pub effort: Effort,
}

impl Stats {
    pub(super) fn of(game: &Anthill) -> Self {
        let world = &game.world;
        let teams = world.teams.iter().zip(&game.minds).zip(TEAM_NAMES);
        let teams = teams.map(|((team, minds), name)| TeamStats {
            name,
            ai: minds.ai.name.clone(),
            alliance: team.alliance,
            army: team.army,
            food: team.stores[0],
            water: team.stores[1],
            food_gathered: team.gathered[0],
            water_gathered: team.gathered[1],
            attack: team.attack,
            armour: team.armour,
            speed: team.speed,
            kills: team.kills,
            losses: team.losses,
            score: team.score(),
            effort: minds.effort(),
        });
        Self {
            ants: world.ants.len(),
            busy: world.ants.iter().filter(|ant| ant.task != Task::Idle).count(),
            ordered: world.ants.iter().filter(|ant| !ant.orders.is_empty()).count(),
            fields: world.fields.len(),
            winners: game.winners(),
            teams: teams.collect(),
            printed: game.journal.printed.iter().cloned().collect(),
            script_errors: game.journal.errors.clone(),
        }
    }
}
