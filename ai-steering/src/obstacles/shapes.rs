//! A set of shapes that can change, by the logarithmic method of Bentley and Saxe (1980).
//!
//! The shapes are kept in a few batches of falling size, each with a tree that never changes. A new
//! shape is a batch of its own, and batches of similar size are merged. So an edit usually rebuilds
//! only a small tree, and the large trees stay shared with every snapshot.

use std::sync::OnceLock;

use super::batch::Batch;
use super::{Shape, ShapeId};
use crate::Error;
use crate::error::at_most;

const MAX_PRIMITIVES: usize = 1 << 24;
/// Each batch is over this many times the size of the next. A higher ratio makes queries faster
/// and additions slower.
const BATCH_RATIO: usize = 4;

#[derive(Debug, Default)]
pub(super) struct Shapes {
    /// Oldest first. None is empty.
    pub batches: Vec<Batch>,
    pub next_id: u64,
    /// A copy of edited shapes in one list, made only if a caller asks for a slice.
    flat: OnceLock<Vec<Shape>>,
}

impl Clone for Shapes {
    fn clone(&self) -> Self {
        Self::from_batches(self.batches.clone(), self.next_id)
    }
}

pub(super) fn check_primitive_count(count: usize) -> Result<(), Error> {
    at_most("edges and circles", count, MAX_PRIMITIVES)
}

impl Shapes {
    pub fn new(shapes: impl IntoIterator<Item = Shape>) -> Result<Self, Error> {
        let mut valid = Vec::new();
        let mut primitive_count = 0;
        for (id, shape) in (0..).zip(shapes) {
            shape.validate()?;
            primitive_count += shape.primitives().len();
            check_primitive_count(primitive_count)?;
            valid.push((ShapeId(id), shape));
        }
        let next_id = valid.len() as u64;
        let batches = if valid.is_empty() { Vec::new() } else { vec![Batch::new(valid)] };
        Ok(Self::from_batches(batches, next_id))
    }

    pub fn from_batches(batches: Vec<Batch>, next_id: u64) -> Self {
        Self { batches, next_id, flat: OnceLock::new() }
    }

    pub fn iter(&self) -> impl Iterator<Item = (ShapeId, &Shape)> {
        self.batches.iter().flat_map(Batch::iter)
    }

    /// The shapes as one slice, if they are in one batch from which none has been removed.
    pub fn as_single_batch(&self) -> Option<&[Shape]> {
        match self.batches.as_slice() {
            [] => Some(&[]),
            [batch] => batch.as_slice(),
            _ => None,
        }
    }

    pub fn as_slice(&self) -> &[Shape] {
        let copy = || self.iter().map(|(_, shape)| shape.clone()).collect();
        self.as_single_batch().unwrap_or_else(|| self.flat.get_or_init(copy))
    }

    pub fn add(&mut self, shape: Shape) -> Result<ShapeId, Error> {
        shape.validate()?;
        let mut merged = shape.primitives().len();
        check_primitive_count(
            merged + self.batches.iter().map(Batch::primitive_count).sum::<usize>(),
        )?;
        let id = ShapeId(self.next_id);
        self.next_id += 1;
        self.flat.take();

        let mut kept = self.batches.len();
        while kept > 0 && self.batches[kept - 1].primitive_count() <= BATCH_RATIO * merged {
            kept -= 1;
            merged += self.batches[kept].primitive_count();
        }
        let batch = Batch::new(copies(&self.batches[kept..]).chain([(id, shape)]));
        self.batches.truncate(kept);
        self.batches.push(batch);
        Ok(id)
    }

    pub fn remove(&mut self, id: ShapeId) -> bool {
        let Some(index) = self.batches.iter_mut().position(|batch| batch.remove(id)) else {
            return false;
        };
        self.flat.take();
        if self.batches[index].primitive_count() == 0 {
            self.batches.remove(index);
        } else if self.batches[index].is_mostly_removed() {
            self.batches[index] = Batch::new(copies(&self.batches[index..=index]));
        }
        true
    }
}

fn copies(batches: &[Batch]) -> impl Iterator<Item = (ShapeId, Shape)> + '_ {
    batches.iter().flat_map(Batch::iter).map(|(id, shape)| (id, shape.clone()))
}
