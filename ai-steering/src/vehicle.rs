//! A vehicle with motor control: it can only thrust forward, and must turn to change direction.

use crate::behaviour::Facing;
use crate::error::{finite, not_negative, positive, require};
use crate::vector::{length, limit, step_seconds};
use crate::{Body, Error, Vector};

/// A body that thrusts and turns, such as a tank, a boat or a rocket.
///
/// Pass its [`body`](Self::body) to the behaviours, and [`apply`](Self::apply) their force to the
/// vehicle.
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
#[doc(alias = "motor control", alias = "tank")]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vehicle<const D: usize = 2> {
    /// The linear motion. `max_force` limits both thrust and braking.
    pub body: Body<D>,
    /// The orientation, and the limits on turning.
    pub facing: Facing<D>,
    /// Lateral friction: the decay rate of sideways velocity, per second. Zero or more. The default
    /// of 20 suits tracks, 2 a boat, and 0.5 ice.
    pub grip: f32,
}

impl<const D: usize> Vehicle<D> {
    /// Creates a vehicle at rest. `max_spin` is in radians per second.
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

    /// Checks every field. Call it where a vehicle is built from outside data.
    ///
    /// # Errors
    /// [`Error::Number`] names the first field that is NaN or out of range, or that
    /// [`Body::validate`] rejects.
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

    /// Converts a steering force to a forward thrust and a torque.
    ///
    /// The vehicle turns toward the desired velocity that the force implies, and thrusts only as
    /// much as it already faces that way. It therefore slows down for a sharp turn, and neither
    /// orbits a target nor reverses.
    pub fn controls(&self, force: impl Into<[f32; D]>) -> (f32, Vector<D>) {
        let (thrust, direction) = self.thrust_and_direction(force);
        (thrust, self.facing.turn_to(direction))
    }

    fn thrust_and_direction(&self, force: impl Into<[f32; D]>) -> (f32, Vector<D>) {
        let body = &self.body;
        let forward = self.facing.forward;
        let force = limit(Vector::from(force.into()), body.max_force);
        // A saturated force has been truncated, so the desired velocity is more than one reaction
        // time away.
        let saturation = (length(force) / body.max_force).min(1.0);
        let seconds =
            if saturation > 0.999 { self.time_to_cancel(force) } else { body.reaction_time() };
        let desired = limit(body.velocity + force * seconds, body.max_speed);
        let speed = length(desired);
        let forward_speed = desired.dot(&forward).max(0.0);
        // The target speed falls with the cube of the cosine of the heading error.
        let target_speed = if speed > 0.0 {
            forward_speed * (forward_speed / speed) * (forward_speed / speed)
        } else {
            0.0
        };
        let thrust = limit(
            forward * ((target_speed - body.velocity.dot(&forward)) / body.reaction_time()),
            body.max_force,
        );
        let direction = if speed > 1e-3 * body.max_speed { desired } else { forward };
        (thrust.dot(&forward), direction)
    }

    /// The time in which `force` would cancel the component of the velocity that opposes it.
    fn time_to_cancel(&self, force: Vector<D>) -> f32 {
        let restoring = -self.body.velocity.dot(&force) / force.dot(&force);
        restoring.max(self.body.reaction_time())
    }

    /// Converts `force` to [controls](Self::controls), and moves for `dt` seconds.
    pub fn apply(&mut self, force: impl Into<[f32; D]>, dt: f32) {
        let (thrust, direction) = self.thrust_and_direction(force);
        self.facing.advance(dt, direction);
        self.apply_thrust(thrust, dt);
    }

    /// Moves for `dt` seconds with the given thrust and torque, each clamped to its limit.
    pub fn drive(&mut self, thrust: f32, torque: impl Into<[f32; D]>, dt: f32) {
        self.facing.apply(torque, dt);
        self.apply_thrust(thrust, dt);
    }

    fn apply_thrust(&mut self, thrust: f32, dt: f32) {
        let forward = self.facing.forward;
        let velocity = self.body.velocity;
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
