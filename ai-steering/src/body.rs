//! The point mass that behaviours steer.

use crate::error::{finite, not_negative, positive, require};
use crate::vector::{limit, step_seconds, substeps, unit};
use crate::{Error, Point, Vector};

/// A force acts for at most this many reaction times. It was worked out for one, so this bounds the
/// overshoot when a step is suddenly long. It covers a step of 0.25 s at the default response.
const MAX_REACTIONS: f32 = 2.5;
/// The share of [`Body::long_step`] that is left after a shorter step. Forgetting slowly keeps a
/// body stable when long and short steps alternate.
const LONG_STEP_KEPT: f32 = 0.9;

/// A point of unit mass with limits, so that a force is an acceleration.
///
/// Behaviours read a body and return a force. Add up the forces, and either [`apply`](Self::apply)
/// the sum or hand it to your own physics.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Body<const D: usize = 2> {
    /// Where it is.
    pub position: Point<D>,
    /// In units a second.
    pub velocity: Vector<D>,
    /// Its top speed, in units a second.
    pub max_speed: f32,
    /// The strongest force that it can use, in units a second squared. Four times the top speed is
    /// nimble, and once the top speed is a heavy vehicle.
    pub max_force: f32,
    /// The seconds in which it tries to make up a difference in velocity. 0.1 is brisk and 0.5 is
    /// lazy. In longer steps it uses the step instead: see [`reaction_time`](Self::reaction_time).
    pub response: f32,
    /// The length of recent steps if they were longer than `response`, or else 0.
    /// [`accelerate`](Self::accelerate) keeps it up to date. With physics of your own, or to make
    /// even the first long step exact, set it to the length of your step.
    pub long_step: f32,
}

impl<const D: usize> Body<D> {
    /// A nimble body at rest.
    pub fn new(position: impl Into<[f32; D]>, max_speed: f32) -> Self {
        let (position, velocity) = (position.into().into(), Vector::zeros());
        Self {
            position,
            velocity,
            max_speed,
            max_force: 4.0 * max_speed,
            response: 0.1,
            long_step: 0.0,
        }
    }

    /// Checks a body before it is used.
    ///
    /// # Errors
    /// Names the first field that is NaN or out of range; behaviours give such a body no force.
    /// It is also an error to be so far from zero that `f32` is too coarse for the body to move.
    pub fn validate(&self) -> Result<(), Error> {
        self.validate_fields()?;
        // There, a 60th of a second at top speed is only two to four steps of `f32`.
        let furthest = self.max_speed / (120.0 * f32::EPSILON);
        for &x in self.position.iter() {
            let can_move = self.max_speed == 0.0 || x.abs() <= furthest;
            require(can_move, "position", x, "within about 70,000 times max_speed of zero")?;
        }
        Ok(())
    }

    /// The part of [`validate`](Self::validate) that a save must pass.
    pub(crate) fn validate_fields(&self) -> Result<(), Error> {
        finite("position", self.position.coords.as_slice())?;
        finite("velocity", self.velocity.as_slice())?;
        not_negative("max_speed", self.max_speed)?;
        not_negative("max_force", self.max_force)?;
        not_negative("long_step", self.long_step)?;
        positive("response", self.response)
    }

    /// The direction in which it moves, or zero at rest.
    #[inline]
    pub fn heading(&self) -> Vector<D> {
        unit(self.velocity)
    }

    /// The seconds in which behaviours plan to make up a difference in velocity: `response`, or the
    /// length of a step if that is longer. Planning for less than a step would overshoot.
    #[inline]
    pub fn reaction_time(&self) -> f32 {
        if self.long_step > self.response { self.long_step } else { self.response }
    }

    /// The force that brings its velocity to `wanted`. Most behaviours end in this.
    #[inline]
    pub fn steer_to(&self, wanted: impl Into<[f32; D]>) -> Vector<D> {
        let wanted = limit(Vector::from(wanted.into()), self.max_speed);
        limit((wanted - self.velocity) / self.reaction_time(), self.max_force)
    }

    /// Changes the velocity by a force, within the limits, and leaves the moving to the caller.
    ///
    /// The force acts for the whole step, unless the step is suddenly over 2.5 times the
    /// [`reaction_time`](Self::reaction_time); use [`advance`](Self::advance) for such a step. A
    /// force that is not finite is ignored.
    #[inline]
    pub fn accelerate(&mut self, force: impl Into<[f32; D]>, dt: f32) {
        let force = limit(Vector::from(force.into()), self.max_force);
        let dt = step_seconds(dt);
        let seconds = dt.min(MAX_REACTIONS * self.reaction_time());
        self.velocity = limit(self.velocity + force * seconds, self.max_speed);
        if dt > 0.0 {
            let recent = seconds.max(LONG_STEP_KEPT * self.long_step);
            self.long_step = if recent > self.response { recent } else { 0.0 };
        }
    }

    /// [Accelerates](Self::accelerate), and then moves for `dt` seconds.
    #[inline]
    pub fn apply(&mut self, force: impl Into<[f32; D]>, dt: f32) {
        self.accelerate(force, dt);
        self.position += self.velocity * step_seconds(dt);
    }

    /// Moves for a step of any length. The step is cut into parts no longer than `response`, and
    /// `steer` is asked for the force in each. There are at most 4,096 parts, which always add up
    /// to `dt`.
    ///
    /// ```
    /// use ai_steering::{Body, behaviour::arrive};
    ///
    /// let mut cart = Body::new([0.0, 0.0], 3.0);
    /// cart.advance(60.0, |cart| arrive(cart, [100.0, 0.0]));
    /// assert!((cart.position.x - 100.0).abs() < 0.01);
    /// ```
    pub fn advance<F: Into<[f32; D]>>(&mut self, dt: f32, mut steer: impl FnMut(&Self) -> F) {
        for seconds in substeps(dt, self.response) {
            self.apply(steer(self), seconds);
        }
    }
}

#[cfg(feature = "serde")]
mod saved {
    use serde::de::Error as _;
    use serde::ser::Error as _;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{Body, Point, Vector};

    /// The variant's name is the format's version.
    #[derive(Serialize, Deserialize)]
    enum Saved<const D: usize> {
        V1 {
            position: Point<D>,
            velocity: Vector<D>,
            max_speed: f32,
            max_force: f32,
            response: f32,
        },
        /// Written only for a body that is taking long steps.
        V2 {
            position: Point<D>,
            velocity: Vector<D>,
            max_speed: f32,
            max_force: f32,
            response: f32,
            long_step: f32,
        },
    }

    impl<const D: usize> Serialize for Body<D> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            // A save that could not be loaded is reported now, while the game can still act.
            self.validate_fields().map_err(S::Error::custom)?;
            let Self { position, velocity, max_speed, max_force, response, long_step } = *self;
            let saved = if long_step == 0.0 {
                Saved::V1 { position, velocity, max_speed, max_force, response }
            } else {
                Saved::V2 { position, velocity, max_speed, max_force, response, long_step }
            };
            saved.serialize(serializer)
        }
    }

    impl<'de, const D: usize> Deserialize<'de> for Body<D> {
        fn deserialize<S: Deserializer<'de>>(deserializer: S) -> Result<Self, S::Error> {
            let body = match Saved::deserialize(deserializer)? {
                Saved::V1 { position, velocity, max_speed, max_force, response } => {
                    Self { position, velocity, max_speed, max_force, response, long_step: 0.0 }
                }
                Saved::V2 { position, velocity, max_speed, max_force, response, long_step } => {
                    Self { position, velocity, max_speed, max_force, response, long_step }
                }
            };
            body.validate_fields().map(|()| body).map_err(S::Error::custom)
        }
    }
}
