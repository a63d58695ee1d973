//! Importing polygons that were made elsewhere, by cutting them into tiles.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::check_tile_count;
use crate::convex::{BORDER_LINES, Corner, HalfPlane, Ring, cyclic_pairs};
use crate::geometry::check_faces;
use crate::ground::{Ground, Plane, Relief};
use crate::settings::{Grid, Size};
use crate::solids::weld;
use crate::tile::Surface;
use crate::xz::{Rect, Xz, max, min};
use crate::{BLOCKED, BakedTile, Bounds, Error, NavMesh, Settings};

/// A convex, planar polygon whose lines are numbered over the whole mesh.
struct Imported {
    ring: Ring,
    plane: Plane,
    area: u8,
}

impl NavMesh {
    /// Makes a mesh from convex polygons of either winding, with one area type for each.
    ///
    /// The polygons are taken to keep clear of walls already, and every agent size gets the same
    /// ones. Two polygons are connected where they share both ends of an edge, by index or by exact
    /// position. The settings give the tile size and the radii by which obstacles are widened.
    /// Polygons that are [`BLOCKED`] or have no area from above are left out.
    ///
    /// ```
    /// use ai_navmesh::{Filter, GROUND, NavMesh, Settings};
    ///
    /// let vertices = [[0.0, 0.0, 0.0], [4.0, 2.0, 0.0], [4.0, 2.0, 4.0], [0.0, 0.0, 4.0]];
    /// let mesh = NavMesh::import(&vertices, &[[0, 1, 2, 3]], &[GROUND], &Settings::default())?;
    /// assert_eq!(mesh.height([2.0, 1.5, 2.0], &Filter::default()), Some(1.0));
    /// # Ok::<(), ai_navmesh::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::ConcavePolygon`], and those of [`bake`](Self::bake) and
    /// [`Geometry::add_mesh_with_areas`](crate::Geometry::add_mesh_with_areas).
    pub fn import(
        vertices: &[[f32; 3]],
        polygons: &[impl AsRef<[u32]>],
        areas: &[u8],
        settings: &Settings,
    ) -> Result<Self, Error> {
        import(vertices, &Vec::from_iter(polygons.iter().map(AsRef::as_ref)), areas, settings)
    }
}

fn import(
    vertices: &[[f32; 3]],
    polygons: &[&[u32]],
    areas: &[u8],
    settings: &Settings,
) -> Result<NavMesh, Error> {
    check_faces(vertices, polygons, areas)?;
    let bounds = vertices.iter().fold(Bounds::EMPTY, |bounds, &at| bounds.union(Bounds::at(at)));
    let grid = Grid::around(bounds, settings)?;
    let imported = planar_polygons(vertices, polygons, areas, &grid.sizes[0])?;

    let mut members: Vec<([i32; 2], Vec<&Imported>)> = Vec::new();
    let mut index_of = FxHashMap::default();
    for polygon in &imported {
        let rect = Rect::around(polygon.ring.iter().map(|corner| corner.at));
        let touched = grid.sizes[0].tiles_in(rect.grown(grid.cell_size));
        check_tile_count(&grid, touched.count().max(members.len() as u64))?;
        for tile in touched.iter() {
            let index = *index_of.entry(tile).or_insert_with(|| {
                members.push((tile, Vec::new()));
                members.len() - 1
            });
            members[index].1.push(polygon);
        }
    }
    let mut tiles = Vec::new();
    for (coordinates, polygons) in members {
        let surface = |size| Arc::new(clip_to_tile(&polygons, size, coordinates));
        let surfaces = grid.sizes.iter().map(surface).collect();
        tiles.push(BakedTile { coordinates, grid: grid.fingerprint(), surfaces });
    }
    NavMesh::from_tiles(grid, tiles)
}

/// Checks and orients the polygons, and splits those that are not planar into triangles.
fn planar_polygons(
    vertices: &[[f32; 3]],
    polygons: &[&[u32]],
    areas: &[u8],
    size: &Size,
) -> Result<Vec<Imported>, Error> {
    let welded = weld(vertices);
    let at = |index: u32| Xz::of(vertices[index as usize]);
    let double_area = |ring: &[u32]| -> f32 {
        cyclic_pairs(ring).map(|(a, b)| (at(a) - at(ring[0])).cross(at(b) - at(ring[0]))).sum()
    };
    let with_heights =
        |ring: &[u32]| Vec::from_iter(ring.iter().map(|&i| (at(i), vertices[i as usize][1])));
    let mut lines = FxHashMap::default();
    let mut imported = Vec::new();
    let mut add = |indices: &[u32], area: u8| {
        let mut ring = Ring::new();
        for (from, to) in cyclic_pairs(indices) {
            let unused = BORDER_LINES + lines.len() as u32;
            ring.push(Corner {
                at: at(from),
                line: *lines.entry([from.min(to), from.max(to)]).or_insert(unused),
            });
        }
        imported.push(Imported { ring, plane: Plane::through(&with_heights(indices)), area });
    };
    for (number, (polygon, &area)) in polygons.iter().zip(areas).enumerate() {
        let indices = Vec::from_iter(polygon.iter().map(|&index| welded[index as usize]));
        let mut ring =
            Vec::from_iter(cyclic_pairs(&indices).filter(|(a, b)| a != b).map(|(a, _)| a));
        if double_area(&ring) < 0.0 {
            ring.reverse();
        }
        for (a, b) in cyclic_pairs(&ring) {
            let inward = (at(b) - at(a)).left().unit();
            // A hundredth of a cell allows for corners that an exporter rounded off a straight edge.
            let slack = 0.01 * size.cell_size + size.tolerance(at(a));
            if ring.iter().any(|&other| inward.dot(at(other) - at(a)) < -slack) {
                return Err(Error::ConcavePolygon(number));
            }
        }
        if area == BLOCKED || double_area(&ring) <= 0.0 {
            continue;
        }
        // Cut off the largest ear until the rest is planar. An ear or a rest with no area would break
        // the adjacency of the edges along it.
        loop {
            let corners = with_heights(&ring);
            let plane = Plane::through(&corners);
            if corners
                .iter()
                .all(|&(at, y)| (plane.height_at(at) - y).abs() <= 0.25 * size.cell_height)
            {
                break;
            }
            let ear =
                |tip: usize| [tip + ring.len() - 1, tip, tip + 1].map(|i| ring[i % ring.len()]);
            let whole = double_area(&ring);
            let balance = |tip: usize| min(double_area(&ear(tip)), whole - double_area(&ear(tip)));
            let best = (0..ring.len()).max_by(|&a, &b| balance(a).total_cmp(&balance(b)));
            let Some(tip) = best.filter(|&tip| ring.len() > 3 && balance(tip) > 0.0) else { break };
            add(&ear(tip), area);
            ring.remove(tip);
        }
        add(&ring, area);
    }
    Ok(imported)
}

fn clip_to_tile(polygons: &[&Imported], size: &Size, tile: [i32; 2]) -> Surface {
    let rect = size.tile_rect(tile);
    let tolerance = size.tolerance(rect.min);
    let sides = HalfPlane::sides_of(rect);
    let mut surface = Surface::default();
    let mut local_lines = FxHashMap::default();
    for polygon in polygons {
        let mut ring = polygon.ring.clone();
        for (line, side) in (0..).zip(&sides) {
            side.cut(&mut ring, line, tolerance);
        }
        let mut clipped = Ring::new();
        for (from, to) in cyclic_pairs(&ring) {
            // An edge that happens to lie on the tile's border has its neighbour in the next tile.
            let is_on = |side: &HalfPlane| {
                [from.at, to.at].iter().all(|&at| side.distance(at) >= -tolerance)
            };
            let line = match sides.iter().position(is_on) {
                Some(side) => side as u32,
                None => *local_lines.entry(from.line).or_insert_with(|| surface.faces.new_line()),
            };
            clipped.push(Corner { at: from.at, line });
        }
        if !clipped.is_empty() {
            let heights = clipped.iter().map(|corner| polygon.plane.height_at(corner.at));
            let low = heights.clone().fold(f32::MAX, min);
            let high = heights.fold(f32::MIN, max);
            surface.faces.push(
                &clipped,
                polygon.area,
                Ground { low, high, relief: Relief::Plane(polygon.plane) },
            );
        }
    }
    surface
}
