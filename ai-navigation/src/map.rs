//! The kinds of map, behind one interface.
//!
//! [`World`] has what applies to a whole map. What depends on an agent's size and profile is in
//! [`Ground`](crate::ground::Ground).

use crate::geometry::{cast, wrong_dimension};
#[cfg(feature = "navmesh")]
use crate::mesh::{MeshMap, MeshSearch};
use crate::plane::{Plane, PlaneSearch};
use crate::{Agent, Error, Grid, Link, LinkId, Obstacle, Point, Profile, Scene, SceneSettings};

/// The most combinations of agent size and profile in one world.
pub(crate) const MAX_LAYERS: usize = 256;

/// A 2D map for a [`Navigation`](crate::Navigation). A [`Grid`] or a [`Scene`] converts into one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Map {
    /// Square cells with walls and costs. The grid's move rule is ignored, since agents walk at any
    /// angle and cannot cut corners.
    Grid(Box<Grid>),
    /// Open ground among polygons and circles, searched as a visibility graph. Agents of the
    /// scene's own radius use its hub labels until an obstacle or area is edited.
    Polygons(Box<Scene>),
}

impl Map {
    /// Open ground inside a boundary polygon, with these obstacles.
    ///
    /// ```
    /// use ai_navigation::{Map, Navigation, Obstacle};
    ///
    /// let boundary = [[0.0, 0.0], [40.0, 0.0], [40.0, 30.0], [0.0, 30.0]];
    /// let world = Navigation::new(Map::polygons(boundary, [Obstacle::circle([20.0, 15.0], 5.0)])?)?;
    /// assert!(!world.line_of_sight([5.0, 15.0], [35.0, 15.0]));
    /// # Ok::<(), ai_navigation::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Pathing`] if a polygon has no area or crosses itself, or a number is not finite.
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

/// A map for a [`Navigation`](crate::Navigation) with `D` dimensions: in 2D a [`Grid`], a [`Scene`]
/// or a [`Map`], and in 3D a `NavMesh` (feature `navmesh`). The trait is sealed.
pub trait IntoMap<const D: usize> {
    #[doc(hidden)]
    fn into_world(self) -> Result<Sealed, Error>;
}

/// Other crates cannot name this type, so they cannot implement [`IntoMap`].
#[derive(Debug)]
pub struct Sealed(pub(crate) World);

impl<M: Into<Map>> IntoMap<2> for M {
    fn into_world(self) -> Result<Sealed, Error> {
        Ok(Sealed(World::Plane(Plane::new(self.into())?)))
    }
}

/// Evaluates one expression for whichever variant, `Plane` or `Mesh`, an enum holds.
macro_rules! dispatch {
    ($value:expr, $inner:ident => $body:expr) => {
        match $value {
            Self::Plane($inner) => $body,
            #[cfg(feature = "navmesh")]
            Self::Mesh($inner) => $body,
        }
    };
}
pub(crate) use dispatch;

/// The map of a world, with one *layer* for each combination of agent size and profile in use.
#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "a world has one, in an `Arc`")]
pub(crate) enum World {
    Plane(Plane),
    #[cfg(feature = "navmesh")]
    Mesh(MeshMap),
}

/// Scratch space for searches.
#[derive(Debug, Default)]
pub(crate) struct Searches {
    pub plane: PlaneSearch,
    #[cfg(feature = "navmesh")]
    pub mesh: MeshSearch,
}

/// The result of a search, apart from its path.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Found<const D: usize = 2> {
    /// The goal that the path leads to, or ends nearest to.
    pub goal: Point<D>,
    /// Whether the path leads to that goal.
    pub is_complete: bool,
    /// In units of the search budget.
    pub work: u32,
}

impl<const D: usize> Found<D> {
    pub fn cast<const E: usize>(self) -> Found<E> {
        Found { goal: cast(self.goal), is_complete: self.is_complete, work: self.work }
    }
}

impl World {
    /// The 2D map, if the world has one.
    #[inline]
    pub fn plane(&self) -> Option<&Plane> {
        match self {
            Self::Plane(plane) => Some(plane),
            #[cfg(feature = "navmesh")]
            Self::Mesh(_) => None,
        }
    }

    pub fn plane_mut(&mut self) -> Option<&mut Plane> {
        match self {
            Self::Plane(plane) => Some(plane),
            #[cfg(feature = "navmesh")]
            Self::Mesh(_) => None,
        }
    }

    /// The map of a `Navigation<2>`.
    #[inline]
    pub fn expect_plane(&self) -> &Plane {
        self.plane().unwrap_or_else(|| wrong_dimension())
    }

    pub fn expect_plane_mut(&mut self) -> &mut Plane {
        self.plane_mut().unwrap_or_else(|| wrong_dimension())
    }

    /// The profile of a layer, if there is such a layer.
    #[cfg(feature = "serde")]
    pub fn profile_of(&self, layer: u16) -> Option<crate::ProfileId> {
        dispatch!(self, map => map.profile_of(layer))
    }

    /// A hash of the original map and of every edit so far.
    pub fn history(&self) -> u64 {
        dispatch!(self, map => map.history)
    }

    pub fn set_history(&mut self, history: u64) {
        dispatch!(self, map => map.history = history);
    }

    pub fn profiles(&self) -> &[Profile] {
        dispatch!(self, map => map.profiles())
    }

    pub fn profiles_mut(&mut self) -> &mut Vec<Profile> {
        dispatch!(self, map => map.profiles_mut())
    }

    /// The layer for an agent, if one has been built.
    pub fn find_layer<const D: usize>(&self, agent: &Agent<D>) -> Result<Option<u16>, Error> {
        if usize::from(agent.profile.0) >= self.profiles().len() {
            return Err(Error::Unknown { what: "profile", number: agent.profile.0.into() });
        }
        dispatch!(self, map => map.find_layer(agent))
    }

    /// Builds the layer for an agent that [`find_layer`](Self::find_layer) has none for.
    pub fn add_layer_for<const D: usize>(&mut self, agent: &Agent<D>) -> Result<u16, Error> {
        dispatch!(self, map => map.add_layer_for(agent))
    }

    /// The position nearest to `point` where an agent of this radius fits.
    pub fn nearest_fit<const D: usize>(&self, point: Point<D>, radius: f32) -> Option<Point<D>> {
        dispatch!(self, map => map.nearest_fit(cast(point), radius).map(cast))
    }

    /// A link, and whether it is enabled.
    pub fn link<const D: usize>(&self, id: LinkId) -> Option<(Link<D>, bool)> {
        dispatch!(self, map => map.link(id).map(|(link, enabled)| (link.cast(), enabled)))
    }

    pub fn link_ids(&self) -> Vec<LinkId> {
        dispatch!(self, map => map.link_ids())
    }

    pub fn add_link<const D: usize>(&mut self, link: Link<D>) -> Result<LinkId, Error> {
        dispatch!(self, map => map.add_link(link.cast()))
    }

    pub fn remove_link(&mut self, id: LinkId) -> Result<(), Error> {
        dispatch!(self, map => map.remove_link(id))
    }

    pub fn set_link_enabled(&mut self, id: LinkId, enabled: bool) -> Result<(), Error> {
        dispatch!(self, map => map.set_link_enabled(id, enabled))
    }
}
