//! An agent together with what the crowd remembers about it.

use super::clearing::Clearing;
use super::{Agent, Settings, Status};
use crate::vector::{cross, length, turned};
use crate::{Point, Vector};

/// Progress is averaged over the time that it takes to walk this many radii.
const STALL_MEMORY: f32 = 3.0;
/// Above this stall, a walker's status is [`Status::Stalled`].
const STALLED: f32 = 0.8;
/// The facing follows a velocity of at least this share of the top speed. Slower shuffling in a
/// queue would make it twitch.
const FACING_SPEED: f32 = 0.1;

/// The side on which a walker passes an obstacle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Side {
    Left,
    Right,
}

/// The corner of an obstacle that a walker is heading round.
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
    /// The free position nearest to the goal.
    pub target: Point,
    /// The speed given to `head_for`, until the next order.
    pub ordered_speed: Option<f32>,
    /// A unit vector.
    pub facing: Vector,
    /// The motion that rounding has left out of the position so far.
    pub remainder: Vector,
    /// From 0 while it makes full progress to 1 when it has long made none.
    pub stall: f32,
    /// How far it is turning right for oncoming traffic, in radians.
    pub turn: f32,
    pub detour: Option<Detour>,
    pub journey: Journey,
    /// Set while it leaves a pile of overlapping agents.
    pub escape: Option<Escape>,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub clearing: Clearing,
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

/// What decides when an agent rests. It starts afresh with each goal.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Journey {
    /// Why it is at rest, if it is.
    pub rest: Option<Status>,
    /// Whether it has rested since it was given its goal.
    pub has_rested: bool,
    /// If it has arrived, how far from its target it can be pushed before it walks back.
    pub leash: Option<f32>,
    /// Whether `halt` gave it its goal.
    pub is_halted: bool,
    pub manner: Manner,
    /// Its distance to the target when it last made progress.
    pub best: f32,
    /// How long it has been blocked since then, or has been at rest, in radii of walking.
    pub waited: f32,
    /// How often it has been pushed off its target without a long rest between.
    pub displacements: u8,
}

/// How a walker treats those in its way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Manner {
    /// It avoids everyone.
    Polite,
    /// It pushes past those who must give way to it.
    Pushing,
    /// It pushes along the edge of its group, toward the side that has room.
    Circling(Side),
    /// It takes the last steps to its target straight, as places in a tight formation cannot be
    /// reached without touching the neighbours.
    Docking,
}

impl Manner {
    /// It ignores the neighbours toward whom its part of the avoiding is below this.
    #[inline]
    pub fn pushes_below(self) -> f32 {
        match self {
            Self::Polite => 0.0,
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

/// A straight walk to a free spot, ignoring other agents.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Escape {
    pub velocity: Vector,
    pub seconds: f32,
}

impl Journey {
    /// A journey that is over already if the distance is zero.
    pub fn new(distance: f32) -> Self {
        let is_there = distance == 0.0;
        Self {
            rest: is_there.then_some(Status::Arrived),
            has_rested: is_there,
            leash: is_there.then_some(0.0),
            is_halted: false,
            manner: Manner::Polite,
            best: distance,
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
            clearing: Clearing::default(),
            span: VerticalSpan::default(),
        }
    }

    /// Starts a new journey, unless the target is the same.
    pub fn retarget(&mut self, target: Point) {
        if target != self.target {
            let was_pushing = self.journey.manner == Manner::Pushing;
            self.target = target;
            self.journey = Journey::new(self.distance());
            // A target that moves in every step must not keep it from pushing.
            if was_pushing {
                self.journey.manner = Manner::Pushing;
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

    /// The speed at which it prefers to walk now.
    #[inline]
    pub fn speed(&self) -> f32 {
        self.ordered_speed.map_or(self.agent.speed, |speed| speed.min(self.agent.max_speed))
    }

    /// The least time ahead that it must plan for: the step, or the time that it needs to stop.
    #[inline]
    pub fn reaction_time(&self, dt: f32) -> f32 {
        match self.settings.max_acceleration {
            Some(acceleration) => dt.max(self.agent.max_speed / acceleration),
            None => dt,
        }
    }

    /// How far it goes before it can stand still.
    pub fn braking_distance(&self) -> Vector {
        let velocity = self.agent.velocity;
        match self.settings.max_acceleration.filter(|_| self.is_walking()) {
            Some(acceleration) => velocity * (length(velocity) / acceleration).min(1e6),
            None => Vector::zeros(),
        }
    }

    /// Moves it, carrying the rounding error over, so that the slowest motion adds up.
    #[inline]
    pub fn translate(&mut self, motion: Vector) {
        let motion = motion + self.remainder;
        let from = self.agent.position;
        let to = from + motion;
        self.remainder = motion - (to - from);
        self.agent.position = to.map(|x| x.clamp(-crate::error::WORLD, crate::error::WORLD));
    }

    /// Records the share of its preferred speed that became progress in the last `dt` seconds.
    #[inline]
    pub fn note_progress(&mut self, progress: f32, dt: f32) {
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
        // The cosine is below this polynomial, so most steps need no trigonometry.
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
