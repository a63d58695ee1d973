//! Integrating the boids' positions, with collision against obstacles.

use fearless_simd::dispatch;

use super::{BoidN, FlockN};
use crate::Point;
use crate::cells::min_and_max;
use crate::error::MAX_COORDINATE;
use crate::vector::hash_to_unit;

/// A boid's collision radius against obstacles, as a fraction of its perception radius.
const COLLISION_RADIUS: f32 = 0.02;

impl<const D: usize> FlockN<D> {
    pub(super) fn integrate(&mut self, dt: f32) {
        // The common case is a plain loop, which vectorises.
        if self.obstacles.is_empty() && !self.any_is_coarse(dt) {
            let boids = &mut self.boids;
            for (positions, velocities) in boids.position.0.iter_mut().zip(&boids.velocity.0) {
                for (x, &velocity) in positions.iter_mut().zip(velocities) {
                    *x = (*x + velocity * dt).clamp(-MAX_COORDINATE, MAX_COORDINATE);
                }
            }
            return;
        }
        for index in 0..self.len() {
            let boid = self.boids.get(index);
            let mut to = boid.position + boid.velocity * dt;
            for axis in 0..D {
                if is_coarse(boid.position[axis], boid.max_speed * dt) {
                    let chance =
                        hash_to_unit(self.random_key(self.ids.id_at(index)) ^ (axis as u64) << 30);
                    to[axis] = add_unbiased(boid.position[axis], boid.velocity[axis] * dt, chance);
                }
                to[axis] = to[axis].clamp(-MAX_COORDINATE, MAX_COORDINATE);
            }
            if !self.obstacles.is_empty() {
                let from = self.on_ground(boid.position);
                let end =
                    self.obstacles.slide(from, self.on_ground(to), COLLISION_RADIUS * boid.sight);
                to = self.above(end.map(|x| x.clamp(-MAX_COORDINATE, MAX_COORDINATE)), to).into();
            }
            self.boids.position.set(index, to);
        }
    }

    fn any_is_coarse(&self, dt: f32) -> bool {
        dispatch!(self.instructions.level(), _ => {
            let (slowest, _) = min_and_max(&self.boids.max_speed);
            let mut furthest = 0f32;
            for column in &self.boids.position.0 {
                let (min, max) = min_and_max(column);
                furthest = furthest.max(-min).max(max);
            }
            is_coarse(furthest, slowest * dt)
        })
    }

    /// The boid, moved out of any obstacle that contains it.
    pub(super) fn ejected(&self, boid: BoidN<D>) -> BoidN<D> {
        let exit = self
            .obstacles
            .eject(self.on_ground(boid.position).into(), COLLISION_RADIUS * boid.sight);
        BoidN { position: Point::from(self.above(exit, boid.position)), ..boid }
    }

    /// Projects a position or vector onto the ground plane, which holds the obstacles.
    #[inline]
    pub(super) fn on_ground(&self, components: impl Into<[f32; D]>) -> [f32; 2] {
        let components = components.into();
        self.up.ground().map(|axis| components[axis])
    }

    /// The inverse of [`on_ground`](Self::on_ground): `ground` at the height of `other`.
    #[inline]
    pub(super) fn above(
        &self,
        ground: impl Into<[f32; 2]>,
        other: impl Into<[f32; D]>,
    ) -> [f32; D] {
        let mut components = other.into();
        for (axis, component) in self.up.ground().into_iter().zip(ground.into()) {
            components[axis] = component;
        }
        components
    }
}

/// Whether a move of `distance` from `x` is only a few units in the last place, so that rounding
/// would distort it.
#[inline(always)]
fn is_coarse(x: f32, distance: f32) -> bool {
    4.0 * f32::EPSILON * x.abs() > distance
}

/// `x + change` with stochastic rounding, given a random `chance` from 0 to 1. Rounding to nearest
/// would lose a small change every time, whereas this preserves it on average.
fn add_unbiased(x: f32, change: f32, chance: f32) -> f32 {
    let exact = f64::from(x) + f64::from(change);
    let nearest = exact as f32;
    let error = exact - f64::from(nearest);
    let other = if error > 0.0 { nearest.next_up() } else { nearest.next_down() };
    if f64::from(chance * (other - nearest).abs()) < error.abs() { other } else { nearest }
}
