//! The open list: a priority queue of nodes by their bounds.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

const NOTHING: u64 = u64::MAX;

/// A key holds the bits of a bound, which sort as the number does, above the index of a node.
#[derive(Debug)]
pub(super) struct OpenList {
    heap: BinaryHeap<Reverse<u64>>,
    /// The best key since the last pop. It is often the next one out, and then skips the heap.
    held: u64,
}

impl Default for OpenList {
    fn default() -> Self {
        Self { heap: BinaryHeap::new(), held: NOTHING }
    }
}

impl OpenList {
    pub fn clear(&mut self) {
        self.heap.clear();
        self.held = NOTHING;
    }

    #[inline(always)]
    pub fn push(&mut self, bound: f32, node: u32) {
        let key = u64::from(bound.abs().to_bits()) << 32 | u64::from(node);
        let worse = key.max(self.held);
        self.held = key.min(self.held);
        if worse != NOTHING {
            self.heap.push(Reverse(worse));
        }
    }

    /// The node with the lowest bound, and that bound.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<(f32, u32)> {
        let mut key = std::mem::replace(&mut self.held, NOTHING);
        if key == NOTHING {
            key = self.heap.pop()?.0;
        } else if let Some(mut best) = self.heap.peek_mut()
            && best.0 < key
        {
            std::mem::swap(&mut best.0, &mut key);
        }
        Some((f32::from_bits((key >> 32) as u32), key as u32))
    }
}
