//! What can be wrong with the data that is given to this crate.

use crate::{AgentId, Point};

/// Data that was refused where it entered. A refused call changes nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A number that cannot be used, with the name of its field.
    #[error("{name} is {value}, but must be {rule}")]
    Number {
        /// The field.
        name: &'static str,
        /// What it was given.
        value: f32,
        /// What it may be.
        rule: &'static str,
    },
    /// More of something than is allowed.
    #[error("there can be at most {limit} {what}")]
    Limit {
        /// What there is too much of.
        what: &'static str,
        /// How much there may be.
        limit: usize,
    },
    /// An agent that has been removed.
    #[error("{0} is not there")]
    Gone(AgentId),
    /// The id of an obstacle, area, link, profile or set of places that this world does not have.
    #[error("there is no {what} {number}")]
    Unknown {
        /// The kind of id.
        what: &'static str,
        /// Its number.
        number: u32,
    },
    /// An empty list of these.
    #[error("there must be at least one {0}")]
    Empty(&'static str),
    /// An agent that is listed twice in one group.
    #[error("{0} is listed twice")]
    Repeated(AgentId),
    /// A cell was edited on a map of polygons.
    #[error("the map is not a grid")]
    NotAGrid,
    /// A link was finished by an agent that is not at one.
    #[error("{0} is not at a link")]
    NotAtLink(AgentId),
    /// A map or shape that pathfinding refuses.
    #[error(transparent)]
    Pathing(#[from] ai_pathing::Error),
    /// An agent or shape that avoidance refuses.
    #[error(transparent)]
    Steering(#[from] ai_steering::Error),
    /// A save that contradicts itself.
    #[error("cannot load: {0}")]
    Save(&'static str),
}

pub(crate) fn require(
    holds: bool,
    name: &'static str,
    value: f32,
    rule: &'static str,
) -> Result<(), Error> {
    holds.then_some(()).ok_or(Error::Number { name, value, rule })
}

pub(crate) fn at_most(what: &'static str, count: usize, limit: usize) -> Result<(), Error> {
    (count <= limit).then_some(()).ok_or(Error::Limit { what, limit })
}

pub(crate) fn check_point(name: &'static str, point: Point) -> Result<(), Error> {
    point.iter().try_for_each(|&x| require(x.abs() <= 1e11, name, x, "within 1e11 of zero"))
}

pub(crate) fn check_distance(name: &'static str, value: f32) -> Result<(), Error> {
    require((0.0..=1e9).contains(&value), name, value, "from 0 to 1e9")
}
