//! 3D levels with path queries: those of the data folder, and a generated town.

use std::path::Path;

use ai_navmesh::{Agent, Filter, GROUND, Geometry, NavMesh, Settings};
use anyhow::{Context, Result, bail, ensure};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

/// The levels of the data folder.
pub const LEVELS: [&str; 6] = ["nav_test", "dungeon", "undulating", "truck_town", "zdm2", "auster"];

/// A triangle soup, the settings to bake it with, and queries on it.
#[derive(Debug)]
pub struct Level {
    /// Its name, for messages.
    pub name: String,
    /// The vertices, with y up.
    pub vertices: Vec<[f32; 3]>,
    /// The triangles.
    pub triangles: Vec<[u32; 3]>,
    /// The agent.
    pub agent: Agent,
    /// The width of a voxel.
    pub cell_size: f32,
    /// The height of a voxel.
    pub cell_height: f32,
    /// The queries.
    pub pairs: Vec<Pair>,
}

/// A path query.
#[derive(Clone, Copy, Debug)]
pub struct Pair {
    /// The start.
    pub start: [f32; 3],
    /// The goal.
    pub goal: [f32; 3],
    /// The known lengths of the path. `None` if there is no path, or the level is generated.
    pub lengths: Option<Lengths>,
}

/// Lengths seen from above, measured with Recast and Detour.
#[derive(Clone, Copy, Debug)]
pub struct Lengths {
    /// The length of Detour's path.
    pub detour: f64,
    /// The least of the shortest paths on five different bakes.
    pub least: f64,
    /// The most of them.
    pub most: f64,
}

impl Level {
    /// Reads `levels/NAME.obj` and `levels/NAME.pairs`, and takes the settings that the pairs assume.
    pub fn load(data: &Path, name: &str) -> Result<Self> {
        let mut level = Self::empty(name, LEVELS[..3].contains(&name));
        let (file, text) = crate::read(&data.join(format!("levels/{name}.obj")))?;
        let options = tobj::LoadOptions { triangulate: true, ..Default::default() };
        let loaded = tobj::load_obj_buf(&mut text.as_bytes(), &options, |_| Ok(Default::default()));
        for model in loaded.context(file)?.0 {
            level.add(model.mesh.positions.as_chunks().0, model.mesh.indices.as_chunks().0);
        }

        let (file, text) = crate::read(&data.join(format!("levels/{name}.pairs")))?;
        for line in text.lines().filter(|line| !line.starts_with('#')) {
            let numbers: Result<Vec<f32>, _> = line.split_whitespace().map(str::parse).collect();
            let Ok(&[a, b, c, x, y, z, reachable, _, detour, _, least, most]) = numbers.as_deref()
            else {
                bail!("{file}: `{line}` is not 12 numbers");
            };
            let lengths = Lengths { detour: detour.into(), least: least.into(), most: most.into() };
            level.pairs.push(Pair {
                start: [a, b, c],
                goal: [x, y, z],
                lengths: (reachable == 1.0).then_some(lengths),
            });
        }
        Ok(level)
    }

    /// Rolling ground with `blocks` × `blocks` plots of 16 m. Each plot has a house or a deck with
    /// stairs, turned at random. The queries join points that are well clear of any wall.
    pub fn generated(blocks: u32) -> Result<Self> {
        const PLOT: u32 = 16;
        let mut level = Self::empty(&format!("town-{blocks}"), false);
        let mut rng = Pcg64::seed_from_u64(blocks.into());
        let ground = |x: f32, z: f32| 0.6 * (libm::sinf(x / 11.0) + libm::cosf(z / 13.0));
        for [x, z] in grid(blocks * PLOT / 2) {
            let corner = |[dx, dz]: [f32; 2]| {
                [2.0 * x + dx, ground(2.0 * x + dx, 2.0 * z + dz), 2.0 * z + dz]
            };
            level.add(
                &[[0.0, 0.0], [0.0, 2.0], [2.0, 2.0], [2.0, 0.0]].map(corner),
                &[[0, 1, 2], [0, 2, 3]],
            );
        }
        for plot in grid(blocks) {
            let [x, z] = plot.map(|index| (index + 0.5) * PLOT as f32);
            let mut local = Geometry::new();
            if rng.random_bool(0.5) {
                let [width, depth] = [(); 2].map(|()| rng.random_range(2.0..4.5));
                local.add_box([-width, -2.0, -depth], [width, 4.0, depth], GROUND)?;
            } else {
                local.add_box([0.0, 3.0, -2.5], [5.0, 3.2, 2.5], GROUND)?;
                for step in 0..13u8 {
                    let front = -0.4 * f32::from(step + 1);
                    local.add_box(
                        [front, -2.0, -1.2],
                        [front + 0.4, 2.9 - 0.25 * f32::from(step), 1.2],
                        GROUND,
                    )?;
                }
            }
            let (sin, cos) = libm::sincosf(rng.random_range(0.0..std::f32::consts::TAU));
            let place = |[a, y, b]: [f32; 3]| {
                [x + a * cos - b * sin, y + ground(x, z), z + a * sin + b * cos]
            };
            for (corners, _) in local.triangles() {
                level.add(&corners.map(place), &[[0, 1, 2]]);
            }
        }

        let mesh = level.bake()?;
        let filter = Filter::default();
        let corner =
            mesh.locate([1.0, ground(1.0, 1.0), 1.0], &filter).context("the town has no ground")?;
        let points =
            std::iter::repeat_with(|| mesh.random_point(corner, f32::INFINITY, &filter, &mut rng));
        let clear =
            points.take(2000).filter(|&point| mesh.nearest_wall(point, 0.7, &filter).is_none());
        let points: Vec<[f32; 3]> =
            clear.map(|position| position.point().into()).take(600).collect();
        ensure!(points.len() == 600, "the town has too little open ground");
        level.pairs = points
            .as_chunks()
            .0
            .iter()
            .map(|&[start, goal]| Pair { start, goal, lengths: None })
            .collect();
        Ok(level)
    }

    /// Our settings for the level: its agent and voxel sizes, and otherwise the defaults.
    pub fn settings(&self) -> Settings {
        let cell_size = Some(self.cell_size);
        let cell_height = Some(self.cell_height);
        Settings { cell_size, cell_height, ..Settings::for_agent(self.agent) }
    }

    /// The triangles, checked and ready to bake.
    pub fn geometry(&self) -> Result<Geometry> {
        let mut geometry = Geometry::new();
        geometry.add_mesh(&self.vertices, &self.triangles, GROUND)?;
        Ok(geometry)
    }

    /// Everything from the triangles to a mesh that is ready for queries.
    pub fn bake(&self) -> Result<NavMesh> {
        Ok(NavMesh::bake(&self.geometry()?, &self.settings())?)
    }

    /// `is_coarse` chooses the settings of Recast's own sample levels.
    fn empty(name: &str, is_coarse: bool) -> Self {
        let [cell_size, cell_height, height, radius, climb] =
            if is_coarse { [0.3, 0.2, 2.0, 0.6, 0.8] } else { [0.2, 0.1, 1.8, 0.4, 0.7] };
        Self {
            name: name.to_owned(),
            vertices: Vec::new(),
            triangles: Vec::new(),
            agent: Agent { height, radius, climb, ..Agent::default() },
            cell_size,
            cell_height,
            pairs: Vec::new(),
        }
    }

    fn add(&mut self, vertices: &[[f32; 3]], triangles: &[[u32; 3]]) {
        let first = self.vertices.len() as u32;
        self.vertices.extend_from_slice(vertices);
        self.triangles.extend(triangles.iter().map(|triangle| triangle.map(|index| first + index)));
    }
}

/// The cells of a square grid.
fn grid(side: u32) -> impl Iterator<Item = [f32; 2]> {
    (0..side * side).map(move |index| [(index % side) as f32, (index / side) as f32])
}
