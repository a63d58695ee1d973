//! The boids as a structure of arrays, so that eight values of a field load at once.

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
    pub fn get(&self, index: usize) -> [f32; D] {
        from_fn(|axis| self.0[axis][index])
    }

    #[inline(always)]
    pub fn set(&mut self, index: usize, components: impl Into<[f32; D]>) {
        for (column, component) in self.0.iter_mut().zip(components.into()) {
            column[index] = component;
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
    pub fn get(&self, index: usize) -> BoidN<D> {
        BoidN {
            position: Point::from(self.position.get(index)),
            velocity: Vector::from(self.velocity.get(index)),
            species: self.species[index] as usize,
            sight: self.sight[index],
            space: self.space[index],
            max_speed: self.max_speed[index],
        }
    }

    pub fn set(&mut self, index: usize, boid: &BoidN<D>) {
        self.position.set(index, boid.position);
        self.velocity.set(index, boid.velocity);
        self.species[index] = boid.species as f32;
        self.sight[index] = boid.sight;
        self.space[index] = boid.space;
        self.max_speed[index] = boid.max_speed;
    }

    pub fn push(&mut self, boid: &BoidN<D>) {
        for column in self.all() {
            push(column, 0.0);
        }
        self.set(self.sight.len() - 1, boid);
    }

    pub fn swap_remove(&mut self, index: usize) {
        for column in self.all() {
            column.swap_remove(index);
        }
    }

    /// Permutes the boids so that index `i` holds the former `order[i]`.
    pub fn reorder(&mut self, order: &[u32], scratch: &mut Vec<f32>) {
        resize(scratch, order.len(), 0.0);
        for column in self.all() {
            let old = column.as_slice();
            // Many flocks have one species, perception radius or maximum speed. Such a column need
            // not move.
            if old.chunks(64).all(|chunk| all_equal(chunk, old[0])) {
                continue;
            }
            for (new, &source) in scratch.iter_mut().zip(order) {
                *new = old[source as usize];
            }
            std::mem::swap(column, scratch);
        }
    }
}

/// This has no early exit, so that it vectorises.
fn all_equal(values: &[f32], first: f32) -> bool {
    values.iter().fold(0, |differences, value| differences | value.to_bits() ^ first.to_bits()) == 0
}
