//! Line of sight, smoothing and rays, against geometry done another way.

use ai_pathing::grid::{Moves, Search};
use ai_pathing::nalgebra::Point2;
use ai_pathing::{Cell, Grid, OwnedPath, unlimited};
use proptest::prelude::*;

use crate::oracle::{all_maps, any_maps, drawn, plain_maps};

/// Whether the segment between two centres touches a cell's square, by separating axes.
fn touches(a: Cell, b: Cell, cell: Cell) -> bool {
    let line = b - a;
    let to_cell = cell - a;
    a.inf(&b) <= cell && cell <= a.sup(&b) && 2 * line.perp(&to_cell).abs() <= line.abs().sum()
}

/// 400 points, evenly spread along a line.
fn samples(from: Point2<f32>, to: Point2<f32>) -> impl Iterator<Item = Point2<f32>> {
    (0..400).map(move |index| from + (to - from) * (index as f32 + 0.5) / 400.0)
}

/// The distance from a point to the nearest wall, up to 2, on a grid with cells of 1.
fn clearance(grid: &Grid, point: Point2<f32>) -> f32 {
    let near = (0..25).map(|i| grid.cell_at(point) + Cell::new(i % 5 - 2, i / 5 - 2).coords);
    let gap = |wall| (point - grid.centre(wall)).map(|part| (part.abs() - 0.5).max(0.0)).norm();
    near.filter(|&cell| !grid.is_open(cell)).map(gap).fold(2.0, f32::min)
}

fn length(points: &[Cell]) -> f64 {
    points.windows(2).map(|leg| (leg[1] - leg[0]).cast::<f64>().norm()).sum()
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn line_of_sight_is_symmetric_and_touches_no_wall(map in any_maps(), pairs: [(u32, u32); 16]) {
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
    fn a_smoothed_path_is_valid_and_no_longer(map in all_maps(), start: u32, goal: u32) {
        let grid = map.grid();
        let mut search = Search::new();
        let mut smooth = Vec::new();
        if let Some(path) = grid.find_path(map.pick(start), map.pick(goal), &mut search).found() {
            grid.smooth(path.points, &mut smooth);
            assert!(grid.path_holds(path.points) && grid.path_holds(&smooth));
            assert_eq!((smooth.first(), smooth.last()), (path.points.first(), path.points.last()));
            assert!(length(&smooth) <= length(path.points) + 1e-9);
        }
    }

    #[test]
    fn a_straight_walk_equals_sampling(
        map in all_maps(), from: u32, step in [-6f32..6.0, -6f32..6.0], radius in 0.05f32..0.5,
    ) {
        let grid = map.grid();
        let from = grid.centre(map.pick(from));
        let to = Point2::new(from.x + step[0], from.y + step[1]);
        let least = samples(from, to).map(|point| clearance(&grid, point)).fold(2.0, f32::min);
        let walk = grid.straight_walk(from, to, radius);
        assert!(walk.is_some() == (least > radius) || (least - radius).abs() < 0.03);
        if let Some(walk) = walk {
            let costs = Vec::from_iter(samples(from, to).map(|p| grid.cost(grid.cell_at(p)).unwrap()));
            let sampled = f64::from(costs.iter().sum::<f32>() / 400.0 * (to - from).norm());
            assert!((walk.cost - sampled).abs() < 0.1 * f64::from(walk.highest));
            assert!(costs.iter().all(|&cost| cost <= walk.highest));
        }
    }

    #[test]
    fn smoothing_keeps_its_radius_its_links_and_out_of_forbidden_cells(
        map in all_maps(), start: u32, goal: u32, radius in 0f32..0.5, every in 5..60,
    ) {
        let grid = map.grid().with_moves(Moves::Eight);
        let is_fire = |cell: Cell| (cell.x * 7 + cell.y * 13) % every == 0;
        let extra = |cell| if is_fire(cell) { f32::INFINITY } else { 0.0 };
        let mut search = Search::new();
        search.begin(map.pick(start), map.pick(goal), Default::default());
        let Some(path) = search.run_with_costs(&grid, &mut unlimited(), extra).found() else { return Ok(()) };
        let mut smooth = OwnedPath { points: vec![], cost: 0.0, links: vec![] };
        grid.smooth_path(path, radius, extra, &mut smooth);
        assert!(grid.can_follow(smooth.as_path()) && smooth.cost <= path.cost * 1.000_001);
        assert!(smooth.links.iter().map(|c| c.link).eq(path.links.iter().map(|c| c.link)));
        for (leg, ends) in smooth.points.windows(2).enumerate() {
            if smooth.links.iter().all(|crossing| crossing.leg != leg) {
                for point in samples(grid.centre(ends[0]), grid.centre(ends[1])).step_by(7) {
                    let cell = grid.cell_at(point);
                    assert!(clearance(&grid, point) > radius - 0.002);
                    assert!(!is_fire(cell) || cell == path.points[0]);
                }
            }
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
fn smoothing_straightens_open_terrain_but_avoids_a_swamp() {
    let mut grid = Grid::new(9, 5).unwrap();
    let mut search = Search::new();
    let mut smooth = Vec::new();
    grid.smooth(grid.find_path([0, 0], [8, 3], &mut search).found().unwrap().points, &mut smooth);
    assert_eq!(smooth.len(), 2);
    for y in 0..4 {
        grid.set_cost([4, y], 50.0).unwrap();
    }
    grid.smooth(grid.find_path([0, 0], [8, 0], &mut search).found().unwrap().points, &mut smooth);
    assert!(smooth.contains(&Cell::new(4, 4)));
}

#[test]
fn default_smoothing_keeps_half_a_cell_from_walls() {
    let grid = Grid::from_fn(30, 9, |x, y| (x, y) != (14, 3)).unwrap();
    let mut search = Search::new();
    let mut smooth = Vec::new();
    for y in 0..9 {
        grid.smooth(
            grid.find_path([0, 1], [29, y], &mut search).found().unwrap().points,
            &mut smooth,
        );
        for leg in smooth.windows(2) {
            assert!(
                samples(grid.centre(leg[0]), grid.centre(leg[1]))
                    .all(|p| clearance(&grid, p) > 0.498)
            );
        }
    }
}

#[test]
fn a_circle_may_leave_a_wall_that_it_overlaps_but_not_go_deeper() {
    let grid = drawn(&["###", "...", "...", "..."]);
    assert!(grid.straight_walk([1.5, 1.3], [1.5, 2.5], 0.4).is_some());
    assert_eq!(grid.straight_walk([1.5, 1.3], [1.5, 1.2], 0.4), None);
    assert_eq!(drawn(&[".#", "#."]).straight_walk([0.5, 0.5], [1.5, 1.5], 0.0), None);
    for wild in [f32::NAN, f32::INFINITY, f32::MAX, -1e30] {
        assert_eq!(grid.straight_walk([1.5, 2.5], [wild, 2.5], 0.4), None);
        assert_eq!(grid.straight_walk([1.5, 2.5], [1.5, 2.6], wild.abs()), None);
    }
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
fn extreme_rays_terminate() {
    let grid = drawn(&["..", ".."]);
    for wild in [f32::NAN, f32::INFINITY, f32::MAX, -1e30] {
        assert!(grid.raycast([0.5, 0.5], [wild, wild]).is_some());
        assert!(grid.raycast([wild, 0.5], [0.5, 0.5]).is_some());
    }
}

#[test]
fn the_cells_of_a_smoothed_path_follow_its_line() {
    // A route that took its diagonal steps first would pass through this wall.
    let grid = Grid::from_fn(20, 10, |x, y| (x, y) != (5, 5)).unwrap();
    let points = [[1, 1].into(), [18, 6].into()];
    assert!(grid.path_holds(&points));
    let path = ai_pathing::Path::<ai_pathing::Cell> { points: &points, cost: 0.0, links: &[] };
    for cell in path.cells() {
        let on_line = 1.0 + f64::from(cell.x - 1) * 5.0 / 17.0;
        assert!(grid.is_open(cell) && (f64::from(cell.y) - on_line).abs() < 1.0, "{cell}");
    }
    assert_eq!(path.cells().last(), Some(points[1]));
}
