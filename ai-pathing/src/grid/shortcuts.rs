//! Keeping the heuristic consistent when links are cheaper than the walk between their ends.

use super::goals::Goals;
use super::{Cell, Grid, Moves};

/// With more shortcuts than this, a looser bound that takes constant time is used.
const FEW: usize = 64;

#[derive(Clone, Copy, Debug)]
struct Shortcut {
    entrance: Cell,
    exit: Cell,
    cost: f64,
    /// A lower bound on the cost from the entrance to a goal, by way of this link.
    to_goal: f64,
}

/// What the links of a grid can save on the way to some goals.
#[derive(Debug, Default)]
pub(super) struct Shortcuts {
    useful: Vec<Shortcut>,
    many: Option<Many>,
    moves: Moves,
    floor: f64,
}

#[derive(Clone, Copy, Debug)]
struct Many {
    /// The least `to_goal` of any shortcut.
    least_to_goal: f64,
    /// The least ratio of a shortcut's cost to the bound on the walk between its ends.
    least_ratio: f64,
}

impl Shortcuts {
    /// Finds the shortcuts that lead toward `goals`, whose heuristic so far ignores links.
    pub fn prepare(&mut self, grid: &Grid, goals: &Goals<'_>) {
        self.useful.clear();
        self.many = None;
        self.moves = grid.moves;
        self.floor = goals.floor();
        let mut many = Many { least_to_goal: f64::INFINITY, least_ratio: 1.0 };
        for hop in grid.links.hops() {
            let walk = self.walk(hop.from, hop.to);
            if hop.cost >= walk {
                continue;
            }
            let to_goal = hop.cost + goals.estimate(hop.to);
            many.least_to_goal = many.least_to_goal.min(to_goal);
            many.least_ratio = many.least_ratio.min(hop.cost / walk);
            if self.useful.len() <= FEW {
                let shortcut =
                    Shortcut { entrance: hop.from, exit: hop.to, cost: hop.cost, to_goal };
                self.useful.push(shortcut);
            }
        }
        if self.useful.len() > FEW {
            self.many = Some(many);
            return;
        }
        self.chain();
        self.useful.retain(|shortcut| shortcut.to_goal < goals.estimate(shortcut.entrance));
    }

    /// Lowers each `to_goal` to allow for taking several shortcuts, by Dijkstra's algorithm.
    fn chain(&mut self) {
        for settled in 0..self.useful.len() {
            let by_cost =
                |&a: &usize, &b: &usize| self.useful[a].to_goal.total_cmp(&self.useful[b].to_goal);
            let cheapest = (settled..self.useful.len()).min_by(by_cost).unwrap_or(settled);
            self.useful.swap(settled, cheapest);
            let next = self.useful[settled];
            for index in settled + 1..self.useful.len() {
                let Shortcut { exit, cost, to_goal, .. } = self.useful[index];
                let chained = cost + self.walk(exit, next.entrance) + next.to_goal;
                self.useful[index].to_goal = to_goal.min(chained);
            }
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.useful.is_empty()
    }

    /// The heuristic at `cell`, given what it would be with no links.
    #[inline(never)]
    pub fn lower(&self, cell: Cell, walking: f64) -> f64 {
        if let Some(Many { least_to_goal, least_ratio }) = self.many {
            return walking.min(least_to_goal).max(walking * least_ratio);
        }
        let through = |shortcut: &Shortcut| self.walk(cell, shortcut.entrance) + shortcut.to_goal;
        self.useful.iter().map(through).fold(walking, f64::min)
    }

    #[inline]
    fn walk(&self, from: Cell, to: Cell) -> f64 {
        self.floor * self.moves.distance(from, to)
    }
}
