//! What agents perceive and intend, as shapes that any renderer can draw.

use bevy_ecs::prelude::*;
use bevy_math::Vec3;

/// Shapes that explain an entity's agents, in world space. Insert `DebugShapes::default()` on an
/// entity, and [`AiSystems::Debug`](crate::AiSystems::Debug) refills it on every tick. Other
/// entities cost nothing.
///
/// With the `gizmos` feature, `AiGizmosPlugin` draws them.
#[derive(Component, Clone, Debug, Default, PartialEq)]
pub struct DebugShapes(pub Vec<DebugShape>);

/// Something to draw. Choose its colour by its [`Meaning`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DebugShape {
    /// A line segment.
    Line {
        /// What it shows.
        meaning: Meaning,
        /// One end.
        from: Vec3,
        /// The other end.
        to: Vec3,
    },
    /// A circle that is parallel to the [`GroundPlane`](crate::GroundPlane).
    Circle {
        /// What it shows.
        meaning: Meaning,
        /// Its centre.
        centre: Vec3,
        /// Its radius.
        radius: f32,
    },
}

/// What a [`DebugShape`] shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Meaning {
    /// A navigating agent's disc, or a boid's separation radius.
    Body,
    /// One second of movement at the current velocity.
    Velocity,
    /// A segment of the path that is still to be walked.
    Route,
    /// A segment of the path that crosses a link.
    Link,
    /// The straight line along which an agent heads.
    Aim,
    /// Where an agent will stop.
    Destination,
    /// The entrance of a narrow passage that an agent may enter.
    OpenPassage,
    /// The entrance of a narrow passage at which an agent must wait.
    ClosedPassage,
    /// A boid's perception radius, or the outline of an observer's field of view.
    Perception,
    /// The line from an observer to a target that it sees.
    Sighting,
    /// The line from an observer to the last known position of a target that it does not see.
    LastKnownPosition,
    /// The line from a target's last known position to its predicted position.
    Prediction,
    /// The line from an observer to a noise whose source it does not know.
    Disturbance,
}

pub(crate) fn clear_shapes(mut entities: Query<&mut DebugShapes>) {
    for mut shapes in &mut entities {
        shapes.0.clear();
    }
}
