//! Replanning after edits: finding the agents whose routes a change to the map affects.

use std::sync::Arc;

use ai_pathing::follow::LOOK_AHEAD;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::geometry::{Bounds, flat};
use crate::guide::Situation;
use crate::step::Split;
use crate::walker::{Need, Walker};
use crate::{Error, LinkId, Navigation, Status};

/// An opening is worth a new search if it could save this share of the rest of a route.
const SAVING: f32 = 0.1;
/// An edit within this many samples of an agent makes it look ahead again at once. It is half as far
/// again as a follower looks, since the agent has moved since it chose its aim point.
const NEARBY: f32 = 1.5;

/// An edit that the agents have yet to react to.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Change {
    /// Something in this box now blocks paths, or costs more.
    Worse(Bounds),
    /// Something in this box has opened, or costs less.
    Better(Bounds),
    LinkClosed(LinkId),
    LinkOpened,
}

impl<const D: usize> Navigation<D> {
    /// Records an edit that has been made to the map, and updates the layers of a 2D map.
    pub(crate) fn record_change(&mut self, change: Change) -> Result<(), Error> {
        self.state.changes.push(change);
        let (region, kind) = match change {
            Change::Worse(bounds) => (Some(bounds), 0.0),
            Change::Better(bounds) => (Some(bounds), 1.0),
            Change::LinkOpened => (None, 2.0),
            Change::LinkClosed(id) => (None, 3.0 + id.number() as f32),
        };
        self.schedule_repair(region);
        let Bounds { low, high } = region.unwrap_or_default();
        let numbers = [low.x, low.y, high.x, high.y, kind].map(f32::to_le_bytes);
        let map = Arc::make_mut(&mut self.map);
        map.set_history(xxh3_64_with_seed(numbers.as_flattened(), map.history()));
        map.plane_mut().map_or(Ok(()), |plane| plane.update(region))
    }

    /// Makes the agents react to the edits since the last step.
    pub(crate) fn apply_changes(&mut self) {
        if self.state.changes.is_empty() {
            return;
        }
        self.give_walls_to_crowd();
        let mut changes = std::mem::take(&mut self.state.changes);
        let Split { guide, walkers, .. } = self.split();
        for walker in walkers.iter_mut().flatten() {
            let Some(situation) = guide.situation(walker) else { continue };
            for &change in &changes {
                walker.react_to(change, &situation);
            }
        }
        for slot in 0..self.state.walkers.len() {
            self.move_out_of_walls(slot, &changes);
        }
        changes.clear();
        self.state.changes = changes;
    }

    /// Moves an agent that an edit has put in a wall, or off the map, to where it fits.
    fn move_out_of_walls(&mut self, slot: usize, changes: &[Change]) -> Option<()> {
        #[cfg(feature = "navmesh")]
        if let Some(world) = self.on_mesh() {
            return world.return_to_mesh(slot);
        }
        let plane = self.map.plane()?;
        let walker = self.state.walkers[slot].as_mut()?;
        let body = self.crowd.get(walker.id.0)?;
        let is_near = |change: &Change| match change {
            Change::Worse(bounds) => bounds.distance_to(body.position) < 2.0 * body.radius,
            _ => false,
        };
        let overlaps = || plane.walls.nearest(body.position, 0.9 * body.radius).is_some();
        if changes.iter().any(is_near) && overlaps() || plane.is_outside(body.position) {
            let position = plane.nearest_fit(body.position, body.radius)?;
            self.crowd.teleport(walker.id.0, position).ok()?;
            walker.drop_trip();
        }
        Some(())
    }
}

impl<const D: usize> Walker<D> {
    fn react_to(&mut self, change: Change, situation: &Situation<'_, D>) {
        let Situation { body, position, ground } = situation;
        let is_nearby = match change {
            Change::Worse(bounds) => {
                bounds.distance_to(body.position) < NEARBY * (LOOK_AHEAD as f32 * ground.spacing())
            }
            _ => false,
        };
        if is_nearby {
            self.until_look = 0.0;
        }
        let Some(trip) = self.trip else { return };
        let path = &self.route.path;
        let leg = trip.follower.leg();
        match change {
            Change::Worse(bounds) => {
                let grown = bounds.grown(body.radius);
                let mut legs = path.points.windows(2).skip(leg);
                let is_hit = grown.overlaps(&self.route.bounds)
                    && legs.any(|ends| grown.intersects_segment(flat(ends[0]), flat(ends[1])));
                if is_hit || grown.distance_to(flat(trip.end)) == 0.0 {
                    self.request_route(Need::Urgent);
                    // Far from the change, it can keep walking meanwhile.
                    if is_nearby {
                        self.drop_trip();
                    }
                }
            }
            Change::LinkClosed(id) => {
                if path.links.iter().any(|crossing| crossing.link == id && crossing.leg >= leg) {
                    self.drop_trip();
                }
            }
            Change::Better(_) | Change::LinkOpened if self.is_blocked => {
                self.request_route(Need::Refresh);
            }
            Change::Better(bounds) => {
                let whole = self.route.remaining(0, path.points[0]).max(body.radius);
                let cost = path.cost as f32 * self.route.remaining(leg, *position) / whole;
                // The straight lines to the change and on to the goal bound any route through it.
                let bound = bounds.distance_to(body.position) + bounds.distance_to(flat(trip.goal));
                if bound < (1.0 - SAVING) * cost || !path.links.is_empty() {
                    self.request_route(Need::Refresh);
                }
            }
            Change::LinkOpened if self.status == Status::Arrived => {}
            Change::LinkOpened => self.request_route(Need::Refresh),
        }
    }
}
