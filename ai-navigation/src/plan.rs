//! Finding routes within a budget a step.
//!
//! Each search runs to its end, which the hierarchy makes quick, so no request can block another and a
//! snapshot never holds a search. What the last search overdraws is taken from the next steps.

use std::f32::consts::TAU;
use std::sync::Arc;

use ai_pathing::follow::Follower;
use ai_steering::crowd;
use ai_steering::vector::at_angle;

use crate::guide::{Goal, Guide};
use crate::map::{Bounds, Layer, distance, nearest_of};
use crate::walker::{Need, Trip, Walker};
use crate::{Event, Navigation, Point, Status, Target};

/// The clusters of each hierarchy that are rebuilt in a step, and their side in cells.
const CLUSTERS_A_STEP: u32 = 4;
const CLUSTER_SIDE: f32 = 32.0;
/// The most steps that searches wait for repairs. What is left then is done at once.
const MAX_REPAIR_WAIT: u8 = 12;
/// One in this many steps serves a refresh first, so that urgent requests cannot starve them.
const REFRESH_TURN: u64 = 4;
/// How many places round a threat or a building are considered.
const RING: usize = 24;
/// A fleeing agent makes for this multiple of the safe distance.
const REFUGE_MARGIN: f32 = 1.15;
/// A goal within this many radii of where an agent can stand counts as reached.
const BESIDE: f32 = 1.6;

impl Navigation {
    /// Notes that the hierarchies and flow fields need repair in a region, or where links end.
    ///
    /// The steps of repair are counted apart from the hierarchies, which are not saved. So a loaded
    /// world searches in the very steps in which the original did.
    pub(crate) fn schedule_repair(&mut self, region: Option<Bounds>) {
        for field in self.state.places.iter_mut().flat_map(|places| &mut places.fields) {
            field.is_current = false;
        }
        let (Some(grid), Some(region)) = (self.grid(), region) else { return };
        let sides = (region.high - region.low) / (CLUSTER_SIDE * grid.cell_size());
        let clusters = ((sides.x + 1.0) * (sides.y + 1.0)) as u32;
        let has_hierarchy =
            |layer: &Layer| matches!(layer, Layer::Grid(it) if it.hierarchy.is_some());
        if self.map.layers.iter().any(has_hierarchy) {
            let steps = (clusters / CLUSTERS_A_STEP).min(MAX_REPAIR_WAIT.into()) as u8;
            self.state.repair_steps = self.state.repair_steps.saturating_add(steps);
        }
    }

    /// Rebuilds up to this many clusters of each hierarchy.
    pub(crate) fn repair(&mut self, clusters: u32) {
        let is_stale = |layer: &Layer| match layer {
            Layer::Grid(layer) => {
                layer.hierarchy.as_ref().is_some_and(|it| !it.is_for(&layer.grid))
            }
            Layer::Polygons(_) => false,
        };
        if !self.map.layers.iter().any(is_stale) {
            return;
        }
        for layer in &mut Arc::make_mut(&mut self.map).layers {
            if let Layer::Grid(layer) = layer
                && let Some(hierarchy) = &mut layer.hierarchy
            {
                _ = (0..clusters).any(|_| hierarchy.update_within(&layer.grid, &mut 1));
            }
        }
    }

    /// Spends one step's budget, and lists in the scratch space who got a route.
    pub(crate) fn plan(&mut self) {
        self.scratch.planned.clear();
        let state = &mut self.state;
        if state.repair_steps > 0 && state.repair_wait < MAX_REPAIR_WAIT {
            state.repair_steps -= 1;
            state.repair_wait += 1;
            return self.repair(CLUSTERS_A_STEP);
        }
        state.repair_steps = 0;
        state.repair_wait = 0;
        let whole = state.settings.search_budget;
        let repaid = state.debt.min(whole);
        state.debt -= repaid;
        let mut budget = whole - repaid;
        self.repair(u32::MAX);

        let mut for_fields = budget / 2;
        budget -= for_fields;
        self.update_fields(&mut for_fields);
        budget += for_fields;
        if self.state.steps.is_multiple_of(REFRESH_TURN) {
            self.serve(Need::Refresh, &mut budget);
        }
        while self.serve(Need::Urgent, &mut budget) {}
        while budget > whole / 2 && self.serve(Need::Refresh, &mut budget) {}
        self.update_fields(&mut budget);
        #[cfg(feature = "parallel")]
        self.scratch.prefetched.clear();
    }

    /// Serves the first agent of a queue. False if the queue is empty or the budget is spent.
    fn serve(&mut self, queue: Need, budget: &mut u32) -> bool {
        #[cfg(feature = "parallel")]
        if *budget > 0 {
            self.prefetch(queue);
        }
        let state = &mut self.state;
        let slots = if queue == Need::Urgent { &mut state.urgent } else { &mut state.refresh };
        let Some(slot) = (*budget > 0).then(|| slots.pop_front()).flatten() else { return false };
        let Some(Some(walker)) = state.walkers.get_mut(slot as usize) else { return true };
        if walker.queued != queue {
            return true;
        }
        walker.queued = Need::None;
        if std::mem::take(&mut walker.need) != Need::None && !walker.is_crossing() {
            let work = self.find_route(slot as usize).unwrap_or(0);
            self.state.debt = self.state.debt.saturating_add(work.saturating_sub(*budget));
            *budget = budget.saturating_sub(work);
            self.scratch.planned.push(slot);
        }
        true
    }

    /// Gives an agent a route from where it is now, and returns the work that took.
    fn find_route(&mut self, slot: usize) -> Option<u32> {
        let walker = self.state.walkers[slot].as_mut()?;
        let body = *self.crowd.get(walker.id.0)?;
        let guide =
            Guide { map: &self.map, crowd: &self.crowd, places: &self.state.places, dt: 0.0 };
        let goals = &mut self.scratch.goals;
        let goal = guide.list_goals(walker, goals, &mut self.scratch.bystanders)?;
        let within = goal.within(walker.within);
        walker.drop_trip();
        let layer = walker.layer;
        let route = walker.route_mut();
        let searches = &mut self.scratch.searches;
        #[cfg(feature = "parallel")]
        let prefetched = self.scratch.prefetched.get(slot, &mut route.path);
        #[cfg(not(feature = "parallel"))]
        let prefetched = Option::<crate::map::Found>::default();
        let found = match prefetched {
            Some(found) => found,
            None => self.map.search(layer, body.position, goals, searches, &mut route.path),
        };
        route.bounds = Bounds::around(&route.path.points);
        let last = *route.path.points.last()?;
        let (end, is_reached) = self.map.ending(layer, last, found, body.radius);

        let chosen = nearest_of(guide.points_of(&goal), found.goal);
        let is_blocked = match goal {
            Goal::Away { threat, distance: safe } => distance(end, threat) < safe,
            _ => !is_reached && !self.map.is_in_range(end, chosen, within),
        };
        let goal = if let Goal::Away { threat, .. } = goal { threat } else { chosen };
        walker.trip = Some(Trip { follower: Follower::default(), goal, end });
        if std::mem::replace(&mut walker.is_blocked, is_blocked) != is_blocked {
            let event = if is_blocked { Event::Blocked } else { Event::Resumed };
            self.state.events.push(event(walker.id));
            walker.status = if is_blocked { Status::Blocked } else { Status::Moving };
            walker.is_announced = false;
        }
        if let Some(Target::Nearest(id)) = walker.target {
            self.state.places[id.0 as usize].note_search(&self.map, layer, found.work);
        }
        Some(found.work)
    }
}

impl Guide<'_> {
    /// The points that a goal names. A threat names none.
    fn points_of<'a>(&'a self, goal: &'a Goal) -> &'a [Point] {
        match goal {
            Goal::Point { point, .. } => std::slice::from_ref(point),
            Goal::Places(id) => &self.places[id.0 as usize].points,
            Goal::Away { .. } => &[],
        }
    }

    /// Fills `goals` with the points at which an agent's path may end. `bystanders` is scratch space.
    pub fn list_goals(
        &self,
        walker: &Walker,
        goals: &mut Vec<Point>,
        bystanders: &mut Vec<(Point, f32)>,
    ) -> Option<Goal> {
        let body = self.crowd.get(walker.id.0)?;
        let goal = walker.goal(self.crowd, body.radius)?;
        let within = goal.within(walker.within);
        goals.clear();
        if let Goal::Away { threat, distance } = goal {
            goals.extend(ring(threat, REFUGE_MARGIN * distance + body.radius));
        }
        for &point in self.points_of(&goal) {
            goals.push(point);
            // A building is reached at whichever vacant side is nearest.
            if within > body.radius && self.map.is_solid(point) {
                let reach = within + 3.0 * body.radius;
                bystanders.clear();
                bystanders.extend(self.crowd.iter().filter_map(|(id, other)| {
                    let is_beside = distance(other.position, point) < reach + other.radius;
                    let rests = || self.crowd.status(id) == Some(crowd::Status::Arrived);
                    (is_beside && id != walker.id.0 && rests())
                        .then_some((other.position, other.radius))
                }));
                let is_vacant = |at: Point| {
                    bystanders
                        .iter()
                        .all(|&(other, radius)| distance(other, at) > radius + body.radius)
                };
                let sides =
                    || ring(point, within - 0.1 * body.radius).filter(|&at| !self.map.is_solid(at));
                let is_full = !sides().any(is_vacant);
                goals.extend(sides().filter(|&at| is_full || is_vacant(at)));
            }
        }
        Some(goal)
    }
}

fn ring(centre: Point, radius: f32) -> impl Iterator<Item = Point> {
    (0..RING).map(move |n| centre + at_angle(TAU * n as f32 / RING as f32) * radius)
}

impl crate::map::World {
    /// Where an agent will stand whose path ends at `last`, and whether that counts as at its goal.
    pub(crate) fn ending(
        &self,
        layer: u16,
        last: Point,
        found: crate::map::Found,
        radius: f32,
    ) -> (Point, bool) {
        let end = match &self.layers[usize::from(layer)] {
            Layer::Grid(layer) => layer.edge_toward(last, found.goal, radius),
            Layer::Polygons(_) => last,
        };
        let is_beside = found.is_complete || distance(end, found.goal) <= BESIDE * radius;
        if !is_beside || self.is_solid(found.goal) || self.walls.cast(last, found.goal).is_some() {
            return (end, false);
        }
        // The nearest fit may be beyond a wall, if the goal is in a gap that is too narrow.
        let fit = self.walls.nearest_free(found.goal, radius);
        (fit.filter(|&fit| self.walls.is_clear(last, fit, 0.9 * radius)).unwrap_or(end), true)
    }

    /// Whether `position` is within a distance of a goal, with no wall between unless the goal is in one.
    #[inline]
    pub(crate) fn is_in_range(&self, position: Point, goal: Point, within: f32) -> bool {
        (goal - position).norm_squared() <= within * within
            && (self.walls.cast(position, goal).is_none() || self.is_solid(goal))
    }
}
