//! Formation motion: slot patterns, and optimal slot assignment.
//!
//! A formation is a pattern of slots around an anchor, which is a leader or an invisible body.
//! Steer the anchor, and steer each member to its slot with
//! [`offset_pursuit`](crate::behaviour::offset_pursuit). [`Assignment`] decides which member takes
//! which slot by the Hungarian algorithm (Kuhn, 1955), so that members rarely cross each other's
//! paths.
//!
//! ```
//! use ai_steering::formation::{Assignment, Pattern};
//!
//! let slots: Vec<_> = Pattern::Line.slots(3, 2.0, [0.0, 0.0], [0.0, 1.0]).collect();
//! let mut assignment = Assignment::default();
//! let taken = assignment.assign(&[[9.0, -5.0], [-9.0, -5.0], [0.0, -5.0]], &slots)?;
//! assert_eq!(taken.iter().map(|&slot| slots[slot].x).collect::<Vec<_>>(), [2.0, -2.0, 0.0]);
//! # Ok::<(), ai_steering::Error>(())
//! ```

use std::f32::consts::{PI, TAU};

use crate::behaviour::beside;
use crate::error::{at_least, at_most, finite};
use crate::vector::at_angle;
use crate::{Error, Point, Vector};

/// The maximum number of slots in one assignment. The time is cubic in this number at worst.
pub const MAX_SLOTS: usize = 256;

/// Up to this many members, an assignment is fast wherever the slots are.
const SMALL_ASSIGNMENT: usize = 32;

/// A 2D formation pattern for any number of members. For another pattern, or for 3D, pass your own
/// slots to [`Assignment`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Pattern {
    /// Side by side.
    Line,
    /// One behind another.
    Column,
    /// A V that points forward.
    Wedge,
    /// A ring around the anchor.
    Circle,
    /// Rows that form a square, as nearly as possible.
    Block,
}

impl Pattern {
    /// The positions of `count` slots, at least `spacing` apart, for an anchor that faces along
    /// `heading`.
    ///
    /// The anchor is at the middle of the front row, or at the centre of a circle. A spacing that
    /// is not finite counts as 0.
    pub fn slots(
        self,
        count: usize,
        spacing: f32,
        anchor: impl Into<[f32; 2]>,
        heading: impl Into<[f32; 2]>,
    ) -> impl Iterator<Item = Point> {
        let anchor = Point::from(anchor.into());
        let heading = heading.into();
        let spacing = if spacing.is_finite() { spacing } else { 0.0 };
        (0..count).map(move |slot| {
            let offset = self.offset(slot, count) * spacing;
            anchor + beside(heading, offset.x, offset.y)
        })
    }

    /// A slot's offset as (forward, left), in units of the spacing.
    fn offset(self, slot: usize, count: usize) -> Vector {
        let across = |position: usize, of: usize| position as f32 - 0.5 * (of - 1) as f32;
        match self {
            Self::Line => [0.0, across(slot, count)].into(),
            Self::Column => [-(slot as f32), 0.0].into(),
            Self::Wedge => {
                let rank = slot.div_ceil(2) as f32 * 0.5f32.sqrt();
                [-rank, if slot % 2 == 1 { rank } else { -rank }].into()
            }
            Self::Circle if count == 1 => Vector::zeros(),
            Self::Circle => {
                at_angle(TAU * slot as f32 / count as f32) * (0.5 / libm::sinf(PI / count as f32))
            }
            Self::Block => {
                let width = (count - 1).isqrt() + 1;
                let rank = slot / width;
                [-(rank as f32), across(slot % width, width.min(count - rank * width))].into()
            }
        }
    }
}

/// Assigns members to slots by the Hungarian algorithm. Reuse one value to avoid allocation.
///
/// See the [module's example](self).
#[doc(alias = "Hungarian", alias = "slot assignment")]
#[derive(Clone, Debug, Default)]
pub struct Assignment {
    /// The slot of each member.
    assigned: Vec<usize>,
    /// Each member's dual variable.
    potentials: Vec<f64>,
    slots: Vec<Slot>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Slot {
    /// The member that is assigned to this slot.
    occupant: Option<usize>,
    /// The slot's dual variable.
    potential: f64,
    /// In one search: the least reduced cost of reaching this slot.
    cost: f64,
    /// In one search: the previous slot on the cheapest augmenting path.
    previous: Option<usize>,
    reached: bool,
}

impl Assignment {
    /// Returns the index of each member's slot, chosen to minimise the sum of squared distances.
    ///
    /// Squared distances keep the members in the same relative order however far away the slots
    /// are.
    ///
    /// # Errors
    /// [`Error::TooFew`] if there are fewer slots than members, [`Error::Limit`] if there are more
    /// than [`MAX_SLOTS`], and [`Error::Number`] if a position is not finite.
    pub fn assign<const D: usize>(
        &mut self,
        members: &[impl Into<[f32; D]> + Copy],
        slots: &[impl Into<[f32; D]> + Copy],
    ) -> Result<&[usize], Error> {
        at_most("slots", slots.len(), MAX_SLOTS)?;
        at_least("slots", slots.len(), members.len())?;
        for &member in members {
            finite("a member's position", &member.into())?;
        }
        for &slot in slots {
            finite("a slot", &slot.into())?;
        }
        self.potentials.clear();
        self.potentials.resize(members.len(), 0.0);
        self.slots.clear();
        self.slots.resize(slots.len(), Slot::default());
        // With a slot for each member and none spare, translating or scaling the members does not
        // change the optimum. Laying them over the slots makes the augmenting paths much shorter.
        let mut from = Spread::<D>::IDENTITY;
        let mut to = Spread::<D>::IDENTITY;
        if members.len() == slots.len() && members.len() > SMALL_ASSIGNMENT {
            from = Spread::of(members);
            to = Spread::of(slots);
        }
        let scale = to.radius / from.radius;
        for member in 0..members.len() {
            self.augment(member, |member| {
                let start =
                    from.offset(members[member].into()).map(|coordinate| coordinate * scale);
                move |slot: usize| {
                    let end = to.offset(slots[slot].into());
                    (0..D).map(|axis| start[axis] - end[axis]).map(|gap| gap * gap).sum()
                }
            });
        }
        self.assigned.resize(members.len(), 0);
        for (index, slot) in self.slots.iter().enumerate() {
            if let Some(member) = slot.occupant {
                self.assigned[member] = index;
            }
        }
        Ok(&self.assigned)
    }

    /// Assigns one more member along the shortest augmenting path, which ends in a free slot. The
    /// search is Dijkstra's algorithm on reduced costs. `costs_of(member)` gives that member's cost
    /// for each slot.
    fn augment<C: Fn(usize) -> f64>(&mut self, newcomer: usize, costs_of: impl Fn(usize) -> C) {
        for slot in &mut self.slots {
            slot.cost = f64::INFINITY;
            slot.reached = false;
        }
        let mut displaced = Some(newcomer);
        let mut last_slot = None;
        while let Some(member) = displaced {
            // Relax the edges from this member, and find the cheapest slot not yet reached.
            let cost = costs_of(member);
            let potential = self.potentials[member];
            let mut min_cost = f64::INFINITY;
            let mut next = 0;
            for (index, slot) in self.slots.iter_mut().enumerate() {
                if slot.reached {
                    continue;
                }
                let reduced_cost = cost(index) - potential - slot.potential;
                if reduced_cost < slot.cost {
                    slot.cost = reduced_cost;
                    slot.previous = last_slot;
                }
                if slot.cost < min_cost {
                    min_cost = slot.cost;
                    next = index;
                }
            }
            // Shift the dual variables so that the edge to that slot has zero reduced cost.
            self.potentials[newcomer] += min_cost;
            for slot in &mut self.slots {
                match slot.occupant.filter(|_| slot.reached) {
                    Some(occupant) => {
                        self.potentials[occupant] += min_cost;
                        slot.potential -= min_cost;
                    }
                    None => slot.cost -= min_cost,
                }
            }
            self.slots[next].reached = true;
            displaced = self.slots[next].occupant;
            last_slot = Some(next);
        }
        // Move each member on the path into the next slot.
        while let Some(slot) = last_slot {
            last_slot = self.slots[slot].previous;
            self.slots[slot].occupant =
                last_slot.map_or(Some(newcomer), |previous| self.slots[previous].occupant);
        }
    }
}

/// The centroid of some points, and their root-mean-square distance from it.
#[derive(Clone, Copy)]
struct Spread<const D: usize> {
    centroid: [f64; D],
    radius: f64,
}

impl<const D: usize> Spread<D> {
    const IDENTITY: Self = Self { centroid: [0.0; D], radius: 1.0 };

    fn of(points: &[impl Into<[f32; D]> + Copy]) -> Self {
        let count = points.len() as f64;
        let mut spread = Self::IDENTITY;
        for &point in points {
            for (mean, coordinate) in spread.centroid.iter_mut().zip(point.into()) {
                *mean += f64::from(coordinate) / count;
            }
        }
        let offsets = points.iter().flat_map(|&point| spread.offset(point.into()));
        let variance = offsets.map(|offset| offset * offset).sum::<f64>() / count;
        // Points that all coincide have no scale.
        Self { radius: if variance > 0.0 { variance.sqrt() } else { 1.0 }, ..spread }
    }

    #[inline]
    fn offset(&self, point: [f32; D]) -> [f64; D] {
        std::array::from_fn(|axis| f64::from(point[axis]) - self.centroid[axis])
    }
}
