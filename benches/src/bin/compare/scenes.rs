//! Paths among polygons against the `polyanya` crate.

use std::path::Path;

use ai_pathing::moving_ai::Scenario;
use ai_pathing::polygons::Search;
use anyhow::Result;
use benches::scenes::{FOREST, REAL, SMALL, SceneCase, tolerance};
use glam::Vec2;
use runner::Stopwatch;

use crate::race::{Race, note_preparation, time};

pub fn small(data: Option<&Path>) -> Result<Race> {
    let generate = || Ok(vec![SceneCase::generated(10, 5)?, SceneCase::generated(25, 20)?]);
    race(cases(data, &SMALL, generate)?, true)
}

pub fn real(data: Option<&Path>) -> Result<Race> {
    race(cases(data, &REAL, || Ok(vec![SceneCase::generated(50, 40)?]))?, true)
}

pub fn forest(data: Option<&Path>) -> Result<Race> {
    race(cases(data, &FOREST, || Ok(vec![SceneCase::forest(20, 15)?]))?, true)
}

/// The real scenes with no hub labels, as they are after an edit.
pub fn online(data: Option<&Path>) -> Result<Race> {
    race(cases(data, &REAL, || Ok(vec![SceneCase::building(20)?]))?, false)
}

fn cases(
    data: Option<&Path>,
    names: &[&str],
    generate: fn() -> Result<Vec<SceneCase>>,
) -> Result<Vec<SceneCase>> {
    match data {
        Some(data) => names.iter().map(|name| SceneCase::load(data, name)).collect(),
        None => generate(),
    }
}

/// `prepare` is the scene's setting, which is on by default.
fn race(cases: Vec<SceneCase>, prepare: bool) -> Result<Race> {
    let mut race = Race::against("polyanya 0.18");
    for case in cases {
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
        let mut ours = |scene: &ai_pathing::polygons::Scene, query: &&Scenario<f32>| {
            std::hint::black_box(scene.find_path(query.start, query.goal, &mut search))
                .found()
                .map_or(-1.0, |path| path.cost)
        };
        let building = Stopwatch::start();
        let scene = case.build(prepare)?;
        let seconds = building.seconds();
        for query in &queries {
            race.check(&case.name, ours(&scene, query), theirs(query), tolerance(query.length))?;
        }
        let ours_ns = time(&queries, |query| ours(&scene, query));
        race.record(&case.name, ours_ns, time(&queries, theirs));
        if scene.is_prepared() {
            let unprepared = case.build(false)?;
            let unprepared_ns = time(&queries, |query| ours(&unprepared, query));
            note_preparation(seconds, scene.memory(), unprepared_ns, ours_ns);
        } else {
            let megabytes = scene.memory() as f64 / 1e6;
            eprintln!("    built in {seconds:.4} s and {megabytes:.1} MB, with no hub labels");
        }
    }
    Ok(race)
}
