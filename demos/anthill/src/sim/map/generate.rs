//! Maps from a seed.

use std::f32::consts::TAU;

use ai_steering::Point;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::{Map, Pair, Patch};
use crate::sim::rules::near;

/// The gap round everything that is placed. Nothing touches, so everything can be reached.
const GAP: f32 = 45.0;

impl Map {
    /// A map with four anthills. It is the same when turned half round, so the first two are equal.
    pub fn generate(seed: u64, size: [u32; 2]) -> Self {
        let [width, height] = size.map(|side| side as f32);
        let [x, y] = [width, height].map(|side| (side * 0.14).round());
        let anthills = [[x, y], [width - x, height - y], [width - x, y], [x, height - y]];
        let mut plot = Plot {
            rng: Pcg32::seed_from_u64(seed),
            size: [width, height],
            taken: anthills.map(|at| (at.into(), 30.0)).into(),
        };
        let twin = |Pair([x, y])| Pair([width - x, height - y]);
        let pairs = |area: f32, most: u32| ((width * height / area) as u32).clamp(2, most);
        let [food, water] = [(); 2].map(|()| {
            let mut patches = Vec::new();
            for _ in 0..pairs(250_000.0, 60) {
                let units = plot.rng.random_range(15..=40);
                let places = plot.claim(0.0).into_iter().flat_map(|at| [at, twin(at)]);
                patches.extend(places.map(|at| Patch { at, units }));
            }
            patches
        });
        let mut obstacles = Vec::new();
        for _ in 0..pairs(200_000.0, 50) {
            let radius = plot.rng.random_range(50.0..130.0);
            if let Some(centre) = plot.claim(radius) {
                let corners = plot.triangle(centre, radius);
                obstacles.extend([corners.into(), corners.map(twin).into()]);
            }
        }
        let (size, anthills) = (Pair(plot.size), anthills.map(Pair).into());
        Self { version: 1, size, anthills, obstacles, food, water }
    }
}

struct Plot {
    rng: Pcg32,
    size: [f32; 2],
    /// The discs that are in use.
    taken: Vec<(Point, f32)>,
}

impl Plot {
    /// Finds room for a disc and for its twin across the middle.
    fn claim(&mut self, radius: f32) -> Option<Pair> {
        let margin = radius + GAP;
        for _ in 0..50 {
            let at = self.size.map(|side| self.rng.random_range(margin..side - margin).round());
            let (at, twin) = (Point::from(at), Point::from([0, 1].map(|i| self.size[i] - at[i])));
            let mut others = self.taken.iter().copied().chain([(twin, radius)]);
            if !others.any(|(other, size)| near(at, other, size + margin)) {
                self.taken.extend([(at, radius), (twin, radius)]);
                return Some(Pair(at.into()));
            }
        }
        None
    }

    fn triangle(&mut self, Pair([x, y]): Pair, radius: f32) -> [Pair; 3] {
        let turn = self.rng.random_range(0.0..TAU);
        [0.0, 1.0, 2.0].map(|corner| {
            let angle = turn + corner * TAU / 3.0 + self.rng.random_range(-0.5..0.5);
            let (sin, cos) = libm::sincosf(angle);
            Pair([(x + radius * cos).round(), (y + radius * sin).round()])
        })
    }
}
