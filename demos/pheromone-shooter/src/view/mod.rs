//! The picture, the sound and the controls.

mod art;
mod effects;
mod hud;
mod inspector;
mod sounds;
mod world;

use anyhow::Result;
use macroquad::prelude::*;
use runner::{Assets, Storage};
use shell::theme::{Palette, rgb};
use shell::{Camera, Card, Ending, Frame, Speaker, View, egui, input, xy};

use self::art::Art;
use self::effects::Effects;
use self::hud::Hud;
use self::inspector::Inspector;
use crate::sim::{Command, Shooter};

const BEST_SCORE: &str = "best-score";
const BEST_SCORE_VERSION: u32 = 1;

/// Shows a [`Shooter`].
pub struct ShooterView {
    art: Art,
    camera: Camera,
    effects: Effects,
    hud: Hud,
    inspector: Inspector,
}

impl std::fmt::Debug for ShooterView {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("ShooterView").field("camera", &self.camera).finish_non_exhaustive()
    }
}

impl View for ShooterView {
    type Sim = Shooter;

    const CARD: Card = Card {
        title: "Pheromone Shooter",
        blurb: "These aliens have no leader and no map. One alone runs, and its blue trail leads others back to you. \
                Two together attack, and their red trail gathers a pack. Last as long as you can.",
        controls: &[
            ("W A S D, arrows", "walk"),
            ("Mouse", "aim; hold the left button to shoot"),
            ("Wheel", "zoom"),
        ],
        palette: Palette { panel: rgb(0x111826), text: rgb(0xdce6f5), accent: rgb(0x9be85a) },
        emblem: include_str!("../../assets/alien-a.svg"),
    };

    fn new(game: &Shooter, assets: &Assets, speaker: &mut Speaker) -> Result<Self> {
        sounds::define(speaker)?;
        Ok(Self {
            art: Art::load(assets)?,
            camera: Camera { centre: xy(game.player.position), height: 21.0 },
            effects: Effects::default(),
            hud: Hud::default(),
            inspector: Inspector::default(),
        })
    }

    fn input(&mut self, game: &Shooter, frame: &Frame, commands: &mut Vec<Command>) {
        use KeyCode::{A, D, Down, Left, Right, S, Up, W};
        let held = |keys: [KeyCode; 2]| f32::from(keys.into_iter().any(input::held));
        let walk = [held([D, Right]) - held([A, Left]), held([S, Down]) - held([W, Up])];
        let aim = self.camera.pointer() - world::player_at(game, frame);
        let button = is_mouse_button_down(MouseButton::Left) || input::clicked(MouseButton::Left);
        commands.extend([
            Command::Walk(walk.into()),
            Command::Aim(aim.to_array().into()),
            Command::Trigger(button && frame.pointer_free),
        ]);
    }

    fn ticked(&mut self, game: &Shooter, speaker: &mut Speaker) {
        self.effects.ticked(game);
        game.events.iter().for_each(|event| sounds::play(event, game, speaker));
    }

    fn applied(&mut self, _: &Shooter, _: &mut Speaker) {}

    fn draw(&mut self, game: &Shooter, frame: &Frame) {
        if frame.pointer_free {
            self.camera.zoom_by_wheel(12.0, 60.0);
        }
        self.camera.centre = world::player_at(game, frame) + self.effects.shake();
        self.camera.activate();
        world::draw(game, frame, &self.camera, &self.art, &self.effects);
    }

    fn panels(&mut self, game: &Shooter, frame: &Frame, ctx: &egui::Context) {
        if frame.inspecting {
            self.inspector.show(game, frame, &self.camera, ctx);
        }
        self.hud.show(game, frame, &self.effects, ctx);
    }

    fn milestone(game: &Shooter) -> u64 {
        game.score
    }

    /// There is no winning, so the end is not called a loss.
    fn ending(_: &Shooter, bot: Option<&str>) -> Ending {
        let title = if bot.is_some() { "The bot was overrun" } else { "You were overrun" };
        Ending { title: title.into(), ..Ending::default() }
    }

    fn records(game: &Shooter, storage: &Storage, counts: bool) -> Result<String> {
        let mut best = storage.read(BEST_SCORE, BEST_SCORE_VERSION)?.unwrap_or(0);
        if counts && game.score > best {
            best = game.score;
            storage.write(BEST_SCORE, BEST_SCORE_VERSION, &best)?;
        }
        if game.score == 0 {
            return Ok(format!("Best score {best}"));
        }
        Ok(format!(
            "Wave {}, {} kills, score {}\nBest score {best}",
            game.wave, game.kills, game.score
        ))
    }
}
