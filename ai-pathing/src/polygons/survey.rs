//! Deciding whether hub labels are worth building unasked, from a sample of searches.
//!
//! Labels pay where a search must explore much of the scene, as among rooms and cliffs. In open ground
//! a search goes nearly straight, while the labels are huge, slow to build and slower to read.

use super::routes::Nodes;
use super::world::mix;
use super::{Point, Scene, Search, Settings};

/// With up to this many corners to turn at, labels take milliseconds, and are always built.
const ALWAYS_PREPARED: usize = 400;
const SAMPLES: u32 = 32;
/// The least budget, for each corner of the scene, that a mean search must take. Forests measure about
/// 0.01, and there labels are slower than searching. Rooms and game maps measure 0.03 or more.
const BUDGET_PER_CORNER: f64 = 0.02;
/// Beyond this many corners the bar rises, since building grows faster than the gain does.
const LARGE: f64 = 4_000.0;

#[derive(Clone, Debug)]
pub(super) struct Survey {
    pub nodes: Nodes,
    search: Search,
    /// The searches that have ended, and those of them that had a path to find.
    ended: u32,
    counted: u32,
    is_begun: bool,
    spent: u32,
}

impl Survey {
    pub fn new(nodes: Nodes) -> Self {
        Self { nodes, search: Search::new(), ended: 0, counted: 0, is_begun: false, spent: 0 }
    }

    /// Does a little searching. Gives the work done, and the verdict once there is one.
    pub fn step(&mut self, scene: &Scene) -> (u32, Option<bool>) {
        const SLICE: u32 = 64;
        let count = self.nodes.corners.len();
        let bar = BUDGET_PER_CORNER * count as f64 * (count as f64 / LARGE).sqrt().max(1.0);
        let mean_over = |searches: u32| f64::from(self.spent) / f64::from(searches.max(1));
        if count <= ALWAYS_PREPARED || mean_over(SAMPLES) >= bar {
            return (0, Some(true));
        } else if self.ended == SAMPLES {
            return (0, Some(mean_over(self.counted) >= bar));
        }
        if !std::mem::replace(&mut self.is_begun, true) {
            let [start, goal] = [0, 1].map(|end| sample_point(scene, 2 * self.ended + end));
            self.search.begin(start, goal, Settings::default());
        }
        let mut budget = SLICE;
        let outcome = self.search.run(scene, &mut budget);
        self.spent += SLICE - budget;
        if outcome.is_final() {
            self.counted += u32::from(outcome.found().is_some());
            self.ended += 1;
            self.is_begun = false;
        }
        (1 + 2 * (SLICE - budget), None)
    }
}

/// The free point nearest to a pseudo-random one in the box round the boundary.
fn sample_point(scene: &Scene, number: u32) -> Point {
    let [low, high] = scene.world.bounds;
    let point = [0, 1].map(|axis| {
        let share = mix(&[number.into(), axis as u64]) as f64 / u64::MAX as f64;
        (low[axis] + share * (high[axis] - low[axis])) as f32
    });
    scene.nearest_free(point).unwrap_or(point.into())
}
