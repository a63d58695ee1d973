//! Pushing apart the agents that would still overlap, by position-based dynamics (Müller and
//! others, 2007). ORCA has no safe answer in a crush, and this is what keeps bodies solid there.

use std::f32::consts::TAU;

use super::HalfPlane;
use super::sense::Seen;
use super::threads::{BAND, for_chunks};
use crate::Vector;
use crate::vector::{at_angle, limit, scatter};

const MAX_PASSES: usize = 16;
/// Right of way decides who is pushed in these first passes. What still overlaps then is jammed,
/// and comes apart faster if both give way.
const RANKED_PASSES: usize = 4;
/// An overlap of less than this share of the smaller radius is left alone.
const SLACK: f32 = 0.01;

/// Two agents that may touch in this step, by place.
#[derive(Clone, Copy, Debug)]
struct Pair {
    a: u32,
    b: u32,
    /// From `a` to `b`, before they move.
    offset: Vector,
    /// The square of the distance below which they are pushed apart.
    limit: f32,
    /// The part of the avoiding that is `a`'s.
    duty: f32,
}

/// The moves of one band of agents, and what may stand in their way.
#[derive(Debug, Default)]
pub(super) struct Contacts {
    pub moves: Vec<Vector>,
    /// Pairs within the band.
    inner: Vec<Pair>,
    /// Pairs that reach into another band.
    outer: Vec<Pair>,
    /// Limits on the moves of agents beside obstacles, by place in the band.
    walls: Vec<(usize, HalfPlane)>,
    /// Whether a move has changed since the band's pairs were last checked.
    is_disturbed: bool,
}

impl Contacts {
    /// Empties the band, and makes room for a jam, so that the first one allocates nothing.
    pub fn reset(&mut self, agents: usize, has_other_bands: bool) {
        self.moves.clear();
        self.moves.reserve(agents);
        self.inner.clear();
        self.inner.reserve(agents * super::NEIGHBOURS);
        self.outer.clear();
        self.outer.reserve(if has_other_bands { agents * super::NEIGHBOURS } else { 0 });
        self.walls.clear();
        self.walls.reserve(agents * 4);
        self.is_disturbed = true;
    }

    /// Notes that `a`, in this band, may touch `b`. Each pair is kept once, by the smaller agent,
    /// since a large one may touch more neighbours than it can list.
    #[inline]
    pub fn add_pair(&mut self, seen: &[Seen], a: u32, b: u32, duty: f32) {
        let first = &seen[a as usize];
        let second = &seen[b as usize];
        let is_keeper = first.radius < second.radius || first.radius == second.radius && a < b;
        if !is_keeper && second.avoids & first.layers != 0 {
            return;
        }
        let limit = first.radius + second.radius - SLACK * first.radius.min(second.radius);
        let offset = second.position() - first.position();
        let is_inner = a as usize / BAND == b as usize / BAND;
        let pairs = if is_inner { &mut self.inner } else { &mut self.outer };
        pairs.push(Pair { a, b, offset, limit: limit * limit, duty });
    }

    #[inline]
    pub fn add_wall(&mut self, place: usize, plane: HalfPlane) {
        self.walls.push((place % BAND, plane));
    }

    fn relax_inner(&mut self, solver: &Solver<'_>) {
        if !std::mem::take(&mut self.is_disturbed) {
            return;
        }
        for pair in &self.inner {
            let [a, b] = [pair.a, pair.b].map(|place| place as usize % BAND);
            if let Some(moves) = solver.separate(pair, self.moves[a], self.moves[b]) {
                [self.moves[a], self.moves[b]] = moves;
                self.is_disturbed = true;
            }
        }
        if self.is_disturbed {
            self.keep_out_of_walls();
        }
    }

    fn keep_out_of_walls(&mut self) {
        for (place, wall) in &self.walls {
            let motion = &mut self.moves[*place];
            *motion += wall.normal * wall.shortfall(*motion).max(0.0);
        }
    }
}

/// Changes the moves until nobody overlaps, or the passes run out. No move exceeds a stride.
pub(super) fn relax<B: AsMut<Contacts> + Send>(bands: &mut [B], seen: &[Seen], seed: u64) {
    for pass in 0..MAX_PASSES {
        let solver = Solver { seen, seed, is_ranked: pass < RANKED_PASSES };
        for band in 0..bands.len() {
            let outer = std::mem::take(&mut bands[band].as_mut().outer);
            for pair in &outer {
                relax_outer(bands, pair, &solver);
            }
            bands[band].as_mut().outer = outer;
        }
        if !bands.iter_mut().any(|band| band.as_mut().is_disturbed) {
            break;
        }
        for_chunks(bands, 1, |_, band| band[0].as_mut().relax_inner(&solver));
    }
}

fn relax_outer(bands: &mut [impl AsMut<Contacts>], pair: &Pair, solver: &Solver<'_>) {
    let places = [pair.a as usize, pair.b as usize];
    let [a, b] = places.map(|place| bands[place / BAND].as_mut().moves[place % BAND]);
    let Some(moves) = solver.separate(pair, a, b) else { return };
    for (place, motion) in places.into_iter().zip(moves) {
        let band = bands[place / BAND].as_mut();
        band.moves[place % BAND] = motion;
        band.is_disturbed = true;
    }
}

struct Solver<'a> {
    seen: &'a [Seen],
    seed: u64,
    is_ranked: bool,
}

impl Solver<'_> {
    /// The moves that keep a pair apart, if the given ones do not.
    #[inline(always)]
    fn separate(&self, pair: &Pair, move_a: Vector, move_b: Vector) -> Option<[Vector; 2]> {
        let offset = pair.offset + (move_b - move_a);
        let square = offset.dot(&offset);
        if square >= pair.limit {
            return None;
        }
        let first = &self.seen[pair.a as usize];
        let second = &self.seen[pair.b as usize];
        let distance = square.sqrt();
        let touching = first.radius + second.radius;
        let push = if distance > 1e-4 * touching {
            offset * ((touching - distance) / distance)
        } else {
            let key = self.seed ^ u64::from(pair.a) << 32 ^ u64::from(pair.b);
            at_angle(TAU * scatter(key)) * touching
        };
        let share = if second.stride == 0.0 || second.avoids & first.layers == 0 {
            1.0
        } else if first.stride == 0.0 {
            0.0
        } else {
            // The smaller agent is also the lighter.
            let duty = if self.is_ranked { pair.duty.clamp(0.02, 0.98) } else { 0.5 };
            let mine = duty * second.radius;
            mine / (mine + (1.0 - duty) * first.radius)
        };
        Some([
            within(move_a - push * share, first.stride),
            within(move_b + push * (1.0 - share), second.stride),
        ])
    }
}

#[inline]
fn within(motion: Vector, stride: f32) -> Vector {
    if motion.dot(&motion) > stride * stride { limit(motion, stride) } else { motion }
}
