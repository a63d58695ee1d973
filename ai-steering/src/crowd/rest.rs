//! When an agent rests, pushes, and sets out again.
//!
//! A walker that is held up pushes past those who must give way to it. It rests when it reaches its
//! target, or when it has long been blocked by a wall or by agents at rest. An agent at rest moves
//! only if it is pushed. It sets out again when it is pushed off its target, or when what blocked
//! it has gone.
//!
//! Times here are measured in radii of walking, so that behaviour is the same at any scale.

use super::Status;
use super::detour::Course;
use super::groups::{Groups, Place};
use super::member::{Manner, Member};
use crate::vector::length;
use crate::{Obstacles, Vector};

/// A walker stops this many radii from its target.
const REACHED: f32 = 0.04;
/// It counts as on its target within this many radii.
pub(super) const ON_TARGET: f32 = 0.25;
/// Within this many radii it docks.
const DOCKING: f32 = 2.0;
/// Getting this many radii nearer than ever before is progress.
const PROGRESS: f32 = 0.3;
/// The most of a setback that it has to make up first, in radii.
const SETBACK: f32 = 3.0;
/// Above this stall, a walker pushes.
const IMPATIENT: f32 = 0.45;
/// How long a walker waits beside its target, a wall or its group before it rests.
const SHORT_WAIT: f32 = 3.0;
/// How long it tries to push past agents at rest before it gives up.
const LONG_WAIT: f32 = 24.0;
/// An agent that is pushed off its target more often than this stops pushing back, so that every
/// struggle for places ends. It recovers after resting on its target for [`RECOVERY`].
pub(super) const MAX_DISPLACEMENTS: u8 = 5;
const RECOVERY: f32 = 48.0;
/// One agent blocks another that would come within this multiple of touching it.
pub(super) const BLOCKING: f32 = 1.1;

/// What stands in an agent's way, from the least to the most final.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Blocker {
    #[default]
    Nothing,
    Walker,
    /// A walker that has the same target.
    Queue,
    /// An agent at rest that has another target.
    Bystander,
    /// An agent at rest that has the same target.
    Group,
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
    /// Its next half radius of walking.
    #[inline]
    pub fn probe(&self, course: &Course) -> Vector {
        course.heading * course.distance.min(0.5 * self.agent.radius)
    }

    /// What stands in its way, given the agents that its [`probe`](Self::probe) meets.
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
            let is_held_up = !self.is_walking() || self.stall > IMPATIENT;
            course.distance < self.agent.radius || ahead.is_some() && is_held_up
        };
        if course.is_walled_off && is_at_wall() {
            return Blocker::Wall;
        }
        let mut worst = Blocker::Nothing;
        for other in blockers {
            let touching = self.agent.radius + other.agent.radius;
            // A point on a route is no place to gather.
            let shares_target = self.ordered_speed.is_none()
                && (other.target - self.target).norm_squared() < 0.8 * touching * touching;
            let kind = if other.is_walking() {
                if shares_target { Blocker::Queue } else { Blocker::Walker }
            } else if course.is_walled_off && other.journey.rest == Some(Status::Stalled) {
                Blocker::Wall
            } else if shares_target && length(self.target - other.agent.position) >= self.distance()
            {
                // Otherwise two could rest against each other, far from the rest of the group.
                Blocker::Nothing
            } else if shares_target {
                Blocker::Group
            } else {
                Blocker::Bystander
            };
            let is_behind_wall = || obstacles.cast(position, other.agent.position).is_some();
            if kind > worst && (kind <= Blocker::Queue || !is_behind_wall()) {
                worst = kind;
            }
        }
        worst
    }

    /// Whether it is at rest, and has nowhere better to be.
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
        if distance <= REACHED * radius && self.can_stop(dt) {
            return self.rest(Status::Arrived, Some(ON_TARGET * radius));
        }
        let place = self.place_in_group(blocker, groups, obstacles);
        let is_in_place = distance <= ON_TARGET * radius || matches!(place, Place::Inside { .. });
        let may_push = !is_in_place && self.journey.displacements <= MAX_DISPLACEMENTS;
        self.journey.manner = match place {
            _ if distance <= ON_TARGET * radius => Manner::Docking,
            _ if !may_push => Manner::Polite,
            _ if distance < DOCKING * radius => Manner::Docking,
            Place::Outside(side) => Manner::Circling(side),
            _ if self.stall > IMPATIENT => Manner::Pushing,
            _ => Manner::Polite,
        };

        // Only something that will not move on by itself uses up the last of its patience.
        let is_final = is_in_place || blocker > Blocker::Queue;
        let long_wait = if self.journey.has_rested { 0.7 * LONG_WAIT } else { LONG_WAIT };
        let patience = if may_push && blocker != Blocker::Wall { long_wait } else { SHORT_WAIT };
        if !self.journey.has_rested {
            // Making up for a long diversion is progress too.
            self.journey.best = self.journey.best.max(distance - SETBACK * radius);
        }
        if distance < self.journey.best - PROGRESS * radius {
            self.journey.best = distance;
            self.journey.waited = 0.0;
        } else if is_final || blocker > Blocker::Nothing && self.journey.waited < 0.5 * patience {
            self.journey.waited += elapsed;
        }
        if !is_final || self.journey.waited <= patience {
            return;
        }
        match place {
            _ if distance <= ON_TARGET * radius => {
                self.rest(Status::Arrived, Some(ON_TARGET * radius));
            }
            Place::Inside { leash } => self.rest(Status::Arrived, Some(leash)),
            Place::Outside(_) => self.rest(Status::Arrived, Some(distance + 2.0 * radius)),
            Place::Apart if blocker == Blocker::Wall => self.rest(Status::Stalled, None),
            Place::Apart => {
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
        self.journey.manner = Manner::Polite;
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
            journey.best = distance;
            journey.waited = 0.0;
        }
    }
}
