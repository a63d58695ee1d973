//! MAP-Elites: the best individual of every kind.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use rand::Rng;

use crate::algorithm::{MAX_POPULATION, Mark, Run, place};
use crate::cost::Cost;
use crate::error::{MISFIT, require, within};
use crate::hall::Record;
use crate::search::Retrial;
use crate::{Algorithm, Error, Individual, Search, Space, draw};

const MAX_CELLS: u64 = 1 << 24;
/// The cell of a starting genome, which waits among the elites until the first batch is made.
const NO_CELL: u32 = u32::MAX;

/// One way in which individuals differ, such as how often they attack, cut into equal cells.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Axis {
    /// The measure at the start of the first cell. Anything lower counts as that cell.
    #[cfg_attr(feature = "serde", serde(with = "crate::exact"))]
    pub low: f64,
    /// The measure at the end of the last cell. Anything higher counts as that cell.
    #[cfg_attr(feature = "serde", serde(with = "crate::exact"))]
    pub high: f64,
    /// How many cells there are. 10 to 50 is usual.
    pub cells: u32,
}

impl Axis {
    /// `cells` cells over `range`.
    pub fn new(range: RangeInclusive<f64>, cells: u32) -> Self {
        Self { low: *range.start(), high: *range.end(), cells }
    }

    fn cell(&self, measure: f64) -> Option<u32> {
        let place = (measure - self.low) / (self.high - self.low) * f64::from(self.cells);
        (!place.is_nan()).then(|| (place as u32).min(self.cells - 1))
    }
}

/// MAP-Elites: a grid over `D` measures of behaviour, where each cell keeps its best individual.
///
/// An evaluation gives a score and the measures. Parents come from all over the grid, so it fills
/// with the best timid agent, the best reckless one, and everything between. A candidate with a NaN
/// measure has failed. Under noise a fifth of each batch tries elites again; they keep their cells.
/// Up to a fifth of the budget, and at least one trial an elite, is then kept for the end, when every
/// elite's score is replaced by the mean of new trials.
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
    /// The places in `elites` of those that open the batch under way.
    again: Vec<usize>,
    /// The place in `elites` of each filled cell. After a load it is empty until it is needed.
    #[cfg_attr(feature = "serde", serde(skip))]
    places: BTreeMap<u32, usize>,
}

impl<S: Space, const D: usize> MapElites<S, D> {
    /// A grid of up to 16,777,216 cells. Only filled ones take memory.
    pub fn new(space: S, axes: [Axis; D]) -> Self {
        let (elites, again, places) = Default::default();
        Self { space, axes: axes.to_vec(), batch: 100, elites, again, places }
    }

    /// Sets how many candidates make a generation, from 1 to 100,000. The default is 100.
    pub fn with_batch(self, batch: u32) -> Self {
        Self { batch, ..self }
    }

    /// Puts genomes of your own in the first batch, such as the elites of an earlier search.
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
        // The cells that were filled last are the frontier, where empty cells are nearest.
        let count = self.elites.len();
        let among = if draw::chance(0.5, rng) { count } else { count.div_ceil(10) };
        count - 1 - draw::below(among, rng)
    }
}

impl<S: Space, const D: usize> Search<MapElites<S, D>> {
    /// Every filled cell's place along each axis, and its elite.
    pub fn elites(&self) -> impl ExactSizeIterator<Item = ([u32; D], Individual<&S::Genome>)> {
        self.algorithm().elites.iter().map(|(cell, record)| {
            let (mut rest, mut place) = (*cell, [0; D]);
            for (step, axis) in place.iter_mut().zip(&self.algorithm().axes).rev() {
                (*step, rest) = (rest % axis.cells, rest / axis.cells);
            }
            (place, record.view(self.settings().direction))
        })
    }

    /// The elite of the cell that has these measures, if it is filled.
    pub fn elite_at(&self, measures: [f64; D]) -> Option<Individual<&S::Genome>> {
        let (grid, cell) = (self.algorithm(), self.algorithm().cell(measures)?);
        let (_, record) = match grid.places.is_empty() {
            true => grid.elites.iter().find(|elite| elite.0 == cell)?,
            false => &grid.elites[*grid.places.get(&cell)?],
        };
        Some(record.view(self.settings().direction))
    }

    /// The share of the cells that are filled.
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
        self.again.clear();
        if run.settings.noisy {
            // A batch of under five tries one again now and then.
            let count = (size + draw::below(5, rng)) / 5;
            self.again.extend((0..count).map(|_| draw::below(self.elites.len(), rng)));
            self.again.sort_unstable();
            self.again.dedup();
        }
        let genome = |place: usize| &self.elites[place].1.genome;
        for (slot, &elite) in self.again.iter().enumerate() {
            place(batch, slot, genome(elite));
        }
        for slot in self.again.len()..size {
            let child = place(batch, slot, genome(self.parent(rng)));
            if draw::chance(0.5, rng) {
                self.space.cross_many(child, |rng| genome(self.parent(rng)), rng);
            }
            self.space.mutate(child, rng);
        }
    }

    fn note(&mut self, slot: usize, genome: &S::Genome, Mark { cost, cell }: Mark) {
        if let Some(&elite) = self.again.get(slot) {
            return self.elites[elite].1.add_trial(cost);
        }
        let Some(cell) = cell.filter(|&cell| !cost.failed() && u64::from(cell) < self.cells())
        else {
            return;
        };
        if self.places.is_empty() {
            self.places.extend(self.elites.iter().map(|elite| elite.0).zip(0..));
        }
        let record = || Record { genome: genome.clone(), cost, trials: 1 };
        let place = *self.places.entry(cell).or_insert(self.elites.len());
        match self.elites.get_mut(place) {
            Some((_, elite)) if cost < elite.cost => *elite = record(),
            Some(_) => {}
            None => self.elites.push((cell, record())),
        }
    }

    fn learn(&mut self, _: &mut Vec<S::Genome>, _: &[Cost], _: Run<'_>) {}

    fn favourites(&self) -> Vec<S::Genome> {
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
            let sound = axis.low < axis.high && (axis.high - axis.low).is_finite();
            require(sound, &format!("axis {number}"), "must run from a lower to a higher number")?;
        }
        if batch.is_none() {
            let count = self.elites.len();
            require(count <= self.batch as usize, "starting genomes", "outnumber the batch")?;
            let misfit = self.elites.iter().position(|elite| !self.space.contains(&elite.1.genome));
            require(misfit.is_none(), &format!("starting genome {}", misfit.unwrap_or(0)), MISFIT)?;
            return require(self.again.is_empty(), "grid", "belongs to a search that is under way");
        }
        let mut seen = std::collections::BTreeSet::new();
        let sound = self.elites.iter().all(|(cell, record)| {
            u64::from(*cell) < self.cells()
                && seen.insert(cell)
                && self.space.contains(&record.genome)
        }) && self.again.iter().all(|&place| place < self.elites.len())
            && self.again.len() <= self.batch as usize
            && batch == Some(self.batch as usize);
        require(sound, "elites", "do not fit the grid and the space")
    }
}
