//! Dead ends: parts of the free space that have one entrance and no obstacle to go round.
//!
//! A shortest path enters a dead end only to start or finish there. On a map with ragged walls most
//! triangles are in one, and a search skips them.

use super::{Mesh, OPEN, WALL, edges_of, next, previous, slot, triangle_of};

/// Brings the depths of dead ends up to date: first it forgets each depth that rested on a changed
/// triangle, and then it derives them again from the walls outward.
#[derive(Clone, Debug, Default)]
pub(super) struct DeadEnds {
    /// Half-edges whose depth was forgotten or derived, so that others must follow.
    changed: Vec<u32>,
    /// How many of those the forgetting has followed; `None` once it is over.
    forgotten: Option<usize>,
}

impl DeadEnds {
    pub fn new() -> Self {
        Self { changed: Vec::new(), forgotten: Some(0) }
    }

    /// Starts from a changed free triangle, whose depths are all `WALL` or `OPEN`.
    pub fn add(&mut self, triangle: u32) {
        self.changed.extend(edges_of(triangle));
    }

    /// Follows one half-edge, and adds the triangles that it writes to `touched`. `None` when done.
    pub fn step(&mut self, mesh: &mut Mesh, touched: &mut Vec<u32>) -> Option<()> {
        let mut write = |mesh: &mut Mesh, edge: u32, depth: u32| {
            let (triangle, index) = slot(edge);
            mesh.triangles[triangle].depths[index] = depth;
            if !mesh.books[triangle].dirty {
                touched.push(triangle_of(edge));
            }
        };
        if let Some(followed) = self.forgotten
            && let Some(&exit) = self.changed.get(followed)
        {
            self.forgotten = Some(followed + 1);
            for entrance in mesh.entrances_beside(exit).into_iter().flatten() {
                if mesh.depth(entrance) != OPEN {
                    write(mesh, entrance, OPEN);
                    self.changed.push(entrance);
                }
            }
            return Some(());
        }
        self.forgotten = None;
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

    /// The next triangle on the way out of a dead end. In a region that is all dead ends, the way
    /// leads to the region's centre and then swings between two triangles there.
    #[inline]
    pub fn way_out(&self, triangle: u32) -> Option<u32> {
        if !self.is_in_dead_end(triangle) {
            return None;
        }
        let by_depth = |&edge: &u32| (self.depth(edge), self.spot(edge));
        let exit = edges_of(triangle).into_iter().max_by_key(by_depth)?;
        (self.depth(exit) != WALL).then(|| triangle_of(self.twin(exit)))
    }
}
