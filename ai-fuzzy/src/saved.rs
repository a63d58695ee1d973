//! Saves hold an engine as its FLL text, and values by the names of their variables.

use std::collections::BTreeMap;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::formats::write_fll;
use crate::formula::{Dialect, Formula};
use crate::{Activation, Batch, Engine, Evaluator, Model, Set, Shape};

/// The variant's name is the format's version.
#[derive(Serialize, Deserialize)]
enum SavedEngine {
    V1(String),
    /// Written only for an engine that [needs it](needs_version_2).
    V2(String),
}

/// Whether the model has something that version 1 lacks, or a function with `~` or `!`, which bind
/// differently there.
fn needs_version_2(model: &Model) -> bool {
    let is_new = |set: &Set| match &set.shape {
        Shape::Arc(..) | Shape::SemiEllipse(..) | Shape::Type2(_) | Shape::Parametric(..) => true,
        Shape::Function(text) => text.contains(['~', '!']),
        _ => false,
    };
    let is_formula = |set: &Set| matches!(set.shape, Shape::Function(_) | Shape::Linear(_));
    model.variables().any(|variable| variable.initial.is_some() || variable.sets.iter().any(is_new))
        || model.blocks.iter().any(|block| block.activation != Activation::General)
        || (model.outputs.iter()).any(|output| {
            !output.defuzzifier.is_weighted() && output.variable.sets.iter().any(is_formula)
        })
}

/// Respells the functions of an engine that was read from version 1, so that they keep their values.
fn migrate(engine: Engine) -> Result<Engine, crate::Error> {
    let old = engine.model();
    if !needs_version_2(old) {
        return Ok(engine);
    }
    let mut model = old.clone();
    let inputs = model.inputs.iter_mut().map(|input| (input, true));
    for (variable, is_input) in
        inputs.chain(model.outputs.iter_mut().map(|o| (&mut o.variable, false)))
    {
        for set in &mut variable.sets {
            if let Shape::Function(text) = &mut set.shape
                && let Ok(formula) = Formula::parse(text, old, is_input, Dialect::Version1)
            {
                *text = formula.text(old, "-");
            }
        }
    }
    model.build()
}

#[derive(Serialize, Deserialize)]
enum SavedValues {
    /// A value is kept as its bits, because text formats have no infinity.
    V1 { engine: Engine, values: BTreeMap<String, Vec<Option<u32>>> },
}

impl Serialize for Engine {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let version = if needs_version_2(self.model()) { SavedEngine::V2 } else { SavedEngine::V1 };
        // The resolution means nothing here, but version 1 has this one.
        version(write_fll(self.model(), |_| 1000)).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Engine {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let read = |text: &str| Self::from_fll("the saved engine", text).map_err(D::Error::custom);
        let engine = match SavedEngine::deserialize(deserializer)? {
            SavedEngine::V1(text) => migrate(read(&text)?).map_err(D::Error::custom),
            SavedEngine::V2(text) => read(&text),
        }?;
        // Notes are about lines of a file that a person wrote.
        if engine.notes().is_empty() {
            Ok(engine)
        } else {
            engine.model().clone().build().map_err(D::Error::custom)
        }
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
        let mut batch = engine.batch(agents).map_err(D::Error::custom)?;
        let mut inputs = engine.inputs();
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
