//! The save format of a search: its query, its plan, and its open and closed nodes.

use serde::{Deserialize, Serialize, Serializer};

use super::plan::{Plan, Progress, Reason, State};
use super::{Query, Search};
use crate::Error;
use crate::frontier::Snapshot;
use crate::grid::versioned::{Format, Versioned};
use crate::grid::{Cell, Watcher, check_size};

#[derive(Serialize, Deserialize)]
pub(super) struct Saved {
    version: u32,
    query: Query,
    plan: Option<Plan>,
    targets: Vec<Cell>,
    frontier: Snapshot,
    /// Added by version 2. A finished search that version 1 can describe is written as version 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    under_way: Option<UnderWay>,
}

#[derive(Serialize, Deserialize)]
struct UnderWay {
    progress: Progress,
    watcher: Watcher,
}

impl Format for Saved {
    const NAME: &'static str = "Saved";
    const SUBJECT: &'static str = "search";
    const FIELDS: &'static [&'static str] =
        &["version", "query", "plan", "targets", "frontier", "under_way"];
    const FIELD_COUNTS: &'static [usize] = &[5, 6];
}

pub(super) type Loaded = Versioned<Saved>;

impl Serialize for Search {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // An answer from an index is not kept: the query is simply run again.
        let plan = self.plan.clone().filter(|plan| plan.reason != Reason::Index);
        let under_way = plan
            .as_ref()
            .filter(|plan| !self.watcher.is_empty() || plan.reason > Reason::Index)
            .map(|plan| UnderWay { progress: plan.progress, watcher: self.watcher.clone() });
        let saved = Saved {
            version: if under_way.is_some() { 2 } else { 1 },
            query: self.query.clone(),
            targets: if plan.is_some() { self.targets.clone() } else { Vec::new() },
            frontier: if plan.is_some() { self.snapshot() } else { Snapshot::default() },
            plan,
            under_way,
        };
        saved.serialize(serializer)
    }
}

impl TryFrom<Loaded> for Search {
    type Error = Error;

    fn try_from(Versioned(saved): Loaded) -> Result<Self, Error> {
        let Saved { version, query, mut plan, targets, frontier, under_way } = saved;
        Saved::field_count(version)?;
        let mut watcher = Watcher::default();
        if let Some(plan) = &mut plan {
            check(plan, &query, &targets, &frontier)?;
            // Version 1 says neither where the grid has changed nor what was pruned, so the worst
            // is assumed of both.
            plan.progress.pruned = plan.state == State::Searching;
            if let Some(under_way) = under_way {
                plan.progress = under_way.progress;
                watcher = under_way.watcher;
            }
        }
        let pending_snapshot = Some(frontier);
        Ok(Self {
            query,
            plan,
            targets,
            pending_snapshot,
            loaded: true,
            watcher,
            ..Self::default()
        })
    }
}

fn check(plan: &Plan, query: &Query, targets: &[Cell], frontier: &Snapshot) -> Result<(), Error> {
    let [width, height] = plan.size;
    check_size(width as usize, height as usize)?;
    let inside = |cell: &Cell| (cell.x as u32) < width && (cell.y as u32) < height;
    let nodes = frontier.reached();
    let consistent = match plan.state {
        State::Searching | State::Arrived => {
            inside(&query.start) && nodes.iter().any(|&(node, _)| node == plan.closest.node())
        }
        State::Direct(bend) => inside(&query.start) && inside(&bend) && targets.len() == 1,
        _ => true,
    };
    let nodes_fit = nodes.iter().all(|&(node, _)| (node as usize) < plan.node_count());
    if consistent && nodes_fit && targets.iter().all(inside) {
        return Ok(());
    }
    Err(Error::Save("the saved search is inconsistent with its grid size".into()))
}
