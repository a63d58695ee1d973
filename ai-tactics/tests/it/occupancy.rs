//! Searching for a lost target.

use ai_tactics::perception::{Agent, Perception, Senses, Stimulus};
use ai_tactics::{Claims, Grid, OccupancyMap, OccupancySettings, Places, Space, unlimited};

use crate::{DT, cells, open_point, rng, rubble};

fn probabilities<const D: usize>(map: &OccupancyMap, space: &impl Space<D>) -> Vec<f32> {
    (0..space.place_count()).map(|place| map.probability(place)).collect()
}

fn started<const D: usize>(space: &impl Space<D>, wander: f32, at: [f32; D]) -> OccupancyMap {
    let mut map =
        OccupancyMap::new(space, OccupancySettings { wander, ..Default::default() }).unwrap();
    map.reset(space, at).unwrap();
    map
}

#[test]
fn occupancy_sums_to_one_until_everywhere_has_been_seen() {
    let grid = Grid::from_fn(20, 12, |x, y| x % 5 != 4 || y == x / 2).unwrap();
    for wander in [0.0, 0.5] {
        let mut map = started(&grid, wander, [1.5, 1.5]);
        map.set_prior(7, 30.0).unwrap();
        for cell in cells(&grid).filter(|&cell| grid.is_open(cell)) {
            assert!(
                (probabilities(&map, &grid).iter().sum::<f32>() - 1.0).abs() < 1e-4,
                "{cell:?}"
            );
            map.spread(&grid, if wander > 0.0 { 0.1 } else { 0.001 });
            map.clear_where(&grid, grid.centre(cell), 0.1, |_| true);
            assert_eq!(map.at(&grid, grid.centre(cell)), 0.0);
        }
        // A wandering target may have gone back to a place that was searched earlier.
        assert_eq!(map.is_empty(), wander == 0.0);
        map.clear_where(&grid, [0.0; 2], 99.0, |_| true);
        assert!(map.is_empty() && probabilities(&map, &grid).iter().all(|&value| value == 0.0));
    }
}

#[test]
fn the_front_moves_at_the_targets_speed_at_any_tick_rate() {
    let corridor = Grid::new(40, 1).unwrap();
    let [slow, fast] = [30, 240].map(|rate| {
        let mut map = started(&corridor, 0.2, [0.5, 0.5]);
        for _ in 0..3 * rate {
            map.spread(&corridor, 1.0 / rate as f32);
        }
        probabilities(&map, &corridor)
    });
    assert_eq!(slow, fast);
    assert_eq!(slow.iter().rposition(|&value| value > 0.0), Some(12));
}

#[test]
fn a_target_is_unlikely_to_have_passed_a_watched_corridor() {
    let corridor = Grid::new(41, 1).unwrap();
    let mut map = started(&corridor, 0.2, [20.5, 0.5]);
    for _ in 0..150 {
        map.clear_where(&corridor, [16.5, 0.5], 1.0, |_| true);
        map.spread(&corridor, DT);
    }
    assert!(probabilities(&map, &corridor)[..16].iter().sum::<f32>() < 0.02);
}

#[test]
fn probability_climbs_stairs_stops_at_a_locked_door_and_searchers_split_up() {
    let points = (0..40).map(|n| [(n % 20) as f32, (n / 20) as f32 * 3.0, 0.0]);
    let mut places = Places::new(points, [[19, 39]]).unwrap();
    places.connect_within(1.1, |_, _| true).unwrap();
    places.set_edges_open_where(false, |a, b| a.y != b.y);
    let mut map = started(&places, 0.2, [0.0; 3]);
    map.spread(&places, 20.0);
    assert_eq!(probabilities(&map, &places)[20..], [0.0; 20]);
    places.set_edge_open(19, 39, true);
    places.set_open(0, false);
    map.spread(&places, 20.0);
    assert!(map.probability(20) > 0.02 && map.probability(0) == 0.0);

    // The place overhead is a little more likely, but it is a long way round.
    map.set_prior(21, 2.0).unwrap();
    let mut claims = Claims::new();
    let chosen = [1u64, 2, 3]
        .map(|owner| map.claim_best(&places, [1.0, 0.0, 0.0], &mut claims, owner).unwrap().place);
    assert_eq!(chosen, [1, 4, 7]);
    assert_eq!(map.most_likely(&places).unwrap().place, 21);
}

#[test]
fn following_the_map_finds_every_hiding_place() {
    let rng = &mut rng(1);
    let grid = rubble(rng, 30, 30, 0.12);
    for _ in 0..10 {
        let mut guard = open_point(rng, &grid);
        let thief = grid.centre(grid.cell_at(open_point(rng, &grid)).unwrap());
        let mut map = started(&grid, 0.2, guard);
        let view_from = |eye| {
            Senses { range: 8.0, field_of_view: 6.3, ..Senses::default() }.view(eye, [1.0, 0.0])
        };
        let mut moves = 0;
        while !(view_from(guard).contains(thief) && grid.line_of_sight(guard, thief)) {
            map.clear_view(&grid, &view_from(guard), |eye, point| grid.line_of_sight(eye, point));
            map.spread(&grid, 1.0);
            guard = map.claim_best(&grid, guard, &mut Claims::new(), 0u64).unwrap().position.into();
            moves += 1;
            assert!(moves < 150);
        }
    }
}

#[test]
fn tracking_starts_at_a_lost_target_follows_its_noise_and_ends_when_it_is_forgotten() {
    let grid = Grid::new(40, 10).unwrap();
    let mut world = Perception::new();
    world.add(Agent::new([0.5, 5.5], 0).with_senses(Senses::default())).unwrap();
    let thief = world.add(Agent::new([5.5, 5.5], 1)).unwrap();
    let mut map = OccupancyMap::new(&grid, OccupancySettings::default()).unwrap();
    let mut step = |world: &mut Perception<2>, dt: f32, is_clear: bool| {
        world.step(dt, &mut unlimited(), |_, _| is_clear);
        map.track(&grid, world, 0, thief, dt);
        map.most_likely(&grid).map(|peak| peak.position.x)
    };
    assert_eq!(step(&mut world, 2.0, true), None);
    assert_eq!(step(&mut world, DT, false), Some(5.5));
    world.emit(Stimulus::noise([20.5, 5.5], 30.0).caused_by(thief)).unwrap();
    assert_eq!(step(&mut world, DT, false), Some(20.5));
    assert_eq!(step(&mut world, 31.0, false), None);
}

#[test]
fn a_hiding_distance_makes_far_places_improbable_but_not_impossible() {
    let corridor = Grid::new(200, 1).unwrap();
    let settings =
        OccupancySettings { hiding_distance: Some(10.0), wander: 0.0, ..Default::default() };
    let mut map = OccupancyMap::new(&corridor, settings).unwrap();
    map.reset(&corridor, [0.5, 0.5]).unwrap();
    map.spread(&corridor, 60.0);
    let values = probabilities(&map, &corridor);
    assert!((values[10] / values[0] - 0.5).abs() < 1e-3);
    assert!(values.is_sorted_by(|near, far| near >= far) && values[199] > 0.0);
}

#[test]
fn a_searcher_who_follows_search_comes_to_see_every_place() {
    let room = Grid::new(30, 30).unwrap();
    let mut perception = Perception::new();
    let senses = Senses { range: 4.0, ..Senses::default() };
    let guard = perception.add(Agent::new([0.5, 0.5], 0).with_senses(senses)).unwrap();
    let mut map = started(&room, 0.0, [15.5, 15.5]);
    map.spread(&room, 30.0);
    let mut claims = Claims::new();
    let mut steps = 0;
    while let Some(next) = map.search(&room, &perception, guard, &mut claims, |_, _| true) {
        let position = perception.get(guard).unwrap().position;
        let stride = (next - position).cap_magnitude(0.5);
        perception.set_position(guard, position + stride).unwrap();
        perception.set_facing(guard, stride).unwrap();
        let view = perception.view(guard).unwrap();
        map.clear_view(&room, &view, |_, _| true);
        steps += 1;
        // Walking over every cell would take 1,800 steps.
        assert!(steps < 1200, "the search does not end");
    }
    assert!(map.is_empty() && claims.get(guard).is_none());
}
