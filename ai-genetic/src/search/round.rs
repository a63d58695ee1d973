//! The scores of one round, as they come in.

use crate::algorithm::Mark;
use crate::cost::Cost;

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Sheet {
    /// The id of slot 0.
    pub first: u64,
    pub marks: Vec<Option<Mark>>,
    /// How many slots the budget allows.
    pub open: usize,
    pub told: usize,
    /// The first slot with no score.
    pub next: usize,
}

impl Sheet {
    /// Starts a round of `size` slots, and takes their ids from `ids`.
    pub fn reset(&mut self, size: usize, ids: &mut u64) {
        (self.first, self.open, self.told, self.next) = (*ids, size, 0, 0);
        self.marks.clear();
        self.marks.resize(size, None);
        *ids += size as u64;
    }

    /// The slot of an id, if it is of this round.
    pub fn slot(&self, id: u64) -> Option<usize> {
        id.checked_sub(self.first)
            .filter(|&slot| slot < self.marks.len() as u64)
            .map(|s| s as usize)
    }

    /// The slots that still want a score.
    pub fn waiting(&self) -> impl Iterator<Item = usize> + '_ {
        (self.next..self.open).filter(|&slot| self.marks[slot].is_none())
    }

    /// How many slots have no score although a later one has.
    pub fn gaps(&self) -> usize {
        if self.told == self.next {
            return 0;
        }
        self.marks.iter().rposition(Option::is_some).map_or(0, |last| last + 1) - self.told
    }

    /// Fills a waiting slot, and says whether it was the last.
    #[inline]
    pub fn fill(&mut self, slot: usize, mark: Mark) -> bool {
        self.marks[slot] = Some(mark);
        self.told += 1;
        while self.marks.get(self.next).is_some_and(Option::is_some) {
            self.next += 1;
        }
        self.told == self.open
    }

    /// The costs told so far, by slot.
    pub fn costs(&self) -> impl Iterator<Item = Cost> + Clone + '_ {
        self.marks.iter().flatten().map(|mark| mark.cost)
    }

    /// Whether the counts agree with the marks, and the ids are below `ids`.
    #[cfg(feature = "serde")]
    pub fn is_sound(&self, ids: u64) -> bool {
        self.marks.get(self.open..).is_some_and(|shut| shut.iter().all(Option::is_none))
            && self.told == self.costs().count()
            && self.next == self.marks.iter().map_while(|mark| *mark).count()
            && self.first.saturating_add(self.marks.len() as u64) <= ids
    }
}
