//! How an agent is being led, and why.

use std::fmt;

use super::traveller::cell_of;
use super::{Goal, Guidance, Navigator};
use crate::{Cell, Grid};

/// Why an agent last needed a path.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Occasion {
    /// It was given its goal.
    #[default]
    Sent,
    /// A wall or more expensive ground was put across its last path.
    Blocked,
    /// It lost sight of its last path.
    Strayed,
    /// It came to the end of the 48 corners that it can hold.
    NextStage,
    /// It was cut off, and a way has opened.
    Freed,
}

/// What leads an agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Means {
    /// A path of its own, from the queue.
    Path(Occasion),
    /// A flow field.
    Field {
        /// How many agents follow it.
        followers: u32,
        /// Whether it is up to date, and not being built or mended.
        complete: bool,
    },
}

/// Where an agent is bound, and how it is getting there.
#[derive(Clone, Debug, PartialEq)]
pub struct Journey {
    /// Where it was sent.
    pub goal: Goal,
    /// What it was last told.
    pub guidance: Guidance,
    /// What leads it.
    pub means: Means,
    /// Its own cell, and then cells along as much of its way as is known.
    pub way: Vec<Cell>,
}

impl Navigator {
    /// How an agent that stands at a world point is being led, unless it is idle. Changes nothing.
    pub fn explain(
        &self,
        grid: &Grid,
        agent: usize,
        position: impl Into<[f32; 2]>,
    ) -> Option<Journey> {
        let (me, here) = (self.travellers.get(agent)?, grid.cell_at(position));
        let (means, way) = match me.field.map(|field| &self.fields[usize::from(field)]) {
            Some(field) => (
                Means::Field { followers: field.followers, complete: field.is_current(grid) },
                std::iter::successors(Some(here), |&cell| field.flow.next(cell)).collect(),
            ),
            None => {
                let later = me.route.corners.iter().skip(me.route.follower.leg() + 1);
                let way = [here].into_iter().chain(later.map(|&corner| cell_of(corner)));
                (Means::Path(me.occasion), way.collect())
            }
        };
        Some(Journey { goal: me.goal?, guidance: me.guidance, means, way })
    }
}

impl Journey {
    /// The length of `way`, in cells.
    pub fn length(&self) -> f32 {
        let lengths = self.way.windows(2).map(|leg| (leg[1] - leg[0]).cast::<f32>().norm());
        lengths.fold(0.0, |sum, length| sum + length)
    }
}

impl fmt::Display for Journey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.goal {
            Goal::Cell(cell) | Goal::Shared(cell) => write!(f, "to ({}, {}): ", cell.x, cell.y)?,
            Goal::Nearest(_) => f.write_str("to the nearest of its places: ")?,
        }
        match (self.guidance, self.means) {
            (Guidance::CutOff, _) => return f.write_str("cut off, as no way leads there"),
            (Guidance::Arrived, _) => return f.write_str("arrived"),
            (Guidance::Toward(_), _) => write!(f, "{:.0} cells to go, along ", self.length())?,
            _ => f.write_str("waiting for ")?,
        }
        match self.means {
            Means::Field { followers, complete } => {
                let state = if complete { "" } else { ", and that is being worked on" };
                write!(f, "a flow field that {followers} follow{state}")
            }
            Means::Path(occasion) => {
                let why = match occasion {
                    Occasion::Sent => "it was sent",
                    Occasion::Blocked => "an edit spoilt the last one",
                    Occasion::Strayed => "it lost sight of the last one",
                    Occasion::NextStage => "it finished a stage of a long way",
                    Occasion::Freed => "a way opened",
                };
                write!(f, "a path from the queue, asked for when {why}")
            }
        }
    }
}
