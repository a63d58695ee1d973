//! The default crossover for numbers: one of three steps, drawn for each child.
//!
//! A step along the differences between members, as in differential evolution (Storn and Price),
//! follows a slanting valley, because the population lies along that valley. It needs a population
//! that is large for the number of genes. With more genes it gives way to the blend, which treats
//! each gene alone.

use rand::Rng;

use crate::{Recipe, Selection, draw};

/// How a child's numbers move. The constants were tuned on BBOB with 10 genes, on Rastrigin's and
/// Ackley's functions with 30, and on the ZDT problems.
#[derive(Clone, Copy, Debug)]
pub(super) enum Step {
    /// Part of the way to the first mate, plus a multiple of the difference between the other two.
    Line { pull: f64, scale: f64 },
    /// Each gene from the child or the first mate, and with the chance `rate` `scale` times
    /// a difference added.
    Sparse { rate: f64, scale: f64 },
    /// [`crossover::blend`](crate::crossover::blend) with the first mate.
    Blend,
}

/// How well 100 members show the shape of a problem with so many genes, from 1 down to 0.
fn coverage(genes: usize) -> f64 {
    let ratio = 10.0 / genes as f64;
    (ratio * ratio).min(1.0)
}

/// The GA's recipe. Steps along differences keep a population varied, so where they are common it
/// can afford larger tournaments and fewer mutations.
pub(super) fn recipe(genes: usize) -> Recipe {
    let coverage = coverage(genes);
    Recipe {
        selection: Selection::Tournament(2 + (2.0 * coverage).round() as u32),
        mutation: 0.5 - 0.25 * coverage,
        ..Recipe::for_genes(genes)
    }
}

impl Step {
    /// A step for a population that gathers round one optimum.
    pub fn draw(genes: usize, rng: &mut impl Rng) -> Self {
        let coverage = coverage(genes);
        Self::with_chances(0.7 * coverage, 0.18 * coverage, 0.8, genes, rng)
    }

    /// A step for a population that is spread along a Pareto front. Its members are far apart, so a
    /// step in every gene at once seldom lands on the front. A whole difference can carry a gene from
    /// one local optimum to the next.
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
                // A choice between addresses needs no branch; one between floats would.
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
