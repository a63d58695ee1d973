//! Positions and rotations in world space.
//!
//! `GlobalTransform` is a frame old in `FixedUpdate`, and is the identity for an entity that has just
//! been spawned. So poses are computed from the `Transform`s of an entity and its ancestors.

use bevy_ecs::prelude::*;
use bevy_math::{Affine3A, Quat, Vec3};
use bevy_transform::components::Transform;

/// Far deeper than any real hierarchy. It ends the walk if parents form a cycle.
const MAX_ANCESTORS: usize = 1024;

/// Where an entity is in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pose {
    pub position: Vec3,
    pub rotation: Quat,
}

impl Pose {
    /// `None` if the entity is gone, is disabled or has no `Transform`.
    pub fn of(
        entity: Entity,
        transforms: &Query<&Transform>,
        parents: &Query<&ChildOf>,
    ) -> Option<Self> {
        let local = transforms.get(entity).ok()?;
        Some(Self::within(ParentSpace::of(entity, transforms, parents).as_ref(), local))
    }

    pub fn within(space: Option<&ParentSpace>, local: &Transform) -> Self {
        let Some(space) = space else {
            return Self { position: local.translation, rotation: local.rotation };
        };
        Self {
            position: space.affine.transform_point3(local.translation),
            rotation: space.rotation * local.rotation,
        }
    }
}

/// The combined transforms of an entity's ancestors.
pub(crate) struct ParentSpace {
    pub affine: Affine3A,
    pub rotation: Quat,
}

impl ParentSpace {
    /// `None` if the entity's `Transform` is already in world space.
    pub fn of(
        entity: Entity,
        transforms: &Query<&Transform>,
        parents: &Query<&ChildOf>,
    ) -> Option<Self> {
        let ancestors = parents.iter_ancestors(entity).take(MAX_ANCESTORS);
        ancestors
            .map_while(|ancestor| transforms.get(ancestor).ok())
            .map(|local| Self { affine: local.compute_affine(), rotation: local.rotation })
            .reduce(|inner, outer| Self {
                affine: outer.affine * inner.affine,
                rotation: outer.rotation * inner.rotation,
            })
    }
}
