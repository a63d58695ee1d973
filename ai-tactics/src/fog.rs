//! Fog of war.

use crate::bits::{BitMatrix, low_bits};
use crate::error::{check_size, require};
use crate::grid::Layout;
use crate::saved::{Scratch, versioned};
use crate::{Error, FieldOfView, Grid};

/// What a team knows of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Visibility {
    /// Never seen.
    Unexplored,
    /// Seen before, but not now.
    Explored,
    /// Seen now.
    Visible,
}

/// One team's fog of war: the cells that it sees now, and those that it has ever seen.
///
/// Keep one for each team. On each update call [`clear_visible`](Self::clear_visible), and then
/// [`reveal`](Self::reveal) for each unit. It takes two bits a cell.
///
/// ```
/// use ai_tactics::{Fog, Grid, Visibility};
///
/// let grid = Grid::from_fn(40, 20, |x, _| x != 20)?;
/// let mut fog = Fog::new(&grid);
/// fog.reveal(&grid, [17.5, 10.5], 8.0);
/// assert_eq!(fog.at([22.5, 10.5]), Visibility::Unexplored); // behind the wall
/// fog.clear_visible();
/// assert_eq!(fog.at([12.5, 10.5]), Visibility::Explored);
/// # Ok::<(), ai_tactics::Error>(())
/// ```
#[derive(Clone, Debug)]
#[doc(alias = "FogOfWar")]
pub struct Fog {
    layout: Layout,
    visible: BitMatrix,
    explored: BitMatrix,
    fov: Scratch<Option<FieldOfView>>,
}

impl Fog {
    /// Fog over the whole of `grid`.
    pub fn new(grid: &Grid) -> Self {
        let blank = BitMatrix::new(grid.width(), grid.height());
        let fov = Scratch::default();
        Self { layout: grid.layout, visible: blank.clone(), explored: blank, fov }
    }

    /// Turns every visible cell into an explored one.
    pub fn clear_visible(&mut self) {
        self.visible.clear();
    }

    /// Reveals what a unit at a world position sees. `radius` is in world units, and is rounded to
    /// whole cells. Walls block sight, including walls that touch only at a corner.
    pub fn reveal(&mut self, grid: &Grid, position: impl Into<[f32; 2]>, radius: f32) {
        let Some(cell) = grid.cell_at(position).filter(|_| radius >= 0.0) else { return };
        let mut fov = self.fov.take().unwrap_or_else(FieldOfView::sealing_diagonals);
        fov.compute(grid, cell, (radius / grid.cell_size() + 0.5) as u32);
        self.reveal_cells(&fov);
        *self.fov = Some(fov);
    }

    /// Reveals the cells of a field of view that you computed, such as a cone.
    pub fn reveal_cells(&mut self, fov: &FieldOfView) {
        let [width, height] = self.layout.size;
        let [left, top] = fov.corner.map(|coordinate| coordinate as usize);
        for y in top..height.min(top + fov.side) {
            for (x, &bits) in (left..width).step_by(64).zip(fov.visible.row(y - top)) {
                self.insert(x, y, bits & low_bits((width - x).min(64)));
            }
        }
    }

    /// Reveals the cells whose centres are within a circle, whatever the walls: for a flying unit, a
    /// scan, or a game in which nothing blocks sight.
    pub fn reveal_circle(&mut self, centre: impl Into<[f32; 2]>, radius: f32) {
        let centre = centre.into();
        let [centre_x, centre_y] = self.layout.to_cells(centre);
        let cells = radius / self.layout.cell_size;
        for y in self.layout.span(1, centre, radius) {
            let rise = y as f32 + 0.5 - centre_y;
            if rise.abs() > cells {
                continue;
            }
            let half_width = (cells * cells - rise * rise).sqrt();
            let first = libm::ceilf(centre_x - half_width - 0.5) as usize;
            let end = ((centre_x + half_width + 0.5) as usize).min(self.layout.size[0]);
            for x in (first..end).step_by(64) {
                self.insert(x, y, low_bits((end - x).min(64)));
            }
        }
    }

    fn insert(&mut self, x: usize, y: usize, bits: u64) {
        self.visible.insert(x, y, bits);
        self.explored.insert(x, y, bits);
    }

    /// Adds everything that an allied team sees and has explored.
    ///
    /// # Errors
    ///
    /// [`Error::SizeMismatch`] or [`Error::Invalid`] if the ally's fog is for a different grid.
    pub fn merge(&mut self, ally: &Self) -> Result<(), Error> {
        check_size(self.layout.size.iter().product(), ally.layout.size.iter().product())?;
        require(self.layout == ally.layout, "an ally's fog", "is for a different grid")?;
        self.visible.merge(&ally.visible);
        self.explored.merge(&ally.explored);
        Ok(())
    }

    /// What the team knows of a cell. A cell off the grid is unexplored.
    #[inline]
    pub fn cell(&self, cell: impl Into<[i32; 2]>) -> Visibility {
        match self.layout.indices(cell.into()) {
            Some([x, y]) if self.visible.get(x, y) => Visibility::Visible,
            Some([x, y]) if self.explored.get(x, y) => Visibility::Explored,
            _ => Visibility::Unexplored,
        }
    }

    /// What the team knows of the cell that contains a world point.
    pub fn at(&self, point: impl Into<[f32; 2]>) -> Visibility {
        self.layout.cell_at(point.into()).map_or(Visibility::Unexplored, |cell| self.cell(cell))
    }

    /// The number of cells that have ever been seen.
    pub fn explored_count(&self) -> usize {
        self.explored.count()
    }

    #[cfg(feature = "serde")]
    fn save(&self) -> (Layout, [Vec<u8>; 2]) {
        let [width, height] = self.layout.size;
        (self.layout, [&self.visible, &self.explored].map(|bits| bits.to_bytes(width, height)))
    }

    #[cfg(feature = "serde")]
    fn load((layout, [visible, explored]): (Layout, [Vec<u8>; 2])) -> Result<Self, Error> {
        layout.validate()?;
        let [width, height] = layout.size;
        let visible = BitMatrix::from_bytes(width, height, &visible)?;
        let explored = BitMatrix::from_bytes(width, height, &explored)?;
        Ok(Self { layout, visible, explored, fov: Scratch::default() })
    }
}

versioned!(Fog);
