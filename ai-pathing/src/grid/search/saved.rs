//! A search as it is saved: its query, its plan, and its open and visited nodes.

use serde::{Deserialize, Serialize, Serializer};

use super::plan::{Plan, Reason, State};
use super::{Query, Search};
use crate::Error;
use crate::error::check_version;
use crate::frontier::Frontier;
use crate::grid::{Cell, check_size};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub(super) struct Saved<Q, F> {
    version: u32,
    query: Q,
    plan: Option<Plan>,
    targets: Vec<Cell>,
    frontier: F,
}

pub(super) type Loaded = Saved<Query, Frontier>;

impl Serialize for Search {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { query, frontier, .. } = self;
        // An answer from an index is not kept: the query is simply run again.
        let plan = self.plan.clone().filter(|plan| plan.reason != Reason::Index);
        let targets = if plan.is_some() { self.targets.clone() } else { Vec::new() };
        Saved { version: VERSION, query, plan, targets, frontier }.serialize(serializer)
    }
}

impl TryFrom<Loaded> for Search {
    type Error = Error;

    fn try_from(saved: Loaded) -> Result<Self, Error> {
        let Saved { version, query, plan, targets, frontier } = saved;
        check_version("search", version, VERSION)?;
        if let Some(plan) = &plan {
            let [width, height] = plan.size;
            let cells = check_size(width as usize, height as usize)?;
            let inside = |cell: &Cell| (cell.x as u32) < width && (cell.y as u32) < height;
            let consistent = match plan.state {
                State::Searching | State::Arrived => frontier.has_reached(plan.closest.1),
                State::Direct(bend) => inside(&query.start) && inside(&bend) && targets.len() == 1,
                State::Unreachable => plan.expanded == 0 || frontier.has_reached(plan.closest.1),
                _ => true,
            };
            let nodes_fit = frontier.reached().all(|(node, _)| (node as usize) < cells);
            if !(consistent && nodes_fit && targets.iter().all(inside)) {
                return Err(Error::Save("the search does not fit its own grid".into()));
            }
        }
        Ok(Self {
            query,
            plan,
            targets,
            frontier,
            corners: Vec::new(),
            loaded: true,
            route: Default::default(),
        })
    }
}
