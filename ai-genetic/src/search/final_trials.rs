//! Judging the winner of a noisy search on trials that had no part in choosing it.

use super::Best;
use super::sheet::Sheet;
use crate::Direction;
use crate::statistics::moments;

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Verdict<G> {
    /// Two during the play-off, where they take turns on the same seeds, and then one.
    pub contenders: Vec<G>,
    pub sheet: Sheet,
}

impl<G: Clone + PartialEq> Verdict<G> {
    /// Spends `trials` evaluations. An average can fall between two good regions, so if there are
    /// enough, half of them first test the favourite against the runner-up.
    pub fn new(mut contenders: Vec<G>, trials: usize, ids: &mut u64) -> Self {
        contenders.dedup();
        contenders.truncate(if trials >= 16 { 2 } else { 1 });
        let mut sheet = Sheet::default();
        sheet.reset(if contenders.len() == 2 { trials / 4 * 2 } else { trials }, ids);
        Self { contenders, sheet }
    }

    /// Ends the play-off. The favourite stays unless it fails more or is clearly worse.
    pub fn choose(&mut self, trials: usize, ids: &mut u64) {
        let costs = Vec::from_iter(self.sheet.costs());
        let pairs = costs.as_chunks::<2>().0.iter();
        let [first, second] = [0, 1].map(|side| pairs.clone().filter(|p| p[side].failed()).count());
        let gaps = pairs.map(|[first, second]| first.get() - second.get());
        let (count, gap, deviation) = moments(gaps.filter(|gap| gap.is_finite()));
        let worse = gap > 2.0 * deviation / f64::from(count).sqrt();
        self.contenders.remove(usize::from(!(first > second || first == second && worse)));
        self.sheet.reset(trials.saturating_sub(costs.len()).max(1), ids);
    }

    /// The winner, once its trials are in, unless all of them failed.
    pub fn result(&self, direction: Direction) -> Option<Best<&G>> {
        let usable = self.sheet.costs().filter(|cost| !cost.failed());
        let (trials, score, deviation) = moments(usable.map(|cost| cost.score(direction)));
        (self.sheet.told == self.sheet.open && trials > 0).then(|| Best {
            genome: &self.contenders[0],
            score,
            error: if trials > 1 { deviation / f64::from(trials).sqrt() } else { f64::INFINITY },
            trials,
            failed: self.sheet.told as u32 - trials,
        })
    }
}
