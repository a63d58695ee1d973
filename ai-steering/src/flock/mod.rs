//! Flocking in 2D and 3D: boids (Reynolds, "Flocks, Herds, and Schools", 1987), with obstacles,
//! predators and food.
//!
//! Each boid follows three local rules. *Separation* steers it away from boids that are too close,
//! *alignment* matches its neighbours' velocity, and *cohesion* steers it toward their centroid.
//! Flocks emerge from these rules with no leader. A [`Species`] holds the weight of each rule.
//!
//! A boid considers every other boid within its perception radius; there is no cap on neighbours.
//! Each step sorts the boids into a uniform grid, and a SIMD kernel steers eight at a time.
//!
//! [`Flock`], [`Boid`] and [`Settings`] are for 2D, and [`Flock3`], [`Boid3`] and [`Settings3`] for
//! 3D. They are aliases of [`FlockN`], [`BoidN`] and [`SettingsN`], which list the methods.
//!
//! ```
//! use ai_steering::flock::{Boid, Flock, Settings};
//!
//! let mut flock = Flock::new(Settings::default())?;
//! let a = flock.add(Boid::new([0.0, 0.0], [4.0, 1.0], 10.0, 5.0))?;
//! let b = flock.add(Boid::new([0.0, 6.0], [1.0, 4.0], 10.0, 5.0))?;
//! for _ in 0..150 {
//!     flock.step(1.0 / 30.0);
//! }
//! let [a, b] = [a, b].map(|id| flock.get(id).unwrap());
//! assert!((a.velocity - b.velocity).norm() < 0.1);
//! # Ok::<(), ai_steering::Error>(())
//! ```

mod cell_size;
mod census;
mod columns;
mod forces;
mod kernel;
mod motion;
mod neighbours;
#[cfg(feature = "serde")]
mod saved;
mod settings;
mod step;
mod will;

pub use census::Census;
pub use forces::ExplanationN;
pub use settings::{BoidN, MAX_SPECIES, SettingsN, Species};
pub use will::WillN;

use self::columns::Columns;
use crate::error::valid_index;
use crate::ids::Ids;
use crate::{Error, Id, Instructions, Obstacles, Point};

/// A 2D flock.
pub type Flock = FlockN<2>;
/// A member of a [`Flock`].
pub type Boid = BoidN<2>;
/// The settings of a [`Flock`].
pub type Settings = SettingsN<2>;
/// Per-boid steering overrides for a [`Flock`].
pub type Will = WillN<2>;
/// The steering forces on one [`Boid`].
pub type Explanation = ExplanationN<2>;

/// A 3D flock, such as birds or fish.
///
/// ```
/// use ai_steering::flock::{Boid3, Flock3, Settings3};
///
/// let bounds = Some([[-50.0; 3], [50.0; 3]]);
/// let mut fish = Flock3::new(Settings3 { bounds, ..Settings3::default() })?;
/// let a = fish.add(Boid3::new([0.0, 0.0, 0.0], [4.0, 0.0, 1.0], 10.0, 5.0))?;
/// let b = fish.add(Boid3::new([0.0, 3.0, 5.0], [1.0, 4.0, 0.0], 10.0, 5.0))?;
/// for _ in 0..150 {
///     fish.step(1.0 / 30.0);
/// }
/// let [a, b] = [a, b].map(|id| fish.get(id).unwrap());
/// assert!((a.velocity - b.velocity).norm() < 0.1);
/// # Ok::<(), ai_steering::Error>(())
/// ```
pub type Flock3 = FlockN<3>;
/// A member of a [`Flock3`].
pub type Boid3 = BoidN<3>;
/// The settings of a [`Flock3`].
pub type Settings3 = SettingsN<3>;
/// Per-boid steering overrides for a [`Flock3`].
pub type Will3 = WillN<3>;
/// The steering forces on one [`Boid3`].
pub type Explanation3 = ExplanationN<3>;

/// The vertical axis of a [`Flock3`]. Its [`Obstacles`] extend infinitely along this axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum UpAxis {
    /// An obstacle's two coordinates are x and z, as in Bevy, Godot and Unity.
    Y,
    /// An obstacle's two coordinates are x and y.
    #[default]
    Z,
}

impl UpAxis {
    #[inline]
    fn ground(self) -> [usize; 2] {
        match self {
            Self::Y => [0, 2],
            Self::Z => [0, 1],
        }
    }
}

/// A flock of up to 2²⁶ boids in 2 or 3 dimensions. Boids have stable ids, and anything may be
/// changed between steps.
///
/// See the [module's example](self).
#[doc(alias = "boids", alias = "swarm", alias = "herd")]
#[derive(Clone, Debug, Default)]
pub struct FlockN<const D: usize> {
    settings: SettingsN<D>,
    ids: Ids,
    boids: Columns<D>,
    obstacles: Obstacles,
    /// Always `Z` in 2D.
    up: UpAxis,
    food: step::PointSet<D>,
    threats: step::PointSet<D>,
    steps: u64,
    instructions: Instructions,
    scratch: step::Scratch<D>,
}

impl<const D: usize> FlockN<D> {
    /// Creates an empty flock.
    ///
    /// # Errors
    /// [`Error::Number`] names the first setting that is out of range. [`Error::TooFew`] or
    /// [`Error::Limit`] if there are no species or over [`MAX_SPECIES`], or more attitudes than
    /// species.
    pub fn new(settings: SettingsN<D>) -> Result<Self, Error> {
        settings.validate().map(|()| Self { settings, ..Self::default() })
    }

    /// The current settings.
    pub fn settings(&self) -> &SettingsN<D> {
        &self.settings
    }

    /// Replaces the settings.
    ///
    /// # Errors
    /// As for [`new`](Self::new), and [`Error::Index`] if an existing boid's species is no longer
    /// listed.
    pub fn set_settings(&mut self, settings: SettingsN<D>) -> Result<(), Error> {
        settings.validate()?;
        let highest =
            self.boids.species.iter().fold(0, |highest, &species| highest.max(species as usize));
        valid_index("species", highest, settings.species.len())?;
        self.settings = settings;
        Ok(())
    }

    /// Adds a boid. A boid inside an obstacle is moved just outside it.
    ///
    /// # Errors
    /// [`Error::Number`] names a field that is out of range. [`Error::Index`] if the species does
    /// not exist, and [`Error::Limit`] if the flock is full.
    pub fn add(&mut self, boid: BoidN<D>) -> Result<Id, Error> {
        boid.validate(&self.settings)?;
        let id = self.ids.add()?;
        self.boids.push(&self.ejected(boid));
        Ok(id)
    }

    /// Removes a boid and returns it, or returns `None` if it was already removed.
    pub fn remove(&mut self, id: Id) -> Option<BoidN<D>> {
        let index = self.ids.remove(id)?;
        let boid = self.boids.get(index);
        self.boids.swap_remove(index);
        Some(boid)
    }

    /// Replaces a boid, for example to apply an impulse or change its species.
    ///
    /// # Errors
    /// As for [`add`](Self::add), and [`Error::Gone`] if the boid was removed.
    pub fn set(&mut self, id: Id, boid: BoidN<D>) -> Result<(), Error> {
        boid.validate(&self.settings)?;
        self.boids.set(self.ids.index_of(id).ok_or(Error::Gone(id))?, &self.ejected(boid));
        Ok(())
    }

    /// Moves a boid to `position`, and keeps its velocity.
    ///
    /// # Errors
    /// [`Error::Gone`] if the boid was removed, and [`Error::Number`] if `position` is out of
    /// range.
    pub fn teleport(&mut self, id: Id, position: impl Into<[f32; D]>) -> Result<(), Error> {
        let boid = self.get(id).ok_or(Error::Gone(id))?;
        self.set(id, BoidN { position: position.into().into(), ..boid })
    }

    /// A copy of a boid, or `None` if it was removed.
    #[inline]
    pub fn get(&self, id: Id) -> Option<BoidN<D>> {
        self.ids.index_of(id).map(|index| self.boids.get(index))
    }

    /// A boid's position, or `None` if it was removed.
    #[inline]
    pub fn position(&self, id: Id) -> Option<Point<D>> {
        self.ids.index_of(id).map(|index| self.boids.position.get(index).into())
    }

    /// Every boid, in order of [slot](Id::slot).
    pub fn iter(&self) -> impl Iterator<Item = (Id, BoidN<D>)> + '_ {
        self.ids.iter().map(|(id, index)| (id, self.boids.get(index)))
    }

    /// Every boid, in storage order. This is faster than [`iter`](Self::iter) for a large flock.
    /// The order changes from step to step, but is deterministic.
    #[inline]
    pub fn iter_as_stored(&self) -> impl Iterator<Item = (Id, BoidN<D>)> + '_ {
        (0..self.len()).map(|index| (self.ids.id_at(index), self.boids.get(index)))
    }

    /// The number of boids.
    pub fn len(&self) -> usize {
        self.ids.len()
    }

    /// Whether the flock has no boids.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The obstacles that the boids avoid and never cross. In 3D they extend along the [`UpAxis`].
    pub fn obstacles(&self) -> &Obstacles {
        &self.obstacles
    }

    /// Replaces the obstacles. Boids inside an obstacle are moved just outside it.
    pub fn set_obstacles(&mut self, obstacles: Obstacles) {
        self.obstacles = obstacles;
        self.eject_all();
    }

    /// Replaces the food: points that attract boids by their [`hunger`](Species::hunger). The game
    /// decides when food is eaten.
    ///
    /// # Errors
    /// [`Error::Number`] if a point is not within 1e12 of zero, and [`Error::Limit`] for over 2²⁴
    /// points.
    #[doc(alias = "attractor")]
    pub fn set_food(&mut self, points: &[impl Into<[f32; D]> + Copy]) -> Result<(), Error> {
        self.food.replace("food", points)
    }

    /// Replaces the threats: points that boids flee from, such as the player. For a predator that
    /// is itself a boid, use [`Species::attitudes`].
    ///
    /// # Errors
    /// As for [`set_food`](Self::set_food).
    pub fn set_threats(&mut self, points: &[impl Into<[f32; D]> + Copy]) -> Result<(), Error> {
        self.threats.replace("a threat", points)
    }

    /// Selects the SIMD level. It affects only speed.
    pub fn set_instructions(&mut self, instructions: Instructions) {
        self.instructions = instructions;
    }

    fn eject_all(&mut self) {
        for index in 0..self.len() {
            self.boids.set(index, &self.ejected(self.boids.get(index)));
        }
    }

    /// A hash key that differs for each boid and each step.
    fn random_key(&self, id: Id) -> u64 {
        self.settings.seed ^ self.steps.rotate_left(32) ^ id.slot() as u64
    }
}

impl Flock3 {
    /// The vertical axis, along which the obstacles extend.
    pub fn up_axis(&self) -> UpAxis {
        self.up
    }

    /// Changes the vertical axis. Call this before [`set_obstacles`](Self::set_obstacles), because
    /// both move boids out of the obstacles.
    pub fn set_up_axis(&mut self, up: UpAxis) {
        self.up = up;
        self.eject_all();
    }
}
