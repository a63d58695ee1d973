//! Saves that version 0.1.0 wrote in mid-work, in JSON and in postcard. Each must load and finish
//! with the right answer, both as it is and after a round trip through today's formats.

use ai_pathing::graph::{self, Waypoints};
use ai_pathing::grid::{
    FlowField, FlowSettings, Goal, Guidance, Method, Moves, Navigator, NavigatorSettings, Occasion,
    Search, Settings,
};
use ai_pathing::polygons::{self, Obstacle, Point, Scene, SceneSettings};
use ai_pathing::{Cell, Grid, Map, Outcome, OwnedPath, Queue};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::reloaded;

fn fixture(file: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/fixtures/{file}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// A released save as read from JSON, as read from postcard, and as saved again.
fn released<T: Serialize + DeserializeOwned>(name: &str) -> [T; 3] {
    let from_text: T = serde_json::from_slice(&fixture(&format!("{name}-v1.json"))).unwrap();
    let bytes = fixture(&format!("{name}-v1.postcard"));
    let (from_bytes, rest) = postcard::take_from_bytes::<T>(&bytes).unwrap();
    assert!(rest.is_empty(), "{name}: {} bytes were not read", rest.len());
    assert_eq!(
        serde_json::to_string(&from_text).unwrap(),
        serde_json::to_string(&from_bytes).unwrap()
    );
    let saved_again = reloaded(&from_bytes);
    [from_text, from_bytes, saved_again]
}

#[track_caller]
fn assert_cost<P>(outcome: &Outcome<'_, P>, expected: f64) {
    let cost = outcome.path().unwrap().cost;
    assert!(outcome.is_final() && (cost - expected).abs() < 1e-4, "{cost} is not {expected}");
}

/// The agents that a queue answers, with the cost of each path, counting answers that it holds
/// already.
fn answers<M: Map>(mut queue: Queue<M>, map: &M) -> Vec<(u64, Option<f64>)> {
    let mut answers = std::collections::BTreeMap::new();
    for _ in 0..100 {
        for (agent, outcome) in queue.finished() {
            answers.insert(agent, outcome.path().map(|path| (path.cost * 1e3).round() / 1e3));
        }
        queue.work(map, &mut 50);
    }
    answers.into_iter().collect()
}

#[test]
fn released_grid_searches_finish() {
    // Uniform costs, terrain costs, two goals with four-way moves, a walled-in goal, and a wide
    // unit.
    let expected = [
        ([11, 3], 15.899_495),
        ([11, 3], 18.881_728),
        ([7, 7], 14.0),
        ([11, 4], 19.881_728),
        ([10, 0], 17.899_495),
    ];
    for searches in released::<Vec<(Grid, Search)>>("grid-searches") {
        assert_eq!(searches.len(), expected.len());
        for ((grid, mut search), (end, cost)) in searches.into_iter().zip(expected) {
            let outcome = search.run(&grid, &mut 99_999);
            assert_cost(&outcome, cost);
            assert_eq!(outcome.path().unwrap().points.last(), Some(&Cell::from(end)));
            assert_eq!(matches!(outcome, Outcome::Partial(_)), end == [11, 4]);
        }
    }
}

#[test]
fn released_flow_fields_finish_building_and_repairing() {
    for (grid, fields) in released::<(Grid, [FlowField; 2])>("flow-fields") {
        let mut search = Search::new();
        for mut field in fields {
            field.update(&grid);
            for cell in grid.cells() {
                let path = grid.find_path(cell, [11, 3], &mut search).found();
                let expected = path.map_or(-1.0, |path| path.cost);
                assert!((field.cost(cell).unwrap_or(-1.0) - expected).abs() < 1e-4, "{cell}");
            }
        }
    }
}

#[test]
fn a_released_grid_queue_answers_everyone_who_did_not_cancel() {
    for (grid, queue) in released::<(Grid, Queue<Grid>)>("grid-queue") {
        let expected = [(1, Some(1.0)), (2, None), (3, Some(18.882)), (5, Some(15.071))];
        assert_eq!(answers(queue, &grid), expected);
    }
}

#[test]
fn a_released_navigator_leads_its_agents_to_their_goals() {
    for (mut grid, mut navigator, mut positions) in
        released::<(Grid, Navigator, Vec<Point>)>("navigator-walk")
    {
        for _ in 0..300 {
            navigator.work(&mut grid, &mut 2_000);
            for (agent, position) in positions.iter_mut().enumerate() {
                if let Guidance::Toward(point) = navigator.guide(&grid, agent, *position) {
                    *position += (point - *position).cap_magnitude(0.25);
                }
            }
        }
        for (agent, goal) in [(0, [11, 3]), (1, [10, 2]), (2, [7, 7]), (4, [9, 4])] {
            assert_eq!(navigator.guidance(agent), Guidance::Arrived, "agent {agent}");
            assert!((positions[agent] - grid.centre(goal)).norm() < 0.75, "agent {agent}");
        }
        assert_eq!(navigator.guidance(3), Guidance::CutOff);
        assert_eq!(navigator.guidance(5), Guidance::Idle);
    }
}

type Scenes = (Scene, Scene, polygons::Search, Queue<Scene>);

#[test]
fn released_scenes_and_their_searches_finish() {
    const LENGTH: f64 = 26.4157;
    for (mut plain, prepared, mut search, queue) in released::<Scenes>("scenes") {
        assert!(prepared.is_prepared() && !plain.is_prepared());
        assert_cost(&search.run(&plain, &mut 99_999), LENGTH);
        assert_cost(&prepared.find_path([1.0, 5.0], [19.0, 2.0], &mut search), LENGTH);

        let settings = polygons::Settings { or_nearest: true };
        let click = prepared.find_path_with([1.0, 5.0], [14.0, 2.0], settings, &mut search);
        let click = (click.path().unwrap().cost * 1e3).round() / 1e3;
        assert_eq!(answers(queue, &plain), [(1, Some(3.0)), (2, Some(click))]);

        plain.load_routes(&fixture("scene-routes-v1.save")).unwrap();
        assert!(plain.is_prepared());
        assert_cost(&plain.find_path([1.0, 5.0], [19.0, 2.0], &mut search), LENGTH);

        // The fourth obstacle was removed before the save, and its id stays used.
        let id = plain.add(Obstacle::circle([1.0, 1.0], 0.5)).unwrap();
        assert_eq!(serde_json::to_string(&id).unwrap(), "4");
    }
}

fn four_waypoints() -> Waypoints {
    let points = [[0.0, 0.0], [3.0, 4.0], [6.0, 0.0], [6.0, -2.0]];
    Waypoints::new(points, [(0, 1), (1, 2), (2, 3)]).unwrap()
}

#[test]
fn released_graph_searches_finish() {
    // An endless grid with a wall three cells long.
    let successors = |&(x, y): &(i32, i32)| {
        let around = [(x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)];
        around.into_iter().filter(|&(x, y)| x != 1 || y.abs() > 1).map(|cell| (cell, 1.1))
    };
    for (mut search, queue) in
        released::<(graph::Search<(i32, i32)>, Queue<Waypoints>)>("graph-searches")
    {
        assert_cost(&search.run(&mut 999, successors, |_| 0.0, |&cell| cell == (3, 0)), 7.7);
        assert_eq!(answers(queue, &reloaded(&four_waypoints())), [(1, Some(5.0)), (2, Some(12.0))]);
    }
}

#[test]
fn a_released_graph_index_loads() {
    let waypoints = four_waypoints();
    let cache = fixture("graph-index-v1.save");
    let index = graph::Index::from_bytes(&cache, waypoints.graph(), |edge| *edge.weight()).unwrap();
    assert_cost(&index.find_path(0, 3, &mut graph::IndexSearch::default()), 12.0);
}

type SmallValues = (
    [Moves; 4],
    [Settings; 2],
    FlowSettings,
    NavigatorSettings,
    [Goal; 3],
    [Guidance; 5],
    [Occasion; 5],
    SceneSettings,
    polygons::Settings,
);

#[test]
fn released_settings_and_enums_keep_their_meaning() {
    use Guidance::{Arrived, CutOff, Idle, Toward, Waiting};
    use Moves::{Eight, EightCutting, EightSqueezing, Four};
    use Occasion::{Blocked, Freed, NextStage, Sent, Strayed};

    for (moves, [query, default], flow, navigator, goals, guidance, occasions, scene, click) in
        released::<SmallValues>("settings")
    {
        assert_eq!(moves, [Four, Eight, EightCutting, EightSqueezing]);
        assert_eq!((query.method, query.or_nearest, query.size), (Method::AStar, true, 3));
        assert_eq!(default, Settings::default());
        assert_eq!((flow.size, flow.range), (2, 9.5));
        assert_eq!((navigator.clearance, navigator.lane, navigator.spare_fields), (0.25, 1.5, 7));
        assert_eq!(goals[..2], [Goal::Cell([1, 2].into()), Goal::Shared([3, 4].into())]);
        assert!(matches!(goals[2], Goal::Nearest(_)));
        assert_eq!(guidance, [Idle, Waiting, Toward([1.5, 2.5].into()), Arrived, CutOff]);
        assert_eq!(occasions, [Sent, Blocked, Strayed, NextStage, Freed]);
        assert_eq!(scene, SceneSettings { radius: 0.5, circle_sides: 12, prepare: true });
        assert!(click.or_nearest);
    }
}

#[test]
fn an_owned_path_keeps_every_bit_and_a_damaged_one_is_refused() {
    let path = OwnedPath { points: vec![3, 1, 4], cost: 0.1 + 0.2, links: Vec::new() };
    assert_eq!(reloaded(&path), path);
    let text = serde_json::to_string(&path).unwrap();
    assert!(!text.contains('.'), "a decimal cost could be rounded: {text}");

    let load = |text: &str| serde_json::from_str::<OwnedPath<u32>>(text);
    let crossing = |leg: u32| text.replace("[]", &format!(r#"[{{"leg":{leg},"link":0}}]"#));
    assert_eq!(load(&crossing(1)).unwrap().links[0].leg, 1);
    assert!(load(&crossing(2)).is_err());
    assert!(load(&text.replace("[3,1,4]", "[]")).is_err());
    assert!(load(&serde_json::to_string(&OwnedPath { cost: f64::NAN, ..path }).unwrap()).is_err());
}

#[test]
fn damaged_waypoints_are_refused() {
    let text = serde_json::to_string(&four_waypoints()).unwrap().replace("[2,3]", "[2,4]");
    let error = serde_json::from_str::<Waypoints>(&text).unwrap_err();
    assert!(error.to_string().starts_with("waypoint 4"), "{error}");
}

/// The most memory that loading any damaged copy of a save holds at once.
fn most_memory_to_load<T: DeserializeOwned>(saved: &serde_json::Value) -> u64 {
    let load = |value: serde_json::Value| {
        allocation_counter::measure(|| drop(serde_json::from_value::<T>(value))).bytes_max
    };
    let mut copies = crate::promises::damaged(saved);
    // `damaged` has only numbers that are small or beyond every limit. This one is just within
    // them.
    let text = serde_json::to_string(&copies).unwrap().replace("2147483647", "60000000");
    copies.extend(serde_json::from_str::<Vec<serde_json::Value>>(&text).unwrap());
    copies.into_iter().map(load).max().unwrap()
}

#[test]
fn a_small_damaged_save_takes_little_memory() {
    let read = |file: &str| serde_json::from_slice::<serde_json::Value>(&fixture(file)).unwrap();
    let graphs = read("graph-searches-v1.json");
    let scenes = read("scenes-v1.json");
    let scene: Scene = serde_json::from_value(scenes[0].clone()).unwrap();
    let peaks = [
        most_memory_to_load::<graph::Search<(i32, i32)>>(&graphs[0]),
        most_memory_to_load::<polygons::Search>(&scenes[2]),
        most_memory_to_load::<Scene>(&serde_json::to_value(scene).unwrap()),
        most_memory_to_load::<Waypoints>(&serde_json::to_value(four_waypoints()).unwrap()),
    ];
    assert!(peaks.iter().all(|&bytes| bytes < 1_000_000), "{peaks:?}");
}
