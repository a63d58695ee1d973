//! The ground and everything that stands on it.

use macroquad::prelude::*;
use shell::Frame;
use shell::theme::{ink, rgb};

use super::{ColonyView, WORLD, art, place_of, xy};
use crate::sim::{Colony, Kind, RADIUS, Site, WALKING_ROOM};

/// The ground has one tuft in each square of this size.
const TUFT_SPACING: f32 = 150.0;

/// Two numbers from 0 to 1 that look random, and are always the same for a place.
fn scatter(x: i32, y: i32) -> Vec2 {
    let mut bits = (x as u32).wrapping_mul(0x9e37_79b9) ^ (y as u32).wrapping_mul(0x85eb_ca6b);
    bits = (bits ^ bits >> 15).wrapping_mul(0x2c1b_3c6d);
    vec2((bits >> 24) as f32, (bits >> 12 & 255) as f32) / 255.0
}

impl ColonyView {
    pub(super) fn draw_world(&self, colony: &Colony, frame: &Frame) {
        self.draw_ground();
        let seen = colony.land.sites.iter().filter(|s| self.camera.sees(s.centre, 1.2 * s.radius));
        seen.clone().for_each(|site| self.draw_site(site));
        let time = self.news.clock;
        for (site, n) in seen.flat_map(|site| (0..3).map(move |n| (site, n))) {
            // Bubbles rise in swamps, and crystals glint.
            let cycle = time * 0.5 + n as f32 / 3.0;
            let offset = scatter(site.centre.x as i32 + n, cycle as i32) - 0.5;
            let (at, age) = (xy(site.centre) + offset * site.radius * 1.1, cycle.fract());
            if site.kind == Kind::Crystals {
                let size = 9.0 * (1.0 - (2.0 * age - 1.0).abs());
                self.art.disc.draw(at, size, Vec2::X, WHITE);
            } else if site.kind == Kind::Swamp
                && colony.land.at(at.to_array().into()).is_some_and(|(_, top)| top == site)
            {
                self.art.ring.draw(at, 26.0 * age, Vec2::X, ink(rgb(0xaaf5dc), 1.0 - age));
            }
        }
        for grave in &colony.graves {
            let tint = WHITE.with_alpha((grave.days_left as f32 / 20.0).min(1.0));
            self.art.grave.draw(xy(grave.position) - vec2(0.0, 10.0), 46.0, Vec2::X, tint);
        }
        self.draw_routes(colony, frame);
        self.draw_aliens(colony, frame);
        for &(at, age) in &self.news.ripples {
            self.art.ring.draw(at, 20.0 + 90.0 * age, Vec2::X, ink(art::PLAIN, 1.0 - age));
        }
        self.draw_ghosts(colony, frame);
        if self.controls.placing.is_none() {
            self.controls.drag.draw(&self.camera, ink(art::GOOD, 1.0));
        }
    }

    fn draw_ground(&self) {
        clear_background(ink(art::VOID, 1.0));
        draw_rectangle(WORLD.x, WORLD.y, WORLD.w, WORLD.h, ink(art::GROUND, 1.0));
        let seen = self.camera.visible();
        let [low, high] = [seen.point(), seen.point() + seen.size()]
            .map(|corner| (corner / TUFT_SPACING).floor().as_ivec2());
        let squares = (low.y - 1..=high.y).flat_map(|y| (low.x - 1..=high.x).map(move |x| (x, y)));
        let places = squares
            .map(|(x, y)| {
                (scatter(y, x), (vec2(x as f32, y as f32) + scatter(x, y)) * TUFT_SPACING)
            })
            .filter(|(_, at)| (WORLD.size() / 2.0 - at.abs()).min_element() > 60.0);
        for (luck, at) in places.clone().filter(|(luck, _)| luck.y > 0.5) {
            let size = vec2(60.0, 30.0) * (1.0 + luck.x);
            let patch = Rect::new(at.x - size.x / 2.0, at.y - size.y / 4.0, size.x, size.y);
            self.art.disc.fill(patch, ink(rgb(0x55447d), 1.0));
        }
        for (luck, at) in places {
            self.art.tuft.draw(at, 22.0 + 20.0 * luck.x, Vec2::X, WHITE);
        }
    }

    fn draw_site(&self, site: &Site) {
        let turn = match site.kind {
            Kind::Rock => vec2(1.0, scatter(site.centre.x as i32, 0).x - 0.5),
            _ => Vec2::X,
        };
        let fallow = site.kind == Kind::Farm && site.workers == 0;
        let tint = if fallow { Color::new(0.7, 0.68, 0.75, 1.0) } else { WHITE };
        self.art.site(site.kind).draw(xy(site.centre), 2.06 * site.radius, turn, tint);
    }

    /// A dotted line along the route of each selected alien.
    fn draw_routes(&self, colony: &Colony, frame: &Frame) {
        let tint = ink(art::PLAIN, 0.75);
        for alien in self.controls.chosen(colony).take(40) {
            let mut from = place_of(alien, frame);
            for to in colony.route(alien).iter().copied().map(xy) {
                let back = (from - to).normalize_or_zero() * 18.0;
                for dot in 0..(from.distance(to) / 18.0) as u32 {
                    let size = if dot == 0 { 10.0 } else { 5.0 };
                    self.art.disc.draw(to + back * dot as f32, size, Vec2::X, tint);
                }
                from = to;
            }
            if !colony.route(alien).is_empty() {
                self.art.ring.draw(from, 1.6 * RADIUS, Vec2::X, tint);
            }
        }
    }

    fn draw_ghosts(&self, colony: &Colony, frame: &Frame) {
        let size = |kind: Kind| 2.06 * kind.building_radius().unwrap_or_default();
        if let Some(kind) = self.controls.placing.filter(|_| frame.pointer_free) {
            let fits = colony.may_build(kind, self.pointer()).is_ok();
            let (at, colour) = (self.camera.pointer(), if fits { art::GOOD } else { art::BAD });
            let room = if kind.blocks() { 2.0 * WALKING_ROOM } else { 12.0 };
            self.art.disc.draw(at, size(kind) + room, Vec2::X, ink(colour, 0.25));
            let tint = if fits { WHITE.with_alpha(0.85) } else { ink(colour, 0.7) };
            self.art.site(kind).draw(at, size(kind), Vec2::X, tint);
        }
    }
}
