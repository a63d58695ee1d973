//! Stage 5: a region's outline becomes convex polygons.
//!
//! The outline gets a constrained Delaunay triangulation. Diagonals are then removed, longest first,
//! wherever the polygon that results is convex (Hertel and Mehlhorn, 1983).

use rustc_hash::FxHashMap;
use spade::handles::FixedVertexHandle;
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};

use super::contours::{Beyond, Contour};
use crate::convex::cyclic_pairs;

/// What is on the other side of a polygon's edge.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Across {
    Outline(Beyond),
    /// Another polygon of the region.
    Diagonal,
}

/// An edge of a polygon that winds counter-clockwise.
#[derive(Clone, Copy, Debug)]
struct HalfEdge {
    from: [i32; 2],
    across: Across,
    next: usize,
    previous: usize,
    /// Whether it is on a polygon that has not been reported yet.
    is_live: bool,
}

/// The polygons of a region, as a half-edge structure.
#[derive(Debug, Default)]
pub(super) struct Partition {
    edges: Vec<HalfEdge>,
    /// The two halves of each diagonal.
    diagonals: Vec<[usize; 2]>,
}

impl Partition {
    /// Triangulates the inside of a region's contours.
    pub fn triangulate(contours: &[Contour]) -> Self {
        let mut points: Vec<[i32; 2]> = Vec::new();
        let mut index_of = FxHashMap::default();
        let mut constraints = Vec::new();
        let mut beyonds = Vec::new();
        for contour in contours {
            let mut ring = Vec::new();
            for vertex in contour.iter().filter(|vertex| vertex.is_kept) {
                ring.push(*index_of.entry(vertex.at).or_insert_with(|| {
                    points.push(vertex.at);
                    points.len() - 1
                }));
                beyonds.push(vertex.beyond);
            }
            constraints.extend(cyclic_pairs(&ring).map(|(from, to)| [from, to]));
        }
        let vertices =
            points.iter().map(|&[x, z]| Point2::new(f64::from(x), f64::from(z))).collect();
        // Loading fails only for coordinates that are not finite, and the outlines do not cross.
        let loaded = ConstrainedDelaunayTriangulation::<_>::try_bulk_load_cdt(
            vertices,
            constraints.clone(),
            |_| (),
        );
        let Ok(triangulation) = loaded else { return Self::default() };

        let unused = HalfEdge {
            from: [0; 2],
            across: Across::Diagonal,
            next: 0,
            previous: 0,
            is_live: false,
        };
        let mut edges = vec![unused; triangulation.num_directed_edges()];
        let mut open = Vec::new();
        for (ends, beyond) in constraints.into_iter().zip(beyonds) {
            let [from, to] = ends.map(FixedVertexHandle::from_index);
            if let Some(edge) = triangulation.get_edge_from_neighbors(from, to) {
                edges[edge.index()].across = Across::Outline(beyond);
                open.push(edge);
            }
        }
        // The inside is what can be reached from the left of the outline without crossing it.
        let mut diagonals = Vec::new();
        while let Some(first) = open.pop() {
            if edges[first.index()].is_live || first.face().is_outer() {
                continue;
            }
            for edge in [first, first.next(), first.prev()] {
                let half = &mut edges[edge.index()];
                half.from = points[edge.from().index()];
                half.next = edge.next().index();
                half.previous = edge.prev().index();
                half.is_live = true;
                if half.across == Across::Diagonal && !edge.is_constraint_edge() {
                    if edges[edge.rev().index()].is_live {
                        diagonals.push([edge.index(), edge.rev().index()]);
                    } else {
                        open.push(edge.rev());
                    }
                }
            }
        }
        Self { edges, diagonals }
    }

    /// Merges the triangles into convex polygons.
    pub fn merge(&mut self) {
        let edges = &mut self.edges;
        let mut order = Vec::with_capacity(self.diagonals.len());
        for (index, &[a, b]) in self.diagonals.iter().enumerate() {
            let [x, z] = [0, 1].map(|axis| edges[a].from[axis] - edges[b].from[axis]);
            order.push(((x * x + z * z) as u64) << 32 | index as u64);
        }
        order.sort_unstable();
        for key in order.into_iter().rev() {
            let [a, b] = self.diagonals[key as u32 as usize];
            // Whether the corner at the start of `half` stays convex without the diagonal.
            let stays_convex = |half: usize, twin: usize| {
                let [px, pz] = edges[edges[half].previous].from;
                let [x, z] = edges[half].from;
                let [nx, nz] = edges[edges[edges[twin].next].next].from;
                let turn = (x - px) * (nz - z) - (z - pz) * (nx - x);
                turn > 0 || (turn == 0 && (x - px) * (nx - x) + (z - pz) * (nz - z) > 0)
            };
            if stays_convex(a, b) && stays_convex(b, a) {
                for (half, twin) in [(a, b), (b, a)] {
                    let before = edges[half].previous;
                    let after = edges[twin].next;
                    edges[before].next = after;
                    edges[after].previous = before;
                    edges[half].is_live = false;
                }
            }
        }
    }

    /// The polygons, each as its corners with what is across the edge that starts there.
    pub fn polygons(&self) -> Vec<Vec<([i32; 2], Across)>> {
        let mut is_left = Vec::from_iter(self.edges.iter().map(|edge| edge.is_live));
        let mut polygons = Vec::new();
        for first in 0..self.edges.len() {
            let mut ring = Vec::new();
            let mut index = first;
            while std::mem::take(&mut is_left[index]) {
                let edge = &self.edges[index];
                ring.push((edge.from, edge.across));
                index = edge.next;
            }
            if !ring.is_empty() {
                polygons.push(ring);
            }
        }
        polygons
    }
}
