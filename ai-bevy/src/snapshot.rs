//! Snapshots of every agent, for rollback, rewind and quick restarts.

use std::any::TypeId;
use std::fmt;
use std::sync::Arc;

use bevy_app::App;
use bevy_ecs::component::Mutable;
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;

use crate::StableId;
use crate::stable_id::Owners;

/// The AI at one moment: this crate's resources, and the entities that have a [`StableId`], with
/// their `Transform`, their parent and this crate's components. Maps, paths and rules are shared
/// and not copied. [`SnapshotApp`] adds the game's own types.
///
/// Take and restore snapshots between ticks. Messages are not included, so read those that affect
/// the game in the tick in which they are written.
///
/// ```
/// use ai_bevy::{AiPlugin, Snapshot, SnapshotApp, StableId};
/// use bevy_app::App;
/// use bevy_ecs::prelude::*;
///
/// #[derive(Component, Clone)]
/// struct Health(u32);
///
/// let mut app = App::new();
/// app.add_plugins(AiPlugin::xy()).snapshot_component::<Health>();
/// let world = app.world_mut();
/// let guard = world.spawn((StableId::default(), Health(3))).id();
///
/// let snapshot = Snapshot::take(world);
/// world.despawn(guard);
/// let respawned = snapshot.restore(world);
/// assert_eq!(world.get::<Health>(respawned[&guard]).unwrap().0, 3);
/// ```
#[derive(Clone)]
#[doc(alias = "rollback")]
pub struct Snapshot {
    /// Sorted by id.
    records: Arc<[Record]>,
    parts: Arc<[Box<dyn Part>]>,
}

#[derive(Clone, Copy)]
struct Record {
    id: StableId,
    entity: Entity,
    parent: Option<Entity>,
}

impl Snapshot {
    /// Copies the AI's state out of a world.
    pub fn take(world: &World) -> Self {
        let record = |(id, entity)| {
            let parent = world.get::<ChildOf>(entity).map(ChildOf::parent);
            Record { id, entity, parent }
        };
        let records: Arc<[Record]> = owners(world).map(record).collect();
        let types = world.get_resource::<SnapshotTypes>().map_or(&[][..], |types| &types.0);
        let parts = types.iter().map(|(_, take)| take(world, &records)).collect();
        Self { records, parts }
    }

    /// Returns a world to this snapshot. From there, the same inputs give the same results.
    ///
    /// Entities with a [`StableId`] that were spawned since are despawned. Those that were despawned
    /// are spawned again, with only the components that the snapshot holds and a new `Entity`. The
    /// result maps each such old `Entity` to its new one. References in restored components and
    /// resources are updated if their fields are marked `#[entities]`, as this crate's are.
    pub fn restore(&self, world: &mut World) -> EntityHashMap<Entity> {
        let mut replaced = EntityHashMap::default();
        let mut entities = Vec::with_capacity(self.records.len());
        for record in self.records.iter() {
            let owners = world.get_resource::<Owners>();
            let owner = owners.and_then(|owners| owners.0.get(&record.id).copied());
            let entity = owner.unwrap_or_else(|| world.spawn(record.id).id());
            if entity != record.entity {
                replaced.insert(record.entity, entity);
            }
            entities.push(entity);
        }

        // Parents come first, because despawning an entity also despawns its children.
        for (record, &entity) in self.records.iter().zip(&entities) {
            set_parent(world, entity, record.parent.map(|parent| replaced.get_mapped(parent)));
        }
        let is_newer = |id: &StableId| self.records.binary_search_by_key(id, |it| it.id).is_err();
        let newer: Vec<_> = owners(world).filter(|(id, _)| is_newer(id)).collect();
        for (_, entity) in newer {
            // It is already gone if it was the child of another.
            _ = world.try_despawn(entity);
        }

        for part in self.parts.iter() {
            part.restore(world, &entities, &mut replaced);
        }
        replaced
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot").field("entities", &self.records.len()).finish_non_exhaustive()
    }
}

fn owners(world: &World) -> impl Iterator<Item = (StableId, Entity)> {
    let owners = world.get_resource::<Owners>().into_iter().flat_map(|owners| &owners.0);
    owners.map(|(&id, &entity)| (id, entity))
}

fn set_parent(world: &mut World, entity: Entity, parent: Option<Entity>) {
    let parent = parent.filter(|&parent| world.get_entity(parent).is_ok());
    // Inserting the same parent again would change the order of its children.
    if world.get::<ChildOf>(entity).map(ChildOf::parent) == parent {
        return;
    }
    match parent {
        Some(parent) => world.entity_mut(entity).insert(ChildOf(parent)),
        None => world.entity_mut(entity).remove::<ChildOf>(),
    };
}

/// Adds the game's own types to every [`Snapshot`], which has an example.
pub trait SnapshotApp {
    /// Includes a component of the entities that have a [`StableId`].
    fn snapshot_component<C: Component + Clone>(&mut self) -> &mut Self;

    /// Includes a resource.
    fn snapshot_resource<R: Resource<Mutability = Mutable> + Clone>(&mut self) -> &mut Self;
}

impl SnapshotApp for App {
    fn snapshot_component<C: Component + Clone>(&mut self) -> &mut Self {
        register(self, TypeId::of::<C>(), |world, records| {
            let values = records.iter().map(|record| world.get::<C>(record.entity).cloned());
            Box::new(Column(values.collect()))
        })
    }

    fn snapshot_resource<R: Resource<Mutability = Mutable> + Clone>(&mut self) -> &mut Self {
        register(self, TypeId::of::<R>(), |world, _| {
            Box::new(Singleton(world.get_resource::<R>().cloned()))
        })
    }
}

type Take = fn(&World, &[Record]) -> Box<dyn Part>;

/// How to copy each registered type, in order of registration.
#[derive(Resource, Default)]
struct SnapshotTypes(Vec<(TypeId, Take)>);

fn register(app: &mut App, type_id: TypeId, take: Take) -> &mut App {
    let mut types = app.world_mut().get_resource_or_init::<SnapshotTypes>();
    if types.0.iter().all(|&(known, _)| known != type_id) {
        types.0.push((type_id, take));
    }
    app
}

/// The copied values of one type.
trait Part: Send + Sync {
    /// `entities` has the current entity of each record.
    fn restore(&self, world: &mut World, entities: &[Entity], replaced: &mut EntityHashMap<Entity>);
}

/// One component, for each record.
struct Column<C>(Vec<Option<C>>);

impl<C: Component + Clone> Part for Column<C> {
    fn restore(
        &self,
        world: &mut World,
        entities: &[Entity],
        replaced: &mut EntityHashMap<Entity>,
    ) {
        for (value, &entity) in self.0.iter().zip(entities) {
            let Ok(mut entity) = world.get_entity_mut(entity) else { continue };
            if let Some(mut value) = value.clone() {
                C::map_entities(&mut value, replaced);
                entity.insert(value);
            } else if entity.contains::<C>() {
                entity.remove::<C>();
            }
        }
    }
}

/// One resource.
struct Singleton<R>(Option<R>);

impl<R: Resource<Mutability = Mutable> + Clone> Part for Singleton<R> {
    fn restore(&self, world: &mut World, _: &[Entity], replaced: &mut EntityHashMap<Entity>) {
        if let Some(mut value) = self.0.clone() {
            R::map_entities(&mut value, replaced);
            world.insert_resource(value);
        } else {
            world.remove_resource::<R>();
        }
    }
}
