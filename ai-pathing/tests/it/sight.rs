//! Line of sight, smoothing and rays, against geometry done another way.

use ai_pathing::grid::{Moves, Search};
use ai_pathing::{Cell, Grid};
use proptest::prelude::*;

use crate::oracle::{any_maps, drawn, plain_maps};

/// Whether the segment between two centres touches a cell's square, by separating axes.
fn touches(a: Cell, b: Cell, cell: Cell) -> bool {
    let (line, to_cell) = (b - a, cell - a);
    a.inf(&b) <= cell && cell <= a.sup(&b) && 2 * line.perp(&to_cell).abs() <= line.abs().sum()
}

fn length(points: &[Cell]) -> f64 {
    points.windows(2).map(|leg| (leg[1] - leg[0]).cast::<f64>().norm()).sum()
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn sight_is_symmetric_and_touches_no_wall(map in any_maps(), pairs: [(u32, u32); 16]) {
        let grid = map.grid();
        for (a, b) in pairs.map(|(a, b)| (Cell::from(map.pick(a)), Cell::from(map.pick(b)))) {
            assert_eq!(grid.line_of_sight(a, b), grid.line_of_sight(b, a));
            if map.moves == Moves::Eight {
                let clear = grid.cells().all(|cell| grid.is_open(cell) || !touches(a, b, cell));
                assert_eq!(grid.line_of_sight(a, b), clear);
            }
        }
    }

    #[test]
    fn a_smoothed_path_holds_and_is_no_longer(map in any_maps(), start: u32, goal: u32) {
        let (grid, mut search, mut smooth) = (map.grid(), Search::new(), Vec::new());
        if let Some(path) = grid.find_path(map.pick(start), map.pick(goal), &mut search).found() {
            grid.smooth(path.points, &mut smooth);
            assert!(grid.path_holds(path.points) && grid.path_holds(&smooth));
            assert_eq!((smooth.first(), smooth.last()), (path.points.first(), path.points.last()));
            assert!(length(&smooth) <= length(path.points) + 1e-9);
        }
    }

    #[test]
    fn a_ray_stops_at_the_first_wall(map in plain_maps(), from: u32, dx in -9f32..9.0, dy in -9f32..9.0) {
        let grid = map.grid().placed([-3.0, 7.0], 0.5).unwrap();
        let from = grid.centre(map.pick(from));
        let along = |t: f32| [from.x + dx * t, from.y + dy * t];
        let hit = grid.raycast(from, along(1.0));
        let clear = hit.map_or(1.0, |hit| hit.fraction);
        if clear > 0.0 {
            assert!((0..200).all(|i| grid.is_open(grid.cell_at(along(clear * i as f32 / 200.0)))));
        }
        if let Some(hit) = hit {
            assert!(!grid.is_open(grid.cell_at(hit.point - hit.normal * 1e-3)));
        }
    }
}

#[test]
fn smoothing_straightens_open_ground_but_keeps_out_of_a_swamp() {
    let (mut grid, mut search, mut smooth) = (Grid::new(9, 5).unwrap(), Search::new(), Vec::new());
    grid.smooth(grid.find_path([0, 0], [8, 3], &mut search).found().unwrap().points, &mut smooth);
    assert_eq!(smooth.len(), 2);
    (0..4).for_each(|y| grid.set_cost([4, y], 50.0).unwrap());
    grid.smooth(grid.find_path([0, 0], [8, 0], &mut search).found().unwrap().points, &mut smooth);
    assert!(smooth.contains(&Cell::new(4, 4)));
}

#[test]
fn an_edit_breaks_only_the_paths_that_it_touches() {
    let mut grid = drawn(&["....", "...."]);
    let path = [Cell::new(0, 0), Cell::new(3, 0)];
    grid.set_open([2, 1], false).unwrap();
    assert!(grid.path_holds(&path) && !grid.footprint(2).path_holds(&path));
    grid.set_open([2, 0], false).unwrap();
    assert!(!grid.path_holds(&path));
}

#[test]
fn wild_rays_end() {
    let grid = drawn(&["..", ".."]);
    for wild in [f32::NAN, f32::INFINITY, f32::MAX, -1e30] {
        assert!(grid.raycast([0.5, 0.5], [wild, wild]).is_some());
        assert!(grid.raycast([wild, 0.5], [0.5, 0.5]).is_some());
    }
}
