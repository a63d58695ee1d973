//! Connecting a tile's polygons to each other and to those of the neighbouring tiles.
//!
//! Edges are split wherever the polygon beyond them changes. Every edge is then either a wall or a
//! portal to exactly one polygon, and no query has to know about tiles or T-junctions.

use std::sync::Arc;

use smallvec::SmallVec;

use super::carve::{Carved, FaceEdge};
use super::dead_ends::{self, Numbers};
use crate::convex::{BORDER_LINES, WALL, cyclic_pairs};
use crate::settings::Size;
use crate::solids::DisjointSets;
use crate::xz::Xz;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct PolygonId {
    pub slot: u32,
    pub index: u32,
}

impl PolygonId {
    pub const NONE: Self = Self { slot: u32::MAX, index: u32::MAX };
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    /// Where it starts. It ends where the next edge starts.
    pub from: Xz,
    pub neighbour: PolygonId,
}

impl Edge {
    #[inline]
    pub fn is_wall(&self) -> bool {
        self.neighbour.slot == u32::MAX
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Polygon {
    /// Its range of [`Tile::edges`], which winds counter-clockwise and repeats the first corner.
    pub first: u32,
    pub end: u32,
    /// Its range of [`Tile::portals`].
    pub first_portal: u32,
    pub end_portal: u32,
    /// Its connected component within the tile.
    pub component: u32,
    /// Its depth-first number, which tells the dead ends that it is in.
    pub number: u32,
    pub area: u8,
}

impl Polygon {
    #[inline]
    pub fn portals(&self) -> std::ops::Range<usize> {
        self.first_portal as usize..self.end_portal as usize
    }
}

/// An edge with a polygon beyond it, and all that a search needs to know about crossing it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Portal {
    /// Its ends, as seen when crossing it.
    pub left: Xz,
    pub right: Xz,
    pub neighbour: PolygonId,
    /// The polygons of the dead end behind it, or all numbers if there is none.
    pub leads_to: Numbers,
    /// The neighbour's area.
    pub area: u8,
}

/// A tile's polygons for one agent size, ready for queries. They are indexed like the carved faces.
#[derive(Debug)]
pub(crate) struct Tile {
    pub carved: Arc<Carved>,
    pub polygons: Vec<Polygon>,
    pub edges: Vec<Edge>,
    pub portals: Vec<Portal>,
    pub components: u32,
    /// The portals to the tiles towards +x and +z: the component here, and the polygon there.
    pub exits: Vec<(u32, PolygonId)>,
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
        let shared = along(other.from).min(along(edge.to)) - along(other.to).max(0.0);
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

impl Tile {
    /// `neighbours` has the slot and polygons of the tile on each side.
    pub fn new(
        slot: u32,
        carved: Arc<Carved>,
        neighbours: [Option<(u32, &Carved)>; 4],
        size: &Size,
    ) -> Self {
        let faces = &carved.faces;
        let tolerance = size.tolerance(size.tile_rect(carved.coordinates).min);
        // Ground across a border is either within a step or a whole storey away.
        let same_storey = 0.5 * (size.step + size.headroom);

        // The edges on each line, as linked lists.
        let mut first_on_line = vec![u32::MAX; faces.lines as usize];
        let mut face_edges: Vec<(FaceEdge, u32)> = Vec::with_capacity(faces.corners.len());
        for (index, face) in (0..).zip(&faces.list) {
            for (from, to) in cyclic_pairs(faces.ring(face)) {
                let mut next = u32::MAX;
                if from.line != WALL {
                    next = std::mem::replace(
                        &mut first_on_line[from.line as usize],
                        face_edges.len() as u32,
                    );
                }
                face_edges.push((FaceEdge { from: from.at, to: to.at, face: index }, next));
            }
        }

        let mut polygons = Vec::with_capacity(faces.list.len());
        let mut edges: Vec<Edge> = Vec::with_capacity(faces.corners.len() + 2 * faces.list.len());
        let mut portals = Vec::with_capacity(faces.corners.len());
        let mut exits = Vec::new();
        let mut sets = DisjointSets::new(faces.list.len());
        let mut overlaps: SmallVec<[Overlap; 8]> = SmallVec::new();
        for (index, face) in (0..).zip(&faces.list) {
            let first = edges.len();
            for corner in face.first as usize..face.end as usize {
                let edge = &face_edges[corner].0;
                let line = faces.corners[corner].line;
                let direction = (edge.to - edge.from).unit();
                overlaps.clear();
                if line >= BORDER_LINES {
                    let mut next = first_on_line.get(line as usize).copied().unwrap_or(u32::MAX);
                    while let Some((other, after)) = face_edges.get(next as usize) {
                        if other.face != index
                            && let Some(overlap) =
                                Overlap::of(edge, direction, other, slot, tolerance)
                        {
                            sets.join(index, other.face);
                            overlaps.push(overlap);
                        }
                        next = *after;
                    }
                } else if let Some((other_slot, other_tile)) = neighbours[line as usize] {
                    // Both tiles must agree on which overlaps are too short to count.
                    let tolerance =
                        tolerance.max(size.tolerance(size.tile_rect(other_tile.coordinates).min));
                    for other in &other_tile.borders[line as usize ^ 2] {
                        let Some(overlap) =
                            Overlap::of(edge, direction, other, other_slot, tolerance)
                        else {
                            continue;
                        };
                        let middle = overlap.from.lerp(overlap.to, 0.5);
                        if (carved.height(index, middle) - other_tile.height(other.face, middle))
                            .abs()
                            < same_storey
                        {
                            exits.extend((line >= 2).then_some((index, overlap.neighbour)));
                            overlaps.push(overlap);
                        }
                    }
                }
                split_edge(edge, direction, &mut overlaps, tolerance, &mut edges);
            }
            edges.push(Edge { from: edges[first].from, neighbour: PolygonId::NONE });
            let first_portal = portals.len() as u32;
            for pair in edges[first..].windows(2).filter(|pair| !pair[0].is_wall()) {
                let neighbour = pair[0].neighbour;
                let other_tile =
                    neighbours.iter().flatten().find(|(slot, _)| *slot == neighbour.slot);
                let area = other_tile.map_or(faces, |(_, tile)| &tile.faces).list
                    [neighbour.index as usize]
                    .area;
                portals.push(Portal {
                    left: pair[1].from,
                    right: pair[0].from,
                    neighbour,
                    leads_to: Numbers::ALL,
                    area,
                });
            }
            polygons.push(Polygon {
                first: first as u32,
                end: edges.len() as u32,
                first_portal,
                end_portal: portals.len() as u32,
                component: 0,
                number: Numbers::OUTSIDE,
                area: face.area,
            });
        }

        let mut components = 0;
        for index in 0..polygons.len() {
            let root = sets.find(index as u32) as usize;
            polygons[index].component =
                if root == index { components } else { polygons[root].component };
            components += u32::from(root == index);
        }
        for (component, _) in &mut exits {
            *component = polygons[*component as usize].component;
        }
        dead_ends::mark(slot, &mut polygons, &mut portals);
        Self { carved, polygons, edges, portals, components, exits }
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
