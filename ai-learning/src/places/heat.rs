//! Where things happen.

use super::fading::Fading;
use super::{cell_count, index_of};
use crate::Error;
use crate::error::{FINITE, all_within, within};
use crate::saved::saved;

/// A grid over the world that counts events, and slowly forgets them.
///
/// ```
/// let mut deaths = ai_learning::places::HeatMap::new([8, 8], [0.0, 0.0], 10.0, 60.0)?;
/// deaths.add([42.0, 17.0], 1.0)?;
/// deaths.fade(60.0);
/// assert_eq!((deaths.at([45.0, 11.0]), deaths.hottest()), (0.5, Some([45.0, 15.0])));
/// # Ok::<(), ai_learning::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct HeatMap {
    size: [u32; 2],
    origin: [f32; 2],
    cell_size: f32,
    heat: Fading,
}

saved!(HeatMap { size: [u32; 2], origin: [f32; 2], cell_size: f32, heat: Fading } as V3 after [V1 V2] {
    size: [u32; 2], origin: [f32; 2], cell_size: f32, heat: super::fading::SinglePrecision
});

impl HeatMap {
    /// A cold map of `size` cells from `origin` on, whose heat halves every `half_life` seconds. That
    /// may be infinite. Cells so large that a few dozen events land in the same ones work best.
    pub fn new(
        size: [u32; 2],
        origin: impl Into<[f32; 2]>,
        cell_size: f32,
        half_life: f32,
    ) -> Result<Self, Error> {
        let map = Self {
            size,
            origin: origin.into(),
            cell_size,
            heat: Fading::new(cell_count(size)?, half_life)?,
        };
        map.check_place().map(|()| map)
    }

    /// Records an event; an `amount` of 1 counts it once. One that is off the map is passed over.
    pub fn add(&mut self, point: impl Into<[f32; 2]>, amount: f32) -> Result<(), Error> {
        let point = point.into();
        all_within("a coordinate", &point, FINITE).and(Fading::check_amount(amount))?;
        self.index(point).into_iter().for_each(|index| self.heat.add(index, amount));
        Ok(())
    }

    /// Lets time pass. One long step and many short ones give the same, but for rounding.
    pub fn fade(&mut self, seconds: f32) {
        self.heat.fade(seconds);
    }

    /// The heat at a point, which is 0 off the map.
    #[inline]
    pub fn at(&self, point: impl Into<[f32; 2]>) -> f32 {
        self.index(point.into()).map_or(0.0, |index| self.heat.get(index))
    }

    /// All the heat that is left, which says how much evidence there is. It visits every cell.
    pub fn total(&self) -> f32 {
        self.heat.total()
    }

    /// The middle of the hottest cell, if any has heat.
    pub fn hottest(&self) -> Option<[f32; 2]> {
        self.heat.largest().map(|index| self.centre(index))
    }

    /// The middle of each cell, row by row, with its heat.
    pub fn cells(&self) -> impl Iterator<Item = ([f32; 2], f32)> + '_ {
        (0..self.heat.len()).map(|index| (self.centre(index), self.heat.get(index)))
    }

    fn centre(&self, index: usize) -> [f32; 2] {
        let cell = [index as u32 % self.size[0], index as u32 / self.size[0]];
        [0, 1].map(|axis| self.origin[axis] + (cell[axis] as f32 + 0.5) * self.cell_size)
    }

    #[inline]
    fn index(&self, point: [f32; 2]) -> Option<usize> {
        let cell = [0, 1].map(|axis| (point[axis] - self.origin[axis]) / self.cell_size);
        index_of(self.size, cell.map(|x| if x >= 0.0 { x as i32 } else { -1 }))
    }

    fn check_place(&self) -> Result<(), Error> {
        all_within("the origin", &self.origin, FINITE).and(within(
            "the cell size",
            self.cell_size,
            1e-30..=1e30,
        ))
    }

    #[cfg(feature = "serde")]
    fn check(&self) -> Result<(), Error> {
        self.check_place().and(self.heat.check(cell_count(self.size)?))
    }
}
