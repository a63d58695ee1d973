//! All the tiles of one agent size.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::carve::Carved;
use super::connect::{Edge, Polygon, PolygonId, Tile};
use super::islands::Islands;
use super::links::{Attachments, StoredLink};
use super::volumes::Volume;
use crate::convex::SIDES;
use crate::ground::Ground;
use crate::settings::Size;
use crate::xz::{Rect, Xz};
use crate::{BakedTile, Bounds, Point};

#[derive(Clone, Debug)]
pub(crate) struct Layer {
    pub agent: u8,
    pub size: Size,
    pub slots: Vec<Slot>,
    slot_of: Arc<FxHashMap<[i32; 2], u32>>,
    /// The tile of every vacant slot, which has no polygons.
    vacant: Arc<Tile>,
    pub bounds: Bounds,
    /// The number of portals in all tiles.
    pub portal_count: u32,
    pub links: Arc<Attachments>,
    pub islands: Arc<Islands>,
}

#[derive(Clone, Debug)]
pub(crate) struct Slot {
    pub tile: Arc<Tile>,
    /// The number of portals, and of components, in the slots before this one.
    pub first_portal: u32,
    pub first_component: u32,
}

impl Layer {
    pub fn new(agent: u8, size: Size) -> Self {
        let nothing = Carved::new([0, 0], Arc::default(), &size, &[]);
        Self {
            agent,
            size,
            slots: Vec::new(),
            slot_of: Arc::default(),
            vacant: Arc::new(Tile::new(0, Arc::new(nothing), [None; 4], &size)),
            bounds: Bounds::EMPTY,
            portal_count: 0,
            links: Arc::default(),
            islands: Arc::default(),
        }
    }

    #[inline]
    pub fn slot_of(&self, tile: [i32; 2]) -> Option<u32> {
        self.slot_of.get(&tile).copied()
    }

    /// The tile in a slot. It is empty if the slot is vacant or does not exist.
    #[inline]
    pub fn tile(&self, slot: u32) -> &Tile {
        self.slots.get(slot as usize).map_or(&self.vacant, |slot| &slot.tile)
    }

    #[inline]
    pub fn polygon(&self, id: PolygonId) -> &Polygon {
        &self.slots[id.slot as usize].tile.polygons[id.index as usize]
    }

    /// A polygon's edges, followed by its first corner again.
    #[inline]
    pub fn ring(&self, id: PolygonId) -> &[Edge] {
        let tile = &self.slots[id.slot as usize].tile;
        let polygon = &tile.polygons[id.index as usize];
        &tile.edges[polygon.first as usize..polygon.end as usize]
    }

    #[inline]
    pub fn ground(&self, id: PolygonId) -> &Ground {
        &self.slots[id.slot as usize].tile.carved.faces.list[id.index as usize].ground
    }

    #[inline]
    pub fn height(&self, id: PolygonId, point: Xz) -> f32 {
        self.slots[id.slot as usize].tile.carved.height(id.index, point)
    }

    /// The point on a polygon's ground.
    #[inline]
    pub fn lift(&self, id: PolygonId, point: Xz) -> Point {
        point.at_height(self.height(id, point))
    }

    /// The number, over the whole layer, of a polygon's component within its tile.
    #[inline]
    pub fn component(&self, id: PolygonId) -> u32 {
        self.slots[id.slot as usize].first_component + self.polygon(id).component
    }

    #[inline]
    pub fn island(&self, id: PolygonId) -> u32 {
        self.islands.of_component[self.component(id) as usize]
    }

    pub fn polygon_ids(&self) -> impl Iterator<Item = PolygonId> {
        (0..).zip(&self.slots).flat_map(|(slot, Slot { tile, .. })| {
            (0..tile.polygons.len() as u32).map(move |index| PolygonId { slot, index })
        })
    }

    /// Visits the slots of the tiles that a rectangle touches.
    pub fn for_slots_in(&self, rect: Rect, visit: &mut dyn FnMut(u32)) {
        let range = self.size.tiles_in(rect.grown(self.size.cell_size));
        if range.count() <= self.slots.len() as u64 {
            range.iter().filter_map(|tile| self.slot_of(tile)).for_each(visit);
            return;
        }
        for (slot, Slot { tile, .. }) in (0..).zip(&self.slots) {
            if !self.is_vacant(tile) && range.contains(tile.carved.coordinates) {
                visit(slot);
            }
        }
    }

    fn is_vacant(&self, tile: &Arc<Tile>) -> bool {
        Arc::ptr_eq(tile, &self.vacant)
    }

    /// Rebuilds the `changed` slots, which are sorted, from `tiles` and `volumes`, and brings the links up to date.
    pub(super) fn update(
        &mut self,
        changed: &[u32],
        tiles: &[Option<BakedTile>],
        volumes: &[Volume],
        links: &Arc<Vec<StoredLink>>,
    ) {
        self.slots.resize(
            tiles.len(),
            Slot { tile: self.vacant.clone(), first_portal: 0, first_component: 0 },
        );
        let touched = self.update_index(changed, tiles);

        let beside = |[x, z]: [i32; 2]| SIDES.map(|[dx, dz]| [x + dx, z + dz]);
        // A tile's edges name the polygons of its neighbours, so a change to a border affects both sides.
        let mut stale = Vec::new();
        let mut carved = FxHashMap::default();
        for &slot in changed {
            let old = std::mem::replace(&mut self.slots[slot as usize].tile, self.vacant.clone());
            let new = tiles[slot as usize].as_ref().map(|tile| {
                let surface = tile.surfaces[usize::from(self.agent)].clone();
                Arc::new(Carved::new(tile.coordinates, surface, &self.size, volumes))
            });
            if !self.is_vacant(&old)
                && new.as_ref().is_none_or(|new| new.coordinates != old.carved.coordinates)
            {
                stale.extend(
                    beside(old.carved.coordinates)
                        .into_iter()
                        .filter_map(|tile| self.slot_of(tile)),
                );
            }
            let Some(new) = new else { continue };
            for (side, tile) in beside(new.coordinates).into_iter().enumerate() {
                let Some(neighbour) =
                    self.slot_of(tile).filter(|slot| changed.binary_search(slot).is_err())
                else {
                    continue;
                };
                match new
                    .renumbering(&old.carved, side)
                    .filter(|_| new.coordinates == old.carved.coordinates)
                {
                    Some(changes) if changes.is_empty() => {}
                    Some(changes) => Arc::make_mut(&mut self.slots[neighbour as usize].tile)
                        .renumber(slot, &changes),
                    None => stale.push(neighbour),
                }
            }
            stale.push(slot);
            carved.insert(slot, new);
        }
        stale.sort_unstable();
        stale.dedup();
        for slot in stale {
            let carved_in = |slot: u32| carved.get(&slot).unwrap_or(&self.tile(slot).carved);
            let own = carved_in(slot).clone();
            let neighbours = beside(own.coordinates)
                .map(|tile| self.slot_of(tile).map(|slot| (slot, &**carved_in(slot))));
            self.slots[slot as usize].tile = Arc::new(Tile::new(slot, own, neighbours, &self.size));
        }

        let mut components = 0;
        self.portal_count = 0;
        self.bounds = Bounds::EMPTY;
        for slot in &mut self.slots {
            slot.first_portal = self.portal_count;
            slot.first_component = components;
            self.portal_count += slot.tile.portals.len() as u32;
            components += slot.tile.components;
            self.bounds = self.bounds.union(slot.tile.carved.bounds);
        }
        self.links = Arc::new(Attachments::new(self, links, volumes, &touched));
        self.islands = Arc::new(Islands::new(self, components));
    }

    /// Updates the map from coordinates to slots. Returns the coordinates that the changed slots had
    /// before and have now.
    fn update_index(&mut self, changed: &[u32], tiles: &[Option<BakedTile>]) -> Vec<[i32; 2]> {
        let mut touched = Vec::new();
        let mut added = Vec::new();
        for &slot in changed {
            let old = &self.slots[slot as usize].tile;
            let old = (!self.is_vacant(old)).then_some(old.carved.coordinates);
            let new = tiles[slot as usize].as_ref().map(BakedTile::coordinates);
            touched.extend(new);
            if old != new {
                touched.extend(old);
                added.extend(new.map(|tile| (tile, slot)));
                if let Some(tile) = old {
                    Arc::make_mut(&mut self.slot_of).remove(&tile);
                }
            }
        }
        if !added.is_empty() {
            Arc::make_mut(&mut self.slot_of).extend(added);
        }
        touched
    }
}
