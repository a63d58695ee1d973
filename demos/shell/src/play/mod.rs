//! A game in the window: its screens, fixed-step time, and reloading assets.

mod actions;
mod stored;

use anyhow::Result;
use macroquad::prelude::*;
use runner::{Assets, Options, Session, Simulation, Stopwatch, Storage, page};

use self::stored::Saves;
use crate::menus::{self, Action, CONTINUE, Change, Menu, Screen};
use crate::slots::{AUTOSAVE, Slots};
use crate::{App, Ending, Flow, Frame, Speaker, View, egui, input, theme};

const SPEEDS: [f32; 6] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0];
const NORMAL_SPEED: usize = 2;

/// Runs the game that `V` shows.
pub struct Play<V: View> {
    session: Session<V::Sim>,
    view: V,
    assets: Assets,
    options: Options,
    storage: Storage,
    screen: Screen,
    /// The screens to which `Back` returns, the latest last.
    trail: Vec<Screen>,
    /// The last frame's action. It waits until that frame's orders have reached the game.
    action: Option<Action>,
    /// What the start screen highlights.
    suggested: Action,
    /// A game that a page has set up, while the player is asked about losing this one.
    offered: Option<Box<Session<V::Sim>>>,
    slots: Slots,
    saves: Saves,
    /// Ticks that a person has played since this game was started or loaded.
    played: u64,
    frame: Frame,
    speed: usize,
    commands: Vec<<V::Sim as Simulation>::Command>,
    records: String,
    /// The view's milestone when the records were last stored.
    milestone: u64,
    ending: Ending,
    /// A message, and the time until which it shows.
    notice: (String, f64),
    /// What is wrong with the assets. It shows until they are put right.
    asset_error: Option<String>,
    next_asset_check: f64,
}

impl<V: View> std::fmt::Debug for Play<V> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.session.fmt(f)
    }
}

impl<V: View> Play<V> {
    /// Sets a game up for a person, before any window is needed. With no seed given, each is new.
    pub fn prepare(options: &Options) -> Result<(Session<V::Sim>, Assets)> {
        let assets = Assets::new(V::Sim::GAME.assets, options.assets.as_deref())?;
        let fresh = options.load.is_none().then(|| miniquad::date::now() as u64 % 1_000_000);
        let options = Options { seed: options.seed.or(fresh), ..options.clone() };
        Ok((Session::open(&options, &assets)?, assets))
    }

    /// The game at its start screen.
    pub fn new(
        mut session: Session<V::Sim>,
        assets: Assets,
        options: Options,
        speaker: &mut Speaker,
    ) -> Result<Self> {
        let recalled = if options.load.is_none() { Self::recall(&mut session) } else { Ok(()) };
        let mut play = Self::on(Screen::Start, session, assets, options, speaker)?;
        play.suggested = play.suggestion();
        play.saves = Saves::unchanged(play.fingerprint()?);
        play.update_records();
        play.report(recalled);
        Ok(play)
    }

    /// The tutorial on a first visit, the autosave if there is one, and otherwise a new game.
    fn suggestion(&self) -> Action {
        let Options { seed, bot, load, set, assets: _, map } = &self.options;
        let is_given = load.is_some() || bot.is_some() || map.is_some();
        let is_set_up = is_given || seed.is_some() || !set.is_empty();
        match V::FIRST_VISIT {
            Some(page) if !is_given && self.storage.is_empty() => Action::Visit(Screen::Page(page)),
            _ if !is_set_up && self.storage.has(AUTOSAVE) => CONTINUE,
            _ => Action::Show(Screen::Playing),
        }
    }

    /// The game after `ticks` ticks, standing still for a picture.
    pub(crate) fn posed(
        session: Session<V::Sim>,
        assets: Assets,
        ticks: u64,
        inspect: bool,
        speaker: &mut Speaker,
    ) -> Result<Self> {
        let mut play = Self::on(Screen::Posed, session, assets, Options::default(), speaker)?;
        runner::play(&mut play.session, ticks, |sim| play.view.ticked(sim, speaker));
        play.frame.inspecting = inspect;
        Ok(play)
    }

    fn on(
        screen: Screen,
        session: Session<V::Sim>,
        assets: Assets,
        options: Options,
        speaker: &mut Speaker,
    ) -> Result<Self> {
        Ok(Self {
            view: Self::view_of(&session, &assets, speaker)?,
            milestone: V::milestone(session.sim()),
            session,
            assets,
            options,
            storage: Storage::of(V::Sim::GAME.name),
            screen,
            trail: Vec::new(),
            action: None,
            suggested: Action::Show(Screen::Playing),
            offered: None,
            slots: Slots::default(),
            saves: Saves::default(),
            ending: Ending::default(),
            played: 0,
            frame: Frame { between: 1.0, ..Frame::default() },
            speed: NORMAL_SPEED,
            commands: Vec::new(),
            records: String::new(),
            notice: (String::new(), 0.0),
            asset_error: None,
            next_asset_check: 0.0,
        })
    }

    fn view_of(session: &Session<V::Sim>, assets: &Assets, speaker: &mut Speaker) -> Result<V> {
        let mut view = V::new(session.sim(), assets, speaker)?;
        view.restore_state(&session.view, session.sim());
        Ok(view)
    }

    fn tell(&mut self, message: &str) {
        self.notice = (message.into(), get_time() + 2.0);
    }

    fn report(&mut self, result: Result<()>) {
        if let Err(error) = result {
            self.notice = (format!("{error:#}"), get_time() + 12.0);
        }
    }

    fn reload_assets(&mut self, speaker: &mut Speaker) -> Result<()> {
        self.session.view = self.view.saved_state()?;
        let mut view = Self::view_of(&self.session, &self.assets, speaker)?;
        self.session.reload(&self.assets, &self.options.set)?;
        view.inherit(&mut self.view, true);
        self.view = view;
        self.tell("Assets reloaded");
        Ok(())
    }

    /// Applies the commands that are waiting for a tick, without advancing time.
    fn apply_commands(&mut self, speaker: &mut Speaker) {
        if !self.commands.is_empty() {
            self.session.apply(&self.commands);
            self.commands.clear();
            self.view.applied(self.session.sim(), speaker);
        }
    }

    fn advance(&mut self, speaker: &mut Speaker) {
        // After a stall the game slows down, and does not race to catch up.
        self.frame.dt = get_frame_time().min(0.1) * SPEEDS[self.speed];
        self.frame.between += self.frame.dt * V::Sim::GAME.ticks_per_second as f32;
        let watch = Stopwatch::start();
        while self.frame.between > 1.0 && !self.session.sim().is_over() {
            if self.view.holds_clock() && self.session.bot_name().is_none() {
                self.frame.between = 1.0;
                break;
            }
            self.frame.between -= 1.0;
            self.session.tick(&self.commands);
            self.commands.clear();
            self.view.ticked(self.session.sim(), speaker);
            self.played += u64::from(self.session.bot_name().is_none());
            if self.played > 0 && self.played.is_multiple_of(Self::autosave_period()) {
                let saved = self.autosave();
                self.report(saved);
            }
            // On a slow machine, a fast game must not starve the window.
            if watch.seconds() > 0.05 {
                self.frame.between = self.frame.between.min(1.0);
            }
        }
        let is_over = self.session.sim().is_over();
        if is_over {
            self.frame.between = 1.0;
            self.ending = V::ending(self.session.sim(), self.session.bot_name());
            self.show(Screen::Over);
        }
        if is_over || self.milestone != V::milestone(self.session.sim()) {
            self.update_records();
        }
    }
}

impl<V: View> App for Play<V> {
    fn frame(&mut self, speaker: &mut Speaker) {
        if get_time() > self.next_asset_check {
            self.next_asset_check = get_time() + 0.25;
            if self.assets.changed() {
                let error = self.reload_assets(speaker).err();
                self.asset_error =
                    error.map(|error| format!("{error:#}\nThe old files stay in force."));
            }
        }
        self.frame.dt = 0.0;
        let paused_orders = V::ORDERS_WHILE_PAUSED && self.screen == Screen::Paused;
        if (self.screen == Screen::Playing || paused_orders) && self.session.bot_name().is_none() {
            self.view.input(self.session.sim(), &self.frame, &mut self.commands);
        }
        // An action may save or stop the game, and the page may be about to close.
        if self.screen != Screen::Playing || self.action.is_some() || page::is_leaving() {
            self.apply_commands(speaker);
        }
        if let Some(action) = self.action.take() {
            let done = self.act(action, speaker);
            self.report(done);
        }
        if self.screen == Screen::Playing {
            self.advance(speaker);
        }
        self.frame.in_play = matches!(self.screen, Screen::Playing | Screen::Paused);
        self.frame.pointer_free &= self.frame.in_play;
        self.frame.bot_playing = self.session.bot_name().is_some();
        self.view.draw(self.session.sim(), &self.frame);
    }

    fn panels(&mut self, ctx: &egui::Context, speaker: &mut Speaker) -> Flow {
        theme::apply(ctx, &V::CARD.palette);
        let screen = self.screen;
        if let Screen::Page(name) = screen {
            let turned = self.page(name, ctx, speaker);
            self.report(turned);
        } else if *self.trail.first().unwrap_or(&screen) != Screen::Start {
            self.view.panels(self.session.sim(), &self.frame, ctx);
        }
        let menu = Menu {
            card: &V::CARD,
            pages: V::PAGES,
            slots: &self.slots,
            unsaved: self.view.unsaved(),
            screen,
            ending: &self.ending,
            suggested: self.suggested,
            has_autosave: screen == Screen::Start && self.storage.has(AUTOSAVE),
            records: &self.records,
            speed: SPEEDS[self.speed],
            bot: self.session.bot_name(),
            inspecting: self.frame.inspecting,
            sound: speaker.is_on(),
        };
        let wanted = |page| Action::Visit(Screen::Page(page));
        let action = menu
            .show(ctx)
            .or_else(|| self.view.wanted_page().filter(|_| screen != Screen::Posed).map(wanted));
        if get_time() < self.notice.1 {
            menus::notice(ctx, &self.notice.0);
        } else if let Some(error) = &self.asset_error {
            menus::notice(ctx, error);
        }
        self.frame.pointer_free =
            self.frame.in_play && !ctx.is_pointer_over_area() && !ctx.is_using_pointer();
        if self.frame.in_play && input::pressed(KeyCode::Tab) {
            // A focused widget would take Space, Enter and the arrows away from the game.
            ctx.memory_mut(egui::Memory::stop_text_input);
        }
        match action {
            Some(Action::Confirm(Change::Leave)) => return Flow::Leave,
            Some(Action::Request(Change::Leave)) if self.may_close() => return Flow::Leave,
            Some(Action::Request(Change::Leave)) => {}
            action => self.action = action,
        }
        Flow::Stay
    }

    fn status(&self) -> Option<&str> {
        match *self.trail.first().unwrap_or(&self.screen) {
            Screen::Over => Some(&self.ending.title),
            Screen::Paused | Screen::Menu => Some("Paused"),
            _ => None,
        }
    }

    fn store(&mut self) -> bool {
        self.update_records();
        let saved = self.autosave();
        let is_saved = saved.is_ok();
        self.report(saved);
        is_saved && self.view.unsaved().is_none()
    }

    fn may_close(&mut self) -> bool {
        let safe = self.store();
        if !safe {
            self.visit(Screen::Asking(Change::Leave));
        }
        safe
    }
}
