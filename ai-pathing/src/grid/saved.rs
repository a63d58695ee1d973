//! The save format of a grid: its walls, costs and links. The bit grids and regions are rebuilt on
//! loading.

use serde::{Deserialize, Serialize, Serializer};

use super::links::Entry;
use super::versioned::{Format, Versioned};
use super::{Grid, Moves};
use crate::Error;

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
    /// `None` if the regions are fresh. Otherwise they are all stale, unless `stale_tiles` says
    /// which. The number was the progress of an earlier algorithm, and is ignored.
    stale_regions: Option<u32>,
    /// A grid that needs none of this is written as version 1.
    #[serde(default, skip_serializing_if = "Added::is_empty")]
    added: Added,
}

/// What version 2 added.
#[derive(Default, PartialEq, Serialize, Deserialize)]
struct Added {
    links: Vec<Entry>,
    next_link: u32,
    /// The level and number of each stale tile of the regions, if they are stale only in part.
    stale_tiles: Option<Vec<[u32; 2]>>,
}

impl Added {
    fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

impl Format for SavedGrid {
    const NAME: &'static str = "SavedGrid";
    const SUBJECT: &'static str = "grid";
    const FIELDS: &'static [&'static str] =
        &["version", "moves", "origin", "cell_size", "rows", "costs", "stale_regions", "added"];
    const FIELD_COUNTS: &'static [usize] = &[7, 8];
}

impl Serialize for Grid {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let symbol = |x: i32, y: i32| if self.is_open([x, y]) { '.' } else { '#' };
        let costs = self.cells().enumerate().map(|(i, cell)| (cell.into(), self.costs.get(i)));
        let stale = !self.regions_are_fresh();
        let added = Added {
            links: self.links.entries.clone(),
            next_link: self.links.next_id,
            stale_tiles: self.regions.stale_tiles().filter(|_| stale),
        };
        let saved = SavedGrid {
            version: if added.is_empty() { 1 } else { 2 },
            moves: self.moves,
            origin: self.origin.into(),
            cell_size: self.cell_size,
            rows: (0..self.height)
                .map(|y| (0..self.width).map(|x| symbol(x, y)).collect())
                .collect(),
            costs: costs.filter(|&(_, cost)| cost != 1.0).collect(),
            stale_regions: stale.then_some(0),
            added,
        };
        saved.serialize(serializer)
    }
}

impl TryFrom<Versioned<SavedGrid>> for Grid {
    type Error = Error;

    fn try_from(Versioned(saved): Versioned<SavedGrid>) -> Result<Self, Error> {
        SavedGrid::field_count(saved.version)?;
        let rows = &saved.rows;
        let width = rows.first().map_or(0, String::len);
        let whole = |row: &String| row.len() == width && row.bytes().all(|c| b".#".contains(&c));
        if let Some(y) = rows.iter().position(|row| !whole(row)) {
            return Err(Error::Save(format!("row {y} of the grid is damaged")));
        }
        let mut grid = Self::from_fn(width, rows.len(), |x, y| rows[y].as_bytes()[x] == b'.')?
            .with_moves(saved.moves)
            .placed(saved.origin, saved.cell_size)?;
        grid.set_costs(saved.costs.into_iter().map(|(cell, cost)| (cell.into(), cost)))?;
        let Added { links, next_link, stale_tiles } = saved.added;
        for entry in links {
            if !(grid.links.next_id..next_link).contains(&entry.id.0) {
                return Err(Error::Save(format!("link {} is out of order", entry.id.0)));
            }
            grid.insert_link(entry)?;
        }
        grid.links.next_id = next_link;
        grid.refresh_regions();
        if let Some(tiles) = stale_tiles {
            grid.regions.mark_links();
            for tile in tiles {
                let unknown = || Error::Save("the grid's regions are damaged".into());
                grid.regions.mark_saved(tile).ok_or_else(unknown)?;
            }
        } else if saved.stale_regions.is_some() {
            grid.regions.mark_all();
        }
        Ok(grid)
    }
}
