//! Moving the boids: by their velocities, and never across an obstacle.

use fearless_simd::dispatch;

use super::{BoidN, FlockN};
use crate::Point;
use crate::cells::least_and_most;
use crate::error::WORLD;
use crate::vector::scatter;

/// The radius that a boid keeps clear of obstacles, as a share of its sight.
const BODY: f32 = 0.02;

impl<const D: usize> FlockN<D> {
    pub(super) fn travel(&mut self, dt: f32) {
        if self.obstacles.is_empty() && !self.any_is_coarse(dt) {
            let boids = &mut self.boids;
            for (positions, velocities) in boids.position.0.iter_mut().zip(&boids.velocity.0) {
                for (x, &velocity) in positions.iter_mut().zip(velocities) {
                    *x = (*x + velocity * dt).clamp(-WORLD, WORLD);
                }
            }
            return;
        }
        for place in 0..self.len() {
            let boid = self.boids.get(place);
            let mut to = boid.position + boid.velocity * dt;
            for axis in 0..D {
                if is_coarse(boid.position[axis], boid.max_speed * dt) {
                    let chance = scatter(self.random_key(self.ids.at(place)) ^ (axis as u64) << 30);
                    to[axis] = add_unbiased(boid.position[axis], boid.velocity[axis] * dt, chance);
                }
                to[axis] = to[axis].clamp(-WORLD, WORLD);
            }
            if !self.obstacles.is_empty() {
                let from = self.on_ground(boid.position);
                let end = self.obstacles.slide(from, self.on_ground(to), BODY * boid.sight);
                to = self.above(end.map(|x| x.clamp(-WORLD, WORLD)), to).into();
            }
            self.boids.position.set(place, to);
        }
    }

    fn any_is_coarse(&self, dt: f32) -> bool {
        dispatch!(self.instructions.level(), _ => {
            let (slowest, _) = least_and_most(&self.boids.max_speed);
            let mut furthest = 0f32;
            for column in &self.boids.position.0 {
                let (least, most) = least_and_most(column);
                furthest = furthest.max(-least).max(most);
            }
            is_coarse(furthest, slowest * dt)
        })
    }

    /// The boid, moved out of any obstacle that it is in.
    pub(super) fn ejected(&self, boid: BoidN<D>) -> BoidN<D> {
        let exit = self.obstacles.eject(self.on_ground(boid.position).into(), BODY * boid.sight);
        BoidN { position: Point::from(self.above(exit, boid.position)), ..boid }
    }

    /// The two coordinates that the obstacles use.
    #[inline]
    pub(super) fn on_ground(&self, parts: impl Into<[f32; D]>) -> [f32; 2] {
        let parts = parts.into();
        self.up.ground().map(|axis| parts[axis])
    }

    /// `ground` at the height of `other`.
    #[inline]
    pub(super) fn above(
        &self,
        ground: impl Into<[f32; 2]>,
        other: impl Into<[f32; D]>,
    ) -> [f32; D] {
        let mut parts = other.into();
        for (axis, part) in self.up.ground().into_iter().zip(ground.into()) {
            parts[axis] = part;
        }
        parts
    }
}

/// Whether a move of `stride` from `x` is only a few steps of `f32`, which rounding would distort.
#[inline(always)]
fn is_coarse(x: f32, stride: f32) -> bool {
    4.0 * f32::EPSILON * x.abs() > stride
}

/// `x + change` by stochastic rounding, given a `chance` from 0 to 1. Rounding to the nearest would
/// lose a small change every time, and this keeps it on average.
fn add_unbiased(x: f32, change: f32, chance: f32) -> f32 {
    let exact = f64::from(x) + f64::from(change);
    let nearest = exact as f32;
    let error = exact - f64::from(nearest);
    let other = if error > 0.0 { nearest.next_up() } else { nearest.next_down() };
    if f64::from(chance * (other - nearest).abs()) < error.abs() { other } else { nearest }
}
