//! The state of a search, and the transitions between its rounds.

use rand::Rng;

use super::final_trials::FinalTrials;
use super::round::Round;
use super::validation::{Validation, trials_for};
use crate::algorithm::{Evaluation, Run, Slot};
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
    /// The first id that no round has used.
    pub ids: u64,
    /// The current generation. A stopped search also has one, so that it can be resumed.
    #[cfg_attr(feature = "serde", serde(with = "crate::exact"))]
    pub batch: Vec<G>,
    #[cfg_attr(feature = "serde", serde(rename = "sheet"))]
    pub round: Round,
    /// The number of candidates in the batch that `observe` has processed.
    pub noted: usize,
    /// The best single evaluation.
    #[cfg_attr(feature = "serde", serde(with = "crate::exact", default = "Option::default"))]
    pub best: Option<(G, Cost)>,
    /// The cost that the goal and stagnation criteria use: the best so far, or under noise the
    /// smoothed median.
    pub level: Cost,
    /// The lowest value of `level` so far.
    pub record: Cost,
    /// The number of generations since the last improvement.
    pub idle: u64,
    pub stopped: Option<Stopped>,
    #[cfg_attr(feature = "serde", serde(with = "crate::exact", default = "Option::default"))]
    #[cfg_attr(feature = "serde", serde(rename = "verdict"))]
    pub final_trials: Option<FinalTrials<G>>,
    pub hall: Option<HallOfFame<G>>,
    pub statistics: Vec<Statistics>,
    /// The round before the final trials. Version 3 saves it beside these fields.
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
            round: Round::default(),
            noted: 0,
            best: None,
            level: Cost::FAILED,
            record: Cost::FAILED,
            idle: 0,
            stopped: None,
            final_trials: None,
            hall: None,
            statistics: Vec::new(),
            validation: None,
            costs: Vec::new(),
        };
        state.breed();
        state.update_termination();
        state
    }

    /// The round that is taking scores.
    #[inline]
    pub fn current(&self) -> &Round {
        match (&self.validation, &self.final_trials) {
            (Some(validation), _) => &validation.round,
            (None, Some(final_trials)) => &final_trials.round,
            (None, None) => &self.round,
        }
    }

    /// The trial seed of the current generation.
    pub fn round_seed(&self) -> u64 {
        stream(self.settings.seed, Purpose::Round, self.generation).next_u64()
    }

    /// The genome and the trial seed of a slot in the current round.
    #[inline]
    pub fn trial(&self, slot: usize, round_seed: u64) -> (&G, u64) {
        if let Some(Validation { genomes, round, later, .. }) = &self.validation {
            // Candidates that compete for the hall share seeds. Final scores each have their own
            // seed, so that their errors are independent.
            let turn = if later.is_some() { slot / genomes.len() } else { slot };
            let mut seeds =
                stream(self.settings.seed, Purpose::Validation, round.first + turn as u64);
            return (&genomes[slot % genomes.len()], seeds.next_u64());
        }
        let Some(FinalTrials { finalists, round }) = &self.final_trials else {
            return (&self.batch[slot], round_seed);
        };
        let turn = round.first + (slot / finalists.len()) as u64;
        let seed = stream(self.settings.seed, Purpose::FinalTrials, turn).next_u64();
        (&finalists[slot % finalists.len()], seed)
    }

    /// Records the score of a waiting slot, and returns whether that ended the round.
    #[inline]
    pub fn fill(&mut self, slot: usize, score: A::Score) -> bool {
        let round = match (&mut self.validation, &mut self.final_trials) {
            (Some(validation), _) => {
                self.algorithm.store_score(Slot::Validation(slot), &score);
                &mut validation.round
            }
            (None, Some(final_trials)) => &mut final_trials.round,
            (None, None) => {
                self.algorithm.store_score(Slot::Generation(slot), &score);
                &mut self.round
            }
        };
        let (score, cell) = self.algorithm.read(score);
        let evaluation = Evaluation { cost: Cost::of(score, self.settings.direction), cell };
        self.evaluations += 1;
        let ended = round.fill(slot, evaluation);
        if ended {
            self.end_round();
        }
        ended
    }

    fn end_round(&mut self) {
        if let Some(validation) = self.validation.take() {
            return self.end_validation(&validation);
        }
        if let Some(final_trials) = &mut self.final_trials {
            if final_trials.finalists.len() == 2 {
                final_trials.choose(self.settings.reserve() as usize, &mut self.ids);
            }
            return;
        }
        self.observe();
        if self.noted == self.batch.len() {
            self.learn();
            self.breed();
        }
        self.update_termination();
    }

    /// Passes new scores to the algorithm, the hall of fame and `best`. It goes in slot order, so
    /// the order in which they were told cannot matter.
    pub fn observe(&mut self) {
        let bias = if self.settings.noisy && self.hall.is_some() { self.round_bias() } else { 0.0 };
        while let Some(&Some(evaluation)) = self.round.scores.get(self.noted) {
            let genome = &self.batch[self.noted];
            self.algorithm.observe(self.noted, genome, evaluation);
            if let Some(hall) = &mut self.hall {
                let cost = Cost::new(evaluation.cost.get() - bias);
                hall.offer(self.algorithm.space(), genome, cost.score(self.settings.direction));
            }
            match &mut self.best {
                Some((best, cost)) if evaluation.cost < *cost => {
                    best.clone_from(genome);
                    *cost = evaluation.cost;
                }
                None if !evaluation.cost.failed() => {
                    self.best = Some((genome.clone(), evaluation.cost))
                }
                _ => {}
            }
            self.noted += 1;
        }
    }

    /// How much worse this generation scored than the recent ones. Its candidates share a trial
    /// seed, so without this correction the easiest seed would fill the hall of fame.
    fn round_bias(&mut self) -> f64 {
        self.costs.clear();
        self.costs.extend(self.round.costs());
        let median = Cost::FAILED.smoothed(&mut self.costs);
        let bias = median.get() - self.level.smoothed(&mut self.costs).get();
        if bias.is_finite() { bias } else { 0.0 }
    }

    fn learn(&mut self) {
        let Self { settings, costs, .. } = self;
        costs.clear();
        costs.extend(self.round.costs());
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
        self.round.reset(self.batch.len(), &mut self.ids);
        self.noted = 0;
    }

    /// The maximum number of individuals that need validation after `more` further candidates.
    pub fn kept_after(&self, more: usize) -> usize {
        let more = more + self.round.told - self.noted;
        self.algorithm.archive_size(more)
            + self.hall.as_ref().map_or(0, |hall| hall.members_after(more))
    }

    /// The remaining budget, excluding the winner's trials.
    fn unspent(&self) -> u64 {
        (self.settings.stop.evaluations - self.settings.reserve()).saturating_sub(self.evaluations)
    }

    /// How many more candidates of this generation the budget allows.
    fn affordable(&self) -> usize {
        let max = self.unspent().min((self.round.scores.len() - self.round.told) as u64) as usize;
        if !self.settings.noisy {
            return max;
        }
        let fits = |&more: &usize| {
            let validation = trials_for(self.kept_after(more), self.settings.stop.evaluations);
            more as u64 + validation <= self.unspent()
        };
        let min = self.round.gaps().max(usize::from(self.evaluations == 0));
        (min..=max).rev().find(fits).unwrap_or(min)
    }

    /// Opens as much of the generation as the budget allows, and checks the termination criteria.
    pub fn update_termination(&mut self) {
        let Settings { stop, direction, noisy, .. } = self.settings;
        let remaining = self.affordable();
        self.round.open = self.round.told + remaining;
        let reasons = [
            (stop.goal.is_some_and(|goal| self.level <= Cost::of(goal, direction)), Stopped::Goal),
            (stop.generations.is_some_and(|last| self.generation >= last), Stopped::Generations),
            (stop.stagnation.is_some_and(|max| self.idle >= max), Stopped::Stagnation),
            (remaining == 0, Stopped::Budget),
        ];
        self.stopped = reasons.into_iter().find_map(|(holds, reason)| holds.then_some(reason));
        self.validation = None;
        self.final_trials = None;
        if noisy && self.stopped.is_some() {
            // A search that stops early spends a fifth of its evaluations here, not of its budget.
            let spent = self.evaluations.saturating_mul(5) / 4;
            let wanted =
                if remaining == 0 { u64::MAX } else { trials_for(self.kept_after(0), spent) };
            self.begin_validation(wanted.min(self.unspent()) as usize, true);
        }
    }

    /// Starts a round of validation that spends up to `trials`, or else the final trials.
    fn begin_validation(&mut self, trials: usize, may_choose: bool) {
        /// With fewer trials each, the ranking of a shortlist would again be mostly luck.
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
            return self.begin_final_trials();
        }
        let mut round = Round::default();
        round.reset(now, &mut self.ids);
        let later = choosing.then_some(trials - now);
        self.validation = Some(Validation { genomes, from_hall, round, later });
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
        self.begin_final_trials();
    }

    fn begin_final_trials(&mut self) {
        let finalists = self.best_guesses();
        let trials = self.settings.reserve() as usize;
        self.final_trials =
            (!finalists.is_empty()).then(|| FinalTrials::new(finalists, trials, &mut self.ids));
    }

    /// The algorithm's candidates for the result, followed by the best single evaluation as a
    /// fallback.
    pub fn best_guesses(&self) -> Vec<G> {
        let mut best_guesses =
            if self.settings.noisy { self.algorithm.best_guesses() } else { Vec::new() };
        best_guesses.extend(self.best.iter().map(|best| best.0.clone()));
        best_guesses
    }
}
