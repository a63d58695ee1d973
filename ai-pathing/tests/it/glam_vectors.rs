//! Every call that takes a position accepts glam's vectors, along with arrays and nalgebra's types.

use ai_pathing::grid::Goal;
use ai_pathing::nalgebra::Vector2;
use ai_pathing::polygons::{Point, Scene};
use ai_pathing::{Cell, Grid, Link, Queue};
use glam::{IVec2, Vec2};

#[test]
fn grids_accept_glam() {
    let mut grid = Grid::new(9, 9).unwrap();
    let start = IVec2::new(1, 2);
    let goal = IVec2::new(7, 2);
    assert!(grid.path_holds(&[start, goal]));
    assert_eq!(Goal::cell(goal), Goal::Cell(Cell::new(7, 2)));
    assert_eq!(Goal::shared(goal), Goal::Shared(Cell::new(7, 2)));
    grid.add_link(Link::one_way(start, goal, 2.0)).unwrap();

    let mut queue = Queue::<Grid>::new();
    queue.request(0, start, goal, Default::default());
    queue.request(1, [1, 2], Cell::new(7, 2), Default::default());
    queue.request(2, Vector2::new(1, 2), goal, Default::default());
    queue.work(&grid, &mut 1_000);
    let costs = queue.finished().map(|(_, outcome)| outcome.found().unwrap().cost);
    assert_eq!(costs.collect::<Vec<_>>(), [2.0; 3]);
}

#[test]
fn scenes_accept_glam() {
    let corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|corner| 10.0 * corner);
    let mut scene = Scene::new(corners, [], Default::default()).unwrap();
    let start = Vec2::new(1.0, 2.0);
    let goal = Vec2::new(7.0, 2.0);
    assert!(scene.path_holds(&[start, goal]) && !scene.path_holds(&[start, -goal]));
    scene.add_link(Link::two_way(start, goal, 2.0)).unwrap();

    let mut queue = Queue::<Scene>::new();
    queue.request(0, start, goal, Default::default());
    queue.request(1, [1.0, 2.0], Point::new(7.0, 2.0), Default::default());
    queue.work(&scene, &mut 1_000);
    let costs = queue.finished().map(|(_, outcome)| outcome.found().unwrap().cost);
    assert_eq!(costs.collect::<Vec<_>>(), [2.0; 2]);
}
