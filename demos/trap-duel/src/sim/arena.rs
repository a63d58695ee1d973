//! A map in play: what is left of its walls, and what kind of place each tile is.

use ai_pathing::grid::Grid;
use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::map::{Ground, Map, Tile, distance};

/// The ticks that a step takes on firm ground.
pub const STEP_TICKS: u32 = 6;

/// The kinds of place where a trap can be laid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Place {
    /// A gap one tile wide.
    Doorway,
    /// Next to a token spot.
    BesideToken,
    /// Anywhere else.
    Open,
}

/// The ground that both sides see.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "(Map, Vec<u8>)", into = "(Map, Vec<u8>)")]
pub struct Arena {
    map: Map,
    /// The blows that each tile's obstacle can still take.
    blows: Vec<u8>,
    grid: Grid,
    places: Vec<Option<Place>>,
}

impl Arena {
    pub(super) fn new(map: Map) -> Result<Self> {
        let place = |tile @ [x, y]: Tile| {
            let sides = [[x - 1, y], [x + 1, y], [x, y - 1], [x, y + 1]].map(|t| map.is_clear(t));
            if matches!(sides, [true, true, false, false] | [false, false, true, true])
                && map.is_clear(tile)
            {
                Place::Doorway
            } else if map.spots().iter().any(|&spot| distance(spot, tile) == 1) {
                Place::BesideToken
            } else {
                Place::Open
            }
        };
        let places = map.tiles().map(|tile| (!map.is_marked(tile)).then(|| place(tile))).collect();
        let mut arena = Self { grid: map.grid()?, places, blows: Vec::new(), map };
        arena.repair();
        Ok(arena)
    }

    /// The map as it was at the start of the round.
    pub fn map(&self) -> &Map {
        &self.map
    }

    /// For path searches: whatever can be broken is open.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The blows that would clear a tile; 0 if it is clear or never can be.
    #[inline]
    pub fn blows(&self, tile: Tile) -> u8 {
        self.map.index(tile).map_or(0, |index| self.blows[index])
    }

    /// Whether a tile can be walked now.
    #[inline]
    pub fn is_open(&self, tile: Tile) -> bool {
        self.grid.is_open(tile) && self.blows(tile) == 0
    }

    /// What kind of place a tile is. No trap can lie on a start or a token spot, which have none.
    #[inline]
    pub fn place(&self, tile: Tile) -> Option<Place> {
        self.places[self.map.index(tile)?]
    }

    /// Whether a strike from one tile reaches another: the eight round it, but not between two walls.
    pub fn reaches(&self, from: Tile, to: Tile) -> bool {
        let near = (from[0] - to[0]).abs() <= 1 && (from[1] - to[1]).abs() <= 1;
        near && (self.is_open([from[0], to[1]]) || self.is_open([to[0], from[1]]))
    }

    pub(super) fn step_ticks(&self, onto: Tile) -> u32 {
        if self.map.at(onto).0 == Ground::Mud { 2 * STEP_TICKS } else { STEP_TICKS }
    }

    /// Lands a blow on a tile, and says whether there was anything to break.
    pub(super) fn chip(&mut self, tile: Tile) -> bool {
        let standing = self.map.index(tile).filter(|&index| self.blows[index] > 0);
        standing.map(|index| self.blows[index] -= 1).is_some()
    }

    /// Puts every wall back.
    pub(super) fn repair(&mut self) {
        self.blows = self.map.tiles().map(|tile| self.map.at(tile).1.blows()).collect();
    }
}

impl TryFrom<(Map, Vec<u8>)> for Arena {
    type Error = anyhow::Error;

    fn try_from((map, blows): (Map, Vec<u8>)) -> Result<Self> {
        let whole = Self::new(map)?;
        let fits = blows.iter().zip(&whole.blows).all(|(left, most)| left <= most);
        ensure!(fits && blows.len() == whole.blows.len(), "the walls do not fit the map");
        Ok(Self { blows, ..whole })
    }
}

impl From<Arena> for (Map, Vec<u8>) {
    fn from(arena: Arena) -> Self {
        (arena.map, arena.blows)
    }
}
