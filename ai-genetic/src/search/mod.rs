//! The ask-and-tell loop that drives every algorithm.
//!
//! A search is a sequence of *rounds*: batches of candidates that can be evaluated in any order.
//! Most rounds are generations. A noisy search ends with rounds of validation and of final trials.

mod explain;
mod final_trials;
mod round;
mod run;
#[cfg(feature = "serde")]
mod saved;
mod state;
mod validation;

pub use self::explain::Explanation;
use self::state::State;
pub(crate) use self::validation::Retrial;
use crate::algorithm::Run;
use crate::error::within;
use crate::{Algorithm, Error, GenomeOf, HallOfFame, Settings, Space, Statistics, Stop, Stopped};

/// A genome to evaluate.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(
    feature = "serde",
    serde(bound(serialize = "G: serde::Serialize", deserialize = "G: serde::Deserialize<'de>"))
)]
pub struct Candidate<G> {
    /// The id to pass to [`Search::tell`].
    pub id: u64,
    /// The trial seed: use it to seed the match.
    ///
    /// All candidates that are compared in one round get the same seed (common random numbers).
    /// They meet the same map and dice, so most of the luck cancels. Each round has a new seed.
    pub seed: u64,
    /// The genome.
    #[cfg_attr(feature = "serde", serde(with = "crate::exact"))]
    pub genome: G,
}

/// The best individual that a search found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(
    feature = "serde",
    serde(bound(serialize = "G: serde::Serialize", deserialize = "G: serde::Deserialize<'de>"))
)]
pub struct Best<G> {
    /// The genome.
    #[cfg_attr(feature = "serde", serde(with = "crate::exact"))]
    pub genome: G,
    /// The fitness. Under noise this is the mean of new trials, so it has no selection bias.
    #[doc(alias = "fitness")]
    #[cfg_attr(feature = "serde", serde(with = "crate::exact"))]
    pub score: f64,
    /// The standard error of that mean, or 0 without noise.
    #[cfg_attr(feature = "serde", serde(with = "crate::exact"))]
    pub error: f64,
    /// The number of trials in the mean.
    pub trials: u32,
    /// The number of further trials that were NaN or infinitely bad, and are not in the mean.
    pub failed: u32,
}

/// One run of an [`Algorithm`], with an ask-and-tell interface.
///
/// Call [`run`](Self::run) with a fitness function. Or [`ask`](Self::ask) for candidates, evaluate
/// them over many frames or machines, and [`tell`](Self::tell) their scores. The result does not
/// depend on the order of the scores.
///
/// ```
/// use ai_genetic::{Cmaes, Reals, Search, Settings, Stop};
///
/// let settings = Settings { stop: Stop::after(600), ..Settings::default() };
/// let mut search = Search::new(Cmaes::new(Reals::new(2, -5.0..=5.0)?), settings)?;
/// while !search.is_done() {
///     for candidate in search.ask().into_iter().rev() {
///         let [x, y] = candidate.genome[..] else { unreachable!() };
///         search.tell(candidate.id, (x - y).abs() + (x + y - 2.0).abs())?;
///     }
/// }
/// assert!(search.best().is_some_and(|best| best.score < 1e-3));
/// # Ok::<(), ai_genetic::Error>(())
/// ```
#[doc(alias = "Optimizer", alias = "Evolution")]
pub struct Search<A: Algorithm>(State<A, GenomeOf<A>>);

impl<A: Algorithm + Clone> Clone for Search<A> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<A: Algorithm> std::fmt::Debug for Search<A> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Search").field(&self.explain()).finish()
    }
}

impl<A: Algorithm> Search<A> {
    /// Validates the settings, the algorithm and its space, and creates the first generation.
    ///
    /// # Errors
    /// [`Error::Invalid`] names the setting, bound or starting genome that is invalid.
    pub fn new(mut algorithm: A, mut settings: Settings) -> Result<Self, Error> {
        settings.direction = algorithm.direction().unwrap_or(settings.direction);
        algorithm.prepare(&settings);
        settings.check()?;
        algorithm.space().check()?;
        algorithm.check(None, Run { settings: &settings, generation: 0 })?;
        Ok(Self(State::new(algorithm, settings)))
    }

    /// Adds a [`HallOfFame`] of `size` members that are at least `apart` from each other. Every
    /// later candidate is offered to it.
    ///
    /// # Errors
    /// As for [`HallOfFame::new`].
    pub fn with_hall_of_fame(mut self, size: u32, apart: f64) -> Result<Self, Error> {
        self.0.hall = Some(HallOfFame::new(size, apart, self.0.settings.direction)?);
        if self.0.stopped.is_none() {
            // Under noise the hall needs a part of the budget.
            self.0.update_termination();
        }
        Ok(self)
    }

    /// The candidates of this round that have no score yet, or none if the search is done.
    ///
    /// This changes nothing, so after a crash or a load, ask again for the work that was lost.
    pub fn ask(&self) -> Vec<Candidate<GenomeOf<A>>> {
        let round = self.0.current();
        let round_seed = self.0.round_seed();
        let candidate = |slot| {
            let (genome, seed) = self.0.trial(slot, round_seed);
            Candidate { id: round.first + slot as u64, seed, genome: genome.clone() }
        };
        round.waiting().filter(|_| !self.is_done()).map(candidate).collect()
    }

    /// Records a candidate's score. The last score of a round starts the next round.
    ///
    /// Tell NaN for a failed evaluation. It ranks below every other score, and is never the best.
    ///
    /// # Errors
    /// [`Error::UnknownCandidate`] if the id was not issued, and [`Error::ToldTwice`] if it already
    /// has a score. [`Error::Invalid`] for [`Scores`](crate::Scores) with the wrong number of
    /// objectives.
    pub fn tell(&mut self, id: u64, score: A::Score) -> Result<(), Error> {
        self.0.algorithm.check_score(&score)?;
        let current = self.0.current();
        let generation = &self.0.round;
        let is_waiting = |&slot: &usize| slot < current.open && current.scores[slot].is_none();
        if let Some(slot) = current.slot(id).filter(is_waiting).filter(|_| !self.is_done()) {
            self.0.fill(slot, score);
            return Ok(());
        }
        let unasked = generation.slot(id).is_some_and(|slot| generation.scores[slot].is_none());
        Err(if unasked || id >= self.0.ids {
            Error::UnknownCandidate(id)
        } else {
            Error::ToldTwice(id)
        })
    }

    /// Whether the search needs no more scores.
    #[inline]
    pub fn is_done(&self) -> bool {
        let is_complete = |final_trials: &final_trials::FinalTrials<_>| {
            final_trials.round.told == final_trials.round.open
        };
        self.0.stopped.is_some()
            && self.0.validation.is_none()
            && self.0.final_trials.as_ref().is_none_or(is_complete)
    }

    /// Why the search ended, once it is done.
    pub fn stopped(&self) -> Option<Stopped> {
        self.0.stopped.filter(|_| self.is_done())
    }

    /// Changes the termination criteria, which can resume a finished search.
    ///
    /// Without noise, the search continues exactly as if it had had these criteria from the start.
    /// With noise, the final trials are repeated.
    ///
    /// # Errors
    /// [`Error::Invalid`] if a criterion is out of range, or the budget does not cover the
    /// evaluations so far and, under noise, the final trials.
    pub fn set_stop(&mut self, stop: Stop) -> Result<(), Error> {
        let settings = Settings { stop, ..self.0.settings };
        if settings != self.0.settings {
            settings.check()?;
            let gaps = self.0.round.gaps();
            let kept = if settings.noisy { self.0.kept_after(gaps) } else { 0 };
            let min_budget = self.0.evaluations + (gaps + kept) as u64 + settings.reserve();
            within("evaluations", stop.evaluations, min_budget..=u64::MAX)?;
            self.0.settings = settings;
            self.0.observe();
            self.0.update_termination();
        }
        Ok(())
    }

    /// The best individual of the completed rounds.
    ///
    /// Under noise this is `None` until the search is done, because earlier scores are biased. Use
    /// [`favourite`](Self::favourite) until then.
    pub fn best(&self) -> Option<Best<&GenomeOf<A>>> {
        let Settings { direction, noisy, .. } = self.0.settings;
        if noisy {
            return self.0.final_trials.as_ref()?.result(direction);
        }
        let (genome, cost) = self.0.best.as_ref()?;
        Some(Best { genome, score: cost.score(direction), error: 0.0, trials: 1, failed: 0 })
    }

    /// The current best guess, with or without noise.
    #[doc(alias = "incumbent")]
    pub fn favourite(&self) -> Option<GenomeOf<A>> {
        self.best()
            .map(|best| best.genome.clone())
            .or_else(|| self.0.best_guesses().into_iter().next())
    }

    /// The hall of fame, if there is one.
    pub fn hall_of_fame(&self) -> Option<&HallOfFame<GenomeOf<A>>> {
        self.0.hall.as_ref()
    }

    /// The statistics of each complete generation, or only the latest if [`Settings::history`] is
    /// off.
    pub fn statistics(&self) -> &[Statistics] {
        &self.0.statistics
    }

    /// The number of evaluations so far.
    pub fn evaluations(&self) -> u64 {
        self.0.evaluations
    }

    /// The number of complete generations.
    pub fn generations(&self) -> u64 {
        self.0.generation
    }

    /// The current settings.
    pub fn settings(&self) -> &Settings {
        &self.0.settings
    }

    /// The algorithm.
    pub fn algorithm(&self) -> &A {
        &self.0.algorithm
    }
}
