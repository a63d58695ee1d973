//! How a search or a ray ends, on every kind of map.

use std::fmt;

use nalgebra::{Point2, Vector2};

use crate::Crossing;

/// A route, borrowed from the search that found it. Keep it with [`to_owned`](Path::to_owned).
#[derive(Debug, PartialEq)]
pub struct Path<'a, P> {
    /// The start, each point where the route turns, and the end. Never empty.
    pub points: &'a [P],
    /// What the route costs, which is its length where nothing has a cost of its own. Grids count
    /// in cells, whatever their cell size.
    pub cost: f64,
    /// The legs that cross links, in order.
    pub links: &'a [Crossing],
}

impl<P> Clone for Path<'_, P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P> Copy for Path<'_, P> {}

impl<P: Clone> Path<'_, P> {
    /// Copies the path, so that it outlives the next search.
    pub fn to_owned(&self) -> OwnedPath<P> {
        OwnedPath { points: self.points.to_vec(), cost: self.cost, links: self.links.to_vec() }
    }
}

/// A [`Path`] that owns its points, to keep in a component or a save.
#[derive(Clone, Debug, PartialEq)]
pub struct OwnedPath<P> {
    /// The start, each point where the route turns, and the end.
    pub points: Vec<P>,
    /// What the route costs.
    pub cost: f64,
    /// The legs that cross links, in order.
    pub links: Vec<Crossing>,
}

impl<P> OwnedPath<P> {
    /// Borrows the path, for the functions that take a [`Path`].
    pub fn as_path(&self) -> Path<'_, P> {
        Path { points: &self.points, cost: self.cost, links: &self.links }
    }
}

/// A path, or the reason why there is none.
#[derive(Debug, PartialEq)]
#[must_use]
pub enum Outcome<'a, P> {
    /// The cheapest path to the goal.
    Found(Path<'a, P>),
    /// The start is the goal. The path is that one point.
    AlreadyThere(Path<'a, P>),
    /// The goal cannot be reached, and as asked, this leads as near to it as is possible.
    Partial(Path<'a, P>),
    /// The search needs more budget. This leads to the most promising place so far.
    OutOfBudget(Path<'a, P>),
    /// Both ends are free, but no path joins them.
    Unreachable,
    /// The start is in a wall.
    StartBlocked,
    /// The goal is in a wall.
    GoalBlocked,
    /// The start is off the map.
    StartOutside,
    /// The goal is off the map.
    GoalOutside,
    /// The cost of entering this place was negative or NaN.
    BadCost(P),
    /// The search gave up at its limit of [`MAX_NODES`](crate::graph::MAX_NODES), so the goal may or
    /// may not be reachable. This leads to the most promising place that it found.
    OutOfNodes(Path<'a, P>),
}

impl<'a, P> Outcome<'a, P> {
    /// The path, if it ends at the goal.
    pub fn found(&self) -> Option<Path<'a, P>> {
        match self {
            Self::Found(path) | Self::AlreadyThere(path) => Some(*path),
            _ => None,
        }
    }

    /// The path, even if it stops short of the goal.
    pub fn path(&self) -> Option<Path<'a, P>> {
        match self {
            Self::Partial(path) | Self::OutOfBudget(path) | Self::OutOfNodes(path) => Some(*path),
            _ => self.found(),
        }
    }

    /// Whether the search is over, as opposed to waiting for more budget.
    pub fn is_final(&self) -> bool {
        !matches!(self, Self::OutOfBudget(_))
    }
}

impl<P: fmt::Debug> fmt::Display for Outcome<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Found(path) => write!(f, "found a path that costs {:.2}", path.cost),
            Self::AlreadyThere(_) => f.write_str("the start is the goal"),
            Self::Partial(_) => f.write_str("the goal is out of reach; the path ends near it"),
            Self::OutOfBudget(_) => f.write_str("still searching"),
            Self::OutOfNodes(_) => f.write_str("the search gave up at its limit of nodes"),
            Self::Unreachable => f.write_str("no path joins the start to the goal"),
            Self::StartBlocked => f.write_str("the start is in a wall"),
            Self::GoalBlocked => f.write_str("the goal is in a wall"),
            Self::StartOutside => f.write_str("the start is off the map"),
            Self::GoalOutside => f.write_str("the goal is off the map"),
            Self::BadCost(place) => write!(f, "the cost at {place:?} is negative or NaN"),
        }
    }
}

/// An outcome without its path, for keeping.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Ending<P> {
    Found,
    Partial,
    OutOfBudget,
    Unreachable,
    StartBlocked,
    GoalBlocked,
    StartOutside,
    GoalOutside,
    BadCost(P),
    OutOfNodes,
}

impl<P: Clone> Ending<P> {
    pub fn of(outcome: &Outcome<'_, P>) -> Self {
        match outcome {
            Outcome::Found(_) | Outcome::AlreadyThere(_) => Self::Found,
            Outcome::Partial(_) => Self::Partial,
            Outcome::OutOfBudget(_) => Self::OutOfBudget,
            Outcome::OutOfNodes(_) => Self::OutOfNodes,
            Outcome::Unreachable => Self::Unreachable,
            Outcome::StartBlocked => Self::StartBlocked,
            Outcome::GoalBlocked => Self::GoalBlocked,
            Outcome::StartOutside => Self::StartOutside,
            Outcome::GoalOutside => Self::GoalOutside,
            Outcome::BadCost(place) => Self::BadCost(place.clone()),
        }
    }

    pub fn with<'a>(&self, points: &'a [P], cost: f64) -> Outcome<'a, P> {
        self.with_path(Path { points, cost, links: &[] })
    }

    pub fn with_path<'a>(&self, path: Path<'a, P>) -> Outcome<'a, P> {
        match self {
            Self::Found if path.points.len() == 1 => Outcome::AlreadyThere(path),
            Self::Found => Outcome::Found(path),
            Self::Partial => Outcome::Partial(path),
            Self::OutOfBudget => Outcome::OutOfBudget(path),
            Self::OutOfNodes => Outcome::OutOfNodes(path),
            Self::Unreachable => Outcome::Unreachable,
            Self::StartBlocked => Outcome::StartBlocked,
            Self::GoalBlocked => Outcome::GoalBlocked,
            Self::StartOutside => Outcome::StartOutside,
            Self::GoalOutside => Outcome::GoalOutside,
            Self::BadCost(place) => Outcome::BadCost(place.clone()),
        }
    }
}

/// What produced an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Technique {
    /// No search was needed: the two ends, or their regions, settled it.
    Inspection,
    /// A*, which looks at every neighbour.
    AStar,
    /// Jump point search, which skips along open ground.
    JumpPoints,
    /// Routes that were prepared, to which the two ends were linked.
    Index,
    /// Hierarchical search, whose paths may cost a little more than the cheapest.
    Hierarchy,
}

/// How the last answer was reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Explanation {
    /// What was used.
    pub technique: Technique,
    /// Why that was used.
    pub reason: &'static str,
    /// The nodes expanded, which is the budget spent.
    pub expanded: u32,
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = match self.technique {
            Technique::Inspection => return write!(f, "no search: {}", self.reason),
            Technique::Index => return write!(f, "the prepared index, because {}", self.reason),
            Technique::AStar => "A*",
            Technique::JumpPoints => "jump point search",
            Technique::Hierarchy => "hierarchical search",
        };
        write!(f, "{name}, because {}; {} nodes expanded", self.reason, self.expanded)
    }
}

/// Where a ray met a wall.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// The point on the wall.
    pub point: Point2<f32>,
    /// The unit vector out of the wall; zero if the ray began inside one.
    pub normal: Vector2<f32>,
    /// How far along the ray that is, from 0 to 1.
    pub fraction: f32,
}

#[cfg(feature = "serde")]
mod saved {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{Crossing, OwnedPath};

    /// The variant's name is the format's version. The cost is kept as bits, which no text format
    /// rounds.
    #[derive(Serialize, Deserialize)]
    enum Saved<P, L> {
        V1 { points: P, cost_bits: u64, links: L },
    }

    impl<P: Serialize> Serialize for OwnedPath<P> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            Saved::V1 { points: &self.points, cost_bits: self.cost.to_bits(), links: &self.links }
                .serialize(serializer)
        }
    }

    impl<'de, P: Deserialize<'de>> Deserialize<'de> for OwnedPath<P> {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let Saved::<Vec<P>, Vec<Crossing>>::V1 { points, cost_bits, links } =
                Saved::deserialize(deserializer)?;
            let cost = f64::from_bits(cost_bits);
            let Some(legs) = points.len().checked_sub(1) else {
                return Err(D::Error::custom("the path has no points"));
            };
            if !(cost.is_finite() && cost >= 0.0) {
                return Err(D::Error::custom("the path's cost is negative or not finite"));
            }
            if !links.iter().map(|crossing| crossing.leg).chain([legs]).is_sorted_by(|a, b| a < b) {
                return Err(D::Error::custom("the path's links do not match its legs"));
            }
            Ok(Self { points, cost, links })
        }
    }
}
