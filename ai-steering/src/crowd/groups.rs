//! How agents with one goal settle round it, and pack.

use super::agent::{Agent, Member};
use crate::vector::{length, perpendicular, unit};
use crate::{Obstacles, Point, Vector};

/// An agent jostles for a better place for as long as it would take to walk this many times its
/// group's radius and its own.
const PATIENCE: f32 = 15.0;
/// The share of that patience for which it rolls into gaps once it is at rest.
const CLOSING_UP: f32 = 0.4;
/// The share of a group's disc that its members are expected to cover.
const PACKING: f32 = 0.7;

impl Member {
    /// Whether it has settled beside its goal and not on it.
    #[inline]
    pub fn rests_in_group(&self) -> bool {
        self.rest.is_some_and(|rest| rest != self.agent.goal)
    }

    /// A place a little nearer to its goal, if it rests in a group and there is room to close up.
    /// It rolls off a single neighbour, as a marble would, so a group packs round.
    #[inline]
    pub fn closer_rest<'a>(
        &self,
        others: impl Iterator<Item = &'a Self> + Clone,
        obstacles: &Obstacles,
    ) -> Option<Point> {
        let me = &self.agent;
        (self.rests_in_group() && self.jostled < CLOSING_UP).then_some(())?;
        let (to_goal, stride) = (me.goal - me.position, 0.25 * me.radius);
        if length(to_goal) < stride {
            return Some(me.goal);
        }
        let barring = |way: Vector| {
            others.clone().find_map(|other| {
                let (to, reach) =
                    (other.agent.position - me.position, 1.05 * (me.radius + other.agent.radius));
                (to.dot(&way) > 0.02 * reach && (to - way * stride).norm_squared() < reach * reach)
                    .then_some(to)
            })
        };
        let mut way = unit(to_goal);
        if let Some(to) = barring(way) {
            let along = unit(perpendicular(to));
            let gain = along.dot(&way);
            way = along * gain.signum();
            if gain.abs() < 0.1 || barring(way).is_some() {
                return None;
            }
        }
        let open = obstacles.barring(me.position, way * stride, 1.2 * me.radius).is_none();
        open.then(|| me.position + way * stride)
    }

    /// Whether their goals are too near together for both to stand on them.
    #[inline]
    pub fn shares_goal(&self, other: &Self) -> bool {
        length(self.agent.goal - other.agent.goal) < 0.95 * (self.agent.radius + other.agent.radius)
    }

    /// Whether `other` stands at their shared goal, or in the group round it, and bars the way.
    #[inline]
    pub fn is_stopped_by(&self, other: &Self) -> bool {
        let (me, to) = (&self.agent, other.agent.position - self.agent.position);
        other.rest.is_some()
            && self.shares_goal(other)
            && length(to) < 1.15 * (me.radius + other.agent.radius)
            && (self.rest.is_some() || to.dot(&(me.goal - me.position)) > 0.0)
    }
}

/// A member that rests in a group, or has been stopped by one.
#[derive(Clone, Copy, Debug)]
pub(super) struct Grouped {
    /// Its place in the list of members.
    pub index: usize,
    pub stopped: bool,
    pub near_wall: bool,
}

/// Keeps groups round.
///
/// A stopped member rests where it is, if that is within the disc that its group should fill.
/// Outside it, a member walks on round the edge and then squeezes in, until its patience runs out.
/// A group that walls hem in cannot be round, so its members rest wherever they are stopped.
pub(super) fn settle(members: &mut [Member], listed: &mut [Grouped], dt: f32) {
    let goal = |member: &Member| member.agent.goal.coords.map(f32::to_bits).data.0;
    listed.sort_unstable_by_key(|entry| (goal(&members[entry.index]), entry.index));
    let mut left = &*listed;
    while let Some(first) = left.first().map(|entry| goal(&members[entry.index])) {
        let group;
        (group, left) = left.split_at(left.partition_point(|it| goal(&members[it.index]) == first));
        let radii = group.iter().map(|entry| members[entry.index].agent.radius);
        let disc = (radii.map(|radius| radius * radius).sum::<f32>() / PACKING).sqrt();
        let arriving = group.iter().any(|entry| members[entry.index].rest.is_none());
        let hemmed_in = 4 * group.iter().filter(|entry| entry.near_wall).count() > group.len();
        for &Grouped { index, stopped, .. } in group {
            let me = &mut members[index];
            let Agent { position, velocity, goal, radius, speed, .. } = me.agent;
            let radii_out = if hemmed_in { 0.0 } else { (length(goal - position) - disc) / radius };
            // While others are still pushing in, those at rest keep the patience to walk back in.
            let counts = me.rest.is_none() || !arriving || me.jostled < CLOSING_UP;
            if counts && (stopped || length(velocity) > 0.01 * speed) {
                me.jostled = (me.jostled + dt * speed / (PATIENCE * (disc + radius))).min(1.0);
            }
            if me.jostled == 1.0 || stopped && radii_out < 1.0 {
                (me.rest, me.stall, me.held) = (Some(position), 0.0, 0.0);
            } else if radii_out > 2.0 && me.rests_in_group() {
                me.rest = None;
            }
        }
    }
}
