//! A map that has been checked, with its paths prepared.

use std::sync::Arc;

use ai_pathing::polygons::{Obstacle, Scene, SceneSettings, Search, Settings};
use ai_steering::Point;
use anyhow::{Context, Result, bail, ensure};
use rand::RngExt;
use rand_pcg::Pcg32;
use runner::TextFile;
use serde::{Deserialize, Serialize};

use super::{Map, Pair};
use crate::sim::rules::{ANT_RADIUS, HILL_RADIUS, REACH, near};

/// The ground of a game. Clones share it, and it is saved as its map.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Map", into = "Map")]
pub struct Terrain(Arc<Ground>);

#[derive(Debug)]
struct Ground {
    map: Map,
    /// Prepared once for the ants' radius, and copied by every game on this map.
    scene: Scene,
}

impl From<Terrain> for Map {
    fn from(terrain: Terrain) -> Self {
        terrain.map().clone()
    }
}

impl TryFrom<Map> for Terrain {
    type Error = anyhow::Error;

    fn try_from(map: Map) -> Result<Self> {
        map.check_figures()?;
        let [width, height] = map.size.0;
        let edge = [[0.0, 0.0], [width, 0.0], [width, height], [0.0, height]];
        let rings = map.obstacles.iter().map(|ring| ring.iter().map(|corner| corner.0));
        let settings = SceneSettings { radius: ANT_RADIUS, ..SceneSettings::default() };
        let scene = Scene::new(edge, rings.map(Obstacle::polygon), settings)?;
        let terrain = Self(Arc::new(Ground { map, scene }));
        terrain.check_places()?;
        Ok(terrain)
    }
}

impl Terrain {
    /// Reads and checks a map file.
    pub fn read(file: &TextFile) -> Result<Self> {
        Self::try_from(Map::parse(file)?).with_context(|| file.name.clone())
    }

    /// The map that it was built from.
    pub fn map(&self) -> &Map {
        &self.0.map
    }

    /// The obstacles with their visibility graph.
    pub(crate) fn scene(&self) -> &Scene {
        &self.0.scene
    }

    fn check_places(&self) -> Result<()> {
        let (map, search) = (self.map(), &mut Search::new());
        let in_the_open = |name: &str, at: Pair| {
            ensure!(map.contains(at.0), "{name} at {at} is off the map");
            match map.obstacle_at(at.0) {
                Some(obstacle) => bail!("{name} at {at} is inside obstacle {obstacle}"),
                None => Ok(()),
            }
        };
        for (index, &at) in map.anthills.iter().enumerate() {
            let name = format!("anthill {}", index + 1);
            in_the_open(&name, at)?;
            ensure!(
                self.0.scene.is_free(at.0),
                "{name} at {at} is within {ANT_RADIUS} units of an obstacle or the edge"
            );
            ensure!(self.is_open(at.0.into(), search), "{name} at {at} has no way to anthill 1");
            let touches = |other: &Pair| near(other.0.into(), at.0.into(), 2.0 * HILL_RADIUS);
            if let Some(other) = map.anthills[..index].iter().position(touches) {
                bail!("{name} at {at} overlaps anthill {}", other + 1);
            }
        }
        for (kind, number, patch) in map.patches() {
            let (name, at) = (format!("{} field {number}", kind.name()), patch.at);
            in_the_open(&name, at)?;
            let end = self.path(map.anthills[0].0.into(), at.0.into(), search).last();
            let reached = end.is_some_and(|&end| near(end, at.0.into(), REACH));
            ensure!(reached, "{name} at {at} cannot be reached from the anthills");
        }
        Ok(())
    }

    /// The shortest way to `goal`, or to the nearest place that can be reached. It may be empty.
    fn path<'s>(&self, from: Point, goal: Point, search: &'s mut Search) -> &'s [Point] {
        let (scene, settings) = (&self.0.scene, Settings { or_nearest: true });
        let from = scene.nearest_free(from).unwrap_or(from);
        scene.find_path_with(from, goal, settings, search).path().map_or(&[], |path| path.points)
    }

    /// Whether an ant can stand at a point and walk from there to the anthills.
    pub fn is_open(&self, point: Point, search: &mut Search) -> bool {
        self.0.scene.find_path(self.map().anthills[0].0, point, search).found().is_some()
    }

    /// A random [open](Self::is_open) place with whole coordinates.
    pub fn random_spot(&self, rng: &mut Pcg32, search: &mut Search) -> Point {
        let size = self.map().size.0;
        let mut draw = || Point::from(size.map(|side| rng.random_range(0..side as u32) as f32));
        let open = (0..200).map(|_| draw()).find(|&spot| self.is_open(spot, search));
        open.unwrap_or(self.map().anthills[0].0.into())
    }
}
