//! The local search with which a GA for tours begins.
//!
//! A population of long tours improves far more slowly than one tour does, so the GA first descends
//! from a single tour by 2-opt and Or-opt moves. It sees no distances, only each tour's score. But
//! towns that are neighbours in the tour, or lately were, are probably close, so a short random walk
//! along those edges finds a town worth connecting to. A generation tries many such moves on one
//! tour, and all that shortened it are made together.

use rand::Rng;

use crate::cost::Cost;
use crate::draw;

/// How many earlier neighbours are remembered for each town.
const REMEMBERED: usize = 4;
/// The longest segment that an Or-opt move carries.
const LONGEST_SEGMENT: u32 = 3;

/// Where the local search stands.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum LocalSearch {
    /// The first generation is not scored yet.
    Waiting,
    Descending(Descent),
    /// It is at a local optimum, and the generation under way is a new random population.
    Reseeding,
    /// The GA has taken over.
    Finished,
}

/// A change that makes `town` a neighbour of `target`, and parts each from one old neighbour.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Move {
    town: u32,
    town_leaves: u32,
    target: u32,
    target_leaves: u32,
    /// 0 for a reversal (2-opt), or else how many towns from `town` on are moved (Or-opt).
    segment: u32,
}

impl Move {
    /// Changes `tour`, whose towns are at `positions`, and says whether the move was possible.
    fn apply(self, tour: &mut [u32], positions: &[usize]) -> bool {
        let count = tour.len();
        // An edge is known by its earlier position. The flag says whether `from` is at that end.
        let edge = |from: u32, to: u32| {
            let [from, to] = [from, to].map(|town| positions[town as usize]);
            let forward = (from + 1) % count == to;
            (forward || (to + 1) % count == from)
                .then_some((if forward { from } else { to }, forward))
        };
        let Some(((cut, forward), (gap, target_first))) =
            edge(self.town, self.town_leaves).zip(edge(self.target, self.target_leaves))
        else {
            return false;
        };
        if self.segment == 0 {
            let possible = forward == target_first && (2..count - 1).contains(&cut.abs_diff(gap));
            if possible {
                tour[cut.min(gap) + 1..=cut.max(gap)].reverse();
            }
            return possible;
        }
        let length = self.segment as usize;
        let at = positions[self.town as usize];
        let Some(start) = (if forward { (at + 1).checked_sub(length) } else { Some(at) }) else {
            return false;
        };
        let end = start + length;
        if end > count || (start..end).contains(&gap) || (gap + 1) % count == start {
            return false;
        }
        // The town must come first in the segment if the target comes before the gap.
        if forward == target_first {
            tour[start..end].reverse();
        }
        if gap > start {
            tour[start..=gap].rotate_left(length);
        } else {
            tour[gap + 1..end].rotate_right(length);
        }
        true
    }
}

/// The descent from one tour.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Descent {
    /// The first candidate of the generation under way. Each of the others is one move from it.
    tour: Vec<u32>,
    moves: Vec<Move>,
    /// Each town's earlier neighbours, the latest first.
    former: Vec<[u32; REMEMBERED]>,
    /// Evaluations since the best score improved.
    idle: u64,
    #[cfg_attr(feature = "serde", serde(skip))]
    positions: Vec<usize>,
}

impl Descent {
    /// The fewest towns and members that a descent works with.
    pub const SMALLEST: usize = 8;

    pub fn new(tour: &[u32]) -> Self {
        let former = (0..tour.len() as u32).map(|town| [town; REMEMBERED]).collect();
        Self { tour: tour.to_vec(), moves: Vec::new(), former, idle: 0, positions: Vec::new() }
    }

    /// Whether it has tried about as many moves in vain as the tour has.
    pub fn is_stuck(&self) -> bool {
        self.idle > (self.tour.len() as u64).pow(2)
    }

    fn locate_towns(&mut self) {
        self.positions.resize(self.tour.len(), 0);
        for (position, &town) in self.tour.iter().enumerate() {
            self.positions[town as usize] = position;
        }
    }

    fn neighbour(&self, town: u32, forward: bool) -> u32 {
        let step = if forward { 1 } else { self.tour.len() - 1 };
        self.tour[(self.positions[town as usize] + step) % self.tour.len()]
    }

    fn draw_move(&self, rng: &mut impl Rng) -> Move {
        let town = draw::below(self.tour.len(), rng) as u32;
        let mut target = town;
        // Targets from all the towns keep every move within reach, and are what helps at first.
        if draw::chance(0.4, rng) {
            target = draw::below(self.tour.len(), rng) as u32;
        } else {
            for _ in 0..=draw::several(None, rng) {
                target = match draw::below(REMEMBERED + 4, rng) {
                    age @ ..REMEMBERED => self.former[target as usize][age],
                    other => self.neighbour(target, other % 2 == 0),
                };
            }
        }
        let forward = draw::chance(0.5, rng);
        let reversal = draw::chance(0.5, rng);
        let side = if reversal { forward } else { draw::chance(0.5, rng) };
        Move {
            town,
            town_leaves: self.neighbour(town, forward),
            target,
            target_leaves: self.neighbour(target, side),
            segment: if reversal { 0 } else { draw::several(None, rng).min(LONGEST_SEGMENT) },
        }
    }

    /// Overwrites the tours of a generation.
    pub fn propose<'a>(&mut self, batch: impl Iterator<Item = &'a mut [u32]>, rng: &mut impl Rng) {
        self.locate_towns();
        self.moves.clear();
        for (slot, child) in batch.enumerate() {
            child.copy_from_slice(&self.tour);
            // With `SMALLEST` towns or more, most moves to a random target are possible.
            while self.moves.len() < slot {
                let drawn = self.draw_move(rng);
                if drawn.apply(child, &self.positions) {
                    self.moves.push(drawn);
                }
            }
        }
    }

    /// Takes a generation's costs, and the best tour before that generation with its cost.
    pub fn learn(&mut self, costs: &[Cost], best_tour: &[u32], best_cost: Cost) {
        let least = costs.iter().copied().min().unwrap_or(Cost::FAILED);
        self.idle =
            if least < best_cost { 0 } else { self.idle.saturating_add(costs.len() as u64) };
        if least > best_cost {
            // The score is not a plain sum of edges, and the last moves did not add up.
            return self.tour.copy_from_slice(best_tour);
        }
        let mut ranked = Vec::from_iter(costs[1..].iter().zip(&self.moves).map(|(c, m)| (*c, *m)));
        ranked.retain(|&(cost, _)| cost <= costs[0]);
        ranked.sort_by_key(|&(cost, _)| cost);
        self.locate_towns();
        for (rank, (cost, chosen)) in ranked.into_iter().enumerate() {
            // A move that changes nothing is made only alone, to drift across a plateau.
            if (rank == 0 || cost < costs[0]) && chosen.apply(&mut self.tour, &self.positions) {
                self.remember(chosen.town, chosen.town_leaves);
                self.remember(chosen.target, chosen.target_leaves);
                self.locate_towns();
            }
        }
    }

    fn remember(&mut self, a: u32, b: u32) {
        for (town, other) in [(a, b), (b, a)] {
            let former = &mut self.former[town as usize];
            if !former.contains(&other) {
                former.rotate_right(1);
                former[0] = other;
            }
        }
    }

    /// Whether this fits a generation of `batch` tours of `towns`.
    pub fn is_sound(&self, towns: usize, batch: usize) -> bool {
        let in_moves =
            self.moves.iter().flat_map(|m| [m.town, m.town_leaves, m.target, m.target_leaves]);
        let mut named = in_moves.chain(self.former.as_flattened().iter().copied());
        towns >= Self::SMALLEST
            && [self.tour.len(), self.former.len()] == [towns; 2]
            && crate::crossover::places(&self.tour).is_some()
            && self.moves.len() + 1 == batch
            && self.moves.iter().all(|chosen| chosen.segment <= LONGEST_SEGMENT)
            && named.all(|town| (town as usize) < towns)
    }
}
