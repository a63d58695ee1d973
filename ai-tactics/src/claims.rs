//! Reservations of positions.

use crate::error::{NON_NEGATIVE, check, check_coordinates};
use crate::geometry::distance_squared;
use crate::perception::{Id, Perception};
use crate::saved::versioned;
use crate::{Error, Point};

/// The positions that agents have reserved, so that their allies choose others.
///
/// An owner is any `u64`, such as an entity's bits or a perception [`Id`], and holds at most one
/// claim. Two claims conflict if they are at the same position or closer than the larger of their
/// radii. Keep one `Claims` for each team.
///
/// ```
/// let mut claims = ai_tactics::Claims::new();
/// assert!(claims.claim(1u64, [4.0, 4.0], 1.0)?);
/// assert!(!claims.claim(2u64, [4.5, 4.0], 1.0)?);
/// claims.retain(|owner| owner != 1); // agent 1 died
/// assert!(claims.claim(2u64, [4.5, 4.0], 1.0)?);
/// # Ok::<(), ai_tactics::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Claims<const D: usize> {
    claims: Vec<Claim<D>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Claim<const D: usize> {
    owner: u64,
    position: Point<D>,
    radius: f32,
}

impl<const D: usize> Claim<D> {
    fn validate(&self) -> Result<(), Error> {
        check_coordinates("a claim's position", self.position.coords.as_slice())?;
        check("a claim's radius", self.radius, NON_NEGATIVE)
    }
}

impl<const D: usize> Claims<D> {
    /// No claims.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reserves a position in place of the owner's earlier claim. Returns false, and changes nothing,
    /// if the position conflicts with another owner's claim.
    ///
    /// # Errors
    ///
    /// [`Error::Number`] if the position or the radius is out of range.
    pub fn claim(
        &mut self,
        owner: impl Into<u64>,
        position: impl Into<[f32; D]>,
        radius: f32,
    ) -> Result<bool, Error> {
        let claim = Claim { owner: owner.into(), position: position.into().into(), radius };
        claim.validate()?;
        let is_free = self.is_free(claim.owner, claim.position, radius);
        if is_free {
            self.release(claim.owner);
            self.claims.push(claim);
        }
        Ok(is_free)
    }

    /// Whether `owner` could claim this position. Its own claim does not count.
    pub fn is_free(
        &self,
        owner: impl Into<u64>,
        position: impl Into<[f32; D]>,
        radius: f32,
    ) -> bool {
        self.free_test(owner.into(), radius)(position.into().into())
    }

    /// [`is_free`](Self::is_free) for many positions. It first tries the claim that blocked the
    /// previous one, which usually blocks its neighbours too.
    pub(crate) fn free_test(&self, owner: u64, radius: f32) -> impl FnMut(Point<D>) -> bool {
        let mut recent = None;
        move |position| {
            let blocks = |claim: &&Claim<D>| {
                let gap = claim.radius.max(radius);
                let square = distance_squared(claim.position, position);
                (square < gap * gap || square == 0.0) && claim.owner != owner
            };
            let blocker = recent.filter(blocks).or_else(|| self.claims.iter().find(blocks));
            recent = blocker.or(recent);
            blocker.is_none()
        }
    }

    /// The position that an owner has claimed.
    pub fn get(&self, owner: impl Into<u64>) -> Option<Point<D>> {
        let owner = owner.into();
        self.claims.iter().find(|claim| claim.owner == owner).map(|claim| claim.position)
    }

    /// Frees an owner's claim, if it has one.
    pub fn release(&mut self, owner: impl Into<u64>) {
        let owner = owner.into();
        self.retain(|other| other != owner);
    }

    /// Frees the claims of the owners for which `is_alive` is false.
    pub fn retain(&mut self, mut is_alive: impl FnMut(u64) -> bool) {
        self.claims.retain(|claim| is_alive(claim.owner));
    }

    /// Frees the claims of agents that are no longer in `perception`. Use it if the owners are
    /// perception [`Id`]s.
    pub fn release_removed(&mut self, perception: &Perception<D>) {
        self.retain(|owner| perception.get(Id::from_bits(owner)).is_some());
    }

    /// Each owner and its position, oldest claim first.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (u64, Point<D>)> {
        self.claims.iter().map(|claim| (claim.owner, claim.position))
    }

    #[cfg(feature = "serde")]
    fn save(&self) -> &[Claim<D>] {
        &self.claims
    }

    #[cfg(feature = "serde")]
    fn load(claims: Vec<Claim<D>>) -> Result<Self, Error> {
        claims.iter().try_for_each(Claim::validate)?;
        Ok(Self { claims })
    }
}

versioned!(Claims<D>, D);
