//! Drawing the thief, the guards and their vision cones.

use macroquad::prelude::*;

use super::camera::xyz;
use super::canvas::{Canvas, heading, mix};
use super::effects::Pose;
use super::palette::{self, GEMS, GOLD, INK, PAPER, SKIN, THIEF};
use crate::sim::{CROUCHING_HEIGHT, Guard, Heist, Mood, Point, STANDING_HEIGHT, Thief, Vector};

/// Figures are a little larger than life, so that they can be read from above.
const SCALE: f32 = 1.12;
const CONE_RAYS: u8 = 72;

/// The joints that a figure's clothes hang on.
struct Skeleton {
    torso: Mat4,
    head: Mat4,
    right_arm: Mat4,
}

/// Draws the limbs and the head. `crouch` is from 0 to 1, and `raises_arm` points the right arm ahead.
fn draw_body(
    canvas: &mut Canvas,
    pose: &Pose,
    size: Vec3,
    crouch: f32,
    raises_arm: bool,
    sleeves: Color,
) -> Skeleton {
    let root = Mat4::from_scale_rotation_translation(
        size * SCALE,
        Quat::from_rotation_y(pose.angle),
        pose.position,
    );
    let swing = libm::sinf(pose.stride * 4.2) * (pose.speed * 0.35).min(0.9);
    let hips = 0.66 - 0.36 * crouch + 0.03 * swing.abs();
    let joint = |parent: Mat4, at: Vec3, pitch: f32| {
        parent * Mat4::from_rotation_translation(Quat::from_rotation_x(pitch), at)
    };
    let lean = 0.95 * crouch + 0.05 * pose.speed;
    let torso = joint(root, Vec3::Y * hips, lean);
    let mut right_arm = torso;
    for side in [1.0, -1.0] {
        let leg = joint(root, vec3(0.12 * side, hips, 0.0), swing * side);
        canvas.cuboid(leg, [0.0, -hips / 2.0, 0.0], [0.18, hips, 0.2], mix(sleeves, INK, 0.55));
        canvas.cuboid(leg, [0.0, 0.05 - hips, 0.05], [0.19, 0.1, 0.3], INK);
        let pitch = if raises_arm && side < 0.0 { -1.45 - lean } else { -swing * side - lean };
        right_arm = joint(torso, vec3(0.31 * side, 0.5, 0.0), pitch);
        canvas.cuboid(right_arm, [0.0, -0.18, 0.0], [0.14, 0.44, 0.16], sleeves);
        canvas.cuboid(right_arm, [0.0, -0.45, 0.0], [0.12, 0.12, 0.13], SKIN);
    }
    let head = joint(torso, Vec3::Y * 0.74, -lean);
    canvas.cuboid(head, [0.0; 3], [0.34, 0.32, 0.34], SKIN);
    Skeleton { torso, head, right_arm }
}

pub fn draw_thief(canvas: &mut Canvas, thief: &Thief, pose: &Pose, crouch: f32) {
    let Skeleton { torso, head, .. } =
        draw_body(canvas, pose, Vec3::ONE, crouch, thief.progress > 0.0, PAPER);
    for stripe in 0..5u8 {
        let colour = if stripe % 2 == 0 { PAPER } else { INK };
        canvas.cuboid(
            torso,
            [0.0, 0.056 + 0.112 * f32::from(stripe), 0.0],
            [0.48, 0.112, 0.3],
            colour,
        );
    }
    canvas.cuboid(head, [0.0, 0.02, 0.0], [0.36, 0.1, 0.36], INK);
    canvas.cuboid(head, [0.0, 0.18, 0.0], [0.38, 0.16, 0.38], THIEF);
    canvas.cuboid(head, [0.0, 0.3, -0.04], [0.13, 0.1, 0.13], PAPER);
    for x in [-0.08, 0.08] {
        canvas.cuboid(head, [x, 0.02, 0.18], [0.07, 0.05, 0.02], WHITE);
    }
    for (index, x) in [-0.17, 0.0, 0.17].into_iter().enumerate() {
        if thief.treasures[index] {
            canvas.cuboid(torso, [0.0, 0.28, -0.27], [0.46, 0.4, 0.26], palette::WOOD);
            canvas.gem(torso.transform_point3(vec3(x, 0.54, -0.3)), 0.13, 0.0, GEMS[index]);
        }
    }
}

pub fn draw_guard(canvas: &mut Canvas, guard: &Guard, pose: &Pose) {
    let uniform = Color::from_hex(if guard.is_large { 0xb8453f } else { 0x4a7be0 });
    let size = if guard.is_large { vec3(1.55, 1.15, 1.55) } else { Vec3::ONE };
    let Skeleton { torso, head, right_arm } = draw_body(canvas, pose, size, 0.0, true, uniform);
    canvas.cuboid(torso, [0.0, 0.29, 0.0], [0.5, 0.56, 0.32], uniform);
    canvas.cuboid(torso, [0.0, 0.04, 0.0], [0.52, 0.09, 0.34], INK);
    canvas.cuboid(torso, [0.13, 0.42, 0.16], [0.1, 0.1, 0.03], GOLD);
    canvas.cuboid(head, [0.0, 0.19, 0.0], [0.42, 0.14, 0.42], mix(uniform, PAPER, 0.15));
    canvas.cuboid(head, [0.0, 0.12, 0.26], [0.36, 0.04, 0.2], INK);
    canvas.cuboid(head, [0.0, 0.21, 0.2], [0.12, 0.12, 0.05], GOLD);
    if guard.beliefs.armed {
        canvas.cuboid(right_arm, [0.0, -0.66, 0.08], [0.13, 0.56, 0.18], INK);
        canvas.cuboid(right_arm, [0.0, -0.96, 0.08], [0.15, 0.08, 0.2], palette::DANGER);
    } else {
        canvas.cuboid(
            right_arm,
            [0.0, -0.58, 0.0],
            [0.14, 0.18, 0.14],
            palette::of_mood(Mood::Calm),
        );
    }
    if guard.beliefs.has_key {
        canvas.cuboid(torso, [0.3, 0.0, 0.1], [0.1, 0.26, 0.14], GOLD);
    }
}

/// Draws where a guard can see: brightly where even a crouching thief would be seen, and faintly
/// behind low cover. The rays are those of the simulation.
pub fn draw_cone(canvas: &mut Canvas, game: &Heist, pose: &Pose, mood: Mood) {
    let range = game.rules.senses.range;
    let half_angle = game.rules.senses.field_of_view / 2.0;
    let colour = palette::of_mood(mood);
    let feet = Point::from(pose.position.to_array());
    for (height, opacity) in [(STANDING_HEIGHT, 0.13), (CROUCHING_HEIGHT, 0.3)] {
        let from = feet + Vector::y() * height;
        let near = colour.with_alpha(opacity);
        let mut previous: Option<(Vec3, Color)> = None;
        for ray in 0..=CONE_RAYS {
            let reach = heading(
                pose.angle + half_angle * (2.0 * f32::from(ray) / f32::from(CONE_RAYS) - 1.0),
            ) * range;
            let share = game.world.level.voxels.cast(from, from + Vector::from(reach.to_array()));
            let end = xyz(feet) + reach * share;
            let far = colour.with_alpha(opacity * (1.0 - 0.55 * share));
            if let Some((last_end, last_colour)) = previous.replace((end, far)) {
                canvas.gradient(
                    [pose.position, last_end, end, pose.position],
                    [near, last_colour, far, near],
                );
            }
        }
    }
}
