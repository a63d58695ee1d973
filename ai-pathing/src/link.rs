//! Off-mesh links: jumps, ladders and teleporters that join two places on a map.
//!
//! A link is an extra edge in the search graph. It can be cheaper than the distance between its
//! ends, so each kind of map adjusts its heuristic to stay admissible.

use nalgebra::{Point, Scalar};

/// An off-mesh link: a connection between two places at any distance, such as a jump, a ladder or a
/// teleporter. A search uses a link when that gives the shortest path.
///
/// ```
/// use ai_pathing::{Grid, Link};
///
/// let mut grid = Grid::from_fn(5, 1, |x, _| x != 2)?;
/// grid.add_link(Link::one_way([1, 0], [3, 0], 2.0))?;
/// grid.refresh_regions();
/// assert_eq!(grid.reaches([0, 0], [4, 0]), Some(true));
/// assert_eq!(grid.reaches([4, 0], [0, 0]), Some(false));
/// # Ok::<(), ai_pathing::Error>(())
/// ```
#[doc(alias("OffMeshLink", "OffMeshConnection", "teleporter"))]
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Link<P> {
    /// The entrance.
    pub from: P,
    /// The exit.
    pub to: P,
    /// The cost of crossing, in the same unit as a path's cost. Must be finite and not negative. It
    /// may be less than the distance between the ends.
    pub cost: f32,
    /// Whether it can also be crossed from `to` to `from`.
    pub two_way: bool,
}

impl<T: Scalar, const D: usize> Link<Point<T, D>> {
    /// A link that can only be crossed from `from` to `to`.
    pub fn one_way(from: impl Into<[T; D]>, to: impl Into<[T; D]>, cost: f32) -> Self {
        Self { from: Point::from(from.into()), to: Point::from(to.into()), cost, two_way: false }
    }

    /// A link that can be crossed in both directions.
    pub fn two_way(from: impl Into<[T; D]>, to: impl Into<[T; D]>, cost: f32) -> Self {
        Self { two_way: true, ..Self::one_way(from, to, cost) }
    }
}

/// Identifies a link within one map. A map never reuses an id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct LinkId(pub(crate) u32);

impl LinkId {
    /// The id with this number, for a map of your own that reports links in its paths.
    pub fn from_number(number: u32) -> Self {
        Self(number)
    }

    /// The id as a number. A map numbers its links from 0.
    pub fn number(self) -> u32 {
        self.0
    }
}

/// Marks a leg of a path that crosses a link instead of being walked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Crossing {
    /// The link is entered at `points[leg]` and left at `points[leg + 1]`.
    pub leg: usize,
    /// The link that is crossed.
    pub link: LinkId,
}
