//! One agent's goal and stored path.

use nalgebra::Point2;

use super::Occasion;
use crate::follow::Follower;
use crate::{Cell, Crossing, Grid, LinkId, Path};

/// The waypoints that an agent stores. The rest of a longer path is requested when the agent
/// reaches the last one.
pub(super) const MAX_CORNERS: usize = 48;

/// A handle to a set of goal cells, from [`Navigator::add_places`](super::Navigator::add_places).
#[doc(alias("GoalSet"))]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Places(pub(super) u8);

/// An agent's destination.
#[doc(alias("Destination", "Target"))]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Goal {
    /// A cell, reached by a path of the agent's own.
    Cell(Cell),
    /// A cell that dozens of agents share. They follow one flow field if a spare field is free, and
    /// otherwise each gets a path.
    Shared(Cell),
    /// Whichever of a set of cells is cheapest to reach, by that set's flow field.
    Nearest(Places),
}

impl Goal {
    /// [`Goal::Cell`] from anything that converts into `[i32; 2]`, such as glam's `IVec2`.
    pub fn cell(cell: impl Into<[i32; 2]>) -> Self {
        Self::Cell(Cell::from(cell.into()))
    }

    /// [`Goal::Shared`] from anything that converts into `[i32; 2]`.
    pub fn shared(cell: impl Into<[i32; 2]>) -> Self {
        Self::Shared(Cell::from(cell.into()))
    }
}

/// What an agent should do now.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Guidance {
    /// Nothing: it has no goal.
    #[default]
    Idle,
    /// Stand still: its path is being planned, or it is [at a link](super::Navigator::link).
    Waiting,
    /// Move straight toward this steering target, in world units.
    Toward(Point2<f32>),
    /// It has reached its goal. If it is pushed away, it is guided back until it is stopped.
    Arrived,
    /// The goal is unreachable, or the agent is inside a wall. It resumes by itself when a path
    /// opens.
    CutOff,
}

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Agent {
    pub goal: Option<Goal>,
    /// The arrival radius, in cells.
    pub within: f32,
    /// The flow field that it follows.
    pub field: Option<u8>,
    pub guidance: Guidance,
    /// The goal of its request, if it has one in the queue.
    pub asked: Option<Cell>,
    /// Why it last needed a path.
    pub occasion: Occasion,
    /// The cell where its guidance was last computed.
    pub cell: Option<Cell>,
    /// Whether its guidance may be out of date.
    #[cfg_attr(feature = "serde", serde(rename = "must_look"))]
    pub needs_update: bool,
    /// The link at which it is waiting, and that link's exit.
    pub at_link: Option<(LinkId, Cell)>,
    pub route: Route,
}

/// The part of a path that an agent stores. Empty if the agent has no path.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Route {
    /// The goal that it was found for, or the one that the agent's field leads to.
    pub goal: Cell,
    /// Cell centres, in cell units so that they do not depend on where the grid is placed.
    pub corners: Vec<Point2<f32>>,
    pub links: Vec<Crossing>,
    /// What each leg cost when it was last checked.
    pub costs: Vec<f32>,
    pub follower: Follower,
}

/// The centre of a cell, in cell units.
pub(super) fn centre_of(cell: Cell) -> Point2<f32> {
    cell.map(|x| x as f32 + 0.5)
}

/// The cell that contains a point in cell units.
pub(super) fn cell_of(middle: Point2<f32>) -> Cell {
    middle.map(|x| x as i32)
}

impl Route {
    pub fn clear(&mut self) {
        self.corners.clear();
        self.links.clear();
        self.costs.clear();
        self.follower = Follower::default();
    }

    pub fn is_empty(&self) -> bool {
        self.corners.is_empty()
    }

    #[cfg(feature = "serde")]
    pub fn path(&self) -> Path<'_, Point2<f32>> {
        Path { points: &self.corners, cost: 0.0, links: &self.links }
    }

    /// Stores the first [`MAX_CORNERS`] waypoints of a path.
    pub fn set(&mut self, grid: &Grid, path: Path<'_, Cell>, goal: Cell) {
        self.clear();
        self.goal = goal;
        self.corners.extend(path.points.iter().take(MAX_CORNERS).map(|&cell| centre_of(cell)));
        self.links.extend(path.links.iter().filter(|crossing| crossing.leg + 1 < MAX_CORNERS));
        self.check(grid);
    }

    /// Checks that the remaining legs are clear, and no more expensive than before. Returns whether
    /// they are, and the number of steps examined.
    pub fn check(&mut self, grid: &Grid) -> (bool, u32) {
        self.costs.resize(self.corners.len().saturating_sub(1), f32::MAX);
        let mut steps = 0;
        for leg in self.follower.leg()..self.costs.len() {
            let ends = [self.corners[leg], self.corners[leg + 1]].map(cell_of);
            if let Some(crossing) = self.links.iter().find(|crossing| crossing.leg == leg) {
                if !grid.is_link_enabled(crossing.link) || !grid.is_open(ends[1]) {
                    return (false, steps);
                }
                continue;
            }
            if !ends.iter().all(|&end| grid.contains(end)) || !grid.path_holds(&ends) {
                return (false, steps);
            }
            steps += (ends[1] - ends[0]).abs().max() as u32;
            let cost = if grid.costs.is_uniform() {
                ((ends[1] - ends[0]).abs().max() + 1) as f32
            } else {
                let leg = Path { points: &ends, cost: 0.0, links: &[] };
                leg.cells().filter_map(|cell| grid.cost(cell)).sum()
            };
            if std::mem::replace(&mut self.costs[leg], cost) < cost {
                return (false, steps);
            }
        }
        (true, steps)
    }
}

impl Agent {
    /// Makes the agent idle, and keeps its memory.
    pub fn clear(&mut self) {
        self.route.clear();
        *self = Self { route: std::mem::take(&mut self.route), ..Self::default() };
    }

    /// Discards the agent's path, so that it replans.
    pub fn lose_path(&mut self, occasion: Occasion) {
        self.route.clear();
        self.occasion = occasion;
        self.guidance = Guidance::Waiting;
    }
}
