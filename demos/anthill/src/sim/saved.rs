//! Reading a world from a save of any version.

use ai_pathing::polygons::Search;
use ai_steering::SpatialIndex;
use anyhow::Result;
use rand_pcg::Pcg32;
use serde::Deserialize;

use super::ant::{Ant, Field};
use super::bodies::Bodies;
use super::fog::Fog;
use super::map::Terrain;
use super::settings::{Mode, Settings};
use super::team::Team;
use super::world::World;

/// The fields of a [`World`] that a save holds.
#[derive(Deserialize)]
pub(super) struct SavedWorld {
    settings: Settings,
    mode: Mode,
    terrain: Terrain,
    tick: u32,
    teams: Vec<Team>,
    ants: Vec<Ant>,
    fields: Vec<Field>,
    fog: Fog,
    supplied: [u64; 2],
    rng: Pcg32,
    last_ant: u32,
    last_field: u32,
    /// Version 1 has none. Its ants keep their tasks, and find their routes again in the next tick.
    bodies: Option<Bodies>,
}

impl TryFrom<SavedWorld> for World {
    type Error = anyhow::Error;

    fn try_from(saved: SavedWorld) -> Result<Self> {
        let bodies = match saved.bodies {
            Some(bodies) => bodies,
            None => Bodies::new(0, &saved.terrain, &saved.ants)?,
        };
        Ok(Self {
            settings: saved.settings,
            mode: saved.mode,
            terrain: saved.terrain,
            tick: saved.tick,
            teams: saved.teams,
            ants: saved.ants,
            fields: saved.fields,
            fog: saved.fog,
            supplied: saved.supplied,
            events: Vec::new(),
            rng: saved.rng,
            last_ant: saved.last_ant,
            last_field: saved.last_field,
            bodies,
            ant_index: SpatialIndex::default(),
            field_index: SpatialIndex::default(),
            search: Search::new(),
        })
    }
}
