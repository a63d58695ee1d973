//! Flocks in the plane: Reynolds's separation, alignment and cohesion, with obstacles, predators
//! and food. Every boid heeds every other that it sees; there is no cap on neighbours.
//!
//! ```
//! use ai_steering::flock::{Boid, Flock, Settings};
//!
//! let mut flock = Flock::new(Settings::default())?;
//! let a = flock.add(Boid::new([0.0, 0.0], [4.0, 1.0], 10.0, 5.0))?;
//! let b = flock.add(Boid::new([0.0, 6.0], [1.0, 4.0], 10.0, 5.0))?;
//! (0..150).for_each(|_| flock.step(1.0 / 30.0));
//! let [a, b] = [a, b].map(|id| flock.get(id).unwrap());
//! assert!((a.velocity - b.velocity).norm() < 0.1);
//! # Ok::<(), ai_steering::Error>(())
//! ```

mod census;
mod columns;
mod kernel;
#[cfg(feature = "serde")]
mod saved;
mod settings;
mod step;
mod urges;
mod will;

pub use census::Census;
pub use settings::{Boid, MAX_SPECIES, Settings, Species};
pub use urges::Explanation;
pub use will::Will;

use self::columns::Columns;
use crate::error::{in_world, listed};
use crate::ids::Ids;
use crate::{Error, Id, Instructions, Obstacles, Point};

/// Up to 2²⁶ boids under stable ids. Anything may be changed between steps.
#[derive(Clone, Debug, Default)]
pub struct Flock {
    settings: Settings,
    ids: Ids,
    boids: Columns,
    obstacles: Obstacles,
    food: step::Places,
    threats: step::Places,
    steps: u64,
    instructions: Instructions,
    scratch: step::Scratch,
}

impl Flock {
    /// A flock with no boids.
    pub fn new(settings: Settings) -> Result<Self, Error> {
        settings.validate().map(|()| Self { settings, ..Self::default() })
    }

    /// The rules in force.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Changes the rules. Every species that has a boid must still be there.
    pub fn set_settings(&mut self, settings: Settings) -> Result<(), Error> {
        settings.validate()?;
        let highest = self.boids.species.iter().fold(0, |most, &kind| most.max(kind as usize));
        listed("species", highest, settings.species.len())?;
        self.settings = settings;
        Ok(())
    }

    /// Adds a boid. One that is inside an obstacle is put just outside it.
    pub fn add(&mut self, boid: Boid) -> Result<Id, Error> {
        boid.validate(&self.settings)?;
        let id = self.ids.add()?;
        self.boids.push(&self.ejected(boid));
        Ok(id)
    }

    /// Takes a boid out, if it is there.
    pub fn remove(&mut self, id: Id) -> Option<Boid> {
        let place = self.ids.remove(id)?;
        let boid = self.boids.get(place);
        self.boids.swap_remove(place);
        Some(boid)
    }

    /// Replaces a boid, to push it or to change its kind or senses.
    pub fn set(&mut self, id: Id, boid: Boid) -> Result<(), Error> {
        boid.validate(&self.settings)?;
        self.boids.set(self.ids.place(id).ok_or(Error::Gone(id))?, &self.ejected(boid));
        Ok(())
    }

    /// Puts a boid somewhere else, with the velocity that it has.
    pub fn teleport(&mut self, id: Id, position: impl Into<[f32; 2]>) -> Result<(), Error> {
        let boid = self.get(id).ok_or(Error::Gone(id))?;
        self.set(id, Boid { position: position.into().into(), ..boid })
    }

    /// A copy of a boid, if it is there.
    #[inline]
    pub fn get(&self, id: Id) -> Option<Boid> {
        self.ids.place(id).map(|place| self.boids.get(place))
    }

    /// Where a boid is, if it is there.
    #[inline]
    pub fn position(&self, id: Id) -> Option<Point> {
        self.ids.place(id).map(|place| [self.boids.x[place], self.boids.y[place]].into())
    }

    /// Every boid, by [slot](Id::slot).
    pub fn iter(&self) -> impl Iterator<Item = (Id, Boid)> + '_ {
        self.ids.iter().map(|(id, place)| (id, self.boids.get(place)))
    }

    /// Every boid, with neighbours near each other. This is quicker than [`iter`](Self::iter) for a
    /// large flock. The order changes from step to step, but repeats from run to run.
    #[inline]
    pub fn iter_as_stored(&self) -> impl Iterator<Item = (Id, Boid)> + '_ {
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

    /// What the boids turn from and never cross.
    pub fn obstacles(&self) -> &Obstacles {
        &self.obstacles
    }

    /// Replaces the obstacles. Boids that are inside one are put just outside it.
    pub fn set_obstacles(&mut self, obstacles: Obstacles) {
        self.obstacles = obstacles;
        for place in 0..self.len() {
            self.boids.set(place, &self.ejected(self.boids.get(place)));
        }
    }

    /// Replaces the points that draw hungry boids. Eating is left to the game.
    pub fn set_food(&mut self, points: &[impl Into<[f32; 2]> + Copy]) -> Result<(), Error> {
        points.iter().try_for_each(|&point| in_world("food", &point.into()))?;
        self.food.replace(points)
    }

    /// Replaces the points that boids fear, such as the player. A predator that is itself a boid
    /// goes in [`Species::attitudes`].
    pub fn set_threats(&mut self, points: &[impl Into<[f32; 2]> + Copy]) -> Result<(), Error> {
        points.iter().try_for_each(|&point| in_world("a threat", &point.into()))?;
        self.threats.replace(points)
    }

    /// Chooses the vector instructions, which changes only the speed.
    pub fn set_instructions(&mut self, instructions: Instructions) {
        self.instructions = instructions;
    }

    fn ejected(&self, boid: Boid) -> Boid {
        Boid { position: self.obstacles.eject(boid.position, step::BODY * boid.sight), ..boid }
    }
}
