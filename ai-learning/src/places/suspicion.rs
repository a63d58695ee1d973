//! A belief map of hidden items.

use super::decay::Decaying;
use super::{cell_count, index_of};
use crate::Error;
use crate::saved::saved;

/// The expected number of hidden items, such as traps, on each tile, with exponential decay.
///
/// Multiply [`at`](Self::at) by the cost of hitting one item to get the tile's extra cost for
/// pathfinding.
///
/// ```
/// let mut traps = ai_learning::places::Suspicion::new([16, 16], 120.0)?;
/// let route = [[1, 1], [2, 1], [3, 1], [4, 1]];
/// traps.suspect(route, 1.0)?; // the enemy started with a trap, and arrived without it
/// traps.clear([2, 1]); // we have since stood there unharmed
/// assert_eq!((traps.at([3, 1]), traps.along(route)), (0.25, 0.75));
/// # Ok::<(), ai_learning::Error>(())
/// ```
#[doc(alias = "danger map", alias = "belief map")]
#[derive(Clone, Debug, PartialEq)]
pub struct Suspicion {
    size: [u32; 2],
    tiles: Decaying,
}

saved!(Suspicion { size: [u32; 2], tiles: Decaying } as V3 after [V1 V2] {
    size: [u32; 2], tiles: super::decay::SinglePrecision
});

impl Suspicion {
    /// Creates an empty map of `size` tiles. Suspicion halves every `half_life` seconds, which may
    /// be infinite.
    ///
    /// # Errors
    /// [`Error::Count`] unless the number of tiles is from 1 to [`MAX_CELLS`](super::MAX_CELLS),
    /// and [`Error::Number`] if `half_life` is below 1e-6.
    pub fn new(size: [u32; 2], half_life: f32) -> Result<Self, Error> {
        Ok(Self { size, tiles: Decaying::new(cell_count(size)?, half_life)? })
    }

    /// Distributes `amount` evenly along a route. Tiles outside the map count toward the route's
    /// length, because the item may be there.
    ///
    /// # Errors
    /// [`Error::Number`] unless `amount` is from 0 to 1e12.
    pub fn suspect<T: Into<[i32; 2]>>(
        &mut self,
        route: impl IntoIterator<Item = T, IntoIter: Clone>,
        amount: f32,
    ) -> Result<(), Error> {
        self.suspect_by(route, amount, |_| 1.0)
    }

    /// Distributes `amount` along a route in proportion to `weight`, such as a heat map of where
    /// this player has hidden items before. If every weight is 0, the distribution is even.
    ///
    /// # Errors
    /// [`Error::Number`] unless `amount` is from 0 to 1e12, and each weight is from 0 to 1e20.
    pub fn suspect_by<T: Into<[i32; 2]>>(
        &mut self,
        route: impl IntoIterator<Item = T, IntoIter: Clone>,
        amount: f32,
        weight: impl Fn([i32; 2]) -> f32,
    ) -> Result<(), Error> {
        let route = route.into_iter().map(Into::into);
        Decaying::check_amount(amount)?;
        for tile in route.clone() {
            crate::error::within("a tile's weight", weight(tile), 0.0..=1e20)?;
        }
        let total = route.clone().map(&weight).sum::<f32>();
        let length = route.clone().count();
        for (tile, index) in route.filter_map(|tile| Some((tile, index_of(self.size, tile)?))) {
            let fraction = if total > 0.0 { weight(tile) / total } else { 1.0 / length as f32 };
            self.tiles.add(index, amount * fraction);
        }
        Ok(())
    }

    /// Sets a tile's suspicion to zero, after it has proved safe or its item has gone.
    pub fn clear(&mut self, tile: impl Into<[i32; 2]>) {
        if let Some(index) = index_of(self.size, tile.into()) {
            self.tiles.clear(index);
        }
    }

    /// Decays the suspicion by `seconds`, in amortised constant time. One long step equals many
    /// short ones, apart from rounding.
    #[doc(alias = "decay")]
    pub fn fade(&mut self, seconds: f32) {
        self.tiles.fade(seconds);
    }

    /// The suspicion on a tile, or 0 outside the map.
    #[inline]
    pub fn at(&self, tile: impl Into<[i32; 2]>) -> f32 {
        index_of(self.size, tile.into()).map_or(0.0, |index| self.tiles.get(index))
    }

    /// The total suspicion along a route. Replan when this grows.
    pub fn along(&self, route: impl IntoIterator<Item = impl Into<[i32; 2]>>) -> f32 {
        route.into_iter().fold(0.0, |sum, tile| sum + self.at(tile))
    }

    #[cfg(feature = "serde")]
    fn check(&self) -> Result<(), Error> {
        self.tiles.check(cell_count(self.size)?)
    }
}
