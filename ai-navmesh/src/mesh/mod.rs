//! The mesh in play: tiles, the volumes carved into them, and the links between them.
//!
//! A tile passes through three forms. [`BakedTile`] is what the bake made. `Carved` has the volumes
//! cut into it, and `Tile` is connected to its neighbours. An edit carves only the tiles that it
//! touches, always from their baked form, so the mesh depends on its volumes and not on their history.

mod carve;
mod connect;
mod dead_ends;
mod history;
mod islands;
mod layer;
mod links;
mod locator;
mod matcher;
#[cfg(feature = "serde")]
mod saved;
mod volumes;

use std::fmt;
use std::sync::Arc;

pub(crate) use self::connect::{Edge, PolygonId};
pub(crate) use self::dead_ends::Numbers;
use self::history::History;
pub use self::history::{Change, Revision};
pub(crate) use self::layer::Layer;
pub use self::links::LinkInfo;
use self::links::StoredLink;
use self::volumes::Volume;
pub use self::volumes::VolumeId;
use crate::hash::mix;
use crate::settings::Grid;
use crate::xz::Xz;
use crate::{Agent, BakedTile, Bounds, Error, Point, Settings, Wall};

/// A navigation mesh: the ground on which agents can stand, as connected convex polygons.
///
/// Make one with [`bake`](Self::bake) or [`import`](Self::import), and find paths on it with a
/// [`Search`](crate::Search). Queries take `&self`, so any number of threads can share a mesh. A clone
/// shares all its data, and an edit copies only what it changes, so a snapshot for rollback is cheap.
#[derive(Clone)]
pub struct NavMesh(Arc<Data>);

#[derive(Clone)]
struct Data {
    grid: Arc<Grid>,
    /// The tiles by slot. A tile keeps its slot until it is removed.
    slots: Vec<Option<BakedTile>>,
    /// One for each agent size.
    layers: Vec<Layer>,
    /// In the order of their ids, as are the links.
    volumes: Arc<Vec<Volume>>,
    next_volume: u32,
    links: Arc<Vec<StoredLink>>,
    next_link: u32,
    history: History,
}

/// One polygon of a mesh, for drawing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PolygonInfo {
    /// Its corners on the ground, counter-clockwise as `(x, z)` pairs. The ground between them may be
    /// uneven: [`NavMesh::height`] gives it.
    pub corners: Vec<Point>,
    /// Its area type.
    pub area: u8,
    /// Its tile.
    pub tile: [i32; 2],
    /// Polygons with the same number are connected by walking and by enabled two-way links. The
    /// numbers change with each edit.
    pub island: u32,
}

impl NavMesh {
    pub(crate) fn from_tiles(grid: Grid, tiles: Vec<BakedTile>) -> Result<Self, Error> {
        let mut mesh = Self(Arc::new(Data::new(grid)));
        mesh.replace_tiles(&[], tiles)?;
        Ok(mesh)
    }

    /// The settings that the mesh was made with.
    pub fn settings(&self) -> &Settings {
        &self.0.grid.settings
    }

    /// The width of a voxel, which is the default one unless the settings give it.
    pub fn cell_size(&self) -> f32 {
        self.0.grid.cell_size
    }

    /// The agent sizes, in the order of the settings.
    pub fn agents(&self) -> &[Agent] {
        &self.settings().agents
    }

    /// The index of the narrowest agent size whose radius is at least `radius`.
    pub fn agent_for(&self, radius: f32) -> Option<u8> {
        let wide_enough = (0..).zip(self.agents()).filter(|(_, agent)| agent.radius >= radius);
        wide_enough.min_by(|a, b| a.1.radius.total_cmp(&b.1.radius)).map(|(index, _)| index)
    }

    /// The box around the ground of every agent size.
    pub fn bounds(&self) -> Bounds {
        self.0.layers.iter().fold(Bounds::EMPTY, |bounds, layer| bounds.union(layer.bounds))
    }

    /// The coordinates of the tile above or below a point, whether or not the mesh has that tile.
    pub fn tile_at(&self, point: impl Into<[f32; 3]>) -> [i32; 2] {
        self.0.grid.sizes[0].tile_at(Xz::of(point))
    }

    /// The box that a tile covers, which is unbounded in height.
    pub fn tile_bounds(&self, tile: [i32; 2]) -> Bounds {
        if !self.0.grid.has_tile(tile) {
            return Bounds::EMPTY;
        }
        Bounds::prism(self.0.grid.sizes[0].tile_rect(tile), f32::MIN, f32::MAX)
    }

    /// The tiles that have any ground.
    pub fn tiles(&self) -> impl Iterator<Item = &BakedTile> {
        self.0.slots.iter().flatten()
    }

    /// Adds a tile, or replaces the one at its coordinates, and connects it to its neighbours. The
    /// mesh's volumes and links apply to it at once.
    ///
    /// ```
    /// use ai_navmesh::{Filter, GROUND, Geometry, NavMesh, Settings};
    ///
    /// // An empty level gives an empty mesh to stream into.
    /// let mut mesh = NavMesh::bake(&Geometry::new(), &Settings::default())?;
    /// let mut level = Geometry::new();
    /// level.add_box([0.0, -1.0, 0.0], [500.0, 0.0, 500.0], GROUND)?;
    ///
    /// let player = [210.0, 0.0, 330.0];
    /// let tile = mesh.bake_tile(mesh.tile_at(player), &level)?;
    /// mesh.insert_tile(tile)?;
    /// assert!(mesh.locate(player, &Filter::default()).is_some());
    /// mesh.remove_tile(mesh.tile_at(player));
    /// assert!(mesh.locate(player, &Filter::default()).is_none());
    /// # Ok::<(), ai_navmesh::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::ForeignTile`] if the tile was baked for a mesh with another grid or other agent sizes.
    pub fn insert_tile(&mut self, tile: BakedTile) -> Result<(), Error> {
        tile.check_fits(&self.0.grid)?;
        self.replace_tiles(&[tile.coordinates], vec![tile])
    }

    /// Removes a tile and returns it, if the mesh has it. Links that end in the tile are not used
    /// until it is back.
    pub fn remove_tile(&mut self, tile: [i32; 2]) -> Option<BakedTile> {
        let removed = self.0.slots[self.0.layers[0].slot_of(tile)? as usize].clone();
        self.replace_tiles(&[tile], Vec::new()).ok().and(removed)
    }

    /// The polygons of an agent size, for drawing. There are none for an unknown size.
    pub fn polygons(&self, agent: u8) -> impl Iterator<Item = PolygonInfo> {
        self.layer(agent).into_iter().flat_map(|layer| {
            layer.polygon_ids().map(move |id| PolygonInfo {
                corners: layer.ring(id)[1..].iter().map(|edge| layer.lift(id, edge.from)).collect(),
                area: layer.polygon(id).area,
                tile: layer.tile(id.slot).carved.coordinates,
                island: layer.island(id),
            })
        })
    }

    /// Every edge of an agent size's polygons that has no polygon beyond it.
    pub fn walls(&self, agent: u8) -> impl Iterator<Item = Wall> {
        self.layer(agent).into_iter().flat_map(|layer| {
            layer.polygon_ids().flat_map(move |id| {
                let walls = layer.ring(id).windows(2).filter(|pair| pair[0].is_wall());
                walls.map(move |pair| Wall {
                    from: layer.lift(id, pair[0].from),
                    to: layer.lift(id, pair[1].from),
                })
            })
        })
    }

    pub(crate) fn grid(&self) -> &Grid {
        &self.0.grid
    }

    #[inline]
    pub(crate) fn layer(&self, agent: u8) -> Option<&Layer> {
        self.0.layers.get(usize::from(agent))
    }

    /// Removes the tiles at `stale`, and then adds `fresh` ones, whose places must be vacant by then.
    pub(crate) fn replace_tiles(
        &mut self,
        stale: &[[i32; 2]],
        mut fresh: Vec<BakedTile>,
    ) -> Result<(), Error> {
        fresh.retain(|tile| !tile.is_empty());
        let surfaces = fresh.iter().flat_map(|tile| &tile.surfaces);
        self.0.check_link_ids(surfaces.map(|surface| surface.jumps.len()).sum())?;

        let data = Arc::make_mut(&mut self.0);
        let mut changed =
            Vec::from_iter(stale.iter().filter_map(|&tile| data.layers[0].slot_of(tile)));
        let mut bounds = Bounds::EMPTY;
        for &slot in &changed {
            data.slots[slot as usize] = None;
            bounds = bounds.union(data.slot_bounds(slot));
        }
        let opens = !fresh.is_empty();
        data.replace_generated_links(stale, &fresh);
        let mut vacant = 0;
        for tile in fresh {
            vacant += data.slots[vacant..].iter().take_while(|slot| slot.is_some()).count();
            if vacant == data.slots.len() {
                data.slots.push(None);
            }
            data.slots[vacant] = Some(tile);
            changed.push(vacant as u32);
        }
        changed.sort_unstable();
        changed.dedup();
        let fingerprint = data.update_slots(&changed);
        for &slot in &changed {
            bounds = bounds.union(data.slot_bounds(slot));
        }
        data.history.record(Change { bounds, opens }, fingerprint);
        Ok(())
    }
}

impl Data {
    fn new(grid: Grid) -> Self {
        Self {
            slots: Vec::new(),
            layers: (0..).zip(&grid.sizes).map(|(agent, &size)| Layer::new(agent, size)).collect(),
            volumes: Arc::default(),
            next_volume: 0,
            links: Arc::default(),
            next_link: 0,
            history: History::new(grid.fingerprint()),
            grid: Arc::new(grid),
        }
    }

    fn slot_bounds(&self, slot: u32) -> Bounds {
        self.layers
            .iter()
            .fold(Bounds::EMPTY, |bounds, layer| bounds.union(layer.tile(slot).carved.bounds))
    }

    /// Brings every layer up to date after the tiles or volumes of some slots changed, or after any
    /// link did. Returns a hash of those slots' polygons.
    fn update_slots(&mut self, changed: &[u32]) -> u64 {
        let mut fingerprint = 0;
        for layer in &mut self.layers {
            layer.update(changed, &self.slots, &self.volumes, &self.links);
            for &slot in changed {
                fingerprint = mix(
                    fingerprint,
                    u64::from(slot) << 32 | u64::from(layer.tile(slot).carved.stamp),
                );
            }
        }
        fingerprint
    }
}

impl fmt::Debug for NavMesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let polygons =
            Vec::from_iter(self.0.layers.iter().map(|layer| layer.polygon_ids().count()));
        f.debug_struct("NavMesh")
            .field("tiles", &self.tiles().count())
            .field("polygons", &polygons)
            .field("volumes", &self.0.volumes.len())
            .field("links", &self.0.links.len())
            .finish_non_exhaustive()
    }
}
