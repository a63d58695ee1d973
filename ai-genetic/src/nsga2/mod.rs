//! NSGA-II (Deb and others, 2002): a genetic algorithm for several objectives at once.

mod pareto;
mod scores;

use std::collections::BTreeMap;

use rand::Rng;

use self::pareto::Point;
pub use self::scores::{Scores, Solution};
use crate::algorithm::{MAX_POPULATION, Mark, Run, Slot, place};
use crate::cost::Cost;
use crate::error::{MISFIT, require, within};
use crate::search::Retrial;
use crate::{Algorithm, Direction, Error, Search, Space, draw};

const MAX_OBJECTIVES: usize = 16;

/// NSGA-II: finds the trade-offs between several objectives, under constraints, in any [`Space`].
///
/// One candidate *dominates* another if it is no worse in any objective and better in one. The
/// *Pareto front* is those that nobody dominates: the designer's menu. Parents and children compete
/// by how many layers of others dominate them, and then by how far they are from their neighbours,
/// so the population spreads along the front. A feasible candidate beats any that breaks a
/// constraint, and of two that do, the lesser violation wins.
///
/// It is at its best with two or three objectives. With many more, nearly everyone is on the front.
///
/// Read the result from [`Search::front`]. Whatever wants a single score, such as [`Search::best`],
/// the statistics, a goal and the hall of fame, uses the first objective, and counts an infeasible
/// candidate as failed. Stagnation is judged by the whole front. Under noise a fifth of each
/// generation tries members again, and the front's scores come from new trials at the end.
///
/// ```
/// use ai_genetic::Direction::{Maximise, Minimise};
/// use ai_genetic::{Nsga2, Reals, Scores, Search, Settings};
///
/// // More armour wins more matches, but they take longer. None may take over 20 minutes.
/// let nsga2 = Nsga2::new(Reals::new(1, 0.0..=1.0)?, [Maximise, Minimise]);
/// let mut search = Search::new(nsga2, Settings::default())?;
/// search.run(|armour, _| {
///     let (win_rate, minutes) = (armour[0].sqrt(), 5.0 + 30.0 * armour[0]);
///     Scores::new([win_rate, minutes]).at_most(minutes, 20.0)
/// })?;
/// let front = search.front();
/// assert_eq!(front.len(), 100);
/// assert!(front[0].objectives[0] > 0.7 && front[99].objectives[1] < 5.01);
/// # Ok::<(), ai_genetic::Error>(())
/// ```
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
    /// The user's genomes, until the first generation is made.
    #[cfg_attr(feature = "serde", serde(with = "crate::exact"))]
    founders: Vec<S::Genome>,
    /// The survivors, front by front, and then the children of this generation that are scored.
    #[cfg_attr(feature = "serde", serde(with = "crate::exact"))]
    members: Vec<Member<S::Genome>>,
    /// The members that open the generation under way, to be tried again.
    again: Vec<usize>,
    /// The scores that have been told and not used yet, by slot: of the generation, and of the
    /// round of validation.
    told: Vec<Option<Point>>,
    retrials: BTreeMap<usize, Point>,
    /// The members that had a round of validation, unless the search has gone on since.
    validated: Vec<usize>,
    /// Whether the latest generation improved the front.
    advanced: bool,
    /// The genomes of those that did not survive, whose memory is used again.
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
    /// A search with an objective for each of the `directions`, of which there can be 1 to 16. They
    /// take the place of [`Settings::direction`](crate::Settings::direction).
    pub fn new(space: S, directions: impl IntoIterator<Item = Direction>) -> Self {
        Self {
            space,
            directions: directions.into_iter().take(MAX_OBJECTIVES + 1).collect(),
            population: 100,
            founders: Vec::new(),
            members: Vec::new(),
            again: Vec::new(),
            told: Vec::new(),
            retrials: BTreeMap::new(),
            validated: Vec::new(),
            advanced: false,
            spare: Vec::new(),
        }
    }

    /// Sets the population, from 2 to 100,000, which is also the number of points that the front is
    /// thinned to. The default is 100. Leave the budget room for 50 generations or more.
    pub fn with_population(self, population: u32) -> Self {
        Self { population, ..self }
    }

    /// Puts genomes of your own in the first generation, such as the game's present settings.
    pub fn starting_with(self, genomes: impl IntoIterator<Item = S::Genome>) -> Self {
        Self { founders: genomes.into_iter().collect(), ..self }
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

    /// The feasible members that nobody dominates, the best in the first objective first. After a
    /// validation only its members count, since the scores of the others still hold luck.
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

    /// Any member. Survival selects enough, and tournaments as well would settle on local fronts.
    fn parent(&self, rng: &mut impl Rng) -> &S::Genome {
        &self.members[draw::below(self.members.len(), rng)].genome
    }
}

impl<S: Space> Search<Nsga2<S>> {
    /// The Pareto front so far: the feasible candidates that no other dominates, the best in the
    /// first objective first. It is empty until a round with a feasible candidate is over.
    ///
    /// Each whole generation thins it evenly to the size of the population.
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

    fn keep(&mut self, slot: Slot, scores: &Scores) {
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
            *batch = std::mem::take(&mut self.founders);
            return batch.resize_with(size, || self.space.random(rng));
        }
        self.again.clear();
        if run.settings.noisy {
            // Those that have survived on the fewest trials are the likeliest to owe it to luck.
            self.again.extend(0..self.members.len());
            self.again.sort_by_key(|&index| self.members[index].trials);
            self.again.truncate(size.div_ceil(5));
        }
        for (slot, &index) in self.again.iter().enumerate() {
            place(batch, slot, &self.members[index].genome);
        }
        for slot in self.again.len()..size {
            let parent = self.parent(rng);
            let child = place(batch, slot, parent);
            self.space.cross_on_front(child, |rng| self.parent(rng), rng);
            if draw::chance(0.5, rng) || self.space.same(child, parent) {
                self.space.mutate(child, rng);
            }
        }
    }

    fn note(&mut self, slot: usize, genome: &S::Genome, _: Mark) {
        self.validated.clear();
        let point = self.told[slot].take().unwrap_or_else(|| Point::failed(self.directions.len()));
        if let Some(&index) = self.again.get(slot) {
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
                // A child got onto the front, and the front was not just full already.
                let old = front.iter().filter(|&&index| index < parents).count();
                self.advanced = old < front.len() && old < size;
            }
            pareto::thin(&mut front, &points, size - order.len());
            order.extend(front);
        }
        let mut members = Vec::from_iter(self.members.drain(..).map(Some));
        self.members.extend(order.into_iter().filter_map(|index| members[index].take()));
        self.spare.extend(members.into_iter().flatten().map(|member| member.genome));
    }

    fn advanced(&self) -> Option<bool> {
        Some(self.advanced)
    }

    fn favourites(&self) -> Vec<S::Genome> {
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
        require(self.founders.len() <= size, "starting genomes", "outnumber the population")?;
        if let Some(at) = self.founders.iter().position(|genome| !self.space.contains(genome)) {
            return require(false, &format!("starting genome {at}"), MISFIT);
        }
        let inside = self.members.iter().all(|member| self.space.contains(&member.genome));
        require(inside, "genome", "is outside the space")?;
        let waiting = self.told.iter().flatten().chain(self.retrials.values());
        let mut points = self.members.iter().map(|member| &member.point).chain(waiting);
        let sound = points.all(|point| point.costs.len() == self.directions.len())
            && batch.map_or(self.members.is_empty(), |batch| [batch, self.told.len()] == [size; 2])
            && (run.generation == 0 || self.members.len() >= size)
            && self.again.len() <= size
            && self.again.iter().chain(&self.validated).all(|&index| index < self.members.len());
        require(sound, "population", "does not fit the objectives and the generation")
    }
}
