//! The sums over a boid's neighbours, eight pairs at a time.
//!
//! Usually each lane holds one boid of a block, and each candidate neighbour is shown to all eight.
//! For a boid that sees further than the grid's reach it is the other way round: every lane holds
//! that boid, and is shown a different candidate.

use std::ops::Range;

use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use super::MAX_SPECIES;
use super::columns::{Axes, Columns};
use super::kernel::Kernel;
use super::urges::SAME_POINT;
use super::wide::Wide;
use crate::lanes::{gather, load, only};

/// Room for the candidates that a block sees. With 20 neighbours each, they are about 70.
const SHORTLIST: usize = 512;

struct Shortlist {
    places: [u32; SHORTLIST],
    count: usize,
}

/// The fields that observers read, for a span of boids. All have one length, so that one bounds
/// check serves them all.
struct Visible<'a, const D: usize> {
    positions: [&'a [f32]; D],
    velocities: [&'a [f32]; D],
    species: &'a [f32],
}

impl<'a, const D: usize> Visible<'a, D> {
    #[inline(always)]
    fn new(boids: &'a Columns<D>, span: Range<usize>) -> Self {
        Self {
            positions: boids.position.slices_of(span.clone()),
            velocities: boids.velocity.slices_of(span.clone()),
            species: &boids.species[span],
        }
    }

    /// One boid, as each observer sees it. `attitudes` are the observers' to each species.
    #[inline(always)]
    fn show<S: Simd>(
        &self,
        simd: S,
        index: usize,
        me: &Observers<S, D>,
        attitudes: &[f32x8<S>; MAX_SPECIES],
    ) -> Candidates<S, D> {
        let offset = Wide::splat(simd, &self.positions, index) - me.position;
        Candidates {
            offset,
            square: offset.dot(offset),
            velocity: Wide::splat(simd, &self.velocities, index),
            species: f32x8::splat(simd, self.species[index]),
            attitude: attitudes[self.species[index] as usize % MAX_SPECIES],
        }
    }
}

/// The boids that are looking.
pub(super) struct Observers<S: Simd, const D: usize> {
    pub position: Wide<S, D>,
    pub heading: Wide<S, D>,
    pub species: f32x8<S>,
    pub sight: f32x8<S>,
    pub space: f32x8<S>,
    pub edge_of_view: f32x8<S>,
}

/// The boids that are looked at.
struct Candidates<S: Simd, const D: usize> {
    offset: Wide<S, D>,
    /// The square of the distance.
    square: f32x8<S>,
    velocity: Wide<S, D>,
    species: f32x8<S>,
    /// The observer's attitude to the candidate's species.
    attitude: f32x8<S>,
}

pub(super) struct Sums<S: Simd, const D: usize> {
    pub kin: f32x8<S>,
    /// The boids at the observer's own position, including itself.
    pub on_one_point: f32x8<S>,
    pub offset: Wide<S, D>,
    pub velocity: Wide<S, D>,
    pub crowding: Wide<S, D>,
    pub rivals: Wide<S, D>,
}

impl<S: Simd, const D: usize> Observers<S, D> {
    /// Adds to `shortlist` the places in `span` that are within the sight of any observer.
    #[inline(always)]
    fn shortlist(
        &self,
        simd: S,
        positions: &Axes<D>,
        span: Range<usize>,
        shortlist: &mut Shortlist,
    ) {
        let sight_square = self.sight * self.sight;
        let positions = positions.slices_of(span.clone());
        let mut count = shortlist.count;
        for index in 0..positions[0].len() {
            let offset = Wide::splat(simd, &positions, index) - self.position;
            // Every place is written and only some are kept, so there is no branch to mispredict.
            shortlist.places[count % SHORTLIST] = (span.start + index) as u32;
            count += usize::from(offset.dot(offset).simd_lt(sight_square).any_true());
        }
        shortlist.count = count;
    }

    /// The observer of one lane, in every lane.
    #[inline(always)]
    fn spread(&self, simd: S, lane: usize) -> Self {
        let mut one = Self { ..*self };
        let scalars = [&mut one.species, &mut one.sight, &mut one.space, &mut one.edge_of_view];
        for field in one.position.0.iter_mut().chain(&mut one.heading.0).chain(scalars) {
            *field = f32x8::splat(simd, field[lane]);
        }
        one
    }
}

impl<S: Simd, const D: usize> Sums<S, D> {
    #[inline(always)]
    fn zero(simd: S) -> Self {
        let none = Wide::zero(simd);
        let zero = none.0[0];
        Self {
            kin: zero,
            on_one_point: zero,
            offset: none,
            velocity: none,
            crowding: none,
            rivals: none,
        }
    }

    /// Without `MIXED` there is no test of species or field of view, and without `RIVALS` none of
    /// attitudes.
    #[inline(always)]
    fn add<const MIXED: bool, const RIVALS: bool>(
        &mut self,
        simd: S,
        me: &Observers<S, D>,
        other: Candidates<S, D>,
    ) {
        let Candidates { offset, square, .. } = other;
        let one = f32x8::splat(simd, 1.0);
        let sight_square = me.sight * me.sight;
        let apart = square.simd_gt(sight_square * (SAME_POINT * SAME_POINT));
        let inverse = square.recip();
        self.on_one_point += only(!apart, one);
        let intrusion = (me.space * me.space * inverse - one).max(0.0);
        self.crowding = self.crowding + offset * only(apart, intrusion);
        let mut seen = apart & square.simd_lt(sight_square);
        if MIXED {
            let ahead = offset.dot(me.heading);
            seen &= (ahead * ahead.abs()).simd_ge(me.edge_of_view * square);
            if RIVALS {
                let weight = me.sight * 0.1 * inverse + me.sight.recip() * 0.5;
                self.rivals = self.rivals + offset * only(seen, other.attitude * weight);
            }
            seen &= me.species.simd_eq(other.species);
        }
        self.kin += only(seen, one);
        self.offset = self.offset + offset.only(seen);
        self.velocity = self.velocity + other.velocity.only(seen);
    }

    fn fields(&mut self) -> impl Iterator<Item = &mut f32x8<S>> {
        let vectors = [&mut self.offset, &mut self.velocity, &mut self.crowding, &mut self.rivals];
        let parts = vectors.into_iter().flat_map(|vector| &mut vector.0);
        parts.chain([&mut self.kin, &mut self.on_one_point])
    }

    /// Replaces one lane by the total of all the lanes of `partial`.
    pub fn set_lane(&mut self, lane: usize, mut partial: Self) {
        for (field, lanes) in self.fields().zip(partial.fields()) {
            field[lane] = lanes.as_slice().iter().sum();
        }
    }
}

impl<const D: usize> Kernel<'_, D> {
    /// The sums of eight boids over the candidates that they share.
    #[inline(always)]
    pub(super) fn block_sums<S: Simd, const MIXED: bool, const RIVALS: bool>(
        &self,
        simd: S,
        me: &Observers<S, D>,
        mut candidates: &[Range<usize>],
    ) -> Sums<S, D> {
        let all = &self.flock.boids;
        let mut attitudes = [f32x8::splat(simd, 0.0); MAX_SPECIES];
        if RIVALS {
            let kinds = &self.flock.settings.species;
            let mine = me.species.to_array();
            for (other, lanes) in attitudes.iter_mut().enumerate().take(kinds.len()) {
                *lanes = gather(simd, |lane| kinds[mine[lane] as usize].attitude(other));
            }
        }
        let mut sums = Sums::zero(simd);
        // In 3D most candidates are out of sight of all eight boids, and it pays to drop them first.
        if D == 3 {
            let mut shortlist = Shortlist { places: [0; SHORTLIST], count: 0 };
            while let [span, rest @ ..] = candidates
                && shortlist.count + span.len() <= SHORTLIST
            {
                if !span.is_empty() {
                    me.shortlist(simd, &all.position, span.clone(), &mut shortlist);
                }
                candidates = rest;
            }
            let visible = Visible::new(all, 0..all.species.len());
            for &place in &shortlist.places[..shortlist.count] {
                let other = visible.show(simd, place as usize, me, &attitudes);
                sums.add::<MIXED, RIVALS>(simd, me, other);
            }
        }
        // In 3D these are only the spans for which the shortlist had no room.
        for span in candidates.iter().filter(|span| !span.is_empty()) {
            let visible = Visible::new(all, span.clone());
            for index in 0..visible.species.len() {
                sums.add::<MIXED, RIVALS>(simd, me, visible.show(simd, index, me, &attitudes));
            }
        }
        sums
    }

    /// The sums of the boid in one lane over all that it sees, in eight parts.
    #[inline(always)]
    pub(super) fn far_sums<S: Simd>(
        &self,
        simd: S,
        block: &Observers<S, D>,
        lane: usize,
    ) -> Sums<S, D> {
        let all = &self.flock.boids;
        let me = block.spread(simd, lane);
        let kind = &self.flock.settings.species[me.species[0] as usize];
        let lanes = gather(simd, |lane| lane as f32);
        let mut sums = Sums::zero(simd);
        for span in self.cells.spans_within(me.position.0.map(|part| part[0]), me.sight[0]) {
            for first in span.clone().step_by(crate::cells::LANES) {
                let offset = Wide::load(simd, &all.position, first) - me.position;
                let species = load(simd, &all.species, first);
                let mut attitude = f32x8::splat(simd, 0.0);
                for (other, &pull) in kind.attitudes.iter().enumerate() {
                    attitude += only(species.simd_eq(other as f32), f32x8::splat(simd, pull));
                }
                // Lanes past the span's end count as out of sight.
                let in_span = lanes.simd_lt((span.end - first) as f32);
                let square = in_span.select(offset.dot(offset), f32x8::splat(simd, 1e30));
                let velocity = Wide::load(simd, &all.velocity, first);
                let candidates = Candidates { offset, square, velocity, species, attitude };
                sums.add::<true, true>(simd, &me, candidates);
            }
        }
        sums
    }
}
