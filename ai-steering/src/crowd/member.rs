//! An agent together with the crowd's internal state for it.
//!
//! The field and variant names here are part of the save format, so renamed ones keep their old
//! names for serde.

use super::clearance::Clearance;
use super::{Agent, Settings, Status};
use crate::vector::{cross, length, turned};
use crate::{Point, Vector};

/// The time constant of the stall average, as the time to travel this many radii.
const STALL_MEMORY: f32 = 3.0;
/// Above this stall, a moving agent's status is [`Status::Stalled`].
const STALLED: f32 = 0.8;
/// The facing follows the velocity only above this fraction of the preferred speed. Slow shuffling
/// in a queue would otherwise make it jitter.
const FACING_SPEED: f32 = 0.1;

/// The side on which an agent passes an obstacle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Side {
    Left,
    Right,
}

/// The obstacle corner that an agent is moving around.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Detour {
    pub side: Side,
    pub corner: Point,
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Member {
    pub agent: Agent,
    pub settings: Settings,
    /// The nearest position to the goal where the agent fits.
    pub target: Point,
    /// The speed given to `head_for`, until the next order. If it is set, the target is a waypoint.
    pub ordered_speed: Option<f32>,
    /// A unit vector.
    pub facing: Vector,
    /// The motion lost to rounding so far, which is added to the next move (Kahan summation).
    pub remainder: Vector,
    /// A moving average of the lack of progress: 0 at full speed, and 1 after a long standstill.
    pub stall: f32,
    /// The current turn to the right for oncoming traffic, in radians.
    pub turn: f32,
    pub detour: Option<Detour>,
    pub journey: Journey,
    /// Set while the agent leaves a pile of overlapping agents.
    pub escape: Option<Escape>,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub clearance: Clearance,
    /// Saved in a list of its own, and only by crowds that use it.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub span: VerticalSpan,
}

/// The range of heights that an agent occupies. The default covers every height.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct VerticalSpan {
    pub bottom: f32,
    pub top: f32,
}

impl Default for VerticalSpan {
    fn default() -> Self {
        Self { bottom: f32::NEG_INFINITY, top: f32::INFINITY }
    }
}

impl VerticalSpan {
    /// Spans that only touch do not overlap.
    pub fn overlaps(self, other: Self) -> bool {
        self.bottom < other.top && other.bottom < self.top
    }

    /// `[bottom, top]`, or `None` for the default.
    pub fn bounds(self) -> Option<[f32; 2]> {
        self.bottom.is_finite().then_some([self.bottom, self.top])
    }
}

/// The state that decides when an agent rests. Each new goal resets it.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Journey {
    /// The reason that the agent is resting, or `None` if it is moving.
    pub rest: Option<Status>,
    /// Whether the agent has rested since it was given its goal.
    pub has_rested: bool,
    /// After arrival, how far from its target the agent can be pushed before it returns.
    pub leash: Option<f32>,
    /// Whether the goal came from `halt`.
    pub is_halted: bool,
    #[cfg_attr(feature = "serde", serde(rename = "manner"))]
    pub mode: Mode,
    /// The distance to the target when the agent last made progress.
    #[cfg_attr(feature = "serde", serde(rename = "best"))]
    pub best_distance: f32,
    /// The time blocked since then, or the time at rest, in radii travelled at the preferred speed.
    pub waited: f32,
    /// How often the agent has been pushed off its target without a long rest in between.
    pub displacements: u8,
}

/// How a moving agent treats the agents in its way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Mode {
    /// The agent avoids every neighbour.
    #[cfg_attr(feature = "serde", serde(rename = "Polite"))]
    Avoiding,
    /// The agent pushes past neighbours that must yield to it.
    Pushing,
    /// The agent pushes along the edge of its group, toward the side that has room.
    Circling(Side),
    /// The agent covers the last distance in a straight line, because a slot in a tight formation
    /// cannot be reached without touching the neighbours.
    Docking,
}

impl Mode {
    /// The agent ignores a neighbour if its own responsibility for avoiding that neighbour is below
    /// this.
    #[inline]
    pub fn push_threshold(self) -> f32 {
        match self {
            Self::Avoiding => 0.0,
            Self::Pushing | Self::Circling(_) => 0.5,
            Self::Docking => 2.0,
        }
    }
}

impl Side {
    /// The sign of a turn to this side.
    #[inline]
    pub fn sign(self) -> f32 {
        if self == Self::Left { 1.0 } else { -1.0 }
    }
}

/// A straight move to a free position that ignores other agents.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Escape {
    pub velocity: Vector,
    pub seconds: f32,
}

impl Journey {
    /// A new journey, which is already complete if the distance is zero.
    pub fn new(distance: f32) -> Self {
        let is_there = distance == 0.0;
        Self {
            rest: is_there.then_some(Status::Arrived),
            has_rested: is_there,
            leash: is_there.then_some(0.0),
            is_halted: false,
            mode: Mode::Avoiding,
            best_distance: distance,
            waited: 0.0,
            displacements: 0,
        }
    }
}

impl Member {
    pub fn new(agent: Agent, target: Point) -> Self {
        let directions = [agent.velocity, target - agent.position];
        let facing = directions.into_iter().find_map(crate::vector::direction);
        Self {
            agent,
            settings: Settings::default(),
            target,
            ordered_speed: None,
            facing: facing.unwrap_or_else(Vector::x),
            remainder: Vector::zeros(),
            stall: 0.0,
            turn: 0.0,
            detour: None,
            journey: Journey::new(length(target - agent.position)),
            escape: None,
            clearance: Clearance::default(),
            span: VerticalSpan::default(),
        }
    }

    /// Starts a new journey, unless the target is the same.
    pub fn retarget(&mut self, target: Point) {
        if target != self.target {
            let was_pushing = self.journey.mode == Mode::Pushing;
            self.target = target;
            self.journey = Journey::new(self.distance());
            // Otherwise a target that moves in every step would stop the agent from ever pushing.
            if was_pushing {
                self.journey.mode = Mode::Pushing;
            }
        }
    }

    pub fn status(&self) -> Status {
        let walking = if self.stall > STALLED { Status::Stalled } else { Status::Walking };
        self.journey.rest.unwrap_or(walking)
    }

    #[inline]
    pub fn is_walking(&self) -> bool {
        self.journey.rest.is_none() && self.agent.max_speed > 0.0
    }

    /// The straight distance to the target.
    #[inline]
    pub fn distance(&self) -> f32 {
        length(self.target - self.agent.position)
    }

    /// The current preferred speed.
    #[inline]
    pub fn speed(&self) -> f32 {
        self.ordered_speed.map_or(self.agent.speed, |speed| speed.min(self.agent.max_speed))
    }

    /// The shortest safe time horizon: the time step, or the time to stop if that is longer.
    #[inline]
    pub fn reaction_time(&self, dt: f32) -> f32 {
        match self.settings.max_acceleration {
            Some(acceleration) => dt.max(self.agent.max_speed / acceleration),
            None => dt,
        }
    }

    /// The offset to where the agent can stop.
    pub fn braking_distance(&self) -> Vector {
        let velocity = self.agent.velocity;
        match self.settings.max_acceleration.filter(|_| self.is_walking()) {
            Some(acceleration) => velocity * (length(velocity) / acceleration).min(1e6),
            None => Vector::zeros(),
        }
    }

    /// Moves the agent. The rounding error is carried over, so that very slow motion still
    /// accumulates.
    #[inline]
    pub fn translate(&mut self, motion: Vector) {
        let motion = motion + self.remainder;
        let from = self.agent.position;
        let to = from + motion;
        self.remainder = motion - (to - from);
        self.agent.position =
            to.map(|x| x.clamp(-crate::error::MAX_COORDINATE, crate::error::MAX_COORDINATE));
    }

    /// Updates the stall average, given the fraction of the preferred speed that was progress in
    /// the last `dt` seconds.
    #[inline]
    pub fn record_progress(&mut self, progress: f32, dt: f32) {
        let rate = (dt * self.speed() / (STALL_MEMORY * self.agent.radius)).min(1.0);
        let stall = self.stall + (1.0 - progress.clamp(0.0, 1.0) - self.stall) * rate;
        // Flushing to zero keeps the average from decaying into slow subnormal numbers.
        self.stall = if stall > 1e-6 { stall.min(1.0) } else { 0.0 };
    }

    /// Turns the facing toward the velocity, at no more than the turn rate.
    #[inline]
    pub fn face_velocity(&mut self, dt: f32) {
        let speed = length(self.agent.velocity);
        if speed <= FACING_SPEED * self.speed() || speed < 1e-12 {
            return;
        }
        let direction = self.agent.velocity / speed;
        let angle = (self.settings.turn_rate * dt).min(std::f32::consts::PI);
        let alignment = self.facing.dot(&direction);
        // This Taylor polynomial is an upper bound on the cosine, so most steps need no
        // trigonometry.
        let square = angle * angle;
        if angle > 0.0 && alignment >= 1.0 - square * (0.5 - square / 24.0) {
            self.facing = direction;
            return;
        }
        let (sin, cos) = libm::sincosf(angle);
        let sin = if cross(self.facing, direction) < 0.0 { -sin } else { sin };
        let facing = turned(self.facing, [cos, sin].into());
        self.facing = if alignment > cos { direction } else { facing / length(facing) };
    }
}
