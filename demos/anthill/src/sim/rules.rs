//! The figures that no setting changes, and the things that they measure.

use std::fmt;

use ai_steering::{Point, Vector};
use serde::{Deserialize, Serialize};

/// Ticks in a second of game time.
pub const TICKS_PER_SECOND: u32 = 20;
/// Ticks from one of an agent's perceptions to the next.
pub const PERCEPTION_TICKS: u32 = 4;
/// The teams' names, which are their colours. There are no more teams than names.
pub const TEAM_NAMES: [&str; 4] = ["Red", "Blue", "Yellow", "Violet"];
/// The most ants in a team.
pub const MAX_ARMY: u32 = 5_000;

/// An ant's size.
pub const ANT_RADIUS: f32 = 10.0;
/// A field's size.
pub const FIELD_RADIUS: f32 = 15.0;
/// An anthill's size.
pub const HILL_RADIUS: f32 = 30.0;
/// How far an ant perceives, from centre to centre.
pub const SIGHT: f32 = 75.0;
/// How far an ant strikes, collects and unloads, from its centre to the target's edge.
pub const REACH: f32 = 20.0;

/// An unhurt ant's health.
pub const HEALTH: u32 = 100;
/// Ticks in which an ant regains one health.
pub const HEALING_TICKS: u32 = 5 * TICKS_PER_SECOND;
/// Ticks for which an ant stands still after it has picked up or unloaded.
pub const HANDLING_TICKS: u32 = TICKS_PER_SECOND / 2;
/// The food that a body leaves.
pub const BODY_FOOD: u32 = 3;
/// The attack of a team with no upgrades.
pub const BASE_ATTACK: u32 = 10;
/// The speed of a team with no upgrades, in units a second.
pub const BASE_SPEED: u32 = 100;
/// The speed past which there is no upgrade.
pub const TOP_SPEED: u32 = 150;

/// What ants gather. `kind as usize` indexes every pair of amounts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    /// Mostly makes ants.
    Food,
    /// Mostly makes upgrades.
    Water,
}

impl Kind {
    /// Both, in order.
    pub const ALL: [Self; 2] = [Self::Food, Self::Water];

    /// Its name in scripts and maps.
    pub fn name(self) -> &'static str {
        ["food", "water"][self as usize]
    }
}

/// What an anthill can spend its stores on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Purchase {
    /// One more ant.
    Ant,
    /// One more attack for the whole team.
    Attack,
    /// One more armour.
    Armour,
    /// One more unit a second.
    Speed,
}

/// A tick as minutes and seconds.
#[derive(Clone, Copy, Debug)]
pub struct Clock(pub u32);

impl fmt::Display for Clock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&runner::minutes_and_seconds((self.0 / TICKS_PER_SECOND).into()))
    }
}

pub(crate) fn near(a: Point, b: Point, distance: f32) -> bool {
    (a - b).norm_squared() <= distance * distance
}

/// Places round `centre` that leave room for an ant on each, nearest first: a sunflower's spiral.
pub(crate) fn spiral(centre: Point) -> impl Iterator<Item = Point> {
    const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;
    (0..u32::MAX).map(move |step| {
        let (sin, cos) = libm::sincos(f64::from(step) * GOLDEN_ANGLE);
        let radius = if step == 0 { 0.0 } else { 14.0 * (step as f32 + 1.5).sqrt() };
        centre + Vector::from([cos as f32, sin as f32]) * radius
    })
}
