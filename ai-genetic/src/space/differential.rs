//! The default crossover for real genes: one of three operators, drawn for each child.
//!
//! A step along the differences between members, as in differential evolution (Storn and Price,
//! 1997), follows a diagonal valley, because the population lies along that valley. This needs a
//! population that is large relative to the number of genes. With more genes, blend crossover is
//! used more often, which treats each gene independently.

use rand::Rng;

use crate::{Recipe, Selection, draw};

/// The operator for one child. The constants were tuned on BBOB with 10 genes, on the Rastrigin and
/// Ackley functions with 30, and on the ZDT problems.
#[derive(Clone, Copy, Debug)]
pub(super) enum Step {
    /// Moves `pull` of the way to the first mate, plus `scale` times the difference between the
    /// other two.
    Line { pull: f64, scale: f64 },
    /// Uniform crossover with the first mate. Each gene then gets `scale` times the difference
    /// between the other two, with probability `rate`.
    Sparse { rate: f64, scale: f64 },
    /// [`crossover::blend`](crate::crossover::blend) with the first mate.
    Blend,
}

/// How well 100 members sample the shape of a problem with this many genes, from 0 to 1.
fn coverage(genes: usize) -> f64 {
    let ratio = 10.0 / genes as f64;
    (ratio * ratio).min(1.0)
}

/// The GA's default settings. Differential steps keep a population diverse, so where they are
/// common it can afford larger tournaments and a lower mutation rate.
pub(super) fn recipe(genes: usize) -> Recipe {
    let coverage = coverage(genes);
    Recipe {
        selection: Selection::Tournament(2 + (2.0 * coverage).round() as u32),
        mutation: 0.5 - 0.25 * coverage,
        ..Recipe::for_genes(genes)
    }
}

impl Step {
    /// Draws an operator for a population that converges on one optimum.
    pub fn draw(genes: usize, rng: &mut impl Rng) -> Self {
        let coverage = coverage(genes);
        Self::with_chances(0.7 * coverage, 0.18 * coverage, 0.8, genes, rng)
    }

    /// Draws an operator for a population that is spread along a Pareto front. Its members are far
    /// apart, so a step in every gene at once rarely lands on the front. An unscaled difference can
    /// move a gene from one local optimum to the next.
    pub fn draw_for_front(genes: usize, rng: &mut impl Rng) -> Self {
        Self::with_chances(0.15, 0.7, 1.0, genes, rng)
    }

    fn with_chances(line: f64, sparse: f64, scale: f64, genes: usize, rng: &mut impl Rng) -> Self {
        let drawn = draw::unit(rng);
        if drawn < line {
            Self::Line { pull: 0.4 + 0.6 * draw::unit(rng), scale: 0.5 + 0.6 * draw::unit(rng) }
        } else if drawn < line + sparse {
            Self::Sparse { rate: 1.5 / genes as f64, scale }
        } else {
            Self::Blend
        }
    }

    /// A gene's new value, given that gene in three mates. It may be out of bounds.
    #[inline]
    pub fn apply(self, gene: f64, [first, second, third]: [f64; 3], rng: &mut impl Rng) -> f64 {
        match self {
            Self::Line { pull, scale } => gene + pull * (first - gene) + scale * (second - third),
            Self::Sparse { rate, scale } => {
                // Selecting between references compiles without a branch. Selecting between floats
                // does not.
                let inherited =
                    *std::hint::select_unpredictable(draw::chance(0.5, rng), &first, &gene);
                if draw::chance(rate, rng) {
                    inherited + scale * (second - third)
                } else {
                    inherited
                }
            }
            Self::Blend => gene + (first - gene) * (2.0 * draw::unit(rng) - 0.5),
        }
    }
}
