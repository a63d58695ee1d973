//! The genetic algorithm.

mod local_search;
mod member;
mod recipe;
#[cfg(feature = "serde")]
mod saved;

use rand::Rng;

use self::local_search::{Descent, LocalSearch};
use self::member::Member;
pub use self::recipe::{Recipe, Survival};
use crate::algorithm::{Run, place, recent_share};
use crate::cost::Cost;
use crate::error::{MISFIT, require};
use crate::selection::Wheel;
use crate::{Algorithm, Error, Individual, Search, Settings, Space, draw};

/// A genetic algorithm: a population whose better members breed.
///
/// It works on any [`Space`], and is at its best when genes can be improved more or less one at a
/// time, however many local optima there are. For more than a few real genes that must change
/// together, as along a slanting valley, use [`Cmaes`](crate::Cmaes).
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "serde", serde(bound = "S: serde::Serialize, S::Genome: serde::Serialize"))]
pub struct Ga<S: Space> {
    #[cfg_attr(feature = "serde", serde(with = "crate::exact"))]
    space: S,
    recipe: Recipe,
    /// The user's genomes, until the first generation is made.
    #[cfg_attr(feature = "serde", serde(with = "crate::exact"))]
    founders: Vec<S::Genome>,
    /// The best first.
    #[cfg_attr(feature = "serde", serde(with = "crate::exact"))]
    members: Vec<Member<S::Genome>>,
    /// Under noise, the better half's average over recent generations.
    #[cfg_attr(feature = "serde", serde(with = "crate::exact"))]
    average: Option<S::Genome>,
    /// Present exactly if the space has a local search.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    local_search: Option<LocalSearch>,
    #[cfg_attr(feature = "serde", serde(skip))]
    wheel: Wheel,
    #[cfg_attr(feature = "serde", serde(skip))]
    scratch: member::Scratch<S::Genome>,
}

impl<S: Space> Ga<S> {
    /// A GA with the recipe that suits the space.
    pub fn new(space: S) -> Self {
        let recipe = space.recipe();
        Self::with_recipe(space, recipe)
    }

    /// A GA with another recipe, such as [`Recipe::classic`].
    pub fn with_recipe(space: S, recipe: Recipe) -> Self {
        let (founders, members, average, wheel, scratch) = Default::default();
        let local_search = space.has_local_search().then_some(LocalSearch::Waiting);
        Self { space, recipe, founders, members, average, local_search, wheel, scratch }
    }

    /// Puts genomes of your own in the first generation, such as a designer's best guess.
    pub fn starting_with(self, genomes: impl IntoIterator<Item = S::Genome>) -> Self {
        Self { founders: genomes.into_iter().collect(), ..self }
    }

    /// Makes the next generation if the local search has a say in it, and says whether it did.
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
            let suits = !noisy
                && self.recipe.survival == Survival::Parent
                && size.min(S::towns(best).len()) >= Descent::SMALLEST;
            *phase = match suits {
                true => LocalSearch::Descending(Descent::new(S::towns(best))),
                false => LocalSearch::Finished,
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
            descent.propose(batch.iter_mut().map(S::towns_mut), rng);
        }
        true
    }

    /// Shows a generation to the local search, and says whether the generation was its own.
    fn learn_locally(&mut self, costs: &[Cost]) -> bool {
        match (&mut self.local_search, self.members.first()) {
            (Some(LocalSearch::Descending(descent)), Some(best)) => {
                descent.learn(costs, S::towns(&best.genome), best.standing);
            }
            (Some(phase @ LocalSearch::Reseeding), _) => {
                *phase = LocalSearch::Finished;
                self.members.clear();
            }
            _ => return false,
        }
        true
    }

    /// Stirs the better half of the population into the running average, if genomes have averages.
    fn update_average(&mut self, generation: u64) {
        let half = &self.members[..self.members.len().div_ceil(2)];
        let mut usable = half.iter().filter(|member| !member.standing.failed());
        let Some(mut centre) = usable.next().map(|member| member.genome.clone()) else { return };
        let mut others = usable.zip(2u32..);
        if others
            .all(|(m, count)| self.space.approach(&mut centre, &m.genome, 1.0 / f64::from(count)))
        {
            let mut average = self.average.take().unwrap_or_else(|| centre.clone());
            let averaged = self.space.approach(&mut average, &centre, recent_share(generation));
            self.average = averaged.then_some(average);
        }
    }
}

impl<S: Space> Search<Ga<S>> {
    /// The population after the latest whole generation, in order of rank, each member with the mean
    /// of its trials. Any that failed have the worst infinity.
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

    /// A population that was lowered for a long genome is too small to average out noise, or to
    /// hold many starting genomes.
    fn prepare(&mut self, settings: &Settings) {
        if self.recipe == self.space.recipe() && self.space.scales_population() {
            let usual = Recipe::default().population;
            let needed = if settings.noisy { usual } else { usual.min(self.founders.len() as u32) };
            self.recipe.population = self.recipe.population.max(needed);
        }
    }

    #[inline]
    fn read(&self, score: f64) -> (f64, Option<u32>) {
        (score, None)
    }

    /// A batch is the survivors that are tried again, then children, then newcomers.
    fn propose(&mut self, batch: &mut Vec<S::Genome>, run: Run<'_>, rng: &mut impl Rng) {
        if !self.members.is_empty() && self.propose_locally(batch, run.settings.noisy, rng) {
            return;
        }
        let Self { space, recipe, members, wheel, .. } = self;
        let (population, noisy) = (recipe.size(run.settings.noisy), run.settings.noisy);
        if members.is_empty() {
            *batch = std::mem::take(&mut self.founders);
            return batch.resize_with(population, || space.random(rng));
        }
        let elites = recipe.elites(noisy);
        let (again, size) = match elites.unwrap_or(0) {
            elites if noisy => (elites, population),
            elites => (0, population - elites),
        };
        let bred = size.saturating_sub(recipe.count(recipe.fresh)).max(again);
        let own_parent = elites.is_none() && recipe.survival == Survival::Parent;
        wheel.load(recipe.selection, members.iter().map(|member| member.standing));
        for (slot, survivor) in members[..again].iter().enumerate() {
            place(batch, slot, &survivor.genome);
        }
        for slot in again..bred {
            let crossed = draw::chance(recipe.crossover, rng);
            let mutated = !crossed | draw::chance(recipe.mutation, rng);
            let parent = &members[if own_parent { slot } else { wheel.spin(rng) }].genome;
            let child = place(batch, slot, parent);
            if crossed {
                space.cross_many(child, |rng| &members[wheel.spin(rng)].genome, rng);
            }
            // A copy of its parent would waste an evaluation.
            if mutated || space.same(child, parent) {
                space.mutate(child, rng);
            }
        }
        batch.truncate(bred);
        batch.resize_with(size, || space.random(rng));
    }

    fn learn(&mut self, batch: &mut Vec<S::Genome>, costs: &[Cost], run: Run<'_>) {
        let local = self.learn_locally(costs);
        let (members, noisy) = (&mut self.members, run.settings.noisy);
        let elites = self.recipe.elites(noisy);
        let in_pairs = elites.is_none() && self.recipe.survival == Survival::Parent && !local;
        if in_pairs && !members.is_empty() {
            for ((parent, child), &cost) in members.iter_mut().zip(batch).zip(costs) {
                if cost <= parent.standing {
                    std::mem::swap(&mut parent.genome, child);
                    (parent.standing, parent.mean) = (cost, cost);
                }
            }
            return member::rank(members, &mut self.scratch);
        }
        let parents = members.len();
        let kept = elites.map_or(parents, |elites| elites.min(parents));
        let again = if noisy { kept } else { 0 };
        member::retry(&mut members[..again], costs);
        let children = batch.drain(again..).zip(&costs[again..]);
        members.extend(children.map(|(genome, &cost)| Member::new(genome, cost)));
        batch.extend(members.drain(kept..parents).map(|member| member.genome));
        member::rank(members, &mut self.scratch);
        batch.extend(members.drain(self.recipe.size(noisy)..).map(|member| member.genome));
        if noisy {
            self.update_average(run.generation);
        }
    }

    fn favourites(&self) -> Vec<S::Genome> {
        // Of those that rank near the top, the one that has held its place longest.
        let top = self.members.iter().take(self.members.len().div_ceil(10));
        let usable = top.filter(|member| !member.standing.failed());
        let proven = usable.min_by_key(|member| std::cmp::Reverse(member.trials));
        self.average.iter().chain(proven.map(|member| &member.genome)).cloned().collect()
    }

    fn check(&self, batch: Option<usize>, run: Run<'_>) -> Result<(), Error> {
        self.recipe.check()?;
        let (population, noisy) = (self.recipe.size(run.settings.noisy), run.settings.noisy);
        require(self.founders.len() <= population, "starting genomes", "outnumber the population")?;
        if let Some(at) = self.founders.iter().position(|genome| !self.space.contains(genome)) {
            return require(false, &format!("starting genome {at}"), MISFIT);
        }
        let mut genomes = self.members.iter().map(|member| &member.genome).chain(&self.average);
        require(
            genomes.all(|genome| self.space.contains(genome)),
            "genome",
            "is outside the space",
        )?;
        let resting = self.recipe.elites(noisy).filter(|_| !noisy).unwrap_or(0);
        let sizes =
            if run.generation == 0 { (0, population) } else { (population, population - resting) };
        let sound = sizes == (self.members.len(), batch.unwrap_or(population))
            && self.members.is_sorted_by_key(|member| member.standing);
        require(sound, "population", "does not fit the recipe and the generation")?;
        let under_way = self.recipe.elites(noisy).is_none() && run.generation > 0;
        let sound = match &self.local_search {
            Some(LocalSearch::Descending(descent)) => {
                under_way && descent.is_sound(S::towns(&self.members[0].genome).len(), population)
            }
            Some(LocalSearch::Reseeding) => under_way,
            _ => true,
        };
        require(sound, "local search", "does not fit the space and the generation")
    }
}
