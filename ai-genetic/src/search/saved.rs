//! A search can be saved between any two scores. It holds no generator: each generation's is made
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
    let State { algorithm, settings, generation, batch, sheet, verdict, .. } = state;
    settings.check()?;
    algorithm.space().check()?;
    algorithm.check(Some(batch.len()), Run { settings, generation: *generation })?;
    state.hall.iter().try_for_each(HallOfFame::check)?;

    let mut genomes = batch
        .iter()
        .chain(state.best.iter().map(|best| &best.0))
        .chain(verdict.iter().flat_map(|verdict| &verdict.contenders))
        .chain(state.validation.iter().flat_map(|validation| &validation.genomes))
        .chain(state.hall.iter().flat_map(HallOfFame::genomes));
    require(
        genomes.all(|genome| algorithm.space().contains(genome)),
        "genome",
        "is outside the space",
    )?;

    let counts = [*generation, state.evaluations, state.ids, state.idle];
    let sound = counts.iter().all(|&count| count < 1 << 62)
        && state.evaluations <= settings.stop.evaluations
        && sheet.is_sound(state.ids)
        && sheet.marks.len() == batch.len()
        && sheet.told < batch.len()
        && state.noted <= sheet.next
        && (state.stopped.is_some() || sheet.told < sheet.open);
    require(sound, "generation", "its counts do not agree")?;

    let sound =
        state.validation.as_ref().is_none_or(|Validation { genomes, sheet, later, .. }| {
            let waiting = sheet.open.saturating_sub(sheet.told).saturating_add(later.unwrap_or(0));
            state.stopped.is_some()
                && verdict.is_none()
                && !genomes.is_empty()
                && sheet.is_sound(state.ids)
                && sheet.open == sheet.marks.len()
                && sheet.told < sheet.open
                && waiting as u64 <= settings.stop.evaluations - state.evaluations
        });
    require(sound, "validation", "its counts do not agree")?;

    let sound = verdict.as_ref().is_none_or(|verdict| {
        let (sheet, contenders) = (&verdict.sheet, verdict.contenders.len());
        state.stopped.is_some()
            && sheet.is_sound(state.ids)
            && sheet.open == sheet.marks.len()
            && (contenders == 1 || contenders == 2 && sheet.told < sheet.open)
    });
    require(sound, "winner's trials", "their counts do not agree")
}
