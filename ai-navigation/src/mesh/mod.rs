//! Navigation meshes as maps.
//!
//! The crowd stays two-dimensional. Each agent also has a [`Footing`](crate::agent::Footing): its
//! height and polygon. Before a step, the crowd is told the edges of the mesh near each agent and the
//! heights that the agent spans; after it, each agent is moved along the surface to where the crowd
//! put it. Recast's DetourCrowd works in the same way.

mod bodies;
mod edits;
mod follow;
mod ground;
mod search;

use ai_navmesh::{Filter, NavMesh};

pub(crate) use self::ground::MeshGround;
pub(crate) use self::search::MeshSearch;
use crate::error::{at_most, require};
use crate::geometry::wrong_dimension;
use crate::map::{MAX_LAYERS, Sealed, World};
use crate::{Agent, Error, IntoMap, KINDS, Link, LinkId, Navigation, Point, Profile, ProfileId};

#[derive(Clone, Debug)]
pub(crate) struct MeshMap {
    pub mesh: NavMesh,
    profiles: Vec<Profile>,
    layers: Vec<MeshLayer>,
    /// A hash of every edit so far.
    pub history: u64,
}

/// The agents that a layer is for.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct MeshClass {
    /// The index of an agent size that the mesh was baked for.
    pub size: u8,
    pub profile: ProfileId,
}

/// What queries for one class need. It follows from the class, and never changes.
#[derive(Clone, Debug)]
struct MeshLayer {
    class: MeshClass,
    /// The radius and height that were baked.
    radius: f32,
    height: f32,
    filter: Filter,
    /// Whether any area costs more or less than 1.
    has_costs: bool,
    has_forbidden: bool,
}

impl IntoMap<3> for NavMesh {
    fn into_world(self) -> Result<Sealed, Error> {
        Ok(Sealed(World::Mesh(MeshMap::new(self))))
    }
}

impl World {
    /// The map of a `Navigation<3>`.
    #[inline]
    pub fn mesh(&self) -> &MeshMap {
        let Self::Mesh(mesh) = self else { wrong_dimension() };
        mesh
    }

    fn mesh_mut(&mut self) -> &mut MeshMap {
        let Self::Mesh(mesh) = self else { wrong_dimension() };
        mesh
    }
}

impl<const D: usize> Navigation<D> {
    /// This world, if it is on a mesh. The check is resolved at compile time.
    #[inline]
    pub(crate) fn on_mesh(&mut self) -> Option<&mut Navigation<3>> {
        (self as &mut dyn std::any::Any).downcast_mut()
    }
}

impl MeshMap {
    pub fn new(mesh: NavMesh) -> Self {
        Self { mesh, profiles: vec![Profile::default()], layers: Vec::new(), history: 0 }
    }

    pub fn profiles(&self) -> &[Profile] {
        &self.profiles
    }

    pub fn profiles_mut(&mut self) -> &mut Vec<Profile> {
        &mut self.profiles
    }

    #[cfg(feature = "serde")]
    pub fn classes(&self) -> Vec<MeshClass> {
        self.layers.iter().map(|layer| layer.class).collect()
    }

    #[cfg(feature = "serde")]
    pub fn profile_of(&self, layer: u16) -> Option<ProfileId> {
        self.layers.get(usize::from(layer)).map(|layer| layer.class.profile)
    }

    pub fn find_layer<const D: usize>(&self, agent: &Agent<D>) -> Result<Option<u16>, Error> {
        let class = self.classify(agent)?;
        Ok(self.layers.iter().position(|layer| layer.class == class).map(|index| index as u16))
    }

    pub fn add_layer_for<const D: usize>(&mut self, agent: &Agent<D>) -> Result<u16, Error> {
        self.add_layer(self.classify(agent)?)
    }

    fn classify<const D: usize>(&self, agent: &Agent<D>) -> Result<MeshClass, Error> {
        let rule = "at most that of an agent size that the mesh was baked for";
        require(self.size_for(agent.radius, 0.0).is_some(), "radius", agent.radius, rule)?;
        let height = agent.height.unwrap_or(0.0);
        let size = self.size_for(agent.radius, height);
        let size = size.ok_or(Error::Number { name: "height", value: height, rule })?;
        Ok(MeshClass { size, profile: agent.profile })
    }

    /// The narrowest baked size that is wide and tall enough. Among equally narrow ones it is the
    /// lowest if a height is given, and otherwise the first.
    fn size_for(&self, radius: f32, height: f32) -> Option<u8> {
        let sizes = (0..).zip(self.mesh.agents());
        let fitting = sizes.filter(|(_, size)| size.radius >= radius && size.height >= height);
        let best = fitting.reduce(|best, next| {
            let is_lower = height > 0.0 && next.1.height < best.1.height;
            let is_better =
                next.1.radius < best.1.radius || next.1.radius == best.1.radius && is_lower;
            if is_better { next } else { best }
        });
        best.map(|(index, _)| index)
    }

    pub fn add_layer(&mut self, class: MeshClass) -> Result<u16, Error> {
        at_most("combinations of size and profile", self.layers.len() + 1, MAX_LAYERS)?;
        let size = self.mesh.agents().get(usize::from(class.size));
        let size = size.ok_or(Error::Unknown { what: "agent size", number: class.size.into() })?;
        let mut layer = MeshLayer {
            class,
            radius: size.radius,
            height: size.height,
            filter: Filter::for_agent(class.size),
            has_costs: false,
            has_forbidden: false,
        };
        let profile = &self.profiles[usize::from(class.profile.0)];
        for area in 0..KINDS as u8 {
            let factor = profile.factor(area);
            layer.filter = match factor {
                Some(factor) => layer.filter.with_cost(area, factor)?,
                None => layer.filter.excluding(area),
            };
            layer.has_costs |= factor.is_some_and(|factor| factor != 1.0);
            layer.has_forbidden |= factor.is_none();
        }
        self.layers.push(layer);
        Ok(self.layers.len() as u16 - 1)
    }

    pub fn nearest_fit(&self, point: Point<3>, radius: f32) -> Option<Point<3>> {
        let size = self.size_for(radius, 0.0)?;
        let height = self.mesh.agents()[usize::from(size)].height;
        ground::snap(&self.mesh, point, &Filter::for_agent(size), height).map(|it| it.point())
    }

    pub fn link(&self, id: LinkId) -> Option<(Link<3>, bool)> {
        let info = self.mesh.link(id)?;
        let ai_pathing::Link { from, to, cost, two_way } = info.link;
        Some((Link { from, to, cost, two_way, kind: info.area }, info.enabled))
    }

    pub fn link_ids(&self) -> Vec<LinkId> {
        self.mesh.links().map(|(id, _)| id).collect()
    }

    pub fn add_link(&mut self, link: Link<3>) -> Result<LinkId, Error> {
        let Link { from, to, cost, two_way, kind } = link;
        Ok(self.mesh.add_link(ai_pathing::Link { from, to, cost, two_way }, kind)?)
    }

    pub fn remove_link(&mut self, id: LinkId) -> Result<(), Error> {
        self.mesh.remove_link(id)?;
        Ok(())
    }

    pub fn set_link_enabled(&mut self, id: LinkId, enabled: bool) -> Result<(), Error> {
        self.mesh.set_link_enabled(id, enabled)?;
        Ok(())
    }
}
