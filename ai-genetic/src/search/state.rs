//! Everything that a search remembers, and how it passes from one round to the next.

use rand::Rng;

use super::sheet::Sheet;
use super::verdict::Verdict;
use crate::algorithm::{Mark, Run};
use crate::cost::Cost;
use crate::draw::{Purpose, stream};
use crate::{Algorithm, HallOfFame, Settings, Statistics, Stopped};

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct State<A, G> {
    pub algorithm: A,
    pub settings: Settings,
    pub generation: u64,
    pub evaluations: u64,
    /// The first id that no round has taken.
    pub ids: u64,
    /// The generation under way. Even a stopped search has one, so that it can go on.
    #[cfg_attr(feature = "serde", serde(with = "crate::exact"))]
    pub batch: Vec<G>,
    pub sheet: Sheet,
    /// How many of the batch the best, the hall and the algorithm have been shown.
    pub noted: usize,
    /// The best single evaluation.
    #[cfg_attr(feature = "serde", serde(with = "crate::exact", default = "Option::default"))]
    pub best: Option<(G, Cost)>,
    /// What the goal and stagnation are judged by, its best value, and the generations since that.
    pub level: Cost,
    pub record: Cost,
    pub idle: u64,
    pub stopped: Option<Stopped>,
    #[cfg_attr(feature = "serde", serde(with = "crate::exact", default = "Option::default"))]
    pub verdict: Option<Verdict<G>>,
    pub hall: Option<HallOfFame<G>>,
    pub statistics: Vec<Statistics>,
    #[cfg_attr(feature = "serde", serde(skip))]
    costs: Vec<Cost>,
}

impl<A, G> State<A, G>
where
    A: Algorithm<Space: crate::Space<Genome = G>>,
    G: Clone + PartialEq,
{
    pub fn new(algorithm: A, settings: Settings) -> Self {
        let mut state = Self {
            algorithm,
            settings,
            generation: 0,
            evaluations: 0,
            ids: 0,
            batch: Vec::new(),
            sheet: Sheet::default(),
            noted: 0,
            best: None,
            level: Cost::FAILED,
            record: Cost::FAILED,
            idle: 0,
            stopped: None,
            verdict: None,
            hall: None,
            statistics: Vec::new(),
            costs: Vec::new(),
        };
        state.breed();
        state.review();
        state
    }

    /// The round that is taking scores.
    #[inline]
    pub fn current(&self) -> &Sheet {
        self.verdict.as_ref().map_or(&self.sheet, |verdict| &verdict.sheet)
    }

    /// The trial seed of the generation under way.
    pub fn round_seed(&self) -> u64 {
        stream(self.settings.seed, Purpose::Round, self.generation).next_u64()
    }

    /// The genome and the trial seed of a slot in the current round.
    #[inline]
    pub fn trial(&self, slot: usize, round_seed: u64) -> (&G, u64) {
        let Some(Verdict { contenders, sheet }) = &self.verdict else {
            return (&self.batch[slot], round_seed);
        };
        let turn = sheet.first + (slot / contenders.len()) as u64;
        let seed = stream(self.settings.seed, Purpose::Verdict, turn).next_u64();
        (&contenders[slot % contenders.len()], seed)
    }

    /// Takes the score of a waiting slot, and says whether that ended the round.
    #[inline]
    pub fn fill(&mut self, slot: usize, score: A::Score) -> bool {
        let (score, cell) = self.algorithm.read(score);
        let mark = Mark { cost: Cost::of(score, self.settings.direction), cell };
        self.evaluations += 1;
        let sheet = self.verdict.as_mut().map_or(&mut self.sheet, |verdict| &mut verdict.sheet);
        let ended = sheet.fill(slot, mark);
        if ended {
            self.end_round();
        }
        ended
    }

    fn end_round(&mut self) {
        if let Some(verdict) = &mut self.verdict {
            if verdict.contenders.len() == 2 {
                verdict.choose(self.settings.reserve() as usize, &mut self.ids);
            }
            return;
        }
        self.note();
        if self.noted == self.batch.len() {
            self.learn();
            self.breed();
        }
        self.review();
    }

    /// Looks at scores by slot, so that the order in which they were told cannot matter.
    pub fn note(&mut self) {
        while let Some(&Some(mark)) = self.sheet.marks.get(self.noted) {
            let genome = &self.batch[self.noted];
            self.algorithm.note(self.noted, genome, mark);
            if let Some(hall) = &mut self.hall {
                hall.offer(
                    self.algorithm.space(),
                    genome,
                    mark.cost.score(self.settings.direction),
                );
            }
            match &mut self.best {
                Some((best, cost)) if mark.cost < *cost => {
                    best.clone_from(genome);
                    *cost = mark.cost;
                }
                None if !mark.cost.failed() => self.best = Some((genome.clone(), mark.cost)),
                _ => {}
            }
            self.noted += 1;
        }
    }

    fn learn(&mut self) {
        let Self { settings, costs, .. } = self;
        costs.clear();
        costs.extend(self.sheet.costs());
        self.algorithm.learn(&mut self.batch, costs, Run { settings, generation: self.generation });
        self.generation += 1;
        if !settings.history {
            self.statistics.clear();
        }
        let summary = Statistics::of(costs, settings.direction, self.generation, self.evaluations);
        self.statistics.push(summary);
        let best = self.best.as_ref().map_or(Cost::FAILED, |best| best.1);
        self.level = if settings.noisy { self.level.smoothed(costs) } else { best };
        self.idle = if self.level < self.record { 0 } else { self.idle + 1 };
        self.record = self.record.min(self.level);
    }

    fn breed(&mut self) {
        let rng = &mut stream(self.settings.seed, Purpose::Breeding, self.generation);
        let run = Run { settings: &self.settings, generation: self.generation };
        self.algorithm.propose(&mut self.batch, run, rng);
        self.sheet.reset(self.batch.len(), &mut self.ids);
        self.noted = 0;
    }

    /// Opens as much of the generation as the budget allows, or stops.
    pub fn review(&mut self) {
        let Settings { stop, direction, noisy, .. } = self.settings;
        let (reserve, sheet) = (self.settings.reserve(), &mut self.sheet);
        let left = (stop.evaluations - reserve).saturating_sub(self.evaluations);
        sheet.open = sheet.told + left.min((sheet.marks.len() - sheet.told) as u64) as usize;
        let reasons = [
            (stop.goal.is_some_and(|goal| self.level <= Cost::of(goal, direction)), Stopped::Goal),
            (stop.generations.is_some_and(|last| self.generation >= last), Stopped::Generations),
            (stop.stagnation.is_some_and(|most| self.idle >= most), Stopped::Stagnation),
            (left == 0, Stopped::Budget),
        ];
        self.stopped = reasons.into_iter().find_map(|(holds, reason)| holds.then_some(reason));
        let contenders =
            if noisy && self.stopped.is_some() { self.favourites() } else { Vec::new() };
        self.verdict = (!contenders.is_empty())
            .then(|| Verdict::new(contenders, reserve as usize, &mut self.ids));
    }

    /// The algorithm's favourites, and then the best single evaluation in case it has none.
    pub fn favourites(&self) -> Vec<G> {
        let mut favourites =
            if self.settings.noisy { self.algorithm.favourites() } else { Vec::new() };
        favourites.extend(self.best.iter().map(|best| best.0.clone()));
        favourites
    }
}
