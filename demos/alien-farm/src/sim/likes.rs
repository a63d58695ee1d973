//! An alien's hidden favourite job, and what has been found out about it.

use rand::{Rng, RngExt};
use serde::{Deserialize, Serialize};

/// The days in a job after which its effect on the mood is complete.
const SETTLED: u32 = 50 * super::WEEK;
/// The mood's input `job` on the first day in a job.
pub const NEW_JOB: f32 = 0.3;
/// One alien in so many loves doing nothing.
const IDLER_ODDS: u32 = 16;

/// What an alien can spend its life on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Job {
    /// Gathering grain.
    Farming,
    /// Gathering crystals.
    Mining,
    /// Having litters.
    Breeding,
    /// Doing nothing, which is a job only to those who love it.
    Idling,
}

impl Job {
    /// Every job.
    pub const ALL: [Self; 4] = [Self::Farming, Self::Mining, Self::Breeding, Self::Idling];

    /// What to call it.
    pub fn name(self) -> &'static str {
        ["farming", "mining", "breeding", "idling"][self as usize]
    }
}

/// What an alien thinks of each job. The screen and the bots see only what has been discovered.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Likes {
    favourite: Job,
    tried: [bool; 4],
    /// The job that it has, or last had, and its days in it.
    job: Option<Job>,
    days: u32,
    /// Days for which it has had nothing to do.
    idle_days: u32,
}

impl Likes {
    /// Deals a favourite. The three kinds of work come in shuffled threes, so that no colony is
    /// left without one by bad luck.
    pub(super) fn deal(deck: &mut Vec<Job>, rng: &mut impl Rng) -> Self {
        if deck.is_empty() {
            deck.extend([Job::Farming, Job::Mining, Job::Breeding]);
        }
        let favourite = if rng.random_ratio(1, IDLER_ODDS) {
            Job::Idling
        } else {
            deck.swap_remove(rng.random_range(0..deck.len().min(3) as u32) as usize)
        };
        Self { favourite, tried: [false; 4], job: None, days: 0, idle_days: 0 }
    }

    /// Its favourite job, once it has tried that one or all of the others.
    pub fn favourite(&self) -> Option<Job> {
        let tried = self.tried.iter().filter(|&&tried| tried).count();
        (self.tried[self.favourite as usize] || tried >= 3).then_some(self.favourite)
    }

    /// Whether it likes a job, if that is known.
    pub fn verdict(&self, job: Job) -> Option<bool> {
        let known = self.tried[job as usize] || self.favourite().is_some();
        known.then_some(job == self.favourite)
    }

    /// The job that sets its mood while it is `doing` this, and whether it likes that job. `None` as
    /// long as the answer would give away something undiscovered.
    pub fn opinion(&self, doing: Option<Job>) -> Option<(Job, bool)> {
        // Idling replaces the last job only for one that loves it, which would show on an errand too.
        let is_known = self.verdict(doing.unwrap_or(Job::Idling)).is_some();
        let job = self.job.filter(|_| is_known)?;
        Some((job, self.verdict(job)?))
    }

    /// The mood's input `job`, from 0 to 1.
    pub fn satisfaction(&self) -> f32 {
        let slope = if self.job == Some(self.favourite) { 0.7 } else { -0.3 };
        (NEW_JOB + slope * (self.days.min(SETTLED) as f32 / SETTLED as f32)).clamp(0.0, 1.0)
    }

    /// Days for which it has had nothing to do.
    pub fn idle_days(&self) -> u32 {
        self.idle_days
    }

    /// Counts a day at a job, or on an errand. Gives a job on which it has just made up its mind.
    pub(super) fn pass_day(&mut self, doing: Option<Job>, trial_days: u32) -> Option<Job> {
        let idle = doing == Some(Job::Idling);
        self.idle_days = if idle { self.idle_days.saturating_add(1) } else { 0 };
        let job = doing?;
        if !idle || job == self.favourite {
            self.days = if self.job == doing { self.days.saturating_add(1) } else { 0 };
            self.job = doing;
        }
        let days = if idle { self.idle_days } else { self.days };
        let news = days >= trial_days && self.verdict(job).is_none();
        self.tried[job as usize] |= news;
        news.then_some(job)
    }
}
