//! Scenes on a small lattice, where everything touches and lines up, against brute force.
//!
//! The brute force needs no special cases: it grows each convex piece by a hair, which closes every
//! point of contact, and then joins all pairs of corners.

use ai_pathing::Outcome;
use ai_pathing::nalgebra::{Point2, Vector2};
use ai_pathing::polygons::{Obstacle, Point, Scene, SceneSettings, Search, Settings};
use ai_pathing::unlimited;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::reloaded;

type P = Point2<f64>;
const HAIR: f64 = 1e-8;
pub const WORLD: [[f32; 2]; 4] = [[0.0, 0.0], [12.0, 0.0], [12.0, 12.0], [0.0, 12.0]];

/// An obstacle's ring, and anticlockwise convex pieces that cover the same.
#[derive(Clone, Debug)]
pub struct Shape(pub Vec<[f32; 2]>, Vec<Vec<P>>);

pub fn shapes() -> impl Strategy<Value = Vec<Shape>> {
    let shape = ([-1..11i32, -1..11], [1..5i32, 1..5], [-4..5i32, -4..5], 0..4, any::<bool>())
        .prop_map(|([x, y], [w, h], [u, v], kind, reversed)| {
            let boxed = |w: i32, h: i32| vec![[x, y], [x + w, y], [x + w, y + h], [x, y + h]];
            let (mut ring, pieces) = match (kind, (w * v - h * u).signum()) {
                (0, _) | (_, 0) => (boxed(w, h), vec![boxed(w, h)]),
                (1, _) => (
                    vec![
                        [x, y],
                        [x + w + 1, y],
                        [x + w + 1, y + 1],
                        [x + 1, y + 1],
                        [x + 1, y + h + 1],
                        [x, y + h + 1],
                    ],
                    vec![boxed(w + 1, 1), boxed(1, h + 1)],
                ),
                (_, 1) => (
                    vec![[x, y], [x + w, y + h], [x + u, y + v]],
                    vec![vec![[x, y], [x + w, y + h], [x + u, y + v]]],
                ),
                _ => (
                    vec![[x, y], [x + w, y + h], [x + u, y + v]],
                    vec![vec![[x, y], [x + u, y + v], [x + w, y + h]]],
                ),
            };
            if reversed {
                ring.reverse();
            }
            let pieces = pieces
                .into_iter()
                .map(|piece| piece.into_iter().map(|p| p.map(f64::from).into()).collect());
            Shape(ring.into_iter().map(|p| p.map(|x| x as f32)).collect(), pieces.collect())
        });
    vec(shape, 0..14)
}

pub fn points() -> impl Strategy<Value = [f32; 2]> {
    prop_oneof![[0f32..12.0, 0f32..12.0], [0..24, 0..24].prop_map(|p| p.map(|x| x as f32 / 2.0))]
}

pub fn scene(shapes: &[Shape], settings: SceneSettings) -> Scene {
    Scene::new(WORLD, shapes.iter().map(|shape| Obstacle::polygon(shape.0.clone())), settings)
        .unwrap()
}

fn outward(piece: &[P], edge: usize) -> Vector2<f64> {
    let along = (piece[(edge + 1) % piece.len()] - piece[edge]).normalize();
    Vector2::new(along.y, -along.x)
}

/// Whether a segment misses every piece, when the pieces are grown by `margin`.
pub fn clear(shapes: &[Shape], a: P, b: P, margin: f64) -> bool {
    let misses = |piece: &Vec<P>| {
        let mut enters = 0.0f64;
        let mut leaves = 1.0f64;
        for edge in 0..piece.len() {
            let [from, to] = [a, b].map(|p| (p - piece[edge]).dot(&outward(piece, edge)) - margin);
            match (from > 0.0, to > 0.0) {
                (true, true) => return true,
                (true, false) => enters = enters.max(from / (from - to)),
                (false, true) => leaves = leaves.min(from / (from - to)),
                _ => {}
            }
        }
        enters > leaves
    };
    a.iter().chain(&b.coords).all(|&x| x > margin && x < 12.0 - margin)
        && shapes.iter().flat_map(|shape| &shape.1).all(misses)
}

pub fn brute_force(shapes: &[Shape], start: P, goal: P) -> Option<f64> {
    let mut nodes = vec![(start, 0.0), (goal, f64::INFINITY)];
    for piece in shapes.iter().flat_map(|shape| &shape.1) {
        let mitre = |i: usize| {
            let a = outward(piece, i);
            let b = outward(piece, (i + piece.len() - 1) % piece.len());
            (piece[i] + (a + b) * (2.0 * HAIR / (1.0 + a.dot(&b))), f64::INFINITY)
        };
        nodes.extend((0..piece.len()).map(mitre));
    }
    loop {
        let (here, cost) =
            nodes.swap_remove((0..nodes.len()).min_by(|&a, &b| nodes[a].1.total_cmp(&nodes[b].1))?);
        if here == goal || cost.is_infinite() {
            return cost.is_finite().then_some(cost);
        }
        for (there, best) in nodes.iter_mut().filter(|node| clear(shapes, here, node.0, HAIR)) {
            *best = best.min(cost + (*there - here).norm());
        }
    }
}

pub fn cost(scene: &Scene, a: [f32; 2], b: [f32; 2]) -> f64 {
    scene.find_path(a, b, &mut Search::new()).found().map_or(f64::INFINITY, |path| path.cost)
}

pub fn wide(point: impl Into<[f32; 2]>) -> P {
    point.into().map(f64::from).into()
}

proptest! {
    #![proptest_config(crate::seeded(500))]

    #[test]
    fn paths_equal_brute_force(shapes in shapes(), pairs in vec((points(), points()), 6), prepare: bool) {
        let scene = scene(&shapes, SceneSettings { prepare, ..Default::default() });
        let mut search = Search::new();
        for (a, b) in pairs.into_iter().filter(|pair| [pair.0, pair.1].iter().all(|&p| clear(&shapes, wide(p), wide(p), 1e-4))) {
            let truth = brute_force(&shapes, wide(a), wide(b));
            let path = scene.find_path(a, b, &mut search).found();
            assert!((path.map_or(-1.0, |path| path.cost) - truth.unwrap_or(-1.0)).abs() < 1e-4, "{a:?} to {b:?}: {path:?} is not {truth:?}");
            if let Some(path) = path {
                let legs = path.points.windows(2).map(|leg| (wide(leg[0]), wide(leg[1])));
                assert!(legs.clone().all(|(a, b)| clear(&shapes, a, b, -1e-5)) && scene.path_holds(path.points));
                assert!((legs.map(|(a, b)| (a - b).norm()).sum::<f64>() - path.cost).abs() < 1e-4);
            }
        }
    }

    #[test]
    fn lengths_are_a_metric_and_a_visible_goal_is_one_segment(shapes in shapes(), [a, b, c] in [points(), points(), points()]) {
        let scene = scene(&shapes, SceneSettings::default());
        assert!(cost(&scene, a, b) == cost(&scene, b, a) || (cost(&scene, a, b) - cost(&scene, b, a)).abs() < 1e-9);
        // A path may start or end where two obstacles touch, but may not go through.
        if clear(&shapes, wide(b), wide(b), 1e-4) {
            assert!(cost(&scene, a, c) <= cost(&scene, a, b) + cost(&scene, b, c) + 1e-6);
        }
        let one_segment = scene.find_path(a, b, &mut Search::new()).found().is_some_and(|path| path.points.len() <= 2);
        assert_eq!([scene.line_of_sight(a, b), scene.line_of_sight(b, a)], [one_segment; 2]);
        assert!(one_segment || !clear(&shapes, wide(a), wide(b), 1e-5));
    }

    #[test]
    fn rays_and_partial_paths_end_on_walls(shapes in shapes(), a in points(), b in [-5f32..17.0, -5f32..17.0]) {
        let scene = scene(&shapes, SceneSettings::default());
        let mut search = Search::new();
        prop_assume!(scene.is_free(a));
        let stop = scene.raycast(a, b).map_or(Point::from(b), |hit| hit.point);
        assert!(clear(&shapes, wide(a), wide(stop), -1e-4) && (stop == b.into() || !clear(&shapes, wide(stop), wide(stop), 1e-4)));
        let end = *scene.find_path_with(a, b, Settings { or_nearest: true }, &mut search).path().unwrap().points.last().unwrap();
        let gap = |point: Point| (point - Point::from(b)).norm();
        assert!(scene.is_free(end) && gap(end) <= gap(stop) + 1e-4 && gap(scene.nearest_free(b).unwrap()) <= gap(end) + 1e-4);
    }

    #[test]
    fn a_path_keeps_its_radius_from_every_wall(shapes in shapes(), a in points(), b in points(), radius in 0.05f32..0.8) {
        let scene = scene(&shapes, SceneSettings { radius, prepare: false, ..Default::default() });
        let mut search = Search::new();
        let path = scene.find_path(a, b, &mut search).found();
        assert!(path.is_none_or(|path| scene.path_holds(path.points)));
        for leg in path.iter().flat_map(|path| path.points.windows(2)) {
            for point in (0..=40).map(|step| leg[0] + (leg[1] - leg[0]) * (step as f32 / 40.0)) {
                let rings = shapes.iter().map(|shape| &shape.0[..]).chain([&WORLD[..]]);
                assert!(rings.map(|ring| crate::polygon_cases::gap(point, ring)).all(|gap| gap >= radius - 1e-5));
            }
        }
    }

    #[test]
    fn slices_saves_edits_and_many_goals_change_nothing(shapes in shapes(), a in points(), goals in vec(points(), 1..4), slice in 1..4u32) {
        let whole = scene(&shapes, SceneSettings::default());
        let mut edited = scene(&[], SceneSettings { prepare: false, ..Default::default() });
        let mut search = Search::new();
        search.begin_any(a, goals.clone(), Settings::default());
        let spare = edited.add(Obstacle::circle([6.0, 6.0], 2.0)).unwrap();
        for shape in &shapes {
            edited.add(Obstacle::polygon(shape.0.clone())).unwrap();
            assert!(search.run(&edited, &mut { slice }).path().is_none_or(|path| edited.path_holds(path.points)));
        }
        edited.remove(spare).unwrap();
        let edited = reloaded(&edited);
        while !search.run(&edited, &mut { slice }).is_final() {
            search = reloaded(&search);
        }
        let mut unsliced = Search::new();
        let best = goals.iter().map(|&goal| cost(&whole, a, goal)).fold(f64::INFINITY, f64::min);
        unsliced.begin_any(a, goals, Settings::default());
        assert_eq!(search.run(&edited, &mut 0), unsliced.run(&edited, &mut unlimited()));
        for scene in [&edited, &whole] {
            let outcome: Outcome<Point> = search.run(scene, &mut 0);
            assert!(outcome.found().map_or(best.is_infinite(), |path| (path.cost - best).abs() < 1e-9));
        }
    }
}
