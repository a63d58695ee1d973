//! A new world: lakes, outcrops, and the founders of each species.

use ai_steering::vector::unit;
use ai_steering::{Point, Vector};
use rand::{Rng, RngExt};

use super::geometry::in_disc;
use super::{Ecosystem, Ground, Kind, Land, Settings};

/// The founders of a herd, and of a pack.
const GROUP: [u32; 2] = [30, 2];

pub(super) fn land(settings: &Settings, rng: &mut impl Rng) -> Land {
    let [width, height] = settings.tiles();
    let (tiles, mut ground) = (width * height, vec![Ground::Earth; width * height]);
    let mut hills = |wavelength: f32| {
        let [broad, fine] = [1.0, 0.4].map(|share| noise(width, height, share * wavelength, rng));
        broad.iter().zip(fine).map(|(broad, fine)| 0.75 * broad + 0.25 * fine).collect::<Vec<_>>()
    };
    for (kind, share, wavelength) in
        [(Ground::Water, settings.water, 13.0), (Ground::Rock, settings.rock, 5.0)]
    {
        let heights = hills(wavelength);
        let mut free: Vec<usize> = (0..tiles).filter(|&t| ground[t] == Ground::Earth).collect();
        free.sort_by(|&a, &b| heights[a].total_cmp(&heights[b]));
        free.iter().take((share * tiles as f32) as usize).for_each(|&tile| ground[tile] = kind);
    }
    let damp = hills(18.0).iter().map(|hill| (255.0 * (0.05 + 0.6 * hill)) as u8).collect();
    let (shore, crags, obstacles) = Default::default();
    let soil = vec![0.75; tiles];
    let mut land = Land { width, height, ground, soil, damp, shore, crags, obstacles, edition: 0 };
    land.survey();
    land
}

/// Value noise from 0 to 1, for each tile.
fn noise(width: usize, height: usize, wavelength: f32, rng: &mut impl Rng) -> Vec<f32> {
    let [columns, rows] = [width, height].map(|side| (side as f32 / wavelength) as usize + 2);
    let knots: Vec<f32> = (0..columns * rows).map(|_| rng.random()).collect();
    let value = |tile: usize| {
        let [(column, x), (row, y)] = [tile % width, tile / width].map(|at| {
            let along = at as f32 / wavelength;
            let part = along.fract();
            (along as usize, part * part * (3.0 - 2.0 * part))
        });
        let across = |at: usize| knots[at] + (knots[at + 1] - knots[at]) * x;
        across(row * columns + column) * (1.0 - y) + across((row + 1) * columns + column) * y
    };
    (0..width * height).map(value).collect()
}

impl Ecosystem {
    /// Puts the plants on the wetter land, and the animals in groups.
    pub(super) fn populate(&mut self) {
        let land = &self.land;
        let earth: Vec<usize> =
            (0..land.ground.len()).filter(|&tile| land.ground[tile] == Ground::Earth).collect();
        let appeal =
            |&tile: &usize| (land.wetness(tile, 1.0) + 0.6 * self.rng.random::<f32>(), tile);
        let mut best: Vec<(f32, usize)> = earth.iter().map(appeal).collect();
        best.sort_by(|a, b| b.0.total_cmp(&a.0));
        best.truncate(self.settings.plants as usize);
        best.sort_by_key(|entry| entry.1);
        best.into_iter().for_each(|(_, tile)| self.plant_grown(tile));

        let counts = [self.settings.grazers, self.settings.predators];
        for (kind, count) in Kind::ALL.into_iter().zip(counts) {
            let (mut centre, mut heading) = (Point::origin(), Vector::zeros());
            for number in 0..count {
                if number % GROUP[kind as usize] == 0 {
                    let homes = if earth.is_empty() { self.land.ground.len() } else { earth.len() };
                    let pick = self.rng.random_range(0..homes as u32) as usize;
                    centre = self.land.middle(earth.get(pick).copied().unwrap_or(pick));
                    heading = unit(in_disc(&mut self.rng));
                }
                let mut near = (0..8).map(|_| centre + in_disc(&mut self.rng) * 4.0);
                let place = near.find(|&place| self.land.clearance(place) > 0.3).unwrap_or(centre);
                self.add_founder(kind, place, heading);
            }
        }
    }
}
