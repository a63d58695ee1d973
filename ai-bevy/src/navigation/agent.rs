//! The settings of a navigating agent.

use ai_navigation::{Agent, Avoidance, ProfileId};
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_transform::components::Transform;

use super::Destination;
use crate::bodies::clear_velocity;
use crate::{AgentVelocity, GroundPlane, StableId};

/// Makes an entity walk to its [`Destination`], round walls and other agents. Any field can be
/// changed in play. The [module's page](super) has an example.
///
/// Every default follows from the radius and the speed, so an agent behaves alike in metres and in
/// pixels. Lengths are in world units, whatever the entity's scale.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[require(StableId, Transform, AgentVelocity, Destination)]
#[component(on_remove = clear_velocity)]
pub struct NavAgent {
    /// The radius of its disc, from 1e-6 to 1e6.
    pub radius: f32,
    /// Its preferred speed, in units a second. With 0, only the game moves it and other agents walk
    /// round it, which suits the player.
    pub speed: f32,
    /// The speed at which it may dodge or catch up; at least `speed`, which is the default.
    pub max_speed: Option<f32>,
    /// The seconds ahead for which it avoids other agents. Longer is smoother and more timid. The
    /// default is that of [`Agent::new`].
    pub horizon: Option<f32>,
    /// What each kind of area costs it, and which areas it may not enter.
    pub profile: ProfileId,
    /// Its avoidance layers, priority, acceleration limit and turn rate.
    pub avoidance: Avoidance,
    /// Whether it waits at a link until [`Destination::finish_link`]. The default is false.
    pub manual_links: bool,
    /// On a mesh, the speed at which it moves along a link. By default it crosses in one tick.
    pub link_speed: Option<f32>,
    /// On a mesh, its height. The default is the height that the mesh was baked for.
    pub height: Option<f32>,
    /// On a mesh, how far its `Transform` is above its feet. The default is 0; for a capsule whose
    /// origin is its centre, use half the height.
    pub base_offset: f32,
}

impl NavAgent {
    /// An agent with this radius that walks at this speed.
    pub fn new(radius: f32, speed: f32) -> Self {
        Self {
            radius,
            speed,
            max_speed: None,
            horizon: None,
            profile: ProfileId::default(),
            avoidance: Avoidance::default(),
            manual_links: false,
            link_speed: None,
            height: None,
            base_offset: 0.0,
        }
    }

    pub(super) fn at<const D: usize>(&self, feet: [f32; D]) -> Agent<D> {
        let defaults = Agent::new(feet, self.radius, self.max_speed.unwrap_or(self.speed));
        Agent {
            speed: self.speed,
            horizon: self.horizon.unwrap_or(defaults.horizon),
            profile: self.profile,
            avoidance: self.avoidance,
            manual_links: self.manual_links,
            link_speed: self.link_speed,
            height: self.height,
            ..defaults
        }
    }

    /// Where an entity with this translation stands on the map.
    pub(super) fn feet<const D: usize>(&self, plane: GroundPlane, translation: Vec3) -> [f32; D] {
        plane.project(translation - self.base_offset * plane.up())
    }

    /// The inverse of [`feet`](Self::feet). On a flat map, the entity stays at `height`.
    pub(super) fn translation<const D: usize>(
        &self,
        plane: GroundPlane,
        feet: [f32; D],
        height: f32,
    ) -> Vec3 {
        let offset = if D == 3 { self.base_offset } else { 0.0 };
        plane.lift(feet, height) + offset * plane.up()
    }
}
