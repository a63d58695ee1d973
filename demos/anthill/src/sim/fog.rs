//! Fog of war. Its cost depends on the number of ants and on the picture, never on the map's size.

use std::ops::Range;

use ai_steering::Point;
use serde::{Deserialize, Serialize};

use super::ant::{Field, FieldId};
use super::rules::{HILL_RADIUS, Kind, SIGHT, near};
use super::settings::Mode;
use super::world::World;

/// The side of the squares in which explored ground is remembered.
pub const FOG_CELL: f32 = 12.5;
/// How far the player sees round an anthill.
const HILL_SIGHT: f32 = HILL_RADIUS + SIGHT;

/// What the player remembers: the ground that has been seen, as a bit for each cell, and old fields.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fog {
    cells: [usize; 2],
    bits: Vec<u64>,
    /// The discovered fields that were emptied out of sight, and have not been looked at since.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    vanished: Vec<Field>,
}

/// A grid of samples over part of the map.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    /// The corner of the first square.
    pub corner: [f32; 2],
    /// The side of a square, whose middle is sampled.
    pub step: f32,
    /// The columns and rows.
    pub size: [usize; 2],
}

impl Window {
    fn middle(&self, axis: usize, index: usize) -> f32 {
        self.corner[axis] + (index as f32 + 0.5) * self.step
    }

    /// Visits each sample in the square round a disc, with its squared distance from the centre.
    fn round(&self, centre: Point, radius: f32, mut visit: impl FnMut(usize, f32)) {
        let span = |axis: usize| -> Range<usize> {
            let index =
                |x: f32| (((x - self.corner[axis]) / self.step) as usize).min(self.size[axis]);
            index(centre[axis] - radius)..index(centre[axis] + radius + self.step)
        };
        for row in span(1) {
            let dy = self.middle(1, row) - centre.y;
            for column in span(0) {
                let dx = self.middle(0, column) - centre.x;
                visit(row * self.size[0] + column, dx * dx + dy * dy);
            }
        }
    }
}

impl Fog {
    pub(super) fn new(size: [f32; 2]) -> Self {
        let cells = size.map(|side| (side / FOG_CELL).ceil() as usize);
        Self { cells, bits: vec![0; (cells[0] * cells[1]).div_ceil(64)], vanished: Vec::new() }
    }

    pub(super) fn covers(&self, size: [f32; 2]) -> bool {
        let blank = Self::new(size);
        (self.cells, self.bits.len()) == (blank.cells, blank.bits.len())
    }

    /// Whether the player has seen this place, or the nearest one on the map.
    pub fn is_explored(&self, point: [f32; 2]) -> bool {
        let [x, y] =
            [0, 1].map(|axis| ((point[axis] / FOG_CELL) as usize).min(self.cells[axis] - 1));
        let cell = y * self.cells[0] + x;
        self.bits[cell / 64] >> (cell % 64) & 1 == 1
    }

    fn explore(&mut self, centre: Point, radius: f32) {
        let window = Window { corner: [0.0; 2], step: FOG_CELL, size: self.cells };
        window.round(centre, radius, |cell, square| {
            self.bits[cell / 64] |= u64::from(square <= radius * radius) << (cell % 64);
        });
    }
}

impl World {
    /// Whether anything is hidden from the player.
    pub fn is_foggy(&self) -> bool {
        self.settings.fog && self.mode != Mode::Simulation
    }

    /// Whether the player sees this place now.
    pub fn player_sees(&self, point: Point) -> bool {
        !self.is_foggy()
            || self.friendly_hills().any(|home| near(home, point, HILL_SIGHT))
            || self.ants_near(point, SIGHT).any(|ant| self.allied(0, ant.team))
    }

    /// The fields that the player knows of, each with the units that it held when it was last seen.
    /// One that was emptied out of sight is among them until somebody looks.
    pub fn known_fields(&self) -> impl Iterator<Item = Field> + '_ {
        let is_foggy = self.is_foggy();
        let vanished = self.fog.vanished.iter().filter(move |_| is_foggy);
        let known =
            self.fields.iter().filter(move |field| field.discovered || !is_foggy).chain(vanished);
        known.map(move |field| Field {
            units: field.last_seen.filter(|_| is_foggy).unwrap_or(field.units),
            ..*field
        })
    }

    /// A field as the player knows it.
    pub fn known_field(&self, id: FieldId) -> Option<Field> {
        self.known_fields().find(|field| field.id == id)
    }

    /// Removes the empty fields. The player remembers them until the place is in sight.
    pub(super) fn remove_empty_fields(&mut self) {
        let is_remembered = self.is_foggy();
        let empty = self.fields.extract_if(.., |field| field.units == 0);
        self.fog.vanished.extend(empty.filter(|field| is_remembered && field.last_seen.is_some()));
    }

    fn friendly_hills(&self) -> impl Iterator<Item = Point> + '_ {
        self.teams
            .iter()
            .filter(|team| team.alliance == self.teams[0].alliance)
            .map(|team| team.home)
    }

    /// Where the player's alliance looks from, and how far: with `all`, or only those whose turn it is.
    fn eyes(&self, all: bool) -> impl Iterator<Item = (Point, f32)> + '_ {
        let ants = self.ants.iter().filter(move |ant| all || ant.id.perceives_on(self.tick));
        let ants = ants.filter(|ant| self.allied(0, ant.team)).map(|ant| (ant.position, SIGHT));
        ants.chain(self.friendly_hills().map(|home| (home, HILL_SIGHT)))
    }

    /// Notes the ground and the fields that the player's alliance sees.
    pub(super) fn look_round(&mut self, all: bool) {
        if self.mode == Mode::Simulation {
            return;
        }
        for (eye, range) in self.eyes(all).collect::<Vec<_>>() {
            self.reveal(eye, range);
        }
        let mut vanished = std::mem::take(&mut self.fog.vanished);
        vanished.retain(|field| !self.player_sees(field.position));
        self.fog.vanished = vanished;
    }

    /// Shows the player the food that is nearest to the anthill, so that there is a first thing to do.
    pub(super) fn reveal_first_food(&mut self) {
        let home = self.teams[0].home;
        let food = self.fields.iter().filter(|field| field.kind == Kind::Food);
        let gap = |position: &Point| (position - home).norm_squared();
        let nearest = food.map(|field| field.position).min_by(|a, b| gap(a).total_cmp(&gap(b)));
        if let Some(position) = nearest.filter(|_| self.mode != Mode::Simulation) {
            self.reveal(position, 0.7 * SIGHT);
        }
    }

    fn reveal(&mut self, eye: Point, range: f32) {
        self.fog.explore(eye, range);
        for (place, _) in self.field_index.within(eye, range) {
            let field = &mut self.fields[place];
            field.discovered = true;
            field.last_seen = Some(field.units);
        }
    }

    /// How dark each sample of a window is, row by row: 0 in sight, 100 where explored, and 190 else.
    pub fn shade(&self, window: Window, darkness: &mut Vec<u8>) {
        darkness.clear();
        for row in 0..window.size[1] {
            let places = (0..window.size[0]).map(|x| [window.middle(0, x), window.middle(1, row)]);
            darkness
                .extend(places.map(|place| if self.fog.is_explored(place) { 100 } else { 190 }));
        }
        for (eye, range) in self.eyes(true) {
            let (inner, outer) = ((range - 10.0) * (range - 10.0), (range + 12.0) * (range + 12.0));
            window.round(eye, range + 12.0, |sample, square| {
                let dark = (square - inner) / (outer - inner) * 190.0;
                darkness[sample] = darkness[sample].min(dark as u8);
            });
        }
    }
}
