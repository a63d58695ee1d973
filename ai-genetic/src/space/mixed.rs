//! Real, integer and categorical genes together.

use std::collections::BTreeSet;

use rand::Rng;

use super::differential::{self, Step};
use super::domain::{Domain, Kind, Numeric};
use super::gene::{Gene, Value};
use super::{MAX_GENES, Space, check_genes};
use crate::error::require;
use crate::{Error, Recipe, draw, mutation};

/// A space of named parameters, each with its own type and bounds. It works with every algorithm.
///
/// A genome is a `Vec<f64>` in the order of the genes. It holds real values as they are, integers
/// as whole numbers, and a categorical gene as the index of its option.
///
/// ```
/// use ai_genetic::{Cmaes, Gene, Mixed, Search, Settings, Value};
///
/// let space = Mixed::new([
///     Gene::real("spawn_rate", 0.001..=10.0).log_scale(),
///     Gene::integer("guards", 1..=20),
///     Gene::choice("weapon", ["sword", "bow", "axe"]),
/// ])?;
/// let mut search = Search::new(Cmaes::new(space.clone()), Settings::default())?;
/// let best = search.run(|genes, _| {
///     let has_bow = space.get(genes, "weapon") == Some(Value::Choice("bow"));
///     (genes[0] - 0.02).abs() + (genes[1] - 7.0).abs() + f64::from(!has_bow)
/// })?;
/// assert_eq!(space.get(&best.genome, "guards"), Some(Value::Integer(7)));
/// assert!(best.score < 1e-6);
/// # Ok::<(), ai_genetic::Error>(())
/// ```
#[doc(alias = "mixed-integer")]
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "Saved", into = "Saved"))]
pub struct Mixed {
    genes: Vec<Gene>,
    domains: Vec<Domain>,
}

/// The variant's name is the format's version.
#[cfg(feature = "serde")]
#[derive(serde::Serialize, serde::Deserialize)]
enum Saved {
    V1(Vec<Gene>),
}

#[cfg(feature = "serde")]
impl From<Mixed> for Saved {
    fn from(space: Mixed) -> Self {
        Self::V1(space.genes)
    }
}

#[cfg(feature = "serde")]
impl TryFrom<Saved> for Mixed {
    type Error = Error;

    fn try_from(Saved::V1(genes): Saved) -> Result<Self, Error> {
        Self::new(genes)
    }
}

impl Mixed {
    /// Creates a space with these genes, in this order.
    ///
    /// # Errors
    /// [`Error::Invalid`] if there are no genes or over 2²⁰. It names the gene if a name is
    /// repeated, or if a gene's bounds, options or scale are invalid.
    pub fn new(genes: impl IntoIterator<Item = Gene>) -> Result<Self, Error> {
        let genes = Vec::from_iter(genes.into_iter().take(MAX_GENES + 1));
        check_genes(genes.len(), None)?;
        let mut names = BTreeSet::new();
        for gene in &genes {
            gene.check()?;
            require(
                names.insert(gene.name()),
                &format!("gene `{}`", gene.name()),
                "is declared twice",
            )?;
        }
        Ok(Self { domains: genes.iter().map(Gene::domain).collect(), genes })
    }

    /// The genes, in the order in which a genome holds them.
    pub fn genes(&self) -> &[Gene] {
        &self.genes
    }

    /// The value of the gene with this name, or `None` if there is none. This is a linear search.
    pub fn get(&self, genome: &[f64], name: &str) -> Option<Value<'_>> {
        let index = self.genes.iter().position(|gene| gene.name() == name)?;
        self.genes[index].read(*genome.get(index)?)
    }

    /// Each gene's name and value.
    pub fn values<'a>(&'a self, genome: &'a [f64]) -> impl Iterator<Item = (&'a str, Value<'a>)> {
        let genes = self.genes.iter().zip(genome);
        genes.filter_map(|(gene, &number)| Some((gene.name(), gene.read(number)?)))
    }

    /// Recombines numbers as [`Reals`](crate::Reals) does, each on its own scale. A categorical
    /// gene comes from one parent.
    fn take_step<'a, R: Rng>(
        &self,
        step: Step,
        child: &mut [f64],
        mut mates: impl FnMut(&mut R) -> &'a Vec<f64>,
        rng: &mut R,
    ) {
        let [first, second, third] = [(); 3].map(|()| mates(rng));
        let others = first.iter().zip(second).zip(third);
        let genes = child.iter_mut().zip(&self.domains);
        for ((gene, domain), ((&first, &second), &third)) in genes.zip(others) {
            if domain.kind == Kind::Choice {
                *gene = if draw::chance(0.5, rng) { first } else { *gene };
                continue;
            }
            let [own, mate_values @ ..] =
                [*gene, first, second, third].map(|value| domain.normalise(value));
            let moved = step.apply(own, mate_values, rng);
            // Converting back from a normalised value can change the last bit, so skip unchanged
            // genes.
            if moved != own {
                *gene = domain.value(moved);
            }
        }
    }
}

impl Numeric for Mixed {
    fn domains(&self) -> impl ExactSizeIterator<Item = Domain> + Clone {
        self.domains.iter().copied()
    }
}

/// A mutated value. An integer or categorical gene always changes if it can.
fn mutated(value: f64, domain: &Domain, rng: &mut impl Rng) -> f64 {
    let [low, high] = domain.bounds;
    if domain.kind == Kind::Choice {
        let others = high as usize;
        return ((value as usize + 1 + draw::below(others, rng)) % (others + 1)) as f64;
    }
    let fraction = domain.normalise(value);
    let moved = mutation::any_scale(fraction, [0.0, 1.0], rng);
    let new = domain.value(moved);
    if domain.kind == Kind::Real || new != value {
        return new;
    }
    let up = value <= low || value < high && moved > fraction;
    mutation::clamp_to_bounds(if up { value + 1.0 } else { value - 1.0 }, domain.bounds)
}

impl Space for Mixed {
    type Genome = Vec<f64>;

    fn random(&self, rng: &mut impl Rng) -> Vec<f64> {
        self.domains.iter().map(|domain| domain.value(draw::unit(rng))).collect()
    }

    fn cross(&self, child: &mut Vec<f64>, mate: &Vec<f64>, rng: &mut impl Rng) {
        self.take_step(Step::Blend, child, |_| mate, rng);
    }

    fn cross_many<'a, R: Rng>(
        &self,
        child: &mut Vec<f64>,
        mates: impl FnMut(&mut R) -> &'a Vec<f64>,
        rng: &mut R,
    ) {
        self.take_step(Step::draw(child.len(), rng), child, mates, rng);
    }

    fn cross_on_front<'a, R: Rng>(
        &self,
        child: &mut Vec<f64>,
        mates: impl FnMut(&mut R) -> &'a Vec<f64>,
        rng: &mut R,
    ) {
        self.take_step(Step::draw_for_front(child.len(), rng), child, mates, rng);
    }

    fn mutate(&self, genome: &mut Vec<f64>, rng: &mut impl Rng) {
        for _ in 0..draw::mutation_count(None, rng) {
            let index = draw::below(genome.len(), rng);
            if let Some((gene, domain)) = genome.get_mut(index).zip(self.domains.get(index)) {
                *gene = mutated(*gene, domain, rng);
            }
        }
    }

    /// The root mean square difference between the normalised genes. Different categories count as
    /// 1.
    fn distance(&self, a: &Vec<f64>, b: &Vec<f64>) -> f64 {
        let gaps = a.iter().zip(b).zip(&self.domains).map(|((&a, &b), domain)| match domain.kind {
            Kind::Choice => f64::from(a != b),
            Kind::Real | Kind::Integer => domain.normalise(a) - domain.normalise(b),
        });
        (gaps.fold(0.0, |sum, gap| sum + gap * gap) / self.domains.len() as f64).sqrt()
    }

    fn is_metric(&self) -> bool {
        true
    }

    /// Genomes have an average only if every gene is real.
    fn approach(&self, genome: &mut Vec<f64>, other: &Vec<f64>, fraction: f64) -> bool {
        let all_real = self.domains.iter().all(|domain| domain.kind == Kind::Real);
        if all_real {
            for ((gene, &other), domain) in genome.iter_mut().zip(other).zip(&self.domains) {
                let own = domain.normalise(*gene);
                *gene = domain.value(own + (domain.normalise(other) - own) * fraction);
            }
        }
        all_real
    }

    fn contains(&self, genome: &Vec<f64>) -> bool {
        genome.len() == self.domains.len()
            && genome.iter().zip(&self.domains).all(|(&gene, domain)| domain.contains(gene))
    }

    fn scales_population(&self) -> bool {
        true
    }

    fn recipe(&self) -> Recipe {
        differential::recipe(self.genes.len())
    }
}
