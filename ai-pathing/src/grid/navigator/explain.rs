//! Explaining how an agent is being guided.

use std::fmt;

use super::agent::cell_of;
use super::{Goal, Guidance, Navigator};
use crate::{Cell, Grid};

/// The reason why an agent last planned a path.
#[doc(alias("ReplanReason"))]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Occasion {
    /// The agent was given its goal.
    #[default]
    Sent,
    /// A wall or more expensive terrain was placed across its last path.
    Blocked,
    /// The agent lost line of sight to its last path.
    Strayed,
    /// The agent reached the last of the 48 waypoints that it stores of a longer path.
    NextStage,
    /// The goal was unreachable, and an edit has opened a path.
    Freed,
}

/// What an agent is following.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Means {
    /// A path of its own, from the request queue.
    Path(Occasion),
    /// A flow field.
    Field {
        /// How many agents follow it.
        followers: u32,
        /// Whether the field is up to date, and not being built or repaired.
        complete: bool,
    },
}

/// An agent's navigation state, from [`Navigator::explain`]. It displays as one sentence.
#[doc(alias("AgentState"))]
#[derive(Clone, Debug, PartialEq)]
pub struct Journey {
    /// The agent's goal.
    pub goal: Goal,
    /// Its latest guidance.
    pub guidance: Guidance,
    /// What it is following.
    pub means: Means,
    /// The remaining path, as far as it is known, starting with the agent's own cell.
    pub way: Vec<Cell>,
}

impl Navigator {
    /// For a debug view: the navigation state of an agent at a world position. `None` if the agent
    /// is idle or out of range.
    ///
    /// ```
    /// use ai_pathing::grid::{Goal, Grid, Navigator};
    ///
    /// let mut grid = Grid::from_fn(9, 1, |x, _| x != 4)?;
    /// let mut navigator = Navigator::new(&grid, 1, Default::default())?;
    /// navigator.send(0, Goal::cell([8, 0]), 0.0);
    /// navigator.work(&mut grid, &mut 20_000);
    /// navigator.guide(&grid, 0, [0.5, 0.5]);
    /// let journey = navigator.explain(&grid, 0, [0.5, 0.5]).unwrap();
    /// assert_eq!(journey.to_string(), "to (8, 0): unreachable");
    /// # Ok::<(), ai_pathing::Error>(())
    /// ```
    pub fn explain(
        &self,
        grid: &Grid,
        agent: usize,
        position: impl Into<[f32; 2]>,
    ) -> Option<Journey> {
        let state = self.agents.get(agent)?;
        let here = grid.cell_at(position);
        let mut cells = vec![here];
        let mut means = Means::Path(state.occasion);
        if let Some(field) = state.field.map(|field| &self.fields[usize::from(field)]) {
            means = Means::Field { followers: field.followers, complete: field.is_current(grid) };
            cells.extend(field.flow.trace(here).skip(1).map(|(cell, _)| cell));
        } else {
            let remaining = state.route.corners.iter().skip(state.route.follower.leg() + 1);
            cells.extend(remaining.map(|&corner| cell_of(corner)));
        }
        Some(Journey { goal: state.goal?, guidance: state.guidance, means, way: cells })
    }
}

impl Journey {
    /// The length of the remaining path, in cells.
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
            (Guidance::CutOff, _) => return f.write_str("unreachable"),
            (Guidance::Arrived, _) => return f.write_str("arrived"),
            (Guidance::Toward(_), _) => write!(f, "{:.0} cells to go, along ", self.length())?,
            _ => f.write_str("waiting for ")?,
        }
        match self.means {
            Means::Field { followers, complete } => {
                let state = if complete { "" } else { " (still updating)" };
                write!(f, "a flow field with {followers} followers{state}")
            }
            Means::Path(occasion) => {
                let why = match occasion {
                    Occasion::Sent => "the goal was set",
                    Occasion::Blocked => "an edit blocked the last one",
                    Occasion::Strayed => "the agent lost sight of the last one",
                    Occasion::NextStage => "the agent finished a stage of a long path",
                    Occasion::Freed => "the goal became reachable",
                };
                write!(f, "a path from the queue, requested when {why}")
            }
        }
    }
}
