//! What is kept between matches: the high scores, and the AI's profile of the player.

use anyhow::Result;
use runner::Storage;
use serde::{Deserialize, Serialize};

use crate::sim::ai::{Habits, Lesson};
use crate::sim::{Duel, OPPONENT, PLAYER};

const VERSION: u32 = 1;
const SCORES: &str = "high-scores";
const PROFILE: &str = "profile";
const MAX_SCORES: usize = 10;
/// The rounds that a profile remembers having learnt from.
const MAX_SEEN: usize = 1000;

/// A finished match.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct HighScore {
    /// The player's points.
    pub score: u32,
    /// The rounds won by the player and by the opponent.
    pub rounds: [u32; 2],
    /// The opponent's name.
    pub opponent: String,
    /// The map's name.
    pub map: String,
    /// The match's seed.
    pub seed: u64,
}

/// The ten best matches, the best first.
pub fn high_scores(storage: &Storage) -> Result<Vec<HighScore>> {
    Ok(storage.read(SCORES, VERSION)?.unwrap_or_default())
}

/// Enters a match in the high scores, if it is over, good enough and not there yet.
pub fn enter_score(game: &Duel, storage: &Storage) -> Result<()> {
    let entry = HighScore {
        score: game.bout.score(PLAYER),
        rounds: [PLAYER, OPPONENT].map(|side| game.bout.rounds_won(side) as u32),
        opponent: game.opponent.clone(),
        map: game.bout.arena.map().name.clone(),
        seed: game.seed,
    };
    update(
        high_scores(storage),
        |mut scores| {
            if !game.bout.is_decided() || scores.contains(&entry) {
                return Ok(());
            }
            scores.insert(scores.partition_point(|old| old.score >= entry.score), entry);
            scores.truncate(MAX_SCORES);
            storage.write(SCORES, VERSION, &scores)
        },
        || !storage.has(SCORES),
    )
}

/// Carries on with a record that was read, or with a blank one if a damaged one has been set aside.
/// That is still reported, but does not cost the player this match as well.
fn update<T: Default>(
    read: Result<T>,
    change: impl FnOnce(T) -> Result<()>,
    set_aside: impl FnOnce() -> bool,
) -> Result<()> {
    match read {
        Ok(record) => change(record),
        Err(error) if set_aside() => change(T::default()).and(Err(error)),
        Err(error) => Err(error),
    }
}

/// The stored profile. It grows a round at a time and knows which rounds it has had, so an old save
/// can neither roll it back nor teach it the same round twice.
#[derive(Default, Serialize, Deserialize)]
struct Profile {
    habits: Option<Habits>,
    seen: Vec<u64>,
}

impl Profile {
    fn read(storage: &Storage) -> Result<Self> {
        Ok(storage.read(PROFILE, VERSION)?.unwrap_or_default())
    }

    /// The rounds of a match that it has not had, which it now counts as had.
    fn news<'a>(&mut self, game: &'a Duel) -> Result<Vec<&'a Lesson>> {
        let mut news = Vec::new();
        for (lesson, round) in game.mind.watch.lessons.iter().zip(0u32..) {
            let id = xxhash_rust::xxh3::xxh3_64(&serde_json::to_vec(&(game.seed, round, lesson))?);
            if !self.seen.contains(&id) {
                self.seen.push(id);
                news.push(lesson);
            }
        }
        self.seen.drain(..self.seen.len().saturating_sub(MAX_SEEN));
        Ok(news)
    }
}

/// What the AI has learnt of the player in earlier matches.
pub fn habits(storage: &Storage) -> Result<Habits> {
    Profile::read(storage)?.habits.map_or_else(Habits::new, Ok)
}

/// Teaches the stored profile the finished rounds of a match.
pub fn remember(game: &Duel, storage: &Storage) -> Result<()> {
    let teach = |mut profile: Profile| {
        let news = profile.news(game)?;
        if news.is_empty() {
            return Ok(());
        }
        let mut habits = profile.habits.map_or_else(Habits::new, Ok)?;
        news.into_iter().try_for_each(|lesson| habits.learn(lesson))?;
        storage.write(PROFILE, VERSION, &Profile { habits: Some(habits), seen: profile.seen })
    };
    update(Profile::read(storage), teach, || !storage.has(PROFILE))
}

/// Blanks the stored profile. The rounds of this match so far are not learnt again.
pub fn forget(game: &Duel, storage: &Storage) -> Result<()> {
    let blank = |mut profile: Profile| {
        profile.news(game)?;
        storage.write(PROFILE, VERSION, &Profile { habits: None, ..profile })
    };
    update(Profile::read(storage), blank, || !storage.has(PROFILE))
}
