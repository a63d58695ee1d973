//! The planning phase: choosing every agent's move, before contacts are resolved.
//!
//! Agents are numbered in three ways. An *index* is a position in `Crowd::members`. An *agent
//! number* counts only the members that take part in the current pass. A *sorted index* is a
//! position in the order of the neighbour grid.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::contacts::Contacts;
use super::detour::Course;
use super::groups::GoalKey;
use super::member::{Member, VerticalSpan};
use super::neighbours::{Extent, Neighbours};
use super::orca::{add_obstacle_planes, wall_range};
use super::pile::PILE_OVERLAPS;
use super::rest::Blocker;
use super::sense::{AgentState, Neighbourhood, Observer, Scene, UNCONSTRAINED};
use super::solve::{Planes, solve};
use super::substeps::Pass;
use super::threads::{CHUNK, fill, fill_together, for_chunks};
use super::{Crowd, Explanation, HalfPlane, NEIGHBOURS};
use crate::Vector;
use crate::cells::LANES;
use crate::vector::{hash_to_unit, length, limit};

/// The maximum random addition to a rank, which breaks the ties of a symmetric scene.
const TIE_BREAK: f32 = 0.04;
/// The rank of an agent that cannot be pushed, which is above every priority.
const IMMOVABLE: f32 = 1024.0;

/// The scratch space and results of one pass.
#[derive(Debug, Default)]
pub(super) struct Plans {
    extents: Vec<Extent>,
    pub neighbours: Neighbours,
    /// By sorted index.
    pub states: Vec<AgentState>,
    /// By sorted index. Empty if no agent has a vertical span.
    spans: Vec<VerticalSpan>,
    /// By agent number.
    pub intents: Vec<Intent>,
    pub goals: Vec<GoalKey>,
    pub chunks: Vec<Chunk>,
}

/// An agent's course, and the state that its neighbours read.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Intent {
    pub course: Course,
    state: AgentState,
}

/// The results for [`CHUNK`] consecutive sorted indices.
#[derive(Debug, Default)]
pub(super) struct Chunk {
    pub contacts: Contacts,
    pub outcomes: Vec<Outcome>,
    /// The indices of members that deeply overlap.
    pub piled: Vec<[u32; 2]>,
    /// The indices of members that are trying to join a group.
    pub joining: Vec<u32>,
    pub explanation: Option<Box<Explanation>>,
    candidates: Vec<u32>,
}

impl AsMut<Contacts> for Chunk {
    fn as_mut(&mut self) -> &mut Contacts {
        &mut self.contacts
    }
}

/// The results of planning for one agent, apart from its move.
#[derive(Clone, Copy, Debug)]
pub(super) struct Outcome {
    pub turn: f32,
    pub blocker: Blocker,
    /// Whether the agent could touch an obstacle in this step.
    pub beside_wall: bool,
}

impl Crowd {
    /// Chooses the moves of a pass, and records an explanation for the member at index `explained`.
    pub(super) fn plan(&self, pass: &Pass<'_>, plans: &mut Plans, explained: Option<usize>) {
        let count = pass.count(self.len());
        let level = self.instructions.level();
        // A large crowd does not fit in the cache, so the members are read once for all three
        // lists.
        let lists = (&mut plans.extents, &mut plans.intents, &mut plans.goals);
        fill_together(lists, count, |agent| {
            let member = &self.members[pass.index(agent)];
            let super::Agent { position, radius, sight, .. } = member.agent;
            let max_move = pass.max_move(agent, member);
            let stays = member.is_resting_on_target() || member.agent.max_speed == 0.0;
            let course = if stays { Course::default() } else { member.course(&self.obstacles) };
            let state = self.state_of(pass.index(agent), &course, max_move);
            let extent = Extent { position, radius, sight, max_move };
            (extent, Intent { course, state }, GoalKey::of(member))
        });
        let span = |agent: usize| self.members[pass.index(agent)].span;
        let can_meet = |a: usize, b: usize| !self.has_spans || span(a).overlaps(span(b));
        plans.neighbours.rebuild(level, &plans.extents, &can_meet);
        let order = &plans.neighbours.cells.order;
        fill(&mut plans.states, count, |sorted| plans.intents[order[sorted] as usize].state);
        let span_count = if self.has_spans { count } else { 0 };
        fill(&mut plans.spans, span_count, |sorted| span(order[sorted] as usize));

        let first = &plans.states[0];
        let differs =
            |state: &AgentState| state.layers != first.layers || state.avoids != first.avoids;
        let scene = Scene {
            states: &plans.states,
            spans: &plans.spans,
            max_radius: plans.neighbours.max_radius,
            has_layers: plans.states.iter().any(differs),
            dt: pass.dt,
        };
        let neighbours = &plans.neighbours;
        let planner =
            Planner { crowd: self, pass, scene, neighbours, intents: &plans.intents, explained };
        plans.chunks.resize_with(count.div_ceil(CHUNK), Chunk::default);
        for_chunks(&mut plans.chunks, 1, |number, chunk| {
            planner.plan(level, number, &mut chunk[0])
        });
    }

    #[inline]
    fn state_of(&self, index: usize, course: &Course, max_move: f32) -> AgentState {
        let member = &self.members[index];
        let is_walking = member.is_walking();
        let heading = if is_walking { course.heading } else { Vector::zeros() };
        // Among equal priorities, agents on their first trip outrank those returning to a resting
        // position, which outrank those at rest. One level of priority outweighs all three classes.
        let class = match (is_walking, member.journey.has_rested) {
            (true, false) => 2.0,
            (true, true) => 1.0,
            (false, _) => 0.0,
        };
        let rank = if max_move == 0.0 {
            IMMOVABLE
        } else {
            let jitter = hash_to_unit(self.seed ^ self.ids.id_at(index).slot() as u64);
            3.0 * f32::from(member.settings.priority) + class + TIE_BREAK * jitter
        };
        AgentState::new(member, heading, rank, max_move)
    }
}

/// Everything that planning reads.
struct Planner<'a> {
    crowd: &'a Crowd,
    pass: &'a Pass<'a>,
    scene: Scene<'a>,
    neighbours: &'a Neighbours,
    /// By agent number.
    intents: &'a [Intent],
    explained: Option<usize>,
}

impl Planner<'_> {
    fn plan(&self, level: Level, number: usize, chunk: &mut Chunk) {
        let total = self.scene.states.len();
        let sorted_indices = number * CHUNK..total.min((number + 1) * CHUNK);
        chunk.contacts.reset(sorted_indices.len(), total > CHUNK);
        chunk.outcomes.clear();
        chunk.outcomes.reserve(sorted_indices.len());
        chunk.piled.clear();
        chunk.joining.clear();
        chunk.joining.reserve(sorted_indices.len());
        chunk.candidates.clear();
        chunk.candidates.reserve(total.min(CHUNK));
        dispatch!(level, simd => self.plan_blocks(simd, sorted_indices, chunk));
    }

    #[inline(always)]
    fn plan_blocks<S: Simd>(
        &self,
        simd: S,
        sorted_indices: std::ops::Range<usize>,
        chunk: &mut Chunk,
    ) {
        let mut neighbourhood = Neighbourhood::default();
        let mut planes = Planes::default();
        for block in self.neighbours.blocks(sorted_indices) {
            // Spare lanes repeat the last agent.
            let mut sorted_indices = [0; LANES];
            let mut observers = [Observer::default(); LANES];
            for lane in 0..LANES {
                let sorted = (block.members.start + lane).min(block.members.end - 1);
                let member = self.member(sorted);
                sorted_indices[lane] = sorted as u32;
                observers[lane] = Observer {
                    sight: member.agent.sight,
                    horizon: member.agent.horizon,
                    reaction_time: member.reaction_time(self.pass.dt),
                    straight: self.course(sorted).straight,
                    probe: member.probe(self.course(sorted)),
                    push_threshold: member.journey.mode.push_threshold(),
                };
            }
            self.neighbours.candidates(&block, &mut chunk.candidates);
            self.scene.sense(
                simd,
                &sorted_indices,
                &observers,
                &chunk.candidates,
                &mut neighbourhood,
            );
            for (lane, sorted) in block.members.enumerate() {
                self.decide(sorted, &neighbourhood, lane, &mut planes, chunk);
            }
        }
    }

    /// Plans one agent from the kernel's results in `lane`, and appends its move, contacts and
    /// outcome to the chunk.
    #[inline(always)]
    fn decide(
        &self,
        sorted: usize,
        neighbourhood: &Neighbourhood,
        lane: usize,
        planes: &mut Planes,
        chunk: &mut Chunk,
    ) {
        let dt = self.pass.dt;
        let obstacles = &self.crowd.obstacles;
        let member = self.member(sorted);
        let course = self.course(sorted);
        let count = (neighbourhood.count[lane] as usize).min(NEIGHBOURS);
        let neighbours = neighbourhood.sorted_indices[..count]
            .iter()
            .map(|sorted_indices| sorted_indices[lane] as usize);

        // Record the constraints for contact resolution.
        for order in 0..(neighbourhood.close[lane] as usize).min(NEIGHBOURS) {
            let other = neighbourhood.sorted_indices[order][lane];
            chunk.contacts.add_pair(
                self.scene.states,
                sorted as u32,
                other,
                neighbourhood.responsibility[order][lane],
            );
        }
        if neighbourhood.deep[lane] >= PILE_OVERLAPS {
            self.record_pile(sorted, neighbours.clone(), chunk);
        }
        let beside_wall = self.add_walls(sorted, planes, &mut chunk.contacts);
        let walls = planes.as_slice().len();

        // Find what blocks the agent, which decides whether it pushes or rests.
        let is_active = self.pass.is_active(self.agent_number(sorted));
        let mut blocker = Blocker::Nothing;
        if is_active && (neighbourhood.blocking[lane] != 0 || course.is_walled_off) {
            let others = neighbourhood.blockers(lane).map(|other| self.member(other));
            blocker = member.blocker(course, others, obstacles);
            if blocker.is_groupmate() && member.is_walking() {
                chunk.joining.push(self.index(sorted) as u32);
            }
        }

        // Solve for the velocity.
        let mut turn = 0.0;
        let mut preferred = Vector::zeros();
        let mut chosen = Vector::zeros();
        if let Some(escape) = member.escape.filter(|_| is_active) {
            preferred = escape.velocity * (escape.seconds / dt).min(1.0);
            chosen = preferred;
        } else if is_active && member.is_walking() && blocker != Blocker::Conflict {
            let ahead = neighbourhood.ahead(lane);
            turn = member.turn_for(&ahead, course);
            preferred = member.preferred_velocity(&ahead, course, turn, planes.as_slice(), dt);
            planes.extend((0..count).map(|order| {
                HalfPlane {
                    normal: [
                        neighbourhood.normal_x[order][lane],
                        neighbourhood.normal_y[order][lane],
                    ]
                    .into(),
                    least: neighbourhood.least[order][lane],
                }
            }));
            chosen = solve(planes.as_slice(), walls, preferred, member.agent.max_speed);
        }
        if let Some(acceleration) = member.settings.max_acceleration
            && is_active
            && member.is_walking()
            && member.escape.is_none()
        {
            chosen =
                member.agent.velocity + limit(chosen - member.agent.velocity, acceleration * dt);
        }
        chunk.contacts.moves.push(chosen * dt);
        chunk.outcomes.push(Outcome { turn, blocker, beside_wall });

        if self.explained == Some(self.index(sorted)) {
            let (obstacle_planes, agent_planes) = planes.as_slice().split_at(walls);
            chunk.explanation = Some(Box::new(Explanation {
                status: member.status(),
                target: member.target,
                wanted: preferred,
                chosen,
                neighbours: neighbours
                    .map(|other| self.crowd.ids.id_at(self.index(other)))
                    .collect(),
                obstacle_planes: obstacle_planes.to_vec(),
                agent_planes: agent_planes
                    .iter()
                    .filter(|plane| plane.least > UNCONSTRAINED)
                    .copied()
                    .collect(),
            }));
        }
    }

    /// Resets `planes` to the constraints from obstacles and fences. Returns whether the agent
    /// could touch one in this step.
    #[inline(always)]
    fn add_walls(&self, sorted: usize, planes: &mut Planes, contacts: &mut Contacts) -> bool {
        let member = self.member(sorted);
        let seconds = member.agent.obstacle_horizon.max(member.reaction_time(self.pass.dt));
        planes.clear();
        if !member.clearance.covers(member.agent.position, wall_range(&member.agent, seconds)) {
            add_obstacle_planes(planes, &member.agent, &self.crowd.obstacles, seconds);
        }
        if !self.crowd.fences.is_empty() {
            for fence in self.crowd.fences(self.crowd.ids.id_at(self.index(sorted))) {
                let gap = fence.normal.dot(&(member.agent.position - fence.point));
                planes.push_surface(gap, fence.normal, seconds);
            }
        }
        // An escaping agent may outrun the surfaces that were looked for.
        let mut beside_wall = member.escape.is_some();
        for wall in planes.as_slice() {
            let least = wall.least * seconds;
            if -least <= self.scene.states[sorted].max_move {
                contacts.add_wall(sorted, HalfPlane { least, ..*wall });
                beside_wall = true;
            }
        }
        beside_wall
    }

    #[cold]
    fn record_pile(
        &self,
        sorted: usize,
        neighbours: impl Iterator<Item = usize>,
        chunk: &mut Chunk,
    ) {
        let can_leave = |member: &Member| member.escape.is_none() && member.agent.max_speed > 0.0;
        let member = self.member(sorted);
        for other in neighbours.filter(|&other| can_leave(member) && can_leave(self.member(other)))
        {
            let agent = &self.member(other).agent;
            if length(agent.position - member.agent.position) < member.agent.radius + agent.radius {
                chunk.piled.push([self.index(sorted) as u32, self.index(other) as u32]);
            }
        }
    }

    #[inline(always)]
    fn agent_number(&self, sorted: usize) -> usize {
        self.neighbours.cells.order[sorted] as usize
    }

    #[inline(always)]
    fn index(&self, sorted: usize) -> usize {
        self.pass.index(self.agent_number(sorted))
    }

    #[inline(always)]
    fn member(&self, sorted: usize) -> &Member {
        &self.crowd.members[self.index(sorted)]
    }

    #[inline(always)]
    fn course(&self, sorted: usize) -> &Course {
        &self.intents[self.agent_number(sorted)].course
    }
}
