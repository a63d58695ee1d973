//! The picture, the sound and the controls.

mod advice;
mod art;
mod card;
mod controls;
mod creatures;
mod hud;
mod inspector;
mod labels;
mod news;
mod roster;
mod sounds;
mod speech;
mod tabs;
mod tutorial;
mod world;

use std::collections::BTreeMap;

use anyhow::Result;
use macroquad::prelude::*;
use runner::{Assets, Outcome, Session, Simulation, Storage};
use shell::theme::{Palette, rgb};
use shell::{Camera, Card, Frame, Speaker, Turn, View, egui, xy};

use self::art::Art;
use self::controls::Controls;
use self::news::News;
use self::tabs::Tab;
use self::tutorial::Tutorial;
use crate::sim::{Alien, Colony, Command, HALF_SIZE, Settings, WEEK, YEAR};

const WORLD: Rect =
    Rect { x: -HALF_SIZE[0], y: -HALF_SIZE[1], w: 2.0 * HALF_SIZE[0], h: 2.0 * HALF_SIZE[1] };
/// The record of the fewest ticks to a win, for each number of aliens that has been the goal.
const FASTEST_WINS: &str = "fastest-wins";
const FASTEST_WINS_VERSION: u32 = 1;

/// Shows a [`Colony`].
pub struct ColonyView {
    art: Art,
    camera: Camera,
    controls: Controls,
    news: News,
    tab: Tab,
    tutorial: Tutorial,
}

impl std::fmt::Debug for ColonyView {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("ColonyView").field("camera", &self.camera).finish_non_exhaustive()
    }
}

/// Where an alien is drawn in this frame.
fn place_of(alien: &Alien, frame: &Frame) -> Vec2 {
    xy(alien.previous).lerp(xy(alien.position), frame.between)
}

fn date(colony: &Colony) -> String {
    let (day, year, week) = (colony.day(), u64::from(YEAR), u64::from(WEEK));
    format!("Year {}, week {}", day / year + 1, day % year / week + 1)
}

/// Whether every setting but the number of aliens to reach is the game's own.
fn is_standard(colony: &Colony) -> Result<bool> {
    let assets = Assets::new(Colony::GAME.assets, None)?;
    let standard = *Session::<Colony>::new(1, &[], &assets, None)?.sim().settings();
    let settings = Settings { goal_aliens: standard.goal_aliens, ..colony.settings };
    Ok(settings == standard && !colony.is_subsidised)
}

impl View for ColonyView {
    type Sim = Colony;

    const CARD: Card = Card {
        title: "Alien Farm",
        blurb: "Grow three aliens into a happy colony of thirty. Each has a secret favourite job, \
                and a mood that sets how well it works, breeds and lasts. New here? Try the tutorial.",
        controls: &[
            ("Left click, drag", "select; Shift adds"),
            ("Right click", "walk or work there; Shift queues"),
            ("F, M, B, R, G", "farm, mine, breed, rest, play a game"),
            ("1, 2, 3", "build a house, a farm, a silo"),
            ("N", "next alien that needs you"),
            ("Arrows, edges, wheel", "scroll and zoom"),
        ],
        palette: Palette { panel: rgb(0x1d1530), text: rgb(0xf1e9fb), accent: art::GRAIN },
        emblem: include_str!("../../assets/emblem.svg"),
    };

    const PAGES: &'static [&'static str] = &["Tutorial"];
    const FIRST_VISIT: Option<&'static str> = Some("Tutorial");
    const ORDERS_WHILE_PAUSED: bool = true;

    fn new(colony: &Colony, assets: &Assets, speaker: &mut Speaker) -> Result<Self> {
        sounds::define(speaker)?;
        Ok(Self {
            art: Art::load(assets)?,
            // The side panel covers the left of the window.
            camera: Camera { centre: vec2(-175.0, -25.0), height: 900.0 },
            controls: Controls::default(),
            news: News::default(),
            tab: Tab::Build,
            tutorial: Tutorial::at(colony.lesson),
        })
    }

    fn inherit(&mut self, old: &mut Self, same_game: bool) {
        if same_game {
            std::mem::swap(&mut self.art, &mut old.art);
            std::mem::swap(self, old);
        } else if old.tutorial.is_asked_for() {
            self.tutorial = Tutorial::at(Some(0));
        }
    }

    fn cancel(&mut self) -> bool {
        self.controls.placing.take().is_some()
    }

    fn input(&mut self, colony: &Colony, _: &Frame, commands: &mut Vec<Command>) {
        self.read_keys(colony);
        commands.append(&mut self.controls.outbox);
        commands.extend(self.tutorial.bookmark());
    }

    fn ticked(&mut self, colony: &Colony, speaker: &mut Speaker) {
        self.news.ticked(colony);
        self.controls.ticked(colony);
        if self.controls.take_greeting()
            && let Some(alien) = self.controls.chosen(colony).next()
        {
            speaker.play(sounds::voice(alien), 1.0);
        }
        colony.events.iter().for_each(|event| sounds::play(event, colony, &self.camera, speaker));
    }

    fn draw(&mut self, colony: &Colony, frame: &Frame) {
        if frame.bot_playing && !std::mem::take(&mut self.controls.outbox).is_empty() {
            self.news.warn("A bot is playing. Start a new game to give orders.");
        }
        self.read_mouse(colony, frame);
        self.news.fade(frame);
        self.camera.activate();
        self.draw_world(colony, frame);
    }

    fn panels(&mut self, colony: &Colony, frame: &Frame, ctx: &egui::Context) {
        self.paint_labels(colony, frame, ctx);
        self.show_hud(colony, frame, ctx);
    }

    fn records(colony: &Colony, storage: &Storage, counts: bool) -> Result<String> {
        let mut fastest: BTreeMap<u32, u64> =
            storage.read(FASTEST_WINS, FASTEST_WINS_VERSION)?.unwrap_or_default();
        let (goal, outcome) = (colony.settings.goal_aliens, colony.outcome());
        let is_best = fastest.get(&goal).is_none_or(|&best| colony.ticks < best);
        if counts && outcome == Outcome::Won && is_best && is_standard(colony)? {
            fastest.insert(goal, colony.ticks);
            storage.write(FASTEST_WINS, FASTEST_WINS_VERSION, &fastest)?;
        }
        let clock = |ticks: u64| runner::minutes_and_seconds(ticks / 30);
        let (stats, time) = (colony.stats(), clock(colony.ticks));
        let story = match outcome {
            Outcome::Running => None,
            Outcome::Won => Some(format!(
                "{} aliens, {:.0}% happy, after {time}.\n{} were born, and {} died.",
                stats.population,
                100.0 * stats.happiness,
                stats.births,
                stats.deaths
            )),
            Outcome::Lost if colony.food() < 20.0 => {
                Some(format!("The last alien died after {time}.\nNext time, keep the farms busy."))
            }
            Outcome::Lost => Some(format!(
                "The last alien died after {time}.\nNext time, breed before they age."
            )),
        };
        let best = fastest.get(&goal).map(|&ticks| format!("Fastest win {}", clock(ticks)));
        Ok(story.into_iter().chain(best).collect::<Vec<_>>().join("\n"))
    }

    fn summary(colony: &Colony) -> String {
        format!("{}: {} aliens", date(colony), colony.population())
    }

    fn page(
        &mut self,
        _: &str,
        session: &Session<Colony>,
        _: &Storage,
        ctx: &egui::Context,
    ) -> Result<Turn<Colony>> {
        self.tutorial.welcome(session, ctx)
    }
}
