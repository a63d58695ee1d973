//! Noises, damage and the game's own stimuli.

use ai_tactics::Error;
use ai_tactics::perception::{self, Sense};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::Vec3;

use super::{PerceptionWorld, perceived};
use crate::{GroundPlane, StableId};

/// Something that observers perceive without seeing it. Pass it to [`Stimuli::emit`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stimulus {
    /// The sense that perceives it.
    pub sense: Sense,
    /// Where it comes from.
    pub position: Vec3,
    /// The distance that it carries, in world units.
    pub radius: f32,
    /// The least awareness of the source that a listener has afterwards, from 0 to 1.
    pub awareness: f32,
    /// The [`Perceivable`](super::Perceivable) that caused it, which listeners then remember. Without
    /// one, it becomes their [`disturbance`](super::Memories::disturbance).
    pub source: Option<Entity>,
    /// The only entity that perceives it, whatever the distance and the teams.
    pub recipient: Option<Entity>,
    /// Whether it travels in a straight line, and not by [`path_distance`](super::LineOfSight::path_distance).
    pub through_walls: bool,
}

impl Stimulus {
    /// A noise that ordinary hearing picks up within a distance of `loudness`. Its awareness is 0.5.
    pub fn noise(position: Vec3, loudness: f32) -> Self {
        let perception::Stimulus { sense, radius, awareness, through_walls, .. } =
            perception::Stimulus::noise(position, loudness);
        Self { sense, position, radius, awareness, source: None, recipient: None, through_walls }
    }

    /// A hit on `victim` that came from `origin`. Its awareness is 1.
    pub fn damage(victim: Entity, origin: Vec3) -> Self {
        let silence = Self::noise(origin, 0.0);
        Self { sense: Sense::Damage, awareness: 1.0, recipient: Some(victim), ..silence }
    }

    /// Sets the entity that caused the stimulus.
    #[must_use]
    pub fn caused_by(self, source: Entity) -> Self {
        Self { source: Some(source), ..self }
    }
}

/// A system parameter that emits stimuli. They are delivered in the next
/// [`AiSystems::Sense`](crate::AiSystems::Sense), in an order that does not depend on the order of the
/// calls. Unlike messages, they are part of a [`Snapshot`](crate::Snapshot) until then.
///
/// ```
/// use ai_bevy::prelude::*;
/// # use {bevy_ecs::prelude::*, bevy_transform::prelude::*};
/// # #[derive(Component)]
/// # struct Running;
///
/// fn footsteps(mut stimuli: Stimuli, runners: Query<(Entity, &Transform), With<Running>>) -> Result {
///     for (runner, transform) in &runners {
///         stimuli.emit(Stimulus::noise(transform.translation, 8.0).caused_by(runner))?;
///     }
///     Ok(())
/// }
/// ```
#[derive(SystemParam, Debug)]
pub struct Stimuli<'w, 's> {
    world: ResMut<'w, PerceptionWorld>,
    plane: Res<'w, GroundPlane>,
    ids: Query<'w, 's, &'static StableId>,
}

impl Stimuli<'_, '_> {
    /// Queues a stimulus. One whose recipient cannot perceive has no effect.
    ///
    /// # Errors
    ///
    /// If a field is NaN or out of range.
    pub fn emit(&mut self, stimulus: Stimulus) -> Result<(), Error> {
        let Stimulus { sense, position, radius, awareness, through_walls, .. } = stimulus;
        let noise = perception::Stimulus::noise(perceived(*self.plane, position), radius);
        let converted = perception::Stimulus { sense, awareness, through_walls, ..noise };
        converted.validate()?;
        let source = stimulus.source.and_then(|entity| self.ids.get(entity).ok()).copied();
        let recipient = stimulus.recipient.and_then(|entity| self.ids.get(entity).ok()).copied();
        if recipient.is_some() == stimulus.recipient.is_some() {
            self.world.queued.push(Queued { stimulus: converted, source, recipient });
        }
        Ok(())
    }

    /// Clears an observer's [`disturbance`](super::Memories::disturbance) from the next tick on, once
    /// it has been investigated.
    pub fn clear_disturbance(&mut self, observer: Entity) {
        if let Some(agent) = self.ids.get(observer).ok().and_then(|&id| self.world.agent(id)) {
            self.world.perception.clear_disturbance(agent);
        }
    }
}

/// A stimulus that waits for the next tick, when entities spawned since the last one have agents.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Queued {
    stimulus: perception::Stimulus<3>,
    source: Option<StableId>,
    recipient: Option<StableId>,
}

impl Queued {
    /// Covers every field, so that only identical stimuli tie.
    fn sort_key(&self) -> impl Ord + use<> {
        let perception::Stimulus { sense, position, radius, awareness, through_walls, .. } =
            self.stimulus;
        let sense = match sense {
            Sense::Sight => (0, 0),
            Sense::Hearing => (1, 0),
            Sense::Report => (2, 0),
            Sense::Custom(kind) => (3, kind),
            Sense::Damage => (4, 0),
        };
        // A later stimulus replaces an earlier one, so the strongest goes last.
        let numbers = [awareness, radius, position.x, position.y, position.z].map(f32::to_bits);
        (numbers, sense, through_walls, self.source, self.recipient)
    }
}

impl PerceptionWorld {
    /// Passes the queued stimuli to the manager.
    pub(super) fn flush_stimuli(&mut self) {
        self.queued.sort_unstable_by_key(Queued::sort_key);
        for index in 0..self.queued.len() {
            let queued = self.queued[index];
            let source = queued.source.and_then(|id| self.agent(id));
            let recipient = queued.recipient.and_then(|id| self.agent(id));
            if recipient.is_some() == queued.recipient.is_some() {
                // It was validated when it was queued.
                _ = self.perception.emit(perception::Stimulus {
                    source,
                    recipient,
                    ..queued.stimulus
                });
            }
        }
        self.queued.clear();
    }
}
