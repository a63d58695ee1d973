//! Selecting, control groups, and turning clicks and keys into commands.

use macroquad::prelude::*;
use shell::input::{self, shift};
use shell::{BoxSelect, Camera, Frame, Pick};

use super::world::{is_shown, known_hills};
use super::{hints, xy};
use crate::sim::rules::{ANT_RADIUS, FIELD_RADIUS, HILL_RADIUS};
use crate::sim::{Ant, AntId, Command, Field, FieldId, Mode, Order, Purchase, World};

/// What the panels are about.
#[derive(Clone, Debug)]
pub enum Selection {
    /// In the order of their ids. There may be none.
    Ants(Vec<AntId>),
    Field(FieldId),
    Hill(usize),
}

impl Default for Selection {
    fn default() -> Self {
        Self::Ants(Vec::new())
    }
}

impl Selection {
    /// The selected ants that are alive and in view.
    pub fn ants<'a>(&'a self, world: &'a World) -> impl Iterator<Item = &'a Ant> {
        let ids = if let Self::Ants(ids) = self { &ids[..] } else { &[] };
        ids.iter().filter_map(|&id| world.ant(id)).filter(|ant| is_shown(ant, world))
    }

    /// Those of them that take the player's orders.
    pub fn own(&self, world: &World) -> Vec<AntId> {
        self.ants(world).filter(|ant| ant.team == 0).map(|ant| ant.id).collect()
    }
}

/// An order that waits for a click to say where.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    Move,
    Attack,
    Gather,
}

/// What a button or its key does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ButtonAction {
    Aim(Aim),
    Order(Order),
    Buy(Purchase),
}

/// Each button's key, label and action.
pub const BUTTONS: [(KeyCode, &str, ButtonAction); 9] = [
    (KeyCode::M, "Move", ButtonAction::Aim(Aim::Move)),
    (KeyCode::A, "Attack", ButtonAction::Aim(Aim::Attack)),
    (KeyCode::G, "Gather", ButtonAction::Aim(Aim::Gather)),
    (KeyCode::S, "Stop", ButtonAction::Order(Order::Stop)),
    (KeyCode::H, "Hold", ButtonAction::Order(Order::Hold)),
    (KeyCode::N, "New ant", ButtonAction::Buy(Purchase::Ant)),
    (KeyCode::T, "Attack +1", ButtonAction::Buy(Purchase::Attack)),
    (KeyCode::R, "Armour +1", ButtonAction::Buy(Purchase::Armour)),
    (KeyCode::E, "Speed +1", ButtonAction::Buy(Purchase::Speed)),
];

#[derive(Debug, Default)]
pub struct Controls {
    pub selection: Selection,
    pub aim: Option<Aim>,
    pub drag: BoxSelect,
    /// What the player has asked for since the last frame.
    pub commands: Vec<Command>,
    /// The control groups, by digit.
    pub groups: [Vec<AntId>; 10],
}

fn merged(mut ants: Vec<AntId>, more: &[AntId]) -> Vec<AntId> {
    ants.extend(more);
    ants.sort();
    ants.dedup();
    ants
}

/// The nearest of some things that a click at `point` touches.
fn under<T>(point: Vec2, radius: f32, things: impl Iterator<Item = (T, Vec2)>) -> Option<T> {
    let touched =
        things.map(|(thing, at)| (thing, at.distance(point))).filter(|hit| hit.1 <= radius + 6.0);
    touched.min_by(|a, b| a.1.total_cmp(&b.1)).map(|hit| hit.0)
}

fn shown_ants(world: &World) -> impl Iterator<Item = (&Ant, Vec2)> {
    world.ants.iter().filter(|ant| is_shown(ant, world)).map(|ant| (ant, xy(ant.position)))
}

fn known_fields(world: &World) -> impl Iterator<Item = (Field, Vec2)> {
    world.known_fields().map(|field| (field, xy(field.position)))
}

impl Controls {
    pub fn keys(&mut self, world: &World) {
        for (_, _, action) in BUTTONS.into_iter().filter(|button| input::pressed(button.0)) {
            self.act(action, world);
        }
        if input::pressed(KeyCode::I) {
            self.select_idle(world);
        }
        let digits = input::DIGITS;
        for (group, _) in self.groups.iter_mut().zip(digits).filter(|pair| input::pressed(pair.1)) {
            if input::control() {
                *group = self.selection.own(world);
            } else if shift() {
                *group = merged(self.selection.own(world), group);
            } else {
                self.selection = Selection::Ants(group.clone());
            }
        }
    }

    pub fn select_idle(&mut self, world: &World) {
        let idle: Vec<AntId> = hints::idle_ants(world).map(|ant| ant.id).collect();
        if !idle.is_empty() {
            self.selection = Selection::Ants(idle);
        }
    }

    pub fn act(&mut self, action: ButtonAction, world: &World) {
        match action {
            _ if world.mode == Mode::Simulation => {}
            ButtonAction::Aim(aim) => {
                self.aim = Some(aim).filter(|_| !self.selection.own(world).is_empty())
            }
            ButtonAction::Order(order) => self.order(order, world),
            ButtonAction::Buy(purchase) => self.commands.push(Command::Buy(purchase)),
        }
    }

    pub fn mouse(&mut self, world: &World, camera: &Camera, frame: &Frame) {
        match (self.drag.update(camera, frame), self.aim) {
            (Some(Pick::Point(point)), Some(aim)) => self.point_at(point, Some(aim), world),
            (Some(pick), _) => self.select(pick, world),
            (None, _) => {}
        }
        if frame.pointer_free && input::clicked(MouseButton::Right) && self.aim.take().is_none() {
            self.point_at(camera.pointer(), None, world);
        }
    }

    /// Gives the order that suits what is at `point`, or the one that was aimed.
    pub fn point_at(&mut self, point: Vec2, aim: Option<Aim>, world: &World) {
        let enemies = shown_ants(world).filter(|(ant, _)| !world.allied(0, ant.team));
        let attack = under(point, ANT_RADIUS, enemies).map(|ant| Order::Attack(ant.id));
        let gather =
            under(point, FIELD_RADIUS, known_fields(world)).map(|field| Order::Gather(field.id));
        let loaded = self.selection.ants(world).any(|ant| ant.load.is_some());
        let unload = loaded && point.distance(xy(world.teams[0].home)) <= HILL_RADIUS;
        let goal = point.to_array().into();
        let order = match aim {
            Some(Aim::Move) => Order::Move(goal),
            Some(Aim::Attack) => attack.unwrap_or(Order::AttackMove(goal)),
            Some(Aim::Gather) => match gather {
                Some(order) => order,
                None => return,
            },
            None => {
                attack.or(gather).unwrap_or(if unload { Order::Unload } else { Order::Move(goal) })
            }
        };
        self.order(order, world);
    }

    fn order(&mut self, order: Order, world: &World) {
        self.aim = None;
        if world.mode != Mode::Simulation {
            self.commands.push(Command::Order {
                ants: self.selection.own(world),
                order,
                queued: shift(),
            });
        }
    }

    /// Prefers the player's ants, then other ants, then fields, then anthills.
    fn select(&mut self, pick: Pick, world: &World) {
        fn picked<T>(pick: Pick, radius: f32, things: impl Iterator<Item = (T, Vec2)>) -> Vec<T> {
            match pick {
                Pick::Point(point) => under(point, radius, things).into_iter().collect(),
                Pick::Area(area) => {
                    things.filter(|thing| area.contains(thing.1)).map(|thing| thing.0).collect()
                }
            }
        }
        let ants = |own: bool| {
            let side = shown_ants(world).filter(|(ant, _)| (ant.team == 0) == own);
            Some(picked(pick, ANT_RADIUS, side.map(|(ant, at)| (ant.id, at))))
                .filter(|ants| !ants.is_empty())
        };
        let kept: Vec<AntId> =
            self.selection.ants(world).filter(|_| shift()).map(|ant| ant.id).collect();
        let ants = merged(ants(true).or_else(|| ants(false)).unwrap_or_default(), &kept);
        let field = picked(pick, FIELD_RADIUS, known_fields(world))
            .pop()
            .map(|field| Selection::Field(field.id));
        let hill = picked(pick, HILL_RADIUS, known_hills(world)).pop().map(Selection::Hill);
        self.selection =
            field.or(hill).filter(|_| ants.is_empty()).unwrap_or(Selection::Ants(ants));
        self.aim = None;
    }
}
