//! One step of a flock: sort, steer, move.

use std::ops::Range;

use fearless_simd::dispatch;

use super::kernel::Kernel;
use super::will::Wills;
use super::{Boid, Flock, Will};
use crate::cells::{Cells, least_and_most};
use crate::error::{WORLD, at_most};
use crate::ids::resize;
use crate::vector::step_seconds;
use crate::{Error, Id, Point, SpatialIndex};

/// The radius that a boid keeps clear of obstacles, as a share of its sight.
pub(super) const BODY: f32 = 0.02;

#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    cells: Cells,
    slots: Vec<u32>,
    vx: Vec<f32>,
    vy: Vec<f32>,
    wills: Wills,
}

/// Food or threats.
#[derive(Clone, Debug, Default)]
pub(super) struct Places {
    pub points: Vec<Point>,
    pub index: SpatialIndex,
}

impl Places {
    pub fn replace(&mut self, points: &[impl Into<[f32; 2]> + Copy]) -> Result<(), Error> {
        at_most("points of food or threat", points.len(), 1 << 24)?;
        self.points.clear();
        self.points.extend(points.iter().map(|&point| Point::from(point.into())));
        Ok(())
    }

    fn sort(&mut self, reach: f32) {
        self.index.refill(reach, &self.points);
    }
}

impl Flock {
    /// [Steers](Self::steer) every boid, and moves it for `dt` seconds.
    pub fn step(&mut self, dt: f32) {
        self.steer(dt);
        let (dt, boids) = (step_seconds(dt).min(1e6), &mut self.boids);
        let moved = |x: f32, velocity: f32| (x + velocity * dt).clamp(-WORLD, WORLD);
        if self.obstacles.is_empty() {
            boids.x.iter_mut().zip(&boids.vx).for_each(|(x, &v)| *x = moved(*x, v));
            boids.y.iter_mut().zip(&boids.vy).for_each(|(y, &v)| *y = moved(*y, v));
            return;
        }
        for place in 0..boids.x.len() {
            let from = [boids.x[place], boids.y[place]];
            let to = [moved(from[0], boids.vx[place]), moved(from[1], boids.vy[place])];
            let end = self.obstacles.slide(from, to, BODY * boids.sight[place]);
            (boids.x[place], boids.y[place]) = (end.x, end.y);
        }
    }

    /// Changes every velocity and moves nobody, for a game with physics of its own. In a step
    /// longer than 1 ÷ agility, the urges act only for that long.
    pub fn steer(&mut self, dt: f32) {
        self.sort_and_steer(dt, |_, wills| wills.fill(0, |_| Will::default()));
    }

    /// [Steers](Self::steer) every boid with a [`Will`] of its own, which is not kept. `will` is
    /// asked once for each, in an order that repeats, and is lent the flock to look at the others.
    pub fn steer_with(&mut self, dt: f32, mut will: impl FnMut(&Self, Id, &Boid) -> Will) {
        self.sort_and_steer(dt, |flock, wills| {
            wills.fill(flock.len(), |place| {
                will(flock, flock.ids.at(place), &flock.boids.get(place))
            });
        });
    }

    /// Puts every boid where `to` says, for a game with ground of its own. It is asked once for
    /// each, in an order that repeats. Obstacles are not consulted, and a boid that is sent out of
    /// the world, or to NaN, stays where it is.
    pub fn move_with<P: Into<[f32; 2]>>(&mut self, mut to: impl FnMut(Id, &Boid) -> P) {
        for place in 0..self.len() {
            let [x, y] = to(self.ids.at(place), &self.boids.get(place)).into();
            if x.abs() <= WORLD && y.abs() <= WORLD {
                (self.boids.x[place], self.boids.y[place]) = (x, y);
            }
        }
    }

    fn sort_and_steer(&mut self, dt: f32, ask: impl FnOnce(&Self, &mut Wills)) {
        let dt = step_seconds(dt);
        if self.is_empty() || dt == 0.0 {
            return;
        }
        let mut scratch = std::mem::take(&mut self.scratch);
        self.sort(&mut scratch);
        ask(self, &mut scratch.wills);
        self.accelerate(&mut scratch, dt);
        (self.scratch, self.steps) = (scratch, self.steps.wrapping_add(1));
    }

    fn sort(&mut self, Scratch { cells, slots, vx, .. }: &mut Scratch) {
        let reach = dispatch!(self.instructions.level(), _ => {
            let (_, reach) = least_and_most(&self.boids.sight);
            cells.sort(&self.boids.x, &self.boids.y, reach);
            reach
        });
        self.boids.reorder(&cells.order, vx);
        self.ids.reorder(&cells.order, slots);
        self.food.sort(reach);
        self.threats.sort(reach);
    }

    fn accelerate(&mut self, Scratch { cells, vx, vy, wills, .. }: &mut Scratch, dt: f32) {
        resize(vy, self.len(), 0.0);
        steer_rows(&Kernel::new(self, cells, wills, dt), cells.rows(), vx, vy);
        std::mem::swap(&mut self.boids.vx, vx);
        std::mem::swap(&mut self.boids.vy, vy);
    }
}

/// Rows do not depend on each other, so any split between threads gives the same bits.
fn steer_rows(kernel: &Kernel, rows: Range<usize>, vx: &mut [f32], vy: &mut [f32]) {
    #[cfg(feature = "parallel")]
    if vx.len() > 2048 && rows.len() > 1 {
        let middle = rows.start.midpoint(rows.end);
        let split = kernel.cells.row_start(middle) - kernel.cells.row_start(rows.start);
        let (vx, vy) = (vx.split_at_mut(split), vy.split_at_mut(split));
        rayon::join(
            || steer_rows(kernel, rows.start..middle, vx.0, vy.0),
            || steer_rows(kernel, middle..rows.end, vx.1, vy.1),
        );
        return;
    }
    dispatch!(kernel.flock.instructions.level(), simd => kernel.steer(simd, rows, vx, vy));
}
