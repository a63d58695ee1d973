//! What is kept between games: the best time, and the guards' profile of where the player hides.

use std::fmt;

use ai_fsm::Name;
use anyhow::Result;
use runner::{Storage, minutes_and_seconds};
use serde::{Deserialize, Serialize};

use crate::sim::building::Hideout;
use crate::sim::{Fate, Habits, Heist};

const NAME: &str = "record";
const VERSION: u32 = 1;
/// The number of recent games whose lessons are remembered as learnt.
const MAX_GAMES: usize = 100;

/// The stored record.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// The fastest win, in seconds.
    pub best_seconds: Option<u64>,
    /// What the guards have learnt.
    pub habits: Habits,
    /// The seed of each recent game and how many of its hiding places have been learnt, so that
    /// loading a save does not teach them twice.
    learnt: Vec<(u64, usize)>,
}

/// Reads the record, which is blank at first.
///
/// # Errors
/// If the stored record cannot be read. It is then set aside, and the next call succeeds.
pub fn read(storage: &Storage) -> Result<Record> {
    match storage.read(NAME, VERSION)? {
        Some(record) => Ok(record),
        None => Ok(Record { best_seconds: None, habits: Habits::new()?, learnt: Vec::new() }),
    }
}

/// Adds a game so far to the stored record, and returns the record.
///
/// # Errors
/// If the record cannot be read or written.
pub fn update(game: &Heist, storage: &Storage) -> Result<Record> {
    let old = read(storage)?;
    let mut record = old.clone();
    if game.thief.fate == Some(Fate::Escaped) {
        record.best_seconds = Some(game.seconds().min(old.best_seconds.unwrap_or(u64::MAX)));
    }
    let hideouts = &game.thief.hideouts;
    let known = old.learnt.iter().find(|entry| entry.0 == game.seed).map_or(0, |entry| entry.1);
    if hideouts.len() > known {
        for &hideout in &hideouts[known..] {
            record.habits.observe(hideout)?;
        }
        record.learnt.retain(|entry| entry.0 != game.seed);
        record.learnt.push((game.seed, hideouts.len()));
        record.learnt.drain(..record.learnt.len().saturating_sub(MAX_GAMES));
    }
    if record != old {
        storage.write(NAME, VERSION, &record)?;
    }
    Ok(record)
}

impl Record {
    /// The player's favourite kind of place, if there clearly is one.
    fn favourite_hideout(&self) -> Option<Hideout> {
        let weight = |kind: &Hideout| self.habits.weight(*kind);
        let clear = Hideout::ALL.iter().copied().filter(|kind| weight(kind) > 1.5);
        clear.max_by(|a, b| weight(a).total_cmp(&weight(b)))
    }
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.best_seconds {
            Some(seconds) => write!(f, "Fastest heist {}", minutes_and_seconds(seconds))?,
            None => f.write_str("You have no winning time yet")?,
        }
        let place = match self.favourite_hideout() {
            Some(Hideout::LowCover) => "behind low cover",
            Some(Hideout::Corner) => "in corners",
            Some(Hideout::Wall) => "along walls",
            Some(Hideout::Stairs) => "on the stairs",
            Some(Hideout::Open) => "in the open",
            None => return Ok(()),
        };
        write!(f, "\nThe guards have studied the tapes: you hide {place}")
    }
}
