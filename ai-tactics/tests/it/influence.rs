//! Influence maps and path distances.

use ai_tactics::influence::{Falloff, InfluenceMap, Settings, Source, Spread};
use ai_tactics::{Distances, FieldOfView, Grid, Places, Space};
use rand::RngExt;

use crate::{DT, cells, open_point, rng, rubble};

type Curve = fn(f32) -> f32;

#[test]
fn stamps_equal_a_plain_loop_while_sources_move_and_walls_change() {
    let rng = &mut rng(1);
    let mut grid =
        rubble(rng, 150, 37, 0.02).with_cell_size(0.5).unwrap().with_origin([-3.0, 2.0]).unwrap();
    let curves: [(Falloff, Curve); 5] = [
        (Falloff::Constant, |_| 1.0),
        (Falloff::Linear, |t| 1.0 - t),
        (Falloff::Quadratic, |t| (1.0 - t) * (1.0 - t)),
        (Falloff::Plateau, |t| 1.0 - t * t * t * t),
        (Falloff::Smooth, |t| (1.0 - t * t) * (1.0 - t * t)),
    ];
    let mut sources: Vec<_> = (0..20)
        .map(|n| {
            let position = [rng.random_range(-5.0..74.0), rng.random_range(0.0..22.0)];
            Source::new(position, [0.2, 1.7, 4.0, 30.0][n % 4])
                .with_strength(rng.random_range(-2.0..2.0))
                .with_falloff(curves[n % 5].0)
                .with_spread(if n % 3 == 0 { Spread::ThroughWalls } else { Spread::LineOfSight })
        })
        .collect();
    let mut map = InfluenceMap::new(&grid);
    let mut fov = FieldOfView::sealing_diagonals();
    for tick in 0..24 {
        for source in &mut sources {
            source.position.x += 0.11;
        }
        if tick % 4 == 0 {
            grid.set_open([rng.random_range(0..150), rng.random_range(0..37)], false);
        }
        map.update(&grid, sources.iter().copied(), DT).unwrap();
        let mut expected = vec![0.0; grid.place_count()];
        for (source, (_, curve)) in sources.iter().zip(curves.iter().cycle()) {
            fov.compute(&grid, grid.cell_at(source.position).unwrap_or([-1; 2]), u32::MAX);
            for (cell, value) in cells(&grid).zip(&mut expected) {
                let t = (grid.centre(cell) - source.position).norm() / source.radius;
                if t < 1.0
                    && grid.is_open(cell)
                    && (source.spread == Spread::ThroughWalls || fov.is_visible(cell))
                {
                    *value += source.strength * curve(t);
                }
            }
        }
        assert!(
            map.values().iter().zip(&expected).all(|(a, b)| (a - b).abs() < 1e-4),
            "tick {tick}"
        );
        assert!(expected.iter().filter(|&&value| value != 0.0).count() > 2000);
    }
}

#[test]
fn influence_does_not_pass_through_a_wall() {
    let sides: [fn(usize, usize) -> usize; 2] = [|x, _| x, |x, y| (x + y).saturating_sub(10)];
    for side in sides {
        let grid = Grid::from_fn(24, 24, |x, y| side(x, y) != 12).unwrap();
        for spread in [Spread::LineOfSight, Spread::AroundWalls] {
            let near = cells(&grid).filter(|cell| side(cell[0] as usize, cell[1] as usize) < 12);
            let mut map = InfluenceMap::new(&grid);
            map.update(
                &grid,
                near.map(|cell| Source::new(grid.centre(cell), 9.0).with_spread(spread)),
                DT,
            )
            .unwrap();
            for (place, &value) in map.values().iter().enumerate() {
                assert_eq!(value > 0.0, side(place % 24, place / 24) < 12);
            }
        }
    }
}

#[test]
fn influence_goes_round_walls_and_up_stairs_by_path_distance() {
    let grid = Grid::from_fn(9, 9, |x, y| x != 4 || y == 8).unwrap();
    let mut map = InfluenceMap::new(&grid);
    map.stamp(&grid, Source::new([3.5, 0.5], 24.0).with_spread(Spread::AroundWalls)).unwrap();
    assert_eq!(map.at(&grid, [5.5, 0.5]), 0.25);

    let points = [[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [4.0, 3.0, 0.0], [0.0, 3.0, 0.0]];
    let storeys = Places::new(points, [[0, 1], [1, 2], [2, 3]]).unwrap();
    let mut map = InfluenceMap::new(&storeys);
    map.update(&storeys, [Source::new(points[0], 8.0)], DT).unwrap();
    assert_eq!(map.values(), [1.0, 0.5, 0.125, 0.0]);
}

#[test]
fn removing_every_source_gives_exactly_zero() {
    let rng = &mut rng(2);
    let grid = rubble(rng, 40, 40, 0.1);
    for (settings, ticks) in
        [(Settings::default(), 1), (Settings { momentum: 0.1, decay: 0.2 }, 200)]
    {
        let mut map = InfluenceMap::new(&grid);
        map.set_settings(settings).unwrap();
        for _ in 0..20 {
            let sources = (0..50)
                .map(|n| Source::new(open_point(rng, &grid), 6.3).with_strength(n as f32 - 20.3));
            map.update(&grid, sources, DT).unwrap();
        }
        assert!(map.values().iter().any(|&value| value > 1.0));
        for _ in 0..ticks {
            map.update(&grid, [], DT).unwrap();
        }
        assert!(map.values().iter().all(|value| value.to_bits() == 0));
    }
}

#[test]
fn momentum_and_decay_are_half_lives_at_any_tick_rate() {
    let grid = Grid::new(3, 3).unwrap();
    for rate in [1, 30, 240] {
        let mut map = InfluenceMap::new(&grid);
        map.set_settings(Settings { momentum: 0.5, decay: 1.0 }).unwrap();
        for (source, expected) in [(Some(Source::new([1.5, 1.5], 2.0)), 0.75), (None, 0.375)] {
            for _ in 0..rate {
                map.update(&grid, source, 1.0 / rate as f32).unwrap();
            }
            assert!((map.at(&grid, [1.5, 1.5]) - expected).abs() < 1e-4);
        }
    }
}

#[test]
fn layers_combine_into_a_front_line() {
    let grid = Grid::new(21, 5).unwrap();
    let [allies, enemies] = [4.5, 16.5].map(|x| {
        let mut map = InfluenceMap::new(&grid);
        map.stamp(&grid, Source::new([x, 2.5], 12.0)).unwrap();
        map
    });
    let mut front = allies.clone();
    front.multiply(&enemies).unwrap();
    front.normalize();
    let peak = front.highest(&grid, [0.0, 0.0], 99.0).unwrap();
    assert_eq!((peak.position, peak.value), ([10.5, 2.5].into(), 1.0));
    let mut control = allies;
    control.add(&enemies, -1.0).unwrap();
    assert_eq!(control.lowest(&grid, [10.5, 2.5], 3.0).unwrap().position, [13.5, 2.5].into());
    assert!(control.add(&InfluenceMap::new(&Grid::new(2, 2).unwrap()), 1.0).is_err());
}

#[test]
fn a_graph_finds_the_same_places_and_distances_as_plain_loops() {
    let rng = &mut rng(3);
    let mut point = |size: f32| [size, 3.0, size].map(|side| rng.random_range(-side..side));
    let points: Vec<_> = (0..200).map(|n| point(if n == 0 { 1e6 } else { 15.0 })).collect();
    let mut places = Places::new(points, []).unwrap();
    places.connect_within(4.0, |a, b| a.x * b.x > 0.0 || a.z > 9.0 && b.z > 9.0).unwrap();
    let points = places.points();
    for target in (0..200).map(|_| ai_tactics::Point::from(point(40.0))) {
        let nearest = (0..200)
            .min_by(|&a, &b| (points[a] - target).norm().total_cmp(&(points[b] - target).norm()));
        assert_eq!(places.nearest(target), nearest);
    }

    // The Bellman-Ford algorithm.
    let mut expected = [f32::INFINITY; 200];
    expected[1] = 0.0;
    for (a, b) in (0..25 * 200 * 200).map(|n| (n / 200 % 200, n % 200)) {
        let length = (points[a] - points[b]).norm();
        if length <= 4.0
            && (points[a].x * points[b].x > 0.0 || points[a].z > 9.0 && points[b].z > 9.0)
        {
            expected[b] = expected[b].min(expected[a] + length);
        }
    }
    let mut flood = Distances::new();
    flood.flood(&places, points[1], 30.0);
    let mut search = Distances::new();
    for (&point, expected) in points.iter().zip(expected) {
        for found in [flood.to(&places, point), search.between(&places, points[1], point, 30.0)] {
            assert!(found.map_or(expected > 30.0, |found| (found - expected).abs() < 1e-3));
        }
    }
    assert!(expected.iter().filter(|&&distance| distance < 30.0).count() > 50);
}
