//! What the units share: the sites, and the `Navigation` that holds the map and their bodies.

use ai_navigation::{Agent, AgentId, Cell, Grid, Navigation, PlacesId, Point, Target, Tile};
use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::saved::SavedWorld;
use super::{Area, RADIUS, TOP_SPEED};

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
#[serde(try_from = "SavedWorld")]
pub struct World {
    /// The walls, and each unit's body and route.
    pub navigation: Navigation,
    /// The gaps that the map was made with.
    pub doorways: Vec<Area>,
    /// Where gems are taken.
    pub depots: Vec<Cell>,
    /// Where they come from, in the order of their rows.
    pub mines: Vec<Mine>,
    /// The depots, as one target.
    pub(super) depot_places: PlacesId,
    /// Sets of one place each, for large companies. A set that nobody is bound for is used again.
    pub(super) rallies: Vec<PlacesId>,
    /// The region of each mine, which every choice of work asks for.
    #[serde(skip)]
    pub(super) mine_regions: Vec<Option<u32>>,
}

/// The middle of a cell, in world units.
pub fn centre(cell: Cell) -> Point {
    cell.map(|n| n as f32 + 0.5)
}

impl World {
    /// A world with no units yet.
    pub(super) fn new(
        grid: Grid,
        doorways: Vec<Area>,
        depots: Vec<Cell>,
        mines: Vec<Mine>,
        seed: u64,
    ) -> Result<Self> {
        let settings = ai_navigation::Settings { seed, ..Default::default() };
        let mut navigation = Navigation::with_settings(grid, settings)?;
        let depot_places = navigation.add_places(depots.iter().copied().map(centre))?;
        Ok(Self {
            navigation,
            doorways,
            depots,
            mines,
            depot_places,
            rallies: Vec::new(),
            mine_regions: Vec::new(),
        })
    }

    pub(super) fn add_body(&mut self, position: Point) -> Result<AgentId> {
        Ok(self.navigation.add(Agent::new(position, RADIUS, TOP_SPEED))?)
    }

    /// The walls.
    #[expect(clippy::expect_used, reason = "a world is made from a grid, and loading checks that")]
    pub fn grid(&self) -> &Grid {
        self.navigation.grid().expect("the colony's map is a grid")
    }

    /// Where a unit's body is.
    pub fn position(&self, body: AgentId) -> Point {
        self.navigation.position(body).unwrap_or_default()
    }

    /// The units for each mine, which is also the most gems that a mine holds.
    pub fn share(&self) -> f32 {
        (self.navigation.len() as f32 / self.mines.len() as f32).max(2.0)
    }

    /// Whether no path leads from a unit to a cell.
    pub(super) fn is_cut_off(&self, body: AgentId, cell: Cell) -> bool {
        self.navigation.can_reach(body, centre(cell)) == Some(false)
    }

    /// Looks up the mines' regions, after the map has changed. All units are alike, so any will do.
    pub(super) fn label_mines(&mut self) {
        let navigation = &self.navigation;
        let body = navigation.iter().next().map(|(body, _)| body);
        self.mine_regions.clear();
        self.mine_regions
            .extend(self.mines.iter().map(|it| navigation.region(body?, centre(it.cell))));
    }

    /// The set whose only place is `point`. Units that are sent to it share a flow field.
    pub(super) fn rally(&mut self, point: Point) -> Result<PlacesId, ai_navigation::Error> {
        let navigation = &mut self.navigation;
        let is_there = |set: &PlacesId| navigation.places(*set).is_ok_and(|it| it == [point]);
        if let Some(set) = self.rallies.iter().copied().find(is_there) {
            return Ok(set);
        }
        let is_unused = |set: &PlacesId| {
            let target = Target::Nearest(*set);
            navigation.iter().all(|(body, _)| navigation.target(body) != Some(&target))
        };
        if let Some(set) = self.rallies.iter().copied().find(is_unused) {
            navigation.set_places(set, [point])?;
            return Ok(set);
        }
        let set = navigation.add_places([point])?;
        self.rallies.push(set);
        Ok(set)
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

    /// Builds or clears walls.
    pub(super) fn set_walls(&mut self, area: Area, solid: bool) {
        let cells = area.cells_on(self.grid());
        // This cannot fail, as the cells are on the map.
        _ = self.navigation.set_tiles(cells, Tile::solid_if(solid));
        self.label_mines();
    }

    /// An empty mine fills in 30 seconds.
    pub(super) fn grow_gems(&mut self, dt: f32) {
        let most = self.share();
        self.mines
            .iter_mut()
            .for_each(|mine| mine.stock = (mine.stock + most * dt / 30.0).min(most));
    }
}
