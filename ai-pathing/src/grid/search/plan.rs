//! Deciding how a query will be answered, and answering at once where no search is needed.

use super::{Method, Search};
use crate::grid::goals::{self, Goals, squared_gap};
use crate::grid::{Cell, Grid, Moves, jps};
use crate::{Explanation, Technique};

/// Why the search is being done as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
}

impl Plan {
    pub fn width(&self) -> u32 {
        self.size[0]
    }

    /// Whether work done under this plan is of any use on `grid` as it is now.
    pub fn suits(&self, grid: &Grid, extra_costs: bool) -> bool {
        let unchanged = self.fingerprint == grid.fingerprint();
        let can_go_on = matches!(self.state, State::Searching | State::Arrived)
            && (self.reason != Reason::PlainGround || grid.costs.is_plain());
        (self.size, self.moves) == ([grid.width as u32, grid.height as u32], grid.moves)
            && self.extra_costs == extra_costs
            && (unchanged || can_go_on)
            && self.reason != Reason::Index
    }

    pub fn explain(&self) -> Explanation {
        let (technique, reason) = match self.reason {
            Reason::Ends => (Technique::Inspection, "the start or the goal settles it"),
            Reason::Regions => (Technique::Inspection, "the ends are in different regions"),
            Reason::ClearWay => (Technique::Inspection, "the direct way is clear"),
            Reason::PlainGround => (Technique::JumpPoints, "all ground costs the same"),
            Reason::Index => (Technique::Index, "it was built for this very grid"),
            Reason::Asked => (Technique::AStar, "it was asked for"),
            Reason::Costs => (Technique::AStar, "cells differ in cost"),
            Reason::MoveRule => (Technique::AStar, "jumps need the default move rule"),
            Reason::WideUnit => (Technique::AStar, "the unit is wider than a cell"),
            Reason::ManyGoals => (Technique::AStar, "there are several goals"),
            Reason::Nearest => (Technique::AStar, "any reachable cell may be the nearest"),
        };
        Explanation { technique, reason, expanded: self.expanded }
    }
}

impl Search {
    /// Starts the query afresh on `grid`. `exhaustive` rules out jumping.
    pub(super) fn make_plan(&mut self, grid: &Grid, extra_costs: bool, exhaustive: bool) -> Plan {
        self.frontier.clear();
        self.loaded = false;
        let (reason, state) = match self.choose_targets(grid) {
            Err(settled) => settled,
            Ok(()) => self.choose_technique(grid, extra_costs, exhaustive),
        };
        let mut closest = (u64::MAX, 0);
        if state == State::Searching {
            let (start, goals) = (self.query.start, Goals::new(&self.targets, grid.moves, 0.0));
            closest.1 = grid.node_of(start);
            self.frontier.reserve(grid.cell_count());
            self.frontier.push(closest.1, closest.1, 0.0, goals.estimate(start));
        }
        Plan {
            size: [grid.width as u32, grid.height as u32],
            moves: grid.moves,
            fingerprint: grid.fingerprint(),
            extra_costs,
            edited: false,
            reason,
            state,
            expanded: 0,
            closest,
        }
    }

    /// Fills `targets`, or gives the answer if the ends alone settle it.
    fn choose_targets(&mut self, grid: &Grid) -> Result<(), (Reason, State)> {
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
        // Stale regions are all `None`, and so rule nothing out.
        let region = grid.region(start);
        let usable = |&&goal: &&Cell| unit.fits(goal) && grid.region(goal) == region;
        self.targets.extend(self.query.goals.iter().filter(usable));
        goals::sort(&mut self.targets);
        match (&self.query.goals[..], region) {
            _ if !self.targets.is_empty() => Ok(()),
            ([], _) => Err((Reason::Ends, State::Unreachable)),
            (&[goal], Some(region)) if settings.or_nearest && unit.size == 1 => {
                self.targets.extend(grid.nearest_in_region(region, goal));
                Ok(())
            }
            _ if settings.or_nearest => Ok(()),
            (goals, _) if goals.iter().any(|&goal| unit.fits(goal)) => {
                Err((Reason::Regions, State::Unreachable))
            }
            (goals, _) if goals.iter().any(|&goal| grid.contains(goal)) => {
                Err((Reason::Ends, State::GoalBlocked))
            }
            _ => Err((Reason::Ends, State::GoalOutside)),
        }
    }

    fn choose_technique(
        &self,
        grid: &Grid,
        extra_costs: bool,
        exhaustive: bool,
    ) -> (Reason, State) {
        let settings = self.query.settings;
        let reason = match self.targets[..] {
            _ if settings.method == Method::AStar => Reason::Asked,
            _ if extra_costs || !grid.costs.is_plain() => Reason::Costs,
            _ if grid.moves != Moves::Eight => Reason::MoveRule,
            _ if settings.size > 1 => Reason::WideUnit,
            [goal] if !exhaustive => match jps::direct(grid, self.query.start, goal) {
                Some(bend) => return (Reason::ClearWay, State::Direct(bend)),
                None => Reason::PlainGround,
            },
            [] | [_] => Reason::Nearest,
            _ => Reason::ManyGoals,
        };
        (reason, State::Searching)
    }
}

/// The square of the straight distance from `cell` to the nearest of `goals`.
pub(super) fn gap_to_any(goals: &[Cell], cell: Cell) -> f64 {
    goals.iter().map(|&goal| squared_gap(cell, goal)).fold(f64::INFINITY, f64::min)
}
