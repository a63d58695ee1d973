//! The save formats of a world. The layers and their search data are rebuilt on loading.

use std::borrow::Cow;

use ai_steering::Obstacles;
use ai_steering::crowd::Crowd;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::agent::Footing;
use crate::error::{at_most, check_distance, check_point, check_size};
use crate::geometry::flat;
use crate::map::World;
#[cfg(feature = "navmesh")]
use crate::mesh::{MeshClass, MeshMap};
use crate::navigation::State;
use crate::passages::WINNER;
use crate::places::{check_places, grid_layer};
use crate::plane::{Class, Features, MAX_LINKS, Plane, Terrain, check_shape};
use crate::step::Scratch;
use crate::walker::{Motion, Walker};
use crate::{Error, MAX_PRIORITY, Navigation, Obstacle};

/// A 2D world. The variant's name is the format's version.
#[derive(Serialize, Deserialize)]
enum Saved<'a, const D: usize> {
    V1 {
        terrain: Cow<'a, Terrain>,
        features: Cow<'a, Features>,
        classes: Cow<'a, [Class]>,
        history: u64,
        /// Only if they differ from the crowd's.
        walls: Option<Cow<'a, Obstacles>>,
        crowd: Cow<'a, Crowd>,
        state: Cow<'a, State<D>>,
    },
}

/// A world on a navigation mesh. The variant's name is the format's version.
#[cfg(feature = "navmesh")]
#[derive(Serialize, Deserialize)]
enum SavedOnMesh<'a, const D: usize> {
    V1 {
        mesh: Cow<'a, crate::NavMesh>,
        profiles: Cow<'a, [crate::Profile]>,
        classes: Vec<MeshClass>,
        history: u64,
        crowd: Cow<'a, Crowd>,
        footings: Cow<'a, [Footing]>,
        state: Cow<'a, State<D>>,
    },
}

// Each `if const` keeps the code for the other dimension's format out of a program.
impl<const D: usize> Serialize for Navigation<D> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let crowd = Cow::Borrowed(&self.crowd);
        let state = Cow::Borrowed(&self.state);
        let history = self.map.history();
        #[cfg(feature = "navmesh")]
        if const { D == 3 } {
            let map = self.map.mesh();
            let saved = SavedOnMesh::V1 {
                mesh: Cow::Borrowed(&map.mesh),
                profiles: Cow::Borrowed(map.profiles()),
                classes: map.classes(),
                history,
                crowd,
                footings: Cow::Borrowed(&self.footings),
                state,
            };
            return saved.serialize(serializer);
        }
        let map = self.map.expect_plane();
        let saved = Saved::V1 {
            terrain: Cow::Borrowed(&map.terrain),
            features: Cow::Borrowed(&map.features),
            classes: Cow::Borrowed(&map.classes),
            history,
            walls: self.state.has_new_walls.then_some(Cow::Borrowed(&map.walls)),
            crowd,
            state,
        };
        saved.serialize(serializer)
    }
}

impl<'de, const D: usize> Deserialize<'de> for Navigation<D> {
    fn deserialize<De: Deserializer<'de>>(deserializer: De) -> Result<Self, De::Error> {
        #[cfg(feature = "navmesh")]
        if const { D == 3 } {
            return SavedOnMesh::deserialize(deserializer)?.load().map_err(De::Error::custom);
        }
        Saved::deserialize(deserializer)?.load().map_err(De::Error::custom)
    }
}

fn ensure(holds: bool, what: &'static str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Save(what)) }
}

impl<const D: usize> Saved<'_, D> {
    fn load(self) -> Result<Navigation<D>, Error> {
        ensure(D == 2, "a world has two dimensions, or three with the feature `navmesh`")?;
        let Self::V1 { terrain, features, classes, history, walls, crowd, state } = self;
        let walls = walls.map_or_else(|| crowd.obstacles().clone(), Cow::into_owned);
        let mut map = Plane::bare(terrain.into_owned(), walls, history);
        map.features = features.into_owned();
        restore_plane(&mut map, &classes)?;
        Navigation::assemble(World::Plane(map), crowd.into_owned(), Vec::new(), state.into_owned())
    }
}

#[cfg(feature = "navmesh")]
impl<const D: usize> SavedOnMesh<'_, D> {
    fn load(self) -> Result<Navigation<D>, Error> {
        let Self::V1 { mesh, profiles, classes, history, crowd, footings, state } = self;
        ensure(footings.len() == state.walkers.len(), "there is not one height for each agent")?;
        let mut map = MeshMap::new(mesh.into_owned());
        map.history = history;
        for profile in profiles.iter() {
            profile.validate()?;
        }
        ensure(!profiles.is_empty(), "there is no profile")?;
        *map.profiles_mut() = profiles.into_owned();
        for class in classes {
            ensure(usize::from(class.profile.0) < map.profiles().len(), "a profile is missing")?;
            map.add_layer(class)?;
        }
        let footings = footings.into_owned();
        Navigation::assemble(World::Mesh(map), crowd.into_owned(), footings, state.into_owned())
    }
}

/// Checks a loaded 2D map, and builds its layers.
fn restore_plane(map: &mut Plane, classes: &[Class]) -> Result<(), Error> {
    let Features { obstacles, areas, links, profiles, next_id } = &map.features;
    let is_in_order = |ids: Vec<u32>| ids.iter().chain([next_id]).is_sorted_by(|a, b| a < b);
    let is_sorted = is_in_order(obstacles.iter().map(|entry| entry.id.0).collect())
        && is_in_order(areas.iter().map(|(id, _)| id.0).collect())
        && is_in_order(links.iter().map(|entry| entry.id.number()).collect());
    ensure(is_sorted && !profiles.is_empty(), "the map's ids are out of order")?;
    at_most("links", links.len(), MAX_LINKS)?;
    obstacles.iter().try_for_each(|entry| check_shape(&entry.shape))?;
    areas.iter().try_for_each(|(_, area)| area.validate())?;
    links.iter().try_for_each(|entry| entry.link.validate())?;
    profiles.iter().try_for_each(|profile| profile.validate())?;
    let sides = match &map.terrain {
        Terrain::Grid(grid) => {
            ensure(grid.links().next().is_none(), "the terrain has links")?;
            Some([grid.width(), grid.height()])
        }
        Terrain::Polygons { boundary, .. } => {
            check_shape(&Obstacle::Polygon(boundary.clone()))?;
            None
        }
    };
    ensure(map.walls.tiles().map(|tiles| tiles.sides()) == sides, "the walls are not the map's")?;
    for &class in classes {
        ensure((1e-6..=2e6).contains(&class.radius), "a radius is out of range")?;
        ensure(usize::from(class.profile.0) < map.profiles().len(), "a profile is missing")?;
        map.classify(class.radius, class.profile)?;
        map.add_layer(class)?;
    }
    Ok(())
}

impl<const D: usize> Navigation<D> {
    /// Puts a loaded world together, and checks that its parts agree.
    fn assemble(
        map: World,
        crowd: Crowd,
        footings: Vec<Footing>,
        state: State<D>,
    ) -> Result<Self, Error> {
        let world = Self { map: map.into(), crowd, footings, state, scratch: Scratch::default() };
        let state = &world.state;
        state.settings.validate()?;
        let count = state.walkers.iter().flatten().count();
        ensure(count == world.crowd.len(), "there is not one body for each agent")?;
        for places in &state.places {
            check_places(&places.points)?;
            for field in &places.fields {
                ensure(grid_layer(&world.map, field.layer).is_some(), "a flow field has no grid")?;
            }
        }
        for group in &state.groups {
            ensure((1e-6..=1e9).contains(&group.spacing), "a group's spacing is out of range")?;
        }
        for (slot, walker) in state.walkers.iter().enumerate() {
            let Some(walker) = walker else { continue };
            let body = world.crowd.get(walker.id.0).filter(|_| walker.id.slot() == slot);
            let body = body.ok_or(Error::Save("an agent has no body"))?;
            world.check_walker(walker)?;
            if let Some(footing) = world.footings.get(slot) {
                ensure(flat(footing.point) == body.position, "an agent is apart from its body")?;
                check_point("position", footing.point)?;
                check_point("velocity", footing.velocity.into())?;
                check_size("height", footing.height.unwrap_or(1.0))?;
                check_size("link_speed", footing.link_speed.unwrap_or(1.0))?;
            }
        }
        Ok(world)
    }

    fn check_walker(&self, walker: &Walker<D>) -> Result<(), Error> {
        let state = &self.state;
        let is_valid = self.map.profile_of(walker.layer) == Some(walker.profile)
            && (-MAX_PRIORITY..=MAX_PRIORITY).contains(&walker.priority)
            && walker.boost <= WINNER
            && walker.claim.is_none_or(|claim| (claim.passage as usize) < state.passages.len())
            && walker.slot.is_none_or(|slot| (slot.group as usize) < state.groups.len());
        ensure(is_valid, "an agent contradicts its world")?;
        if let Some(target) = &walker.target {
            self.check_target(target)?;
        }
        check_distance("within", walker.within)?;

        let path = &walker.route.path;
        let legs = path.points.len().saturating_sub(1);
        let is_valid = path.links.iter().all(|crossing| crossing.leg < legs)
            && (walker.trip.is_none() || !path.points.is_empty());
        ensure(is_valid, "a route contradicts itself")?;
        if let Motion::Enter(crossing, end) | Motion::Manual(crossing, end) = walker.motion {
            ensure(crossing.leg < u32::MAX as usize, "a link's leg is out of range")?;
            check_point("a link's end", end)?;
        }
        let ends = walker.trip.iter().flat_map(|trip| [&trip.goal, &trip.end]);
        path.points.iter().chain(ends).try_for_each(|&point| check_point("a corner", point))
    }
}
