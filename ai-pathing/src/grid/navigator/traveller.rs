//! What one agent is bound for, and the path that it holds.

use nalgebra::Point2;

use super::Occasion;
use crate::Cell;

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
    /// Stand still, as its way is being found.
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
    /// Whether it has a request in the queue.
    pub asked: bool,
    /// Why it last needed a path.
    pub occasion: Occasion,
    /// Its path, if it has one. Each leg is straight or diagonal.
    pub corners: Vec<[i16; 2]>,
    /// The steps along the path to the cell for which it is heading.
    pub along: u32,
}

impl Traveller {
    /// Makes it idle, and keeps its memory.
    pub fn clear(&mut self) {
        self.corners.clear();
        *self = Self { corners: std::mem::take(&mut self.corners), ..Self::default() };
    }

    pub fn set_out(&mut self, goal: Goal, within: f32, field: Option<u8>) {
        (self.goal, self.within, self.field) = (Some(goal), within, field);
        self.guidance = Guidance::Waiting;
    }

    /// Gives up its path, so that it asks for another.
    pub fn lose_path(&mut self, occasion: Occasion) {
        self.corners.clear();
        (self.occasion, self.guidance, self.along) = (occasion, Guidance::Waiting, 0);
    }

    /// Each leg's ends, and the steps along the path at which it starts and ends.
    pub fn legs(&self) -> impl Iterator<Item = ([Cell; 2], [u32; 2])> + '_ {
        self.corners.windows(2).scan(0, |steps, leg| {
            let [from, to] = [leg[0], leg[1]].map(|corner| Cell::from(corner.map(i32::from)));
            let start = *steps;
            *steps += from.x.abs_diff(to.x).max(from.y.abs_diff(to.y));
            Some(([from, to], [start, *steps]))
        })
    }

    /// The cell that is this many steps along its path, if the path is that long.
    pub fn cell_along(&self, steps: u32) -> Option<Cell> {
        let ([from, to], [start, _]) = self.legs().find(|(_, [_, end])| steps <= *end)?;
        Some(from + (to - from).map(i32::signum) * (steps - start) as i32)
    }
}
