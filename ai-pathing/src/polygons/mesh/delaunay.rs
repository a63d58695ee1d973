//! Adding and removing vertices and walls, with Lawson's edge flips to restore the Delaunay property.

use super::locate::Position;
use super::{BLANK, Mesh, NONE, Place, UNUSED, edges_of, next, previous, slot, triangle_of};
use crate::polygons::exact::{Spot, in_circle, side};

/// In a changed triangle, a corner that has not been worked out yet.
pub(super) const PENDING: u32 = NONE - 1;

/// A half-edge, apart from its triangle.
#[derive(Clone, Copy, Debug)]
struct Loose {
    ends: [Spot; 2],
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
    /// A live triangle near the last change.
    latest: u32,
    /// Triangles whose edges may not be Delaunay.
    unchecked: Vec<u32>,
    /// The triangles to be replaced, and those to replace them.
    cavity: Vec<u32>,
    filling: Vec<[Spot; 3]>,
    old_edges: Vec<Loose>,
    new_edges: Vec<([Spot; 2], u32)>,
    chains: [Vec<Spot>; 2],
}

impl Mesh {
    pub(super) fn outlines(&self, edge: u32) -> u32 {
        let (triangle, index) = slot(edge);
        self.books[triangle].outlines[index]
    }

    /// Whether an outline runs along an edge, or it is on the hull.
    pub(super) fn is_constrained(&self, edge: u32) -> bool {
        let twin = self.twin(edge);
        twin == NONE || self.outlines(edge) > 0 || self.outlines(twin) > 0
    }

    fn loose(&self, edge: u32) -> Loose {
        Loose { ends: self.ends(edge), twin: self.twin(edge), outlines: self.outlines(edge) }
    }

    /// Writes a half-edge, and points its twin back at it.
    fn attach(&mut self, edge: u32, loose: Loose) {
        let (triangle, index) = slot(edge);
        self.triangles[triangle].spots[index] = loose.ends[0];
        self.triangles[triangle].twins[index] = loose.twin;
        self.books[triangle].outlines[index] = loose.outlines;
        if loose.twin != NONE {
            let (triangle, index) = slot(loose.twin);
            self.triangles[triangle].twins[index] = edge;
        }
    }

    fn should_flip(&self, edge: u32) -> bool {
        if self.is_constrained(edge) {
            return false;
        }
        let [a, b] = self.ends(edge);
        let c = self.spot(previous(edge));
        let d = self.spot(previous(self.twin(edge)));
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

    /// Notes that a triangle changes, and gives up its corners and its region.
    pub fn touch(&mut self, mesh: &mut Mesh, triangle: u32) {
        if std::mem::replace(&mut mesh.books[triangle as usize].dirty, true) {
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

    /// A live triangle to walk to a spot from. Hints can name dead ones during an edit.
    fn start_near(&self, mesh: &Mesh, spot: Spot) -> u32 {
        let hint = mesh.hints.get(mesh.hints.bucket(spot));
        if hint == 0 || !mesh.books[hint as usize].live {
            // Slot 0 is also what a new grid holds, and says nothing about where the spot is.
            return self.latest;
        }
        hint
    }

    /// A triangle that covers a spot.
    pub fn walk_to(&mut self, mesh: &Mesh, spot: Spot) -> u32 {
        self.latest = mesh.walk(self.start_near(mesh, spot), spot);
        self.latest
    }

    fn locate(&self, mesh: &Mesh, spot: Spot) -> Place {
        mesh.locate_from(self.start_near(mesh, spot), spot)
    }

    /// Makes a spot a vertex, unless it is one.
    pub fn insert_vertex(&mut self, mesh: &mut Mesh, spot: Spot) {
        let place = self.locate(mesh, spot);
        if place.position == Position::AtVertex {
            return;
        }
        for triangle in mesh.covering(place).map(triangle_of) {
            self.cavity.push(triangle);
            for [a, b] in edges_of(triangle).map(|edge| mesh.ends(edge)) {
                if side(a, b, spot) > 0 {
                    self.filling.push([a, b, spot]);
                }
            }
        }
        self.fill_cavity(mesh);
        mesh.hints.set(mesh.hints.bucket(spot), self.latest);
    }

    /// Removes the vertex at a spot, if there is one and no wall ends there.
    pub fn remove_unused_vertex(&mut self, mesh: &mut Mesh, spot: Spot) -> Option<()> {
        let place = self.locate(mesh, spot);
        if place.position != Position::AtVertex
            || mesh.around(place.edge).any(|edge| mesh.is_constrained(edge))
        {
            return Some(());
        }
        let rim = &mut self.chains[0];
        rim.clear();
        for edge in mesh.around(place.edge) {
            self.cavity.push(triangle_of(edge));
            rim.push(mesh.spot(next(edge)));
        }
        // The hole is star-shaped, so a convex corner is an ear unless it covers the old vertex.
        let mut first = 0;
        while rim.len() > 3 {
            let ear_at = |at: usize| [0, 1, 2].map(|step| rim[(at + step) % rim.len()]);
            first = (first..first + rim.len()).find(|&at| {
                let [a, b, c] = ear_at(at);
                side(a, b, c) > 0 && side(spot, a, c) >= 0
            })? % rim.len();
            self.filling.push(ear_at(first));
            rim.remove((first + 1) % rim.len());
        }
        self.filling.push([rim[0], rim[1], rim[2]]);
        self.fill_cavity(mesh);
        Some(())
    }

    /// Lays one more outline along the line between two spots.
    pub fn insert_wall(&mut self, mesh: &mut Mesh, [from, to]: [Spot; 2]) -> Option<()> {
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

    /// Takes one outline off the edge between two spots.
    pub fn remove_wall(&mut self, mesh: &mut Mesh, [from, to]: [Spot; 2]) -> Option<()> {
        let edge = self.find_edge(mesh, from, to)?;
        self.unchecked.push(triangle_of(edge));
        self.count_outline(mesh, edge, -1);
        Some(())
    }

    fn count_outline(&mut self, mesh: &mut Mesh, edge: u32, change: i32) {
        let (triangle, index) = slot(edge);
        let count = &mut mesh.books[triangle].outlines[index];
        *count = count.saturating_add_signed(change);
        self.touch(mesh, triangle_of(edge));
        self.touch(mesh, triangle_of(mesh.twin(edge)));
        self.latest = triangle_of(edge);
        self.restore_delaunay(mesh);
    }

    fn find_edge(&mut self, mesh: &Mesh, from: Spot, to: Spot) -> Option<u32> {
        let edges = edges_of(self.walk_to(mesh, from));
        let first = edges.into_iter().find(|&edge| mesh.spot(edge) == from)?;
        mesh.around(first).find(|&edge| mesh.spot(next(edge)) == to)
    }

    /// Makes a cavity of the triangles that a line between two vertices crosses, and a filling that
    /// has the line as an edge.
    fn carve(&mut self, mesh: &Mesh, from: Spot, to: Spot) -> Option<()> {
        let mut crossed = mesh.around(self.locate(mesh, from).edge).map(next).find(|&edge| {
            let [right, left] = mesh.ends(edge);
            side(from, to, right) < 0 && side(from, to, left) > 0
        })?;
        for (chain, end) in self.chains.iter_mut().zip(mesh.ends(crossed)) {
            chain.clear();
            chain.extend([from, end]);
        }
        self.cavity.push(triangle_of(crossed));
        loop {
            let entry = Some(mesh.twin(crossed)).filter(|_| !mesh.is_constrained(crossed))?;
            self.cavity.push(triangle_of(entry));
            let apex = mesh.spot(previous(entry));
            if apex == to {
                self.extend_chain(false, to);
                self.extend_chain(true, to);
                return Some(());
            }
            let is_left = side(from, to, apex) > 0;
            self.extend_chain(is_left, apex);
            crossed = if is_left { next(entry) } else { previous(entry) };
        }
    }

    /// Adds a vertex to one side of the cavity, and cuts off the corners that this leaves convex. That
    /// is Graham's scan, which triangulates a polygon that is all visible from one of its edges.
    fn extend_chain(&mut self, is_left: bool, vertex: Spot) {
        let chain = &mut self.chains[usize::from(is_left)];
        while let [.., before, last] = chain[..] {
            let ear = if is_left { [vertex, last, before] } else { [before, last, vertex] };
            if side(ear[0], ear[1], ear[2]) <= 0 {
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

    /// Replaces the triangles of `cavity` with those of `filling`, which cover the same ground.
    fn rewrite_cavity(&mut self, mesh: &mut Mesh) {
        self.old_edges.clear();
        for &triangle in &self.cavity {
            self.old_edges.extend(edges_of(triangle).map(|edge| mesh.loose(edge)));
        }
        while self.cavity.len() < self.filling.len() {
            self.cavity.push(mesh.spare_triangles.pop().unwrap_or_else(|| {
                mesh.triangles.push(BLANK);
                mesh.books.push(UNUSED);
                mesh.triangles.len() as u32 - 1
            }));
        }
        self.new_edges.clear();
        for index in 0..self.cavity.len() {
            let triangle = self.cavity[index];
            self.touch(mesh, triangle);
            mesh.books[triangle as usize].live = index < self.filling.len();
            if let Some(&[a, b, c]) = self.filling.get(index) {
                self.new_edges.extend([[a, b], [b, c], [c, a]].into_iter().zip(edges_of(triangle)));
                self.unchecked.push(triangle);
            } else {
                mesh.spare_triangles.push(triangle);
            }
        }
        self.old_edges.sort_unstable_by_key(|old| key(old.ends));
        self.new_edges.sort_unstable_by_key(|new| key(new.0));
        for &(ends @ [from, to], edge) in &self.new_edges {
            let old = self.old_edges.binary_search_by_key(&key(ends), |old| key(old.ends));
            let mut loose =
                old.map_or(Loose { ends, twin: NONE, outlines: 0 }, |at| self.old_edges[at]);
            if let Ok(at) = self.new_edges.binary_search_by_key(&key([to, from]), |new| key(new.0))
            {
                loose.twin = self.new_edges[at].1;
            }
            mesh.attach(edge, loose);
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
            let rim = [mesh.loose(previous(own)), mesh.loose(next(other))];
            let ends = [rim[1].ends[1], rim[0].ends[0]];
            let diagonal = Loose { ends, twin: edges_of(triangle_of(other))[2], outlines: 0 };
            (triangle_of(own), [rim[0], rim[1], diagonal])
        });
        for (triangle, sides) in halves {
            self.touch(mesh, triangle);
            self.unchecked.push(triangle);
            for (edge, loose) in edges_of(triangle).into_iter().zip(sides) {
                mesh.attach(edge, loose);
            }
        }
        self.work += 1;
    }
}

/// An edge's ends as one number, which is quicker to compare than four.
#[inline(always)]
fn key([[a, b], [c, d]]: [Spot; 2]) -> u128 {
    [a, b, c, d].into_iter().fold(0, |key, x| key << 32 | u128::from(x.cast_unsigned()))
}
