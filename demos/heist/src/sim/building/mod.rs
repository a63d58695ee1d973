//! The building: boxes, and the places in them that matter to the game.
//!
//! Lengths are metres and y is up. North is towards smaller z. A save holds only the seed and the
//! number of guards, so a change to what they generate needs a new save version.

mod area;
mod furnish;
mod generate;
mod places;
mod voxels;

use serde::{Deserialize, Serialize};

pub use self::area::Area;
pub use self::generate::GUARDS_PER_WING;
pub use self::places::Hideout;
pub use self::voxels::Voxels;
use super::{Point, Vector};

/// The number of storeys.
pub const STOREYS: usize = 3;
/// The height from one floor to the next.
pub const STOREY_HEIGHT: f32 = 3.0;
/// The thickness of a floor.
pub const SLAB: f32 = 0.25;
/// The thickness of a wall.
pub const WALL: f32 = 0.5;
/// The width of a doorway, in which two guards can pass.
pub const DOORWAY: f32 = 2.0;
/// The width of a narrow passage, which is too little for a large guard.
pub const PASSAGE: f32 = 1.0;
/// The height of low cover: above a crouching thief, and below a standing one.
pub const LOW_COVER: f32 = 1.0;

/// The storey that a point belongs to. It changes half-way up a flight of stairs.
pub fn storey_of(point: Point) -> usize {
    ((point.y / STOREY_HEIGHT + 0.5) as usize).min(STOREYS - 1)
}

/// The height of a storey's floor.
pub fn floor_of(storey: usize) -> f32 {
    storey as f32 * STOREY_HEIGHT
}

/// What a block is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Material {
    /// The floor of a space.
    Floor(Space),
    /// A wall.
    Wall,
    /// One step of a staircase.
    Step,
    /// A railing, which does not block sight.
    Railing,
    /// Tall cover.
    Pillar,
    /// Tall cover.
    Shelf,
    /// Low cover.
    Showcase,
    /// Low cover.
    Planter,
    /// Low cover that holds a treasure.
    Pedestal,
}

/// What a cell of the floor plan is used for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    /// A room with walls all round.
    Room,
    /// A part of a corridor.
    Corridor,
    /// A part of a hall, or of the gallery above it.
    Hall,
    /// A stairwell.
    Stairs,
}

/// An axis-aligned box of the level.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Block {
    /// Its footprint.
    pub area: Area,
    /// The heights of its bottom and its top.
    pub heights: [f32; 2],
    /// The storey with which it is drawn.
    pub storey: usize,
    /// What it is.
    pub material: Material,
}

/// A gap in a wall.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Opening {
    /// The part of the wall that is missing.
    pub area: Area,
    /// The storey that it is on.
    pub storey: usize,
}

impl Opening {
    /// The middle of its threshold.
    pub fn centre(&self) -> Point {
        self.area.centre(floor_of(self.storey))
    }

    /// A unit vector that leads through it.
    pub fn normal(&self) -> Vector {
        let [width, depth] = self.area.size();
        if width < depth { Vector::x() } else { Vector::z() }
    }
}

/// A ladder, or a drop that leads only down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shortcut {
    /// Its upper end.
    pub top: Point,
    /// Its lower end.
    pub bottom: Point,
    /// Whether it can also be climbed up.
    pub is_ladder: bool,
}

ai_fsm::names! {
    /// Something on a wall that guards use, and that the thief can take or break.
    #[derive(Serialize, Deserialize)]
    pub enum Equipment {
        /// An alarm bell.
        Alarm,
        /// A rack with one stun gun.
        Weapon,
        /// A hook with one key.
        Key,
    }
}

/// Where a piece of equipment hangs. The wall is just north of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Station {
    /// Where its user stands.
    pub position: Point,
    /// What hangs there.
    pub equipment: Equipment,
}

/// Everything about a level that does not change in play.
#[derive(Clone, Debug, Default)]
pub struct Building {
    /// Its extent along x and z, from the origin.
    pub size: [f32; 2],
    /// Its geometry.
    pub blocks: Vec<Block>,
    /// The interior and the storey of each closed room.
    pub rooms: Vec<(Area, usize)>,
    /// The openings that have a door.
    pub doors: Vec<Opening>,
    /// The doorways without a door, and the narrow passages.
    pub arches: Vec<Opening>,
    /// The foot and the head of each flight of stairs.
    pub flights: Vec<[Point; 2]>,
    /// The ladders and drops.
    pub shortcuts: Vec<Shortcut>,
    /// The alarms, weapons and keys.
    pub stations: Vec<Station>,
    /// The foot of each treasure's pedestal.
    pub treasures: Vec<Point>,
    /// Where the crates that can be pushed begin.
    pub crates: Vec<Point>,
    /// Where the thief starts, and must return.
    pub entrance: Point,
    /// The stops of each guard's patrol.
    pub patrols: Vec<Vec<Point>>,
}
