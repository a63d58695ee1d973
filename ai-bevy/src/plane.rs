//! Conversion between Bevy's three axes and the two of a map.

use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec2, Vec3};

/// The two axes of the world on which maps, walls and 2D flocks lie. [`AiPlugin`](crate::AiPlugin)
/// inserts it as a resource.
///
/// An agent that moves in the plane keeps its coordinate on the third axis, so a sprite keeps its
/// layer and a model keeps its height.
///
/// ```
/// use ai_bevy::GroundPlane;
/// use bevy_math::{vec2, vec3};
///
/// assert_eq!(GroundPlane::Xz.to_map(vec3(1.0, 2.0, 3.0)), vec2(1.0, 3.0));
/// assert_eq!(GroundPlane::Xz.to_world([1.0, 3.0], 2.0), vec3(1.0, 2.0, 3.0));
/// ```
#[derive(Resource, Clone, Copy, Debug, PartialEq, Eq)]
pub enum GroundPlane {
    /// A map's x and y are the world's x and y. An entity faces along its local x axis.
    Xy,
    /// A map's x and y are the world's x and z. An entity faces along `Transform::forward`, which
    /// is its local −z axis.
    Xz,
}

impl GroundPlane {
    /// The map coordinates of a point or a vector of the world.
    #[inline]
    pub fn to_map(self, point: Vec3) -> Vec2 {
        match self {
            Self::Xy => Vec2::new(point.x, point.y),
            Self::Xz => Vec2::new(point.x, point.z),
        }
    }

    /// The point of the world that is `height` above a point of the map.
    #[inline]
    pub fn to_world(self, point: impl Into<[f32; 2]>, height: f32) -> Vec3 {
        let [x, y] = point.into();
        match self {
            Self::Xy => Vec3::new(x, y, height),
            Self::Xz => Vec3::new(x, height, y),
        }
    }

    /// A point's coordinate on the [`up`](Self::up) axis.
    #[inline]
    pub fn height(self, point: Vec3) -> f32 {
        match self {
            Self::Xy => point.z,
            Self::Xz => point.y,
        }
    }

    /// The axis that is not in the plane.
    #[inline]
    pub fn up(self) -> Vec3 {
        self.to_world(Vec2::ZERO, 1.0)
    }

    /// The direction in which an entity with no rotation faces.
    #[inline]
    pub fn forward(self) -> Vec3 {
        match self {
            Self::Xy => Vec3::X,
            Self::Xz => Vec3::NEG_Z,
        }
    }

    /// The rotation that turns [`forward`](Self::forward) along `direction`, with no roll. `None`
    /// if `direction` is zero or not finite.
    pub fn facing(self, direction: Vec3) -> Option<Quat> {
        let direction = direction.try_normalize()?;
        let left = self.up().cross(self.forward());
        let level = Vec2::new(direction.dot(self.forward()), direction.dot(left));
        let yaw = rotation_about(self.up(), level.try_normalize().unwrap_or(Vec2::X));
        let pitch = rotation_about(-left, Vec2::new(level.length(), self.height(direction)));
        Some(yaw * pitch)
    }
}

/// The rotation about `axis` by the angle of a unit vector. It uses the half-angle identities,
/// because the results of `atan2` and `sin` differ between platforms.
fn rotation_about(axis: Vec3, angle: Vec2) -> Quat {
    // Both forms point along the half angle, but each one shrinks to zero at one end of the range.
    let half = if angle.x >= 0.0 {
        Vec2::new(1.0 + angle.x, angle.y)
    } else {
        Vec2::new(angle.y, 1.0 - angle.x)
    };
    let half = half.normalize();
    Quat::from_vec4((axis * half.y).extend(half.x))
}
