//! Division of labour by response thresholds with reinforcement (Theraulaz, Bonabeau and
//! Deneubourg, 1998).

use rand::{Rng, RngExt};

use super::MAX_OPTIONS;
use crate::Error;
use crate::error::{count, valid_index, within};
use crate::saved::saved;

/// The minimum and maximum threshold.
const BOUNDS: [f32; 2] = [0.01, 1.0];

/// The rates at which a [`Worker`]'s thresholds change, in threshold units per second.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct LabourSettings {
    /// How fast doing a job lowers that job's threshold. From 0 to 1,000. The default is 0.05. A
    /// specialist forms in about 0.5 ÷ this seconds of work.
    pub learning: f32,
    /// How fast doing a job raises the other jobs' thresholds. From 0 to 1,000. The default is
    /// 0.05.
    pub forgetting: f32,
    /// How fast idling lowers every threshold. From 0 to 1,000. The default is 0.005.
    pub restlessness: f32,
}

impl Default for LabourSettings {
    fn default() -> Self {
        Self { learning: 0.05, forgetting: 0.05, restlessness: 0.005 }
    }
}

/// One agent in the response threshold model of task allocation (Theraulaz, Bonabeau and
/// Deneubourg, 1998).
///
/// Each job has a stimulus S, which grows while the job waits. An idle worker with threshold θ
/// takes the job with probability S² ÷ (S² + θ²). Doing a job lowers its threshold, so identical
/// workers become specialists without central control, and change jobs when demand changes.
///
/// Thresholds are from 0.01 to 1, so scale a stimulus to reach 1 when any worker should help.
///
/// ```
/// use ai_learning::adapt::{LabourSettings, Worker};
///
/// let mut ant = Worker::new(2, LabourSettings::default())?;
/// ant.observe(Some(0), 8.0)?; // Eight seconds at job 0.
/// assert!(ant.chance(0, 0.3) > 0.8 && ant.chance(1, 0.3) < 0.2);
/// # Ok::<(), ai_learning::Error>(())
/// ```
#[doc(alias = "response threshold", alias = "task allocation")]
#[derive(Clone, Debug, PartialEq)]
pub struct Worker {
    settings: LabourSettings,
    thresholds: Vec<f32>,
}

saved!(Worker { settings: LabourSettings, thresholds: Vec<f32> });

impl Worker {
    /// Creates a worker with a threshold of 0.5 for each of `jobs` jobs.
    ///
    /// # Errors
    /// [`Error::Count`] unless `jobs` is from 1 to [`MAX_OPTIONS`]. [`Error::Number`] names a
    /// setting that is out of range.
    pub fn new(jobs: usize, settings: LabourSettings) -> Result<Self, Error> {
        check_size(jobs, &settings)?;
        Ok(Self { settings, thresholds: vec![0.5; jobs] })
    }

    /// The threshold for each job. The lowest is the worker's speciality.
    pub fn thresholds(&self) -> &[f32] {
        &self.thresholds
    }

    /// The probability that the worker responds to a job's stimulus. Returns 0 if `job` is out of
    /// range, or `stimulus` is NaN or not above 0.
    pub fn chance(&self, job: usize, stimulus: f32) -> f32 {
        let ratio = self
            .thresholds
            .get(job)
            .filter(|_| stimulus > 0.0)
            .map(|threshold| threshold / stimulus);
        ratio.map_or(0.0, |ratio| 1.0 / (1.0 + ratio * ratio))
    }

    /// Tests each job's stimulus independently, and returns one of the jobs that the worker
    /// responds to, chosen uniformly.
    pub fn choose(&self, stimuli: &[f32], rng: &mut (impl Rng + ?Sized)) -> Option<usize> {
        let mut chosen = None;
        let mut responses = 0u32;
        for (job, &stimulus) in stimuli.iter().enumerate() {
            if rng.random::<f32>() < self.chance(job, stimulus) {
                responses += 1;
                // Reservoir sampling picks uniformly without storing the candidates.
                if rng.random_range(0..responses) == 0 {
                    chosen = Some(job);
                }
            }
        }
        chosen
    }

    /// Records `seconds` spent at a job, or idle if `job` is `None`.
    ///
    /// # Errors
    /// [`Error::Count`] if `job` is out of range, and [`Error::Number`] unless `seconds` is from 0
    /// to 1e30.
    pub fn observe(&mut self, job: Option<usize>, seconds: f32) -> Result<(), Error> {
        if let Some(job) = job {
            valid_index("the job", job, self.thresholds.len())?;
        }
        within("the time", seconds, 0.0..=1e30)?;
        for (index, threshold) in self.thresholds.iter_mut().enumerate() {
            let rate = match job {
                Some(job) if job == index => -self.settings.learning,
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
    within("forgetting", settings.forgetting, 0.0..=1000.0)?;
    within("restlessness", settings.restlessness, 0.0..=1000.0)
}
