//! The triangles to bake: a generated building, or an OBJ file.

use ai_navmesh::{Error, GROUND, Geometry};
use anyhow::{Result, ensure};

/// Where the first path in the building starts and ends.
pub const PATH_ENDS: [[f32; 3]; 2] = [[30.0, 0.0, 19.0], [5.0, 6.0, 3.0]];

/// The opposite corners of each box. The sizes are such that each of the agent's settings opens or
/// shuts something.
const BOXES: [[[f32; 3]; 2]; 16] = [
    // Three storeys, a bridge and a tower.
    [[0.0, -0.5, 0.0], [34.0, 0.0, 22.0]],
    [[0.0, 2.7, 0.0], [18.0, 3.0, 11.0]],
    [[0.0, 5.7, 0.0], [8.0, 6.0, 7.0]],
    [[18.0, 2.7, 4.0], [27.0, 3.0, 6.4]],
    [[27.0, 0.0, 1.0], [33.0, 3.0, 8.0]],
    // Pillars.
    [[0.0, 0.0, 10.2], [0.8, 2.7, 11.0]],
    [[8.6, 0.0, 10.2], [9.4, 2.7, 11.0]],
    [[17.2, 0.0, 10.2], [18.0, 2.7, 11.0]],
    [[17.2, 0.0, 0.0], [18.0, 2.7, 0.8]],
    [[7.2, 3.0, 6.2], [8.0, 5.7, 7.0]],
    [[0.0, 0.0, 0.0], [0.6, 5.7, 7.0]],
    // A wall with a narrow door and a low arch.
    [[21.0, 0.0, 9.0], [21.6, 1.6, 13.0]],
    [[21.0, 0.0, 14.4], [21.6, 2.6, 17.5]],
    [[21.0, 2.1, 17.5], [21.6, 2.6, 20.5]],
    [[21.0, 0.0, 20.5], [21.6, 2.6, 22.0]],
    // A platform that is too high for the default climb.
    [[11.0, 0.0, 16.0], [16.0, 0.6, 20.0]],
];

/// The corners of each ramp, counter-clockwise from above: one of 20° and one of 35°.
const RAMPS: [[[f32; 3]; 4]; 2] = [
    [[8.0, 6.0, 0.5], [8.0, 6.0, 3.5], [16.0, 3.0, 3.5], [16.0, 3.0, 0.5]],
    [[28.5, 3.0, 8.0], [28.5, 0.0, 12.3], [31.5, 0.0, 12.3], [31.5, 3.0, 8.0]],
];

/// Three storeys, joined by stairs, ramps and a bridge.
pub fn building() -> Result<Geometry, Error> {
    let mut level = Geometry::new();
    for [low, high] in BOXES {
        level.add_box(low, high, GROUND)?;
    }
    for corners in RAMPS {
        level.add_mesh(&corners, &[[0, 1, 2], [0, 2, 3]], GROUND)?;
    }
    for step in 0..11 {
        let z = 11.0 + 0.6 * step as f32;
        let height = 2.75 - 0.25 * step as f32;
        level.add_box([2.5, 0.0, z], [6.0, height, z + 0.6], GROUND)?;
    }
    Ok(level)
}

/// The faces of every object in a Wavefront OBJ file. Materials are ignored.
pub fn from_obj(text: &str) -> Result<Geometry> {
    let options = tobj::LoadOptions {
        triangulate: true,
        ignore_points: true,
        ignore_lines: true,
        ..Default::default()
    };
    let text = text.replace('\r', "\n");
    let mut bytes = text.trim_start_matches('\u{feff}').as_bytes();
    let (models, _) = tobj::load_obj_buf(&mut bytes, &options, |_| Ok(Default::default()))?;
    let mut level = Geometry::new();
    for tobj::Model { mesh, .. } in models {
        level.add_mesh(mesh.positions.as_chunks().0, mesh.indices.as_chunks().0, GROUND)?;
    }
    ensure!(level.triangles().len() > 0, "the file has no faces");
    Ok(level)
}
