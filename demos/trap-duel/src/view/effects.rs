//! What moves between ticks: the fighters' strides, splinters, and words that float up.

use macroquad::prelude::*;
use shell::egui::{self, Align2, Color32};
use shell::theme::{self, ink, rgb};
use shell::{Camera, Frame};

use super::art::{self, Art};
use super::world::centre;
use crate::sim::{Doing, Duel, Event, Obstacle, TICKS, Token};

/// How long an effect lasts, in ticks.
const LIFE: f32 = TICKS as f32;

enum Look {
    Words(String, Color32),
    Burst(Color32),
    Sprung(Token),
}

pub struct Effects {
    /// Each side's place before the last tick, and after it.
    places: [[Vec2; 2]; 2],
    flashes: [f32; 2],
    /// Each with its place and its age.
    shown: Vec<(Look, Vec2, f32)>,
}

impl Effects {
    pub fn new(game: &Duel) -> Self {
        let places = game.bout.fighters.each_ref().map(|fighter| [centre(fighter.body.tile); 2]);
        Self { places, flashes: [0.0; 2], shown: Vec::new() }
    }

    pub fn position(&self, side: usize, frame: &Frame) -> Vec2 {
        self.places[side][0].lerp(self.places[side][1], frame.between)
    }

    pub fn flash(&self, side: usize) -> f32 {
        self.flashes[side]
    }

    pub fn ticked(&mut self, game: &Duel) {
        let bout = &game.bout;
        for ([before, now], fighter) in self.places.iter_mut().zip(&bout.fighters) {
            let (goal, body) = (centre(fighter.body.tile), fighter.body);
            *before = if now.distance(goal) > 1.5 { goal } else { *now };
            let left = if body.doing == Doing::Walking { body.wait as f32 } else { 0.0 };
            *now = before.lerp(goal, 1.0 / (left + 1.0));
        }
        self.flashes = self.flashes.map(|flash| (flash - 0.12).max(0.0));
        self.shown.iter_mut().for_each(|effect| effect.2 += 1.0);
        self.shown.retain(|effect| effect.2 < LIFE);
        let gain = |side: usize, points: u32| Look::Words(format!("+{points}"), art::SIDES[side]);
        let (at, settings) = (self.places.map(|place| place[1]), &bout.settings);
        let mut show = |look, place| self.shown.push((look, place, 0.0));
        for &event in &bout.events {
            match event {
                Event::Appeared(tile) => show(Look::Burst(art::GOLD), centre(tile)),
                Event::Took(side, _, tile) => show(gain(side, settings.token_points), centre(tile)),
                Event::Struck(side, true) => {
                    self.flashes[1 - side] = 0.8;
                    show(Look::Burst(Color32::WHITE), at[1 - side]);
                }
                Event::Chipped(tile) => {
                    let leafy = bout.arena.map().at(tile).1 == Obstacle::Hedge;
                    show(Look::Burst(rgb(if leafy { 0x2f7343 } else { 0xcf9450 })), centre(tile));
                }
                Event::Caught(side, kind, tile) => {
                    self.flashes[side] = 1.0;
                    show(Look::Sprung(kind), centre(tile));
                    show(Look::Burst(art::DANGER), centre(tile));
                    show(gain(1 - side, settings.catch_points), centre(tile));
                }
                Event::Fell(side) => {
                    let words = format!("Knockout +{}", settings.knockout_points);
                    show(Look::Words(words, art::SIDES[1 - side]), at[side] - vec2(0.0, 0.6));
                }
                _ => {}
            }
        }
    }

    pub fn draw(&self, art: &Art) {
        for (look, at, age) in &self.shown {
            let done = age / LIFE;
            match look {
                Look::Sprung(kind) => {
                    let tint = WHITE.with_alpha(1.0 - done * done);
                    art.tokens[*kind as usize].draw(*at, 1.3 - 0.4 * done.sqrt(), Vec2::X, tint);
                }
                Look::Burst(colour) if done < 0.4 => {
                    for angle in (0..7).map(|ray| ray as f32 * 0.9 + at.x) {
                        let bit =
                            *at + vec2(libm::cosf(angle), libm::sinf(angle)) * (0.3 + done * 1.5);
                        draw_poly(bit.x, bit.y, 4, 0.12 - done * 0.25, 0.0, ink(*colour, 1.0));
                    }
                }
                _ => {}
            }
        }
    }

    pub fn words(&self, camera: &Camera, painter: &egui::Painter) {
        for (look, at, age) in &self.shown {
            let Look::Words(words, colour) = look else { continue };
            let place = camera.to_screen(*at - vec2(0.0, 0.9 + 0.6 * age / LIFE));
            for (shift, colour) in [(1.5, art::NIGHT), (0.0, *colour)] {
                let place = place + egui::Vec2::splat(shift);
                painter.text(place, Align2::CENTER_CENTER, words, theme::bold_font(17.0), colour);
            }
        }
    }
}
