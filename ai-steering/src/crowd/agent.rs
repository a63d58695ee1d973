//! One member of a crowd, and what it remembers.

use crate::error::{in_world, require, size, size_or_zero};
use crate::{Error, Point, Vector};

/// A disc that walks to a goal. Lengths, speeds and times are from 1e-6 to 1e6.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Agent {
    /// Where it is, within 1e12 of zero on each axis.
    pub position: Point,
    /// How it moved in the last step, in units a second.
    pub velocity: Vector,
    /// Where it is going, in a straight line: give it each corner of a path in turn. Once there
    /// it stands idle, makes way for others, and steps back.
    pub goal: Point,
    /// Its size.
    pub radius: f32,
    /// The speed at which it likes to walk, from 0 to `max_speed`.
    pub speed: f32,
    /// The speed at which it may dodge. Being pushed adds at most a quarter. With 0 it is fixed.
    pub max_speed: f32,
    /// How far from its centre it heeds others' centres; it always heeds those that it could touch.
    /// Ten radii is good. The longest sight in a crowd sets the cost of a step for all.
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

    /// Names the first field that is NaN or out of range.
    pub fn validate(&self) -> Result<(), Error> {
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

/// How an agent is getting on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Status {
    /// It is on its way.
    Walking,
    /// It has lately made almost no progress, and is trying other ways. If this lasts, a wall is
    /// in the way and it needs a path.
    Stalled,
    /// It has reached its goal, or the edge of a group that stands round the same goal.
    Arrived,
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Member {
    pub agent: Agent,
    /// Where it settled, once it has arrived.
    pub rest: Option<Point>,
    /// From 0, to 1 when it has given up getting nearer to the middle of its group.
    pub jostled: f32,
    /// From 0 while it makes full progress to 1 when it has long made none.
    pub stall: f32,
    /// From 0 while it moves as fast as it likes, in any direction, to 1 when it has long been held.
    pub held: f32,
    /// Whether it is going round an obstacle to the left, if it is going round one.
    pub leftward: Option<bool>,
    /// Whether its goal is a point on a route, so that it queues behind those who go its way.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "std::ops::Not::not"))]
    pub led: bool,
}

impl Member {
    pub fn new(agent: Agent) -> Self {
        let rest = (agent.goal == agent.position).then_some(agent.goal);
        Self { agent, rest, jostled: 0.0, stall: 0.0, held: 0.0, leftward: None, led: false }
    }

    pub fn status(&self) -> Status {
        match self.rest {
            Some(_) => Status::Arrived,
            None if self.stall > 0.8 => Status::Stalled,
            None => Status::Walking,
        }
    }

    /// The way to where it wants to be.
    #[inline]
    pub fn offset(&self) -> Vector {
        self.rest.unwrap_or(self.agent.goal) - self.agent.position
    }

    /// Its share of the avoiding between two agents is its part of the sum of these.
    #[inline]
    pub fn give(&self) -> f32 {
        match self.rest {
            _ if self.agent.max_speed == 0.0 => 1e-9,
            Some(_) => 2.0,
            None => 1.0,
        }
    }
}
