//! A body that can only push along its nose, and must turn to go elsewhere.

use crate::behaviour::Facing;
use crate::error::{finite, not_negative, positive, require};
use crate::vector::{length, limit, step_seconds};
use crate::{Body, Error, Vector};

/// A thrust-and-turn body: a tank, a boat or a rocket. Give behaviours its [`body`](Self::body),
/// and [`apply`](Self::apply) their force here.
///
/// ```
/// use ai_steering::{Vehicle, behaviour::arrive};
///
/// let mut tank = Vehicle::new([0.0, 0.0], [1.0, 0.0], 3.0, 2.0);
/// for _ in 0..300 {
///     tank.apply(arrive(&tank.body, [-8.0, 0.0]), 1.0 / 30.0);
/// }
/// assert!((tank.body.position.x + 8.0).abs() < 0.1 && tank.facing.forward.x < 0.0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vehicle<const D: usize = 2> {
    /// Its motion. `max_force` limits both thrust and brake.
    pub body: Body<D>,
    /// Where its nose points, and how fast that can change.
    pub facing: Facing<D>,
    /// The rate at which sideways sliding dies away, a second. 20 is tracks, 2 is a boat, and 0.5
    /// is ice.
    pub grip: f32,
}

impl<const D: usize> Vehicle<D> {
    /// A vehicle with a firm grip, at rest. `max_spin` is in radians a second.
    pub fn new(
        position: impl Into<[f32; D]>,
        forward: impl Into<[f32; D]>,
        max_speed: f32,
        max_spin: f32,
    ) -> Self {
        Self {
            body: Body::new(position, max_speed),
            facing: Facing::new(forward, max_spin),
            grip: 20.0,
        }
    }

    /// Checks a vehicle before it is used.
    ///
    /// # Errors
    /// Names the first field that is NaN or out of range, or that [`Body::validate`] refuses.
    pub fn validate(&self) -> Result<(), Error> {
        self.body.validate()?;
        self.validate_fields()
    }

    /// The part of [`validate`](Self::validate) that a save must pass.
    fn validate_fields(&self) -> Result<(), Error> {
        self.body.validate_fields()?;
        let Facing { forward, spin, max_spin, max_torque, response } = self.facing;
        require((length(forward) - 1.0).abs() < 1e-3, "forward", length(forward), "1 long")?;
        finite("spin", spin.as_slice())?;
        not_negative("max_spin", max_spin)?;
        not_negative("max_torque", max_torque)?;
        positive("response", response)?;
        not_negative("grip", self.grip)
    }

    /// The thrust along its nose and the torque with which it would answer `force`.
    ///
    /// It turns toward the velocity that the force is after, and thrusts only as far as it already
    /// points that way. So it slows for a sharp turn, and never circles a target or reverses.
    pub fn controls(&self, force: impl Into<[f32; D]>) -> (f32, Vector<D>) {
        let (thrust, way) = self.thrust_and_direction(force);
        (thrust, self.facing.turn_to(way))
    }

    fn thrust_and_direction(&self, force: impl Into<[f32; D]>) -> (f32, Vector<D>) {
        let (body, forward) = (&self.body, self.facing.forward);
        let force = limit(Vector::from(force.into()), body.max_force);
        // A force at its limit has been cut short, and is after more than one response's change.
        let effort = (length(force) / body.max_force).min(1.0);
        let seconds = if effort > 0.999 { self.lead(force) } else { body.reaction_time() };
        let wanted = limit(body.velocity + force * seconds, body.max_speed);
        let (speed, ahead) = (length(wanted), wanted.dot(&forward).max(0.0));
        let pace = if speed > 0.0 { ahead * (ahead / speed) * (ahead / speed) } else { 0.0 };
        let thrust = limit(
            forward * ((pace - body.velocity.dot(&forward)) / body.reaction_time()),
            body.max_force,
        );
        let way = if speed > 1e-3 * body.max_speed { wanted } else { forward };
        (thrust.dot(&forward), way)
    }

    /// The seconds in which a force would cancel all of the velocity that opposes it.
    fn lead(&self, force: Vector<D>) -> f32 {
        let restoring = -self.body.velocity.dot(&force) / force.dot(&force);
        restoring.max(self.body.reaction_time())
    }

    /// Works the [controls](Self::controls) for `force`, and moves for `dt` seconds.
    pub fn apply(&mut self, force: impl Into<[f32; D]>, dt: f32) {
        let (thrust, way) = self.thrust_and_direction(force);
        self.facing.advance(dt, way);
        self.push(thrust, dt);
    }

    /// Moves for `dt` seconds under a thrust and a torque, each within its limit.
    pub fn drive(&mut self, thrust: f32, torque: impl Into<[f32; D]>, dt: f32) {
        self.facing.apply(torque, dt);
        self.push(thrust, dt);
    }

    fn push(&mut self, thrust: f32, dt: f32) {
        let (forward, velocity) = (self.facing.forward, self.body.velocity);
        let sliding = velocity - forward * velocity.dot(&forward);
        self.body.velocity -= sliding * (1.0 - libm::expf(-self.grip.max(0.0) * step_seconds(dt)));
        self.body.apply(forward * thrust, dt);
    }
}

#[cfg(feature = "serde")]
mod saved {
    use serde::de::Error as _;
    use serde::ser::Error as _;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{Body, Facing, Vehicle};

    /// The variant's name is the format's version.
    #[derive(Serialize, Deserialize)]
    enum Saved<const D: usize> {
        V1 { body: Body<D>, facing: Facing<D>, grip: f32 },
    }

    impl<const D: usize> Serialize for Vehicle<D> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            self.validate_fields().map_err(S::Error::custom)?;
            Saved::V1 { body: self.body, facing: self.facing, grip: self.grip }
                .serialize(serializer)
        }
    }

    impl<'de, const D: usize> Deserialize<'de> for Vehicle<D> {
        fn deserialize<S: Deserializer<'de>>(deserializer: S) -> Result<Self, S::Error> {
            let Saved::V1 { body, facing, grip } = Saved::deserialize(deserializer)?;
            let vehicle = Self { body, facing, grip };
            vehicle.validate_fields().map(|()| vehicle).map_err(S::Error::custom)
        }
    }
}
