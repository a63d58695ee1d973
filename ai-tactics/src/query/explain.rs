//! Every candidate's scores, by running every test on every candidate.

use std::fmt;

use super::context::{Missing, World};
use super::search::{is_valid, random_index};
use super::{Context, Outcome, Query, Rejection, Search, Spot};
use crate::{Point, precompiled};

/// One test at one candidate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TestResult {
    /// What was measured, or `None` if there is no path or the value is NaN.
    pub value: Option<f32>,
    /// What the test adds to the score, which is 0 for a filter, or `None` if the candidate fails.
    pub score: Option<f32>,
}

/// One candidate of an [`Explanation`].
#[derive(Clone, Debug, PartialEq)]
pub struct Row<const D: usize> {
    /// The position.
    pub position: Point<D>,
    /// The result of each test, in the order of the definition. Empty if the candidate is off the map.
    pub results: Vec<TestResult>,
    /// The sum of the scores of the tests that it passes.
    pub score: f32,
    /// The first thing that removes the candidate, or `None` if it is valid.
    pub rejection: Option<Rejection>,
}

/// The full results of a query, from [`Query::explain`]. Draw the rows to see the query in the world.
#[derive(Clone, Debug, PartialEq)]
pub struct Explanation<const D: usize> {
    /// The query.
    pub query: Query,
    /// Every candidate, in the order generated.
    pub rows: Vec<Row<D>>,
    /// What [`Search::run`] gives.
    pub outcome: Outcome<D>,
}

impl Query {
    /// Runs every test on every candidate, and reports all the results. It claims nothing.
    ///
    /// ```
    /// use ai_tactics::query::{Context, Query};
    ///
    /// let field = ai_tactics::Grid::new(20, 20)?;
    /// let context = Context::new([5.5, 5.5]).target([15.5, 5.5]).places(&field);
    /// let explanation = Query::cover(3.0, 0.0)?.explain(&mut context.line_of_sight(|_, _| true));
    /// assert!(explanation.to_string().contains("Reject(LineOfSight(from: Threats, height: 0.0)) removed 29"));
    /// # Ok::<(), ai_tactics::Error>(())
    /// ```
    pub fn explain<const D: usize, L, P, V, J>(
        &self,
        context: &mut Context<'_, D, L, P, V, J>,
    ) -> Explanation<D>
    where
        L: FnMut(Point<D>, Point<D>) -> bool,
        P: FnMut(Point<D>, Point<D>) -> Option<f32>,
        V: FnMut(&str, Point<D>) -> Option<f32>,
        J: FnMut(Point<D>) -> Option<Point<D>>,
    {
        type Evaluate<const D: usize> =
            fn(&Query, &mut World<'_, D>, &mut Vec<Row<D>>) -> Outcome<D>;
        static EVALUATE: (Evaluate<2>, Evaluate<3>) = (Query::evaluate_all, Query::evaluate_all);
        let mut rows = Vec::new();
        let outcome =
            precompiled::select::<Evaluate<D>, D>(&EVALUATE)(self, &mut context.world(), &mut rows);
        Explanation { query: self.clone(), rows, outcome }
    }

    fn evaluate_all<const D: usize>(
        &self,
        world: &mut World<'_, D>,
        rows: &mut Vec<Row<D>>,
    ) -> Outcome<D> {
        let mut search = Search::new();
        search.generate(self, &world.scene);
        if search.outcome() != Outcome::OutOfBudget {
            return search.outcome();
        }
        for position in search.generated() {
            match self.evaluate(world, position) {
                Ok(row) => rows.push(row),
                Err(test) => return Outcome::Missing { test: Some(test) },
            }
        }
        let mut best = ranked(rows).map(|row| Spot { position: row.position, score: row.score });
        let mut finalists = Vec::new();
        while finalists.len() < self.definition().pick.count()
            && let Some(spot) = best.next()
        {
            if !finalists.contains(&spot) {
                finalists.push(spot);
            }
        }
        if let Some(&spot) = finalists.get(random_index(&world.scene, finalists.len())) {
            return Outcome::Found(spot);
        }
        let tests = self.0.order.iter().rev().map(|&test| Rejection::Test(test));
        let mut latest_first =
            [Rejection::Claimed].into_iter().chain(tests).chain([Rejection::OffMap]);
        let latest =
            latest_first.find(|&stage| rows.iter().any(|row| row.rejection == Some(stage)));
        Outcome::NotFound(latest.unwrap_or(Rejection::NoCandidates))
    }

    /// An `Err` is the index of a test for which the context lacks something.
    fn evaluate<const D: usize>(
        &self,
        world: &mut World<'_, D>,
        position: Point<D>,
    ) -> Result<Row<D>, usize> {
        let definition = self.definition();
        let mut row = Row { position, results: Vec::new(), score: 0.0, rejection: None };
        if definition.generator.needs_projection() {
            match world.project(position).filter(|&point| is_valid(point)) {
                Some(position) => row.position = position,
                None => return Ok(Row { rejection: Some(Rejection::OffMap), ..row }),
            }
        }
        row.results.resize(definition.tests.len(), TestResult { value: None, score: None });
        for (index, test) in self.ordered_tests(0..definition.tests.len()) {
            let value = world.measure(test.measure(), row.position).map_err(|Missing| index)?;
            let score = test.apply(value);
            row.results[index] =
                TestResult { value: Some(value).filter(|value| !value.is_nan()), score };
            match score {
                Some(score) => row.score += score,
                None => row.rejection = row.rejection.or(Some(Rejection::Test(index))),
            }
        }
        if !world.is_free(row.position, definition.claim_radius) {
            row.rejection = row.rejection.or(Some(Rejection::Claimed));
        }
        Ok(row)
    }
}

/// The valid rows, best first. Equal rows keep their order.
fn ranked<const D: usize>(rows: &[Row<D>]) -> impl Iterator<Item = &Row<D>> {
    let valid = rows.iter().enumerate().filter(|(_, row)| row.rejection.is_none());
    // Scores are not negative, so their bits sort as they do.
    let key = |(index, row): (usize, &Row<D>)| u64::from(!row.score.to_bits()) << 32 | index as u64;
    let mut keys: Vec<u64> = valid.map(key).collect();
    keys.sort_unstable();
    keys.into_iter().map(|key| &rows[key as u32 as usize])
}

impl<const D: usize> Explanation<D> {
    /// The number of candidates that this was the first thing to remove.
    pub fn removed_by(&self, rejection: Rejection) -> usize {
        self.rows.iter().filter(|row| row.rejection == Some(rejection)).count()
    }

    /// The valid candidates, best first.
    pub fn ranked(&self) -> impl Iterator<Item = &Row<D>> {
        ranked(&self.rows)
    }
}

impl<const D: usize> fmt::Display for Explanation<D> {
    /// Prints the outcome, what each test removed, and the scores of the five best candidates.
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}\n{} candidates", self.outcome, self.rows.len())?;
        for (rejection, label) in
            [(Rejection::OffMap, "off the map"), (Rejection::Claimed, "claimed")]
        {
            if let count @ 1.. = self.removed_by(rejection) {
                write!(formatter, ", {count} {label}")?;
            }
        }
        for (index, test) in self.query.definition().tests.iter().enumerate() {
            write!(
                formatter,
                "\ntest {index}: {test} removed {}",
                self.removed_by(Rejection::Test(index))
            )?;
        }
        for row in self.ranked().take(5) {
            let scores: Vec<f32> = row.results.iter().filter_map(|result| result.score).collect();
            let position = row.position.coords.as_slice();
            write!(formatter, "\n{position:.2?} scores {:.3} = {scores:.2?}", row.score)?;
        }
        Ok(())
    }
}
