//! One step of a flock: sort the boids into the grid, steer them, and move them.

use std::ops::Range;

use fearless_simd::dispatch;

use super::cell_size::choose_range;
use super::columns::Axes;
use super::kernel::Kernel;
use super::will::Wills;
use super::{BoidN, FlockN, WillN};
use crate::cells::Cells;
use crate::error::{MAX_COORDINATE, at_most, in_world};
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

/// A set of food or threat points, with its spatial index.
#[derive(Clone, Debug, Default)]
pub(super) struct PointSet<const D: usize> {
    pub points: Vec<Point<D>>,
    pub index: SpatialIndex<D>,
}

impl<const D: usize> PointSet<D> {
    pub fn replace(
        &mut self,
        name: &'static str,
        points: &[impl Into<[f32; D]> + Copy],
    ) -> Result<(), Error> {
        at_most("points of food or threat", points.len(), 1 << 24)?;
        for &point in points {
            in_world(name, &point.into())?;
        }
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

    fn sort(&mut self, cell_size: f32) {
        self.index.refill(cell_size, &self.points);
    }
}

impl<const D: usize> FlockN<D> {
    /// [Steers](Self::steer) every boid, then moves it for `dt` seconds.
    ///
    /// Far from the origin, where `f32` cannot represent one step's motion, positions are rounded
    /// stochastically so that the mean speed stays correct.
    #[doc(alias = "update")]
    pub fn step(&mut self, dt: f32) {
        self.steer(dt);
        self.integrate(step_seconds(dt));
    }

    /// Updates every velocity without moving the boids, for a game with its own physics.
    ///
    /// A velocity changes by at most the boid's maximum speed in one call, which matters only if
    /// `dt` exceeds 1 ÷ [`agility`](super::Species::agility).
    pub fn steer(&mut self, dt: f32) {
        self.sort_and_steer(dt, |_, wills| wills.fill(0, |_| WillN::default()));
    }

    /// Like [`steer`](Self::steer), with [per-boid overrides](WillN) that apply to this step only.
    ///
    /// `will` is called once for each boid, in a deterministic order, and can read the rest of the
    /// flock. See [`WillN`] for an example.
    pub fn steer_with(&mut self, dt: f32, mut will: impl FnMut(&Self, Id, &BoidN<D>) -> WillN<D>) {
        self.sort_and_steer(dt, |flock, wills| {
            wills.fill(flock.len(), |index| {
                will(flock, flock.ids.id_at(index), &flock.boids.get(index))
            });
        });
    }

    /// Moves each boid to the position that `to` returns, for a game with its own collision or
    /// terrain.
    ///
    /// `to` is called once for each boid, in a deterministic order. Obstacles are ignored. A boid
    /// stays where it is if the position is NaN or not within 1e12 of zero.
    pub fn move_with<P: Into<[f32; D]>>(&mut self, mut to: impl FnMut(Id, &BoidN<D>) -> P) {
        for index in 0..self.len() {
            let position = to(self.ids.id_at(index), &self.boids.get(index)).into();
            if position.iter().all(|x| x.abs() <= MAX_COORDINATE) {
                self.boids.position.set(index, position);
            }
        }
    }

    fn sort_and_steer(&mut self, dt: f32, fill_wills: impl FnOnce(&Self, &mut Wills<D>)) {
        let dt = step_seconds(dt);
        if self.is_empty() || dt == 0.0 {
            return;
        }
        let mut scratch = std::mem::take(&mut self.scratch);
        self.sort(&mut scratch);
        fill_wills(self, &mut scratch.wills);
        self.accelerate(&mut scratch, dt);
        self.scratch = scratch;
        self.steps = self.steps.wrapping_add(1);
    }

    fn sort(&mut self, Scratch { cells, slots, velocity, .. }: &mut Scratch<D>) {
        dispatch!(self.instructions.level(), _ => {
            cells.sort(self.boids.position.slices(), choose_range::<D>(&self.boids.sight));
        });
        self.boids.reorder(&cells.order, &mut velocity.0[0]);
        self.ids.reorder(&cells.order, slots);
        self.food.sort(cells.range());
        self.threats.sort(cells.range());
    }

    fn accelerate(&mut self, Scratch { cells, velocity, wills, .. }: &mut Scratch<D>, dt: f32) {
        velocity.resize(self.len());
        let out = velocity.0.each_mut().map(Vec::as_mut_slice);
        steer_rows(&Kernel::new(self, cells, wills, dt), cells.rows(), out);
        std::mem::swap(&mut self.boids.velocity, velocity);
    }
}

/// Rows are independent, so the result does not depend on how they are divided between threads.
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
