//! Ids that put entities in an order which does not depend on how Bevy stores them.

use std::collections::BTreeMap;

use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;

/// Automatic ids start above every id that a game can choose, so the two kinds never collide.
const FIRST_AUTOMATIC: u64 = 1 << 32;
const UNASSIGNED: u64 = u64::MAX;

/// An entity's place in the order in which agents are added and updated, and its identity in a
/// [`Snapshot`](crate::Snapshot) or a save.
///
/// The order of a query changes when an unrelated component is inserted, and an `Entity` depends on
/// everything else that has been spawned. So every component of this crate requires a `StableId`,
/// and by default entities are numbered as they are spawned. If peers can spawn the same units in a
/// different order, give each unit its network id with [`new`](Self::new).
///
/// An entity that is given an id which is in use, as a clone is, gets a new one. To change an id,
/// insert the component again; the entity's agents then start afresh.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[component(on_insert = assign, on_discard = release)]
pub struct StableId(u64);

impl StableId {
    /// An id that the game has chosen.
    pub fn new(number: u32) -> Self {
        Self(number.into())
    }

    /// The id as a number, such as for seeding a generator of your own.
    pub fn to_bits(self) -> u64 {
        self.0
    }
}

/// A placeholder, which is replaced by the next automatic id when it is inserted.
impl Default for StableId {
    fn default() -> Self {
        Self(UNASSIGNED)
    }
}

/// The counter of automatic [`StableId`]s. Keep it in a save, so that entities which are spawned
/// after loading get the same ids.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct NextStableId(u64);

impl Default for NextStableId {
    fn default() -> Self {
        Self(FIRST_AUTOMATIC)
    }
}

/// The entity that has each id. The hooks keep it up to date.
#[derive(Resource, Debug, Default)]
pub(crate) struct Owners(pub BTreeMap<StableId, Entity>);

fn assign(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let Some(&wanted) = world.get::<StableId>(entity) else { return };
    let (Some(owners), Some(&NextStableId(next))) =
        (world.get_resource::<Owners>(), world.get_resource::<NextStableId>())
    else {
        // A hook cannot insert resources, so the first entities are numbered by a command.
        world.commands().queue(move |world: &mut World| {
            world.init_resource::<Owners>();
            world.init_resource::<NextStableId>();
            if let Ok(mut entity) = world.get_entity_mut(entity) {
                entity.insert(wanted);
            }
        });
        return;
    };

    let mut id = wanted;
    let mut candidate = next;
    while id.0 == UNASSIGNED || owners.0.contains_key(&id) {
        id = StableId(candidate);
        candidate = candidate.wrapping_add(1);
    }
    if id != wanted && wanted.0 < FIRST_AUTOMATIC {
        log::warn!("{wanted:?} is in use, so entity {entity} gets {id:?}");
    }
    world.resource_mut::<NextStableId>().0 = candidate.max(id.0 + 1);
    world.resource_mut::<Owners>().0.insert(id, entity);
    if let Some(mut stored) = world.get_mut::<StableId>(entity) {
        *stored = id;
    }
}

fn release(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let Some(&id) = world.get::<StableId>(entity) else { return };
    if let Some(mut owners) = world.get_resource_mut::<Owners>()
        && owners.0.get(&id) == Some(&entity)
    {
        owners.0.remove(&id);
    }
}
