//! MAP-Elites (Mouret and Clune, "Illuminating search spaces by mapping elites", 2015).

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use rand::Rng;

use crate::algorithm::{Evaluation, MAX_POPULATION, Run, copy_into};
use crate::cost::Cost;
use crate::error::{check_starting_genomes, require, within};
use crate::hall::Record;
use crate::search::Retrial;
use crate::{Algorithm, Error, Individual, Search, Space, draw};

const MAX_CELLS: u64 = 1 << 24;
/// The cell of a starting genome, which is stored with the elites until the first batch is made.
const NO_CELL: u32 = u32::MAX;

/// One behaviour descriptor of a [`MapElites`] grid, such as how often an agent attacks, divided
/// into equal cells.
#[doc(alias = "behaviour descriptor", alias = "feature dimension")]
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Axis {
    /// The value at the start of the first cell. Lower values also fall in that cell.
    #[cfg_attr(feature = "serde", serde(with = "crate::exact"))]
    pub low: f64,
    /// The value at the end of the last cell, above `low`. Higher values also fall in that cell.
    #[cfg_attr(feature = "serde", serde(with = "crate::exact"))]
    pub high: f64,
    /// The number of cells, at least 1. From 10 to 50 is usual.
    pub cells: u32,
}

impl Axis {
    /// Creates an axis that divides `range` into `cells` cells.
    pub fn new(range: RangeInclusive<f64>, cells: u32) -> Self {
        Self { low: *range.start(), high: *range.end(), cells }
    }

    fn cell(&self, measure: f64) -> Option<u32> {
        let index = (measure - self.low) / (self.high - self.low) * f64::from(self.cells);
        (!index.is_nan()).then(|| (index as u32).min(self.cells - 1))
    }
}

/// MAP-Elites (Mouret and Clune, 2015): a quality-diversity algorithm that finds the best
/// individual for each kind of behaviour.
///
/// An evaluation returns a fitness and `D` behaviour descriptors, or *measures*. The measures
/// select a cell in a grid, and each cell keeps its best individual, the *elite*. Parents come from
/// the whole grid, so it fills with the best timid agent, the best reckless one, and everything
/// between. A candidate with a NaN measure counts as failed.
///
/// Under noise, a fifth of each batch re-evaluates elites, which keep their cells. Up to a fifth of
/// the budget, and at least one trial for each elite, is reserved for the end, when each elite's
/// fitness is replaced by the mean of new trials.
///
/// ```
/// use ai_genetic::{Axis, MapElites, Reals, Search, Settings};
///
/// let grid = MapElites::new(Reals::new(4, 0.0..=1.0)?, [Axis::new(0.0..=1.0, 5); 2]);
/// let mut search = Search::new(grid, Settings::default())?;
/// search.run(|genes, _| (genes[2] + genes[3], [genes[0], genes[1]]))?;
/// assert_eq!(search.elites().count(), 25);
/// assert!(search.elite_at([0.9, 0.1]).is_some_and(|elite| elite.score < 0.1));
/// # Ok::<(), ai_genetic::Error>(())
/// ```
#[doc(alias = "quality diversity")]
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(
    feature = "serde",
    serde(bound(
        serialize = "S: serde::Serialize, S::Genome: serde::Serialize",
        deserialize = "S: serde::Deserialize<'de>, S::Genome: serde::Deserialize<'de>"
    ))
)]
pub struct MapElites<S: Space, const D: usize> {
    #[cfg_attr(feature = "serde", serde(with = "crate::exact"))]
    space: S,
    axes: Vec<Axis>,
    batch: u32,
    /// Each filled cell's number and its elite, in the order in which they were filled.
    #[cfg_attr(feature = "serde", serde(with = "crate::exact"))]
    elites: Vec<(u32, Record<S::Genome>)>,
    /// The indices in `elites` of those that the current batch re-evaluates, in its first slots.
    #[cfg_attr(feature = "serde", serde(rename = "again"))]
    reevaluated: Vec<usize>,
    /// The index in `elites` of each filled cell. It is rebuilt on demand after loading.
    #[cfg_attr(feature = "serde", serde(skip))]
    cell_indices: BTreeMap<u32, usize>,
}

impl<S: Space, const D: usize> MapElites<S, D> {
    /// Creates a grid of up to 16,777,216 cells. Only filled cells take memory. [`Search::new`]
    /// validates the axes.
    pub fn new(space: S, axes: [Axis; D]) -> Self {
        Self {
            space,
            axes: axes.to_vec(),
            batch: 100,
            elites: Vec::new(),
            reevaluated: Vec::new(),
            cell_indices: BTreeMap::new(),
        }
    }

    /// Sets the number of candidates in a generation, from 1 to 100,000. The default is 100.
    pub fn with_batch(self, batch: u32) -> Self {
        Self { batch, ..self }
    }

    /// Seeds the first batch with your own genomes, such as the elites of an earlier search.
    pub fn starting_with(self, genomes: impl IntoIterator<Item = S::Genome>) -> Self {
        let waiting = |genome| (NO_CELL, Record { genome, cost: Cost::FAILED, trials: 0 });
        Self { elites: genomes.into_iter().map(waiting).collect(), ..self }
    }

    fn cell(&self, measures: [f64; D]) -> Option<u32> {
        let mut axes = self.axes.iter().zip(measures);
        axes.try_fold(0, |cell, (axis, measure)| Some(cell * axis.cells + axis.cell(measure)?))
    }

    fn cells(&self) -> u64 {
        self.axes.iter().fold(1, |cells, axis| cells.saturating_mul(axis.cells.into()))
    }

    fn parent(&self, rng: &mut impl Rng) -> usize {
        // Half the parents come from the most recently filled tenth of the cells, which are closest
        // to empty ones.
        let count = self.elites.len();
        let among = if draw::chance(0.5, rng) { count } else { count.div_ceil(10) };
        count - 1 - draw::below(among, rng)
    }
}

impl<S: Space, const D: usize> Search<MapElites<S, D>> {
    /// The coordinates and the elite of every filled cell.
    pub fn elites(&self) -> impl ExactSizeIterator<Item = ([u32; D], Individual<&S::Genome>)> {
        self.algorithm().elites.iter().map(|(cell, record)| {
            let mut rest = *cell;
            let mut index = [0; D];
            for (coordinate, axis) in index.iter_mut().zip(&self.algorithm().axes).rev() {
                *coordinate = rest % axis.cells;
                rest /= axis.cells;
            }
            (index, record.view(self.settings().direction))
        })
    }

    /// The elite of the cell that contains these measures, or `None` if the cell is empty.
    pub fn elite_at(&self, measures: [f64; D]) -> Option<Individual<&S::Genome>> {
        let grid = self.algorithm();
        let cell = self.algorithm().cell(measures)?;
        let (_, record) = if grid.cell_indices.is_empty() {
            grid.elites.iter().find(|elite| elite.0 == cell)?
        } else {
            &grid.elites[*grid.cell_indices.get(&cell)?]
        };
        Some(record.view(self.settings().direction))
    }

    /// The fraction of the cells that are filled.
    pub fn coverage(&self) -> f64 {
        self.algorithm().elites.len() as f64 / self.algorithm().cells() as f64
    }
}

impl<S: Space, const D: usize> Algorithm for MapElites<S, D> {
    type Space = S;
    type Score = (f64, [f64; D]);

    fn space(&self) -> &S {
        &self.space
    }

    fn read(&self, (score, measures): Self::Score) -> (f64, Option<u32>) {
        self.cell(measures).map_or((f64::NAN, None), |cell| (score, Some(cell)))
    }

    fn propose(&mut self, batch: &mut Vec<S::Genome>, run: Run<'_>, rng: &mut impl Rng) {
        let size = self.batch as usize;
        if run.generation == 0 || self.elites.is_empty() {
            *batch = self.elites.drain(..).map(|(_, record)| record.genome).collect();
            return batch.resize_with(size, || self.space.random(rng));
        }
        self.reevaluated.clear();
        if run.settings.noisy {
            // Round at random, so that a batch of fewer than five still re-evaluates sometimes.
            let count = (size + draw::below(5, rng)) / 5;
            self.reevaluated.extend((0..count).map(|_| draw::below(self.elites.len(), rng)));
            self.reevaluated.sort_unstable();
            self.reevaluated.dedup();
        }
        let genome = |index: usize| &self.elites[index].1.genome;
        for (slot, &elite) in self.reevaluated.iter().enumerate() {
            copy_into(batch, slot, genome(elite));
        }
        for slot in self.reevaluated.len()..size {
            let child = copy_into(batch, slot, genome(self.parent(rng)));
            if draw::chance(0.5, rng) {
                self.space.cross_many(child, |rng| genome(self.parent(rng)), rng);
            }
            self.space.mutate(child, rng);
        }
    }

    fn observe(&mut self, slot: usize, genome: &S::Genome, Evaluation { cost, cell }: Evaluation) {
        if let Some(&elite) = self.reevaluated.get(slot) {
            return self.elites[elite].1.add_trial(cost);
        }
        let Some(cell) = cell.filter(|&cell| !cost.failed() && u64::from(cell) < self.cells())
        else {
            return;
        };
        if self.cell_indices.is_empty() {
            self.cell_indices.extend(self.elites.iter().map(|elite| elite.0).zip(0..));
        }
        let record = || Record { genome: genome.clone(), cost, trials: 1 };
        let index = *self.cell_indices.entry(cell).or_insert(self.elites.len());
        match self.elites.get_mut(index) {
            Some((_, elite)) if cost < elite.cost => *elite = record(),
            Some(_) => {}
            None => self.elites.push((cell, record())),
        }
    }

    fn learn(&mut self, _: &mut Vec<S::Genome>, _: &[Cost], _: Run<'_>) {}

    fn best_guesses(&self) -> Vec<S::Genome> {
        let best = |trials| {
            let records = self.elites.iter().map(|elite| &elite.1);
            records.filter(|r| r.trials >= trials && !r.cost.failed()).min_by_key(|r| r.cost)
        };
        best(3).into_iter().chain(best(1)).map(|record| record.genome.clone()).collect()
    }

    fn archive_size(&self, more: usize) -> usize {
        (self.elites.len() + more).min(self.cells() as usize)
    }

    fn archive(&mut self) -> Vec<S::Genome> {
        self.elites.iter().map(|(_, record)| record.genome.clone()).collect()
    }

    fn revise(&mut self, results: &[Retrial]) {
        for ((_, record), result) in self.elites.iter_mut().zip(results) {
            record.revise(result);
        }
    }

    fn check(&self, batch: Option<usize>, _: Run<'_>) -> Result<(), Error> {
        within("batch", self.batch, 1..=MAX_POPULATION)?;
        within("number of axes", self.axes.len(), D.max(1)..=D)?;
        within("number of cells", self.cells(), 1..=MAX_CELLS)?;
        for (number, axis) in self.axes.iter().enumerate() {
            let is_valid = axis.low < axis.high && (axis.high - axis.low).is_finite();
            require(
                is_valid,
                &format!("axis {number}"),
                "must run from a lower to a higher number",
            )?;
        }
        if batch.is_none() {
            let count = self.elites.len();
            require(count <= self.batch as usize, "starting genomes", "outnumber the batch")?;
            check_starting_genomes(
                &self.space,
                self.elites.iter().map(|(_, record)| &record.genome),
            )?;
            return require(
                self.reevaluated.is_empty(),
                "grid",
                "belongs to a search that is under way",
            );
        }
        let mut seen = std::collections::BTreeSet::new();
        let is_valid = self.elites.iter().all(|(cell, record)| {
            u64::from(*cell) < self.cells()
                && seen.insert(cell)
                && self.space.contains(&record.genome)
        }) && self.reevaluated.iter().all(|&index| index < self.elites.len())
            && self.reevaluated.len() <= self.batch as usize
            && batch == Some(self.batch as usize);
        require(is_valid, "elites", "do not fit the grid and the space")
    }
}
