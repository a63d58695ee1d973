//! What the world remembers about one agent, apart from its body.

use std::sync::Arc;

use ai_pathing::follow::Follower;
use ai_pathing::{Crossing, OwnedPath};

use crate::deadlocks::WINNER;
use crate::group::Slot;
use crate::map::{Bounds, distance};
use crate::passages::Claim;
use crate::{AgentId, Point, ProfileId, Status, Target};

/// The corners for which a route has room from the start, so that most never allocate again.
const CORNERS: usize = 64;

/// A path in world units. Snapshots and the members of a group share it.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Route {
    pub path: OwnedPath<Point>,
    pub bounds: Bounds,
}

impl Default for Route {
    fn default() -> Self {
        // A path is never empty.
        let mut points = Vec::with_capacity(CORNERS);
        points.push(Point::origin());
        let path = OwnedPath { points, cost: 0.0, links: Vec::new() };
        Self { path, bounds: Bounds::default() }
    }
}

impl Route {
    /// The walk from `position` by way of the end of a leg to the end of the route.
    pub fn remaining(&self, leg: usize, position: Point) -> f32 {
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

/// An agent's use of its route.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Trip {
    pub follower: Follower,
    /// The goal, as it was when the route was found.
    pub goal: Point,
    /// Where the agent will stand: the goal, or the nearest point to it that can be reached.
    pub end: Point,
}

/// What an agent's body has been told to do.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Motion {
    /// Stand still: it is idle, within range of its target, or waiting.
    #[default]
    Halt,
    /// Head for a point on the way.
    Toward(Point),
    /// Go to the end of the trip, and rest there.
    Finish(Point),
    /// Head for the entrance of a link.
    Enter(Crossing, Point),
    /// Wait at a link for the game. The point is the exit.
    Manual(Crossing, Point),
}

/// How soon an agent needs a route.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Need {
    #[default]
    None,
    /// Its route will do for now, but a better one may exist.
    Refresh,
    Urgent,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Walker {
    pub id: AgentId,
    pub layer: u16,
    pub profile: ProfileId,
    pub priority: i8,
    pub manual_links: bool,

    pub target: Option<Target>,
    /// How near to its target it must get.
    pub within: f32,
    /// The index of the waypoint that it is bound for.
    pub waypoint: u32,
    pub slot: Option<Slot>,

    pub status: Status,
    pub is_blocked: bool,
    /// Whether its arrival has been reported.
    pub is_announced: bool,

    /// Kept for its memory even while there is no trip.
    pub route: Arc<Route>,
    pub trip: Option<Trip>,
    pub need: Need,
    /// The most urgent queue that holds it.
    pub queued: Need,

    pub motion: Motion,
    /// How much further it may walk before it looks again.
    pub until_look: f32,
    /// Where it last made progress, and for how many radii of walking it has been there.
    pub mark: Point,
    pub held_for: f32,
    /// How often it has been stuck there.
    pub retries: u8,

    pub claim: Option<Claim>,
    /// Its right of way at a narrow passage (0, 1, `BACKING_OUT` or `WINNER`), and for how many more radii.
    pub boost: u8,
    pub boost_for: f32,
}

impl Walker {
    pub fn new(id: AgentId, layer: u16, agent: &crate::Agent) -> Self {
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

    /// Gives up its route, and looks again in the next step.
    pub fn drop_trip(&mut self) {
        self.trip = None;
        self.claim = None;
        self.until_look = 0.0;
        if let Some(slot) = &mut self.slot {
            slot.shares_route = false;
        }
    }

    pub fn ask(&mut self, need: Need) {
        self.need = self.need.max(need);
    }

    /// Its route to write to, which is a new one if a snapshot or a group shares the old.
    pub fn route_mut(&mut self) -> &mut Route {
        if Arc::get_mut(&mut self.route).is_none() {
            self.route = Arc::default();
        }
        Arc::make_mut(&mut self.route)
    }

    /// Its priority in the crowd. Each of the game's levels has three.
    pub fn crowd_priority(&self) -> i8 {
        // Those who back out outrank the winner, or it would wedge them into the corner of a bend.
        let level = if self.boost == WINNER { 1 } else { self.boost };
        3 * self.priority + level as i8
    }

    pub fn is_crossing(&self) -> bool {
        matches!(self.motion, Motion::Manual(..))
    }
}
