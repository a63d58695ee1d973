//! The events of a step.

use crate::{AgentId, LinkId, Point};

/// Something that happened to an agent in the last step. Read them with
/// [`Navigation::events`](crate::Navigation::events).
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Event<const D: usize = 2> {
    /// The agent has reached its target. For a moving target, this comes each time it catches up.
    Arrived(AgentId),
    /// The agent has passed the waypoint with this index, and goes on to the next.
    Waypoint(AgentId, usize),
    /// No path leads to the agent's target.
    Blocked(AgentId),
    /// The agent was blocked, and now has a path.
    Resumed(AgentId),
    /// The agent has become [`Stuck`](crate::Status::Stuck).
    Stuck(AgentId),
    /// The agent that this one chased or fled from was removed, so this one is idle.
    TargetGone(AgentId),
    /// An agent with [`manual_links`](crate::Agent::manual_links) or a
    /// [`link_speed`](crate::Agent::link_speed) has reached a link. Start its animation.
    AtLink {
        /// The agent.
        agent: AgentId,
        /// The link.
        link: LinkId,
        /// The end at which the agent stands.
        from: Point<D>,
        /// The other end.
        to: Point<D>,
    },
    /// The agent has crossed a link by itself. With physics of your own, move its body to its new
    /// position.
    Crossed(AgentId, LinkId),
}

impl<const D: usize> Event<D> {
    /// The agent that the event happened to.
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
