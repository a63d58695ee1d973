//! What lingers after an event: sparks, splats, flashes and shake. None of it touches the game.

use std::collections::VecDeque;

use macroquad::prelude::*;
use macroquad::rand::gen_range;
use shell::egui::Color32;
use shell::theme::ink;

use super::art::{self, Art};
use super::xy;
use crate::sim::{DT, Event, Shooter};

const MAX_SPLATS: usize = 200;
const MAX_RINGS: usize = 6;
const RING_SECONDS: f32 = 0.6;

struct Particle {
    position: Vec2,
    velocity: Vec2,
    colour: Color32,
    seconds_left: f32,
}

#[derive(Default)]
pub struct Effects {
    /// Game seconds since this view was made.
    pub clock: f32,
    /// From 1 when the player is bitten, down to 0.
    pub pain: f32,
    /// Whether the gun fired in the last tick.
    pub flash: bool,
    /// The wave that has just begun, and the seconds for which to say so.
    pub banner: (u32, f32),
    particles: Vec<Particle>,
    /// Position and direction.
    splats: VecDeque<(Vec2, Vec2)>,
    /// Screams: position and age.
    rings: Vec<(Vec2, f32)>,
}

impl Effects {
    pub fn ticked(&mut self, game: &Shooter) {
        self.clock += DT;
        (self.pain, self.flash) = ((self.pain - 2.5 * DT).max(0.0), false);
        self.banner.1 -= DT;
        self.particles.retain_mut(|particle| {
            particle.position += particle.velocity * DT;
            particle.velocity *= 0.85;
            particle.seconds_left -= DT;
            particle.seconds_left > 0.0
        });
        self.rings.retain_mut(|(_, age)| {
            *age += DT;
            *age < RING_SECONDS
        });
        game.events.iter().for_each(|event| self.react(event, game));
    }

    fn react(&mut self, event: &Event, game: &Shooter) {
        match *event {
            Event::Shot => self.flash = true,
            Event::Spark(place, normal) => self.burst(xy(place), xy(normal), art::FIRE, 4),
            Event::Hit(place, direction) => self.burst(xy(place), xy(direction), art::GOO, 6),
            Event::Kill(place, direction) => {
                self.burst(xy(place), xy(direction) * 0.5, art::GOO, 18);
                self.splats.truncate(MAX_SPLATS - 1);
                self.splats.push_front((xy(place), xy(direction)));
            }
            Event::Bite(_) => {
                self.pain = 1.0;
                self.burst(xy(game.player.position), Vec2::ZERO, art::DANGER, 6);
            }
            Event::Scream(place) if self.rings.len() < MAX_RINGS => {
                self.rings.push((xy(place), 0.0))
            }
            Event::Pickup(supply, place) => {
                self.burst(xy(place), Vec2::ZERO, art::of_supply(supply), 14)
            }
            Event::Wave(wave) => self.banner = (wave, 2.5),
            Event::Scream(_) | Event::Empty => {}
        }
    }

    fn burst(&mut self, position: Vec2, direction: Vec2, colour: Color32, count: usize) {
        self.particles.extend((0..count).map(|_| {
            let velocity = (direction + vec2(gen_range(-1.0, 1.0), gen_range(-1.0, 1.0))) * 6.0;
            Particle { position, velocity, colour, seconds_left: gen_range(0.15, 0.45) }
        }));
    }

    /// How far the camera is knocked.
    pub fn shake(&self) -> Vec2 {
        vec2(libm::sinf(self.clock * 71.0), libm::cosf(self.clock * 53.0)) * 0.14 * self.pain
    }

    pub fn draw_on_floor(&self, art: &Art) {
        for (age, &(place, direction)) in self.splats.iter().enumerate() {
            art.splat.draw(
                place,
                1.7,
                direction,
                ink(art::GOO, 0.26 * (1.0 - age as f32 / MAX_SPLATS as f32)),
            );
        }
    }

    /// `lag` is the seconds by which the picture is behind the last tick.
    pub fn draw_in_air(&self, art: &Art, lag: f32) {
        for particle in &self.particles {
            let colour = ink(particle.colour, (particle.seconds_left * 6.0).min(1.0));
            art.glow.draw(particle.position - particle.velocity * lag, 0.36, Vec2::X, colour);
        }
        for &(place, age) in &self.rings {
            let done = (age - lag).max(0.0) / RING_SECONDS;
            draw_poly_lines(
                place.x,
                place.y,
                48,
                0.5 + 3.0 * done,
                0.0,
                0.07,
                ink(art::DANGER, 0.5 * (1.0 - done)),
            );
        }
    }
}
