//! Draws the map and all that is on it.

use std::collections::BTreeMap;

use macroquad::prelude::*;
use shell::egui::Color32;
use shell::theme::ink;
use shell::{Camera, Frame, Speaker};

use super::art::{self, Art};
use super::controls::Selection;
use super::ground::{self, FogLayer};
use super::{bounds, xy};
use crate::sim::rules::{FIELD_RADIUS, HEALTH, HILL_RADIUS};
use crate::sim::{Ant, AntId, Event, Kind, Order, Task, World};

const ANT_SIZE: f32 = 29.0;
/// Ticks for which a blow or a death shows.
const FLASH_TICKS: u32 = 8;

pub struct Scenery {
    art: Art,
    /// Where each ant looks, and how far it has walked.
    gaits: BTreeMap<AntId, (Vec2, f32)>,
    /// Blows and deaths: the place, the size, and the tick.
    flashes: Vec<(Vec2, f32, u32)>,
    fog: FogLayer,
}

/// Where an ant is drawn in this frame.
pub fn ant_at(ant: &Ant, frame: &Frame) -> Vec2 {
    xy(ant.before).lerp(xy(ant.position), frame.between)
}

/// Whether the player may see an ant.
pub fn is_shown(ant: &Ant, world: &World) -> bool {
    world.allied(0, ant.team) || world.player_sees(ant.position)
}

/// The anthills that the player knows of: each one's team and place.
pub fn known_hills(world: &World) -> impl Iterator<Item = (usize, Vec2)> + '_ {
    let hills = world.teams.iter().map(|team| xy(team.home)).enumerate();
    hills.filter(|(_, home)| !world.is_foggy() || world.fog.is_explored(home.to_array()))
}

impl Scenery {
    pub fn new(art: Art) -> Self {
        Self { art, gaits: BTreeMap::new(), flashes: Vec::new(), fog: FogLayer::new() }
    }

    pub fn ticked(&mut self, world: &World, camera: &Camera, speaker: &mut Speaker) {
        for ant in &world.ants {
            let step = xy(ant.position) - xy(ant.before);
            let toward = match (ant.task, world.target(ant)) {
                (_, Some((goal, _))) if step.length() < 2.0 => xy(goal) - xy(ant.position),
                (Task::Idle, _) => Vec2::ZERO,
                _ => step,
            };
            let (facing, walked) = self.gaits.entry(ant.id).or_insert((resting_way(ant), 0.0));
            *facing =
                facing.lerp(toward.normalize_or_zero(), 0.55).try_normalize().unwrap_or(*facing);
            *walked += step.length();
        }
        self.flashes.retain(|flash| world.tick < flash.2 + FLASH_TICKS);
        for event in &world.events {
            let (sound, flash) = match *event {
                Event::Struck { at, .. } => ("bite", Some((at, 24.0))),
                Event::Died { ant, at, .. } => {
                    self.gaits.remove(&ant);
                    ("death", Some((at, 60.0)))
                }
                Event::Delivered { team: 0, .. } => ("delivery", None),
                Event::Bought { team: 0, .. } => ("purchase", None),
                _ => continue,
            };
            if flash.is_none_or(|(at, _)| camera.sees(at, 30.0) && world.player_sees(at)) {
                self.flashes.extend(flash.map(|(at, size)| (xy(at), size, world.tick)));
                speaker.play(sound, 1.0);
            }
        }
    }

    pub fn draw(&mut self, world: &World, frame: &Frame, camera: &Camera, selection: &Selection) {
        clear_background(ink(art::GROUND, 1.0));
        ground::draw(world, camera, &self.art.grass);
        let fields = world.known_fields();
        for field in fields.filter(|field| camera.sees(field.position, 30.0)) {
            let size = FIELD_RADIUS * (1.1 + 0.2 * (field.units.min(50) as f32).sqrt());
            let turn =
                Vec2::from_angle(if field.kind == Kind::Food { field.id.0 as f32 } else { 0.0 });
            self.art.kinds[field.kind as usize].draw(xy(field.position), size, turn, WHITE);
        }
        for (_, home) in known_hills(world) {
            self.art.anthill.draw(home, 2.4 * HILL_RADIUS, Vec2::X, WHITE);
        }
        self.marks(world, frame, selection);
        self.ants(world, frame, camera);
        for (team, home) in known_hills(world) {
            self.art.flag.draw(home + vec2(18.0, -30.0), 36.0, Vec2::X, ink(art::TEAMS[team], 1.0));
        }
        for &(at, size, tick) in &self.flashes {
            let age = ((world.tick - tick) as f32 + frame.between) / FLASH_TICKS as f32;
            self.art.ring.draw(
                at,
                size * (0.4 + age),
                Vec2::X,
                WHITE.with_alpha(1.0 - age.min(1.0)),
            );
        }
        if world.is_foggy() {
            self.fog.draw(world, camera);
        }
        selection.ants(world).filter(|ant| ant.team == 0).for_each(|ant| orders(ant, world, frame));
        // Whatever reaches off the map is covered.
        let (Rect { w, h, .. }, far) = (bounds(world), 30_000.0);
        for [x, y] in [[-far, -far / 2.0], [w, -far / 2.0], [-far / 2.0, -far], [-far / 2.0, h]] {
            draw_rectangle(x, y, far, far, ink(art::VOID, 1.0));
        }
    }

    /// Rings under what is selected.
    fn marks(&self, world: &World, frame: &Frame, selection: &Selection) {
        let ring =
            |at: Vec2, size: f32, colour| self.art.ring.draw(at, size, Vec2::X, ink(colour, 0.9));
        match selection {
            Selection::Field(id) => world
                .known_field(*id)
                .into_iter()
                .for_each(|field| ring(xy(field.position), 52.0, art::GOOD)),
            Selection::Hill(team) => ring(xy(world.teams[*team].home), 92.0, art::GOOD),
            Selection::Ants(_) => {}
        }
        for ant in selection.ants(world) {
            ring(ant_at(ant, frame), 32.0, if ant.team == 0 { art::GOOD } else { Color32::WHITE });
        }
    }

    /// One sprite at a time, which keeps the batches long.
    fn ants(&self, world: &World, frame: &Frame, camera: &Camera) {
        let seen =
            world.ants.iter().filter(|ant| camera.sees(ant.position, 30.0) && is_shown(ant, world));
        let poses: Vec<(&Ant, Vec2, Vec2, usize)> = seen
            .map(|ant| {
                let (facing, walked) =
                    self.gaits.get(&ant.id).copied().unwrap_or((resting_way(ant), 0.0));
                let lunge = ant.cooldown.saturating_sub(16) as f32;
                (ant, ant_at(ant, frame) + facing * lunge, facing, (walked / 9.0) as usize % 2)
            })
            .collect();
        for (stride, sprite) in self.art.ant.iter().enumerate() {
            for &(ant, at, facing, _) in poses.iter().filter(|pose| pose.3 == stride) {
                sprite.draw(at, ANT_SIZE, facing, ink(art::TEAMS[ant.team], 1.0));
            }
        }
        for (kind, sprite) in Kind::ALL.into_iter().zip(&self.art.kinds) {
            for &(_, at, facing, _) in poses.iter().filter(|pose| pose.0.load == Some(kind)) {
                sprite.draw(at + facing * 14.0, 11.0, facing, WHITE);
            }
        }
        for &(ant, at, ..) in poses.iter().filter(|pose| pose.0.health < HEALTH) {
            let share = ant.health as f32 / HEALTH as f32;
            draw_rectangle(at.x - 11.0, at.y - 19.0, 22.0, 4.0, ink(art::VOID, 0.8));
            draw_rectangle(
                at.x - 10.0,
                at.y - 18.0,
                20.0 * share,
                2.0,
                ink(art::BAD.lerp_to_gamma(art::GOOD, share), 1.0),
            );
        }
    }
}

/// Where an ant looks before it has moved.
fn resting_way(ant: &Ant) -> Vec2 {
    Vec2::from_angle(ant.id.0 as f32 * 2.4)
}

/// The way through an ant's orders.
fn orders(ant: &Ant, world: &World, frame: &Frame) {
    let mut from = ant_at(ant, frame);
    for order in &ant.orders {
        let (to, colour) = match *order {
            Order::Move(goal) => (Some(goal), art::GOOD),
            Order::AttackMove(goal) => (Some(goal), art::BAD),
            Order::Attack(other) => (
                world.ant(other).filter(|other| is_shown(other, world)).map(|other| other.position),
                art::BAD,
            ),
            Order::Gather(field) => {
                (world.known_field(field).map(|field| field.position), art::KINDS[0])
            }
            Order::Unload => (Some(world.teams[0].home), art::KINDS[0]),
            Order::Stop | Order::Hold => continue,
        };
        let Some(to) = to.map(xy) else { continue };
        draw_line(from.x, from.y, to.x, to.y, 1.2, ink(colour, 0.6));
        draw_poly(to.x, to.y, 4, 4.0, 0.0, ink(colour, 0.9));
        from = to;
    }
}
