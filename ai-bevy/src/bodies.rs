//! Reading and moving the entities of navigating agents and boids.

use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_ecs::world::DeferredWorld;
use bevy_math::{Quat, Vec3};
use bevy_transform::components::Transform;

use crate::pose::{ParentSpace, Pose};
use crate::{AgentVelocity, FaceMovement, GroundPlane, MovedByPhysics};

/// What the game has said about how an entity moves.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Body {
    pub pose: Pose,
    pub velocity: Vec3,
    pub has_physics: bool,
    pub faces_movement: bool,
}

/// One tick's movement of an entity, in world space. `None` leaves a value as it is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Movement {
    pub position: Option<Vec3>,
    pub rotation: Option<Quat>,
    pub velocity: Vec3,
}

/// The hook for a removed agent, whose last velocity would otherwise keep driving a physics body.
pub(crate) fn clear_velocity(mut world: DeferredWorld, context: HookContext) {
    if let Some(mut velocity) = world.get_mut::<AgentVelocity>(context.entity) {
        velocity.0 = Vec3::ZERO;
    }
}

impl GroundPlane {
    /// A point or a vector of the world, in the coordinates of a manager with 2 or 3 dimensions.
    pub(crate) fn project<const D: usize>(self, vector: Vec3) -> [f32; D] {
        let vector = if D == 2 { self.to_map(vector).extend(0.0) } else { vector };
        std::array::from_fn(|axis| vector[axis])
    }

    /// The inverse of [`project`](Self::project). `height` is used only in 2D.
    pub(crate) fn lift<const D: usize>(self, vector: [f32; D], height: f32) -> Vec3 {
        match D {
            2 => self.to_world([vector[0], vector[1]], height),
            _ => Vec3::from_slice(&vector),
        }
    }
}

#[derive(SystemParam)]
pub(crate) struct Bodies<'w, 's> {
    transforms: Query<'w, 's, &'static mut Transform>,
    parents: Query<'w, 's, &'static ChildOf>,
    motions: Query<'w, 's, (&'static mut AgentVelocity, Has<MovedByPhysics>, Has<FaceMovement>)>,
}

impl Bodies<'_, '_> {
    pub fn pose(&self, entity: Entity) -> Option<Pose> {
        Pose::of(entity, &self.transforms.as_readonly(), &self.parents)
    }

    pub fn get(&self, entity: Entity) -> Option<Body> {
        let (velocity, has_physics, faces_movement) = self.motions.get(entity).ok()?;
        Some(Body { pose: self.pose(entity)?, velocity: velocity.0, has_physics, faces_movement })
    }

    /// Moves an entity, and returns its pose as the next tick will read it if the game changes
    /// nothing. A component whose value stays the same is not marked as changed.
    pub fn apply(&mut self, entity: Entity, movement: Movement) -> Option<Pose> {
        self.motions.get_mut(entity).ok()?.0.set_if_neq(AgentVelocity(movement.velocity));
        let space = ParentSpace::of(entity, &self.transforms.as_readonly(), &self.parents);
        let mut transform = self.transforms.get_mut(entity).ok()?;
        let mut local = *transform;
        if let Some(position) = movement.position {
            let to_local = |space: &ParentSpace| space.affine.inverse().transform_point3(position);
            let translation = space.as_ref().map_or(position, to_local);
            // A parent whose scale is 0, as in a spawn animation, has no inverse.
            if space.is_none() || translation.is_finite() {
                local.translation = translation;
            }
        }
        if let Some(rotation) = movement.rotation {
            let to_local = |space: &ParentSpace| space.rotation.inverse() * rotation;
            local.rotation = space.as_ref().map_or(rotation, to_local);
        }
        transform.set_if_neq(local);
        Some(Pose::within(space.as_ref(), &local))
    }
}
