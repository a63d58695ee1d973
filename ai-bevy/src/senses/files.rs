//! Senses and position queries as assets.

use ai_tactics::perception::Senses;
use bevy_app::{App, FixedUpdate};
use bevy_asset::{Assets, Handle};
use bevy_ecs::prelude::*;

use super::Perceiver;
use crate::rules::{RuleError, RuleFile, Rules};
use crate::{AiSystems, SnapshotApp};

/// A query for cover, a flank or a place to search, under a name that does not clash with Bevy's
/// `Query`. Add `RulesPlugin::<PositionQuery>`, load a file, and run it as [`ai_tactics::query`] shows.
pub type PositionQuery = ai_tactics::query::Query;

impl RuleFile for PositionQuery {
    fn read(file: &str, text: &str, _: &[(&str, &str)]) -> Result<Self, RuleError> {
        Ok(Self::from_ron(file, text)?)
    }
}

/// Keeps a [`Perceiver`]'s senses equal to those of a file. It needs `RulesPlugin::<Senses>`.
///
/// If the entity has no `Perceiver`, it gets one that is blind until the file has been loaded.
#[derive(Component, Clone, Debug)]
#[require(Perceiver::new(0.0))]
pub struct SensesFile(pub Handle<Rules<Senses>>);

impl RuleFile for Senses {
    fn read(file: &str, text: &str, _: &[(&str, &str)]) -> Result<Self, RuleError> {
        Ok(Self::from_ron(file, text)?)
    }

    fn build(app: &mut App) {
        app.add_systems(FixedUpdate, update_senses.in_set(AiSystems::Prepare))
            .snapshot_component::<SensesFile>();
    }
}

fn update_senses(
    assets: Res<Assets<Rules<Senses>>>,
    mut perceivers: Query<(&SensesFile, &mut Perceiver)>,
) {
    for (file, perceiver) in &mut perceivers {
        if let Some(senses) = assets.get(&file.0) {
            perceiver.map_unchanged(|perceiver| &mut perceiver.senses).set_if_neq(**senses);
        }
    }
}
