//! What moves smoothly between ticks: poses, doors, crates, and the rings that show noises.

use std::f32::consts::{PI, TAU};

use macroquad::prelude::*;

use super::camera::xyz;
use crate::sim::{Body, DT, DoorState, Event, Gait, Heist};

/// How long the ring of a noise takes to spread, in seconds.
pub const RIPPLE_SECONDS: f32 = 0.6;

/// A figure at one moment.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pose {
    pub position: Vec3,
    /// Its heading, from south towards east.
    pub angle: f32,
    /// The metres that it has walked, which drive its legs.
    pub stride: f32,
    pub speed: f32,
}

/// A figure's poses at the last two ticks.
#[derive(Clone, Copy, Debug)]
pub struct Track([Pose; 2]);

impl Track {
    fn new(body: &Body) -> Self {
        let angle = libm::atan2f(body.facing.x, body.facing.z);
        Self([Pose { position: xyz(body.position), angle, ..Pose::default() }; 2])
    }

    fn advance(&mut self, body: &Body) {
        let last = self.0[1];
        let now = Self::new(body).0[0];
        let step = last.position.distance(now.position);
        let turn = (now.angle - last.angle + PI).rem_euclid(TAU) - PI;
        let next = Pose {
            // The height is eased, because stairs rise in steps.
            position: now.position.with_y(last.position.y.lerp(now.position.y, 0.5)),
            angle: last.angle + turn * 0.6,
            stride: last.stride + step,
            speed: last.speed.lerp((step / DT).min(5.0), 0.3),
        };
        self.0 = [last, next];
    }

    pub fn at(&self, between: f32) -> Pose {
        let [from, to] = self.0;
        Pose {
            position: from.position.lerp(to.position, between),
            angle: from.angle.lerp(to.angle, between),
            stride: from.stride.lerp(to.stride, between),
            speed: to.speed,
        }
    }
}

/// A noise that is being shown.
pub struct Ripple {
    pub centre: Vec3,
    pub radius: f32,
    pub age: f32,
}

pub struct Effects {
    /// Game seconds since the view was made.
    pub clock: f32,
    pub thief: Track,
    /// From 0 for a standing thief to 1 for a crouching one.
    pub crouch: f32,
    pub guards: Vec<Track>,
    /// How far each door is open, from 0 to 1.
    pub doors: Vec<f32>,
    /// Where each crate is drawn.
    pub crates: Vec<Vec3>,
    pub ripples: Vec<Ripple>,
    /// The seconds left of the flash that follows a hit.
    pub hurt: f32,
}

impl Effects {
    pub fn new(game: &Heist) -> Self {
        Self {
            clock: 0.0,
            thief: Track::new(&game.thief.body),
            crouch: f32::from(game.thief.gait == Gait::Crouch),
            guards: game.squad.guards.iter().map(|guard| Track::new(&guard.body)).collect(),
            doors: game
                .world
                .doors
                .iter()
                .map(|door| f32::from(door.state == DoorState::Open))
                .collect(),
            crates: game.world.crates.iter().map(|item| xyz(item.position)).collect(),
            ripples: Vec::new(),
            hurt: 0.0,
        }
    }

    pub fn ticked(&mut self, game: &Heist) {
        self.clock += DT;
        self.hurt = (self.hurt - DT).max(0.0);
        self.thief.advance(&game.thief.body);
        self.crouch = self.crouch.lerp(f32::from(game.thief.gait == Gait::Crouch), 0.35);
        for (track, guard) in self.guards.iter_mut().zip(&game.squad.guards) {
            track.advance(&guard.body);
        }
        for (shown, door) in self.doors.iter_mut().zip(&game.world.doors) {
            *shown = shown.lerp(f32::from(door.state == DoorState::Open), 0.35);
        }
        for (shown, item) in self.crates.iter_mut().zip(&game.world.crates) {
            *shown = shown.lerp(xyz(item.position), 0.25);
        }
        for ripple in &mut self.ripples {
            ripple.age += DT;
        }
        self.ripples.retain(|ripple| ripple.age < RIPPLE_SECONDS);
        for event in &game.world.events {
            match *event {
                Event::Noise(noise) => self.ripples.push(Ripple {
                    centre: xyz(noise.position),
                    radius: noise.range,
                    age: 0.0,
                }),
                Event::Hit => self.hurt = 0.5,
                _ => {}
            }
        }
    }
}
