//! The crowd's SIMD kernel. For eight agents at a time, it finds the nearest neighbours, the right
//! of way between each pair, and each neighbour's ORCA half-plane.
//!
//! Right of way is decided first by rank: fixed agents, then higher priorities, then agents on
//! their first trip, then those returning to a resting position, then those at rest. Between equal
//! ranks it goes to the agent that is ahead along their mean heading, which is the one closer to a
//! shared doorway or crossing point.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8, i32x8, mask32x8};

use super::member::{Member, VerticalSpan};
use super::orca::{MARGIN, SEPARATION_TIME};
use super::pile::DEEP_OVERLAP;
use super::rest::BLOCKING;
use super::{Agent, NEIGHBOURS};
use crate::cells::LANES;
use crate::simd::{VectorX8, gather, masked};
use crate::{Point, Vector};

/// How quickly right of way becomes complete as one agent gets ahead of another.
const LEAD_GAIN: f32 = 1.5;
/// Traffic is oncoming if the cosine between the headings is below this.
const ONCOMING: f32 = -0.3;
/// Agents with the same heading divide their time horizon by up to 1 + this, so that a queue closes
/// up.
const FOLLOWING: f32 = 3.0;
/// An agent watches for traffic in a corridor this many times as wide as it needs.
const CORRIDOR: f32 = 1.3;

/// The state of an agent that its neighbours read. Values are grouped in fours, which load in one
/// instruction.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct AgentState {
    /// Position and velocity.
    motion: [f32; 4],
    /// Heading, rank and turn.
    intent: [f32; 4],
    pub radius: f32,
    /// The furthest that the agent can move in this step.
    pub max_move: f32,
    pub layers: u32,
    pub avoids: u32,
}

impl AgentState {
    /// `heading` is a unit vector, or zero if the member is not walking. Whole numbers order the
    /// ranks, and a small fraction breaks ties.
    #[inline]
    pub fn new(member: &Member, heading: Vector, rank: f32, max_move: f32) -> Self {
        let Agent { position, velocity, radius, .. } = member.agent;
        // A resting agent may have been pushed, but it will not keep that velocity.
        let velocity = if member.is_walking() { velocity } else { Vector::zeros() };
        Self {
            motion: [position.x, position.y, velocity.x, velocity.y],
            intent: [heading.x, heading.y, rank, member.turn],
            radius,
            max_move,
            layers: member.settings.layers,
            avoids: if member.escape.is_some() { 0 } else { member.settings.avoids },
        }
    }

    #[inline(always)]
    pub fn position(&self) -> Point {
        Point::<2>::new(self.motion[0], self.motion[1])
    }
}

/// The kernel's inputs that only the agent itself uses.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Observer {
    pub sight: f32,
    pub horizon: f32,
    /// The shortest horizon that is safe.
    pub reaction_time: f32,
    /// The distance that the agent will travel along its heading.
    pub straight: f32,
    /// The agent ignores a neighbour if its own responsibility is below this.
    pub push_threshold: f32,
    /// A short motion along the course, which finds the agents that block it.
    pub probe: Vector,
}

/// The traffic between an agent and its target.
#[derive(Clone, Copy, Debug)]
pub(super) struct Traffic {
    pub oncoming: bool,
    /// The largest turn among the agents that it follows.
    pub leader_turn: f32,
    /// 1 to pass the nearest stationary agent on the left, -1 on the right, and 0 if there is none.
    pub free_side: f32,
}

/// The kernel's output for one block. Neighbour arrays are indexed by order (nearest first), then
/// by lane.
#[derive(Default)]
pub(super) struct Neighbourhood {
    pub count: [i32; LANES],
    /// How many of the first neighbours may be touched in this step.
    pub close: [i32; LANES],
    /// How many neighbours the agent deeply overlaps.
    pub deep: [i32; LANES],
    /// One bit for each neighbour that the agent's probe hits.
    pub blocking: [i32; LANES],
    pub sorted_indices: [[u32; LANES]; NEIGHBOURS],
    /// The fraction of the avoidance that the agent is responsible for, from 0 to 1.
    pub responsibility: [[f32; LANES]; NEIGHBOURS],
    pub normal_x: [[f32; LANES]; NEIGHBOURS],
    pub normal_y: [[f32; LANES]; NEIGHBOURS],
    /// The half-plane's bound, or [`UNCONSTRAINED`] if the neighbour is ignored.
    pub least: [[f32; LANES]; NEIGHBOURS],
    leader_turn: [f32; LANES],
    free_side: [f32; LANES],
    /// One bit for each lane.
    oncoming: u64,
}

/// The bound of a half-plane that forbids nothing. Speeds are at most 1e6.
pub(super) const UNCONSTRAINED: f32 = -1e9;

impl Neighbourhood {
    /// The sorted indices of the neighbours that block the agent in `lane`.
    #[inline(always)]
    pub fn blockers(&self, lane: usize) -> impl Iterator<Item = usize> + '_ {
        let mut bits = self.blocking[lane];
        std::iter::from_fn(move || {
            let sorted = self.sorted_indices.get(bits.trailing_zeros() as usize)?[lane];
            bits &= bits - 1;
            Some(sorted as usize)
        })
    }

    #[inline(always)]
    pub fn ahead(&self, lane: usize) -> Traffic {
        Traffic {
            oncoming: self.oncoming >> lane & 1 == 1,
            leader_turn: self.leader_turn[lane],
            free_side: self.free_side[lane],
        }
    }
}

/// The agents of one step, in the order of the grid.
pub(super) struct Scene<'a> {
    pub states: &'a [AgentState],
    /// Empty if no agent has a vertical span.
    pub spans: &'a [VerticalSpan],
    /// The largest radius.
    pub max_radius: f32,
    /// Whether any agent ignores another.
    pub has_layers: bool,
    pub dt: f32,
}

impl Scene<'_> {
    /// Fills `neighbourhood` for the agents with the sorted indices `sorted_indices`.
    #[inline(always)]
    pub fn sense<S: Simd>(
        &self,
        simd: S,
        sorted_indices: &[u32; LANES],
        observers: &[Observer; LANES],
        candidates: &[u32],
        neighbourhood: &mut Neighbourhood,
    ) {
        let zero = f32x8::splat(simd, 0.0);
        let one = f32x8::splat(simd, 1.0);
        let agent = self.lanes(simd, sorted_indices);
        let sight = gather(simd, |lane| observers[lane].sight);
        let max_count =
            self.find_nearest(simd, sorted_indices, &agent, sight, candidates, neighbourhood);
        let horizon = gather(simd, |lane| observers[lane].horizon);
        let inverse_horizon = horizon.recip();
        let inverse_separation_time = (horizon * SEPARATION_TIME).max(self.dt).recip();
        let remaining = gather(simd, |lane| observers[lane].straight);
        let inverse_reaction_time = gather(simd, |lane| observers[lane].reaction_time).recip();
        let push_threshold = gather(simd, |lane| observers[lane].push_threshold);
        let probe = VectorX8([
            gather(simd, |lane| observers[lane].probe.x),
            gather(simd, |lane| observers[lane].probe.y),
        ]);
        let count = i32x8::from_slice(simd, &neighbourhood.count);

        let mut close = i32x8::splat(simd, 0);
        let mut deep = close;
        let mut leader_turn = zero;
        let mut free_side = zero;
        let mut oncoming = zero.simd_gt(zero);
        let mut blocking = close;
        for order in 0..max_count {
            let other = self.lanes(simd, &neighbourhood.sorted_indices[order]);
            let is_present = count.simd_gt(order as i32);
            let offset = other.position - agent.position;
            let distance = offset.dot(offset).sqrt();
            let touching = agent.radius + other.radius;
            let is_stationary = other.heading.dot(other.heading).simd_lt(0.5);

            // Right of way: the responsibility is 0.5 between equals, and goes to 0 or 1 as one
            // agent gets ahead.
            let inverse_distance = masked(distance.simd_gt(1e-18), distance.recip());
            let lead = offset.dot(agent.heading + other.heading) * inverse_distance;
            // A lead is at most 2, so a whole rank outweighs it.
            let precedence = (other.rank - agent.rank) * 4.0 + lead;
            let mut responsibility = (precedence * (0.5 * LEAD_GAIN) + 0.5).max(zero).min(one);
            if self.has_layers {
                responsibility = self
                    .is_avoided(simd, sorted_indices, &neighbourhood.sorted_indices[order])
                    .select(responsibility, one);
            }
            responsibility.store_slice(&mut neighbourhood.responsibility[order]);

            // The ORCA half-plane.
            let combined_radius = touching * MARGIN;
            let closing = agent.velocity - other.velocity;
            let pair = Pair { offset, distance, inverse_distance, closing, combined_radius };
            let alignment = agent.heading.dot(other.heading);
            let inverse_horizon = (inverse_horizon * (alignment.max(zero) * FOLLOWING + 1.0))
                .min(inverse_reaction_time);
            let (normal, correction) = pair.correction(inverse_horizon, inverse_separation_time);
            // Right of way decides which agent swerves. If there is no collision, the slack is
            // shared equally.
            let share = is_stationary
                .select(one, correction.simd_gt(0.0).select(responsibility, one * 0.5));
            let least = normal.dot(agent.velocity) + share * correction;
            let is_ignored =
                responsibility.simd_lt(push_threshold) | normal.dot(normal).simd_lt(0.5);
            normal.x().store_slice(&mut neighbourhood.normal_x[order]);
            normal.y().store_slice(&mut neighbourhood.normal_y[order]);
            is_ignored
                .select(one * UNCONSTRAINED, least)
                .store_slice(&mut neighbourhood.least[order]);

            // The traffic ahead: oncoming agents, leaders to follow, and stationary agents to
            // sidestep.
            let along = offset.dot(agent.heading);
            let lateral = offset.dot(agent.heading.perpendicular());
            let is_ahead =
                is_present & along.simd_gt(0.0) & along.simd_lt(remaining + combined_radius);
            let is_in_corridor = is_ahead & lateral.abs().simd_lt(combined_radius * CORRIDOR);
            // Two agents that converge on one doorway face each other, but need not pass. No agent
            // turns for a lower rank.
            let is_head_on = alignment.simd_lt(ONCOMING) & along.simd_lt(remaining);
            oncoming |= is_in_corridor & is_head_on & (agent.rank - other.rank).simd_lt(0.5);
            leader_turn =
                leader_turn.max(masked(is_in_corridor & alignment.simd_gt(0.0), other.turn));
            let is_in_way = is_ahead & is_stationary & lateral.abs().simd_lt(combined_radius);
            let side = lateral.simd_lt(0.0).select(one, -one);
            free_side = (is_in_way & free_side.simd_eq(0.0)).select(side, free_side);

            // Blockers, possible contacts and deep overlaps. A true lane is -1, so subtracting a
            // mask counts it.
            let from_probe = offset - probe;
            let is_blocking = is_present
                & offset.dot(probe).simd_gt(0.0)
                & from_probe.dot(from_probe).simd_lt(touching * touching * (BLOCKING * BLOCKING));
            blocking |= is_blocking.to_vector() & (1 << order);

            let may_touch =
                is_present & distance.simd_lt(touching + agent.max_move + other.max_move);
            close = may_touch.select(i32x8::splat(simd, order as i32 + 1), close);
            deep -= (is_present & distance.simd_lt(touching * DEEP_OVERLAP)).to_vector();
        }
        close.store_slice(&mut neighbourhood.close);
        deep.store_slice(&mut neighbourhood.deep);
        leader_turn.store_slice(&mut neighbourhood.leader_turn);
        free_side.store_slice(&mut neighbourhood.free_side);
        neighbourhood.oncoming = oncoming.to_bitmask();
        blocking.store_slice(&mut neighbourhood.blocking);
    }

    /// Finds each lane's nearest neighbours, by the distance to their edges. Returns the largest
    /// number found.
    #[inline(always)]
    fn find_nearest<S: Simd>(
        &self,
        simd: S,
        sorted_indices: &[u32; LANES],
        agent: &Agents<S>,
        sight: f32x8<S>,
        candidates: &[u32],
        neighbourhood: &mut Neighbourhood,
    ) -> usize {
        // A key is the bits of a distance, with the lowest replaced by the candidate's number.
        // Positive floats order as integers do, so each key is inserted into a sorted list by `min`
        // and `max`, with no branch.
        let low_bits = candidates.len().next_power_of_two() as i32 - 1;
        let empty = i32x8::splat(simd, i32::MAX);
        let own = integers(simd, |lane| sorted_indices[lane]);
        let avoids = self.masks(simd, sorted_indices, |state| state.avoids);
        let body = agent.radius + agent.max_move;
        let sight_from_edge = sight - agent.radius;
        let own_span = |lane: usize| {
            self.spans.get(sorted_indices[lane] as usize).copied().unwrap_or_default()
        };
        let bottom = gather(simd, |lane| own_span(lane).bottom);
        let top = gather(simd, |lane| own_span(lane).top);
        let mut keys = [empty; NEIGHBOURS];
        for (number, &sorted) in candidates.iter().enumerate() {
            let other = &self.states[sorted as usize];
            let offset =
                VectorX8::splat_xy(simd, other.position().x, other.position().y) - agent.position;
            let distance = offset.dot(offset).sqrt();
            let range = sight.max(sight_from_edge.max(body + other.max_move) + other.radius);
            let mut is_considered = distance.simd_lt(range)
                & own.simd_ne(sorted as i32)
                & (avoids & other.layers as i32).simd_ne(0);
            if let Some(span) = self.spans.get(sorted as usize) {
                is_considered &= bottom.simd_lt(span.top) & top.simd_gt(span.bottom);
            }
            let bits = (distance + (self.max_radius - other.radius)).to_bits().cast_signed();
            let key = is_considered.select(bits & !low_bits | number as i32, empty);
            for order in (1..NEIGHBOURS).rev() {
                keys[order] = keys[order].min(key).max(keys[order - 1]);
            }
            keys[0] = keys[0].min(key);
        }
        let mut count = i32x8::splat(simd, 0);
        let mut max_count = 0;
        for (key, sorted_indices) in keys.iter().zip(&mut neighbourhood.sorted_indices) {
            let is_present = key.simd_ne(empty);
            if !is_present.any_true() {
                break;
            }
            // A true lane is -1.
            count -= is_present.to_vector();
            max_count += 1;
            let numbers = (*key & low_bits & is_present.to_vector()).to_array();
            for lane in 0..LANES {
                sorted_indices[lane] = candidates[numbers[lane] as usize];
            }
        }
        count.store_slice(&mut neighbourhood.count);
        max_count
    }

    /// Whether each agent in `others` avoids the one in the same lane of `sorted_indices`.
    #[inline(always)]
    fn is_avoided<S: Simd>(
        &self,
        simd: S,
        sorted_indices: &[u32; LANES],
        others: &[u32; LANES],
    ) -> mask32x8<S> {
        let layers = self.masks(simd, sorted_indices, |state| state.layers);
        (layers & self.masks(simd, others, |state| state.avoids)).simd_ne(0)
    }

    #[inline(always)]
    fn masks<S: Simd>(
        &self,
        simd: S,
        sorted_indices: &[u32; LANES],
        mask: impl Fn(&AgentState) -> u32,
    ) -> i32x8<S> {
        integers(simd, |lane| mask(&self.states[sorted_indices[lane] as usize]))
    }

    #[inline(always)]
    fn lanes<S: Simd>(&self, simd: S, sorted_indices: &[u32; LANES]) -> Agents<S> {
        let mut states = [&self.states[0]; LANES];
        for lane in 0..LANES {
            states[lane] = &self.states[sorted_indices[lane] as usize];
        }
        let [x, y, vx, vy] = transpose(simd, |lane| &states[lane].motion);
        let [heading_x, heading_y, rank, turn] = transpose(simd, |lane| &states[lane].intent);
        Agents {
            position: VectorX8([x, y]),
            velocity: VectorX8([vx, vy]),
            heading: VectorX8([heading_x, heading_y]),
            radius: gather(simd, |lane| states[lane].radius),
            max_move: gather(simd, |lane| states[lane].max_move),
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

/// Transposes four numbers for each lane into four SIMD vectors.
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

/// Eight [`AgentState`] values as a structure of arrays.
struct Agents<S: Simd> {
    position: VectorX8<S, 2>,
    velocity: VectorX8<S, 2>,
    heading: VectorX8<S, 2>,
    radius: f32x8<S>,
    max_move: f32x8<S>,
    rank: f32x8<S>,
    turn: f32x8<S>,
}

/// Eight agents, each with one neighbour.
struct Pair<S: Simd> {
    offset: VectorX8<S, 2>,
    distance: f32x8<S>,
    inverse_distance: f32x8<S>,
    /// The agent's velocity relative to the neighbour.
    closing: VectorX8<S, 2>,
    /// The distance that they keep between their centres.
    combined_radius: f32x8<S>,
}

impl<S: Simd> Pair<S> {
    /// The direction in which the relative velocity must change, and by how much. The amount is
    /// negative if there is no collision. `orca::half_plane` is the scalar version, and explains
    /// the geometry.
    #[inline(always)]
    fn correction(
        &self,
        inverse_horizon: f32x8<S>,
        inverse_separation_time: f32x8<S>,
    ) -> (VectorX8<S, 2>, f32x8<S>) {
        let Self { offset, distance, inverse_distance, closing, combined_radius } = *self;
        let is_clear = distance.simd_gt(combined_radius);
        let from_disc = closing - offset * inverse_horizon;
        let toward = from_disc.dot(offset);
        let is_on_disc = toward.simd_lt(0.0)
            & (toward * toward)
                .simd_gt(combined_radius * combined_radius * from_disc.dot(from_disc));
        let leg = (distance * distance - combined_radius * combined_radius).abs().sqrt();
        let leg = offset.perpendicular().dot(from_disc).simd_gt(0.0).select(leg, -leg);
        let on_leg = (offset.perpendicular() * leg - offset * combined_radius) * inverse_distance;
        let away = VectorX8([-offset.x(), -offset.y()]);
        let normal =
            VectorX8::select(is_clear, VectorX8::select(is_on_disc, from_disc, on_leg), away)
                .unit();
        let edge = masked(is_on_disc, (normal.dot(offset) + combined_radius) * inverse_horizon);
        let edge = is_clear.select(edge, (combined_radius - distance) * inverse_separation_time);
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
    fn kernel_plane<S: Simd>(simd: S, agent: &Agent, other: &Agent) -> (Vector, f32) {
        let splat = |value: f32| f32x8::splat(simd, value);
        let offset = other.position - agent.position;
        let closing = agent.velocity - other.velocity;
        let pair = Pair {
            offset: VectorX8::splat_xy(simd, offset.x, offset.y),
            distance: splat(offset.norm()),
            inverse_distance: splat(offset.norm().recip()),
            closing: VectorX8::splat_xy(simd, closing.x, closing.y),
            combined_radius: splat((agent.radius + other.radius) * MARGIN),
        };
        let inverse_horizon = splat(agent.horizon.recip());
        let (normal, correction) =
            pair.correction(inverse_horizon, inverse_horizon / SEPARATION_TIME);
        ([normal.x()[0], normal.y()[0]].into(), correction[0])
    }

    #[test]
    fn kernel_matches_the_scalar_half_plane() {
        let mut rng = rand_pcg::Pcg32::seed_from_u64(1);
        for _ in 0..2000 {
            let [agent, other] = [(); 2].map(|()| {
                let [x, y, vx, vy] = [(); 4].map(|()| rng.random_range(-2.0..2.0));
                Agent { velocity: [vx, vy].into(), ..Agent::new([x, y], 0.5, 3.0) }
            });
            let scalar = half_plane(&agent, &other, 1e-3).unwrap();
            let (normal, correction) =
                dispatch!(Level::new(), simd => kernel_plane(simd, &agent, &other));
            assert!((normal - scalar.normal).norm() < 1e-2);
            assert!((normal.dot(&agent.velocity) + 0.5 * correction - scalar.least).abs() < 1e-2);
        }
    }
}
