//! The [steering forces](super::Explanation) for eight boids at once, in two or three dimensions.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8};

use super::neighbours::{Observers, Sums};
use super::wide::Wide;
use super::will::Wills;
use super::{FlockN, MAX_SPECIES};
use crate::cells::{Cells, LANES};
use crate::lanes::{gather, load};

/// What every block of one step shares.
pub(super) struct Kernel<'a, const D: usize> {
    pub flock: &'a FlockN<D>,
    pub cells: &'a Cells,
    wills: &'a Wills<D>,
    kinds: [Kind; MAX_SPECIES],
    /// Whether species and fields of view must be told apart.
    mixed: bool,
    /// Whether any species has an attitude to another.
    rivals: bool,
    /// Whether there are obstacles, food or threats.
    surroundings: bool,
}

/// A species' numbers for one step.
#[derive(Clone, Copy, Default)]
struct Kind {
    separation: f32,
    alignment: f32,
    cohesion: f32,
    cruise: f32,
    avoidance: f32,
    edge_of_view: f32,
    /// The most that the velocity changes, in top speeds.
    effort: f32,
}

impl<'a, const D: usize> Kernel<'a, D> {
    pub fn new(flock: &'a FlockN<D>, cells: &'a Cells, wills: &'a Wills<D>, dt: f32) -> Self {
        let species = &flock.settings.species;
        let mut kinds = [Kind::default(); MAX_SPECIES];
        for (kind, species) in kinds.iter_mut().zip(species) {
            *kind = Kind {
                separation: species.separation,
                alignment: species.alignment,
                cohesion: species.cohesion,
                cruise: species.cruise,
                avoidance: species.avoidance,
                edge_of_view: species.edge_of_view(),
                effort: (species.agility * dt).min(1.0),
            };
        }
        let places = flock.food.points.len() + flock.threats.points.len();
        Self {
            flock,
            cells,
            wills,
            kinds,
            mixed: species.len() > 1 || kinds[0].edge_of_view >= -1.0,
            rivals: species.iter().flat_map(|kind| &kind.attitudes).any(|&pull| pull != 0.0),
            surroundings: places > 0 || !flock.obstacles.is_empty(),
        }
    }

    /// Writes the new velocities of the boids in `rows`.
    #[inline(always)]
    pub fn steer<S: Simd>(&self, simd: S, rows: Range<usize>, mut out: [&mut [f32]; D]) {
        let base = self.cells.row_start(rows.start);
        for row in rows {
            for first in self.cells.blocks(row) {
                let velocity = if D == 2 {
                    let block = self.cells.block(row, first);
                    self.block(simd, block.members, &block.candidates)
                } else {
                    let block = self.cells.block_in_3d(row, first);
                    self.block(simd, block.members, &block.candidates)
                };
                // Lanes past the block's end are written over by the next block.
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

    #[inline(always)]
    fn block<S: Simd>(
        &self,
        simd: S,
        members: Range<usize>,
        candidates: &[Range<usize>],
    ) -> Wide<S, D> {
        let all = &self.flock.boids;
        let first = members.start;
        let one = f32x8::splat(simd, 1.0);
        let velocity = Wide::load(simd, &all.velocity, first);
        let heading = velocity.unit();
        let species = load(simd, &all.species, first);
        let numbers = species.to_int::<i32x8<S>>().to_array();
        let kind = |lane: usize| &self.kinds[numbers[lane] as usize % MAX_SPECIES];
        let moving = heading.dot(heading).simd_gt(0.0);
        let me = Observers {
            position: Wide::load(simd, &all.position, first),
            heading,
            species,
            sight: load(simd, &all.sight, first),
            space: load(simd, &all.space, first),
            edge_of_view: moving.select(gather(simd, |l| kind(l).edge_of_view), one * -2.0),
        };
        let sums = if me.sight.simd_gt(self.cells.reach()).any_true() {
            self.sums_with_far_sight(simd, Observers { ..me }, members.len(), candidates)
        } else if self.rivals {
            self.block_sums::<S, true, true>(simd, &me, candidates)
        } else if self.mixed {
            self.block_sums::<S, true, false>(simd, &me, candidates)
        } else {
            self.block_sums::<S, false, false>(simd, &me, candidates)
        };

        let max_speed = load(simd, &all.max_speed, first);
        let per_kin = sums.kin.max(one).recip();
        let per_speed = max_speed.recip();
        let per_sight = me.sight.recip();
        let per_space = me.space.max(1e-6).recip();
        let mut own = sums.rivals;
        let mut cruise = heading;
        let mut company = one;
        let mut per_voter = per_kin;
        let wills = self.wills;
        if !wills.pace.is_empty() {
            own = own * load(simd, &wills.rivalry, first) + Wide::load(simd, &wills.urge, first);
            cruise = cruise * load(simd, &wills.pace, first);
            company = load(simd, &wills.company, first);
            per_voter = (sums.kin.max(one) + load(simd, &wills.quorum, first)).recip();
        }
        let mismatch = (sums.velocity - velocity * sums.kin) * (per_voter * per_speed);
        let mut force = own
            + mismatch * (company * gather(simd, |l| kind(l).alignment))
            + sums.offset * (per_kin * per_sight * company * gather(simd, |l| kind(l).cohesion))
            + (cruise - velocity * per_speed) * gather(simd, |l| kind(l).cruise)
            - sums.crowding * (per_space * gather(simd, |l| kind(l).separation));
        if let Some([low, high]) = self.flock.settings.bounds {
            let back = ((me.position.clamp(low, high) - me.position) * per_sight).limit(one);
            force = force + back * gather(simd, |l| kind(l).avoidance);
        }
        let sharing = sums.on_one_point.simd_gt(1.0).to_bitmask();
        if self.surroundings || sharing != 0 {
            for (part, lanes) in force.0.iter_mut().zip(self.one_by_one(members, sharing)) {
                *part += f32x8::from_slice(simd, &lanes);
            }
        }
        let change = force.limit(one) * (max_speed * gather(simd, |l| kind(l).effort));
        // Adding zero clears the sign of a zero, which `min` and `max` leave to the processor.
        (velocity + change).limit(max_speed) + Wide::zero(simd)
    }

    /// The sums of a block in which some boids see past the block's candidates.
    #[cold]
    #[inline(never)]
    fn sums_with_far_sight<S: Simd>(
        &self,
        simd: S,
        me: Observers<S, D>,
        count: usize,
        candidates: &[Range<usize>],
    ) -> Sums<S, D> {
        simd.vectorize(
            #[inline(always)]
            || {
                let mut sums = self.block_sums::<S, true, true>(simd, &me, candidates);
                for lane in (0..count).filter(|&lane| me.sight[lane] > self.cells.reach()) {
                    sums.set_lane(lane, self.far_sums(simd, &me, lane));
                }
                sums
            },
        )
    }

    /// The forces that are rare, or that differ too much between lanes to share any work.
    #[inline(never)]
    fn one_by_one(&self, members: Range<usize>, sharing: u64) -> [[f32; LANES]; D] {
        let flock = self.flock;
        let mut forces = [[0.0; LANES]; D];
        for (lane, place) in members.enumerate() {
            let me = flock.boids.get(place);
            let kind = &self.kinds[me.species];
            let mut force = flock.swerve(&me) * kind.avoidance;
            if !(flock.food.points.is_empty() && flock.threats.points.is_empty()) {
                force += flock.survival(&me, flock.food.seen_by(&me), flock.threats.seen_by(&me));
            }
            if sharing >> lane & 1 == 1 {
                force += flock.parting(flock.ids.at(place)) * kind.separation;
            }
            for (lanes, &part) in forces.iter_mut().zip(&force) {
                lanes[lane] = part;
            }
        }
        forces
    }
}
