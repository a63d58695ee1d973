//! What a game in the window keeps between runs: saves, the autosave and records.

use anyhow::Result;
use runner::{Session, Simulation, Storage};

use super::Play;
use crate::View;
use crate::slots::AUTOSAVE;

/// Game seconds between autosaves. A game played for less never replaces the autosave.
const AUTOSAVE_SECONDS: u64 = 60;

impl<V: View> Play<V> {
    pub(super) fn recall(session: &mut Session<V::Sim>) -> Result<()> {
        let storage = Storage::of(V::Sim::GAME.name);
        session.before_play().map_or(Ok(()), |sim| V::recall(sim, &storage))
    }

    pub(super) fn update_records(&mut self) {
        let counts = self.played > 0 && self.session.bot_name().is_none();
        let records = V::records(self.session.sim(), &self.storage, counts);
        let stored = records.map(|records| self.records = records);
        self.report(stored);
    }

    pub(super) fn save(&self, file: &str) -> Result<()> {
        self.session.save(&self.storage.path(file)?)
    }

    pub(super) fn autosave_period() -> u64 {
        AUTOSAVE_SECONDS * u64::from(V::Sim::GAME.ticks_per_second)
    }

    pub(super) fn autosave(&mut self) {
        let running = !self.session.sim().is_over();
        if running && self.played >= Self::autosave_period() {
            self.report(self.save(AUTOSAVE));
        }
    }
}
