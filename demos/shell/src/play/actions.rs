//! What the menus' actions do, and moving between screens and between games.

use anyhow::{Context, Result, ensure};
use runner::{Session, Simulation};

use super::stored::Saves;
use super::{NORMAL_SPEED, Play, SPEEDS};
use crate::menus::{Action, Change, Screen};
use crate::slots::{AUTOSAVE, Slots};
use crate::{Speaker, Turn, View, egui};

impl<V: View> Play<V> {
    pub(super) fn show(&mut self, screen: Screen) {
        self.screen = screen;
        self.trail.clear();
    }

    pub(super) fn visit(&mut self, screen: Screen) {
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

    pub(super) fn page(
        &mut self,
        name: &str,
        ctx: &egui::Context,
        speaker: &mut Speaker,
    ) -> Result<()> {
        match self.view.page(name, &self.session, &self.storage, ctx)? {
            Turn::Stay => {}
            Turn::Back => self.back(),
            Turn::Play => self.show(Screen::Playing),
            Turn::Apply(command) => {
                self.commands.push(command);
                self.apply_commands(speaker);
            }
            Turn::Start(session) => {
                self.offered = Some(session);
                self.request(Change::StartOffered, speaker)?;
            }
        }
        Ok(())
    }

    pub(super) fn act(&mut self, action: Action, speaker: &mut Speaker) -> Result<()> {
        match action {
            Action::Show(screen) => self.show(screen),
            Action::Visit(screen) => self.visit(screen),
            Action::Back => self.back(),
            Action::Watch => {
                self.session.set_bot(V::Sim::GAME.bots[0])?;
                self.show(Screen::Playing);
            }
            Action::Request(change) => self.request(change, speaker)?,
            Action::Confirm(change) => {
                self.back();
                self.change(change, speaker)?;
            }
            Action::Save(file) => {
                self.save(file)?;
                self.back();
                self.tell("Saved");
            }
            Action::Escape if self.view.cancel() => {}
            Action::Escape => self.show(Screen::Menu),
            Action::Faster => self.speed = (self.speed + 1).min(SPEEDS.len() - 1),
            Action::Slower => self.speed = self.speed.saturating_sub(1),
            Action::Inspect => self.frame.inspecting ^= true,
            Action::Mute => speaker.toggle(),
        }
        Ok(())
    }

    /// Makes a change, or asks first if it would lose work.
    fn request(&mut self, change: Change, speaker: &mut Speaker) -> Result<()> {
        let loses_work = match change {
            Change::Load(file) => {
                ensure!(
                    self.storage.has(file),
                    "There is no such save yet. F5 makes a quick save."
                );
                self.has_unsaved_progress()?
            }
            Change::Restart | Change::StartOffered => self.has_unsaved_progress()?,
            Change::Delete(_) | Change::Leave => true,
        };
        if loses_work {
            self.visit(Screen::Asking(change));
            return Ok(());
        }
        self.change(change, speaker)
    }

    fn change(&mut self, change: Change, speaker: &mut Speaker) -> Result<()> {
        match change {
            Change::Restart => self.start(self.session.again()?, speaker)?,
            Change::StartOffered => {
                let session = self.offered.take().context("no game has been set up")?;
                self.start(*session, speaker)?;
            }
            Change::Load(file) => {
                let session = Session::load(&self.storage.path(file)?)?;
                self.tell("Loaded");
                self.update_records();
                self.switch_to(session, speaker)?;
                self.saves.owns_autosave = file == AUTOSAVE;
                self.show(Screen::Paused);
            }
            Change::Delete(file) => {
                self.storage.remove(file)?;
                self.suggested = self.suggestion();
                self.slots = Slots::read::<V>(&self.storage);
            }
            Change::Leave => {}
        }
        Ok(())
    }

    fn start(&mut self, mut session: Session<V::Sim>, speaker: &mut Speaker) -> Result<()> {
        // The new game recalls what the old one has taught.
        self.update_records();
        self.report(Self::recall(&mut session));
        self.switch_to(session, speaker)?;
        self.show(Screen::Playing);
        Ok(())
    }

    /// Leaves this game for another. The autosave is left alone: the player has agreed to discard
    /// this game, and the other may be the autosave itself.
    fn switch_to(&mut self, session: Session<V::Sim>, speaker: &mut Speaker) -> Result<()> {
        let mut view = Self::view_of(&session, &self.assets, speaker)?;
        view.inherit(&mut self.view, false);
        self.milestone = V::milestone(session.sim());
        self.session = session;
        self.view = view;
        self.played = 0;
        self.speed = NORMAL_SPEED;
        self.frame.between = 1.0;
        self.commands.clear();
        self.saves = Saves::unchanged(self.fingerprint()?);
        Ok(())
    }
}
