//! Parent selection.

use rand::Rng;

use crate::cost::Cost;
use crate::error::{require, within};
use crate::{Direction, Error, draw};

/// A parent selection method. An individual whose fitness is NaN is chosen only if there is no
/// other.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Selection {
    /// Tournament selection: the best of this many individuals drawn at random. From 1 (uniform) to
    /// 1,000. A size of 2 keeps a population diverse, and 4 has high selection pressure.
    Tournament(u32),
    /// Linear rank selection: among n individuals, the best is n times as likely as the worst.
    Rank,
    /// Fitness-proportionate (roulette wheel) selection. Fitness is measured from the worst
    /// individual, so it may have any sign. The best is eleven times as likely as the worst.
    #[doc(alias = "fitness proportionate")]
    Roulette,
    /// Truncation selection: uniform among this best fraction of the population. From 0 (only the
    /// best) to 1.
    #[cfg_attr(feature = "serde", serde(with = "crate::exact"))]
    Truncation(f64),
}

impl Selection {
    pub(crate) fn check(self) -> Result<(), Error> {
        match self {
            Self::Tournament(size) => within("tournament size", size, 1..=1000),
            Self::Truncation(fraction) => within("truncation fraction", fraction, 0.0..=1.0),
            Self::Rank | Self::Roulette => Ok(()),
        }
    }
}

/// Samples a rank, where 0 is the best, according to a [`Selection`].
#[derive(Clone, Debug, Default)]
pub(crate) struct RankSampler {
    /// The number of ranks that can be chosen.
    count: usize,
    /// The tournament size.
    draws: u32,
    /// The cumulative weights of the ranks, or empty if they are equal.
    totals: Vec<f64>,
}

impl RankSampler {
    /// Prepares to sample from `costs`, which must be in ascending order.
    pub(crate) fn load(
        &mut self,
        selection: Selection,
        costs: impl ExactSizeIterator<Item = Cost> + Clone,
    ) {
        let usable = costs.clone().take_while(|cost| !cost.failed());
        // Halved, so that the difference of any two is finite.
        let halves = usable.map(|cost| cost.get().max(f64::MIN) / 2.0);
        let count = Some(halves.clone().count()).filter(|&count| count > 0).unwrap_or(costs.len());
        self.count = count;
        self.draws = 1;
        self.totals.clear();
        match selection {
            Selection::Tournament(size) => self.draws = size,
            Selection::Truncation(fraction) => {
                self.count = ((fraction * costs.len() as f64).round() as usize).min(count).max(1);
            }
            Selection::Rank => self.add((0..count).map(|rank| (count - rank) as f64)),
            Selection::Roulette => {
                if let (Some(best), Some(worst)) = (halves.clone().next(), halves.clone().last())
                    && best < worst
                {
                    self.add(halves.map(|cost| 0.1 + (worst - cost) / (worst - best)));
                }
            }
        }
    }

    fn add(&mut self, weights: impl Iterator<Item = f64>) {
        self.totals.extend(weights.scan(0.0, |total, weight| {
            *total += weight;
            Some(*total)
        }));
    }

    #[inline]
    pub(crate) fn sample(&self, rng: &mut impl Rng) -> usize {
        let Some((total, others)) = self.totals.split_last() else {
            // A tournament's winner has the lowest rank, and ranks grow with the random word. So
            // take the minimum word, and convert only that. Each half of a word serves as one draw.
            let odd = if self.draws % 2 == 1 { rng.next_u64() } else { u64::MAX };
            let words = (0..self.draws / 2).map(|_| rng.next_u64());
            let lowest = words.fold(odd, |lowest, word| lowest.min(word).min(word.rotate_left(32)));
            return draw::scale(lowest, self.count);
        };
        let threshold = total * draw::unit(rng);
        others.partition_point(|&total| total <= threshold)
    }
}

/// Applies a [`Selection`] method to any list of fitness values. Equal values have equal
/// probabilities.
///
/// ```
/// use ai_genetic::rand::{SeedableRng, rngs::Xoshiro256PlusPlus};
/// use ai_genetic::{Direction, Selection, Selector};
///
/// let selector = Selector::new(Selection::Truncation(0.3), &[4.0, 9.0, 2.0], Direction::Maximise)?;
/// assert_eq!(selector.pick(&mut Xoshiro256PlusPlus::seed_from_u64(1)), 1);
/// # Ok::<(), ai_genetic::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Selector {
    sampler: RankSampler,
    ranked: Vec<(Cost, usize)>,
}

impl Selector {
    /// Prepares to select among `scores`.
    ///
    /// # Errors
    /// [`Error::Invalid`] if `scores` is empty, or the method's parameter is out of range.
    pub fn new(selection: Selection, scores: &[f64], direction: Direction) -> Result<Self, Error> {
        selection.check()?;
        require(!scores.is_empty(), "scores", "there are none to choose from")?;
        let mut ranked = Vec::from_iter(scores.iter().map(|&s| Cost::of(s, direction)).zip(0..));
        ranked.sort_unstable();
        let mut sampler = RankSampler::default();
        sampler.load(selection, ranked.iter().map(|entry| entry.0));
        Ok(Self { sampler, ranked })
    }

    /// Returns the index of one selected score.
    pub fn pick(&self, rng: &mut impl Rng) -> usize {
        let (cost, _) = self.ranked[self.sampler.sample(rng)];
        let first = self.ranked.partition_point(|entry| entry.0 < cost);
        let equals = self.ranked[first..].partition_point(|entry| entry.0 == cost);
        self.ranked[first + draw::below(equals, rng)].1
    }
}
