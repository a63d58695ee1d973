//! Area types, and the filter that prices or forbids them for one query.

use crate::Error;
use crate::error::check_number;
use crate::xz::min;

/// The number of area types. An area is a `u8` below this, and its meaning is up to the game.
pub const AREAS: usize = 32;
/// The area of ordinary ground.
pub const GROUND: u8 = 0;
/// The area of generated links that drop off a ledge.
pub const DROP: u8 = 30;
/// The area of generated links that jump over a gap.
pub const JUMP: u8 = 31;
/// In place of an area: a triangle that nobody can stand on, or a volume that is an obstacle.
pub const BLOCKED: u8 = u8::MAX;

/// Refuses anything but an area or [`BLOCKED`].
pub(crate) fn check_area(area: u8) -> Result<(), Error> {
    if usize::from(area) < AREAS || area == BLOCKED { Ok(()) } else { Err(Error::Area(area)) }
}

/// Who is asking: an agent size, the areas that it may not enter, and what the others cost.
///
/// The default is the first agent size, with every area allowed at a cost of 1 per unit of length.
/// An agent that already stands in an excluded area may move within that area and leave it.
///
/// ```
/// use ai_navmesh::Filter;
///
/// const MUD: u8 = 1;
/// const LOCKED_DOOR: u8 = 2;
/// let guard = Filter::for_agent(0).with_cost(MUD, 3.0)?.excluding(LOCKED_DOOR);
/// assert!(!guard.allows(LOCKED_DOOR) && guard.cost(MUD) == 3.0);
/// # Ok::<(), ai_navmesh::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias = "QueryFilter")]
pub struct Filter {
    costs: [f32; AREAS],
    /// One bit for each area.
    excluded: u32,
    /// The lowest cost, or 1 if that is lower. It scales the search's heuristic.
    lowest_cost: f32,
    /// Whether every cost is 1.
    is_uniform: bool,
    agent: u8,
}

impl Default for Filter {
    fn default() -> Self {
        Self::for_agent(0)
    }
}

impl Filter {
    /// The filter for an index into [`Settings::agents`](crate::Settings::agents). With an index
    /// that the mesh lacks, every point is off the mesh.
    pub const fn for_agent(agent: u8) -> Self {
        Self { costs: [1.0; AREAS], excluded: 0, lowest_cost: 1.0, is_uniform: true, agent }
    }

    /// The same areas and costs for another agent size.
    #[must_use]
    pub const fn with_agent(mut self, agent: u8) -> Self {
        self.agent = agent;
        self
    }

    /// Forbids the polygons and links of an area. Does nothing if the area does not exist.
    #[must_use]
    pub const fn excluding(mut self, area: u8) -> Self {
        self.excluded |= bit(area);
        self
    }

    /// Allows an area again. Does nothing if the area does not exist.
    #[must_use]
    pub const fn including(mut self, area: u8) -> Self {
        self.excluded &= !bit(area);
        self
    }

    /// Sets what a unit of length costs in an area, and the factor on the cost of that area's links.
    /// A cost below 1 weakens the heuristic and slows every search, so raise the other areas instead
    /// where you can.
    ///
    /// # Errors
    /// [`Error::Area`] if the area does not exist, and [`Error::Number`] unless the cost is from
    /// 0.001 to 1,000,000.
    pub fn with_cost(mut self, area: u8, cost: f32) -> Result<Self, Error> {
        check_number("an area's cost", cost, (1e-3..=1e6).contains(&cost), "from 0.001 to 1e6")?;
        *self.costs.get_mut(usize::from(area)).ok_or(Error::Area(area))? = cost;
        self.lowest_cost = self.costs.into_iter().fold(1.0, min);
        self.is_uniform = self.costs == [1.0; AREAS];
        Ok(self)
    }

    /// The index of the agent size.
    pub const fn agent(&self) -> u8 {
        self.agent
    }

    /// Whether an area exists and may be entered.
    #[inline]
    pub const fn allows(&self, area: u8) -> bool {
        !self.excluded & bit(area) != 0
    }

    /// The cost of a unit of length in an area; infinity if the area does not exist.
    #[inline]
    pub fn cost(&self, area: u8) -> f32 {
        self.costs.get(usize::from(area)).copied().unwrap_or(f32::INFINITY)
    }

    /// Whether an agent may step from a polygon of one area into a polygon of another.
    #[inline]
    pub(crate) fn allows_step(&self, from: u8, to: u8) -> bool {
        from == to || self.allows(to)
    }

    pub(crate) fn is_uniform(&self) -> bool {
        self.is_uniform
    }

    pub(crate) fn excludes_any(&self) -> bool {
        self.excluded != 0
    }

    pub(crate) fn lowest_cost(&self) -> f32 {
        self.lowest_cost
    }
}

#[inline]
const fn bit(area: u8) -> u32 {
    1u32.unbounded_shl(area as u32)
}

#[cfg(feature = "serde")]
mod saved {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::Filter;

    /// The variant's name is the format's version. Only costs other than 1 are listed.
    #[derive(Serialize, Deserialize)]
    enum Saved {
        V1 { agent: u8, excluded: u32, costs: Vec<(u8, f32)> },
    }

    impl Serialize for Filter {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            let costs = (0..).zip(self.costs).filter(|&(_, cost)| cost != 1.0).collect();
            Saved::V1 { agent: self.agent, excluded: self.excluded, costs }.serialize(serializer)
        }
    }

    impl<'de> Deserialize<'de> for Filter {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let Saved::V1 { agent, excluded, costs } = Saved::deserialize(deserializer)?;
            let mut filter = Self { excluded, ..Self::for_agent(agent) };
            for (area, cost) in costs {
                filter = filter.with_cost(area, cost).map_err(D::Error::custom)?;
            }
            Ok(filter)
        }
    }
}
