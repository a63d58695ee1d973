//! How genomes, scores and results are written, for each kind of space and algorithm.

use ai_genetic::{
    Algorithm, Cmaes, Error, Ga, Mixed, Nsga2, Numeric, Reals, Scores, Search, Value,
};
use anyhow::{Result, ensure};
use serde::{Serialize, Serializer};

use crate::arguments::Arguments;

/// A JSON object whose keys keep their order.
struct Object<'a, V>(Vec<(&'a str, V)>);

impl<V: Serialize> Serialize for Object<'_, V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

/// A space whose genomes can be written out.
pub trait Printable: Numeric {
    /// A genome as the program gets it, word by word.
    fn words(&self, genome: &[f64]) -> Vec<String>;

    /// A genome as the result shows it.
    fn json<'a>(&'a self, genome: &'a [f64]) -> impl Serialize;
}

impl Printable for Reals {
    fn words(&self, genome: &[f64]) -> Vec<String> {
        genome.iter().map(f64::to_string).collect()
    }

    fn json<'a>(&'a self, genome: &'a [f64]) -> impl Serialize {
        genome
    }
}

impl Printable for Mixed {
    fn words(&self, genome: &[f64]) -> Vec<String> {
        self.values(genome).map(|(_, value)| value.to_string()).collect()
    }

    fn json<'a>(&'a self, genome: &'a [f64]) -> impl Serialize {
        let json = |value: Value<'_>| match value {
            Value::Real(number) => serde_json::Value::from(number),
            Value::Integer(number) => number.into(),
            Value::Choice(option) => option.into(),
        };
        Object(self.values(genome).map(|(name, value)| (name, json(value))).collect())
    }
}

/// An algorithm that `tune` can run.
pub trait Tunable: Algorithm<Space: Printable> {
    /// The score in an answer, which has the objectives and then the constraints.
    fn score(numbers: &[f64], arguments: &Arguments) -> Self::Score;

    /// The line of JSON that is printed at the end.
    fn report(search: &Search<Self>, _: &Arguments) -> Result<String> {
        #[derive(Serialize)]
        struct Winner<G> {
            genome: G,
            fitness: f64,
            #[serde(skip_serializing_if = "Option::is_none")]
            error: Option<f64>,
        }
        let best = search.best().ok_or(Error::NoScore)?;
        if best.failed > 0 {
            let failed = best.failed;
            eprintln!("warning: {failed} of the winner's trials failed, and are not in its mean");
        }
        let genome = search.algorithm().space().json(best.genome);
        let error = search.settings().noisy.then_some(best.error);
        Ok(serde_json::to_string(&Winner { genome, fitness: best.score, error })?)
    }
}

impl<S: Printable> Tunable for Ga<S> {
    fn score(numbers: &[f64], _: &Arguments) -> f64 {
        numbers[0]
    }
}

impl<S: Printable> Tunable for Cmaes<S> {
    fn score(numbers: &[f64], _: &Arguments) -> f64 {
        numbers[0]
    }
}

impl<S: Printable> Tunable for Nsga2<S> {
    fn score(numbers: &[f64], arguments: &Arguments) -> Scores {
        let (objectives, constraints) = numbers.split_at(arguments.objectives.len());
        constraints
            .iter()
            .fold(Scores::new(objectives), |scores, &value| scores.at_most(value, 0.0))
    }

    fn report(search: &Search<Self>, arguments: &Arguments) -> Result<String> {
        #[derive(Serialize)]
        struct Point<'a, G> {
            genome: G,
            objectives: Object<'a, f64>,
        }
        let names = arguments.objectives.iter().map(|objective| objective.name.as_str());
        let points = search.front().into_iter().map(|solution| Point {
            genome: search.algorithm().space().json(solution.genome),
            objectives: Object(names.clone().zip(solution.objectives).collect()),
        });
        let front = Vec::from_iter(points);
        ensure!(!front.is_empty(), Error::NoScore);
        Ok(serde_json::to_string(&Object(vec![("front", front)]))?)
    }
}
