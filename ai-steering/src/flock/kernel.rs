//! The [urges](super::Explanation) for eight boids at once. Each lane holds one boid, and each
//! candidate neighbour is shown to all eight.

use std::ops::Range;

use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use super::urges::SAME_POINT;
use super::will::Wills;
use super::{Flock, MAX_SPECIES};
use crate::cells::{Block, Cells, LANES};
use crate::lanes::{Pairs, gather, load, only};

/// What every block of one step shares.
pub(super) struct Kernel<'a> {
    pub flock: &'a Flock,
    pub cells: &'a Cells,
    wills: &'a Wills,
    kinds: [Kind; MAX_SPECIES],
    /// Whether species and views must be told apart, and whether any boid has rivals.
    mixed: bool,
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

struct Boids<S: Simd> {
    position: Pairs<S>,
    heading: Pairs<S>,
    species: f32x8<S>,
    sight: f32x8<S>,
    space: f32x8<S>,
    edge_of_view: f32x8<S>,
}

/// Sums over the neighbours.
struct Sums<S: Simd> {
    kin: f32x8<S>,
    on_one_point: f32x8<S>,
    offset: Pairs<S>,
    velocity: Pairs<S>,
    crowding: Pairs<S>,
    rivals: Pairs<S>,
}

impl<'a> Kernel<'a> {
    pub fn new(flock: &'a Flock, cells: &'a Cells, wills: &'a Wills, dt: f32) -> Self {
        let (species, mut kinds) = (&flock.settings.species, [Kind::default(); MAX_SPECIES]);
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
    pub fn steer<S: Simd>(&self, simd: S, rows: Range<usize>, vx: &mut [f32], vy: &mut [f32]) {
        let base = self.cells.row_start(rows.start);
        for row in rows {
            for first in self.cells.blocks(row) {
                let velocity = self.block(simd, &self.cells.block(row, first));
                // Lanes past the block's end are written over by the next block.
                for (out, lanes) in [(&mut *vx, velocity.x), (&mut *vy, velocity.y)] {
                    let out = &mut out[first - base..];
                    match out.get_mut(..LANES) {
                        Some(whole) => lanes.store_slice(whole),
                        None => out.copy_from_slice(&lanes.as_slice()[..out.len()]),
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn block<S: Simd>(&self, simd: S, block: &Block) -> Pairs<S> {
        let (all, first, one) = (&self.flock.boids, block.members.start, f32x8::splat(simd, 1.0));
        let velocity = Pairs { x: load(simd, &all.vx, first), y: load(simd, &all.vy, first) };
        let (species, heading) = (load(simd, &all.species, first), velocity.unit());
        let numbers = species.to_int::<fearless_simd::i32x8<S>>().to_array();
        let kind = |lane: usize| &self.kinds[numbers[lane] as usize % MAX_SPECIES];
        let moving = heading.dot(heading).simd_gt(0.0);
        let me = Boids {
            position: Pairs { x: load(simd, &all.x, first), y: load(simd, &all.y, first) },
            heading,
            species,
            sight: load(simd, &all.sight, first),
            space: load(simd, &all.space, first),
            edge_of_view: moving.select(gather(simd, |l| kind(l).edge_of_view), one * -2.0),
        };
        let sums = match (self.mixed, self.rivals) {
            (_, true) => self.sums::<S, true, true>(simd, &me, block),
            (true, _) => self.sums::<S, true, false>(simd, &me, block),
            _ => self.sums::<S, false, false>(simd, &me, block),
        };

        let max_speed = load(simd, &all.max_speed, first);
        let (per_kin, per_speed) = (sums.kin.max(one).recip(), max_speed.recip());
        let (per_sight, per_space) = (me.sight.recip(), me.space.max(1e-6).recip());
        let (mut own, mut cruise, mut company) = (sums.rivals, heading, one);
        let mut per_voter = per_kin;
        if !self.wills.pace.is_empty() {
            let Wills { pace, rivalry, x, y, .. } = self.wills;
            let urge = Pairs { x: load(simd, x, first), y: load(simd, y, first) };
            own = own * load(simd, rivalry, first) + urge;
            cruise = cruise * load(simd, pace, first);
            company = load(simd, &self.wills.company, first);
            per_voter = (sums.kin.max(one) + load(simd, &self.wills.quorum, first)).recip();
        }
        let mismatch = (sums.velocity - velocity * sums.kin) * (per_voter * per_speed);
        let mut urge = own
            + mismatch * (company * gather(simd, |l| kind(l).alignment))
            + sums.offset * (per_kin * per_sight * company * gather(simd, |l| kind(l).cohesion))
            + (cruise - velocity * per_speed) * gather(simd, |l| kind(l).cruise)
            - sums.crowding * (per_space * gather(simd, |l| kind(l).separation));
        if let Some([low, high]) = self.flock.settings.bounds {
            let Pairs { x, y } = me.position;
            let inside = Pairs { x: x.max(low[0]).min(high[0]), y: y.max(low[1]).min(high[1]) };
            let back = ((inside - me.position) * per_sight).limit(one);
            urge = urge + back * gather(simd, |l| kind(l).avoidance);
        }
        let sharing = sums.on_one_point.simd_gt(1.0).to_bitmask();
        if self.surroundings || sharing != 0 {
            let [x, y] = self.one_by_one(block, sharing);
            urge = urge + Pairs { x: f32x8::from_slice(simd, &x), y: f32x8::from_slice(simd, &y) };
        }
        let change = urge.limit(one) * (max_speed * gather(simd, |l| kind(l).effort));
        // Adding zero clears the sign of a zero, which `min` and `max` leave to the processor.
        (velocity + change).limit(max_speed) + Pairs::splat(simd, 0.0, 0.0)
    }

    #[inline(always)]
    fn sums<S: Simd, const MIXED: bool, const RIVALS: bool>(
        &self,
        simd: S,
        me: &Boids<S>,
        block: &Block,
    ) -> Sums<S> {
        let (all, none) = (&self.flock.boids, Pairs::splat(simd, 0.0, 0.0));
        let (zero, one) = (none.x, f32x8::splat(simd, 1.0));
        let (far, personal) = (me.sight * me.sight, me.space * me.space);
        let same_point = far * (SAME_POINT * SAME_POINT);
        let (near_pull, far_pull) = (me.sight * 0.1, me.sight.recip() * 0.5);
        let mut attitudes = [zero; MAX_SPECIES];
        if RIVALS {
            let (kinds, mine) = (&self.flock.settings.species, me.species.to_array());
            for (other, lanes) in attitudes.iter_mut().enumerate().take(kinds.len()) {
                *lanes = gather(simd, |lane| kinds[mine[lane] as usize].attitude(other));
            }
        }
        let (mut kin, mut on_one_point) = (zero, zero);
        let [mut offset, mut velocity, mut crowding, mut rivals] = [none; 4];
        for span in &block.candidates {
            let (x, y) = (&all.x[span.clone()], &all.y[span.clone()]);
            let (vx, vy) = (&all.vx[span.clone()], &all.vy[span.clone()]);
            let species = &all.species[span.clone()];
            for other in 0..x.len() {
                let to = Pairs::splat(simd, x[other], y[other]) - me.position;
                let square = to.dot(to);
                let (apart, inverse) = (square.simd_gt(same_point), square.recip());
                on_one_point += only(!apart, one);
                crowding = crowding + to * only(apart, (personal * inverse - one).max(zero));
                let mut seen = apart & square.simd_lt(far);
                if MIXED {
                    let ahead = to.dot(me.heading);
                    seen &= (ahead * ahead.abs()).simd_ge(me.edge_of_view * square);
                    if RIVALS {
                        let attitude = attitudes[species[other] as usize % MAX_SPECIES];
                        rivals =
                            rivals + to * only(seen, attitude * (near_pull * inverse + far_pull));
                    }
                    seen &= me.species.simd_eq(species[other]);
                }
                kin += only(seen, one);
                offset = offset + to.only(seen);
                velocity = velocity + Pairs::splat(simd, vx[other], vy[other]).only(seen);
            }
        }
        Sums { kin, on_one_point, offset, velocity, crowding, rivals }
    }

    /// The urges that are rare, or that differ too much between lanes to share any work.
    #[inline(never)]
    fn one_by_one(&self, block: &Block, sharing: u64) -> [[f32; LANES]; 2] {
        let (flock, mut urges) = (self.flock, [[0.0; LANES]; 2]);
        for (lane, place) in block.members.clone().enumerate() {
            let me = flock.boids.get(place);
            let kind = &self.kinds[me.species];
            let mut urge = flock.swerve(&me) * kind.avoidance;
            if !(flock.food.points.is_empty() && flock.threats.points.is_empty()) {
                let [food, threats] = [&flock.food, &flock.threats].map(|places| {
                    let reach = if places.points.is_empty() { -1.0 } else { me.sight };
                    places.index.within(me.position, reach).map(|found| found.1)
                });
                urge += flock.survival(&me, food, threats);
            }
            if sharing >> lane & 1 == 1 {
                urge += flock.parting(flock.ids.at(place)) * kind.separation;
            }
            (urges[0][lane], urges[1][lane]) = (urge.x, urge.y);
        }
        urges
    }
}
