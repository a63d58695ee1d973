//! The off-mesh links of a grid, sorted so that a binary search finds those at a cell.

use super::{Cell, Grid, mix};
use crate::error::check_limit;
use crate::{Error, Link, LinkId};

/// The most links that a grid can have.
pub const MAX_LINKS: usize = 4096;

/// One direction of an enabled link.
#[derive(Clone, Copy, Debug)]
pub(super) struct LinkEdge {
    pub from: Cell,
    pub to: Cell,
    pub cost: f64,
    pub link: LinkId,
}

impl LinkEdge {
    /// The path cost at the exit, given the cost at the entrance and the query's extra cost for the
    /// exit.
    #[inline]
    pub fn cost_after(&self, cost_so_far: f64, extra: f32) -> f64 {
        cost_so_far + (self.cost + f64::from(extra))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Entry {
    pub id: LinkId,
    pub link: Link<Cell>,
    pub enabled: bool,
}

impl Entry {
    fn edges(&self) -> impl Iterator<Item = LinkEdge> + use<> {
        let Link { from, to, cost, two_way } = self.link;
        let forward = LinkEdge { from, to, cost: cost.into(), link: self.id };
        let backward = LinkEdge { from: to, to: from, ..forward };
        std::iter::once(forward).chain(two_way.then_some(backward))
    }

    fn hash(&self) -> u64 {
        let Link { from, to, cost, two_way } = self.link;
        let parts = [from.x, from.y, to.x, to.y, cost.to_bits() as i32, two_way.into()];
        parts.into_iter().fold(self.id.0.into(), |hash, part| mix(hash, part as u64))
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Links {
    /// Sorted by id.
    pub entries: Vec<Entry>,
    pub next_id: u32,
    /// The same edges twice: sorted row by row on `from`, and on `to`. Ties are sorted by id.
    by_entrance: Vec<LinkEdge>,
    by_exit: Vec<LinkEdge>,
}

/// A key that sorts cells row by row.
#[inline]
fn row_order(cell: Cell) -> u64 {
    u64::from(cell.y as u32) << 32 | u64::from(cell.x as u32)
}

/// The edges whose `end` is `cell`, in a list that is sorted by that end.
#[inline]
fn edges_at(edges: &[LinkEdge], end: impl Fn(&LinkEdge) -> Cell, cell: Cell) -> &[LinkEdge] {
    let rest = &edges[edges.partition_point(|edge| row_order(end(edge)) < row_order(cell))..];
    &rest[..rest.iter().take_while(|edge| end(edge) == cell).count()]
}

/// Adds an edge to a list that is sorted by `end`, or removes it if it is there.
fn toggle_edge(edges: &mut Vec<LinkEdge>, end: impl Fn(&LinkEdge) -> Cell, edge: LinkEdge) {
    let key = |edge: &LinkEdge| (row_order(end(edge)), edge.link);
    match edges.binary_search_by_key(&key(&edge), key) {
        Ok(index) => _ = edges.remove(index),
        Err(index) => edges.insert(index, edge),
    }
}

impl Links {
    /// Whether no link is enabled.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.by_entrance.is_empty()
    }

    /// Every edge, sorted row by row on its entrance.
    pub fn edges(&self) -> &[LinkEdge] {
        &self.by_entrance
    }

    #[inline]
    pub fn leaving(&self, cell: Cell) -> &[LinkEdge] {
        edges_at(&self.by_entrance, |edge| edge.from, cell)
    }

    #[inline]
    pub fn entering(&self, cell: Cell) -> &[LinkEdge] {
        edges_at(&self.by_exit, |edge| edge.to, cell)
    }

    /// Whether an enabled link starts or ends at a cell.
    #[inline]
    pub fn has_end_at(&self, cell: Cell) -> bool {
        !self.is_empty() && self.leaving(cell).len() + self.entering(cell).len() > 0
    }

    /// The link by which a search went from one cell to another, given its `g` costs at the two. A
    /// node does not record how it was reached, but a link accounts for the difference exactly.
    #[inline]
    pub fn taken(
        &self,
        from: Cell,
        to: Cell,
        [before, after]: [f64; 2],
        mut extra: impl FnMut() -> f32,
    ) -> Option<&LinkEdge> {
        self.leaving(from)
            .iter()
            .find(|edge| edge.to == to && edge.cost_after(before, extra()) == after)
    }

    fn position(&self, id: LinkId) -> Result<usize, Error> {
        self.entries.binary_search_by_key(&id, |entry| entry.id).or(Err(Error::UnknownLink(id)))
    }

    fn holds(&self, entry: &Entry) -> bool {
        self.position(entry.id).is_ok_and(|index| self.entries[index] == *entry)
    }
}

impl Grid {
    /// Adds an enabled link between two cells. Searches, regions and flow fields use it while both
    /// its ends are open. A wide unit uses it if it fits at both ends.
    ///
    /// ```
    /// use ai_pathing::grid::Search;
    /// use ai_pathing::{Grid, Link};
    ///
    /// let mut grid = Grid::from_fn(9, 1, |x, _| x != 4)?;
    /// let jump = grid.add_link(Link::one_way([3, 0], [5, 0], 1.0))?;
    /// let mut search = Search::new();
    /// let path = grid.find_path([0, 0], [8, 0], &mut search).found().unwrap();
    /// assert_eq!((path.cost, path.links[0].link), (7.0, jump));
    /// assert!(grid.find_path([8, 0], [0, 0], &mut search).found().is_none());
    /// # Ok::<(), ai_pathing::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::OffMap`] if an end is outside the grid. [`Error::Invalid`] if both ends are the
    /// same cell. [`Error::Number`] if the cost is negative or not finite. [`Error::Limit`] if the
    /// grid already has [`MAX_LINKS`].
    pub fn add_link(&mut self, link: Link<Cell>) -> Result<LinkId, Error> {
        let id = LinkId(self.links.next_id);
        self.insert_link(Entry { id, link, enabled: true })?;
        Ok(id)
    }

    /// Removes a link, and returns it.
    ///
    /// # Errors
    /// [`Error::UnknownLink`] if the grid has no such link.
    pub fn remove_link(&mut self, id: LinkId) -> Result<Link<Cell>, Error> {
        self.set_link_enabled(id, false)?;
        let index = self.links.position(id)?;
        Ok(self.links.entries.remove(index).link)
    }

    /// Enables or disables a link. Like any edit to links, a change leaves the regions stale until
    /// [`refresh_regions`](Self::refresh_regions).
    ///
    /// # Errors
    /// [`Error::UnknownLink`] if the grid has no such link.
    pub fn set_link_enabled(&mut self, id: LinkId, enabled: bool) -> Result<(), Error> {
        let index = self.links.position(id)?;
        if std::mem::replace(&mut self.links.entries[index].enabled, enabled) != enabled {
            self.toggle_link(self.links.entries[index]);
        }
        Ok(())
    }

    /// The link with this id, whether it is enabled or not.
    pub fn link(&self, id: LinkId) -> Option<Link<Cell>> {
        Some(self.links.entries[self.links.position(id).ok()?].link)
    }

    /// Whether the grid has this link, and it is enabled.
    pub fn is_link_enabled(&self, id: LinkId) -> bool {
        self.links.position(id).is_ok_and(|index| self.links.entries[index].enabled)
    }

    /// Every link, enabled or not, in the order in which they were added.
    pub fn links(&self) -> impl Iterator<Item = (LinkId, Link<Cell>)> + '_ {
        self.links.entries.iter().map(|entry| (entry.id, entry.link))
    }

    /// The cheapest enabled link that leads from one cell to the other.
    pub fn link_between(
        &self,
        from: impl Into<[i32; 2]>,
        to: impl Into<[i32; 2]>,
    ) -> Option<LinkId> {
        let to = Cell::from(to.into());
        let edges = self.links.leaving(from.into().into()).iter().filter(|edge| edge.to == to);
        edges.min_by(|a, b| a.cost.total_cmp(&b.cost)).map(|edge| edge.link)
    }

    /// Validates a link and adds it. Its id must be higher than all earlier ones.
    pub(super) fn insert_link(&mut self, mut entry: Entry) -> Result<(), Error> {
        let Link { from, to, cost, .. } = entry.link;
        self.on_map(from.into())?;
        self.on_map(to.into())?;
        if !(0.0..=f32::MAX).contains(&cost) {
            let rule = "finite and not negative";
            return Err(Error::Number { name: "a link's cost", value: cost, rule });
        }
        if from == to {
            let item = format!("the link at ({}, {})", from.x, from.y);
            return Err(Error::Invalid { item, cause: "starts and ends in one cell".into() });
        }
        check_limit("links", self.links.entries.len() + 1, MAX_LINKS)?;
        let used_up = Error::Limit { what: "link ids", limit: u32::MAX as usize };
        self.links.next_id = entry.id.0.checked_add(1).ok_or(used_up)?;
        // The sign of a zero must not reach a hash or the order of a queue.
        entry.link.cost = cost.abs();
        self.links.entries.push(entry);
        if entry.enabled {
            self.toggle_link(entry);
        }
        Ok(())
    }

    /// Copies the links of another grid of the same size, and reports the ends of each enabled link
    /// that was added or removed.
    pub(super) fn copy_links(&mut self, other: &Self, mut changed: impl FnMut(Cell)) {
        let mut own = std::mem::take(&mut self.links.entries);
        for entry in own.iter().filter(|entry| entry.enabled && !other.links.holds(entry)) {
            self.toggle_link(*entry);
            changed(entry.link.from);
            changed(entry.link.to);
        }
        std::mem::swap(&mut self.links.entries, &mut own);
        for entry in &other.links.entries {
            if entry.enabled && !self.links.holds(entry) {
                self.toggle_link(*entry);
                changed(entry.link.from);
                changed(entry.link.to);
            }
        }
        self.links.entries.clone_from(&other.links.entries);
        self.links.next_id = other.links.next_id;
    }

    /// Adds a link to every structure that depends on the enabled links, or removes it again.
    fn toggle_link(&mut self, entry: Entry) {
        for edge in entry.edges() {
            toggle_edge(&mut self.links.by_entrance, |edge| edge.from, edge);
            toggle_edge(&mut self.links.by_exit, |edge| edge.to, edge);
        }
        let hash = entry.hash();
        self.content ^= hash;
        // The two ends differ in hash, or they would cancel out when they share a block.
        self.blocks.toggle(entry.link.from, hash);
        self.blocks.toggle(entry.link.to, mix(0, hash));
        self.regions.mark_links();
        for end in [entry.link.from, entry.link.to] {
            self.update_boundary(end);
        }
    }
}
