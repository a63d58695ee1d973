//! The scores of one round, which arrive in any order.

use crate::algorithm::Evaluation;
use crate::cost::Cost;

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename = "Sheet"))]
pub(super) struct Round {
    /// The id of slot 0.
    pub first: u64,
    #[cfg_attr(feature = "serde", serde(rename = "marks"))]
    pub scores: Vec<Option<Evaluation>>,
    /// The number of slots that the budget allows.
    pub open: usize,
    /// The number of slots that have a score.
    pub told: usize,
    /// The first slot with no score.
    pub next: usize,
}

impl Round {
    /// Starts a round of `size` slots, and takes their ids from `ids`.
    pub fn reset(&mut self, size: usize, ids: &mut u64) {
        self.first = *ids;
        self.open = size;
        self.told = 0;
        self.next = 0;
        self.scores.clear();
        self.scores.resize(size, None);
        *ids += size as u64;
    }

    /// The slot of an id, or `None` if the id is not in this round.
    pub fn slot(&self, id: u64) -> Option<usize> {
        id.checked_sub(self.first)
            .filter(|&slot| slot < self.scores.len() as u64)
            .map(|s| s as usize)
    }

    /// The slots that still need a score.
    pub fn waiting(&self) -> impl Iterator<Item = usize> + '_ {
        (self.next..self.open).filter(|&slot| self.scores[slot].is_none())
    }

    /// How many slots have no score although a later one has.
    pub fn gaps(&self) -> usize {
        if self.told == self.next {
            return 0;
        }
        self.scores.iter().rposition(Option::is_some).map_or(0, |last| last + 1) - self.told
    }

    /// Records the score of a waiting slot, and returns whether it was the last.
    #[inline]
    pub fn fill(&mut self, slot: usize, evaluation: Evaluation) -> bool {
        self.scores[slot] = Some(evaluation);
        self.told += 1;
        while self.scores.get(self.next).is_some_and(Option::is_some) {
            self.next += 1;
        }
        self.told == self.open
    }

    /// The costs told so far, by slot.
    pub fn costs(&self) -> impl Iterator<Item = Cost> + Clone + '_ {
        self.scores.iter().flatten().map(|evaluation| evaluation.cost)
    }

    /// Whether the counts agree with the scores, and the ids are below `ids`.
    #[cfg(feature = "serde")]
    pub fn is_consistent(&self, ids: u64) -> bool {
        self.scores.get(self.open..).is_some_and(|closed| closed.iter().all(Option::is_none))
            && self.told == self.costs().count()
            && self.next == self.scores.iter().map_while(|evaluation| *evaluation).count()
            && self.first.saturating_add(self.scores.len() as u64) <= ids
    }
}
