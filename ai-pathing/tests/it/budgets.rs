//! Searches that are sliced, saved between slices, and overtaken by edits.

use ai_pathing::grid::{Search, Settings};
use proptest::prelude::*;

use crate::oracle::any_maps;
use crate::reloaded;

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn a_sliced_and_saved_search_equals_a_whole_one(
        mut map in any_maps(), start: u32, goal: u32, slice in 1..40u32, or_nearest: bool, stale: bool,
    ) {
        let (mut grid, start, goal) = (map.grid(), map.pick(start), map.pick(goal));
        if stale {
            map.toggle(&mut grid, [0, 0]);
        }
        let settings = Settings { or_nearest, ..Settings::default() };
        let (mut whole, mut sliced, copy) = (Search::new(), Search::new(), reloaded(&grid));
        whole.begin(start, goal, settings);
        sliced.begin(start, goal, settings);
        let (mut left, mut spent) = (u32::MAX, 0);
        let expected = whole.run(&grid, &mut left);
        loop {
            sliced = reloaded(&sliced);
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
    fn a_search_overtaken_by_edits_never_crosses_a_wall(
        mut map in any_maps(), start: u32, goal: u32, edits: [[u32; 6]; 12], or_nearest: bool,
    ) {
        let (mut grid, start, goal) = (map.grid(), map.pick(start), map.pick(goal));
        let mut search = Search::new();
        search.begin(start, goal, Settings { or_nearest, ..Settings::default() });
        for edits in edits {
            if let Some(path) = search.run(&grid, &mut 4).path() {
                map.walk(path, start, 1, &|_| 0.0);
            }
            edits.into_iter().for_each(|edit| map.toggle(&mut grid, map.pick(edit)));
        }
        let path = search.run(&grid, &mut { u32::MAX }).found();
        let end = path.map(|path| map.walk(path, start, 1, &|_| 0.0));
        assert_eq!(end, map.dijkstra(start, 1, &|_| 0.0).contains_key(&goal).then_some(goal));
    }

    #[test]
    fn a_sliced_and_saved_refresh_equals_a_whole_one(mut map in any_maps(), slice in 1..9u32) {
        let mut grid = map.grid();
        map.toggle(&mut grid, [0, 0]);
        while !grid.refresh_regions_within(&mut { slice }) {
            grid = reloaded(&grid);
        }
        let fresh = map.grid();
        assert!(grid.cells().all(|cell| grid.region(cell) == fresh.region(cell)));
    }
}
