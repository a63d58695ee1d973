//! A belief state over a hidden inventory: the prediction step of a hidden Markov model.

use crate::Error;
use crate::error::count;
use crate::saved::saved;

/// The maximum capacity of a [`Pocket`].
pub const MAX_HELD: usize = 64;

/// A probability distribution over how many items an enemy carries, when pickups are seen but drops
/// are not.
///
/// Given the enemy's chance of dropping an item at each step, it returns the probability that an
/// item was dropped on each tile of their trail. Add those probabilities to a
/// [`Suspicion`](super::Suspicion) map.
///
/// ```
/// let mut mines = ai_learning::places::Pocket::new(3)?;
/// mines.pick_up();
/// let in_a_corridor = mines.step(|_held, _just_dropped| 0.5);
/// let in_a_doorway = mines.step(|_, _| 1.0); // if it is still held, it goes here
/// assert_eq!((in_a_corridor, in_a_doorway, mines.expected()), (0.5, 0.5, 0.0));
/// # Ok::<(), ai_learning::Error>(())
/// ```
#[doc(alias = "belief state", alias = "inventory")]
#[derive(Clone, Debug, PartialEq)]
pub struct Pocket {
    /// For each number of items held: its probability without a drop in the last step, and with
    /// one.
    chances: Vec<[f32; 2]>,
}

saved!(Pocket { chances: Vec<[f32; 2]> });

impl Pocket {
    /// Creates the belief that nothing is held, for an enemy that can carry `capacity` items.
    ///
    /// # Errors
    /// [`Error::Count`] unless `capacity` is from 1 to [`MAX_HELD`].
    pub fn new(capacity: usize) -> Result<Self, Error> {
        count("the capacity", capacity, 1..=MAX_HELD)?;
        let mut pocket = Self { chances: vec![[0.0; 2]; capacity + 1] };
        pocket.empty();
        Ok(pocket)
    }

    /// Records that nothing is held.
    pub fn empty(&mut self) {
        self.chances.fill([0.0; 2]);
        self.chances[0][0] = 1.0;
    }

    /// Records that one item was picked up. A full inventory stays full.
    pub fn pick_up(&mut self) {
        let full = self.chances.len() - 1;
        for held in (0..=full).rev() {
            let [kept, dropped] = std::mem::take(&mut self.chances[held]);
            self.chances[(held + 1).min(full)][0] += kept + dropped;
        }
    }

    /// Advances by one step, in which one item may have been dropped, and returns the probability
    /// that one was.
    ///
    /// `drop_chance(held, just_dropped)` is the probability of a drop, given the number of items
    /// held and whether one was dropped in the previous step. It is clamped from 0 to 1, and NaN
    /// counts as 0.
    pub fn step(&mut self, mut drop_chance: impl FnMut(usize, bool) -> f32) -> f32 {
        let [kept, dropped] = self.chances[0];
        self.chances[0] = [kept + dropped, 0.0];
        let mut total = 0.0;
        for held in 1..self.chances.len() {
            let before = std::mem::take(&mut self.chances[held]);
            // Skip tiny probabilities, because subnormal numbers are slow.
            for (chance, just_dropped) in
                before.into_iter().zip([false, true]).filter(|c| c.0 > 1e-9)
            {
                let rate = drop_chance(held, just_dropped);
                let dropped = if rate > 0.0 { chance * rate.min(1.0) } else { 0.0 };
                self.chances[held][0] += chance - dropped;
                self.chances[held - 1][1] += dropped;
                total += dropped;
            }
        }
        f32::min(total, 1.0)
    }

    /// The expected number of items held.
    pub fn expected(&self) -> f32 {
        self.chances.iter().enumerate().map(|(held, [a, b])| held as f32 * (a + b)).sum()
    }

    #[cfg(feature = "serde")]
    fn check(&self) -> Result<(), Error> {
        count("the capacity", self.chances.len().saturating_sub(1), 1..=MAX_HELD)?;
        crate::error::all_within("a chance", self.chances.as_flattened(), 0.0..=1.1)?;
        crate::error::within("all the chances", self.chances.iter().flatten().sum(), 0.9..=1.1)
    }
}
