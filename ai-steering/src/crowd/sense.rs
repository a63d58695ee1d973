//! For eight agents at once: the nearest others, and the half-plane that each of them leaves.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8};

use super::NEIGHBOURS;
use super::agent::Member;
use super::orca::{MARGIN, clearing_time};
use crate::cells::{Block, LANES};
use crate::lanes::{Pairs, gather};

/// What an agent shows to others.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Seen {
    pub x: f32,
    pub y: f32,
    pub vx: f32,
    pub vy: f32,
    pub radius: f32,
    pub give: f32,
    /// The furthest that it can move in this step.
    pub stride: f32,
}

/// A block's neighbours, nearest first, by rank and then by lane. Masks have a bit for each lane.
#[derive(Default)]
pub(super) struct Sensed {
    pub count: [i32; LANES],
    /// How many of the first neighbours may be touched in this step.
    pub close: [i32; LANES],
    pub places: [[u32; LANES]; NEIGHBOURS],
    pub normal_x: [[f32; LANES]; NEIGHBOURS],
    pub normal_y: [[f32; LANES]; NEIGHBOURS],
    pub least: [[f32; LANES]; NEIGHBOURS],
    /// Whether a walker is between it and its target, and whether an idle agent is.
    pub walker_ahead: u64,
    pub idler_ahead: u64,
    /// Whether any neighbour is idle, or fixed.
    pub idler_near: u64,
}

/// The agents of one step, in sorted order.
pub(super) struct Scene<'a> {
    pub seen: &'a [Seen],
    /// The largest radius.
    pub widest: f32,
    pub dt: f32,
}

impl Scene<'_> {
    /// Fills `sensed` for the block whose lanes hold `members`.
    #[inline(always)]
    pub fn sense<S: Simd>(
        &self,
        simd: S,
        block: &Block,
        members: [&Member; LANES],
        candidates: &mut Vec<u32>,
        sensed: &mut Sensed,
    ) {
        let mut places = [0; LANES];
        for (lane, place) in places.iter_mut().enumerate() {
            *place = (block.members.start + lane).min(block.members.end - 1) as u32;
        }
        let me = self.lanes(simd, &places);
        let sight = gather(simd, |lane| members[lane].agent.sight);
        let ranks = self.nearest(simd, block, &me, sight, candidates, sensed);
        let (zero, one) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0));
        let per_horizon = gather(simd, |lane| members[lane].agent.horizon).max(self.dt).recip();
        let per_clearing = gather(simd, |l| clearing_time(&members[l].agent, self.dt)).recip();
        let to_target = Pairs {
            x: gather(simd, |lane| members[lane].offset().x),
            y: gather(simd, |lane| members[lane].offset().y),
        };
        let (way, left) = (to_target.unit(), to_target.dot(to_target).sqrt());
        let (count, mut close) = (i32x8::from_slice(simd, &sensed.count), i32x8::splat(simd, 0));
        (sensed.walker_ahead, sensed.idler_ahead, sensed.idler_near) = (0, 0, 0);
        for rank in 0..ranks {
            let (other, real) =
                (self.lanes(simd, &sensed.places[rank]), count.simd_gt(rank as i32));
            let (to, closing) = (other.position - me.position, me.velocity - other.velocity);
            let (touching, square) = (me.radius + other.radius, to.dot(to));
            // Two idle agents need no margin, and so may stand side by side.
            let idle = me.give.simd_ne(1.0) & other.give.simd_ne(1.0);
            let (reach, distance) = (idle.select(touching, touching * MARGIN), square.sqrt());
            let clear = square.simd_gt(reach * reach);

            let from_disc = closing - to * per_horizon;
            let toward = from_disc.dot(to);
            let on_disc = toward.simd_lt(0.0)
                & (toward * toward).simd_gt(reach * reach * from_disc.dot(from_disc));
            let leg = (square - reach * reach).abs().sqrt();
            let leg = to.perpendicular().dot(from_disc).simd_gt(0.0).select(leg, -leg);
            let on_leg = (to.perpendicular() * leg - to * reach) * distance.recip();
            let normal = from_disc.or(on_disc, on_leg).or(clear, to * -one).unit();
            let edge = on_disc.select((normal.dot(to) + reach) * per_horizon, zero);
            let edge = clear.select(edge, (reach - distance) * per_clearing);
            let share = me.give / (me.give + other.give);
            let least = normal.dot(me.velocity) + share * (edge - normal.dot(closing));
            // An agent on the very same point leaves every velocity open.
            let least = normal.dot(normal).simd_gt(0.5).select(least, -one);
            normal.x.store_slice(&mut sensed.normal_x[rank]);
            normal.y.store_slice(&mut sensed.normal_y[rank]);
            least.store_slice(&mut sensed.least[rank]);

            let (ahead, aside) = (to.dot(way), to.dot(way.perpendicular()).abs());
            let in_the_way =
                ahead.simd_gt(0.0) & ahead.simd_lt(left + reach) & aside.simd_lt(reach);
            sensed.walker_ahead |= (real & in_the_way & other.give.simd_le(1.0)).to_bitmask();
            sensed.idler_ahead |= (real & in_the_way & other.give.simd_gt(1.0)).to_bitmask();
            sensed.idler_near |= (real & other.give.simd_ne(1.0)).to_bitmask();
            let may_touch = real & distance.simd_lt(touching + me.stride + other.stride);
            close = may_touch.select(i32x8::splat(simd, rank as i32 + 1), close);
        }
        close.store_slice(&mut sensed.close);
    }

    /// Finds each lane's nearest others, by the distance to their edges. Returns the most found.
    #[inline(always)]
    fn nearest<S: Simd>(
        &self,
        simd: S,
        block: &Block,
        me: &Agents<S>,
        sight: f32x8<S>,
        candidates: &mut Vec<u32>,
        sensed: &mut Sensed,
    ) -> usize {
        candidates.clear();
        for span in &block.candidates {
            candidates.extend(span.start as u32..span.end as u32);
        }
        // A key is a distance whose lowest bits are replaced by the candidate's number. Each key
        // sinks through a sorted list by `min` and `max`.
        let low_bits = candidates.len().next_power_of_two() as i32 - 1;
        let nobody = i32x8::splat(simd, i32::MAX);
        let own = i32x8::from_slice(simd, &[0, 1, 2, 3, 4, 5, 6, 7]) + block.members.start as i32;
        let (mut keys, body) = ([nobody; NEIGHBOURS], me.radius + me.stride);
        for (number, &place) in candidates.iter().enumerate() {
            let other = &self.seen[place as usize];
            let to = Pairs::splat(simd, other.x, other.y) - me.position;
            let distance = to.dot(to).sqrt();
            let range = sight.max(body + (other.radius + other.stride));
            let heeded = distance.simd_lt(range) & own.simd_ne(place as i32);
            let bits = (distance + (self.widest - other.radius)).to_bits().cast_signed();
            let mut key = heeded.select(bits & !low_bits | number as i32, nobody);

            for kept in &mut keys {
                (*kept, key) = (kept.min(key), kept.max(key));
            }
        }
        let (mut count, mut ranks) = (i32x8::splat(simd, 0), 0);
        for (key, places) in keys.iter().zip(&mut sensed.places) {
            let real = key.simd_ne(nobody);
            if !real.any_true() {
                break;
            }
            (count, ranks) = (count - real.to_vector(), ranks + 1);
            let numbers = (*key & low_bits & real.to_vector()).to_array();
            for lane in 0..LANES {
                places[lane] = candidates[numbers[lane] as usize];
            }
        }
        count.store_slice(&mut sensed.count);
        ranks
    }

    #[inline(always)]
    fn lanes<S: Simd>(&self, simd: S, places: &[u32; LANES]) -> Agents<S> {
        let mut seen = [&self.seen[0]; LANES];
        for lane in 0..LANES {
            seen[lane] = &self.seen[places[lane] as usize];
        }
        Agents {
            position: Pairs { x: gather(simd, |l| seen[l].x), y: gather(simd, |l| seen[l].y) },
            velocity: Pairs { x: gather(simd, |l| seen[l].vx), y: gather(simd, |l| seen[l].vy) },
            radius: gather(simd, |lane| seen[lane].radius),
            give: gather(simd, |lane| seen[lane].give),
            stride: gather(simd, |lane| seen[lane].stride),
        }
    }
}

/// Eight of [`Seen`].
struct Agents<S: Simd> {
    position: Pairs<S>,
    velocity: Pairs<S>,
    radius: f32x8<S>,
    give: f32x8<S>,
    stride: f32x8<S>,
}
