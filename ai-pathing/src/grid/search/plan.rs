//! Planning a query: checking its endpoints, choosing its targets, and picking an algorithm.

use super::{Method, Query, Search};
use crate::frontier::{Closest, Frontier};
use crate::grid::goals::{self, FEW_GOALS};
use crate::grid::hierarchy::{CLUSTER_SIZE, Layout};
use crate::grid::regions::NearestCells;
use crate::grid::{Area, Cell, Footprint, Grid, Moves, jps};
use crate::{Explanation, Technique};

/// The radii, in cells, that are scanned in turn for substitutes for a blocked goal when the
/// regions cannot supply them.
const SUBSTITUTE_RADII: [i32; 3] = [2, 8, 24];

/// A detour to a portal is a large share of a short path. So a target within this many cells first
/// gets a *trial*: an exact search, which gives way to the hierarchy after `TRIAL_BUDGET`.
const TRIAL_RANGE: i32 = 2 * CLUSTER_SIZE;
const TRIAL_BUDGET: u32 = 1500;

/// Which algorithm a plan uses, named by the reason for choosing it.
///
/// The names and their order are part of the save format. Those after `Index` came with version 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Reason {
    /// No search: the endpoints decide the outcome.
    Ends,
    /// No search: the endpoints are in different regions.
    Regions,
    /// No search: a path with one bend is clear.
    #[cfg_attr(feature = "serde", serde(rename = "ClearWay"))]
    DirectPath,
    /// Jump point search.
    #[cfg_attr(feature = "serde", serde(rename = "PlainGround"))]
    UniformCost,
    /// A*, as for the five reasons that follow. [`Plan::explain`] describes each.
    Asked,
    Costs,
    MoveRule,
    WideUnit,
    ManyGoals,
    Nearest,
    /// Hub labels.
    Index,
    /// Weighted jump point search.
    Terrain,
    /// A* with no pruning, after an edit invalidated a faster search.
    Edited,
    /// HPA*.
    Hierarchy,
}

/// The algorithms that a new plan may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Attempt {
    /// A short exact search if that is likely to finish, and otherwise the hierarchy.
    Trial,
    Hierarchy,
    /// The fastest exact search.
    Exact,
    /// A*, so that every reachable cell becomes a node.
    NoJumps,
    /// A* with no pruning, so that no edit can leave the search incomplete.
    NoPruning,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum State {
    Searching,
    /// The path ends at the plan's `closest` node.
    Arrived,
    /// The path goes to the only target, with this one bend.
    Direct(Cell),
    Unreachable,
    StartBlocked,
    GoalBlocked,
    StartOutside,
    GoalOutside,
    BadCost(Cell),
}

/// How a query is being answered on one grid, and how far it has come.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Plan {
    /// The grid's size, move rule and fingerprint at the last slice.
    pub size: [u32; 2],
    pub moves: Moves,
    pub fingerprint: u64,
    pub extra_costs: bool,
    /// Whether the grid has changed since the plan was made.
    pub edited: bool,
    pub reason: Reason,
    pub state: State,
    /// The budget spent.
    pub expanded: u32,
    pub closest: Closest,
    /// Saved separately, because version 1 did not have it.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub progress: Progress,
}

/// The part of a plan that matters only while it is searching.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Progress {
    /// Whether canonical A* has pruned any neighbours.
    pub pruned: bool,
    /// Whether the query has already restarted once because its path became more expensive.
    #[cfg_attr(feature = "serde", serde(rename = "repriced"))]
    pub restarted_for_cost: bool,
    /// Whether this is a trial, which gives way to the hierarchy if it takes long.
    pub on_trial: bool,
    /// Whether the targets were chosen by an exhaustive search of everything that is reachable.
    #[cfg_attr(feature = "serde", serde(rename = "flooded"))]
    pub retargeted: bool,
    /// What the last node cost beyond the budget, which the next slice pays.
    pub debt: u32,
}

impl Plan {
    /// The number of node numbers. A hierarchical search numbers cells by its [`Layout`], and every
    /// other search row by row.
    pub fn node_count(&self) -> usize {
        match self.layout() {
            Some(layout) => layout.node_count(),
            None => self.size[0] as usize * self.size[1] as usize,
        }
    }

    pub fn node(&self, cell: Cell) -> u32 {
        match self.layout() {
            Some(layout) => layout.node(cell),
            None => cell.y as u32 * self.size[0] + cell.x as u32,
        }
    }

    pub fn cell(&self, node: u32) -> Cell {
        match self.layout() {
            Some(layout) => layout.cell(node),
            None => Cell::new((node % self.size[0]) as i32, (node / self.size[0]) as i32),
        }
    }

    fn layout(&self) -> Option<Layout> {
        (self.reason == Reason::Hierarchy).then(|| Layout::new(self.size[0], self.size[1]))
    }

    /// The budget that is left before a trial gives way to the hierarchy.
    pub fn trial_budget_left(&self) -> u32 {
        if self.progress.on_trial { TRIAL_BUDGET.saturating_sub(self.expanded) } else { u32::MAX }
    }

    /// Whether the plan was made for a grid of this shape, and for the same kind of `run` call.
    pub fn is_for(&self, grid: &Grid, extra_costs: bool, has_hierarchy: bool) -> bool {
        self.size == [grid.width as u32, grid.height as u32]
            && self.moves == grid.moves
            && self.extra_costs == extra_costs
            && self.reason != Reason::Index
            && (self.reason != Reason::Hierarchy || has_hierarchy)
    }

    pub fn uses_jumps(&self) -> bool {
        matches!(self.reason, Reason::UniformCost | Reason::Terrain)
    }

    /// The cell at which the path ends.
    pub fn end(&self) -> Cell {
        self.cell(self.closest.node())
    }

    /// Makes an expanded node the closest if it is nearer to a goal, or equally near and cheaper.
    #[inline]
    pub fn update_closest(&mut self, frontier: &Frontier, distance: f64, node: u32) {
        let best = self.closest.node();
        let best_bits = self.closest.distance_bits();
        let is_cheaper = || (frontier.cost(node), node) < (frontier.cost(best), best);
        if distance.to_bits() <= best_bits && (distance.to_bits() < best_bits || is_cheaper()) {
            self.closest = Closest::new(distance, node);
        }
    }

    pub fn explain(&self) -> Explanation {
        let (technique, reason) = match self.reason {
            Reason::Ends => (
                Technique::Inspection,
                "the start or the goal is blocked or off the map, or they are the same cell",
            ),
            Reason::Regions => (Technique::Inspection, "the ends are in different regions"),
            Reason::DirectPath => (Technique::Inspection, "the direct path is clear"),
            Reason::UniformCost => (Technique::JumpPoints, "all cells cost the same"),
            Reason::Terrain => (Technique::JumpPoints, "it can jump across uniform terrain"),
            Reason::Hierarchy => (Technique::Hierarchy, "the path is long"),
            Reason::Edited => (Technique::AStar, "edits invalidated a faster search"),
            Reason::Index => (Technique::Index, "the index was built for this grid"),
            Reason::Asked => (Technique::AStar, "it was requested"),
            Reason::Costs => (Technique::AStar, "the query has extra costs"),
            Reason::MoveRule => (Technique::AStar, "jumps need the default move rule"),
            Reason::WideUnit => (Technique::AStar, "the unit is wider than a cell"),
            Reason::ManyGoals => (Technique::AStar, "there are several goals"),
            Reason::Nearest => (Technique::AStar, "any reachable cell may be the nearest"),
        };
        Explanation { technique, reason, expanded: self.expanded }
    }
}

/// What planning decided. Any state but `Searching` means that no search is needed.
pub(super) struct Decision {
    reason: Reason,
    state: State,
}

impl Query {
    /// Whether a goal is not ruled out by the walls at it or by the regions.
    #[inline]
    pub(super) fn may_reach(&self, grid: &Grid, goal: Cell) -> bool {
        grid.footprint(self.settings.size).fits(goal)
            && grid.reaches(self.start, goal) != Some(false)
    }
}

impl Search {
    /// Starts the query from the beginning on `grid`.
    pub(super) fn make_plan(&mut self, grid: &Grid, extra_costs: bool, attempt: Attempt) -> Plan {
        self.frontier.clear();
        self.watcher.clear();
        self.pending_snapshot = None;
        self.loaded = false;
        let Decision { reason, state } = match self.choose_targets(grid) {
            Ok(()) => self.choose_algorithm(grid, extra_costs, attempt),
            Err(decision) => decision,
        };
        let mut plan = Plan {
            size: [grid.width as u32, grid.height as u32],
            moves: grid.moves,
            fingerprint: grid.fingerprint(),
            extra_costs,
            edited: false,
            reason,
            state,
            expanded: 0,
            closest: Closest::unmeasured(0),
            progress: Progress::default(),
        };
        if state == State::Searching {
            let start = self.query.start;
            let is_near = |&target: &Cell| (target - start).abs().max() <= TRIAL_RANGE;
            // On a uniform-cost grid, jumps usually beat the hierarchy at any distance.
            let may_be_quick = reason == Reason::UniformCost || self.targets.iter().any(is_near);
            plan.progress.on_trial = attempt == Attempt::Trial && may_be_quick;
            if matches!(attempt, Attempt::Trial | Attempt::Hierarchy) && !plan.progress.on_trial {
                plan.reason = Reason::Hierarchy;
            }
            self.open_start(&mut plan, grid);
        }
        plan
    }

    /// Makes the start the only node.
    pub(super) fn open_start(&mut self, plan: &mut Plan, grid: &Grid) {
        let start = plan.node(self.query.start);
        plan.closest = Closest::unmeasured(start);
        self.prepare_frontier(plan, grid);
        self.frontier.push(start, start, 0.0, 0.0);
    }

    /// Empties the frontier, and sizes it for a plan.
    pub(super) fn prepare_frontier(&mut self, plan: &Plan, grid: &Grid) {
        self.frontier.clear();
        self.frontier.reserve(plan.node_count());
        // An edge raises `f` by up to twice its cost. Edges cost more on mixed terrain, and most
        // across a cluster.
        let span_in_cells = match plan.reason {
            Reason::Hierarchy => f64::from(4 * CLUSTER_SIZE),
            _ if grid.costs.is_uniform() => 4.0,
            _ => 32.0,
        };
        self.frontier.set_bucket_span(span_in_cells * f64::from(grid.costs.lower_bound()));
    }

    /// Fills `targets`, or returns the outcome if the endpoints alone decide it.
    ///
    /// With `or_nearest` the targets may be left empty. The search then expands every reachable
    /// cell.
    pub(super) fn choose_targets(&mut self, grid: &Grid) -> Result<(), Decision> {
        let Query { start, settings, .. } = self.query;
        let unit = grid.footprint(settings.size);
        let decided_by_ends = |state: State| Err(Decision { reason: Reason::Ends, state });
        self.targets.clear();
        if !unit.fits(start) {
            return decided_by_ends(if grid.contains(start) {
                State::StartBlocked
            } else {
                State::StartOutside
            });
        }
        if self.query.goals.contains(&start) {
            self.targets.push(start);
            return decided_by_ends(State::Direct(start));
        }
        let usable = self.query.goals.iter().filter(|&&goal| self.query.may_reach(grid, goal));
        self.targets.extend(usable);
        if self.targets.is_empty() && settings.or_nearest {
            self.choose_substitutes(unit);
        }
        goals::sort(&mut self.targets);
        self.targets.dedup();

        let goals = &self.query.goals;
        if goals.is_empty() {
            decided_by_ends(State::Unreachable)
        } else if !self.targets.is_empty() || settings.or_nearest {
            Ok(())
        } else if goals.iter().any(|&goal| unit.fits(goal)) {
            Err(Decision { reason: Reason::Regions, state: State::Unreachable })
        } else if goals.iter().any(|&goal| grid.contains(goal)) {
            decided_by_ends(State::GoalBlocked)
        } else {
            decided_by_ends(State::GoalOutside)
        }
    }

    /// Fills `targets` with the cells that tie for being nearest to a goal, among those that may be
    /// reachable. If none turns out to be, the search will have expanded every cell that is, and so
    /// still finds the nearest.
    fn choose_substitutes(&mut self, unit: Footprint<'_>) {
        let Self { query, targets, .. } = self;
        let grid = unit.grid;
        let mut nearest = NearestCells::new(targets);
        if unit.size == 1 && grid.regions_are_fresh() {
            for &goal in &query.goals {
                grid.offer_reachable(query.start, goal, &mut nearest);
            }
            return;
        }
        for radius in SUBSTITUTE_RADII {
            // Only cells within the radius count, since the square contains all of those.
            nearest.squared_distance = f64::from(radius * radius);
            for &goal in &query.goals {
                let square = Area::spanning(goal, goal).grown(radius).clipped_to(grid);
                for cell in square.cells().filter(|&cell| query.may_reach(grid, cell)) {
                    nearest.offer(cell, goal);
                }
            }
            if !nearest.cells.is_empty() {
                return;
            }
        }
    }

    /// Picks the fastest exact algorithm that applies.
    fn choose_algorithm(&self, grid: &Grid, extra_costs: bool, attempt: Attempt) -> Decision {
        let Query { start, ref goals, settings } = self.query;
        let is_uniform = grid.costs.is_uniform() && grid.links.is_empty();
        let are_substitutes = || !goals.contains(&self.targets[0]);
        let reason = if attempt == Attempt::NoPruning {
            Reason::Edited
        } else if settings.method == Method::AStar {
            Reason::Asked
        } else if extra_costs {
            Reason::Costs
        } else if grid.moves != Moves::Eight {
            Reason::MoveRule
        } else if settings.size > 1 {
            Reason::WideUnit
        } else if attempt == Attempt::NoJumps || self.targets.is_empty() {
            Reason::Nearest
        } else if is_uniform && let [goal] = self.targets[..] {
            if let Some(bend) = jps::direct_path(grid, start, goal) {
                return Decision { reason: Reason::DirectPath, state: State::Direct(bend) };
            }
            Reason::UniformCost
        } else if self.targets.len() <= FEW_GOALS && (!is_uniform || are_substitutes()) {
            Reason::Terrain
        } else {
            Reason::ManyGoals
        };
        Decision { reason, state: State::Searching }
    }
}
