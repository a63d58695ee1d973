//! A scene's off-mesh links, and reachability through them.

use std::sync::Arc;

use super::geometry::{Geometry, mix};
use super::lattice::to_f64;
use super::mesh::Location;
use super::{Point, Scene};
use crate::error::check_limit;
use crate::{Error, Link, LinkId};

/// The most links in one scene.
pub const MAX_LINKS: usize = 4096;
/// Each end of each link may be in a region of its own, or in two where obstacles touch.
const REGION_WORDS: usize = 4 * MAX_LINKS / 64;

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Entry {
    pub id: LinkId,
    pub link: Link<Point>,
    pub enabled: bool,
}

/// The links as they were given, sorted by id.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Links {
    entries: Vec<Entry>,
    next_id: u32,
}

/// One direction of a link that is enabled and has both ends in free space.
#[derive(Clone, Copy, Debug)]
pub(super) struct LinkEdge {
    pub id: LinkId,
    /// The entrance and the exit.
    pub points: [Point; 2],
    pub locations: [Location; 2],
    /// In lattice units.
    pub cost: f64,
}

/// The usable links, located in the mesh. They are computed again after every edit.
#[derive(Clone, Debug, Default)]
pub(super) struct LinkEdges {
    pub list: Vec<LinkEdge>,
    pub fingerprint: u64,
    /// The regions that a link edge leads from or to, sorted.
    regions: Vec<u32>,
    /// The entrance and exit region of each link edge that joins two regions, sorted.
    arcs: Vec<[u32; 2]>,
}

impl Links {
    /// Refuses a loaded list that no sequence of calls could have produced.
    #[cfg(feature = "serde")]
    pub fn check(&self) -> Result<(), Error> {
        check_limit("links", self.entries.len(), MAX_LINKS)?;
        let ids = self.entries.iter().map(|entry| entry.id.0);
        if !ids.chain([self.next_id]).is_sorted_by(|a, b| a < b) {
            return Err(Error::Save("the scene's links are out of order".into()));
        }
        for entry in &self.entries {
            check_link(entry.id, &entry.link)?;
        }
        Ok(())
    }

    fn position(&self, id: LinkId) -> Result<usize, Error> {
        self.entries.binary_search_by_key(&id, |entry| entry.id).map_err(|_| Error::UnknownLink(id))
    }
}

fn check_link(id: LinkId, link: &Link<Point>) -> Result<(), Error> {
    if !(link.cost >= 0.0 && link.cost.is_finite()) {
        let rule = "0 or more, and finite";
        return Err(Error::Number { name: "a link's cost", value: link.cost, rule });
    }
    if let Some(end) = [link.from, link.to].iter().find(|end| end.iter().any(|x| !x.is_finite())) {
        let cause = format!("has an end that is not finite: {end}");
        return Err(Error::Invalid { item: format!("link {}", id.0), cause });
    }
    Ok(())
}

impl LinkEdges {
    pub fn new(links: &Links, geometry: &Geometry) -> Self {
        let mut link_edges = Self::default();
        for entry in links.entries.iter().filter(|entry| entry.enabled) {
            link_edges.push(entry.id, entry.link, geometry);
        }
        link_edges
    }

    /// Adds an enabled link, unless an end is blocked. Links must be added in the order of their
    /// ids.
    fn push(&mut self, id: LinkId, link: Link<Point>, geometry: &Geometry) {
        let Some(from) = geometry.locate_snapped(link.from) else { return };
        let Some(to) = geometry.locate_snapped(link.to) else { return };
        let cost = f64::from(link.cost) * geometry.frame.scale;
        let forward = LinkEdge { id, points: [link.from, link.to], locations: [from, to], cost };
        let back = LinkEdge { points: [link.to, link.from], locations: [to, from], ..forward };
        for edge in [forward].into_iter().chain(link.two_way.then_some(back)) {
            let [[x1, y1], [x2, y2]] = edge.points.map(|point| to_f64(point).map(f64::to_bits));
            self.fingerprint =
                mix(&[self.fingerprint, id.0.into(), x1, y1, x2, y2, cost.to_bits()]);
            self.list.push(edge);
            for entrance in geometry.mesh.regions(edge.locations[0]) {
                for exit in
                    geometry.mesh.regions(edge.locations[1]).filter(|&exit| exit != entrance)
                {
                    insert_sorted(&mut self.arcs, [entrance, exit]);
                    insert_sorted(&mut self.regions, entrance);
                    insert_sorted(&mut self.regions, exit);
                }
            }
        }
    }

    /// Calls `with`, passing it a test of whether a region is reachable from a location, on foot or
    /// through links.
    #[inline]
    pub fn reachable<T>(
        &self,
        geometry: &Geometry,
        from: Location,
        with: impl FnOnce(&dyn Fn(u32) -> bool) -> T,
    ) -> T {
        let is_own = |region: u32| geometry.mesh.regions(from).any(|own| own == region);
        if self.arcs.is_empty() {
            return with(&is_own);
        }
        // A graph search with its reached and waiting sets as bits. They are on the stack, so
        // nothing is allocated unless link ends lie in an extreme number of regions.
        let words = self.regions.len().div_ceil(64);
        let mut small = [0; 2 * REGION_WORDS];
        let mut large = vec![0; if words > REGION_WORDS { 2 * words } else { 0 }];
        let bits = if large.is_empty() { &mut small[..2 * words] } else { &mut large[..] };
        let (reached, waiting) = bits.split_at_mut(words);
        let mut reach = |waiting: &mut [u64], index: usize| {
            let bit = 1 << (index % 64);
            waiting[index / 64] |= bit & !reached[index / 64];
            reached[index / 64] |= bit;
        };
        for index in geometry.mesh.regions(from).flat_map(|own| self.regions.binary_search(&own)) {
            reach(waiting, index);
        }
        while let Some(word) = waiting.iter().position(|&word| word != 0) {
            let index = 64 * word + waiting[word].trailing_zeros() as usize;
            waiting[word] &= waiting[word] - 1;
            let region = self.regions[index];
            let first = self.arcs.partition_point(|arc| arc[0] < region);
            for arc in self.arcs[first..].iter().take_while(|arc| arc[0] == region) {
                reach(waiting, self.regions.partition_point(|&other| other < arc[1]));
            }
        }
        with(&|region| {
            let is_reached = |index: usize| reached[index / 64] >> (index % 64) & 1 == 1;
            is_own(region) || self.regions.binary_search(&region).is_ok_and(is_reached)
        })
    }
}

/// Adds an item to a sorted list, unless it is there.
fn insert_sorted<T: Ord>(list: &mut Vec<T>, item: T) {
    if let Err(index) = list.binary_search(&item) {
        list.insert(index, item);
    }
}

impl Scene {
    /// Adds a link, enabled. Paths use it while both its ends are [free](Self::is_free), so an
    /// obstacle on either end blocks it, and so does a wall nearer than the scene's radius.
    ///
    /// ```
    /// use ai_pathing::Link;
    /// use ai_pathing::polygons::{Obstacle, Scene, Search};
    ///
    /// let yard = [[0.0, 0.0], [10.0, 0.0], [10.0, 10.0], [0.0, 10.0]];
    /// let river = Obstacle::rectangle([4.0, 0.0], [6.0, 10.0]);
    /// let mut scene = Scene::new(yard, [river], Default::default())?;
    /// let ferry = scene.add_link(Link::one_way([3.0, 5.0], [7.0, 5.0], 20.0))?;
    /// let mut search = Search::new();
    /// let path = scene.find_path([1.0, 5.0], [9.0, 5.0], &mut search).found().unwrap();
    /// assert_eq!((path.cost, path.links[0].leg, path.links[0].link), (24.0, 1, ferry));
    /// assert!(!scene.reaches([9.0, 5.0], [1.0, 5.0]));
    /// # Ok::<(), ai_pathing::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Invalid`] if an end is not finite. [`Error::Number`] if the cost is negative or not
    /// finite. [`Error::Limit`] if the scene already has [`MAX_LINKS`].
    pub fn add_link(&mut self, link: Link<Point>) -> Result<LinkId, Error> {
        let id = LinkId(self.links.next_id);
        check_limit("links", self.links.entries.len() + 1, MAX_LINKS)?;
        check_link(id, &link)?;
        let limit = Error::Limit { what: "link ids", limit: u32::MAX as usize };
        let next_id = id.0.checked_add(1).ok_or(limit)?;
        let links = Arc::make_mut(&mut self.links);
        links.next_id = next_id;
        links.entries.push(Entry { id, link, enabled: true });
        Arc::make_mut(&mut self.link_edges).push(id, link, &self.geometry);
        Ok(id)
    }

    /// Removes a link, and returns it.
    ///
    /// # Errors
    /// [`Error::UnknownLink`] if the scene has no such link.
    pub fn remove_link(&mut self, id: LinkId) -> Result<Link<Point>, Error> {
        let position = self.links.position(id)?;
        let entry = Arc::make_mut(&mut self.links).entries.remove(position);
        self.refresh_link_edges();
        Ok(entry.link)
    }

    /// Enables or disables a link.
    ///
    /// # Errors
    /// [`Error::UnknownLink`] if the scene has no such link.
    pub fn set_link_enabled(&mut self, id: LinkId, enabled: bool) -> Result<(), Error> {
        let position = self.links.position(id)?;
        if self.links.entries[position].enabled != enabled {
            Arc::make_mut(&mut self.links).entries[position].enabled = enabled;
            self.refresh_link_edges();
        }
        Ok(())
    }

    /// One link, if it is in the scene.
    pub fn link(&self, id: LinkId) -> Option<Link<Point>> {
        Some(self.links.entries[self.links.position(id).ok()?].link)
    }

    /// Whether the scene has this link, and it is enabled.
    pub fn is_link_enabled(&self, id: LinkId) -> bool {
        self.links.position(id).is_ok_and(|position| self.links.entries[position].enabled)
    }

    /// The links, oldest first, enabled or not.
    pub fn links(&self) -> impl Iterator<Item = (LinkId, Link<Point>)> + '_ {
        self.links.entries.iter().map(|entry| (entry.id, entry.link))
    }

    pub(super) fn refresh_link_edges(&mut self) {
        self.link_edges = Arc::new(LinkEdges::new(&self.links, &self.geometry));
    }
}
