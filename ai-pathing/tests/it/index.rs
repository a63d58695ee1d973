//! The grid index, its cache, and the request queue.

use ai_pathing::grid::{Index, IndexBuilder, Search, Settings};
use ai_pathing::{Grid, Queue, Technique};
use proptest::prelude::*;

use crate::oracle::{any_maps, assert_close, drawn};
use crate::reloaded;

proptest! {
    #![proptest_config(crate::seeded(250))]

    #[test]
    fn an_index_equals_dijkstra(map in any_maps(), start: u32, goals: [u32; 32]) {
        let grid = map.grid();
        let start = map.pick(start);
        let mut search = Search::new();
        let index = Index::new(&grid).unwrap();
        let truth = map.dijkstra(start, 1, &|_| 0.0);
        for goal in goals.map(|goal| map.pick(goal)) {
            let path = index.find_path(&grid, start, goal, &mut search).found();
            assert_close(path.map_or(-1.0, |path| path.cost), truth.get(&goal).copied().unwrap_or(-1.0));
            assert!(path.is_none_or(|path| map.walk(path, start, 1, &|_| 0.0) == goal));
            assert_eq!(search.explain().unwrap().expanded, 0);
        }
    }

    #[test]
    fn a_queue_keeps_to_its_budget_and_answers_as_a_search_does(map in any_maps(), requests: [(u32, u32); 8], slice in 1..200u32) {
        let grid = map.grid();
        let mut queue = Queue::<Grid>::new();
        let mut answered = vec![];
        let requests = requests.map(|(start, goal)| (map.pick(start), map.pick(goal)));
        for agent in 0..8 {
            queue.request(agent, [0, 0], [0, 0], Settings::default());
        }
        for agent in (0..8).rev() {
            queue.request(agent, requests[agent as usize].0, requests[agent as usize].1, Settings::default());
        }
        queue.cancel(3);
        while (0..8).any(|agent| queue.is_waiting(agent)) {
            queue.work(&grid, &mut { slice });
            queue = reloaded(&queue);
            assert!(queue.finished().count() <= slice as usize);
            for (agent, outcome) in queue.finished() {
                let (start, goal) = requests[agent as usize];
                assert_eq!(outcome, grid.find_path(start, goal, &mut Search::new()));
                answered.push(agent);
            }
        }
        // A short request may overtake a long one.
        answered.sort_unstable();
        assert_eq!(answered, [0, 1, 2, 4, 5, 6, 7]);
    }
}

#[test]
fn an_index_built_in_slices_equals_a_whole_one() {
    let plain = Grid::from_fn(30, 30, |x, y| (x * x + 3 * y) % 7 > 0).unwrap();
    let muddy = Grid::from_costs(12, 12, |x, y| (x != y).then_some(1.0 + (x % 3) as f32)).unwrap();
    for grid in [plain, muddy] {
        let mut builder = IndexBuilder::new(&grid).unwrap();
        let mut slices = std::iter::repeat_with(|| builder.build_within(&mut 20).unwrap());
        assert!(slices.by_ref().take(50).all(|index| index.is_none()));
        let index = slices.flatten().next().unwrap();
        assert_eq!(index.to_bytes(), Index::new(&grid).unwrap().to_bytes());
    }
}

#[test]
fn an_index_is_ignored_once_its_grid_is_edited() {
    let mut grid = drawn(&[".....", ".###.", "....."]);
    let mut search = Search::new();
    let index = Index::new(&grid).unwrap();
    for (open, cost, technique) in
        [(false, 8.0, Technique::JumpPoints), (true, 4.0, Technique::Index)]
    {
        grid.set_open([0, 1], open).unwrap();
        assert_eq!(index.find_path(&grid, [1, 0], [1, 2], &mut search).found().unwrap().cost, cost);
        assert_eq!(search.explain().unwrap().technique, technique);
    }
}

#[test]
fn a_version_1_cache_opens_and_any_other_is_refused() {
    let grid = drawn(&[".....", ".###.", "....."]);
    let cache = include_bytes!("../fixtures/index-v1.save");
    let index = Index::from_bytes(cache, &grid).unwrap();
    let mut search = Search::new();
    let mut work = || {
        assert_eq!(index.find_path(&grid, [2, 0], [2, 2], &mut search).found().unwrap().cost, 6.0)
    };
    work();
    assert_eq!(allocation_counter::measure(work).count_total, 0);

    let error = |bytes: &[u8], grid: &Grid| Index::from_bytes(bytes, grid).unwrap_err().to_string();
    assert!(error(cache, &drawn(&[".....", ".##..", "....."])).contains("another map"));
    for at in 0..cache.len() {
        let mut damaged = cache.to_vec();
        damaged[at] ^= 3;
        assert_eq!(error(&damaged, &grid).contains("version"), (16..20).contains(&at));
        assert!(!error(&cache[..at], &grid).is_empty());
    }
}
