//! Changing the map, and finding the routes that a change affects.

use std::sync::Arc;

use ai_pathing::follow::{Ground, LOOK_AHEAD};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::error::at_most;
use crate::map::{Bounds, LinkEntry, MAX_LINKS, Terrain, World};
use crate::walker::{Need, Walker};
use crate::{
    Area, AreaId, Cell, Error, Link, LinkId, Navigation, Obstacle, ObstacleId, Point, Profile,
    ProfileId, Tile,
};

const MAX_PROFILES: usize = 256;
/// Something that has opened is worth a new search if it could save this share of a route.
const SAVING: f32 = 0.1;

/// An edit that the agents have yet to hear of.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Change {
    /// Something in this box now blocks the way, or costs more.
    Worse(Bounds),
    /// Something in this box has opened, or costs less.
    Better(Bounds),
    LinkClosed(LinkId),
    LinkOpened,
}

impl Navigation {
    /// Puts up a building or shuts a door, for paths and for avoidance. Agents inside it are put
    /// outside by the next step. On a grid, paths keep out of every cell that it overlaps.
    ///
    /// # Errors
    /// If a polygon has no area or crosses itself, or a number is out of range.
    pub fn add_obstacle(&mut self, shape: Obstacle) -> Result<ObstacleId, Error> {
        World::validate_shape(&shape)?;
        let bounds = Bounds::of(&shape);
        let id = self.map_mut().push_obstacle(shape)?;
        self.state.has_new_walls = true;
        if let Err(error) = self.edited(Change::Worse(bounds)) {
            self.remove_obstacle(id)?;
            return Err(error);
        }
        Ok(id)
    }

    /// Takes an obstacle away, and returns its shape.
    ///
    /// # Errors
    /// [`Error::Unknown`] if there is no such obstacle.
    pub fn remove_obstacle(&mut self, id: ObstacleId) -> Result<Obstacle, Error> {
        let place = self.map.features.obstacles.binary_search_by_key(&id, |entry| entry.id);
        let place = place.map_err(|_| Error::Unknown { what: "obstacle", number: id.0 })?;
        let map = self.map_mut();
        let entry = map.features.obstacles.remove(place);
        map.walls.remove(entry.wall);
        self.state.has_new_walls = true;
        self.edited(Change::Better(Bounds::of(&entry.shape)))?;
        Ok(Arc::unwrap_or_clone(entry.shape))
    }

    /// The obstacles, oldest first. Those of a map of polygons come first, in their order.
    pub fn obstacles(&self) -> impl Iterator<Item = (ObstacleId, &Obstacle)> {
        self.map.features.obstacles.iter().map(|entry| (entry.id, &*entry.shape))
    }

    /// Makes some cells of a grid solid or open, for paths and for avoidance.
    ///
    /// # Errors
    /// [`Error::NotAGrid`], or if a cell is off the map.
    pub fn set_tiles<C: Into<[i32; 2]>>(
        &mut self,
        cells: impl IntoIterator<Item = C, IntoIter: Clone>,
        tile: Tile,
    ) -> Result<(), Error> {
        let is_open = tile == Tile::Open;
        self.edit_cells(cells, |map, cell| {
            let Terrain::Grid(grid) = &mut map.terrain else { return Err(Error::NotAGrid) };
            if grid.is_open(cell) == is_open {
                return Ok(None);
            }
            Arc::make_mut(grid).set_open(cell, is_open)?;
            map.walls.tiles_mut().ok_or(Error::NotAGrid)?.set(cell, tile)?;
            Ok(Some(is_open))
        })?;
        self.state.has_new_walls = true;
        Ok(())
    }

    /// Sets what some cells of a grid cost to cross, from 0.001 to 1e6. Plain ground is 1.
    ///
    /// # Errors
    /// [`Error::NotAGrid`], or if a cell is off the map or the cost is out of range.
    pub fn set_cost<C: Into<[i32; 2]>>(
        &mut self,
        cells: impl IntoIterator<Item = C, IntoIter: Clone>,
        cost: f32,
    ) -> Result<(), Error> {
        self.edit_cells(cells, |map, cell| {
            let Terrain::Grid(grid) = &mut map.terrain else { return Err(Error::NotAGrid) };
            let old = grid.cost(cell);
            Arc::make_mut(grid).set_cost(cell, cost)?;
            Ok(old.filter(|&old| old != cost).map(|old| cost < old))
        })
    }

    /// Lays ground that costs more or less, or that some profiles may not enter. Where areas overlap,
    /// their costs multiply.
    ///
    /// # Errors
    /// If the shape, cost or kind cannot be used.
    pub fn add_area(&mut self, area: Area) -> Result<AreaId, Error> {
        area.validate()?;
        let map = self.map_mut();
        let id = AreaId(map.take_id()?);
        let area = Arc::new(area);
        map.features.areas.push((id, area.clone()));
        if let Err(error) = self.area_edited(&area, true) {
            self.remove_area(id)?;
            return Err(error);
        }
        Ok(id)
    }

    /// Takes an area away, and returns it.
    ///
    /// # Errors
    /// [`Error::Unknown`] if there is no such area.
    pub fn remove_area(&mut self, id: AreaId) -> Result<Area, Error> {
        let place = self.map.features.areas.binary_search_by_key(&id, |entry| entry.0);
        let place = place.map_err(|_| Error::Unknown { what: "area", number: id.0 })?;
        let (_, area) = self.map_mut().features.areas.remove(place);
        self.area_edited(&area, false)?;
        Ok(Arc::unwrap_or_clone(area))
    }

    /// The areas, oldest first.
    pub fn areas(&self) -> impl Iterator<Item = (AreaId, &Area)> {
        self.map.features.areas.iter().map(|(id, area)| (*id, &**area))
    }

    /// Registers a profile, for [`Agent::profile`](crate::Agent::profile). An equal one gives the
    /// same id.
    ///
    /// # Errors
    /// If a kind or a cost is out of range, or there are 256 profiles already.
    pub fn add_profile(&mut self, profile: Profile) -> Result<ProfileId, Error> {
        profile.validate()?;
        let profiles = &self.map.features.profiles;
        let number = profiles.iter().position(|known| *known == profile).unwrap_or(profiles.len());
        if number == profiles.len() {
            at_most("profiles", number + 1, MAX_PROFILES)?;
            self.map_mut().features.profiles.push(profile);
        }
        Ok(ProfileId(number as u16))
    }

    /// Adds a link. An agent can use it while it fits at or beside both ends.
    ///
    /// # Errors
    /// If a number is out of range, or there are 1,024 links already.
    pub fn add_link(&mut self, link: Link) -> Result<LinkId, Error> {
        link.validate()?;
        at_most("links", self.map.features.links.len() + 1, MAX_LINKS)?;
        let map = self.map_mut();
        let id = LinkId::from_number(map.take_id()?);
        map.features.links.push(LinkEntry { id, link, enabled: true });
        self.edited(Change::LinkOpened)?;
        Ok(id)
    }

    /// Takes a link away, and returns it.
    ///
    /// # Errors
    /// [`Error::Unknown`] if there is no such link.
    pub fn remove_link(&mut self, id: LinkId) -> Result<Link, Error> {
        let place = self.link_place(id)?;
        let entry = self.map_mut().features.links.remove(place);
        self.edited(Change::LinkClosed(id))?;
        Ok(entry.link)
    }

    /// Switches a link on or off.
    ///
    /// # Errors
    /// [`Error::Unknown`] if there is no such link.
    pub fn set_link_enabled(&mut self, id: LinkId, enabled: bool) -> Result<(), Error> {
        let place = self.link_place(id)?;
        if self.map.features.links[place].enabled == enabled {
            return Ok(());
        }
        self.map_mut().features.links[place].enabled = enabled;
        self.edited(if enabled { Change::LinkOpened } else { Change::LinkClosed(id) })
    }

    /// The links, oldest first, enabled or not.
    pub fn links(&self) -> impl Iterator<Item = (LinkId, Link)> {
        self.map.features.links.iter().map(|entry| (entry.id, entry.link))
    }

    fn link_place(&self, id: LinkId) -> Result<usize, Error> {
        let place = self.map.features.links.binary_search_by_key(&id, |entry| entry.id);
        place.map_err(|_| Error::Unknown { what: "link", number: id.number() })
    }

    /// The map, copied first if a snapshot shares it.
    fn map_mut(&mut self) -> &mut World {
        Arc::make_mut(&mut self.map)
    }

    /// Edits each cell. `edit` says whether that made it better, if it changed at all.
    fn edit_cells<C: Into<[i32; 2]>>(
        &mut self,
        cells: impl IntoIterator<Item = C, IntoIter: Clone>,
        edit: impl Fn(&mut World, Cell) -> Result<Option<bool>, Error>,
    ) -> Result<(), Error> {
        let cells = cells.into_iter().map(|cell| Cell::from(cell.into()));
        let grid = self.grid().ok_or(Error::NotAGrid)?;
        if let Some(cell) = cells.clone().find(|&cell| !grid.contains(cell)) {
            return Err(ai_pathing::Error::OffMap(cell.x, cell.y).into());
        }
        let origin = grid.origin();
        let size = grid.cell_size();
        let mut run: Option<Run> = None;
        for cell in cells {
            let Some(is_better) = edit(self.map_mut(), cell)? else { continue };
            if !run.as_mut().is_some_and(|run| run.take(cell, is_better)) {
                let next = Run { min: cell, max: cell, count: 1, is_better };
                if let Some(ended) = run.replace(next) {
                    self.edited(ended.change(origin, size))?;
                }
            }
        }
        run.map_or(Ok(()), |run| self.edited(run.change(origin, size)))
    }

    fn area_edited(&mut self, area: &Area, is_added: bool) -> Result<(), Error> {
        let bounds = Bounds::of(&area.shape);
        let factors = self.map.features.profiles.iter().map(|profile| profile.factor(area.kind));
        let costs = factors.map(|factor| factor.map_or(f32::INFINITY, |factor| factor * area.cost));
        let raises = costs.clone().any(|cost| cost > 1.0);
        let lowers = costs.clone().any(|cost| cost < 1.0);
        let (is_worse, is_better) = if is_added { (raises, lowers) } else { (lowers, raises) };
        if is_worse && is_better {
            self.state.changes.push(Change::Better(bounds));
        }
        self.edited(if is_worse { Change::Worse(bounds) } else { Change::Better(bounds) })
    }

    fn edited(&mut self, change: Change) -> Result<(), Error> {
        self.state.changes.push(change);
        let region = match change {
            Change::Worse(bounds) | Change::Better(bounds) => Some(bounds),
            Change::LinkClosed(_) | Change::LinkOpened => None,
        };
        self.schedule_repair(region);
        let map = self.map_mut();
        let Bounds { low, high } = region.unwrap_or_default();
        let kind = match change {
            Change::Worse(_) => 0.0,
            Change::Better(_) => 1.0,
            Change::LinkOpened => 2.0,
            Change::LinkClosed(id) => 3.0 + id.number() as f32,
        };
        let numbers = [low.x, low.y, high.x, high.y, kind].map(f32::to_le_bytes);
        map.history = xxh3_64_with_seed(numbers.as_flattened(), map.history);
        map.update(region)
    }

    /// Tells the agents of the edits since the last step.
    pub(crate) fn announce_changes(&mut self) {
        if self.state.changes.is_empty() {
            return;
        }
        self.give_walls_to_crowd();
        for walker in self.state.walkers.iter_mut().flatten() {
            let Some(&body) = self.crowd.get(walker.id.0) else { continue };
            let spacing = self.map.ground(walker.layer, body.radius).spacing();
            for &change in &self.state.changes {
                walker.hear_of(change, body.position, body.radius, LOOK_AHEAD as f32 * spacing);
            }
        }
        for slot in 0..self.state.walkers.len() {
            self.make_fit(slot);
        }
        self.state.changes.clear();
    }

    /// Moves an agent that a new wall overlaps, or has put off the map, to where it fits.
    fn make_fit(&mut self, slot: usize) -> Option<()> {
        let walker = self.state.walkers[slot].as_mut()?;
        let body = self.crowd.get(walker.id.0)?;
        let is_near = |change: &Change| matches!(change, Change::Worse(it) if it.distance_to(body.position) < 2.0 * body.radius);
        let overlaps = || self.map.walls.nearest(body.position, 0.9 * body.radius).is_some();
        if self.state.changes.iter().any(is_near) && overlaps()
            || self.map.is_outside(body.position)
        {
            let position = self.map.nearest_fit(body.position, body.radius)?;
            self.crowd.teleport(walker.id.0, position).ok()?;
            walker.drop_trip();
        }
        Some(())
    }
}

/// Neighbouring cells that changed in the same way, which are reported as one box.
struct Run {
    min: Cell,
    max: Cell,
    count: i64,
    is_better: bool,
}

impl Run {
    /// Takes a cell in, unless that would make the box mostly empty.
    fn take(&mut self, cell: Cell, is_better: bool) -> bool {
        let min = self.min.inf(&cell);
        let max = self.max.sup(&cell);
        let area = i64::from(max.x - min.x + 1) * i64::from(max.y - min.y + 1);
        let fits = is_better == self.is_better && area <= 4 * self.count + 64;
        if fits {
            *self = Self { min, max, count: self.count + 1, is_better };
        }
        fits
    }

    fn change(&self, origin: Point, size: f32) -> Change {
        let corner = |cell: Cell, share: f32| origin + cell.coords.map(|n| n as f32 + share) * size;
        let bounds = Bounds { low: corner(self.min, 0.01), high: corner(self.max, 0.99) };
        if self.is_better { Change::Better(bounds) } else { Change::Worse(bounds) }
    }
}

impl Walker {
    /// `sight` is how far along its route it looks.
    fn hear_of(&mut self, change: Change, position: Point, radius: f32, sight: f32) {
        if let Change::Worse(bounds) = change
            && bounds.distance_to(position) < 1.5 * sight
        {
            self.until_look = 0.0;
        }
        let Some(trip) = self.trip else { return };
        let path = &self.route.path;
        let leg = trip.follower.leg();
        match change {
            Change::Worse(bounds) => {
                let grown = bounds.grown(radius);
                let legs = || path.points.windows(2).skip(leg);
                let is_hit = grown.overlaps(&self.route.bounds)
                    && legs().any(|ends| grown.meets(ends[0], ends[1]));
                if is_hit || grown.distance_to(trip.end) == 0.0 {
                    self.ask(Need::Urgent);
                    // Far from the change, it can walk on meanwhile.
                    if bounds.distance_to(position) < 1.5 * sight {
                        self.drop_trip();
                    }
                }
            }
            Change::LinkClosed(id) => {
                if path.links.iter().any(|it| it.link == id && it.leg >= leg) {
                    self.drop_trip();
                }
            }
            Change::Better(_) | Change::LinkOpened if self.is_blocked => self.ask(Need::Refresh),
            Change::Better(bounds) => {
                let whole = self.route.remaining(0, path.points[0]).max(radius);
                let cost = path.cost as f32 * self.route.remaining(leg, position) / whole;
                let by_change = bounds.distance_to(position) + bounds.distance_to(trip.goal);
                if by_change < (1.0 - SAVING) * cost || !path.links.is_empty() {
                    self.ask(Need::Refresh);
                }
            }
            Change::LinkOpened if self.status == crate::Status::Arrived => {}
            Change::LinkOpened => self.ask(Need::Refresh),
        }
    }
}
