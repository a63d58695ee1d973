//! Deciding how a query will be answered, and answering at once where no search is needed.

use super::{Method, Query, Search};
use crate::frontier::Frontier;
use crate::grid::goals::{self, FEW, squared_gap};
use crate::grid::hierarchy::{CLUSTER, Layout};
use crate::grid::regions::Nearest;
use crate::grid::{Area, Cell, Footprint, Grid, Moves, jps};
use crate::{Explanation, Technique};

/// How far from a blocked goal, in cells, stand-ins are looked for when the regions cannot name them.
const STAND_IN_RANGE: i32 = 24;

/// A detour to a portal is a large part of a short trip. So a target within this many cells is first
/// looked for exactly, for at most this many nodes.
const TRIAL_RANGE: i32 = 2 * CLUSTER;
const TRIAL_NODES: u32 = 1500;

/// Why the search is being done as it is. Those after `Index` came with version 2 of the save.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Reason {
    Ends,
    Regions,
    ClearWay,
    PlainGround,
    Asked,
    Costs,
    MoveRule,
    WideUnit,
    ManyGoals,
    Nearest,
    Index,
    Terrain,
    Edited,
    Hierarchy,
}

/// What a new plan may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Attempt {
    /// A short exact search if that may be enough, and otherwise or after that the hierarchy.
    Trial,
    Hierarchy,
    Exact,
    /// Every reachable cell must become a node.
    NoJumps,
    /// Every step must be tried, so that no edit can leave the search incomplete.
    Thorough,
}

/// How far the search has come.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum State {
    Searching,
    /// It ends at the plan's `closest` node.
    Arrived,
    /// It walks to the only target with this one bend.
    Direct(Cell),
    Unreachable,
    StartBlocked,
    GoalBlocked,
    StartOutside,
    GoalOutside,
    BadCost(Cell),
}

/// A query's dealings with one grid.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Plan {
    pub size: [u32; 2],
    pub moves: Moves,
    pub fingerprint: u64,
    pub extra_costs: bool,
    /// Whether the grid has been seen to change since the plan was made.
    pub edited: bool,
    pub reason: Reason,
    pub state: State,
    pub expanded: u32,
    /// The expanded node that is nearest to a goal, after the bits of its distance.
    pub closest: (u64, u32),
    /// Saved apart, as version 1 did not have it.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub progress: Progress,
}

/// What a plan must remember while it is searching.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Progress {
    /// Whether it has skipped steps that other nodes were trusted to take.
    pub pruned: bool,
    /// Whether the query has started over once already because its path became more expensive.
    pub repriced: bool,
    /// Whether it gives way to the hierarchy if it takes long.
    pub on_trial: bool,
    /// Whether its targets were chosen by a search of everything that can be reached.
    pub flooded: bool,
    /// What its last node took beyond the budget, which the next slice pays for.
    pub debt: u32,
}

impl Plan {
    /// The number of nodes that its search can have.
    pub fn node_count(&self) -> usize {
        self.layout().map_or(self.size[0] as usize * self.size[1] as usize, |l| l.node_count())
    }

    pub fn node(&self, cell: Cell) -> u32 {
        self.layout().map_or(cell.y as u32 * self.size[0] + cell.x as u32, |l| l.node(cell))
    }

    pub fn cell(&self, node: u32) -> Cell {
        let width = self.size[0];
        let in_rows = || Cell::new((node % width) as i32, (node / width) as i32);
        self.layout().map_or_else(in_rows, |layout| layout.cell(node))
    }

    fn layout(&self) -> Option<Layout> {
        (self.reason == Reason::Hierarchy).then(|| Layout::new(self.size[0], self.size[1]))
    }

    /// The nodes that it may still expand before it gives way to the hierarchy.
    pub fn trial_left(&self) -> u32 {
        if self.progress.on_trial { TRIAL_NODES.saturating_sub(self.expanded) } else { u32::MAX }
    }

    /// Whether it was made for a grid of this shape, and for this way of running the search.
    pub fn is_for(&self, grid: &Grid, extra_costs: bool, has_hierarchy: bool) -> bool {
        (self.size, self.moves) == ([grid.width as u32, grid.height as u32], grid.moves)
            && self.extra_costs == extra_costs
            && self.reason != Reason::Index
            && (self.reason != Reason::Hierarchy || has_hierarchy)
    }

    pub fn jumps(&self) -> bool {
        matches!(self.reason, Reason::PlainGround | Reason::Terrain)
    }

    /// The cell at which the path ends.
    pub fn end(&self) -> Cell {
        self.cell(self.closest.1)
    }

    /// Takes an expanded node as the closest if it is nearer to a goal, or as near and cheaper.
    #[inline]
    pub fn offer_closest(&mut self, frontier: &Frontier, gap: f64, node: u32) {
        let (best_gap, best) = self.closest;
        let is_cheaper = || (frontier.cost(node), node) < (frontier.cost(best), best);
        if gap.to_bits() <= best_gap && (gap.to_bits() < best_gap || is_cheaper()) {
            self.closest = (gap.to_bits(), node);
        }
    }

    pub fn explain(&self) -> Explanation {
        let (technique, reason) = match self.reason {
            Reason::Ends => (Technique::Inspection, "the start or the goal settles it"),
            Reason::Regions => (Technique::Inspection, "the ends are in different regions"),
            Reason::ClearWay => (Technique::Inspection, "the direct way is clear"),
            Reason::PlainGround => (Technique::JumpPoints, "all ground costs the same"),
            Reason::Terrain => {
                (Technique::JumpPoints, "it can jump wherever the ground is uniform")
            }
            Reason::Hierarchy => (Technique::Hierarchy, "the trip is a long one"),
            Reason::Edited => (Technique::AStar, "edits upset a quicker search"),
            Reason::Index => (Technique::Index, "it was built for this very grid"),
            Reason::Asked => (Technique::AStar, "it was asked for"),
            Reason::Costs => (Technique::AStar, "any cell may have a cost of its own"),
            Reason::MoveRule => (Technique::AStar, "jumps need the default move rule"),
            Reason::WideUnit => (Technique::AStar, "the unit is wider than a cell"),
            Reason::ManyGoals => (Technique::AStar, "there are several goals"),
            Reason::Nearest => (Technique::AStar, "any reachable cell may be the nearest"),
        };
        Explanation { technique, reason, expanded: self.expanded }
    }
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
    /// Starts the query afresh on `grid`.
    pub(super) fn make_plan(&mut self, grid: &Grid, extra_costs: bool, attempt: Attempt) -> Plan {
        self.frontier.clear();
        self.watcher.clear();
        self.parked = None;
        self.loaded = false;
        let (reason, state) = match self.choose_targets(grid) {
            Err(settled) => settled,
            Ok(()) => self.choose_technique(grid, extra_costs, attempt),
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
            closest: (u64::MAX, 0),
            progress: Progress::default(),
        };
        if state == State::Searching {
            let start = self.query.start;
            let is_near = |&target: &Cell| (target - start).abs().max() <= TRIAL_RANGE;
            // Across plain ground, jumps are usually quicker than the hierarchy at any distance.
            let may_be_quick = reason == Reason::PlainGround || self.targets.iter().any(is_near);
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
        plan.closest = (u64::MAX, start);
        self.prepare_frontier(plan, grid);
        self.frontier.push(start, start, 0.0, 0.0);
    }

    /// Empties the frontier, and fits it to a plan.
    pub(super) fn prepare_frontier(&mut self, plan: &Plan, grid: &Grid) {
        self.frontier.clear();
        self.frontier.reserve(plan.node_count());
        // An edge raises a total by up to twice its cost, and is longer on mixed ground or across a
        // cluster.
        let cells = match plan.reason {
            Reason::Hierarchy => f64::from(4 * CLUSTER),
            _ if grid.costs.is_plain() => 4.0,
            _ => 32.0,
        };
        self.frontier.expect_rises_of(cells * f64::from(grid.costs.floor()));
    }

    /// Fills `targets`, or gives the answer if the ends alone settle it.
    pub(super) fn choose_targets(&mut self, grid: &Grid) -> Result<(), (Reason, State)> {
        let (start, settings) = (self.query.start, self.query.settings);
        let unit = grid.footprint(settings.size);
        self.targets.clear();
        if !unit.fits(start) {
            let inside = grid.contains(start);
            return Err((
                Reason::Ends,
                if inside { State::StartBlocked } else { State::StartOutside },
            ));
        }
        if self.query.goals.contains(&start) {
            self.targets.push(start);
            return Err((Reason::Ends, State::Direct(start)));
        }
        self.targets
            .extend(self.query.goals.iter().filter(|&&goal| self.query.may_reach(grid, goal)));
        if self.targets.is_empty() && settings.or_nearest && self.query.goals.len() <= FEW {
            self.choose_stand_ins(unit);
        }
        goals::sort(&mut self.targets);
        self.targets.dedup();
        match &self.query.goals[..] {
            _ if !self.targets.is_empty() => Ok(()),
            [] => Err((Reason::Ends, State::Unreachable)),
            _ if settings.or_nearest => Ok(()),
            goals if goals.iter().any(|&goal| unit.fits(goal)) => {
                Err((Reason::Regions, State::Unreachable))
            }
            goals if goals.iter().any(|&goal| grid.contains(goal)) => {
                Err((Reason::Ends, State::GoalBlocked))
            }
            _ => Err((Reason::Ends, State::GoalOutside)),
        }
    }

    /// Fills `targets` with the cells that tie for being nearest to a goal, among those that may be
    /// reachable. If none of them is after all, the search has seen every cell that is.
    fn choose_stand_ins(&mut self, unit: Footprint<'_>) {
        let Self { query, targets, .. } = self;
        let grid = unit.grid;
        let mut nearest = Nearest::new(targets);
        if unit.size == 1 && grid.regions_are_fresh() {
            for &goal in &query.goals {
                grid.offer_reachable(query.start, goal, &mut nearest);
            }
            return;
        }
        // A square holds every cell within the range, so a cell found within it is the nearest.
        for range in [2, STAND_IN_RANGE / 3, STAND_IN_RANGE] {
            nearest.gap = f64::from(range * range);
            for &goal in &query.goals {
                let square = Area::spanning(goal, goal).grown(range).on(grid);
                for cell in square.cells().filter(|&cell| query.may_reach(grid, cell)) {
                    nearest.offer(cell, goal);
                }
            }
            if !nearest.cells.is_empty() {
                return;
            }
        }
    }

    fn choose_technique(
        &self,
        grid: &Grid,
        extra_costs: bool,
        attempt: Attempt,
    ) -> (Reason, State) {
        let settings = self.query.settings;
        let plain = grid.costs.is_plain() && grid.links.is_empty();
        let are_stand_ins = || !self.query.goals.contains(&self.targets[0]);
        let reason = match self.targets[..] {
            _ if attempt == Attempt::Thorough => Reason::Edited,
            _ if settings.method == Method::AStar => Reason::Asked,
            _ if extra_costs => Reason::Costs,
            _ if grid.moves != Moves::Eight => Reason::MoveRule,
            _ if settings.size > 1 => Reason::WideUnit,
            _ if attempt == Attempt::NoJumps || self.targets.is_empty() => Reason::Nearest,
            [goal] if plain => match jps::direct(grid, self.query.start, goal) {
                Some(bend) => return (Reason::ClearWay, State::Direct(bend)),
                None => Reason::PlainGround,
            },
            _ if self.targets.len() <= FEW && (!plain || are_stand_ins()) => Reason::Terrain,
            _ => Reason::ManyGoals,
        };
        (reason, State::Searching)
    }
}

/// The square of the straight distance from `cell` to the nearest of `goals`.
pub(super) fn gap_to_any(goals: &[Cell], cell: Cell) -> f64 {
    goals.iter().map(|&goal| squared_gap(cell, goal)).fold(f64::INFINITY, f64::min)
}
