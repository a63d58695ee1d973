//! One step of a crowd: plan, push apart, move.

use super::contacts::relax;
use super::groups::{GoalKey, Groups};
use super::member::Member;
use super::pile::Piles;
use super::plan::Plans;
use super::substeps::{Cast, Pass, Substeps};
use super::threads::{BAND, for_chunks};
use super::{Crowd, Explanation};
use crate::vector::{limit, step_seconds};
use crate::{Id, Obstacles, Vector};

/// The shortest and the longest substep, in seconds, which keep arithmetic finite.
const MIN_DT: f32 = 1e-6;
const MAX_DT: f32 = 1e6;
/// An agent that slides along a wall may sink this share of its radius into it, so that rounding
/// does not make it catch.
const WALL_SLACK: f32 = 0.02;

/// Working lists, made by the first step.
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
    /// Moves everyone for `dt` seconds, from 1e-6 to 1e9. A shorter, negative or NaN step does
    /// nothing.
    ///
    /// A long step is cut into substeps in which agents move at most half a radius. Agents that are
    /// much faster than most take their own. Past 1,024 substeps they get longer: avoidance gets
    /// rougher, but no time is lost and no wall is crossed.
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

    /// Sets every velocity and moves nobody, for a game with physics of its own. Read the
    /// velocities, move your bodies, and [`teleport`](Self::teleport) the agents after them.
    pub fn steer(&mut self, dt: f32) {
        let dt = step_seconds(dt);
        if self.is_empty() || dt < MIN_DT {
            return;
        }
        let mut scratch = self.scratch.0.take().unwrap_or_default();
        self.advance(&Pass::whole(dt.min(MAX_DT)), &mut scratch.everyone, false);
        self.scratch.0 = Some(scratch);
    }

    /// What an agent would do in a step of `dt` seconds, and why. It costs about a step.
    pub fn explain(&self, id: Id, dt: f32) -> Option<Explanation> {
        let watched = self.ids.place(id)?;
        let dt = step_seconds(dt);
        let (substeps, _) = Substeps::default().common(&self.members, dt);
        let mut plans = Plans::default();
        self.plan(&Pass::whole((dt / substeps).clamp(MIN_DT, MAX_DT)), &mut plans, Some(watched));
        plans.bands.into_iter().find_map(|band| band.explanation.map(|found| *found))
    }

    fn advance_at_two_rates(&mut self, scratch: &mut Lists, dt: f32) {
        let Lists { substeps, everyone, fast } = scratch;
        let passes = substeps.mark_fast(&self.members, dt);
        let cast = Cast::Everyone { is_fast: &substeps.is_fast };
        self.advance(&Pass { dt, cast }, everyone, true);
        if passes == 0 {
            return;
        }
        substeps.add_bystanders(&self.members, dt);
        let cast = Cast::Fast { indices: &substeps.indices, fast: substeps.fast };
        for _ in 0..passes {
            self.advance(&Pass { dt: dt / passes as f32, cast }, fast, true);
        }
    }

    fn advance(&mut self, pass: &Pass<'_>, workspace: &mut Workspace, is_moving: bool) {
        let Workspace { plans, groups, piles } = workspace;
        self.plan(pass, plans, None);
        relax(&mut plans.bands, &plans.seen, self.seed);
        let joining = plans.bands.iter().flat_map(|band| &band.joining);
        let joining = joining.map(|&index| GoalKey::of(&self.members[index as usize]));
        match pass.cast {
            Cast::Everyone { .. } => {
                groups.measure(joining, plans.goals.iter().copied(), &self.members);
            }
            Cast::Fast { .. } => {
                groups.measure(joining, self.members.iter().map(GoalKey::of), &self.members);
            }
        }

        let mover = Mover { pass, plans, groups, obstacles: &self.obstacles, is_moving };
        match pass.cast {
            Cast::Everyone { .. } => for_chunks(&mut self.members, BAND, |band, members| {
                for (offset, member) in members.iter_mut().enumerate() {
                    mover.apply(band * BAND + offset, member);
                }
            }),
            Cast::Fast { indices, .. } => {
                for (agent, &index) in indices.iter().enumerate() {
                    mover.apply(agent, &mut self.members[index as usize]);
                }
            }
        }
        let overlaps = plans.bands.iter().flat_map(|band| &band.piled);
        piles.spread(&mut self.members, overlaps.copied());
    }
}

/// Carries out the plans of a pass.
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
        let place = self.plans.neighbours.places[agent] as usize;
        let band = &self.plans.bands[place / BAND];
        let note = &band.notes[place % BAND];
        let mut motion = band.contacts.moves[place % BAND];
        let is_still = motion == Vector::<2>::zeros();
        if note.beside_wall && !is_still {
            let from = member.agent.position;
            let radius = (1.0 - WALL_SLACK) * member.agent.radius;
            let end = self.obstacles.slide(from, from + motion, radius);
            if end != from + motion {
                motion = limit(end - from, self.plans.seen[place].stride);
                member.remainder = Vector::zeros();
            }
        }
        if self.is_moving && !is_still {
            member.translate(motion);
        }
        if !self.obstacles.is_empty() {
            member.clearing.follow(&member.agent, self.obstacles);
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
            let pace = member.pace(course.distance, dt);
            let onward = member.agent.velocity.dot(&course.heading);
            member.note_progress(if pace > 0.0 { onward / pace } else { 0.0 }, dt);
            member.face_velocity(dt);
            member.turn = note.turn;
            member.detour = course.detour;
        }
        member.update_journey(note.blocker, self.groups, self.obstacles, dt);
    }
}
