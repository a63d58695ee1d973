//! A world as it is saved. The views of the map and their hierarchies are built again on loading.

use std::borrow::Cow;

use ai_steering::Obstacles;
use ai_steering::crowd::Crowd;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::error::{at_most, check_distance, check_point};
use crate::map::{Class, Features, Layer, MAX_LINKS, Terrain, World};
use crate::navigation::State;
use crate::step::Scratch;
use crate::walker::{Motion, Walker};
use crate::{Error, MAX_PRIORITY, Navigation};

/// The variant's name is the format's version.
#[derive(Serialize, Deserialize)]
enum Saved<'a> {
    V1 {
        terrain: Cow<'a, Terrain>,
        features: Cow<'a, Features>,
        classes: Cow<'a, [Class]>,
        history: u64,
        /// Only if they are not yet the crowd's.
        walls: Option<Cow<'a, Obstacles>>,
        crowd: Cow<'a, Crowd>,
        state: Cow<'a, State>,
    },
}

impl Serialize for Navigation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let saved = Saved::V1 {
            terrain: Cow::Borrowed(&self.map.terrain),
            features: Cow::Borrowed(&self.map.features),
            classes: Cow::Borrowed(&self.map.classes),
            history: self.map.history,
            walls: self.state.has_new_walls.then_some(Cow::Borrowed(&self.map.walls)),
            crowd: Cow::Borrowed(&self.crowd),
            state: Cow::Borrowed(&self.state),
        };
        saved.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Navigation {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        load(Saved::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}

fn ensure(holds: bool, what: &'static str) -> Result<(), Error> {
    holds.then_some(()).ok_or(Error::Save(what))
}

fn load(saved: Saved<'_>) -> Result<Navigation, Error> {
    let Saved::V1 { terrain, features, classes, history, walls, crowd, state } = saved;
    let walls = walls.map_or_else(|| crowd.obstacles().clone(), Cow::into_owned);
    let mut map = World::bare(terrain.into_owned(), walls, history);
    map.features = features.into_owned();
    check_map(&map)?;
    for &class in classes.iter() {
        ensure((1e-6..=2e6).contains(&class.radius), "a radius is out of range")?;
        map.classify(class.radius, class.profile)?;
        map.add_layer(class)?;
    }
    let world = Navigation {
        map: map.into(),
        crowd: crowd.into_owned(),
        state: state.into_owned(),
        scratch: Scratch::default(),
    };
    world.check_state()?;
    Ok(world)
}

fn check_map(map: &World) -> Result<(), Error> {
    let Features { obstacles, areas, links, profiles, next_id } = &map.features;
    let is_in_order = |ids: Vec<u32>| ids.iter().chain([next_id]).is_sorted_by(|a, b| a < b);
    let is_sorted = is_in_order(obstacles.iter().map(|entry| entry.id.0).collect())
        && is_in_order(areas.iter().map(|entry| entry.0.0).collect())
        && is_in_order(links.iter().map(|entry| entry.id.number()).collect());
    ensure(is_sorted && !profiles.is_empty(), "the map's ids are out of order")?;
    at_most("links", links.len(), MAX_LINKS)?;
    obstacles.iter().try_for_each(|entry| World::validate_shape(&entry.shape))?;
    areas.iter().try_for_each(|entry| entry.1.validate())?;
    links.iter().try_for_each(|entry| entry.link.validate())?;
    profiles.iter().try_for_each(|profile| profile.validate())?;
    let sides = match &map.terrain {
        Terrain::Grid(grid) => {
            ensure(grid.links().next().is_none(), "the terrain has links")?;
            Some([grid.width(), grid.height()])
        }
        Terrain::Polygons { boundary, .. } => {
            World::validate_shape(&crate::Obstacle::Polygon(boundary.clone()))?;
            None
        }
    };
    ensure(map.walls.tiles().map(|tiles| tiles.sides()) == sides, "the walls are not the map's")
}

impl Navigation {
    fn check_state(&self) -> Result<(), Error> {
        let state = &self.state;
        state.settings.validate()?;
        let count = state.walkers.iter().flatten().count();
        ensure(count == self.crowd.len(), "there is not one body for each agent")?;
        for places in &state.places {
            crate::places::checked(places.points.iter().copied())?;
            for field in &places.fields {
                let layer = self.map.layers.get(usize::from(field.layer));
                ensure(matches!(layer, Some(Layer::Grid(_))), "a flow field has no grid")?;
            }
        }
        for group in &state.groups {
            ensure((1e-6..=1e9).contains(&group.spacing), "a group's spacing is out of range")?;
        }
        for (slot, walker) in state.walkers.iter().enumerate() {
            if let Some(walker) = walker {
                let has_body = walker.id.slot() == slot && self.crowd.get(walker.id.0).is_some();
                ensure(has_body, "an agent has no body")?;
                self.check_walker(walker)?;
            }
        }
        Ok(())
    }

    fn check_walker(&self, walker: &Walker) -> Result<(), Error> {
        let state = &self.state;
        let class = self.map.classes.get(usize::from(walker.layer));
        let is_sound = class.is_some_and(|class| class.profile == walker.profile)
            && (-MAX_PRIORITY..=MAX_PRIORITY).contains(&walker.priority)
            && walker.boost <= crate::deadlocks::WINNER
            && walker.claim.is_none_or(|claim| (claim.passage as usize) < state.passages.len())
            && walker.slot.is_none_or(|slot| (slot.group as usize) < state.groups.len());
        ensure(is_sound, "an agent contradicts its world")?;
        walker.target.iter().try_for_each(|target| self.check_target(target))?;
        check_distance("within", walker.within)?;

        let path = &walker.route.path;
        let legs = path.points.len().saturating_sub(1);
        let is_sound = path.links.iter().all(|crossing| crossing.leg < legs)
            && (walker.trip.is_none() || !path.points.is_empty());
        ensure(is_sound, "a route contradicts itself")?;
        if let Motion::Enter(crossing, _) | Motion::Manual(crossing, _) = walker.motion {
            ensure(crossing.leg < u32::MAX as usize, "a link's leg is out of range")?;
        }
        let ends = walker.trip.iter().flat_map(|trip| [&trip.goal, &trip.end]);
        path.points.iter().chain(ends).try_for_each(|&point| check_point("a corner", point))
    }
}
