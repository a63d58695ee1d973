//! Which parts of a mesh the recent edits changed.

use std::collections::VecDeque;

use super::NavMesh;
use crate::Bounds;
use crate::hash::mix;

/// The number of edits that are remembered.
const REMEMBERED_EDITS: usize = 128;

/// Names one state of a mesh. It is a hash of the mesh's history, so it survives saving, and two
/// clones that were edited differently have different revisions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Revision(u64);

/// What one edit changed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Change {
    /// Contains the ground that changed, or both ends of a link. A path that stays outside it is still
    /// walkable.
    pub bounds: Bounds,
    /// Whether the edit may have made some route possible or cheaper.
    pub opens: bool,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct History {
    revision: Revision,
    /// Each edit with the revision before it, oldest first.
    edits: VecDeque<(Revision, Change)>,
}

impl History {
    pub fn new(fingerprint: u64) -> Self {
        Self { revision: Revision(fingerprint), edits: VecDeque::new() }
    }

    /// Records an edit, given a hash of what it did.
    pub fn record(&mut self, change: Change, fingerprint: u64) {
        if self.edits.len() >= REMEMBERED_EDITS {
            self.edits.pop_front();
        }
        self.edits.push_back((self.revision, change));
        self.revision = Revision(mix(self.revision.0, fingerprint));
    }
}

impl NavMesh {
    /// The mesh's present state. Every edit changes it.
    pub fn revision(&self) -> Revision {
        self.0.history.revision
    }

    /// The edits since the mesh had `revision`, oldest first, so that you can replan only the paths
    /// that they affect. If the revision is unknown or over 128 edits old, there is one change that
    /// covers everything.
    ///
    /// ```
    /// # use ai_navmesh::*;
    /// # let mut level = Geometry::new();
    /// # level.add_box([0.0, -1.0, 0.0], [20.0, 0.0, 20.0], GROUND)?;
    /// # let mut mesh = NavMesh::bake(&level, &Settings::default())?;
    /// let before = mesh.revision();
    /// mesh.add_obstacle(Shape::cylinder([5.0, 0.0, 5.0], 1.0, 2.0))?;
    /// let change = mesh.changes_since(before).next().unwrap();
    /// assert!(change.bounds.contains([5.0, 0.0, 5.0]) && !change.bounds.contains([9.0, 0.0, 5.0]));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn changes_since(&self, revision: Revision) -> impl Iterator<Item = Change> {
        let edits = &self.0.history.edits;
        let first = if revision == self.revision() {
            Some(edits.len())
        } else {
            edits.iter().rposition(|&(before, _)| before == revision)
        };
        let everything =
            first.is_none().then_some(Change { bounds: Bounds::EVERYTHING, opens: true });
        edits.range(first.unwrap_or(edits.len())..).map(|&(_, change)| change).chain(everything)
    }
}
