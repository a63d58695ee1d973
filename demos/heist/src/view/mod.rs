//! The picture, the sound and the controls.

mod camera;
mod canvas;
mod effects;
mod figures;
mod hud;
mod inspector;
mod palette;
mod scene;
mod scenery;
mod sounds;

use anyhow::Result;
use macroquad::prelude::*;
use runner::{Assets, Storage, minutes_and_seconds};
use shell::theme::{Palette, rgb};
use shell::{Card, Ending, Frame, Speaker, View, egui, input};

use self::camera::{Camera, xyz};
use self::canvas::Canvas;
use self::effects::Effects;
use self::inspector::Inspector;
use crate::records;
use crate::sim::building::storey_of;
use crate::sim::{Command, Fate, Gait, Heist, Vector};

/// Shows a [`Heist`].
pub struct HeistView {
    camera: Camera,
    canvas: Canvas,
    effects: Effects,
    inspector: Inspector,
    /// Whether the player has chosen to crouch. Running overrides it.
    crouches: bool,
}

impl std::fmt::Debug for HeistView {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("HeistView").field("camera", &self.camera).finish_non_exhaustive()
    }
}

impl View for HeistView {
    type Sim = Heist;

    const CARD: Card = Card {
        title: "Heist",
        blurb: "Take the gem on each of three floors, and get back out. The guards know only what they see, hear \
                and tell each other, but they plan, search together, and remember where you like to hide.",
        controls: &[
            ("Click, or W A S D", "walk quietly"),
            ("Shift", "run, loudly"),
            ("C", "crouch behind low cover, or stand"),
            ("Right click, Space", "throw a coin at the pointer"),
            ("E", "use a door, a crate, a ladder or equipment"),
            ("Q", "lock a door"),
            ("Wheel", "zoom"),
        ],
        palette: Palette { panel: rgb(0x1b1836), text: rgb(0xece7fa), accent: rgb(0xffc94d) },
        emblem: include_str!("../../assets/emblem.svg"),
    };

    fn new(game: &Heist, _: &Assets, speaker: &mut Speaker) -> Result<Self> {
        sounds::define(speaker)?;
        let thief = xyz(game.thief.body.position);
        let mut camera = Camera::new(thief);
        camera.follow(thief, &game.world.level.building, 1.0);
        Ok(Self {
            camera,
            canvas: Canvas::new(),
            effects: Effects::new(game),
            inspector: Inspector::default(),
            crouches: game.thief.gait == Gait::Crouch,
        })
    }

    fn inherit(&mut self, old: &mut Self, same_game: bool) {
        self.camera.distance = old.camera.distance;
        if same_game {
            self.inspector = std::mem::take(&mut old.inspector);
        }
    }

    fn input(&mut self, game: &Heist, frame: &Frame, commands: &mut Vec<Command>) {
        use KeyCode::{A, C, D, Down, E, Left, Q, Right, S, Space, Up, W};
        let held = |keys: [KeyCode; 2]| f32::from(keys.into_iter().any(input::held));
        let direction =
            Vector::new(held([D, Right]) - held([A, Left]), 0.0, held([S, Down]) - held([W, Up]));
        self.crouches ^= input::pressed(C);
        let gait = match (input::shift(), self.crouches) {
            (true, _) => Gait::Run,
            (false, true) => Gait::Crouch,
            (false, false) => Gait::Walk,
        };
        commands.extend([Command::Move(direction), Command::Gait(gait)]);
        let pointer =
            || self.camera.pointer(&game.world.level.building, storey_of(game.thief.body.position));
        let picks_guard = frame.inspecting && self.inspector.is_hovering;
        if frame.pointer_free && input::clicked(MouseButton::Left) && !picks_guard {
            commands.push(Command::GoTo(pointer()));
        }
        if frame.pointer_free && (input::clicked(MouseButton::Right) || input::pressed(Space)) {
            commands.push(Command::Throw(pointer()));
        }
        commands.extend(input::pressed(E).then_some(Command::Use));
        commands.extend(input::pressed(Q).then_some(Command::Lock));
    }

    fn ticked(&mut self, game: &Heist, speaker: &mut Speaker) {
        self.effects.ticked(game);
        sounds::play(game, speaker);
    }

    fn applied(&mut self, _: &Heist, _: &mut Speaker) {}

    fn draw(&mut self, game: &Heist, frame: &Frame) {
        if frame.pointer_free {
            self.camera.zoom_by_wheel();
        }
        // While time stands still the camera goes straight to its place.
        let seconds = if frame.dt > 0.0 { frame.dt } else { 1.0 };
        let focus = self.effects.thief.at(frame.between).position;
        self.camera.follow(focus, &game.world.level.building, seconds);
        scene::draw(&mut self.canvas, game, &self.effects, &self.camera, frame);
    }

    fn panels(&mut self, game: &Heist, frame: &Frame, ctx: &egui::Context) {
        if frame.inspecting {
            self.inspector.show(game, &self.camera, frame, ctx);
        }
        hud::show(game, &self.effects, &self.camera, frame, ctx);
    }

    fn recall(game: &mut Heist, storage: &Storage) -> Result<()> {
        Ok(game.squad.set_habits(records::read(storage)?.habits, &game.world.level)?)
    }

    fn milestone(game: &Heist) -> u64 {
        game.thief.hideouts.len() as u64
    }

    fn records(game: &Heist, storage: &Storage, counts: bool) -> Result<String> {
        let record = if counts { records::update(game, storage)? } else { records::read(storage)? };
        Ok(record.to_string())
    }

    fn summary(game: &Heist) -> String {
        format!("{} of 3 gems", game.thief.treasure_count())
    }

    fn ending(game: &Heist, bot: Option<&str>) -> Ending {
        let [who, was] = if bot.is_some() { ["The bot", "was"] } else { ["You", "were"] };
        let title = match game.thief.fate {
            Some(Fate::Escaped) => format!("{who} got away"),
            Some(Fate::Stunned) => format!("{who} {was} stunned"),
            Some(Fate::Caught) | None => format!("{who} {was} caught"),
        };
        let sightings = match game.sightings {
            0 => "Never spotted".into(),
            1 => "Spotted once".into(),
            times => format!("Spotted {times} times"),
        };
        let details = format!(
            "{} in {}. {sightings}.",
            Self::summary(game),
            minutes_and_seconds(game.seconds())
        );
        Ending { title, details }
    }
}
