//! Drawing one item by weight in a single pass, with no list of them.

use rand::{Rng, RngExt};

/// A draw under way.
pub(crate) struct Draw<T> {
    /// The winner so far.
    pub drawn: Option<T>,
    total: f32,
}

impl<T> Draw<T> {
    #[inline]
    pub fn new() -> Self {
        Self { drawn: None, total: 0.0 }
    }

    /// Each item displaces the one in hand by its share so far, which gives each its fair chance.
    /// A weight that is not above 0 is never drawn.
    #[inline]
    pub fn offer(&mut self, item: T, weight: f32, rng: &mut (impl Rng + ?Sized)) {
        if weight > 0.0 {
            self.total += weight;
            if self.drawn.is_none() || rng.random::<f32>() * self.total < weight {
                self.drawn = Some(item);
            }
        }
    }
}
