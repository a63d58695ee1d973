//! What an observer knows, with entities and glam vectors.

use ai_tactics::perception::{Level, Sense};
use bevy_ecs::entity::MapEntities;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use bevy_math::Vec3;

/// What a [`Perceiver`](super::Perceiver) believes. It is refreshed in
/// [`AiSystems::Sense`](crate::AiSystems::Sense), so a save need not include it. An agent that decides
/// from its memories alone cannot cheat.
#[derive(Component, Clone, Debug, Default, PartialEq)]
pub struct Memories {
    #[entities]
    pub(super) targets: Vec<Memory>,
    /// An index into `targets`.
    pub(super) focus: Option<usize>,
    pub(super) disturbance: Option<Disturbance>,
}

impl Memories {
    /// Every remembered target, in a fixed order.
    pub fn all(&self) -> &[Memory] {
        &self.targets
    }

    /// The memory of one target.
    pub fn of(&self, target: Entity) -> Option<&Memory> {
        self.targets.iter().find(|memory| memory.target == target)
    }

    /// The memory that matters most: the highest level, then a target in sight, then the highest
    /// awareness, then the nearest.
    pub fn focus(&self) -> Option<&Memory> {
        self.targets.get(self.focus?)
    }

    /// The highest level of awareness of any target.
    pub fn level(&self) -> Level {
        self.focus().map_or(Level::Unaware, |memory| memory.level)
    }

    /// The latest stimulus with no known source, such as a thrown coin. It lasts for the observer's
    /// memory time, or until [`Stimuli::clear_disturbance`](super::Stimuli::clear_disturbance).
    pub fn disturbance(&self) -> Option<Disturbance> {
        self.disturbance
    }
}

/// What an observer believes about one target.
#[derive(Clone, Copy, Debug, PartialEq, MapEntities)]
pub struct Memory {
    /// The target.
    #[entities]
    pub target: Entity,
    /// Its last known position.
    pub position: Vec3,
    /// Its last known velocity, which is zero after a noise or damage.
    pub velocity: Vec3,
    /// Where it would be if it had kept that velocity. This may be inside a wall.
    pub predicted: Vec3,
    /// The seconds since it was at `position`.
    pub age: f32,
    /// 1 for a fresh memory, falling to 0 when the target is forgotten.
    pub confidence: f32,
    /// The observer's awareness of it, from 0 to 1.
    pub awareness: f32,
    /// The level that the awareness has reached.
    pub level: Level,
    /// Whether it is in sight.
    pub visible: bool,
    /// The sense that gave `position`.
    pub sense: Sense,
}

/// A stimulus with no known source.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Disturbance {
    /// Where it came from.
    pub position: Vec3,
    /// The sense that perceived it.
    pub sense: Sense,
    /// The seconds since it was perceived.
    pub age: f32,
}

/// The hook for a removed `Perceiver`, whose memories would otherwise stay as they were for ever.
pub(super) fn clear_memories(mut world: DeferredWorld, context: HookContext) {
    if let Some(mut memories) = world.get_mut::<Memories>(context.entity) {
        *memories = Memories::default();
    }
}
