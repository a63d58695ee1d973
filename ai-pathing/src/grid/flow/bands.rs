//! The queue of a flood: cells in bands of cost as wide as the cheapest step (Dial's method).
//!
//! No cell can improve another of its own band, so a band needs no sorting.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::Cell;

const RING: usize = 16;

/// A cell whose cost has fallen, and whose neighbours have yet to hear of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Wave {
    /// The bits of the cost.
    pub cost: u64,
    pub cell: [i16; 2],
    /// The step by which the wave came, or 8 for none.
    pub came: u8,
}

impl Wave {
    #[inline]
    pub fn new(cost: f64, cell: Cell, came: usize) -> Self {
        Self { cost: cost.to_bits(), cell: [cell.x as i16, cell.y as i16], came: came as u8 }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Bands {
    pub present: u64,
    per_unit: f64,
    ring: [Vec<Wave>; RING],
    far: BinaryHeap<Reverse<Wave>>,
}

impl Bands {
    /// Empties the queue, for a flood in which no step costs less than `floor`.
    pub fn reset(&mut self, floor: f32) {
        self.ring.iter_mut().for_each(Vec::clear);
        self.far.clear();
        (self.present, self.per_unit) = (0, 1.0 / f64::from(floor));
    }

    /// Makes room for the waves of a flood over this many cells.
    pub fn reserve(&mut self, cells: usize) {
        self.ring.iter_mut().for_each(|band| band.reserve(cells / 16));
        self.far.reserve(cells / 2);
    }

    pub fn is_empty(&self) -> bool {
        self.far.is_empty() && self.ring.iter().all(Vec::is_empty)
    }

    #[inline]
    fn band(&self, wave: Wave) -> u64 {
        (f64::from_bits(wave.cost) * self.per_unit) as i64 as u64
    }

    #[inline]
    pub fn push(&mut self, wave: Wave) {
        let band = self.band(wave).max(self.present);
        if band - self.present < RING as u64 {
            self.ring[band as usize % RING].push(wave);
        } else {
            self.far.push(Reverse(wave));
        }
    }

    #[inline]
    pub fn pop(&mut self) -> Option<Wave> {
        if self.ring[self.present as usize % RING].is_empty() {
            self.advance()?;
        }
        self.ring[self.present as usize % RING].pop()
    }

    /// Moves on to the next band that has a wave, if there is one.
    #[inline(never)]
    fn advance(&mut self) -> Option<()> {
        let waiting = |&band: &u64| !self.ring[band as usize % RING].is_empty();
        let near = (0..RING as u64).map(|ahead| self.present.saturating_add(ahead)).find(waiting);
        self.present = near.or_else(|| self.far.peek().map(|top| self.band(top.0)))?;
        while let Some(&Reverse(wave)) = self.far.peek()
            && self.band(wave).saturating_sub(self.present) < RING as u64
        {
            self.far.pop();
            self.push(wave);
        }
        Some(())
    }

    /// The waves, in an order that makes the same queue when they are pushed again.
    #[cfg(feature = "serde")]
    pub fn waves(&self) -> Vec<Wave> {
        let far = self.far.clone().into_sorted_vec();
        self.ring.iter().flatten().copied().chain(far.into_iter().map(|wave| wave.0)).collect()
    }
}
