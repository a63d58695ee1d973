//! A game in the window: fixed-step time, pausing, saving and reloading assets.

use anyhow::Result;
use macroquad::prelude::*;
use runner::{Assets, Options, Outcome, Session, Simulation, Storage};

use crate::menus::{self, Action, Menu, Screen};
use crate::{App, Flow, Frame, Speaker, View, egui, theme};

const SPEEDS: [f32; 6] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0];
const NORMAL_SPEED: usize = 2;
const QUICK_SAVE: &str = "quick.save";

/// Runs the game that `V` shows.
pub struct Play<V: View> {
    session: Session<V::Sim>,
    view: V,
    assets: Assets,
    options: Options,
    storage: Storage,
    screen: Screen,
    frame: Frame,
    speed: usize,
    commands: Vec<<V::Sim as Simulation>::Command>,
    records: String,
    /// A message, and the time until which it shows.
    notice: (String, f64),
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
        session: Session<V::Sim>,
        assets: Assets,
        options: Options,
        speaker: &mut Speaker,
    ) -> Result<Self> {
        let mut play = Self::on(Screen::Start, session, assets, options, speaker)?;
        play.update_records();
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
            frame: Frame { between: 1.0, ..Frame::default() },
            speed: NORMAL_SPEED,
            commands: Vec::new(),
            records: String::new(),
            notice: (String::new(), 0.0),
            next_asset_check: 0.0,
        })
    }

    fn tell(&mut self, result: Result<&str>) {
        self.notice = match result {
            Ok(message) => (message.into(), get_time() + 2.0),
            Err(error) => (format!("{error:#}"), get_time() + 12.0),
        };
    }

    fn update_records(&mut self) {
        let counts = self.screen != Screen::Start && self.session.bot_name().is_none();
        match V::records(self.session.sim(), &self.storage, counts) {
            Ok(records) => self.records = records,
            Err(error) => self.tell(Err(error)),
        }
    }

    fn switch_to(
        &mut self,
        session: Session<V::Sim>,
        screen: Screen,
        speaker: &mut Speaker,
    ) -> Result<()> {
        self.update_records();
        self.view = V::new(session.sim(), &self.assets, speaker)?;
        (self.session, self.screen) = (session, screen);
        self.commands.clear();
        Ok(())
    }

    fn act(&mut self, action: Action, speaker: &mut Speaker) -> Result<()> {
        match action {
            Action::Show(screen) => self.screen = screen,
            Action::Watch => {
                self.session.set_bot(V::Sim::GAME.bots[0])?;
                self.screen = Screen::Playing;
            }
            Action::Restart => self.switch_to(self.session.again()?, Screen::Playing, speaker)?,
            Action::Save => {
                self.session.save(&self.storage.path(QUICK_SAVE)?)?;
                self.tell(Ok("Saved"));
            }
            Action::Load => {
                let path = self.storage.path(QUICK_SAVE)?;
                anyhow::ensure!(path.exists(), "There is no saved game yet. F5 saves one.");
                self.switch_to(Session::load(&path)?, Screen::Paused, speaker)?;
                self.tell(Ok("Loaded"));
            }
            Action::Faster => self.speed = (self.speed + 1).min(SPEEDS.len() - 1),
            Action::Slower => self.speed = self.speed.saturating_sub(1),
            Action::Inspect => self.frame.inspecting ^= true,
            Action::Mute => speaker.toggle(),
            Action::Leave => {}
        }
        Ok(())
    }

    fn reload_assets(&mut self, speaker: &mut Speaker) -> Result<&'static str> {
        let view = V::new(self.session.sim(), &self.assets, speaker)?;
        self.session.reload(&self.assets, &self.options.set)?;
        self.view = view;
        Ok("Assets reloaded")
    }

    fn advance(&mut self, speaker: &mut Speaker) {
        if self.session.bot_name().is_none() {
            self.view.input(self.session.sim(), &self.frame, &mut self.commands);
        }
        // After a stall the game slows down, and does not race to catch up.
        self.frame.dt = get_frame_time().min(0.1) * SPEEDS[self.speed];
        self.frame.between += self.frame.dt * V::Sim::GAME.ticks_per_second as f32;
        while self.frame.between > 1.0 && self.session.sim().outcome() == Outcome::Running {
            self.frame.between -= 1.0;
            self.session.tick(&self.commands);
            self.commands.clear();
            self.view.ticked(self.session.sim(), speaker);
        }
        if self.session.sim().outcome() != Outcome::Running {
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
                let reloaded = self.reload_assets(speaker);
                self.tell(reloaded);
            }
        }
        self.frame.dt = 0.0;
        if self.screen == Screen::Playing {
            self.advance(speaker);
        }
        self.view.draw(self.session.sim(), &self.frame);
    }

    fn panels(&mut self, ctx: &egui::Context, speaker: &mut Speaker) -> Flow {
        theme::apply(ctx, &V::CARD.palette);
        if self.screen != Screen::Start {
            self.view.panels(self.session.sim(), &self.frame, ctx);
        }
        let menu = Menu {
            card: &V::CARD,
            screen: self.screen,
            outcome: self.session.sim().outcome(),
            records: &self.records,
            speed: SPEEDS[self.speed],
            bot: self.session.bot_name(),
            inspecting: self.frame.inspecting,
            sound: speaker.is_on(),
        };
        let action = menu.show(ctx);
        if get_time() < self.notice.1 {
            menus::notice(ctx, &self.notice.0);
        }
        self.frame.pointer_free = !ctx.is_pointer_over_area() && !ctx.is_using_pointer();
        if let Some(Err(error)) = action.map(|action| self.act(action, speaker)) {
            self.tell(Err(error));
        }
        if action == Some(Action::Leave) { Flow::Leave } else { Flow::Stay }
    }

    fn close(&mut self) {
        self.update_records();
    }
}
