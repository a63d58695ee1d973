//! What a game says about an agent, and what it is told.

use crate::error::{in_world, require, size, size_or_zero};
use crate::{Error, Point, Vector};

/// The furthest that a moving agent may be from the origin, in radii. There, neighbouring `f32`
/// values are up to a sixteenth of a radius apart.
const MAX_RADII_FROM_ORIGIN: f32 = 524_288.0;

/// A disc that walks to a goal. Lengths, speeds and times are from 1e-6 to 1e6.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Agent {
    /// Where it is, within 524,288 radii and 1e12 units of zero on each axis. Further out, `f32`
    /// is too coarse for it to move properly.
    pub position: Point,
    /// How it moved in the last step, in units a second.
    pub velocity: Vector,
    /// Where it is going. A goal inside or beside an obstacle means the nearest position where the
    /// agent fits. Once there it rests, and steps back if it is pushed aside.
    pub goal: Point,
    /// Its size.
    pub radius: f32,
    /// The speed that it prefers, from 0 to `max_speed`.
    pub speed: f32,
    /// The speed at which it may dodge. Being pushed adds at most a quarter. With 0 it is fixed.
    pub max_speed: f32,
    /// The perception radius, from its centre to the centre of an agent of its own size. It notices
    /// larger ones sooner, and always those that it could touch. Ten radii is a good value.
    pub sight: f32,
    /// The seconds ahead for which it avoids others. Longer is smoother and more timid.
    pub horizon: f32,
    /// The seconds ahead for which it avoids obstacles. Longer slows it sooner.
    pub obstacle_horizon: f32,
}

impl Agent {
    /// An idle agent that walks at its top speed. Its sight and horizons follow from its radius
    /// and speed, so it behaves alike at any scale.
    pub fn new(position: impl Into<[f32; 2]>, radius: f32, max_speed: f32) -> Self {
        let position = Point::from(position.into());
        let stride = if max_speed > 0.0 { radius / max_speed } else { 1.0 };
        Self {
            position,
            velocity: Vector::zeros(),
            goal: position,
            radius,
            speed: max_speed,
            max_speed,
            sight: (10.0 * radius).min(1e6),
            horizon: (5.0 * stride).clamp(1e-6, 1e6),
            obstacle_horizon: (1.5 * stride).clamp(1e-6, 1e6),
        }
    }

    /// The same agent with a goal.
    #[must_use]
    pub fn going_to(self, goal: impl Into<[f32; 2]>) -> Self {
        Self { goal: goal.into().into(), ..self }
    }

    /// Checks every field.
    ///
    /// # Errors
    /// [`Error::Number`] names the first field that is NaN or out of range.
    pub fn validate(&self) -> Result<(), Error> {
        self.check_ranges()?;
        let extent = self.position.coords.amax();
        let is_precise = self.max_speed == 0.0 || extent <= MAX_RADII_FROM_ORIGIN * self.radius;
        let rule = "within 524,288 radii of zero, or f32 is too coarse for the agent to move";
        require(is_precise, "position", extent, rule)
    }

    /// The checks that keep arithmetic finite. A saved agent need pass only these.
    pub(super) fn check_ranges(&self) -> Result<(), Error> {
        in_world("position", self.position.coords.as_slice())?;
        in_world("velocity", self.velocity.as_slice())?;
        in_world("goal", self.goal.coords.as_slice())?;
        size("radius", self.radius)?;
        size_or_zero("max_speed", self.max_speed)?;
        size_or_zero("speed", self.speed)?;
        require(self.speed <= self.max_speed, "speed", self.speed, "at most max_speed")?;
        size("sight", self.sight)?;
        size("horizon", self.horizon)?;
        size("obstacle_horizon", self.obstacle_horizon)
    }
}

/// An agent's optional traits, for [`Crowd::set_settings`](super::Crowd::set_settings).
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Settings {
    /// The avoidance layers that it is on, one bit each. The default is 1.
    pub layers: u32,
    /// The layers whose agents it avoids; it walks through the others. The default is 1. Give both
    /// masks the value 2 while an agent is on a bridge. Obstacles apply to every layer.
    pub avoids: u32,
    /// An agent gives way to those of a higher priority, even when they are at rest. The default
    /// is 0.
    pub priority: i8,
    /// The most that it changes its own velocity, in units a second each second, from 1e-6 to 1e6.
    /// It brakes in time for its goal. Collisions may still stop it sooner. The default is no limit.
    pub max_acceleration: Option<f32>,
    /// How fast its [facing](super::Crowd::facing) turns toward the direction in which it walks, in
    /// radians a second, from 0 to 1e6. It does not limit the motion. The default is 4π.
    pub turn_rate: f32,
}

impl Default for Settings {
    fn default() -> Self {
        let turn_rate = 2.0 * std::f32::consts::TAU;
        Self { layers: 1, avoids: 1, priority: 0, max_acceleration: None, turn_rate }
    }
}

impl Settings {
    /// Checks every field.
    ///
    /// # Errors
    /// [`Error::Number`] names the first field that is NaN or out of range.
    pub fn validate(&self) -> Result<(), Error> {
        if let Some(acceleration) = self.max_acceleration {
            size("max_acceleration", acceleration)?;
        }
        size_or_zero("turn_rate", self.turn_rate)
    }
}

/// How an agent is getting on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Status {
    /// It is on its way.
    Walking,
    /// It has lately made almost no progress. If this lasts, a wall is in the way and it needs a
    /// path; it waits at the wall.
    Stalled,
    /// It is at rest on its goal, or in a group round that goal with no wall between.
    Arrived,
    /// It is at rest short of its goal, because it could not get past agents at rest. It sets out
    /// again when they leave.
    GaveUp,
}
