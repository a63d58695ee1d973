//! A squad and a chaser among edits, on a grid with a hierarchy, among polygons, and on a mesh.

use ai_navigation::ai_navmesh::{GROUND, Geometry, NavMesh, Settings, Shape};
use ai_navigation::{Agent, Area, Grid, Link, Map, Navigation, Obstacle, Pattern, Target};

use crate::stir;

pub fn hash() -> anyhow::Result<u64> {
    let cost = |x, y| (x % 30 != 20 || y % 25 == 3).then_some(1.0 + ((x / 7 + y / 5) % 3) as f32);
    let boundary = [[0.0, 0.0], [120.0, 0.0], [120.0, 120.0], [0.0, 120.0]];
    let rocks = (0..20u8).map(|n| Obstacle::circle([n * 5 + 15, n % 7 * 9].map(f32::from), 3.3));
    let mut hash = 1;
    for map in [Grid::from_costs(120, 120, cost)?.into(), Map::polygons(boundary, rocks)?] {
        let mut world = Navigation::new(map)?;
        world.add_link(Link::one_way([15.5, 20.5], [60.5, 40.5], 30.0))?;
        let add = |n: u8| world.add(Agent::new([2 + n / 5, 9 + n % 5].map(f32::from), 0.4, 5.0));
        let ids = (0..22).map(add).collect::<Result<Vec<_>, _>>()?;
        world.order_group(&ids[2..], [110.0, 70.0], Pattern::Wedge)?;
        world.set_target(ids[0], ids[5])?;
        world.set_target(ids[1], Target::away_from(ids[0], 30.0))?;
        for second in 0..30u8 {
            world.step(1.0);
            hash = stir(hash, world.checksum());
            let place = [30.0 + 2.7 * f32::from(second), 45.0];
            match second % 2 {
                0 => _ = world.add_obstacle(Obstacle::circle(place, 1.1))?,
                _ => _ = world.add_area(Area::with_cost(Obstacle::circle(place, 4.0), 3.0))?,
            }
        }
    }
    Ok(stir(hash, hash_on_mesh()?))
}

/// The same on two storeys, which a ramp and a ladder join.
fn hash_on_mesh() -> anyhow::Result<u64> {
    let mut level = Geometry::new();
    level.add_box([0.0, -0.2, 0.0], [30.0, 0.0, 20.0], GROUND)?;
    level.add_box([10.0, 2.8, 0.0], [30.0, 3.0, 20.0], GROUND)?;
    let ramp = [[2.0, 0.0, 0.0], [2.0, 0.0, 3.0], [10.0, 3.0, 3.0], [10.0, 3.0, 0.0]];
    level.add_mesh(&ramp, &[[0, 1, 2], [0, 2, 3]], GROUND)?;
    let mut world = Navigation::new(NavMesh::bake(&level, &Settings::default())?)?;
    world.add_link(Link::two_way([28.0, 0.0, 18.0], [28.0, 3.0, 18.0], 4.0))?;
    let mut ids = Vec::new();
    for n in 0..16u8 {
        let position = [4 + n / 4 * 7, 0, 8 + n % 4].map(f32::from);
        ids.push(world.add(Agent { link_speed: Some(2.0), ..Agent::new(position, 0.4, 3.0) })?);
    }
    world.order_group(&ids[..8], [25.0, 3.0, 6.0], Pattern::Wedge)?;
    for &id in &ids[8..15] {
        world.set_target(id, [14.0, 3.0, 16.0])?;
    }
    world.set_target(ids[15], ids[0])?;
    let mut hash = 1;
    for second in 0..20u8 {
        world.step(1.0);
        hash = stir(hash, world.checksum());
        let base = [11.0 + 0.8 * f32::from(second), 3.0, 3.0 + 4.0 * f32::from(second % 4)];
        world.add_obstacle(Shape::cylinder(base, 0.4, 1.0))?;
    }
    Ok(hash)
}
