//! A grid as it is saved: its walls and costs. Bit rows and regions are rebuilt on loading.

use serde::{Deserialize, Serialize, Serializer};

use super::{Grid, Moves};
use crate::Error;
use crate::error::check_version;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub(super) struct SavedGrid {
    version: u32,
    moves: Moves,
    origin: [f32; 2],
    cell_size: f32,
    /// `.` is open and `#` a wall.
    rows: Vec<String>,
    /// Each cell that does not cost 1.
    costs: Vec<([i32; 2], f32)>,
    /// How much budget the stale regions have had; `None` if they are fresh.
    stale_regions: Option<u32>,
}

impl Serialize for Grid {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let symbol = |x: i32, y: i32| if self.is_open([x, y]) { '.' } else { '#' };
        let costs = self.cells().enumerate().map(|(i, cell)| (cell.into(), self.costs.get(i)));
        let saved = SavedGrid {
            version: VERSION,
            moves: self.moves,
            origin: self.origin.into(),
            cell_size: self.cell_size,
            rows: (0..self.height)
                .map(|y| (0..self.width).map(|x| symbol(x, y)).collect())
                .collect(),
            costs: costs.filter(|&(_, cost)| cost != 1.0).collect(),
            stale_regions: (!self.regions_are_fresh()).then(|| self.regions.progress()),
        };
        saved.serialize(serializer)
    }
}

impl TryFrom<SavedGrid> for Grid {
    type Error = Error;

    fn try_from(saved: SavedGrid) -> Result<Self, Error> {
        check_version("grid", saved.version, VERSION)?;
        let (rows, width) = (&saved.rows, saved.rows.first().map_or(0, String::len));
        let whole = |row: &String| row.len() == width && row.bytes().all(|c| b".#".contains(&c));
        if let Some(y) = rows.iter().position(|row| !whole(row)) {
            return Err(Error::Save(format!("row {y} of the grid is damaged")));
        }
        let mut grid = Self::from_fn(width, rows.len(), |x, y| rows[y].as_bytes()[x] == b'.')?
            .with_moves(saved.moves)
            .placed(saved.origin, saved.cell_size)?;
        for (cell, cost) in saved.costs {
            grid.set_cost(cell, cost)?;
        }
        if let Some(mut progress) = saved.stale_regions {
            grid.regions.invalidate();
            grid.refresh_regions_within(&mut progress);
        }
        Ok(grid)
    }
}
