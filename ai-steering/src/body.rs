//! The point mass that behaviours steer.

use crate::error::{finite, not_negative, positive};
use crate::vector::{limit, step_seconds, unit};
use crate::{Error, Point, Vector};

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
    /// The seconds in which it tries to make up a difference in velocity. Keep it above the length
    /// of a step; 0.1 is brisk and 0.5 is lazy.
    pub response: f32,
}

impl<const D: usize> Body<D> {
    /// A nimble body at rest.
    pub fn new(position: impl Into<[f32; D]>, max_speed: f32) -> Self {
        let (position, velocity) = (position.into().into(), Vector::zeros());
        Self { position, velocity, max_speed, max_force: 4.0 * max_speed, response: 0.1 }
    }

    /// Names the first field that is NaN or out of range. Behaviours give such a body no force.
    pub fn validate(&self) -> Result<(), Error> {
        finite("position", self.position.coords.as_slice())?;
        finite("velocity", self.velocity.as_slice())?;
        not_negative("max_speed", self.max_speed)?;
        not_negative("max_force", self.max_force)?;
        positive("response", self.response)
    }

    /// The direction in which it moves, or zero at rest.
    #[inline]
    pub fn heading(&self) -> Vector<D> {
        unit(self.velocity)
    }

    /// The force that brings its velocity to `wanted`. Most behaviours end in this.
    #[inline]
    pub fn steer_to(&self, wanted: impl Into<[f32; D]>) -> Vector<D> {
        let wanted = limit(Vector::from(wanted.into()), self.max_speed);
        limit((wanted - self.velocity) / self.response, self.max_force)
    }

    /// Changes the velocity by a force, within the limits, and leaves the moving to the caller.
    ///
    /// A force was worked out for the velocity as it was, so in a step longer than `response` it
    /// acts only for that long. A force that is not finite is ignored.
    #[inline]
    pub fn accelerate(&mut self, force: impl Into<[f32; D]>, dt: f32) {
        let force = limit(Vector::from(force.into()), self.max_force);
        let seconds = step_seconds(dt).min(self.response);
        self.velocity = limit(self.velocity + force * seconds, self.max_speed);
    }

    /// [Accelerates](Self::accelerate), and then moves for `dt` seconds.
    #[inline]
    pub fn apply(&mut self, force: impl Into<[f32; D]>, dt: f32) {
        self.accelerate(force, dt);
        self.position += self.velocity * step_seconds(dt);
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
    }

    impl<const D: usize> Serialize for Body<D> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            // A save that could not be loaded is reported now, while the game can still act.
            self.validate().map_err(S::Error::custom)?;
            let Self { position, velocity, max_speed, max_force, response } = *self;
            Saved::V1 { position, velocity, max_speed, max_force, response }.serialize(serializer)
        }
    }

    impl<'de, const D: usize> Deserialize<'de> for Body<D> {
        fn deserialize<S: Deserializer<'de>>(deserializer: S) -> Result<Self, S::Error> {
            let Saved::V1 { position, velocity, max_speed, max_force, response } =
                Saved::deserialize(deserializer)?;
            let body = Self { position, velocity, max_speed, max_force, response };
            body.validate().map(|()| body).map_err(S::Error::custom)
        }
    }
}
