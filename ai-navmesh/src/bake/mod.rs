//! Baking: from a triangle soup to tiles of convex polygons.
//!
//! The pipeline follows the outline of Mikko Mononen's Recast: voxels, floors, regions, contours,
//! polygons and heights, with one module for each. Tiles are independent of each other, so they can
//! be baked in any order and on any thread.

mod contours;
mod floors;
mod heights;
mod import;
mod jumps;
mod pipeline;
mod polygons;
mod regions;
mod stages;
mod voxels;

use rustc_hash::FxHashMap;

use self::pipeline::Pipeline;
pub use self::stages::{FloorCell, FloorKind, Stages};
use crate::geometry::Triangle;
use crate::settings::{Grid, TileRange};
use crate::xz::Rect;
use crate::{BakedTile, Bounds, Error, Geometry, NavMesh, Settings};

/// The most voxel columns and the most tiles of one bake.
const MAX_COLUMNS: usize = 1 << 29;
const MAX_TILES: usize = 1 << 18;

/// A tile to bake, with the indices of its triangles.
#[derive(Clone, Debug)]
struct Job {
    tile: [i32; 2],
    triangles: Vec<u32>,
}

/// The tiles that geometry within `rect` can affect.
fn affected_tiles(grid: &Grid, border: i32, rect: Rect) -> TileRange {
    // One more cell covers rounding, and the half cell by which the tiles of some sizes are offset.
    grid.sizes[0].tiles_in(rect.grown((border + 1) as f32 * grid.cell_size))
}

/// Refuses a number of tiles that would take absurd time or memory.
fn check_tile_count(grid: &Grid, count: u64) -> Result<(), Error> {
    let tile_size = grid.settings.tile_size;
    let limit = MAX_TILES.min(MAX_COLUMNS / (tile_size * tile_size) as usize);
    if count <= limit as u64 {
        return Ok(());
    }
    Err(Error::TooManyCells { cell_size: grid.cell_size, tile_size, limit })
}

/// Sorts the triangles into the tiles of `range`. Tiles with no triangles get no job.
fn plan(grid: &Grid, geometry: &Geometry, range: TileRange) -> Result<Vec<Job>, Error> {
    grid.check_reach(geometry.bounds())?;
    let border = pipeline::border(grid);
    let size = &grid.sizes[0];
    let wanted = size.tile_rect(range.min).union(size.tile_rect(range.max));
    let wanted = wanted.grown((border + 2) as f32 * grid.cell_size);
    let mut jobs: Vec<Job> = Vec::new();
    let mut job_of = FxHashMap::default();
    for (index, rect) in geometry.overlapping(wanted) {
        let touched = affected_tiles(grid, border, rect).intersection(range);
        check_tile_count(grid, touched.count().max(jobs.len() as u64))?;
        for tile in touched.iter() {
            let job = *job_of.entry(tile).or_insert_with(|| {
                jobs.push(Job { tile, triangles: Vec::new() });
                jobs.len() - 1
            });
            jobs[job].triangles.push(index);
        }
    }
    check_tile_count(grid, jobs.len() as u64)?;
    Ok(jobs)
}

impl Job {
    fn triangles<'a>(&self, geometry: &'a Geometry) -> Vec<&'a Triangle> {
        self.triangles.iter().map(|&index| &geometry.triangles[index as usize]).collect()
    }

    /// The job for one tile, which may have no triangles.
    fn single(grid: &Grid, geometry: &Geometry, tile: [i32; 2]) -> Result<Self, Error> {
        if !grid.has_tile(tile) {
            return Err(Error::ForeignTile(tile));
        }
        let job = plan(grid, geometry, TileRange { min: tile, max: tile })?.pop();
        Ok(job.unwrap_or(Self { tile, triangles: Vec::new() }))
    }
}

fn run_jobs(grid: &Grid, geometry: &Geometry, jobs: &[Job]) -> Vec<BakedTile> {
    let run = |pipeline: &mut Pipeline, job: &Job| {
        pipeline.bake(grid, job.tile, &job.triangles(geometry))
    };
    #[cfg(feature = "parallel")]
    if jobs.len() > 1 && rayon::current_num_threads() > 1 {
        use rayon::prelude::*;
        return jobs.par_iter().map_init(Pipeline::default, run).collect();
    }
    let mut pipeline = Pipeline::default();
    jobs.iter().map(|job| run(&mut pipeline, job)).collect()
}

/// The jobs for all of a level.
fn plan_level(grid: &Grid, geometry: &Geometry) -> Result<Vec<Job>, Error> {
    if geometry.triangles.is_empty() {
        return Ok(Vec::new());
    }
    // Ground lies only where there are triangles, so no tile beyond their bounds is needed.
    plan(grid, geometry, grid.sizes[0].tiles_in(geometry.bounds().rect().grown(grid.cell_size)))
}

impl NavMesh {
    /// Bakes a level. With the `parallel` feature the tiles are shared among rayon's threads, and the
    /// result is the same. A level with no walkable ground gives a mesh with no polygons.
    ///
    /// ```
    /// use ai_navmesh::{Filter, GROUND, Geometry, NavMesh, Settings};
    ///
    /// let mut level = Geometry::new();
    /// level.add_box([0.0, 0.0, 0.0], [10.0, 2.0, 10.0], GROUND)?;
    /// let mesh = NavMesh::bake(&level, &Settings::default())?;
    /// assert_eq!(mesh.height([5.0, 3.0, 5.0], &Filter::default()), Some(2.0));
    /// # Ok::<(), ai_navmesh::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Number`] or [`Error::Limit`] for a setting that is out of range, and
    /// [`Error::TooManyCells`] or [`Error::TooFar`] if the cell size is too small for the level.
    pub fn bake(geometry: &Geometry, settings: &Settings) -> Result<Self, Error> {
        let grid = Grid::around(geometry.bounds(), settings)?;
        let tiles = run_jobs(&grid, geometry, &plan_level(&grid, geometry)?);
        Self::from_tiles(grid, tiles)
    }

    /// Bakes one tile without changing the mesh, so that it can run on any thread. Pass the result to
    /// [`insert_tile`](Self::insert_tile). `geometry` must include whatever lies within the agent's
    /// radius and a few cells of the tile, plus `max_jump` and two more radii if links are generated.
    ///
    /// # Errors
    /// [`Error::TooFar`] or [`Error::ForeignTile`] if the geometry or the tile is too far from the
    /// origin.
    pub fn bake_tile(&self, tile: [i32; 2], geometry: &Geometry) -> Result<BakedTile, Error> {
        let job = Job::single(self.grid(), geometry, tile)?;
        Ok(Pipeline::default().bake(self.grid(), tile, &job.triangles(geometry)))
    }

    /// Bakes again the tiles that a change to the geometry within `changed` can affect. `geometry` is
    /// the level as it is now, or at least the part that covers those tiles and their surroundings.
    /// Obstacles, volumes and the links that you added stay; generated links get new ids.
    ///
    /// ```
    /// use ai_navmesh::{Bounds, Filter, GROUND, Geometry, NavMesh, Settings};
    ///
    /// let mut level = Geometry::new();
    /// level.add_box([0.0, -1.0, 0.0], [10.0, 0.0, 10.0], GROUND)?;
    /// let mut mesh = NavMesh::bake(&level, &Settings::default())?;
    ///
    /// let bridge = Bounds::new([10.0, -1.0, 4.0], [20.0, 0.0, 6.0]);
    /// level.add_box(bridge.min, bridge.max, GROUND)?;
    /// mesh.rebuild(bridge, &level)?;
    /// assert_eq!(mesh.height([18.0, 0.0, 5.0], &Filter::default()), Some(0.0));
    /// # Ok::<(), ai_navmesh::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Number`] if `changed` is not finite, and [`Error::TooManyCells`] or
    /// [`Error::TooFar`] if the geometry is too large for the cell size.
    pub fn rebuild(&mut self, changed: Bounds, geometry: &Geometry) -> Result<(), Error> {
        for &value in changed.min.iter().chain(changed.max.iter()) {
            crate::error::check_number(
                "a coordinate of the changed bounds",
                value,
                true,
                "finite",
            )?;
        }
        let grid = self.grid();
        let border = pipeline::border(grid);
        let world = Rect::at(Default::default()).grown(grid.max_coordinate());
        let range = affected_tiles(grid, border, changed.rect());
        let range = range.intersection(affected_tiles(grid, border, world));
        if range.count() == 0 {
            return Ok(());
        }
        let tiles = run_jobs(grid, geometry, &plan(grid, geometry, range)?);
        let stale =
            Vec::from_iter(self.tiles().map(BakedTile::coordinates).filter(|&t| range.contains(t)));
        self.replace_tiles(&stale, tiles)
    }
}

/// A bake that is spread over several frames. Its unit of budget is one tile.
///
/// ```
/// use ai_navmesh::{Baker, GROUND, Geometry, Settings};
///
/// let mut level = Geometry::new();
/// level.add_box([0.0, -1.0, 0.0], [30.0, 0.0, 30.0], GROUND)?;
/// let mut baker = Baker::new(level, &Settings { tile_size: 64, ..Settings::default() })?;
/// let mesh = loop {
///     if let Some(mesh) = baker.run(&mut 2) { // two tiles a frame
///         break mesh;
///     }
///     println!("{:.0}%", 100.0 * baker.progress());
/// };
/// assert_eq!(mesh.tiles().count(), 16);
/// # Ok::<(), ai_navmesh::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Baker {
    geometry: Geometry,
    grid: Grid,
    jobs: Vec<Job>,
    /// The results of the first jobs.
    tiles: Vec<BakedTile>,
}

impl Baker {
    /// Checks the settings and sorts the triangles into tiles.
    ///
    /// # Errors
    /// The same as [`NavMesh::bake`].
    pub fn new(geometry: Geometry, settings: &Settings) -> Result<Self, Error> {
        let grid = Grid::around(geometry.bounds(), settings)?;
        let jobs = plan_level(&grid, &geometry)?;
        Ok(Self { geometry, grid, jobs, tiles: Vec::new() })
    }

    /// Bakes up to `budget` tiles and subtracts them from it. Once every tile is baked, this connects
    /// them and returns the mesh that [`NavMesh::bake`] gives.
    pub fn run(&mut self, budget: &mut u32) -> Option<NavMesh> {
        let waiting = &self.jobs[self.tiles.len()..];
        let count = waiting.len().min(*budget as usize);
        *budget -= count as u32;
        self.tiles.extend(run_jobs(&self.grid, &self.geometry, &waiting[..count]));
        if self.tiles.len() < self.jobs.len() {
            return None;
        }
        // The only error is running out of link ids, which one bake is too small to do.
        NavMesh::from_tiles(self.grid.clone(), self.tiles.clone()).ok()
    }

    /// The share of the tiles that are baked, from 0 to 1.
    pub fn progress(&self) -> f32 {
        if self.jobs.is_empty() { 1.0 } else { self.tiles.len() as f32 / self.jobs.len() as f32 }
    }
}

#[cfg(feature = "serde")]
mod saved {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{BakedTile, Baker, Geometry, Settings};

    /// The variant's name is the format's version.
    #[derive(Serialize, Deserialize)]
    enum Saved<G> {
        V1 { geometry: G, settings: Settings, tiles: Vec<BakedTile> },
    }

    impl Serialize for Baker {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            let settings = self.grid.settings.clone();
            Saved::V1 { geometry: &self.geometry, settings, tiles: self.tiles.clone() }
                .serialize(serializer)
        }
    }

    impl<'de> Deserialize<'de> for Baker {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let Saved::<Geometry>::V1 { geometry, settings, tiles } =
                Saved::deserialize(deserializer)?;
            let baker = Self::new(geometry, &settings).map_err(D::Error::custom)?;
            let fits = |(tile, job): (&BakedTile, &super::Job)| {
                tile.coordinates == job.tile && tile.check_fits(&baker.grid).is_ok()
            };
            if tiles.len() > baker.jobs.len() || !tiles.iter().zip(&baker.jobs).all(fits) {
                return Err(D::Error::custom("the baked tiles do not match the geometry"));
            }
            Ok(Self { tiles, ..baker })
        }
    }
}
