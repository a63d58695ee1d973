//! Connecting a tile's polygons to each other and to those of the neighbouring tiles.
//!
//! Edges are split wherever the polygon beyond them changes. Every edge is then either a wall or a
//! portal to exactly one polygon, and no query has to know about tiles or T-junctions.

use std::sync::Arc;

use super::carve::Carved;
use super::dead_ends::{self, Numbers};
use super::matcher::Matcher;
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

    /// Both numbers in one word, which compares without a branch.
    #[inline]
    pub fn bits(self) -> u64 {
        u64::from(self.index) << 32 | u64::from(self.slot)
    }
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
#[derive(Clone, Debug)]
pub(crate) struct Tile {
    pub carved: Arc<Carved>,
    pub polygons: Vec<Polygon>,
    pub edges: Vec<Edge>,
    pub portals: Vec<Portal>,
    pub components: u32,
    /// The portals to the tiles towards +x and +z: the component here, and the polygon there.
    pub exits: Vec<(u32, PolygonId)>,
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
        let mut matcher = Matcher::new(slot, &carved, neighbours, size);
        let mut polygons = Vec::with_capacity(faces.list.len());
        let mut edges: Vec<Edge> = Vec::with_capacity(faces.corners.len() + 2 * faces.list.len());
        let mut portals = Vec::with_capacity(faces.corners.len());
        let mut exits = Vec::new();
        let mut sets = DisjointSets::new(faces.list.len());
        for (index, face) in (0..).zip(&faces.list) {
            let first = edges.len();
            for corner in face.first..face.end {
                matcher.add_edges(corner as usize, &mut edges);
            }
            edges.push(Edge { from: edges[first].from, neighbour: PolygonId::NONE });
            let first_portal = portals.len() as u32;
            for pair in edges[first..].windows(2).filter(|pair| !pair[0].is_wall()) {
                let neighbour = pair[0].neighbour;
                let mut beyond = faces;
                if neighbour.slot == slot {
                    sets.join(index, neighbour.index);
                } else if let Some((_, tile)) =
                    neighbours.iter().flatten().find(|(slot, _)| *slot == neighbour.slot)
                {
                    beyond = &tile.faces;
                    exits.extend(
                        (tile.coordinates > carved.coordinates).then_some((index, neighbour)),
                    );
                }
                let area = beyond.list[neighbour.index as usize].area;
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

    /// Follows a change in how a neighbouring tile numbers its polygons, given as sorted pairs of the old and
    /// the new index.
    pub fn renumber(&mut self, slot: u32, changes: &[(u32, u32)]) {
        let edges = self.edges.iter_mut().map(|edge| &mut edge.neighbour);
        let portals = self.portals.iter_mut().map(|portal| &mut portal.neighbour);
        let exits = self.exits.iter_mut().map(|(_, neighbour)| neighbour);
        edges.chain(portals).chain(exits).filter(|id| id.slot == slot).for_each(|id| {
            if let Ok(found) = changes.binary_search_by_key(&id.index, |&(old, _)| old) {
                id.index = changes[found].1;
            }
        });
    }
}
