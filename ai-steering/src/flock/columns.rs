//! The boids, stored one list a field so that eight can be loaded at once.

use std::array::from_fn;
use std::ops::Range;

use super::BoidN;
use crate::ids::{push, resize};
use crate::{Point, Vector};

/// One list for each axis.
#[derive(Clone, Debug)]
pub(super) struct Axes<const D: usize>(pub [Vec<f32>; D]);

impl<const D: usize> Default for Axes<D> {
    fn default() -> Self {
        const { assert!(D == 2 || D == 3, "a flock has two or three dimensions") };
        Self(from_fn(|_| Vec::new()))
    }
}

impl<const D: usize> Axes<D> {
    #[inline(always)]
    pub fn get(&self, place: usize) -> [f32; D] {
        from_fn(|axis| self.0[axis][place])
    }

    #[inline(always)]
    pub fn set(&mut self, place: usize, parts: impl Into<[f32; D]>) {
        for (column, part) in self.0.iter_mut().zip(parts.into()) {
            column[place] = part;
        }
    }

    #[inline(always)]
    pub fn slices(&self) -> [&[f32]; D] {
        from_fn(|axis| self.0[axis].as_slice())
    }

    #[inline(always)]
    pub fn slices_of(&self, span: Range<usize>) -> [&[f32]; D] {
        let mut slices = self.slices();
        for slice in &mut slices {
            *slice = &slice[span.clone()];
        }
        slices
    }

    pub fn resize(&mut self, length: usize) {
        for column in &mut self.0 {
            resize(column, length, 0.0);
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Columns<const D: usize> {
    pub position: Axes<D>,
    pub velocity: Axes<D>,
    pub species: Vec<f32>,
    pub sight: Vec<f32>,
    pub space: Vec<f32>,
    pub max_speed: Vec<f32>,
}

impl<const D: usize> Columns<D> {
    fn all(&mut self) -> impl Iterator<Item = &mut Vec<f32>> {
        let Self { position, velocity, species, sight, space, max_speed } = self;
        position.0.iter_mut().chain(&mut velocity.0).chain([species, sight, space, max_speed])
    }

    #[inline(always)]
    pub fn get(&self, place: usize) -> BoidN<D> {
        BoidN {
            position: Point::from(self.position.get(place)),
            velocity: Vector::from(self.velocity.get(place)),
            species: self.species[place] as usize,
            sight: self.sight[place],
            space: self.space[place],
            max_speed: self.max_speed[place],
        }
    }

    pub fn set(&mut self, place: usize, boid: &BoidN<D>) {
        self.position.set(place, boid.position);
        self.velocity.set(place, boid.velocity);
        self.species[place] = boid.species as f32;
        self.sight[place] = boid.sight;
        self.space[place] = boid.space;
        self.max_speed[place] = boid.max_speed;
    }

    pub fn push(&mut self, boid: &BoidN<D>) {
        for column in self.all() {
            push(column, 0.0);
        }
        self.set(self.sight.len() - 1, boid);
    }

    pub fn swap_remove(&mut self, place: usize) {
        for column in self.all() {
            column.swap_remove(place);
        }
    }

    /// Moves to place `i` what was at `order[i]`.
    pub fn reorder(&mut self, order: &[u32], spare: &mut Vec<f32>) {
        resize(spare, order.len(), 0.0);
        for column in self.all() {
            let old = column.as_slice();
            // Many flocks have one species, sight or top speed, and such a column need not move.
            if old.chunks(64).all(|chunk| all_equal(chunk, old[0])) {
                continue;
            }
            for (new, &place) in spare.iter_mut().zip(order) {
                *new = old[place as usize];
            }
            std::mem::swap(column, spare);
        }
    }
}

/// It has no early exit, so that it compiles to SIMD.
fn all_equal(values: &[f32], first: f32) -> bool {
    values.iter().fold(0, |differences, value| differences | value.to_bits() ^ first.to_bits()) == 0
}
