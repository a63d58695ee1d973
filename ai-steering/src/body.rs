//! The point-mass vehicle model that steering behaviours act on (Reynolds, 1999).

use crate::error::{finite, not_negative, positive, require};
use crate::vector::{limit, step_seconds, substeps, unit};
use crate::{Error, Point, Vector};

/// A force acts for at most this many reaction times. Behaviours compute a force for one reaction
/// time, so this bounds the overshoot when a step is unexpectedly long. It covers a step of 0.25 s
/// at the default response.
const MAX_REACTIONS: f32 = 2.5;
/// The fraction of [`Body::long_step`] that remains after a shorter step. A slow decay keeps the
/// body stable when long and short steps alternate.
const LONG_STEP_KEPT: f32 = 0.9;

/// A point mass with a maximum speed and a maximum force. The mass is 1, so a force is an
/// acceleration.
///
/// A steering behaviour reads a body and returns a force. Blend the forces, then
/// [`apply`](Self::apply) the result or pass it to your own physics.
///
/// ```
/// use ai_steering::{Body, behaviour::seek};
///
/// let mut body = Body::new([0.0, 0.0], 3.0);
/// for _ in 0..60 {
///     body.apply(seek(&body, [100.0, 0.0]), 1.0 / 30.0);
/// }
/// assert!((body.velocity.x - 3.0).abs() < 0.01);
/// ```
#[doc(alias = "Steerable", alias = "Kinematic", alias = "point mass")]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Body<const D: usize = 2> {
    /// The position, in world units.
    pub position: Point<D>,
    /// The velocity, in units per second.
    pub velocity: Vector<D>,
    /// The maximum speed, in units per second. Zero or more.
    pub max_speed: f32,
    /// The maximum steering force, in units per second squared. Zero or more. The default is 4 ×
    /// `max_speed`, which is agile; 1 × `max_speed` suits a heavy vehicle.
    #[doc(alias = "max_acceleration")]
    pub max_force: f32,
    /// The time in which the body tries to reach a desired velocity, in seconds. Above zero. The
    /// default of 0.1 is quick, and 0.5 is sluggish. See also
    /// [`reaction_time`](Self::reaction_time).
    #[doc(alias = "time_to_target")]
    pub response: f32,
    /// The length of recent time steps if they were longer than `response`, in seconds. Otherwise
    /// 0, which is the default.
    ///
    /// [`accelerate`](Self::accelerate) maintains this field. Set it to your time step if you use
    /// your own physics, or to make the first long step exact.
    pub long_step: f32,
}

impl<const D: usize> Body<D> {
    /// Creates a body at rest, with the default force and response.
    pub fn new(position: impl Into<[f32; D]>, max_speed: f32) -> Self {
        let position = position.into().into();
        let velocity = Vector::zeros();
        Self {
            position,
            velocity,
            max_speed,
            max_force: 4.0 * max_speed,
            response: 0.1,
            long_step: 0.0,
        }
    }

    /// Checks every field. Call it where a body is built from outside data.
    ///
    /// # Errors
    /// [`Error::Number`] names the first field that is NaN or out of range. A position is out of
    /// range if it is so far from the origin that `f32` cannot represent one step's motion.
    pub fn validate(&self) -> Result<(), Error> {
        self.validate_fields()?;
        // At this distance, 1/60 s at maximum speed is only two to four units in the last place.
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

    /// The unit vector along the velocity, or zero if the body is at rest.
    #[inline]
    pub fn heading(&self) -> Vector<D> {
        unit(self.velocity)
    }

    /// The time in which behaviours plan to reach the desired velocity: `response`, or the time
    /// step if that is longer. Planning for less than one step would overshoot.
    #[inline]
    pub fn reaction_time(&self) -> f32 {
        if self.long_step > self.response { self.long_step } else { self.response }
    }

    /// The steering force that changes the velocity to `desired`, limited to `max_force`. Use this
    /// to write a behaviour of your own.
    #[inline]
    pub fn steer_to(&self, desired: impl Into<[f32; D]>) -> Vector<D> {
        let desired = limit(Vector::from(desired.into()), self.max_speed);
        limit((desired - self.velocity) / self.reaction_time(), self.max_force)
    }

    /// Changes the velocity by `force` for `dt` seconds, within the limits. Does not move the body.
    ///
    /// The force acts for the whole step, up to 2.5 times the
    /// [`reaction_time`](Self::reaction_time). Use [`advance`](Self::advance) if a step can
    /// suddenly be longer than that. A force that is not finite counts as zero.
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

    /// [Accelerates](Self::accelerate) the body, then moves it for `dt` seconds (semi-implicit
    /// Euler integration).
    #[doc(alias = "integrate")]
    #[inline]
    pub fn apply(&mut self, force: impl Into<[f32; D]>, dt: f32) {
        self.accelerate(force, dt);
        self.position += self.velocity * step_seconds(dt);
    }

    /// Moves the body for a time step of any length.
    ///
    /// The step is divided into substeps no longer than `response`, and `steer` is called for the
    /// force in each. Beyond 4,096 substeps they get longer, so they always add up to `dt`.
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
