//! Deciding from a sample of searches whether hub labels would pay off.
//!
//! Labels pay off where two things hold, as they do among rooms and cliffs:
//!
//! - Searches are slow, because they explore much of the scene. In open terrain a search goes nearly
//!   straight, and is faster than reading labels.
//! - Paths share chokepoints, so that a few hubs cover most of them. Among scattered crates or rows of
//!   pillars each path takes its own corners, and the labels are large, slow to build and slow to query.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use super::geometry::mix;
use super::visibility_graph::Nodes;
use super::{Point, Scene, Search, Settings};

/// With up to this many corners to turn at, labels take milliseconds, and are always built.
const ALWAYS_PREPARED: usize = 400;
/// With up to this many, even large labels take only about 20 ms, so sharing is not measured.
const SMALL: usize = 1_000;
/// The searches after which their mean cost is judged.
const COST_SAMPLES: u32 = 32;
/// The searches after which sharing is judged. Shared corners are rare, so this needs more samples.
/// At most 128, since each has a bit in a `u128`.
const SAMPLES: u32 = 96;
/// The mean search must take at least this much budget for each corner of the scene. Forests
/// measure about 0.01, and there labels are slower than searching. Rooms and game maps measure 0.03
/// or more.
const BUDGET_PER_CORNER: f64 = 0.02;
/// Beyond this many corners both thresholds rise, since the build time grows faster than the gain.
const LARGE: f64 = 4_000.0;
/// At least this fraction of all pairs of paths must turn at a common corner. Pillars and scattered
/// crates measure 0.005 to 0.025, and there labels are no faster than searching. Rooms and game maps
/// measure 0.035 or more.
const SHARING_FRACTION: f64 = 0.028;

#[derive(Clone, Debug)]
pub(super) struct LabelTrial {
    pub nodes: Nodes,
    search: Search,
    /// The searches that have ended, and those of them that had a path to find.
    ended: u32,
    counted: u32,
    is_begun: bool,
    spent: u32,
    /// For each corner, by the bits of its coordinates: one bit for each path that turns there.
    paths_at: BTreeMap<[u32; 2], u128>,
    /// The pairs of paths that turn at a common corner.
    sharing_pairs: u32,
}

impl LabelTrial {
    pub fn new(nodes: Nodes) -> Self {
        Self {
            nodes,
            search: Search::new(),
            ended: 0,
            counted: 0,
            is_begun: false,
            spent: 0,
            paths_at: BTreeMap::new(),
            sharing_pairs: 0,
        }
    }

    /// Searches for one slice and returns its cost, or breaks with whether labels pay off.
    pub fn step(&mut self, scene: &Scene) -> ControlFlow<bool, u32> {
        const SLICE: u32 = 64;
        if !self.is_begun {
            if let Some(labels_pay_off) = self.verdict() {
                return ControlFlow::Break(labels_pay_off);
            }
            let [start, goal] = [0, 1].map(|end| sample_point(scene, 2 * self.ended + end));
            self.search.begin(start, goal, Settings::default());
            self.is_begun = true;
        }
        let mut budget = SLICE;
        let outcome = self.search.run(scene, &mut budget);
        self.spent += SLICE - budget;
        if let Some(path) = outcome.found() {
            let own = 1 << self.counted;
            let mut others = 0u128;
            for turn in path.points[..path.points.len() - 1].iter().skip(1) {
                let paths = self.paths_at.entry([turn.x.to_bits(), turn.y.to_bits()]).or_default();
                others |= *paths & !own;
                *paths |= own;
            }
            self.sharing_pairs += others.count_ones();
            self.counted += 1;
        }
        if outcome.is_final() {
            self.ended += 1;
            self.is_begun = false;
        }
        ControlFlow::Continue(1 + 2 * (SLICE - budget))
    }

    /// Whether labels pay off, or `None` if that takes more samples.
    fn verdict(&self) -> Option<bool> {
        if self.nodes.corners.len() <= ALWAYS_PREPARED {
            return Some(true);
        }
        if self.ended < COST_SAMPLES {
            return None;
        }
        let corners = self.nodes.corners.len() as f64;
        let size_factor = (corners / LARGE).sqrt().max(1.0);
        let mean_cost = f64::from(self.spent) / f64::from(self.counted.max(1));
        if self.ended == COST_SAMPLES && mean_cost < BUDGET_PER_CORNER * corners * size_factor {
            return Some(false);
        }
        if self.nodes.corners.len() <= SMALL {
            return Some(true);
        }
        // Stop as soon as the samples that are left could not change the answer.
        let most_paths = f64::from(self.counted + SAMPLES - self.ended);
        let most_pairs = most_paths * (most_paths - 1.0) / 2.0;
        if f64::from(self.sharing_pairs) >= SHARING_FRACTION * size_factor * most_pairs {
            return Some(true);
        }
        (self.ended == SAMPLES).then_some(false)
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
