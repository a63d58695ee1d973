//! The inner loop of the flock kernel: sums over each boid's neighbours, eight pairs at a time.
//!
//! Normally each lane holds one boid of a block (an *observer*), and each candidate neighbour is
//! broadcast to all eight lanes. For a boid whose perception radius exceeds the grid's range, the
//! roles are swapped: that boid is broadcast, and each lane holds a different candidate.

use std::ops::Range;

use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use super::columns::{Axes, Columns};
use super::forces::COINCIDENT;
use super::{FlockN, MAX_SPECIES};
use crate::cells::{Cells, LANES};
use crate::simd::{VectorX8, gather, load, masked};

/// The capacity of a shortlist. With 20 neighbours for each boid, a block needs about 70.
const SHORTLIST_CAPACITY: usize = 512;

/// The indices of the candidates that at least one observer can perceive.
struct Shortlist {
    indices: [u32; SHORTLIST_CAPACITY],
    count: usize,
}

/// The fields that observers read, for a span of boids. All the slices have the same length, so one
/// bounds check covers them all.
struct BoidSlices<'a, const D: usize> {
    positions: [&'a [f32]; D],
    velocities: [&'a [f32]; D],
    species: &'a [f32],
}

impl<'a, const D: usize> BoidSlices<'a, D> {
    #[inline(always)]
    fn new(boids: &'a Columns<D>, span: Range<usize>) -> Self {
        Self {
            positions: boids.position.slices_of(span.clone()),
            velocities: boids.velocity.slices_of(span.clone()),
            species: &boids.species[span],
        }
    }

    /// Broadcasts one boid to every lane, relative to each observer. `attitudes` holds the
    /// observers' attitude to each species.
    #[inline(always)]
    fn broadcast<S: Simd>(
        &self,
        simd: S,
        index: usize,
        observers: &Observers<S, D>,
        attitudes: &[f32x8<S>; MAX_SPECIES],
    ) -> Candidates<S, D> {
        let offset = VectorX8::splat(simd, &self.positions, index) - observers.position;
        Candidates {
            offset,
            distance_squared: offset.dot(offset),
            velocity: VectorX8::splat(simd, &self.velocities, index),
            species: f32x8::splat(simd, self.species[index]),
            attitude: attitudes[self.species[index] as usize % MAX_SPECIES],
        }
    }
}

/// Eight boids whose neighbours are being summed.
pub(super) struct Observers<S: Simd, const D: usize> {
    pub position: VectorX8<S, D>,
    pub heading: VectorX8<S, D>,
    pub species: f32x8<S>,
    pub sight: f32x8<S>,
    pub space: f32x8<S>,
    pub view_threshold: f32x8<S>,
}

/// One candidate neighbour for each observer.
struct Candidates<S: Simd, const D: usize> {
    /// From the observer to the candidate.
    offset: VectorX8<S, D>,
    distance_squared: f32x8<S>,
    velocity: VectorX8<S, D>,
    species: f32x8<S>,
    /// The observer's attitude to the candidate's species.
    attitude: f32x8<S>,
}

/// For each observer, the totals from which its steering forces are computed.
pub(super) struct Sums<S: Simd, const D: usize> {
    /// The number of perceived boids of the same species.
    pub flockmates: f32x8<S>,
    /// The number of boids at the observer's own position, including itself.
    pub coincident: f32x8<S>,
    /// The sum of the offsets to the flockmates, for cohesion.
    pub offset: VectorX8<S, D>,
    /// The sum of the flockmates' velocities, for alignment.
    pub velocity: VectorX8<S, D>,
    /// The weighted sum of the offsets to boids within the separation distance.
    pub crowding: VectorX8<S, D>,
    /// The force toward prey and away from predators.
    pub attitudes: VectorX8<S, D>,
}

impl<S: Simd, const D: usize> Observers<S, D> {
    /// Appends to `shortlist` the boids in `span` that are within any observer's perception radius.
    #[inline(always)]
    fn shortlist(
        &self,
        simd: S,
        positions: &Axes<D>,
        span: Range<usize>,
        shortlist: &mut Shortlist,
    ) {
        let sight_squared = self.sight * self.sight;
        let positions = positions.slices_of(span.clone());
        let mut count = shortlist.count;
        for index in 0..positions[0].len() {
            let offset = VectorX8::splat(simd, &positions, index) - self.position;
            // Always write, and advance only on a hit, so that there is no branch to mispredict.
            shortlist.indices[count % SHORTLIST_CAPACITY] = (span.start + index) as u32;
            count += usize::from(offset.dot(offset).simd_lt(sight_squared).any_true());
        }
        shortlist.count = count;
    }

    /// Broadcasts the observer in `lane` to every lane.
    #[inline(always)]
    fn broadcast_lane(&self, simd: S, lane: usize) -> Self {
        let mut one = Self { ..*self };
        let scalars = [&mut one.species, &mut one.sight, &mut one.space, &mut one.view_threshold];
        for field in one.position.0.iter_mut().chain(&mut one.heading.0).chain(scalars) {
            *field = f32x8::splat(simd, field[lane]);
        }
        one
    }
}

impl<S: Simd, const D: usize> Sums<S, D> {
    #[inline(always)]
    fn zero(simd: S) -> Self {
        let none = VectorX8::zero(simd);
        let zero = none.0[0];
        Self {
            flockmates: zero,
            coincident: zero,
            offset: none,
            velocity: none,
            crowding: none,
            attitudes: none,
        }
    }

    /// Accumulates one candidate for each observer. `FILTER` enables the tests of species and field
    /// of view, and `ATTITUDES` enables attitudes between species.
    #[inline(always)]
    fn add<const FILTER: bool, const ATTITUDES: bool>(
        &mut self,
        simd: S,
        observers: &Observers<S, D>,
        other: Candidates<S, D>,
    ) {
        let Candidates { offset, distance_squared, .. } = other;
        let one = f32x8::splat(simd, 1.0);
        let sight_squared = observers.sight * observers.sight;
        // Coincident boids, including the observer itself, have no direction and are only counted.
        let is_distinct = distance_squared.simd_gt(sight_squared * (COINCIDENT * COINCIDENT));
        let inverse_squared = distance_squared.recip();
        self.coincident += masked(!is_distinct, one);
        // Separation applies to every boid, in view or not. It is zero beyond the separation
        // distance.
        let intrusion = (observers.space * observers.space * inverse_squared - one).max(0.0);
        self.crowding = self.crowding + offset * masked(is_distinct, intrusion);
        let mut is_perceived = is_distinct & distance_squared.simd_lt(sight_squared);
        if FILTER {
            // Test the field of view. Both sides are squared with their signs kept, to avoid a
            // square root.
            let ahead = offset.dot(observers.heading);
            is_perceived &=
                (ahead * ahead.abs()).simd_ge(observers.view_threshold * distance_squared);
            if ATTITUDES {
                // The same as `forces::attitude_weight`.
                let weight =
                    observers.sight * 0.1 * inverse_squared + observers.sight.recip() * 0.5;
                self.attitudes =
                    self.attitudes + offset * masked(is_perceived, other.attitude * weight);
            }
            is_perceived &= observers.species.simd_eq(other.species);
        }
        self.flockmates += masked(is_perceived, one);
        self.offset = self.offset + offset.masked(is_perceived);
        self.velocity = self.velocity + other.velocity.masked(is_perceived);
    }

    fn fields(&mut self) -> impl Iterator<Item = &mut f32x8<S>> {
        let vectors =
            [&mut self.offset, &mut self.velocity, &mut self.crowding, &mut self.attitudes];
        let parts = vectors.into_iter().flat_map(|vector| &mut vector.0);
        parts.chain([&mut self.flockmates, &mut self.coincident])
    }

    /// Replaces one lane with the horizontal sum of `partial`.
    pub fn set_lane(&mut self, lane: usize, mut partial: Self) {
        for (field, lanes) in self.fields().zip(partial.fields()) {
            field[lane] = lanes.as_slice().iter().sum();
        }
    }
}

impl<S: Simd, const D: usize> Observers<S, D> {
    /// The sums of the eight observers over the candidates that they share.
    #[inline(always)]
    pub fn sums<const FILTER: bool, const ATTITUDES: bool>(
        &self,
        simd: S,
        flock: &FlockN<D>,
        mut candidates: &[Range<usize>],
    ) -> Sums<S, D> {
        let boids = &flock.boids;
        let mut attitudes = [f32x8::splat(simd, 0.0); MAX_SPECIES];
        if ATTITUDES {
            let all_species = &flock.settings.species;
            let own_species = self.species.to_array();
            for (other, lanes) in attitudes.iter_mut().enumerate().take(all_species.len()) {
                *lanes =
                    gather(simd, |lane| all_species[own_species[lane] as usize].attitude(other));
            }
        }
        let mut sums = Sums::zero(simd);
        // In 3D most candidates are out of range of all eight observers, so it pays to filter them
        // first.
        if D == 3 {
            let mut shortlist = Shortlist { indices: [0; SHORTLIST_CAPACITY], count: 0 };
            while let [span, rest @ ..] = candidates
                && shortlist.count + span.len() <= SHORTLIST_CAPACITY
            {
                if !span.is_empty() {
                    self.shortlist(simd, &boids.position, span.clone(), &mut shortlist);
                }
                candidates = rest;
            }
            let slices = BoidSlices::new(boids, 0..boids.species.len());
            for &index in &shortlist.indices[..shortlist.count] {
                let other = slices.broadcast(simd, index as usize, self, &attitudes);
                sums.add::<FILTER, ATTITUDES>(simd, self, other);
            }
        }
        // In 3D, only the spans that did not fit in the shortlist remain.
        for span in candidates.iter().filter(|span| !span.is_empty()) {
            let slices = BoidSlices::new(boids, span.clone());
            for index in 0..slices.species.len() {
                sums.add::<FILTER, ATTITUDES>(
                    simd,
                    self,
                    slices.broadcast(simd, index, self, &attitudes),
                );
            }
        }
        sums
    }

    /// The sums of the observer in `lane` over its whole perception radius, as eight partial sums.
    #[inline(always)]
    pub fn long_range_sums(
        &self,
        simd: S,
        flock: &FlockN<D>,
        cells: &Cells,
        lane: usize,
    ) -> Sums<S, D> {
        let boids = &flock.boids;
        let observers = self.broadcast_lane(simd, lane);
        let own_species = &flock.settings.species[observers.species[0] as usize];
        let lanes = gather(simd, |lane| lane as f32);
        let mut sums = Sums::zero(simd);
        for span in cells.spans_within(observers.position.0.map(|part| part[0]), observers.sight[0])
        {
            for first in span.clone().step_by(LANES) {
                let offset = VectorX8::load(simd, &boids.position.0, first) - observers.position;
                let species = load(simd, &boids.species, first);
                let mut attitude = f32x8::splat(simd, 0.0);
                for (other, &strength) in own_species.attitudes.iter().enumerate() {
                    attitude += masked(species.simd_eq(other as f32), f32x8::splat(simd, strength));
                }
                // Lanes past the end of the span count as out of range.
                let in_span = lanes.simd_lt((span.end - first) as f32);
                let distance_squared = in_span.select(offset.dot(offset), f32x8::splat(simd, 1e30));
                let velocity = VectorX8::load(simd, &boids.velocity.0, first);
                let candidates =
                    Candidates { offset, distance_squared, velocity, species, attitude };
                sums.add::<true, true>(simd, &observers, candidates);
            }
        }
        sums
    }
}
