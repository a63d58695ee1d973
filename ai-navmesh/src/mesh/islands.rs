//! Connected components of a layer, which answer an unreachable goal without a search.
//!
//! Each tile knows its own components, so after an edit only those, and not all polygons, are joined
//! again. Two-way links join islands. One-way links form a directed graph between them.

use smallvec::{SmallVec, smallvec};

use super::Layer;
use crate::solids::DisjointSets;

#[derive(Debug, Default)]
pub(crate) struct Islands {
    /// The island of each component of each tile. An island has the number of its first component.
    pub of_component: Vec<u32>,
    /// The one-way links between islands, sorted, with the source in the high half.
    arcs: Vec<u64>,
}

/// A set of islands, one bit each. It allocates only past 8,192 components.
#[derive(Clone, Debug, Default)]
pub(crate) struct IslandSet(SmallVec<[u64; 128]>);

impl IslandSet {
    #[inline]
    pub fn contains(&self, island: u32) -> bool {
        self.0[island as usize / 64] >> (island % 64) & 1 != 0
    }

    fn insert(&mut self, island: u32) {
        self.0[island as usize / 64] |= 1 << (island % 64);
    }
}

impl Islands {
    pub(super) fn new(layer: &Layer, components: u32) -> Self {
        let mut sets = DisjointSets::new(components as usize);
        for slot in &layer.slots {
            for &(component, neighbour) in &slot.tile.exits {
                sets.join(slot.first_component + component, layer.component(neighbour));
            }
        }
        let departures = &layer.links.departures;
        for link in departures.iter().filter(|link| link.is_two_way) {
            sets.join(layer.component(link.from.polygon), layer.component(link.to.polygon));
        }
        let of_component = Vec::from_iter((0..components).map(|component| sets.find(component)));
        let mut arcs = Vec::new();
        for link in departures {
            let [from, to] =
                [link.from, link.to].map(|end| of_component[layer.component(end.polygon) as usize]);
            if from != to {
                arcs.push(u64::from(from) << 32 | u64::from(to));
            }
        }
        arcs.sort_unstable();
        arcs.dedup();
        Self { of_component, arcs }
    }

    #[inline]
    pub fn connects(&self, from: u32, to: u32) -> bool {
        from == to || (!self.arcs.is_empty() && self.reachable_from(from).contains(to))
    }

    pub fn reachable_from(&self, start: u32) -> IslandSet {
        let mut reached = IslandSet(smallvec![0; self.of_component.len().div_ceil(64)]);
        reached.insert(start);
        let mut open: SmallVec<[u32; 256]> = smallvec![start];
        while let Some(island) = open.pop() {
            let first = self.arcs.partition_point(|&arc| arc >> 32 < u64::from(island));
            for &arc in self.arcs[first..].iter().take_while(|&&arc| arc >> 32 == u64::from(island))
            {
                if !reached.contains(arc as u32) {
                    reached.insert(arc as u32);
                    open.push(arc as u32);
                }
            }
        }
        reached
    }
}
