//! A baked mesh with walkers, obstacles and one path on it.

use ai_navigation::{AgentId, Navigation, Status};
use ai_navmesh::nalgebra::Vector3;
use ai_navmesh::{
    Agent, Filter, Geometry, NavMesh, Point, Position, Query, Search, Settings, Shape,
};
use anyhow::Result;
use rand::SeedableRng;
use rand_pcg::Pcg32;
use runner::Stopwatch;

/// The settings that the side panel changes.
#[derive(Clone, Copy)]
pub struct Options {
    pub agent: Agent,
    pub cell_size: f32,
    pub has_drop_links: bool,
}

pub struct World {
    pub navigation: Navigation<3>,
    /// The start and the goal of the path.
    pub ends: [Point; 2],
    pub path: Vec<Point>,
    /// The size of the mesh, and the time that it took.
    pub bake_report: String,
    /// The outcome of the search, and its explanation.
    pub path_report: String,
    walkers: Vec<AgentId>,
    rng: Pcg32,
}

/// The mean of a polygon's corners.
pub fn centre(corners: &[Point]) -> Point {
    let offsets = corners.iter().map(|&corner| corner - corners[0]);
    corners[0] + offsets.sum::<Vector3<f32>>() / corners.len() as f32
}

/// A point on the island that has the most polygons.
fn main_island(mesh: &NavMesh) -> Point {
    let mut counts = Vec::new();
    let mut most = 0;
    let mut point = Point::origin();
    for polygon in mesh.polygons(0) {
        let island = polygon.island as usize;
        counts.resize(counts.len().max(island + 1), 0_u32);
        counts[island] += 1;
        if counts[island] > most {
            most = counts[island];
            point = centre(&polygon.corners);
        }
    }
    point
}

impl World {
    /// Bakes a level. Without `ends`, the path joins two points of the main island.
    pub fn bake(level: &Geometry, options: Options, ends: Option<[Point; 2]>) -> Result<Self> {
        let settings = Settings {
            cell_size: Some(options.cell_size),
            max_drop: if options.has_drop_links { 3.5 } else { 0.0 },
            ..Settings::for_agent(options.agent)
        };
        let watch = Stopwatch::start();
        let mesh = NavMesh::bake(level, &settings)?;
        let milliseconds = watch.seconds() * 1e3;
        let bake_report = match mesh.polygons(0).count() {
            0 => "No ground is walkable. y must be up, and faces counter-clockwise.".to_owned(),
            count => format!("Baked in {milliseconds:.0} ms; polygons: {count}."),
        };
        let mut world = Self {
            ends: ends.unwrap_or_else(|| [main_island(&mesh); 2]),
            navigation: Navigation::new(mesh)?,
            path: Vec::new(),
            bake_report,
            path_report: String::new(),
            walkers: Vec::new(),
            rng: Pcg32::seed_from_u64(1),
        };
        if ends.is_none() {
            world.ends = world.ends.map(|end| world.random_point(end).unwrap_or(end));
        }
        world.find_path();
        Ok(world)
    }

    pub fn mesh(&self) -> &NavMesh {
        self.navigation.mesh()
    }

    pub fn nearest(&self, point: Point) -> Option<Position> {
        self.mesh().nearest(point, f32::INFINITY, &Filter::default())
    }

    /// Any point that can be walked to from another.
    fn random_point(&mut self, from: Point) -> Option<Point> {
        let from = self.nearest(from)?;
        let mesh = self.navigation.mesh();
        Some(mesh.random_point(from, f32::INFINITY, &Filter::default(), &mut self.rng).point())
    }

    pub fn find_path(&mut self) {
        let mut search = Search::new();
        let query = Query { partial: true, ..Query::default() };
        let outcome = search.find(self.navigation.mesh(), self.ends[0], self.ends[1], &query);
        self.path = outcome.path().map_or(Vec::new(), |path| path.points.to_vec());
        let outcome = outcome.to_string();
        self.path_report = format!("Search: {outcome}.\n{}", search.explain());
    }

    /// Removes the obstacle at a point, or else drops one there.
    pub fn toggle_obstacle(&mut self, point: Point) -> Result<()> {
        // A picked point is on the surface, and so may be just outside.
        let margin = Vector3::repeat(0.1);
        let near = ai_navmesh::Bounds { min: point - margin, max: point + margin };
        let hit = self.mesh().volumes().find(|volume| volume.1.bounds().overlaps(near));
        if let Some((id, ..)) = hit {
            self.navigation.remove_obstacle(id)?;
        } else {
            let half = Vector3::new(0.8, 0.6, 0.8);
            self.navigation.add_obstacle(Shape::cuboid(
                point + Vector3::y() * half.y,
                half,
                0.0,
            ))?;
        }
        self.find_path();
        Ok(())
    }

    /// Adds or removes walkers until there are `count`, and gives each idle one a new target.
    pub fn step(&mut self, count: usize, dt: f32) -> Result<()> {
        for id in self.walkers.drain(count.min(self.walkers.len())..) {
            self.navigation.remove(id);
        }
        while self.walkers.len() < count
            && let Some(point) = self.random_point(self.ends[0])
        {
            let mut walker = ai_navigation::Agent::new(point, self.mesh().agents()[0].radius, 3.0);
            walker.link_speed = Some(6.0);
            self.walkers.push(self.navigation.add(walker)?);
        }
        for index in 0..self.walkers.len() {
            let id = self.walkers[index];
            if !matches!(self.navigation.status(id), Some(Status::Moving | Status::AtLink))
                && let Some(position) = self.navigation.position(id)
                && let Some(target) = self.random_point(position)
            {
                self.navigation.set_target(id, target)?;
            }
        }
        self.navigation.step(dt);
        Ok(())
    }
}
