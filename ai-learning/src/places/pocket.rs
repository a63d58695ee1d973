//! How many things someone still carries, when they are picked up in view and put down in secret.

use crate::Error;
use crate::error::count;
use crate::saved::saved;

/// The most things that a [`Pocket`] holds.
pub const MAX_HELD: usize = 64;

/// A belief about how many things a foe holds. It turns a habit, the chance of putting one down at
/// each step, into the chance that one lies on each tile of a trail, while the trail is still being
/// walked. Give those to a [`Suspicion`](super::Suspicion) map.
///
/// ```
/// let mut mines = ai_learning::places::Pocket::new(3)?;
/// mines.pick_up();
/// let in_a_corridor = mines.step(|_held, _just_dropped| 0.5);
/// let in_a_doorway = mines.step(|_, _| 1.0); // if it is still held, it goes here
/// assert_eq!((in_a_corridor, in_a_doorway, mines.expected()), (0.5, 0.5, 0.0));
/// # Ok::<(), ai_learning::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Pocket {
    /// For each number held: its chance with no drop at the last step, and with one.
    chances: Vec<[f32; 2]>,
}

saved!(Pocket { chances: Vec<[f32; 2]> });

impl Pocket {
    /// An empty pocket with room for `capacity` things, from 1 to [`MAX_HELD`].
    pub fn new(capacity: usize) -> Result<Self, Error> {
        count("the capacity", capacity, 1..=MAX_HELD)?;
        let mut pocket = Self { chances: vec![[0.0; 2]; capacity + 1] };
        pocket.empty();
        Ok(pocket)
    }

    /// Takes in that nothing is held.
    pub fn empty(&mut self) {
        self.chances.fill([0.0; 2]);
        self.chances[0][0] = 1.0;
    }

    /// Takes in that one more was picked up. A full pocket stays full.
    pub fn pick_up(&mut self) {
        let full = self.chances.len() - 1;
        for held in (0..=full).rev() {
            let [kept, dropped] = std::mem::take(&mut self.chances[held]);
            self.chances[(held + 1).min(full)][0] += kept + dropped;
        }
    }

    /// Takes in a step at which one thing may have been put down, and gives the chance that it was.
    /// `habit(held, just_dropped)` is that chance for someone who holds so many and did, or did not,
    /// put one down at the step before. It is kept from 0 to 1, and NaN counts as 0.
    pub fn step(&mut self, mut habit: impl FnMut(usize, bool) -> f32) -> f32 {
        let [kept, dropped] = self.chances[0];
        self.chances[0] = [kept + dropped, 0.0];
        let mut total = 0.0;
        for held in 1..self.chances.len() {
            let before = std::mem::take(&mut self.chances[held]);
            // Tiny chances are dropped, because subnormal numbers are slow.
            for (chance, again) in before.into_iter().zip([false, true]).filter(|c| c.0 > 1e-9) {
                let rate = habit(held, again);
                let down = if rate > 0.0 { chance * rate.min(1.0) } else { 0.0 };
                self.chances[held][0] += chance - down;
                self.chances[held - 1][1] += down;
                total += down;
            }
        }
        f32::min(total, 1.0)
    }

    /// How many are held, on average.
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
