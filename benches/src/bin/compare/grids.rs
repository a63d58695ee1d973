//! Grid search against the `pathfinding` crate.

mod hierarchy;

use std::path::Path;

use ai_pathing::Grid;
use ai_pathing::grid::{FlowField, FlowSettings, Index, Method, Search, Settings};
use ai_pathing::moving_ai::Scenario;
use anyhow::Result;
use benches::grids::{GridCase, cases, terrain_cases};
use runner::Stopwatch;

pub use self::hierarchy::hpa;
use crate::race::{Race, note_preparation, time};

const PEER: &str = "pathfinding 4.17";
const STRAIGHT: u32 = 80_782;
const DIAGONAL: u32 = 114_243;
const STEPS: [[i32; 2]; 8] = [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [-1, -1], [1, -1]];

/// A map in the form that suits the peer best: nodes packed as `y << 16 | x`, and a mask of each
/// cell's neighbours.
struct PeerGrid {
    width: usize,
    masks: Vec<u8>,
    /// Whole numbers, as every terrain map has.
    costs: Vec<u8>,
}

fn pack([x, y]: [i32; 2]) -> u32 {
    ((y << 16) + x) as u32
}

impl PeerGrid {
    fn new(grid: &Grid) -> Self {
        let masks = grid.cells().map(|cell| {
            let open = |dx: i32, dy: i32| grid.is_open([cell.x + dx, cell.y + dy]);
            let allowed = STEPS.map(|[dx, dy]| open(dx, dy) && open(dx, 0) && open(0, dy));
            allowed.iter().rev().fold(0, |mask, &allowed| mask << 1 | u8::from(allowed))
        });
        let costs = grid.cells().map(|cell| grid.cost(cell).unwrap_or(1.0) as u8);
        Self { width: grid.width(), masks: masks.collect(), costs: costs.collect() }
    }

    fn index(&self, node: u32) -> usize {
        (node >> 16) as usize * self.width + (node & 0xffff) as usize
    }

    fn successors(&self, node: u32) -> impl Iterator<Item = (u32, u32)> + use<> {
        let mut mask = self.masks[self.index(node)];
        std::iter::from_fn(move || {
            let step = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
            mask &= mask - 1;
            Some((node.wrapping_add(pack(STEPS[step])), if step < 4 { STRAIGHT } else { DIAGONAL }))
        })
    }

    fn length(&self, query: &Scenario) -> Option<f64> {
        shortest(query, 1, |&node| self.successors(node))
    }

    /// The least cost on terrain. Steps are priced at twice their cost, to keep them whole.
    fn cost(&self, query: &Scenario) -> Option<f64> {
        let ground = |node: u32| u32::from(self.costs[self.index(node)]);
        shortest(query, 2, |&node| {
            let here = ground(node);
            self.successors(node).map(move |(next, length)| (next, length * (here + ground(next))))
        })
    }
}

/// The peer's A*, for steps that are priced at `scale` times their cost.
fn shortest<I: Iterator<Item = (u32, u32)>>(
    query: &Scenario,
    scale: u32,
    successors: impl Fn(&u32) -> I,
) -> Option<f64> {
    let goal = pack(query.goal);
    let octile = |&node: &u32| {
        let dx = (node & 0xffff).abs_diff(goal & 0xffff);
        let dy = (node >> 16).abs_diff(goal >> 16);
        scale * (dx.max(dy) * STRAIGHT + dx.min(dy) * (DIAGONAL - STRAIGHT))
    };
    let found = pathfinding::prelude::astar(&pack(query.start), successors, octile, |&n| n == goal);
    found.map(|(_, cost)| f64::from(cost) / f64::from(scale * STRAIGHT))
}

pub fn astar(data: Option<&Path>) -> Result<Race> {
    searching(data, Method::AStar)
}

pub fn jps(data: Option<&Path>) -> Result<Race> {
    searching(data, Method::Fastest)
}

fn searching(data: Option<&Path>, method: Method) -> Result<Race> {
    let (mut race, settings) = (Race::against(PEER), Settings { method, ..Settings::default() });
    for case in cases(data)? {
        let mut search = Search::new();
        race_on_map(&mut race, &case, |query| {
            let outcome = case.grid.find_path_with(query.start, query.goal, settings, &mut search);
            std::hint::black_box(outcome).found().map(|path| path.cost)
        })?;
    }
    Ok(race)
}

/// The exact search on maps with costs. A note gives its lead over our own A*.
pub fn terrain(data: Option<&Path>) -> Result<Race> {
    let mut race = Race::against(PEER);
    for GridCase { name, grid, queries } in terrain_cases(data)? {
        let peer = PeerGrid::new(&grid);
        let mut search = Search::new();
        let mut ours = |query: &Scenario, method: Method| {
            let settings = Settings { method, ..Settings::default() };
            let outcome = grid.find_path_with(query.start, query.goal, settings, &mut search);
            outcome.found().map_or(-1.0, |path| path.cost)
        };
        for query in &queries {
            race.check(name, ours(query, Method::Fastest), peer.cost(query).unwrap_or(-1.0), 1e-5)?;
        }
        let ours_ns = time(&queries, |query| ours(query, Method::Fastest));
        race.record(name, ours_ns, time(&queries, |query| peer.cost(query)));
        let astar_ns = time(&queries, |query| ours(query, Method::AStar));
        eprintln!("    {:.1}× our A*, which takes {astar_ns:.0} ns", astar_ns / ours_ns);
    }
    Ok(race)
}

pub fn index(data: Option<&Path>) -> Result<Race> {
    let mut race = Race::against(PEER);
    for case in cases(data)? {
        let (building, mut search) = (Stopwatch::start(), Search::new());
        let (index, seconds) = (Index::new(&case.grid)?, building.seconds());
        let ours_ns = race_on_map(&mut race, &case, |query| {
            std::hint::black_box(index.find_path(&case.grid, query.start, query.goal, &mut search))
                .found()
                .map(|path| path.cost)
        })?;
        let jumping = |query: &&Scenario| {
            case.grid.find_path(query.start, query.goal, &mut search).is_final()
        };
        note_preparation(
            seconds,
            index.memory(),
            time(&benches::by_stride(&case.queries, 100), jumping),
            ours_ns,
        );
    }
    Ok(race)
}

/// A whole new field, its memory and its copy of the grid included, for each of five goals.
pub fn flow_field(data: Option<&Path>) -> Result<Race> {
    let mut race = Race::against(PEER);
    for GridCase { name, grid, queries } in
        cases(data)?.into_iter().filter(|case| [case.grid.width(), case.grid.height()] == [512; 2])
    {
        let (peer, queries) = (PeerGrid::new(&grid), benches::by_stride(&queries, 5));
        let theirs = |query: &&Scenario| {
            pathfinding::prelude::dijkstra_all(&pack(query.goal), |&node| peer.successors(node))
        };
        let ours = |query: &&Scenario| {
            FlowField::new(&grid, [query.goal], FlowSettings::default()).map(|mut field| {
                field.update(&grid);
                field
            })
        };
        let (field, reached) = (ours(&queries[0])?, theirs(&queries[0]));
        for cell in grid.cells().filter(|&cell| cell != queries[0].goal.into()) {
            let cost = reached
                .get(&pack(cell.into()))
                .map_or(-1.0, |&(_, cost)| f64::from(cost) / f64::from(STRAIGHT));
            race.check(name, field.cost(cell).unwrap_or(-1.0), cost, 1e-5)?;
        }
        race.record(name, time(&queries, ours), time(&queries, theirs));
    }
    Ok(race)
}

/// Races `ours` against the peer's A* on about 100 of a map's queries, and gives our time.
fn race_on_map(
    race: &mut Race,
    case: &GridCase,
    mut ours: impl FnMut(&Scenario) -> Option<f64>,
) -> Result<f64> {
    let (peer, queries) = (PeerGrid::new(&case.grid), benches::by_stride(&case.queries, 100));
    for query in &queries {
        race.check(
            case.name,
            ours(query).unwrap_or(-1.0),
            peer.length(query).unwrap_or(-1.0),
            1e-5,
        )?;
    }
    let ours_ns = time(&queries, |query| ours(query));
    race.record(case.name, ours_ns, time(&queries, |query| peer.length(query)));
    Ok(ours_ns)
}
