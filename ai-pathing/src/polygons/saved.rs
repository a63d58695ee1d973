//! The save formats of scenes, builders and searches.
//!
//! A scene is saved as its shapes and links. The mesh, and the hub labels if it had them, are
//! rebuilt on loading. Unfinished work is saved as the budget that it has received, and is
//! replayed.

use std::sync::Arc;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::links::Links;
use super::search::Query;
use super::{Obstacle, ObstacleId, Point, Scene, SceneBuilder, SceneSettings, Search, Settings};
use crate::{Error, graph};

#[derive(Serialize, Deserialize)]
struct Shapes {
    settings: SceneSettings,
    boundary: Vec<Point>,
    obstacles: Vec<(ObstacleId, Obstacle)>,
    next_id: u64,
    prepared: bool,
}

impl Shapes {
    fn of(scene: &Scene) -> Self {
        Self {
            settings: scene.settings,
            boundary: scene.boundary().to_vec(),
            obstacles: scene.obstacles().map(|(id, obstacle)| (id, obstacle.clone())).collect(),
            next_id: scene.next_id,
            prepared: scene.is_prepared(),
        }
    }

    fn into_builder(self, prepare: bool) -> Result<SceneBuilder, Error> {
        let ids = self.obstacles.iter().map(|entry| entry.0.0);
        if !ids.chain([self.next_id]).is_sorted_by(|a, b| a < b) {
            return Err(Error::Save("the scene's obstacles are out of order".into()));
        }
        let obstacles =
            self.obstacles.into_iter().map(|(id, shape)| (id, Arc::new(shape))).collect();
        let boundary = Obstacle::Polygon(self.boundary);
        let mut builder = SceneBuilder::with_ids(boundary, obstacles, self.settings, prepare)?;
        builder.scene.next_id = self.next_id;
        Ok(builder)
    }
}

/// Replays a total budget through `work` in slices, until `work` returns `true`.
fn repeat(
    mut total: u64,
    mut work: impl FnMut(&mut u32) -> Result<bool, Error>,
) -> Result<(), Error> {
    while total > 0 {
        let mut slice = u32::try_from(total).unwrap_or(u32::MAX);
        total -= u64::from(slice);
        if work(&mut slice)? {
            break;
        }
    }
    Ok(())
}

/// The variant's name is the format's version.
#[derive(Serialize, Deserialize)]
enum SavedScene {
    V1(Shapes),
    V2 { shapes: Shapes, links: Links, spent_preparing: u64 },
}

impl Serialize for Scene {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let saved = SavedScene::V2 {
            shapes: Shapes::of(self),
            links: (*self.links).clone(),
            spent_preparing: self.preparation.as_ref().map_or(0, |preparation| preparation.spent),
        };
        saved.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Scene {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        load(SavedScene::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}

fn load(saved: SavedScene) -> Result<Scene, Error> {
    match saved {
        SavedScene::V1(shapes) => rebuild(shapes, Links::default(), 0),
        SavedScene::V2 { shapes, links, spent_preparing } => {
            rebuild(shapes, links, spent_preparing)
        }
    }
}

fn rebuild(shapes: Shapes, links: Links, spent_preparing: u64) -> Result<Scene, Error> {
    links.check()?;
    let prepared = shapes.prepared;
    let mut scene = shapes.into_builder(false)?.finish()?;
    scene.links = Arc::new(links);
    scene.refresh_link_edges();
    repeat(if prepared { u64::MAX } else { spent_preparing }, |budget| {
        scene.prepare_within(budget)
    })?;
    Ok(scene)
}

#[derive(Serialize, Deserialize)]
enum SavedBuilder {
    V1 { shapes: Shapes, spent: u64, finished: bool },
}

impl Serialize for SceneBuilder {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let shapes = Shapes { prepared: false, ..Shapes::of(&self.scene) };
        SavedBuilder::V1 { shapes, spent: self.spent, finished: self.is_finished() }
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for SceneBuilder {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let SavedBuilder::V1 { shapes, spent, finished } = SavedBuilder::deserialize(deserializer)?;
        let prepare = shapes.settings.prepare;
        let mut builder = shapes.into_builder(prepare).map_err(D::Error::custom)?;
        let total = if finished { u64::MAX } else { spent };
        repeat(total, |budget| Ok(builder.build_within(budget)?.is_some()))
            .map_err(D::Error::custom)?;
        if builder.is_finished() != finished {
            return Err(D::Error::custom("the scene builder has had more budget than it needs"));
        }
        Ok(builder)
    }
}

#[derive(Serialize, Deserialize)]
enum SavedSearch<Q> {
    V1 {
        start: Point,
        goals: Vec<Point>,
        settings: Settings,
        /// The fingerprint of the scene on which `corners` was begun, if it was.
        searching: Option<u64>,
        corners: Box<graph::Search<u32>>,
    },
    V2(Q),
}

impl Serialize for Search {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        SavedSearch::V2(&self.query).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Search {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut search = Self::new();
        search.query = match SavedSearch::deserialize(deserializer)? {
            SavedSearch::V1 { start, goals, settings, searching, corners } => {
                let spent = searching.map_or(0, |_| corners.explain().expanded);
                Query { start, goals, settings, spent }
            }
            SavedSearch::V2(query) => query,
        };
        Ok(search)
    }
}
