//! Random maps, and a plain Dijkstra that shares no code with the crate.

use std::collections::{BTreeMap, BTreeSet};

use ai_pathing::grid::Moves;
use ai_pathing::{Cell, Grid, Path};
use proptest::prelude::*;

pub type Xy = [i32; 2];

#[derive(Clone, Debug)]
pub struct Map {
    pub width: i32,
    pub height: i32,
    pub moves: Moves,
    pub cells: Vec<Option<f32>>,
}

impl Map {
    pub fn grid(&self) -> Grid {
        let cost = |x, y| self.cost([x as i32, y as i32], 1).map(|cost| cost as f32);
        Grid::from_costs(self.width as _, self.height as _, cost).unwrap().with_moves(self.moves)
    }

    /// The cell that a random number stands for.
    pub fn pick(&self, number: u32) -> Xy {
        let index = (number % (self.width * self.height) as u32) as i32;
        [index % self.width, index / self.width]
    }

    /// Opens a cell or walls it up, here and in `grid`.
    pub fn toggle(&mut self, grid: &mut Grid, [x, y]: Xy) {
        let cell = &mut self.cells[(y * self.width + x) as usize];
        *cell = if cell.is_some() { None } else { Some(1.0) };
        grid.set_open([x, y], cell.is_some()).unwrap();
        grid.set_cost([x, y], 1.0).unwrap();
    }

    pub fn cost(&self, [x, y]: Xy, size: i32) -> Option<f64> {
        if x < 0 || y < 0 || x + size > self.width || y + size > self.height {
            return None;
        }
        let mut under = (0..size * size).map(|i| (y + i / size) * self.width + x + i % size);
        under.try_fold(0.0, |most, i| Some(f64::max(most, self.cells[i as usize]?.into())))
    }

    pub fn step(&self, a: Xy, b: Xy, size: i32, extra: &dyn Fn(Xy) -> f32) -> Option<f64> {
        let cost = (self.cost(a, size)? + self.cost(b, size)?) / 2.0 + f64::from(extra(b));
        let sides = [[a[0], b[1]], [b[0], a[1]]].map(|side| self.cost(side, size));
        let needed = match self.moves {
            Moves::Four => 3,
            Moves::Eight => 2,
            Moves::EightCutting => 1,
            Moves::EightSqueezing => 0,
        };
        match [(a[0] - b[0]).abs(), (a[1] - b[1]).abs()] {
            _ if cost.is_infinite() => None,
            [0, 1] | [1, 0] => Some(cost),
            [1, 1] if sides.iter().flatten().count() >= needed => Some(cost * 2f64.sqrt()),
            _ => None,
        }
    }

    /// The cost of reaching every cell that can be reached.
    pub fn dijkstra(&self, start: Xy, size: i32, extra: &dyn Fn(Xy) -> f32) -> BTreeMap<Xy, f64> {
        let mut done = BTreeMap::new();
        let mut open = BTreeSet::from_iter(self.cost(start, size).map(|_| (0u64, start)));
        while let Some((bits, cell)) = open.pop_first() {
            if done.contains_key(&cell) {
                continue;
            }
            done.insert(cell, f64::from_bits(bits));
            for next in (0..9).map(|i| [cell[0] + i % 3 - 1, cell[1] + i / 3 - 1]) {
                let step = self.step(cell, next, size, extra);
                open.extend(step.map(|step| ((f64::from_bits(bits) + step).to_bits(), next)));
            }
        }
        done
    }

    /// Checks that every step is legal and that the steps add up, and gives the end.
    pub fn walk(&self, path: Path<Cell>, start: Xy, size: i32, extra: &dyn Fn(Xy) -> f32) -> Xy {
        let cells: Vec<Xy> = path.cells().map(Into::into).collect();
        assert_eq!(cells[0], start);
        let steps = cells.windows(2).map(|s| self.step(s[0], s[1], size, extra).expect("illegal"));
        assert_close(steps.sum(), path.cost);
        let turns = |p: &[Cell]| (p[1] - p[0]).map(i32::signum) != (p[2] - p[1]).map(i32::signum);
        assert!(path.points.windows(3).all(turns), "not corners: {:?}", path.points);
        *cells.last().unwrap()
    }
}

#[track_caller]
pub fn assert_close(a: f64, b: f64) {
    assert!((a - b).abs() <= 1e-8 * (1.0 + a.abs()), "{a} is not {b}");
}

/// Plain ground under the default rule, with sides on both sides of a machine word.
pub fn plain_maps() -> impl Strategy<Value = Map> {
    let sizes = prop_oneof![(1..20, 1..20), (58..135, 1..8), (1..8, 58..135), (30..45, 30..45)];
    (sizes, 0.55..0.99).prop_flat_map(|((width, height), open)| {
        let cell = proptest::option::weighted(open, Just(1.0));
        let cells = proptest::collection::vec(cell, (width * height) as usize);
        cells.prop_map(move |cells| Map { width, height, moves: Moves::Eight, cells })
    })
}

/// Every move rule, with and without costs.
pub fn any_maps() -> impl Strategy<Value = Map> {
    let rules = [Moves::Four, Moves::Eight, Moves::EightCutting, Moves::EightSqueezing];
    let costs = proptest::collection::vec(prop_oneof![Just(1.0), 0.05f32..20.0], 0..12);
    let varied = (plain_maps(), 0..4usize, costs).prop_map(move |(mut map, rule, costs)| {
        map.moves = rules[rule];
        for (cell, cost) in map.cells.iter_mut().flatten().zip(costs.into_iter().cycle()) {
            *cell = cost;
        }
        map
    });
    prop_oneof![plain_maps(), varied]
}

/// A grid from rows of `.` and `#`.
pub fn drawn(rows: &[&str]) -> Grid {
    Grid::from_fn(rows[0].len(), rows.len(), |x, y| rows[y].as_bytes()[x] == b'.').unwrap()
}
