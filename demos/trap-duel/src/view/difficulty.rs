//! Choosing adaptive difficulty, showing its level, and keeping that between matches.

use anyhow::Result;
use runner::Storage;
use shell::egui::Ui;

use crate::sim::{Challenge, Duel, Handicap};

const RECORD: &str = "difficulty";
const VERSION: u32 = 1;

/// The check box of the page that chooses a match.
pub fn choose(challenge: &mut Challenge, ui: &mut Ui) {
    let mut adaptive = *challenge == Challenge::Adaptive;
    ui.checkbox(&mut adaptive, "Adaptive difficulty: it slows down while you lose");
    *challenge = if adaptive { Challenge::Adaptive } else { Challenge::Full };
}

/// The level, for the panel between rounds.
pub fn show(game: &Duel, ui: &mut Ui) {
    if let Some(handicap) = game.handicap {
        ui.label(format!(
            "Adaptive difficulty is now {:.0}%.",
            100.0 * handicap.difficulty.level()
        ));
    }
}

/// Starts an adaptive match at the stored level.
pub fn recall(game: &mut Duel, storage: &Storage) -> Result<()> {
    if let Some(handicap) = &mut game.handicap {
        *handicap = storage.read(RECORD, VERSION)?.unwrap_or(*handicap);
    }
    Ok(())
}

/// Stores the level, unless the stored one has learnt from as many rounds, as it has if this match
/// is from an old save.
pub fn remember(game: &Duel, storage: &Storage) -> Result<()> {
    let Some(handicap) = game.handicap else { return Ok(()) };
    let stored: Option<Handicap> = storage.read(RECORD, VERSION)?;
    if handicap.rounds > stored.map_or(0, |stored| stored.rounds) {
        storage.write(RECORD, VERSION, &handicap)?;
    }
    Ok(())
}
