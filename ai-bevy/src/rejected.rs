//! Reports of component values that cannot be used.

use std::fmt::Display;

use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;

/// An entity has a value that cannot be used, such as a negative radius or a NaN translation. It is
/// also logged as a warning.
///
/// A new agent is not added, and an existing agent keeps its last valid value. The value is tried
/// again on every tick, and reported once.
#[derive(Message, Clone, Debug, PartialEq, Eq)]
pub struct Rejected {
    /// The entity that has the value.
    pub entity: Entity,
    /// The value, and what it must be.
    pub cause: String,
}

/// Writes [`Rejected`] for an entity, unless the same system rejected that entity on the last tick.
#[derive(SystemParam)]
pub(crate) struct Rejections<'w, 's> {
    messages: MessageWriter<'w, Rejected>,
    last_tick: Local<'s, EntityHashSet>,
    this_tick: Local<'s, EntityHashSet>,
}

impl Rejections<'_, '_> {
    pub fn begin_tick(&mut self) {
        std::mem::swap(&mut *self.last_tick, &mut *self.this_tick);
        self.this_tick.clear();
    }

    /// The value of `result`, or else `None` and a report.
    pub fn check<T>(&mut self, entity: Entity, result: Result<T, impl Display>) -> Option<T> {
        result.map_err(|error| self.report(entity, &error)).ok()
    }

    #[cold]
    fn report(&mut self, entity: Entity, error: &dyn Display) {
        if self.this_tick.insert(entity) && !self.last_tick.contains(&entity) {
            log::warn!("entity {entity}: {error}");
            self.messages.write(Rejected { entity, cause: error.to_string() });
        }
    }
}
