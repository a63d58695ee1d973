//! Position queries: choosing where to stand by generating candidate points and testing them.
//!
//! A [`Query`] has a [`Generator`], filters that remove candidates, and scores that rank the rest. It
//! is the idea of Unreal's Environment Query System, and of Matthew Jack, "Tactical Position
//! Selection" (Game AI Pro, 2013). A [`Context`] supplies the positions that the query refers to, and
//! your closures for line of sight, path cost and influence.
//!
//! The cheap tests run on every candidate. Ray casts and path searches then run best first: only the
//! candidate with the highest possible score is tested further, until one has passed everything and no
//! other can beat it. The answer is the same as if every test had run on every candidate.
//!
//! ```
//! use ai_tactics::query::{Context, Query, Search};
//! use ai_tactics::{Claims, Grid};
//!
//! let grid = Grid::from_fn(30, 30, |x, y| x != 10 || !(8..12).contains(&y))?; // a short wall
//! let enemy = [20.5, 10.0];
//! let cover = Query::cover(8.0, 0.0)?;
//! let mut claims = Claims::new();
//! let mut context = Context::new([12.5, 13.5])
//!     .target(enemy)
//!     .places(&grid)
//!     .line_of_sight(|from, to| grid.line_of_sight(from, to))
//!     .claims(&mut claims, 7u64);
//!
//! let spot = Search::new().run(&cover, &mut context).found().unwrap();
//! assert!(!grid.line_of_sight(enemy, spot.position));
//! assert_eq!(claims.get(7u64), Some(spot.position));
//! # Ok::<(), ai_tactics::Error>(())
//! ```

mod context;
mod definition;
mod explain;
mod generate;
mod presets;
mod search;

use std::sync::Arc;

pub use self::context::Context;
pub use self::definition::{Anchor, Definition, Generator, Measure, Pick, Test};
pub use self::explain::{Explanation, Row, TestResult};
pub use self::search::{Outcome, Rejection, Search, Spot};
use crate::Error;
use crate::saved::versioned;

/// The largest number of candidates that a grid, ring or cone generator can make.
pub const MAX_GENERATED: usize = 1 << 18;
/// The largest number of tests in a query.
pub const MAX_TESTS: usize = 64;

/// A validated [`Definition`]. It is immutable, cheap to clone, and shared by any number of agents.
///
/// For a hot reload, replace the value. A [`Search`] in progress finishes with the old one.
#[derive(Clone, Debug, PartialEq)]
#[doc(alias = "EQS")]
pub struct Query(Arc<Compiled>);

#[derive(Debug, PartialEq)]
struct Compiled {
    definition: Definition,
    /// The indices of the tests, cheapest first.
    order: Vec<usize>,
    /// How many of `order` are cheap enough to run on every candidate.
    cheap: usize,
}

impl Query {
    /// Validates a definition.
    ///
    /// # Errors
    ///
    /// [`Error::Number`] or [`Error::Invalid`] for a value out of range, and [`Error::Limit`] past
    /// [`MAX_TESTS`] or [`MAX_GENERATED`].
    pub fn new(definition: Definition) -> Result<Self, Error> {
        definition.validate()?;
        let cost = |index: usize| definition.tests[index].measure().cost();
        let mut order = Vec::new();
        for class in 0..=Measure::HIGHEST_COST {
            // Within a class the filters come first, since they can save the scores.
            for is_score in [false, true] {
                let matches = |&index: &usize| {
                    cost(index) == class && definition.tests[index].is_score() == is_score
                };
                order.extend((0..definition.tests.len()).filter(matches));
            }
        }
        let cheap =
            order.iter().filter(|&&index| cost(index) <= Measure::HIGHEST_CHEAP_COST).count();
        Ok(Self(Arc::new(Compiled { definition, order, cheap })))
    }

    /// Reads a query from RON. `file` is used in errors.
    ///
    /// ```
    /// let query = ai_tactics::query::Query::from_ron("sniper.ron", r#"Query(
    ///     generator: Ring(around: Target, radius: 12, count: 24),
    ///     tests: [
    ///         Require(LineOfSight(from: Target, height: 1.6)),
    ///         AtMost(Influence("threat"), 0.5),
    ///         Score(measure: PathCost(Agent), worst: 40, best: 0, weight: 2),
    ///     ],
    ///     pick: RandomOfBest(3),
    ///     claim_radius: 2,
    /// )"#)?;
    /// assert_eq!(query.definition().tests.len(), 3);
    /// # Ok::<(), ai_tactics::ParseError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// A [`ParseError`](crate::ParseError) for bad syntax, an unknown name, a file over 1 MiB, and
    /// everything that [`new`](Self::new) refuses.
    #[cfg(feature = "ron")]
    pub fn from_ron(file: &str, text: &str) -> Result<Self, crate::ParseError> {
        Self::new(crate::text::read(file, text)?)
            .map_err(|error| crate::text::locate(file, text, &error))
    }

    /// The text that [`from_ron`](Self::from_ron) reads back as this query.
    #[cfg(feature = "ron")]
    pub fn to_ron(&self) -> String {
        crate::text::write(self.definition())
    }

    /// The definition. Clone and change it to make a variant of the query.
    pub fn definition(&self) -> &Definition {
        &self.0.definition
    }

    /// The tests in the order that they run, each with its index in the definition.
    fn ordered_tests(
        &self,
        stages: std::ops::Range<usize>,
    ) -> impl Iterator<Item = (usize, &Test)> {
        self.0.order[stages].iter().map(|&index| (index, &self.0.definition.tests[index]))
    }

    #[cfg(feature = "serde")]
    fn save(&self) -> &Definition {
        self.definition()
    }

    #[cfg(feature = "serde")]
    fn load(definition: Definition) -> Result<Self, Error> {
        Self::new(definition)
    }
}

versioned!(Query);
