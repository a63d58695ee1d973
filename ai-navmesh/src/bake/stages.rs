//! The intermediate results of a bake, for drawing.

use super::Job;
use super::pipeline::Pipeline;
use super::polygons::Partition;
use super::regions::NONE;
use crate::xz::{Rect, Xz};
use crate::{Bounds, Error, Geometry, NavMesh, Point};

/// Each stage of one tile's bake for one agent size, in world coordinates. The last stage, the
/// polygons, is [`NavMesh::polygons`].
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Stages {
    /// The width of a voxel and of a floor cell.
    pub cell_size: f32,
    /// The solid spans, each one cell wide. The span of a thin floor has no height.
    pub voxels: Vec<Bounds>,
    /// The top of each span, with the reason why it is walkable or not.
    pub floors: Vec<FloorCell>,
    /// The closed outlines of the regions as traced, along the edges of cells.
    pub raw_contours: Vec<Vec<Point>>,
    /// The same outlines after simplification.
    pub contours: Vec<Vec<Point>>,
    /// The triangulation of the regions, before it is merged into convex polygons.
    pub triangles: Vec<[Point; 3]>,
}

/// The top of a solid span.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FloorCell {
    /// Its centre.
    pub center: Point,
    /// What the bake made of it.
    pub kind: FloorKind,
}

/// Why a floor cell is part of the mesh or not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloorKind {
    /// It is too steep, faces down, or is [`BLOCKED`](crate::BLOCKED).
    Unwalkable,
    /// The ceiling above it is too low.
    LowCeiling,
    /// It is at the edge of a drop, or between two steps that together exceed the climb.
    Ledge,
    /// It is within the agent's radius of a wall or of any of the above.
    Eroded,
    /// It is inside a closed solid, or on an island below `min_island_area`.
    Discarded,
    /// It is walkable, and belongs to the region with this number in the tile.
    Region(u32),
}

impl NavMesh {
    /// Bakes a tile again, and returns what each stage made of it. [`tile_at`](Self::tile_at) gives
    /// the tile of a point.
    ///
    /// ```
    /// use ai_navmesh::{FloorKind, GROUND, Geometry, NavMesh, Settings};
    ///
    /// let mut level = Geometry::new();
    /// level.add_box([0.0, -1.0, 0.0], [5.0, 0.0, 5.0], GROUND)?;
    /// let mesh = NavMesh::bake(&level, &Settings::default())?;
    /// let stages = mesh.explain_tile(mesh.tile_at([1.0, 0.0, 1.0]), &level, 0)?;
    /// assert!(stages.floors.iter().any(|floor| floor.kind == FloorKind::Eroded));
    /// assert_eq!((stages.contours.len(), stages.triangles.len()), (1, 2));
    /// # Ok::<(), ai_navmesh::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::UnknownAgent`], and those of [`bake_tile`](Self::bake_tile).
    pub fn explain_tile(
        &self,
        tile: [i32; 2],
        geometry: &Geometry,
        agent: u8,
    ) -> Result<Stages, Error> {
        let grid = self.grid();
        let size = grid.sizes.get(usize::from(agent)).ok_or(Error::UnknownAgent(agent))?;
        let triangles = Job::single(grid, geometry, tile)?.triangles(geometry);
        let mut pipeline = Pipeline::default();
        pipeline.voxelise(grid, tile, &triangles);
        pipeline.floors.find(&pipeline.voxels, size, agent.into());
        let before_erosion = pipeline.floors.is_walkable.clone();
        let outlines = pipeline.outline(grid, size, &triangles);

        let Pipeline { tile: window, voxels, floors, regions, .. } = &pipeline;
        let mut stages = Stages { cell_size: grid.cell_size, ..Stages::default() };
        for z in window.min[1]..window.end[1] {
            for x in window.min[0]..window.end[0] {
                let center = grid.origin + Xz::new(x as f32 + 0.5, z as f32 + 0.5) * grid.cell_size;
                for (index, span) in voxels.column([x, z]) {
                    let rect = Rect::at(center).grown(0.5 * grid.cell_size);
                    stages.voxels.push(Bounds::prism(rect, span.bottom, span.top));
                    let kind = match regions.region_of(index as u32) {
                        NONE if floors.is_walkable[index] => FloorKind::Discarded,
                        NONE if before_erosion[index] => FloorKind::Eroded,
                        NONE if !span.has_floor_for(agent.into()) => FloorKind::Unwalkable,
                        NONE if span.top - span.floor > size.step => FloorKind::LowCeiling,
                        NONE if voxels.ceiling(span) < span.top + size.headroom => {
                            FloorKind::LowCeiling
                        }
                        NONE => FloorKind::Ledge,
                        region => FloorKind::Region(region),
                    };
                    stages.floors.push(FloorCell { center: center.at_height(span.top), kind });
                }
            }
        }
        for (contours, members) in outlines.iter().zip(&regions.members) {
            // A corner takes the height of any of the region's cells that touch it.
            let lift = |[x, z]: [i32; 2]| {
                let runs = members.iter().map(|&id| &regions.runs[id as usize]);
                let mut touching = runs.filter(|run| {
                    (z - 1..=z).contains(&run.z) && (run.first_x..=run.end_x).contains(&x)
                });
                let height = touching
                    .next()
                    .map(|run| regions.heights(run)[(x.min(run.end_x - 1) - run.first_x) as usize]);
                size.corner([x, z]).at_height(height.unwrap_or_default())
            };
            for contour in contours {
                stages.raw_contours.push(contour.iter().map(|vertex| lift(vertex.at)).collect());
                let kept = contour.iter().filter(|vertex| vertex.is_kept);
                stages.contours.push(kept.map(|vertex| lift(vertex.at)).collect());
            }
            for triangle in Partition::triangulate(contours).polygons() {
                stages.triangles.push([0, 1, 2].map(|corner| lift(triangle[corner].0)));
            }
        }
        Ok(stages)
    }
}
