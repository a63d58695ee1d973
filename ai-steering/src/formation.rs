//! Formations: a pattern of slots, and who takes which.
//!
//! Steer an anchor, which may be a leader or an unseen body, and give each member
//! [`offset_pursuit`](crate::behaviour::offset_pursuit) of its slot.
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

/// The most slots in one assignment, which takes time up to the cube of their number.
pub const MAX_SLOTS: usize = 256;

/// A shape in the plane, for any number of members. For another shape, or for 3D, give
/// [`Assignment`] points of your own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Pattern {
    /// Side by side.
    Line,
    /// One behind another.
    Column,
    /// A V with its point forward.
    Wedge,
    /// A ring round the anchor.
    Circle,
    /// Ranks that make as near a square as they can.
    Block,
}

impl Pattern {
    /// The places of `count` members at least `spacing` apart, for an anchor that looks along
    /// `heading`. The anchor is at the middle of the front, or of the circle. A spacing that is not
    /// finite counts as 0.
    pub fn slots(
        self,
        count: usize,
        spacing: f32,
        anchor: impl Into<[f32; 2]>,
        heading: impl Into<[f32; 2]>,
    ) -> impl Iterator<Item = Point> {
        let (anchor, heading) = (Point::from(anchor.into()), heading.into());
        let spacing = if spacing.is_finite() { spacing } else { 0.0 };
        (0..count).map(move |slot| {
            let offset = self.offset(slot, count) * spacing;
            anchor + beside(heading, offset.x, offset.y)
        })
    }

    /// Ahead and to the left, in spacings.
    fn offset(self, slot: usize, count: usize) -> Vector {
        let across = |place: usize, of: usize| place as f32 - 0.5 * (of - 1) as f32;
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

/// Matches members to slots by the Hungarian method. Keep it, and it allocates nothing once warm.
#[derive(Clone, Debug, Default)]
pub struct Assignment {
    taken: Vec<usize>,
    /// What each member has bid so far.
    bids: Vec<f64>,
    slots: Vec<Slot>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Slot {
    holder: Option<usize>,
    price: f64,
    /// In one search: the cheapest way found to this slot, and the slot before it on that way.
    cost: f64,
    before: Option<usize>,
    reached: bool,
}

impl Assignment {
    /// Each member's slot, such that the sum of the squared distances is least. That keeps the
    /// members in their order, however far away the slots are, so they seldom get in each other's
    /// way. There must be a slot for each, and at most [`MAX_SLOTS`].
    pub fn assign<const D: usize>(
        &mut self,
        members: &[impl Into<[f32; D]> + Copy],
        slots: &[impl Into<[f32; D]> + Copy],
    ) -> Result<&[usize], Error> {
        at_most("slots", slots.len(), MAX_SLOTS)?;
        at_least("slots", slots.len(), members.len())?;
        members.iter().try_for_each(|&at| finite("a member's position", &at.into()))?;
        slots.iter().try_for_each(|&at| finite("a slot", &at.into()))?;
        self.bids.clear();
        self.bids.resize(members.len(), 0.0);
        self.slots.clear();
        self.slots.resize(slots.len(), Slot::default());
        for member in 0..members.len() {
            self.seat(member, |member, slot| {
                let ends = members[member].into().into_iter().zip(slots[slot].into());
                ends.map(|(a, b)| f64::from(a) - f64::from(b)).map(|d| d * d).sum()
            });
        }
        self.taken.resize(members.len(), 0);
        for (index, slot) in self.slots.iter().enumerate() {
            slot.holder.into_iter().for_each(|member| self.taken[member] = index);
        }
        Ok(&self.taken)
    }

    /// Seats one more member, moving others along the cheapest chain that ends in a free slot.
    fn seat(&mut self, newcomer: usize, cost: impl Fn(usize, usize) -> f64) {
        self.slots.iter_mut().for_each(|slot| (slot.cost, slot.reached) = (f64::INFINITY, false));
        let (mut mover, mut from) = (Some(newcomer), None);
        while let Some(member) = mover {
            let mut cheapest = (f64::INFINITY, 0);
            for (index, slot) in self.slots.iter_mut().enumerate().filter(|s| !s.1.reached) {
                let through = cost(member, index) - self.bids[member] - slot.price;
                if through < slot.cost {
                    (slot.cost, slot.before) = (through, from);
                }
                if slot.cost < cheapest.0 {
                    cheapest = (slot.cost, index);
                }
            }
            let (rise, next) = cheapest;
            self.bids[newcomer] += rise;
            for slot in &mut self.slots {
                match slot.holder.filter(|_| slot.reached) {
                    Some(holder) => {
                        self.bids[holder] += rise;
                        slot.price -= rise;
                    }
                    None => slot.cost -= rise,
                }
            }
            self.slots[next].reached = true;
            (mover, from) = (self.slots[next].holder, Some(next));
        }
        while let Some(slot) = from {
            from = self.slots[slot].before;
            self.slots[slot].holder =
                from.map_or(Some(newcomer), |before| self.slots[before].holder);
        }
    }
}
