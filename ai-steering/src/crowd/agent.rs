//! A crowd's agents, their settings and their status.

use crate::error::{in_world, require, size, size_or_zero};
use crate::{Error, Point, Vector};

/// The maximum distance of a moving agent from the origin, in radii. At that distance, adjacent
/// `f32` values are up to a sixteenth of a radius apart.
const MAX_RADII_FROM_ORIGIN: f32 = 524_288.0;

/// A disc that moves to a goal.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Agent {
    /// The position, in world units. Within 1e12 of zero on each axis. A moving agent must also be
    /// within 524,288 radii, beyond which `f32` is too coarse.
    pub position: Point,
    /// The velocity in the last step, in units per second.
    pub velocity: Vector,
    /// The destination, in world units. The default is the starting position.
    ///
    /// A goal inside or too close to an obstacle means the nearest position where the agent fits.
    /// The agent rests there, and returns if it is pushed aside.
    pub goal: Point,
    /// The radius, in world units. From 1e-6 to 1e6.
    pub radius: f32,
    /// The preferred speed, in units per second. From 0 to `max_speed`, which is the default.
    #[doc(alias = "preferred speed")]
    pub speed: f32,
    /// The maximum speed, in units per second. From 1e-6 to 1e6, or 0 for a fixed agent. A pushed
    /// agent may move 25% faster.
    pub max_speed: f32,
    /// The perception radius, in world units. From 1e-6 to 1e6. The default is 10 radii.
    ///
    /// It is measured between the centres of agents of equal size. Larger agents are perceived from
    /// further away, and agents that could be touched in this step are always perceived.
    #[doc(alias = "neighbor_dist", alias = "perception radius")]
    pub sight: f32,
    /// ORCA's time horizon for other agents, in seconds. From 1e-6 to 1e6. Longer horizons give
    /// smoother but more cautious motion. The default is the time to travel 5 radii.
    #[doc(alias = "time_horizon")]
    pub horizon: f32,
    /// The time horizon for obstacles, in seconds. From 1e-6 to 1e6. Longer horizons slow the agent
    /// earlier. The default is the time to travel 1.5 radii.
    pub obstacle_horizon: f32,
}

impl Agent {
    /// Creates an idle agent. The defaults follow from `radius` and `max_speed`, so the agent
    /// behaves the same at any scale.
    pub fn new(position: impl Into<[f32; 2]>, radius: f32, max_speed: f32) -> Self {
        let position = Point::from(position.into());
        let seconds_per_radius = if max_speed > 0.0 { radius / max_speed } else { 1.0 };
        Self {
            position,
            velocity: Vector::zeros(),
            goal: position,
            radius,
            speed: max_speed,
            max_speed,
            sight: (10.0 * radius).min(1e6),
            horizon: (5.0 * seconds_per_radius).clamp(1e-6, 1e6),
            obstacle_horizon: (1.5 * seconds_per_radius).clamp(1e-6, 1e6),
        }
    }

    /// Returns the agent with its goal set.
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

/// An agent's optional settings, for [`Crowd::set_settings`](super::Crowd::set_settings).
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Settings {
    /// A bit mask of the avoidance layers that the agent is on. The default is 1.
    pub layers: u32,
    /// A bit mask of the layers whose agents this agent avoids. It passes through all others. The
    /// default is 1. Obstacles apply to every layer.
    #[doc(alias = "avoidance mask")]
    pub avoids: u32,
    /// The avoidance priority. An agent yields to those with a higher priority, even if they are
    /// resting. The default is 0.
    pub priority: i8,
    /// The maximum acceleration, in units per second squared. From 1e-6 to 1e6. The agent brakes in
    /// time for its goal, but a collision may stop it more abruptly. The default is no limit.
    pub max_acceleration: Option<f32>,
    /// The maximum angular speed of the agent's [facing](super::Crowd::facing), in radians per
    /// second. From 0 to 1e6. It does not limit the motion. The default is 4π.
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

/// An agent's progress toward its goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Status {
    /// The agent is moving toward its goal.
    Walking,
    /// The agent has recently made almost no progress. If this lasts, a wall is in the way: the
    /// agent waits at the wall, and needs a path.
    #[doc(alias = "stuck")]
    Stalled,
    /// The agent is resting on its goal, or in a group around the goal with no wall in between.
    Arrived,
    /// The agent is resting short of its goal, because it could not get past other resting agents.
    /// It continues when they leave.
    GaveUp,
}
