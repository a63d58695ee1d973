//! Small grids whose answers can be seen by eye.

mod links;

use ai_pathing::grid::{Moves, Search, Settings};
use ai_pathing::{Cell, Error, Grid, Outcome, Technique};

use crate::oracle::{assert_close, drawn};

fn cost(grid: &Grid, start: [i32; 2], goal: [i32; 2]) -> Option<f64> {
    grid.find_path(start, goal, &mut Search::new()).found().map(|path| path.cost)
}

#[test]
fn corners_are_not_cut_unless_the_rule_says_so() {
    let grid = drawn(&[".#", "#."]);
    assert_eq!(grid.find_path([0, 0], [1, 1], &mut Search::new()), Outcome::Unreachable);
    assert_eq!(cost(&grid.clone().with_moves(Moves::EightCutting), [0, 0], [1, 1]), None);
    assert!(cost(&grid.with_moves(Moves::EightSqueezing), [0, 0], [1, 1]).is_some());
}

#[test]
fn a_path_avoids_an_expensive_or_blocked_centre() {
    let mut grid = Grid::new(3, 3).unwrap();
    let mut search = Search::new();
    grid.set_cost([1, 1], 100.0).unwrap();
    let path = grid.find_path([0, 1], [2, 1], &mut search).found().unwrap();
    assert!(path.cells().all(|cell| cell != Cell::new(1, 1)));
    assert_close(path.cost, 8f64.sqrt());
    assert_eq!(
        cost(&drawn(&["...", ".#.", "..."]).with_moves(Moves::Four), [0, 1], [2, 1]),
        Some(4.0)
    );
}

#[test]
fn jumps_survive_a_cost_but_not_another_move_rule() {
    let mut grid = drawn(&["...", ".#.", "..."]);
    let mut search = Search::new();
    let mut technique = |grid: &Grid| {
        assert!(grid.find_path([0, 1], [2, 1], &mut search).found().is_some());
        search.explain().unwrap().technique
    };
    assert_eq!(technique(&grid), Technique::JumpPoints);
    grid.set_cost([0, 0], 3.0).unwrap();
    assert_eq!(technique(&grid), Technique::JumpPoints);
    assert_eq!(technique(&grid.with_moves(Moves::EightCutting)), Technique::AStar);
}

#[test]
fn a_click_on_a_lone_wall_does_not_send_the_unit_round_it() {
    let mut grid = Grid::from_fn(5, 5, |x, y| (x, y) != (2, 2)).unwrap();
    let settings = Settings { or_nearest: true, ..Settings::default() };
    let mut search = Search::new();
    for _fresh_and_stale in 0..2 {
        for (start, end) in [([2, 3], [2, 3]), ([4, 2], [3, 2]), ([2, 0], [2, 1]), ([0, 2], [1, 2])]
        {
            let path = grid.find_path_with(start, [2, 2], settings, &mut search).path().unwrap();
            assert_eq!(path.points.last(), Some(&end.into()));
        }
        grid.set_open([4, 4], false).unwrap();
    }
}

#[test]
fn the_last_partial_word_of_a_row_is_reached() {
    for width in (55..70).chain(120..132) {
        let wall = |x, y| y == 1 && x < width - 1;
        let across = Grid::from_fn(width, 3, |x, y| !wall(x, y)).unwrap();
        let down = Grid::from_fn(3, width, |x, y| !wall(y, x)).unwrap();
        assert_eq!(cost(&across, [0, 0], [0, 2]), Some(2.0 * width as f64));
        assert_eq!(cost(&down, [0, 0], [2, 0]), Some(2.0 * width as f64));
        assert_eq!(cost(&across, [0, 0], [width as i32 - 1, 1]), Some(width as f64));
    }
}

#[test]
fn each_bad_end_has_its_own_outcome() {
    let grid = drawn(&[".#"]);
    let search = &mut Search::new();
    let same = grid.find_path([0, 0], [0, 0], search);
    assert!(
        matches!(same, Outcome::AlreadyThere(path) if path.cost == 0.0 && path.points.len() == 1)
    );
    assert_eq!(grid.find_path([1, 0], [0, 0], search), Outcome::StartBlocked);
    assert_eq!(grid.find_path([0, 0], [1, 0], search), Outcome::GoalBlocked);
    assert_eq!(grid.find_path([i32::MIN, 0], [0, 0], search), Outcome::StartOutside);
    assert_eq!(grid.find_path([0, 0], [0, i32::MAX], search), Outcome::GoalOutside);
    let nearest = Settings { or_nearest: true, ..Settings::default() };
    let far = grid.find_path_with([0, 0], [i32::MIN, i32::MAX], nearest, search);
    assert!(matches!(far, Outcome::Partial(_)));
}

#[test]
fn regions_answer_with_no_search_and_the_search_answers_when_they_are_stale() {
    let mut grid = drawn(&["..#..", "..#.."]);
    let mut search = Search::new();
    let mut expansions = |grid: &Grid| {
        assert_eq!(grid.find_path([0, 0], [4, 0], &mut search), Outcome::Unreachable);
        search.explain().unwrap().expanded
    };
    assert_eq!(expansions(&grid), 0);
    grid.set_open([1, 1], false).unwrap();
    assert!(expansions(&grid) > 0);
    grid.refresh_regions();
    assert_eq!(expansions(&grid), 0);
    grid.set_open([2, 0], true).unwrap();
    assert_eq!(cost(&grid, [0, 0], [4, 0]), Some(4.0));
}

#[test]
fn bad_data_is_refused_by_name() {
    assert_eq!(Grid::new(0, 3).unwrap_err(), Error::GridSize(0, 3));
    assert!(Grid::new(usize::MAX, usize::MAX).is_err());
    assert!(Grid::from_slice(2, 2, &[true; 3]).is_err());
    let mut grid = Grid::new(3, 1).unwrap();
    assert_eq!(grid.set_open([3, 0], false), Err(Error::OffMap(3, 0)));
    for bad in [f32::NAN, -1.0, 0.0, f32::INFINITY] {
        assert!(grid.set_cost([1, 0], bad).unwrap_err().to_string().contains("(1, 0)"));
        assert!(
            grid.clone().placed([0.0, 0.0], bad).unwrap_err().to_string().contains("cell_size")
        );
    }
    for bad in [f32::NAN, -1.0] {
        let mut search = Search::new();
        search.begin([0, 0], [2, 0], Settings::default());
        assert_eq!(
            search.run_with_costs(&grid, &mut 9, |_| bad),
            Outcome::BadCost(Cell::new(1, 0))
        );
    }
}

#[test]
fn cells_and_world_points_convert() {
    let grid = Grid::new(4, 4).unwrap().placed([-10.0, 20.0], 2.5).unwrap();
    assert_eq!(grid.centre([1, 0]), [-6.25, 21.25].into());
    assert!(grid.cells().all(|cell| grid.cell_at(grid.centre(cell)) == cell));
    assert_eq!(grid.cell_at([-10.1, 20.0]), Cell::new(-1, 0));
    assert!(!grid.contains(grid.cell_at([f32::NAN, 21.0])));
    assert!(!grid.contains(grid.cell_at([f32::NEG_INFINITY, 21.0])));
}

#[test]
fn many_blocked_goals_give_a_partial_path_without_searching_the_whole_map() {
    let mut grid = Grid::from_fn(200, 200, |x, y| x != 100 || y >= 40).unwrap();
    let goals = (0..30).map(|y| [100, y]);
    let mut search = Search::new();
    for is_stale in [false, true] {
        grid.set_open([199, 199], !is_stale).unwrap();
        search.begin_any(
            [90, 7],
            goals.clone(),
            Settings { or_nearest: true, ..Settings::default() },
        );
        let Outcome::Partial(path) = search.run(&grid, &mut 1_000) else { panic!("not finished") };
        assert_eq!(path.points, [[90, 7].into(), [99, 7].into()]);
    }
}
