//! The debug shapes of navigating agents.

use ai_navigation::{DebugShape as Shape, Meaning as NavMeaning, Point};
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;

use super::{NavAgent, NavWorld, plane_of};
use crate::pose::Pose;
use crate::{DebugShape, DebugShapes, GroundPlane, Meaning, StableId};

pub(super) fn add_shapes<const D: usize>(
    plane: Res<GroundPlane>,
    world: If<Res<NavWorld<D>>>,
    mut agents: Query<(Entity, &StableId, &mut DebugShapes), With<NavAgent>>,
    transforms: Query<&Transform>,
    parents: Query<&ChildOf>,
) {
    let plane = plane_of::<D>(*plane);
    for (entity, &id, mut shapes) in &mut agents {
        let Some(agent) = world.agent(id) else { continue };
        let Some(pose) = Pose::of(entity, &transforms, &parents) else { continue };
        let lift = |point: Point<D>| plane.lift(point.into(), plane.height(pose.position));
        let convert = |shape| {
            Some(match shape {
                Shape::Line(meaning, from, to) => {
                    DebugShape::Line { meaning: convert(meaning)?, from: lift(from), to: lift(to) }
                }
                Shape::Circle(meaning, centre, radius) => {
                    DebugShape::Circle { meaning: convert(meaning)?, centre: lift(centre), radius }
                }
            })
        };
        shapes.0.extend(world.navigation.debug_shapes(agent).into_iter().filter_map(convert));
    }
}

fn convert(meaning: NavMeaning) -> Option<Meaning> {
    Some(match meaning {
        NavMeaning::Body => Meaning::Body,
        NavMeaning::Velocity => Meaning::Velocity,
        NavMeaning::Route => Meaning::Route,
        NavMeaning::Link => Meaning::Link,
        NavMeaning::Aim => Meaning::Aim,
        NavMeaning::Destination => Meaning::Destination,
        NavMeaning::OpenPassage => Meaning::OpenPassage,
        NavMeaning::ClosedPassage => Meaning::ClosedPassage,
        // The enum is non-exhaustive.
        _ => return None,
    })
}
