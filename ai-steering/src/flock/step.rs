//! One step of a flock: sort, steer, move.

use std::ops::Range;

use fearless_simd::dispatch;

use super::columns::Axes;
use super::kernel::Kernel;
use super::reach::choose_reach;
use super::will::Wills;
use super::{BoidN, FlockN, WillN};
use crate::cells::Cells;
use crate::error::{WORLD, at_most};
use crate::vector::step_seconds;
use crate::{Error, Id, Point, SpatialIndex};

#[derive(Debug, Default)]
pub(super) struct Scratch<const D: usize> {
    cells: Cells,
    slots: Vec<u32>,
    velocity: Axes<D>,
    wills: Wills<D>,
}

impl<const D: usize> Clone for Scratch<D> {
    /// Nothing here outlives a step, so a clone starts empty.
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// Food or threats.
#[derive(Clone, Debug, Default)]
pub(super) struct Places<const D: usize> {
    pub points: Vec<Point<D>>,
    pub index: SpatialIndex<D>,
}

impl<const D: usize> Places<D> {
    pub fn replace(&mut self, points: &[impl Into<[f32; D]> + Copy]) -> Result<(), Error> {
        at_most("points of food or threat", points.len(), 1 << 24)?;
        self.points.clear();
        self.points.extend(points.iter().map(|&point| Point::from(point.into())));
        Ok(())
    }

    #[inline]
    pub fn seen_by(&self, boid: &BoidN<D>) -> impl Iterator<Item = Point<D>> {
        // A negative radius skips the search.
        let radius = if self.points.is_empty() { -1.0 } else { boid.sight };
        self.index.within(boid.position, radius).map(|(_, point)| point)
    }

    fn sort(&mut self, reach: f32) {
        self.index.refill(reach, &self.points);
    }
}

impl<const D: usize> FlockN<D> {
    /// [Steers](Self::steer) every boid, and moves it for `dt` seconds. Where coordinates are too
    /// coarse for `f32` to hold a boid's move, it is rounded at random, so the mean speed is right.
    pub fn step(&mut self, dt: f32) {
        self.steer(dt);
        self.travel(step_seconds(dt));
    }

    /// Changes every velocity and moves nobody, for a game with physics of its own. In a step
    /// longer than 1 ÷ agility, the urges act only for that long.
    pub fn steer(&mut self, dt: f32) {
        self.sort_and_steer(dt, |_, wills| wills.fill(0, |_| WillN::default()));
    }

    /// [Steers](Self::steer) every boid with a [will](WillN) of its own, which is not kept. `will` is
    /// asked once for each, in an order that repeats, and is lent the flock to look at the others.
    pub fn steer_with(&mut self, dt: f32, mut will: impl FnMut(&Self, Id, &BoidN<D>) -> WillN<D>) {
        self.sort_and_steer(dt, |flock, wills| {
            wills.fill(flock.len(), |place| {
                will(flock, flock.ids.at(place), &flock.boids.get(place))
            });
        });
    }

    /// Puts every boid where `to` says, for a game with ground of its own. It is asked once for
    /// each, in an order that repeats. Obstacles are not consulted, and a boid that is sent out of
    /// the world, or to NaN, stays where it is.
    pub fn move_with<P: Into<[f32; D]>>(&mut self, mut to: impl FnMut(Id, &BoidN<D>) -> P) {
        for place in 0..self.len() {
            let position = to(self.ids.at(place), &self.boids.get(place)).into();
            if position.iter().all(|x| x.abs() <= WORLD) {
                self.boids.position.set(place, position);
            }
        }
    }

    fn sort_and_steer(&mut self, dt: f32, ask: impl FnOnce(&Self, &mut Wills<D>)) {
        let dt = step_seconds(dt);
        if self.is_empty() || dt == 0.0 {
            return;
        }
        let mut scratch = std::mem::take(&mut self.scratch);
        self.sort(&mut scratch);
        ask(self, &mut scratch.wills);
        self.accelerate(&mut scratch, dt);
        self.scratch = scratch;
        self.steps = self.steps.wrapping_add(1);
    }

    fn sort(&mut self, Scratch { cells, slots, velocity, .. }: &mut Scratch<D>) {
        dispatch!(self.instructions.level(), _ => {
            cells.sort_axes(self.boids.position.slices(), choose_reach::<D>(&self.boids.sight));
        });
        self.boids.reorder(&cells.order, &mut velocity.0[0]);
        self.ids.reorder(&cells.order, slots);
        self.food.sort(cells.reach());
        self.threats.sort(cells.reach());
    }

    fn accelerate(&mut self, Scratch { cells, velocity, wills, .. }: &mut Scratch<D>, dt: f32) {
        velocity.resize(self.len());
        let out = velocity.0.each_mut().map(Vec::as_mut_slice);
        steer_rows(&Kernel::new(self, cells, wills, dt), cells.rows(), out);
        std::mem::swap(&mut self.boids.velocity, velocity);
    }
}

/// Rows do not depend on each other, so any split between threads gives the same bits.
fn steer_rows<const D: usize>(kernel: &Kernel<D>, rows: Range<usize>, out: [&mut [f32]; D]) {
    #[cfg(feature = "parallel")]
    if out[0].len() > 2048 && rows.len() > 1 {
        let middle = rows.start.midpoint(rows.end);
        let split = kernel.cells.row_start(middle) - kernel.cells.row_start(rows.start);
        let mut back = out;
        let front = back.each_mut().map(|column| column.split_off_mut(..split).unwrap_or_default());
        rayon::join(
            || steer_rows(kernel, rows.start..middle, front),
            || steer_rows(kernel, middle..rows.end, back),
        );
        return;
    }
    dispatch!(kernel.flock.instructions.level(), simd => kernel.steer(simd, rows, out));
}
