//! Deciding from a sample of searches whether hub labels would pay off.
//!
//! Labels pay off where a search must explore much of the scene, as among rooms and cliffs. In open
//! terrain a search goes nearly straight, while the labels are large, slow to build and slower to
//! query.

use std::ops::ControlFlow;

use super::geometry::mix;
use super::visibility_graph::Nodes;
use super::{Point, Scene, Search, Settings};

/// With up to this many corners to turn at, labels take milliseconds, and are always built.
const ALWAYS_PREPARED: usize = 400;
const SAMPLES: u32 = 32;
/// Labels are built if the mean search takes at least this much budget for each corner of the
/// scene. Forests measure about 0.01, and there labels are slower than searching. Rooms and game
/// maps measure 0.03 or more.
const BUDGET_PER_CORNER: f64 = 0.02;
/// Beyond this many corners the threshold rises, since the build time grows faster than the gain.
const LARGE: f64 = 4_000.0;

#[derive(Clone, Debug)]
pub(super) struct LabelTrial {
    pub nodes: Nodes,
    search: Search,
    /// The searches that have ended, and those of them that had a path to find.
    ended: u32,
    counted: u32,
    is_begun: bool,
    spent: u32,
}

impl LabelTrial {
    pub fn new(nodes: Nodes) -> Self {
        Self { nodes, search: Search::new(), ended: 0, counted: 0, is_begun: false, spent: 0 }
    }

    /// Searches for one slice and returns its cost, or breaks with whether labels pay off.
    pub fn step(&mut self, scene: &Scene) -> ControlFlow<bool, u32> {
        const SLICE: u32 = 64;
        let count = self.nodes.corners.len();
        let bar = BUDGET_PER_CORNER * count as f64 * (count as f64 / LARGE).sqrt().max(1.0);
        let mean_over = |searches: u32| f64::from(self.spent) / f64::from(searches.max(1));
        if count <= ALWAYS_PREPARED || mean_over(SAMPLES) >= bar {
            return ControlFlow::Break(true);
        }
        if self.ended == SAMPLES {
            return ControlFlow::Break(mean_over(self.counted) >= bar);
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
        ControlFlow::Continue(1 + 2 * (SLICE - budget))
    }
}

/// The free point nearest to a pseudo-random point in the boundary's bounding box.
fn sample_point(scene: &Scene, number: u32) -> Point {
    let [low, high] = scene.geometry.bounds;
    let point = [0, 1].map(|axis| {
        let share = mix(&[number.into(), axis as u64]) as f64 / u64::MAX as f64;
        (low[axis] + share * (high[axis] - low[axis])) as f32
    });
    scene.nearest_free(point).unwrap_or(point.into())
}
