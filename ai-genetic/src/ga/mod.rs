//! The genetic algorithm (Holland, *Adaptation in Natural and Artificial Systems*, 1975).

mod local_search;
mod member;
mod recipe;
#[cfg(feature = "serde")]
mod saved;

use rand::Rng;

use self::local_search::{Descent, LocalSearch};
use self::member::Member;
pub use self::recipe::{Recipe, Survival};
use crate::algorithm::{Run, copy_into, recency_weight};
use crate::cost::Cost;
use crate::error::{check_starting_genomes, require};
use crate::selection::RankSampler;
use crate::{Algorithm, Error, Individual, Search, Settings, Space, draw};

/// A genetic algorithm (Holland, 1975).
///
/// Each generation selects fit parents from a population, recombines them by crossover, mutates the
/// children, and keeps the survivors. A [`Recipe`] holds the population size, the selection method,
/// elitism, and the crossover and mutation rates.
///
/// It works on any [`Space`], and does best when genes can be improved more or less independently,
/// however many local optima there are. For more than a few real genes that interact, use
/// [`Cmaes`](crate::Cmaes).
///
/// ```
/// use ai_genetic::{Bits, Direction, Ga, Search, Settings};
///
/// let settings = Settings { direction: Direction::Maximise, ..Settings::default() };
/// let mut search = Search::new(Ga::new(Bits::new(64)?), settings)?;
/// let best = search.run(|bits, _seed| f64::from(bits.count_ones()))?;
/// assert_eq!(best.score, 64.0);
/// # Ok::<(), ai_genetic::Error>(())
/// ```
#[doc(alias = "GeneticAlgorithm")]
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "serde", serde(bound = "S: serde::Serialize, S::Genome: serde::Serialize"))]
pub struct Ga<S: Space> {
    #[cfg_attr(feature = "serde", serde(with = "crate::exact"))]
    space: S,
    recipe: Recipe,
    /// The user's starting genomes, until the first generation is made.
    #[cfg_attr(feature = "serde", serde(with = "crate::exact"))]
    #[cfg_attr(feature = "serde", serde(rename = "founders"))]
    starting_genomes: Vec<S::Genome>,
    /// The population, best first.
    #[cfg_attr(feature = "serde", serde(with = "crate::exact"))]
    members: Vec<Member<S::Genome>>,
    /// Under noise, the mean genome of the better half over recent generations.
    #[cfg_attr(feature = "serde", serde(with = "crate::exact"))]
    average: Option<S::Genome>,
    /// Present exactly if the space has a local search.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    local_search: Option<LocalSearch>,
    #[cfg_attr(feature = "serde", serde(skip))]
    sampler: RankSampler,
    #[cfg_attr(feature = "serde", serde(skip))]
    scratch: member::Scratch<S::Genome>,
}

impl<S: Space> Ga<S> {
    /// Creates a GA with the default settings for the space.
    pub fn new(space: S) -> Self {
        let recipe = space.recipe();
        Self::with_recipe(space, recipe)
    }

    /// Creates a GA with other settings, such as [`Recipe::classic`]. [`Search::new`] validates
    /// them.
    pub fn with_recipe(space: S, recipe: Recipe) -> Self {
        let local_search = space.has_local_search().then_some(LocalSearch::Waiting);
        Self {
            space,
            recipe,
            starting_genomes: Vec::new(),
            members: Vec::new(),
            average: None,
            local_search,
            sampler: RankSampler::default(),
            scratch: Default::default(),
        }
    }

    /// Seeds the first generation with your own genomes, such as a designer's best guess.
    pub fn starting_with(self, genomes: impl IntoIterator<Item = S::Genome>) -> Self {
        Self { starting_genomes: genomes.into_iter().collect(), ..self }
    }

    /// Lets the local search make the next generation, and returns whether it did.
    fn propose_locally(
        &mut self,
        batch: &mut Vec<S::Genome>,
        noisy: bool,
        rng: &mut impl Rng,
    ) -> bool {
        let Some(phase) = &mut self.local_search else { return false };
        let best = &self.members[0].genome;
        let size = self.members.len();
        if let LocalSearch::Waiting = phase {
            let is_suitable = !noisy
                && self.recipe.survival == Survival::Parent
                && size.min(S::cities(best).len()) >= Descent::SMALLEST;
            *phase = if is_suitable {
                LocalSearch::Descending(Descent::new(S::cities(best)))
            } else {
                LocalSearch::Finished
            };
        }
        let LocalSearch::Descending(descent) = phase else { return false };
        if descent.is_stuck() {
            *phase = LocalSearch::Reseeding;
            batch.clear();
            batch.push(best.clone());
            batch.resize_with(size, || self.space.random(rng));
        } else {
            batch.resize_with(size, || best.clone());
            descent.propose(batch.iter_mut().map(S::cities_mut), rng);
        }
        true
    }

    /// Passes a generation's costs to the local search, and returns whether it made that
    /// generation.
    fn learn_locally(&mut self, costs: &[Cost]) -> bool {
        match (&mut self.local_search, self.members.first()) {
            (Some(LocalSearch::Descending(descent)), Some(best)) => {
                descent.learn(costs, S::cities(&best.genome), best.rank_cost);
            }
            (Some(phase @ LocalSearch::Reseeding), _) => {
                *phase = LocalSearch::Finished;
                self.members.clear();
            }
            _ => return false,
        }
        true
    }

    /// Blends the mean of the better half into the running average, if the space can average
    /// genomes.
    fn update_average(&mut self, generation: u64) {
        let half = &self.members[..self.members.len().div_ceil(2)];
        let mut usable = half.iter().filter(|member| !member.rank_cost.failed());
        let Some(mut centre) = usable.next().map(|member| member.genome.clone()) else { return };
        for (member, count) in usable.zip(2u32..) {
            if !self.space.approach(&mut centre, &member.genome, 1.0 / f64::from(count)) {
                return;
            }
        }
        let mut average = self.average.take().unwrap_or_else(|| centre.clone());
        let averaged = self.space.approach(&mut average, &centre, recency_weight(generation));
        self.average = averaged.then_some(average);
    }
}

impl<S: Space> Search<Ga<S>> {
    /// The population after the latest complete generation, best first. Each member's score is the
    /// mean of its trials, or the worst infinity if it failed.
    pub fn population(&self) -> impl ExactSizeIterator<Item = Individual<&S::Genome>> {
        self.algorithm().members.iter().map(|member| Individual {
            genome: &member.genome,
            score: member.mean.score(self.settings().direction),
            trials: member.trials,
        })
    }
}

impl<S: Space> Algorithm for Ga<S> {
    type Space = S;
    type Score = f64;

    fn space(&self) -> &S {
        &self.space
    }

    /// A population that was reduced for a long genome is too small to average out noise, or to
    /// hold many starting genomes.
    fn prepare(&mut self, settings: &Settings) {
        if self.recipe == self.space.recipe() && self.space.scales_population() {
            let usual = Recipe::default().population;
            let needed =
                if settings.noisy { usual } else { usual.min(self.starting_genomes.len() as u32) };
            self.recipe.population = self.recipe.population.max(needed);
        }
    }

    #[inline]
    fn read(&self, score: f64) -> (f64, Option<u32>) {
        (score, None)
    }

    /// A batch holds the survivors to re-evaluate, then the children, then the random immigrants.
    fn propose(&mut self, batch: &mut Vec<S::Genome>, run: Run<'_>, rng: &mut impl Rng) {
        if !self.members.is_empty() && self.propose_locally(batch, run.settings.noisy, rng) {
            return;
        }
        let Self { space, recipe, members, sampler, .. } = self;
        let population = recipe.size(run.settings.noisy);
        let noisy = run.settings.noisy;
        if members.is_empty() {
            *batch = std::mem::take(&mut self.starting_genomes);
            return batch.resize_with(population, || space.random(rng));
        }
        let elites = recipe.elites(noisy);
        // Elites take a slot in the batch only under noise, to be re-evaluated.
        let reevaluated = if noisy { elites.unwrap_or(0) } else { 0 };
        let size = population - elites.unwrap_or(0) + reevaluated;
        let children_end = size.saturating_sub(recipe.count(recipe.fresh)).max(reevaluated);
        let own_parent = elites.is_none() && recipe.survival == Survival::Parent;
        sampler.load(recipe.selection, members.iter().map(|member| member.rank_cost));
        for (slot, survivor) in members[..reevaluated].iter().enumerate() {
            copy_into(batch, slot, &survivor.genome);
        }
        for slot in reevaluated..children_end {
            let crossed = draw::chance(recipe.crossover, rng);
            let mutated = !crossed | draw::chance(recipe.mutation, rng);
            let parent = &members[if own_parent { slot } else { sampler.sample(rng) }].genome;
            let child = copy_into(batch, slot, parent);
            if crossed {
                space.cross_many(child, |rng| &members[sampler.sample(rng)].genome, rng);
            }
            // A copy of its parent would waste an evaluation.
            if mutated || space.same(child, parent) {
                space.mutate(child, rng);
            }
        }
        batch.truncate(children_end);
        batch.resize_with(size, || space.random(rng));
    }

    fn learn(&mut self, batch: &mut Vec<S::Genome>, costs: &[Cost], run: Run<'_>) {
        let local = self.learn_locally(costs);
        let members = &mut self.members;
        let noisy = run.settings.noisy;
        let elites = self.recipe.elites(noisy);
        let is_pairwise = elites.is_none() && self.recipe.survival == Survival::Parent && !local;
        // Each child competes only with its own parent.
        if is_pairwise && !members.is_empty() {
            for ((parent, child), &cost) in members.iter_mut().zip(batch).zip(costs) {
                if cost <= parent.rank_cost {
                    std::mem::swap(&mut parent.genome, child);
                    parent.rank_cost = cost;
                    parent.mean = cost;
                }
            }
            return member::rank(members, &mut self.scratch);
        }
        // Pool the surviving parents with the children, and keep the best. Discarded genomes go
        // back to `batch`, so that their memory is reused.
        let parents = members.len();
        let kept = elites.map_or(parents, |elites| elites.min(parents));
        let reevaluated = if noisy { kept } else { 0 };
        member::reevaluate(&mut members[..reevaluated], costs);
        let children = batch.drain(reevaluated..).zip(&costs[reevaluated..]);
        members.extend(children.map(|(genome, &cost)| Member::new(genome, cost)));
        batch.extend(members.drain(kept..parents).map(|member| member.genome));
        member::rank(members, &mut self.scratch);
        batch.extend(members.drain(self.recipe.size(noisy)..).map(|member| member.genome));
        if noisy {
            self.update_average(run.generation);
        }
    }

    fn best_guesses(&self) -> Vec<S::Genome> {
        // Among the top tenth, prefer the member that has survived the most trials.
        let top = self.members.iter().take(self.members.len().div_ceil(10));
        let usable = top.filter(|member| !member.rank_cost.failed());
        let proven = usable.min_by_key(|member| std::cmp::Reverse(member.trials));
        self.average.iter().chain(proven.map(|member| &member.genome)).cloned().collect()
    }

    fn check(&self, batch: Option<usize>, run: Run<'_>) -> Result<(), Error> {
        self.recipe.check()?;
        let population = self.recipe.size(run.settings.noisy);
        let noisy = run.settings.noisy;
        require(
            self.starting_genomes.len() <= population,
            "starting genomes",
            "outnumber the population",
        )?;
        check_starting_genomes(&self.space, self.starting_genomes.iter())?;
        let mut genomes = self.members.iter().map(|member| &member.genome).chain(&self.average);
        require(
            genomes.all(|genome| self.space.contains(genome)),
            "genome",
            "is outside the space",
        )?;
        let unevaluated_elites = self.recipe.elites(noisy).filter(|_| !noisy).unwrap_or(0);
        let sizes = if run.generation == 0 {
            (0, population)
        } else {
            (population, population - unevaluated_elites)
        };
        let is_valid = sizes == (self.members.len(), batch.unwrap_or(population))
            && self.members.is_sorted_by_key(|member| member.rank_cost);
        require(is_valid, "population", "does not fit the recipe and the generation")?;
        let has_started = self.recipe.elites(noisy).is_none() && run.generation > 0;
        let is_valid = match &self.local_search {
            Some(LocalSearch::Descending(descent)) => {
                has_started
                    && descent.is_consistent(S::cities(&self.members[0].genome).len(), population)
            }
            Some(LocalSearch::Reseeding) => has_started,
            _ => true,
        };
        require(is_valid, "local search", "does not fit the space and the generation")
    }
}
