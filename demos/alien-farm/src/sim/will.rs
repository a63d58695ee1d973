//! Free will: idle aliens choose jobs by the wasps' response thresholds of `ai-learning`.

use ai_learning::adapt::{LabourSettings, Worker};
use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{Colony, Command, DT, Job, Kind, Order, TICKS_A_DAY};

/// The jobs that can be chosen, in the order of the stimuli and the thresholds.
const JOBS: [Job; 3] = [Job::Farming, Job::Mining, Job::Breeding];
/// What a day of waiting adds to each job's stimulus.
const GROWTH: [f32; 3] = [0.02, 0.005, 0.004];
/// The days for which an idle alien waits for an order first.
const PATIENCE: u32 = 4;

/// The free will switch, and the call of each job.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FreeWill {
    /// Whether idle aliens choose jobs.
    pub on: bool,
    /// The stimulus of farming, mining and breeding, each from 0 to 1.
    pub stimuli: [f32; 3],
}

pub(super) fn worker() -> Result<Worker> {
    let settings = LabourSettings { learning: 0.004, forgetting: 0.002, restlessness: 0.002 };
    Ok(Worker::new(JOBS.len(), settings)?)
}

impl Colony {
    /// Whether there is a place for one more in a job. A litter needs beds and grain.
    fn is_waiting(&self, job: Job) -> bool {
        let has_room = |kind| self.land.all(kind).any(|(_, site)| site.has_room());
        match job {
            Job::Farming => has_room(Kind::Farm),
            Job::Mining => has_room(Kind::Crystals),
            _ => {
                let mouths = self.population() + self.expected() + 4;
                mouths <= self.beds() && self.grain >= 50 * mouths
            }
        }
    }

    /// A day of learning and, if the switch is on, of choosing.
    pub(super) fn choose_jobs(&mut self) {
        for alien in &mut self.aliens {
            if let Some(job) = alien.job() {
                let job = JOBS.iter().position(|&own| own == job);
                // The job and the time are in range.
                _ = alien.worker.observe(job, TICKS_A_DAY * DT);
            }
        }
        for (at, job) in JOBS.into_iter().enumerate() {
            let grown = (self.will.stimuli[at] + GROWTH[at]).min(1.0);
            self.will.stimuli[at] = if self.will.on && self.is_waiting(job) { grown } else { 0.0 };
        }
        for index in 0..if self.will.on { self.aliens.len() } else { 0 } {
            let alien = &self.aliens[index];
            if alien.likes.idle_days() >= PATIENCE
                && alien.likes.favourite() != Some(Job::Idling)
                && let Some(at) = alien.worker.choose(&self.will.stimuli, &mut self.rng)
            {
                self.obey(Command::Order(alien.id, Order::Take(JOBS[at])));
                self.will.stimuli[at] *= if self.is_waiting(JOBS[at]) { 0.5 } else { 0.0 };
            }
        }
    }
}
