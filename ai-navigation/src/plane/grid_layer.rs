//! The search data of a grid, for agents of one width and profile.
//!
//! An agent is planned for as the square of whole cells that holds it, by clearance-based
//! pathfinding. Its *anchor* is the cell of that square with the lowest x and y. Small grids are
//! searched directly, and large ones through a hierarchy. The path is then smoothed to any angle.

use std::sync::Arc;

use ai_pathing::grid::{self, Hierarchy, MAX_COST, MIN_COST, Search};
use ai_pathing::{Crossing, OwnedPath};
use ai_steering::Obstacles;

use super::features::PlacedLink;
use super::{Class, Features};
use crate::geometry::{Bounds, nearest_of};
use crate::map::Found;
use crate::{Cell, Error, Grid, Link, LinkId, Point, ProfileId, Vector};

/// A grid with more cells than this gets a hierarchy.
const LARGE: usize = 96 * 96;
/// A shape must reach this share of a cell into it to count, so that a box along the lines of the
/// grid takes no extra cells.
const INSET: f32 = 0.002;
/// How many cells from an agent its anchor is looked for, as when it stands in a forbidden area.
const MAX_STRAY: i32 = 24;
/// The work units of a search, besides its nodes.
const WORK_A_SEARCH: u32 = 20;
/// The work units of smoothing each cell of a path.
const WORK_A_CELL: u32 = 2;

#[derive(Clone, Debug)]
pub(crate) struct GridLayer {
    pub grid: Arc<Grid>,
    pub size: u8,
    profile: ProfileId,
    pub hierarchy: Option<Hierarchy>,
    links: Vec<PlacedLink<Cell>>,
    /// Whether an area is forbidden, so that the true walls are not all that blocks a walk.
    pub has_forbidden: bool,
}

#[derive(Debug)]
pub(super) struct GridSearch {
    search: Search,
    is_reserved: bool,
    goals: Vec<Cell>,
    smoothed: OwnedPath<Cell>,
}

impl Default for GridSearch {
    fn default() -> Self {
        let smoothed = OwnedPath { points: Vec::with_capacity(256), cost: 0.0, links: Vec::new() };
        Self { search: Search::new(), is_reserved: false, goals: Vec::new(), smoothed }
    }
}

/// The width in cells of the square that holds a disc.
pub(super) fn size_for(grid: &Grid, radius: f32) -> u8 {
    // Rounds up, but not for an excess that is only rounding error.
    ((2.0 * radius / grid.cell_size() + 0.999) as u8).max(1)
}

impl GridLayer {
    pub(super) fn new(
        class: Class,
        terrain: &Arc<Grid>,
        features: &Features,
        walls: &Obstacles,
    ) -> Result<Self, Error> {
        let mut layer = Self {
            grid: terrain.clone(),
            size: size_for(terrain, class.radius),
            profile: class.profile,
            hierarchy: None,
            links: Vec::new(),
            has_forbidden: false,
        };
        let obstacles = features.obstacles.iter().map(|entry| &*entry.shape);
        for shape in obstacles.chain(features.areas.iter().map(|entry| &entry.1.shape)) {
            layer.rasterise(terrain, features, Bounds::of(shape))?;
        }
        layer.update(terrain, features, walls, None)?;
        if terrain.width() * terrain.height() > LARGE {
            layer.hierarchy.insert(Hierarchy::new(&layer.grid, layer.size)).update(&layer.grid);
        }
        Ok(layer)
    }

    /// Applies an edit. The hierarchy is repaired later, a little in each step.
    pub(super) fn update(
        &mut self,
        terrain: &Grid,
        features: &Features,
        walls: &Obstacles,
        region: Option<Bounds>,
    ) -> Result<(), Error> {
        if let Some(region) = region {
            self.rasterise(terrain, features, region)?;
        }
        self.has_forbidden = features.priced_areas(self.profile).any(|area| area.2.is_none());
        self.place_links(features, walls)?;
        if !self.grid.regions_are_fresh() {
            Arc::make_mut(&mut self.grid).refresh_regions();
        }
        Ok(())
    }

    /// Recomputes the cells of a region from the terrain, the obstacles and the areas.
    fn rasterise(
        &mut self,
        terrain: &Grid,
        features: &Features,
        region: Bounds,
    ) -> Result<(), Error> {
        let near = region.grown(terrain.cell_size());
        let obstacles = features.obstacles.iter().map(|entry| (&*entry.shape, None));
        let areas = features.priced_areas(self.profile).map(|(_, area, cost)| (&area.shape, cost));
        let shapes: Vec<_> =
            obstacles.chain(areas).filter(|shape| Bounds::of(shape.0).overlaps(&near)).collect();
        let last = Cell::new(terrain.width() as i32 - 1, terrain.height() as i32 - 1);
        let min = terrain.cell_at(region.low).sup(&Cell::origin());
        let max = terrain.cell_at(region.high).inf(&last);
        for cell in (grid::Area { min, max }).cells() {
            let square =
                Bounds::around(&[terrain.centre(cell)]).grown((0.5 - INSET) * terrain.cell_size());
            let mut cost = terrain.cost(cell);
            for &(shape, factor) in &shapes {
                if let Some(base) = cost
                    && square.overlaps_shape(shape)
                {
                    cost = factor.map(|factor| (base * factor).clamp(MIN_COST, MAX_COST));
                }
            }
            if self.grid.cost(cell) != cost {
                let grid = Arc::make_mut(&mut self.grid);
                grid.set_open(cell, cost.is_some())?;
                // A wall's own cost is hidden, and must not depend on what was there before.
                grid.set_cost(cell, cost.unwrap_or(1.0))?;
            }
        }
        Ok(())
    }

    /// Puts each usable link between the anchors nearest to its ends.
    fn place_links(&mut self, features: &Features, walls: &Obstacles) -> Result<(), Error> {
        let place = |(id, link): (LinkId, Link)| {
            let from = self.anchor_near(walls, link.from, self.size.into())?;
            let to = self.anchor_near(walls, link.to, self.size.into())?;
            let cost = link.cost / self.grid.cell_size();
            (from != to).then_some((ai_pathing::Link { from, to, cost, two_way: link.two_way }, id))
        };
        let wanted: Vec<_> = features.priced_links(self.profile).filter_map(place).collect();
        let kept = PlacedLink::common_prefix(&self.links, &wanted);
        for placed in self.links.drain(kept..) {
            Arc::make_mut(&mut self.grid).remove_link(placed.local_id)?;
        }
        for &(link, id) in &wanted[kept..] {
            let local_id = Arc::make_mut(&mut self.grid).add_link(link)?;
            self.links.push(PlacedLink { local_id, link, id });
        }
        Ok(())
    }

    /// The offset from an anchor's centre to the agent's.
    #[inline]
    fn offset(&self) -> Vector {
        Vector::repeat(0.5 * f32::from(self.size - 1) * self.grid.cell_size())
    }

    /// Where an agent stands whose anchor is `cell`.
    #[inline]
    pub fn point(&self, cell: Cell) -> Point {
        self.grid.centre(cell) + self.offset()
    }

    /// The anchor whose square is centred nearest to a point, whether it fits there or not.
    #[inline]
    pub fn anchor(&self, point: Point) -> Cell {
        self.grid.cell_at(point - self.offset())
    }

    /// The nearest anchor within `reach` cells that fits, and is in sight of the point.
    pub fn anchor_near(&self, walls: &Obstacles, point: Point, reach: i32) -> Option<Cell> {
        let unit = self.grid.footprint(self.size);
        let own = self.anchor(point);
        if unit.fits(own) {
            return Some(own);
        }
        if walls.contains(point) {
            return None;
        }
        let mut best = None;
        let mut least = f32::INFINITY;
        for cell in grid::Area::spanning(own, own).grown(reach).cells() {
            let gap = (self.point(cell) - point).norm_squared();
            if gap < least && unit.fits(cell) && walls.cast(point, self.point(cell)).is_none() {
                best = Some(cell);
                least = gap;
            }
        }
        best
    }

    /// The anchor that stands for a goal. A search leads as near to one that does not fit as it can.
    pub fn goal_anchor(&self, walls: &Obstacles, goal: Point) -> Cell {
        let reach = i32::from(self.size) + 1;
        self.anchor_near(walls, goal, reach).unwrap_or_else(|| self.anchor(goal))
    }

    pub(super) fn search(
        &self,
        walls: &Obstacles,
        from: Point,
        goals: &[Point],
        scratch: &mut GridSearch,
        path: &mut OwnedPath<Point>,
    ) -> Found {
        let mut found =
            Found { goal: nearest_of(goals, from), is_complete: false, work: WORK_A_SEARCH };
        let reaches = [i32::from(self.size) + 1, i32::from(self.size) + MAX_STRAY];
        let start = reaches.into_iter().find_map(|reach| self.anchor_near(walls, from, reach));
        let Some(start) = start else { return found };
        if !scratch.is_reserved {
            scratch.is_reserved = true;
            scratch.search.reserve(self.grid.width() * self.grid.height());
        }
        scratch.goals.clear();
        scratch.goals.extend(goals.iter().map(|&goal| self.goal_anchor(walls, goal)));
        let settings = grid::Settings { or_nearest: true, size: self.size, ..Default::default() };
        scratch.search.begin_any(start, scratch.goals.iter().copied(), settings);
        let mut budget = u32::MAX;
        let outcome = match &self.hierarchy {
            Some(hierarchy) => {
                scratch.search.run_with_hierarchy(&self.grid, hierarchy, &mut budget)
            }
            None => scratch.search.run(&self.grid, &mut budget),
        };
        found.work = found.work.saturating_add(u32::MAX - budget);
        let Some(cells) = outcome.path() else { return found };
        let steps = cells.points.windows(2).map(|leg| (leg[1] - leg[0]).abs().max() as u32);
        found.work = found.work.saturating_add(WORK_A_CELL * steps.sum::<u32>());

        let cell_size = self.grid.cell_size();
        let radius = 0.5 * f32::from(self.size) * cell_size;
        self.grid.footprint(self.size).smooth_path(cells, radius, |_| 0.0, &mut scratch.smoothed);
        let smoothed = &scratch.smoothed;
        path.points.extend(smoothed.points.iter().map(|&cell| self.point(cell)));
        path.cost = smoothed.cost * f64::from(cell_size);
        path.links.extend(smoothed.links.iter().filter_map(|crossing| {
            let placed = self.links.iter().find(|placed| placed.local_id == crossing.link)?;
            Some(Crossing { leg: crossing.leg, link: placed.id })
        }));
        let end = smoothed.points.last().copied().unwrap_or(start);
        let reached = scratch.goals.iter().position(|&goal| goal == end);
        found.is_complete = reached.is_some();
        found.goal = reached.map_or_else(|| nearest_of(goals, self.point(end)), |at| goals[at]);
        found
    }

    /// The point nearest to `goal` at which a disc stays within the square centred on `end`.
    pub fn edge_toward(&self, end: Point, goal: Point, radius: f32) -> Point {
        let room = 0.5 * f32::from(self.size) * self.grid.cell_size() - radius;
        Bounds::around(&[end]).grown(room.max(0.0)).clamp(goal)
    }
}
