//! Finding the polygons beyond each edge of a tile.

use super::carve::{Carved, FaceEdge};
use super::connect::{Edge, PolygonId};
use crate::convex::{BORDER_LINES, WALL, cyclic_pairs};
use crate::settings::Size;
use crate::xz::{Xz, max, min};

/// Ends a list of edges.
const END: u32 = u32::MAX;

pub(super) struct Matcher<'a> {
    slot: u32,
    carved: &'a Carved,
    neighbours: [Option<(u32, &'a Carved)>; 4],
    size: &'a Size,
    tolerance: f32,
    /// The edge that starts at each corner, with the next edge on the same line.
    edges: Vec<(FaceEdge, u32)>,
    first_on_line: Vec<u32>,
    overlaps: Vec<Overlap>,
}

impl<'a> Matcher<'a> {
    pub fn new(
        slot: u32,
        carved: &'a Carved,
        neighbours: [Option<(u32, &'a Carved)>; 4],
        size: &'a Size,
    ) -> Self {
        let faces = &carved.faces;
        let mut first_on_line = vec![END; faces.lines as usize];
        let mut edges = Vec::with_capacity(faces.corners.len());
        for (index, face) in (0..).zip(&faces.list) {
            for (from, to) in cyclic_pairs(faces.ring(face)) {
                let first = first_on_line.get_mut(from.line as usize);
                let next = first.map_or(END, |first| std::mem::replace(first, edges.len() as u32));
                edges.push((FaceEdge { from: from.at, to: to.at, face: index }, next));
            }
        }
        let tolerance = tolerance_in(carved, size);
        Self {
            slot,
            carved,
            neighbours,
            size,
            tolerance,
            edges,
            first_on_line,
            overlaps: Vec::new(),
        }
    }

    /// Appends the edge that starts at a corner, split into portals and walls.
    #[inline]
    pub fn add_edges(&mut self, corner: usize, edges: &mut Vec<Edge>) {
        let edge = self.edges[corner].0;
        let line = self.carved.faces.corners[corner].line;
        if line == WALL {
            return edges.push(Edge { from: edge.from, neighbour: PolygonId::NONE });
        }
        let direction = (edge.to - edge.from).unit();
        self.overlaps.clear();
        if line < BORDER_LINES {
            self.match_across_border(&edge, direction, line as usize);
        } else {
            let mut next = self.first_on_line[line as usize];
            while let Some((other, after)) = self.edges.get(next as usize) {
                next = *after;
                if other.face == edge.face {
                    continue;
                }
                // The usual case: the neighbour shares the whole edge.
                if other.from == edge.to && other.to == edge.from {
                    let neighbour = PolygonId { slot: self.slot, index: other.face };
                    return edges.push(Edge { from: edge.from, neighbour });
                }
                if let Some(overlap) =
                    Overlap::of(&edge, direction, other, self.slot, self.tolerance)
                {
                    self.overlaps.push(overlap);
                }
            }
        }
        split_edge(&edge, direction, &mut self.overlaps, self.tolerance, edges);
    }

    fn match_across_border(&mut self, edge: &FaceEdge, direction: Xz, side: usize) {
        let Some((slot, tile)) = self.neighbours[side] else { return };
        // Both tiles must agree on which overlaps are too short to count.
        let tolerance = max(self.tolerance, tolerance_in(tile, self.size));
        for other in &tile.borders[(side + 2) % 4] {
            if let Some(overlap) = Overlap::of(edge, direction, other, slot, tolerance) {
                let middle = overlap.from.lerp(overlap.to, 0.5);
                let rise = self.carved.height(edge.face, middle) - tile.height(other.face, middle);
                if rise.abs() < self.size.same_storey() {
                    self.overlaps.push(overlap);
                }
            }
        }
    }
}

fn tolerance_in(tile: &Carved, size: &Size) -> f32 {
    size.tolerance(size.tile_rect(tile.coordinates).min)
}

/// The part of an edge that a neighbour shares, as distances along the edge and as points.
struct Overlap {
    start: f32,
    end: f32,
    from: Xz,
    to: Xz,
    neighbour: PolygonId,
}

impl Overlap {
    /// The overlap of two edges on one line. Neighbours run in opposite directions.
    #[inline]
    fn of(
        edge: &FaceEdge,
        direction: Xz,
        other: &FaceEdge,
        slot: u32,
        tolerance: f32,
    ) -> Option<Self> {
        let along = |point: Xz| (point - edge.from).dot(direction);
        let from = if along(other.to) > tolerance { other.to } else { edge.from };
        let to = if along(other.from) < along(edge.to) - tolerance { other.from } else { edge.to };
        let shared = min(along(other.from), along(edge.to)) - max(along(other.to), 0.0);
        let neighbour = PolygonId { slot, index: other.face };
        (shared > tolerance).then(|| Self {
            start: along(from),
            end: along(to),
            from,
            to,
            neighbour,
        })
    }
}

/// Appends an edge as portals where it has `overlaps`, and as walls in between.
fn split_edge(
    edge: &FaceEdge,
    direction: Xz,
    overlaps: &mut [Overlap],
    tolerance: f32,
    edges: &mut Vec<Edge>,
) {
    overlaps.sort_unstable_by_key(|overlap| (overlap.start.abs().to_bits(), overlap.neighbour));
    let first = edges.len();
    let mut at = edge.from;
    let mut covered = 0.0;
    for overlap in &*overlaps {
        if overlap.start > covered + tolerance {
            edges.push(Edge { from: at, neighbour: PolygonId::NONE });
            at = overlap.from;
        }
        if overlap.end > covered {
            edges.push(Edge { from: at, neighbour: overlap.neighbour });
            at = overlap.to;
            covered = overlap.end;
        }
    }
    if edges.len() == first || (edge.to - edge.from).dot(direction) > covered + tolerance {
        edges.push(Edge { from: at, neighbour: PolygonId::NONE });
    }
}
