//! A pheromone field: concentrations on a grid, with evaporation and diffusion.

use fearless_simd::{Level, dispatch};

use super::diffusion::Grid;
use crate::error::{at_least, at_most, in_world, not_negative, require, size, valid_index};
use crate::vector::{floor, step_seconds};
use crate::{Error, Point, Vector};

/// The maximum of cells × channels.
const MAX_VALUES: usize = 1 << 26;
/// The maximum concentration in a cell. Sums of a few such values stay finite.
const MAX_CONCENTRATION: f32 = 1e30;

/// The evaporation and diffusion of one pheromone.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Channel {
    /// The exponential decay rate, per second. The half-life is 0.69 ÷ this. Zero or more. The
    /// default is 0.1.
    #[doc(alias = "decay")]
    pub evaporation: f32,
    /// The diffusion coefficient, in square world units per second. After t seconds, a deposit has
    /// spread about 2√(diffusion × t). Zero or more. The default of 0.1 suits cells one unit wide.
    pub diffusion: f32,
    /// The cut-off: an evaporating cell with a lower concentration is set to zero, so that trails
    /// end. From 1e-30 to 1e30. The default is 1e-6.
    pub trace: f32,
}

impl Default for Channel {
    fn default() -> Self {
        Self::for_cell_size(1.0)
    }
}

impl Channel {
    /// The default channel for cells of this width, in any units. [`Default`] is for a width of 1.
    pub fn for_cell_size(cell_size: f32) -> Self {
        Self { evaporation: 0.1, diffusion: 0.1 * cell_size * cell_size, trace: 1e-6 }
    }

    #[inline(always)]
    fn evaporate(self, values: &mut [f32], dt: f32) {
        if self.evaporation * dt > 0.0 {
            // Stay below 1, so that even the shortest step evaporates something.
            let kept = libm::expf(-self.evaporation * dt).min(1.0 - f32::EPSILON);
            for value in values {
                *value = if *value * kept < self.trace { 0.0 } else { *value * kept };
            }
        }
    }
}

/// The extent and channels of a [`Field`]. Cells × channels must be at most 2²⁶.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct FieldSettings {
    /// The number of cells along x and y, each at least 1. The default is 64 × 64.
    pub cells: [usize; 2],
    /// The width of a cell, in world units. From 1e-6 to 1e6. The default is 1; start with an
    /// agent's diameter.
    pub cell_size: f32,
    /// The minimum corner of cell (0, 0), in world units. Within 1e12 of zero. The default is the
    /// origin.
    pub origin: [f32; 2],
    /// The pheromones, at least one. Methods take an index into this list. The default is one
    /// default channel.
    pub channels: Vec<Channel>,
}

impl Default for FieldSettings {
    fn default() -> Self {
        Self::for_radius(0.5)
    }
}

impl FieldSettings {
    /// The default settings for agents of this radius, in any units: cells one agent wide, and one
    /// channel that diffuses at the default number of cells per second. [`Default`] is for a radius
    /// of 0.5.
    pub fn for_radius(radius: f32) -> Self {
        let cell_size = 2.0 * radius;
        Self {
            cells: [64; 2],
            cell_size,
            origin: [0.0; 2],
            channels: vec![Channel::for_cell_size(cell_size)],
        }
    }
}

/// A grid of pheromone concentrations, with walls. Nothing diffuses through a wall or off the edge.
///
/// ```
/// use ai_steering::pheromone::{Field, FieldSettings};
///
/// let mut field = Field::new(FieldSettings::default())?;
/// field.deposit(0, [10.5, 10.5], 100.0)?;
/// field.step(5.0);
/// assert!(field.gradient(0, [12.5, 10.5]).x < 0.0);
/// # Ok::<(), ai_steering::Error>(())
/// ```
#[doc(alias = "scent map", alias = "diffusion")]
#[derive(Clone, Debug)]
pub struct Field {
    settings: FieldSettings,
    /// 1 for an open cell and 0 for a wall, row by row.
    open: Vec<f32>,
    values: Vec<Vec<f32>>,
    scratch: Vec<f32>,
}

impl Field {
    /// Creates a field with no pheromone and no walls.
    ///
    /// # Errors
    /// [`Error::TooFew`] if there are no cells or no channels, and [`Error::Limit`] if there are
    /// too many. [`Error::Number`] names a setting that is out of range.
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
                (1e-30..=MAX_CONCENTRATION).contains(&channel.trace),
                "trace",
                channel.trace,
                "from 1e-30 to 1e30",
            )?;
        }
        let values = vec![vec![0.0; count]; settings.channels.len()];
        Ok(Self { settings, open: vec![1.0; count], values, scratch: vec![0.0; count] })
    }

    /// The settings that the field was created with.
    pub fn settings(&self) -> &FieldSettings {
        &self.settings
    }

    /// One channel's concentration in each cell, in row-major order. The slice is empty if
    /// `channel` is out of range.
    pub fn values(&self, channel: usize) -> &[f32] {
        self.values.get(channel).map_or(&[], Vec::as_slice)
    }

    /// Adds or removes a wall in a cell. Adding a wall erases the cell's pheromone.
    ///
    /// # Errors
    /// [`Error::Index`] if the cell is outside the grid.
    pub fn set_wall(&mut self, [x, y]: [usize; 2], wall: bool) -> Result<(), Error> {
        valid_index("column", x, self.settings.cells[0])?;
        valid_index("row", y, self.settings.cells[1])?;
        let cell = y * self.settings.cells[0] + x;
        self.open[cell] = f32::from(!wall);
        for values in &mut self.values {
            values[cell] *= self.open[cell];
        }
        Ok(())
    }

    /// Whether `position` is inside the grid and not in a wall. Only such positions hold pheromone.
    pub fn is_open(&self, position: impl Into<[f32; 2]>) -> bool {
        self.open_cell(self.in_cells(position.into()).map(floor)).is_some()
    }

    /// Adds pheromone to the cell at `position`. A negative amount removes pheromone, down to zero.
    /// Does nothing unless the position [is open](Self::is_open).
    ///
    /// # Errors
    /// [`Error::Index`] if `channel` is out of range. [`Error::Number`] if `position` is not within
    /// 1e12 of zero, or `amount` is not within 1e30.
    pub fn deposit(
        &mut self,
        channel: usize,
        position: impl Into<[f32; 2]>,
        amount: f32,
    ) -> Result<(), Error> {
        let position = position.into();
        valid_index("channel", channel, self.values.len())?;
        in_world("position", &position)?;
        require(amount.abs() <= MAX_CONCENTRATION, "amount", amount, "within 1e30 of zero")?;
        if let Some(cell) = self.open_cell(self.in_cells(position).map(floor)) {
            let value = &mut self.values[channel][cell];
            *value = (*value + amount).clamp(0.0, MAX_CONCENTRATION);
        }
        Ok(())
    }

    /// Diffuses and evaporates every channel for `dt` seconds.
    ///
    /// Diffusion takes one pass over the grid for each cell_size² ÷ (5 × diffusion) seconds. A step
    /// that would need more than 4,096 passes is solved implicitly, so its cost is bounded and no
    /// time is lost.
    pub fn step(&mut self, dt: f32) {
        let FieldSettings { cells: [width, _], cell_size, ref channels, .. } = self.settings;
        let grid = Grid { open: &self.open, width };
        let dt = step_seconds(dt);
        for (values, channel) in self.values.iter_mut().zip(channels) {
            let diffusion_number = channel.diffusion * dt / (cell_size * cell_size);
            dispatch!(Level::new(), _ => {
                grid.diffuse(values, &mut self.scratch, diffusion_number);
                channel.evaporate(values, dt);
            });
        }
    }

    /// The concentration at a point, interpolated bilinearly between the cells that are not walled
    /// off from it. Returns 0 in a wall, outside the grid, or if `channel` is out of range.
    pub fn sample(&self, channel: usize, position: impl Into<[f32; 2]>) -> f32 {
        let Some(([own, beside, above, diagonal], offset)) = self.corners(channel, position.into())
        else {
            return 0.0;
        };
        let lerp = |from: f32, to: f32, fraction: f32| from + (to - from) * fraction.abs();
        lerp(lerp(own, beside, offset.x), lerp(above, diagonal, offset.x), offset.y)
    }

    /// The gradient of the concentration, per world unit. Walls do not count as zero concentration,
    /// so they do not repel.
    pub fn gradient(&self, channel: usize, position: impl Into<[f32; 2]>) -> Vector {
        let position = Point::from(position.into());
        let size = self.settings.cell_size;
        if !self.is_open(position) {
            return Vector::zeros();
        }
        Vector::from_fn(|axis, _| {
            let half = Vector::ith(axis, 0.5 * size);
            let ends = [position - half, position + half];
            let [low, high] =
                ends.map(|at| self.sample(channel, if self.is_open(at) { at } else { position }));
            (high - low) / size
        })
    }

    /// The values of the four cells to interpolate, and the point's offset from the centre of its
    /// own cell. An unreachable cell takes the value of its neighbour.
    fn corners(&self, channel: usize, position: [f32; 2]) -> Option<([f32; 4], Vector)> {
        let values = self.values.get(channel)?;
        let at = self.in_cells(position);
        let [x, y] = at.map(floor);
        let value = |cell: [i32; 2]| self.open_cell(cell).map(|cell| values[cell]);
        let own = value([x, y])?;
        let offset = Vector::<2>::new(at[0] - x as f32 - 0.5, at[1] - y as f32 - 0.5);
        let u = if offset.x < 0.0 { x - 1 } else { x + 1 };
        let v = if offset.y < 0.0 { y - 1 } else { y + 1 };
        let beside = value([u, y]);
        let above = value([x, v]);
        let diagonal = beside.or(above).map(|next| value([u, v]).unwrap_or(next));
        Some(([own, beside.unwrap_or(own), above.unwrap_or(own), diagonal.unwrap_or(own)], offset))
    }

    fn in_cells(&self, position: [f32; 2]) -> [f32; 2] {
        [0, 1].map(|axis| (position[axis] - self.settings.origin[axis]) / self.settings.cell_size)
    }

    fn open_cell(&self, cell: [i32; 2]) -> Option<usize> {
        let [width, height] = self.settings.cells;
        let [x, y] = cell.map(|i| i as usize);
        (x < width && y < height).then(|| y * width + x).filter(|&cell| self.open[cell] > 0.0)
    }
}

#[cfg(feature = "serde")]
mod saved {
    use serde::de::Error as _;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{Error, Field, FieldSettings, MAX_CONCENTRATION};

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
            return Err(Error::Save("the number of concentrations does not match the grid"));
        }
        if !values.iter().flatten().all(|value| (0.0..=2.0 * MAX_CONCENTRATION).contains(value)) {
            return Err(Error::Save("a concentration is negative or not finite"));
        }
        let width = field.settings.cells[0];
        field.values = values;
        for cell in walls {
            field.set_wall([cell % width, cell / width], true)?;
        }
        Ok(field)
    }
}
