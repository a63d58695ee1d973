//! Cutting a long step into substeps, so that agents move at most half a radius at a time.
//!
//! The median agent decides how many substeps everyone takes. Walkers that need more, such as a
//! bullet among people, then take shorter ones in passes of their own. The agents near them join
//! those passes only to be avoided and pushed.

use super::SHOVE;
use super::member::Member;
use crate::vector::length;
use crate::{Point, SpatialIndex};

/// The most that an agent moves in a substep, in radii, if the limits below allow.
const MAX_STRIDE: f32 = 0.5;
/// The most substeps of a step. Beyond that the substeps get longer, so no time is lost.
const MAX_SUBSTEPS: f32 = 1024.0;
/// The most passes of the fast walkers within one substep, likewise.
const MAX_FAST_PASSES: f32 = 16.0;
/// A walker gets passes of its own if it would exceed [`MAX_STRIDE`] by this factor.
const LEEWAY: f32 = 1.5;

/// One sweep over some of the members.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pass<'a> {
    pub dt: f32,
    pub cast: Cast<'a>,
}

/// Who takes part in a pass.
#[derive(Clone, Copy, Debug)]
pub(super) enum Cast<'a> {
    /// Everyone, of whom the walkers that are marked as fast stand still. It may be empty.
    Everyone { is_fast: &'a [bool] },
    /// The members at `indices`, of which the first `fast` walk.
    Fast { indices: &'a [u32], fast: usize },
}

impl Pass<'_> {
    /// A pass in which everyone walks.
    pub fn whole(dt: f32) -> Self {
        Self { dt, cast: Cast::Everyone { is_fast: &[] } }
    }

    pub fn count(&self, members: usize) -> usize {
        match self.cast {
            Cast::Everyone { .. } => members,
            Cast::Fast { indices, .. } => indices.len(),
        }
    }

    /// The index among the members of one that takes part.
    #[inline(always)]
    pub fn index(&self, agent: usize) -> usize {
        match self.cast {
            Cast::Everyone { .. } => agent,
            Cast::Fast { indices, .. } => indices[agent] as usize,
        }
    }

    /// Whether time passes for an agent in this pass.
    #[inline(always)]
    pub fn is_active(&self, agent: usize) -> bool {
        match self.cast {
            Cast::Everyone { is_fast } => is_fast.get(agent) != Some(&true),
            Cast::Fast { fast, .. } => agent < fast,
        }
    }

    /// The furthest that an agent can move in this pass, pushes included.
    #[inline(always)]
    pub fn stride(&self, agent: usize, member: &Member) -> f32 {
        let mut speed = SHOVE * member.agent.max_speed;
        if let Some(escape) = member.escape {
            speed = speed.max(length(escape.velocity));
        }
        match self.cast {
            _ if self.is_active(agent) => speed * self.dt,
            Cast::Everyone { .. } => 0.0,
            // It has walked already, and has only the rest of its speed left to be pushed by.
            Cast::Fast { .. } => (speed - length(member.agent.velocity)).max(0.0) * self.dt,
        }
    }
}

/// Working lists for choosing the passes.
#[derive(Debug, Default)]
pub(super) struct Substeps {
    rates: Vec<f32>,
    pub is_fast: Vec<bool>,
    /// The fast walkers, and then those near them.
    pub indices: Vec<u32>,
    pub fast: usize,
    points: Vec<Point>,
    index: SpatialIndex,
}

/// The substeps a second that a member needs.
#[inline]
fn rate(member: &Member) -> f32 {
    member.agent.max_speed / (MAX_STRIDE * member.agent.radius)
}

/// A whole number of substeps. The factor keeps rounding from adding one.
fn count(substeps: f32, most: f32) -> f32 {
    (substeps * 0.999).ceil().clamp(1.0, most)
}

impl Substeps {
    /// How many substeps everyone takes in `dt` seconds, and whether anyone may need more.
    pub fn common(&mut self, members: &[Member], dt: f32) -> (f32, bool) {
        let needs_more = |member: &Member| {
            member.agent.max_speed * dt * 0.999 > MAX_STRIDE * member.agent.radius
        };
        if !members.iter().any(needs_more) {
            return (1.0, false);
        }
        self.rates.clear();
        self.rates.extend(members.iter().map(rate).filter(|&rate| rate > 0.0));
        let middle = (self.rates.len() - 1) / 2;
        let (_, &mut median, faster) = self.rates.select_nth_unstable_by(middle, f32::total_cmp);
        let substeps = count(median * dt, MAX_SUBSTEPS);
        (substeps, faster.iter().any(|rate| rate * dt > LEEWAY * substeps))
    }

    /// Marks the walkers for which `dt` is too long, and returns how many passes they need.
    pub fn mark_fast(&mut self, members: &[Member], dt: f32) -> usize {
        self.is_fast.clear();
        self.indices.clear();
        let mut fastest = 0f32;
        for (index, member) in (0..).zip(members) {
            let is_fast = member.is_walking() && rate(member) * dt > LEEWAY;
            self.is_fast.push(is_fast);
            if is_fast {
                self.indices.push(index);
                fastest = fastest.max(rate(member));
            }
        }
        self.fast = self.indices.len();
        if self.fast == 0 { 0 } else { count(fastest * dt, MAX_FAST_PASSES) as usize }
    }

    /// Adds the members that a fast walker could see or touch within `dt` seconds.
    pub fn add_bystanders(&mut self, members: &[Member], dt: f32) {
        let mean = members.iter().map(|it| it.agent.radius).sum::<f32>() / members.len() as f32;
        // The rare agents that are much wider always take part, so that the search stays small.
        let wide = 4.0 * mean;
        self.points.clear();
        self.points.extend(members.iter().map(|member| member.agent.position));
        self.index.refill(2.0 * wide, &self.points);
        // From here on the marks say who is listed.
        let mut list = |indices: &mut Vec<u32>, index: usize| {
            if !std::mem::replace(&mut self.is_fast[index], true) {
                indices.push(index as u32);
            }
        };
        for walker in 0..self.fast {
            let agent = &members[self.indices[walker] as usize].agent;
            let range = agent.sight.max(agent.radius) + SHOVE * agent.max_speed * dt;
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
