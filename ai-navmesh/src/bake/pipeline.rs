//! Runs the stages of the bake on one tile.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::contours::{self, Beyond, Contour};
use super::floors::Floors;
use super::heights::HeightImage;
use super::jumps::{self, Prober};
use super::polygons::{Across, Partition};
use super::regions::{Island, Regions, Run};
use super::voxels::{Voxels, Window};
use crate::convex::{Corner, Ring, WALL, cyclic_pairs};
use crate::geometry::Triangle;
use crate::settings::{Grid, Size};
use crate::tile::Surface;
use crate::{BakedTile, solids};

/// The cells around a tile whose geometry can affect it.
pub(super) fn border(grid: &Grid) -> i32 {
    // Erosion looks half a diameter away, and the floors there need neighbours of their own.
    let needed = |size: &Size| {
        size.diameter / 2 + 2 + libm::ceilf(jumps::reach(grid, size) / grid.cell_size) as i32
    };
    grid.sizes.iter().map(needed).max().unwrap_or(0)
}

/// The buffers of every stage, which one thread reuses from tile to tile.
#[derive(Debug, Default)]
pub(super) struct Pipeline {
    pub tile: Window,
    pub voxels: Voxels,
    pub floors: Floors,
    pub regions: Regions,
    image: HeightImage,
}

impl Pipeline {
    /// Bakes a tile from the triangles that touch it or its border.
    pub fn bake(
        &mut self,
        grid: &Grid,
        coordinates: [i32; 2],
        triangles: &[&Triangle],
    ) -> BakedTile {
        self.voxelise(grid, coordinates, triangles);
        let mut surfaces = Vec::with_capacity(grid.sizes.len());
        for (agent, size) in grid.sizes.iter().enumerate() {
            self.floors.find(&self.voxels, size, agent);
            let outlines = self.outline(grid, size, triangles);
            let mut surface = self.polygonise(size, &outlines);
            Prober { grid, size, voxels: &self.voxels, floors: &self.floors }
                .generate(&mut surface);
            surfaces.push(Arc::new(surface));
        }
        BakedTile { coordinates, grid: grid.fingerprint(), surfaces }
    }

    pub fn voxelise(&mut self, grid: &Grid, coordinates: [i32; 2], triangles: &[&Triangle]) {
        let side = grid.settings.tile_size as i32;
        let min = coordinates.map(|index| index * side);
        self.tile = Window { min, end: min.map(|first| first + side) };
        self.voxels.fill(grid, self.tile.grown(border(grid)), triangles);
    }

    /// Erodes the floors, groups them into regions, and returns the contours of each region.
    pub fn outline(
        &mut self,
        grid: &Grid,
        size: &Size,
        triangles: &[&Triangle],
    ) -> Vec<Vec<Contour>> {
        self.floors.erode(size.diameter);
        self.regions.find_runs(&self.voxels, &self.floors, size, self.tile);

        let closed = Vec::from_iter(
            triangles.iter().copied().filter(|triangle| triangle.enclosed_volume != 0.0),
        );
        let min_cells = grid.settings.min_island_area / (grid.cell_size * grid.cell_size);
        // Walls separate the inside of a solid from the outside, so one point decides for an island.
        let keeps = |island: Island, run: &Run, y: f32| {
            // Odd fractions of a cell, so that the point is not exactly under a triangle's edge.
            let x = f64::from(grid.origin.x)
                + (f64::from(run.first_x) + 0.531_830_9) * f64::from(grid.cell_size);
            let z = f64::from(grid.origin.z)
                + (f64::from(run.z) + 0.472_718_3) * f64::from(grid.cell_size);
            let y = f64::from(y + size.same_storey());
            (island.touches_border || island.cells as f32 >= min_cells)
                && !solids::is_inside(&closed, [x, y, z])
        };
        self.regions.grow(size, self.tile, &keeps);
        contours::outline(&self.floors, &self.regions, size, self.tile)
    }

    fn polygonise(&mut self, size: &Size, outlines: &[Vec<Contour>]) -> Surface {
        let mut surface = Surface::default();
        // An edge that two polygons share is known by their regions and its ends.
        let mut lines = FxHashMap::default();
        for (region, contours) in (0u32..).zip(outlines) {
            let mut partition = Partition::triangulate(contours);
            partition.merge();
            self.image.fill(&self.regions, region as usize, size);
            let area = self.regions.runs[self.regions.members[region as usize][0] as usize].area;
            for polygon in partition.polygons() {
                let mut ring = Ring::new();
                for ((from, across), (to, _)) in cyclic_pairs(&polygon) {
                    let mut shared_with = |other: u32| {
                        let key =
                            (region.min(other), region.max(other), from.min(to), from.max(to));
                        *lines.entry(key).or_insert_with(|| surface.faces.new_line())
                    };
                    let line = match across {
                        Across::Outline(Beyond::Wall) => WALL,
                        Across::Outline(Beyond::Border(side)) => side.into(),
                        Across::Outline(Beyond::Region(other)) => shared_with(other),
                        Across::Diagonal => shared_with(region),
                    };
                    ring.push(Corner { at: size.corner(from), line });
                }
                let corners = Vec::from_iter(polygon.iter().map(|&(at, _)| at));
                let ground = self.image.ground(&corners, surface.maps.len() as u32, size);
                surface.faces.push(&ring, area, ground);
            }
            surface.maps.extend(self.image.map(size));
        }
        surface
    }
}
