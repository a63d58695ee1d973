//! What the units share: the ground, the mines, the navigator and the crowd.

use ai_pathing::grid::{Navigator, Places};
use ai_pathing::{Cell, Grid};
use ai_steering::crowd::Crowd;
use ai_steering::{Id, Point, Tile, Tiles};
use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{Area, map};

/// A place where gems grow.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Mine {
    /// Its middle.
    pub cell: Cell,
    /// The gems that are ready.
    pub stock: f32,
    /// How many units are bound for it.
    pub visitors: u32,
}

/// Everything but the units' own minds.
#[derive(Debug, Serialize, Deserialize)]
pub struct World {
    /// The walls.
    pub grid: Grid,
    /// The gaps that the map was made with.
    pub doorways: Vec<Area>,
    /// Where gems are taken.
    pub depots: Vec<Cell>,
    /// Where they come from, in the order of their rows.
    pub mines: Vec<Mine>,
    /// Each unit's way.
    pub navigator: Navigator,
    /// Each unit's body.
    pub crowd: Crowd,
    pub(super) any_depot: Places,
}

impl World {
    /// A world with room for `units`, whose sites are on `ground`.
    pub(super) fn new(
        (mut grid, doorways): (Grid, Vec<Area>),
        ground: &[Cell],
        units: usize,
        seed: u64,
    ) -> Result<Self> {
        let [depots, mines] = map::sites(&grid, ground)?;
        let mut navigator = Navigator::new(&grid, units, Default::default())?;
        let any_depot = navigator.add_places(&grid, depots.iter().copied())?;
        navigator.work(&mut grid, &mut { u32::MAX });
        let mut crowd = Crowd::new(seed);
        let tile = |x, y| Tile::open_if(grid.is_open([x as i32, y as i32]));
        crowd.set_obstacles(Tiles::from_fn(grid.width(), grid.height(), tile)?.into());
        let stock = (units as f32 / mines.len() as f32).max(2.0);
        let mines = mines.into_iter().map(|cell| Mine { cell, stock, visitors: 0 }).collect();
        Ok(Self { grid, doorways, depots, mines, navigator, crowd, any_depot })
    }

    /// Where a unit's body is.
    pub fn position(&self, body: Id) -> Point {
        self.crowd.get(body).map_or(Point::origin(), |agent| agent.position)
    }

    /// The units for each mine, which is also the most gems that a mine holds.
    pub fn share(&self) -> f32 {
        (self.crowd.len() as f32 / self.mines.len() as f32).max(2.0)
    }

    /// The numbers of the mines that are within `reach` columns and rows of a cell.
    pub(super) fn mines_near(&self, cell: Cell, reach: i32) -> impl Iterator<Item = u32> + '_ {
        let first = self.mines.partition_point(|mine| mine.cell.y < cell.y - reach);
        let later = (first as u32..).zip(&self.mines[first..]);
        let rows = later.take_while(move |(_, mine)| mine.cell.y <= cell.y + reach);
        rows.filter(move |(_, mine)| (mine.cell.x - cell.x).abs() <= reach).map(|found| found.0)
    }

    /// The depot that is second nearest to a cell as the crow flies, or else the only one.
    pub(super) fn other_depot(&self, cell: Cell) -> Cell {
        let gap = |depot: &Cell| (depot - cell).dot(&(depot - cell));
        let nearest = self.depots.iter().copied().min_by_key(gap);
        let others = self.depots.iter().copied().filter(|&depot| Some(depot) != nearest);
        others.min_by_key(gap).or(nearest).unwrap_or(cell)
    }

    /// Builds or clears walls. The navigator notices by itself.
    pub(super) fn set_walls(&mut self, area: Area, solid: bool) {
        let cells = area.cells_on(&self.grid);
        // Neither can fail, as the cells are on the map.
        cells.clone().for_each(|cell| _ = self.grid.set_open(cell, !solid));
        _ = self.crowd.set_tiles(cells, Tile::solid_if(solid));
    }

    /// An empty mine fills in 30 seconds.
    pub(super) fn grow_gems(&mut self, dt: f32) {
        let most = self.share();
        self.mines
            .iter_mut()
            .for_each(|mine| mine.stock = (mine.stock + most * dt / 30.0).min(most));
    }
}
