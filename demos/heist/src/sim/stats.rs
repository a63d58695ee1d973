//! The figures that `sim` prints, and the check that no guard is stuck.

use ai_navigation::Status;
use ai_navmesh::Filter;
use serde::{Deserialize, Serialize};

use super::{Fate, Guard, Heist, Mood, Point, World};

/// A guard is stuck if it tries to walk for this many ticks without getting a metre away.
const STUCK_TICKS: u32 = 300;

/// The figures that `sim` prints.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Stats {
    /// The treasures taken.
    pub treasures: usize,
    /// How often the alarm has been rung.
    pub alarms: u32,
    /// How often calm guards have been alerted.
    pub sightings: u32,
    /// Where the thief is.
    pub thief: Point,
    /// The darts that have hit the thief.
    pub hits: u8,
    /// The coins that are left.
    pub coins: u8,
    /// How the game ended, if it has.
    pub fate: Option<Fate>,
    /// The number of guards.
    pub guards: usize,
    /// Those that are alert or searching.
    pub guards_hunting: usize,
    /// Those that have ever been stuck.
    pub guards_stuck: usize,
    /// Those that are not on the navigation mesh now, nor on a ladder or a drop.
    pub guards_off_mesh: usize,
}

/// Watches one guard's progress, independently of what `ai-navigation` thinks of it.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Watchdog {
    anchor: Point,
    ticks: u32,
    was_stuck: bool,
}

impl Watchdog {
    pub fn watch(&mut self, guard: &Guard, world: &World) {
        let status = world.navigation.status(guard.body.agent);
        if guard.body.distance(self.anchor) > 1.0 || status == Some(Status::Arrived) {
            self.anchor = guard.body.position;
            self.ticks = 0;
        } else if matches!(status, Some(Status::Moving | Status::Stuck | Status::AtLink)) {
            self.ticks = self.ticks.saturating_add(1);
            self.was_stuck |= self.ticks >= STUCK_TICKS;
        }
    }
}

impl From<&Heist> for Stats {
    fn from(game: &Heist) -> Self {
        let guards = &game.squad.guards;
        let is_off_mesh = |guard: &&Guard| {
            let nearest = game
                .world
                .navigation
                .mesh()
                .locate(guard.body.position, &Filter::for_agent(guard.is_large.into()));
            !guard.body.is_climbing
                && nearest.is_none_or(|it| {
                    let offset = it.point() - guard.body.position;
                    offset.xz().norm() > 0.01 || offset.y.abs() > 0.3
                })
        };
        Self {
            treasures: game.thief.treasure_count(),
            alarms: game.world.alarms,
            sightings: game.sightings,
            thief: game.thief.body.position,
            hits: game.thief.hits,
            coins: game.thief.coins,
            fate: game.thief.fate,
            guards: guards.len(),
            guards_hunting: guards
                .iter()
                .filter(|guard| guard.beliefs.mood >= Mood::Searching)
                .count(),
            guards_stuck: game.watchdogs.iter().filter(|watchdog| watchdog.was_stuck).count(),
            guards_off_mesh: guards.iter().filter(is_off_mesh).count(),
        }
    }
}
