//! What happened to navigating agents in a tick.

use ai_navigation::LinkId;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;

/// An agent has reached its target. For a target that moves, this is written each time that the
/// agent catches up.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Arrived {
    /// The agent.
    pub entity: Entity,
}

/// Something other than an [arrival](Arrived) has happened to an agent.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
pub struct NavMessage {
    /// The agent.
    pub entity: Entity,
    /// What happened.
    pub kind: NavMessageKind,
}

/// What a [`NavMessage`] reports.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum NavMessageKind {
    /// The agent has passed the waypoint with this index.
    Waypoint(usize),
    /// No path leads to its target, so it goes to the nearest point that it can reach.
    Blocked,
    /// It was blocked, and a path has opened.
    Resumed,
    /// Other agents have long kept it from making progress. It keeps trying.
    Stuck,
    /// The entity that it chased or fled from is gone, so it is idle.
    TargetGone,
    /// It has reached a link that it does not cross in one tick.
    AtLink {
        /// The link.
        link: LinkId,
        /// The end at which it stands, in world space.
        from: Vec3,
        /// The other end.
        to: Vec3,
    },
    /// It has crossed a link by itself.
    Crossed(LinkId),
}
