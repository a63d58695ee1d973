//! The inputs and results of multi-objective optimisation.

/// The result of a multi-objective evaluation: the objective values, and the total constraint
/// violation.
///
/// ```
/// let minutes = 14.0;
/// let scores = ai_genetic::Scores::new([0.55, 0.8]).at_most(minutes, 12.0);
/// assert_eq!(scores.violation, 2.0);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Scores {
    /// One value for each objective, in the order given to [`Nsga2::new`](crate::Nsga2::new). If
    /// any is NaN or infinite, the evaluation has failed.
    #[cfg_attr(feature = "serde", serde(with = "crate::exact"))]
    pub objectives: Vec<f64>,
    /// The total constraint violation, or 0 if the candidate is feasible. Scale the constraints so
    /// that their violations are comparable. NaN is a failed evaluation.
    #[cfg_attr(feature = "serde", serde(with = "crate::exact"))]
    pub violation: f64,
}

impl Scores {
    /// The scores of a feasible candidate.
    pub fn new(objectives: impl Into<Vec<f64>>) -> Self {
        Self { objectives: objectives.into(), violation: 0.0 }
    }

    /// Adds the constraint that `value` is at most `limit`.
    pub fn at_most(mut self, value: f64, limit: f64) -> Self {
        // Written so that a NaN reaches the total.
        self.violation += if value <= limit { 0.0 } else { value - limit };
        self
    }

    /// Adds the constraint that `value` is at least `limit`.
    pub fn at_least(self, value: f64, limit: f64) -> Self {
        self.at_most(limit, value)
    }
}

impl<const N: usize> From<[f64; N]> for Scores {
    fn from(objectives: [f64; N]) -> Self {
        Self::new(objectives)
    }
}

/// One point of a Pareto front.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(
    feature = "serde",
    serde(bound(serialize = "G: serde::Serialize", deserialize = "G: serde::Deserialize<'de>"))
)]
pub struct Solution<G> {
    /// The genome.
    #[cfg_attr(feature = "serde", serde(with = "crate::exact"))]
    pub genome: G,
    /// The mean of its trials in each objective.
    #[cfg_attr(feature = "serde", serde(with = "crate::exact"))]
    pub objectives: Vec<f64>,
    /// The number of trials in the means.
    pub trials: u32,
}
