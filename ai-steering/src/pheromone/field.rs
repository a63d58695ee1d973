//! Scent on a grid, which evaporates and spreads.

use fearless_simd::{Level, dispatch};

use super::spread::Floor;
use crate::error::{at_least, at_most, in_world, listed, not_negative, require, size};
use crate::vector::{floor, step_seconds};
use crate::{Error, Point, Vector};

/// The most cells times channels.
const MAX_VALUES: usize = 1 << 26;
/// The most that a cell holds.
const FULL: f32 = 1e30;

/// How one scent behaves.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Channel {
    /// The share that is lost, as a rate a second: the half-life is 0.69 ÷ this. 0 keeps it all.
    pub evaporation: f32,
    /// In square units a second: after t seconds a drop has spread about 2√(diffusion × t).
    /// The default of 0.1 suits cells one unit wide; multiply it by the square of `cell_size`.
    pub diffusion: f32,
    /// An evaporating cell that holds less than this is emptied, so that trails end.
    pub trace: f32,
}

impl Default for Channel {
    fn default() -> Self {
        Self { evaporation: 0.1, diffusion: 0.1, trace: 1e-6 }
    }
}

impl Channel {
    #[inline(always)]
    fn evaporate(self, values: &mut [f32], dt: f32) {
        if self.evaporation * dt > 0.0 {
            // Below 1, so that even the shortest step takes something.
            let kept = libm::expf(-self.evaporation * dt).min(1.0 - f32::EPSILON);
            for value in values {
                *value = if *value * kept < self.trace { 0.0 } else { *value * kept };
            }
        }
    }
}

/// The extent of a [`Field`], and its scents. Cells times channels is at most 2²⁶.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct FieldSettings {
    /// The number of cells along x and y.
    pub cells: [usize; 2],
    /// The width of a cell, in world units. Start with an agent's length.
    pub cell_size: f32,
    /// The low corner of the first cell.
    pub origin: [f32; 2],
    /// The scents, which are known by their places in this list.
    pub channels: Vec<Channel>,
}

impl Default for FieldSettings {
    fn default() -> Self {
        Self {
            cells: [64; 2],
            cell_size: 1.0,
            origin: [0.0; 2],
            channels: vec![Channel::default()],
        }
    }
}

/// Several scents on one grid with walls. Nothing passes through a wall, or off the edge.
///
/// ```
/// use ai_steering::pheromone::{Field, FieldSettings};
///
/// let mut field = Field::new(FieldSettings::default())?;
/// field.deposit(0, [10.5, 10.5], 100.0)?;
/// (0..50).for_each(|_| field.step(0.1));
/// assert!(field.gradient(0, [12.5, 10.5]).x < 0.0);
/// # Ok::<(), ai_steering::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Field {
    settings: FieldSettings,
    /// 1 for an open cell and 0 for a wall, row by row.
    open: Vec<f32>,
    values: Vec<Vec<f32>>,
    spare: Vec<f32>,
}

impl Field {
    /// A field with no scent and no walls.
    pub fn new(settings: FieldSettings) -> Result<Self, Error> {
        let count = settings.cells[0].saturating_mul(settings.cells[1]);
        at_least("cells", count, 1)?;
        at_least("channels", settings.channels.len(), 1)?;
        at_most("cells times channels", count.saturating_mul(settings.channels.len()), MAX_VALUES)?;
        size("cell_size", settings.cell_size)?;
        in_world("origin", &settings.origin)?;
        for channel in &settings.channels {
            not_negative("evaporation", channel.evaporation)?;
            not_negative("diffusion", channel.diffusion)?;
            require(
                (1e-30..=FULL).contains(&channel.trace),
                "trace",
                channel.trace,
                "from 1e-30 to 1e30",
            )?;
        }
        let values = vec![vec![0.0; count]; settings.channels.len()];
        Ok(Self { settings, open: vec![1.0; count], values, spare: vec![0.0; count] })
    }

    /// Its extent and scents.
    pub fn settings(&self) -> &FieldSettings {
        &self.settings
    }

    /// What each cell holds of one scent, row by row. It is empty if there is no such channel.
    pub fn values(&self, channel: usize) -> &[f32] {
        self.values.get(channel).map_or(&[], Vec::as_slice)
    }

    /// Builds or removes a wall in a cell. Building one destroys the scent that was there.
    pub fn set_wall(&mut self, [x, y]: [usize; 2], wall: bool) -> Result<(), Error> {
        listed("column", x, self.settings.cells[0])?;
        listed("row", y, self.settings.cells[1])?;
        let cell = y * self.settings.cells[0] + x;
        self.open[cell] = f32::from(!wall);
        self.values.iter_mut().for_each(|values| values[cell] *= self.open[cell]);
        Ok(())
    }

    /// Adds scent to the cell at `position`; a negative amount wipes some away. In a wall or off
    /// the grid it is lost.
    pub fn deposit(
        &mut self,
        channel: usize,
        position: impl Into<[f32; 2]>,
        amount: f32,
    ) -> Result<(), Error> {
        let position = position.into();
        listed("channel", channel, self.values.len())?;
        in_world("position", &position)?;
        require(amount.abs() <= FULL, "amount", amount, "within 1e30 of zero")?;
        if let Some(cell) = self.open_cell(self.in_cells(position).map(floor)) {
            let value = &mut self.values[channel][cell];
            *value = (*value + amount).clamp(0.0, FULL);
        }
        Ok(())
    }

    /// Evaporates and spreads every scent for `dt` seconds. Spreading takes one pass for each
    /// cell_size² ÷ (5 × diffusion) seconds. A step that would need over 4,096 passes is solved
    /// implicitly, so its cost is bounded and all of its time still counts.
    pub fn step(&mut self, dt: f32) {
        let FieldSettings { cells: [width, _], cell_size, ref channels, .. } = self.settings;
        let floor = Floor { open: &self.open, width };
        let dt = step_seconds(dt);
        for (values, channel) in self.values.iter_mut().zip(channels) {
            let mixing = channel.diffusion * dt / (cell_size * cell_size);
            dispatch!(Level::new(), _ => {
                floor.diffuse(values, &mut self.spare, mixing);
                channel.evaporate(values, dt);
            });
        }
    }

    /// The scent at a point, blended between the four nearest cells that are not walled off from
    /// it. It is 0 in a wall, off the grid, or for a channel that is not there.
    pub fn sample(&self, channel: usize, position: impl Into<[f32; 2]>) -> f32 {
        let Some(([own, beside, above, across], offset)) = self.corners(channel, position.into())
        else {
            return 0.0;
        };
        let blend = |from: f32, to: f32, share: f32| from + (to - from) * share.abs();
        blend(blend(own, beside, offset.x), blend(above, across, offset.x), offset.y)
    }

    /// The way in which the scent grows fastest, and by how much a unit. A wall is not smelt as an
    /// absence of scent, so it does not repel.
    pub fn gradient(&self, channel: usize, position: impl Into<[f32; 2]>) -> Vector {
        let (position, size) = (Point::from(position.into()), self.settings.cell_size);
        let is_open = |at: Point| self.open_cell(self.in_cells(at.into()).map(floor)).is_some();
        if !is_open(position) {
            return Vector::zeros();
        }
        Vector::from_fn(|axis, _| {
            let half = Vector::ith(axis, 0.5 * size);
            let ends = [position - half, position + half];
            let [low, high] =
                ends.map(|at| self.sample(channel, if is_open(at) { at } else { position }));
            (high - low) / size
        })
    }

    /// The values of a point's own cell and of the three nearest, and its offset from the middle
    /// of its own. A cell that cannot be reached stands in with the value next to it.
    fn corners(&self, channel: usize, position: [f32; 2]) -> Option<([f32; 4], Vector)> {
        let (values, at) = (self.values.get(channel)?, self.in_cells(position));
        let [x, y] = at.map(floor);
        let value = |cell: [i32; 2]| self.open_cell(cell).map(|cell| values[cell]);
        let own = value([x, y])?;
        let offset = Vector::<2>::new(at[0] - x as f32 - 0.5, at[1] - y as f32 - 0.5);
        let [u, v] =
            [(x, offset.x), (y, offset.y)].map(|(i, by)| if by < 0.0 { i - 1 } else { i + 1 });
        let (beside, above) = (value([u, y]), value([x, v]));
        let across = beside.or(above).map(|next| value([u, v]).unwrap_or(next));
        Some(([own, beside.unwrap_or(own), above.unwrap_or(own), across.unwrap_or(own)], offset))
    }

    fn in_cells(&self, position: [f32; 2]) -> [f32; 2] {
        [0, 1].map(|axis| (position[axis] - self.settings.origin[axis]) / self.settings.cell_size)
    }

    fn open_cell(&self, cell: [i32; 2]) -> Option<usize> {
        let ([width, height], [x, y]) = (self.settings.cells, cell.map(|i| i as usize));
        (x < width && y < height).then(|| y * width + x).filter(|&cell| self.open[cell] > 0.0)
    }
}

#[cfg(feature = "serde")]
mod saved {
    use serde::de::Error as _;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{Error, FULL, Field, FieldSettings};

    /// The variant's name is the format's version.
    #[derive(Serialize, Deserialize)]
    enum Saved<V> {
        V1 { settings: FieldSettings, walls: Vec<usize>, values: V },
    }

    impl Serialize for Field {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            let walls = (0..self.open.len()).filter(|&cell| self.open[cell] == 0.0).collect();
            Saved::V1 { settings: self.settings.clone(), walls, values: &self.values }
                .serialize(serializer)
        }
    }

    impl<'de> Deserialize<'de> for Field {
        fn deserialize<S: Deserializer<'de>>(deserializer: S) -> Result<Self, S::Error> {
            load(Saved::deserialize(deserializer)?).map_err(S::Error::custom)
        }
    }

    fn load(Saved::V1 { settings, walls, values }: Saved<Vec<Vec<f32>>>) -> Result<Field, Error> {
        let mut field = Field::new(settings)?;
        if !values.iter().map(Vec::len).eq(field.values.iter().map(Vec::len)) {
            return Err(Error::Save("the scents do not fit the grid"));
        }
        if !values.iter().flatten().all(|value| (0.0..=2.0 * FULL).contains(value)) {
            return Err(Error::Save("a scent is negative or not finite"));
        }
        let width = field.settings.cells[0];
        field.values = values;
        walls.iter().try_for_each(|cell| field.set_wall([cell % width, cell / width], true))?;
        Ok(field)
    }
}
