//! Adding, switching and saving links.

use ai_pathing::grid::{Index, MAX_LINKS, Search};
use ai_pathing::{Cell, Crossing, Error, Grid, Link, Outcome};

use crate::oracle::drawn;
use crate::promises::damaged;
use crate::reloaded;

#[test]
fn a_link_is_reported_in_the_path_and_can_be_switched() {
    let mut grid = drawn(&["...##..."]);
    let mut search = Search::new();
    let index = Index::new(&grid).unwrap();
    let link = grid.add_link(Link::two_way([2, 0], [5, 0], 0.5)).unwrap();
    let path = index.find_path(&grid, [7, 0], [0, 0], &mut search).found().unwrap().to_owned();
    assert_eq!(path.links, [Crossing { leg: 1, link }]);
    assert_eq!(path.cost, 4.5);
    assert!(path.as_path().cells().map(|cell| cell.x).eq([7, 6, 5, 2, 1, 0]));
    assert!(grid.path_holds(&path.points) && grid.can_follow(path.as_path()));
    assert!(Index::new(&grid).unwrap_err().to_string().contains("links"));

    grid.set_link_enabled(link, false).unwrap();
    assert!(!grid.path_holds(&path.points) && !grid.can_follow(path.as_path()));
    assert_eq!(grid.find_path([7, 0], [0, 0], &mut search), Outcome::Unreachable);
    assert!(index.is_for(&grid));
}

#[test]
fn smoothing_keeps_a_teleporter_across_open_terrain() {
    let mut grid = Grid::new(30, 5).unwrap();
    grid.add_link(Link::one_way([1, 3], [28, 3], 0.0)).unwrap();
    let mut search = Search::new();
    let mut smooth = Vec::new();
    grid.smooth(grid.find_path([0, 0], [29, 0], &mut search).found().unwrap().points, &mut smooth);
    assert_eq!(smooth, [[0, 0], [1, 3], [28, 3], [29, 0]].map(Cell::from));
}

#[test]
fn bad_links_are_refused_and_ids_are_never_reused() {
    let mut grid = Grid::new(3, 3).unwrap();
    let before = grid.fingerprint();
    assert_eq!(grid.add_link(Link::one_way([0, 0], [3, 0], 1.0)), Err(Error::OffMap(3, 0)));
    assert!(grid.add_link(Link::one_way([1, 1], [1, 1], 1.0)).is_err());
    for cost in [-1.0, f32::NAN, f32::INFINITY] {
        assert!(grid.add_link(Link::one_way([0, 0], [2, 2], cost)).is_err());
    }
    let link = Link::one_way([0, 0], [2, 2], 1.0);
    let first = grid.add_link(link).unwrap();
    assert_eq!(grid.remove_link(first), Ok(link));
    assert_eq!(grid.remove_link(first), Err(Error::UnknownLink(first)));
    assert_eq!(grid.fingerprint(), before);
    grid = reloaded(&grid);
    for _ in 0..MAX_LINKS {
        assert_ne!(grid.add_link(link).unwrap(), first);
    }
    assert!(matches!(grid.add_link(link), Err(Error::Limit { .. })));
}

#[test]
fn a_damaged_save_with_links_is_refused_or_harmless() {
    let mut grid = drawn(&["..#..", "..#.."]);
    grid.add_link(Link::one_way([1, 0], [3, 1], 2.0)).unwrap();
    let mut search = Search::new();
    search.begin([0, 0], [4, 0], Default::default());
    assert!(!search.run(&grid, &mut 3).is_final());
    for value in damaged(&serde_json::to_value((grid, search)).unwrap()) {
        if let Ok((grid, mut search)) = serde_json::from_value::<(Grid, Search)>(value) {
            assert!(search.run(&grid, &mut 999).path().is_none_or(|path| grid.can_follow(path)));
        }
    }
}
