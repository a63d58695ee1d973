//! What is left of a grazer, for predators to share until it rots.

use ai_steering::{Point, SpatialIndex};
use serde::{Deserialize, Serialize};

use super::DT;

/// The meat that rots in a second.
const ROT: f32 = 0.06;

/// A dead grazer.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Carcass {
    /// Where it fell.
    pub place: Point,
    /// The food that is left on it.
    pub meat: f32,
}

/// Every carcass.
#[derive(Debug, Serialize, Deserialize)]
pub struct Carrion {
    /// The oldest first.
    pub carcasses: Vec<Carcass>,
    /// Those that there were at the last survey.
    #[serde(skip, default = "empty_index")]
    index: SpatialIndex,
}

fn empty_index() -> SpatialIndex {
    SpatialIndex::new(10.0).unwrap_or_default()
}

impl Default for Carrion {
    fn default() -> Self {
        Self { carcasses: Vec::new(), index: empty_index() }
    }
}

impl Carrion {
    pub(super) fn rot(&mut self) {
        self.carcasses.retain_mut(|carcass| {
            carcass.meat -= ROT * DT;
            carcass.meat > 0.0
        });
    }

    pub(super) fn survey(&mut self) {
        // Carcasses lie where animals were, which is always a finite place.
        _ = self.index.rebuild(self.carcasses.iter().map(|carcass| carcass.place));
    }

    pub(super) fn within(&self, centre: Point, radius: f32) -> impl Iterator<Item = &Carcass> {
        let near = self.index.within(centre, radius).map(|found| &self.carcasses[found.0]);
        near.filter(|carcass| carcass.meat > 0.0)
    }

    /// The meat of the carcass that lies here, if any is left.
    pub(super) fn meat_at(&mut self, place: Point) -> Option<&mut f32> {
        let (at, _) =
            self.index.within(place, 0.0).find(|found| self.carcasses[found.0].meat > 0.0)?;
        Some(&mut self.carcasses[at].meat)
    }
}
