//! Any-angle pathfinding among polygon obstacles in 2D.
//!
//! A shortest path among polygons is straight, except where it bends around a convex corner of an
//! obstacle. It is therefore a path in the *visibility graph*, whose nodes are those corners and
//! whose edges join the corners that see each other (Lozano-Pérez and Wesley, "An algorithm for
//! planning collision-free paths among polyhedral obstacles", 1979). For an agent with a radius,
//! the obstacles are first inflated by that radius.
//!
//! A [`Scene`] does not store that graph. It stores a navigation mesh: a constrained Delaunay
//! triangulation, which an edit updates locally. A [`Search`] is A* between corners, and finds what
//! each corner sees by looking through the triangles, much as Polyanya does (Cui, Harabor and
//! Grastien, "Compromise-free pathfinding on a navigation mesh", 2017). A static scene can also
//! precompute hub labels on its visibility graph, and then needs no search.

mod builder;
mod geometry;
mod label_trial;
mod lattice;
mod legacy;
mod links;
mod marks;
mod mesh;
mod queries;

#[cfg(feature = "serde")]
mod saved;
mod search;
mod shapes;
mod snap;
mod visibility_graph;

use std::sync::Arc;

pub use self::builder::SceneBuilder;
use self::builder::{check_corners, check_obstacle};
use self::geometry::{Geometry, mix};
pub use self::links::MAX_LINKS;
use self::links::{LinkEdges, Links};
pub use self::search::{Search, Settings};
pub use self::shapes::Obstacle;
use self::visibility_graph::{Nodes, Preparation, SceneLabels};
use crate::hubs::HubLabels;
use crate::{Error, unlimited};

/// A position in a scene, in world units.
pub type Point = nalgebra::Point2<f32>;

/// The most corners in a scene's boundary and obstacles together.
pub const MAX_CORNERS: usize = 500_000;

/// The settings that a [`Scene`] is built with.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct SceneSettings {
    /// The agent radius: how far paths keep from every wall, in world units. Finite, and 0 or more.
    /// Default: 0. Use one scene for each size of agent.
    pub radius: f32,
    /// The number of sides of the polygon that approximates a circle, or the arc around a corner.
    /// From 4 to 256. Default: 16.
    ///
    /// With 16 sides a path strays at most 2% of the radius too far out, and with 32 at most 0.5%.
    pub circle_sides: u16,
    /// Whether a new scene precomputes hub labels if they would pay off. Default: `true`.
    ///
    /// The scene runs sample searches to decide, and skips the labels where paths share no
    /// chokepoints, as in a forest or among scattered crates. Without labels each query is a search.
    /// Labels make a build many times as long and an edit discards them, so turn this off
    /// for a scene that changes often.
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
        }
        if !(4..=256).contains(&self.circle_sides) {
            let value = self.circle_sides.into();
            return Err(Error::Number { name: "circle_sides", value, rule: "from 4 to 256" });
        }
        Ok(())
    }
}

/// Identifies an obstacle within one scene. A scene never reuses an id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ObstacleId(pub(crate) u64);

/// A 2D navigation mesh for exact any-angle paths: a boundary polygon with obstacles and links
/// inside it. Its paths are those of the visibility graph.
///
/// Obstacles may be concave, and may overlap or touch each other and the boundary. A path may touch
/// a wall, but cannot squeeze through a point where two obstacles touch.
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
#[doc(alias("VisibilityGraph", "visibility graph", "NavMesh", "Polyanya"))]
pub struct Scene {
    settings: SceneSettings,
    boundary: Arc<Obstacle>,
    /// Sorted by id.
    obstacles: Arc<Vec<(ObstacleId, Arc<Obstacle>)>>,
    next_id: u64,
    /// The corners of the boundary and the obstacles, which count against [`MAX_CORNERS`].
    corners: usize,
    links: Arc<Links>,
    geometry: Arc<Geometry>,
    link_edges: Arc<LinkEdges>,
    /// The hub labels, if they are built, and their builder while they are being built.
    labels: Option<Arc<SceneLabels>>,
    preparation: Option<Arc<Preparation>>,
}

impl Scene {
    /// Builds a scene in one call. A [`SceneBuilder`] spreads the same work over frames.
    ///
    /// # Errors
    /// [`Error::Number`] if a setting is out of range. [`Error::Invalid`] if a polygon has no area
    /// or crosses itself, a number is not finite, or an obstacle extends more than 16 times the
    /// boundary's size beyond it; the error numbers obstacles from 0. [`Error::Limit`] if the scene
    /// has more than [`MAX_CORNERS`], or more than 4 million intersections on its walls.
    pub fn new(
        boundary: impl IntoIterator<Item = impl Into<[f32; 2]>>,
        obstacles: impl IntoIterator<Item = Obstacle>,
        settings: SceneSettings,
    ) -> Result<Self, Error> {
        SceneBuilder::new(boundary, obstacles, settings)?.finish()
    }

    /// A copy of the scene for agents of another radius. Its obstacles and links keep their ids. If
    /// both scenes then receive the same edits, they keep assigning the same ids.
    ///
    /// ```
    /// use ai_pathing::polygons::Scene;
    ///
    /// let corridor = [[0.0, 0.0], [10.0, 0.0], [10.0, 2.0], [0.0, 2.0]];
    /// let for_points = Scene::new(corridor, [], Default::default())?;
    /// let for_people = for_points.with_radius(0.5)?;
    /// assert!(for_points.is_free([5.0, 0.2]) && !for_people.is_free([5.0, 0.2]));
    /// # Ok::<(), ai_pathing::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Number`] if the radius is negative or not finite. [`Error::Limit`] if the inflated
    /// walls have more than 4 million intersections.
    pub fn with_radius(&self, radius: f32) -> Result<Self, Error> {
        let settings = SceneSettings { radius, ..self.settings };
        let boundary = (*self.boundary).clone();
        let builder =
            SceneBuilder::with_ids(boundary, self.obstacles.to_vec(), settings, settings.prepare)?;
        let mut scene =
            Self { next_id: self.next_id, links: self.links.clone(), ..builder.finish()? };
        scene.refresh_link_edges();
        Ok(scene)
    }

    /// The settings that the scene was built with.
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

    /// A hash of the walls and of the usable links, in constant time. It does not depend on the
    /// order in which obstacles were added, so compare it with an earlier one to learn whether
    /// paths need checking.
    pub fn fingerprint(&self) -> u64 {
        mix(&[self.geometry.fingerprint, self.link_edges.fingerprint])
    }

    /// Adds an obstacle. Like every edit of the obstacles, it updates only the nearby triangles and
    /// discards the hub labels. Queries then search, until [`prepare`](Self::prepare) is called.
    ///
    /// # Errors
    /// As for an obstacle passed to [`new`](Self::new).
    #[doc(alias("carve", "dynamic obstacle"))]
    pub fn add(&mut self, obstacle: Obstacle) -> Result<ObstacleId, Error> {
        let id = ObstacleId(self.next_id);
        self.insert_at(self.obstacles.len(), id, obstacle, 0)?;
        self.next_id = self.next_id.saturating_add(1);
        self.after_edit();
        Ok(id)
    }

    /// Removes an obstacle.
    ///
    /// # Errors
    /// [`Error::UnknownObstacle`] if the scene has no such obstacle.
    pub fn remove(&mut self, id: ObstacleId) -> Result<(), Error> {
        self.remove_at(self.position(id)?)?;
        self.after_edit();
        Ok(())
    }

    /// Replaces an obstacle and keeps its id, for example after it has [moved](Obstacle::moved).
    /// Does nothing if the two are equal.
    ///
    /// ```
    /// use ai_pathing::polygons::{Obstacle, Scene};
    ///
    /// let yard = [[0.0, 0.0], [10.0, 0.0], [10.0, 10.0], [0.0, 10.0]];
    /// let mut scene = Scene::new(yard, [], Default::default())?;
    /// let barrel = Obstacle::circle([2.0, 2.0], 1.0);
    /// let id = scene.add(barrel.clone())?;
    /// scene.replace(id, barrel.moved([5.0, 0.0]))?;
    /// assert!(scene.is_free([2.0, 2.0]) && !scene.is_free([7.0, 2.0]));
    /// # Ok::<(), ai_pathing::Error>(())
    /// ```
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

    /// Whether the scene has hub labels, so that queries need no search. The labels are not used
    /// while the scene has a usable link.
    pub fn is_prepared(&self) -> bool {
        self.labels.is_some()
    }

    /// Precomputes hub labels, even where they would not pay off. Does nothing if the scene has
    /// them. For a large scene, do this on a loading screen.
    ///
    /// # Errors
    /// [`Error::Limit`] if the visibility graph exceeds 10 million edges, or the labels exceed 2²¹
    /// nodes or 40 million entries. Searches still work.
    #[doc(alias("bake"))]
    pub fn prepare(&mut self) -> Result<(), Error> {
        while !self.prepare_within(&mut unlimited())? {}
        Ok(())
    }

    /// A time-sliced [`prepare`](Self::prepare). Returns whether the scene is prepared. A budget of
    /// 5,000 suits a frame. An edit of the obstacles restarts the work.
    ///
    /// # Errors
    /// As for [`prepare`](Self::prepare).
    pub fn prepare_within(&mut self, budget: &mut u32) -> Result<bool, Error> {
        if self.labels.is_none() && *budget > 0 {
            let mesh = &self.geometry.mesh;
            let begin = || Arc::new(Preparation::new(Nodes::new(mesh)));
            let result =
                Arc::make_mut(self.preparation.get_or_insert_with(begin)).work(mesh, budget);
            if !matches!(result, Ok(None)) {
                self.preparation = None;
            }
            self.labels = result?.map(Arc::new);
        }
        Ok(self.is_prepared())
    }

    /// Serialises the hub labels, for a cache file that [`load_routes`](Self::load_routes) loads.
    /// `None` if the scene is not prepared.
    pub fn routes_to_bytes(&self) -> Option<Vec<u8>> {
        self.labels.as_ref().map(|labels| labels.hubs.to_bytes(self.geometry.fingerprint))
    }

    /// Loads hub labels from the bytes that [`routes_to_bytes`](Self::routes_to_bytes) gave. Build
    /// the scene with [`SceneSettings::prepare`] off first.
    ///
    /// A cache from version 0.1.0 is accepted, but takes as long as preparing, so write it again.
    ///
    /// ```
    /// use ai_pathing::polygons::{Obstacle, Scene, SceneSettings};
    ///
    /// let yard = [[0.0, 0.0], [10.0, 0.0], [10.0, 10.0], [0.0, 10.0]];
    /// let shed = [Obstacle::rectangle([4.0, 4.0], [6.0, 6.0])];
    /// let cache = Scene::new(yard, shed.clone(), Default::default())?.routes_to_bytes().unwrap();
    ///
    /// let mut scene = Scene::new(yard, shed, SceneSettings { prepare: false, ..Default::default() })?;
    /// scene.load_routes(&cache)?;
    /// assert!(scene.is_prepared());
    /// # Ok::<(), ai_pathing::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Save`] if the cache is damaged, has an unknown version, or was built for another
    /// scene.
    pub fn load_routes(&mut self, bytes: &[u8]) -> Result<(), Error> {
        if let Err(error) = HubLabels::check_cache(bytes, self.geometry.fingerprint) {
            let is_legacy = |fingerprint| HubLabels::check_cache(bytes, fingerprint).is_ok();
            return if legacy::fingerprint(self).is_some_and(is_legacy) {
                self.prepare()
            } else {
                Err(error)
            };
        }
        let nodes = Nodes::new(&self.geometry.mesh);
        let edges = nodes.edges(&self.geometry.mesh)?;
        let hubs =
            HubLabels::from_bytes(bytes, self.geometry.fingerprint, nodes.corners.len(), &edges)?;
        self.labels = Some(Arc::new(SceneLabels { nodes, hubs }));
        self.preparation = None;
        Ok(())
    }

    fn position(&self, id: ObstacleId) -> Result<usize, Error> {
        self.obstacles
            .binary_search_by_key(&id, |entry| entry.0)
            .or(Err(Error::UnknownObstacle(id)))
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
        check_obstacle(id, &obstacle, self.geometry.bounds)?;
        let ring = obstacle.outline(false, &self.settings, &self.geometry.frame);
        Arc::make_mut(&mut self.geometry).insert(position, ring)?;
        Arc::make_mut(&mut self.obstacles).insert(position, (id, Arc::new(obstacle)));
        self.corners = corners;
        Ok(())
    }

    fn remove_at(&mut self, position: usize) -> Result<(), Error> {
        Arc::make_mut(&mut self.geometry).remove(position)?;
        let (_, obstacle) = Arc::make_mut(&mut self.obstacles).remove(position);
        self.corners -= obstacle.corner_count(&self.settings);
        Ok(())
    }

    fn after_edit(&mut self) {
        self.labels = None;
        self.preparation = None;
        self.refresh_link_edges();
    }
}
