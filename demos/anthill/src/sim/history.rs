//! How each team has stood over the game, for its score and for the plots.

use serde::{Deserialize, Serialize};

use super::Anthill;
use super::rules::{Kind, TICKS_PER_SECOND};

/// Seconds between the samples of a team's history.
pub const SAMPLE_SECONDS: u32 = 5;
const SAMPLE_TICKS: u32 = SAMPLE_SECONDS * TICKS_PER_SECOND;
const MINUTE: u64 = 60 * TICKS_PER_SECOND as u64;

/// How a team stood at one moment. Pairs are food and water.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sample {
    /// Its ants.
    pub army: u32,
    /// What it had in store.
    pub stores: [u32; 2],
    /// What it had brought home so far.
    pub gathered: [u32; 2],
    /// What it had brought home in the last minute.
    pub rates: [u32; 2],
    /// Its upgrades of all kinds.
    pub upgrades: u32,
    /// `None` in the samples of a version 1 save, which did not record these.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub activity: Option<Activity>,
}

/// The part of a [`Sample`] that does not count toward the score.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Activity {
    /// The ants that the team had ever had, its first ones included.
    pub created: u32,
    /// The actions that its ants' agents had taken so far.
    pub actions: u64,
    /// Those of the last minute. `None` if no sample from then has a count.
    pub action_rate: Option<u64>,
    /// The food and water that lay in fields, on the whole map.
    pub uncollected: [u64; 2],
}

impl Anthill {
    /// A team's samples, each with its game time in seconds, ending with how it stands now.
    pub fn history(&self, team: usize) -> impl Iterator<Item = (f64, Sample)> + '_ {
        let times = (0..).map(|sample| f64::from(sample * SAMPLE_SECONDS));
        let now = f64::from(self.world.tick) / f64::from(TICKS_PER_SECOND);
        let is_between = !self.world.tick.is_multiple_of(SAMPLE_TICKS);
        let last = is_between.then(|| (now, self.sample(team)));
        times.zip(self.world.teams[team].history.iter().copied()).chain(last)
    }

    /// Adds to every team's history, if a sample is due.
    pub(super) fn take_samples(&mut self) {
        if !self.world.tick.is_multiple_of(SAMPLE_TICKS) {
            return;
        }
        for team in 0..self.world.teams.len() {
            let sample = self.sample(team);
            self.world.teams[team].history.push(sample);
        }
    }

    fn sample(&self, index: usize) -> Sample {
        let team = &self.world.teams[index];
        let minute_ago = team.history.iter().rev().nth((60 / SAMPLE_SECONDS - 1) as usize);
        let gathered_then = minute_ago.map_or([0; 2], |sample| sample.gathered);
        let actions_then = minute_ago.map_or(Some(0), |sample| Some(sample.activity?.actions));
        // Between two samples, the one taken for a minute ago is up to five seconds later than that.
        let early = self.world.tick.next_multiple_of(SAMPLE_TICKS) - self.world.tick;
        let window = MINUTE - u64::from(minute_ago.map_or(0, |_| early));
        let rate = |now: u64, then: u64| now.saturating_sub(then).saturating_mul(MINUTE) / window;
        let actions = self.minds[index].effort().actions;
        let uncollected = Kind::ALL.map(|kind| {
            let fields = self.world.fields.iter().filter(|field| field.kind == kind);
            fields.map(|field| u64::from(field.units)).sum()
        });
        Sample {
            army: team.army,
            stores: team.stores,
            gathered: team.gathered,
            rates: [0, 1]
                .map(|kind| rate(team.gathered[kind].into(), gathered_then[kind].into()) as u32),
            upgrades: team.attack + team.armour + team.speed,
            activity: Some(Activity {
                created: team.army + team.losses,
                actions,
                action_rate: actions_then.map(|then| rate(actions, then)),
                uncollected,
            }),
        }
    }
}
