//! The navigation state of one agent. Its body is in the crowd.
//!
//! These types are part of the save format, so their fields keep their names and order.

use std::sync::Arc;

use ai_pathing::follow::Follower;
use ai_pathing::{Crossing, OwnedPath};

use crate::geometry::{Bounds, distance};
use crate::group::Slot;
use crate::passages::{Claim, HAS_TURN, WINNER};
use crate::{Agent, AgentId, Point, ProfileId, Status, Target};

/// The initial capacity of a route, in corners, so that most routes never allocate again.
const CORNERS: usize = 64;

/// A path in world units. Snapshots and the members of a group share it.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Route<const D: usize> {
    pub path: OwnedPath<Point<D>>,
    pub bounds: Bounds,
}

impl<const D: usize> Default for Route<D> {
    fn default() -> Self {
        // A path is never empty.
        let mut points = Vec::with_capacity(CORNERS);
        points.push(Point::origin());
        let path = OwnedPath { points, cost: 0.0, links: Vec::new() };
        Self { path, bounds: Bounds::default() }
    }
}

impl<const D: usize> Route<D> {
    /// The distance from `position` to the end of `leg`, and from there to the end of the route.
    /// Links are not counted.
    pub fn remaining(&self, leg: usize, position: Point<D>) -> f32 {
        let mut from = position;
        let mut length = 0.0;
        for (corner, &to) in self.path.points.iter().enumerate().skip(leg + 1) {
            if self.path.links.iter().all(|crossing| crossing.leg + 1 != corner) {
                length += distance(from, to);
            }
            from = to;
        }
        length
    }
}

/// An agent's progress along its route.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Trip<const D: usize> {
    pub follower: Follower,
    /// The goal, as it was when the route was found.
    pub goal: Point<D>,
    /// Where the agent will stand: the goal, or the nearest reachable point to it.
    pub end: Point<D>,
}

/// The order that an agent's body has been given.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Motion<const D: usize> {
    /// Stand still: the agent is idle, within range of its target, or waiting.
    #[default]
    Halt,
    /// Head for a point on the route.
    Toward(Point<D>),
    /// Go to the end of the trip, and rest there.
    Finish(Point<D>),
    /// Head for the entrance of a link.
    Enter(Crossing, Point<D>),
    /// Cross a link over several steps, moved by the game or at the link speed. The point is the exit.
    Manual(Crossing, Point<D>),
}

/// How soon an agent needs a route.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Need {
    #[default]
    None,
    /// Its route is usable, but a better one may exist.
    Refresh,
    Urgent,
}

/// Times are measured in radii of walking: seconds × speed ÷ radius. That makes every threshold
/// independent of the world's scale and the agent's speed.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Walker<const D: usize> {
    pub id: AgentId,
    /// The layer of the map for its size and profile.
    pub layer: u16,
    pub profile: ProfileId,
    pub priority: i8,
    pub manual_links: bool,

    pub target: Option<Target<D>>,
    /// The stopping distance.
    pub within: f32,
    /// The index of the next waypoint.
    pub waypoint: u32,
    /// Its place in a formation.
    pub slot: Option<Slot>,

    pub status: Status,
    pub is_blocked: bool,
    /// Whether its arrival has been reported.
    pub is_announced: bool,

    /// Kept for its allocation even while there is no trip.
    pub route: Arc<Route<D>>,
    pub trip: Option<Trip<D>>,
    pub need: Need,
    /// The most urgent queue that holds it.
    pub queued: Need,

    pub motion: Motion<D>,
    /// The distance that it may walk before it looks ahead along its route for a new aim point.
    pub until_look: f32,
    /// Where it last made progress.
    pub mark: Point<D>,
    /// The time for which it has stayed near `mark`.
    pub held_for: f32,
    /// How often it has been stuck there.
    pub retries: u8,

    /// Its reservation of a narrow passage.
    pub claim: Option<Claim>,
    /// Its right of way at a narrow passage: 0, `HAS_TURN`, `BACKING_OUT` or `WINNER`.
    pub boost: u8,
    /// The time for which it keeps that right of way.
    pub boost_for: f32,
}

impl<const D: usize> Walker<D> {
    pub fn new(id: AgentId, layer: u16, agent: &Agent<D>) -> Self {
        Self {
            id,
            layer,
            profile: agent.profile,
            priority: agent.avoidance.priority,
            manual_links: agent.manual_links,
            target: None,
            within: 0.0,
            waypoint: 0,
            slot: None,
            status: Status::Idle,
            is_blocked: false,
            is_announced: false,
            route: Arc::default(),
            trip: None,
            need: Need::None,
            queued: Need::None,
            motion: Motion::Halt,
            until_look: 0.0,
            mark: agent.position,
            held_for: 0.0,
            retries: 0,
            claim: None,
            boost: 0,
            boost_for: 0.0,
        }
    }

    pub fn retarget(&mut self, target: Target<D>, within: f32) {
        // A point that has only moved keeps its trip. The next look-ahead decides whether to replan.
        let has_moved = self.slot.is_none()
            && matches!(
                (&self.target, &target),
                (Some(Target::Point(_)), Target::Point(_))
                    | (Some(Target::AwayFrom { .. }), Target::AwayFrom { .. })
            );
        self.target = Some(target);
        self.within = within;
        self.waypoint = 0;
        self.slot = None;
        self.until_look = 0.0;
        if !has_moved {
            self.reset_progress();
        }
        if matches!(self.status, Status::Idle | Status::Arrived) || !has_moved {
            self.status = if self.is_crossing() { Status::AtLink } else { Status::Moving };
        }
    }

    /// Forgets the route to the last goal, and the progress toward it.
    pub fn reset_progress(&mut self) {
        self.drop_trip();
        self.is_blocked = false;
        self.is_announced = false;
        self.held_for = 0.0;
        self.retries = 0;
    }

    pub fn make_idle(&mut self) {
        self.reset_progress();
        self.target = None;
        self.slot = None;
        self.need = Need::None;
        if !self.is_crossing() {
            self.status = Status::Idle;
            self.motion = Motion::Halt;
        }
    }

    /// Abandons the route. The next step looks ahead again, and requests a new one.
    pub fn drop_trip(&mut self) {
        self.trip = None;
        self.claim = None;
        self.until_look = 0.0;
        if let Some(slot) = &mut self.slot {
            slot.shares_route = false;
        }
    }

    pub fn request_route(&mut self, need: Need) {
        self.need = self.need.max(need);
    }

    /// The route to write to, which is a new one if a snapshot or a group shares the old.
    pub fn route_mut(&mut self) -> &mut Route<D> {
        if Arc::get_mut(&mut self.route).is_none() {
            self.route = Arc::default();
        }
        Arc::make_mut(&mut self.route)
    }

    /// Its priority in the crowd, where each of the game's levels is split into three.
    pub fn crowd_priority(&self) -> i8 {
        // Agents that back out outrank the winner, or it would wedge them into the corner of a bend.
        let level = if self.boost == WINNER { HAS_TURN } else { self.boost };
        3 * self.priority + level as i8
    }

    pub fn is_crossing(&self) -> bool {
        matches!(self.motion, Motion::Manual(..))
    }

    /// Whether it is waiting for its turn at a narrow passage.
    #[inline]
    pub fn is_waiting(&self) -> bool {
        self.claim.is_some_and(|claim| !claim.is_admitted)
    }
}
