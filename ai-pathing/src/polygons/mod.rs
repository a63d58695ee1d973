//! Open ground with polygon obstacles: the [`Scene`], and the [`Search`] that finds exact shortest
//! paths across it.

mod exact;
mod locate;
mod mesh;
mod queries;
#[cfg(feature = "serde")]
mod saved;
mod search;
mod shapes;
mod sight;
mod world;

pub use self::search::{Search, Settings};
pub use self::shapes::Obstacle;
use self::world::World;
use crate::Error;
use crate::error::check_limit;
use crate::hubs::Hubs;

/// A place in a scene.
pub type Point = nalgebra::Point2<f32>;

/// The most corners in a scene's boundary and obstacles together.
pub const MAX_CORNERS: usize = 500_000;
/// With up to this many corners to turn at, an edit prepares the routes again by itself.
const QUICK_TO_PREPARE: usize = 400;
/// An obstacle may reach this many times the boundary's size beyond it. More would cost precision.
const OVERHANG: f64 = 16.0;

/// What a [`Scene`] is built for.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct SceneSettings {
    /// How far paths keep from every wall. Use a scene for each size of agent.
    pub radius: f32,
    /// The sides of the polygon that stands for a circle, and for the arc round a corner, from 4 to
    /// 256. With 16 a path strays at most 2% of the radius too far out; with 32, 0.5%.
    pub circle_sides: u16,
    /// Whether routes between corners are prepared. Without them, each query is a search.
    pub prepare: bool,
}

impl Default for SceneSettings {
    fn default() -> Self {
        Self { radius: 0.0, circle_sides: 16, prepare: true }
    }
}

/// Names an obstacle of one scene. It is never used again for another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ObstacleId(u64);

/// A boundary with obstacles in it, and its visibility graph.
///
/// Obstacles may be concave, and may overlap or touch each other and the boundary. A path may graze
/// a wall, but cannot squeeze through a point where two touch.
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
    boundary: Obstacle,
    /// In the order of their ids.
    obstacles: Vec<(ObstacleId, Obstacle)>,
    next_id: u64,
    world: World,
    routes: Option<Hubs>,
}

impl Scene {
    /// Builds the visibility graph, and the routes on it. Errors number obstacles from 0, in order.
    pub fn new(
        boundary: impl IntoIterator<Item = impl Into<[f32; 2]>>,
        obstacles: impl IntoIterator<Item = Obstacle>,
        settings: SceneSettings,
    ) -> Result<Self, Error> {
        let mut scene = Self::unprepared(
            Obstacle::polygon(boundary),
            (0..).map(ObstacleId).zip(obstacles).collect(),
            settings,
        )?;
        if settings.prepare {
            scene.prepare()?;
        }
        Ok(scene)
    }

    fn unprepared(
        boundary: Obstacle,
        obstacles: Vec<(ObstacleId, Obstacle)>,
        settings: SceneSettings,
    ) -> Result<Self, Error> {
        if !(settings.radius >= 0.0 && settings.radius.is_finite()) {
            return Err(Error::Number {
                name: "radius",
                value: settings.radius,
                rule: "0 or more, and finite",
            });
        } else if !(4..=256).contains(&settings.circle_sides) {
            return Err(Error::Number {
                name: "circle_sides",
                value: settings.circle_sides.into(),
                rule: "from 4 to 256",
            });
        }
        check_size(&boundary, &obstacles, &settings)?;
        boundary
            .fault()
            .map_or(Ok(()), |cause| Err(Error::Invalid { item: "the boundary".into(), cause }))?;
        obstacles.iter().try_for_each(|(id, obstacle)| check_obstacle(*id, obstacle, &boundary))?;
        let world = World::new(&boundary, obstacles.iter().map(|entry| &entry.1), &settings)?;
        let next_id = obstacles.last().map_or(0, |last| last.0.0.saturating_add(1));
        Ok(Self { settings, boundary, obstacles, next_id, world, routes: None })
    }

    /// What it was built for.
    pub fn settings(&self) -> SceneSettings {
        self.settings
    }

    /// The obstacles, oldest first.
    pub fn obstacles(&self) -> impl Iterator<Item = (ObstacleId, &Obstacle)> {
        self.obstacles.iter().map(|(id, obstacle)| (*id, obstacle))
    }

    /// Adds an obstacle. Like every edit, it builds the visibility graph again, and with up to 400
    /// corners the routes too. In a larger scene a search answers until [`prepare`](Self::prepare).
    pub fn add(&mut self, obstacle: Obstacle) -> Result<ObstacleId, Error> {
        let id = ObstacleId(self.next_id);
        self.edit(self.obstacles.len()..self.obstacles.len(), Some((id, obstacle)))?;
        self.next_id = self.next_id.saturating_add(1);
        Ok(id)
    }

    /// Takes an obstacle away.
    pub fn remove(&mut self, id: ObstacleId) -> Result<(), Error> {
        self.edit(self.position(id)?, None)
    }

    /// Puts another obstacle in the place of one, as when it has [moved](Obstacle::moved).
    pub fn replace(&mut self, id: ObstacleId, obstacle: Obstacle) -> Result<(), Error> {
        self.edit(self.position(id)?, Some((id, obstacle)))
    }

    /// Whether the routes between corners are prepared, so that a query only links its two ends.
    pub fn is_prepared(&self) -> bool {
        self.routes.is_some()
    }

    /// Prepares the routes, unless they are. In a large scene this is work for a loading screen.
    pub fn prepare(&mut self) -> Result<(), Error> {
        if self.routes.is_none() {
            self.routes = Some(Hubs::new(self.world.neighbours.len(), &self.world.links())?);
        }
        Ok(())
    }

    /// The prepared routes as a cache file.
    pub fn routes_to_bytes(&self) -> Option<Vec<u8>> {
        self.routes.as_ref().map(|routes| routes.to_bytes(self.world.fingerprint))
    }

    /// Takes its routes from a cache. One that is damaged, of another version or for another scene
    /// is refused. Build the scene with [`SceneSettings::prepare`] off first.
    pub fn load_routes(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.routes = Some(Hubs::from_bytes(
            bytes,
            self.world.fingerprint,
            self.world.neighbours.len(),
            &self.world.links(),
        )?);
        Ok(())
    }

    fn position(&self, id: ObstacleId) -> Result<std::ops::Range<usize>, Error> {
        let missing = |_| Error::Invalid {
            item: format!("obstacle {}", id.0),
            cause: "is not in the scene".into(),
        };
        self.obstacles
            .binary_search_by_key(&id, |entry| entry.0)
            .map(|at| at..at + 1)
            .map_err(missing)
    }

    fn edit(
        &mut self,
        old: std::ops::Range<usize>,
        new: Option<(ObstacleId, Obstacle)>,
    ) -> Result<(), Error> {
        let mut obstacles = self.obstacles.clone();
        obstacles.splice(old, new.clone());
        check_size(&self.boundary, &obstacles, &self.settings)?;
        new.map_or(Ok(()), |(id, obstacle)| check_obstacle(id, &obstacle, &self.boundary))?;
        self.world =
            World::new(&self.boundary, obstacles.iter().map(|entry| &entry.1), &self.settings)?;
        (self.obstacles, self.routes) = (obstacles, None);
        if self.settings.prepare && self.world.neighbours.len() <= QUICK_TO_PREPARE {
            self.prepare()
        } else {
            Ok(())
        }
    }
}

fn check_size(
    boundary: &Obstacle,
    obstacles: &[(ObstacleId, Obstacle)],
    settings: &SceneSettings,
) -> Result<(), Error> {
    let shapes = obstacles.iter().map(|entry| &entry.1).chain([boundary]);
    check_limit(
        "corners in a scene",
        shapes.map(|shape| shape.corner_count(settings)).sum(),
        MAX_CORNERS,
    )
}

fn check_obstacle(id: ObstacleId, obstacle: &Obstacle, boundary: &Obstacle) -> Result<(), Error> {
    let ([low, high], own) = (boundary.bounds(), obstacle.bounds());
    let room = OVERHANG * (high[0] - low[0]).max(high[1] - low[1]);
    let far =
        (0..2).any(|axis| own[0][axis] < low[axis] - room || own[1][axis] > high[axis] + room);
    let fault = obstacle.fault().or_else(|| {
        far.then(|| format!("reaches more than {OVERHANG} times the boundary's size beyond it"))
    });
    fault.map_or(Ok(()), |cause| Err(Error::Invalid { item: format!("obstacle {}", id.0), cause }))
}
