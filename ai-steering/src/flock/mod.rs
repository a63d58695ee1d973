//! Flocks in 2D and 3D: the boids of Reynolds ("Flocks, Herds, and Schools", 1987), with obstacles,
//! predators and food.
//!
//! Each boid steers by separation, alignment and cohesion, and considers every other boid within
//! its perception radius; there is no cap on neighbours. Each step sorts the boids into a grid, and
//! a SIMD kernel steers eight at a time.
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

mod census;
mod columns;
mod kernel;
mod motion;
mod neighbours;
mod reach;
#[cfg(feature = "serde")]
mod saved;
mod settings;
mod step;
mod urges;
mod wide;
mod will;

pub use census::Census;
pub use settings::{BoidN, MAX_SPECIES, SettingsN, Species};
pub use urges::ExplanationN;
pub use will::WillN;

use self::columns::Columns;
use crate::error::{in_world, listed};
use crate::ids::Ids;
use crate::{Error, Id, Instructions, Obstacles, Point};

/// A flock in the plane.
pub type Flock = FlockN<2>;
/// A member of a [`Flock`].
pub type Boid = BoidN<2>;
/// The rules of a [`Flock`].
pub type Settings = SettingsN<2>;
/// What one [`Boid`] wants for itself.
pub type Will = WillN<2>;
/// Why a [`Boid`] turns.
pub type Explanation = ExplanationN<2>;

/// A flock in space: birds or fish.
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
/// The rules of a [`Flock3`].
pub type Settings3 = SettingsN<3>;
/// What one [`Boid3`] wants for itself.
pub type Will3 = WillN<3>;
/// Why a [`Boid3`] turns.
pub type Explanation3 = ExplanationN<3>;

/// The vertical axis of a [`Flock3`]. Its [`Obstacles`] are columns of endless height on this axis.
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

/// Up to 2²⁶ boids under stable ids, in 2 or 3 dimensions. Anything may be changed between steps.
#[derive(Clone, Debug, Default)]
pub struct FlockN<const D: usize> {
    settings: SettingsN<D>,
    ids: Ids,
    boids: Columns<D>,
    obstacles: Obstacles,
    /// Always `Z` in 2D.
    up: UpAxis,
    food: step::Places<D>,
    threats: step::Places<D>,
    steps: u64,
    instructions: Instructions,
    scratch: step::Scratch<D>,
}

impl<const D: usize> FlockN<D> {
    /// A flock with no boids.
    ///
    /// # Errors
    /// Names the first setting that is out of range.
    pub fn new(settings: SettingsN<D>) -> Result<Self, Error> {
        settings.validate().map(|()| Self { settings, ..Self::default() })
    }

    /// The rules in force.
    pub fn settings(&self) -> &SettingsN<D> {
        &self.settings
    }

    /// Changes the rules. Every species that has a boid must still be there.
    pub fn set_settings(&mut self, settings: SettingsN<D>) -> Result<(), Error> {
        settings.validate()?;
        let highest = self.boids.species.iter().fold(0, |most, &kind| most.max(kind as usize));
        listed("species", highest, settings.species.len())?;
        self.settings = settings;
        Ok(())
    }

    /// Adds a boid. One that is inside an obstacle is put just outside it.
    ///
    /// # Errors
    /// If a field of the boid is out of range, or the flock is full.
    pub fn add(&mut self, boid: BoidN<D>) -> Result<Id, Error> {
        boid.validate(&self.settings)?;
        let id = self.ids.add()?;
        self.boids.push(&self.ejected(boid));
        Ok(id)
    }

    /// Takes a boid out, if it is there.
    pub fn remove(&mut self, id: Id) -> Option<BoidN<D>> {
        let place = self.ids.remove(id)?;
        let boid = self.boids.get(place);
        self.boids.swap_remove(place);
        Some(boid)
    }

    /// Replaces a boid, to push it or to change its kind or senses.
    pub fn set(&mut self, id: Id, boid: BoidN<D>) -> Result<(), Error> {
        boid.validate(&self.settings)?;
        self.boids.set(self.ids.place(id).ok_or(Error::Gone(id))?, &self.ejected(boid));
        Ok(())
    }

    /// Puts a boid somewhere else, with the velocity that it has.
    pub fn teleport(&mut self, id: Id, position: impl Into<[f32; D]>) -> Result<(), Error> {
        let boid = self.get(id).ok_or(Error::Gone(id))?;
        self.set(id, BoidN { position: position.into().into(), ..boid })
    }

    /// A copy of a boid, if it is there.
    #[inline]
    pub fn get(&self, id: Id) -> Option<BoidN<D>> {
        self.ids.place(id).map(|place| self.boids.get(place))
    }

    /// Where a boid is, if it is there.
    #[inline]
    pub fn position(&self, id: Id) -> Option<Point<D>> {
        self.ids.place(id).map(|place| self.boids.position.get(place).into())
    }

    /// Every boid, by [slot](Id::slot).
    pub fn iter(&self) -> impl Iterator<Item = (Id, BoidN<D>)> + '_ {
        self.ids.iter().map(|(id, place)| (id, self.boids.get(place)))
    }

    /// Every boid, with neighbours near each other. This is quicker than [`iter`](Self::iter) for a
    /// large flock. The order changes from step to step, but repeats from run to run.
    #[inline]
    pub fn iter_as_stored(&self) -> impl Iterator<Item = (Id, BoidN<D>)> + '_ {
        (0..self.len()).map(|place| (self.ids.at(place), self.boids.get(place)))
    }

    /// The number of boids.
    pub fn len(&self) -> usize {
        self.ids.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// What the boids turn from and never cross. In 3D they are columns along the [`UpAxis`].
    pub fn obstacles(&self) -> &Obstacles {
        &self.obstacles
    }

    /// Replaces the obstacles. Boids that are inside one are put just outside it.
    pub fn set_obstacles(&mut self, obstacles: Obstacles) {
        self.obstacles = obstacles;
        self.eject_all();
    }

    /// Replaces the points that draw hungry boids. Eating is left to the game.
    pub fn set_food(&mut self, points: &[impl Into<[f32; D]> + Copy]) -> Result<(), Error> {
        points.iter().try_for_each(|&point| in_world("food", &point.into()))?;
        self.food.replace(points)
    }

    /// Replaces the points that boids fear, such as the player. A predator that is itself a boid
    /// goes in [`Species::attitudes`].
    pub fn set_threats(&mut self, points: &[impl Into<[f32; D]> + Copy]) -> Result<(), Error> {
        points.iter().try_for_each(|&point| in_world("a threat", &point.into()))?;
        self.threats.replace(points)
    }

    /// Chooses the vector instructions, which changes only the speed.
    pub fn set_instructions(&mut self, instructions: Instructions) {
        self.instructions = instructions;
    }

    fn eject_all(&mut self) {
        for place in 0..self.len() {
            self.boids.set(place, &self.ejected(self.boids.get(place)));
        }
    }

    /// Differs for each boid and each step.
    fn random_key(&self, id: Id) -> u64 {
        self.settings.seed ^ self.steps.rotate_left(32) ^ id.slot() as u64
    }
}

impl Flock3 {
    /// The axis along which the obstacles stand.
    pub fn up_axis(&self) -> UpAxis {
        self.up
    }

    /// Changes the axis along which the obstacles stand. Set it before the obstacles, because
    /// boids that are inside one are put just outside it.
    pub fn set_up_axis(&mut self, up: UpAxis) {
        self.up = up;
        self.eject_all();
    }
}
