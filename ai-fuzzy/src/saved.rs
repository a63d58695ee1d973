//! Saves hold an engine as its FLL text, and values by the names of their variables.

use std::collections::BTreeMap;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Batch, Engine, Evaluator};

/// The variant's name is the format's version.
#[derive(Serialize, Deserialize)]
enum SavedEngine {
    V1(String),
}

#[derive(Serialize, Deserialize)]
enum SavedValues {
    /// A value is kept as its bits, because text formats have no infinity.
    V1 { engine: Engine, values: BTreeMap<String, Vec<Option<u32>>> },
}

impl Serialize for Engine {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        SavedEngine::V1(self.to_fll()).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Engine {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let SavedEngine::V1(text) = SavedEngine::deserialize(deserializer)?;
        Self::from_fll("the saved engine", &text).map_err(D::Error::custom)
    }
}

fn save<C: IntoIterator<Item = f32>>(
    engine: &Engine,
    columns: impl Iterator<Item = C>,
) -> SavedValues {
    let bits = |column: C| {
        column.into_iter().map(|value| (!value.is_nan()).then(|| value.to_bits())).collect()
    };
    SavedValues::V1 {
        engine: engine.clone(),
        values: engine.model().names().map(String::from).zip(columns.map(bits)).collect(),
    }
}

impl Serialize for Batch {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        save(&self.engine, self.columns.iter().map(|column| column.iter().copied()))
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Batch {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let SavedValues::V1 { engine, values } = SavedValues::deserialize(deserializer)?;
        let agents = values.values().next().map_or(0, Vec::len);
        let (mut batch, mut inputs) =
            (engine.batch(agents).map_err(D::Error::custom)?, engine.inputs());
        for (slot, name) in engine.model().names().enumerate() {
            let column = values.get(name).filter(|column| column.len() == agents);
            let column = column
                .ok_or_else(|| D::Error::custom(format!("values of `{name}` are missing")))?;
            let column: Vec<f32> =
                column.iter().map(|bits| bits.map_or(f32::NAN, f32::from_bits)).collect();
            match inputs.next() {
                Some(input) => batch.set_all(input, &column).map_err(D::Error::custom)?,
                None => batch.columns[slot] = column,
            }
        }
        Ok(batch)
    }
}

/// An evaluator is saved as a batch of one.
impl Serialize for Evaluator {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        save(&self.engine, self.kernel.slots.iter().map(|&[value]| [value as f32]))
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Evaluator {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Batch::deserialize(deserializer)?.evaluator(0).map_err(D::Error::custom)
    }
}
