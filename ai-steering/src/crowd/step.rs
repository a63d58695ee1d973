//! One step of a crowd: plan velocities, resolve contacts, and move.

use super::contacts::relax;
use super::groups::{GoalKey, Groups};
use super::member::Member;
use super::pile::Piles;
use super::plan::Plans;
use super::substeps::{Participants, Pass, Substeps};
use super::threads::{CHUNK, for_chunks};
use super::{Crowd, Explanation};
use crate::vector::{limit, step_seconds};
use crate::{Id, Obstacles, Vector};

/// The shortest and the longest substep, in seconds, which keep arithmetic finite.
const MIN_DT: f32 = 1e-6;
const MAX_DT: f32 = 1e6;
/// An agent that slides along a wall may penetrate it by this fraction of its radius, so that
/// rounding does not make it catch.
const WALL_SLACK: f32 = 0.02;

/// Scratch space, allocated by the first step.
#[derive(Debug, Default)]
pub(super) struct Scratch(Option<Box<Lists>>);

#[derive(Debug, Default)]
struct Lists {
    substeps: Substeps,
    everyone: Workspace,
    fast: Workspace,
}

#[derive(Debug, Default)]
struct Workspace {
    plans: Plans,
    groups: Groups,
    piles: Piles,
}

impl Crowd {
    /// Advances the crowd by `dt` seconds, from 1e-6 to 1e9. A shorter, negative or NaN step does
    /// nothing.
    ///
    /// A long step is divided into substeps in which agents move at most half a radius. Agents that
    /// are much faster than most take additional substeps of their own. Beyond 1,024 substeps they
    /// get longer: avoidance is then less accurate, but no time is lost and no wall is crossed.
    #[doc(alias = "update")]
    pub fn step(&mut self, dt: f32) {
        let dt = step_seconds(dt);
        if self.is_empty() || dt < MIN_DT {
            return;
        }
        let mut scratch = self.scratch.0.take().unwrap_or_default();
        let (substeps, has_fast) = scratch.substeps.common(&self.members, dt);
        let substeps = substeps.min((dt / MIN_DT).floor()).max(1.0);
        let dt = (dt / substeps).min(MAX_DT);
        for _ in 0..substeps as usize {
            if has_fast {
                self.advance_at_two_rates(&mut scratch, dt);
            } else {
                self.advance(&Pass::whole(dt), &mut scratch.everyone, true);
            }
        }
        self.scratch.0 = Some(scratch);
    }

    /// Updates every velocity without moving the agents, for a game with its own physics.
    ///
    /// Read the velocities, move your bodies, and then [`teleport`](Self::teleport) each agent to
    /// its body.
    ///
    /// ```
    /// use ai_steering::crowd::{Agent, Crowd};
    ///
    /// let mut crowd = Crowd::default();
    /// let id = crowd.add(Agent::new([0.0, 0.0], 0.5, 1.5).going_to([9.0, 0.0]))?;
    /// crowd.steer(0.1);
    /// let agent = *crowd.get(id).unwrap();
    /// assert!(agent.position.x == 0.0 && agent.velocity.x > 1.4);
    /// crowd.teleport(id, agent.position + agent.velocity * 0.1)?;
    /// # Ok::<(), ai_steering::Error>(())
    /// ```
    pub fn steer(&mut self, dt: f32) {
        let dt = step_seconds(dt);
        if self.is_empty() || dt < MIN_DT {
            return;
        }
        let mut scratch = self.scratch.0.take().unwrap_or_default();
        self.advance(&Pass::whole(dt.min(MAX_DT)), &mut scratch.everyone, false);
        self.scratch.0 = Some(scratch);
    }

    /// The constraints and velocity that an agent would get in a step of `dt` seconds, or `None` if
    /// it was removed. This costs about as much as one step.
    ///
    /// ```
    /// use ai_steering::crowd::{Agent, Crowd};
    ///
    /// let mut crowd = Crowd::default();
    /// let id = crowd.add(Agent::new([0.0, 0.0], 0.5, 1.5).going_to([9.0, 0.0]))?;
    /// let other = crowd.add(Agent::new([2.0, 0.0], 0.5, 1.5))?;
    /// assert_eq!(crowd.explain(id, 0.1).unwrap().neighbours, [other]);
    /// # Ok::<(), ai_steering::Error>(())
    /// ```
    pub fn explain(&self, id: Id, dt: f32) -> Option<Explanation> {
        let explained = self.ids.index_of(id)?;
        let dt = step_seconds(dt);
        let (substeps, _) = Substeps::default().common(&self.members, dt);
        let mut plans = Plans::default();
        self.plan(&Pass::whole((dt / substeps).clamp(MIN_DT, MAX_DT)), &mut plans, Some(explained));
        plans.chunks.into_iter().find_map(|chunk| chunk.explanation.map(|found| *found))
    }

    fn advance_at_two_rates(&mut self, scratch: &mut Lists, dt: f32) {
        let Lists { substeps, everyone, fast } = scratch;
        let passes = substeps.mark_fast(&self.members, dt);
        let participants = Participants::Everyone { is_fast: &substeps.is_fast };
        self.advance(&Pass { dt, participants }, everyone, true);
        if passes == 0 {
            return;
        }
        substeps.add_bystanders(&self.members, dt);
        let participants = Participants::Fast { indices: &substeps.indices, fast: substeps.fast };
        for _ in 0..passes {
            self.advance(&Pass { dt: dt / passes as f32, participants }, fast, true);
        }
    }

    fn advance(&mut self, pass: &Pass<'_>, workspace: &mut Workspace, is_moving: bool) {
        let Workspace { plans, groups, piles } = workspace;
        self.plan(pass, plans, None);
        relax(&mut plans.chunks, &plans.states, self.seed);
        let joining = plans.chunks.iter().flat_map(|chunk| &chunk.joining);
        let joining = joining.map(|&index| GoalKey::of(&self.members[index as usize]));
        match pass.participants {
            Participants::Everyone { .. } => {
                groups.measure(joining, plans.goals.iter().copied(), &self.members);
            }
            Participants::Fast { .. } => {
                groups.measure(joining, self.members.iter().map(GoalKey::of), &self.members);
            }
        }

        let mover = Mover { pass, plans, groups, obstacles: &self.obstacles, is_moving };
        match pass.participants {
            Participants::Everyone { .. } => {
                for_chunks(&mut self.members, CHUNK, |chunk, members| {
                    for (offset, member) in members.iter_mut().enumerate() {
                        mover.apply(chunk * CHUNK + offset, member);
                    }
                })
            }
            Participants::Fast { indices, .. } => {
                for (agent, &index) in indices.iter().enumerate() {
                    mover.apply(agent, &mut self.members[index as usize]);
                }
            }
        }
        let overlaps = plans.chunks.iter().flat_map(|chunk| &chunk.piled);
        piles.spread(&mut self.members, overlaps.copied());
    }
}

/// Applies the planned moves of a pass.
struct Mover<'a> {
    pass: &'a Pass<'a>,
    plans: &'a Plans,
    groups: &'a Groups,
    obstacles: &'a Obstacles,
    is_moving: bool,
}

impl Mover<'_> {
    #[inline]
    fn apply(&self, agent: usize, member: &mut Member) {
        let dt = self.pass.dt;
        let sorted = self.plans.neighbours.sorted_indices[agent] as usize;
        let chunk = &self.plans.chunks[sorted / CHUNK];
        let outcome = &chunk.outcomes[sorted % CHUNK];
        let mut motion = chunk.contacts.moves[sorted % CHUNK];
        let is_still = motion == Vector::<2>::zeros();
        if outcome.beside_wall && !is_still {
            let from = member.agent.position;
            let radius = (1.0 - WALL_SLACK) * member.agent.radius;
            let end = self.obstacles.slide(from, from + motion, radius);
            if end != from + motion {
                motion = limit(end - from, self.plans.states[sorted].max_move);
                member.remainder = Vector::zeros();
            }
        }
        if self.is_moving && !is_still {
            member.translate(motion);
        }
        if !self.obstacles.is_empty() {
            member.clearance.follow(&member.agent, self.obstacles);
        }
        if !self.pass.is_active(agent) {
            return;
        }
        member.agent.velocity = motion * dt.recip();
        if let Some(escape) = &mut member.escape {
            escape.seconds -= dt;
            member.escape.take_if(|escape| escape.seconds <= 0.0);
            return;
        }
        if member.is_walking() {
            let course = &self.plans.intents[agent].course;
            let arrival_speed = member.arrival_speed(course.distance, dt);
            let onward = member.agent.velocity.dot(&course.heading);
            member.record_progress(
                if arrival_speed > 0.0 { onward / arrival_speed } else { 0.0 },
                dt,
            );
            member.face_velocity(dt);
            member.turn = outcome.turn;
            member.detour = course.detour;
        }
        member.update_journey(outcome.blocker, self.groups, self.obstacles, dt);
    }
}
