//! Off-mesh links: ladders, jumps and teleporters, and where their ends lie on each layer.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Change, Data, Layer, NavMesh, PolygonId, Volume};
use crate::error::{check_coordinates, check_limit, check_number};
use crate::hash::{mix, mix_floats};
use crate::query::Spot;
use crate::xz::{Rect, Xz};
use crate::{AREAS, BakedTile, Bounds, Error, Link, LinkId, Point};

/// A link of a mesh.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct LinkInfo {
    /// Its ends as they were given, its cost and its direction.
    pub link: Link<Point>,
    /// Its area type, which filters price or exclude. Generated links have [`DROP`](crate::DROP) or
    /// [`JUMP`](crate::JUMP).
    pub area: u8,
    /// Whether paths may use it.
    pub enabled: bool,
    /// The agent size that it was generated for, or `None` for a link that was added for all sizes.
    pub agent: Option<u8>,
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct StoredLink {
    pub id: LinkId,
    pub info: LinkInfo,
    /// The tile that a generated link belongs to.
    tile: Option<[i32; 2]>,
}

impl LinkInfo {
    pub(super) fn validate(&self) -> Result<(), Error> {
        let Link { from, to, cost, .. } = self.link;
        check_coordinates("a link's coordinate", from.coords.as_slice())?;
        check_coordinates("a link's coordinate", to.coords.as_slice())?;
        check_number("a link's cost", cost, (0.0..=1e9).contains(&cost), "from 0 to 1e9")?;
        if usize::from(self.area) < AREAS { Ok(()) } else { Err(Error::Area(self.area)) }
    }
}

impl NavMesh {
    /// Adds an off-mesh link of any length, for every agent size. Its cost may be less than its length.
    ///
    /// Each end attaches to the nearest polygon within the agent's diameter plus its climb, and
    /// attaches again whenever the mesh changes there. While an end is inside an obstacle or has no
    /// polygon in reach, the link is not used; [`link_ends`](Self::link_ends) tells.
    ///
    /// ```
    /// # use ai_navmesh::*;
    /// let mut level = Geometry::new();
    /// level.add_box([0.0, -1.0, 0.0], [20.0, 0.0, 10.0], GROUND)?;
    /// level.add_box([10.0, 0.0, 0.0], [20.0, 4.0, 10.0], GROUND)?;
    /// let mut mesh = NavMesh::bake(&level, &Settings::default())?;
    /// let ladder = mesh.add_link(Link::two_way([9.5, 0.0, 5.0], [10.5, 4.0, 5.0], 8.0), GROUND)?;
    ///
    /// let mut search = Search::new();
    /// let outcome = search.find(&mesh, [2.0, 0.0, 2.0], [18.0, 4.0, 2.0], &Query::default());
    /// assert_eq!(outcome.found().unwrap().links, [Crossing { leg: 1, link: ladder }]);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Number`] for an end or cost that is not finite or a negative cost, and [`Error::Area`].
    #[doc(alias = "off_mesh_connection")]
    pub fn add_link(&mut self, link: Link<Point>, area: u8) -> Result<LinkId, Error> {
        let info = LinkInfo { link, area, enabled: true, agent: None };
        info.validate()?;
        self.0.check_link_ids(1)?;
        let data = Arc::make_mut(&mut self.0);
        let id = data.push_link(info, None);
        data.relink(id, info, true);
        Ok(id)
    }

    /// Switches a link on or off.
    ///
    /// # Errors
    /// [`Error::UnknownLink`].
    pub fn set_link_enabled(&mut self, id: LinkId, enabled: bool) -> Result<(), Error> {
        let index = self.link_index(id)?;
        let old = self.0.links[index].info;
        if old.enabled != enabled {
            let data = Arc::make_mut(&mut self.0);
            Arc::make_mut(&mut data.links)[index].info.enabled = enabled;
            data.relink(id, old, enabled);
        }
        Ok(())
    }

    /// Removes a link, whether it was added or generated.
    ///
    /// # Errors
    /// [`Error::UnknownLink`].
    pub fn remove_link(&mut self, id: LinkId) -> Result<(), Error> {
        let index = self.link_index(id)?;
        let data = Arc::make_mut(&mut self.0);
        let removed = Arc::make_mut(&mut data.links).remove(index);
        data.relink(id, removed.info, false);
        Ok(())
    }

    /// A link, unless it was removed.
    pub fn link(&self, id: LinkId) -> Option<LinkInfo> {
        self.link_index(id).ok().map(|index| self.0.links[index].info)
    }

    /// Every link, in the order of their ids.
    pub fn links(&self) -> impl Iterator<Item = (LinkId, LinkInfo)> {
        self.0.links.iter().map(|link| (link.id, link.info))
    }

    /// Where a link's `from` and `to` are attached for an agent size, or `None` unless both are.
    pub fn link_ends(&self, id: LinkId, agent: u8) -> Option<[Point; 2]> {
        let layer = self.layer(agent)?;
        let [from, to] = layer.links.ends[self.link_index(id).ok()?].1;
        Some([from?, to?].map(|end| layer.lift(end.polygon, end.at)))
    }

    fn link_index(&self, id: LinkId) -> Result<usize, Error> {
        self.0.links.binary_search_by_key(&id, |link| link.id).or(Err(Error::UnknownLink(id)))
    }
}

impl Data {
    pub(super) fn check_link_ids(&self, wanted: usize) -> Result<(), Error> {
        let count = (self.next_link as usize).saturating_add(wanted);
        check_limit("links in a mesh's lifetime", count, u32::MAX as usize - 1)
    }

    /// Drops the generated links of the `stale` tiles, and adds those of the `fresh` ones.
    pub(super) fn replace_generated_links(&mut self, stale: &[[i32; 2]], fresh: &[BakedTile]) {
        let is_stale = |link: &StoredLink| link.tile.is_some_and(|tile| stale.contains(&tile));
        if self.links.iter().any(is_stale) {
            Arc::make_mut(&mut self.links).retain(|link| !is_stale(link));
        }
        for tile in fresh {
            for (agent, surface) in (0..).zip(&tile.surfaces) {
                for jump in &surface.jumps {
                    let across = Xz::of(jump.from).distance(Xz::of(jump.to));
                    let link =
                        Link::one_way(jump.from, jump.to, across + (jump.to.y - jump.from.y).abs());
                    let info =
                        LinkInfo { link, area: jump.area, enabled: true, agent: Some(agent) };
                    self.push_link(info, Some(tile.coordinates));
                }
            }
        }
    }

    fn push_link(&mut self, info: LinkInfo, tile: Option<[i32; 2]>) -> LinkId {
        let id = LinkId::from_number(self.next_link);
        self.next_link += 1;
        Arc::make_mut(&mut self.links).push(StoredLink { id, info, tile });
        id
    }

    /// Brings the layers up to date after one link changed, and records the edit.
    fn relink(&mut self, id: LinkId, info: LinkInfo, opens: bool) {
        self.update_slots(&[]);
        let Link { from, to, cost, two_way } = info.link;
        let mut hash = mix(
            id.number().into(),
            u64::from(opens) << 9 | u64::from(two_way) << 8 | u64::from(info.area),
        );
        for [a, b] in [[from.x, to.x], [from.y, to.y], [from.z, to.z], [cost, 0.0]] {
            hash = mix_floats(hash, a, b);
        }
        let reach = self.layers.iter().map(Layer::link_reach).fold(0.0, f32::max);
        let ends = Bounds::new(from, to);
        let bounds =
            Bounds::prism(ends.rect().grown(reach), ends.min.y - reach, ends.max.y + reach);
        self.history.record(Change { bounds, opens }, hash);
    }
}

/// One direction of an enabled link whose ends are both attached.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Departure {
    pub from: Spot,
    pub to: Spot,
    pub id: LinkId,
    pub cost: f32,
    pub area: u8,
    pub is_two_way: bool,
}

/// The links as they lie on one layer.
#[derive(Debug, Default)]
pub(crate) struct Attachments {
    /// The ends of each link, in the order of the mesh's links.
    ends: Vec<(LinkId, [Option<Spot>; 2])>,
    /// Grouped by the polygon that they leave.
    pub departures: Vec<Departure>,
    /// For each polygon, by slot and index, the start of its departures. A slot with no departures
    /// has an empty list.
    starts: Vec<Vec<u32>>,
    /// For each area, the lowest ratio of a departure's cost to its length.
    pub lowest_rates: Vec<(u8, f32)>,
}

impl Layer {
    /// How far from the mesh a link's end may be. A ladder that is placed against a wall is a radius
    /// and a cell or two away.
    pub(super) fn link_reach(&self) -> f32 {
        let agent = &self.size.agent;
        2.0 * (agent.radius + self.size.cell_size) + agent.climb
    }
}

impl Attachments {
    /// Attaches `links` to a layer. Ends that are not near a `touched` tile stay where they were.
    pub(super) fn new(
        layer: &Layer,
        links: &[StoredLink],
        volumes: &[Volume],
        touched: &[[i32; 2]],
    ) -> Self {
        let reach = layer.link_reach();
        let dirty =
            touched.iter().fold(Rect::EMPTY, |rect, &tile| rect.union(layer.size.tile_rect(tile)));
        let dirty = dirty.grown(reach + layer.size.cell_size);
        let touched = FxHashSet::from_iter(touched);
        let is_dirty = |point: Point| {
            let rect = Rect::at(Xz::of(point));
            rect.overlaps(dirty)
                && layer
                    .size
                    .tiles_in(rect.grown(reach + layer.size.cell_size))
                    .iter()
                    .any(|tile| touched.contains(&tile))
        };

        let mut old = layer.links.ends.iter().peekable();
        let mut ends = Vec::with_capacity(links.len());
        let mut unsorted = Vec::with_capacity(layer.links.departures.len() + 2);
        for &StoredLink { id, info, .. } in links {
            while old.next_if(|(old_id, _)| *old_id < id).is_some() {}
            let known = old.next_if(|(old_id, _)| *old_id == id).map(|(_, ends)| ends);
            let attach = |end: usize, point: Point| match known {
                _ if info.agent.is_some_and(|agent| agent != layer.agent) => None,
                Some(known) if !is_dirty(point) => known[end],
                // The nearest ground could then be behind the obstacle, or behind a wall.
                _ if volumes.iter().any(|volume| volume.covers(point, &layer.size)) => None,
                _ => layer.nearest(point.into(), reach, &|_| true),
            };
            let attached = [attach(0, info.link.from), attach(1, info.link.to)];
            ends.push((id, attached));
            if let [Some(from), Some(to)] = attached
                && info.enabled
            {
                let forward = Departure {
                    from,
                    to,
                    id,
                    cost: info.link.cost,
                    area: info.area,
                    is_two_way: info.link.two_way,
                };
                unsorted.push(forward);
                unsorted.extend(forward.is_two_way.then_some(Departure {
                    from: to,
                    to: from,
                    ..forward
                }));
            }
        }
        Self::grouped(layer, ends, &unsorted)
    }

    /// Groups departures by polygon, with a counting sort.
    fn grouped(
        layer: &Layer,
        ends: Vec<(LinkId, [Option<Spot>; 2])>,
        unsorted: &[Departure],
    ) -> Self {
        let mut starts = vec![Vec::new(); if unsorted.is_empty() { 0 } else { layer.slots.len() }];
        let mut rates = [f32::INFINITY; AREAS];
        for link in unsorted {
            let PolygonId { slot, index } = link.from.polygon;
            let counts = &mut starts[slot as usize];
            counts.resize(layer.tile(slot).polygons.len() + 1, 0);
            counts[index as usize] += 1;
            let rate = &mut rates[usize::from(link.area)];
            *rate = rate.min(link.cost / link.from.at.distance(link.to.at));
        }
        let mut total = 0;
        for end in starts.iter_mut().flatten() {
            total += *end;
            *end = total;
        }
        let mut departures = unsorted.to_vec();
        for link in unsorted.iter().rev() {
            let start =
                &mut starts[link.from.polygon.slot as usize][link.from.polygon.index as usize];
            *start -= 1;
            departures[*start as usize] = *link;
        }
        let lowest_rates = (0..).zip(rates).filter(|(_, rate)| rate.is_finite()).collect();
        Self { ends, departures, starts, lowest_rates }
    }

    /// Whether any link leaves a tile.
    #[inline]
    pub fn any_leaves(&self, slot: u32) -> bool {
        self.starts.get(slot as usize).is_some_and(|starts| !starts.is_empty())
    }

    /// The indices of the departures from a polygon.
    #[inline]
    pub fn leaving(&self, polygon: PolygonId) -> std::ops::Range<u32> {
        let starts = self.starts.get(polygon.slot as usize);
        match starts.and_then(|starts| starts.get(polygon.index as usize..)) {
            Some(&[first, end, ..]) => first..end,
            _ => 0..0,
        }
    }
}
