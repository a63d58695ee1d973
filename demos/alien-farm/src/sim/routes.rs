//! Routes: the map as a grid on which swamps cost more, searched by `ai-pathing`.

use ai_pathing::grid::{Cell, Grid, Method, Search, Settings};
use ai_steering::{Point, Vector};
use anyhow::Result;

use super::{HALF_SIZE, Kind, Land, RADIUS, Site, Target};

const CELL: f32 = 20.0;
/// A cell is closed if its middle is this near to something that blocks the way.
const CLEARANCE: f32 = RADIUS + 1.0;
/// The most searches in one tick. Whoever must wait sets off in a straight line meanwhile.
const SEARCHES_A_TICK: u32 = 6;

/// Where a walk ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aim {
    /// At this point, where there is room to stand.
    Spot(Point),
    /// Anywhere at the wall of this site.
    Wall(Site),
}

impl Aim {
    /// Where a walk to a target ends as the land now is. A point inside something means its wall.
    pub fn of(target: Target, land: &Land) -> Option<Self> {
        let point = match target {
            Target::Site(id) => land.site(id)?.centre,
            Target::Point(point) => point,
            Target::Litter(_) => return None,
        };
        let limit = Point::from(HALF_SIZE.map(|half| half - CLEARANCE));
        let point = point.sup(&-limit).inf(&limit);
        Some(match land.blockers().find(|site| site.covers(point, CLEARANCE)) {
            Some(site) if site.covers(point, 0.0) => Self::Wall(*site),
            Some(site) => Self::Spot(site.rim(point, CLEARANCE)),
            None => Self::Spot(point),
        })
    }

    /// The end of a walk that comes from `from`.
    pub fn end(&self, from: Point) -> Point {
        match self {
            Self::Spot(point) => *point,
            Self::Wall(site) => site.rim(from, CLEARANCE),
        }
    }
}

/// Finds the quickest routes. It follows from the land, and is not saved.
#[derive(Debug, Default)]
pub struct Router {
    grid: Option<Grid>,
    search: Search,
    corners: Vec<Cell>,
    allowance: u32,
}

impl Router {
    /// A router for walkers who keep `swamp_pace` of their speed in a swamp.
    pub fn new(land: &Land, swamp_pace: f32) -> Result<Self> {
        let [width, height] = HALF_SIZE.map(|half| (2.0 * half / CELL) as usize);
        let inside = |x, y| (1..width - 1).contains(&x) && (1..height - 1).contains(&y);
        let mut grid = Grid::from_fn(width, height, inside)?.placed(HALF_SIZE.map(|x| -x), CELL)?;
        for site in &land.sites {
            if site.kind == Kind::Swamp {
                let cells = cells_within(&grid, site.centre, site.radius);
                cells.into_iter().try_for_each(|cell| grid.set_cost(cell, 1.0 / swamp_pace))?;
            } else if site.kind.blocks() {
                close(&mut grid, site)?;
            }
        }
        grid.refresh_regions();
        Ok(Self { grid: Some(grid), ..Self::default() })
    }

    /// Takes in a new building that blocks the way.
    pub(super) fn block(&mut self, site: &Site) -> Result<()> {
        self.grid.iter_mut().try_for_each(|grid| close(grid, site).map(|()| grid.refresh_regions()))
    }

    pub(super) fn renew_allowance(&mut self) {
        self.allowance = SEARCHES_A_TICK;
    }

    /// Takes one of this tick's searches, if any is left.
    pub(super) fn take_turn(&mut self) -> bool {
        self.allowance.checked_sub(1).map(|left| self.allowance = left).is_some()
    }

    /// Fills `route` with the corners of the quickest way, the end first, and says if there is one.
    pub fn find(&mut self, from: Point, aim: Aim, route: &mut Vec<Point>) -> bool {
        let Some(grid) = &self.grid else { return false };
        let start = open_cell_near(grid, from);
        let settings = Settings { method: Method::AStar, ..Settings::default() };
        match aim {
            Aim::Spot(point) => self.search.begin(start, open_cell_near(grid, point), settings),
            Aim::Wall(site) => {
                let doors = site.doors(12).map(|door| open_cell_near(grid, door));
                self.search.begin_any(start, doors, settings);
            }
        }
        let Some(path) = self.search.run(grid, &mut { u32::MAX }).path() else { return false };
        grid.smooth(path.points, &mut self.corners);
        route.clear();
        route.extend(self.corners.iter().rev().map(|&cell| grid.centre(cell)));
        route.truncate((route.len() - 1).max(1));
        route[0] = aim.end(route[0]);
        true
    }
}

fn cells_within(grid: &Grid, centre: Point, radius: f32) -> Vec<Cell> {
    let reach = Vector::repeat(radius);
    let (low, high) = (grid.cell_at(centre - reach), grid.cell_at(centre + reach));
    let square = (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| Cell::new(x, y)));
    square
        .filter(|&cell| grid.contains(cell) && (grid.centre(cell) - centre).norm() < radius)
        .collect()
}

fn close(grid: &mut Grid, site: &Site) -> Result<()> {
    let cells = cells_within(grid, site.centre, site.radius + CLEARANCE);
    Ok(cells.into_iter().try_for_each(|cell| grid.set_open(cell, false))?)
}

/// Someone who stands against a wall may be in a closed cell, but is then beside an open one.
fn open_cell_near(grid: &Grid, point: Point) -> Cell {
    let own = grid.cell_at(point);
    let around = (-1..=1).flat_map(|y| (-1..=1).map(move |x| Cell::new(own.x + x, own.y + y)));
    let distance = |cell: &Cell| (grid.centre(*cell) - point).norm_squared();
    let open = around.filter(|&cell| grid.is_open(cell));
    open.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(own)
}
