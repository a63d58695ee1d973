//! A scene is saved as its shapes. The graph, and the routes if it had them, are built on loading.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Obstacle, ObstacleId, Point, Scene, SceneSettings, Search};

/// The variant's name is the format's version.
#[derive(Serialize, Deserialize)]
enum SavedScene {
    V1 {
        settings: SceneSettings,
        boundary: Vec<Point>,
        obstacles: Vec<(ObstacleId, Obstacle)>,
        next_id: u64,
        prepared: bool,
    },
}

impl Serialize for Scene {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let boundary = if let Obstacle::Polygon(corners) = &self.boundary {
            corners.clone()
        } else {
            Vec::new()
        };
        let (settings, obstacles, next_id, prepared) =
            (self.settings, self.obstacles.clone(), self.next_id, self.is_prepared());
        SavedScene::V1 { settings, boundary, obstacles, next_id, prepared }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Scene {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let SavedScene::V1 { settings, boundary, obstacles, next_id, prepared } =
            SavedScene::deserialize(deserializer)?;
        if !obstacles.iter().map(|entry| entry.0.0).chain([next_id]).is_sorted_by(|a, b| a < b) {
            return Err(D::Error::custom("the scene's obstacles are out of order"));
        }
        let mut scene = Self {
            next_id,
            ..Self::unprepared(Obstacle::Polygon(boundary), obstacles, settings)
                .map_err(D::Error::custom)?
        };
        if prepared {
            scene.prepare().map_err(D::Error::custom)?;
        }
        Ok(scene)
    }
}

#[derive(Serialize, Deserialize)]
enum SavedSearch<Q> {
    V1(Q),
}

impl Serialize for Search {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        SavedSearch::V1(&self.query).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Search {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (SavedSearch::V1(query), mut search) =
            (SavedSearch::deserialize(deserializer)?, Self::new());
        search.query = query;
        Ok(search)
    }
}
