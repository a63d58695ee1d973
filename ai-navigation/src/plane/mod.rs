//! 2D maps: a grid or polygons, with obstacles, areas and links on top.
//!
//! The terrain and those *features* are what is saved. From them, one *layer* is built for each
//! *class* of agent, which is a size and a profile. A layer is what searches run on.

mod edits;
mod features;
mod grid_layer;
mod ground;
mod polygon_layer;
mod queries;
mod repair;
mod shapes;

use std::sync::Arc;

use ai_pathing::grid::{MAX_UNIT_SIZE, Moves};
use ai_steering::vector::cross;
use ai_steering::{Obstacles, Shape, Tiles};

pub(crate) use self::features::Features;
pub use self::features::{Area, AreaId, ObstacleId};
use self::features::{LinkEntry, ObstacleEntry};
pub(crate) use self::grid_layer::GridLayer;
pub(crate) use self::ground::PlaneGround;
use self::polygon_layer::PolygonLayer;
pub(crate) use self::shapes::check_shape;
use crate::error::{at_most, require};
use crate::geometry::Bounds;
use crate::links::unknown_link;
use crate::map::MAX_LAYERS;
use crate::{Agent, Error, Grid, Link, LinkId, Map, Obstacle, Point, Profile, ProfileId};
use crate::{Scene, SceneSettings, Tile};

/// The most links in one world. Grids and scenes can both hold this many.
pub(crate) const MAX_LINKS: usize = 1024;
/// Among polygons, this many radii get a layer that fits them exactly. Later ones share a layer that
/// is up to [`RADIUS_STEP`] times too wide, so that a crowd of random sizes needs few.
const EXACT_RADII: usize = 8;
const RADIUS_STEP: f32 = 1.1;

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Terrain {
    Grid(Arc<Grid>),
    Polygons {
        boundary: Vec<Point>,
        /// The settings of the original scene. `prepare` is on only while it has its hub labels.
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

/// The search data for one class of agents. It follows from the terrain and the features alone.
#[derive(Clone, Debug)]
pub(crate) enum Layer {
    Grid(GridLayer),
    Polygons(Box<PolygonLayer>),
}

impl Layer {
    pub fn as_grid(&self) -> Option<&GridLayer> {
        if let Self::Grid(layer) = self { Some(layer) } else { None }
    }
}

/// Scratch space for searches.
#[derive(Debug, Default)]
pub(crate) struct PlaneSearch {
    grid: grid_layer::GridSearch,
    polygons: polygon_layer::PolygonSearch,
}

#[derive(Clone, Debug)]
pub(crate) struct Plane {
    pub terrain: Terrain,
    pub features: Features,
    /// The terrain and the obstacles, for avoidance and for sight.
    pub walls: Obstacles,
    pub classes: Vec<Class>,
    /// One for each class.
    pub layers: Vec<Layer>,
    /// The scene that the world was made from, until the first edit.
    original: Option<Scene>,
    /// A hash of every edit so far.
    pub history: u64,
}

impl Plane {
    pub fn new(map: Map) -> Result<Self, Error> {
        let mut plane = match &map {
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
            plane.features.links.push(LinkEntry { id, link, enabled });
            plane.features.next_id = id.number().saturating_add(1);
        };
        match map {
            Map::Grid(grid) => {
                for (id, link) in grid.links() {
                    let from = grid.centre(link.from);
                    let to = grid.centre(link.to);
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
                    plane.push_obstacle(shape.clone())?;
                }
                plane.original = Some(*scene);
            }
        }
        at_most("links", plane.features.links.len(), MAX_LINKS)?;
        Ok(plane)
    }

    /// A map with no features or layers yet.
    pub fn bare(terrain: Terrain, walls: Obstacles, history: u64) -> Self {
        let features = Features { profiles: vec![Profile::default()], ..Features::default() };
        Self {
            terrain,
            features,
            walls,
            classes: Vec::new(),
            layers: Vec::new(),
            original: None,
            history,
        }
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

    pub fn profiles(&self) -> &[Profile] {
        &self.features.profiles
    }

    pub fn profiles_mut(&mut self) -> &mut Vec<Profile> {
        &mut self.features.profiles
    }

    pub fn link(&self, id: LinkId) -> Option<(Link, bool)> {
        let entry = &self.features.links[self.link_index(id).ok()?];
        Some((entry.link, entry.enabled))
    }

    pub fn link_ids(&self) -> Vec<LinkId> {
        self.features.links.iter().map(|entry| entry.id).collect()
    }

    /// After each edit to the links, the layers must be [updated](Self::update).
    pub fn add_link(&mut self, link: Link) -> Result<LinkId, Error> {
        at_most("links", self.features.links.len() + 1, MAX_LINKS)?;
        let id = LinkId::from_number(self.take_id()?);
        self.features.links.push(LinkEntry { id, link, enabled: true });
        Ok(id)
    }

    pub fn remove_link(&mut self, id: LinkId) -> Result<(), Error> {
        let index = self.link_index(id)?;
        self.features.links.remove(index);
        Ok(())
    }

    pub fn set_link_enabled(&mut self, id: LinkId, enabled: bool) -> Result<(), Error> {
        let index = self.link_index(id)?;
        self.features.links[index].enabled = enabled;
        Ok(())
    }

    fn link_index(&self, id: LinkId) -> Result<usize, Error> {
        let index = self.features.links.binary_search_by_key(&id, |entry| entry.id);
        index.map_err(|_| unknown_link(id))
    }

    /// Brings the layers up to date after an edit to the links, or to what is within `region`.
    pub fn update(&mut self, region: Option<Bounds>) -> Result<(), Error> {
        self.original = None;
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

    pub fn find_layer<const D: usize>(&self, agent: &Agent<D>) -> Result<Option<u16>, Error> {
        Ok(self.classify(agent.radius, agent.profile)?.1)
    }

    pub fn add_layer_for<const D: usize>(&mut self, agent: &Agent<D>) -> Result<u16, Error> {
        self.add_layer(self.classify(agent.radius, agent.profile)?.0)
    }

    #[cfg(feature = "serde")]
    pub fn profile_of(&self, layer: u16) -> Option<ProfileId> {
        self.classes.get(usize::from(layer)).map(|class| class.profile)
    }

    /// The class for an agent, and the number of its layer if it has one already.
    pub fn classify(&self, radius: f32, profile: ProfileId) -> Result<(Class, Option<u16>), Error> {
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
                let original = self.original.as_ref();
                let layer =
                    PolygonLayer::new(class, boundary, *settings, original, features, walls)?;
                Layer::Polygons(layer.into())
            }
        };
        self.classes.push(class);
        self.layers.push(layer);
        Ok(self.layers.len() as u16 - 1)
    }

    /// Whether a point is in a wall or off the map.
    pub fn is_solid(&self, point: Point) -> bool {
        self.walls.contains(point) || self.is_outside(point)
    }

    /// Whether a point is outside the boundary of a map of polygons.
    pub fn is_outside(&self, point: Point) -> bool {
        let Terrain::Polygons { boundary, .. } = &self.terrain else { return false };
        // The even-odd rule: count the edges that a ray from the point crosses.
        let crosses = |(a, b): &(&Point, &Point)| {
            let is_left = cross(*b - *a, point - *a) > 0.0;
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
            let solid = Obstacles::new([shapes::to_wall(&Obstacle::polygon(boundary.clone()))]);
            let (gap, normal) = solid.ok()?.nearest(point, f32::MAX)?;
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
