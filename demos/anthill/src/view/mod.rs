//! The picture, the sound and the controls.

mod art;
mod controls;
#[cfg(not(target_arch = "wasm32"))]
mod experiments;
mod ground;
mod hints;
mod hud;
mod inspector;
mod plots;
mod results;
mod selection;
mod setup;
mod world;

use std::path::PathBuf;

use anyhow::Result;
use macroquad::prelude::*;
use runner::{Assets, Outcome, Session, Simulation, Storage, ViewState};
use shell::{Camera, Card, Ending, Frame, Speaker, Turn, View, egui, theme, xy};

use self::controls::Controls;
#[cfg(not(target_arch = "wasm32"))]
use self::experiments::Experiments;
use self::hud::Hud;
use self::inspector::Inspector;
use self::setup::Setup;
use self::world::Scenery;
use crate::Anthill;
use crate::sim::{Command, Mode, World};

const SET_UP: &str = "Set up";
const RESULTS: &str = "Results";
const EXPERIMENTS: &str = "Experiments";

/// Shows an [`Anthill`].
pub struct AnthillView {
    assets: Assets,
    camera: Camera,
    scenery: Scenery,
    controls: Controls,
    hud: Hud,
    inspector: Inspector,
    /// Whether the camera has made room for the inspector.
    is_inspecting: bool,
    setup: Option<Setup>,
    #[cfg(not(target_arch = "wasm32"))]
    experiments: Option<Experiments>,
    /// Where the results page has written the log.
    kept: Option<PathBuf>,
    just_ended: bool,
}

impl std::fmt::Debug for AnthillView {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("AnthillView").field("camera", &self.camera).finish_non_exhaustive()
    }
}

fn bounds(world: &World) -> Rect {
    let [width, height] = world.terrain.map().size.0;
    Rect::new(0.0, 0.0, width, height)
}

/// The whole map beside the panel if it is small, or else the ground round the first anthill.
fn first_look(world: &World) -> Camera {
    let (map, room) = (
        bounds(world).size(),
        vec2((screen_width() - hud::WIDTH).max(100.0), screen_height().max(100.0)),
    );
    let scale = (room / (map + 30.0)).min_element().max(0.7);
    let spare = ((map - room / scale) / 2.0).max(Vec2::ZERO);
    let centre = xy(world.teams[0].home).clamp(map / 2.0 - spare, map / 2.0 + spare);
    Camera { centre: centre - Vec2::X * hud::WIDTH / 2.0 / scale, height: room.y / scale }
}

/// A page that fills the window, with two buttons under it. Says whether each was clicked.
fn page(
    ctx: &egui::Context,
    title: &str,
    buttons: [&str; 2],
    contents: impl FnOnce(&mut egui::Ui),
) -> (bool, bool) {
    let frame =
        egui::Frame::new().fill(art::PALETTE.panel).inner_margin(egui::Margin::symmetric(24, 12));
    let clicked = egui::TopBottomPanel::bottom("buttons").frame(frame).show(ctx, |ui| {
        let size = egui::vec2(110.0, 36.0);
        let row = ui.horizontal(|ui| {
            let first = ui.add(theme::primary(buttons[0], &art::PALETTE).min_size(size));
            (first.clicked(), ui.add(egui::Button::new(buttons[1]).min_size(size)).clicked())
        });
        row.inner
    });
    egui::CentralPanel::default().frame(frame).show(ctx, |ui| {
        ui.spacing_mut().interact_size.y = 23.0;
        ui.label(theme::bold(title, 26.0).color(art::PALETTE.accent));
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, contents);
    });
    clicked.inner
}

impl View for AnthillView {
    type Sim = Anthill;

    const CARD: Card = Card {
        title: "Anthill",
        blurb: "Gather food and water, raise an army, and be the last with ants. Every enemy ant is an \
                agent with its own beliefs and plans. Under Set up, yours can be too.",
        controls: &[
            ("Click, drag", "select; Shift adds"),
            ("Right click", "move, attack or gather; Shift queues"),
            ("M, A, G, S, H, I", "move, attack, gather, stop, hold, idle ants"),
            ("N, T, R, E", "buy an ant, attack, armour, speed"),
            ("Digit", "recall a group; Ctrl sets it, Shift adds to it"),
            ("Arrows, wheel", "scroll, zoom"),
        ],
        palette: art::PALETTE,
        emblem: include_str!("../../assets/emblem.svg"),
    };
    const PAGES: &'static [&'static str] =
        if runner::page::IN_BROWSER { &[SET_UP, RESULTS] } else { &[SET_UP, RESULTS, EXPERIMENTS] };
    const ORDERS_WHILE_PAUSED: bool = true;

    fn new(game: &Anthill, assets: &Assets, speaker: &mut Speaker) -> Result<Self> {
        art::define_sounds(speaker)?;
        Ok(Self {
            assets: assets.clone(),
            camera: first_look(&game.world),
            scenery: Scenery::new(art::Art::load(assets)?),
            controls: Controls::default(),
            hud: Hud::default(),
            inspector: Inspector::default(),
            is_inspecting: false,
            setup: None,
            #[cfg(not(target_arch = "wasm32"))]
            experiments: None,
            kept: None,
            just_ended: false,
        })
    }

    fn inherit(&mut self, old: &mut Self, same_game: bool) {
        #[cfg(not(target_arch = "wasm32"))]
        std::mem::swap(&mut self.experiments, &mut old.experiments);
        if same_game {
            self.is_inspecting = old.is_inspecting;
            (self.camera, self.setup) = (old.camera, old.setup.take());
            self.controls = std::mem::take(&mut old.controls);
        }
    }

    fn saved_state(&self) -> Result<ViewState> {
        ViewState::of(&self.controls.groups)
    }

    fn restore_state(&mut self, state: &ViewState, _: &Anthill) {
        // A group may name any ants: those that are not alive and in view are never selected.
        self.controls.groups = state.read().unwrap_or_default();
    }

    fn cancel(&mut self) -> bool {
        self.controls.aim.take().is_some()
    }

    fn input(&mut self, game: &Anthill, _frame: &Frame, commands: &mut Vec<Command>) {
        self.controls.keys(&game.world);
        commands.append(&mut self.controls.commands);
    }

    fn ticked(&mut self, game: &Anthill, speaker: &mut Speaker) {
        self.scenery.ticked(&game.world, &self.camera, speaker);
        (self.just_ended, self.kept) = (game.outcome() != Outcome::Running, None);
    }

    fn draw(&mut self, game: &Anthill, frame: &Frame) {
        let world = &game.world;
        if std::mem::replace(&mut self.is_inspecting, frame.inspecting) != frame.inspecting {
            inspector::make_room(&mut self.camera, frame.inspecting);
        }
        self.camera.roam(bounds(world), [200.0, 1.6 * bounds(world).size().max_element()], frame);
        self.controls.mouse(world, &self.camera, frame);
        self.camera.activate();
        self.scenery.draw(world, frame, &self.camera, &self.controls.selection);
        self.controls.drag.draw(&self.camera, theme::ink(art::GOOD, 1.0));
    }

    fn panels(&mut self, game: &Anthill, frame: &Frame, ctx: &egui::Context) {
        self.hud.show(game, &mut self.controls, &mut self.camera, ctx);
        if frame.inspecting {
            self.inspector.show(game, &self.controls.selection, frame, &self.camera, ctx);
        }
    }

    fn records(game: &Anthill, storage: &Storage, _counts: bool) -> Result<String> {
        if game.outcome() == Outcome::Running {
            let players: Vec<String> =
                (0..game.minds.len()).map(|team| game.player_of(team)).collect();
            return Ok(format!("Teams: {}", players.join(", ")));
        }
        if runner::page::IN_BROWSER {
            return Ok("The log can be downloaded under Results.".into());
        }
        Ok(format!("The log is {}", results::keep(game, storage)?.display()))
    }

    fn ending(game: &Anthill, bot: Option<&str>) -> Ending {
        let verdict = crate::report::verdict(game);
        if game.world.mode == Mode::Simulation {
            return Ending { title: verdict, details: String::new() };
        }
        Ending { details: format!("{verdict}."), ..Ending::plain(game.outcome(), bot) }
    }

    fn recall(game: &mut Anthill, storage: &Storage) -> Result<()> {
        setup::recall(game, storage)
    }

    fn summary(game: &Anthill) -> String {
        let armies: Vec<String> =
            game.world.teams.iter().map(|team| team.army.to_string()).collect();
        format!("{}, {} ants", setup::mode_name(game.world.mode), armies.join(" : "))
    }

    fn page(
        &mut self,
        name: &str,
        session: &Session<Anthill>,
        storage: &Storage,
        ctx: &egui::Context,
    ) -> Result<Turn<Anthill>> {
        if name == RESULTS {
            return results::show(session.sim(), &mut self.kept, storage, ctx);
        }
        #[cfg(not(target_arch = "wasm32"))]
        if name == EXPERIMENTS {
            let experiments =
                self.experiments.get_or_insert_with(|| Experiments::new(&self.assets));
            return experiments.show(&self.assets, storage, ctx);
        }
        let setup = self.setup.take().map_or_else(|| Setup::like(session.sim()), Ok)?;
        self.setup.insert(setup).show(&self.assets, storage, ctx)
    }

    fn wanted_page(&mut self) -> Option<&'static str> {
        std::mem::take(&mut self.just_ended).then_some(RESULTS)
    }
}
