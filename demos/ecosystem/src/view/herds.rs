//! The animals, put together from legs, a body, a head and a tail.

use ai_steering::Id;
use macroquad::prelude::*;
use shell::theme::{ink, rgb};
use shell::{Camera, Frame};

use super::art::{self, Art};
use super::{bearing, scatter, xy};
use crate::sim::{Activity, DT, Ecosystem, Kind};

/// The width of a grown body's sprite, in tiles, by kind.
const SIZE: [f32; 2] = [1.25, 1.6];
const LEGS: [u32; 2] = [0x5a3c1e, 0x3a120e];

/// How one animal is carrying itself.
#[derive(Clone, Copy)]
struct Gait {
    id: Id,
    /// Where it was after the last two ticks.
    places: [Vec2; 2],
    facing: Vec2,
    /// How far its legs are through their swing, in radians.
    stride: f32,
    /// How far its head is down, from 0 to 1.
    stoop: f32,
}

/// One animal in one frame.
struct Pose {
    kind: Kind,
    place: Vec2,
    facing: Vec2,
    size: f32,
    stride: f32,
    /// Its speed, from 0 to about 1.
    haste: f32,
    stoop: f32,
    coat: Color,
}

/// The gait of every animal, by slot.
#[derive(Default)]
pub struct Herds(Vec<Option<Gait>>);

impl Herds {
    /// Gives a gait to each animal that has none yet.
    pub fn add_newcomers(&mut self, world: &Ecosystem) {
        for (id, boid) in world.flock.iter() {
            self.0.resize(self.0.len().max(id.slot() + 1), None);
            let gait = &mut self.0[id.slot()];
            if gait.is_none_or(|gait| gait.id != id) {
                let facing = xy(boid.velocity).try_normalize().unwrap_or(Vec2::X);
                let places = [xy(boid.position); 2];
                *gait = Some(Gait { id, places, facing, stride: 0.0, stoop: 0.0 });
            }
        }
    }

    pub fn ticked(&mut self, world: &Ecosystem) {
        self.add_newcomers(world);
        for (id, boid) in world.flock.iter() {
            let (place, velocity) = (xy(boid.position), xy(boid.velocity));
            let (speed, heading) = (velocity.length(), velocity.try_normalize().unwrap_or(Vec2::X));
            let Some(gait) = self.0[id.slot()] else { continue };
            let down = world.animal(id).is_some_and(|animal| animal.chewing > 0.0);
            // One that is nearly still turns slowly, however it is jostled.
            let facing = gait.facing.lerp(heading, (0.2 * speed).min(0.45));
            self.0[id.slot()] = Some(Gait {
                id,
                places: [gait.places[1], place],
                facing: facing.try_normalize().unwrap_or(heading),
                stride: (gait.stride + 9.0 * speed.sqrt() * DT) % (64.0 * std::f32::consts::TAU),
                stoop: gait.stoop + 0.25 * (f32::from(down) - gait.stoop),
            });
        }
    }

    /// Where an animal is in this frame.
    pub fn place(&self, id: Id, frame: &Frame) -> Option<Vec2> {
        self.gait(id).map(|gait| gait.places[0].lerp(gait.places[1], frame.between))
    }

    fn gait(&self, id: Id) -> Option<Gait> {
        self.0.get(id.slot())?.filter(|gait| gait.id == id)
    }

    pub fn draw(&self, world: &Ecosystem, camera: &Camera, art: &Art, frame: &Frame, seconds: f32) {
        let (seen, scale) = (camera.visible(), camera.scale());
        let seen = Rect::new(seen.x - 2.0, seen.y - 2.0, seen.w + 4.0, seen.h + 4.0);
        let shown = world.animals().filter_map(|animal| {
            Some((animal, self.place(animal.id, frame).filter(|&place| seen.contains(place))?))
        });
        let poses = shown.clone().filter_map(|(animal, place)| {
            let Gait { facing, stride, stoop, places, .. } = self.gait(animal.id)?;
            let grown = (0.55 + 0.45 * animal.grown()) * (0.7 + 0.3 * animal.traits.appetite);
            let shade = 0.86 + 0.14 * scatter(animal.id.slot(), 5);
            Some(Pose {
                kind: animal.kind,
                place,
                facing,
                size: (SIZE[animal.kind as usize] * grown).max(5.0 / scale),
                stride,
                haste: (places[0].distance(places[1]) / DT / 4.0).min(1.0),
                stoop,
                coat: Color::new(shade.sqrt(), shade, shade, 1.0),
            })
        });
        let poses: Vec<Pose> = poses.collect();
        for kind in Kind::ALL {
            draw_kind(kind, poses.iter().filter(|pose| pose.kind == kind), art, scale, seconds);
        }
        if frame.inspecting {
            for (animal, place) in shown.filter(|(animal, _)| animal.activity != Activity::Roaming)
            {
                let badge = place - vec2(0.0, 0.45);
                art.puff.draw(badge, 0.56, Vec2::X, BLACK.with_alpha(0.7));
                art.puff.draw(badge, 0.42, Vec2::X, ink(art::of_activity(animal.activity), 1.0));
            }
        }
    }
}

/// Draws part after part, as one sprite many times in a row is quickest.
fn draw_kind<'a>(
    kind: Kind,
    poses: impl Iterator<Item = &'a Pose> + Clone,
    art: &Art,
    scale: f32,
    seconds: f32,
) {
    let swing = |pose: &Pose, lag: f32| libm::sinf(pose.stride + lag);
    // A running animal leaves the ground at each bound.
    let leap = |pose: &Pose| pose.haste * pose.haste * swing(pose, 1.0).max(0.0);
    if scale >= 9.0 {
        for pose in poses.clone() {
            let place = pose.place + vec2(0.1, 0.16) * (1.0 + leap(pose));
            art.shadow.draw(place, 1.15 * pose.size, pose.facing, BLACK.with_alpha(0.28));
        }
        for pose in poses.clone() {
            for (along, side) in [(0.16, 1.0), (0.16, -1.0), (-0.22, 1.0), (-0.22, -1.0f32)] {
                // Diagonal legs swing together in a walk, and the two of a pair in a gallop.
                let lag =
                    if along > 0.0 { 0.0 } else { 3.1 } + side.max(0.0) * 3.1 * (1.0 - pose.haste);
                let reach = swing(pose, lag) * (0.22 * pose.haste.sqrt());
                let offset = pose.facing.rotate(vec2(along + reach, 0.125 * side)) * pose.size;
                art.leg.draw(
                    pose.place + offset,
                    0.26 * pose.size,
                    pose.facing,
                    ink(rgb(LEGS[kind as usize]), 1.0),
                );
            }
        }
        for pose in poses.clone().filter(|_| kind == Kind::Predator) {
            let wag = bearing(
                0.45 * (1.0 - 0.7 * pose.haste) * libm::sinf(0.5 * pose.stride + 2.0 * seconds),
            );
            let root = pose.place - pose.facing * 0.29 * pose.size;
            art.tail.draw(root, 0.8 * pose.size, pose.facing.rotate(wag), pose.coat);
        }
    }
    for pose in poses.clone() {
        let facing = pose.facing.rotate(bearing(0.06 * swing(pose, 0.0)));
        art.bodies[kind as usize].draw(
            pose.place,
            pose.size * (1.0 + 0.1 * leap(pose)),
            facing,
            pose.coat,
        );
    }
    for pose in poses.filter(|_| scale >= 5.0) {
        let nibble = 0.3 * pose.stoop * libm::sinf(11.0 * seconds + 40.0 * pose.coat.g);
        let facing = pose
            .facing
            .rotate(bearing(nibble + 0.15 * (1.0 - pose.haste) * libm::sinf(pose.stride / 4.0)));
        let neck = (pose.facing * 0.26 + facing * (0.17 + 0.05 * pose.stoop + 0.04 * leap(pose)))
            * pose.size;
        art.heads[kind as usize].draw(
            pose.place + neck,
            pose.size * (0.78 - 0.12 * pose.stoop),
            facing,
            pose.coat,
        );
    }
}
