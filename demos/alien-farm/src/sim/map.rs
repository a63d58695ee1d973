//! The land as `ai-navigation` sees it: a grid with round obstacles, and swamps that cost more.

use ai_navigation::{Agent, AgentId, Area, Grid, Navigation, Obstacle, Point, Settings};
use anyhow::Result;

use super::{HALF_SIZE, Kind, Land, RADIUS, Site};

/// The side of a cell, in world units: just over an alien's radius, and it divides both sides of the
/// map. Paths are planned for a square of two cells. With wider cells, that square does not always fit
/// through the walking room between two buildings.
const CELL: f32 = 1000.0 / 62.0;

impl Site {
    pub(super) fn shape(&self) -> Obstacle {
        Obstacle::circle(self.centre, self.radius)
    }
}

impl Land {
    /// A world with no agents, for walkers who keep `swamp_pace` of their speed in a swamp.
    pub(super) fn navigation(&self, seed: u64, swamp_pace: f32) -> Result<Navigation> {
        let [width, height] = HALF_SIZE.map(|half| (2.0 * half / CELL).round() as usize);
        let grid =
            Grid::from_fn(width, height, |_, _| true)?.placed(HALF_SIZE.map(|x| -x), CELL)?;
        let mut navigation =
            Navigation::with_settings(grid, Settings { seed, ..Settings::default() })?;
        for site in self.blockers() {
            navigation.add_obstacle(site.shape())?;
        }
        self.lay_swamps(&mut navigation, swamp_pace)?;
        Ok(navigation)
    }

    /// Replaces the areas of a world with the swamps.
    pub(super) fn lay_swamps(&self, navigation: &mut Navigation, swamp_pace: f32) -> Result<()> {
        let old: Vec<_> = navigation.areas().map(|(id, _)| id).collect();
        for id in old {
            navigation.remove_area(id)?;
        }
        for swamp in self.swamps(swamp_pace) {
            navigation.add_area(swamp)?;
        }
        Ok(())
    }

    /// Whether a world has just the obstacles and the swamps of this land.
    pub(super) fn matches(&self, navigation: &Navigation, swamp_pace: f32) -> bool {
        let obstacles = navigation.obstacles().map(|(_, shape)| shape.clone());
        let areas = navigation.areas().map(|(_, area)| area.clone());
        obstacles.eq(self.blockers().map(Site::shape)) && areas.eq(self.swamps(swamp_pace))
    }

    fn swamps(&self, pace: f32) -> impl Iterator<Item = Area> {
        self.all(Kind::Swamp).map(move |(_, swamp)| Area::with_cost(swamp.shape(), 1.0 / pace))
    }
}

/// Gives an alien its body.
pub(super) fn add_body(
    navigation: &mut Navigation,
    position: Point,
    speed: f32,
) -> Result<AgentId> {
    Ok(navigation.add(Agent::new(position, RADIUS, speed))?)
}
