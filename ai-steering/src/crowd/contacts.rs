//! Pushing apart the agents that would still overlap. ORCA has no safe answer in a crush, and this
//! is what keeps bodies solid there.

use std::f32::consts::TAU;

use super::HalfPlane;
use super::sense::Seen;
use crate::Vector;
use crate::vector::{at_angle, limit, scatter};

const MAX_PASSES: usize = 16;
/// An overlap of less than this share of the smaller radius is left alone.
const SLACK: f32 = 0.01;

#[derive(Clone, Copy, Debug)]
struct Pair {
    a: u32,
    b: u32,
    /// From `a` to `b`, before they move.
    offset: Vector,
    /// The square of the distance below which they are pushed apart.
    limit: f32,
}

/// One step's moves, by sorted place, and what may stand in their way.
#[derive(Clone, Debug, Default)]
pub(super) struct Contacts {
    pub moves: Vec<Vector>,
    pairs: Vec<Pair>,
    /// Limits on the moves of agents beside obstacles.
    walls: Vec<(u32, HalfPlane)>,
}

impl Contacts {
    pub fn clear(&mut self) {
        self.moves.clear();
        self.pairs.clear();
        self.walls.clear();
    }

    /// Makes room for the most pairs that there can be, so that a first jam allocates nothing.
    pub fn reserve(&mut self, agents: usize) {
        self.pairs.reserve(agents * super::NEIGHBOURS);
        self.walls.reserve(agents * 4);
    }

    #[inline]
    pub fn add_pair(&mut self, seen: &[Seen], a: u32, b: u32) {
        let (first, second) = (&seen[a as usize], &seen[b as usize]);
        let limit = first.radius + second.radius - SLACK * first.radius.min(second.radius);
        let offset = [second.x - first.x, second.y - first.y].into();
        self.pairs.push(Pair { a, b, offset, limit: limit * limit });
    }

    #[inline]
    pub fn add_wall(&mut self, place: u32, plane: HalfPlane) {
        self.walls.push((place, plane));
    }

    /// Changes the moves until nobody overlaps, or the passes run out. No move exceeds a stride.
    pub fn relax(&mut self, seen: &[Seen], seed: u64) {
        let moves = self.moves.as_mut_slice();
        for _ in 0..MAX_PASSES {
            let mut pushed = false;
            for pair in &self.pairs {
                let (a, b) = (pair.a as usize, pair.b as usize);
                let to = pair.offset + (moves[b] - moves[a]);
                let square = to.dot(&to);
                if square >= pair.limit {
                    continue;
                }
                let (first, second, distance) = (&seen[a], &seen[b], square.sqrt());
                let touching = first.radius + second.radius;
                let push = if distance > 1e-4 * touching {
                    to * ((touching - distance) / distance)
                } else {
                    at_angle(TAU * scatter(seed ^ u64::from(pair.a) << 32 ^ u64::from(pair.b)))
                        * touching
                };
                // The smaller and the idler gives way more.
                let (mine, theirs) = (first.give * second.radius, second.give * first.radius);
                let share = mine / (mine + theirs);
                moves[a] = within(moves[a] - push * share, first.stride);
                moves[b] = within(moves[b] + push * (1.0 - share), second.stride);
                pushed = true;
            }
            if !pushed {
                break;
            }
            for (place, wall) in &self.walls {
                let motion = &mut moves[*place as usize];
                *motion += wall.normal * wall.shortfall(*motion).max(0.0);
            }
        }
    }
}

#[inline]
fn within(motion: Vector, stride: f32) -> Vector {
    if motion.dot(&motion) > stride * stride { limit(motion, stride) } else { motion }
}
