//! A game in the window: its screens, fixed-step time, and reloading assets.

mod stored;

use anyhow::Result;
use macroquad::prelude::*;
use runner::{Assets, Options, Session, Simulation, Stopwatch, Storage};

use crate::menus::{self, Action, Menu, Screen};
use crate::slots::Slots;
use crate::{App, Flow, Frame, Speaker, Turn, View, egui, theme};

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
    slots: Slots,
    /// Ticks that a person has played since this game was started or loaded.
    played: u64,
    frame: Frame,
    speed: usize,
    commands: Vec<<V::Sim as Simulation>::Command>,
    records: String,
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
        play.update_records();
        play.report(recalled);
        Ok(play)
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
            view: V::new(session.sim(), &assets, speaker)?,
            session,
            assets,
            options,
            storage: Storage::of(V::Sim::GAME.name),
            screen,
            trail: Vec::new(),
            slots: Slots::default(),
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

    fn tell(&mut self, message: &str) {
        self.notice = (message.into(), get_time() + 2.0);
    }

    fn report(&mut self, result: Result<()>) {
        if let Err(error) = result {
            self.notice = (format!("{error:#}"), get_time() + 12.0);
        }
    }

    /// Leaves this game for another, which is `new` unless it was loaded.
    fn switch_to(
        &mut self,
        mut session: Session<V::Sim>,
        new: bool,
        speaker: &mut Speaker,
    ) -> Result<()> {
        self.close();
        if new {
            self.report(Self::recall(&mut session));
        }
        let mut view = V::new(session.sim(), &self.assets, speaker)?;
        view.inherit(&mut self.view, false);
        (self.session, self.view, self.played) = (session, view, 0);
        self.show(if new { Screen::Playing } else { Screen::Paused });
        self.commands.clear();
        Ok(())
    }

    fn show(&mut self, screen: Screen) {
        self.screen = screen;
        self.trail.clear();
    }

    fn visit(&mut self, screen: Screen) {
        if let Screen::Slots { .. } = screen {
            self.slots = Slots::read::<V>(&self.storage);
        }
        if screen != self.screen {
            self.trail.push(std::mem::replace(&mut self.screen, screen));
        }
    }

    fn back(&mut self) {
        self.screen = self.trail.pop().unwrap_or(self.screen);
    }

    fn page(&mut self, name: &str, ctx: &egui::Context, speaker: &mut Speaker) -> Result<()> {
        match self.view.page(name, &self.session, &self.storage, ctx)? {
            Turn::Stay => {}
            Turn::Back => self.back(),
            Turn::Play => self.show(Screen::Playing),
            Turn::Start(session) => self.switch_to(*session, true, speaker)?,
        }
        Ok(())
    }

    fn act(&mut self, action: Action, speaker: &mut Speaker) -> Result<()> {
        match action {
            Action::Show(screen) => self.show(screen),
            Action::Visit(screen) => self.visit(screen),
            Action::Back => self.back(),
            Action::Watch => {
                self.session.set_bot(V::Sim::GAME.bots[0])?;
                self.show(Screen::Playing);
            }
            Action::Restart => self.switch_to(self.session.again()?, true, speaker)?,
            Action::Save(file) => {
                self.save(file)?;
                self.back();
                self.tell("Saved");
            }
            Action::Load(file) => {
                anyhow::ensure!(
                    self.storage.has(file),
                    "There is no quick save yet. F5 makes one."
                );
                let session = Session::load(&self.storage.path(file)?)?;
                self.tell("Loaded");
                self.switch_to(session, false, speaker)?;
            }
            Action::Faster => self.speed = (self.speed + 1).min(SPEEDS.len() - 1),
            Action::Slower => self.speed = self.speed.saturating_sub(1),
            Action::Inspect => self.frame.inspecting ^= true,
            Action::Mute => speaker.toggle(),
            Action::Leave | Action::Discard => {}
        }
        Ok(())
    }

    fn reload_assets(&mut self, speaker: &mut Speaker) -> Result<()> {
        let mut view = V::new(self.session.sim(), &self.assets, speaker)?;
        self.session.reload(&self.assets, &self.options.set)?;
        view.inherit(&mut self.view, true);
        self.view = view;
        self.tell("Assets reloaded");
        Ok(())
    }

    fn advance(&mut self, speaker: &mut Speaker) {
        // After a stall the game slows down, and does not race to catch up.
        self.frame.dt = get_frame_time().min(0.1) * SPEEDS[self.speed];
        self.frame.between += self.frame.dt * V::Sim::GAME.ticks_per_second as f32;
        let watch = Stopwatch::start();
        while self.frame.between > 1.0 && !self.session.sim().is_over() {
            self.frame.between -= 1.0;
            self.session.tick(&self.commands);
            self.commands.clear();
            self.view.ticked(self.session.sim(), speaker);
            self.played += u64::from(self.session.bot_name().is_none());
            if self.played.is_multiple_of(Self::autosave_period()) {
                self.autosave();
            }
            // On a slow machine, a fast game must not starve the window.
            if watch.seconds() > 0.05 {
                self.frame.between = self.frame.between.min(1.0);
            }
        }
        if self.session.sim().is_over() {
            (self.screen, self.frame.between) = (Screen::Over, 1.0);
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
        if self.screen == Screen::Playing {
            self.advance(speaker);
        }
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
            outcome: self.session.sim().outcome(),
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
        let in_play = matches!(screen, Screen::Playing | Screen::Paused);
        self.frame.pointer_free = in_play && !ctx.is_pointer_over_area() && !ctx.is_using_pointer();
        match action {
            Some(Action::Discard) => return Flow::Leave,
            Some(Action::Leave) if self.may_close() => return Flow::Leave,
            Some(action) => {
                let done = self.act(action, speaker);
                self.report(done);
            }
            None => {}
        }
        Flow::Stay
    }

    fn may_close(&mut self) -> bool {
        let safe = self.view.unsaved().is_none();
        if !safe {
            self.visit(Screen::Leaving);
        }
        safe
    }

    fn close(&mut self) {
        self.autosave();
        self.update_records();
    }
}
