//! The final trials of a noisy search, which estimate the winner's fitness without selection bias.

use super::Best;
use super::round::Round;
use crate::Direction;
use crate::statistics::Moments;

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename = "Verdict"))]
pub(super) struct FinalTrials<G> {
    /// Two genomes during the play-off, where they alternate on the same seeds, and then the winner
    /// alone.
    #[cfg_attr(feature = "serde", serde(rename = "contenders"))]
    pub finalists: Vec<G>,
    #[cfg_attr(feature = "serde", serde(rename = "sheet"))]
    pub round: Round,
}

impl<G: Clone + PartialEq> FinalTrials<G> {
    /// Plans `trials` evaluations. An averaged genome can fall between two good regions, so if
    /// there are enough trials, half of them first compare it with the runner-up.
    pub fn new(mut finalists: Vec<G>, trials: usize, ids: &mut u64) -> Self {
        finalists.dedup();
        finalists.truncate(if trials >= 16 { 2 } else { 1 });
        let mut round = Round::default();
        round.reset(if finalists.len() == 2 { trials / 4 * 2 } else { trials }, ids);
        Self { finalists, round }
    }

    /// Ends the play-off. The first finalist wins unless it fails more often or is clearly worse.
    pub fn choose(&mut self, trials: usize, ids: &mut u64) {
        let costs = Vec::from_iter(self.round.costs());
        let pairs = costs.as_chunks::<2>().0.iter();
        let failures = [0, 1].map(|side| pairs.clone().filter(|pair| pair[side].failed()).count());
        // A paired test: the first is clearly worse if the mean gap exceeds two standard errors.
        let gaps = pairs.map(|[first, second]| first.get() - second.get());
        let Moments { count, mean, deviation } = Moments::of(gaps.filter(|gap| gap.is_finite()));
        let is_worse = mean > 2.0 * deviation / f64::from(count).sqrt();
        let first_loses = failures[0] > failures[1] || failures[0] == failures[1] && is_worse;
        self.finalists.remove(if first_loses { 0 } else { 1 });
        self.round.reset(trials.saturating_sub(costs.len()).max(1), ids);
    }

    /// The winner, once its trials are in, unless all of them failed.
    pub fn result(&self, direction: Direction) -> Option<Best<&G>> {
        let usable = self.round.costs().filter(|cost| !cost.failed());
        let Moments { count: trials, mean: score, deviation } =
            Moments::of(usable.map(|cost| cost.score(direction)));
        (self.round.told == self.round.open && trials > 0).then(|| Best {
            genome: &self.finalists[0],
            score,
            error: if trials > 1 { deviation / f64::from(trials).sqrt() } else { f64::INFINITY },
            trials,
            failed: self.round.told as u32 - trials,
        })
    }
}
