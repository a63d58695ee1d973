//! Choosing parents.

use rand::Rng;

use crate::cost::Cost;
use crate::error::{require, within};
use crate::{Direction, Error, draw};

/// How strongly better individuals are favoured as parents. One whose score is NaN is chosen only
/// if there is no other.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Selection {
    /// The best of this many drawn at random, from 1 (anyone) to 1,000. 2 keeps a population varied;
    /// 4 is greedy.
    Tournament(u32),
    /// Chances that fall evenly with rank: of n, the best has n tickets and the worst one.
    Rank,
    /// Chances that grow with the lead over the worst, so scores may have any sign. The best has
    /// eleven times the chance of the worst.
    Roulette,
    /// Anyone in this best share, from 0 (the best alone) to 1.
    #[cfg_attr(feature = "serde", serde(with = "crate::exact"))]
    Truncation(f64),
}

impl Selection {
    pub(crate) fn check(self) -> Result<(), Error> {
        match self {
            Self::Tournament(size) => within("tournament size", size, 1..=1000),
            Self::Truncation(share) => within("truncation share", share, 0.0..=1.0),
            Self::Rank | Self::Roulette => Ok(()),
        }
    }
}

/// A selection over ranks, where 0 is the best.
#[derive(Clone, Debug, Default)]
pub(crate) struct Wheel {
    /// How many ranks can be chosen.
    count: usize,
    /// How many are drawn, of which the best wins.
    draws: u32,
    /// The running total of the ranks' chances, if they differ.
    totals: Vec<f64>,
}

impl Wheel {
    /// Takes costs that are in order, the best first.
    pub(crate) fn load(
        &mut self,
        selection: Selection,
        costs: impl ExactSizeIterator<Item = Cost> + Clone,
    ) {
        let usable = costs.clone().take_while(|cost| !cost.failed());
        // Halved, so that the difference of any two is finite.
        let halves = usable.map(|cost| cost.get().max(f64::MIN) / 2.0);
        let count = Some(halves.clone().count()).filter(|&count| count > 0).unwrap_or(costs.len());
        (self.count, self.draws) = (count, 1);
        self.totals.clear();
        match selection {
            Selection::Tournament(size) => self.draws = size,
            Selection::Truncation(share) => {
                self.count = ((share * costs.len() as f64).round() as usize).min(count).max(1);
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

    fn add(&mut self, chances: impl Iterator<Item = f64>) {
        self.totals.extend(chances.scan(0.0, |total, chance| {
            *total += chance;
            Some(*total)
        }));
    }

    #[inline]
    pub(crate) fn spin(&self, rng: &mut impl Rng) -> usize {
        let Some((whole, others)) = self.totals.split_last() else {
            // Ranks grow with the word drawn, so only the least need be turned into one. Each half
            // of a word serves as a draw.
            let odd = if self.draws % 2 == 1 { rng.next_u64() } else { u64::MAX };
            let words = (0..self.draws / 2).map(|_| rng.next_u64());
            let least = words.fold(odd, |least, word| least.min(word).min(word.rotate_left(32)));
            return draw::scale(least, self.count);
        };
        let ball = whole * draw::unit(rng);
        others.partition_point(|&total| total <= ball)
    }
}

/// A [`Selection`] to use by itself, on any list of scores. Equal scores have equal chances.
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
    wheel: Wheel,
    ranked: Vec<(Cost, usize)>,
}

impl Selector {
    /// Prepares to choose among `scores`, of which there must be at least one.
    pub fn new(selection: Selection, scores: &[f64], direction: Direction) -> Result<Self, Error> {
        selection.check()?;
        require(!scores.is_empty(), "scores", "there are none to choose from")?;
        let mut ranked = Vec::from_iter(scores.iter().map(|&s| Cost::of(s, direction)).zip(0..));
        ranked.sort_unstable();
        let mut wheel = Wheel::default();
        wheel.load(selection, ranked.iter().map(|entry| entry.0));
        Ok(Self { wheel, ranked })
    }

    /// The index of one score.
    pub fn pick(&self, rng: &mut impl Rng) -> usize {
        let (cost, _) = self.ranked[self.wheel.spin(rng)];
        let first = self.ranked.partition_point(|entry| entry.0 < cost);
        let equals = self.ranked[first..].partition_point(|entry| entry.0 == cost);
        self.ranked[first + draw::below(equals, rng)].1
    }
}
