//! Where something may be hidden.

use super::fading::Fading;
use super::{cell_count, index_of};
use crate::Error;
use crate::saved::saved;

/// How many hidden things, such as traps, are expected on each tile. Multiply [`at`](Self::at) by
/// what one would cost, and that is the extra cost of the tile for a path.
///
/// ```
/// let mut traps = ai_learning::places::Suspicion::new([16, 16], 120.0)?;
/// let route = [[1, 1], [2, 1], [3, 1], [4, 1]];
/// traps.suspect(route, 1.0)?; // the foe set out with a trap, and arrived without it
/// traps.clear([2, 1]); // we have since stood there unharmed
/// assert_eq!((traps.at([3, 1]), traps.along(route)), (0.25, 0.75));
/// # Ok::<(), ai_learning::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Suspicion {
    size: [u32; 2],
    tiles: Fading,
}

saved!(Suspicion { size: [u32; 2], tiles: Fading } as V3 after [V1 V2] {
    size: [u32; 2], tiles: super::fading::SinglePrecision
});

impl Suspicion {
    /// A clear map, on which suspicion halves every `half_life` seconds. That may be infinite.
    pub fn new(size: [u32; 2], half_life: f32) -> Result<Self, Error> {
        Ok(Self { size, tiles: Fading::new(cell_count(size)?, half_life)? })
    }

    /// Spreads `amount` evenly along a route. Tiles off the map take their share with them.
    pub fn suspect<T: Into<[i32; 2]>>(
        &mut self,
        route: impl IntoIterator<Item = T, IntoIter: Clone>,
        amount: f32,
    ) -> Result<(), Error> {
        self.suspect_by(route, amount, |_| 1.0)
    }

    /// Spreads `amount` along a route in proportion to `liking`, such as a heat map of where this
    /// player has hidden things before. If it is 0 everywhere, the spread is even.
    pub fn suspect_by<T: Into<[i32; 2]>>(
        &mut self,
        route: impl IntoIterator<Item = T, IntoIter: Clone>,
        amount: f32,
        liking: impl Fn([i32; 2]) -> f32,
    ) -> Result<(), Error> {
        let route = route.into_iter().map(Into::into);
        Fading::check_amount(amount)?;
        route
            .clone()
            .try_for_each(|tile| crate::error::within("a liking", liking(tile), 0.0..=1e20))?;
        let (total, length) = (route.clone().map(&liking).sum::<f32>(), route.clone().count());
        for (tile, index) in route.filter_map(|tile| Some((tile, index_of(self.size, tile)?))) {
            let share = if total > 0.0 { liking(tile) / total } else { 1.0 / length as f32 };
            self.tiles.add(index, amount * share);
        }
        Ok(())
    }

    /// Takes in evidence that a tile is safe, or that what was there is gone.
    pub fn clear(&mut self, tile: impl Into<[i32; 2]>) {
        index_of(self.size, tile.into()).into_iter().for_each(|index| self.tiles.clear(index));
    }

    /// Lets time pass. One long step and many short ones give the same, but for rounding.
    pub fn fade(&mut self, seconds: f32) {
        self.tiles.fade(seconds);
    }

    /// The suspicion on a tile, which is 0 off the map.
    #[inline]
    pub fn at(&self, tile: impl Into<[i32; 2]>) -> f32 {
        index_of(self.size, tile.into()).map_or(0.0, |index| self.tiles.get(index))
    }

    /// The suspicion on a whole route. When it has grown, plan again.
    pub fn along(&self, route: impl IntoIterator<Item = impl Into<[i32; 2]>>) -> f32 {
        route.into_iter().fold(0.0, |sum, tile| sum + self.at(tile))
    }

    #[cfg(feature = "serde")]
    fn check(&self) -> Result<(), Error> {
        self.tiles.check(cell_count(self.size)?)
    }
}
