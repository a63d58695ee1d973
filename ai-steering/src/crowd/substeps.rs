//! Dividing a long step into substeps, so that agents move at most half a radius at a time.
//!
//! The median agent decides how many substeps the whole crowd takes. Agents that need more, such as
//! a bullet among people, then take shorter substeps in passes of their own. Nearby agents join
//! those passes only to be avoided and pushed.

use super::MAX_PUSH_SPEED;
use super::member::Member;
use crate::vector::length;
use crate::{Point, SpatialIndex};

/// The maximum distance that an agent moves in a substep, in radii, if the limits below allow.
const MAX_MOVE: f32 = 0.5;
/// The maximum number of substeps. Beyond this they get longer, so no time is lost.
const MAX_SUBSTEPS: f32 = 1024.0;
/// The maximum number of passes for fast agents within one substep.
const MAX_FAST_PASSES: f32 = 16.0;
/// An agent gets its own passes if it would exceed [`MAX_MOVE`] by this factor.
const FAST_FACTOR: f32 = 1.5;

/// One sweep over some of the members.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pass<'a> {
    pub dt: f32,
    pub participants: Participants<'a>,
}

/// The members that take part in a pass.
#[derive(Clone, Copy, Debug)]
pub(super) enum Participants<'a> {
    /// Every member. Those marked in `is_fast`, which may be empty, stand still.
    Everyone { is_fast: &'a [bool] },
    /// The members at `indices`, of which only the first `fast` move by themselves.
    Fast { indices: &'a [u32], fast: usize },
}

impl Pass<'_> {
    /// A pass in which every agent moves.
    pub fn whole(dt: f32) -> Self {
        Self { dt, participants: Participants::Everyone { is_fast: &[] } }
    }

    pub fn count(&self, members: usize) -> usize {
        match self.participants {
            Participants::Everyone { .. } => members,
            Participants::Fast { indices, .. } => indices.len(),
        }
    }

    /// The index in `Crowd::members` of an agent in this pass.
    #[inline(always)]
    pub fn index(&self, agent: usize) -> usize {
        match self.participants {
            Participants::Everyone { .. } => agent,
            Participants::Fast { indices, .. } => indices[agent] as usize,
        }
    }

    /// Whether time passes for an agent in this pass.
    #[inline(always)]
    pub fn is_active(&self, agent: usize) -> bool {
        match self.participants {
            Participants::Everyone { is_fast } => is_fast.get(agent) != Some(&true),
            Participants::Fast { fast, .. } => agent < fast,
        }
    }

    /// The furthest that an agent can move in this pass, pushes included.
    #[inline(always)]
    pub fn max_move(&self, agent: usize, member: &Member) -> f32 {
        let mut speed = MAX_PUSH_SPEED * member.agent.max_speed;
        if let Some(escape) = member.escape {
            speed = speed.max(length(escape.velocity));
        }
        match self.participants {
            _ if self.is_active(agent) => speed * self.dt,
            Participants::Everyone { .. } => 0.0,
            // The agent has already moved in this substep, so only its unused speed is left for
            // being pushed.
            Participants::Fast { .. } => (speed - length(member.agent.velocity)).max(0.0) * self.dt,
        }
    }
}

/// Scratch space for choosing the passes.
#[derive(Debug, Default)]
pub(super) struct Substeps {
    rates: Vec<f32>,
    pub is_fast: Vec<bool>,
    /// The fast agents, followed by the agents near them.
    pub indices: Vec<u32>,
    pub fast: usize,
    points: Vec<Point>,
    index: SpatialIndex,
}

/// The number of substeps per second that a member needs.
#[inline]
fn rate(member: &Member) -> f32 {
    member.agent.max_speed / (MAX_MOVE * member.agent.radius)
}

/// Rounds up to a whole number of substeps. The factor stops rounding error from adding one.
fn count(substeps: f32, max: f32) -> f32 {
    (substeps * 0.999).ceil().clamp(1.0, max)
}

impl Substeps {
    /// The number of substeps that the whole crowd takes in `dt` seconds, and whether any agent may
    /// need more.
    pub fn common(&mut self, members: &[Member], dt: f32) -> (f32, bool) {
        let needs_more =
            |member: &Member| member.agent.max_speed * dt * 0.999 > MAX_MOVE * member.agent.radius;
        if !members.iter().any(needs_more) {
            return (1.0, false);
        }
        self.rates.clear();
        self.rates.extend(members.iter().map(rate).filter(|&rate| rate > 0.0));
        let middle = (self.rates.len() - 1) / 2;
        let (_, &mut median, faster) = self.rates.select_nth_unstable_by(middle, f32::total_cmp);
        let substeps = count(median * dt, MAX_SUBSTEPS);
        (substeps, faster.iter().any(|rate| rate * dt > FAST_FACTOR * substeps))
    }

    /// Marks the moving agents for which `dt` is too long, and returns how many passes they need.
    pub fn mark_fast(&mut self, members: &[Member], dt: f32) -> usize {
        self.is_fast.clear();
        self.indices.clear();
        let mut fastest = 0f32;
        for (index, member) in (0..).zip(members) {
            let is_fast = member.is_walking() && rate(member) * dt > FAST_FACTOR;
            self.is_fast.push(is_fast);
            if is_fast {
                self.indices.push(index);
                fastest = fastest.max(rate(member));
            }
        }
        self.fast = self.indices.len();
        if self.fast == 0 { 0 } else { count(fastest * dt, MAX_FAST_PASSES) as usize }
    }

    /// Adds the members that a fast agent could perceive or touch within `dt` seconds.
    pub fn add_bystanders(&mut self, members: &[Member], dt: f32) {
        let mean =
            members.iter().map(|member| member.agent.radius).sum::<f32>() / members.len() as f32;
        // The rare agents that are much wider always take part, so that the search stays small.
        let wide = 4.0 * mean;
        self.points.clear();
        self.points.extend(members.iter().map(|member| member.agent.position));
        self.index.refill(2.0 * wide, &self.points);
        // From here on, `is_fast` records which members are already listed.
        let mut list = |indices: &mut Vec<u32>, index: usize| {
            if !std::mem::replace(&mut self.is_fast[index], true) {
                indices.push(index as u32);
            }
        };
        for fast_agent in 0..self.fast {
            let agent = &members[self.indices[fast_agent] as usize].agent;
            let range = agent.sight.max(agent.radius) + MAX_PUSH_SPEED * agent.max_speed * dt;
            for (index, position) in self.index.within(agent.position, range + wide) {
                if length(position - agent.position) < range + members[index].agent.radius {
                    list(&mut self.indices, index);
                }
            }
        }
        for index in (0..members.len()).filter(|&index| members[index].agent.radius > wide) {
            list(&mut self.indices, index);
        }
    }
}
