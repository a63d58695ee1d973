//! A navigator as it is saved, with its searches and floods under way.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::traveller::{MAX_CORNERS, Traveller};
use super::work::Audit;
use super::{Field, MAX_AGENTS, MAX_FIELDS, Navigator, NavigatorSettings};
use crate::{Error, Grid, Queue};

/// The variant's name is the format's version.
#[derive(Serialize, Deserialize)]
enum Saved<T, Q, F> {
    V1 { settings: NavigatorSettings, travellers: T, queue: Q, fields: F, clock: u32, audit: Audit },
}

impl Serialize for Navigator {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let &Self { settings, ref travellers, ref queue, ref fields, clock, audit, .. } = self;
        Saved::V1 { settings, travellers, queue, fields, clock, audit }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Navigator {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        load(Saved::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}

fn load(saved: Saved<Vec<Traveller>, Queue<Grid>, Vec<Field>>) -> Result<Navigator, Error> {
    let Saved::V1 { settings, travellers, queue, mut fields, clock, audit } = saved;
    let damaged = || Error::Save("the navigator contradicts itself".into());
    settings.validate()?;
    let counts = settings.spare_fields.into()..=MAX_FIELDS;
    if travellers.len() > MAX_AGENTS || !counts.contains(&fields.len()) {
        return Err(damaged());
    }
    for (agent, traveller) in (0..).zip(&travellers) {
        let Traveller { asked, corners, within, field, .. } = traveller;
        if *asked != queue.is_waiting(agent) || corners.len() > MAX_CORNERS || within.is_nan() {
            return Err(damaged());
        }
        if let Some(field) = *field {
            fields.get_mut(usize::from(field)).ok_or_else(damaged)?.followers += 1;
        }
    }
    Ok(Navigator { settings, travellers, queue, fields, clock, audit, roomy: false })
}
