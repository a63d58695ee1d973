//! Running a query: best-first branch and bound, on a budget.

use std::collections::BinaryHeap;
use std::fmt;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::context::{Missing, Scene, World};
use super::{Context, Query};
use crate::error::check_coordinates;
use crate::geometry::array;
use crate::saved::{Scratch, versioned};
use crate::{Point, precompiled, unlimited};

/// A position that a query chose.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Spot<const D: usize> {
    /// The position.
    pub position: Point<D>,
    /// The sum of its scores.
    pub score: f32,
}

/// What removed a candidate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Rejection {
    /// The generator made no candidate.
    NoCandidates,
    /// No agent can stand there.
    OffMap,
    /// The test with this index in [`Definition::tests`](super::Definition::tests).
    Test(usize),
    /// Another owner has claimed it.
    Claimed,
}

/// The result of a query.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Outcome<const D: usize> {
    /// The chosen position, which has been claimed if the context has claims.
    Found(Spot<D>),
    /// No candidate is valid. This is what removed the last one.
    NotFound(Rejection),
    /// The budget ran out. Call [`Search::resume`] again.
    OutOfBudget,
    /// The context lacks an anchor, a closure, a named value or the points that the query needs.
    Missing {
        /// The index of the test that needs it, or `None` for the generator.
        test: Option<usize>,
    },
}

impl<const D: usize> Outcome<D> {
    /// The chosen position, if there is one.
    pub fn found(self) -> Option<Spot<D>> {
        match self {
            Self::Found(spot) => Some(spot),
            _ => None,
        }
    }
}

impl<const D: usize> fmt::Display for Outcome<D> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Found(Spot { position, score }) => {
                write!(formatter, "found {:.2?} with score {score:.3}", position.coords.as_slice())
            }
            Self::NotFound(Rejection::NoCandidates) => {
                write!(formatter, "there were no candidates")
            }
            Self::NotFound(Rejection::OffMap) => {
                write!(formatter, "every candidate is off the map")
            }
            Self::NotFound(Rejection::Claimed) => {
                write!(formatter, "the last candidates were claimed")
            }
            Self::NotFound(Rejection::Test(test)) => {
                write!(formatter, "test {test} removed the last candidates")
            }
            Self::OutOfBudget => write!(formatter, "out of budget"),
            Self::Missing { test: Some(test) } => {
                write!(formatter, "the context lacks something that test {test} needs")
            }
            Self::Missing { test: None } => {
                write!(formatter, "the context lacks something that the generator needs")
            }
        }
    }
}

/// The working state of a query. Reuse one, and it allocates nothing once warm.
///
/// [`run`](Self::run) answers at once. To spread a query over frames, call [`start`](Self::start)
/// and then [`resume`](Self::resume) until the outcome is not [`Outcome::OutOfBudget`].
///
/// ```
/// use ai_tactics::query::{Context, Outcome, Query, Search};
///
/// let grid = ai_tactics::Grid::from_fn(30, 30, |x, y| [x, y] != [10, 10])?;
/// let context = Context::new([12.5, 12.5]).target([20.5, 10.5]).places(&grid);
/// let mut context = context.line_of_sight(|from, to| grid.line_of_sight(from, to));
/// let mut search = Search::new();
/// search.start(&Query::cover(8.0, 0.0)?, &context);
/// while search.resume(&mut context, &mut 50) == Outcome::OutOfBudget {} // once a frame
/// assert!(search.outcome().found().is_some());
/// # Ok::<(), ai_tactics::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Search<const D: usize> {
    state: State<D>,
    /// The open candidates, by their highest possible score. Empty until every one has been prepared.
    queue: Scratch<BinaryHeap<u64>>,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct State<const D: usize> {
    query: Option<Query>,
    outcome: Outcome<D>,
    candidates: Vec<Candidate<D>>,
    /// The number of candidates that have had their cheap tests.
    prepared: usize,
    /// The best valid candidates so far, best first.
    finalists: Vec<Spot<D>>,
    /// The rejection that came latest in the order of the tests, and its stage in that order.
    last_rejection: (usize, Rejection),
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Candidate<const D: usize> {
    position: Point<D>,
    /// The sum of the scores of the tests that it has passed.
    score: f32,
    /// The highest score that it can end with.
    bound: f32,
    /// The number of tests that it has passed.
    passed: u8,
    /// Whether it is prepared, and neither rejected nor a finalist.
    is_open: bool,
}

impl<const D: usize> Candidate<D> {
    /// Its entry in the queue. Scores are not negative, so their bits sort as they do. The index is
    /// inverted so that the first of equal candidates comes out first.
    fn key(&self, index: usize) -> u64 {
        u64::from(self.bound.abs().to_bits()) << 32 | u64::from(!(index as u32))
    }
}

impl<const D: usize> Default for Search<D> {
    fn default() -> Self {
        let state = State {
            query: None,
            outcome: Outcome::NotFound(Rejection::NoCandidates),
            candidates: Vec::new(),
            prepared: 0,
            finalists: Vec::new(),
            last_rejection: (0, Rejection::NoCandidates),
        };
        Self { state, queue: Scratch::default() }
    }
}

impl<const D: usize> Search<D> {
    /// A search with no query.
    pub fn new() -> Self {
        Self::default()
    }

    /// Runs a query to its end.
    pub fn run<L, P, V, J>(
        &mut self,
        query: &Query,
        context: &mut Context<'_, D, L, P, V, J>,
    ) -> Outcome<D>
    where
        L: FnMut(Point<D>, Point<D>) -> bool,
        P: FnMut(Point<D>, Point<D>) -> Option<f32>,
        V: FnMut(&str, Point<D>) -> Option<f32>,
        J: FnMut(Point<D>) -> Option<Point<D>>,
    {
        self.start(query, context);
        self.resume(context, &mut unlimited())
    }

    /// Generates the candidates of a query, and abandons any query in progress.
    pub fn start<L, P, V, J>(&mut self, query: &Query, context: &Context<'_, D, L, P, V, J>) {
        type Generate<const D: usize> = fn(&mut Search<D>, &Query, &Scene<'_, D>);
        static GENERATE: (Generate<2>, Generate<3>) = (Search::generate, Search::generate);
        precompiled::select::<Generate<D>, D>(&GENERATE)(self, query, context.scene());
    }

    pub(super) fn generate(&mut self, query: &Query, scene: &Scene<'_, D>) {
        self.queue.clear();
        let state = &mut self.state;
        state.query = Some(query.clone());
        state.candidates.clear();
        state.prepared = 0;
        state.finalists.clear();
        state.last_rejection = (0, Rejection::NoCandidates);
        let generated = query.definition().generator.generate(scene, |position| {
            if is_valid(position) {
                state.candidates.push(Candidate {
                    position,
                    score: 0.0,
                    bound: 0.0,
                    passed: 0,
                    is_open: false,
                });
            }
        });
        state.outcome = match generated {
            Ok(()) => Outcome::OutOfBudget,
            Err(Missing) => Outcome::Missing { test: None },
        };
    }

    /// Continues the query. The cheap tests of one candidate take one unit of `budget`, and so does each
    /// line-of-sight, custom or path test.
    ///
    /// Each test uses the context of the call in which it runs. Claims are checked again at the end, so
    /// searches in progress at the same time never choose the same spot.
    pub fn resume<L, P, V, J>(
        &mut self,
        context: &mut Context<'_, D, L, P, V, J>,
        budget: &mut u32,
    ) -> Outcome<D>
    where
        L: FnMut(Point<D>, Point<D>) -> bool,
        P: FnMut(Point<D>, Point<D>) -> Option<f32>,
        V: FnMut(&str, Point<D>) -> Option<f32>,
        J: FnMut(Point<D>) -> Option<Point<D>>,
    {
        type Advance<const D: usize> =
            fn(&mut Search<D>, &mut World<'_, D>, &mut u32) -> Outcome<D>;
        static ADVANCE: (Advance<2>, Advance<3>) = (Search::advance, Search::advance);
        precompiled::select::<Advance<D>, D>(&ADVANCE)(self, &mut context.world(), budget)
    }

    /// The outcome of the last call.
    pub fn outcome(&self) -> Outcome<D> {
        self.state.outcome
    }

    fn advance(&mut self, world: &mut World<'_, D>, budget: &mut u32) -> Outcome<D> {
        if self.state.outcome == Outcome::OutOfBudget
            && let Some(query) = self.state.query.take()
        {
            let result = self
                .prepare(&query, world, budget)
                .and_then(|()| self.refine(&query, world, budget));
            self.state.outcome =
                result.map_or_else(|stop| stop, |()| self.state.pick(&query, world));
            self.state.query = Some(query);
        }
        self.state.outcome
    }

    /// Runs the cheap tests on every candidate. An `Err` is the outcome with which to stop.
    fn prepare(
        &mut self,
        query: &Query,
        world: &mut World<'_, D>,
        budget: &mut u32,
    ) -> Result<(), Outcome<D>> {
        let state = &mut self.state;
        let needs_projection = query.definition().generator.needs_projection();
        while let Some(mut candidate) = state.candidates.get(state.prepared).copied() {
            *budget = budget.checked_sub(1).ok_or(Outcome::OutOfBudget)?;
            candidate.is_open = true;
            if needs_projection {
                match world.project(candidate.position).filter(|&point| is_valid(point)) {
                    Some(position) => candidate.position = position,
                    None => state.reject(&mut candidate, 0, Rejection::OffMap),
                }
            }
            while candidate.is_open && usize::from(candidate.passed) < query.0.cheap {
                state.run_next_test(query, world, &mut candidate)?;
            }
            state.update_bound(query, &world.scene, &mut candidate);
            state.candidates[state.prepared] = candidate;
            state.prepared += 1;
        }
        // The queue is empty on the first pass here, and after a load or a clone.
        if self.queue.is_empty() {
            let mut keys = std::mem::take(&mut *self.queue).into_vec();
            let open =
                state.candidates.iter().enumerate().filter(|(_, candidate)| candidate.is_open);
            keys.extend(open.map(|(index, candidate)| candidate.key(index)));
            *self.queue = keys.into();
        }
        Ok(())
    }

    /// Runs the expensive tests, always on the candidate with the highest bound, until there are enough
    /// finalists or no candidates are left.
    fn refine(
        &mut self,
        query: &Query,
        world: &mut World<'_, D>,
        budget: &mut u32,
    ) -> Result<(), Outcome<D>> {
        let state = &mut self.state;
        let definition = query.definition();
        let tests = definition.tests.len();
        let finalists = state.finalists.len();
        state.finalists.retain(|spot| world.is_free(spot.position, definition.claim_radius));
        if state.finalists.len() < finalists {
            state.last_rejection = (tests + 1, Rejection::Claimed);
        }
        while state.finalists.len() < definition.pick.count() {
            let Some(mut top) = self.queue.peek_mut() else { break };
            let index = !(*top as u32) as usize;
            let mut candidate = state.candidates[index];
            if usize::from(candidate.passed) < tests {
                *budget = budget.checked_sub(1).ok_or(Outcome::OutOfBudget)?;
                state.run_next_test(query, world, &mut candidate)?;
                state.update_bound(query, &world.scene, &mut candidate);
            } else if world.is_free(candidate.position, definition.claim_radius) {
                let Candidate { position, score, .. } = candidate;
                // Projection can move several candidates to the same place.
                if state
                    .finalists
                    .iter()
                    .rev()
                    .take_while(|spot| spot.score == score)
                    .all(|spot| spot.position != position)
                {
                    state.finalists.push(Spot { position, score });
                }
                candidate.is_open = false;
            } else {
                state.reject(&mut candidate, tests + 1, Rejection::Claimed);
            }
            state.candidates[index] = candidate;
            if candidate.is_open {
                *top = candidate.key(index);
            } else {
                std::collections::binary_heap::PeekMut::pop(top);
            }
        }
        Ok(())
    }

    /// The positions of the candidates, before any has been prepared.
    pub(super) fn generated(&self) -> impl Iterator<Item = Point<D>> {
        self.state.candidates.iter().map(|candidate| candidate.position)
    }

    #[cfg(feature = "serde")]
    fn save(&self) -> &State<D> {
        &self.state
    }

    #[cfg(feature = "serde")]
    fn load(state: State<D>) -> Result<Self, crate::Error> {
        use crate::error::{check, require};

        let tests = state.query.as_ref().map(|query| query.definition().tests.len());
        let is_consistent = state.prepared <= state.candidates.len()
            && (tests.is_some() || state.outcome != Outcome::OutOfBudget)
            && state.candidates.iter().all(|candidate| Some(candidate.passed.into()) <= tests);
        require(is_consistent, "a saved search", "does not match its query")?;
        let spots =
            state.candidates.iter().flat_map(|&Candidate { position, score, bound, .. }| {
                [Spot { position, score }, Spot { position, score: bound }]
            });
        for spot in spots.chain(state.finalists.iter().copied()).chain(state.outcome.found()) {
            check_coordinates("a candidate's position", spot.position.coords.as_slice())?;
            check("a candidate's score", spot.score, 0.0..=f32::MAX)?;
        }
        Ok(Self { state, queue: Scratch::default() })
    }
}

versioned!(Search<D>, D);

#[inline]
pub(super) fn is_valid<const D: usize>(point: Point<D>) -> bool {
    check_coordinates("a candidate's position", &array(&point.coords)).is_ok()
}

/// The index of the finalist that a seed picks.
pub(super) fn random_index<const D: usize>(scene: &Scene<'_, D>, count: usize) -> usize {
    if count < 2 {
        return 0;
    }
    // Adding zero turns −0 into 0.
    let mix = |seed: u64, coordinate: f32| {
        (seed ^ u64::from((coordinate + 0.0).to_bits())).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    };
    let seed = array(&scene.agent().coords).into_iter().fold(scene.seed, mix);
    Pcg32::seed_from_u64(seed).random_range(0..count as u32) as usize
}

impl<const D: usize> State<D> {
    /// `stage` is 0 for projection, then one for each test in order, and then one for claims.
    #[inline]
    fn reject(&mut self, candidate: &mut Candidate<D>, stage: usize, rejection: Rejection) {
        candidate.is_open = false;
        if stage >= self.last_rejection.0 {
            self.last_rejection = (stage, rejection);
        }
    }

    #[inline(always)]
    fn run_next_test(
        &mut self,
        query: &Query,
        world: &mut World<'_, D>,
        candidate: &mut Candidate<D>,
    ) -> Result<(), Outcome<D>> {
        let stage = usize::from(candidate.passed);
        let index = query.0.order[stage];
        let test = &query.definition().tests[index];
        let value = world.measure(test.measure(), candidate.position);
        match test.apply(value.map_err(|Missing| Outcome::Missing { test: Some(index) })?) {
            Some(score) => {
                candidate.score += score;
                candidate.passed += 1;
            }
            None => self.reject(candidate, stage + 1, Rejection::Test(index)),
        }
        Ok(())
    }

    /// Adds the best case of each remaining test in the order that the real scores will be added.
    /// Rounding is monotonic, so the bound is never below the final score.
    #[inline(always)]
    fn update_bound(&self, query: &Query, scene: &Scene<'_, D>, candidate: &mut Candidate<D>) {
        if !candidate.is_open {
            return;
        }
        candidate.bound = candidate.score;
        for (_, test) in query.ordered_tests(candidate.passed.into()..query.0.order.len()) {
            // A candidate that is sure to fail goes last. It is tested only if no other is valid, to
            // find out which filter removed the last one.
            let Some(best_case) = scene.upper_bound(test, candidate.position) else {
                candidate.bound = 0.0;
                return;
            };
            candidate.bound += best_case;
        }
    }

    fn pick(&self, query: &Query, world: &mut World<'_, D>) -> Outcome<D> {
        let Some(&spot) = self.finalists.get(random_index(&world.scene, self.finalists.len()))
        else {
            return Outcome::NotFound(self.last_rejection.1);
        };
        if let Some((claims, owner)) = &mut world.claims
            && claims.claim(*owner, spot.position, query.definition().claim_radius) != Ok(true)
        {
            return Outcome::NotFound(Rejection::Claimed);
        }
        Outcome::Found(spot)
    }
}
