//! What blocks sight and sound.

#[cfg(feature = "navigation")]
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::Vec3;

/// The level's answers to perception's questions. Implement it for a system parameter, and name that
/// parameter in [`SensesPlugin`](super::SensesPlugin).
///
/// With a physics engine, cast the ray against the layers of walls only: it starts inside the observer
/// and ends inside the target.
///
/// ```
/// use ai_bevy::prelude::*;
/// use bevy_ecs::{prelude::*, system::SystemParam};
/// use bevy_math::Vec3;
///
/// /// A wall along the plane at this x.
/// #[derive(Component)]
/// struct Wall(f32);
///
/// #[derive(SystemParam)]
/// struct Walls<'w, 's>(Query<'w, 's, &'static Wall>);
///
/// impl LineOfSight for Walls<'_, '_> {
///     fn is_clear(&mut self, from: Vec3, to: Vec3) -> bool {
///         self.0.iter().all(|wall| (from.x < wall.0) == (to.x < wall.0))
///     }
/// }
///
/// bevy_app::App::new().add_plugins((AiPlugin::xz(), SensesPlugin::<Walls>::default()));
/// ```
pub trait LineOfSight {
    /// Whether nothing blocks the ray from an eye to a point.
    fn is_clear(&mut self, from: Vec3, to: Vec3) -> bool;

    /// The distance that a noise or a report travels between two points, or `None` if it cannot. A
    /// search may give up past the limit. The default is the straight distance.
    fn path_distance(&mut self, from: Vec3, to: Vec3, _limit: f32) -> Option<f32> {
        Some(from.distance(to))
    }
}

/// Nothing blocks sight.
#[derive(SystemParam, Debug)]
pub struct NoWalls;

impl LineOfSight for NoWalls {
    fn is_clear(&mut self, _: Vec3, _: Vec3) -> bool {
        true
    }
}

/// The walls and obstacles of the flat [`NavWorld`](crate::navigation::NavWorld) block sight, at every
/// height. While there is no such world, nothing can be seen.
///
/// A navigation mesh does not know what blocks sight, so with one, implement [`LineOfSight`] yourself.
#[cfg(feature = "navigation")]
#[derive(SystemParam, Debug)]
pub struct NavWalls<'w> {
    world: Option<Res<'w, crate::navigation::NavWorld>>,
    plane: Res<'w, crate::GroundPlane>,
}

#[cfg(feature = "navigation")]
impl LineOfSight for NavWalls<'_> {
    fn is_clear(&mut self, from: Vec3, to: Vec3) -> bool {
        let Some(world) = &self.world else { return false };
        world.navigation.line_of_sight(self.plane.to_map(from), self.plane.to_map(to))
    }
}
