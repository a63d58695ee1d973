//! Searches that are sliced, saved between slices, and overtaken by edits.

use ai_pathing::grid::{Method, Search, Settings};
use ai_pathing::{Cell, Grid, Outcome, unlimited};
use proptest::prelude::*;

use crate::oracle::{all_maps, assert_close};
use crate::reloaded;

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn a_sliced_and_saved_search_equals_a_whole_one(
        mut map in all_maps(), start: u32, goal: u32, slice in 1..40u32, or_nearest: bool, stale: bool,
    ) {
        let mut grid = map.grid();
        let start = map.pick(start);
        let goal = map.pick(goal);
        if stale {
            map.toggle(&mut grid, [0, 0]);
        }
        let settings = Settings { or_nearest, ..Settings::default() };
        let mut whole = Search::new();
        let mut sliced = Search::new();
        let copy = reloaded(&grid);
        whole.begin(start, goal, settings);
        sliced.begin(start, goal, settings);
        let mut left = u32::MAX;
        let mut spent = 0;
        let expected = whole.run(&grid, &mut left);
        loop {
            sliced = if slice % 2 == 0 { reloaded(&sliced) } else { sliced.clone() };
            let mut budget = slice;
            let outcome = sliced.run(&copy, &mut budget);
            spent += slice - budget;
            if outcome.is_final() {
                break;
            }
            map.walk(outcome.path().unwrap(), start, 1, &|_| 0.0);
        }
        assert_eq!(reloaded(&sliced).run(&copy, &mut 0), expected);
        assert_eq!(spent, u32::MAX - left);
    }

    #[test]
    fn a_search_interleaved_with_edits_is_valid_and_complete(
        mut map in all_maps(), start: u32, goal: u32, edits: [[u32; 6]; 12], or_nearest: bool,
        size in 1..3, slice in prop_oneof![Just(4), 1..200u32], refresh: bool,
    ) {
        let mut grid = map.grid();
        let start = map.pick(start);
        let goal = map.pick(goal);
        let mut search = Search::new();
        search.begin(start, goal, Settings { or_nearest, size: size as u8, ..Settings::default() });
        for edits in edits {
            let mut saved = reloaded(&search);
            let outcome = search.run(&grid, &mut { slice });
            assert_eq!(outcome, saved.run(&grid, &mut { slice }));
            if let Some(path) = outcome.path() {
                map.walk(path, start, size, &|_| 0.0);
            }
            for edit in edits {
                map.toggle(&mut grid, map.pick(edit));
            }
            if refresh {
                grid.refresh_regions();
            }
        }
        let path = search.run(&grid, &mut unlimited()).found();
        let end = path.map(|path| map.walk(path, start, size, &|_| 0.0));
        assert_eq!(end, map.dijkstra(start, size, &|_| 0.0).contains_key(&goal).then_some(goal));
    }

}

/// Striped mud, with an enclosure at (80, 80) whose walls are three cells from its middle. Its door
/// is one cell wide.
fn muddy_pen() -> Grid {
    let ground = |x: usize, y: usize| {
        let open = x.abs_diff(80).max(y.abs_diff(80)) != 3 || (x, y) == (80, 77);
        open.then_some(1.0 + ((x + 2 * y) % 3) as f32)
    };
    Grid::from_costs(100, 100, ground).unwrap()
}

/// The budget that a query takes in slices of 200, with `edit` called between them, and its end.
fn spent(
    goal: [i32; 2],
    settings: Settings,
    mut edit: impl FnMut(&mut Grid, u32),
) -> (u32, Option<Cell>) {
    let mut grid = muddy_pen();
    // Shutting the door leaves the regions stale, so that only a search can tell.
    grid.set_open([80, 77], settings.size > 1).unwrap();
    let mut search = Search::new();
    search.begin([5, 5], goal, settings);
    for slice in 1..1000 {
        let outcome = search.run(&grid, &mut 200);
        if outcome.is_final() {
            return (slice * 200, outcome.path().and_then(|path| path.points.last().copied()));
        }
        edit(&mut grid, slice);
    }
    panic!("starved");
}

#[test]
fn far_edits_between_all_slices_restart_no_search() {
    for case in 0..32 {
        let [or_nearest, wide, refresh, astar, penned] =
            [1, 2, 4, 8, 16].map(|bit| case & bit != 0);
        let method = if astar { Method::AStar } else { Method::Fastest };
        let settings = Settings { or_nearest, size: 1 + u8::from(wide), method };
        let goal = if penned { [80, 80] } else { [95, 70] };
        let (quiet, expected) = spent(goal, settings, |_, _| {});
        let (busy, end) = spent(goal, settings, |grid, slice| {
            grid.set_open([2, 97], slice % 2 == 0).unwrap();
            if refresh {
                grid.refresh_regions();
            }
        });
        assert_eq!(end, expected, "case {case}");
        assert!(busy <= quiet + 200, "case {case}: {busy} against {quiet}");
    }
}

#[test]
fn a_door_that_opens_behind_the_search_is_found() {
    let settings = Settings { size: 2, ..Settings::default() };
    let (quiet, end) = spent([80, 80], settings, |_, _| {});
    assert_eq!(end, None);
    let (busy, end) = spent([80, 80], settings, |grid, slice| {
        for y in [80, 81] {
            grid.set_open([77, y], slice + 1 >= quiet / 200).unwrap();
        }
    });
    assert_eq!(end, Some(Cell::new(80, 80)));
    assert!(busy <= quiet + 200);
}

#[test]
fn a_cost_raised_in_the_searched_area_is_avoided() {
    let mut grid = Grid::from_fn(60, 9, |x, y| (x, y) != (55, 4)).unwrap();
    let mut search = Search::new();
    search.begin([0, 4], [59, 4], Settings { method: Method::AStar, ..Settings::default() });
    assert!(!search.run(&grid, &mut 30).is_final());
    for y in 1..8 {
        grid.set_cost([10, y], 1000.0).unwrap();
    }
    let cost = search.run(&grid, &mut 9999).found().unwrap().cost;
    assert_close(cost, grid.find_path([0, 4], [59, 4], &mut search).found().unwrap().cost);
}

#[test]
fn a_clone_copies_no_scratch_space() {
    let grid = muddy_pen();
    let mut search = Search::new();
    assert!(matches!(grid.find_path([0, 0], [99, 99], &mut search), Outcome::Found(_)));
    let finished = allocation_counter::measure(|| drop(search.clone())).bytes_total;
    search.begin([0, 0], [99, 99], Settings::default());
    assert!(!search.run(&grid, &mut 10).is_final());
    let under_way = allocation_counter::measure(|| drop(search.clone())).bytes_total;
    assert!(finished.max(under_way) < 8_000, "{finished} and {under_way} bytes");
}
