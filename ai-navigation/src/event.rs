//! What happened in a step.

use crate::{AgentId, LinkId, Point};

/// Something that happened to an agent in the last step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Event {
    /// It has reached its target. For a target that moves, this comes each time it catches up.
    Arrived(AgentId),
    /// It has passed the waypoint with this index, and goes on to the next.
    Waypoint(AgentId, usize),
    /// It has found that no path leads to its target.
    Blocked(AgentId),
    /// It was blocked, and a way has opened.
    Resumed(AgentId),
    /// Other agents have long kept it from making progress. It keeps trying.
    Stuck(AgentId),
    /// The agent that it chased or fled from was removed, so it is idle.
    TargetGone(AgentId),
    /// It has [`manual_links`](crate::Agent::manual_links), and waits to be taken across.
    AtLink {
        /// Who waits.
        agent: AgentId,
        /// The link.
        link: LinkId,
        /// The end at which it stands.
        from: Point,
        /// The other end.
        to: Point,
    },
    /// It has crossed a link by itself. With physics of your own, move its body to its new position.
    Crossed(AgentId, LinkId),
}

impl Event {
    /// The agent that it happened to.
    pub fn agent(&self) -> AgentId {
        match *self {
            Self::Arrived(agent)
            | Self::Waypoint(agent, _)
            | Self::Blocked(agent)
            | Self::Resumed(agent)
            | Self::Stuck(agent)
            | Self::TargetGone(agent)
            | Self::AtLink { agent, .. }
            | Self::Crossed(agent, _) => agent,
        }
    }
}
