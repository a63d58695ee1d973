//! The garden, and everything in it.

use macroquad::prelude::*;
use shell::theme::ink;
use shell::{Camera, Frame, egui};

use super::art::{self, Art};
use super::effects::Effects;
use crate::sim::{
    Body, Doing, Duel, Ground, Map, Obstacle, PLAYER, STRIKE_TICKS, Tile, Token, Way,
};

/// In points.
pub const LARGEST_TILE: f32 = 96.0;

pub fn centre(tile: Tile) -> Vec2 {
    IVec2::from(tile).as_vec2() + 0.5
}

fn square(middle: Vec2, size: f32) -> Rect {
    Rect::new(middle.x - size / 2.0, middle.y - size / 2.0, size, size)
}

/// A camera that fits a map into part of the window. If its tiles would be under `least` points,
/// it keeps that size and follows `focus`.
pub fn fit(map: &Map, room: egui::Rect, focus: Vec2, least: f32) -> Camera {
    let (size, pixels) = (IVec2::from(map.size()).as_vec2(), vec2(room.width(), room.height()));
    let scale = (pixels / size).min_element().clamp(least, LARGEST_TILE);
    let slack = ((size - pixels / scale) / 2.0).max(Vec2::ZERO);
    let middle = size / 2.0 + (focus - size / 2.0).clamp(-slack, slack);
    let offset =
        vec2(screen_width(), screen_height()) / 2.0 - vec2(room.center().x, room.center().y);
    Camera { centre: middle + offset / scale, height: screen_height().max(1.0) / scale }
}

/// The ground, spots, starts and whatever still has `blows` left to take.
pub fn draw_map(map: &Map, blows: impl Fn(Tile) -> u8, camera: &Camera, art: &Art) {
    clear_background(ink(art::NIGHT, 1.0));
    camera.activate();
    let tiles: Vec<Tile> = map.tiles().filter(|&tile| camera.sees(centre(tile), 1.0)).collect();
    for (kind, sprite) in Ground::ALL.into_iter().zip(&art.ground) {
        for &tile in tiles.iter().filter(|&&tile| map.at(tile).0 == kind) {
            let shade = if (tile[0] + tile[1]) % 2 == 0 { 1.0 } else { 0.95 };
            sprite.fill(square(centre(tile), 1.0), Color::new(shade, shade, shade, 1.0));
        }
    }
    map.spots().iter().for_each(|&spot| art.spot.fill(square(centre(spot), 0.95), WHITE));
    for (start, colour) in map.starts().map(centre).into_iter().zip(art::SIDES) {
        draw_poly_lines(start.x, start.y, 32, 0.36, 0.0, 0.07, ink(colour, 0.9));
    }
    for (kind, sprite) in Obstacle::ALL[1..].iter().zip(&art.obstacles) {
        for &tile in tiles.iter().filter(|&&tile| map.at(tile).1 == *kind) {
            let lost = kind.blows() - blows(tile);
            if *kind == Obstacle::Stone || blows(tile) > 0 {
                sprite.fill(square(centre(tile), 1.0 - 0.17 * f32::from(lost)), WHITE);
            }
        }
    }
}

pub fn draw(game: &Duel, frame: &Frame, camera: &Camera, art: &Art, effects: &Effects) {
    let bout = &game.bout;
    draw_map(bout.arena.map(), |tile| bout.arena.blows(tile), camera, art);
    if frame.inspecting && !bout.resting {
        draw_thoughts(game, effects.position(1, frame));
    }
    let shown = if bout.resting { &bout.fighters[..] } else { &bout.fighters[PLAYER..=PLAYER] };
    for (fighter, colour) in shown.iter().zip(art::SIDES) {
        for trap in fighter.traps.iter().filter(|trap| bout.resting || !trap.sprung) {
            let (at, opacity) = (centre(trap.tile), if trap.sprung { 0.45 } else { 0.9 });
            draw_poly(at.x, at.y, 24, 0.45, 0.0, ink(colour, opacity * 0.7));
            art.tokens[trap.kind as usize].fill(square(at, 0.62), WHITE.with_alpha(opacity));
        }
    }
    let time = (bout.clock as f32 + frame.between) / 30.0;
    for &(tile, kind) in bout.tokens.iter().filter(|_| !bout.resting) {
        let at = centre(tile) - vec2(0.0, 0.1 + 0.06 * libm::sinf(time * 4.0 + tile[0] as f32));
        draw_poly(at.x, at.y, 24, 0.44, 0.0, ink(art::GOLD, 0.55));
        art.tokens[kind as usize].fill(square(at, 0.72), WHITE);
    }
    let mut places = [0, 1].map(|side| effects.position(side, frame));
    // Two on one tile stand side by side.
    let crowding = (0.3 - places[0].distance(places[1]) / 2.0).max(0.0);
    (places[0].x, places[1].x) = (places[0].x - crowding, places[1].x + crowding);
    let first = usize::from(places[1].y < places[0].y);
    for side in [first, 1 - first] {
        let (body, enemy) = (&bout.fighters[side].body, &bout.fighters[1 - side].body);
        let aim = match bout.arena.reaches(body.tile, enemy.tile) {
            true => (places[1 - side] - places[side]).normalize_or(Vec2::X),
            false => IVec2::from(body.facing.from([0, 0])).as_vec2(),
        };
        let pose = Pose { at: places[side], aim, time, flash: effects.flash(side) };
        draw_fighter(side, body, &pose, art);
    }
    effects.draw(art);
}

/// The AI's suspicion, and its route.
fn draw_thoughts(game: &Duel, mut from: Vec2) {
    for tile in game.bout.arena.map().tiles() {
        let (suspicion, at) = (game.mind.watch.suspicion.at(tile), square(centre(tile), 0.94));
        if suspicion > 0.005 {
            draw_rectangle(at.x, at.y, at.w, at.h, ink(art::DANGER, suspicion.sqrt().min(0.85)));
        }
    }
    for to in game.mind.route.tiles().map(centre) {
        draw_line(from.x, from.y, to.x, to.y, 0.09, WHITE);
        from = to;
    }
    if game.mind.route.goal().is_some() {
        draw_poly_lines(from.x, from.y, 24, 0.46, 0.0, 0.07, WHITE);
    }
}

pub struct Pose {
    pub at: Vec2,
    /// Where a strike would go.
    pub aim: Vec2,
    pub time: f32,
    /// How lately it was hurt, from 0 to 1.
    pub flash: f32,
}

pub fn draw_fighter(side: usize, body: &Body, &Pose { at, aim, time, flash }: &Pose, art: &Art) {
    let turned = |angle: f32| vec2(libm::cosf(angle), libm::sinf(angle));
    let (pace, sway) = match body.doing {
        Doing::Walking => (15.7, 0.14),
        Doing::Snared => (30.0, 0.2),
        _ => (3.0, 0.03),
    };
    let beat = libm::sinf(time * pace);
    let tint = Color::new(1.0, 1.0 - flash, 1.0 - flash, 1.0);
    draw_ellipse(at.x, at.y + 0.33, 0.36, 0.14, 0.0, BLACK.with_alpha(0.3));
    if body.doing == Doing::Down {
        art.bodies[side].draw(at, 1.1, Vec2::Y, tint.with_alpha(0.7));
        for star in [0.0, 2.1, 4.2].map(|angle| at + turned(angle + time * 6.0) * vec2(0.4, 0.15)) {
            draw_poly(star.x, star.y - 0.45, 4, 0.09, 0.0, ink(art::GOLD, 1.0));
        }
        return;
    }
    let hop = vec2(0.0, -0.2 - beat.abs() * sway * 0.6);
    let behind = if body.facing == Way::Left { 1.9 } else { 0.0 };
    art.tails[side].draw(at + vec2(0.0, 0.2), 1.25, turned(behind + beat * (0.15 + sway)), tint);
    for foot in [-1.0, 1.0] {
        let lift = (beat * foot * sway).max(0.0);
        draw_ellipse(at.x + foot * 0.14, at.y + 0.33 - lift, 0.11, 0.07, 0.0, ink(art::NIGHT, 1.0));
    }
    art.bodies[side].draw(at + hop, 1.2, turned(beat * sway), tint);
    if body.doing == Doing::Snared {
        art.tokens[Token::Snare as usize].fill(square(at + vec2(0.05, 0.2), 0.8), WHITE);
    } else if body.doing == Doing::Striking {
        let swing = (STRIKE_TICKS.saturating_sub(body.wait) as f32 / 3.0).min(1.0);
        let size = 2.0 + 0.15 * body.power as f32;
        art.mallet.draw(at, size, aim.rotate(turned(1.5 * (swing - 1.0))), WHITE);
    }
}
