//! Per-triangle flags for one query. A generation stamp clears them in constant time.

use super::mesh::{Location, Mesh, triangle_of};

/// The triangle leads out of a dead end that contains a start, a goal or a link, so the search must
/// not skip it.
const ON_EXIT_PATH: u32 = 1;
/// The triangle contains a *site*: a goal or a link's entrance.
const HAS_SITES: u32 = 2;
/// The step between the stamps of two queries, which leaves room for the flags.
const STAMP_STEP: u32 = 4;

#[derive(Clone, Debug, Default)]
pub(super) struct Marks {
    /// By triangle: `stamp` plus flags if the query depends on it, and less otherwise.
    marks: Vec<u32>,
    stamp: u32,
}

impl Marks {
    pub fn clear(&mut self, mesh: &Mesh) {
        if self.stamp >= u32::MAX - 2 * STAMP_STEP {
            self.marks.fill(0);
            self.stamp = 0;
        }
        self.stamp += STAMP_STEP;
        self.make_room(mesh);
    }

    pub fn make_room(&mut self, mesh: &Mesh) {
        if self.marks.len() < mesh.triangle_slots() {
            self.marks.resize(mesh.triangle_slots(), 0);
        }
    }

    /// Marks the triangles from a location to the mouth of its dead end, if it is in one.
    pub fn mark_exit_path(&mut self, mesh: &Mesh, location: Location) {
        for first in mesh.free_triangles(location).map(triangle_of) {
            for triangle in
                std::iter::successors(Some(first), |&triangle| mesh.toward_exit(triangle))
            {
                if self.is_on_exit_path(triangle) {
                    break;
                }
                self.marks[triangle as usize] = self.stamp | ON_EXIT_PATH;
            }
        }
    }

    #[inline(always)]
    fn is_on_exit_path(&self, triangle: u32) -> bool {
        self.marks[triangle as usize] > self.stamp
    }

    /// Whether a shortest path of this query may cross a half-edge that is not a wall.
    #[inline(always)]
    pub fn may_cross(&self, mesh: &Mesh, edge: u32) -> bool {
        !mesh.leads_into_dead_end(edge) || self.is_on_exit_path(triangle_of(mesh.twin(edge)))
    }

    /// Whether a shortest path of this query may pass through a triangle.
    #[inline(always)]
    pub fn may_use(&self, mesh: &Mesh, triangle: u32) -> bool {
        !mesh.is_in_dead_end(triangle) || self.is_on_exit_path(triangle)
    }

    /// Records a site in a triangle that [`mark_exit_path`](Self::mark_exit_path) has marked.
    pub fn add_site(&mut self, triangle: u32) {
        self.marks[triangle as usize] |= HAS_SITES;
    }

    /// Records that the query depends on a triangle, and returns whether the triangle has sites.
    #[inline(always)]
    pub fn visit(&mut self, triangle: u32) -> bool {
        let mark = &mut self.marks[triangle as usize];
        *mark = self.stamp.max(*mark);
        *mark & HAS_SITES != 0
    }

    pub fn is_visited(&self, triangle: u32) -> bool {
        self.marks.get(triangle as usize).is_some_and(|&mark| mark >= self.stamp)
    }
}
