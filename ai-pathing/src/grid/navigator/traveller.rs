//! What one agent is bound for, and the path that it holds.

use nalgebra::Point2;

use super::Occasion;
use crate::follow::Follower;
use crate::{Cell, Crossing, Grid, LinkId, Path};

/// The corners that an agent keeps. The rest of a longer path is asked for when it gets there.
pub(super) const MAX_CORNERS: usize = 48;

/// A set of cells that was given to [`Navigator::add_places`](super::Navigator::add_places).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Places(pub(super) u8);

/// Where an agent is sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Goal {
    /// To a cell, by a path of its own.
    Cell(Cell),
    /// To a cell for which dozens are bound. They share a flow field if one is spare, and otherwise
    /// each gets a path.
    Shared(Cell),
    /// To whichever of some places is cheapest to reach, by their flow field.
    Nearest(Places),
}

/// What an agent should do now.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Guidance {
    /// Nothing: it has no goal.
    #[default]
    Idle,
    /// Stand still, as its path is being found or it is [at a link](super::Navigator::link).
    Waiting,
    /// Walk straight toward this world point.
    Toward(Point2<f32>),
    /// It is there. If it is pushed away it is led back, until it is stopped.
    Arrived,
    /// No way leads there. It sets out by itself when one opens.
    CutOff,
}

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Traveller {
    pub goal: Option<Goal>,
    pub within: f32,
    pub field: Option<u8>,
    pub guidance: Guidance,
    /// The goal of its request, if it has one in the queue.
    pub asked: Option<Cell>,
    /// Why it last needed a path.
    pub occasion: Occasion,
    /// The cell where it last looked about, if it has.
    pub cell: Option<Cell>,
    /// Whether its guidance may be out of date.
    pub must_look: bool,
    /// The link that it is waiting to be taken across, and the exit.
    pub at_link: Option<(LinkId, Cell)>,
    pub route: Route,
}

/// The stage of a path that an agent holds. It is empty if the agent has none.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Route {
    /// The goal that it was found for, or the one that the agent's field leads to.
    pub goal: Cell,
    /// Cell centres, counted in cells so that they do not depend on where the grid is placed.
    pub corners: Vec<Point2<f32>>,
    pub links: Vec<Crossing>,
    /// What each leg cost when it was last checked.
    pub costs: Vec<f32>,
    pub follower: Follower,
}

/// The middle of a cell, counted in cells.
pub(super) fn middle(cell: Cell) -> Point2<f32> {
    cell.map(|part| part as f32 + 0.5)
}

/// The cell whose middle this is.
pub(super) fn cell_of(middle: Point2<f32>) -> Cell {
    middle.map(|part| part as i32)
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

    /// Takes the first stage of a path.
    pub fn set(&mut self, grid: &Grid, path: Path<'_, Cell>, goal: Cell) {
        self.clear();
        self.goal = goal;
        self.corners.extend(path.points.iter().take(MAX_CORNERS).map(|&cell| middle(cell)));
        self.links.extend(path.links.iter().filter(|crossing| crossing.leg + 1 < MAX_CORNERS));
        self.check(grid);
    }

    /// Checks that the legs to come are open, and no more expensive than they were. Returns
    /// whether they are, and how many steps it looked at.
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
            let cost = match grid.costs.is_plain() {
                true => ((ends[1] - ends[0]).abs().max() + 1) as f32,
                false => {
                    let leg = Path { points: &ends, cost: 0.0, links: &[] };
                    leg.cells().filter_map(|cell| grid.cost(cell)).sum()
                }
            };
            if std::mem::replace(&mut self.costs[leg], cost) < cost {
                return (false, steps);
            }
        }
        (true, steps)
    }
}

impl Traveller {
    /// Makes it idle, and keeps its memory.
    pub fn clear(&mut self) {
        self.route.clear();
        *self = Self { route: std::mem::take(&mut self.route), ..Self::default() };
    }

    /// Gives up its path, so that it asks for another.
    pub fn lose_path(&mut self, occasion: Occasion) {
        self.route.clear();
        self.occasion = occasion;
        self.guidance = Guidance::Waiting;
    }
}
