//! NSGA-II (Deb and others, 2002): a genetic algorithm for several objectives at once.

mod pareto;
mod scores;

use std::collections::BTreeMap;

use rand::Rng;

use self::pareto::Point;
pub use self::scores::{Scores, Solution};
use crate::algorithm::{Evaluation, MAX_POPULATION, Run, Slot, copy_into};
use crate::cost::Cost;
use crate::error::{check_starting_genomes, require, within};
use crate::search::Retrial;
use crate::{Algorithm, Direction, Error, Search, Space, draw};

const MAX_OBJECTIVES: usize = 16;

/// NSGA-II (Deb and others, 2002): multi-objective optimisation with constraints, in any [`Space`].
///
/// One candidate *dominates* another if it is no worse in every objective and better in at least
/// one. The *Pareto front* is the set of non-dominated candidates: the best available trade-offs.
/// Parents and children are ranked by non-dominated sorting and then by crowding distance, so the
/// population spreads along the front. A feasible candidate beats any infeasible one, and between
/// infeasible ones the smaller violation wins.
///
/// It works best with two or three objectives. With many more, almost every candidate is
/// non-dominated.
///
/// Read the result from [`Search::front`]. Everything that needs a single fitness, such as
/// [`Search::best`], the statistics, a goal and the hall of fame, uses the first objective and
/// counts an infeasible candidate as failed. Stagnation is judged on the whole front. Under noise,
/// a fifth of each generation re-evaluates members, and the front's scores come from new trials at
/// the end.
///
/// ```
/// use ai_genetic::Direction::{Maximise, Minimise};
/// use ai_genetic::{Nsga2, Reals, Scores, Search, Settings};
///
/// // More armour wins more matches, but they take longer. None may take over 20 minutes.
/// let nsga2 = Nsga2::new(Reals::new(1, 0.0..=1.0)?, [Maximise, Minimise]);
/// let mut search = Search::new(nsga2, Settings::default())?;
/// search.run(|armour, _| {
///     let win_rate = armour[0].sqrt();
///     let minutes = 5.0 + 30.0 * armour[0];
///     Scores::new([win_rate, minutes]).at_most(minutes, 20.0)
/// })?;
/// let front = search.front();
/// assert_eq!(front.len(), 100);
/// assert!(front[0].objectives[0] > 0.7 && front[99].objectives[1] < 5.01);
/// # Ok::<(), ai_genetic::Error>(())
/// ```
#[doc(alias = "NSGA-II", alias = "multi-objective", alias = "Pareto")]
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(
    feature = "serde",
    serde(bound(
        serialize = "S: serde::Serialize, S::Genome: serde::Serialize",
        deserialize = "S: serde::Deserialize<'de>, S::Genome: serde::Deserialize<'de>"
    ))
)]
pub struct Nsga2<S: Space> {
    #[cfg_attr(feature = "serde", serde(with = "crate::exact"))]
    space: S,
    directions: Vec<Direction>,
    population: u32,
    /// The user's starting genomes, until the first generation is made.
    #[cfg_attr(feature = "serde", serde(with = "crate::exact"))]
    #[cfg_attr(feature = "serde", serde(rename = "founders"))]
    starting_genomes: Vec<S::Genome>,
    /// The survivors, front by front, followed by this generation's evaluated children.
    #[cfg_attr(feature = "serde", serde(with = "crate::exact"))]
    members: Vec<Member<S::Genome>>,
    /// The members that the current generation re-evaluates, in its first slots.
    #[cfg_attr(feature = "serde", serde(rename = "again"))]
    reevaluated: Vec<usize>,
    /// The generation's scores that have been told but not yet processed, by slot.
    told: Vec<Option<Point>>,
    /// The scores of the round of validation, by slot.
    retrials: BTreeMap<usize, Point>,
    /// The members that had a round of validation, unless the search has gone on since.
    validated: Vec<usize>,
    /// Whether the latest generation improved the front.
    advanced: bool,
    /// The genomes of discarded members, whose memory is reused.
    #[cfg_attr(feature = "serde", serde(skip, default = "Vec::new"))]
    spare: Vec<S::Genome>,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Member<G> {
    genome: G,
    point: Point,
    trials: u32,
}

impl<S: Space> Nsga2<S> {
    /// Creates an NSGA-II with one objective for each of the 1 to 16 `directions`. They replace
    /// [`Settings::direction`](crate::Settings::direction).
    pub fn new(space: S, directions: impl IntoIterator<Item = Direction>) -> Self {
        Self {
            space,
            directions: directions.into_iter().take(MAX_OBJECTIVES + 1).collect(),
            population: 100,
            starting_genomes: Vec::new(),
            members: Vec::new(),
            reevaluated: Vec::new(),
            told: Vec::new(),
            retrials: BTreeMap::new(),
            validated: Vec::new(),
            advanced: false,
            spare: Vec::new(),
        }
    }

    /// Sets the population size, from 2 to 100,000, which is also the maximum size of the front.
    /// The default is 100. Leave room in the budget for at least 50 generations.
    pub fn with_population(self, population: u32) -> Self {
        Self { population, ..self }
    }

    /// Seeds the first generation with your own genomes, such as the game's current settings.
    pub fn starting_with(self, genomes: impl IntoIterator<Item = S::Genome>) -> Self {
        Self { starting_genomes: genomes.into_iter().collect(), ..self }
    }

    fn is_usable(&self, scores: &Scores) -> bool {
        scores.objectives.len() == self.directions.len()
            && scores.objectives.iter().chain([&scores.violation]).all(|value| value.is_finite())
    }

    fn point(&self, scores: &Scores) -> Point {
        if !self.is_usable(scores) {
            return Point::failed(self.directions.len());
        }
        let objectives = scores.objectives.iter().zip(&self.directions);
        Point {
            violation: Cost::new(scores.violation.max(0.0)),
            costs: objectives.map(|(&score, &direction)| Cost::of(score, direction)).collect(),
        }
    }

    /// The feasible non-dominated members, sorted by the first objective. After validation only
    /// validated members count, because the others' scores are still biased.
    fn front(&self) -> Vec<usize> {
        let mut indices = self.validated.clone();
        if indices.is_empty() {
            indices.extend(0..self.members.len());
        }
        indices.retain(|&index| self.members[index].point.is_feasible());
        let points = Vec::from_iter(indices.iter().map(|&index| &self.members[index].point));
        let first = pareto::fronts(&points).into_iter().next().unwrap_or_default();
        first.into_iter().map(|index| indices[index]).collect()
    }

    /// A uniformly random parent. Survivor selection gives enough pressure, and tournaments as well
    /// would converge on local fronts.
    fn parent(&self, rng: &mut impl Rng) -> &S::Genome {
        &self.members[draw::below(self.members.len(), rng)].genome
    }
}

impl<S: Space> Search<Nsga2<S>> {
    /// The Pareto front so far: the feasible, non-dominated candidates, best in the first objective
    /// first.
    ///
    /// It is empty until a round with a feasible candidate ends. Each complete generation prunes it
    /// evenly to the population size.
    pub fn front(&self) -> Vec<Solution<&S::Genome>> {
        let nsga2 = self.algorithm();
        let solution = |index: usize| {
            let member = &nsga2.members[index];
            let costs = member.point.costs.iter().zip(&nsga2.directions);
            let objectives = costs.map(|(cost, &direction)| cost.score(direction)).collect();
            Solution { genome: &member.genome, objectives, trials: member.trials }
        };
        nsga2.front().into_iter().map(solution).collect()
    }
}

impl<S: Space> Algorithm for Nsga2<S> {
    type Space = S;
    type Score = Scores;

    fn space(&self) -> &S {
        &self.space
    }

    fn direction(&self) -> Option<Direction> {
        self.directions.first().copied()
    }

    fn check_score(&self, scores: &Scores) -> Result<(), Error> {
        let count = self.directions.len();
        within("number of objectives in a score", scores.objectives.len(), count..=count)
    }

    fn store_score(&mut self, slot: Slot, scores: &Scores) {
        let point = self.point(scores);
        match slot {
            Slot::Generation(slot) => self.told[slot] = Some(point),
            Slot::Validation(slot) => _ = self.retrials.insert(slot, point),
        }
    }

    fn read(&self, scores: Scores) -> (f64, Option<u32>) {
        let feasible = self.is_usable(&scores) && scores.violation <= 0.0;
        (if feasible { scores.objectives[0] } else { f64::NAN }, None)
    }

    fn propose(&mut self, batch: &mut Vec<S::Genome>, run: Run<'_>, rng: &mut impl Rng) {
        let size = self.population as usize;
        self.told.clear();
        self.told.resize(size, None);
        if self.members.is_empty() {
            *batch = std::mem::take(&mut self.starting_genomes);
            return batch.resize_with(size, || self.space.random(rng));
        }
        self.reevaluated.clear();
        if run.settings.noisy {
            // Members with the fewest trials are the most likely to have survived by luck.
            self.reevaluated.extend(0..self.members.len());
            self.reevaluated.sort_by_key(|&index| self.members[index].trials);
            self.reevaluated.truncate(size.div_ceil(5));
        }
        for (slot, &index) in self.reevaluated.iter().enumerate() {
            copy_into(batch, slot, &self.members[index].genome);
        }
        for slot in self.reevaluated.len()..size {
            let parent = self.parent(rng);
            let child = copy_into(batch, slot, parent);
            self.space.cross_on_front(child, |rng| self.parent(rng), rng);
            if draw::chance(0.5, rng) || self.space.same(child, parent) {
                self.space.mutate(child, rng);
            }
        }
    }

    fn observe(&mut self, slot: usize, genome: &S::Genome, _: Evaluation) {
        self.validated.clear();
        let point = self.told[slot].take().unwrap_or_else(|| Point::failed(self.directions.len()));
        if let Some(&index) = self.reevaluated.get(slot) {
            let member = &mut self.members[index];
            member.trials = member.trials.saturating_add(1);
            return member.point.add_trial(&point, member.trials);
        }
        let reused = self.spare.pop().map(|mut spare| {
            spare.clone_from(genome);
            spare
        });
        self.members.push(Member {
            genome: reused.unwrap_or_else(|| genome.clone()),
            point,
            trials: 1,
        });
    }

    fn learn(&mut self, _: &mut Vec<S::Genome>, _: &[Cost], run: Run<'_>) {
        let size = self.population as usize;
        let parents = if run.generation == 0 { 0 } else { size };
        let points = Vec::from_iter(self.members.iter().map(|member| &member.point));
        let mut order = Vec::with_capacity(size);
        for mut front in pareto::fronts(&points) {
            if order.len() == size {
                break;
            }
            if order.is_empty() {
                // The front has improved if a child joined it, unless the parents alone already
                // filled it.
                let old = front.iter().filter(|&&index| index < parents).count();
                self.advanced = old < front.len() && old < size;
            }
            pareto::prune(&mut front, &points, size - order.len());
            order.extend(front);
        }
        let mut members = Vec::from_iter(self.members.drain(..).map(Some));
        self.members.extend(order.into_iter().filter_map(|index| members[index].take()));
        self.spare.extend(members.into_iter().flatten().map(|member| member.genome));
    }

    fn advanced(&self) -> Option<bool> {
        Some(self.advanced)
    }

    fn best_guesses(&self) -> Vec<S::Genome> {
        self.front().into_iter().take(2).map(|index| self.members[index].genome.clone()).collect()
    }

    fn archive_size(&self, more: usize) -> usize {
        self.members.len() + more
    }

    fn archive(&mut self) -> Vec<S::Genome> {
        self.retrials.clear();
        self.front().into_iter().map(|index| self.members[index].genome.clone()).collect()
    }

    fn revise(&mut self, results: &[Retrial]) {
        self.validated = self.front();
        self.validated.truncate(results.len());
        for (&index, result) in self.validated.iter().zip(results) {
            let member = &mut self.members[index];
            let trials = result.slots.clone().filter_map(|slot| self.retrials.get(&slot));
            let mut usable = trials.filter(|point| !point.violation.failed());
            member.point = usable.next().cloned().unwrap_or(Point::failed(self.directions.len()));
            member.trials = 1;
            for trial in usable {
                member.trials += 1;
                member.point.add_trial(trial, member.trials);
            }
        }
        self.retrials.clear();
    }

    fn check(&self, batch: Option<usize>, run: Run<'_>) -> Result<(), Error> {
        within("number of objectives", self.directions.len(), 1..=MAX_OBJECTIVES)?;
        within("population", self.population, 2..=MAX_POPULATION)?;
        let size = self.population as usize;
        require(
            self.starting_genomes.len() <= size,
            "starting genomes",
            "outnumber the population",
        )?;
        check_starting_genomes(&self.space, self.starting_genomes.iter())?;
        let inside = self.members.iter().all(|member| self.space.contains(&member.genome));
        require(inside, "genome", "is outside the space")?;
        let waiting = self.told.iter().flatten().chain(self.retrials.values());
        let mut points = self.members.iter().map(|member| &member.point).chain(waiting);
        let is_valid = points.all(|point| point.costs.len() == self.directions.len())
            && batch.map_or(self.members.is_empty(), |batch| [batch, self.told.len()] == [size; 2])
            && (run.generation == 0 || self.members.len() >= size)
            && self.reevaluated.len() <= size
            && self
                .reevaluated
                .iter()
                .chain(&self.validated)
                .all(|&index| index < self.members.len());
        require(is_valid, "population", "does not fit the objectives and the generation")
    }
}
