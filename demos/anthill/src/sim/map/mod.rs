//! Maps: what a map file holds, and the ground that is built from it.

mod generate;
mod terrain;

use std::ops::RangeInclusive;

use anyhow::{Result, anyhow, ensure};
use runner::TextFile;
use serde::{Deserialize, Serialize};

pub use self::terrain::Terrain;
use super::rules::Kind;

/// How long a map's side may be.
pub const SIDES: RangeInclusive<u32> = 400..=8_000;
/// The most units in a field.
pub const MAX_FIELD_UNITS: u32 = 100_000;
const MAX_OBSTACLES: usize = 500;
const MAX_FIELDS: usize = 2_000;
const MAX_FILE_BYTES: usize = 1 << 20;

/// A field as a map gives it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Patch {
    /// Its middle.
    pub at: Pair,
    /// What it holds.
    pub units: u32,
}

/// Exactly two numbers: x and y, with y running down the screen.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<f32>")]
pub struct Pair(pub [f32; 2]);

impl TryFrom<Vec<f32>> for Pair {
    type Error = String;

    fn try_from(numbers: Vec<f32>) -> Result<Self, String> {
        let wrong = |numbers| format!("{numbers:?} should be two numbers, as in [120, 80]");
        numbers.try_into().map(Self).map_err(wrong)
    }
}

impl std::fmt::Display for Pair {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "[{}, {}]", self.0[0], self.0[1])
    }
}

/// The contents of a map file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Map {
    /// The version of the format.
    #[serde(default = "first_version")]
    pub version: u32,
    /// Its width and height.
    pub size: Pair,
    /// Where teams can begin.
    pub anthills: Vec<Pair>,
    /// The three corners of each obstacle.
    #[serde(default)]
    pub obstacles: Vec<Vec<Pair>>,
    /// The fields of food.
    #[serde(default)]
    pub food: Vec<Patch>,
    /// The fields of water.
    #[serde(default)]
    pub water: Vec<Patch>,
}

fn first_version() -> u32 {
    1
}

impl Map {
    /// Reads a map file. [`Terrain`] then checks that it can be played on.
    pub fn parse(file: &TextFile) -> Result<Self> {
        ensure!(file.text.len() <= MAX_FILE_BYTES, "{} is over the limit of 1 MiB", file.name);
        // A map has keys and numbers but no text, so this only frees the keys' letter case.
        toml::from_str(&file.text.to_ascii_lowercase()).map_err(|error| {
            let before = file.text.get(..error.span().map_or(0, |span| span.start));
            let line = before.unwrap_or_default().matches('\n').count() + 1;
            anyhow!("{}:{line}: {}", file.name, error.message())
        })
    }

    /// Every field, with its kind and its number within that kind, from 1.
    pub fn patches(&self) -> impl Iterator<Item = (Kind, usize, Patch)> + '_ {
        Kind::ALL.into_iter().zip([&self.food, &self.water]).flat_map(|(kind, patches)| {
            (1..).zip(patches).map(move |(number, &patch)| (kind, number, patch))
        })
    }

    /// The number, from 1, of the first obstacle that covers a point.
    pub fn obstacle_at(&self, [x, y]: [f32; 2]) -> Option<usize> {
        let covers = |corners: &Vec<Pair>| {
            let side = |edge: usize| {
                let (a, b) = (corners[edge].0, corners[(edge + 1) % 3].0);
                (b[0] - a[0]) * (y - a[1]) > (b[1] - a[1]) * (x - a[0])
            };
            corners.len() == 3 && side(0) == side(1) && side(1) == side(2)
        };
        self.obstacles.iter().position(covers).map(|index| index + 1)
    }

    /// Whether a point is on the map.
    pub fn contains(&self, point: [f32; 2]) -> bool {
        (0..2).all(|axis| (0.0..=self.size.0[axis]).contains(&point[axis]))
    }

    /// The checks that need no paths.
    fn check_figures(&self) -> Result<()> {
        ensure!(self.version == 1, "it is of version {}, and this game reads 1", self.version);
        let (least, most) = (*SIDES.start() as f32, *SIDES.end() as f32);
        ensure!(
            self.size.0.iter().all(|side| (least..=most).contains(side)),
            "its size is {}, but each side must be from {least} to {most}",
            self.size
        );
        ensure!((1..=4).contains(&self.anthills.len()), "it must have from 1 to 4 anthills");
        ensure!(self.obstacles.len() <= MAX_OBSTACLES, "it has over {MAX_OBSTACLES} obstacles");
        ensure!(self.patches().count() <= MAX_FIELDS, "it has over {MAX_FIELDS} fields");
        for (number, corners) in (1..).zip(&self.obstacles) {
            let [Pair(a), Pair(b), Pair(c)] = corners[..] else {
                anyhow::bail!("obstacle {number} has {} corners, but must have 3", corners.len());
            };
            let close = |x: f32, axis: usize| (-500.0..=self.size.0[axis] + 500.0).contains(&x);
            ensure!(
                [a, b, c].iter().all(|corner| close(corner[0], 0) && close(corner[1], 1)),
                "obstacle {number} reaches more than 500 units off the map"
            );
            let area = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
            ensure!(area.abs() >= 2.0, "obstacle {number} has its corners on one line");
        }
        for (kind, number, Patch { at, units }) in self.patches() {
            ensure!(
                (1..=MAX_FIELD_UNITS).contains(&units),
                "{} field {number} at {at} must hold from 1 to {MAX_FIELD_UNITS} units",
                kind.name()
            );
        }
        Ok(())
    }
}
