//! What one query knows about each triangle, in scratch space that is cleared in constant time.

use super::mesh::{Mesh, Place, triangle_of};

/// The triangle leads out of the dead end of a start, goal or link, and so is not to be skipped.
const ON_WAY_OUT: u32 = 1;
/// The triangle covers a goal or a link's entrance.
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

    /// Opens the triangles from a place to the mouth of its dead end, if it is in one.
    pub fn open_way_out(&mut self, mesh: &Mesh, place: Place) {
        for first in mesh.free_triangles(place).map(triangle_of) {
            for triangle in std::iter::successors(Some(first), |&triangle| mesh.way_out(triangle)) {
                if self.is_on_way_out(triangle) {
                    break;
                }
                self.marks[triangle as usize] = self.stamp | ON_WAY_OUT;
            }
        }
    }

    #[inline(always)]
    fn is_on_way_out(&self, triangle: u32) -> bool {
        self.marks[triangle as usize] > self.stamp
    }

    /// Whether a shortest path of this query may cross a half-edge that is not a wall.
    #[inline(always)]
    pub fn may_cross(&self, mesh: &Mesh, edge: u32) -> bool {
        !mesh.leads_into_dead_end(edge) || self.is_on_way_out(triangle_of(mesh.twin(edge)))
    }

    /// Whether a shortest path of this query may pass through a triangle.
    #[inline(always)]
    pub fn may_use(&self, mesh: &Mesh, triangle: u32) -> bool {
        !mesh.is_in_dead_end(triangle) || self.is_on_way_out(triangle)
    }

    /// Notes a site in a triangle whose way out is open.
    pub fn add_site(&mut self, triangle: u32) {
        self.marks[triangle as usize] |= HAS_SITES;
    }

    /// Notes that the query depends on a triangle, and says whether it has sites.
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
