//! A priority queue that gives what a binary heap gives, and is quicker when totals rise slowly.
//!
//! Tickets that are due soon wait unsorted in narrow bands. A band enters the heap only when its
//! turn comes, by which time many of its tickets are out of date and can be dropped.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Sixty-four bands then span 4, and a step on plain ground adds at most 2√2 to a total.
const BANDS_PER_UNIT: f64 = 16.0;
const END: u32 = u32::MAX;

/// A node's place in the queue: by total estimate, then by distance left, then by number.
///
/// No two live tickets are equal, so the order of expansion does not depend on the queue's layout,
/// and a search goes on in the same way after a save.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Ticket(u128);

impl Ticket {
    const NONE: Self = Self(u128::MAX);

    /// Floats that are not negative sort as their bits do.
    #[inline]
    pub fn new(total: f64, left: f32, node: u32) -> Self {
        let low = u64::from(left.to_bits()) << 32 | u64::from(node);
        Self(u128::from(total.to_bits()) << 64 | u128::from(low))
    }

    #[inline]
    pub fn total(self) -> f64 {
        f64::from_bits((self.0 >> 64) as u64)
    }

    #[cfg(feature = "serde")]
    pub fn left(self) -> f32 {
        f32::from_bits((self.0 >> 32) as u32)
    }

    #[inline]
    pub fn node(self) -> u32 {
        self.0 as u32
    }

    #[inline]
    fn band(self, bands_per_unit: f64) -> u64 {
        ((self.total() * bands_per_unit) as u32).into()
    }
}

#[derive(Clone, Debug)]
pub(super) struct Queue {
    /// The tickets of the present band, and those too far ahead for the ring.
    heap: BinaryHeap<Reverse<Ticket>>,
    /// The best of those pushed since the last pop. It is often the next out, and skips the heap.
    held: Ticket,
    bands_per_unit: f64,
    present: u64,
    /// For each of the next 63 bands, by its number modulo 64: whether it has a list, and the head.
    occupied: u64,
    heads: [u32; 64],
    /// The links of every list, and the head of the list of spare ones.
    links: Vec<(Ticket, u32)>,
    spare: u32,
}

impl Default for Queue {
    fn default() -> Self {
        let (heap, links) = (BinaryHeap::new(), Vec::new());
        Self {
            heap,
            held: Ticket::NONE,
            bands_per_unit: BANDS_PER_UNIT,
            present: 0,
            occupied: 0,
            heads: [END; 64],
            links,
            spare: END,
        }
    }
}

impl Queue {
    pub fn clear(&mut self) {
        self.heap.clear();
        self.links.clear();
        (self.held, self.present, self.occupied, self.spare) = (Ticket::NONE, 0, 0, END);
    }

    /// Sets what the ring of bands spans. The queue must be empty.
    pub fn set_span(&mut self, span: f64) {
        self.bands_per_unit = 64.0 / span;
    }

    pub fn is_empty(&self) -> bool {
        self.occupied == 0 && self.held == Ticket::NONE && self.heap.is_empty()
    }

    pub fn reserve(&mut self, tickets: usize) {
        self.heap.reserve(tickets);
        self.links.reserve(tickets);
    }

    #[inline]
    pub fn push(&mut self, ticket: Ticket) {
        let band = ticket.band(self.bands_per_unit);
        if (1..64).contains(&band.wrapping_sub(self.present)) {
            let link = (ticket, self.head(band));
            let mut index = self.spare;
            if let Some(spare) = self.links.get_mut(index as usize) {
                self.spare = std::mem::replace(spare, link).1;
            } else {
                index = self.links.len() as u32;
                self.links.push(link);
            }
            self.heads[(band % 64) as usize] = index;
            self.occupied |= 1 << (band % 64);
        } else if self.held == Ticket::NONE {
            self.held = ticket;
        } else {
            self.heap.push(Reverse(ticket.max(self.held)));
            self.held = ticket.min(self.held);
        }
    }

    /// Takes the lowest ticket that is `live`. One that is not must never become so again.
    #[inline(always)]
    pub fn pop(&mut self, live: impl Fn(Ticket) -> bool) -> Option<Ticket> {
        loop {
            let top = self.heap.peek().map_or(Ticket::NONE, |top| top.0);
            let best = top.min(self.held);
            let ahead = self.occupied.rotate_right((self.present % 64) as u32).trailing_zeros();
            let next = self.present + u64::from(ahead);
            if self.occupied != 0
                && (best == Ticket::NONE || best.band(self.bands_per_unit) >= next)
            {
                self.enter(next, &live);
                continue;
            }
            if best == Ticket::NONE {
                return None;
            } else if best == self.held {
                self.held = Ticket::NONE;
            } else if self.held == Ticket::NONE {
                self.heap.pop();
            } else if let Some(mut top) = self.heap.peek_mut() {
                top.0 = std::mem::replace(&mut self.held, Ticket::NONE);
            }
            self.present = self.present.max(best.band(self.bands_per_unit));
            if live(best) {
                return Some(best);
            }
        }
    }

    /// Every ticket, in no particular order.
    pub fn tickets(&self) -> impl Iterator<Item = Ticket> + '_ {
        let link = |index: u32| self.links.get(index as usize);
        let list = move |band| std::iter::successors(link(self.head(band)), move |l| link(l.1));
        let held = Some(self.held).filter(|&held| held != Ticket::NONE);
        (0..64).flat_map(list).map(|l| l.0).chain(self.heap.iter().map(|t| t.0)).chain(held)
    }

    #[inline]
    fn head(&self, band: u64) -> u32 {
        if self.occupied >> (band % 64) & 1 == 1 { self.heads[(band % 64) as usize] } else { END }
    }

    /// Makes `band` the present one.
    fn enter(&mut self, band: u64, live: impl Fn(Ticket) -> bool) {
        let mut index = self.head(band);
        while let Some((ticket, next)) = self.links.get_mut(index as usize) {
            if live(*ticket) {
                self.heap.push(Reverse(*ticket));
            }
            index = std::mem::replace(next, std::mem::replace(&mut self.spare, index));
        }
        self.occupied &= !(1 << (band % 64));
        self.present = band;
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn equals_a_binary_heap(rises: Vec<Option<i8>>, start in 0.0..3e8) {
            let (mut queue, mut heap, mut last) = (Queue::default(), BinaryHeap::new(), start);
            for (node, rise) in (0..).zip(rises.iter().chain(&[None; 256])) {
                if let Some(rise) = rise {
                    let ticket = Ticket::new(f64::abs(last + f64::from(*rise) / 25.0), 0.0, node);
                    queue.push(ticket);
                    heap.push(Reverse(ticket));
                } else {
                    let popped = queue.pop(|_| true);
                    assert_eq!(popped, heap.pop().map(|top| top.0));
                    last = popped.map_or(last, Ticket::total);
                }
            }
        }
    }
}
