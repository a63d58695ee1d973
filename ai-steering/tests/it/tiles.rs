//! Tiles as obstacles, and crowds that are led among them.

use ai_steering::crowd::{Agent, Crowd, Status};
use ai_steering::{Obstacles, Point, Shape, Tile, Tiles};
use proptest::prelude::*;

use crate::{DT, closest, seeded};

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn tiles_are_the_same_as_their_squares(
        solid in prop::collection::vec(prop::bool::weighted(0.15), 16 * 16),
        from in [3.1..34.9f32, 3.1..34.9f32],
        to in [0.0..40.0f32, 0.0..40.0f32],
    ) {
        let tiles = Tiles::from_fn(16, 16, |x, y| Tile::solid_if(solid[y * 16 + x])).unwrap();
        let tiles = Obstacles::from(tiles.placed([3.0, 3.0], 2.0).unwrap());
        let square = |at: usize, side: f32| {
            let [x, y] = [at % 16, at / 16].map(|n| 3.0 + 2.0 * n as f32);
            vec![[x, y], [x + side, y], [x + side, y + side], [x, y + side], [x, y]]
        };
        let squares = (0..256).filter(|&at| solid[at]).map(|at| Shape::Polygon(square(at, 2.0)[..4].into()));
        let shapes = Obstacles::new(squares.chain([Shape::Wall(square(0, 32.0))])).unwrap();
        prop_assert_eq!(tiles.contains(from), shapes.contains(from));
        if !tiles.contains(from) {
            let [ours, theirs] = [&tiles, &shapes].map(|it| {
                [it.cast(from, to).map_or(2.0, |hit| hit.fraction), it.nearest(from, 3.0).map_or(9.0, |near| near.0)]
            });
            prop_assert!((0..2).all(|n| (ours[n] - theirs[n]).abs() < 1e-3), "{ours:?} {theirs:?}");
            prop_assert!(!tiles.contains(tiles.slide(from, to, 0.01)));
        }
    }
}

#[test]
fn a_wall_built_on_an_agent_puts_it_outside_and_a_bad_edit_changes_nothing() {
    let mut crowd = Crowd::default();
    assert_eq!(crowd.set_tiles([[0, 0]], Tile::Solid), Err(ai_steering::Error::NoTiles));
    crowd.set_obstacles(Tiles::from_fn(9, 9, |_, _| Tile::Open).unwrap().into());
    let id = crowd.add(Agent::new([4.3, 4.5], 0.4, 5.0)).unwrap();
    let error = crowd.set_tiles([[4, 4], [-1, 0]], Tile::Solid).unwrap_err();
    assert_eq!(error.to_string(), "tile [-1, 0] is outside the map of 9 × 9 tiles");
    assert!(!crowd.obstacles().contains([4.5, 4.5]));
    crowd.set_tiles((0..9).map(|y| [4, y]), Tile::Solid).unwrap();
    assert!((crowd.get(id).unwrap().position - Point::from([3.6, 4.5])).norm() < 1e-3);
    assert!(crowd.head_for(id, [f32::NAN, 0.0], 1.0).is_err());
    crowd.halt(id).unwrap();
    assert_eq!(crowd.status(id), Some(Status::Arrived));
}

#[test]
fn saved_tiles_open_and_ragged_ones_are_refused() {
    let text = include_str!("../fixtures/obstacles-v2.json").trim();
    let obstacles: Obstacles = serde_json::from_str(text).unwrap();
    assert!(obstacles.contains([4.0, 1.0]) && !obstacles.contains([2.0, 1.0]));
    assert_eq!(serde_json::to_string(&obstacles).unwrap(), text);
    assert!(serde_json::from_str::<Obstacles>(&text.replace(".#.", ".#")).is_err());
}

#[test]
fn opposed_crowds_share_a_narrow_doorway() {
    let mut crowd = Crowd::new(1);
    let tile = |x, y| Tile::solid_if((30..32).contains(&x) && !(14..16).contains(&y));
    crowd.set_obstacles(Tiles::from_fn(62, 30, tile).unwrap().into());
    let add = |n: usize| {
        let way = [1.0, -1.0][n % 2];
        let place = [31.0 - way * (6.0 + (n / 20) as f32), 10.0 + (n / 2 % 10) as f32];
        (crowd.add(Agent::new(place, 0.4, 5.0)).unwrap(), way)
    };
    let mut walkers: Vec<_> = (0..60).map(add).collect();
    for tick in 0..90 * 30 {
        walkers.retain(|&(id, way)| {
            let at = crowd.get(id).unwrap().position;
            let past = (at.x - 31.0) * way;
            let is_lined_up = past > 1.0 || past > -3.0 && (at.y - 15.0).abs() < 1.0;
            let aim = if is_lined_up { at.x + 4.0 * way } else { 31.0 - 0.7 * way };
            crowd.head_for(id, [aim, 15.0], 4.0).unwrap();
            past < 15.0 || crowd.remove(id).is_none()
        });
        crowd.step(DT);
        if tick % 30 == 0 {
            assert!(
                closest(&crowd.iter().map(|(_, agent)| agent.position).collect::<Vec<_>>()) > 0.76
            );
        }
    }
    assert_eq!(walkers.len(), 0);
}

#[test]
fn a_column_blocked_beside_a_wall_starts_moving_again() {
    for side in [1.0, -1.0] {
        let mut crowd = Crowd::new(1);
        crowd.set_obstacles(Tiles::from_fn(120, 20, |_, _| Tile::Open).unwrap().into());
        let y = |out: f32| 10.0 + side * (9.55 - out);
        let place = |n: usize| [30.0 - 0.42 * n as f32, y(0.72 * (n % 2) as f32)];
        let ids: Vec<_> =
            (0..30).map(|n| crowd.add(Agent::new(place(n), 0.4, 6.0)).unwrap()).collect();
        for tick in 0..20 * 30 {
            for (n, &id) in ids.iter().enumerate() {
                let aim = [crowd.get(id).unwrap().position.x + 9.0, y(0.1)];
                crowd.head_for(id, aim, if n < 2 && tick < 150 { 0.0 } else { 4.0 }).unwrap();
            }
            crowd.step(DT);
        }
        let last = crowd.iter().map(|(_, agent)| agent.position.x).fold(f32::MAX, f32::min);
        assert!(last > 45.0, "{last}");
    }
}

#[test]
fn a_crowd_blocked_beside_a_doorway_keeps_facing_it_and_then_drains() {
    for side in [1.0, -1.0] {
        let mut crowd = Crowd::new(1);
        let tile = |x, y| Tile::solid_if((8..10).contains(&y) && !(28..32).contains(&x));
        crowd.set_obstacles(Tiles::from_fn(60, 20, tile).unwrap().into());
        let add = |n: usize| {
            let along = 5.0 + 0.28 * n as f32;
            let out = 0.75 * (n % 3) as f32;
            crowd.add(Agent::new([30.0 - side * along, 10.4 + out], 0.4, 6.0)).unwrap()
        };
        let mut walkers: Vec<_> = (0..24).map(add).collect();
        for tick in 0..15 * 30 {
            walkers.retain(|&id| {
                let at = crowd.get(id).unwrap().position;
                let along = (at.x - 30.0).abs();
                let aim = if along < 2.2 { [30.0, 2.0] } else { [30.0 - 1.5 * side, 10.5] };
                let is_held = tick < 90 && along < 5.7;
                crowd.head_for(id, aim, if is_held { 0.0 } else { 4.0 }).unwrap();
                if tick % 30 == 0 && along > 6.0 && at.y < 12.0 {
                    let wanted = crowd.explain(id, DT).unwrap().wanted;
                    assert!(wanted.x * side > 0.0, "at {at} it wants {wanted:?}");
                }
                at.y > 7.0 || crowd.remove(id).is_none()
            });
            crowd.step(DT);
        }
        assert_eq!(walkers.len(), 0);
    }
}

#[test]
fn the_nearest_tile_is_found_at_any_range() {
    let tiles = Tiles::from_fn(900, 900, |x, y| Tile::solid_if([x, y] == [500, 450])).unwrap();
    let obstacles = Obstacles::from(tiles);
    for (range, expected) in [(49.0, None), (51.0, Some(50.0)), (f32::INFINITY, Some(50.0))] {
        assert_eq!(obstacles.nearest([450.0, 450.5], range).map(|(gap, _)| gap), expected);
    }
}
