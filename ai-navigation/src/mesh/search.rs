//! Finding routes on a navigation mesh.
//!
//! A mesh search has one goal. Several goals are searched nearest first, each with the best cost so
//! far as its limit, so most are ruled out by the heuristic before any polygon is expanded.

use ai_navmesh::{Query, Search, Wall};
use ai_pathing::{OwnedPath, Path};

use super::MeshGround;
use crate::Point;
use crate::geometry::{distance, flat, nearest_of};
use crate::map::{Found, Searches};

/// The work units of locating both ends of a path and building its corners.
const WORK_A_SEARCH: u32 = 10;
/// The work units of checking one of several goals.
const WORK_A_GOAL: u32 = 2;
/// The work units of finding the nearest ground to a goal that is far from the mesh, or unreachable.
const WORK_A_MISS: u32 = 150;
/// Only this many of the nearest goals are sorted at first, since the rest are seldom needed.
const SORTED_FIRST: usize = 32;

/// Scratch space for queries.
#[derive(Debug, Default)]
pub(crate) struct MeshSearch {
    search: Search,
    /// For each goal, the bits of its distance above its index. Sorting these sorts by distance.
    order: Vec<u64>,
    pub(super) walls: Vec<Wall>,
}

impl MeshGround<'_> {
    pub fn search(
        &self,
        from: Point<3>,
        goals: &[Point<3>],
        searches: &mut Searches,
        path: &mut OwnedPath<Point<3>>,
    ) -> Found<3> {
        let scratch = &mut searches.mesh;
        let mut found = Found { goal: nearest_of(goals, from), is_complete: false, work: 0 };
        if goals.len() > 1 {
            self.search_each(from, goals, scratch, path, &mut found);
        }
        if !found.is_complete {
            let located = self.locate(found.goal);
            let goal = self.snap(found.goal).map_or(found.goal, |position| position.point());
            let query = Query { partial: true, ..self.query() };
            let search = &mut scratch.search;
            let is_found = self.run(search, from, goal, &query, path, &mut found.work);
            found.is_complete = is_found && located.is_some();
            if !found.is_complete {
                found.work = found.work.saturating_add(WORK_A_MISS);
            }
        }
        found
    }

    /// Finds the cheapest path to any of the goals that the agent can stand at or beside.
    fn search_each(
        &self,
        from: Point<3>,
        goals: &[Point<3>],
        scratch: &mut MeshSearch,
        path: &mut OwnedPath<Point<3>>,
        found: &mut Found<3>,
    ) {
        let MeshSearch { search, order, .. } = scratch;
        order.clear();
        order.extend(goals.iter().zip(0u64..).map(|(&goal, index)| {
            u64::from(distance(flat(from), flat(goal)).to_bits()) << 32 | index
        }));
        if order.len() > SORTED_FIRST {
            order.select_nth_unstable(SORTED_FIRST);
        }
        let has_shortcuts = self.layer.has_costs || self.mesh.links().next().is_some();
        let mut query = self.query();
        for rank in 0..goals.len() {
            if rank == 0 {
                order[..SORTED_FIRST.min(goals.len())].sort_unstable();
            } else if rank == SORTED_FIRST {
                order[rank..].sort_unstable();
            }
            let goal = goals[order[rank] as u32 as usize];
            let least = distance(flat(from), flat(goal));
            if !has_shortcuts && query.max_cost.is_some_and(|best| least >= best) {
                break;
            }
            found.work = found.work.saturating_add(WORK_A_GOAL);
            let Some(position) = self.locate_beside(goal) else { continue };
            if self.run(search, from, position.point(), &query, path, &mut found.work) {
                found.goal = goal;
                found.is_complete = true;
                // Just under the best cost, so that the nearer of two equal goals is kept.
                query.max_cost = Some((path.cost as f32).next_down().max(0.0));
            }
        }
    }

    /// Agents follow the ground themselves, so their paths need only the corners.
    fn query(&self) -> Query {
        Query { follow_height: false, ..self.layer.filter.into() }
    }

    /// Runs one search, and adds its cost to `work`. If there is a path, even a partial one, it
    /// replaces `path`. Returns whether it leads to the goal.
    fn run(
        &self,
        search: &mut Search,
        from: Point<3>,
        goal: Point<3>,
        query: &Query,
        path: &mut OwnedPath<Point<3>>,
        work: &mut u32,
    ) -> bool {
        let outcome = search.find(self.mesh, from, goal, query);
        let is_found = outcome.found().is_some();
        if let Some(Path { points, cost, links }) =
            outcome.path().filter(|_| is_found || query.partial)
        {
            path.points.clear();
            path.points.extend_from_slice(points);
            path.links.clear();
            path.links.extend_from_slice(links);
            path.cost = cost;
            *work = work.saturating_add(WORK_A_SEARCH);
        }
        *work = work.saturating_add(search.explain().expanded);
        is_found
    }

    pub fn ending(&self, last: Point<3>, found: Found<3>) -> (Point<3>, bool) {
        let is_level = found.is_complete || self.is_same_storey(last, found.goal);
        (last, is_level && self.is_beside(last, found.goal))
    }
}
