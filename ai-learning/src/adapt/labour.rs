//! Division of labour by response thresholds, as in wasps (Theraulaz and others; Cicirello and Smith).

use rand::{Rng, RngExt};

use super::MAX_OPTIONS;
use crate::Error;
use crate::error::{count, one_of, within};
use crate::saved::saved;

/// The lowest and highest threshold.
const BOUNDS: [f32; 2] = [0.01, 1.0];

/// How thresholds move, each in shares of their whole range a second, from 0 to 1,000.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct LabourSettings {
    /// How fast doing a job lowers its threshold. A specialist forms in about 1 ÷ this seconds of work.
    pub learning: f32,
    /// How fast it raises the other jobs'.
    pub forgetting: f32,
    /// How fast idling lowers them all.
    pub restlessness: f32,
}

impl Default for LabourSettings {
    fn default() -> Self {
        Self { learning: 0.05, forgetting: 0.05, restlessness: 0.005 }
    }
}

/// One agent's readiness for each job. With no one in charge, like workers drift into specialists,
/// and change over when demand does.
///
/// A job's stimulus S grows while it waits, and an idle worker takes it with the probability
/// S² ÷ (S² + θ²). A threshold θ is from 0.01 to 1, so scale stimuli to reach 1 when anyone should help.
#[derive(Clone, Debug, PartialEq)]
pub struct Worker {
    settings: LabourSettings,
    thresholds: Vec<f32>,
}

saved!(Worker { settings: LabourSettings, thresholds: Vec<f32> });

impl Worker {
    /// A worker with no leaning among `jobs`.
    pub fn new(jobs: usize, settings: LabourSettings) -> Result<Self, Error> {
        check_size(jobs, &settings)?;
        Ok(Self { settings, thresholds: vec![0.5; jobs] })
    }

    /// Its threshold for each job. The lowest is its speciality.
    pub fn thresholds(&self) -> &[f32] {
        &self.thresholds
    }

    /// The probability that it would take a job. That is 0 for a job that it does not know, and for a
    /// stimulus that is NaN or not above 0.
    pub fn chance(&self, job: usize, stimulus: f32) -> f32 {
        let ratio = self
            .thresholds
            .get(job)
            .filter(|_| stimulus > 0.0)
            .map(|threshold| threshold / stimulus);
        ratio.map_or(0.0, |ratio| 1.0 / (1.0 + ratio * ratio))
    }

    /// Weighs every job's stimulus, and takes one of those that move it, if any does.
    pub fn choose(&self, stimuli: &[f32], rng: &mut (impl Rng + ?Sized)) -> Option<usize> {
        let (mut chosen, mut moving) = (None, 0u32);
        for (job, &stimulus) in stimuli.iter().enumerate() {
            if rng.random::<f32>() < self.chance(job, stimulus) {
                moving += 1;
                chosen = if rng.random_range(0..moving) == 0 { Some(job) } else { chosen };
            }
        }
        chosen
    }

    /// Records `seconds` spent at a job, or idle.
    pub fn observe(&mut self, job: Option<usize>, seconds: f32) -> Result<(), Error> {
        job.map_or(Ok(()), |job| one_of("the job", job, self.thresholds.len())).and(within(
            "the time",
            seconds,
            0.0..=1e30,
        ))?;
        for (own, threshold) in self.thresholds.iter_mut().enumerate() {
            let rate = match job {
                Some(job) if job == own => -self.settings.learning,
                Some(_) => self.settings.forgetting,
                None => -self.settings.restlessness,
            };
            *threshold = (*threshold + rate * seconds).clamp(BOUNDS[0], BOUNDS[1]);
        }
        Ok(())
    }

    #[cfg(feature = "serde")]
    fn check(&self) -> Result<(), Error> {
        check_size(self.thresholds.len(), &self.settings)?;
        crate::error::all_within("a threshold", &self.thresholds, BOUNDS[0]..=BOUNDS[1])
    }
}

fn check_size(jobs: usize, settings: &LabourSettings) -> Result<(), Error> {
    count("the number of jobs", jobs, 1..=MAX_OPTIONS)?;
    within("learning", settings.learning, 0.0..=1000.0)?;
    within("forgetting", settings.forgetting, 0.0..=1000.0).and(within(
        "restlessness",
        settings.restlessness,
        0.0..=1000.0,
    ))
}
