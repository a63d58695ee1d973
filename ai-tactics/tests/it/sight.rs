//! Ray casts, field of view, fog and vision cones.

use std::collections::BTreeSet;
use std::f32::consts::{FRAC_PI_2, PI, TAU};

use ai_tactics::{FieldOfView, Fog, Grid, Visibility, VisibilityPolygon};
use rand::RngExt;

use crate::{cells, open_point, rng, rubble};

/// The definition of symmetric shadowcasting for two open cells: the line between their centres is
/// blocked if it crosses the midline of a wall, or touches the ends of walls on both sides.
fn centres_see_each_other(grid: &Grid, from: [i32; 2], to: [i32; 2]) -> bool {
    let offset = [to[0] - from[0], to[1] - from[1]];
    let major = usize::from(offset[1].abs() > offset[0].abs());
    let length = offset[major].abs();
    let mut touched = [false; 2];
    for depth in 1..length {
        let is_wall = |column: i32| {
            let mut cell = from;
            cell[major] += depth * offset[major].signum();
            cell[1 - major] += column;
            !grid.is_open(cell)
        };
        let doubled = 2 * depth * offset[1 - major] + length;
        let column = doubled.div_euclid(2 * length);
        if doubled.rem_euclid(2 * length) == 0 {
            touched = [touched[0] || is_wall(column - 1), touched[1] || is_wall(column)];
        } else if is_wall(column) {
            return false;
        }
    }
    touched != [true; 2]
}

#[test]
fn the_field_of_view_equals_its_definition_at_any_radius() {
    let rng = &mut rng(1);
    let mut fov = FieldOfView::new();
    for case in 0..120 {
        let [width, height] = [(); 2].map(|()| rng.random_range(1..170));
        let grid = rubble(rng, width.max(9), height, [0.0, 0.003, 0.03, 0.25][case % 4]);
        let viewer = grid.cell_at(open_point(rng, &grid)).unwrap();
        let radius = [0, 1, 8, 31, 32, 70, u32::MAX][case % 7];
        fov.compute(&grid, viewer, radius);
        for cell in cells(&grid).filter(|&cell| grid.is_open(cell)) {
            let square = (cell[0] - viewer[0]).pow(2) + (cell[1] - viewer[1]).pow(2);
            let expected = square as u64 <= u64::from(radius).pow(2)
                && centres_see_each_other(&grid, viewer, cell);
            assert_eq!(fov.is_visible(cell), expected, "case {case}: {viewer:?} to {cell:?}");
        }
        assert!(fov.cells().eq(cells(&grid).filter(|&cell| fov.is_visible(cell))));
        assert_eq!(fov.count(), fov.cells().count());
    }
}

#[test]
fn a_sees_b_exactly_when_b_sees_a() {
    for mut fov in [FieldOfView::new(), FieldOfView::sealing_diagonals()] {
        let grid = rubble(&mut rng(2), 30, 24, 0.22);
        let mut pairs = BTreeSet::new();
        for viewer in cells(&grid).filter(|&cell| grid.is_open(cell)) {
            fov.compute(&grid, viewer, 12);
            pairs.extend(fov.cells().filter(|&cell| grid.is_open(cell)).map(|cell| (viewer, cell)));
        }
        assert!(pairs.len() > 10_000);
        assert!(pairs.iter().all(|&(a, b)| pairs.contains(&(b, a))));
    }
}

#[test]
fn a_room_shows_all_its_walls_and_a_cone_only_its_quarter() {
    let grid =
        Grid::from_fn(13, 13, |x, y| ![2, 10].contains(&x) && ![2, 10].contains(&y)).unwrap();
    let mut fov = FieldOfView::new();
    fov.compute(&grid, [6, 6], 20);
    assert_eq!(fov.count(), 9 * 9);
    fov.restrict_to_cone([6, 6], [1.0, 0.0], FRAC_PI_2);
    assert_eq!(fov.count(), 1 + 3 + 5 + 7 + 9);
    fov.compute(&grid, [-1, 6], 20);
    assert_eq!(fov.count(), 0);
}

#[test]
fn no_ray_and_no_fog_passes_a_thin_diagonal_wall() {
    let grid = Grid::from_fn(24, 24, |x, y| x + y != 23).unwrap();
    let is_before = |cell: &[i32; 2]| cell[0] + cell[1] < 23;
    let is_behind = |cell: &[i32; 2]| cell[0] + cell[1] > 23;
    let mut fog = Fog::new(&grid);
    for viewer in cells(&grid).filter(is_before) {
        fog.reveal(&grid, grid.centre(viewer), 40.0);
        for cell in cells(&grid).filter(is_behind) {
            assert!(!grid.line_of_sight(grid.centre(viewer), grid.centre(cell)));
        }
    }
    assert_eq!(fog.explored_count(), 24 * 25 / 2);
}

/// Whether a segment meets a cell that has been grown by `margin`, by the slab method.
fn meets_cell(from: [f32; 2], to: [f32; 2], cell: [i32; 2], margin: f64) -> bool {
    let mut enters = 0f64;
    let mut leaves = 1f64;
    for axis in 0..2 {
        let sides = [f64::from(cell[axis]) - margin, f64::from(cell[axis] + 1) + margin];
        let [a, b] =
            sides.map(|side| (side - f64::from(from[axis])) / f64::from(to[axis] - from[axis]));
        enters = enters.max(a.min(b));
        leaves = leaves.min(a.max(b));
    }
    enters <= leaves
}

#[test]
fn a_ray_is_blocked_by_exactly_the_cells_that_it_crosses() {
    let rng = &mut rng(3);
    let grid = rubble(rng, 200, 40, 0.012);
    let scaled = grid.clone().with_cell_size(4.0).unwrap().with_origin([-64.0, 0.0]).unwrap();
    let walls: Vec<_> = cells(&grid).filter(|&cell| !grid.is_open(cell)).collect();
    let mut clear = 0;
    for _ in 0..3000 {
        let [from, to] = [(); 2].map(|()| open_point(rng, &grid));
        let is_clear = grid.line_of_sight(from, to);
        let margin = if is_clear { -1e-3 } else { 1e-3 };
        assert_eq!(walls.iter().any(|&wall| meets_cell(from, to, wall, margin)), !is_clear);
        assert_eq!(grid.line_of_sight(to, from), is_clear);
        let [a, b] = [from, to].map(|point| grid.cell_at(point).unwrap());
        assert_eq!(
            grid.line_of_sight(grid.centre(a), grid.centre(b)),
            scaled.line_of_sight(scaled.centre(b), scaled.centre(a))
        );
        clear += usize::from(is_clear);
    }
    assert!((600..2400).contains(&clear), "{clear}");
}

#[test]
fn fog_remembers_what_was_seen_and_allies_share_it() {
    let grid = Grid::new(150, 90).unwrap().with_cell_size(2.0).unwrap();
    let centre = [163.3, 70.9];
    let mut scouts = Fog::new(&grid);
    scouts.reveal_circle(centre, 141.0);
    for cell in cells(&grid) {
        let is_inside = (grid.centre(cell) - ai_tactics::Point::from(centre)).norm() <= 141.0;
        assert_eq!(scouts.cell(cell) == Visibility::Visible, is_inside, "{cell:?}");
    }
    scouts.clear_visible();
    scouts.reveal(&grid, [299.0, 179.0], 6.0);
    let mut army = Fog::new(&grid);
    army.merge(&scouts).unwrap();
    let seen = [centre, [295.0, 179.0], [1.0, 1.0]].map(|point| army.at(point));
    assert_eq!(seen, [Visibility::Explored, Visibility::Visible, Visibility::Unexplored]);
    assert!(army.merge(&Fog::new(&Grid::new(90, 150).unwrap())).is_err());
}

fn cross(origin: [f32; 2], a: [f32; 2], b: [f32; 2]) -> f32 {
    (a[0] - origin[0]) * (b[1] - origin[1]) - (a[1] - origin[1]) * (b[0] - origin[0])
}

fn covers(polygon: &VisibilityPolygon, point: [f32; 2]) -> bool {
    polygon.triangles().map(|triangle| triangle.map(Into::into)).any(|[a, b, c]| {
        cross(a, b, c) > 0.0
            && [(a, b), (b, c), (c, a)].iter().all(|&(p, q)| cross(p, q, point) >= 0.0)
    })
}

#[test]
fn a_visibility_polygon_covers_what_rays_reach_among_crossing_walls() {
    let rng = &mut rng(4);
    let mut polygon = VisibilityPolygon::new();
    let mut seen = 0;
    for case in 0..60 {
        let mut point = || [(); 2].map(|()| rng.random_range(-12f32..12.0));
        let walls: Vec<_> = (0..case % 12).map(|_| [point(), point()]).collect();
        let facing = point();
        let width = [1.0, PI, 5.0, TAU, 2.0][case % 5];
        polygon.compute([0.0; 2], facing, width, 10.0, walls.iter().copied());
        for sample in (0..300).map(|_| point()) {
            let sample_vector = ai_tactics::Vector::from(sample);
            let angle = sample_vector.angle(&ai_tactics::Vector::from(facing));
            if (sample_vector.norm() - 10.0).abs() < 0.02 || (angle - 0.5 * width).abs() < 1e-3 {
                continue;
            }
            let is_blocked = walls.iter().any(|&[a, b]| {
                cross(a, b, [0.0; 2]) * cross(a, b, sample) < 0.0
                    && cross([0.0; 2], sample, a) * cross([0.0; 2], sample, b) < 0.0
            });
            let expected = sample_vector.norm() < 10.0 && angle < 0.5 * width && !is_blocked;
            assert_eq!(covers(&polygon, sample), expected, "case {case}: {sample:?}");
            seen += usize::from(expected);
        }
    }
    assert!(seen > 2000, "{seen}");
}

#[test]
fn a_cone_aligned_with_a_grids_walls_matches_its_rays() {
    let rng = &mut rng(5);
    let grid = rubble(rng, 20, 20, 0.1);
    let walls = grid.outline();
    let mut polygon = VisibilityPolygon::new();
    for eye in cells(&grid).filter(|&cell| grid.is_open(cell)).step_by(3) {
        let eye = grid.centre(eye);
        let facing = [[1.0, 0.0], [1.0, 1.0], [0.0, -1.0]][rng.random_range(0..3)];
        polygon.compute(eye, facing, TAU, 40.0, walls.iter().copied());
        for sample in (0..60).map(|_| open_point(rng, &grid)).collect::<Vec<_>>() {
            assert_eq!(
                covers(&polygon, sample),
                grid.line_of_sight(eye, sample),
                "{eye} {sample:?}"
            );
        }
    }
}
