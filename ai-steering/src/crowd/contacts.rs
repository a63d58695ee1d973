//! Contact resolution by position-based dynamics (Müller and others, 2007).
//!
//! ORCA's linear program has no solution in a dense jam, so the planned moves may still overlap.
//! This module iterates over the overlapping pairs and pushes each pair apart, which keeps agents
//! solid.

use std::f32::consts::TAU;

use super::HalfPlane;
use super::sense::AgentState;
use super::threads::{CHUNK, for_chunks};
use crate::Vector;
use crate::vector::{at_angle, hash_to_unit, limit};

/// The maximum number of solver iterations.
const MAX_PASSES: usize = 16;
/// In these first iterations, right of way decides which agent is pushed. A pair that still
/// overlaps is jammed, and separates faster if both agents yield.
const RANKED_PASSES: usize = 4;
/// An overlap below this fraction of the smaller radius is allowed, so that resting contacts do not
/// jitter.
const SLACK: f32 = 0.01;

/// The sorted indices of two agents that may touch in this step.
#[derive(Clone, Copy, Debug)]
struct Pair {
    a: u32,
    b: u32,
    /// From `a` to `b`, before they move.
    offset: Vector,
    /// The squared distance below which the agents are pushed apart.
    limit: f32,
    /// The fraction of the avoidance that `a` is responsible for.
    responsibility: f32,
}

/// The planned moves of one chunk of agents, and the constraints on them.
#[derive(Debug, Default)]
pub(super) struct Contacts {
    pub moves: Vec<Vector>,
    /// Pairs within the chunk.
    inner: Vec<Pair>,
    /// Pairs with one agent in another chunk. These are solved on one thread.
    outer: Vec<Pair>,
    /// Constraints from nearby obstacles, each with its agent's index in the chunk.
    walls: Vec<(usize, HalfPlane)>,
    /// Whether a move has changed since the chunk's pairs were last checked.
    is_dirty: bool,
}

impl Contacts {
    /// Empties the chunk, and reserves enough for a jam so that the first jam does not allocate.
    pub fn reset(&mut self, agents: usize, has_other_chunks: bool) {
        self.moves.clear();
        self.moves.reserve(agents);
        self.inner.clear();
        self.inner.reserve(agents * super::NEIGHBOURS);
        self.outer.clear();
        self.outer.reserve(if has_other_chunks { agents * super::NEIGHBOURS } else { 0 });
        self.walls.clear();
        self.walls.reserve(agents * 4);
        self.is_dirty = true;
    }

    /// Records that `a`, which is in this chunk, may touch `b`. Only the smaller agent records a
    /// pair, because a large agent may touch more neighbours than it can list.
    #[inline]
    pub fn add_pair(&mut self, states: &[AgentState], a: u32, b: u32, responsibility: f32) {
        let first = &states[a as usize];
        let second = &states[b as usize];
        let is_owner = first.radius < second.radius || first.radius == second.radius && a < b;
        if !is_owner && second.avoids & first.layers != 0 {
            return;
        }
        let limit = first.radius + second.radius - SLACK * first.radius.min(second.radius);
        let offset = second.position() - first.position();
        let is_inner = a as usize / CHUNK == b as usize / CHUNK;
        let pairs = if is_inner { &mut self.inner } else { &mut self.outer };
        pairs.push(Pair { a, b, offset, limit: limit * limit, responsibility });
    }

    #[inline]
    pub fn add_wall(&mut self, sorted: usize, plane: HalfPlane) {
        self.walls.push((sorted % CHUNK, plane));
    }

    fn relax_inner(&mut self, solver: &Solver<'_>) {
        if !std::mem::take(&mut self.is_dirty) {
            return;
        }
        for pair in &self.inner {
            let [a, b] = [pair.a, pair.b].map(|sorted| sorted as usize % CHUNK);
            if let Some(moves) = solver.separate(pair, self.moves[a], self.moves[b]) {
                [self.moves[a], self.moves[b]] = moves;
                self.is_dirty = true;
            }
        }
        if self.is_dirty {
            self.keep_out_of_walls();
        }
    }

    fn keep_out_of_walls(&mut self) {
        for (sorted, wall) in &self.walls {
            let motion = &mut self.moves[*sorted];
            *motion += wall.normal * wall.shortfall(*motion).max(0.0);
        }
    }
}

/// Adjusts the moves until no agents overlap or the iterations run out. No move exceeds the agent's
/// `max_move`.
pub(super) fn relax<B: AsMut<Contacts> + Send>(chunks: &mut [B], states: &[AgentState], seed: u64) {
    for pass in 0..MAX_PASSES {
        let solver = Solver { states, seed, is_ranked: pass < RANKED_PASSES };
        for chunk in 0..chunks.len() {
            let outer = std::mem::take(&mut chunks[chunk].as_mut().outer);
            for pair in &outer {
                relax_outer(chunks, pair, &solver);
            }
            chunks[chunk].as_mut().outer = outer;
        }
        if !chunks.iter_mut().any(|chunk| chunk.as_mut().is_dirty) {
            break;
        }
        for_chunks(chunks, 1, |_, chunk| chunk[0].as_mut().relax_inner(&solver));
    }
}

fn relax_outer(chunks: &mut [impl AsMut<Contacts>], pair: &Pair, solver: &Solver<'_>) {
    let sorted_indices = [pair.a as usize, pair.b as usize];
    let [a, b] = sorted_indices.map(|sorted| chunks[sorted / CHUNK].as_mut().moves[sorted % CHUNK]);
    let Some(moves) = solver.separate(pair, a, b) else { return };
    for (sorted, motion) in sorted_indices.into_iter().zip(moves) {
        let chunk = chunks[sorted / CHUNK].as_mut();
        chunk.moves[sorted % CHUNK] = motion;
        chunk.is_dirty = true;
    }
}

struct Solver<'a> {
    states: &'a [AgentState],
    seed: u64,
    is_ranked: bool,
}

impl Solver<'_> {
    /// The corrected moves of a pair, or `None` if the given moves leave the agents apart.
    #[inline(always)]
    fn separate(&self, pair: &Pair, move_a: Vector, move_b: Vector) -> Option<[Vector; 2]> {
        let offset = pair.offset + (move_b - move_a);
        let distance_squared = offset.dot(&offset);
        if distance_squared >= pair.limit {
            return None;
        }
        let first = &self.states[pair.a as usize];
        let second = &self.states[pair.b as usize];
        let distance = distance_squared.sqrt();
        let touching = first.radius + second.radius;
        let push = if distance > 1e-4 * touching {
            offset * ((touching - distance) / distance)
        } else {
            // The agents coincide, so separate them in a pseudo-random direction.
            let key = self.seed ^ u64::from(pair.a) << 32 ^ u64::from(pair.b);
            at_angle(TAU * hash_to_unit(key)) * touching
        };
        // The fraction of the correction that the first agent takes.
        let fraction = if second.max_move == 0.0 || second.avoids & first.layers == 0 {
            1.0
        } else if first.max_move == 0.0 {
            0.0
        } else {
            // Mass is proportional to radius, so the smaller agent moves further.
            let responsibility =
                if self.is_ranked { pair.responsibility.clamp(0.02, 0.98) } else { 0.5 };
            let weight = responsibility * second.radius;
            weight / (weight + (1.0 - responsibility) * first.radius)
        };
        Some([
            truncated(move_a - push * fraction, first.max_move),
            truncated(move_b + push * (1.0 - fraction), second.max_move),
        ])
    }
}

#[inline]
fn truncated(motion: Vector, max_move: f32) -> Vector {
    if motion.dot(&motion) > max_move * max_move { limit(motion, max_move) } else { motion }
}
