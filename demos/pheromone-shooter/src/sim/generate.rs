//! Levels from a seed: a five-by-five block of rooms, or a field of the same size.

use ai_pathing::{Cell, Grid};
use anyhow::Result;
use rand::seq::SliceRandom;
use rand::{Rng, RngExt};

use super::level::{Level, Plan};
use super::settings::Layout;

const ROOMS: usize = 5;
const PITCH: i32 = 25;
const WALL: i32 = 2;
const DOOR: i32 = 4;
/// The chance of a doorway where none is needed to join the rooms.
const SPARE_DOOR: f64 = 0.45;

pub(super) fn level(layout: Layout, rng: &mut impl Rng) -> Result<Level> {
    // Where each wall begins, along x and along y.
    let lines: [[i32; ROOMS + 1]; 2] = [(); 2].map(|()| {
        std::array::from_fn(|i| {
            i as i32 * PITCH + if i % ROOMS == 0 { 0 } else { rng.random_range(-3..=3) }
        })
    });
    let floor =
        |room: [usize; 2], axis: usize| lines[axis][room[axis]] + WALL..lines[axis][room[axis] + 1];
    let middle = |room: [usize; 2]| {
        Cell::from([0, 1].map(|axis| floor(room, axis)).map(|f| (f.start + f.end) / 2))
    };
    let side = ROOMS as i32 * PITCH + WALL;
    let mut grid = Grid::from_fn(side as usize, side as usize, |_, _| false)?;
    let mut rooms: Vec<[usize; 2]> = (0..ROOMS * ROOMS).map(|i| [i % ROOMS, i / ROOMS]).collect();
    rooms.swap(0, ROOMS * ROOMS / 2);

    if layout == Layout::Open {
        paint(&mut grid, [WALL..side - WALL, WALL..side - WALL], true)?;
    } else {
        for &room in &rooms {
            paint(&mut grid, [floor(room, 0), floor(room, 1)], true)?;
            // A pillar may stand in each quarter, clear of the walls, the middle and the others.
            for quarter in [[-1, -1], [1, -1], [-1, 1], [1, 1]] {
                let pillar = [0, 1].map(|axis| {
                    let [near, far] = [3, rng.random_range(4..=5)]
                        .map(|d| middle(room)[axis] + quarter[axis] * d);
                    near.min(far)..near.max(far) + 1
                });
                paint(&mut grid, pillar, rng.random_bool(0.5))?;
            }
        }
        let mut walls: Vec<([usize; 2], usize)> =
            rooms.iter().flat_map(|&room| [(room, 0), (room, 1)]).collect();
        walls.retain(|&(room, axis)| room[axis] + 1 < ROOMS);
        walls.shuffle(rng);
        for (room, axis) in walls {
            let mut beyond = room;
            beyond[axis] += 1;
            grid.refresh_regions();
            if grid.region(middle(room)) != grid.region(middle(beyond))
                || rng.random_bool(SPARE_DOOR)
            {
                let (wall, along) = (floor(room, axis).end, floor(room, 1 - axis));
                let at = rng.random_range(along.start + 2..along.end - DOOR - 1);
                let mut door = [wall..wall + WALL, at..at + DOOR];
                door.rotate_left(axis);
                paint(&mut grid, door, true)?;
            }
        }
    }
    grid.refresh_regions();
    Plan { grid, rooms: rooms.into_iter().map(middle).collect(), given: false }.try_into()
}

fn paint(grid: &mut Grid, [columns, rows]: [std::ops::Range<i32>; 2], open: bool) -> Result<()> {
    let mut cells = rows.flat_map(|y| columns.clone().map(move |x| [x, y]));
    Ok(cells.try_for_each(|cell| grid.set_open(cell, open))?)
}
