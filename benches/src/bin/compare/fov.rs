//! Field of view against `doryen-fov`.
//!
//! Its recursive shadowcasting is not symmetric and lights slightly different cells, so the answers
//! are checked against `symmetric-shadowcasting`, which is about ten times slower.

use std::collections::BTreeSet;
use std::path::Path;

use ai_tactics::{FieldOfView, Grid};
use anyhow::Result;
use benches::grids::cases;
use doryen_fov::{FovAlgorithm, FovRecursiveShadowCasting, MapData};

use crate::race::{Race, time};

/// Radii of 8, 16 and 32 from the starts of each map's queries. Walls are lit on both sides.
pub fn fov(data: Option<&Path>) -> Result<Race> {
    let mut race = Race::against("doryen-fov 0.1");
    for case in cases(data)? {
        let is_open = |x: usize, y: usize| case.grid.is_open([x as i32, y as i32]);
        let grid = Grid::from_fn(case.grid.width(), case.grid.height(), is_open)?;
        let mut map = MapData::new(grid.width(), grid.height());
        for (index, is_transparent) in map.transparent.iter_mut().enumerate() {
            *is_transparent = is_open(index % grid.width(), index / grid.width());
        }
        let queries = benches::by_stride(&case.queries, 500);
        let viewers: Vec<[i32; 2]> = queries.iter().map(|query| query.start).collect();

        let mut ours = FieldOfView::new();
        let mut theirs = FovRecursiveShadowCasting::new();
        for radius in [8, 16, 32] {
            let input = format!("{} r{radius}", case.name);
            for &viewer in &viewers {
                ours.compute(&grid, viewer, radius);
                let expected = reference_cells(&grid, viewer, radius as isize);
                let differences = expected.symmetric_difference(&ours.cells().collect()).count();
                race.check(&format!("the wrong cells of {input}"), differences as f64, 0.0, 0.0)?;
            }
            let our_time = time(&viewers, |&viewer| {
                ours.compute(&grid, viewer, radius);
                ours.is_visible(viewer)
            });
            let their_time = time(&viewers, |viewer| {
                let [x, y] = viewer.map(|coordinate| coordinate as usize);
                clear_window(&mut map, x, y, radius as usize);
                theirs.compute_fov(&mut map, x, y, radius as usize, true);
                map.is_in_fov(x, y)
            });
            race.record(&input, our_time, their_time);
        }
    }
    Ok(race)
}

/// Clears only the cells round the viewer. The peer's own `clear_fov` clears the whole map.
fn clear_window(map: &mut MapData, x: usize, y: usize, radius: usize) {
    let columns = x.saturating_sub(radius)..(x + radius + 1).min(map.width);
    for row in y.saturating_sub(radius)..(y + radius + 1).min(map.height) {
        map.fov[row * map.width..][columns.clone()].fill(false);
    }
}

/// The cells that `symmetric-shadowcasting` lights, with everything beyond the radius as a wall.
fn reference_cells(grid: &Grid, viewer: [i32; 2], radius: isize) -> BTreeSet<[i32; 2]> {
    let origin = (viewer[0] as isize, viewer[1] as isize);
    let cell_in_range = |(x, y): (isize, isize)| {
        let is_on_map = (x as usize) < grid.width() && (y as usize) < grid.height();
        let square = (x - origin.0).pow(2) + (y - origin.1).pow(2);
        (is_on_map && square <= radius * radius).then_some([x as i32, y as i32])
    };
    let mut cells = BTreeSet::new();
    symmetric_shadowcasting::compute_fov(
        origin,
        &mut |position| !cell_in_range(position).is_some_and(|cell| grid.is_open(cell)),
        &mut |position| cells.extend(cell_in_range(position)),
    );
    cells
}
