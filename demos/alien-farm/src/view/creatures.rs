//! The aliens: they hop, swing their tools, brood over their eggs, and wear their moods.

use std::f32::consts::TAU;

use libm::{cosf, sinf};
use macroquad::prelude::*;
use shell::Frame;
use shell::theme::ink;

use super::{ColonyView, art, place_of, xy};
use crate::sim::{Alien, Colony, Job, PLAY_DAYS, State, Task};

/// The height of a grown alien's picture.
pub const HEIGHT: f32 = 56.0;

/// How one alien stands in this frame.
struct Pose<'a> {
    alien: &'a Alien,
    feet: Vec2,
    body: Rect,
    /// From −1 for left to 1 for right.
    facing: f32,
    /// Its own clock, in radians.
    beat: f32,
}

impl<'a> Pose<'a> {
    fn of(alien: &'a Alien, colony: &Colony, frame: &Frame, time: f32) -> Self {
        let feet = place_of(alien, frame) + vec2(0.0, 8.0);
        let beat = time * 9.0 + (alien.id % 97) as f32 * 1.7;
        let (hop, squash) = match alien.state() {
            _ if alien.play_days + 3 > PLAY_DAYS => (22.0 * sinf(beat * 0.7).abs(), 0.1),
            State::Moving => ((4.0 + 5.0 * alien.mood.activity_bar()) * sinf(beat).abs(), 0.06),
            State::Performing => (0.0, 0.05),
            State::Idle => (0.0, 0.02),
        };
        let stretch = squash * sinf(if hop > 0.0 { 2.0 * beat } else { 0.5 * beat });
        let growth = (0.7 + alien.age()).min(1.0);
        let size = vec2(1.0 - stretch, 1.0 + stretch) * HEIGHT * growth;
        let shiver = 3.0 * alien.mood.craze() * sinf(beat * 4.0);
        let corner = feet - vec2(size.x / 2.0 + shiver, 0.9 * size.y + hop);
        let is_walking = alien.state() == State::Moving;
        let ahead = if is_walking { xy(colony.velocity(alien)) } else { Vec2::X };
        let facing = (2.0 * ahead.normalize_or_zero().x).clamp(-1.0, 1.0);
        Self { alien, feet, body: Rect::new(corner.x, corner.y, size.x, size.y), facing, beat }
    }

    /// Its number in [`Art::faces`](art::Art::faces).
    fn face(&self) -> usize {
        let alien = self.alien;
        let dozing = alien.likes.idle_days() > 28 && sinf(self.beat * 0.07) > 0.3;
        match alien.mood.happiness_bar() {
            _ if alien.mood.craze() > 0.0 => 3,
            _ if dozing || self.beat % 40.0 < 1.0 => 4,
            ..0.52 => 2,
            ..=0.7 => 1,
            _ => 0,
        }
    }
}

impl ColonyView {
    pub(super) fn draw_aliens(&self, colony: &Colony, frame: &Frame) {
        let seen = colony.aliens.iter().filter(|alien| self.camera.sees(alien.position, 90.0));
        let mut poses: Vec<_> = seen.map(|a| Pose::of(a, colony, frame, self.news.clock)).collect();
        poses.sort_by(|a, b| a.feet.y.total_cmp(&b.feet.y));
        let oval = |at: Vec2, w: f32| Rect::new(at.x - w / 2.0, at.y - w / 4.0, w, w / 2.0);
        for pose in &poses {
            self.art.disc.fill(oval(pose.feet, 0.7 * pose.body.w), ink(art::VOID, 0.35));
        }
        for pose in poses.iter().filter(|pose| self.controls.is_selected(pose.alien)) {
            self.art.ring.fill(oval(pose.feet, 62.0), ink(art::GRAIN, 1.0));
        }
        poses.iter().for_each(|pose| self.draw_cart(pose, colony));
        for pose in &poses {
            let faded = (pose.alien.age() - 3.0).clamp(0.0, 2.0) * 0.35;
            let skin = art::skin(pose.alien).lerp_to_gamma(art::PLAIN, faded);
            self.art.body.fill(pose.body, ink(skin, 1.0));
        }
        for (number, face) in self.art.faces.iter().enumerate() {
            for pose in poses.iter().filter(|pose| pose.face() == number) {
                let look =
                    if pose.alien.state() == State::Moving { 3.0 * pose.facing } else { 0.0 };
                face.fill(pose.body.offset(vec2(look, 0.0)), WHITE);
            }
        }
        poses.iter().for_each(|pose| self.draw_work(pose));
    }

    fn draw_cart(&self, pose: &Pose<'_>, colony: &Colony) {
        let (cart, settings) = (pose.alien.cart, &colony.settings);
        let gathers = matches!(pose.alien.job(), Some(Job::Farming | Job::Mining));
        if gathers || cart.grain + cart.crystals >= 1.0 {
            let at = pose.feet - vec2(28.0 * pose.facing, 10.0);
            let loads = [
                (&self.art.grain, cart.grain / settings.grain_cart as f32),
                (&self.art.gem, cart.crystals / settings.crystal_cart as f32),
            ];
            for (sprite, share) in loads.into_iter().filter(|load| load.1 > 0.0) {
                let share = share.min(1.0);
                sprite.draw(at - vec2(0.0, 2.0 + 9.0 * share), 12.0 + 13.0 * share, Vec2::X, WHITE);
            }
            self.art.cart.draw(at, 30.0, Vec2::X, WHITE);
        }
    }

    fn draw_work(&self, pose: &Pose<'_>) {
        let alien = pose.alien;
        let tool = match alien.task() {
            Some((Task::GatherGrain, _)) => Some(&self.art.hoe),
            Some((Task::GatherCrystals, _)) => Some(&self.art.pick),
            _ => None,
        };
        if let Some(tool) = tool {
            let vim = if alien.mood.happiness_bar() > 0.7 { 1.0 } else { 0.5 };
            let angle = 0.7 + 0.7 * sinf(pose.beat * vim);
            let head = vec2(sinf(angle), -cosf(angle));
            tool.draw(pose.feet + vec2(16.0, -13.0) + head * 11.0, 30.0, head.perp(), WHITE);
        }
        if let Some((litter, days_left)) = alien.expecting() {
            let ripe = 1.0 - days_left / f32::from(litter.days);
            for egg in 0..litter.size {
                let angle = TAU * 0.085 * (f32::from(egg) - f32::from(litter.size - 1) / 2.0);
                let at = pose.feet + vec2(36.0 * sinf(angle), 20.0 * cosf(angle) - 10.0);
                let rock = vec2(1.0, 0.35 * ripe * ripe * sinf(pose.beat + f32::from(egg)));
                let shell = art::skin(alien).lerp_to_gamma(art::PLAIN, 0.7);
                self.art.egg.draw(at, 17.0 + 8.0 * ripe, rock, ink(shell, 1.0));
            }
        }
    }
}
