//! The results of searches and raycasts, which every kind of map shares.

use std::fmt;

use nalgebra::{Point2, Vector2};

use crate::Crossing;

/// A path that borrows the memory of the search that found it. Call [`to_owned`](Path::to_owned) to
/// keep it.
///
/// ```
/// use ai_pathing::grid::{Grid, Search};
///
/// let grid = Grid::new(10, 10)?;
/// let mut search = Search::new();
/// let path = grid.find_path([0, 0], [5, 0], &mut search).found().unwrap();
/// assert_eq!(path.points, [[0, 0].into(), [5, 0].into()]);
/// assert_eq!(path.cost, 5.0);
/// # Ok::<(), ai_pathing::Error>(())
/// ```
#[doc(alias("route"))]
#[derive(Debug, PartialEq)]
pub struct Path<'a, P> {
    /// The waypoints: the start, each point where the path turns, and the end. Never empty. The
    /// stretch between two consecutive points is called a *leg*.
    pub points: &'a [P],
    /// The total cost, which equals the length if the map has no terrain costs or links. Grids
    /// measure length in cells, whatever their cell size.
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
    /// The waypoints: the start, each point where the path turns, and the end.
    pub points: Vec<P>,
    /// The total cost.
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

/// The result of a search: a path, or the reason why there is none.
///
/// ```
/// use ai_pathing::grid::{Grid, Search};
/// use ai_pathing::Outcome;
///
/// let grid = Grid::from_fn(5, 1, |x, _| x != 2)?;
/// let mut search = Search::new();
/// assert_eq!(grid.find_path([0, 0], [2, 0], &mut search), Outcome::GoalBlocked);
/// assert_eq!(grid.find_path([0, 0], [4, 0], &mut search), Outcome::Unreachable);
/// # Ok::<(), ai_pathing::Error>(())
/// ```
#[doc(alias("PathResult", "PathStatus"))]
#[derive(Debug, PartialEq)]
#[must_use]
pub enum Outcome<'a, P> {
    /// A path to the goal. It is the shortest path, unless a [`Hierarchy`](crate::grid::Hierarchy)
    /// found it or the map was edited during the search.
    Found(Path<'a, P>),
    /// The start is the goal. The path is that one point.
    AlreadyThere(Path<'a, P>),
    /// The goal is unreachable and the query set `or_nearest`. The path ends at the reachable place
    /// that is nearest to the goal.
    Partial(Path<'a, P>),
    /// The search needs more budget. The path ends at the expanded node that is nearest to the goal
    /// so far.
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
    /// The caller's cost function gave a negative or NaN cost for entering this place.
    BadCost(P),
    /// The search stopped at its limit of [`MAX_NODES`](crate::graph::MAX_NODES), so the goal may
    /// or may not be reachable. The path ends at the expanded node with the lowest heuristic.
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

    /// Whether the search has finished. Only [`OutOfBudget`](Self::OutOfBudget) is not final.
    pub fn is_final(&self) -> bool {
        !matches!(self, Self::OutOfBudget(_))
    }
}

impl<P: fmt::Debug> fmt::Display for Outcome<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Found(path) => write!(f, "found a path that costs {:.2}", path.cost),
            Self::AlreadyThere(_) => f.write_str("the start is the goal"),
            Self::Partial(_) => f.write_str("the goal is unreachable; the path ends near it"),
            Self::OutOfBudget(_) => f.write_str("still searching"),
            Self::OutOfNodes(_) => f.write_str("the search stopped at its node limit"),
            Self::Unreachable => f.write_str("no path joins the start to the goal"),
            Self::StartBlocked => f.write_str("the start is in a wall"),
            Self::GoalBlocked => f.write_str("the goal is in a wall"),
            Self::StartOutside => f.write_str("the start is off the map"),
            Self::GoalOutside => f.write_str("the goal is off the map"),
            Self::BadCost(place) => write!(f, "the cost at {place:?} is negative or NaN"),
        }
    }
}

/// An [`Outcome`] without its path, so that it can be stored. The order of the variants is part of
/// the save format.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Status<P> {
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

impl<P: Clone> Status<P> {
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

    pub fn with_points<'a>(&self, points: &'a [P], cost: f64) -> Outcome<'a, P> {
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

/// The algorithm that answered a query.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Technique {
    /// No search was needed: the endpoints, their connected regions or a line-of-sight test gave
    /// the answer.
    Inspection,
    /// A* search.
    AStar,
    /// Jump point search (JPS).
    JumpPoints,
    /// A lookup in precomputed hub labels.
    Index,
    /// Hierarchical pathfinding (HPA*), whose paths may cost slightly more than the shortest.
    Hierarchy,
}

/// Which algorithm answered the last query, why it was chosen, and how much work it did.
///
/// ```
/// use ai_pathing::grid::{Grid, Search};
///
/// let grid = Grid::new(10, 10)?;
/// let mut search = Search::new();
/// assert!(grid.find_path([0, 0], [9, 3], &mut search).found().is_some());
/// assert_eq!(search.explain().unwrap().to_string(), "no search: the direct path is clear");
/// # Ok::<(), ai_pathing::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Explanation {
    /// The algorithm.
    pub technique: Technique,
    /// Why that algorithm was chosen, for people to read. The wording may change.
    pub reason: &'static str,
    /// The budget spent, which is about the number of nodes expanded.
    pub expanded: u32,
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = match self.technique {
            Technique::Inspection => return write!(f, "no search: {}", self.reason),
            Technique::Index => return write!(f, "hub labels, because {}", self.reason),
            Technique::AStar => "A*",
            Technique::JumpPoints => "jump point search",
            Technique::Hierarchy => "hierarchical search",
        };
        write!(f, "{name}, because {}; {} nodes expanded", self.reason, self.expanded)
    }
}

/// Where a raycast hit a wall.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// The point on the wall.
    pub point: Point2<f32>,
    /// The wall's unit normal, pointing into free space. Zero if the ray started inside a wall.
    pub normal: Vector2<f32>,
    /// The position of the hit along the ray, from 0 at its start to 1 at its end.
    pub fraction: f32,
}

#[cfg(feature = "serde")]
mod saved {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{Crossing, OwnedPath};

    /// The variant's name is the format version. The cost is stored as bits, so that no text format
    /// rounds it.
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
