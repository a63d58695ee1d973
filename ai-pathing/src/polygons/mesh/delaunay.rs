//! Incremental edits of a constrained Delaunay triangulation.
//!
//! Each edit removes the triangles of a *cavity* and fills it with new ones. Edge flips then
//! restore the Delaunay property (Lawson, "Software for C¹ surface interpolation", 1977).

use super::locate::Position;
use super::{BLANK, Location, Mesh, NONE, UNUSED, edges_of, next, previous, slot, triangle_of};
use crate::polygons::lattice::{LatticePoint, in_circle, orient};

/// Marks a corner of a changed triangle that has not been recomputed yet.
pub(super) const PENDING: u32 = NONE - 1;

/// A copy of a half-edge, detached from its triangle.
#[derive(Clone, Copy, Debug)]
struct HalfEdge {
    ends: [LatticePoint; 2],
    twin: u32,
    outlines: u32,
}

/// Changes a mesh's triangles and remembers which. The methods that return an `Option` give `None`
/// if walls cross or pass through a vertex, which snap rounding rules out.
#[derive(Clone, Debug, Default)]
pub(super) struct Editor {
    /// Every slot that was changed, once.
    pub dirty: Vec<u32>,
    /// The flips and rewritten triangles since this was last reset.
    pub work: u32,
    /// A live triangle near the last change, from which walks can start.
    latest: u32,
    /// Triangles whose edges may not be Delaunay.
    unchecked: Vec<u32>,
    /// The triangles to be replaced, and those to replace them.
    cavity: Vec<u32>,
    filling: Vec<[LatticePoint; 3]>,
    old_edges: Vec<HalfEdge>,
    new_edges: Vec<([LatticePoint; 2], u32)>,
    /// The vertices on the right and the left side of a cavity.
    chains: [Vec<LatticePoint>; 2],
}

impl Mesh {
    pub(super) fn outlines(&self, edge: u32) -> u32 {
        let (triangle, index) = slot(edge);
        self.edit_data[triangle].outlines[index]
    }

    /// Whether an outline runs along an edge, or it is on the hull.
    pub(super) fn is_constrained(&self, edge: u32) -> bool {
        let twin = self.twin(edge);
        twin == NONE || self.outlines(edge) > 0 || self.outlines(twin) > 0
    }

    fn half_edge(&self, edge: u32) -> HalfEdge {
        HalfEdge { ends: self.ends(edge), twin: self.twin(edge), outlines: self.outlines(edge) }
    }

    /// Writes a half-edge, and points its twin back at it.
    fn attach(&mut self, edge: u32, half_edge: HalfEdge) {
        let (triangle, index) = slot(edge);
        self.triangles[triangle].vertices[index] = half_edge.ends[0];
        self.triangles[triangle].twins[index] = half_edge.twin;
        self.edit_data[triangle].outlines[index] = half_edge.outlines;
        if half_edge.twin != NONE {
            let (triangle, index) = slot(half_edge.twin);
            self.triangles[triangle].twins[index] = edge;
        }
    }

    fn should_flip(&self, edge: u32) -> bool {
        if self.is_constrained(edge) {
            return false;
        }
        let [a, b] = self.ends(edge);
        let c = self.origin(previous(edge));
        let d = self.origin(previous(self.twin(edge)));
        // Of four points on one circle, the least counts as just outside it. That is a symbolic
        // perturbation, and makes the triangulation unique.
        in_circle(a, b, c, d).then(c.min(d).cmp(&a.min(b))).is_gt()
    }
}

impl Editor {
    /// Starts an edit from a triangle that is known to be live.
    pub fn new(mesh: &Mesh) -> Self {
        Self { latest: mesh.hints.get([0, 0]), ..Self::default() }
    }

    /// Marks a triangle as changed, and releases its corners and its region.
    pub fn touch(&mut self, mesh: &mut Mesh, triangle: u32) {
        if std::mem::replace(&mut mesh.edit_data[triangle as usize].dirty, true) {
            return;
        }
        self.dirty.push(triangle);
        let corners = &mut mesh.triangles[triangle as usize].corners;
        for number in std::mem::replace(corners, [PENDING; 3]) {
            if let Some(corner) = mesh.corners.get_mut(number as usize)
                && corner.edges[0] != NONE
            {
                corner.edges = [NONE; 2];
                mesh.spare_corners.push(number);
            }
        }
        mesh.set_region(triangle, NONE);
    }

    /// A live triangle from which to walk to a point. During an edit, hints can name dead
    /// triangles.
    fn start_near(&self, mesh: &Mesh, coords: LatticePoint) -> u32 {
        let hint = mesh.hints.get(mesh.hints.bucket(coords));
        if hint == 0 || !mesh.edit_data[hint as usize].live {
            // Slot 0 is also what a new grid holds, and says nothing about where the point is.
            return self.latest;
        }
        hint
    }

    /// A triangle that contains a point.
    pub fn walk_to(&mut self, mesh: &Mesh, coords: LatticePoint) -> u32 {
        self.latest = mesh.walk(self.start_near(mesh, coords), coords);
        self.latest
    }

    fn locate(&self, mesh: &Mesh, coords: LatticePoint) -> Location {
        mesh.locate_from(self.start_near(mesh, coords), coords)
    }

    /// Inserts a vertex, unless there is one at the point.
    pub fn insert_vertex(&mut self, mesh: &mut Mesh, coords: LatticePoint) {
        let location = self.locate(mesh, coords);
        if location.position == Position::AtVertex {
            return;
        }
        for triangle in mesh.covering(location).map(triangle_of) {
            self.cavity.push(triangle);
            for [a, b] in edges_of(triangle).map(|edge| mesh.ends(edge)) {
                if orient(a, b, coords) > 0 {
                    self.filling.push([a, b, coords]);
                }
            }
        }
        self.fill_cavity(mesh);
        mesh.hints.set(mesh.hints.bucket(coords), self.latest);
    }

    /// Removes the vertex at a point, if there is one and no wall ends there.
    pub fn remove_unused_vertex(&mut self, mesh: &mut Mesh, coords: LatticePoint) -> Option<()> {
        let location = self.locate(mesh, coords);
        if location.position != Position::AtVertex
            || mesh.around(location.edge).any(|edge| mesh.is_constrained(edge))
        {
            return Some(());
        }
        let rim = &mut self.chains[0];
        rim.clear();
        for edge in mesh.around(location.edge) {
            self.cavity.push(triangle_of(edge));
            rim.push(mesh.origin(next(edge)));
        }
        // Ear clipping. The hole is star-shaped, so a convex corner is an ear unless it covers the
        // old vertex.
        let mut first = 0;
        while rim.len() > 3 {
            let ear_at = |at: usize| [0, 1, 2].map(|step| rim[(at + step) % rim.len()]);
            first = (first..first + rim.len()).find(|&at| {
                let [a, b, c] = ear_at(at);
                orient(a, b, c) > 0 && orient(coords, a, c) >= 0
            })? % rim.len();
            self.filling.push(ear_at(first));
            rim.remove((first + 1) % rim.len());
        }
        self.filling.push([rim[0], rim[1], rim[2]]);
        self.fill_cavity(mesh);
        Some(())
    }

    /// Adds one outline to the constraint between two points, and inserts the edge if it is
    /// missing.
    pub fn insert_wall(&mut self, mesh: &mut Mesh, [from, to]: [LatticePoint; 2]) -> Option<()> {
        let mut found = self.find_edge(mesh, from, to);
        if found.is_none() {
            self.insert_vertex(mesh, from);
            self.insert_vertex(mesh, to);
            found = self.find_edge(mesh, from, to);
        }
        if found.is_none() {
            self.carve(mesh, from, to)?;
            self.rewrite_cavity(mesh);
            found = self.find_edge(mesh, from, to);
        }
        self.count_outline(mesh, found?, 1);
        Some(())
    }

    /// Removes one outline from the constraint between two points.
    pub fn remove_wall(&mut self, mesh: &mut Mesh, [from, to]: [LatticePoint; 2]) -> Option<()> {
        let edge = self.find_edge(mesh, from, to)?;
        self.unchecked.push(triangle_of(edge));
        self.count_outline(mesh, edge, -1);
        Some(())
    }

    fn count_outline(&mut self, mesh: &mut Mesh, edge: u32, change: i32) {
        let (triangle, index) = slot(edge);
        let count = &mut mesh.edit_data[triangle].outlines[index];
        *count = count.saturating_add_signed(change);
        self.touch(mesh, triangle_of(edge));
        self.touch(mesh, triangle_of(mesh.twin(edge)));
        self.latest = triangle_of(edge);
        self.restore_delaunay(mesh);
    }

    fn find_edge(&mut self, mesh: &Mesh, from: LatticePoint, to: LatticePoint) -> Option<u32> {
        let edges = edges_of(self.walk_to(mesh, from));
        let first = edges.into_iter().find(|&edge| mesh.origin(edge) == from)?;
        mesh.around(first).find(|&edge| mesh.origin(next(edge)) == to)
    }

    /// Makes a cavity of the triangles that a line between two vertices crosses, and a filling that
    /// has the line as an edge.
    fn carve(&mut self, mesh: &Mesh, from: LatticePoint, to: LatticePoint) -> Option<()> {
        let mut crossed = mesh.around(self.locate(mesh, from).edge).map(next).find(|&edge| {
            let [right, left] = mesh.ends(edge);
            orient(from, to, right) < 0 && orient(from, to, left) > 0
        })?;
        for (chain, end) in self.chains.iter_mut().zip(mesh.ends(crossed)) {
            chain.clear();
            chain.extend([from, end]);
        }
        self.cavity.push(triangle_of(crossed));
        loop {
            let entry = Some(mesh.twin(crossed)).filter(|_| !mesh.is_constrained(crossed))?;
            self.cavity.push(triangle_of(entry));
            let apex = mesh.origin(previous(entry));
            if apex == to {
                self.extend_chain(false, to);
                self.extend_chain(true, to);
                return Some(());
            }
            let is_left = orient(from, to, apex) > 0;
            self.extend_chain(is_left, apex);
            crossed = if is_left { next(entry) } else { previous(entry) };
        }
    }

    /// Adds a vertex to one side of the cavity, and cuts off the corners that this leaves convex.
    /// That is Graham's scan, which triangulates a polygon that is all visible from one of its
    /// edges.
    fn extend_chain(&mut self, is_left: bool, vertex: LatticePoint) {
        let chain = &mut self.chains[usize::from(is_left)];
        while let [.., before, last] = chain[..] {
            let ear = if is_left { [vertex, last, before] } else { [before, last, vertex] };
            if orient(ear[0], ear[1], ear[2]) <= 0 {
                break;
            }
            self.filling.push(ear);
            chain.pop();
        }
        chain.push(vertex);
    }

    fn fill_cavity(&mut self, mesh: &mut Mesh) {
        self.rewrite_cavity(mesh);
        self.restore_delaunay(mesh);
    }

    /// Replaces the triangles of `cavity` with those of `filling`, which cover the same area.
    fn rewrite_cavity(&mut self, mesh: &mut Mesh) {
        self.old_edges.clear();
        for &triangle in &self.cavity {
            self.old_edges.extend(edges_of(triangle).map(|edge| mesh.half_edge(edge)));
        }
        while self.cavity.len() < self.filling.len() {
            self.cavity.push(mesh.spare_triangles.pop().unwrap_or_else(|| {
                mesh.triangles.push(BLANK);
                mesh.edit_data.push(UNUSED);
                mesh.triangles.len() as u32 - 1
            }));
        }
        self.new_edges.clear();
        for index in 0..self.cavity.len() {
            let triangle = self.cavity[index];
            self.touch(mesh, triangle);
            mesh.edit_data[triangle as usize].live = index < self.filling.len();
            if let Some(&[a, b, c]) = self.filling.get(index) {
                self.new_edges.extend([[a, b], [b, c], [c, a]].into_iter().zip(edges_of(triangle)));
                self.unchecked.push(triangle);
            } else {
                mesh.spare_triangles.push(triangle);
            }
        }
        // A new half-edge on the rim inherits its twin from the old one. An inner one finds its
        // twin among the new.
        self.old_edges.sort_unstable_by_key(|old| key(old.ends));
        self.new_edges.sort_unstable_by_key(|new| key(new.0));
        for &(ends @ [from, to], edge) in &self.new_edges {
            let old = self.old_edges.binary_search_by_key(&key(ends), |old| key(old.ends));
            let mut half_edge =
                old.map_or(HalfEdge { ends, twin: NONE, outlines: 0 }, |at| self.old_edges[at]);
            if let Ok(at) = self.new_edges.binary_search_by_key(&key([to, from]), |new| key(new.0))
            {
                half_edge.twin = self.new_edges[at].1;
            }
            mesh.attach(edge, half_edge);
        }
        self.work += self.cavity.len() as u32;
        self.latest = self.cavity[0];
        self.cavity.clear();
        self.filling.clear();
    }

    fn restore_delaunay(&mut self, mesh: &mut Mesh) {
        while let Some(triangle) = self.unchecked.pop() {
            if let Some(edge) = edges_of(triangle).into_iter().find(|&edge| mesh.should_flip(edge))
            {
                self.flip(mesh, edge);
            }
        }
    }

    /// Replaces an edge with the other diagonal of its two triangles.
    fn flip(&mut self, mesh: &mut Mesh, edge: u32) {
        let twin = mesh.twin(edge);
        let halves = [(edge, twin), (twin, edge)].map(|(own, other)| {
            let rim = [mesh.half_edge(previous(own)), mesh.half_edge(next(other))];
            let ends = [rim[1].ends[1], rim[0].ends[0]];
            let diagonal = HalfEdge { ends, twin: edges_of(triangle_of(other))[2], outlines: 0 };
            (triangle_of(own), [rim[0], rim[1], diagonal])
        });
        for (triangle, sides) in halves {
            self.touch(mesh, triangle);
            self.unchecked.push(triangle);
            for (edge, half_edge) in edges_of(triangle).into_iter().zip(sides) {
                mesh.attach(edge, half_edge);
            }
        }
        self.work += 1;
    }
}

/// An edge's ends packed into one integer, which is faster to compare than four.
#[inline(always)]
fn key([[a, b], [c, d]]: [LatticePoint; 2]) -> u128 {
    [a, b, c, d].into_iter().fold(0, |key, x| key << 32 | u128::from(x.cast_unsigned()))
}
