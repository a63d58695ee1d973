//! Debug shapes drawn with Bevy's gizmos.

use bevy_app::{App, Plugin, Update};
use bevy_color::Srgba;
use bevy_color::palettes::css;
use bevy_ecs::prelude::*;
use bevy_gizmos::gizmos::Gizmos;
use bevy_math::{Isometry3d, Quat, Vec3};

use crate::{DebugShape, DebugShapes, GroundPlane, Meaning};

/// Draws every entity's [`DebugShapes`] in the default gizmo group. The app also needs Bevy's
/// `GizmoPlugin`, which `DefaultPlugins` includes.
#[derive(Clone, Copy, Debug, Default)]
pub struct AiGizmosPlugin;

impl Plugin for AiGizmosPlugin {
    fn build(&self, app: &mut App) {
        app.add_systems(Update, draw_shapes);
    }
}

fn draw_shapes(mut gizmos: Gizmos, plane: Res<GroundPlane>, entities: Query<&DebugShapes>) {
    // A gizmo's circle is perpendicular to the z axis.
    let onto_ground = Quat::from_rotation_arc(Vec3::Z, plane.up());
    for &shape in entities.iter().flat_map(|shapes| &shapes.0) {
        match shape {
            DebugShape::Line { meaning, from, to } => gizmos.line(from, to, colour(meaning)),
            DebugShape::Circle { meaning, centre, radius } => {
                gizmos.circle(Isometry3d::new(centre, onto_ground), radius, colour(meaning));
            }
        }
    }
}

fn colour(meaning: Meaning) -> Srgba {
    match meaning {
        Meaning::Body => css::WHITE,
        Meaning::Velocity => css::AQUA,
        Meaning::Route | Meaning::Destination => css::DODGER_BLUE,
        Meaning::Link => css::VIOLET,
        Meaning::Aim => css::GRAY,
        Meaning::OpenPassage => css::LIME,
        Meaning::ClosedPassage | Meaning::Sighting => css::RED,
        Meaning::Perception => css::YELLOW,
        Meaning::LastKnownPosition | Meaning::Prediction => css::ORANGE,
        Meaning::Disturbance => css::PINK,
    }
}
