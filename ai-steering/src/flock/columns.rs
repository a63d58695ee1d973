//! The boids, stored one list a field so that eight can be loaded at once.

use super::Boid;
use crate::ids::{push, resize};

#[derive(Clone, Debug, Default)]
pub(super) struct Columns {
    pub x: Vec<f32>,
    pub y: Vec<f32>,
    pub vx: Vec<f32>,
    pub vy: Vec<f32>,
    pub species: Vec<f32>,
    pub sight: Vec<f32>,
    pub space: Vec<f32>,
    pub max_speed: Vec<f32>,
}

fn fields(boid: &Boid) -> [f32; 8] {
    let Boid { position: p, velocity: v, species, sight, space, max_speed } = *boid;
    [p.x, p.y, v.x, v.y, species as f32, sight, space, max_speed]
}

impl Columns {
    fn all(&mut self) -> [&mut Vec<f32>; 8] {
        let Self { x, y, vx, vy, species, sight, space, max_speed } = self;
        [x, y, vx, vy, species, sight, space, max_speed]
    }

    #[inline(always)]
    pub fn get(&self, place: usize) -> Boid {
        Boid {
            position: [self.x[place], self.y[place]].into(),
            velocity: [self.vx[place], self.vy[place]].into(),
            species: self.species[place] as usize,
            sight: self.sight[place],
            space: self.space[place],
            max_speed: self.max_speed[place],
        }
    }

    pub fn set(&mut self, place: usize, boid: &Boid) {
        self.all().into_iter().zip(fields(boid)).for_each(|(column, value)| column[place] = value);
    }

    pub fn push(&mut self, boid: &Boid) {
        self.all().into_iter().zip(fields(boid)).for_each(|(column, value)| push(column, value));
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
            spare.iter_mut().zip(order).for_each(|(new, &place)| *new = old[place as usize]);
            std::mem::swap(column, spare);
        }
    }
}
