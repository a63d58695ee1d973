//! The save format of a flow field, including any unfinished work.

use std::ops::Range;

use serde::{Deserialize, Serialize, Serializer};

use super::buckets::Entry;
use super::repair::CLEARED_AT_ONCE;
use super::{FlowField, FlowSettings};
use crate::grid::moves::NO_STEP;
use crate::grid::versioned::{Format, Versioned};
use crate::{Cell, Error, Grid};

#[derive(Serialize, Deserialize)]
pub(super) struct Saved<G> {
    version: u32,
    grid: G,
    settings: FlowSettings,
    goals: Vec<Cell>,
    /// The bits of each cell's cost, where it has one.
    costs: Vec<Option<u64>>,
    #[serde(rename = "doubted")]
    to_raise: Vec<Cell>,
    #[serde(rename = "unsettled")]
    to_lower: Vec<Cell>,
    #[serde(rename = "band")]
    bucket: u64,
    #[serde(rename = "waves")]
    entries: Vec<Entry>,
    /// Added by version 2. A field whose later work does not depend on it is written as version 1.
    #[serde(rename = "chores", default, skip_serializing_if = "Option::is_none")]
    pending: Option<PendingWork>,
}

#[derive(Serialize, Deserialize)]
struct PendingWork {
    filled: Range<usize>,
    outdated: Range<usize>,
    copying: Option<usize>,
}

impl Format for Saved<Grid> {
    const NAME: &'static str = "Saved";
    const SUBJECT: &'static str = "flow field";
    #[rustfmt::skip]
    const FIELDS: &'static [&'static str] = &[
        "version", "grid", "settings", "goals", "costs", "doubted", "unsettled", "band", "waves",
        "chores",
    ];
    const FIELD_COUNTS: &'static [usize] = &[9, 10];
}

pub(super) type Loaded = Versioned<Saved<Grid>>;

impl Serialize for FlowField {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let cells = self.costs.len();
        let is_large = cells > CLEARED_AT_ONCE;
        let pending = (is_large || self.copying.is_some()).then(|| PendingWork {
            // It makes no difference to a small field, and so must not to its save.
            filled: if is_large { self.filled.clone() } else { 0..cells },
            outdated: self.outdated.clone(),
            copying: self.copying,
        });
        let saved = Saved {
            version: if pending.is_some() { 2 } else { 1 },
            grid: &self.grid,
            settings: self.settings,
            goals: self.goals.clone(),
            costs: self.grid.cells().map(|cell| self.cost(cell).map(f64::to_bits)).collect(),
            to_raise: self.to_raise.clone(),
            to_lower: self.to_lower.clone(),
            bucket: self.queue.current,
            entries: self.queue.entries(),
            pending,
        };
        saved.serialize(serializer)
    }
}

impl TryFrom<Loaded> for FlowField {
    type Error = Error;

    fn try_from(Versioned(saved): Loaded) -> Result<Self, Error> {
        let Saved {
            version,
            grid,
            settings,
            goals,
            costs,
            to_raise,
            to_lower,
            bucket,
            entries,
            pending,
        } = saved;
        Saved::field_count(version)?;
        let cells = grid.cell_count();
        let PendingWork { filled, outdated, copying } =
            pending.unwrap_or(PendingWork { filled: 0..cells, outdated: 0..0, copying: None });
        let mut field = Self::new(&grid, goals, settings)?;
        let is_cost = |bits: u64| f64::from_bits(bits) <= f32::MAX.into() && bits >> 63 == 0;
        let unit = grid.footprint(settings.size);
        let is_consistent = costs.len() == cells
            && costs.get(filled.clone()).and(costs.get(outdated.clone())).is_some()
            && costs.iter().flatten().all(|&bits| is_cost(bits))
            && to_raise.iter().chain(&to_lower).all(|&cell| grid.contains(cell))
            && entries.iter().all(|w| {
                is_cost(w.cost)
                    && usize::from(w.incoming) <= NO_STEP
                    && unit.fits(w.cell.map(i32::from))
            });
        if !is_consistent {
            return Err(Error::Save("the saved flow field is inconsistent with its grid".into()));
        }
        field.costs =
            costs.into_iter().map(|bits| bits.map_or(f64::INFINITY, f64::from_bits)).collect();
        field.filled = filled;
        field.outdated = outdated;
        field.copying = copying;
        field.to_raise = to_raise;
        field.to_lower = to_lower;
        field.queue.current = bucket;
        for entry in entries {
            field.queue.push(entry);
        }
        Ok(field)
    }
}
