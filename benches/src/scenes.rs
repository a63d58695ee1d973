//! Polygon scenes with queries: real ones, or generated fields of triangles.

use std::path::Path;

use ai_pathing::moving_ai::{Scenario, read_scenarios};
use ai_pathing::polygons::{Obstacle, Scene, SceneSettings, Search};
use anyhow::Result;
use rand::{RngExt, SeedableRng};

/// The fields of triangles in `DATA/polygons`.
pub const SMALL: [&str; 4] = ["tri50", "tri50-overlap", "tri500", "tri500-overlap"];
/// The maps from games there.
pub const REAL: [&str; 2] = ["iron-harvest", "aurora"];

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
        let boundary = vec![[0.0, 0.0], [width, 0.0], [width, height], [0.0, height]];
        let mut case = Self {
            name: format!("{}-triangles", across * down),
            boundary,
            obstacles,
            queries: Vec::new(),
        };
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

    /// The scene, with or without its routes.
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
