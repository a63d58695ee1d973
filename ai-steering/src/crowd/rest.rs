//! The state machine that decides when an agent pushes, rests and wakes.
//!
//! A blocked agent pushes past the neighbours that must yield to it. An agent rests when it reaches
//! its target, or after a long time blocked by a wall or by resting agents. A resting agent moves
//! only if it is pushed. It wakes when it is pushed off its target, or when its blocker has gone.
//!
//! Times are measured in radii travelled at the preferred speed, so behaviour is the same at any
//! scale.

use super::Status;
use super::detour::Course;
use super::groups::{GroupPosition, Groups};
use super::member::{Member, Mode};
use crate::vector::length;
use crate::{Obstacles, Vector};

/// An agent stops within this many radii of its target.
const REACHED: f32 = 0.04;
/// An agent counts as on its target within this many radii.
pub(super) const ON_TARGET: f32 = 0.25;
/// An agent starts docking within this many radii.
const DOCKING: f32 = 2.0;
/// Improving the best distance to the target by this many radii counts as progress.
const PROGRESS: f32 = 0.3;
/// After being pushed back, an agent must regain at most this many radii to make progress.
const SETBACK: f32 = 3.0;
/// Above this stall, an agent starts to push.
const PUSH_THRESHOLD: f32 = 0.45;
/// How long an agent waits next to its target, a wall or its group before it rests.
const SHORT_WAIT: f32 = 3.0;
/// How long an agent tries to push past resting agents before it gives up.
const LONG_WAIT: f32 = 24.0;
/// An agent that is pushed off its target more often than this stops pushing back, so that
/// competition for a position always ends.
pub(super) const MAX_DISPLACEMENTS: u8 = 5;
/// How long an agent must rest on its target to reset its count of displacements.
const RECOVERY: f32 = 48.0;
/// An agent blocks another that would come within this multiple of the sum of their radii.
pub(super) const BLOCKING: f32 = 1.1;

/// What blocks an agent, ordered from the least to the most permanent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Blocker {
    #[default]
    Nothing,
    /// A moving agent with a different target.
    Moving,
    /// A moving agent with the same target.
    Queue,
    /// A resting agent with a different target.
    Resting,
    /// A resting agent with the same target.
    Group,
    /// A resting agent whose target overlaps this agent's, which is almost on its own target.
    /// Docking would only push the other off, and the two would take turns for ever.
    Conflict,
    /// A wall, or an agent that waits at one.
    Wall,
}

impl Blocker {
    #[inline]
    pub fn is_groupmate(self) -> bool {
        matches!(self, Self::Queue | Self::Group)
    }
}

impl Member {
    /// The agent's next half radius of motion along its course.
    #[inline]
    pub fn probe(&self, course: &Course) -> Vector {
        course.heading * course.distance.min(0.5 * self.agent.radius)
    }

    /// The most permanent blocker, given the agents that the [`probe`](Self::probe) hits.
    #[inline]
    pub fn blocker<'a>(
        &self,
        course: &Course,
        blockers: impl Iterator<Item = &'a Self>,
        obstacles: &Obstacles,
    ) -> Blocker {
        let position = self.agent.position;
        let is_at_wall = || {
            let ahead = obstacles.nearest(position + self.probe(course), self.agent.radius);
            let is_blocked = !self.is_walking() || self.stall > PUSH_THRESHOLD;
            course.distance < self.agent.radius || ahead.is_some() && is_blocked
        };
        if course.is_walled_off && is_at_wall() {
            return Blocker::Wall;
        }
        let mut worst = Blocker::Nothing;
        for other in blockers {
            let touching = self.agent.radius + other.agent.radius;
            // Agents do not gather around a waypoint.
            let shares_target = self.ordered_speed.is_none()
                && (other.target - self.target).norm_squared() < 0.8 * touching * touching;
            // Two different targets are too close for both agents to stand on. The margin
            // leaves out the slots of a tight formation, which just touch.
            let targets_overlap = || {
                self.journey.has_rested
                    && other.target != self.target
                    && length(other.target - self.target) < 0.99 * touching
            };
            let kind = if other.is_walking() {
                if shares_target { Blocker::Queue } else { Blocker::Moving }
            } else if course.is_walled_off && other.journey.rest == Some(Status::Stalled) {
                Blocker::Wall
            } else if targets_overlap() && self.distance() <= ON_TARGET * self.agent.radius {
                Blocker::Conflict
            } else if shares_target
                && length(self.target - other.agent.position) >= self.distance()
                && !(targets_overlap() && self.distance() < touching)
            {
                // Otherwise two could rest against each other, far from the rest of the group.
                Blocker::Nothing
            } else if shares_target {
                Blocker::Group
            } else {
                Blocker::Resting
            };
            let is_behind_wall = || obstacles.cast(position, other.agent.position).is_some();
            if kind > worst && (kind <= Blocker::Queue || !is_behind_wall()) {
                worst = kind;
            }
        }
        worst
    }

    /// Whether the agent is resting, and so close to its target that it needs no course.
    #[inline]
    pub fn is_resting_on_target(&self) -> bool {
        self.journey.rest.is_some() && self.distance() <= 2.5 * REACHED * self.agent.radius
    }

    /// Updates the journey after a step of `dt` seconds.
    #[inline]
    pub fn update_journey(
        &mut self,
        blocker: Blocker,
        groups: &Groups,
        obstacles: &Obstacles,
        dt: f32,
    ) {
        let elapsed = dt * self.speed() / self.agent.radius;
        if self.journey.rest.is_some() {
            return self.wake_if_needed(blocker, elapsed);
        }
        let radius = self.agent.radius;
        let distance = self.distance();
        let tolerance = if blocker == Blocker::Conflict { ON_TARGET } else { REACHED };
        if distance <= tolerance * radius && self.can_stop(dt) {
            return self.rest(Status::Arrived, Some(ON_TARGET * radius));
        }
        let in_group = self.position_in_group(blocker, groups, obstacles);
        let is_in_place =
            distance <= ON_TARGET * radius || matches!(in_group, GroupPosition::Inside { .. });
        let may_push = !is_in_place && self.journey.displacements <= MAX_DISPLACEMENTS;
        self.journey.mode = if distance <= ON_TARGET * radius {
            Mode::Docking
        } else if !may_push {
            Mode::Avoiding
        } else if distance < DOCKING * radius {
            Mode::Docking
        } else if let GroupPosition::Outside(side) = in_group {
            Mode::Circling(side)
        } else if self.stall > PUSH_THRESHOLD {
            Mode::Pushing
        } else {
            Mode::Avoiding
        };

        // Only a blocker that will not move away by itself uses up the second half of the timeout.
        let is_permanent = is_in_place || blocker > Blocker::Queue;
        let long_wait = if self.journey.has_rested { 0.7 * LONG_WAIT } else { LONG_WAIT };
        let timeout = if may_push && blocker != Blocker::Wall { long_wait } else { SHORT_WAIT };
        if !self.journey.has_rested {
            // Recovering from a long diversion also counts as progress.
            self.journey.best_distance =
                self.journey.best_distance.max(distance - SETBACK * radius);
        }
        if distance < self.journey.best_distance - PROGRESS * radius {
            self.journey.best_distance = distance;
            self.journey.waited = 0.0;
        } else if is_permanent || blocker > Blocker::Nothing && self.journey.waited < 0.5 * timeout
        {
            self.journey.waited += elapsed;
        }
        if !is_permanent || self.journey.waited <= timeout {
            return;
        }
        if distance <= ON_TARGET * radius {
            return self.rest(Status::Arrived, Some(ON_TARGET * radius));
        }
        match in_group {
            GroupPosition::Inside { leash } => self.rest(Status::Arrived, Some(leash)),
            GroupPosition::Outside(_) => self.rest(Status::Arrived, Some(distance + 2.0 * radius)),
            GroupPosition::Apart if blocker == Blocker::Wall => self.rest(Status::Stalled, None),
            GroupPosition::Apart => {
                self.journey.displacements = u8::MAX;
                self.rest(Status::GaveUp, None);
            }
        }
    }

    fn can_stop(&self, dt: f32) -> bool {
        let speed = length(self.agent.velocity);
        self.settings.max_acceleration.is_none_or(|acceleration| speed <= acceleration * dt)
    }

    fn rest(&mut self, status: Status, leash: Option<f32>) {
        self.journey.rest = Some(status);
        self.journey.has_rested = true;
        self.journey.leash = leash;
        self.journey.mode = Mode::Avoiding;
        self.journey.waited = 0.0;
        self.stall = 0.0;
        self.turn = 0.0;
        self.detour = None;
    }

    fn wake_if_needed(&mut self, blocker: Blocker, elapsed: f32) {
        let distance = self.distance();
        let is_on_target = self.is_resting_on_target();
        let journey = &mut self.journey;
        let is_pushed_off = journey.leash.is_some_and(|leash| distance > leash);
        if is_on_target {
            journey.rest = Some(Status::Arrived);
            journey.leash = Some(ON_TARGET * self.agent.radius);
            journey.waited = (journey.waited + elapsed).min(RECOVERY);
            if journey.waited == RECOVERY {
                journey.displacements = 0;
            }
        } else if is_pushed_off || blocker == Blocker::Nothing {
            journey.displacements = journey.displacements.saturating_add(is_pushed_off.into());
            journey.rest = None;
            journey.best_distance = distance;
            journey.waited = 0.0;
        }
    }
}
