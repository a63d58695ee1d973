//! The components that say where an agent's movement goes.

use bevy_ecs::prelude::*;
use bevy_math::Vec3;

/// The velocity of a navigating agent or a boid in this tick, in world units a second. It is written
/// in [`AiSystems::Move`](crate::AiSystems::Move), and is 0 on the vertical axis for an agent that
/// moves in the [`GroundPlane`](crate::GroundPlane).
///
/// A boid also reads it: set it to launch the boid or to push it.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct AgentVelocity(pub Vec3);

/// Leaves an agent's translation to a physics engine or a character controller. Copy its
/// [`AgentVelocity`] to its body in [`AiSystems::React`](crate::AiSystems::React).
///
/// The agent is wherever its `Transform` says, and the plugin moves it only across links. A
/// navigating agent's velocity is level, so following the floor is left to the engine. An idle agent
/// that is nudged walks back to where it stood. Agents with and without this marker can share a world.
///
/// ```
/// use ai_bevy::{AgentVelocity, MovedByPhysics};
/// use bevy_ecs::prelude::*;
/// # #[derive(Component)]
/// # struct LinearVelocity(bevy_math::Vec3);
///
/// fn drive(mut bodies: Query<(&AgentVelocity, &mut LinearVelocity), With<MovedByPhysics>>) {
///     for (wanted, mut body) in &mut bodies {
///         body.0 = wanted.0.with_y(body.0.y); // gravity keeps the vertical axis
///     }
/// }
/// ```
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct MovedByPhysics;

/// Turns an agent's [forward axis](crate::GroundPlane::forward) in the direction in which it moves.
/// Without this marker the plugin never changes a rotation.
///
/// A navigating agent turns at its turn rate, and keeps a rotation that the game gives it until it
/// walks. A boid faces along its velocity.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct FaceMovement;
