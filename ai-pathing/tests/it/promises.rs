//! Determinism, allocation, and saves that are old or damaged.

use ai_pathing::grid::{FlowField, Method, Search, Settings};
use ai_pathing::polygons::Scene;
use ai_pathing::{Cell, Grid, Queue};
use serde_json::Value;

/// A grid with a cost and a stale region, and a search three expansions into it.
const SAVED: &str = include_str!("../fixtures/grid-and-search-v1.json");

fn rubble() -> Grid {
    Grid::from_fn(90, 70, |x, y| (x * x * 7 + y * y * 3 + x * y) % 11 > 1 || x == y).unwrap()
}

/// Copies of `value` with each number in turn replaced by a few others.
pub fn damaged(value: &Value) -> Vec<Value> {
    let with = |key: &dyn Fn(&mut Value) -> &mut Value| -> Vec<Value> {
        let replace = |part| {
            let mut copy = value.clone();
            *key(&mut copy) = part;
            copy
        };
        damaged(key(&mut value.clone())).into_iter().map(replace).collect()
    };
    match value {
        Value::Number(_) => [-1i64, 0, 1, 2, 7, 1000, i32::MAX.into()].map(Value::from).into(),
        Value::Array(items) => (0..items.len()).flat_map(|i| with(&|v| &mut v[i])).collect(),
        Value::Object(map) => map.keys().flat_map(|k| with(&|v| &mut v[k])).collect(),
        _ => vec![Value::Null],
    }
}

#[test]
fn paths_are_deterministic() {
    let grid = rubble();
    let mut search = Search::new();
    let mut hash = grid.fingerprint();
    for (goal, method) in
        grid.cells().step_by(97).zip([Method::Fastest, Method::AStar].into_iter().cycle())
    {
        let settings = Settings { method, or_nearest: true, size: 1 };
        let path = grid.find_path_with([30, 30], goal, settings, &mut search).path().unwrap();
        let words =
            path.points.iter().map(|p| (p.x * 100 + p.y) as u64).chain([path.cost.to_bits()]);
        hash = words.fold(hash, |hash, word| (hash ^ word).wrapping_mul(0x100_0000_01b3));
    }
    assert_eq!(hash, 12_685_540_353_022_010_154);
}

#[test]
fn warm_queries_and_edits_allocate_nothing() {
    let mut grid = rubble();
    let mut search = Search::new();
    let mut smooth = Vec::new();
    let mut work = || {
        for method in [Method::Fastest, Method::AStar] {
            grid.set_open([5, 5], method == Method::AStar).unwrap();
            grid.refresh_regions();
            let settings = Settings { method, or_nearest: true, size: 1 };
            let path =
                grid.find_path_with([30, 30], [89, 3], settings, &mut search).path().unwrap();
            grid.smooth(path.points, &mut smooth);
        }
    };
    work();
    assert_eq!(allocation_counter::measure(work).count_total, 0);
}

#[test]
fn maps_and_searches_fit_any_ecs() {
    fn share<T: Clone + Send + Sync + 'static>(value: &T) -> std::sync::Arc<T> {
        value.clone().into()
    }
    let grid = share(&rubble());
    let search = share(&Search::new());
    let found =
        move || grid.find_path([30, 30], [30, 30], &mut (*search).clone()).found().is_some();
    assert!(std::thread::spawn(found).join().unwrap());
}

#[test]
fn a_version_1_save_resumes() {
    let (grid, mut search): (Grid, Search) = serde_json::from_str(SAVED).unwrap();
    assert_eq!(
        (grid.cost([1, 2]), grid.cell_size(), grid.regions_are_fresh()),
        (Some(3.0), 2.0, false)
    );
    assert!(search.run(&grid, &mut 0).path().is_some());
    assert_eq!(search.explain().unwrap().expanded, 3);
    let path = search.run(&grid, &mut 99).found().unwrap();
    let settings = Settings { method: Method::AStar, ..Settings::default() };
    assert_eq!(
        Some(path),
        grid.find_path_with([0, 0], [4, 0], settings, &mut Search::new()).found()
    );
}

#[test]
fn a_newer_save_is_refused() {
    let newer = SAVED.replace("\"version\":1", "\"version\":3");
    let error = serde_json::from_str::<(Grid, Search)>(&newer).unwrap_err();
    assert!(error.to_string().contains("format version 3"));
}

#[test]
fn a_damaged_save_is_refused_or_harmless() {
    for value in damaged(&serde_json::from_str(SAVED).unwrap()) {
        if let Ok((grid, mut search)) = serde_json::from_value::<(Grid, Search)>(value) {
            let points: &[Cell] =
                search.run(&grid, &mut 999).path().map_or(&[], |path| path.points);
            assert!(grid.path_holds(points));
        }
    }
}

/// A flow field in mid-build, and a scene with a request in mid-search.
type Later = (FlowField, Scene, Queue<Scene>);
const LATER: &str = include_str!("../fixtures/field-scene-and-queue-v1.json");

#[test]
fn a_version_1_field_scene_and_queue_resume() {
    let (mut field, scene, mut queue): Later = serde_json::from_str(LATER).unwrap();
    assert_eq!((field.cost([1, 0]), field.cost([3, 0])), (Some(1.0), None));
    field.update(&Grid::new(4, 1).unwrap());
    assert_eq!(field.cost([3, 0]), Some(3.0));
    queue.work(&scene, &mut 3);
    let (agent, outcome) = queue.finished().next().unwrap();
    assert_eq!((agent, outcome.found().unwrap().cost), (5, 12.0));
}

#[test]
fn a_damaged_field_scene_or_queue_is_refused_or_harmless() {
    for value in damaged(&serde_json::from_str(LATER).unwrap()) {
        if let Ok((mut field, scene, mut queue)) = serde_json::from_value::<Later>(value) {
            assert!(field.update_within(&Grid::new(4, 1).unwrap(), &mut 999));
            queue.work(&scene, &mut 999);
            assert!(
                queue
                    .finished()
                    .filter_map(|answer| answer.1.path())
                    .all(|path| scene.path_holds(path.points))
            );
        }
    }
}
