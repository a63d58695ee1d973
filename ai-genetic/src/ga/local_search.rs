//! The local search that a GA for tours runs first: hill climbing by 2-opt (Croes, 1958) and Or-opt
//! (Or, 1976) moves.
//!
//! A population of long tours improves far more slowly than a single tour, so the GA first takes
//! one tour to a local optimum. It cannot see distances, only each tour's fitness. But cities that
//! are adjacent in the tour, or recently were, are probably close, so a short random walk along
//! those edges finds a good candidate for a new edge. Each generation tries many moves on the same
//! tour, and all the improving ones are applied together.

use rand::Rng;

use crate::cost::Cost;
use crate::draw;

/// The number of former neighbours that are remembered for each city.
const REMEMBERED: usize = 4;
/// The maximum number of cities that an Or-opt move relocates.
const LONGEST_SEGMENT: u32 = 3;

/// The phase of the local search.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum LocalSearch {
    /// The first generation has not been evaluated yet.
    Waiting,
    Descending(Descent),
    /// The tour is at a local optimum, and the current generation is a new random population.
    Reseeding,
    /// The GA has taken over.
    Finished,
}

/// A move that adds an edge from `town` to `target`, and removes the edge from each to one old
/// neighbour. The field names are part of the save format.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Move {
    town: u32,
    town_leaves: u32,
    target: u32,
    target_leaves: u32,
    /// 0 for a reversal (2-opt), or else the number of cities that are relocated, starting at
    /// `town` (Or-opt).
    segment: u32,
}

impl Move {
    /// Applies the move to `tour`, given each city's position, and returns whether the move was
    /// valid.
    fn apply(self, tour: &mut [u32], positions: &[usize]) -> bool {
        let count = tour.len();
        // An edge is identified by its earlier position. The flag says whether `from` is at that
        // end.
        let edge = |from: u32, to: u32| {
            let [from, to] = [from, to].map(|town| positions[town as usize]);
            let forward = (from + 1) % count == to;
            (forward || (to + 1) % count == from)
                .then_some((if forward { from } else { to }, forward))
        };
        let Some((cut, forward)) = edge(self.town, self.town_leaves) else { return false };
        let Some((gap, target_first)) = edge(self.target, self.target_leaves) else { return false };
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
        // The city must come first in the segment if the target comes before the gap.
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

/// The state of hill climbing on one tour.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Descent {
    /// The first candidate of the current generation. Each of the others differs from it by one
    /// move.
    tour: Vec<u32>,
    moves: Vec<Move>,
    /// Each city's former neighbours, most recent first.
    former: Vec<[u32; REMEMBERED]>,
    /// Evaluations since the best score improved.
    idle: u64,
    #[cfg_attr(feature = "serde", serde(skip))]
    positions: Vec<usize>,
}

impl Descent {
    /// The minimum number of cities, and the minimum population, for the local search.
    pub const SMALLEST: usize = 8;

    pub fn new(tour: &[u32]) -> Self {
        let former = (0..tour.len() as u32).map(|town| [town; REMEMBERED]).collect();
        Self { tour: tour.to_vec(), moves: Vec::new(), former, idle: 0, positions: Vec::new() }
    }

    /// Whether about as many moves have failed as the tour has, which indicates a local optimum.
    pub fn is_stuck(&self) -> bool {
        self.idle > (self.tour.len() as u64).pow(2)
    }

    fn update_positions(&mut self) {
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
        // Uniformly random targets keep every move reachable, and work best while the tour is poor.
        if draw::chance(0.4, rng) {
            target = draw::below(self.tour.len(), rng) as u32;
        } else {
            for _ in 0..=draw::mutation_count(None, rng) {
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
            segment: if reversal {
                0
            } else {
                draw::mutation_count(None, rng).min(LONGEST_SEGMENT)
            },
        }
    }

    /// Overwrites the tours of a generation.
    pub fn propose<'a>(&mut self, batch: impl Iterator<Item = &'a mut [u32]>, rng: &mut impl Rng) {
        self.update_positions();
        self.moves.clear();
        for (slot, child) in batch.enumerate() {
            child.copy_from_slice(&self.tour);
            // This terminates: with at least `SMALLEST` cities, most moves to a random target are
            // valid.
            while self.moves.len() < slot {
                let drawn = self.draw_move(rng);
                if drawn.apply(child, &self.positions) {
                    self.moves.push(drawn);
                }
            }
        }
    }

    /// Applies the improving moves of a generation. `best_tour` and `best_cost` are from before
    /// that generation.
    pub fn learn(&mut self, costs: &[Cost], best_tour: &[u32], best_cost: Cost) {
        let min_cost = costs.iter().copied().min().unwrap_or(Cost::FAILED);
        self.idle =
            if min_cost < best_cost { 0 } else { self.idle.saturating_add(costs.len() as u64) };
        if min_cost > best_cost {
            // The fitness is not a plain sum of edges, so the last moves made it worse in
            // combination.
            return self.tour.copy_from_slice(best_tour);
        }
        let mut ranked = Vec::from_iter(costs[1..].iter().zip(&self.moves).map(|(c, m)| (*c, *m)));
        ranked.retain(|&(cost, _)| cost <= costs[0]);
        ranked.sort_by_key(|&(cost, _)| cost);
        self.update_positions();
        for (rank, (cost, chosen)) in ranked.into_iter().enumerate() {
            // A neutral move is applied only on its own, to drift across a plateau.
            if (rank == 0 || cost < costs[0]) && chosen.apply(&mut self.tour, &self.positions) {
                self.remember(chosen.town, chosen.town_leaves);
                self.remember(chosen.target, chosen.target_leaves);
                self.update_positions();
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

    /// Whether this state is consistent with a generation of `batch` tours of `cities` cities.
    pub fn is_consistent(&self, cities: usize, batch: usize) -> bool {
        let in_moves =
            self.moves.iter().flat_map(|m| [m.town, m.town_leaves, m.target, m.target_leaves]);
        let mut named = in_moves.chain(self.former.as_flattened().iter().copied());
        cities >= Self::SMALLEST
            && [self.tour.len(), self.former.len()] == [cities; 2]
            && crate::crossover::positions(&self.tour).is_some()
            && self.moves.len() + 1 == batch
            && self.moves.iter().all(|chosen| chosen.segment <= LONGEST_SEGMENT)
            && named.all(|town| (town as usize) < cities)
    }
}
