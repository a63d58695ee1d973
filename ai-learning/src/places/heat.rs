//! A heat map of events.

use super::decay::Decaying;
use super::{cell_count, index_of};
use crate::Error;
use crate::error::{FINITE, all_within, within};
use crate::saved::saved;

/// A grid in world space that counts events, such as deaths or sightings, with exponential decay.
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
    heat: Decaying,
}

saved!(HeatMap { size: [u32; 2], origin: [f32; 2], cell_size: f32, heat: Decaying } as V3 after [V1 V2] {
    size: [u32; 2], origin: [f32; 2], cell_size: f32, heat: super::decay::SinglePrecision
});

impl HeatMap {
    /// Creates an empty map of `size` cells, each `cell_size` wide, with its minimum corner at
    /// `origin`.
    ///
    /// Heat halves every `half_life` seconds, which may be infinite. Choose cells large enough that
    /// a few dozen events share some.
    ///
    /// # Errors
    /// [`Error::Count`] unless the number of cells is from 1 to [`MAX_CELLS`](super::MAX_CELLS).
    /// [`Error::Number`] if `origin` is not finite, `cell_size` is not from 1e-30 to 1e30, or
    /// `half_life` is below 1e-6.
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
            heat: Decaying::new(cell_count(size)?, half_life)?,
        };
        map.check_placement().map(|()| map)
    }

    /// Records an event with the weight `amount`. Does nothing unless the map
    /// [contains](Self::contains) `point`.
    ///
    /// # Errors
    /// [`Error::Number`] if `point` is not finite, or `amount` is not from 0 to 1e12.
    pub fn add(&mut self, point: impl Into<[f32; 2]>, amount: f32) -> Result<(), Error> {
        let point = point.into();
        all_within("a coordinate", &point, FINITE)?;
        Decaying::check_amount(amount)?;
        if let Some(index) = self.index(point) {
            self.heat.add(index, amount);
        }
        Ok(())
    }

    /// Whether `point` is inside the map.
    pub fn contains(&self, point: impl Into<[f32; 2]>) -> bool {
        self.index(point.into()).is_some()
    }

    /// Decays the heat by `seconds`, in amortised constant time. One long step equals many short
    /// ones, apart from rounding.
    #[doc(alias = "decay")]
    pub fn fade(&mut self, seconds: f32) {
        self.heat.fade(seconds);
    }

    /// The heat at a point, or 0 outside the map.
    #[inline]
    pub fn at(&self, point: impl Into<[f32; 2]>) -> f32 {
        self.index(point.into()).map_or(0.0, |index| self.heat.get(index))
    }

    /// The total heat, which measures the amount of evidence. This visits every cell.
    pub fn total(&self) -> f32 {
        self.heat.total()
    }

    /// The centre of the hottest cell, or `None` if the map is empty. This visits every cell.
    pub fn hottest(&self) -> Option<[f32; 2]> {
        self.heat.largest().map(|index| self.centre(index))
    }

    /// The centre and heat of each cell, in row-major order.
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

    fn check_placement(&self) -> Result<(), Error> {
        all_within("the origin", &self.origin, FINITE)?;
        within("the cell size", self.cell_size, 1e-30..=1e30)
    }

    #[cfg(feature = "serde")]
    fn check(&self) -> Result<(), Error> {
        self.check_placement()?;
        self.heat.check(cell_count(self.size)?)
    }
}
