//! Levels and helpers that the tests share.

use ai_navmesh::*;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

pub const ANY: Filter = Filter::for_agent(0);

/// Level ground at height 0, from the origin to `[width, depth]`.
pub fn ground(width: f32, depth: f32) -> Geometry {
    let mut level = Geometry::new();
    level.add_box([0.0, -1.0, 0.0], [width, 0.0, depth], GROUND).unwrap();
    level
}

pub fn bake(level: &Geometry) -> NavMesh {
    NavMesh::bake(level, &Settings::default()).unwrap()
}

pub fn small_tiles() -> Settings {
    Settings { tile_size: 32, ..Settings::default() }
}

pub fn add_quad(level: &mut Geometry, corners: [[f32; 3]; 4], area: u8) {
    level.add_mesh(&corners, &[[0, 1, 2], [0, 2, 3]], area).unwrap();
}

/// Ground with a vertex every `step` units.
pub fn terrain(side: u16, step: f32, height: impl Fn(f32, f32) -> f32) -> Geometry {
    let mut level = Geometry::new();
    for index in 0..side * side {
        let corner = |[dx, dz]: [u16; 2]| {
            let [x, z] = [index % side + dx, index / side + dz].map(|at| f32::from(at) * step);
            [x, height(x, z), z]
        };
        add_quad(&mut level, [[0, 0], [0, 1], [1, 1], [1, 0]].map(corner), GROUND);
    }
    level
}

/// Turns a point by `yaw` about the y axis, and then moves it.
pub fn place([x, y, z]: [f32; 3], yaw: f32, offset: [f32; 3]) -> [f32; 3] {
    let (sin, cos) = libm::sincosf(yaw);
    [offset[0] + x * cos + z * sin, offset[1] + y, offset[2] - x * sin + z * cos]
}

/// Adds all of `part`, turned and moved.
pub fn add_placed(level: &mut Geometry, part: &Geometry, yaw: f32, offset: [f32; 3]) {
    let vertices = Vec::from_iter(
        part.triangles().flat_map(|(corners, _)| corners).map(|at| place(at, yaw, offset)),
    );
    let triangles =
        Vec::from_iter((0..vertices.len() as u32 / 3).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]));
    let areas = Vec::from_iter(part.triangles().map(|(_, area)| area));
    level.add_mesh_with_areas(&vertices, &triangles, &areas).unwrap();
}

/// 24 × 24 units of pillars, patches of other areas, and decks with ramps, turned at random.
pub fn random_level(seed: u64, offset: [f32; 3]) -> Geometry {
    let mut rng = Pcg32::seed_from_u64(seed);
    let mut level = Geometry::new();
    add_placed(&mut level, &ground(24.0, 24.0), 0.0, offset);
    for kind in 0..16 {
        let mut part = Geometry::new();
        let [width, depth] = [(); 2].map(|()| rng.random_range(0.1..2.5));
        match kind {
            0 | 1 => {
                let y = 2.5 + kind as f32 * 0.3;
                part.add_box([0.0, y - 0.2, -3.0], [6.0, y, 3.0], GROUND).unwrap();
                add_quad(
                    &mut part,
                    [[-6.0, 0.0, -1.2], [-6.0, 0.0, 1.2], [0.0, y, 1.2], [0.0, y, -1.2]],
                    GROUND,
                );
            }
            2..6 => part.add_box([-width, -0.5, -depth], [width, 0.01, depth], kind - 1).unwrap(),
            6 => part.add_box([-width, 0.0, -depth], [width, 0.3, depth], GROUND).unwrap(),
            _ => part
                .add_box([-width, 0.0, -0.3 * depth], [width, 2.0, 0.3 * depth], GROUND)
                .unwrap(),
        }
        let [x, z] = [(); 2].map(|()| rng.random_range(2.0..22.0));
        add_placed(
            &mut level,
            &part,
            rng.random_range(0.0..6.3),
            [offset[0] + x, offset[1], offset[2] + z],
        );
    }
    level
}

pub fn random_shape(rng: &mut Pcg32, offset: [f32; 3]) -> Shape {
    // Whole numbers make sides coincide with each other and with the level's.
    let is_aligned = rng.random_bool(0.4);
    let mut number = |most: f32| {
        let value = rng.random_range(0.0..most);
        if is_aligned { value.floor() } else { value }
    };
    let center = [offset[0] + number(24.0), offset[1], offset[2] + number(24.0)];
    match number(3.0) as u8 {
        0 => Shape::cylinder(center, number(1.5), 1.0),
        1 => Shape::cuboid(center, [number(2.5), 1.0, number(1.5)], number(0.99) * 6.0),
        _ => {
            Shape::convex([(); 4].map(|()| {
                [center[0] + number(3.0), center[1] + number(2.0), center[2] + number(3.0)]
            }))
        }
    }
}

/// Positions spread over all of a mesh's polygons.
pub fn random_positions(mesh: &NavMesh, rng: &mut Pcg32, count: usize) -> Vec<Position> {
    let Bounds { min, max } = mesh.bounds();
    let mut point = || [0, 1, 2].map(|axis| rng.random_range(min[axis]..=max[axis]));
    (0..count).map(|_| mesh.nearest(point(), f32::INFINITY, &ANY).unwrap()).collect()
}

pub fn find(
    mesh: &NavMesh,
    start: [f32; 3],
    goal: [f32; 3],
    filter: Filter,
) -> Option<OwnedPath<Point>> {
    Search::new().find(mesh, start, goal, &filter.into()).found().map(|path| path.to_owned())
}

/// The distance seen from above.
pub fn flat(a: Point, b: Point) -> f32 {
    (a - b).xz().norm()
}

pub fn polygon_area(corners: &[Point]) -> f32 {
    let fan = corners
        .windows(2)
        .map(|pair| (pair[0] - corners[0]).xz().perp(&(pair[1] - corners[0]).xz()));
    0.5 * fan.sum::<f32>()
}

pub fn total_area(mesh: &NavMesh) -> f32 {
    mesh.polygons(0).map(|polygon| polygon_area(&polygon.corners)).sum()
}

pub fn polygons(mesh: &NavMesh) -> Vec<PolygonInfo> {
    mesh.polygons(0).collect()
}
