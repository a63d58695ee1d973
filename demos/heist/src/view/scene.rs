//! Drawing a frame: the storeys up to the thief's, from the bottom.

use macroquad::prelude::*;
use shell::Frame;

use super::camera::{Camera, xyz};
use super::canvas::Canvas;
use super::effects::{Effects, RIPPLE_SECONDS};
use super::figures;
use super::palette::{DANGER, GOLD, NIGHT, PAPER, THIEF};
use super::scenery::Storey;
use crate::sim::building::storey_of;
use crate::sim::{DT, Heist};

pub fn draw(canvas: &mut Canvas, game: &Heist, effects: &Effects, camera: &Camera, frame: &Frame) {
    clear_background(NIGHT);
    let current = storey_of(game.thief.body.position);
    let thief = effects.thief.at(frame.between);
    // Only the storey directly below can be seen, through stairwells and from the gallery.
    for index in current.saturating_sub(1)..=current {
        let storey = Storey {
            game,
            effects,
            index,
            is_current: index == current,
            visible: camera.visible(),
        };
        let guards = game.squad.guards.iter().zip(&effects.guards).filter(|(guard, _)| {
            storey_of(guard.body.position) == index
                && storey.visible.grown(4.0).contains(guard.body.position)
        });
        canvas.fog = if storey.is_current { 0.0 } else { 0.5 };
        camera.activate(true);
        storey.draw_floors(canvas);
        canvas.flush();

        camera.activate(false);
        storey.draw_floor_marks(canvas);
        for (guard, track) in guards.clone() {
            let pose = track.at(frame.between);
            figures::draw_cone(canvas, game, &pose, guard.beliefs.mood);
            canvas.glow(pose.position, 0.75, NIGHT.with_alpha(0.7));
        }
        if storey.is_current {
            draw_thief_marks(canvas, game, effects, thief.position);
        }
        canvas.flush();

        camera.activate(true);
        storey.draw_solids(canvas);
        for (guard, track) in guards {
            let pose = track.at(frame.between);
            figures::draw_guard(canvas, guard, &pose);
            if let Some(aim) = guard.aim {
                canvas.line(pose.position + Vec3::Y * 1.2, xyz(aim) + Vec3::Y * 0.8, 0.04, DANGER);
            }
        }
        canvas.flush();
    }
    figures::draw_thief(canvas, &game.thief, &thief, effects.crouch);
    for dart in game.world.darts.iter().filter(|dart| dart.position.y < thief.position.y + 2.75) {
        let tip = xyz(dart.position + dart.velocity * (DT * (frame.between - 1.0)));
        canvas.line(tip, tip - xyz(dart.velocity) * 0.06, 0.12, GOLD);
    }
    for coin in &game.world.coins {
        canvas.gem(xyz(coin.position()), 0.14, effects.clock * 12.0, GOLD);
    }
    canvas.flush();
}

/// The ring under the thief, the path of a click, and noises.
fn draw_thief_marks(canvas: &mut Canvas, game: &Heist, effects: &Effects, feet: Vec3) {
    let storey = storey_of(game.thief.body.position);
    canvas.glow(feet, 0.75, NIGHT.with_alpha(0.7));
    canvas.ring(feet, [0.52, 0.6], [THIEF.with_alpha(0.9); 2]);
    let route = game.world.route(&game.thief.body);
    let mut from = feet;
    for &corner in route.iter().take_while(|&&corner| storey_of(corner) == storey) {
        canvas.line(from, xyz(corner), 0.07, THIEF.with_alpha(0.4));
        from = xyz(corner);
    }
    if from != feet {
        canvas.ring(from, [0.16, 0.26], [THIEF.with_alpha(0.8); 2]);
    }
    for ripple in
        effects.ripples.iter().filter(|ripple| storey_of(ripple.centre.to_array().into()) == storey)
    {
        let share = ripple.age / RIPPLE_SECONDS;
        let radius = ripple.radius * share.sqrt();
        canvas.ring(
            ripple.centre,
            [(radius - 0.5).max(0.0), radius],
            [PAPER.with_alpha(0.0), PAPER.with_alpha(0.4 * (1.0 - share))],
        );
    }
}
