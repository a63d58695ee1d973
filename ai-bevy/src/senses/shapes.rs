//! The debug shapes of observers.

use ai_tactics::perception::DebugShape as Shape;
use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3};

use super::{Perceiver, PerceptionWorld, to_glam};
use crate::{DebugShape, DebugShapes, GroundPlane, Meaning, StableId};

/// The line segments in the arc of a vision cone.
const ARC_SEGMENTS: u8 = 16;

pub(super) fn add_shapes(
    plane: Res<GroundPlane>,
    world: If<Res<PerceptionWorld>>,
    mut observers: Query<(&StableId, &mut DebugShapes), With<Perceiver>>,
) {
    for (&id, mut shapes) in &mut observers {
        let Some(agent) = world.agent(id) else { continue };
        let Some(view) = world.perception.view(agent) else { continue };
        let eye = to_glam(view.eye());
        let mut line = |meaning, from: Vec3, to: Vec3| {
            shapes.0.push(DebugShape::Line { meaning, from, to });
        };
        for shape in world.perception.debug_shapes(agent) {
            match shape {
                Shape::Cone { facing, angle, range, .. } => {
                    let mut last = eye;
                    for segment in 0..=ARC_SEGMENTS {
                        let turn = angle * (f32::from(segment) / f32::from(ARC_SEGMENTS) - 0.5);
                        let ray = Quat::from_axis_angle(plane.up(), turn) * to_glam(facing);
                        line(Meaning::Perception, last, eye + range * ray);
                        last = eye + range * ray;
                    }
                    line(Meaning::Perception, last, eye);
                }
                Shape::Memory { position, visible: true, .. } => {
                    line(Meaning::Sighting, eye, to_glam(position));
                }
                Shape::Memory { position, predicted, .. } => {
                    line(Meaning::LastKnownPosition, eye, to_glam(position));
                    line(Meaning::Prediction, to_glam(position), to_glam(predicted));
                }
                Shape::Disturbance(position) => line(Meaning::Disturbance, eye, to_glam(position)),
            }
        }
    }
}
