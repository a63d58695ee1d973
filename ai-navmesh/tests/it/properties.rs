//! Properties of random levels, against slow and simple oracles.

use ai_navmesh::ai_pathing::graph;
use ai_navmesh::*;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::levels::*;

/// Set `NAVMESH_SEEDS` for a longer run.
fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("NAVMESH_SEEDS").map_or(8, |count| count.parse().unwrap())
}

/// A random level with obstacles. Some are far from the origin, and some have links.
fn random_mesh(seed: u64, rng: &mut Pcg32) -> NavMesh {
    let offset = if seed % 4 == 3 { [5000.0, 100.0, -5000.0] } else { [0.0; 3] };
    let settings = Settings { tile_size: [32, 100, 256][seed as usize % 3], ..Settings::default() };
    let mut mesh = NavMesh::bake(&random_level(seed, offset), &settings).unwrap();
    for number in 0..6 {
        mesh.add_volume(random_shape(rng, offset), [BLOCKED, BLOCKED, 1][number % 3]).unwrap();
    }
    for _ in 0..[0, 0, 3, 0, 40][seed as usize % 5] {
        let ends = random_positions(&mesh, rng, 2);
        let link = Link::one_way(ends[0].point(), ends[1].point(), rng.random_range(0.0..20.0));
        mesh.add_link(Link { two_way: rng.random(), ..link }, GROUND).unwrap();
    }
    mesh
}

/// A* over the visibility graph of every corner of the mesh.
fn shortest(mesh: &NavMesh, start: Position, goal: Position, filter: &Filter) -> Option<f32> {
    let mut nodes = vec![start, goal];
    let mut links = Vec::new();
    for (id, LinkInfo { link, .. }) in mesh.links() {
        if let [Some(from), Some(to)] =
            mesh.link_ends(id, 0).unwrap().map(|end| mesh.nearest(end, 0.01, filter))
        {
            links.push((nodes.len(), nodes.len() + 1, link.cost));
            links.extend(link.two_way.then_some((nodes.len() + 1, nodes.len(), link.cost)));
            nodes.extend([from, to]);
        }
    }
    // Polygons can touch at a corner and not be connected there, so each node also has a point that is
    // clearly in its own polygon.
    let mut inner = Vec::from_iter(nodes.iter().map(Position::point));
    let is_at = |position: Position, node: Position, inner: Point| {
        (position.point() - node.point()).norm() < 1.0
            && mesh.raycast(position, inner, filter).hit.is_none()
    };
    for PolygonInfo { corners, .. } in
        mesh.polygons(0).filter(|polygon| filter.allows(polygon.area))
    {
        let offsets = corners.iter().map(|corner| (corner - corners[0]) / corners.len() as f32);
        let center = corners[0] + offsets.sum::<nalgebra::Vector3<f32>>();
        for corner in corners {
            let nudged = corner + (center - corner).cap_magnitude(0.1);
            let position =
                mesh.raycast(mesh.nearest(nudged, 1.0, filter).unwrap(), corner, filter).end;
            let is_known = |(node, inner): (&Position, &Point)| {
                flat(node.point(), corner) < 1e-3 && is_at(position, *node, *inner)
            };
            if mesh.nearest_wall(position, 0.01, filter).is_some()
                && !nodes.iter().zip(&inner).any(is_known)
            {
                nodes.push(position);
                inner.push(nudged);
            }
        }
    }
    let successors = |&from: &usize| {
        let visible = (0..nodes.len()).filter_map(|to| {
            let ray = mesh.raycast(nodes[from], nodes[to].point(), filter);
            let is_visible = ray.hit.is_none() && is_at(ray.end, nodes[to], inner[to]);
            is_visible.then(|| (to, flat(nodes[from].point(), nodes[to].point())))
        });
        Vec::from_iter(
            visible.chain(links.iter().filter(|link| link.0 == from).map(|link| (link.1, link.2))),
        )
    };
    let heuristic = |&node: &usize| {
        if links.is_empty() { flat(nodes[node].point(), goal.point()) } else { 0.0 }
    };
    let mut search = graph::Search::new();
    search.begin(0);
    search
        .run(&mut unlimited(), successors, heuristic, |&node| node == 1)
        .found()
        .map(|path| path.cost as f32)
}

#[test]
fn paths_are_walkable_and_as_short_as_on_the_visibility_graph() {
    let mut search = Search::new();
    let mut found = 0;
    for seed in seeds() {
        let rng = &mut Pcg32::seed_from_u64(seed);
        let mesh = random_mesh(seed, rng);
        let filter = if seed % 2 == 0 || mesh.links().count() > 0 { ANY } else { ANY.excluding(1) };
        for pair in random_positions(&mesh, rng, 16).chunks(2) {
            let [start, goal] =
                [0, 1].map(|end| mesh.nearest(pair[end].point(), 50.0, &filter).unwrap());
            let path = search.find(&mesh, start.point(), goal.point(), &filter.into()).found();
            let expected = shortest(&mesh, start, goal, &filter);
            let case = format!("seed {seed}: {start:?} to {goal:?} is {expected:?}, but {path:?}");
            assert_eq!(path.is_some(), expected.is_some(), "{case}");
            if let (Some(path), Some(expected)) = (path, expected) {
                assert!(
                    (path.cost as f32 - expected).abs() < 0.02 && mesh.path_holds(path, &filter),
                    "{case}"
                );
                found += 1;
            }
        }
    }
    assert!(found > 30);
}

#[test]
fn a_path_over_areas_is_walkable_and_costs_what_it_says() {
    let filter =
        ANY.with_cost(1, 3.0).unwrap().with_cost(2, 0.5).unwrap().with_cost(3, 1.3).unwrap();
    let mut search = Search::new();
    for seed in seeds() {
        let rng = &mut Pcg32::seed_from_u64(seed);
        let mesh = random_mesh(seed, rng);
        // The least and the most that a path costs, if each step near a border is on either side.
        let measure = |path: Path<'_, Point>| {
            let mut range = [0.0f32; 2];
            for (leg, ends) in path.points.windows(2).enumerate() {
                if let Some(crossing) = path.links.iter().find(|crossing| crossing.leg == leg) {
                    range = range.map(|sum| sum + mesh.link(crossing.link).unwrap().link.cost);
                    continue;
                }
                let steps = (flat(ends[0], ends[1]) / 0.05).ceil();
                for step in 0..steps as u32 {
                    let point = ends[0] + (ends[1] - ends[0]) * ((step as f32 + 0.5) / steps);
                    let costs = [[0.0, 0.0], [0.04, 0.0], [-0.04, 0.0], [0.0, 0.04], [0.0, -0.04]]
                        .map(|[x, z]| {
                            let position =
                                mesh.locate([point.x + x, point.y, point.z + z], &ANY).unwrap();
                            filter.cost(mesh.area(position).unwrap()) * flat(ends[0], ends[1])
                                / steps
                        });
                    range = [
                        range[0] + costs.into_iter().fold(f32::MAX, f32::min),
                        range[1] + costs.into_iter().fold(0.0, f32::max),
                    ];
                }
            }
            range
        };
        for pair in random_positions(&mesh, rng, 20).chunks(2) {
            let [start, goal] = [0, 1].map(|end| pair[end].point());
            let plain = search.find(&mesh, start, goal, &Query::default()).found().map(measure);
            let path = search.find(&mesh, start, goal, &filter.into()).found();
            assert_eq!(path.is_some(), plain.is_some());
            if let (Some(path), Some(plain)) = (path, plain) {
                let [least, most] = measure(path);
                let is_sound =
                    (least - 0.1..most.min(1.02 * plain[1]) + 0.1).contains(&(path.cost as f32));
                assert!(
                    is_sound && mesh.path_holds(path, &filter),
                    "seed {seed}: {least} {most} {plain:?} {path:?}"
                );
            }
        }
    }
}

#[test]
fn polygons_are_convex_and_cover_the_regions_whatever_the_tile_size() {
    for seed in seeds() {
        let level = random_level(seed, [0.0; 3]);
        let agent = Agent { radius: [0.4, 0.0, 0.3, 0.2][seed as usize % 4], ..Agent::default() };
        let settings =
            Settings { cell_size: Some(0.2), min_island_area: 0.0, ..Settings::for_agent(agent) };
        let meshes = [256, 16].map(|tile_size| {
            NavMesh::bake(&level, &Settings { tile_size, ..settings.clone() }).unwrap()
        });
        for mesh in &meshes {
            for PolygonInfo { corners, .. } in mesh.polygons(0) {
                let turns = (0..corners.len())
                    .map(|i| polygon_area(&[i, i + 1, i + 2].map(|i| corners[i % corners.len()])));
                assert!(
                    turns.fold(0.0, f32::min) > -1e-4 && polygon_area(&corners) > 0.0,
                    "seed {seed}: {corners:?}"
                );
            }
            for tile in mesh.tiles().map(BakedTile::coordinates) {
                let stages = mesh.explain_tile(tile, &level, 0).unwrap();
                let outlined: f32 =
                    stages.contours.iter().map(|contour| polygon_area(contour)).sum();
                let covered: f32 = mesh
                    .polygons(0)
                    .filter(|p| p.tile == tile)
                    .map(|p| polygon_area(&p.corners))
                    .sum();
                assert!(
                    (outlined - covered).abs() < 0.005,
                    "seed {seed}, tile {tile:?}: {outlined} and {covered}"
                );
            }
        }
        // A seam that failed to connect would be a wall with the same ground just beyond it.
        for mesh in meshes.iter().filter(|_| agent.radius > 0.25) {
            for wall in mesh.walls(0) {
                let along = wall.to - wall.from;
                let outside = wall.from
                    + along * 0.5
                    + nalgebra::Vector3::new(along.z, 0.0, -along.x).normalize() * 0.002;
                let beyond = mesh.height(outside, &ANY).filter(|y| (y - outside.y).abs() < 0.3);
                assert_eq!(beyond, None, "seed {seed}: {wall:?}");
            }
        }
        let floors = meshes[0].explain_tile([0, 0], &level, 0).unwrap().floors;
        let walkable = floors.iter().filter(|floor| matches!(floor.kind, FloorKind::Region(_)));
        for floor in walkable.step_by(7) {
            assert!(
                meshes.iter().all(|mesh| mesh.nearest(floor.center, 0.65, &ANY).is_some()),
                "seed {seed}: {floor:?}"
            );
        }
    }
}

#[test]
fn every_polygon_has_the_height_of_the_ground_however_thin_it_is() {
    let height = |x: f32, z: f32| 0.5 * x + libm::sinf(z / 4.0);
    for seed in seeds() {
        let rng = &mut Pcg32::seed_from_u64(seed);
        let mut level = terrain(24, 1.0, height);
        // Pillars nearly in rows leave slivers between them.
        for index in 0..16u8 {
            let [x, z] = [index % 4, index / 4]
                .map(|cell| 3.0 + 5.5 * f32::from(cell) + rng.random_range(0.0..0.3));
            level.add_box([x, -5.0, z], [x + 0.3, 30.0, z + 0.3], BLOCKED).unwrap();
        }
        let mesh = NavMesh::bake(
            &level,
            &Settings { tile_size: 25 + seed as u32 % 50, ..Settings::default() },
        )
        .unwrap();
        for corner in mesh.polygons(0).flat_map(|polygon| polygon.corners) {
            assert!((corner.y - height(corner.x, corner.z)).abs() < 0.2, "seed {seed}: {corner}");
        }
    }
}

#[test]
fn no_push_takes_an_agent_off_the_mesh_or_through_a_wall() {
    for seed in seeds() {
        let rng = &mut Pcg32::seed_from_u64(seed);
        let mesh = random_mesh(seed, rng);
        let mut travelled = 0.0;
        for start in random_positions(&mesh, rng, 10) {
            let mut position = start;
            let mut push = nalgebra::Vector3::zeros();
            for step in 0..400 {
                if step % 40 == 0 {
                    push = nalgebra::Vector3::new(
                        rng.random_range(-1.0..1.0),
                        0.0,
                        rng.random_range(-1.0..1.0),
                    ) * [0.01, 0.3, 5.0][step / 40 % 3];
                }
                let next = mesh.move_along(position, position.point() + push, &ANY);
                let distance = flat(next.point(), position.point());
                let is_on_mesh = mesh
                    .nearest(next.point(), 0.5, &ANY)
                    .is_some_and(|on| flat(on.point(), next.point()) < 0.005);
                assert!(
                    distance <= 2.0 * push.norm() + 0.01 && is_on_mesh,
                    "seed {seed}: {position:?} to {next:?}"
                );
                assert!(mesh.is_reachable(start, next));
                travelled += distance;
                position = next;
            }
        }
        assert!(travelled > 100.0);
    }
}
