//! Walls that apply to one agent only.

use crate::error::{at_most, in_world, require};
use crate::vector::length;
use crate::{Error, Point, Vector};

/// The most [fences](super::Crowd::set_fences) that one agent can have.
pub const MAX_FENCES: usize = 6;

/// An infinite line that one agent's centre stays on one side of. See
/// [`Crowd::set_fences`](super::Crowd::set_fences).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[doc(alias = "local boundary")]
pub struct Fence {
    /// Any point on the line, in world units.
    pub point: Point,
    /// The unit normal, which points to the allowed side.
    pub normal: Vector,
}

/// The fences of one agent, stored inline so that replacing them never allocates.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Fences {
    list: [Fence; MAX_FENCES],
    count: usize,
}

impl Fences {
    #[inline]
    pub fn new(fences: &[Fence]) -> Result<Self, Error> {
        at_most("fences for one agent", fences.len(), MAX_FENCES)?;
        let mut list = [Fence::default(); MAX_FENCES];
        for (slot, fence) in list.iter_mut().zip(fences) {
            in_world("a fence's point", fence.point.coords.as_slice())?;
            let length = length(fence.normal);
            require((length - 1.0).abs() < 0.01, "the length of a fence's normal", length, "1")?;
            *slot = *fence;
        }
        Ok(Self { list, count: fences.len() })
    }

    #[inline]
    pub fn as_slice(&self) -> &[Fence] {
        &self.list[..self.count]
    }
}
