//! The SIMD kernel, which computes the new velocities of eight boids at a time.
//!
//! Each lane holds one boid of a [block](crate::cells). The kernel sums over the block's candidate
//! neighbours, turns the sums into steering forces, and integrates the total.
//! [`FlockN::explain`] computes the same forces in scalar code, and the tests compare the two.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8};

use super::neighbours::{Observers, Sums};
use super::settings::SEES_ALL_AROUND;
use super::will::Wills;
use super::{FlockN, MAX_SPECIES};
use crate::cells::{Cells, LANES};
use crate::simd::{VectorX8, gather, load};

/// The read-only data that every block of one step shares.
pub(super) struct Kernel<'a, const D: usize> {
    pub flock: &'a FlockN<D>,
    pub cells: &'a Cells,
    wills: &'a Wills<D>,
    weights: [Weights; MAX_SPECIES],
    /// Whether neighbours must be filtered by species or field of view.
    needs_filter: bool,
    /// Whether any species chases or flees another.
    has_attitudes: bool,
    /// Whether there are obstacles, food or threats.
    has_environment: bool,
}

/// A species' settings, in the form that the kernel uses.
#[derive(Clone, Copy, Default)]
struct Weights {
    separation: f32,
    alignment: f32,
    cohesion: f32,
    cruise: f32,
    avoidance: f32,
    view_threshold: f32,
    /// The largest change of velocity in this step, as a fraction of the maximum speed.
    max_change: f32,
}

impl<'a, const D: usize> Kernel<'a, D> {
    pub fn new(flock: &'a FlockN<D>, cells: &'a Cells, wills: &'a Wills<D>, dt: f32) -> Self {
        let species = &flock.settings.species;
        let mut weights = [Weights::default(); MAX_SPECIES];
        for (weights, species) in weights.iter_mut().zip(species) {
            *weights = Weights {
                separation: species.separation,
                alignment: species.alignment,
                cohesion: species.cohesion,
                cruise: species.cruise,
                avoidance: species.avoidance,
                view_threshold: species.view_threshold(),
                max_change: (species.agility * dt).min(1.0),
            };
        }
        let mut attitudes = species.iter().flat_map(|species| &species.attitudes);
        let points = flock.food.points.len() + flock.threats.points.len();
        Self {
            flock,
            cells,
            wills,
            weights,
            needs_filter: species.len() > 1 || weights[0].view_threshold != SEES_ALL_AROUND,
            has_attitudes: attitudes.any(|&attitude| attitude != 0.0),
            has_environment: points > 0 || !flock.obstacles.is_empty(),
        }
    }

    /// Writes the new velocities of the boids in `rows` to `out`, which has one slice for each
    /// axis.
    #[inline(always)]
    pub fn steer<S: Simd>(&self, simd: S, rows: Range<usize>, mut out: [&mut [f32]; D]) {
        let base = self.cells.row_start(rows.start);
        for row in rows {
            for first in self.cells.blocks(row) {
                let velocity = if D == 2 {
                    let block = self.cells.block(row, first);
                    self.steer_block(simd, block.members, &block.candidates)
                } else {
                    let block = self.cells.block_in_3d(row, first);
                    self.steer_block(simd, block.members, &block.candidates)
                };
                // All eight lanes are stored. The next block overwrites those past this block's
                // end.
                for (column, lanes) in out.iter_mut().zip(velocity.0) {
                    let rest = &mut column[first - base..];
                    match rest.get_mut(..LANES) {
                        Some(whole) => lanes.store_slice(whole),
                        None => rest.copy_from_slice(&lanes.as_slice()[..rest.len()]),
                    }
                }
            }
        }
    }

    /// The new velocities of one block.
    #[inline(always)]
    fn steer_block<S: Simd>(
        &self,
        simd: S,
        members: Range<usize>,
        candidates: &[Range<usize>],
    ) -> VectorX8<S, D> {
        let boids = &self.flock.boids;
        let first = members.start;
        let one = f32x8::splat(simd, 1.0);

        // Load the block. The modulo does nothing but remove a bounds check.
        let velocity = VectorX8::load(simd, &boids.velocity.0, first);
        let heading = velocity.unit();
        let species = load(simd, &boids.species, first);
        let species_indices = species.to_int::<i32x8<S>>().to_array();
        let weights = |lane: usize| &self.weights[species_indices[lane] as usize % MAX_SPECIES];
        let is_moving = heading.dot(heading).simd_gt(0.0);
        let view_threshold = gather(simd, |lane| weights(lane).view_threshold);
        let observers = Observers {
            position: VectorX8::load(simd, &boids.position.0, first),
            heading,
            species,
            sight: load(simd, &boids.sight, first),
            space: load(simd, &boids.space, first),
            view_threshold: is_moving.select(view_threshold, one * SEES_ALL_AROUND),
        };

        // Sum over the neighbours, with the cheapest loop that these settings allow.
        let sums = if observers.sight.simd_gt(self.cells.range()).any_true() {
            // Passing a copy keeps the original in registers on the common paths.
            self.sums_with_long_range(simd, Observers { ..observers }, members.len(), candidates)
        } else if self.has_attitudes {
            observers.sums::<true, true>(simd, self.flock, candidates)
        } else if self.needs_filter {
            observers.sums::<true, false>(simd, self.flock, candidates)
        } else {
            observers.sums::<false, false>(simd, self.flock, candidates)
        };

        let max_speed = load(simd, &boids.max_speed, first);
        let inverse_count = sums.flockmates.max(one).recip();
        let inverse_speed = max_speed.recip();
        let inverse_sight = observers.sight.recip();
        let inverse_space = observers.space.max(1e-6).recip();

        // Apply the per-boid overrides, if this step has any.
        let mut individual = sums.attitudes;
        let mut cruise_velocity = heading;
        let mut company = one;
        let mut alignment_scale = inverse_count;
        let wills = self.wills;
        if !wills.pace.is_empty() {
            individual = individual * load(simd, &wills.rivalry, first)
                + VectorX8::load(simd, &wills.urge.0, first);
            cruise_velocity = cruise_velocity * load(simd, &wills.pace, first);
            company = load(simd, &wills.company, first);
            alignment_scale = (sums.flockmates.max(one) + load(simd, &wills.quorum, first)).recip();
        }

        // Weight and add the forces. Reordering these operations would change the rounding.
        let velocity_error =
            (sums.velocity - velocity * sums.flockmates) * (alignment_scale * inverse_speed);
        let alignment = velocity_error * (company * gather(simd, |lane| weights(lane).alignment));
        let cohesion_weight = gather(simd, |lane| weights(lane).cohesion);
        let cohesion = sums.offset * (inverse_count * inverse_sight * company * cohesion_weight);
        let cruise = (cruise_velocity - velocity * inverse_speed)
            * gather(simd, |lane| weights(lane).cruise);
        let crowding =
            sums.crowding * (inverse_space * gather(simd, |lane| weights(lane).separation));
        let mut force = individual + alignment + cohesion + cruise - crowding;
        if let Some([low, high]) = self.flock.settings.bounds {
            let to_bounds = observers.position.clamp(low, high) - observers.position;
            let containment = (to_bounds * inverse_sight).limit(one);
            force = force + containment * gather(simd, |lane| weights(lane).avoidance);
        }
        // Every boid coincides with itself, so a count above one means that there is another.
        let coincident_lanes = sums.coincident.simd_gt(1.0).to_bitmask();
        if self.has_environment || coincident_lanes != 0 {
            for (axis, lanes) in
                force.0.iter_mut().zip(self.scalar_forces(members, coincident_lanes))
            {
                *axis += f32x8::from_slice(simd, &lanes);
            }
        }

        let change = force.limit(one) * (max_speed * gather(simd, |lane| weights(lane).max_change));
        // Adding zero clears the sign of a zero, which `min` and `max` leave to the processor.
        (velocity + change).limit(max_speed) + VectorX8::zero(simd)
    }

    /// The sums of a block in which some perception radii exceed the grid's range. Each such boid
    /// gets a search of its own.
    #[cold]
    #[inline(never)]
    fn sums_with_long_range<S: Simd>(
        &self,
        simd: S,
        observers: Observers<S, D>,
        count: usize,
        candidates: &[Range<usize>],
    ) -> Sums<S, D> {
        // A function that is not inlined loses the caller's target features, so enable them again.
        simd.vectorize(
            #[inline(always)]
            || {
                let mut sums = observers.sums::<true, true>(simd, self.flock, candidates);
                for lane in 0..count {
                    if observers.sight[lane] > self.cells.range() {
                        sums.set_lane(
                            lane,
                            observers.long_range_sums(simd, self.flock, self.cells, lane),
                        );
                    }
                }
                sums
            },
        )
    }

    /// The forces that are computed one boid at a time, because they are rare or the lanes share no
    /// work: obstacles, food, threats, and separating coincident boids.
    #[inline(never)]
    fn scalar_forces(&self, members: Range<usize>, coincident_lanes: u64) -> [[f32; LANES]; D] {
        let flock = self.flock;
        let mut forces = [[0.0; LANES]; D];
        for (lane, index) in members.enumerate() {
            let boid = flock.boids.get(index);
            let weights = &self.weights[boid.species];
            let mut force = flock.obstacle_avoidance(&boid) * weights.avoidance;
            if !(flock.food.points.is_empty() && flock.threats.points.is_empty()) {
                force +=
                    flock.survival(&boid, flock.food.seen_by(&boid), flock.threats.seen_by(&boid));
            }
            if coincident_lanes >> lane & 1 == 1 {
                force += flock.random_separation(flock.ids.id_at(index)) * weights.separation;
            }
            for (lanes, &component) in forces.iter_mut().zip(&force) {
                lanes[lane] = component;
            }
        }
        forces
    }
}
