//! The path follower, used directly.

use ai_pathing::follow::{Follower, Heading, OnGrid};
use ai_pathing::{Grid, Path};

#[test]
fn a_follower_is_lost_at_a_wall_across_its_path_and_not_before_it_is_built() {
    let mut grid = Grid::new(12, 12).unwrap();
    let points = [[3.5, 3.5], [5.5, 5.5], [5.5, 10.5]].map(Into::into);
    let path = Path { points: &points, cost: 0.0, links: &[] };
    let heading =
        |grid: &Grid| Follower::default().follow(path, &OnGrid { grid, radius: 0.4 }, [3.5, 3.5]);
    assert!(matches!(heading(&grid), Heading::Toward(_) | Heading::End(_)));
    for y in 0..12 {
        grid.set_open([4, y], false).unwrap();
    }
    assert_eq!(heading(&grid), Heading::Lost);
}
