//! The picture, the sound and the controls.

mod art;
mod choice;
mod countdown;
mod difficulty;
mod editor;
mod effects;
mod hud;
mod inspector;
mod key;
mod pages;
mod profile;
mod sounds;
mod world;

use anyhow::Result;
use macroquad::prelude::*;
use runner::{Assets, Outcome, Session, Simulation, Storage};
use shell::theme::{Palette, rgb};
use shell::{Camera, Card, Ending, Frame, Speaker, Turn, View, egui, input};

use self::art::Art;
use self::choice::Choice;
use self::countdown::Countdown;
use self::editor::Editor;
use self::effects::Effects;
use self::key::TokenKey;
use self::pages::Pages;
use crate::records;
use crate::sim::{Command, Duel, OPPONENT, PLAYER, Way, Wits};

const CHOOSE: &str = "Choose a match";
const PROFILE: &str = "Your profile";
const SCORES: &str = "High scores";
const EDITOR: &str = "Map editor";

/// In the order of [`Way::ALL`].
const WALK_KEYS: [[KeyCode; 2]; 4] = {
    use KeyCode::{A, D, Down, Left, Right, S, Up, W};
    [[A, Left], [D, Right], [W, Up], [S, Down]]
};
/// A map whose tiles would be smaller than this, in pixels, scrolls.
const LEAST_TILE: f32 = 16.0;

/// The pixels kept free for the tool bar.
const TOOL_BAR: f32 = 48.0;

/// Shows a [`Duel`].
pub struct DuelView {
    art: Art,
    effects: Effects,
    countdown: Countdown,
    key: TokenKey,
    camera: Camera,
    /// The part of the window that the panels left free in the last frame.
    room: Option<egui::Rect>,
    pages: Pages,
    editor: Option<Editor>,
    /// Whether the editor was on screen in the last frame.
    editing: bool,
    /// The ways whose keys are down, the latest last.
    held: Vec<Way>,
    /// What the panels have asked for since the last input.
    ready: bool,
    traps_laid: u32,
}

impl std::fmt::Debug for DuelView {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("DuelView").field("editing", &self.editing).finish_non_exhaustive()
    }
}

impl View for DuelView {
    type Sim = Duel;

    const CARD: Card = Card {
        title: "Trap Duel",
        blurb: "You are the fox. Score by taking tokens, by catching the raccoon in traps that it cannot \
                see, and by knocking it out. It watches where you walk, and round by round it learns \
                your habits.",
        controls: &[
            ("W A S D, arrows", "walk"),
            ("Space", "strike the raccoon, a hedge or a crate"),
            ("E", "lay a trap or a snare that you have picked up"),
        ],
        palette: Palette { panel: rgb(0x251d35), text: rgb(0xf1e8dc), accent: art::GOLD },
        emblem: include_str!("../../assets/raccoon.svg"),
    };

    const PAGES: &'static [&'static str] = &[CHOOSE, PROFILE, SCORES, EDITOR];

    fn new(game: &Duel, assets: &Assets, speaker: &mut Speaker) -> Result<Self> {
        sounds::define(speaker)?;
        Ok(Self {
            art: Art::load(assets)?,
            effects: Effects::new(game),
            countdown: Countdown::before(game),
            key: TokenKey::new(assets)?,
            camera: Camera { centre: Vec2::ZERO, height: 1.0 },
            room: None,
            pages: Pages::default(),
            editor: None,
            editing: false,
            held: Vec::new(),
            ready: false,
            traps_laid: game.bout.fighters[PLAYER].tally.traps_laid,
        })
    }

    fn inherit(&mut self, old: &mut Self, same_game: bool) {
        if same_game {
            self.countdown = old.countdown;
        }
        self.editor = old.editor.take();
    }

    fn input(&mut self, _: &Duel, _: &Frame, commands: &mut Vec<Command>) {
        if self.holds_clock() {
            return;
        }
        let down = input::held;
        self.held.retain(|&way| WALK_KEYS[way as usize].into_iter().any(down));
        for (way, keys) in Way::ALL.into_iter().zip(WALK_KEYS) {
            if keys.into_iter().any(down) && !self.held.contains(&way) {
                self.held.push(way);
            }
        }
        commands.extend([
            Command::Walk(self.held.last().copied()),
            Command::Strike(down(KeyCode::Space)),
        ]);
        commands.extend(input::pressed(KeyCode::E).then_some(Command::Lay));
        // It is sent a frame late, or the press that ends a match would also dismiss its result.
        let entered = input::pressed(KeyCode::Enter);
        commands.extend(std::mem::replace(&mut self.ready, entered).then_some(Command::Ready));
    }

    fn holds_clock(&self) -> bool {
        self.countdown.is_running()
    }

    fn ticked(&mut self, game: &Duel, speaker: &mut Speaker) {
        self.countdown = Countdown::before(game);
        self.effects.ticked(game);
        game.bout.events.iter().for_each(|&event| sounds::play(event, speaker));
        let laid = game.bout.fighters[PLAYER].tally.traps_laid;
        if std::mem::replace(&mut self.traps_laid, laid) < laid {
            speaker.play("lay", 1.0);
        }
    }

    fn applied(&mut self, _: &Duel, _: &mut Speaker) {}

    fn draw(&mut self, game: &Duel, frame: &Frame) {
        if let (true, Some(editor)) = (std::mem::take(&mut self.editing), &self.editor) {
            return editor.draw(&self.art);
        }
        self.countdown.advance(frame);
        let screen = egui::Rect::from_x_y_ranges(0.0..=screen_width(), 0.0..=screen_height());
        let (room, focus) =
            (self.room.take().unwrap_or(screen), self.effects.position(PLAYER, frame));
        self.camera = world::fit(game.bout.arena.map(), room, focus, LEAST_TILE);
        world::draw(game, frame, &self.camera, &self.art, &self.effects);
    }

    fn panels(&mut self, game: &Duel, frame: &Frame, ctx: &egui::Context) {
        hud::score_bar(game, ctx);
        if game.bout.resting && game.outcome() == Outcome::Running {
            self.ready |= hud::interval(game, ctx);
        } else if frame.inspecting {
            inspector::show(game, ctx);
        }
        let room = ctx.available_rect();
        self.room = Some(room.with_max_y(room.bottom() - TOOL_BAR).shrink(6.0));
        self.key.show(ctx);
        self.countdown.show(room, ctx);
        self.effects.words(
            &self.camera,
            &ctx.layer_painter(egui::LayerId::background()).with_clip_rect(room),
        );
    }

    fn records(game: &Duel, storage: &Storage, counts: bool) -> Result<String> {
        if counts {
            records::remember(game, storage).and(records::enter_score(game, storage))?;
            difficulty::remember(game, storage)?;
        }
        let best = records::high_scores(storage)?.first().map_or(0, |best| best.score);
        let (bout, opponent) = (&game.bout, &game.opponent);
        if !bout.is_decided() {
            return Ok(format!(
                "Against {opponent}, on {}. High score {best}",
                bout.arena.map().name
            ));
        }
        let [won, lost] = [PLAYER, OPPONENT].map(|side| bout.rounds_won(side));
        let [own, other] = [PLAYER, OPPONENT].map(|side| bout.score(side));
        Ok(format!(
            "Rounds {won} – {lost} against {opponent}, points {own} – {other}\nHigh score {best}"
        ))
    }

    fn milestone(game: &Duel) -> u64 {
        game.bout.results.len() as u64
    }

    fn ending(game: &Duel, bot: Option<&str>) -> Ending {
        match game.bout.leader() {
            None => Ending { title: "A draw".into(), ..Ending::default() },
            Some(_) => Ending::plain(game.outcome(), bot),
        }
    }

    fn recall(game: &mut Duel, storage: &Storage) -> Result<()> {
        // A map that has gone missing must not cost the AI its profile of the player.
        let chosen = Choice::recall(game, storage);
        if game.mind.watch.wits == Wits::Learning {
            game.mind.watch.assume(records::habits(storage)?);
        }
        difficulty::recall(game, storage).and(chosen)
    }

    fn summary(game: &Duel) -> String {
        let round = game.bout.results.len() + usize::from(!game.bout.resting);
        format!("round {round} against {}", game.opponent)
    }

    fn page(
        &mut self,
        name: &str,
        session: &Session<Duel>,
        storage: &Storage,
        ctx: &egui::Context,
    ) -> Result<Turn<Duel>> {
        let game = session.sim();
        let turn = match name {
            CHOOSE => self.pages.choose(game, storage, ctx),
            PROFILE => self.pages.profile(game, storage, ctx),
            SCORES => self.pages.scores(storage, ctx),
            _ => {
                self.editing = true;
                let copy = || Editor::new(game.bout.arena.map().clone(), None);
                self.editor.get_or_insert_with(copy).show(game, storage, ctx)
            }
        }?;
        if !matches!(turn, Turn::Stay) {
            self.pages = Pages::default();
        }
        Ok(turn)
    }

    fn unsaved(&self) -> Option<&str> {
        self.editor.as_ref().filter(|editor| editor.is_changed()).map(|_| "The map in the editor")
    }
}
