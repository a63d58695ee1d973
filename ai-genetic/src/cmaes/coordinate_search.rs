//! A coordinate search from the point where a run of CMA-ES converged.
//!
//! A converged distribution cannot see past a ridge or a plateau, such as that of a gene that the
//! game rounds to on or off. Scanning each gene alone across its whole range finds what lies
//! beyond, for a few dozen evaluations per gene. A restart takes hundreds, and may miss it again.

use rand::Rng;

use crate::algorithm::copy_into;
use crate::cost::Cost;
use crate::space::domain::Kind;
use crate::{Numeric, draw};

/// The maximum number of values in a gene's coarse scan, which is a stratified sample of its range.
const COARSE: usize = 40;
/// The number of best coarse values that get a fine scan.
const SHORTLIST: usize = 4;
/// The number of values in each fine scan.
const FINE: usize = 6;

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename = "Probe"))]
pub(super) struct CoordinateSearch {
    pub genome: Vec<f64>,
    cost: Cost,
    /// The gene that the current generation scans.
    axis: usize,
    /// The normalised centres of the fine scans, or empty during a coarse scan.
    shortlist: Vec<f64>,
    /// How many genes have been scanned since the last improvement.
    fruitless: usize,
    pub improved: bool,
}

impl CoordinateSearch {
    pub fn new(genome: Vec<f64>, cost: Cost) -> Self {
        Self { genome, cost, axis: 0, shortlist: Vec::new(), fruitless: 0, improved: false }
    }

    pub fn is_finished(&self) -> bool {
        self.fruitless >= self.genome.len()
    }

    /// The size of the current generation.
    pub fn batch_size(&self, space: &impl Numeric) -> usize {
        match space.domains().nth(self.axis) {
            None => 0,
            Some(_) if !self.shortlist.is_empty() => self.shortlist.len() * FINE,
            Some(domain) if domain.kind == Kind::Real && domain.is_free() => COARSE,
            Some(domain) => COARSE.min((domain.bounds[1] - domain.bounds[0] + 1.0) as usize),
        }
    }

    pub fn propose(&self, space: &impl Numeric, batch: &mut Vec<Vec<f64>>, rng: &mut impl Rng) {
        let Some(domain) = space.domains().nth(self.axis) else { return };
        let size = self.batch_size(space);
        for slot in 0..size {
            let normalised = match self.shortlist.get(slot / FINE) {
                Some(centre) => {
                    let along = ((slot % FINE) as f64 + draw::unit(rng)) / FINE as f64;
                    centre + 1.5 * (along - 0.5) / COARSE as f64
                }
                None => (slot as f64 + draw::unit(rng)) / size as f64,
            };
            copy_into(batch, slot, &self.genome)[self.axis] = domain.value(normalised);
        }
        batch.truncate(size);
    }

    pub fn learn(&mut self, space: &impl Numeric, batch: &[Vec<f64>], costs: &[Cost]) {
        let Some(domain) = space.domains().nth(self.axis) else { return };
        let mut order = Vec::from_iter(0..costs.len());
        order.sort_by_key(|&slot| costs[slot]);
        if costs[order[0]] < self.cost {
            self.genome.clone_from(&batch[order[0]]);
            self.cost = costs[order[0]];
            self.fruitless = 0;
            self.improved = true;
        }
        if self.shortlist.is_empty() && costs.len() == COARSE && domain.kind != Kind::Choice {
            let best = order[..SHORTLIST].iter();
            self.shortlist.extend(best.map(|&slot| domain.normalise(batch[slot][self.axis])));
            return;
        }
        self.shortlist.clear();
        self.axis = (self.axis + 1) % self.genome.len();
        self.fruitless = self.fruitless.saturating_add(1);
    }
}
