//! A flow field as it is saved, with any work that is under way.

use serde::{Deserialize, Serialize, Serializer};

use super::bands::Wave;
use super::{FlowField, FlowSettings};
use crate::error::check_version;
use crate::{Cell, Error, Grid};

const VERSION: u32 = 1;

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
}

pub(super) type Loaded = Saved<Grid>;

impl Serialize for FlowField {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let saved = Saved {
            version: VERSION,
            grid: &self.grid,
            settings: self.settings,
            goals: self.goals.clone(),
            costs: self.costs.iter().map(|cost| cost.is_finite().then(|| cost.to_bits())).collect(),
            doubted: self.doubted.clone(),
            unsettled: self.unsettled.clone(),
            band: self.bands.present,
            waves: self.bands.waves(),
        };
        saved.serialize(serializer)
    }
}

impl TryFrom<Loaded> for FlowField {
    type Error = Error;

    fn try_from(saved: Loaded) -> Result<Self, Error> {
        let Saved { version, grid, settings, goals, costs, doubted, unsettled, band, waves } =
            saved;
        check_version("flow field", version, VERSION)?;
        let mut field = Self::new(&grid, goals, settings)?;
        let is_cost = |bits: u64| f64::from_bits(bits) <= f32::MAX.into() && bits >> 63 == 0;
        let unit = grid.footprint(settings.size);
        let sound = costs.len() == grid.cell_count()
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
        (field.filled, field.doubted, field.unsettled) = (0..grid.cell_count(), doubted, unsettled);
        field.bands.present = band;
        waves.into_iter().for_each(|wave| field.bands.push(wave));
        Ok(field)
    }
}
