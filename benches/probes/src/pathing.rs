//! Paths from a grid's index, a flow field and a scene with rounded corners.

use ai_pathing::grid::{FlowField, Index};
use ai_pathing::polygons::{Obstacle, Scene, SceneSettings};
use ai_pathing::{Grid, grid, polygons};

use crate::stir;

pub fn hash() -> anyhow::Result<u64> {
    // Enough corners that the index contracts some.
    let map = Grid::from_fn(240, 240, |x, y| (x * x * 7 + y * y * 3 + x * y) % 11 > 1)?;
    let mut field = FlowField::new(&map, map.cells().step_by(9001), Default::default())?;
    field.update(&map);
    let place = |i: u32| [i * 37 % 97, i * 53 % 89].map(|x| x as f32 * 1.03);
    let obstacles = (1..40).map(|i| match i % 2 {
        0 => Obstacle::circle(place(i), 3.3),
        _ => Obstacle::polygon([[0.0, 0.0], [9.1, 2.0], [3.0, 7.7]]).moved(place(i)),
    });
    let boundary = [[0.0, 0.0], [100.0, 0.0], [100.0, 100.0], [0.0, 100.0]];
    let scene =
        Scene::new(boundary, obstacles, SceneSettings { radius: 0.7, ..Default::default() })?;

    let (index, mut on_grid, mut on_scene, mut hash) =
        (Index::new(&map)?, grid::Search::new(), polygons::Search::new(), 1);
    for (i, cell) in (0..).zip(map.cells().step_by(193)) {
        let path = index.find_path(&map, cell, [cell.y, 239 - cell.x], &mut on_grid).path();
        hash = path
            .iter()
            .flat_map(|path| path.points)
            .flat_map(|p| [p.x as u32, p.y as u32])
            .fold(hash, stir);
        hash = stir(hash, field.cost(cell).map_or(0, f64::to_bits));
        let path = scene
            .find_path_with(
                place(i + 50),
                place(3 * i),
                polygons::Settings { or_nearest: true },
                &mut on_scene,
            )
            .path();
        hash = path
            .iter()
            .flat_map(|path| path.points)
            .flat_map(|p| [p.x.to_bits(), p.y.to_bits()])
            .fold(hash, stir);
    }
    Ok(hash)
}
