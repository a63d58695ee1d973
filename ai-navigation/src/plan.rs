//! Time-sliced pathfinding: serving route requests within a budget a step.
//!
//! Each search runs to its end, so no request can block another and a snapshot never holds a search.
//! The work by which the last search exceeds the budget is taken from the following steps.

use std::f32::consts::TAU;

use ai_pathing::follow::Follower;
use ai_steering::crowd;
use ai_steering::vector::at_angle;

use crate::agent::position_of;
use crate::geometry::{Bounds, distance, nearest_of, shifted};
use crate::guide::{Goal, Guide, Situation};
use crate::step::Split;
use crate::walker::{Need, Trip, Walker};
use crate::{Event, Navigation, Point, Status, Target};

/// One step in this many serves a refresh first, so that urgent requests cannot starve the others.
const REFRESH_TURN: u64 = 4;
/// The number of candidate goals on the circle round a threat or a building.
const RING: usize = 24;
/// A fleeing agent heads for this multiple of the safe distance.
const REFUGE_MARGIN: f32 = 1.15;
/// Listing up to this many places is covered by the fixed cost of a search.
const FEW_PLACES: usize = 16;
/// For larger sets, one work unit pays for listing this many goals,
const GOALS_A_UNIT: usize = 2;
/// or for checking whether this many agents stand beside a building.
const AGENTS_A_UNIT: usize = 32;

/// The points at which a path may end.
#[derive(Debug, Default)]
pub(crate) struct Goals<const D: usize> {
    pub points: Vec<Point<D>>,
    /// The work units that listing them took.
    work: u32,
    /// Scratch space: the position and radius of each agent that rests beside a building.
    pub bystanders: Vec<(Point<D>, f32)>,
}

impl<const D: usize> Navigation<D> {
    /// Spends one step's budget, and lists the agents that got a route in `scratch.planned`.
    pub(crate) fn plan(&mut self) {
        self.scratch.planned.clear();
        if self.continue_repair() {
            return;
        }
        let whole = self.state.settings.search_budget;
        let repaid = self.state.debt.min(whole);
        self.state.debt -= repaid;
        let mut budget = whole - repaid;

        // Flow fields get up to half first, and whatever the searches leave.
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
        self.scratch.prefetched.clear();
    }

    /// Serves the first request of a queue. Returns false if the queue is empty or the budget spent.
    fn serve(&mut self, need: Need, budget: &mut u32) -> bool {
        if *budget == 0 {
            return false;
        }
        let Split { guide, walkers, urgent, refresh, scratch } = self.split();
        let queue = if need == Need::Urgent { urgent } else { refresh };
        scratch.prefetched.fill(guide, walkers, queue, need);
        let Some(slot) = queue.pop_front() else { return false };
        // A queue keeps the entries of agents that were removed, or moved to the other queue.
        let Some(Some(walker)) = walkers.get_mut(slot as usize) else { return true };
        if walker.queued != need {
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

    /// Gives an agent a route from its current position, and returns the work that took.
    fn find_route(&mut self, slot: usize) -> Option<u32> {
        let Split { guide, walkers, scratch, .. } = self.split();
        let walker = walkers[slot].as_mut()?;
        let goal = guide.list_goals(walker, &mut scratch.goals)?;
        let Situation { position, ground, .. } = guide.situation(walker)?;
        let within = goal.within(walker.within);
        walker.drop_trip();

        let route = walker.route_mut();
        let path = &mut route.path;
        let found = match scratch.prefetched.take(slot, path) {
            Some(found) => found,
            None => ground.search(position, &scratch.goals.points, &mut scratch.searches, path),
        };
        route.bounds = Bounds::around(&path.points);
        let (end, is_reached) = ground.ending(*path.points.last()?, found);

        let (tracked, is_blocked) = match goal {
            Goal::Away { threat, distance: safe } => (threat, distance(end, threat) < safe),
            _ => {
                let chosen = nearest_of(guide.points_of(&goal), found.goal);
                (chosen, !is_reached && !ground.is_in_range(end, chosen, within))
            }
        };
        let work = found.work.saturating_add(scratch.goals.work);
        let walker = self.state.walkers[slot].as_mut()?;
        walker.trip = Some(Trip { follower: Follower::default(), goal: tracked, end });
        if walker.is_blocked != is_blocked {
            walker.is_blocked = is_blocked;
            walker.status = if is_blocked { Status::Blocked } else { Status::Moving };
            walker.is_announced = false;
            let event = if is_blocked { Event::Blocked } else { Event::Resumed };
            self.state.events.push(event(walker.id));
        }
        if let Some(Target::Nearest(id)) = walker.target {
            self.state.places[id.0 as usize].note_search(&self.map, walker.layer, work);
        }
        Some(work)
    }
}

impl<const D: usize> Guide<'_, D> {
    /// The points that a goal names. A threat names none.
    fn points_of<'a>(&'a self, goal: &'a Goal<D>) -> &'a [Point<D>] {
        match goal {
            Goal::Point { point, .. } => std::slice::from_ref(point),
            Goal::Places(id) => &self.places[id.0 as usize].points,
            Goal::Away { .. } => &[],
        }
    }

    /// Fills `goals` with the points at which an agent's path may end.
    pub fn list_goals(&self, walker: &Walker<D>, goals: &mut Goals<D>) -> Option<Goal<D>> {
        let Situation { body, ground, .. } = self.situation(walker)?;
        let goal = self.goal(walker, body.radius)?;
        let within = goal.within(walker.within);
        let Goals { points, bystanders, work } = goals;
        let mut buildings = 0;
        points.clear();
        if let Goal::Away { threat, distance } = goal {
            points.extend(ring(threat, REFUGE_MARGIN * distance + body.radius));
        }
        for &point in self.points_of(&goal) {
            points.push(point);
            if within <= body.radius || !ground.is_solid(point) {
                continue;
            }
            // A building is reached at whichever vacant side is nearest.
            self.list_bystanders(walker, point, within + 3.0 * body.radius, bystanders);
            let is_vacant = |side: Point<D>| {
                let mut others = bystanders.iter();
                others.all(|&(other, radius)| distance(other, side) > radius + body.radius)
            };
            buildings += 1;
            let first_side = points.len();
            points
                .extend(ring(point, within - 0.1 * body.radius).filter(|&it| !ground.is_solid(it)));
            if points[first_side..].iter().any(|&side| is_vacant(side)) {
                points.extract_if(first_side.., |side| !is_vacant(*side)).for_each(drop);
            }
        }
        let units =
            points.len() / GOALS_A_UNIT + buildings * (RING + self.crowd.len() / AGENTS_A_UNIT);
        *work = if self.points_of(&goal).len() > FEW_PLACES { units as u32 } else { 0 };
        Some(goal)
    }

    /// Lists the other agents that are at rest within `reach` of `centre`.
    fn list_bystanders(
        &self,
        walker: &Walker<D>,
        centre: Point<D>,
        reach: f32,
        bystanders: &mut Vec<(Point<D>, f32)>,
    ) {
        bystanders.clear();
        for (id, other) in self.crowd.iter() {
            let position = position_of(other, self.footings, id.slot());
            if distance(position, centre) < reach + other.radius
                && id != walker.id.0
                && self.crowd.status(id) == Some(crowd::Status::Arrived)
            {
                bystanders.push((position, other.radius));
            }
        }
    }
}

/// Evenly spaced points on a horizontal circle.
fn ring<const D: usize>(centre: Point<D>, radius: f32) -> impl Iterator<Item = Point<D>> {
    (0..RING).map(move |n| shifted(centre, at_angle(TAU * n as f32 / RING as f32) * radius))
}
