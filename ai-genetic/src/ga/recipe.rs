//! How one generation is made from the last.

use crate::algorithm::MAX_POPULATION;
use crate::error::within;
use crate::{Error, Selection};

/// Who lives on into the next generation.
///
/// Under noise only those who are evaluated again may live on, so `Best` and `Parent` then act as
/// `Elites(0.2)`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Survival {
    /// The best of parents and children together.
    Best,
    /// This best share of the parents, from 0 to 1; the rest are replaced. At least one is
    /// replaced, and any share above 0 keeps at least one.
    #[cfg_attr(feature = "serde", serde(with = "crate::exact"))]
    Elites(f64),
    /// Everyone has one child, which replaces it unless it is worse. Families never crowd each other
    /// out, so the population stays varied for longest.
    Parent,
}

/// The settings of a [`Ga`](crate::Ga).
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Recipe {
    /// How many individuals there are, from 1 to 100,000. The default is 100, which the
    /// built-in spaces lower to as few as 10 for genomes of over 100 genes or 500 bits. Fewer improve sooner
    /// and get stuck sooner: leave the budget room for 50 generations or more. Where elites
    /// are kept, 1 counts as 2: the elite and its child.
    pub population: u32,
    /// How parents are chosen. The default is tournaments of 2.
    pub selection: Selection,
    /// Who lives on. The default is [`Survival::Best`].
    pub survival: Survival,
    /// The chance that a child has two parents, 1 by default. One that does not is always mutated.
    #[cfg_attr(feature = "serde", serde(with = "crate::exact"))]
    pub crossover: f64,
    /// The chance that a child of two parents is mutated, 0.5 by default.
    #[cfg_attr(feature = "serde", serde(with = "crate::exact"))]
    pub mutation: f64,
    /// The share of each generation that is random newcomers, 0 by default.
    #[cfg_attr(feature = "serde", serde(with = "crate::exact"))]
    pub fresh: f64,
}

impl Default for Recipe {
    fn default() -> Self {
        Self {
            population: 100,
            selection: Selection::Tournament(2),
            survival: Survival::Best,
            crossover: 1.0,
            mutation: 0.5,
            fresh: 0.0,
        }
    }
}

impl Recipe {
    /// The classic recipe of game AI books: 20% copies of the best, 70% mutated children of the best
    /// 30%, and 10% random newcomers.
    pub fn classic() -> Self {
        Self {
            selection: Selection::Truncation(0.3),
            survival: Survival::Elites(0.2),
            mutation: 1.0,
            fresh: 0.1,
            ..Self::default()
        }
    }

    /// The default recipe for a genome of so many genes. A generation improves only a few genes, so
    /// a long genome needs more generations, and gets them from a smaller population.
    pub(crate) fn for_genes(genes: usize) -> Self {
        Self { population: (10_000 / genes.max(1)).clamp(10, 100) as u32, ..Self::default() }
    }

    /// The population, with room for a child beside an elite.
    pub(super) fn size(&self, noisy: bool) -> usize {
        let elites = noisy || matches!(self.survival, Survival::Elites(_));
        self.population.max(1 + u32::from(elites)) as usize
    }

    /// How many parents live on whatever their children score, or `None` if they must compete.
    pub(super) fn elites(&self, noisy: bool) -> Option<usize> {
        let share = match self.survival {
            Survival::Elites(share) => share,
            Survival::Best | Survival::Parent => noisy.then_some(0.2)?,
        };
        Some(self.count(share).max(usize::from(share > 0.0)).min(self.size(noisy) - 1))
    }

    pub(super) fn count(&self, share: f64) -> usize {
        (share * f64::from(self.population)).round() as usize
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        within("population", self.population, 1..=MAX_POPULATION)?;
        within("chance of crossover", self.crossover, 0.0..=1.0)?;
        within("chance of mutation", self.mutation, 0.0..=1.0)?;
        within("fresh share", self.fresh, 0.0..=1.0)?;
        if let Survival::Elites(share) = self.survival {
            within("share of elites", share, 0.0..=1.0)?;
        }
        self.selection.check()
    }
}
