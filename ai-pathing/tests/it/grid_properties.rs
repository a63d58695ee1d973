//! Every kind of query agrees with a simple Dijkstra.

mod hierarchy;
mod regions;

use ai_pathing::Outcome;
use ai_pathing::grid::{Method, Search, Settings};
use ai_pathing::unlimited;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::oracle::{Map, Xy, all_maps, assert_close, plain_maps, terrain_maps};

fn agrees_with_dijkstra(map: &Map, grid: &ai_pathing::Grid, start: Xy, goals: &[u32]) {
    let truth = map.dijkstra(start, 1, &|_| 0.0);
    let mut search = Search::new();
    for goal in goals.iter().map(|&goal| map.pick(goal)) {
        for method in [Method::Fastest, Method::AStar] {
            let settings = Settings { method, ..Settings::default() };
            let path = grid.find_path_with(start, goal, settings, &mut search).found();
            assert_eq!(path.is_some(), truth.contains_key(&goal), "{start:?} to {goal:?}");
            if let Some(path) = path {
                assert_eq!(map.walk(path, start, 1, &|_| 0.0), goal);
                assert_close(path.cost, truth[&goal]);
            }
        }
    }
}

proptest! {
    #![proptest_config(crate::seeded(400))]

    #[test]
    fn jumps_equal_dijkstra(map in plain_maps(), start: u32, goals: [u32; 24]) {
        agrees_with_dijkstra(&map, &map.grid(), map.pick(start), &goals);
    }

    #[test]
    fn weighted_jumps_equal_dijkstra(map in terrain_maps(50), start: u32, goals: [u32; 16]) {
        let map = Map { moves: ai_pathing::grid::Moves::Eight, ..map };
        agrees_with_dijkstra(&map, &map.grid(), map.pick(start), &goals);
    }

    #[test]
    fn every_rule_and_cost_equals_dijkstra(map in all_maps(), start: u32, goals: [u32; 6]) {
        agrees_with_dijkstra(&map, &map.grid(), map.pick(start), &goals);
    }

    #[test]
    fn an_edited_grid_equals_a_fresh_one(
        mut map in all_maps(), edits in vec(any::<u32>(), 1..60), start: u32, goals: [u32; 8],
    ) {
        let mut grid = map.grid();
        for edit in edits {
            map.toggle(&mut grid, map.pick(edit));
        }
        assert!(!grid.regions_are_fresh());
        assert_eq!(grid.fingerprint(), map.grid().fingerprint());
        agrees_with_dijkstra(&map, &grid, map.pick(start), &goals);
    }

    #[test]
    fn a_partial_path_ends_at_the_cheapest_of_the_nearest_cells(
        mut map in all_maps(), start: u32, goal: u32, shift in -3..3i32, stale: bool, size in 1..3,
    ) {
        let mut grid = map.grid();
        if stale {
            map.toggle(&mut grid, [0, 0]);
        }
        let start = map.pick(start);
        let goal = map.pick(goal).map(|v| v + shift);
        let truth = map.dijkstra(start, size, &|_| 0.0);
        let gap = |c: &Xy| (c[0] - goal[0]).pow(2) + (c[1] - goal[1]).pow(2);
        let best = truth.iter().map(|(cell, cost)| (gap(cell), cost.to_bits())).min();
        let settings = Settings { or_nearest: true, size: size as u8, ..Settings::default() };
        let mut search = Search::new();
        let outcome = grid.find_path_with(start, goal, settings, &mut search);
        let end = outcome.path().map(|path| map.walk(path, start, size, &|_| 0.0));
        assert_eq!(end.as_ref().map(gap), best.map(|best| best.0));
        if let Some((end, (_, cost))) = end.zip(best) {
            assert_eq!(matches!(outcome, Outcome::Partial(_)), end != goal);
            assert_close(outcome.path().unwrap().cost, f64::from_bits(cost));
        }
    }

    #[test]
    fn wide_units_with_extra_costs_reach_the_cheapest_goal(
        map in all_maps(), start: u32, goals in vec(any::<u32>(), 1..30), size in 1..4,
        extras in vec(prop_oneof![8 => Just(0.0), 3 => 0f32..9.0, 1 => Just(f32::INFINITY)], 1..20),
    ) {
        let extra = |[x, y]: Xy| extras[(x * 7 + y * 3) as usize % extras.len()];
        let start = map.pick(start);
        let goals = Vec::from_iter(goals.iter().map(|&g| map.pick(g)));
        let truth = map.dijkstra(start, size, &extra);
        let best = goals.iter().filter_map(|goal| truth.get(goal)).copied().reduce(f64::min);
        let mut search = Search::new();
        search.begin_any(start, goals.clone(), Settings { size: size as u8, ..Settings::default() });
        let path = search.run_with_costs(&map.grid(), &mut unlimited(), |c| extra(c.into())).found();
        assert_eq!(path.is_some(), best.is_some());
        if let Some(path) = path {
            assert!(goals.contains(&map.walk(path, start, size, &extra)));
            assert_close(path.cost, best.unwrap());
        }
    }
}
