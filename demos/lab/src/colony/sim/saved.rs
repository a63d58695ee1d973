//! Reading the world from a save of any version.

use ai_navigation::{Cell, Grid, Navigation, PlacesId};
use ai_steering::crowd::Crowd;
use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::{Area, Mine, World};

/// The fields of every version.
#[derive(Deserialize)]
pub(super) struct SavedWorld {
    doorways: Vec<Area>,
    depots: Vec<Cell>,
    mines: Vec<Mine>,

    // Version 2.
    navigation: Option<Navigation>,
    depot_places: Option<PlacesId>,
    #[serde(default)]
    rallies: Vec<PlacesId>,

    // Version 1. Its routes are not read: each unit's task sends the unit on its way again.
    grid: Option<Grid>,
    crowd: Option<Crowd>,
}

impl TryFrom<SavedWorld> for World {
    type Error = anyhow::Error;

    fn try_from(saved: SavedWorld) -> Result<Self> {
        let SavedWorld { doorways, depots, mines, rallies, .. } = saved;
        if let Some((navigation, depot_places)) = saved.navigation.zip(saved.depot_places) {
            ensure!(navigation.grid().is_some(), "the map is not a grid");
            for &set in rallies.iter().chain([&depot_places]) {
                navigation.places(set)?;
            }
            let mine_regions = Vec::new();
            return Ok(Self {
                navigation,
                doorways,
                depots,
                mines,
                depot_places,
                rallies,
                mine_regions,
            });
        }
        let (grid, crowd) = saved.grid.zip(saved.crowd).context("the map is missing")?;
        let mut world = Self::new(grid, doorways, depots, mines, 0)?;
        // No unit is ever removed, so adding the bodies by slot gives each the id that it had.
        let mut bodies: Vec<_> = crowd.iter().collect();
        bodies.sort_by_key(|(id, _)| id.slot());
        for (_, body) in bodies {
            world.add_body(body.position)?;
        }
        Ok(world)
    }
}
