//! Guards that watch, hear, search for and take cover from moving thieves.

use ai_tactics::influence::{InfluenceMap, Settings, Source};
use ai_tactics::perception::{Agent, Perception, Senses, Stimulus};
use ai_tactics::query::{Context, Query, Search};
use ai_tactics::{Claims, Fog, Grid, OccupancyMap, OccupancySettings, VisibilityPolygon};

use crate::stir;

fn stir_all(hash: u64, values: &[f32]) -> u64 {
    values.iter().fold(hash, |hash, value| stir(hash, value.to_bits()))
}

pub fn hash() -> anyhow::Result<u64> {
    let grid = Grid::from_fn(70, 50, |x, y| x % 9 != 4 || y % 7 > 3)?;
    let position = |agent: u8, tick: u8| {
        [0.5 + f32::from(agent) * 2.25, 1.5 + f32::from(agent % 5) * 7.0 + f32::from(tick) * 0.13]
    };
    let mut perception = Perception::new();
    let senses = Senses { share_range: 15.0, ..Senses::default() };
    let add = |n: u8| perception.add(Agent::new(position(n, 0), n % 2).with_senses(senses));
    let ids = (0..30).map(add).collect::<Result<Vec<_>, _>>()?;

    let mut threat = InfluenceMap::new(&grid);
    threat.set_settings(Settings { momentum: 0.2, decay: 1.0 })?;
    let mut occupancy = OccupancyMap::new(&grid, OccupancySettings::default())?;
    occupancy.reset(&grid, [30.5, 20.5])?;
    let queries = [Query::cover(8.0, 0.0)?, Query::flank(8.0, 0.0)?];
    let mut claims = Claims::new();
    let mut fog = Fog::new(&grid);
    let mut cone = VisibilityPolygon::new();
    let walls = grid.outline();
    let line_of_sight = |from, to| grid.line_of_sight(from, to);

    let mut hash = 1;
    for tick in 0..120u8 {
        for (n, &id) in (0..).zip(&ids) {
            perception.set_position(id, position(n, tick))?;
            perception.set_facing(id, [f32::from(n) - 14.5, f32::from(tick) * 0.3 - 9.0])?;
        }
        let id = ids[usize::from(tick % 30)];
        let here = position(tick % 30, tick);
        perception.emit(Stimulus::noise(here, 9.0).caused_by(id))?;
        perception.step(0.1, &mut 25, line_of_sight);
        threat.update(&grid, (0..30).map(|n| Source::new(position(n, tick), 7.3)), 0.1)?;
        occupancy.spread(&grid, 0.1);
        occupancy.clear_view(&grid, &senses.view(here, [1.0, 0.3]), line_of_sight);
        fog.reveal(&grid, here, 6.0);
        cone.compute(here, [1.0, 0.3], 2.0, 12.0, walls.iter().copied());

        for memory in perception.memories(id) {
            let context = Context::new(here).target(memory.predicted).places(&grid);
            let mut context = context.line_of_sight(line_of_sight).claims(&mut claims, id);
            let spot = Search::new().run(&queries[usize::from(tick % 2)], &mut context).found();
            hash = stir_all(hash, &[memory.awareness, spot.map_or(-1.0, |spot| spot.score)]);
        }
        for point in cone.outline() {
            hash = stir_all(hash, point.coords.as_slice());
        }
        hash = stir_all(hash, &[occupancy.at(&grid, [33.5, 25.5]), fog.explored_count() as f32]);
    }
    Ok(stir_all(hash, threat.values()))
}
