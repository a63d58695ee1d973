//! Reports as they are saved: with tasks and guards by name, so that their enums can be rearranged.

use serde::{Deserialize, Serialize};

use super::{Outcome, Report};
use crate::Name;
use crate::name::ByName;

/// Serde for a field that holds a [`Name`].
pub(super) mod by_name {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{ByName, Name};

    pub fn serialize<N: Name, S: Serializer>(name: &N, serializer: S) -> Result<S::Ok, S::Error> {
        ByName(*name).serialize(serializer)
    }

    pub fn deserialize<'de, N: Name, D: Deserializer<'de>>(from: D) -> Result<N, D::Error> {
        ByName::deserialize(from).map(|name| name.0)
    }
}

/// The variant's name is the format's version.
#[derive(Serialize, Deserialize)]
#[serde(bound(
    serialize = "K: Name, G: Name, T: Serialize",
    deserialize = "K: Name, G: Name, T: Deserialize<'de>"
))]
enum SavedReport<K, G, T> {
    V1 { task: ByName<K>, target: T, outcome: Outcome<K, G> },
}

impl<K: Name, G: Name, T: Serialize> Serialize for Report<K, G, T> {
    fn serialize<W: serde::Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
        SavedReport::V1 { task: ByName(self.task), target: &self.target, outcome: self.outcome }
            .serialize(serializer)
    }
}

impl<'de, K: Name, G: Name, T: Deserialize<'de>> Deserialize<'de> for Report<K, G, T> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let SavedReport::V1 { task, target, outcome } = SavedReport::deserialize(deserializer)?;
        Ok(Self { task: task.0, target, outcome })
    }
}
