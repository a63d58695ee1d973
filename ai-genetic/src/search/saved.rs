//! The save format of a search. It stores no random generator, because each generation's is derived
//! from the seed.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::state::State;
use super::validation::Validation;
use crate::algorithm::Run;
use crate::error::require;
use crate::exact::Exact;
use crate::{Algorithm, Error, GenomeOf, HallOfFame, Search, Space};

/// The variant's name is the format's version.
#[derive(Serialize, Deserialize)]
#[serde(bound(deserialize = "T: Deserialize<'de>, V: Deserialize<'de>"))]
enum Saved<T, V> {
    V1(T),
    /// The same fields, with each `f64` as a string in human-readable formats.
    V2(T),
    /// The same again, and the round of validation if one is under way.
    V3(T, #[serde(deserialize_with = "crate::exact::deserialize")] V),
}

impl<A: Algorithm + Serialize> Serialize for Search<A>
where
    GenomeOf<A>: Serialize,
{
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Saved::V3(&self.0, Exact(&self.0.validation)).serialize(serializer)
    }
}

impl<'de, A: Algorithm + Deserialize<'de>> Deserialize<'de> for Search<A>
where
    GenomeOf<A>: Deserialize<'de>,
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let state = match Saved::<State<A, _>, Option<Validation<_>>>::deserialize(deserializer)? {
            Saved::V1(state) | Saved::V2(state) => state,
            Saved::V3(mut state, validation) => {
                state.validation = validation;
                state
            }
        };
        check(&state).map(|()| Self(state)).map_err(serde::de::Error::custom)
    }
}

fn check<A: Algorithm>(state: &State<A, GenomeOf<A>>) -> Result<(), Error> {
    let State { algorithm, settings, generation, batch, round, final_trials, .. } = state;
    settings.check()?;
    algorithm.space().check()?;
    algorithm.check(Some(batch.len()), Run { settings, generation: *generation })?;
    if let Some(hall) = &state.hall {
        hall.check()?;
    }

    let mut genomes = batch
        .iter()
        .chain(state.best.iter().map(|best| &best.0))
        .chain(final_trials.iter().flat_map(|final_trials| &final_trials.finalists))
        .chain(state.validation.iter().flat_map(|validation| &validation.genomes))
        .chain(state.hall.iter().flat_map(HallOfFame::genomes));
    require(
        genomes.all(|genome| algorithm.space().contains(genome)),
        "genome",
        "is outside the space",
    )?;

    let counts = [*generation, state.evaluations, state.ids, state.idle];
    let is_valid = counts.iter().all(|&count| count < 1 << 62)
        && state.evaluations <= settings.stop.evaluations
        && round.is_consistent(state.ids)
        && round.scores.len() == batch.len()
        && round.told < batch.len()
        && state.noted <= round.next
        && (state.stopped.is_some() || round.told < round.open);
    require(is_valid, "generation", "its counts do not agree")?;

    let is_valid =
        state.validation.as_ref().is_none_or(|Validation { genomes, round, later, .. }| {
            let waiting = round.open.saturating_sub(round.told).saturating_add(later.unwrap_or(0));
            state.stopped.is_some()
                && final_trials.is_none()
                && !genomes.is_empty()
                && round.is_consistent(state.ids)
                && round.open == round.scores.len()
                && round.told < round.open
                && waiting as u64 <= settings.stop.evaluations - state.evaluations
        });
    require(is_valid, "validation", "its counts do not agree")?;

    let is_valid = final_trials.as_ref().is_none_or(|final_trials| {
        let round = &final_trials.round;
        let finalists = final_trials.finalists.len();
        state.stopped.is_some()
            && round.is_consistent(state.ids)
            && round.open == round.scores.len()
            && (finalists == 1 || finalists == 2 && round.told < round.open)
    });
    require(is_valid, "winner's trials", "their counts do not agree")
}
