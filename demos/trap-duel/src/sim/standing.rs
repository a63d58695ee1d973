//! How a match stands, and whether a loaded one makes sense.

use anyhow::{Result, ensure};

use super::bout::Bout;
use super::fighter::{Fighter, MAX_HAND, MAX_HEALTH, MAX_POWER};
use super::settings::ticks;

impl Bout {
    /// The ticks to the end of the round.
    pub fn ticks_left(&self) -> u32 {
        ticks(self.settings.round_seconds).saturating_sub(self.clock)
    }

    /// Whether every round has been played.
    pub fn is_over(&self) -> bool {
        self.results.len() >= self.settings.rounds as usize
    }

    /// Whether the match can end: every round has been played, or one side leads by more rounds than
    /// are left. Breeding plays on to [`is_over`](Self::is_over), because its fitness counts points.
    pub fn is_decided(&self) -> bool {
        let left = (self.settings.rounds as usize).saturating_sub(self.results.len());
        self.is_over() || self.resting && self.rounds_won(0).abs_diff(self.rounds_won(1)) > left
    }

    /// The rounds that a side has won.
    pub fn rounds_won(&self, side: usize) -> usize {
        self.results.iter().filter(|points| points[side] > points[1 - side]).count()
    }

    /// A side's points in the whole match.
    pub fn score(&self, side: usize) -> u32 {
        let playing = if self.resting { 0 } else { self.fighters[side].body.points };
        playing + self.results.iter().map(|points| points[side]).sum::<u32>()
    }

    /// The side that has won more rounds, or failing that more points.
    pub fn leader(&self) -> Option<usize> {
        let [player, opponent] = [0, 1].map(|side| (self.rounds_won(side), self.score(side)));
        (player != opponent).then_some(usize::from(opponent > player))
    }

    pub(super) fn check(&self) -> Result<()> {
        const MOST: u32 = 100_000_000;
        self.settings.validate()?;
        for Fighter { body, hand, traps, tally: t } in &self.fighters {
            let mut tiles = traps.iter().map(|trap| trap.tile).chain([body.tile]);
            ensure!(tiles.all(|tile| self.arena.is_open(tile)), "something is inside a wall");
            let counts = [t.traps_laid, t.traps_hit, t.tokens, t.attacks, t.knockouts, t.walls];
            let sound = body.health <= MAX_HEALTH && body.power <= MAX_POWER && body.points < MOST;
            let sound = sound && hand.len() <= MAX_HAND && counts.iter().all(|&n| n < MOST);
            ensure!(sound, "a fighter's figures are out of range");
        }
        let spots = self.arena.map().spots();
        ensure!(
            self.tokens.iter().all(|token| spots.contains(&token.0)),
            "a token is off its spot"
        );
        let rounds = self.results.len() + usize::from(!self.resting);
        let sound = self.results.iter().flatten().chain([&self.clock]).all(|&n| n < MOST);
        ensure!(
            sound && (1..=self.settings.rounds as usize).contains(&rounds),
            "the rounds are wrong"
        );
        Ok(())
    }
}
