//! Dust, ripples and hearts, and the sounds that go with them.

use anyhow::Result;
use macroquad::prelude::*;
use shell::theme::{ink, rgb};
use shell::{Camera, Speaker, Tone, Wave};

use super::art::{self, Art};
use super::{bearing, xy};
use crate::sim::{DT, Ecosystem, Event};

const MAX_MOTES: usize = 1500;
/// An animal faster than this kicks up dust.
const GALLOP: f32 = 2.6;

#[derive(Clone, Copy, PartialEq)]
enum Look {
    Dust,
    Fur,
    Ripple,
    Heart,
}

struct Mote {
    look: Look,
    place: Vec2,
    drift: Vec2,
    /// From 0 to 1, where it is gone.
    age: f32,
}

#[derive(Default)]
pub struct Effects(Vec<Mote>);

impl Effects {
    pub fn define_sounds(speaker: &mut Speaker) -> Result<()> {
        let tone = |wave, pitch, time, volume| Tone { wave, pitch, time, volume };
        let chirp = |pitch: f32, start: f32| {
            tone(Wave::Sine, [pitch, 1.1 * pitch], [start, start + 0.14], 0.04)
        };
        speaker.define("birth", &[chirp(880.0, 0.0), chirp(1320.0, 0.08)])?;
        speaker.define("sip", &[tone(Wave::Sine, [420.0, 900.0], [0.0, 0.07], 0.025)])?;
        let growl = tone(Wave::Saw, [110.0, 60.0], [0.0, 0.3], 0.07);
        speaker.define("kill", &[growl, tone(Wave::Noise, [900.0, 200.0], [0.0, 0.2], 0.06)])
    }

    pub fn ticked(&mut self, world: &Ecosystem, camera: &Camera, speaker: &mut Speaker) {
        self.0.retain_mut(|mote| {
            (mote.place, mote.drift) = (mote.place + mote.drift * DT, mote.drift * 0.94);
            mote.age += DT / 1.1;
            mote.age < 1.0
        });
        let (seen, loudness) = (camera.visible(), (16.0 / camera.height).min(1.0));
        let mut add = |look, place: Vec2, drift| {
            let room = self.0.len() < MAX_MOTES && seen.contains(place);
            self.0.extend(room.then_some(Mote { look, place, drift, age: 0.0 }));
            if room { loudness } else { 0.0 }
        };
        for &event in &world.events {
            match event {
                Event::Birth(_, place) => {
                    speaker.play("birth", add(Look::Heart, xy(place), vec2(0.0, -2.2)))
                }
                Event::Sip(place) => {
                    let water =
                        xy(place
                            - world.land.shore.slope(place) * (world.land.shore.at(place) + 0.4));
                    speaker.play("sip", add(Look::Ripple, water, Vec2::ZERO));
                }
                Event::Kill(place) => {
                    for tuft in 0..9 {
                        let drift = bearing(2.4 * tuft as f32) * (1.0 + 0.2 * tuft as f32);
                        speaker.play("kill", add(Look::Fur, xy(place), drift));
                    }
                }
                Event::Death(_, place) => _ = add(Look::Dust, xy(place), Vec2::ZERO),
            }
        }
        for (id, boid) in world.flock.iter() {
            let velocity = xy(boid.velocity);
            if (world.ticks % 4) as usize == id.slot() % 4
                && velocity.length_squared() > GALLOP * GALLOP
            {
                add(Look::Dust, xy(boid.position) - velocity * 0.12, velocity * -0.1);
            }
        }
    }

    /// Draws what lies under the animals, or what floats over them.
    pub fn draw(&self, art: &Art, over: bool) {
        for look in if over { [Look::Fur, Look::Heart] } else { [Look::Ripple, Look::Dust] } {
            for &Mote { place, age, .. } in self.0.iter().filter(|mote| mote.look == look) {
                let (sprite, size, colour, opacity) = match look {
                    Look::Dust => (&art.puff, 0.45 + 0.9 * age, rgb(0xf0e2b8), 0.45),
                    Look::Fur => (&art.puff, 0.4 - 0.2 * age, rgb(0xfff0d0), 1.5),
                    Look::Ripple => (&art.ring, 0.2 + age, rgb(0xffffff), 0.8),
                    Look::Heart => (&art.heart, 0.65 * (5.0 * age).min(1.0), art::LOVE, 2.5),
                };
                sprite.draw(place, size, Vec2::X, ink(colour, (opacity * (1.0 - age)).min(1.0)));
            }
        }
    }
}
