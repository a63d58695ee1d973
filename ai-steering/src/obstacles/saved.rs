//! The save format of [`Obstacles`].

use std::sync::Arc;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::batch::Batch;
use super::shapes::{Shapes, check_primitive_count};
use super::{Obstacles, Shape, ShapeId, Tiles};
use crate::Error;

/// The variant's name is the format's version. The oldest one that can hold the value is written.
#[derive(Serialize, Deserialize)]
enum Saved<S, T> {
    V1(Vec<S>),
    V2(Vec<S>, T),
    /// Obstacles that have been edited. The batches decide the order in which a query meets the
    /// surfaces, and so how it breaks ties, which must be the same after loading.
    V3 {
        batches: Vec<Vec<SavedShape<S>>>,
        next_id: u64,
        tiles: Option<T>,
    },
}

#[derive(Serialize, Deserialize)]
struct SavedShape<S> {
    id: ShapeId,
    shape: S,
    removed: bool,
}

impl Serialize for Obstacles {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let next_id = self.shapes.next_id;
        let unedited =
            self.shapes.as_single_batch().filter(|shapes| shapes.len() as u64 == next_id);
        let saved = match (unedited, self.tiles()) {
            (Some(shapes), None) => Saved::V1(shapes.iter().collect()),
            (Some(shapes), Some(tiles)) => Saved::V2(shapes.iter().collect(), tiles),
            (None, tiles) => {
                let batches = self.shapes.batches.iter().map(save_batch).collect();
                Saved::V3 { batches, next_id, tiles }
            }
        };
        saved.serialize(serializer)
    }
}

fn save_batch(batch: &Batch) -> Vec<SavedShape<&Shape>> {
    let save = |(id, shape)| SavedShape { id, shape, removed: batch.get(id).is_none() };
    batch.indexed().map(save).collect()
}

impl<'de> Deserialize<'de> for Obstacles {
    fn deserialize<S: Deserializer<'de>>(deserializer: S) -> Result<Self, S::Error> {
        let (shapes, tiles) = match Saved::<Shape, Tiles>::deserialize(deserializer)? {
            Saved::V1(shapes) => (Shapes::new(shapes), None),
            Saved::V2(shapes, tiles) => (Shapes::new(shapes), Some(tiles)),
            Saved::V3 { batches, next_id, tiles } => (load_batches(batches, next_id), tiles),
        };
        Ok(Self { shapes: Arc::new(shapes.map_err(S::Error::custom)?), tiles })
    }
}

fn load_batches(saved: Vec<Vec<SavedShape<Shape>>>, next_id: u64) -> Result<Shapes, Error> {
    // The last bound leaves more ids than any game can use up.
    let ids = saved.iter().flatten().map(|shape| shape.id.0).chain([next_id, u64::MAX / 2]);
    if !ids.is_sorted_by(|a, b| a < b) {
        return Err(Error::Save("a shape's id is repeated or out of range"));
    }
    let mut batches = Vec::new();
    let mut primitive_count = 0;
    for shapes in saved {
        for saved in &shapes {
            saved.shape.validate()?;
        }
        let removed: Vec<_> =
            shapes.iter().filter(|saved| saved.removed).map(|saved| saved.id).collect();
        let mut batch = Batch::new(shapes.into_iter().map(|saved| (saved.id, saved.shape)));
        for id in removed {
            batch.remove(id);
        }
        if batch.primitive_count() == 0 {
            return Err(Error::Save("a batch of shapes is empty"));
        }
        primitive_count += batch.primitive_count();
        check_primitive_count(primitive_count)?;
        batches.push(batch);
    }
    Ok(Shapes::from_batches(batches, next_id))
}
