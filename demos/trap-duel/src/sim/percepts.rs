//! What one side knows. The AI and the bots are given this and nothing else.

use super::arena::Arena;
use super::bout::Event;
use super::fighter::{Body, Doing, Fighter, Token, Trap};
use super::map::{Tile, distance};
use super::settings::{Settings, ticks};

/// What a player would see on the screen. It has no way to the enemy's hand or hidden traps.
#[derive(Clone, Copy, Debug)]
pub struct Percepts<'a> {
    /// The rules in force.
    pub settings: &'a Settings,
    /// The ground.
    pub arena: &'a Arena,
    /// The tokens on it.
    pub tokens: &'a [(Tile, Token)],
    /// Which side this is, as events name it.
    pub side: usize,
    /// Itself, with its own hand and traps.
    pub me: &'a Fighter,
    /// What shows of the enemy.
    pub enemy: &'a Body,
    /// The enemy's traps once the round is over, when both sides are shown them. Until then, none.
    pub revealed: &'a [Trap],
    /// What both sides saw happen in the last tick.
    pub events: &'a [Event],
    /// The ticks since the round began.
    pub clock: u32,
}

impl Percepts<'_> {
    /// Where it stands.
    pub fn here(&self) -> Tile {
        self.me.body.tile
    }

    /// The steps to the enemy, walls aside.
    pub fn gap(&self) -> i32 {
        distance(self.here(), self.enemy.tile)
    }

    /// Whether a strike would land.
    pub fn enemy_in_reach(&self) -> bool {
        self.enemy.doing != Doing::Down && self.arena.reaches(self.here(), self.enemy.tile)
    }

    /// Whether it could lay a trap on a tile, if it stood there with one.
    pub fn may_lay_at(&self, tile: Tile) -> bool {
        self.arena.place(tile).is_some() && !self.me.has_trap_at(tile)
    }

    /// How much of the round has gone, from 0 to just under 1.
    pub fn time(&self) -> f32 {
        (self.clock as f32 / ticks(self.settings.round_seconds) as f32).min(0.999)
    }
}
