//! One side of the duel: what anyone can see of it, and what only it knows.

use serde::{Deserialize, Serialize};

use super::map::Tile;

/// Full health.
pub const MAX_HEALTH: u32 = 100;
/// The most power tokens that count.
pub const MAX_POWER: u32 = 3;
/// The most traps and snares in hand.
pub const MAX_HAND: usize = 3;

/// A way to walk or face.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "they are as on the screen")]
pub enum Way {
    Left,
    Right,
    Up,
    Down,
}

impl Way {
    /// All four.
    pub const ALL: [Self; 4] = [Self::Left, Self::Right, Self::Up, Self::Down];

    /// The next tile this way.
    pub fn from(self, [x, y]: Tile) -> Tile {
        [[x - 1, y], [x + 1, y], [x, y - 1], [x, y + 1]][self as usize]
    }
}

/// The kinds of token.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Token {
    /// Makes strikes harder until a knockout.
    Power,
    /// Heals.
    Heart,
    /// Gives a trap, which hurts.
    Trap,
    /// Gives a snare, which holds.
    Snare,
}

impl Token {
    /// All four.
    pub const ALL: [Self; 4] = [Self::Power, Self::Heart, Self::Trap, Self::Snare];

    /// Whether it gives something to lay.
    pub fn arms(self) -> bool {
        matches!(self, Self::Trap | Self::Snare)
    }
}

/// What a fighter is busy with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Doing {
    /// Nothing: it is ready for an order.
    Standing,
    /// Stepping onto its tile.
    Walking,
    /// Recovering from a strike.
    Striking,
    /// Held by a snare.
    Snared,
    /// Knocked out, until it returns to its start.
    Down,
}

/// What a fighter does when it is next ready.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Order {
    /// First lay the oldest trap or snare in hand, which takes no time and cannot be seen.
    pub lay: bool,
    /// Face this way and, unless striking, take a step.
    pub walk: Option<Way>,
    /// Strike the enemy if it is in reach, or else the wall ahead.
    pub strike: bool,
}

/// All that the other side can see of a fighter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Body {
    /// Where it stands, or is stepping to.
    pub tile: Tile,
    /// The way it faces.
    pub facing: Way,
    /// What it is busy with.
    pub doing: Doing,
    /// For how many more ticks.
    pub wait: u32,
    /// Up to [`MAX_HEALTH`].
    pub health: u32,
    /// Up to [`MAX_POWER`].
    pub power: u32,
    /// Won in this round.
    pub points: u32,
}

impl Body {
    pub(super) fn at(tile: Tile, points: u32) -> Self {
        let (facing, doing) = (Way::Down, Doing::Standing);
        Self { tile, facing, doing, wait: 0, health: MAX_HEALTH, power: 0, points }
    }

    pub(super) fn begin(&mut self, doing: Doing, ticks: u32) {
        (self.doing, self.wait) = (doing, ticks);
    }

    /// Whether it can take an order.
    pub fn is_ready(&self) -> bool {
        self.wait == 0
    }
}

/// A trap or a snare that has been laid in this round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Trap {
    /// Where.
    pub tile: Tile,
    /// [`Token::Trap`] or [`Token::Snare`].
    pub kind: Token,
    /// When, by the round's clock.
    pub tick: u32,
    /// Whether it has caught someone, and so is gone.
    pub sprung: bool,
}

/// What a fighter has done in the match so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    /// Traps and snares laid.
    pub traps_laid: u32,
    /// The enemy's traps and snares stepped on.
    pub traps_hit: u32,
    /// Tokens taken.
    pub tokens: u32,
    /// Strikes that landed on the enemy.
    pub attacks: u32,
    /// Times that it knocked the enemy out.
    pub knockouts: u32,
    /// Walls broken.
    pub walls: u32,
}

/// One side.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fighter {
    /// What can be seen.
    pub body: Body,
    /// What it has to lay, oldest first.
    pub hand: Vec<Token>,
    /// What it has laid in this round, oldest first.
    pub traps: Vec<Trap>,
    /// What it has done.
    pub tally: Tally,
}

impl Fighter {
    pub(super) fn at(tile: Tile, tally: Tally) -> Self {
        Self { body: Body::at(tile, 0), hand: Vec::new(), traps: Vec::new(), tally }
    }

    /// Whether one of its own traps waits on a tile.
    pub fn has_trap_at(&self, tile: Tile) -> bool {
        self.traps.iter().any(|trap| !trap.sprung && trap.tile == tile)
    }
}
