//! Area costs and forbidden areas that differ between agents.

use std::sync::Arc;

use crate::error::{at_most, require};
use crate::{Error, Navigation};

/// The number of kinds of areas and links. They are numbered from 0.
pub const KINDS: usize = 32;
const MAX_PROFILES: usize = 256;

/// A handle to a [`Profile`] of one world. The default profile treats every kind alike.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ProfileId(pub(crate) u16);

/// A query filter: what each kind of area and link costs some agents, and which kinds they may not
/// use. On a navigation mesh the kinds are the mesh's area types.
///
/// ```
/// use ai_navigation::Profile;
///
/// const LIT: u8 = 1;
/// const STAFF_DOOR: u8 = 2;
/// let thief = Profile::default().cost(LIT, 8.0).forbid(STAFF_DOOR);
/// assert_eq!([0, LIT, STAFF_DOOR].map(|kind| thief.factor(kind)), [Some(1.0), Some(8.0), None]);
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[doc(alias = "filter", alias = "QueryFilter", alias = "area mask")]
pub struct Profile {
    /// Later rules replace earlier ones. `None` forbids the kind.
    rules: Vec<(u8, Option<f32>)>,
}

impl Profile {
    /// Multiplies the cost of a kind by `factor`, from 0.001 to 1e6. The default is 1.
    #[must_use]
    pub fn cost(mut self, kind: u8, factor: f32) -> Self {
        self.rules.push((kind, Some(factor)));
        self
    }

    /// Excludes a kind from all paths.
    #[must_use]
    pub fn forbid(mut self, kind: u8) -> Self {
        self.rules.push((kind, None));
        self
    }

    /// The cost multiplier of a kind, or `None` if the kind is forbidden.
    pub fn factor(&self, kind: u8) -> Option<f32> {
        self.rules.iter().rfind(|rule| rule.0 == kind).map_or(Some(1.0), |rule| rule.1)
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        for &(kind, factor) in &self.rules {
            check_kind(kind)?;
            check_factor(factor.unwrap_or(1.0))?;
        }
        Ok(())
    }
}

impl<const D: usize> Navigation<D> {
    /// Registers a profile, for [`Agent::profile`](crate::Agent::profile). Equal profiles get the
    /// same id.
    ///
    /// ```
    /// use ai_navigation::{Agent, Area, Grid, Navigation, Obstacle, Profile};
    ///
    /// const WATER: u8 = 1;
    /// let mut world = Navigation::new(Grid::new(20, 10)?)?;
    /// world.add_area(Area::of_kind(Obstacle::rectangle([9.0, 0.0], [11.0, 10.0]), WATER))?;
    /// let profile = world.add_profile(Profile::default().forbid(WATER))?;
    /// let cat = world.add(Agent { profile, ..Agent::new([2.5, 5.5], 0.4, 3.0) })?;
    /// assert_eq!(world.can_reach(cat, [17.5, 5.5]), Some(false));
    /// # Ok::<(), ai_navigation::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Number`] if a kind or a cost is out of range, and [`Error::Limit`] if there are 256
    /// profiles already.
    pub fn add_profile(&mut self, profile: Profile) -> Result<ProfileId, Error> {
        profile.validate()?;
        let profiles = self.map.profiles();
        let number = profiles.iter().position(|known| *known == profile).unwrap_or(profiles.len());
        if number == profiles.len() {
            at_most("profiles", number + 1, MAX_PROFILES)?;
            Arc::make_mut(&mut self.map).profiles_mut().push(profile);
        }
        Ok(ProfileId(number as u16))
    }
}

pub(crate) fn check_kind(kind: u8) -> Result<(), Error> {
    require(usize::from(kind) < KINDS, "kind", kind.into(), "below 32")
}

pub(crate) fn check_factor(factor: f32) -> Result<(), Error> {
    require((1e-3..=1e6).contains(&factor), "cost", factor, "from 0.001 to 1e6")
}
