//! What lowers an alien's mood, found by asking the rules how it would feel with one thing put right.
//! That holds for any mood file, whatever its sets are called.

use super::{Alien, Circumstances, Colony, Job, NEW_JOB};

/// A loss of happiness or activity below this is not worth mentioning.
const NOTICEABLE: f32 = 0.1;

/// Something that lowers happiness or activity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trouble {
    /// It has, or last had, this job, which it is known to dislike.
    DislikedJob(Job),
    /// There are too few beds.
    Crowding,
    /// There is too little grain in store.
    LowStore,
    /// It has walked much since it last rested.
    Tiredness,
    /// It is old.
    Age,
}

impl Colony {
    /// An alien's troubles, the worst first. They give away nothing about a job that is undiscovered.
    pub fn troubles(&self, alien: &Alien) -> Vec<Trouble> {
        let mut now = self.circumstances(alien);
        let opinion = alien.likes.opinion(alien.job());
        if opinion.is_none() {
            now.job = NEW_JOB;
        }
        let mut remedies = vec![
            (Trouble::Crowding, Circumstances { crowding: now.crowding.min(1.0), ..now }),
            (Trouble::LowStore, Circumstances { food: now.food.max(100.0), ..now }),
            (Trouble::Tiredness, Circumstances { effort: 0.0, ..now }),
            (Trouble::Age, Circumstances { age: now.age.min(2.0), ..now }),
        ];
        if let Some((job, false)) = opinion {
            remedies.push((Trouble::DislikedJob(job), Circumstances { job: 1.0, ..now }));
        }

        let mut rules = self.rules.clone();
        let mood = rules.mood(&now);
        let mut losses = Vec::new();
        for (trouble, remedied) in remedies {
            let better = rules.mood(&remedied);
            // Happiness wins the game, so it counts double.
            let loss =
                (better.happiness - mood.happiness) + 0.5 * (better.activity - mood.activity);
            if loss >= NOTICEABLE {
                losses.push((trouble, loss));
            }
        }
        losses.sort_by(|a, b| b.1.total_cmp(&a.1));
        losses.into_iter().map(|(trouble, _)| trouble).collect()
    }
}
