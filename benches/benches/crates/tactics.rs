use std::hint::black_box;

use ai_tactics::influence::InfluenceMap;
use ai_tactics::perception::Senses;
use ai_tactics::query::{Context, Query, Search};
use ai_tactics::{Fog, Grid, OccupancyMap, OccupancySettings, VisibilityPolygon, unlimited};
use benches::tactics::{DT, Patrols, moving_sources, plain_influence, standoffs, town, walkers};
use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion};

type Group<'a> = BenchmarkGroup<'a, WallTime>;

pub fn group(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("ai-tactics");
    perception(&mut group);
    influence(&mut group);
    cover(&mut group);
    search_and_drawing(&mut group);
}

fn perception(group: &mut Group<'_>) {
    for (name, range, rays) in [
        ("perception-2000-range-20-2000-rays", 20.0, 2000),
        ("perception-2000-range-20", 20.0, unlimited()),
        ("perception-2000-range-30", 30.0, unlimited()),
        ("perception-2000-range-30-4000-rays", 30.0, 4000),
    ] {
        let senses = Senses { range, ..Senses::default() };
        let mut patrols = Patrols::new(town(512).unwrap(), 2000, senses).unwrap();
        // Memories last 30 seconds, so their number is steady after that.
        for _ in 0..900 {
            patrols.tick(rays).unwrap();
        }
        group.bench_function(name, |b| b.iter(|| patrols.tick(rays).unwrap()));
    }
}

fn influence(group: &mut Group<'_>) {
    let maps = [("open", Grid::new(256, 256).unwrap(), false), ("town", town(256).unwrap(), true)];
    for (name, grid, has_walls) in maps {
        let mut walkers = walkers(&grid, 1000, 4.0);
        let mut map = InfluenceMap::new(&grid);
        group.bench_function(format!("influence-1000-{name}"), |b| {
            b.iter(|| map.update(&grid, moving_sources(&grid, &mut walkers, 8.0), DT).unwrap());
        });
        let mut values = map.values().to_vec();
        group.bench_function(format!("influence-1000-{name}-plain"), |b| {
            b.iter(|| {
                let sources = moving_sources(&grid, &mut walkers, 8.0);
                plain_influence(&grid, sources, has_walls, black_box(&mut values));
            });
        });
    }
}

/// A radius of 8 covers about 200 cells. On the open map there is no cover, so every one needs a ray.
fn cover(group: &mut Group<'_>) {
    let query = Query::cover(8.0, 0.0).unwrap();
    let mut search = Search::new();
    for (name, grid) in [("open", Grid::new(256, 256).unwrap()), ("town", town(256).unwrap())] {
        let mut standoffs = standoffs(&grid, 1000).into_iter().cycle();
        group.bench_function(format!("cover-200-{name}"), |b| {
            b.iter(|| {
                let [agent, threat] = standoffs.next().unwrap();
                let context = Context::new(agent).target(threat).places(&grid);
                search.run(&query, &mut context.line_of_sight(|a, b| grid.line_of_sight(a, b)))
            });
        });
    }
}

fn search_and_drawing(group: &mut Group<'_>) {
    let grid = town(128).unwrap();
    let walkers = walkers(&grid, 100, 1.0);
    let mut occupancy = OccupancyMap::new(&grid, OccupancySettings::default()).unwrap();
    occupancy.reset(&grid, walkers[0].position).unwrap();
    occupancy.spread(&grid, 60.0);
    group.bench_function("occupancy-step-128", |b| b.iter(|| occupancy.spread(&grid, 0.25)));

    let mut fog = Fog::new(&grid);
    group.bench_function("fog-100-radius-12", |b| {
        b.iter(|| {
            fog.clear_visible();
            for walker in &walkers {
                fog.reveal(&grid, walker.position, 12.0);
            }
        });
    });

    let walls = grid.outline();
    let mut cone = VisibilityPolygon::new();
    group.bench_function("vision-cones-100", |b| {
        b.iter(|| {
            for walker in &walkers {
                cone.compute(walker.position, walker.velocity, 2.1, 20.0, walls.iter().copied());
            }
        });
    });
}
