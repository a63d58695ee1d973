//! A bake of hills and a deck for two agent sizes, then paths and moves among edits.

use ai_navmesh::{Agent, Filter, GROUND, Geometry, Link, NavMesh, Point, Search, Settings, Shape};
use anyhow::Context;

use crate::stir;

pub fn hash() -> anyhow::Result<u64> {
    let ground = |x: f32, z: f32| [x, libm::sinf(x / 4.0) * libm::cosf(z / 5.0), z];
    let mut level = Geometry::new();
    for index in 0..400u16 {
        let [x, z] = [index % 20, index / 20].map(|cell| 2.0 * f32::from(cell));
        let quad = [ground(x, z), ground(x, z + 2.0), ground(x + 2.0, z + 2.0), ground(x + 2.0, z)];
        level.add_mesh(&quad, &[[0, 1, 2], [0, 2, 3]], u8::from(index % 13 == 0))?;
    }
    level.add_box([10.0, 3.0, 10.0], [22.0, 3.3, 16.0], GROUND)?;
    level.add_box([25.0, -2.0, 5.0], [29.0, 4.0, 30.0], GROUND)?;
    let agents = vec![Agent::default(), Agent { radius: 0.75, ..Agent::default() }];
    let settings = Settings { agents, tile_size: 100, max_drop: 3.5, ..Settings::default() };
    let mut mesh = NavMesh::bake(&level, &settings)?;
    mesh.add_link(Link::two_way(ground(9.0, 13.0), [11.0, 3.3, 13.0], 4.0), GROUND)?;

    let mut hash = 1;
    let mut record = |point: Point| {
        for coordinate in point.iter() {
            hash = stir(hash, (coordinate + 0.0).to_bits());
        }
    };
    let mut search = Search::new();
    for round in 0..30u8 {
        let step = f32::from(round);
        let place = ground(5.0 + step, 3.0 + (step * 11.0) % 34.0);
        match round % 2 {
            0 => mesh.add_obstacle(Shape::cuboid(place, [1.0, 1.0, 0.4], step))?,
            _ => mesh.add_volume(Shape::cylinder(place, 1.5, 1.0), 1)?,
        };
        let filter = Filter::for_agent(round % 2).with_cost(1, f32::from(1 + round % 3))?;
        let start = if round % 5 == 0 { [15.0, 3.3, 13.0] } else { ground(1.5, 2.0 + step) };
        let goal = ground(38.5, 36.0 - step);
        let path = search.find(&mesh, start, goal, &filter.into()).found().context("no path")?;
        for &point in path.points {
            record(point);
        }
        let position = mesh.locate(start, &filter).context("no ground")?;
        record(mesh.move_along(position, goal, &filter).point());
    }
    Ok(hash)
}
