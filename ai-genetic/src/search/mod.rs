//! The one loop: ask for candidates, and tell their scores.

mod explain;
mod run;
#[cfg(feature = "serde")]
mod saved;
mod sheet;
mod state;
mod validation;
mod verdict;

pub use self::explain::Explanation;
use self::state::State;
pub(crate) use self::validation::Retrial;
use crate::algorithm::Run;
use crate::error::within;
use crate::{Algorithm, Error, GenomeOf, HallOfFame, Settings, Space, Statistics, Stop, Stopped};

/// A genome that wants a score.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(
    feature = "serde",
    serde(bound(serialize = "G: serde::Serialize", deserialize = "G: serde::Deserialize<'de>"))
)]
pub struct Candidate<G> {
    /// What to give [`Search::tell`].
    pub id: u64,
    /// Seed the match with this. All who are compared in one round get the same seed, so they meet
    /// the same map and dice, and luck mostly cancels. The next round gets another.
    pub seed: u64,
    /// What to evaluate.
    #[cfg_attr(feature = "serde", serde(with = "crate::exact"))]
    pub genome: G,
}

/// The winner of a search.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(
    feature = "serde",
    serde(bound(serialize = "G: serde::Serialize", deserialize = "G: serde::Deserialize<'de>"))
)]
pub struct Best<G> {
    /// Its genes.
    #[cfg_attr(feature = "serde", serde(with = "crate::exact"))]
    pub genome: G,
    /// Its score. Under noise this is the mean of fresh trials, and so is not flattered by luck.
    #[cfg_attr(feature = "serde", serde(with = "crate::exact"))]
    pub score: f64,
    /// The standard error of that mean, or 0 without noise.
    #[cfg_attr(feature = "serde", serde(with = "crate::exact"))]
    pub error: f64,
    /// How many scores the mean is of.
    pub trials: u32,
    /// How many more trials were NaN or infinitely bad, and are not in the mean.
    pub failed: u32,
}

/// A run of an [`Algorithm`]. Call [`run`](Self::run), or evaluate the candidates yourself, over
/// many frames or machines. The result is the same whatever the order of the scores.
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
    /// Checks the settings, the algorithm and its space, and makes the first generation.
    ///
    /// # Errors
    /// [`Error::Invalid`], which names the setting, bound or starting genome that cannot be used.
    pub fn new(mut algorithm: A, mut settings: Settings) -> Result<Self, Error> {
        settings.direction = algorithm.direction().unwrap_or(settings.direction);
        algorithm.prepare(&settings);
        settings.check()?;
        algorithm.space().check()?;
        algorithm.check(None, Run { settings: &settings, generation: 0 })?;
        Ok(Self(State::new(algorithm, settings)))
    }

    /// Offers every candidate from now on to a new [`HallOfFame`] of `size` that are `apart`.
    pub fn with_hall_of_fame(mut self, size: u32, apart: f64) -> Result<Self, Error> {
        self.0.hall = Some(HallOfFame::new(size, apart, self.0.settings.direction)?);
        if self.0.stopped.is_none() {
            // Under noise the hall needs a part of the budget.
            self.0.review();
        }
        Ok(self)
    }

    /// The candidates of this round that have no score yet; none when the search is done. Asking
    /// changes nothing, so after a crash or a load, ask again for the work that was lost.
    pub fn ask(&self) -> Vec<Candidate<GenomeOf<A>>> {
        let (sheet, round_seed) = (self.0.current(), self.0.round_seed());
        let candidate = |slot| {
            let (genome, seed) = self.0.trial(slot, round_seed);
            Candidate { id: sheet.first + slot as u64, seed, genome: genome.clone() }
        };
        sheet.waiting().filter(|_| !self.is_done()).map(candidate).collect()
    }

    /// Takes a candidate's score. The last of a round starts the next. Tell NaN for an evaluation
    /// that failed: it ranks below every other score, and is never the best.
    ///
    /// # Errors
    /// An id that was not handed out or has its score already, or [`Scores`](crate::Scores) with the
    /// wrong number of objectives.
    pub fn tell(&mut self, id: u64, score: A::Score) -> Result<(), Error> {
        self.0.algorithm.check_score(&score)?;
        let (current, generation) = (self.0.current(), &self.0.sheet);
        let waits = |&slot: &usize| slot < current.open && current.marks[slot].is_none();
        if let Some(slot) = current.slot(id).filter(waits).filter(|_| !self.is_done()) {
            self.0.fill(slot, score);
            return Ok(());
        }
        let unasked = generation.slot(id).is_some_and(|slot| generation.marks[slot].is_none());
        Err(if unasked || id >= self.0.ids {
            Error::UnknownCandidate(id)
        } else {
            Error::ToldTwice(id)
        })
    }

    /// Whether no more scores are wanted.
    #[inline]
    pub fn is_done(&self) -> bool {
        let judged = |verdict: &verdict::Verdict<_>| verdict.sheet.told == verdict.sheet.open;
        self.0.stopped.is_some()
            && self.0.validation.is_none()
            && self.0.verdict.as_ref().is_none_or(judged)
    }

    /// Why the search ended, once it is done.
    pub fn stopped(&self) -> Option<Stopped> {
        self.0.stopped.filter(|_| self.is_done())
    }

    /// Changes when to stop, which can set a finished search going again. Without noise it goes on
    /// exactly as if it had had this rule from the start; with noise the results are judged anew.
    ///
    /// # Errors
    /// A budget that does not cover what is spent already and, under noise, the final trials.
    pub fn set_stop(&mut self, stop: Stop) -> Result<(), Error> {
        let settings = Settings { stop, ..self.0.settings };
        if settings != self.0.settings {
            settings.check()?;
            let gaps = self.0.sheet.gaps();
            let kept = if settings.noisy { self.0.kept_after(gaps) } else { 0 };
            let least = self.0.evaluations + (gaps + kept) as u64 + settings.reserve();
            within("evaluations", stop.evaluations, least..=u64::MAX)?;
            self.0.settings = settings;
            self.0.note();
            self.0.review();
        }
        Ok(())
    }

    /// The best of the rounds that are over. This evaluates nothing. Under noise there is none until
    /// the search is done, because no score is to be trusted before: see [`favourite`](Self::favourite).
    pub fn best(&self) -> Option<Best<&GenomeOf<A>>> {
        let Settings { direction, noisy, .. } = self.0.settings;
        if noisy {
            return self.0.verdict.as_ref()?.result(direction);
        }
        let (genome, cost) = self.0.best.as_ref()?;
        Some(Best { genome, score: cost.score(direction), error: 0.0, trials: 1, failed: 0 })
    }

    /// The genome that the search believes in most just now, with or without noise.
    pub fn favourite(&self) -> Option<GenomeOf<A>> {
        self.best()
            .map(|best| best.genome.clone())
            .or_else(|| self.0.favourites().into_iter().next())
    }

    /// The hall of fame, if there is one.
    pub fn hall_of_fame(&self) -> Option<&HallOfFame<GenomeOf<A>>> {
        self.0.hall.as_ref()
    }

    /// A summary of each whole generation, or of the latest if [`Settings::history`] is off.
    pub fn statistics(&self) -> &[Statistics] {
        &self.0.statistics
    }

    /// How many scores have been told.
    pub fn evaluations(&self) -> u64 {
        self.0.evaluations
    }

    /// How many generations are complete.
    pub fn generations(&self) -> u64 {
        self.0.generation
    }

    /// The settings in force.
    pub fn settings(&self) -> &Settings {
        &self.0.settings
    }

    /// The algorithm that is being run.
    pub fn algorithm(&self) -> &A {
        &self.0.algorithm
    }
}
