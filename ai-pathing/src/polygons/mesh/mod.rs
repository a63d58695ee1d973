//! The whole plane, free and solid, as a constrained Delaunay triangulation of the scene's walls.
//!
//! Ties in the Delaunay test are broken by coordinates, so one set of walls has exactly one
//! triangulation, whatever edits led to it. Only the numbers of triangles, corners and regions
//! depend on history, and they must never decide an answer.
//!
//! Triangle `t` has the half-edges `4t`, `4t + 1` and `4t + 2`, anticlockwise. Where obstacles
//! touch, the free triangles on the two sides share no edge, and so nothing passes between them.

mod dead_ends;
mod delaunay;
mod locate;
mod nearest;
mod regions;
mod sight;
mod update;

use self::locate::Hints;
pub(super) use self::locate::Location;
pub(super) use self::nearest::Projection;
pub(super) use self::sight::{Cone, Visitor};
pub(super) use self::update::Update;
use super::lattice::{Area, HULL, LatticePoint, orient};

pub(super) const NONE: u32 = u32::MAX;
/// The dead-end depth of a wall, and of every edge of a solid triangle.
const WALL: u32 = 0;
/// The dead-end depth of an edge that does not lead into a dead end.
const OPEN: u32 = u32::MAX;

/// The data that queries read of a triangle, in one cache line. The arrays are indexed by
/// half-edge.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Triangle {
    /// Where each half-edge starts.
    vertices: [LatticePoint; 3],
    /// The same edge in the triangle beyond; `NONE` on the hull.
    twins: [u32; 3],
    /// The corner at the half-edge's start, if a path can turn there.
    corners: [u32; 3],
    /// `WALL`, `OPEN`, or how many triangles deep the dead end beyond is.
    depths: [u32; 3],
    /// The connected component, or `NONE` if the triangle is solid.
    region: u32,
}

/// The data that only edits read of a triangle.
#[derive(Clone, Copy, Debug)]
struct EditData {
    /// How many outlines run along each half-edge, in its direction.
    outlines: [u32; 3],
    /// The winding number. The boundary counts 1 and each obstacle −1, so the triangle is free if
    /// this is positive.
    winding: i32,
    /// Scratch space of the region update; otherwise `NONE`.
    group: u32,
    /// Whether the slot holds a triangle.
    live: bool,
    /// Whether the running update has changed the triangle.
    dirty: bool,
}

const BLANK: Triangle = Triangle {
    vertices: [[0; 2]; 3],
    twins: [NONE; 3],
    corners: [NONE; 3],
    depths: [WALL; 3],
    region: NONE,
};

const UNUSED: EditData =
    EditData { outlines: [0; 3], winding: 0, group: NONE, live: false, dirty: false };

/// A vertex at which a shortest path can turn: the free space around it spans 180° or more.
#[derive(Clone, Copy, Debug)]
pub(super) struct Corner {
    pub at: LatticePoint,
    /// The far ends of its two walls. The free space runs anticlockwise from the first to the
    /// second.
    pub walls: [LatticePoint; 2],
    /// The half-edges that start here in the first and last triangle of that span. `NONE` in a slot
    /// that is not in use.
    pub edges: [u32; 2],
}

impl Corner {
    /// Whether the line from `other` is tangent to the corner: both its walls are on the same side
    /// of the line.
    #[inline(always)]
    pub fn is_tangent_from(&self, other: LatticePoint) -> bool {
        let [first, second] = self.walls.map(|wall| orient(other, self.at, wall));
        (first >= 0) & (second >= 0) | (first <= 0) & (second <= 0)
    }
}

#[derive(Debug)]
pub(super) struct Mesh {
    triangles: Vec<Triangle>,
    edit_data: Vec<EditData>,
    pub corners: Vec<Corner>,
    /// The number of triangles in each region.
    region_sizes: Vec<u32>,
    spare_triangles: Vec<u32>,
    spare_corners: Vec<u32>,
    spare_regions: Vec<u32>,
    hints: Hints,
}

/// A mesh is copied only to be edited, so the copy has room to grow without being copied again.
impl Clone for Mesh {
    fn clone(&self) -> Self {
        Self {
            triangles: with_room(&self.triangles, self.triangles.len()),
            edit_data: with_room(&self.edit_data, self.edit_data.len()),
            corners: with_room(&self.corners, self.corners.len()),
            region_sizes: self.region_sizes.clone(),
            spare_triangles: self.spare_triangles.clone(),
            spare_corners: self.spare_corners.clone(),
            spare_regions: self.spare_regions.clone(),
            hints: self.hints.clone(),
        }
    }
}

/// A copy of `items` with room for a few more than `count`.
fn with_room<T: Copy>(items: &[T], count: usize) -> Vec<T> {
    let mut copy = Vec::with_capacity(count + count / 8 + 64);
    copy.extend_from_slice(items);
    copy
}

#[inline(always)]
pub(super) fn next(edge: u32) -> u32 {
    if edge % 4 == 2 { edge - 2 } else { edge + 1 }
}

#[inline(always)]
pub(super) fn previous(edge: u32) -> u32 {
    if edge.is_multiple_of(4) { edge + 2 } else { edge - 1 }
}

#[inline(always)]
pub(super) fn triangle_of(edge: u32) -> u32 {
    edge / 4
}

#[inline(always)]
pub(super) fn edges_of(triangle: u32) -> [u32; 3] {
    [4 * triangle, 4 * triangle + 1, 4 * triangle + 2]
}

/// A half-edge's triangle, and its index there. Four numbers a triangle make this a shift and a
/// mask.
#[inline(always)]
fn slot(edge: u32) -> (usize, usize) {
    (edge as usize / 4, edge as usize % 4)
}

impl Mesh {
    /// Two solid triangles that cover the lattice. Point location is fast within `area`.
    pub fn new(area: Area, expected_vertices: usize) -> Self {
        let [a, b, c, d] = [[-HULL, -HULL], [HULL, -HULL], [HULL, HULL], [-HULL, HULL]];
        let halves = [
            Triangle { vertices: [a, b, c], twins: [NONE, NONE, 6], ..BLANK },
            Triangle { vertices: [c, d, a], twins: [NONE, NONE, 2], ..BLANK },
        ];
        Self {
            triangles: with_room(&halves, 2 * expected_vertices),
            edit_data: with_room(&[EditData { live: true, ..UNUSED }; 2], 2 * expected_vertices),
            corners: Vec::new(),
            region_sizes: Vec::new(),
            spare_triangles: Vec::new(),
            spare_corners: Vec::new(),
            spare_regions: Vec::new(),
            hints: Hints::new(area, expected_vertices),
        }
    }

    /// Every triangle's number is below this.
    pub fn triangle_slots(&self) -> usize {
        self.triangles.len()
    }

    /// The vertex at which a half-edge starts.
    #[inline(always)]
    pub fn origin(&self, edge: u32) -> LatticePoint {
        let (triangle, index) = slot(edge);
        self.triangles[triangle].vertices[index]
    }

    #[inline(always)]
    pub fn ends(&self, edge: u32) -> [LatticePoint; 2] {
        [self.origin(edge), self.origin(next(edge))]
    }

    #[inline(always)]
    pub fn twin(&self, edge: u32) -> u32 {
        let (triangle, index) = slot(edge);
        self.triangles[triangle].twins[index]
    }

    #[inline(always)]
    fn depth(&self, edge: u32) -> u32 {
        let (triangle, index) = slot(edge);
        self.triangles[triangle].depths[index]
    }

    /// The number of the corner at a half-edge's start, or `NONE`.
    #[inline(always)]
    pub fn corner_at(&self, edge: u32) -> u32 {
        let (triangle, index) = slot(edge);
        self.triangles[triangle].corners[index]
    }

    /// The number and position of the corner at a half-edge's start, if the line from `viewpoint`
    /// is tangent to it.
    #[inline(always)]
    pub fn tangent_corner(
        &self,
        edge: u32,
        viewpoint: LatticePoint,
    ) -> Option<(u32, LatticePoint)> {
        let number = self.corner_at(edge);
        let corner = self.corners.get(number as usize)?;
        corner.is_tangent_from(viewpoint).then_some((number, corner.at))
    }

    /// The region of a half-edge's triangle.
    #[inline(always)]
    pub fn region(&self, edge: u32) -> u32 {
        self.triangles[triangle_of(edge) as usize].region
    }

    /// The number of triangles in the region of a free half-edge.
    pub fn region_size(&self, edge: u32) -> u32 {
        self.region_sizes[self.region(edge) as usize]
    }

    #[inline(always)]
    pub fn is_free(&self, edge: u32) -> bool {
        self.region(edge) != NONE
    }

    /// The twin of a half-edge that can be walked across.
    #[inline(always)]
    pub fn across(&self, edge: u32) -> Option<u32> {
        (self.depth(edge) != WALL).then(|| self.twin(edge))
    }

    /// Whether a half-edge is a wall that has free space on its left.
    fn is_free_wall(&self, edge: u32) -> bool {
        self.is_free(edge) && self.depth(edge) == WALL
    }

    /// The half-edges that bound the free space.
    pub fn walls(&self) -> impl Iterator<Item = u32> + '_ {
        (0..self.triangles.len() as u32).flat_map(edges_of).filter(|&edge| self.is_free_wall(edge))
    }

    /// The half-edges that start where `edge` does, from it anticlockwise as far as a wall.
    #[inline]
    pub fn fan(&self, edge: u32) -> impl Iterator<Item = u32> + '_ {
        std::iter::successors(Some(edge), |&edge| self.across(previous(edge)))
    }

    /// [`fan`](Self::fan), but clockwise.
    #[inline]
    pub fn fan_clockwise(&self, edge: u32) -> impl Iterator<Item = u32> + '_ {
        std::iter::successors(Some(edge), |&edge| self.across(edge).map(next))
    }

    /// Whether a point is in a triangle or on its edge.
    #[inline]
    fn covers(&self, triangle: u32, coords: LatticePoint) -> bool {
        let [a, b, c] = self.triangles[triangle as usize].vertices;
        // The OR is negative exactly if one of the three is.
        (orient(a, b, coords) | orient(b, c, coords) | orient(c, a, coords)) >= 0
    }

    pub fn memory(&self) -> usize {
        size_of_val(&self.triangles[..])
            + size_of_val(&self.edit_data[..])
            + size_of_val(&self.corners[..])
            + self.hints.memory()
    }

    /// The mesh without its numbering, for comparing two.
    #[cfg(test)]
    pub fn canonical(&self) -> Vec<impl Ord + std::fmt::Debug + use<>> {
        let live = (0..self.triangles.len() as u32).filter(|&t| self.edit_data[t as usize].live);
        let mut edges: Vec<u32> = live.flat_map(edges_of).collect();
        edges.sort_by_key(|&edge| self.ends(edge));
        let mut first_of_region = std::collections::BTreeMap::new();
        let describe = |edge: u32| {
            let corner = self
                .corners
                .get(self.corner_at(edge) as usize)
                .map(|corner| (corner.at, corner.walls, corner.edges.map(|edge| self.ends(edge))));
            let region = *first_of_region.entry(self.region(edge)).or_insert(self.ends(edge));
            let size = self.region_sizes.get(self.region(edge) as usize).copied();
            let winding = self.edit_data[triangle_of(edge) as usize].winding;
            (self.ends(edge), self.depth(edge), corner, region, size, winding)
        };
        edges.into_iter().map(describe).collect()
    }
}
