//! A map: its ground, obstacles, starts and token spots.

mod draft;
mod file;
mod generate;

use ai_pathing::grid::{Grid, Moves, Search};
use anyhow::Result;
use serde::{Deserialize, Serialize};

pub use self::draft::{Brush, Draft};

/// A column and a row, from 0.
pub type Tile = [i32; 2];

/// The most rows, and the most columns.
pub const MAX_SIDE: i32 = 128;
/// The most token spots.
pub const MAX_SPOTS: usize = 256;

/// The steps between two tiles on open ground.
pub fn distance(a: Tile, b: Tile) -> i32 {
    (a[0] - b[0]).abs() + (a[1] - b[1]).abs()
}

/// What a tile is made of. The number is its id in a map file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the first five differ only in their looks")]
pub enum Ground {
    Grass = 0,
    Flagstones = 1,
    Sand = 2,
    Planks = 3,
    Flowers = 4,
    /// Takes twice as long to cross.
    Mud = 12,
    /// Cannot be crossed.
    Water = 100,
}

impl Ground {
    /// Every kind.
    pub const ALL: [Self; 7] = {
        use Ground::*;
        [Grass, Flagstones, Sand, Planks, Flowers, Mud, Water]
    };
}

/// What stands on a tile. The number is its id in a map file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// Nothing.
    Clear = 0,
    /// Cannot be broken.
    Stone = 1,
    /// Breaks at the second blow.
    Crate = 2,
    /// Breaks at the third.
    Hedge = 3,
}

impl Obstacle {
    /// Every kind.
    pub const ALL: [Self; 4] = [Self::Clear, Self::Stone, Self::Crate, Self::Hedge];

    /// The blows that break it, or 0 if none can or need.
    pub fn blows(self) -> u8 {
        match self {
            Self::Clear | Self::Stone => 0,
            Self::Crate => 2,
            Self::Hedge => 3,
        }
    }
}

/// A map whose starts and spots are all on different clear tiles. It is saved as its text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "(String, String)", into = "(String, String)")]
pub struct Map {
    /// What people call it.
    pub name: String,
    size: [i32; 2],
    tiles: Vec<(Ground, Obstacle)>,
    starts: [Tile; 2],
    spots: Vec<Tile>,
}

impl Map {
    /// The columns and the rows.
    pub fn size(&self) -> [i32; 2] {
        self.size
    }

    /// Where the player and the opponent start.
    pub fn starts(&self) -> [Tile; 2] {
        self.starts
    }

    /// Where tokens appear.
    pub fn spots(&self) -> &[Tile] {
        &self.spots
    }

    /// Every tile, row by row.
    pub fn tiles(&self) -> impl Iterator<Item = Tile> + use<> {
        let [width, height] = self.size;
        (0..height).flat_map(move |y| (0..width).map(move |x| [x, y]))
    }

    /// A tile's place among [`tiles`](Self::tiles), if it is on the map.
    #[inline]
    pub fn index(&self, [x, y]: Tile) -> Option<usize> {
        let [width, height] = self.size;
        ((0..width).contains(&x) && (0..height).contains(&y)).then(|| (y * width + x) as usize)
    }

    /// What is at a tile. Beyond the edge all is stone.
    #[inline]
    pub fn at(&self, tile: Tile) -> (Ground, Obstacle) {
        self.index(tile).map_or((Ground::Grass, Obstacle::Stone), |index| self.tiles[index])
    }

    /// Whether a tile can be walked without breaking anything.
    pub fn is_clear(&self, tile: Tile) -> bool {
        matches!(self.at(tile), (ground, Obstacle::Clear) if ground != Ground::Water)
    }

    /// Whether a tile is a start or a token spot.
    pub fn is_marked(&self, tile: Tile) -> bool {
        self.starts.contains(&tile) || self.spots.contains(&tile)
    }

    /// The map for path searches, on which whatever can be broken is open.
    pub(super) fn grid(&self) -> Result<Grid> {
        let [width, height] = self.size.map(|side| side as usize);
        let grid = Grid::from_costs(width, height, |x, y| match self.tiles[y * width + x] {
            (Ground::Water, _) | (_, Obstacle::Stone) => None,
            (Ground::Mud, _) => Some(2.0),
            _ => Some(1.0),
        })?;
        Ok(grid.with_moves(Moves::Four))
    }

    /// Why it cannot be played, if it cannot, and the start or spot at fault.
    pub fn flaw(&self) -> Option<(Option<Tile>, String)> {
        if self.spots.is_empty() {
            return Some((None, "the map has no token spot".into()));
        }
        let (grid, mut search) = (self.grid().ok()?, Search::new());
        let mut marks = self.starts.iter().chain(&self.spots);
        let &[x, y] =
            marks.find(|&&to| grid.find_path(self.starts[0], to, &mut search).found().is_none())?;
        let cause = format!("there is no way from the player's start to row {y}, column {x}");
        Some((Some([x, y]), cause))
    }
}
