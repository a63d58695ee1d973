//! The genetic algorithm's settings.

use crate::algorithm::MAX_POPULATION;
use crate::error::within;
use crate::{Error, Selection};

/// Survivor selection: which individuals pass into the next generation.
///
/// Under noise only re-evaluated individuals may survive, so `Best` and `Parent` then act as
/// `Elites(0.2)`.
#[doc(alias = "replacement")]
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Survival {
    /// (μ + λ) selection: the best of the parents and children together.
    Best,
    /// Generational replacement with elitism: this best fraction of the parents survives, from 0 to
    /// 1. At least one is replaced, and any fraction above 0 keeps at least one.
    #[doc(alias = "elitism")]
    #[cfg_attr(feature = "serde", serde(with = "crate::exact"))]
    Elites(f64),
    /// Each parent has one child, which replaces it unless the child is worse. No family displaces
    /// another, so the population stays diverse for longest.
    Parent,
}

/// The settings of a [`Ga`](crate::Ga).
///
/// The defaults below are those of `Recipe::default()`. [`Ga::new`](crate::Ga::new) uses
/// [`Space::recipe`](crate::Space::recipe), which adapts them to the space.
///
/// ```
/// use ai_genetic::{Bits, Ga, Recipe, Search, Selection, Settings, Survival};
///
/// let recipe = Recipe {
///     population: 50,
///     selection: Selection::Roulette,
///     survival: Survival::Elites(0.1),
///     ..Recipe::default()
/// };
/// let search = Search::new(Ga::with_recipe(Bits::new(32)?, recipe), Settings::default())?;
/// assert_eq!(search.ask().len(), 50);
/// # Ok::<(), ai_genetic::Error>(())
/// ```
#[doc(alias = "GaSettings", alias = "hyperparameters")]
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Recipe {
    /// The population size, from 1 to 100,000. The default is 100, which the built-in spaces reduce
    /// to as few as 10 for genomes of over 100 genes or 500 bits.
    ///
    /// A smaller population improves sooner, but also converges to a local optimum sooner. Leave
    /// room in the budget for at least 50 generations. With elitism, a size of 1 counts as 2.
    pub population: u32,
    /// The parent selection method. The default is a tournament of 2.
    pub selection: Selection,
    /// The survivor selection method. The default is [`Survival::Best`].
    pub survival: Survival,
    /// The crossover rate: the probability that a child is recombined. From 0 to 1. The default is
    /// 1. A child that is not recombined is always mutated.
    #[doc(alias = "crossover rate")]
    #[cfg_attr(feature = "serde", serde(with = "crate::exact"))]
    pub crossover: f64,
    /// The mutation rate: the probability that a recombined child is mutated. From 0 to 1. The
    /// default is 0.5. The space decides how many genes one mutation changes.
    #[doc(alias = "mutation rate")]
    #[cfg_attr(feature = "serde", serde(with = "crate::exact"))]
    pub mutation: f64,
    /// The fraction of each generation that is random immigrants. From 0 to 1. The default is 0.
    #[doc(alias = "random immigrants")]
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
    /// The classic settings from game AI books: 20% elites, 70% mutated children of the best 30%,
    /// and 10% random immigrants.
    pub fn classic() -> Self {
        Self {
            selection: Selection::Truncation(0.3),
            survival: Survival::Elites(0.2),
            mutation: 1.0,
            fresh: 0.1,
            ..Self::default()
        }
    }

    /// The default settings for a genome of this length. A generation improves only a few genes, so
    /// a long genome needs more generations, and gets them from a smaller population.
    pub(crate) fn for_genes(genes: usize) -> Self {
        Self { population: (10_000 / genes.max(1)).clamp(10, 100) as u32, ..Self::default() }
    }

    /// The population, with room for a child beside an elite.
    pub(super) fn size(&self, noisy: bool) -> usize {
        let elites = noisy || matches!(self.survival, Survival::Elites(_));
        self.population.max(1 + u32::from(elites)) as usize
    }

    /// The number of parents that survive unconditionally, or `None` if they compete with the
    /// children.
    pub(super) fn elites(&self, noisy: bool) -> Option<usize> {
        let fraction = match self.survival {
            Survival::Elites(fraction) => fraction,
            Survival::Best | Survival::Parent => noisy.then_some(0.2)?,
        };
        Some(self.count(fraction).max(usize::from(fraction > 0.0)).min(self.size(noisy) - 1))
    }

    pub(super) fn count(&self, fraction: f64) -> usize {
        (fraction * f64::from(self.population)).round() as usize
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        within("population", self.population, 1..=MAX_POPULATION)?;
        within("chance of crossover", self.crossover, 0.0..=1.0)?;
        within("chance of mutation", self.mutation, 0.0..=1.0)?;
        within("fresh share", self.fresh, 0.0..=1.0)?;
        if let Survival::Elites(fraction) = self.survival {
            within("share of elites", fraction, 0.0..=1.0)?;
        }
        self.selection.check()
    }
}
