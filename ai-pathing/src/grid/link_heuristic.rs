//! A heuristic that stays consistent when links are cheaper than the distance between their ends.
//!
//! Such a link is a *shortcut*. A path either walks to a goal, or first walks to some shortcut's
//! entrance. The heuristic is the least of those options, with all walls ignored.

use super::goals::Goals;
use super::{Cell, Grid, Moves};

/// With more shortcuts than this, a weaker bound that takes constant time is used.
const FEW_SHORTCUTS: usize = 64;

#[derive(Clone, Copy, Debug)]
struct Shortcut {
    entrance: Cell,
    exit: Cell,
    cost: f64,
    /// A lower bound on the cost from the entrance to a goal, through this link.
    to_goal: f64,
}

/// The shortcuts that can help to reach one set of goals.
#[derive(Debug, Default)]
pub(super) struct LinkHeuristic {
    useful: Vec<Shortcut>,
    many: Option<Many>,
    moves: Moves,
    min_cost: f64,
}

/// The constant-time bound for a grid with many shortcuts.
#[derive(Clone, Copy, Debug)]
struct Many {
    /// The least `to_goal` of any shortcut.
    least_to_goal: f64,
    /// The least ratio of a shortcut's cost to the heuristic distance between its ends.
    least_ratio: f64,
}

impl LinkHeuristic {
    /// Finds the shortcuts that lead toward `goals`, whose heuristic so far ignores links.
    pub fn prepare(&mut self, grid: &Grid, goals: &Goals<'_>) {
        self.useful.clear();
        self.many = None;
        self.moves = grid.moves;
        self.min_cost = goals.min_cost();
        let mut many = Many { least_to_goal: f64::INFINITY, least_ratio: 1.0 };
        for edge in grid.links.edges() {
            let walk = self.walk(edge.from, edge.to);
            if edge.cost >= walk {
                continue;
            }
            let to_goal = edge.cost + goals.heuristic(edge.to);
            many.least_to_goal = many.least_to_goal.min(to_goal);
            many.least_ratio = many.least_ratio.min(edge.cost / walk);
            if self.useful.len() <= FEW_SHORTCUTS {
                let shortcut =
                    Shortcut { entrance: edge.from, exit: edge.to, cost: edge.cost, to_goal };
                self.useful.push(shortcut);
            }
        }
        if self.useful.len() > FEW_SHORTCUTS {
            self.many = Some(many);
            return;
        }
        self.chain();
        self.useful.retain(|shortcut| shortcut.to_goal < goals.heuristic(shortcut.entrance));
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

    /// The heuristic at `cell`, given its value without links.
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
        self.min_cost * self.moves.distance(from, to)
    }
}
