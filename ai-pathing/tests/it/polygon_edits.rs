//! Scenes that change, and work that is spread over frames.

use ai_pathing::polygons::{Obstacle, Point, Scene, SceneBuilder, SceneSettings, Search, Settings};
use ai_pathing::{Link, Outcome, unlimited};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;

use crate::polygon_cases::gap;
use crate::polygon_properties::{WORLD, brute_force, clear, points, scene, shapes, wide};
use crate::reloaded;

const NEAREST: Settings = Settings { or_nearest: true };

fn unprepared(radius: f32) -> SceneSettings {
    SceneSettings { radius, circle_sides: 8, prepare: false }
}

fn square(side: f32) -> [[f32; 2]; 4] {
    [[0.0, 0.0], [side, 0.0], [side, side], [0.0, side]]
}

/// `across`² trees, each somewhere in a square of its own, 10 wide.
fn trees(across: u16, radius: f32) -> impl Iterator<Item = Obstacle> {
    (0..across * across).map(move |tree| {
        let jitter = |prime: u32| (u32::from(tree).pow(2) * prime % 61) as f32 / 10.0 + 2.0;
        let corner = [tree % across, tree / across].map(|x| 10.0 * f32::from(x));
        Obstacle::circle([corner[0] + jitter(17), corner[1] + jitter(29)], radius)
    })
}

/// Long walls with gaps at alternate ends, and a post in each lane. The lanes are 4 wide.
fn switchbacks(lanes: u16) -> Scene {
    let side = 4.0 * f32::from(lanes);
    let obstacles = (1..lanes).flat_map(|lane| {
        let x = 4.0 * f32::from(lane);
        let bottom = if lane % 2 == 0 { 2.0 } else { 0.0 };
        let wall = Obstacle::rectangle([x, bottom], [x + 0.5, bottom + side - 2.0]);
        [wall, Obstacle::circle([x - 2.0, side / 2.0], 0.5)]
    });
    Scene::new(square(side), obstacles, unprepared(0.2)).unwrap()
}

proptest! {
    #![proptest_config(crate::seeded(250))]

    /// The same outcome in every bit, for the same budget, while a search is under way.
    #[test]
    fn an_edited_scene_answers_as_a_loaded_one_does(
        shapes in shapes(),
        edits in vec((0..5, any::<Index>(), points(), points()), 1..12),
        [start, goal] in [points(), points()],
        radius in prop_oneof![Just(0f32), Just(0.25), 0.01f32..0.6],
        slice in 0..3u32,
    ) {
        let mut edited = scene(&shapes, unprepared(radius));
        let mut search = Search::new();
        search.begin(start, goal, NEAREST);
        for (kind, index, a, b) in edits {
            let mut ids: Vec<_> = edited.obstacles().map(|entry| entry.0).collect();
            let chosen = (!ids.is_empty()).then(|| ids.swap_remove(index.index(ids.len())));
            match (kind, chosen) {
                (0, Some(id)) => edited.remove(id).unwrap(),
                (1, Some(id)) => {
                    let moved = edited.obstacle(id).unwrap().moved([a[0] / 4.0 - 1.5, a[1] / 4.0 - 1.5]);
                    edited.replace(id, moved).unwrap();
                }
                (2, _) => _ = edited.add_link(Link::one_way(a, b, 2.0)).unwrap(),
                (3, _) => _ = edited.add(Obstacle::polygon([a, b, [a[0] * 9.0 - 50.0, 99.0]])),
                _ => _ = edited.add(Obstacle::circle(a, 0.1 + b[0] / 8.0)).unwrap(),
            }
            let (loaded, mut resumed) = reloaded(&(edited.clone(), search.clone()));
            assert!(edited.walls().eq(loaded.walls()) && edited.fingerprint() == loaded.fingerprint());
            assert_eq!(edited.nearest_free(b), loaded.nearest_free(b));
            assert_eq!(edited.raycast(a, b), loaded.raycast(a, b));
            let [mut budget, mut same_budget] = [slice; 2];
            assert_eq!(search.run(&edited, &mut budget), resumed.run(&loaded, &mut same_budget));
            assert_eq!(budget, same_budget);
        }
        let mut loaded = reloaded(&edited);
        edited.prepare().unwrap();
        loaded.load_routes(&edited.routes_to_bytes().unwrap()).unwrap();
        let cost = |outcome: Outcome<Point>| outcome.path().map_or(-1.0, |path| path.cost);
        let searched = cost(search.run(&edited, &mut unlimited()));
        assert_eq!(searched, cost(loaded.find_path_with(start, goal, NEAREST, &mut search)));
    }

    #[test]
    fn paths_after_edits_equal_brute_force(mut shapes in shapes(), removals in vec(any::<Index>(), 0..4), pairs in vec([points(), points()], 4)) {
        let mut edited = scene(&[], unprepared(0.0));
        let mut ids: Vec<_> = shapes.iter().map(|shape| edited.add(Obstacle::polygon(shape.0.clone())).unwrap()).collect();
        for removal in removals.iter().take(shapes.len()) {
            let position = removal.index(shapes.len());
            shapes.remove(position);
            edited.remove(ids.remove(position)).unwrap();
        }
        for [a, b] in pairs.into_iter().filter(|pair| pair.iter().all(|&end| clear(&shapes, wide(end), wide(end), 1e-4))) {
            let expected = brute_force(&shapes, wide(a), wide(b));
            let cost = edited.find_path(a, b, &mut Search::new()).found().map(|path| path.cost);
            assert!((cost.unwrap_or(-1.0) - expected.unwrap_or(-1.0)).abs() < 1e-4);
            assert_eq!(edited.reaches(a, b), expected.is_some());
        }
    }

    #[test]
    fn the_nearest_free_point_equals_a_scan_of_every_wall(shapes in shapes(), point in prop_oneof![points(), [-60f32..72.0, -60f32..72.0]]) {
        let scene = scene(&shapes, unprepared(0.0));
        let point = Point::from(point);
        let scanned = scene.walls().map(|wall| gap(point, &wall.map(Into::into))).fold(f32::INFINITY, f32::min);
        let nearest = scene.nearest_free(point).unwrap();
        assert!(scene.is_free(nearest));
        assert!(scene.is_free(point) || ((nearest - point).norm() - scanned).abs() < 1e-4);
    }
}

#[test]
fn of_equally_near_places_the_cheapest_to_reach_is_taken() {
    let obstacles =
        [Obstacle::rectangle([2.0, 2.0], [4.0, 4.0]), Obstacle::circle([8.3, 8.1], 1.0)];
    for (radius, prepare) in [(0.0, true), (0.0, false), (0.3, true), (0.3, false)] {
        let settings = SceneSettings { radius, prepare, ..SceneSettings::default() };
        let scene = Scene::new(WORLD, obstacles.clone(), settings).unwrap();
        let mut search = Search::new();
        for click in [Point::new(3.0, 3.0), Point::new(8.3, 8.1)] {
            for offset in [[2.0, 0.0], [0.0, 2.0], [-2.0, 0.0], [0.0, -2.0]] {
                let start = [click.x + offset[0], click.y + offset[1]];
                let path = scene.find_path_with(start, click, NEAREST, &mut search).path().unwrap();
                assert!((path.cost - f64::from(1.0 - radius)).abs() < 1e-4, "{path:?}");
            }
        }
    }
}

#[test]
fn a_unit_that_is_shut_in_far_from_its_goal_goes_to_the_nearest_wall_of_its_room() {
    let walls =
        [Obstacle::rectangle([0.0, 1.5], [1.8, 1.8]), Obstacle::rectangle([1.5, 0.0], [1.8, 1.8])];
    let obstacles = trees(10, 0.1).chain(walls);
    let scene = Scene::new(square(100.0), obstacles, unprepared(0.0)).unwrap();
    let mut search = Search::new();
    for (click, end) in
        [([90.0, 90.0], [1.5, 1.5]), ([99.0, 0.5], [1.5, 0.5]), ([3.0, 1.0], [1.5, 1.0])]
    {
        let outcome = scene.find_path_with([1.0, 1.0], click, NEAREST, &mut search);
        assert!(matches!(outcome, Outcome::Partial(path) if path.points[1..] == [end.into()]));
    }
}

#[test]
fn paths_along_slanting_rows_of_tiles_are_valid() {
    let mut search = Search::new();
    for (angle, radius) in [(0.3, 0.25), (1.1, 0.31), (2.0, 0.1), (4.4, 0.25)] {
        let (sin, cos) = libm::sincosf(angle);
        let turned = |[x, y]: [f32; 2]| [x * cos - y * sin, x * sin + y * cos];
        let tiles = (0..196u16).filter(|&tile| u32::from(tile).pow(2) % 23 < 5).map(|tile| {
            let [x, y] = [tile % 14, tile / 14].map(f32::from);
            Obstacle::polygon([[x, y], [x + 1.0, y], [x + 1.0, y + 1.0], [x, y + 1.0]].map(turned))
        });
        let scene = Scene::new(square(14.0).map(turned), tiles, unprepared(radius)).unwrap();
        let place =
            |seed: u16| turned([seed * 37 % 139, seed * 53 % 137].map(|x| f32::from(x) / 10.0));
        let walls: Vec<_> = scene.walls().collect();
        for seed in 0..400 {
            // A vertex, as an `f32`, is often a hair inside both of its walls.
            let vertex = walls[usize::from(seed) * 7 % walls.len()][0];
            let start =
                if seed % 2 == 0 { vertex } else { scene.nearest_free(place(seed)).unwrap() };
            let path =
                scene.find_path_with(start, place(3 * seed + 1), NEAREST, &mut search).path();
            let path = path.unwrap();
            let length: f32 = path.points.windows(2).map(|leg| (leg[1] - leg[0]).norm()).sum();
            assert!(scene.path_holds(path.points), "{path:?}");
            assert!((f64::from(length) - path.cost).abs() < 1e-3, "{path:?}");
        }
    }
}

#[test]
fn edits_on_every_tick_do_not_delay_a_search() {
    let ticks_with = |obstacle: Option<Obstacle>| {
        let mut scene = switchbacks(12);
        let mut search = Search::new();
        search.begin([1.0, 1.0], [30.0, 30.0], Settings::default());
        let mut placed = None;
        let mut ticks = 0;
        while !search.run(&scene, &mut 5).is_final() {
            ticks += 1;
            assert!(ticks < 1_000, "the search starves");
            match placed.take() {
                Some(id) => scene.remove(id).unwrap(),
                None => placed = obstacle.clone().map(|obstacle| scene.add(obstacle).unwrap()),
            }
        }
        let mut fresh = Search::new();
        assert_eq!(
            search.run(&scene, &mut 0),
            scene.find_path([1.0, 1.0], [30.0, 30.0], &mut fresh)
        );
        ticks
    };
    let undisturbed = ticks_with(None);
    assert!(undisturbed > 10);
    assert_eq!(ticks_with(Some(Obstacle::circle([46.0, 10.0], 0.5))), undisturbed);
    // This one is on the route, which makes the search a little larger.
    assert!(ticks_with(Some(Obstacle::circle([6.0, 10.0], 0.5))) < 2 * undisturbed);
}

#[test]
fn a_scene_built_in_slices_and_saved_between_them_equals_a_whole_one() {
    let settings = SceneSettings { radius: 0.3, ..SceneSettings::default() };
    let whole = Scene::new(square(60.0), trees(6, 3.5), settings).unwrap();
    let mut builder = SceneBuilder::new(square(60.0), trees(6, 3.5), settings).unwrap();
    let mut unsaved = builder.clone();
    let mut calls = 0u32;
    let sliced = loop {
        calls += 1;
        let built = builder.build_within(&mut 100).unwrap();
        assert_eq!(built.is_some(), unsaved.build_within(&mut 100).unwrap().is_some());
        if let Some(scene) = built {
            break scene;
        } else if calls.is_multiple_of(37) {
            builder = reloaded(&builder);
        }
    };
    assert!(calls > 100 && sliced.walls().eq(whole.walls()));
    assert_eq!(sliced.routes_to_bytes().unwrap(), whole.routes_to_bytes().unwrap());
    assert!(reloaded(&builder).build_within(&mut 100).unwrap().is_none());
}

#[test]
fn labels_prepared_in_slices_and_saved_between_them_equal_whole_ones() {
    let mut scene = switchbacks(6);
    let mut unsaved = scene.clone();
    let mut whole = scene.clone();
    whole.prepare().unwrap();
    let mut calls = 0;
    while !unsaved.prepare_within(&mut 150).unwrap() {
        assert!(!scene.prepare_within(&mut 150).unwrap());
        scene = reloaded(&scene);
        calls += 1;
    }
    assert!(scene.prepare_within(&mut 150).unwrap() && calls > 3);
    assert_eq!(scene.routes_to_bytes(), whole.routes_to_bytes());
}

#[test]
fn labels_are_prepared_by_default_only_where_they_pay() {
    let is_prepared = |radius: f32| {
        Scene::new(square(120.0), trees(12, radius), SceneSettings::default())
            .unwrap()
            .is_prepared()
    };
    assert!(!is_prepared(1.0), "open ground");
    assert!(is_prepared(4.5), "winding passages");
}

#[test]
fn a_default_build_among_pillars_costs_little_more_than_an_unprepared_one() {
    let work = |prepare: bool| {
        let pillars = (0..225u16).map(|index| {
            let [x, y] = [index % 15, index / 15].map(|step| 8.0 * f32::from(step) + 3.0);
            Obstacle::rectangle([x, y], [x + 3.0, y + 3.0])
        });
        let settings = SceneSettings { radius: 0.3, prepare, ..Default::default() };
        let mut builder = SceneBuilder::new(square(124.0), pillars, settings).unwrap();
        let mut budget = u32::MAX;
        let scene = builder.build_within(&mut budget).unwrap().unwrap();
        assert!(!scene.is_prepared());
        u32::MAX - budget
    };
    assert!(work(true) < 2 * work(false));
}

#[test]
fn labels_that_prove_too_large_are_given_up_however_the_build_is_sliced() {
    // Narrow streets pass for chokepoints in the sample searches.
    let work = |slice: u32| {
        let blocks = (0..484u16).map(|index| {
            let [x, y] = [index % 22, index / 22].map(|step| 8.0 * f32::from(step) + 1.0);
            Obstacle::rectangle([x, y], [x + 6.0, y + 6.0])
        });
        let mut builder = SceneBuilder::new(square(176.0), blocks, Default::default()).unwrap();
        let mut spent = 0;
        loop {
            let mut budget = slice;
            let scene = builder.build_within(&mut budget).unwrap();
            spent += slice - budget;
            if let Some(scene) = scene {
                assert!(!scene.is_prepared());
                return spent;
            }
        }
    };
    let whole = work(u32::MAX);
    assert!((1_000_000..2_000_000).contains(&whole), "{whole}");
    assert_eq!(work(5_000), whole);
}

#[test]
fn a_start_too_near_a_wall_is_explained() {
    let settings = SceneSettings { radius: 0.5, ..Default::default() };
    let scene = Scene::new(square(10.0), [], settings).unwrap();
    let mut search = Search::new();
    assert_eq!(scene.find_path([0.2, 5.0], [5.0, 5.0], &mut search), Outcome::StartBlocked);
    let reason = search.explain().unwrap().reason;
    assert_eq!(reason, "the start is in a wall, or within the radius of one");
}

#[test]
fn an_edit_leaves_a_clone_as_it_was() {
    let mut scene = switchbacks(4);
    let mut snapshot = None;
    assert_eq!(allocation_counter::measure(|| snapshot = Some(scene.clone())).count_total, 0);
    scene.add(Obstacle::rectangle([0.0, 3.0], [4.2, 4.0])).unwrap();
    assert!(!scene.reaches([1.0, 1.0], [14.0, 14.0]));
    assert!(snapshot.unwrap().reaches([1.0, 1.0], [14.0, 14.0]));
}

#[test]
fn warm_queries_with_links_and_blocked_points_allocate_nothing() {
    let mut scene = switchbacks(6);
    scene.add(Obstacle::rectangle([8.0, 3.0], [12.2, 4.0])).unwrap();
    scene.add_link(Link::one_way([6.0, 6.0], [14.0, 6.0], 1.0)).unwrap();
    let mut search = Search::new();
    let mut work = || {
        let outcome = scene.find_path_with([1.0, 1.0], [18.0, 12.0], NEAREST, &mut search);
        assert!(matches!(outcome, Outcome::Partial(path) if path.links.len() == 1));
        assert!(scene.reaches([1.0, 1.0], [22.0, 2.0]) && scene.nearest_free([4.2, 9.0]).is_some());
    };
    work();
    assert_eq!(allocation_counter::measure(work).count_total, 0);
}

#[test]
fn degenerate_obstacles_can_be_added_and_removed() {
    let mut scene = scene(&[], unprepared(0.0));
    let empty = scene.fingerprint();
    let mut obstacles = vec![
        Obstacle::circle([3.0, 3.0], 1e-30),
        Obstacle::rectangle([0.0, 0.0], [1e-20, 1e-20]),
        Obstacle::rectangle([100.0, 100.0], [150.0, 150.0]),
        Obstacle::polygon([[1.0, 0.0], [1.0, 1e-9], [1.01, 0.0]]),
    ];
    obstacles.extend(vec![Obstacle::circle([6.0, 6.0], 1.0); 40]);
    let ids: Vec<_> = obstacles.into_iter().map(|obstacle| scene.add(obstacle).unwrap()).collect();
    assert!(scene.walls().eq(reloaded(&scene).walls()));
    assert!(scene.find_path([2.0, 2.0], [9.0, 9.0], &mut Search::new()).found().is_some());
    assert_eq!(scene.nearest_free([3e38, 6.0]).map(|point| point.x), Some(12.0));

    let flood = scene.add(Obstacle::rectangle([-90.0, -90.0], [90.0, 90.0])).unwrap();
    assert_eq!(scene.nearest_free([1.0, 1.0]), None);
    for id in ids.into_iter().chain([flood]) {
        scene.remove(id).unwrap();
    }
    assert_eq!((scene.walls().count(), scene.fingerprint()), (4, empty));
}
