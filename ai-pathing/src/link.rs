//! Links: jumps, ladders and teleporters that join two places of a map.

/// Joins two places that need not be near each other. Searches take it when it is the cheapest way.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Link<P> {
    /// Where it is entered.
    pub from: P,
    /// Where it leads.
    pub to: P,
    /// What crossing it costs, in the unit of a path's cost. Finite and not negative. It may be less
    /// than the distance between the ends.
    pub cost: f32,
    /// Whether it can also be crossed from `to` to `from`.
    pub two_way: bool,
}

impl<P> Link<P> {
    /// A link that can only be crossed from `from` to `to`.
    pub fn one_way(from: impl Into<P>, to: impl Into<P>, cost: f32) -> Self {
        Self { from: from.into(), to: to.into(), cost, two_way: false }
    }

    /// A link that can be crossed in both directions.
    pub fn two_way(from: impl Into<P>, to: impl Into<P>, cost: f32) -> Self {
        Self { two_way: true, ..Self::one_way(from, to, cost) }
    }
}

/// Names a link of one map. A map never gives the same id to two links.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct LinkId(pub(crate) u32);

impl LinkId {
    /// The id with this number, for a map of your own that reports links in its paths.
    pub fn from_number(number: u32) -> Self {
        Self(number)
    }

    /// Its number. A map counts its links up from 0.
    pub fn number(self) -> u32 {
        self.0
    }
}

/// A leg of a path that crosses a link, and is not walked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Crossing {
    /// The link is entered at `points[leg]` and left at `points[leg + 1]`.
    pub leg: usize,
    /// Which link it is.
    pub link: LinkId,
}
