//! Agents, their ids and their teams.

use std::fmt;
use std::ops::RangeInclusive;

use super::{Senses, View};
use crate::error::{check, check_coordinates, check_limit, require};
use crate::geometry::{array, normalized, sum};
use crate::{Error, Point, Vector};

/// The largest number of sample points on one agent.
pub const MAX_SAMPLES: usize = 8;

pub(super) const VISIBILITY: RangeInclusive<f32> = 0.0..=1000.0;

/// The id of an agent. It is never confused with a later agent in the same slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Id {
    pub(super) index: u32,
    pub(super) generation: u32,
}

impl Id {
    pub(super) fn new(index: usize, generation: u32) -> Self {
        Self { index: index as u32, generation }
    }

    /// The agent's slot: a small number that no other living agent has. Use it to index your arrays.
    pub fn index(self) -> usize {
        self.index as usize
    }

    /// The inverse of `u64::from(id)`.
    pub fn from_bits(bits: u64) -> Self {
        Self { index: bits as u32, generation: (bits >> 32) as u32 }
    }
}

impl From<Id> for u64 {
    fn from(id: Id) -> Self {
        u64::from(id.generation) << 32 | u64::from(id.index)
    }
}

impl fmt::Display for Id {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "agent {}v{}", self.index, self.generation)
    }
}

/// A set of teams, with bit `n` for team `n`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Teams(pub u32);

impl Teams {
    /// The number of teams. They are numbered from 0.
    pub const COUNT: usize = 32;
    /// No team.
    pub const NONE: Self = Self(0);
    /// Every team.
    pub const ALL: Self = Self(u32::MAX);

    /// This set and one more team.
    #[must_use]
    pub fn with(self, team: u8) -> Self {
        Self(self.0 | 1u32.unbounded_shl(team.into()))
    }

    /// This set without one team.
    #[must_use]
    pub fn without(self, team: u8) -> Self {
        Self(self.0 & !Self::NONE.with(team).0)
    }

    /// Whether a team is in the set.
    #[inline]
    pub fn contains(self, team: u8) -> bool {
        self.0.unbounded_shr(team.into()) & 1 == 1
    }
}

/// Anything that can be perceived. With [`senses`](Self::senses) it is an observer too.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Agent<const D: usize> {
    /// The world position, usually at the feet. This is the position that observers remember.
    pub position: Point<D>,
    /// The direction of the vision cone, of any length but zero. The default is along x.
    pub facing: Vector<D>,
    /// The velocity that observers remember. With the default of `None`, each observer estimates the
    /// velocity from its last two sightings.
    pub velocity: Option<Vector<D>>,
    /// The offset of the eye from the position, in world axes. The default is zero.
    pub eye: Vector<D>,
    /// The offsets that rays are cast to, such as the head and the hips: at most [`MAX_SAMPLES`], in
    /// world axes. Awareness builds in proportion to the samples in sight. Range and cone are tested at
    /// their mean. With none, which is the default, one ray goes to the position.
    pub samples: Vec<Vector<D>>,
    /// A factor on how fast observers become aware of this agent, for light, stance or camouflage.
    /// From 0, which cannot be seen at all, to 1,000; the default is 1.
    pub visibility: f32,
    /// The agent's team, from 0 to 31.
    pub team: u8,
    /// The teams that this agent perceives. The default is every team but its own.
    pub notices: Teams,
    /// The teams that this agent shares sightings with. The default is its own.
    pub allies: Teams,
    /// How the agent perceives. The default of `None` perceives nothing.
    pub senses: Option<Senses>,
}

impl<const D: usize> Agent<D> {
    /// An agent with no senses, which other teams can perceive.
    pub fn new(position: impl Into<[f32; D]>, team: u8) -> Self {
        Self {
            position: position.into().into(),
            facing: std::array::from_fn(|axis| f32::from(axis == 0)).into(),
            velocity: None,
            eye: [0.0; D].into(),
            samples: Vec::new(),
            visibility: 1.0,
            team,
            notices: Teams::ALL.without(team),
            allies: Teams::NONE.with(team),
            senses: None,
        }
    }

    /// Makes the agent an observer.
    #[must_use]
    pub fn with_senses(self, senses: Senses) -> Self {
        Self { senses: Some(senses), ..self }
    }

    /// Sets the direction of the vision cone.
    #[must_use]
    pub fn facing(self, direction: impl Into<[f32; D]>) -> Self {
        Self { facing: direction.into().into(), ..self }
    }

    /// Sets the offset of the eye.
    #[must_use]
    pub fn with_eye(self, offset: impl Into<[f32; D]>) -> Self {
        Self { eye: offset.into().into(), ..self }
    }

    /// Sets the offsets that rays are cast to.
    #[must_use]
    pub fn with_samples(self, offsets: impl IntoIterator<Item = impl Into<[f32; D]>>) -> Self {
        Self { samples: offsets.into_iter().map(|offset| offset.into().into()).collect(), ..self }
    }

    /// The agent's vision cone, or `None` if it has no senses.
    pub fn view(&self) -> Option<View<D>> {
        Some(View::new(self.senses.as_ref()?, self.eye_position(), array(&self.facing)))
    }

    #[inline]
    pub(super) fn eye_position(&self) -> [f32; D] {
        sum(array(&self.position.coords), array(&self.eye))
    }

    /// The point at which range and cone are tested.
    #[inline]
    pub(super) fn centre(&self) -> [f32; D] {
        let position = array(&self.position.coords);
        let Some(total) = self.samples.iter().map(array).reduce(sum) else { return position };
        sum(position, total.map(|coordinate| coordinate / self.samples.len() as f32))
    }

    pub(super) fn validate(&self) -> Result<(), Error> {
        check_coordinates("an agent's position", self.position.coords.as_slice())?;
        check_coordinates("an agent's facing", self.facing.as_slice())?;
        require(normalized(array(&self.facing)).is_some(), "an agent's facing", "has no length")?;
        check_coordinates("an agent's eye", self.eye.as_slice())?;
        if let Some(velocity) = &self.velocity {
            check_coordinates("an agent's velocity", velocity.as_slice())?;
        }
        check_limit("samples on an agent", self.samples.len(), MAX_SAMPLES)?;
        for sample in &self.samples {
            check_coordinates("an agent's sample", sample.as_slice())?;
        }
        check("visibility", self.visibility, VISIBILITY)?;
        check_limit("teams", usize::from(self.team) + 1, Teams::COUNT)?;
        self.senses.as_ref().map_or(Ok(()), Senses::validate)
    }
}
