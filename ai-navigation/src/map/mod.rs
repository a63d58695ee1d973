//! The one map, and the views of it that agents of each size and profile search.

mod features;
mod grid_layer;
mod ground;
mod polygon_layer;
mod shapes;

use std::sync::Arc;

use ai_pathing::OwnedPath;
use ai_pathing::grid::{MAX_UNIT_SIZE, Moves};
use ai_steering::{Obstacles, Shape, Tiles};

pub use self::features::{Area, AreaId, KINDS, Link, ObstacleId, Profile, ProfileId};
pub(crate) use self::features::{Features, LinkEntry, ObstacleEntry};
pub(crate) use self::grid_layer::GridLayer;
pub(crate) use self::ground::AgentGround;
use self::polygon_layer::PolygonLayer;
pub(crate) use self::shapes::{Bounds, distance};
use crate::error::{at_most, require};
use crate::{Error, Grid, LinkId, Obstacle, Point, Scene, SceneSettings, Tile};

/// The most combinations of size and profile in one world.
const MAX_LAYERS: usize = 256;
/// The most links in one world, which both kinds of map can hold.
pub(crate) const MAX_LINKS: usize = 1024;
/// On polygons, this many radii get a layer that fits them exactly. Later ones share a layer that is
/// up to [`RADIUS_STEP`] times too wide, so that a crowd of random sizes needs few.
const EXACT_RADII: usize = 8;
const RADIUS_STEP: f32 = 1.1;

/// What a [`Navigation`](crate::Navigation) is made from. A [`Grid`] or a [`Scene`] converts into one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Map {
    /// Square cells with walls and costs. Its move rule is ignored, since agents walk at any angle
    /// and cannot cut corners.
    Grid(Box<Grid>),
    /// Open ground among polygons and circles. Agents of the scene's own radius use it as it is,
    /// with its hub labels, until the first edit.
    Polygons(Box<Scene>),
}

impl Map {
    /// Open ground inside a ring of points, with these obstacles.
    ///
    /// # Errors
    /// If a polygon has no area or crosses itself, or a number is not finite.
    pub fn polygons(
        boundary: impl IntoIterator<Item = impl Into<[f32; 2]>>,
        obstacles: impl IntoIterator<Item = Obstacle>,
    ) -> Result<Self, Error> {
        let settings = SceneSettings { prepare: false, ..SceneSettings::default() };
        Ok(Scene::new(boundary, obstacles, settings)?.into())
    }
}

impl From<Grid> for Map {
    fn from(grid: Grid) -> Self {
        Self::Grid(grid.into())
    }
}

impl From<Scene> for Map {
    fn from(scene: Scene) -> Self {
        Self::Polygons(scene.into())
    }
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Terrain {
    Grid(Arc<Grid>),
    Polygons {
        boundary: Vec<Point>,
        /// Those of the given scene. `prepare` is on only while it has its hub labels.
        settings: SceneSettings,
    },
}

/// The agents that a layer is for.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Class {
    /// The largest radius.
    pub radius: f32,
    pub profile: ProfileId,
}

/// The map as one class of agents meets it. It follows from the terrain and the features alone.
#[derive(Clone, Debug)]
pub(crate) enum Layer {
    Grid(GridLayer),
    Polygons(Box<PolygonLayer>),
}

/// Scratch space for searches.
#[derive(Debug, Default)]
pub(crate) struct Searches {
    grid: grid_layer::GridSearch,
    polygons: polygon_layer::PolygonSearch,
}

/// What a search found, besides its path.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Found {
    /// The goal that the path leads to, or ends nearest to.
    pub goal: Point,
    /// Whether the path leads to that goal.
    pub is_complete: bool,
    /// In units of the search budget.
    pub work: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct World {
    pub terrain: Terrain,
    pub features: Features,
    /// The terrain and the obstacles, for avoidance and for sight.
    pub walls: Obstacles,
    pub classes: Vec<Class>,
    /// One for each class.
    pub layers: Vec<Layer>,
    /// The scene that the world was made from, until the first edit.
    given: Option<Scene>,
    /// A hash of every edit so far.
    pub history: u64,
}

impl World {
    pub fn new(map: Map) -> Result<Self, Error> {
        let mut world = match &map {
            Map::Grid(grid) => {
                let tile = |x, y| Tile::open_if(grid.is_open([x as i32, y as i32]));
                let tiles = Tiles::from_fn(grid.width(), grid.height(), tile)?;
                let mut terrain = (**grid).clone().with_moves(Moves::Eight);
                for (id, _) in grid.links() {
                    terrain.remove_link(id)?;
                }
                let walls = tiles.placed(grid.origin(), grid.cell_size())?.into();
                Self::bare(Terrain::Grid(terrain.into()), walls, grid.fingerprint())
            }
            Map::Polygons(scene) => {
                let boundary = scene.boundary().to_vec();
                let fence = boundary.iter().chain(boundary.first()).map(|&at| at.into()).collect();
                let settings = SceneSettings { prepare: scene.is_prepared(), ..scene.settings() };
                let walls = Obstacles::new([Shape::Wall(fence)])?;
                Self::bare(Terrain::Polygons { boundary, settings }, walls, scene.fingerprint())
            }
        };
        // Links keep the ids that they had on the map.
        let mut keep = |id: LinkId, link: Link, enabled: bool| {
            world.features.links.push(LinkEntry { id, link, enabled });
            world.features.next_id = id.number().saturating_add(1);
        };
        match map {
            Map::Grid(grid) => {
                for (id, link) in grid.links() {
                    let [from, to] = [link.from, link.to].map(|cell| grid.centre(cell));
                    let cost = link.cost * grid.cell_size();
                    let link = Link { from, to, cost, two_way: link.two_way, kind: 0 };
                    keep(id, link, grid.is_link_enabled(id));
                }
            }
            Map::Polygons(scene) => {
                for (id, ai_pathing::Link { from, to, cost, two_way }) in scene.links() {
                    keep(id, Link { from, to, cost, two_way, kind: 0 }, scene.is_link_enabled(id));
                }
                for (_, shape) in scene.obstacles() {
                    world.push_obstacle(shape.clone())?;
                }
                world.given = Some(*scene);
            }
        }
        at_most("links", world.features.links.len(), MAX_LINKS)?;
        Ok(world)
    }

    /// A world with no features or layers yet.
    pub fn bare(terrain: Terrain, walls: Obstacles, history: u64) -> Self {
        let features = Features { profiles: vec![Profile::default()], ..Features::default() };
        let (classes, layers) = Default::default();
        Self { terrain, features, walls, classes, layers, given: None, history }
    }

    pub fn take_id(&mut self) -> Result<u32, Error> {
        let id = self.features.next_id;
        at_most(
            "obstacles, areas and links in a world's life",
            id as usize,
            u32::MAX as usize - 1,
        )?;
        self.features.next_id += 1;
        Ok(id)
    }

    /// Lists an obstacle and adds it to the walls. The layers must then be [updated](Self::update).
    pub fn push_obstacle(&mut self, shape: Obstacle) -> Result<ObstacleId, Error> {
        let id = ObstacleId(self.take_id()?);
        let wall = self.walls.add(shapes::to_wall(&shape))?;
        self.features.obstacles.push(ObstacleEntry { id, shape: shape.into(), wall });
        Ok(id)
    }

    pub fn validate_shape(shape: &Obstacle) -> Result<(), Error> {
        shapes::validate(shape)
    }

    /// Brings the layers up to date after an edit to the links, or to what is within `region`.
    pub fn update(&mut self, region: Option<Bounds>) -> Result<(), Error> {
        self.given = None;
        if let (Terrain::Polygons { settings, .. }, Some(_)) = (&mut self.terrain, region) {
            settings.prepare = false;
        }
        for layer in &mut self.layers {
            match (layer, &self.terrain) {
                (Layer::Grid(layer), Terrain::Grid(terrain)) => {
                    layer.update(terrain, &self.features, &self.walls, region)?;
                }
                (Layer::Polygons(layer), _) => layer.update(&self.features, &self.walls)?,
                (Layer::Grid(_), Terrain::Polygons { .. }) => return Err(Error::NotAGrid),
            }
        }
        Ok(())
    }

    /// The class for an agent, and its number if it has a layer already.
    pub fn classify(&self, radius: f32, profile: ProfileId) -> Result<(Class, Option<u16>), Error> {
        if usize::from(profile.0) >= self.features.profiles.len() {
            return Err(Error::Unknown { what: "profile", number: profile.0.into() });
        }
        let fitting = |most: f32| {
            let classes = (0..).zip(&self.classes).filter(|(_, class)| class.profile == profile);
            let fitting = classes.filter(|(_, class)| (radius..=most).contains(&class.radius));
            fitting.min_by(|a, b| a.1.radius.total_cmp(&b.1.radius)).map(|found| found.0)
        };
        let (radius, number) = match &self.terrain {
            Terrain::Grid(grid) => {
                let size = grid_layer::size_for(grid, radius);
                require(size <= MAX_UNIT_SIZE, "radius", radius, "at most 24 cells")?;
                let radius = 0.5 * f32::from(size) * grid.cell_size();
                let number = self.classes.iter().position(|&it| it == Class { radius, profile });
                (radius, number.map(|number| number as u16))
            }
            Terrain::Polygons { .. } if self.classes.len() < EXACT_RADII => {
                (radius, fitting(radius))
            }
            Terrain::Polygons { .. } => {
                (radius * RADIUS_STEP.sqrt(), fitting(radius * RADIUS_STEP))
            }
        };
        Ok((Class { radius, profile }, number))
    }

    /// Builds the layer for a new class, and returns its number.
    pub fn add_layer(&mut self, class: Class) -> Result<u16, Error> {
        at_most("combinations of size and profile", self.layers.len() + 1, MAX_LAYERS)?;
        let Self { features, walls, .. } = self;
        let layer = match &self.terrain {
            Terrain::Grid(terrain) => Layer::Grid(GridLayer::new(class, terrain, features, walls)?),
            Terrain::Polygons { boundary, settings } => {
                let given = self.given.as_ref();
                let layer = PolygonLayer::new(class, boundary, *settings, given, features, walls)?;
                Layer::Polygons(layer.into())
            }
        };
        self.classes.push(class);
        self.layers.push(layer);
        Ok(self.layers.len() as u16 - 1)
    }

    /// The cheapest path to any of `goals`, or else toward the nearest. It has at least one point.
    pub fn search(
        &self,
        layer: u16,
        from: Point,
        goals: &[Point],
        searches: &mut Searches,
        path: &mut OwnedPath<Point>,
    ) -> Found {
        path.points.clear();
        path.links.clear();
        path.cost = 0.0;
        let found = match &self.layers[usize::from(layer)] {
            Layer::Grid(layer) => layer.search(&self.walls, from, goals, &mut searches.grid, path),
            Layer::Polygons(layer) => {
                layer.search(&self.walls, from, goals, &mut searches.polygons, path)
            }
        };
        if path.points.is_empty() {
            path.points.push(from);
        }
        found
    }

    /// Whether a point is in a wall or off the map.
    pub fn is_solid(&self, point: Point) -> bool {
        self.walls.contains(point) || self.is_outside(point)
    }

    /// Whether a point is outside the boundary of a map of polygons.
    pub fn is_outside(&self, point: Point) -> bool {
        let Terrain::Polygons { boundary, .. } = &self.terrain else { return false };
        let crosses = |(a, b): &(&Point, &Point)| {
            let is_left = ai_steering::vector::cross(*b - *a, point - *a) > 0.0;
            (a.y > point.y) != (b.y > point.y) && is_left == (b.y > a.y)
        };
        boundary.iter().zip(boundary.iter().cycle().skip(1)).filter(crosses).count() % 2 == 0
    }

    /// The position on the map nearest to `point` where a disc fits.
    pub fn nearest_fit(&self, mut point: Point, radius: f32) -> Option<Point> {
        let Terrain::Polygons { boundary, settings } = &self.terrain else {
            return self.walls.nearest_free(point, radius);
        };
        // The boundary is a thin wall to avoidance, which would also accept its far side.
        if self.is_outside(point) {
            let (gap, normal) =
                Obstacles::new([shapes::to_wall(&Obstacle::polygon(boundary.clone()))])
                    .ok()?
                    .nearest(point, f32::MAX)?;
            point -= normal * (gap + radius);
        }
        let fit = self.walls.nearest_free(point, radius).filter(|&fit| !self.is_outside(fit));
        fit.or_else(|| {
            let obstacles = self.features.obstacles.iter().map(|entry| (*entry.shape).clone());
            let settings = SceneSettings { radius, prepare: false, ..*settings };
            Scene::new(boundary.iter().copied(), obstacles, settings).ok()?.nearest_free(point)
        })
    }
}

/// The one of `goals` that is nearest to `point`, or `point` if there are none.
pub(crate) fn nearest_of(goals: &[Point], point: Point) -> Point {
    let gap = |goal: &&Point| (**goal - point).norm_squared();
    goals.iter().min_by(|a, b| gap(a).total_cmp(&gap(b))).copied().unwrap_or(point)
}
