//! What a player or a bot can ask for.

use ai_pathing::{Cell, Grid};
use serde::{Deserialize, Serialize};

/// An order to a unit, or a change to the walls. One that names nothing that exists is ignored.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    /// Send a unit somewhere. It stands there a while, and then goes back to work.
    March {
        /// Its number.
        unit: u32,
        /// Where to.
        to: Cell,
        /// How many are sent with it, itself included.
        company: u32,
        /// Whether this waits behind the marches that it has, and does not replace them.
        queued: bool,
    },
    /// Send the unit of this number back to work, if it is marching.
    Dismiss(u32),
    /// Fill an area with wall. Units in it are put outside.
    Build(Area),
    /// Take away the walls in an area.
    Clear(Area),
}

/// A rectangle of cells.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Area {
    /// Its lowest column and row.
    pub low: Cell,
    /// Its highest.
    pub high: Cell,
}

impl Area {
    /// The area with these opposite corners.
    pub fn new(a: impl Into<Cell>, b: impl Into<Cell>) -> Self {
        let (a, b) = (a.into(), b.into());
        Self { low: a.inf(&b), high: a.sup(&b) }
    }

    /// The square that reaches this far each way from a cell.
    pub fn round(centre: Cell, reach: i32) -> Self {
        Self::new(centre.map(|n| n.saturating_sub(reach)), centre.map(|n| n.saturating_add(reach)))
    }

    /// Its four sides, each a cell thick.
    pub fn sides(self) -> [Self; 4] {
        let Self { low, high } = self;
        let (a, b) = ([low.x, high.y], [high.x, low.y]);
        [Self::new(low, a), Self::new(low, b), Self::new(high, a), Self::new(high, b)]
    }

    /// Its cells, row by row.
    pub fn cells(self) -> impl Iterator<Item = Cell> + Clone {
        let Self { low, high } = self;
        (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| Cell::new(x, y)))
    }

    /// Those of its cells that are on a map.
    pub fn cells_on(self, grid: &Grid) -> impl Iterator<Item = Cell> + Clone + use<> {
        let last = Cell::new(grid.width() as i32 - 1, grid.height() as i32 - 1);
        Self { low: self.low.sup(&Cell::origin()), high: self.high.inf(&last) }.cells()
    }
}
