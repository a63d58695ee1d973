//! Polygon scenes with queries: real ones, or generated fields of triangles, forests and buildings.

use std::path::Path;

use ai_pathing::moving_ai::{Scenario, read_scenarios};
use ai_pathing::polygons::{Obstacle, Scene, SceneSettings, Search};
use anyhow::Result;
use rand::{RngExt, SeedableRng};

/// The fields of triangles in `DATA/polygons`.
pub const SMALL: [&str; 4] = ["tri50", "tri50-overlap", "tri500", "tri500-overlap"];
/// The maps from games there.
pub const REAL: [&str; 2] = ["iron-harvest", "aurora"];
/// The round trees there.
pub const FOREST: [&str; 1] = ["forest300"];

/// A scene's shapes and its queries.
#[derive(Debug, serde::Deserialize)]
pub struct SceneCase {
    /// The scene's name.
    #[serde(skip)]
    pub name: String,
    /// The outer ring.
    pub boundary: Vec<[f32; 2]>,
    /// The obstacles' rings.
    pub obstacles: Vec<Vec<[f32; 2]>>,
    /// The queries. A length of −1 means no path.
    #[serde(skip)]
    pub queries: Vec<Scenario<f32>>,
}

impl SceneCase {
    /// One of the scenes under `data`.
    pub fn load(data: &Path, name: &str) -> Result<Self> {
        let shapes =
            serde_json::from_str(&crate::read(&data.join(format!("polygons/{name}.json")))?.1)?;
        let (file, text) = crate::read(&data.join(format!("polygons/{name}.json.scen")))?;
        Ok(Self { name: name.into(), queries: read_scenarios(&file, &text)?, ..shapes })
    }

    /// `across` × `down` triangles, each in a square of its own, and 300 queries that have a path.
    pub fn generated(across: u16, down: u16) -> Result<Self> {
        let rng = &mut rand_pcg::Pcg32::seed_from_u64(1);
        let [width, height] = [across, down].map(|count| f32::from(count) * 100.0);
        let mut triangle = |(x, y): (u16, u16)| {
            let corners = [[5, 5], [55, 5], [30, 55]].map(|c| [x * 100 + c[0], y * 100 + c[1]]);
            corners.map(|corner| corner.map(|x| f32::from(x + rng.random_range(0..40)))).into()
        };
        let obstacles =
            (0..down).flat_map(|y| (0..across).map(move |x| (x, y))).map(&mut triangle).collect();
        Self::with_queries(format!("{}-triangles", across * down), [width, height], obstacles, rng)
    }

    /// `across` × `down` trees of 16 corners, each in a square of its own, and 300 queries.
    pub fn forest(across: u16, down: u16) -> Result<Self> {
        let rng = &mut rand_pcg::Pcg32::seed_from_u64(1);
        let mut trees = Vec::new();
        for square in (0..down).flat_map(|y| (0..across).map(move |x| [x, y])) {
            let [x, y] = square.map(|x| 10.0 * f32::from(x) + rng.random_range(2.0..8.0));
            let radius = rng.random_range(0.6..1.6);
            let corner = |index: u8| {
                let (sin, cos) = libm::sincosf(std::f32::consts::TAU * f32::from(index) / 16.0);
                [x + radius * cos, y + radius * sin]
            };
            trees.push((0..16).map(corner).collect());
        }
        let size = [across, down].map(|count| 10.0 * f32::from(count));
        Self::with_queries(format!("{}-trees", across * down), size, trees, rng)
    }

    /// `across` × `across` rooms, 10 wide, and 300 queries. Each inner wall is two obstacles in a row,
    /// with a doorway between the first one's corner 2 and the second one's corner 0.
    pub fn building(across: u16) -> Result<Self> {
        let rng = &mut rand_pcg::Pcg32::seed_from_u64(1);
        let mut walls = Vec::new();
        for room in (1..across).flat_map(|x| (0..across).map(move |y| [x, y])) {
            let [x, y] = room.map(|x| 10.0 * f32::from(x));
            for is_turned in [false, true] {
                let door = y + rng.random_range(1.0..7.0);
                for [from, to] in [[y, door], [door + 2.0, y + 10.0]] {
                    let ring = [[x - 0.2, from], [x + 0.2, from], [x + 0.2, to], [x - 0.2, to]];
                    walls.push(ring.map(|[a, b]| if is_turned { [b, a] } else { [a, b] }).into());
                }
            }
        }
        let name = format!("{}-walls", walls.len());
        Self::with_queries(name, [10.0 * f32::from(across); 2], walls, rng)
    }

    fn with_queries(
        name: String,
        [width, height]: [f32; 2],
        obstacles: Vec<Vec<[f32; 2]>>,
        rng: &mut rand_pcg::Pcg32,
    ) -> Result<Self> {
        let boundary = vec![[0.0, 0.0], [width, 0.0], [width, height], [0.0, height]];
        let mut case = Self { name, boundary, obstacles, queries: Vec::new() };
        let (scene, mut search) = (case.build(false)?, Search::new());
        let attempts = std::iter::repeat_with(|| {
            let [start, goal] = [(); 2].map(|()| {
                [width, height].map(|side| rng.random_range(0..side as u32) as f32 + 0.37)
            });
            let length = scene.find_path(start, goal, &mut search).found()?.cost;
            Some(Scenario {
                map_size: [width as usize, height as usize],
                start,
                goal,
                length,
                decimals: 6,
            })
        });
        case.queries = attempts.flatten().take(300).collect();
        Ok(case)
    }

    /// The scene with default settings, or with hub labels turned off.
    pub fn build(&self, prepare: bool) -> Result<Scene> {
        let obstacles = self.obstacles.iter().map(|ring| Obstacle::polygon(ring.iter().copied()));
        Ok(Scene::new(
            self.boundary.iter().copied(),
            obstacles,
            SceneSettings { prepare, ..SceneSettings::default() },
        )?)
    }
}

/// How far a length may be from the one that a file or a peer gives.
pub fn tolerance(length: f64) -> f64 {
    1e-3 + 1e-5 * length.abs()
}
