//! Paths among polygons against the `polyanya` crate.

use std::path::Path;

use ai_pathing::moving_ai::Scenario;
use ai_pathing::polygons::Search;
use anyhow::Result;
use benches::scenes::{REAL, SMALL, SceneCase, tolerance};
use glam::Vec2;
use runner::Stopwatch;

use crate::race::{Race, note_preparation, time};

pub fn small(data: Option<&Path>) -> Result<Race> {
    race(data, &SMALL, &[[10, 5], [25, 20]])
}

pub fn real(data: Option<&Path>) -> Result<Race> {
    race(data, &REAL, &[[50, 40]])
}

fn race(data: Option<&Path>, names: &[&str], generated: &[[u16; 2]]) -> Result<Race> {
    let cases: Result<Vec<SceneCase>> = match data {
        Some(data) => names.iter().map(|name| SceneCase::load(data, name)).collect(),
        None => {
            generated.iter().map(|&[across, down]| SceneCase::generated(across, down)).collect()
        }
    };
    let mut race = Race::against("polyanya 0.18");
    for case in cases? {
        let mut triangulation = polyanya::Triangulation::from_outer_edges(&Vec::from_iter(
            case.boundary.iter().copied().map(Vec2::from),
        ));
        triangulation.add_obstacles(
            case.obstacles.iter().map(|ring| Vec::from_iter(ring.iter().copied().map(Vec2::from))),
        );
        let mut mesh = triangulation.as_navmesh();
        while mesh.merge_polygons() {}
        mesh.bake();
        let theirs = |query: &&Scenario<f32>| {
            mesh.path(Vec2::from(query.start), Vec2::from(query.goal))
                .map_or(-1.0, |path| path.length.into())
        };

        // Queries with no path are left out: we answer them at once, and the peer searches everything.
        let solvable: Vec<Scenario<f32>> =
            case.queries.iter().filter(|query| query.length >= 0.0).cloned().collect();
        let (queries, mut search) = (benches::by_stride(&solvable, 300), Search::new());
        let mut scene = case.build(false)?;
        let mut ours = |scene: &ai_pathing::polygons::Scene, query: &&Scenario<f32>| {
            std::hint::black_box(scene.find_path(query.start, query.goal, &mut search))
                .found()
                .map_or(-1.0, |path| path.cost)
        };
        let (unprepared_ns, building) =
            (time(&queries, |query| ours(&scene, query)), Stopwatch::start());
        scene = case.build(true)?;
        let seconds = building.seconds();
        for query in &queries {
            race.check(&case.name, ours(&scene, query), theirs(query), tolerance(query.length))?;
        }
        let ours_ns = time(&queries, |query| ours(&scene, query));
        race.record(&case.name, ours_ns, time(&queries, theirs));
        note_preparation(seconds, scene.memory(), unprepared_ns, ours_ns);
    }
    Ok(race)
}
