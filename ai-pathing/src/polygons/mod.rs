//! Open ground with polygon obstacles: the [`Scene`], and the [`Search`] that finds exact shortest
//! paths across it.
//!
//! A scene is a constrained Delaunay triangulation, which an edit updates locally. A search is A*
//! between corners, and finds each corner's successors by looking through the triangles. A scene that
//! does not change can also prepare hub labels on its visibility graph, and then needs no search.

mod builder;
mod exact;
mod legacy;
mod links;
mod marks;
mod mesh;
mod queries;
mod routes;
#[cfg(feature = "serde")]
mod saved;
mod search;
mod shapes;
mod snap;
mod survey;
mod world;

use std::sync::Arc;

pub use self::builder::SceneBuilder;
use self::builder::{check_corners, check_obstacle};
pub use self::links::MAX_LINKS;
use self::links::{Links, Passages};
use self::routes::{Nodes, Preparation, Routes};
pub use self::search::{Search, Settings};
pub use self::shapes::Obstacle;
use self::world::{World, mix};
use crate::Error;
use crate::hubs::Hubs;

/// A place in a scene.
pub type Point = nalgebra::Point2<f32>;

/// The most corners in a scene's boundary and obstacles together.
pub const MAX_CORNERS: usize = 500_000;

/// What a [`Scene`] is built for.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct SceneSettings {
    /// How far paths keep from every wall. Use a scene for each size of agent.
    pub radius: f32,
    /// The sides of the polygon that stands for a circle, and for the arc round a corner, from 4 to
    /// 256. With 16 a path strays at most 2% of the radius too far out; with 32, 0.5%.
    pub circle_sides: u16,
    /// Whether a new scene prepares hub labels, where they are worth their cost: they are left out of
    /// large open scenes such as forests. Without them each query is a search. An edit drops them, so
    /// turn this off for a scene that changes often.
    pub prepare: bool,
}

impl Default for SceneSettings {
    fn default() -> Self {
        Self { radius: 0.0, circle_sides: 16, prepare: true }
    }
}

impl SceneSettings {
    fn check(&self) -> Result<(), Error> {
        if !(self.radius >= 0.0 && self.radius.is_finite()) {
            let rule = "0 or more, and finite";
            return Err(Error::Number { name: "radius", value: self.radius, rule });
        } else if !(4..=256).contains(&self.circle_sides) {
            let value = self.circle_sides.into();
            return Err(Error::Number { name: "circle_sides", value, rule: "from 4 to 256" });
        }
        Ok(())
    }
}

/// Names an obstacle of one scene. It is never used again for another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ObstacleId(u64);

/// A boundary with obstacles and links in it.
///
/// Obstacles may be concave, and may overlap or touch each other and the boundary. A path may graze
/// a wall, but cannot squeeze through a point where two touch.
///
/// A clone shares its memory with the original, until one of the two is edited.
///
/// ```
/// use ai_pathing::polygons::{Obstacle, Scene, Search, SceneSettings};
///
/// let yard = [[0.0, 0.0], [10.0, 0.0], [10.0, 10.0], [0.0, 10.0]];
/// let mut scene = Scene::new(yard, [], SceneSettings::default())?;
/// let shed = scene.add(Obstacle::rectangle([4.0, 1.0], [6.0, 10.0]))?;
/// let mut search = Search::new();
/// let path = scene.find_path([1.0, 5.0], [9.0, 5.0], &mut search).found().unwrap();
/// assert_eq!((path.cost, path.points.len()), (12.0, 4));
///
/// scene.remove(shed)?;
/// assert!(scene.line_of_sight([1.0, 5.0], [9.0, 5.0]));
/// # Ok::<(), ai_pathing::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Scene {
    settings: SceneSettings,
    boundary: Arc<Obstacle>,
    /// In the order of their ids.
    obstacles: Arc<Vec<(ObstacleId, Arc<Obstacle>)>>,
    next_id: u64,
    /// Those of the boundary and the obstacles, which count against [`MAX_CORNERS`].
    corners: usize,
    links: Arc<Links>,
    world: Arc<World>,
    passages: Arc<Passages>,
    routes: Option<Arc<Routes>>,
    preparation: Option<Arc<Preparation>>,
}

impl Scene {
    /// Builds a scene at once. A [`SceneBuilder`] spreads the same work over frames.
    ///
    /// # Errors
    /// If a setting is out of range, a polygon has no area or crosses itself, a number is not finite,
    /// or the scene is too large. Errors number obstacles from 0, in order.
    pub fn new(
        boundary: impl IntoIterator<Item = impl Into<[f32; 2]>>,
        obstacles: impl IntoIterator<Item = Obstacle>,
        settings: SceneSettings,
    ) -> Result<Self, Error> {
        SceneBuilder::new(boundary, obstacles, settings)?.finish()
    }

    /// A scene for agents of another size, with the same obstacles and links under the same ids. If
    /// both then get the same edits, they go on giving the same ids.
    ///
    /// # Errors
    /// If the radius is negative or not finite, or the scene is too large.
    pub fn with_radius(&self, radius: f32) -> Result<Self, Error> {
        let settings = SceneSettings { radius, ..self.settings };
        let boundary = (*self.boundary).clone();
        let builder =
            SceneBuilder::with_ids(boundary, self.obstacles.to_vec(), settings, settings.prepare)?;
        let mut scene =
            Self { next_id: self.next_id, links: self.links.clone(), ..builder.finish()? };
        scene.refresh_passages();
        Ok(scene)
    }

    /// What it was built for.
    pub fn settings(&self) -> SceneSettings {
        self.settings
    }

    /// The corners of the boundary, as they were given.
    pub fn boundary(&self) -> &[Point] {
        match &*self.boundary {
            Obstacle::Polygon(corners) => corners,
            Obstacle::Circle { .. } => &[],
        }
    }

    /// The obstacles, oldest first.
    pub fn obstacles(&self) -> impl Iterator<Item = (ObstacleId, &Obstacle)> {
        self.obstacles.iter().map(|(id, obstacle)| (*id, &**obstacle))
    }

    /// One obstacle, if it is in the scene.
    pub fn obstacle(&self, id: ObstacleId) -> Option<&Obstacle> {
        Some(&self.obstacles[self.position(id).ok()?].1)
    }

    /// A hash of the walls and of the links that can be used. It takes constant time and does not depend
    /// on the order of edits, so compare it with an earlier one to learn whether paths need checking.
    pub fn fingerprint(&self) -> u64 {
        mix(&[self.world.fingerprint, self.passages.fingerprint])
    }

    /// Adds an obstacle. Like every edit of the obstacles, it updates only the triangles nearby, and
    /// drops the hub labels: a search answers until [`prepare`](Self::prepare) is called.
    ///
    /// # Errors
    /// As for an obstacle of [`new`](Self::new).
    pub fn add(&mut self, obstacle: Obstacle) -> Result<ObstacleId, Error> {
        let id = ObstacleId(self.next_id);
        self.insert_at(self.obstacles.len(), id, obstacle, 0)?;
        self.next_id = self.next_id.saturating_add(1);
        self.after_edit();
        Ok(id)
    }

    /// Takes an obstacle away.
    ///
    /// # Errors
    /// If the scene has no such obstacle.
    pub fn remove(&mut self, id: ObstacleId) -> Result<(), Error> {
        self.remove_at(self.position(id)?)?;
        self.after_edit();
        Ok(())
    }

    /// Puts another obstacle in the place of one, as when it has [moved](Obstacle::moved). Does nothing
    /// if the two are equal.
    ///
    /// # Errors
    /// As for [`add`](Self::add) and [`remove`](Self::remove).
    pub fn replace(&mut self, id: ObstacleId, obstacle: Obstacle) -> Result<(), Error> {
        let position = self.position(id)?;
        let old = &*self.obstacles[position].1;
        if *old != obstacle {
            // Only adding can be refused, so it goes first.
            self.insert_at(position + 1, id, obstacle, old.corner_count(&self.settings))?;
            self.remove_at(position)?;
            self.after_edit();
        }
        Ok(())
    }

    /// Whether the scene has hub labels, so that a query only links its two ends. They are not used
    /// while the scene has a link that can be taken.
    pub fn is_prepared(&self) -> bool {
        self.routes.is_some()
    }

    /// Prepares hub labels unless the scene has them, whether or not they are worth their cost. In a
    /// large scene this is work for a loading screen.
    ///
    /// # Errors
    /// If the visibility graph or its labels would be too large. Searches still work.
    pub fn prepare(&mut self) -> Result<(), Error> {
        while !self.prepare_within(&mut crate::unlimited())? {}
        Ok(())
    }

    /// [`prepare`](Self::prepare) over several frames: works until the budget is spent, and says whether
    /// the scene is prepared. 5,000 units suit a frame. An edit of the obstacles starts the work over.
    ///
    /// # Errors
    /// As for [`prepare`](Self::prepare).
    pub fn prepare_within(&mut self, budget: &mut u32) -> Result<bool, Error> {
        if self.routes.is_none() && *budget > 0 {
            let mesh = &self.world.mesh;
            let begin = || Arc::new(Preparation::new(Nodes::new(mesh)));
            let result =
                Arc::make_mut(self.preparation.get_or_insert_with(begin)).work(mesh, budget);
            if !matches!(result, Ok(None)) {
                self.preparation = None;
            }
            self.routes = result?.map(Arc::new);
        }
        Ok(self.is_prepared())
    }

    /// The hub labels as a cache file, if the scene is prepared.
    pub fn routes_to_bytes(&self) -> Option<Vec<u8>> {
        self.routes.as_ref().map(|routes| routes.hubs.to_bytes(self.world.fingerprint))
    }

    /// Takes its hub labels from a cache. Build the scene with [`SceneSettings::prepare`] off first.
    /// A cache from version 0.1.0 is accepted, but takes as long as preparing: write it again.
    ///
    /// # Errors
    /// If the cache is damaged, of an unknown version, or for another scene.
    pub fn load_routes(&mut self, bytes: &[u8]) -> Result<(), Error> {
        if let Err(error) = Hubs::check_cache(bytes, self.world.fingerprint) {
            let is_legacy = |fingerprint| Hubs::check_cache(bytes, fingerprint).is_ok();
            return if legacy::fingerprint(self).is_some_and(is_legacy) {
                self.prepare()
            } else {
                Err(error)
            };
        }
        let nodes = Nodes::new(&self.world.mesh);
        let lines = nodes.lines(&self.world.mesh)?;
        let hubs = Hubs::from_bytes(bytes, self.world.fingerprint, nodes.corners.len(), &lines)?;
        self.routes = Some(Arc::new(Routes { nodes, hubs }));
        self.preparation = None;
        Ok(())
    }

    fn position(&self, id: ObstacleId) -> Result<usize, Error> {
        let missing = |_| Error::Invalid {
            item: format!("obstacle {}", id.0),
            cause: "is not in the scene".into(),
        };
        self.obstacles.binary_search_by_key(&id, |entry| entry.0).map_err(missing)
    }

    /// `leaving` is the number of corners that the same edit is about to remove.
    fn insert_at(
        &mut self,
        position: usize,
        id: ObstacleId,
        obstacle: Obstacle,
        leaving: usize,
    ) -> Result<(), Error> {
        let corners = self.corners + obstacle.corner_count(&self.settings);
        check_corners(corners - leaving)?;
        check_obstacle(id, &obstacle, self.world.bounds)?;
        let ring = obstacle.outline(false, &self.settings, &self.world.frame);
        Arc::make_mut(&mut self.world).insert(position, ring)?;
        Arc::make_mut(&mut self.obstacles).insert(position, (id, Arc::new(obstacle)));
        self.corners = corners;
        Ok(())
    }

    fn remove_at(&mut self, position: usize) -> Result<(), Error> {
        Arc::make_mut(&mut self.world).remove(position)?;
        let (_, obstacle) = Arc::make_mut(&mut self.obstacles).remove(position);
        self.corners -= obstacle.corner_count(&self.settings);
        Ok(())
    }

    fn after_edit(&mut self) {
        self.routes = None;
        self.preparation = None;
        self.refresh_passages();
    }
}
