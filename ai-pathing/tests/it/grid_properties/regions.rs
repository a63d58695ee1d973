//! Regions against a flood fill, on maps of many tiles, and the watcher against a comparison.

use ai_pathing::grid::{Moves, Search, Settings, Watcher};
use ai_pathing::{Cell, Grid, Link};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::oracle::{Map, all_maps, linked};
use crate::reloaded;

/// Noise near the density at which it falls apart, on maps that span up to three sizes of tile.
fn tiled_maps() -> impl Strategy<Value = Map> {
    let sizes = prop_oneof![(120..135, 60..70), (250..330, 2..9), (2..9, 250..330)];
    (sizes, any::<bool>()).prop_flat_map(|((width, height), squeezing)| {
        let moves = if squeezing { Moves::EightSqueezing } else { Moves::Eight };
        let cell = proptest::option::weighted(if squeezing { 0.5 } else { 0.7 }, Just(1.0));
        let cells = vec(cell, (width * height) as usize);
        cells.prop_map(move |cells| Map { width, height, moves, cells, links: vec![] })
    })
}

fn agree_with_a_flood(map: &Map, grid: &Grid, start: [i32; 2]) {
    let onward = map.dijkstra(start, 1, &|_| 0.0);
    let back = map.reversed().dijkstra(start, 1, &|_| 0.0);
    for cell in grid.cells().map(<[i32; 2]>::from) {
        let leads = onward.contains_key(&cell);
        if !grid.regions_are_fresh() {
            assert_ne!(grid.reaches(start, cell), Some(!leads));
            continue;
        }
        assert_eq!(grid.reaches(start, cell), Some(leads));
        let same = grid.region(cell).is_some() && grid.region(cell) == grid.region(start);
        assert_eq!(same, leads && back.contains_key(&cell));
    }
}

proptest! {
    #![proptest_config(crate::seeded(200))]

    #[test]
    fn regions_equal_reachability(map in all_maps(), start: u32) {
        agree_with_a_flood(&map, &map.grid(), map.pick(start));
    }

    #[test]
    fn a_watcher_reports_each_changed_block_once(
        mut map in all_maps(), edits in vec((any::<u32>(), any::<bool>()), 0..9), taken in 0..4usize,
    ) {
        let mut grid = map.grid();
        let before = grid.clone();
        let mut watcher = Watcher::new(&grid);
        for (cell, wall) in edits {
            if wall {
                map.toggle(&mut grid, map.pick(cell));
            } else if grid.is_open(map.pick(cell)) {
                grid.set_cost(map.pick(cell), 77.0).unwrap();
            }
        }
        let mut areas: Vec<_> = watcher.changes(&grid).take(taken).collect();
        watcher = reloaded(&watcher);
        areas.extend(watcher.changes(&grid));
        let differs = |cell: &Cell| grid.cost(*cell) != before.cost(*cell);
        for cell in grid.cells().filter(differs) {
            assert_eq!(areas.iter().filter(|area| area.contains(cell)).count(), 1);
        }
        assert!(areas.iter().all(|area| area.cells().any(|cell| differs(&cell))));
        assert!(watcher.is_current(&grid));
        assert_eq!(watcher.changes(&before).count(), areas.len());
    }
}

proptest! {
    #![proptest_config(crate::seeded(40))]

    #[test]
    fn regions_that_are_edited_sliced_and_saved_equal_new_ones(
        mut map in prop_oneof![tiled_maps(), linked(tiled_maps())], edits: [[u32; 3]; 3],
        slice in 1..200u32, start: u32, goal: u32,
    ) {
        let mut grid = map.grid();
        for edits in edits {
            for edit in edits {
                map.toggle(&mut grid, map.pick(edit));
            }
            let mut saved = reloaded(&grid);
            let mut left = [slice; 2];
            assert_eq!(grid.refresh_regions_within(&mut left[0]), saved.refresh_regions_within(&mut left[1]));
            assert_eq!(left[0], left[1]);
        }
        let start = map.pick(start);
        agree_with_a_flood(&map, &grid, start);
        while !grid.refresh_regions_within(&mut { slice }) {}
        agree_with_a_flood(&map, &grid, start);
        let fresh = map.grid();
        assert!(grid.cells().all(|cell| grid.region(cell) == fresh.region(cell)));

        let goal = Cell::from(map.pick(goal));
        let gap = |cell: Cell| (cell - goal).dot(&(cell - goal));
        let reachable = map.dijkstra(start, 1, &|_| 0.0).into_keys();
        let settings = Settings { or_nearest: true, ..Settings::default() };
        let mut search = Search::new();
        let path = grid.find_path_with(start, goal, settings, &mut search).path();
        let end = path.map(|path| gap(*path.points.last().unwrap()));
        assert_eq!(end, reachable.map(|cell| gap(cell.into())).min());
    }
}

#[test]
fn an_opened_enclosure_is_detected_despite_a_distant_edit_every_tick() {
    let pen = |x: usize, y: usize| x.abs_diff(700).max(y.abs_diff(700)) == 2;
    let mut grid = Grid::from_fn(800, 800, |x, y| !pen(x, y)).unwrap();
    for tick in 0..20 {
        grid.set_open([3, 3], tick % 2 == 1).unwrap();
        grid.set_open([702, 700], tick >= 10).unwrap();
        assert!(grid.refresh_regions_within(&mut 1_000));
        assert_eq!(grid.reaches([700, 700], [50, 50]), Some(tick >= 10));
    }
}

#[test]
fn a_long_chain_of_one_way_links_leads_one_way_until_it_is_closed() {
    let mut grid = Grid::from_fn(400, 1, |x, _| x % 2 == 0).unwrap();
    for x in (0..398).step_by(2) {
        grid.add_link(Link::one_way([x, 0], [x + 2, 0], 1.0)).unwrap();
    }
    grid.refresh_regions();
    assert_eq!(grid.reaches([0, 0], [398, 0]), Some(true));
    assert_eq!(grid.reaches([398, 0], [0, 0]), Some(false));
    grid.add_link(Link::one_way([398, 0], [0, 0], 1.0)).unwrap();
    grid.refresh_regions();
    assert_eq!(grid.region([398, 0]), grid.region([0, 0]));
}
