//! A flow field as it is saved, with any work that is under way.

use std::ops::Range;

use serde::{Deserialize, Serialize, Serializer};

use super::bands::Wave;
use super::flood::WIPED_AT_ONCE;
use super::{FlowField, FlowSettings};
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
    doubted: Vec<Cell>,
    unsettled: Vec<Cell>,
    band: u64,
    waves: Vec<Wave>,
    /// Added by version 2. A field whose later work does not depend on it is written as version 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    chores: Option<Chores>,
}

#[derive(Serialize, Deserialize)]
struct Chores {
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
        let is_large = cells > WIPED_AT_ONCE;
        let chores = (is_large || self.copying.is_some()).then(|| Chores {
            // It makes no difference to a small field, and so must not to its save.
            filled: if is_large { self.filled.clone() } else { 0..cells },
            outdated: self.outdated.clone(),
            copying: self.copying,
        });
        let saved = Saved {
            version: if chores.is_some() { 2 } else { 1 },
            grid: &self.grid,
            settings: self.settings,
            goals: self.goals.clone(),
            costs: self.grid.cells().map(|cell| self.cost(cell).map(f64::to_bits)).collect(),
            doubted: self.doubted.clone(),
            unsettled: self.unsettled.clone(),
            band: self.bands.present,
            waves: self.bands.waves(),
            chores,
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
            doubted,
            unsettled,
            band,
            waves,
            chores,
        } = saved;
        Saved::field_count(version)?;
        let cells = grid.cell_count();
        let Chores { filled, outdated, copying } =
            chores.unwrap_or(Chores { filled: 0..cells, outdated: 0..0, copying: None });
        let mut field = Self::new(&grid, goals, settings)?;
        let is_cost = |bits: u64| f64::from_bits(bits) <= f32::MAX.into() && bits >> 63 == 0;
        let unit = grid.footprint(settings.size);
        let sound = costs.len() == cells
            && costs.get(filled.clone()).and(costs.get(outdated.clone())).is_some()
            && costs.iter().flatten().all(|&bits| is_cost(bits))
            && doubted.iter().chain(&unsettled).all(|&cell| grid.contains(cell))
            && waves
                .iter()
                .all(|w| is_cost(w.cost) && w.came <= 8 && unit.fits(w.cell.map(i32::from)));
        if !sound {
            return Err(Error::Save("the flow field does not fit its own grid".into()));
        }
        field.costs =
            costs.into_iter().map(|bits| bits.map_or(f64::INFINITY, f64::from_bits)).collect();
        field.filled = filled;
        field.outdated = outdated;
        field.copying = copying;
        field.doubted = doubted;
        field.unsettled = unsettled;
        field.bands.present = band;
        waves.into_iter().for_each(|wave| field.bands.push(wave));
        Ok(field)
    }
}
