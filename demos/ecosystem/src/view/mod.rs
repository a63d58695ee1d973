//! The picture, the sound and the controls.

mod art;
mod effects;
mod ground;
mod guide;
mod herds;
mod inspector;
mod scenery;
mod sidebar;
mod tools;

use anyhow::Result;
use macroquad::prelude::*;
use runner::{Assets, Session, Storage};
use shell::theme::{Palette, ink, rgb};
use shell::{Camera, Card, Frame, Speaker, Turn, View, egui, input, xy};

use self::art::Art;
use self::effects::Effects;
use self::ground::Backdrop;
use self::herds::Herds;
use self::inspector::Subject;
use self::sidebar::Sidebar;
use self::tools::Tools;
use crate::sim::{Command, DT, Ecosystem};

const LONGEST: &str = "longest-balance";
const LONGEST_VERSION: u32 = 1;

/// Shows an [`Ecosystem`].
pub struct EcosystemView {
    /// For seeing from afar, and from close by.
    art: [Art; 2],
    assets: Assets,
    backdrop: Backdrop,
    camera: Camera,
    herds: Herds,
    effects: Effects,
    tools: Tools,
    sidebar: Sidebar,
    subject: Option<Subject>,
    follow: bool,
    was_inspecting: bool,
}

impl std::fmt::Debug for EcosystemView {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("EcosystemView").field("subject", &self.subject).finish_non_exhaustive()
    }
}

fn bearing(angle: f32) -> Vec2 {
    vec2(libm::cosf(angle), libm::sinf(angle))
}

/// A number from 0 to under 1 that is always the same for a thing and a purpose.
fn scatter(thing: usize, purpose: u32) -> f32 {
    let hash = (thing as u32).wrapping_add(purpose << 26).wrapping_mul(0x2c1b_3c6d);
    ((hash ^ hash >> 14).wrapping_mul(0x297a_2d39) >> 16) as f32 / 65_536.0
}

fn bounds(world: &Ecosystem) -> Rect {
    Rect::new(0.0, 0.0, world.land.width as f32, world.land.height as f32)
}

fn clock(ticks: u64) -> String {
    runner::minutes_and_seconds(ticks / 30)
}

impl EcosystemView {
    fn place_of(&self, subject: Subject, world: &Ecosystem, frame: &Frame) -> Option<Vec2> {
        match subject {
            Subject::Animal(id) => self.herds.place(id, frame),
            Subject::Plant(tile) => Some(xy(world.root(tile))),
        }
    }

    /// Moves the camera and the selection, which a spectator may do too.
    fn look(&mut self, world: &Ecosystem, frame: &Frame) {
        let camera = &mut self.camera;
        camera.roam(bounds(world), [6.0, 1.4 * bounds(world).h], frame);
        if frame.pointer_free && is_mouse_button_down(MouseButton::Right) {
            camera.centre += mouse_delta_position() * camera.visible().size() / 2.0;
            self.follow = false;
        }
        if self.subject.take_if(|subject| !subject.is_alive(world)).is_some() && frame.inspecting {
            self.subject = Subject::near(world, camera.centre, f32::MAX);
        }
        if frame.pointer_free && self.tools.looking() && input::clicked(MouseButton::Left) {
            self.subject = Subject::near(world, camera.pointer(), (12.0 / camera.scale()).max(0.8));
        }
        if std::mem::replace(&mut self.was_inspecting, frame.inspecting) != frame.inspecting {
            let any = || Subject::near(world, camera.centre, f32::MAX);
            self.subject = self.subject.or_else(any).filter(|_| frame.inspecting);
        }
        let followed =
            self.subject.filter(|subject| self.follow && matches!(subject, Subject::Animal(_)));
        if let Some(place) = followed.and_then(|subject| self.place_of(subject, world, frame)) {
            self.camera.centre = self.camera.centre.lerp(place, (4.0 * get_frame_time()).min(1.0));
        }
    }
}

impl View for EcosystemView {
    type Sim = Ecosystem;

    const CARD: Card = Card {
        title: "Ecosystem",
        blurb: "Plants grow, herds graze and predators hunt, and each generation differs from the last. \
                Nothing keeps them in balance but each other. Watch it, or disturb it.",
        controls: &[
            ("Left click", "see why a plant or animal does what it does"),
            ("2 to 8, left button", "paint water, rock, plants and animals; Esc stops"),
            ("Right drag, arrows", "move about"),
            ("Wheel", "zoom"),
        ],
        palette: Palette { panel: rgb(0x16241d), text: rgb(0xecf0dc), accent: rgb(0xf5cd87) },
        emblem: include_str!("../../assets/emblem.svg"),
    };

    const PAGES: &'static [&'static str] = &[guide::TITLE];
    const ORDERS_WHILE_PAUSED: bool = true;

    fn new(world: &Ecosystem, assets: &Assets, speaker: &mut Speaker) -> Result<Self> {
        Effects::define_sounds(speaker)?;
        let mut camera =
            Camera { centre: bounds(world).center(), height: bounds(world).h.min(34.0) };
        camera.centre.x -= sidebar::WIDTH / 2.0 / camera.scale();
        let mut herds = Herds::default();
        herds.ticked(world);
        Ok(Self {
            art: [Art::load(assets, 30.0)?, Art::load(assets, 110.0)?],
            assets: assets.clone(),
            backdrop: Backdrop::new(world)?,
            camera,
            herds,
            effects: Effects::default(),
            tools: Tools::default(),
            sidebar: Sidebar::default(),
            subject: None,
            follow: false,
            was_inspecting: false,
        })
    }

    fn inherit(&mut self, old: &mut Self, same_game: bool) {
        if same_game {
            (self.camera, self.subject, self.follow) = (old.camera, old.subject, old.follow);
            (self.tools, self.was_inspecting) =
                (std::mem::take(&mut old.tools), old.was_inspecting);
        }
    }

    fn cancel(&mut self) -> bool {
        self.tools.put_down()
    }

    fn input(&mut self, _: &Ecosystem, frame: &Frame, commands: &mut Vec<Command>) {
        self.tools.input(&self.camera, frame, commands);
    }

    fn ticked(&mut self, world: &Ecosystem, speaker: &mut Speaker) {
        self.herds.ticked(world);
        self.effects.ticked(world, &self.camera, speaker);
        self.tools.ticked();
    }

    fn applied(&mut self, world: &Ecosystem, _: &mut Speaker) {
        self.herds.add_newcomers(world);
        self.tools.ticked();
    }

    fn draw(&mut self, world: &Ecosystem, frame: &Frame) {
        self.look(world, frame);
        clear_background(ink(art::BEYOND, 1.0));
        self.camera.activate();
        let art = &self.art[usize::from(self.camera.scale() * screen_dpi_scale() > 27.0)];
        let seconds = ((world.ticks % 1_000_000) as f32 + frame.between) * DT;
        self.backdrop.draw(world, seconds);
        scenery::draw(world, &self.camera, art, seconds);
        self.effects.draw(art, false);
        self.herds.draw(world, &self.camera, art, frame, seconds);
        self.effects.draw(art, true);
        self.tools.draw(&self.camera, frame);
    }

    fn panels(&mut self, world: &Ecosystem, frame: &Frame, ctx: &egui::Context) {
        self.sidebar.show(world, &mut self.tools, !frame.bot_playing, ctx);
        sidebar::minimap(world, &mut self.camera, ctx);
        if let Some(subject) = self.subject {
            if let Some(place) = self.place_of(subject, world, frame) {
                subject.mark(world, place, &self.camera, ctx);
            }
            self.subject = subject.show(world, &mut self.follow, ctx).then_some(subject);
        }
    }

    fn records(world: &Ecosystem, storage: &Storage, counts: bool) -> Result<String> {
        let mut longest = storage.read(LONGEST, LONGEST_VERSION)?.unwrap_or(0);
        let lasted = world.died_out.into_iter().flatten().min().unwrap_or(world.ticks);
        let whole = world.history.samples.first().is_some_and(|start| !start.counts.contains(&0));
        if counts && whole && lasted > longest {
            longest = lasted;
            storage.write(LONGEST, LONGEST_VERSION, &longest)?;
        }
        Ok(if longest == 0 {
            String::new()
        } else {
            format!("Longest with all three alive: {}", clock(longest))
        })
    }

    /// The record grows with every tick, so it is stored every ten game seconds.
    fn milestone(world: &Ecosystem) -> u64 {
        world.ticks / 300
    }

    fn summary(world: &Ecosystem) -> String {
        let [_, grazers, predators] = world.counts();
        format!("{grazers} grazers, {predators} predators")
    }

    fn page(
        &mut self,
        _: &str,
        _: &Session<Ecosystem>,
        _: &Storage,
        ctx: &egui::Context,
    ) -> Result<Turn<Ecosystem>> {
        guide::show(&self.assets, ctx)
    }

    fn wanted_page(&mut self) -> Option<&'static str> {
        std::mem::take(&mut self.sidebar.wants_guide).then_some(guide::TITLE)
    }
}
