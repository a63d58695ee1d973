//! Hierarchical search against Dijkstra, and repaired hierarchies against new ones.

use ai_pathing::grid::{Hierarchy, Moves, Search, Settings};
use ai_pathing::{Cell, Grid, Outcome, Technique, unlimited};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::oracle::{Map, Xy, any_maps, linked, terrain_maps};
use crate::reloaded;

/// Strips of noise several clusters long, and patches of terrain.
fn maps() -> impl Strategy<Value = Map> {
    let rules = vec![Moves::Four, Moves::Eight, Moves::EightCutting, Moves::EightSqueezing];
    let sizes = prop_oneof![(90..130, 31..37), (31..37, 90..130)];
    let noise = (sizes, 0.6..0.99, proptest::sample::select(rules));
    let noise = noise.prop_flat_map(|((width, height), open, moves)| {
        let cost = prop_oneof![30 => Just(1.0), 1 => Just(0.001), 1 => Just(1e6)];
        let cells = vec(proptest::option::weighted(open, cost), (width * height) as usize);
        cells.prop_map(move |cells| Map { width, height, moves, cells, links: vec![] })
    });
    let maps = || prop_oneof![1 => any_maps(), 3 => noise.clone(), 3 => terrain_maps(120)];
    prop_oneof![maps(), linked(maps())]
}

fn built(grid: &Grid, size: i32) -> Hierarchy {
    let mut hierarchy = Hierarchy::new(grid, size as u8);
    hierarchy.update(grid);
    hierarchy
}

fn sizes() -> impl Strategy<Value = i32> {
    prop_oneof![2 => Just(1), 1 => 2..4]
}

proptest! {
    #![proptest_config(crate::seeded(80))]

    #[test]
    fn a_hierarchy_reaches_the_goal_or_the_nearest_cell(
        map in maps(), size in sizes(), start: u32, goals: [u32; 16], or_nearest: bool,
    ) {
        let grid = map.grid();
        let hierarchy = built(&grid, size);
        let start = map.pick(start);
        let truth = map.dijkstra(start, size, &|_| 0.0);
        let settings = Settings { or_nearest, size: size as u8, ..Settings::default() };
        let mut search = Search::new();
        for goal in goals.map(|goal| map.pick(goal)) {
            let gap = |cell: &Xy| (cell[0] - goal[0]).pow(2) + (cell[1] - goal[1]).pow(2);
            let path = hierarchy.find_path_with(&grid, start, goal, settings, &mut search).path();
            let end = path.map(|path| map.walk(path, start, size, &|_| 0.0));
            let least = truth.keys().map(gap).min().filter(|&gap| gap == 0 || or_nearest);
            assert_eq!(end.as_ref().map(gap), least, "{start:?} to {goal:?}");
        }
        let goals = goals.map(|goal| map.pick(goal));
        search.begin_any(start, goals, settings);
        let path = search.run_with_hierarchy(&grid, &hierarchy, &mut unlimited()).found();
        let end = path.map(|path| map.walk(path, start, size, &|_| 0.0));
        assert_eq!(end.is_some(), goals.iter().any(|goal| truth.contains_key(goal)));
    }

    #[test]
    fn a_repaired_hierarchy_equals_a_new_one_and_leaves_its_clones_alone(
        mut map in maps(), size in sizes(), edits: [[u32; 8]; 4], slice in 0..3000u32, trips: [[u32; 2]; 8],
    ) {
        let mut grid = map.grid();
        let mut hierarchy = built(&grid, size);
        let before = (grid.clone(), hierarchy.clone());
        for edits in edits {
            for edit in edits {
                map.toggle(&mut grid, map.pick(edit));
            }
            let link = grid.links().nth(edits[0] as usize % 4);
            if let Some((id, _)) = link {
                _ = grid.remove_link(id);
            }
            hierarchy.update_within(&grid, &mut { slice });
        }
        hierarchy.update(&grid);
        let mut searches = [Search::new(), Search::new()];
        for (grid, hierarchy) in [(grid, hierarchy), before] {
            let new = built(&grid, size);
            assert!(hierarchy.is_for(&grid) && hierarchy.portals().eq(new.portals()));
            for [start, goal] in trips.map(|trip| trip.map(|end| map.pick(end))) {
                let [one, other] = &mut searches;
                assert_eq!(hierarchy.find_path(&grid, start, goal, one), new.find_path(&grid, start, goal, other));
            }
        }
    }

    #[test]
    fn a_hierarchical_search_survives_slices_saves_and_edits(
        mut map in maps(), size in sizes(), start: u32, goal: u32, slice in 1..12u32,
        edits in vec(vec(any::<u32>(), 0..12), 0..10), or_nearest: bool,
    ) {
        let mut grid = map.grid();
        let mut hierarchy = built(&grid, size);
        let [start, goal] = [start, goal].map(|end| map.pick(end));
        let mut search = Search::new();
        search.begin(start, goal, Settings { or_nearest, size: size as u8, ..Settings::default() });
        for edits in edits {
            let mut saved = reloaded(&search);
            let outcome = search.run_with_hierarchy(&grid, &hierarchy, &mut { slice });
            assert_eq!(outcome, saved.run_with_hierarchy(&grid, &hierarchy, &mut { slice }));
            if let Some(path) = outcome.path() {
                map.walk(path, start, size, &|_| 0.0);
            }
            for &edit in edits.iter() {
                map.toggle(&mut grid, map.pick(edit));
            }
            // Now and then the hierarchy is left stale.
            if edits.len() % 5 != 1 {
                hierarchy.update(&grid);
            }
        }
        let path = search.run_with_hierarchy(&grid, &hierarchy, &mut unlimited()).found();
        let end = path.map(|path| map.walk(path, start, size, &|_| 0.0));
        assert_eq!(end, map.dijkstra(start, size, &|_| 0.0).contains_key(&goal).then_some(goal));
    }
}

/// Round patches of mud and rock, and two roads.
fn countryside() -> Grid {
    let ground = |x: usize, y: usize| {
        let kind = (x / 23 * 5 + y / 19 * 3 + x / 23 * (y / 19)) % 7;
        match (x % 23).abs_diff(11).pow(2) + (y % 19).abs_diff(9).pow(2) {
            _ if x == 77 || y == 141 => Some(0.5),
            64.. => Some(1.0),
            _ => (kind > 1).then_some(kind as f32),
        }
    };
    Grid::from_costs(200, 200, ground).unwrap()
}

#[test]
fn paths_cost_little_more_than_the_cheapest() {
    for moves in [Moves::Eight, Moves::Four] {
        let grid = countryside().with_moves(moves);
        let hierarchy = built(&grid, 1);
        let mut search = Search::new();
        let open = Vec::from_iter(grid.cells().step_by(499).filter(|&cell| grid.is_open(cell)));
        let mut ratios = Vec::new();
        for (&start, &goal) in open.iter().zip(open.iter().cycle().skip(29)) {
            let exact = grid.find_path(start, goal, &mut search).found().unwrap().cost;
            let cost = hierarchy.find_path(&grid, start, goal, &mut search).found().unwrap().cost;
            if search.explain().unwrap().technique == Technique::Hierarchy {
                ratios.push(cost / exact);
            }
        }
        let mean = ratios.iter().sum::<f64>() / ratios.len() as f64;
        assert!(ratios.len() > 40 && mean < 1.02 && ratios.iter().all(|&ratio| ratio < 1.1));
    }
}

#[test]
fn an_edit_is_repaired_locally_and_allocates_nothing_once_warm() {
    let mut grid = countryside();
    let mut hierarchy = Hierarchy::new(&grid, 1);
    let mut left = u32::MAX;
    hierarchy.update_within(&grid, &mut left);
    let mut search = Search::new();
    let mut work = || {
        for cost in [9.0, 1.0] {
            grid.set_cost([110, 110], cost).unwrap();
            assert!(hierarchy.update_within(&grid, &mut ((u32::MAX - left) / 15)));
            assert!(hierarchy.find_path(&grid, [0, 0], [199, 190], &mut search).found().is_some());
        }
    };
    work();
    assert_eq!(allocation_counter::measure(work).count_total, 0);
}

#[test]
fn a_wide_unit_learns_of_a_narrow_door_under_a_steady_stream_of_edits() {
    let mut grid = Grid::from_fn(300, 300, |x, y| x != 250 || y == 7).unwrap();
    let mut hierarchy = built(&grid, 2);
    let mut search = Search::new();
    search.begin([5, 5], [290, 150], Settings { size: 2, or_nearest: true, ..Settings::default() });
    for tick in 0..40 {
        if let Outcome::Partial(path) = search.run_with_hierarchy(&grid, &hierarchy, &mut 50) {
            return assert_eq!(path.points.last(), Some(&Cell::new(248, 150)));
        }
        grid.set_open([20, 280], tick % 2 == 1).unwrap();
        hierarchy.update(&grid);
    }
    panic!("starved");
}
