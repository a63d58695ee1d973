//! The ground: its walls, the places worth visiting, and moving about on it.

use std::collections::BTreeMap;

use ai_pathing::{Cell, Grid, moving_ai};
use ai_steering::{Obstacles, Point, Tile, Tiles, Vector};
use anyhow::{Context, Result, ensure};
use rand::{Rng, RngExt};
use runner::TextFile;
use serde::{Deserialize, Serialize};

/// The longest side of a level, in cells.
const MAX_SIDE: usize = 2048;
/// On a given map, each square this wide counts as a room.
const ROOM: i32 = 25;
/// The radius of a walker, for bumping into walls.
pub(super) const GIRTH: f32 = 0.28;

/// The grid, whose cells are the world's units, and its rooms.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Plan")]
pub struct Level {
    /// The walls.
    pub grid: Grid,
    /// A cell in each room. The player starts in the first.
    pub rooms: Vec<Cell>,
    /// Whether it came from a file, and so stays for the next game.
    pub given: bool,
    /// Every cell that the player can reach.
    #[serde(skip)]
    floor: Vec<Cell>,
    /// The grid's walls, for sliding along.
    #[serde(skip)]
    walls: Obstacles,
}

/// A level before it is checked.
#[derive(Deserialize)]
pub(super) struct Plan {
    pub grid: Grid,
    pub rooms: Vec<Cell>,
    pub given: bool,
}

impl TryFrom<Plan> for Level {
    type Error = anyhow::Error;

    fn try_from(Plan { grid, rooms, given }: Plan) -> Result<Self> {
        check_size(&grid)?;
        ensure!(
            grid.cell_size() == 1.0 && grid.origin() == Point::origin(),
            "the level is out of place"
        );
        let home =
            rooms.first().and_then(|&room| grid.region(room)).context("the level has no floor")?;
        ensure!(
            rooms.iter().all(|&room| grid.region(room) == Some(home)),
            "a room cannot be reached"
        );
        let floor = grid.cells().filter(|&cell| grid.region(cell) == Some(home)).collect();
        let tile = |x, y| Tile::open_if(grid.is_open([x as i32, y as i32]));
        let tiles = Tiles::from_fn(grid.width(), grid.height(), tile)?;
        let walls = Obstacles::from(tiles);
        Ok(Self { grid, rooms, given, floor, walls })
    }
}

fn check_size(grid: &Grid) -> Result<()> {
    ensure!(
        grid.width().max(grid.height()) <= MAX_SIDE,
        "a level is at most {MAX_SIDE} cells a side"
    );
    Ok(())
}

impl Level {
    /// The largest connected part of a Moving AI map.
    pub(super) fn from_map(file: &TextFile) -> Result<Self> {
        let grid = moving_ai::read_map(&file.name, &file.text)?;
        check_size(&grid).context(file.name.clone())?;
        let mut sizes = BTreeMap::new();
        grid.cells()
            .filter_map(|cell| grid.region(cell))
            .for_each(|r| *sizes.entry(r).or_insert(0) += 1);
        let largest = sizes.into_iter().max_by_key(|&(_, size)| size).map(|(region, _)| region);
        ensure!(largest.is_some(), "{}: the map has no open cell", file.name);

        // Each square's room is its cell that is nearest to its middle.
        let mut squares = BTreeMap::new();
        let off_middle = |cell: Cell| cell.coords.map(|x| (x % ROOM - ROOM / 2).abs()).sum();
        for cell in grid.cells().filter(|&cell| grid.region(cell) == largest) {
            let room = squares.entry((cell.y / ROOM, cell.x / ROOM)).or_insert(cell);
            *room = std::cmp::min_by_key(*room, cell, |&cell| off_middle(cell));
        }
        let mut rooms: Vec<Cell> = squares.into_values().collect();
        let middle = Cell::new(grid.width() as i32 / 2, grid.height() as i32 / 2);
        rooms.sort_by_key(|room| (room - middle).abs().sum());
        Plan { grid, rooms, given: true }.try_into()
    }

    /// A spot on the floor that is from `near` to `far` from `centre`, or as close to that as a few
    /// dozen tries come.
    pub(super) fn spot(&self, centre: Point, [near, far]: [f32; 2], rng: &mut impl Rng) -> Point {
        let mut best = (f32::INFINITY, centre);
        for _ in 0..60 {
            let spot =
                self.grid.centre(self.floor[rng.random_range(0..self.floor.len() as u32) as usize]);
            let distance = (spot - centre).norm();
            let miss = (10.0 * (near - distance)).max(distance - far);
            if miss <= 0.0 {
                return spot;
            } else if miss < best.0 {
                best = (miss, spot);
            }
        }
        best.1
    }

    /// Whether no wall stands between two points.
    pub fn clear(&self, from: Point, to: Point) -> bool {
        self.grid.raycast(from, to).is_none()
    }

    /// Moves a walker, sliding along any wall, and returns the move that it made.
    pub(super) fn walk(&self, position: &mut Point, step: Vector) -> Vector {
        let from = *position;
        *position = self.walls.slide(from, from + step, GIRTH);
        *position - from
    }
}
