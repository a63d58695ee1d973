//! Errors, and the checks on input that produce them.

use crate::{AgentId, Point};

/// Input that was refused. A refused call changes nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A number is NaN or out of range.
    #[error("{name} is {value}, but must be {rule}")]
    Number {
        /// The field or argument.
        name: &'static str,
        /// The value that it was given.
        value: f32,
        /// The values that it accepts.
        rule: &'static str,
    },
    /// A limit on the number of something would be exceeded.
    #[error("there can be at most {limit} {what}")]
    Limit {
        /// What is counted.
        what: &'static str,
        /// The largest number allowed.
        limit: usize,
    },
    /// The agent has been removed, or belongs to another world.
    #[error("{0} has been removed, or belongs to another world")]
    Gone(AgentId),
    /// This world has no obstacle, area, link, profile or set of places with this id.
    #[error("there is no {what} {number}")]
    Unknown {
        /// The kind of id.
        what: &'static str,
        /// The id's number.
        number: u32,
    },
    /// A list of the named items is empty.
    #[error("there must be at least one {0}")]
    Empty(&'static str),
    /// An agent is listed twice in one group.
    #[error("{0} is listed twice")]
    Repeated(AgentId),
    /// A cell was edited on a map of polygons.
    #[error("the map is not a grid")]
    NotAGrid,
    /// The named field of an [`Agent`](crate::Agent) was set on a 2D map.
    #[error("{0} applies only on a navigation mesh")]
    NotAMesh(&'static str),
    /// [`finish_link`](crate::Navigation::finish_link) was called for an agent that is not at a link.
    #[error("{0} is not at a link")]
    NotAtLink(AgentId),
    /// `ai-pathing` refused a map or shape.
    #[error(transparent)]
    Pathing(#[from] ai_pathing::Error),
    /// `ai-steering` refused an agent or shape.
    #[error(transparent)]
    Steering(#[from] ai_steering::Error),
    /// `ai-navmesh` refused an edit or a cost.
    #[cfg(feature = "navmesh")]
    #[error(transparent)]
    Mesh(#[from] ai_navmesh::Error),
    /// A save is inconsistent.
    #[error("cannot load: {0}")]
    Save(&'static str),
}

pub(crate) fn require(
    holds: bool,
    name: &'static str,
    value: f32,
    rule: &'static str,
) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Number { name, value, rule }) }
}

pub(crate) fn at_most(what: &'static str, count: usize, limit: usize) -> Result<(), Error> {
    if count <= limit { Ok(()) } else { Err(Error::Limit { what, limit }) }
}

pub(crate) fn check_point<const D: usize>(
    name: &'static str,
    point: Point<D>,
) -> Result<(), Error> {
    point.iter().try_for_each(|&x| require(x.abs() <= 1e11, name, x, "within 1e11 of zero"))
}

pub(crate) fn check_distance(name: &'static str, value: f32) -> Result<(), Error> {
    require((0.0..=1e9).contains(&value), name, value, "from 0 to 1e9")
}

pub(crate) fn check_size(name: &'static str, value: f32) -> Result<(), Error> {
    require((1e-6..=1e6).contains(&value), name, value, "from 1e-6 to 1e6")
}
