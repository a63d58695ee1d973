//! The figures that `sim` prints.

use serde::{Deserialize, Serialize};

use super::{Colony, Job, Kind, State, YEAR};

/// Running counts.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Tally {
    pub hatched: u32,
    pub grain_this_week: u32,
    pub orders_stuck: u32,
    pub obstacle_intrusions: u32,
}

/// How a colony stands.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Stats {
    /// Living aliens.
    pub population: u32,
    /// Their mean happiness bar.
    pub happiness: f32,
    /// Their mean activity bar.
    pub activity: f32,
    /// Orders that made no progress for 10 seconds, or were dropped for want of a route.
    pub orders_stuck: u32,
    /// Times that an alien ended a tick more than a tenth of its radius inside an obstacle.
    pub obstacle_intrusions: u32,
    /// Years since the start.
    pub years: f32,
    /// Aliens born, not counting the first.
    pub births: u32,
    /// Aliens that have died.
    pub deaths: u32,
    /// Aliens in the litters that have been announced.
    pub expected: u32,
    /// Aliens on their way somewhere.
    pub walking: u32,
    /// Aliens whose job is farming.
    pub farmers: u32,
    /// Aliens whose job is mining.
    pub miners: u32,
    /// Aliens whose favourite job has been discovered.
    pub favourites_known: u32,
    /// Grain in store.
    pub grain: u32,
    /// Crystals in store.
    pub crystals: u32,
    /// Houses.
    pub houses: u32,
    /// Farms.
    pub farms: u32,
    /// Silos.
    pub silos: u32,
}

impl Colony {
    /// How many aliens are in a job.
    pub fn workers(&self, job: Job) -> u32 {
        self.aliens.iter().filter(|alien| alien.job() == Some(job)).count() as u32
    }
}

impl From<&Colony> for Stats {
    fn from(colony: &Colony) -> Self {
        let ([happiness, activity], tally) = (colony.mean_bars(), colony.tally);
        let aliens = || colony.aliens.iter();
        Self {
            population: colony.population(),
            happiness,
            activity,
            orders_stuck: tally.orders_stuck,
            obstacle_intrusions: tally.obstacle_intrusions,
            years: colony.day() as f32 / YEAR as f32,
            births: tally.hatched.saturating_sub(colony.settings.aliens),
            deaths: tally.hatched.saturating_sub(colony.population()),
            expected: colony.expected(),
            walking: aliens().filter(|alien| alien.state() == State::Moving).count() as u32,
            farmers: colony.workers(Job::Farming),
            miners: colony.workers(Job::Mining),
            favourites_known: aliens().filter_map(|alien| alien.likes.favourite()).count() as u32,
            grain: colony.grain,
            crystals: colony.crystals,
            houses: colony.land.count(Kind::House),
            farms: colony.land.count(Kind::Farm),
            silos: colony.land.count(Kind::Silo),
        }
    }
}
