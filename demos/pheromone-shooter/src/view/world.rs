//! Drawing the level and everything in it, from the floor up.

use macroquad::prelude::*;
use shell::theme::ink;
use shell::{Camera, Frame};

use super::art::{self, Art};
use super::effects::Effects;
use super::xy;
use crate::sim::{ALIEN_HEALTH, Alien, BULLET_SPEED, DT, Shooter, Supply};

const ALIEN_SIZE: f32 = 1.35;

/// The seconds by which the picture is behind the last tick.
fn lag(frame: &Frame) -> f32 {
    (1.0 - frame.between) * DT
}

pub fn player_at(game: &Shooter, frame: &Frame) -> Vec2 {
    xy(game.player.position - game.player.moved * (1.0 - frame.between))
}

pub fn alien_at(alien: &Alien, frame: &Frame) -> Vec2 {
    xy(alien.body.position - alien.body.velocity * lag(frame))
}

pub fn draw(game: &Shooter, frame: &Frame, camera: &Camera, art: &Art, effects: &Effects) {
    clear_background(ink(art::VOID, 1.0));
    floor(camera, art);
    art.glow.draw(player_at(game, frame), 17.0, Vec2::X, Color::new(0.6, 0.75, 1.0, 0.13));
    effects.draw_on_floor(art);
    for mark in game.marks.iter().filter(|mark| camera.sees(mark.position, 1.0)) {
        let colour = ink(art::of_scent(mark.kind), 0.08 + 0.6 * mark.strength());
        art.mark.draw(xy(mark.position), 1.4, xy(mark.direction), colour);
    }
    walls(game, camera, art);
    for &(supply, place) in &game.pickups {
        let size = 0.9 + 0.06 * libm::sinf(effects.clock * 5.0 + place.x);
        art.glow.draw(xy(place), 2.2, Vec2::X, ink(art::of_supply(supply), 0.4));
        (if supply == Supply::Ammo { &art.ammo } else { &art.medkit }).draw(
            xy(place),
            size,
            Vec2::X,
            WHITE,
        );
    }
    aliens(game, frame, camera, art, effects.clock);
    marine(game, frame, art, effects);
    effects.draw_in_air(art, lag(frame));
    art.vignette.fill(camera.visible(), Color::new(0.7 * effects.pain, 0.0, 0.03, 0.7));
}

/// The squares `size` wide that are in view, by their first cell.
fn squares(camera: &Camera, size: i32) -> impl Iterator<Item = [i32; 2]> {
    let view = camera.visible();
    let along = move |from: f32, to: f32| {
        (from / size as f32).floor() as i32 - 1..=(to / size as f32) as i32
    };
    along(view.top(), view.bottom())
        .flat_map(move |y| along(view.left(), view.right()).map(move |x| [x * size, y * size]))
}

fn square([x, y]: [i32; 2], size: f32) -> Rect {
    Rect::new(x as f32, y as f32, size, size)
}

fn floor(camera: &Camera, art: &Art) {
    for [x, y] in squares(camera, 2) {
        let wear = 1.0 - 0.035 * (x * x * 3 + y * y * 5 + x * y).rem_euclid(7) as f32 / 2.0;
        art.floor.fill(square([x, y], 2.0), Color::new(wear, wear, wear, 1.0));
    }
}

/// Walls near the floor are blocks with a shadow, and the rest is solid dark.
fn walls(game: &Shooter, camera: &Camera, art: &Art) {
    let grid = &game.level.grid;
    let faces_floor =
        |&[x, y]: &[i32; 2]| (0..25).any(|i| grid.is_open([x + i % 5 - 2, y + i / 5 - 2]));
    let solid = squares(camera, 1).filter(|&cell| !grid.is_open(cell));
    let (faces, deep): (Vec<_>, Vec<_>) = solid.partition(faces_floor);
    for &[x, y] in &faces {
        draw_rectangle(x as f32 + 0.18, y as f32 + 0.26, 1.0, 1.0, Color::new(0.0, 0.0, 0.0, 0.35));
    }
    for [x, y] in deep {
        draw_rectangle(x as f32, y as f32, 1.0, 1.0, ink(art::VOID, 1.0));
    }
    faces.into_iter().for_each(|cell| art.wall.fill(square(cell, 1.0), WHITE));
}

fn aliens(game: &Shooter, frame: &Frame, camera: &Camera, art: &Art, clock: f32) {
    let seen: Vec<&Alien> =
        game.aliens.iter().filter(|alien| camera.sees(alien.body.position, 1.0)).collect();
    for (stride, sprite) in art.alien.iter().enumerate() {
        for alien in &seen {
            let steps_a_second = if alien.body.velocity.norm() > 4.0 { 15.0 } else { 7.0 };
            if ((clock * steps_a_second) as usize + alien.id as usize) % 2 == stride {
                let whole = 0.4 + 0.6 * alien.health / ALIEN_HEALTH;
                sprite.draw(
                    alien_at(alien, frame),
                    ALIEN_SIZE,
                    xy(alien.body.velocity),
                    Color::new(1.0, whole, whole, 1.0),
                );
            }
        }
    }
    for alien in seen {
        let colour = ink(art::of_state(alien.mind.agent.state()), 1.0);
        art.eyes.draw(alien_at(alien, frame), ALIEN_SIZE, xy(alien.body.velocity), colour);
    }
}

fn marine(game: &Shooter, frame: &Frame, art: &Art, effects: &Effects) {
    for bullet in &game.bullets {
        let head = xy(bullet.position - bullet.direction * (BULLET_SPEED * lag(frame)));
        let tail = head - xy(bullet.direction) * 0.6;
        draw_line(tail.x, tail.y, head.x, head.y, 0.09, ink(art::FIRE, 1.0));
        art.glow.draw(head, 0.7, Vec2::X, ink(art::FIRE, 0.7));
    }
    let (here, aim, walk) =
        (player_at(game, frame), xy(game.player.aim), xy(game.player.moved).normalize_or_zero());
    let swing = 0.3 * libm::sinf((effects.clock - lag(frame)) * 15.0);
    for side in [-1.0, 1.0] {
        art.boots.draw(here + (walk.perp() * 0.17 + walk * swing) * side, 1.1, walk, WHITE);
    }
    art.marine.draw(here, 1.6, aim, WHITE);
    if effects.flash {
        art.glow.draw(here + aim * 0.95, 1.3, Vec2::X, ink(art::FIRE, 1.0));
        art.glow.draw(here + aim, 7.0, Vec2::X, ink(art::FIRE, 0.16));
    }
}
