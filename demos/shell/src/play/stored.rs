//! What a game in the window keeps between runs: saves, the autosave and records.

use anyhow::Result;
use runner::{Session, Simulation, Storage};
use xxhash_rust::xxh3::xxh3_64;

use super::Play;
use crate::View;
use crate::slots::{AUTOSAVE, EARLIER_AUTOSAVE};

/// Game seconds between autosaves. A shorter game never displaces a longer earlier one.
const AUTOSAVE_SECONDS: u64 = 60;

/// Which states of the game are stored, each as the hash of its save. The state in which the game
/// was started or loaded counts as stored.
#[derive(Default)]
pub(super) struct Saves {
    by_player: Option<u64>,
    automatic: Option<u64>,
    /// Whether the autosave holds this game, and not an earlier one.
    pub owns_autosave: bool,
}

impl Saves {
    pub fn unchanged(hash: u64) -> Self {
        Self { by_player: Some(hash), automatic: Some(hash), owns_autosave: false }
    }
}

impl<V: View> Play<V> {
    pub(super) fn recall(session: &mut Session<V::Sim>) -> Result<()> {
        let storage = Storage::of(V::Sim::GAME.name);
        session.before_play().map_or(Ok(()), |sim| V::recall(sim, &storage))
    }

    pub(super) fn update_records(&mut self) {
        self.milestone = V::milestone(self.session.sim());
        let counts = self.played > 0 && self.session.bot_name().is_none();
        let records = V::records(self.session.sim(), &self.storage, counts);
        let stored = records.map(|records| self.records = records);
        self.report(stored);
    }

    /// The bytes of a save, with the view's state.
    fn snapshot(&mut self) -> Result<Vec<u8>> {
        self.session.view = self.view.saved_state()?;
        self.session.to_bytes()
    }

    pub(super) fn fingerprint(&mut self) -> Result<u64> {
        Ok(xxh3_64(&self.snapshot()?))
    }

    /// Whether a person is playing a game that can go on. No other game is worth keeping.
    fn is_worth_keeping(&self) -> bool {
        self.session.bot_name().is_none() && !self.session.sim().is_over()
    }

    pub(super) fn has_unsaved_progress(&mut self) -> Result<bool> {
        Ok(self.is_worth_keeping() && Some(self.fingerprint()?) != self.saves.by_player)
    }

    pub(super) fn save(&mut self, file: &str) -> Result<()> {
        let bytes = self.snapshot()?;
        runner::write_atomically(&self.storage.path(file)?, &bytes)?;
        self.saves.by_player = Some(xxh3_64(&bytes));
        Ok(())
    }

    pub(super) fn autosave_period() -> u64 {
        AUTOSAVE_SECONDS * u64::from(V::Sim::GAME.ticks_per_second)
    }

    /// Writes the autosave, if the game has changed since it was started, loaded or last autosaved.
    pub(super) fn autosave(&mut self) -> Result<()> {
        if !self.is_worth_keeping() {
            return Ok(());
        }
        let bytes = self.snapshot()?;
        let hash = Some(xxh3_64(&bytes));
        if hash == self.saves.automatic {
            return Ok(());
        }
        if !self.saves.owns_autosave {
            self.keep_earlier_autosave()?;
        }
        runner::write_atomically(&self.storage.path(AUTOSAVE)?, &bytes)?;
        self.saves.automatic = hash;
        self.saves.owns_autosave = true;
        Ok(())
    }

    /// Moves another game's autosave aside, before this game first replaces it.
    fn keep_earlier_autosave(&self) -> Result<()> {
        if !self.storage.has(AUTOSAVE) {
            return Ok(());
        }
        let ticks = |file: &str| {
            let path = self.storage.path(file).ok()?;
            Some(Session::<V::Sim>::load(&path).ok()?.ticks())
        };
        let is_brief = ticks(AUTOSAVE).is_some_and(|outgoing| {
            outgoing < Self::autosave_period() && ticks(EARLIER_AUTOSAVE) > Some(outgoing)
        });
        if is_brief { Ok(()) } else { self.storage.rename(AUTOSAVE, EARLIER_AUTOSAVE) }
    }
}
