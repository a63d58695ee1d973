//! Dead-end pruning, as in Polyanya. A dead end is a part of the free space with one entrance and
//! no obstacle to go around.
//!
//! A shortest path enters a dead end only to start or finish there. On a map with ragged walls most
//! triangles are in one, and a search skips them. Each half-edge stores the *depth* of the dead end
//! beyond it, which is one more than the deeper of the next triangle's other two edges.

use super::{Mesh, OPEN, WALL, edges_of, next, previous, slot, triangle_of};

/// Updates the depths in two passes. The first invalidates each depth that depended on a changed
/// triangle, and the second derives them again from the walls outward.
#[derive(Clone, Debug, Default)]
pub(super) struct DeadEnds {
    /// The half-edges whose depth was invalidated or derived, and whose dependants must follow.
    changed: Vec<u32>,
    /// How many of those the first pass has processed. `None` in the second pass.
    invalidated: Option<usize>,
}

impl DeadEnds {
    pub fn new() -> Self {
        Self { changed: Vec::new(), invalidated: Some(0) }
    }

    /// Starts from a changed free triangle, whose depths are all `WALL` or `OPEN`.
    pub fn add(&mut self, triangle: u32) {
        self.changed.extend(edges_of(triangle));
    }

    /// Processes one half-edge, and appends the triangles that it writes to `touched`. Returns
    /// `None` when done.
    pub fn step(&mut self, mesh: &mut Mesh, touched: &mut Vec<u32>) -> Option<()> {
        let mut write = |mesh: &mut Mesh, edge: u32, depth: u32| {
            let (triangle, index) = slot(edge);
            mesh.triangles[triangle].depths[index] = depth;
            if !mesh.edit_data[triangle].dirty {
                touched.push(triangle_of(edge));
            }
        };
        if let Some(followed) = self.invalidated
            && let Some(&exit) = self.changed.get(followed)
        {
            self.invalidated = Some(followed + 1);
            for entrance in mesh.entrances_beside(exit).into_iter().flatten() {
                if mesh.depth(entrance) != OPEN {
                    write(mesh, entrance, OPEN);
                    self.changed.push(entrance);
                }
            }
            return Some(());
        }
        self.invalidated = None;
        let exit = self.changed.pop()?;
        for edge in mesh.entrances_beside(exit).into_iter().flatten().chain([exit]) {
            if mesh.depth(edge) == OPEN {
                let entry = mesh.twin(edge);
                let deepest = mesh.depth(next(entry)).max(mesh.depth(previous(entry)));
                if deepest != OPEN {
                    write(mesh, edge, deepest + 1);
                    self.changed.push(edge);
                }
            }
        }
        Some(())
    }
}

impl Mesh {
    /// The half-edges that lead into a triangle by its two sides other than `exit`.
    fn entrances_beside(&self, exit: u32) -> [Option<u32>; 2] {
        [self.across(next(exit)), self.across(previous(exit))]
    }

    #[inline(always)]
    pub fn leads_into_dead_end(&self, edge: u32) -> bool {
        self.depth(edge) != OPEN
    }

    /// Whether a triangle has fewer than two sides by which a path could pass through.
    #[inline(always)]
    pub fn is_in_dead_end(&self, triangle: u32) -> bool {
        self.triangles[triangle as usize].depths.iter().filter(|&&depth| depth == OPEN).count() < 2
    }

    /// The next triangle toward the mouth of a dead end. In a region that is all dead ends, this
    /// leads to the region's centre and then alternates between two triangles there.
    #[inline]
    pub fn toward_exit(&self, triangle: u32) -> Option<u32> {
        if !self.is_in_dead_end(triangle) {
            return None;
        }
        let by_depth = |&edge: &u32| (self.depth(edge), self.origin(edge));
        let exit = edges_of(triangle).into_iter().max_by_key(by_depth)?;
        (self.depth(exit) != WALL).then(|| triangle_of(self.twin(exit)))
    }
}
