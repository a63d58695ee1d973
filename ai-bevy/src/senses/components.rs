//! The settings of observers and targets.

use ai_tactics::perception::{Senses, Teams};
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_transform::components::Transform;

use super::Memories;
use crate::StableId;

/// Lets other teams see and hear an entity. Any field can be changed in play.
#[derive(Component, Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[require(StableId, Transform)]
pub struct Perceivable {
    /// Its team, from 0 to 31. The default is 0.
    pub team: u8,
    /// A factor on how fast observers become aware of it, for light, stance or camouflage. From 0,
    /// which is invisible, to 1,000; the default is 1.
    pub visibility: f32,
    /// Up to 8 offsets in world axes that rays are cast to, such as the head and the hips. With none,
    /// which is the default, one ray goes to the entity's origin.
    pub samples: Vec<Vec3>,
}

impl Perceivable {
    /// A fully visible member of a team.
    pub fn new(team: u8) -> Self {
        Self { team, visibility: 1.0, samples: Vec::new() }
    }
}

impl Default for Perceivable {
    fn default() -> Self {
        Self::new(0)
    }
}

/// Makes an entity see, hear and remember. Its team is that of its [`Perceivable`]. Any field can be
/// changed in play.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[require(Perceivable, Memories)]
#[component(on_remove = super::memories::clear_memories)]
#[doc(alias = "observer", alias = "sensor")]
pub struct Perceiver {
    /// Its range, field of view, hearing and memory.
    pub senses: Senses,
    /// The offset of its eye from its origin, in world axes. The default is zero.
    pub eye: Vec3,
    /// The teams that it perceives. The default is every team but its own.
    pub notices: Option<Teams>,
    /// The teams that it shares sightings with. The default is its own.
    pub allies: Option<Teams>,
}

impl Perceiver {
    /// An observer that sees this far, in world units. No other default depends on the scale.
    pub fn new(range: f32) -> Self {
        Senses { range, ..Senses::default() }.into()
    }
}

impl From<Senses> for Perceiver {
    fn from(senses: Senses) -> Self {
        Self { senses, eye: Vec3::ZERO, notices: None, allies: None }
    }
}
