//! A referee that checks the rules from outside, tick by tick.

use ai_steering::Point;
use serde::{Deserialize, Serialize};

use super::ant::AntId;
use super::rules::near;
use super::world::World;

/// Room for the rounding of a coordinate on the largest map.
const ROUNDING: f32 = 0.001;

/// How often each rule was broken. All should be 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Violations {
    /// Ticks that an ant spent inside an obstacle or off the map.
    pub inside_obstacle: u64,
    /// Steps that were longer than the ant's speed allows.
    pub too_fast: u64,
    /// Ticks on which the food or the water did not add up.
    pub unaccounted: u64,
}

impl std::iter::Sum for Violations {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |a, b| Self {
            inside_obstacle: a.inside_obstacle + b.inside_obstacle,
            too_fast: a.too_fast + b.too_fast,
            unaccounted: a.unaccounted + b.unaccounted,
        })
    }
}

/// Watches one game. It shares no geometry with the code that moves the ants.
#[derive(Clone, Debug, Default)]
pub struct Audit {
    /// What it has found.
    pub violations: Violations,
    last_seen: Vec<(AntId, Point)>,
}

impl Audit {
    /// Call after every tick.
    pub fn check(&mut self, world: &World) {
        let (map, found) = (world.terrain.map(), &mut self.violations);
        let mut before = self.last_seen.iter();
        for ant in &world.ants {
            let place = ant.position.into();
            found.inside_obstacle +=
                u64::from(!map.contains(place) || map.obstacle_at(place).is_some());
            // Both lists are in the order of ids, and newcomers are at the end.
            if let Some(&(_, from)) = before.find(|seen| seen.0 == ant.id) {
                let stride = world.teams[ant.team].stride() + ROUNDING;
                found.too_fast += u64::from(!near(from, ant.position, stride));
            }
        }
        found.unaccounted += u64::from(world.held() != world.supplied);
        self.last_seen.clear();
        self.last_seen.extend(world.ants.iter().map(|ant| (ant.id, ant.position)));
    }
}
