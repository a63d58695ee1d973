//! Everything that a search remembers, and how it passes from one round to the next.

use rand::Rng;

use super::sheet::Sheet;
use super::validation::{Validation, trials_for};
use super::verdict::Verdict;
use crate::algorithm::{Mark, Run, Slot};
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
    /// The round before the verdict. Version 3 saves it beside these fields.
    #[cfg_attr(feature = "serde", serde(skip, default = "Option::default"))]
    pub validation: Option<Validation<G>>,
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
            validation: None,
            costs: Vec::new(),
        };
        state.breed();
        state.review();
        state
    }

    /// The round that is taking scores.
    #[inline]
    pub fn current(&self) -> &Sheet {
        match (&self.validation, &self.verdict) {
            (Some(validation), _) => &validation.sheet,
            (None, Some(verdict)) => &verdict.sheet,
            (None, None) => &self.sheet,
        }
    }

    /// The trial seed of the generation under way.
    pub fn round_seed(&self) -> u64 {
        stream(self.settings.seed, Purpose::Round, self.generation).next_u64()
    }

    /// The genome and the trial seed of a slot in the current round.
    #[inline]
    pub fn trial(&self, slot: usize, round_seed: u64) -> (&G, u64) {
        if let Some(Validation { genomes, sheet, later, .. }) = &self.validation {
            // Those who compete for the hall share seeds. Final scores each have their own, so that
            // no luck is common to all of them.
            let turn = if later.is_some() { slot / genomes.len() } else { slot };
            let mut seeds =
                stream(self.settings.seed, Purpose::Validation, sheet.first + turn as u64);
            return (&genomes[slot % genomes.len()], seeds.next_u64());
        }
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
        let sheet = match (&mut self.validation, &mut self.verdict) {
            (Some(validation), _) => {
                self.algorithm.keep(Slot::Validation(slot), &score);
                &mut validation.sheet
            }
            (None, Some(verdict)) => &mut verdict.sheet,
            (None, None) => {
                self.algorithm.keep(Slot::Generation(slot), &score);
                &mut self.sheet
            }
        };
        let (score, cell) = self.algorithm.read(score);
        let mark = Mark { cost: Cost::of(score, self.settings.direction), cell };
        self.evaluations += 1;
        let ended = sheet.fill(slot, mark);
        if ended {
            self.end_round();
        }
        ended
    }

    fn end_round(&mut self) {
        if let Some(validation) = self.validation.take() {
            return self.end_validation(&validation);
        }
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
        let luck = if self.settings.noisy && self.hall.is_some() { self.round_luck() } else { 0.0 };
        while let Some(&Some(mark)) = self.sheet.marks.get(self.noted) {
            let genome = &self.batch[self.noted];
            self.algorithm.note(self.noted, genome, mark);
            if let Some(hall) = &mut self.hall {
                let cost = Cost::new(mark.cost.get() - luck);
                hall.offer(self.algorithm.space(), genome, cost.score(self.settings.direction));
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

    /// How much worse this generation scored than the recent ones. Its candidates share a trial
    /// seed, so without this correction the easiest seed would fill the hall of fame.
    fn round_luck(&mut self) -> f64 {
        self.costs.clear();
        self.costs.extend(self.sheet.costs());
        let median = Cost::FAILED.smoothed(&mut self.costs);
        let luck = median.get() - self.level.smoothed(&mut self.costs).get();
        if luck.is_finite() { luck } else { 0.0 }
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
        let advanced = self.algorithm.advanced().unwrap_or(self.level < self.record);
        self.idle = if advanced { 0 } else { self.idle + 1 };
        self.record = self.record.min(self.level);
    }

    fn breed(&mut self) {
        let rng = &mut stream(self.settings.seed, Purpose::Breeding, self.generation);
        let run = Run { settings: &self.settings, generation: self.generation };
        self.algorithm.propose(&mut self.batch, run, rng);
        self.sheet.reset(self.batch.len(), &mut self.ids);
        self.noted = 0;
    }

    /// The most individuals that will need validation after `more` candidates have been scored.
    pub fn kept_after(&self, more: usize) -> usize {
        let more = more + self.sheet.told - self.noted;
        self.algorithm.archive_size(more)
            + self.hall.as_ref().map_or(0, |hall| hall.members_after(more))
    }

    /// The evaluations that the budget still has, apart from the winner's trials.
    fn unspent(&self) -> u64 {
        (self.settings.stop.evaluations - self.settings.reserve()).saturating_sub(self.evaluations)
    }

    /// How many more of the generation the budget allows.
    fn affordable(&self) -> usize {
        let most = self.unspent().min((self.sheet.marks.len() - self.sheet.told) as u64) as usize;
        if !self.settings.noisy {
            return most;
        }
        let fits = |&more: &usize| {
            let validation = trials_for(self.kept_after(more), self.settings.stop.evaluations);
            more as u64 + validation <= self.unspent()
        };
        let least = self.sheet.gaps().max(usize::from(self.evaluations == 0));
        (least..=most).rev().find(fits).unwrap_or(least)
    }

    /// Opens as much of the generation as the budget allows, or stops.
    pub fn review(&mut self) {
        let Settings { stop, direction, noisy, .. } = self.settings;
        let left = self.affordable();
        self.sheet.open = self.sheet.told + left;
        let reasons = [
            (stop.goal.is_some_and(|goal| self.level <= Cost::of(goal, direction)), Stopped::Goal),
            (stop.generations.is_some_and(|last| self.generation >= last), Stopped::Generations),
            (stop.stagnation.is_some_and(|most| self.idle >= most), Stopped::Stagnation),
            (left == 0, Stopped::Budget),
        ];
        self.stopped = reasons.into_iter().find_map(|(holds, reason)| holds.then_some(reason));
        self.validation = None;
        self.verdict = None;
        if noisy && self.stopped.is_some() {
            // A search that stops early spends a fifth of its evaluations here, not of its budget.
            let spent = self.evaluations.saturating_mul(5) / 4;
            let wanted = if left == 0 { u64::MAX } else { trials_for(self.kept_after(0), spent) };
            self.begin_validation(wanted.min(self.unspent()) as usize, true);
        }
    }

    /// Starts a round of validation that spends up to `trials`, or else the verdict.
    fn begin_validation(&mut self, trials: usize, may_choose: bool) {
        /// With fewer trials each, a shortlist would be ranked by luck again.
        const SHORTLIST_TRIALS: usize = 3;
        let members = self.hall.as_ref().map_or(0, |hall| hall.members_after(0));
        let mut genomes = Vec::from_iter(self.hall.iter().flat_map(HallOfFame::genomes).cloned());
        // Up to half of the hall's share goes to choosing among its members and reserves.
        let spare = trials / self.kept_after(0).max(1) * members / 2;
        genomes.truncate(members.max(spare / SHORTLIST_TRIALS));
        let choosing = may_choose && genomes.len() > members;
        if !choosing {
            genomes.truncate(members);
        }
        let from_hall = genomes.len();
        let mut now = trials;
        if choosing {
            now = spare / from_hall * from_hall;
        } else {
            genomes.extend(self.algorithm.archive());
        }
        if genomes.is_empty() || now == 0 {
            return self.begin_verdict();
        }
        let mut sheet = Sheet::default();
        sheet.reset(now, &mut self.ids);
        let later = choosing.then_some(trials - now);
        self.validation = Some(Validation { genomes, from_hall, sheet, later });
    }

    fn end_validation(&mut self, validation: &Validation<G>) {
        let results = validation.results();
        let (of_hall, of_archive) = results.split_at(validation.from_hall.min(results.len()));
        if let Some(hall) = &mut self.hall {
            hall.revise(of_hall);
        }
        if let Some(trials) = validation.later {
            return self.begin_validation(trials, false);
        }
        self.algorithm.revise(of_archive);
        self.begin_verdict();
    }

    fn begin_verdict(&mut self) {
        let contenders = self.favourites();
        let trials = self.settings.reserve() as usize;
        self.verdict =
            (!contenders.is_empty()).then(|| Verdict::new(contenders, trials, &mut self.ids));
    }

    /// The algorithm's favourites, and then the best single evaluation in case it has none.
    pub fn favourites(&self) -> Vec<G> {
        let mut favourites =
            if self.settings.noisy { self.algorithm.favourites() } else { Vec::new() };
        favourites.extend(self.best.iter().map(|best| best.0.clone()));
        favourites
    }
}
