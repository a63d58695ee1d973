//! A squad and a chaser among edits, on a grid with a hierarchy and among polygons.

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
    Ok(hash)
}
