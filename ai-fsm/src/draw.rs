//! Weighted random selection in a single pass and without a list (weighted reservoir sampling).

use rand::{Rng, RngExt};

/// A selection in progress.
pub(crate) struct Draw<T> {
    /// The item selected so far.
    pub drawn: Option<T>,
    total_weight: f32,
}

impl<T> Draw<T> {
    #[inline]
    pub fn new() -> Self {
        Self { drawn: None, total_weight: 0.0 }
    }

    /// Replaces the selected item with probability `weight / total_weight`, which makes each item's
    /// final probability proportional to its weight. A weight that is not above 0 is never drawn.
    #[inline]
    pub fn offer(&mut self, item: T, weight: f32, rng: &mut (impl Rng + ?Sized)) {
        if weight > 0.0 {
            self.total_weight += weight;
            if self.drawn.is_none() || rng.random::<f32>() * self.total_weight < weight {
                self.drawn = Some(item);
            }
        }
    }
}
