//! The selection, and how the mouse and the keys become commands.

use ai_steering::Point;
use macroquad::prelude::*;
use shell::input::{self, shift};
use shell::{BoxSelect, Frame, Pick};

use super::tabs::Tab;
use super::{ColonyView, WORLD, advice, place_of, xy};
use crate::sim::{Alien, AlienId, Colony, Command, Job, Kind, Order, RADIUS, Refusal, spiral};

/// The buildings, in the order of their keys.
pub const BUILDINGS: [Kind; 3] = [Kind::House, Kind::Farm, Kind::Silo];

#[derive(Default)]
pub struct Controls {
    /// Sorted.
    pub selected: Vec<AlienId>,
    /// The building that follows the pointer.
    pub placing: Option<Kind>,
    /// Commands for the next frame's input.
    pub outbox: Vec<Command>,
    /// The free will switch, if it has been turned since the last tick.
    pub free_will: Option<bool>,
    pub drag: BoxSelect,
    greeting: bool,
}

impl Controls {
    pub fn chosen<'a>(&self, colony: &'a Colony) -> impl Iterator<Item = &'a Alien> + Clone {
        self.selected.iter().filter_map(|&id| colony.alien(id))
    }

    pub fn is_selected(&self, alien: &Alien) -> bool {
        self.selected.binary_search(&alien.id).is_ok()
    }

    /// Selects these aliens, along with the others if Shift is held.
    pub fn select(&mut self, ids: impl IntoIterator<Item = AlienId>) {
        if !shift() {
            self.selected.clear();
        }
        self.selected.extend(ids);
        self.selected.sort_unstable();
        self.selected.dedup();
        self.greeting = true;
    }

    /// Whether a selection has been made since the last call.
    pub fn take_greeting(&mut self) -> bool {
        std::mem::take(&mut self.greeting)
    }

    pub fn ticked(&mut self, colony: &Colony) {
        self.selected.retain(|&id| colony.alien(id).is_some());
        self.free_will = None;
    }
}

impl ColonyView {
    pub(super) fn read_keys(&mut self, colony: &Colony) {
        use KeyCode::{B, F, G, Key1, Key2, Key3, M, N, R};
        for (key, job) in [F, M, B, R].into_iter().zip(Job::ALL) {
            if input::pressed(key) {
                self.order(colony, |_| Order::Take(job));
            }
        }
        for (key, kind) in [Key1, Key2, Key3].into_iter().zip(BUILDINGS) {
            if input::pressed(key) {
                (self.controls.placing, self.tab) = (Some(kind), Tab::Build);
            }
        }
        if input::pressed(G) {
            self.play_with_saddest(colony);
        }
        if input::pressed(N) {
            self.visit_next(colony);
        }
    }

    pub(super) fn read_mouse(&mut self, colony: &Colony, frame: &Frame) {
        self.camera.roam(WORLD, [400.0, 2400.0], frame);
        match (self.controls.drag.update(&self.camera, frame), self.controls.placing) {
            (Some(_), Some(kind)) => self.place(colony, kind),
            (Some(Pick::Point(point)), None) => {
                let alien = self.alien_at(colony, point, frame);
                self.controls.select(alien.map(|alien| alien.id));
            }
            (Some(Pick::Area(area)), None) => {
                let inside = |alien: &&Alien| area.contains(place_of(alien, frame));
                self.controls.select(colony.aliens.iter().filter(inside).map(|alien| alien.id));
            }
            (None, _) => {}
        }
        if frame.pointer_free
            && input::clicked(MouseButton::Right)
            && self.controls.placing.take().is_none()
        {
            self.send_to(colony, self.pointer());
        }
    }

    pub(super) fn pointer(&self) -> Point {
        self.camera.pointer().to_array().into()
    }

    pub(super) fn alien_at<'a>(
        &self,
        colony: &'a Colony,
        point: Vec2,
        frame: &Frame,
    ) -> Option<&'a Alien> {
        let reach = (2.0 * RADIUS).max(14.0 / self.camera.scale());
        let body = |alien| place_of(alien, frame) - vec2(0.0, 0.7 * RADIUS);
        let distances = colony.aliens.iter().map(|alien| (alien, body(alien).distance(point)));
        let near = distances.filter(|&(_, distance)| distance < reach);
        near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(alien, _)| alien)
    }

    fn place(&mut self, colony: &Colony, kind: Kind) {
        let centre = self.pointer();
        self.controls.outbox.push(Command::Build(kind, centre));
        if colony.may_build(kind, centre).is_ok() {
            self.controls.placing = shift().then_some(kind);
        }
    }

    /// Orders the selected aliens to work at a point, or else to stand round it.
    pub(super) fn send_to(&mut self, colony: &Colony, point: Point) {
        let carrying = self.controls.chosen(colony).any(|a| a.cart.grain + a.cart.crystals >= 1.0);
        let useful = |kind: Kind| kind.places() > 0 || kind == Kind::Silo && (carrying || shift());
        match colony.land.at(point).filter(|(_, site)| useful(site.kind)) {
            Some((id, _)) => self.order(colony, |_| Order::Use(id)),
            None => {
                let mut places = spiral(point, 2.8 * RADIUS);
                self.order(colony, |_| Order::GoTo(places.next().unwrap_or(point)));
            }
        }
        if !self.controls.selected.is_empty() {
            self.news.ripple(xy(point));
        }
    }

    /// Gives each selected alien an order. A group's order does not end anyone's litter.
    pub(super) fn order(&mut self, colony: &Colony, mut order: impl FnMut(&Alien) -> Order) {
        let chosen: Vec<_> = self.controls.chosen(colony).collect();
        if chosen.is_empty() {
            self.news.warn("Select an alien first");
        }
        for alien in &chosen {
            let order = order(alien);
            if shift() {
                self.controls.outbox.push(Command::Queue(alien.id, order));
            } else if chosen.len() > 1 && alien.expecting().is_some() {
                self.news.warn(format!("{}: {}", alien.name, Refusal::AlreadyExpecting));
            } else {
                self.controls.outbox.push(Command::Order(alien.id, order));
            }
        }
    }

    pub(super) fn play_with_saddest(&mut self, colony: &Colony) {
        let chosen = self.controls.chosen(colony);
        match chosen.min_by(|a, b| a.mood.happiness.total_cmp(&b.mood.happiness)) {
            Some(alien) => self.controls.outbox.push(Command::Play(alien.id)),
            None => self.news.warn("Select an alien first"),
        }
    }

    /// Selects an alien, and brings it into view if it is near the edge or beyond.
    pub(super) fn visit(&mut self, alien: &Alien) {
        self.controls.select([alien.id]);
        if !self.camera.sees(alien.position, -0.3 * self.camera.height) {
            self.camera.centre = xy(alien.position);
        }
    }

    pub(super) fn visit_next(&mut self, colony: &Colony) {
        let mut needy = colony.aliens.iter().filter(|alien| advice::needs_orders(alien));
        let last = self.controls.selected.last().copied();
        match needy.clone().find(|alien| Some(alien.id) > last).or_else(|| needy.next()) {
            Some(alien) => self.visit(alien),
            None => self.news.warn("Nobody is idle, or in a job that they dislike"),
        }
    }
}
