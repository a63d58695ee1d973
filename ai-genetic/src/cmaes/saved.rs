//! The two layouts of a saved [`Cmaes`].
//!
//! The first has no version tag, and formats such as postcard have no field names either. So the
//! second begins with the same three fields, and marks itself by a `first_step` of 0, which the
//! first cannot have. One more field then holds all the rest.

use std::marker::PhantomData;

use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::attempt::Attempt;
use super::gaussian::Gaussian;
use super::matrix::dot;
use super::{Cmaes, State};
use crate::Numeric;
use crate::cost::Cost;
use crate::exact::{Exact, next_field};

const FIELDS: &[&str] = &[
    "space",
    "start",
    "first_step",
    "population",
    "restarts",
    "attempt",
    "earlier",
    "samples",
    "state",
];

/// The fields of both layouts.
#[derive(Deserialize)]
struct Fields<S> {
    space: S,
    start: Option<Vec<f64>>,
    first_step: f64,
    population: Option<u32>,
    #[serde(default)]
    restarts: u32,
    attempt: Option<OldAttempt>,
    earlier: Option<(Cost, Vec<f64>)>,
    #[serde(default)]
    samples: Vec<OldSample>,
    state: Option<State>,
}

#[derive(Deserialize)]
#[serde(rename = "Attempt")]
struct OldAttempt {
    gaussian: OldGaussian,
    /// As a genome.
    average: Vec<f64>,
    leader: Option<Vec<f64>>,
    level: Cost,
    best: Cost,
    idle: u32,
    flat: u32,
}

#[derive(Deserialize)]
#[serde(rename = "Gaussian")]
struct OldGaussian {
    mean: Vec<f64>,
    step: f64,
    /// The lower triangle, row by row.
    covariance: Vec<Vec<f64>>,
    step_path: Vec<f64>,
    /// After the covariance shaped it.
    shape_path: Vec<f64>,
    updates: u32,
}

#[derive(Deserialize)]
#[serde(rename = "Sample")]
struct OldSample {
    normal: Vec<f64>,
    shaped: Vec<f64>,
}

impl OldGaussian {
    /// The same distribution. Its samples were shaped by the covariance's Cholesky factor, so that
    /// becomes the square root.
    fn migrate(self, samples: &[OldSample]) -> Option<Gaussian> {
        let genes = self.mean.len();
        let triangular = self.covariance.iter().map(Vec::len).eq(1..=genes);
        if !triangular || self.shape_path.len() != genes {
            return None;
        }
        let mut gaussian = Gaussian::new(self.mean, self.step, false);
        let mut path = Vec::new();
        for (index, covariances) in self.covariance.iter().enumerate() {
            let (above, rest) = gaussian.root.split_at_mut(index * genes);
            let row = &mut rest[..=index];
            for (column, other) in above.chunks_exact(genes).enumerate() {
                let known = dot(&row[..column], &other[..column]);
                row[column] = (covariances[column] - known) / other[column];
            }
            // Rounding can leave a very thin distribution with no width at all.
            let own = covariances[index] - dot(&row[..index], &row[..index]);
            row[index] = own.max(1e-15 * covariances[index]).sqrt();
            path.push((self.shape_path[index] - dot(&row[..index], &path)) / row[index]);
            gaussian.lengths[index] = covariances[index].sqrt();
        }
        gaussian.paths = [self.step_path, path];
        gaussian.updates = self.updates;
        gaussian.normals.extend(samples.iter().flat_map(|sample| &sample.normal));
        gaussian.shaped.extend(samples.iter().flat_map(|sample| &sample.shaped));
        Some(gaussian)
    }
}

impl OldAttempt {
    fn migrate(self, space: &impl Numeric, samples: &[OldSample]) -> Option<Attempt> {
        let Self { gaussian, average, leader, level, best, idle, flat } = self;
        let gaussian = gaussian.migrate(samples)?;
        let average =
            space.domains().zip(average).map(|(domain, gene)| domain.normalise(gene)).collect();
        Some(Attempt {
            gaussian,
            choices: Vec::new(),
            nudges: Vec::new(),
            average,
            leader,
            level,
            best,
            idle,
            flat,
        })
    }
}

impl<S: Numeric> Fields<S> {
    fn into_cmaes<E: Error>(self) -> Result<Cmaes<S>, E> {
        let Self { space, start, first_step, population, restarts, earlier, .. } = self;
        if let Some(state) = self.state {
            return Ok(Cmaes { space, start, state });
        }
        let unfit = || E::custom("distribution: does not fit the space");
        let attempt = self.attempt.map(|old| old.migrate(&space, &self.samples).ok_or_else(unfit));
        let state = State {
            first_step,
            population,
            restarts,
            doublings: restarts,
            attempt: attempt.transpose()?,
            earlier,
            ..State::default()
        };
        Ok(Cmaes { space, start, state })
    }
}

struct Layouts<S>(PhantomData<S>);

impl<'de, S: Numeric + Deserialize<'de>> Visitor<'de> for Layouts<S> {
    type Value = Cmaes<S>;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("struct Cmaes")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Cmaes<S>, A::Error> {
        Fields::deserialize(MapAccessDeserializer::new(map))?.into_cmaes()
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Cmaes<S>, A::Error> {
        let space = next_field(&mut seq)?;
        let start = next_field(&mut seq)?;
        let first_step: f64 = next_field(&mut seq)?;
        if first_step == 0.0 {
            let state: Option<State> = next_field(&mut seq)?;
            return Ok(Cmaes { space, start, state: state.unwrap_or_default() });
        }
        let fields = Fields {
            space,
            start,
            first_step,
            population: next_field(&mut seq)?,
            restarts: next_field(&mut seq)?,
            attempt: next_field(&mut seq)?,
            earlier: next_field(&mut seq)?,
            samples: next_field(&mut seq)?,
            state: None,
        };
        fields.into_cmaes()
    }
}

impl<'de, S: Numeric + Deserialize<'de>> Deserialize<'de> for Cmaes<S> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        crate::exact::deserialize_struct(deserializer, "Cmaes", FIELDS, Layouts(PhantomData))
    }
}

impl<S: Serialize> Serialize for Cmaes<S> {
    fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
        let mut fields = serializer.serialize_struct("Cmaes", 4)?;
        fields.serialize_field("space", &self.space)?;
        fields.serialize_field("start", &Exact(&self.start))?;
        fields.serialize_field("first_step", &Exact(&0.0))?;
        fields.serialize_field("state", &Exact(&Some(&self.state)))?;
        fields.end()
    }
}
