//! Random maps, and a plain Dijkstra that shares no code with the crate.

use std::collections::{BTreeMap, BTreeSet};

use ai_pathing::grid::Moves;
use ai_pathing::{Cell, Grid, Link, Path};
use proptest::prelude::*;

pub type Xy = [i32; 2];

#[derive(Clone, Debug)]
pub struct Map {
    pub width: i32,
    pub height: i32,
    pub moves: Moves,
    pub cells: Vec<Option<f32>>,
    pub links: Vec<Link<Cell>>,
}

impl Map {
    pub fn grid(&self) -> Grid {
        let cost = |x, y| self.cost([x as i32, y as i32], 1).map(|cost| cost as f32);
        let grid = Grid::from_costs(self.width as _, self.height as _, cost).unwrap();
        let mut grid = grid.with_moves(self.moves);
        for &link in &self.links {
            grid.add_link(link).unwrap();
        }
        grid.refresh_regions();
        grid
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

    /// Where the links lead from a cell, and at what cost.
    pub fn crossings(&self, from: Xy, size: i32, extra: &dyn Fn(Xy) -> f32) -> Vec<(Xy, f64)> {
        let mut exits = Vec::new();
        for link in &self.links {
            let [a, b]: [Xy; 2] = [link.from.into(), link.to.into()];
            let exit = if a == from { b } else { a };
            let cost = f64::from(link.cost) + f64::from(extra(exit));
            let fits = self.cost(a, size).and(self.cost(b, size)).is_some();
            if (a == from || link.two_way && b == from) && fits && cost.is_finite() {
                exits.push((exit, cost));
            }
        }
        exits
    }

    /// The same map with every link turned round.
    pub fn reversed(&self) -> Self {
        let links = self.links.iter().map(|&link| Link { from: link.to, to: link.from, ..link });
        Self { links: links.collect(), ..self.clone() }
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
            for (exit, cost) in self.crossings(cell, size, extra) {
                open.insert(((f64::from_bits(bits) + cost).to_bits(), exit));
            }
        }
        done
    }

    /// Checks that every step is legal and that the steps add up, and gives the end.
    pub fn walk(&self, path: Path<Cell>, start: Xy, size: i32, extra: &dyn Fn(Xy) -> f32) -> Xy {
        let cells: Vec<Xy> = path.cells().map(Into::into).collect();
        assert_eq!(cells[0], start);
        let crosses = |leg: usize| path.links.iter().any(|crossing| crossing.leg == leg);
        let mut steps = cells.windows(2);
        let mut total = 0.0;
        for (leg, ends) in path.points.windows(2).enumerate() {
            if crosses(leg) {
                let step = steps.next().unwrap();
                let exits = self.crossings(step[0], size, extra).into_iter();
                let costs = exits.filter(|exit| exit.0 == step[1]).map(|exit| exit.1);
                total += costs.reduce(f64::min).expect("no such link");
                continue;
            }
            for step in steps.by_ref().take((ends[1] - ends[0]).abs().max() as usize) {
                total += self.step(step[0], step[1], size, extra).expect("illegal");
            }
        }
        assert_eq!(steps.next(), None);
        assert_close(total, path.cost);
        for (leg, p) in path.points.windows(3).enumerate() {
            let turns = (p[1] - p[0]).map(i32::signum) != (p[2] - p[1]).map(i32::signum);
            assert!(turns || crosses(leg) || crosses(leg + 1), "not corners: {:?}", path.points);
        }
        *cells.last().unwrap()
    }
}

#[track_caller]
pub fn assert_close(a: f64, b: f64) {
    assert!((a - b).abs() <= 1e-8 * (1.0 + a.abs()), "{a} is not {b}");
}

/// Uniform terrain under the default rule, with sides on both sides of a machine word.
pub fn plain_maps() -> impl Strategy<Value = Map> {
    let sizes = prop_oneof![(1..20, 1..20), (58..135, 1..8), (1..8, 58..135), (30..45, 30..45)];
    (sizes, 0.55..0.99).prop_flat_map(|((width, height), open)| {
        let cell = proptest::option::weighted(open, Just(1.0));
        let cells = proptest::collection::vec(cell, (width * height) as usize);
        cells.prop_map(move |cells| Map {
            width,
            height,
            moves: Moves::Eight,
            cells,
            links: vec![],
        })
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

/// Patches of terrain and wall on an open map, with sides of up to `side` cells.
pub fn terrain_maps(side: i32) -> impl Strategy<Value = Map> {
    let rules = [Moves::Four, Moves::EightCutting, Moves::EightSqueezing];
    let rule = prop_oneof![Just(Moves::Eight), proptest::sample::select(rules.to_vec())];
    let ground = prop_oneof![
        Just(None),
        proptest::sample::select(vec![0.5, 1.0, 2.0, 4.0]).prop_map(Some),
        (0.3f32..9.0).prop_map(Some),
    ];
    let extent = || prop_oneof![1..3, 1..side / 2];
    let patches = proptest::collection::vec((any::<u32>(), extent(), extent(), ground), 0..40);
    (2..=side, 2..=side, rule, patches).prop_map(|(width, height, moves, patches)| {
        let cells = vec![Some(1.0); (width * height) as usize];
        let mut map = Map { width, height, moves, cells, links: vec![] };
        for (corner, across, down, ground) in patches {
            let [x, y] = map.pick(corner);
            for y in y..height.min(y + down) {
                let row = (y * width) as usize;
                map.cells[row + x as usize..row + width.min(x + across) as usize].fill(ground);
            }
        }
        map
    })
}

/// The maps with a few links or with many: free, cheap and expensive, one-way and two-way.
pub fn linked(maps: impl Strategy<Value = Map>) -> impl Strategy<Value = Map> {
    let link = || (any::<[u32; 2]>(), prop_oneof![Just(0.0), 0f32..3.0, 0f32..60.0], any::<bool>());
    let links = prop_oneof![
        5 => proptest::collection::vec(link(), 0..8),
        1 => proptest::collection::vec(link(), 50..90),
    ];
    (maps, links).prop_map(|(mut map, links)| {
        for (ends, cost, two_way) in links {
            let [from, to] = ends.map(|end| Cell::from(map.pick(end)));
            map.links.extend((from != to).then_some(Link { from, to, cost, two_way }));
        }
        map
    })
}

/// Noise or terrain, with links or without.
pub fn all_maps() -> impl Strategy<Value = Map> {
    let maps = || prop_oneof![any_maps(), terrain_maps(40)];
    prop_oneof![maps(), linked(maps())]
}

/// A grid from rows of `.` and `#`.
pub fn drawn(rows: &[&str]) -> Grid {
    Grid::from_fn(rows[0].len(), rows.len(), |x, y| rows[y].as_bytes()[x] == b'.').unwrap()
}
