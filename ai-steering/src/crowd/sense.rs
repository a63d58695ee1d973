//! The SIMD kernel. For eight agents at once it finds the nearest neighbours, who has right of way
//! over whom, and the half-plane of velocities that each neighbour leaves.
//!
//! Right of way goes first by rank: fixed agents, then by priority, then walkers before agents that
//! step back to their places, and those before agents at rest. Between equals it goes to the one
//! that is ahead along their mean heading: the one nearer to a shared doorway or crossing point.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8, i32x8, mask32x8};

use super::member::{Member, VerticalSpan};
use super::orca::{CLEARING, MARGIN};
use super::pile::DEEP;
use super::rest::BLOCKING;
use super::{Agent, NEIGHBOURS};
use crate::cells::LANES;
use crate::lanes::{Pairs, gather, only};
use crate::{Point, Vector};

/// How quickly right of way becomes complete as one agent gets ahead of another.
const LEAD_GAIN: f32 = 1.5;
/// Traffic is oncoming if the cosine between the headings is below this.
const ONCOMING: f32 = -0.3;
/// Agents that go the same way divide their horizon by up to one more than this, so that a queue
/// closes up.
const FOLLOWING: f32 = 3.0;
/// An agent watches traffic in a lane this many times as wide as it needs.
const LANE: f32 = 1.3;

/// What an agent shows to its neighbours. The numbers are kept in fours, which load at once.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Seen {
    /// Position and velocity.
    motion: [f32; 4],
    /// Heading, rank and turn.
    intent: [f32; 4],
    pub radius: f32,
    /// The furthest that it can move in this step.
    pub stride: f32,
    pub layers: u32,
    pub avoids: u32,
}

impl Seen {
    /// `heading` is a unit vector, or zero if the member is not walking. Whole numbers order the
    /// ranks, and a small fraction breaks ties.
    #[inline]
    pub fn new(member: &Member, heading: Vector, rank: f32, stride: f32) -> Self {
        let Agent { position, velocity, radius, .. } = member.agent;
        // An agent at rest may have been pushed, but it will not keep that velocity.
        let velocity = if member.is_walking() { velocity } else { Vector::zeros() };
        Self {
            motion: [position.x, position.y, velocity.x, velocity.y],
            intent: [heading.x, heading.y, rank, member.turn],
            radius,
            stride,
            layers: member.settings.layers,
            avoids: if member.escape.is_some() { 0 } else { member.settings.avoids },
        }
    }

    #[inline(always)]
    pub fn position(&self) -> Point {
        Point::<2>::new(self.motion[0], self.motion[1])
    }
}

/// What only the agent itself needs to know.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Outlook {
    pub sight: f32,
    pub horizon: f32,
    /// The shortest horizon that is safe.
    pub reaction_time: f32,
    /// How far it goes along its heading.
    pub straight: f32,
    /// It ignores the neighbours toward whom its duty is below this.
    pub pushes_below: f32,
    /// A short walk along its course, which finds those who block it.
    pub probe: Vector,
}

/// What lies between an agent and its target.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ahead {
    pub oncoming: bool,
    /// The largest turn among those that it follows.
    pub leader_turn: f32,
    /// 1 to pass the nearest stationary agent on the left, -1 on the right, and 0 if there is none.
    pub free_side: f32,
}

/// A block's neighbours, nearest first, by order and then by lane.
#[derive(Default)]
pub(super) struct Sensed {
    pub count: [i32; LANES],
    /// How many of the first neighbours may be touched in this step.
    pub close: [i32; LANES],
    /// How many neighbours it deeply overlaps.
    pub deep: [i32; LANES],
    /// A bit for each neighbour that it would meet in its next short walk.
    pub blocking: [i32; LANES],
    pub places: [[u32; LANES]; NEIGHBOURS],
    /// Its part of the avoiding between the two, from 0 to 1.
    pub duty: [[f32; LANES]; NEIGHBOURS],
    pub normal_x: [[f32; LANES]; NEIGHBOURS],
    pub normal_y: [[f32; LANES]; NEIGHBOURS],
    /// [`OPEN`] if the neighbour leaves every velocity open.
    pub least: [[f32; LANES]; NEIGHBOURS],
    leader_turn: [f32; LANES],
    free_side: [f32; LANES],
    /// One bit for each lane.
    oncoming: u64,
}

/// The bound of a half-plane that forbids nothing. Speeds are at most 1e6.
pub(super) const OPEN: f32 = -1e9;

impl Sensed {
    /// The places of the neighbours that block an agent.
    #[inline(always)]
    pub fn blockers(&self, lane: usize) -> impl Iterator<Item = usize> + '_ {
        let mut bits = self.blocking[lane];
        std::iter::from_fn(move || {
            let place = self.places.get(bits.trailing_zeros() as usize)?[lane];
            bits &= bits - 1;
            Some(place as usize)
        })
    }

    #[inline(always)]
    pub fn ahead(&self, lane: usize) -> Ahead {
        Ahead {
            oncoming: self.oncoming >> lane & 1 == 1,
            leader_turn: self.leader_turn[lane],
            free_side: self.free_side[lane],
        }
    }
}

/// The agents of one step, in the order of the grid.
pub(super) struct Scene<'a> {
    pub seen: &'a [Seen],
    /// Empty if no agent has a vertical span.
    pub spans: &'a [VerticalSpan],
    /// The largest radius.
    pub widest: f32,
    /// Whether any agent ignores another.
    pub has_layers: bool,
    pub dt: f32,
}

impl Scene<'_> {
    /// Fills `sensed` for the agents at `places`.
    #[inline(always)]
    pub fn sense<S: Simd>(
        &self,
        simd: S,
        places: &[u32; LANES],
        outlooks: &[Outlook; LANES],
        candidates: &[u32],
        sensed: &mut Sensed,
    ) {
        let zero = f32x8::splat(simd, 0.0);
        let one = f32x8::splat(simd, 1.0);
        let me = self.lanes(simd, places);
        let sight = gather(simd, |lane| outlooks[lane].sight);
        let most = self.find_nearest(simd, places, &me, sight, candidates, sensed);
        let horizon = gather(simd, |lane| outlooks[lane].horizon);
        let per_horizon = horizon.recip();
        let per_clearing = (horizon * CLEARING).max(self.dt).recip();
        let remaining = gather(simd, |lane| outlooks[lane].straight);
        let per_reaction = gather(simd, |lane| outlooks[lane].reaction_time).recip();
        let pushes_below = gather(simd, |lane| outlooks[lane].pushes_below);
        let probe = Pairs {
            x: gather(simd, |lane| outlooks[lane].probe.x),
            y: gather(simd, |lane| outlooks[lane].probe.y),
        };
        let count = i32x8::from_slice(simd, &sensed.count);

        let mut close = i32x8::splat(simd, 0);
        let mut deep = close;
        let mut leader_turn = zero;
        let mut free_side = zero;
        let mut oncoming = zero.simd_gt(zero);
        let mut blocking = close;
        for order in 0..most {
            let other = self.lanes(simd, &sensed.places[order]);
            let is_real = count.simd_gt(order as i32);
            let offset = other.position - me.position;
            let distance = offset.dot(offset).sqrt();
            let touching = me.radius + other.radius;
            let is_stationary = other.heading.dot(other.heading).simd_lt(0.5);

            let inverse_distance = only(distance.simd_gt(1e-18), distance.recip());
            let lead = offset.dot(me.heading + other.heading) * inverse_distance;
            // A lead is at most 2, so a whole rank outweighs it.
            let precedence = (other.rank - me.rank) * 4.0 + lead;
            let mut duty = (precedence * (0.5 * LEAD_GAIN) + 0.5).max(zero).min(one);
            if self.has_layers {
                duty = self.is_avoided(simd, places, &sensed.places[order]).select(duty, one);
            }
            duty.store_slice(&mut sensed.duty[order]);

            let reach = touching * MARGIN;
            let closing = me.velocity - other.velocity;
            let pair = Pair { offset, distance, inverse_distance, closing, reach };
            let alignment = me.heading.dot(other.heading);
            let per_horizon =
                (per_horizon * (alignment.max(zero) * FOLLOWING + 1.0)).min(per_reaction);
            let (normal, correction) = pair.correction(per_horizon, per_clearing);
            // Right of way decides who swerves. Spare room is shared equally.
            let share = is_stationary.select(one, correction.simd_gt(0.0).select(duty, one * 0.5));
            let least = normal.dot(me.velocity) + share * correction;
            let is_ignored = duty.simd_lt(pushes_below) | normal.dot(normal).simd_lt(0.5);
            normal.x.store_slice(&mut sensed.normal_x[order]);
            normal.y.store_slice(&mut sensed.normal_y[order]);
            is_ignored.select(one * OPEN, least).store_slice(&mut sensed.least[order]);

            let along = offset.dot(me.heading);
            let aside = offset.dot(me.heading.perpendicular());
            let is_ahead = is_real & along.simd_gt(0.0) & along.simd_lt(remaining + reach);
            let is_in_lane = is_ahead & aside.abs().simd_lt(reach * LANE);
            // Two who converge on one doorway face each other, but need not pass. Nobody
            // turns for a lower rank.
            let is_met = alignment.simd_lt(ONCOMING) & along.simd_lt(remaining);
            oncoming |= is_in_lane & is_met & (me.rank - other.rank).simd_lt(0.5);
            leader_turn = leader_turn.max(only(is_in_lane & alignment.simd_gt(0.0), other.turn));
            let is_in_way = is_ahead & is_stationary & aside.abs().simd_lt(reach);
            let side = aside.simd_lt(0.0).select(one, -one);
            free_side = (is_in_way & free_side.simd_eq(0.0)).select(side, free_side);

            let from_probe = offset - probe;
            let is_blocking = is_real
                & offset.dot(probe).simd_gt(0.0)
                & from_probe.dot(from_probe).simd_lt(touching * touching * (BLOCKING * BLOCKING));
            blocking |= is_blocking.to_vector() & (1 << order);

            let may_touch = is_real & distance.simd_lt(touching + me.stride + other.stride);
            close = may_touch.select(i32x8::splat(simd, order as i32 + 1), close);
            deep -= (is_real & distance.simd_lt(touching * DEEP)).to_vector();
        }
        close.store_slice(&mut sensed.close);
        deep.store_slice(&mut sensed.deep);
        leader_turn.store_slice(&mut sensed.leader_turn);
        free_side.store_slice(&mut sensed.free_side);
        sensed.oncoming = oncoming.to_bitmask();
        blocking.store_slice(&mut sensed.blocking);
    }

    /// Finds each lane's nearest neighbours, by the distance to their edges. Returns the largest
    /// number found.
    #[inline(always)]
    fn find_nearest<S: Simd>(
        &self,
        simd: S,
        places: &[u32; LANES],
        me: &Agents<S>,
        sight: f32x8<S>,
        candidates: &[u32],
        sensed: &mut Sensed,
    ) -> usize {
        // A key is a distance whose lowest bits are replaced by the candidate's number. Each key is
        // inserted into a sorted list by `min` and `max`, with no branch.
        let low_bits = candidates.len().next_power_of_two() as i32 - 1;
        let nobody = i32x8::splat(simd, i32::MAX);
        let own = integers(simd, |lane| places[lane]);
        let avoids = self.masks(simd, places, |seen| seen.avoids);
        let body = me.radius + me.stride;
        let sight_from_edge = sight - me.radius;
        let own_span =
            |lane: usize| self.spans.get(places[lane] as usize).copied().unwrap_or_default();
        let bottom = gather(simd, |lane| own_span(lane).bottom);
        let top = gather(simd, |lane| own_span(lane).top);
        let mut keys = [nobody; NEIGHBOURS];
        for (number, &place) in candidates.iter().enumerate() {
            let other = &self.seen[place as usize];
            let offset = Pairs::splat(simd, other.position().x, other.position().y) - me.position;
            let distance = offset.dot(offset).sqrt();
            let range = sight.max(sight_from_edge.max(body + other.stride) + other.radius);
            let mut is_considered = distance.simd_lt(range)
                & own.simd_ne(place as i32)
                & (avoids & other.layers as i32).simd_ne(0);
            if let Some(span) = self.spans.get(place as usize) {
                is_considered &= bottom.simd_lt(span.top) & top.simd_gt(span.bottom);
            }
            let bits = (distance + (self.widest - other.radius)).to_bits().cast_signed();
            let key = is_considered.select(bits & !low_bits | number as i32, nobody);
            for order in (1..NEIGHBOURS).rev() {
                keys[order] = keys[order].min(key).max(keys[order - 1]);
            }
            keys[0] = keys[0].min(key);
        }
        let mut count = i32x8::splat(simd, 0);
        let mut most = 0;
        for (key, places) in keys.iter().zip(&mut sensed.places) {
            let is_real = key.simd_ne(nobody);
            if !is_real.any_true() {
                break;
            }
            // A true lane is -1.
            count -= is_real.to_vector();
            most += 1;
            let numbers = (*key & low_bits & is_real.to_vector()).to_array();
            for lane in 0..LANES {
                places[lane] = candidates[numbers[lane] as usize];
            }
        }
        count.store_slice(&mut sensed.count);
        most
    }

    /// Whether the agents at `others` avoid those at `places`.
    #[inline(always)]
    fn is_avoided<S: Simd>(
        &self,
        simd: S,
        places: &[u32; LANES],
        others: &[u32; LANES],
    ) -> mask32x8<S> {
        let layers = self.masks(simd, places, |seen| seen.layers);
        (layers & self.masks(simd, others, |seen| seen.avoids)).simd_ne(0)
    }

    #[inline(always)]
    fn masks<S: Simd>(
        &self,
        simd: S,
        places: &[u32; LANES],
        mask: impl Fn(&Seen) -> u32,
    ) -> i32x8<S> {
        integers(simd, |lane| mask(&self.seen[places[lane] as usize]))
    }

    #[inline(always)]
    fn lanes<S: Simd>(&self, simd: S, places: &[u32; LANES]) -> Agents<S> {
        let mut seen = [&self.seen[0]; LANES];
        for lane in 0..LANES {
            seen[lane] = &self.seen[places[lane] as usize];
        }
        let [x, y, vx, vy] = transpose(simd, |lane| &seen[lane].motion);
        let [heading_x, heading_y, rank, turn] = transpose(simd, |lane| &seen[lane].intent);
        Agents {
            position: Pairs { x, y },
            velocity: Pairs { x: vx, y: vy },
            heading: Pairs { x: heading_x, y: heading_y },
            radius: gather(simd, |lane| seen[lane].radius),
            stride: gather(simd, |lane| seen[lane].stride),
            rank,
            turn,
        }
    }
}

/// A plain loop, since `array::map` is not always inlined into a kernel.
#[inline(always)]
fn integers<S: Simd>(simd: S, value: impl Fn(usize) -> u32) -> i32x8<S> {
    let mut values = [0; LANES];
    for (lane, slot) in values.iter_mut().enumerate() {
        *slot = value(lane) as i32;
    }
    i32x8::from_slice(simd, &values)
}

/// Turns four numbers for each lane into four vectors.
#[inline(always)]
fn transpose<'a, S: Simd>(simd: S, row: impl Fn(usize) -> &'a [f32; 4]) -> [f32x8<S>; 4] {
    let mut rows = [f32x8::splat(simd, 0.0); 4];
    for (pair, both) in rows.iter_mut().enumerate() {
        let first = f32x4::from_slice(simd, row(2 * pair));
        *both = first.combine(f32x4::from_slice(simd, row(2 * pair + 1)));
    }
    let even = [rows[0].unzip_low(rows[1]), rows[2].unzip_low(rows[3])];
    let odd = [rows[0].unzip_high(rows[1]), rows[2].unzip_high(rows[3])];
    [
        even[0].unzip_low(even[1]),
        odd[0].unzip_low(odd[1]),
        even[0].unzip_high(even[1]),
        odd[0].unzip_high(odd[1]),
    ]
}

/// Eight of [`Seen`].
struct Agents<S: Simd> {
    position: Pairs<S>,
    velocity: Pairs<S>,
    heading: Pairs<S>,
    radius: f32x8<S>,
    stride: f32x8<S>,
    rank: f32x8<S>,
    turn: f32x8<S>,
}

/// Eight agents, each with one neighbour.
struct Pair<S: Simd> {
    offset: Pairs<S>,
    distance: f32x8<S>,
    inverse_distance: f32x8<S>,
    /// The agent's velocity relative to the neighbour.
    closing: Pairs<S>,
    /// The distance that they keep between their centres.
    reach: f32x8<S>,
}

impl<S: Simd> Pair<S> {
    /// The direction in which the closing velocity must change, and by how much; negative if there
    /// is room to spare. `orca::half_plane` is the scalar version.
    #[inline(always)]
    fn correction(&self, per_horizon: f32x8<S>, per_clearing: f32x8<S>) -> (Pairs<S>, f32x8<S>) {
        let Self { offset, distance, inverse_distance, closing, reach } = *self;
        let is_clear = distance.simd_gt(reach);
        let from_disc = closing - offset * per_horizon;
        let toward = from_disc.dot(offset);
        let is_on_disc = toward.simd_lt(0.0)
            & (toward * toward).simd_gt(reach * reach * from_disc.dot(from_disc));
        let leg = (distance * distance - reach * reach).abs().sqrt();
        let leg = offset.perpendicular().dot(from_disc).simd_gt(0.0).select(leg, -leg);
        let on_leg = (offset.perpendicular() * leg - offset * reach) * inverse_distance;
        let away = Pairs { x: -offset.x, y: -offset.y };
        let normal = from_disc.or(is_on_disc, on_leg).or(is_clear, away).unit();
        let edge = only(is_on_disc, (normal.dot(offset) + reach) * per_horizon);
        let edge = is_clear.select(edge, (reach - distance) * per_clearing);
        (normal, edge - normal.dot(closing))
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::crowd::orca::half_plane;

    #[inline(always)]
    fn kernel_plane<S: Simd>(simd: S, me: &Agent, other: &Agent) -> (Vector, f32) {
        let splat = |value: f32| f32x8::splat(simd, value);
        let offset = other.position - me.position;
        let closing = me.velocity - other.velocity;
        let pair = Pair {
            offset: Pairs::splat(simd, offset.x, offset.y),
            distance: splat(offset.norm()),
            inverse_distance: splat(offset.norm().recip()),
            closing: Pairs::splat(simd, closing.x, closing.y),
            reach: splat((me.radius + other.radius) * MARGIN),
        };
        let per_horizon = splat(me.horizon.recip());
        let (normal, correction) = pair.correction(per_horizon, per_horizon / CLEARING);
        ([normal.x[0], normal.y[0]].into(), correction[0])
    }

    #[test]
    fn the_kernel_gives_the_half_planes_of_the_plain_function() {
        let mut rng = rand_pcg::Pcg32::seed_from_u64(1);
        for _ in 0..2000 {
            let [me, other] = [(); 2].map(|()| {
                let [x, y, vx, vy] = [(); 4].map(|()| rng.random_range(-2.0..2.0));
                Agent { velocity: [vx, vy].into(), ..Agent::new([x, y], 0.5, 3.0) }
            });
            let plain = half_plane(&me, &other, 1e-3).unwrap();
            let (normal, correction) =
                dispatch!(Level::new(), simd => kernel_plane(simd, &me, &other));
            assert!((normal - plain.normal).norm() < 1e-2);
            assert!((normal.dot(&me.velocity) + 0.5 * correction - plain.least).abs() < 1e-2);
        }
    }
}
