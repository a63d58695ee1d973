//! Choosing every agent's move, before anyone is pushed.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::contacts::Contacts;
use super::detour::Course;
use super::groups::GoalKey;
use super::member::{Member, VerticalSpan};
use super::neighbours::{Extent, Neighbours};
use super::orca::{keep_off, wall_range};
use super::pile::PILED;
use super::rest::Blocker;
use super::sense::{OPEN, Outlook, Scene, Seen, Sensed};
use super::solve::{Planes, solve};
use super::substeps::Pass;
use super::threads::{BAND, fill, fill_together, for_chunks};
use super::{Crowd, Explanation, HalfPlane, NEIGHBOURS};
use crate::Vector;
use crate::cells::LANES;
use crate::vector::{length, limit, scatter};

/// The most that the seed adds to a rank. It breaks the ties of a symmetric scene.
const TIE_BREAK: f32 = 0.04;
/// The rank of an agent that cannot be pushed, which is above every priority.
const IMMOVABLE: f32 = 1024.0;

/// Working lists for a pass. "Agent" numbers count those that take part in it.
#[derive(Debug, Default)]
pub(super) struct Plans {
    extents: Vec<Extent>,
    pub neighbours: Neighbours,
    /// By place.
    pub seen: Vec<Seen>,
    /// By place. Empty if no agent has a vertical span.
    spans: Vec<VerticalSpan>,
    /// By agent.
    pub intents: Vec<Intent>,
    pub goals: Vec<GoalKey>,
    pub bands: Vec<Band>,
}

/// Where an agent heads, and what it shows to its neighbours.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Intent {
    pub course: Course,
    seen: Seen,
}

/// The results for [`BAND`] consecutive places.
#[derive(Debug, Default)]
pub(super) struct Band {
    pub contacts: Contacts,
    pub notes: Vec<Note>,
    /// The indices of members that deeply overlap.
    pub piled: Vec<[u32; 2]>,
    /// The indices of members that are trying to join a group.
    pub joining: Vec<u32>,
    pub explanation: Option<Box<Explanation>>,
    candidates: Vec<u32>,
}

impl AsMut<Contacts> for Band {
    fn as_mut(&mut self) -> &mut Contacts {
        &mut self.contacts
    }
}

/// What an agent found out, besides its move.
#[derive(Clone, Copy, Debug)]
pub(super) struct Note {
    pub turn: f32,
    pub blocker: Blocker,
    /// Whether it could touch an obstacle in this step.
    pub beside_wall: bool,
}

impl Crowd {
    /// Chooses the moves of a pass. The reasons of the member at index `watched` are kept.
    pub(super) fn plan(&self, pass: &Pass<'_>, plans: &mut Plans, watched: Option<usize>) {
        let count = pass.count(self.len());
        let level = self.instructions.level();
        // A large crowd does not fit in the cache, so the members are read once for all three lists.
        let lists = (&mut plans.extents, &mut plans.intents, &mut plans.goals);
        fill_together(lists, count, |agent| {
            let member = &self.members[pass.index(agent)];
            let super::Agent { position, radius, sight, .. } = member.agent;
            let stride = pass.stride(agent, member);
            let stays = member.is_resting_on_target() || member.agent.max_speed == 0.0;
            let course = if stays { Course::default() } else { member.course(&self.obstacles) };
            let seen = self.seen(pass.index(agent), &course, stride);
            let extent = Extent { position, radius, sight, stride };
            (extent, Intent { course, seen }, GoalKey::of(member))
        });
        let span = |agent: usize| self.members[pass.index(agent)].span;
        let can_meet = |a: usize, b: usize| !self.has_spans || span(a).overlaps(span(b));
        plans.neighbours.rebuild(level, &plans.extents, &can_meet);
        let order = &plans.neighbours.cells.order;
        fill(&mut plans.seen, count, |place| plans.intents[order[place] as usize].seen);
        let span_count = if self.has_spans { count } else { 0 };
        fill(&mut plans.spans, span_count, |place| span(order[place] as usize));

        let first = &plans.seen[0];
        let differs = |seen: &Seen| seen.layers != first.layers || seen.avoids != first.avoids;
        let scene = Scene {
            seen: &plans.seen,
            spans: &plans.spans,
            widest: plans.neighbours.widest,
            has_layers: plans.seen.iter().any(differs),
            dt: pass.dt,
        };
        let neighbours = &plans.neighbours;
        let planner =
            Planner { crowd: self, pass, scene, neighbours, intents: &plans.intents, watched };
        plans.bands.resize_with(count.div_ceil(BAND), Band::default);
        for_chunks(&mut plans.bands, 1, |number, band| planner.plan(level, number, &mut band[0]));
    }

    #[inline]
    fn seen(&self, index: usize, course: &Course, stride: f32) -> Seen {
        let member = &self.members[index];
        let is_walking = member.is_walking();
        let heading = if is_walking { course.heading } else { Vector::zeros() };
        let class = match (is_walking, member.journey.has_rested) {
            (true, false) => 2.0,
            (true, true) => 1.0,
            (false, _) => 0.0,
        };
        let rank = if stride == 0.0 {
            IMMOVABLE
        } else {
            let luck = scatter(self.seed ^ self.ids.at(index).slot() as u64);
            3.0 * f32::from(member.settings.priority) + class + TIE_BREAK * luck
        };
        Seen::new(member, heading, rank, stride)
    }
}

/// Everything that planning reads.
struct Planner<'a> {
    crowd: &'a Crowd,
    pass: &'a Pass<'a>,
    scene: Scene<'a>,
    neighbours: &'a Neighbours,
    /// By agent.
    intents: &'a [Intent],
    watched: Option<usize>,
}

impl Planner<'_> {
    fn plan(&self, level: Level, number: usize, band: &mut Band) {
        let total = self.scene.seen.len();
        let places = number * BAND..total.min((number + 1) * BAND);
        band.contacts.reset(places.len(), total > BAND);
        band.notes.clear();
        band.notes.reserve(places.len());
        band.piled.clear();
        band.joining.clear();
        band.joining.reserve(places.len());
        band.candidates.clear();
        band.candidates.reserve(total.min(BAND));
        dispatch!(level, simd => self.plan_blocks(simd, places, band));
    }

    #[inline(always)]
    fn plan_blocks<S: Simd>(&self, simd: S, places: std::ops::Range<usize>, band: &mut Band) {
        let mut sensed = Sensed::default();
        let mut planes = Planes::default();
        for block in self.neighbours.blocks(places) {
            // Spare lanes repeat the last agent.
            let mut places = [0; LANES];
            let mut outlooks = [Outlook::default(); LANES];
            for lane in 0..LANES {
                let place = (block.members.start + lane).min(block.members.end - 1);
                let member = self.member(place);
                places[lane] = place as u32;
                outlooks[lane] = Outlook {
                    sight: member.agent.sight,
                    horizon: member.agent.horizon,
                    reaction_time: member.reaction_time(self.pass.dt),
                    straight: self.course(place).straight,
                    probe: member.probe(self.course(place)),
                    pushes_below: member.journey.manner.pushes_below(),
                };
            }
            self.neighbours.candidates(&block, &mut band.candidates);
            self.scene.sense(simd, &places, &outlooks, &band.candidates, &mut sensed);
            for (lane, place) in block.members.enumerate() {
                self.decide(place, &sensed, lane, &mut planes, band);
            }
        }
    }

    /// Adds the move, the contacts and the note of the agent at `place`, which is in `lane`.
    #[inline(always)]
    fn decide(
        &self,
        place: usize,
        sensed: &Sensed,
        lane: usize,
        planes: &mut Planes,
        band: &mut Band,
    ) {
        let dt = self.pass.dt;
        let obstacles = &self.crowd.obstacles;
        let me = self.member(place);
        let course = self.course(place);
        let count = (sensed.count[lane] as usize).min(NEIGHBOURS);
        let neighbours = sensed.places[..count].iter().map(|places| places[lane] as usize);

        for order in 0..(sensed.close[lane] as usize).min(NEIGHBOURS) {
            let other = sensed.places[order][lane];
            band.contacts.add_pair(self.scene.seen, place as u32, other, sensed.duty[order][lane]);
        }
        if sensed.deep[lane] >= PILED {
            self.note_pile(place, neighbours.clone(), band);
        }
        let beside_wall = self.add_walls(place, planes, &mut band.contacts);
        let walls = planes.as_slice().len();

        let is_active = self.pass.is_active(self.agent(place));
        let mut blocker = Blocker::Nothing;
        if is_active && (sensed.blocking[lane] != 0 || course.is_walled_off) {
            let others = sensed.blockers(lane).map(|other| self.member(other));
            blocker = me.blocker(course, others, obstacles);
            if blocker.is_groupmate() && me.is_walking() {
                band.joining.push(self.index(place) as u32);
            }
        }

        let mut turn = 0.0;
        let mut preferred = Vector::zeros();
        let mut chosen = Vector::zeros();
        if let Some(escape) = me.escape.filter(|_| is_active) {
            preferred = escape.velocity * (escape.seconds / dt).min(1.0);
            chosen = preferred;
        } else if is_active && me.is_walking() {
            let ahead = sensed.ahead(lane);
            turn = me.turn_for(&ahead, course);
            preferred = me.preferred_velocity(&ahead, course, turn, planes.as_slice(), dt);
            planes.extend((0..count).map(|order| HalfPlane {
                normal: [sensed.normal_x[order][lane], sensed.normal_y[order][lane]].into(),
                least: sensed.least[order][lane],
            }));
            chosen = solve(planes.as_slice(), walls, preferred, me.agent.max_speed);
        }
        if let Some(acceleration) = me.settings.max_acceleration
            && is_active
            && me.is_walking()
            && me.escape.is_none()
        {
            chosen = me.agent.velocity + limit(chosen - me.agent.velocity, acceleration * dt);
        }
        band.contacts.moves.push(chosen * dt);
        band.notes.push(Note { turn, blocker, beside_wall });

        if self.watched == Some(self.index(place)) {
            let (obstacle_planes, agent_planes) = planes.as_slice().split_at(walls);
            band.explanation = Some(Box::new(Explanation {
                status: me.status(),
                target: me.target,
                wanted: preferred,
                chosen,
                neighbours: neighbours.map(|other| self.crowd.ids.at(self.index(other))).collect(),
                obstacle_planes: obstacle_planes.to_vec(),
                agent_planes: agent_planes.iter().filter(|it| it.least > OPEN).copied().collect(),
            }));
        }
    }

    /// Starts `planes` with those of the obstacles. Returns whether it could touch one in this step.
    #[inline(always)]
    fn add_walls(&self, place: usize, planes: &mut Planes, contacts: &mut Contacts) -> bool {
        let me = self.member(place);
        let seconds = me.agent.obstacle_horizon.max(me.reaction_time(self.pass.dt));
        planes.clear();
        if !me.clearing.covers(me.agent.position, wall_range(&me.agent, seconds)) {
            keep_off(planes, &me.agent, &self.crowd.obstacles, seconds);
        }
        if !self.crowd.fences.is_empty() {
            for fence in self.crowd.fences(self.crowd.ids.at(self.index(place))) {
                let gap = fence.normal.dot(&(me.agent.position - fence.point));
                planes.push_surface(gap, fence.normal, seconds);
            }
        }
        // An escaping agent may outrun the surfaces that were looked for.
        let mut beside_wall = me.escape.is_some();
        for wall in planes.as_slice() {
            let least = wall.least * seconds;
            if -least <= self.scene.seen[place].stride {
                contacts.add_wall(place, HalfPlane { least, ..*wall });
                beside_wall = true;
            }
        }
        beside_wall
    }

    #[cold]
    fn note_pile(&self, place: usize, neighbours: impl Iterator<Item = usize>, band: &mut Band) {
        let can_leave = |member: &Member| member.escape.is_none() && member.agent.max_speed > 0.0;
        let me = self.member(place);
        for other in neighbours.filter(|&other| can_leave(me) && can_leave(self.member(other))) {
            let agent = &self.member(other).agent;
            if length(agent.position - me.agent.position) < me.agent.radius + agent.radius {
                band.piled.push([self.index(place) as u32, self.index(other) as u32]);
            }
        }
    }

    #[inline(always)]
    fn agent(&self, place: usize) -> usize {
        self.neighbours.cells.order[place] as usize
    }

    #[inline(always)]
    fn index(&self, place: usize) -> usize {
        self.pass.index(self.agent(place))
    }

    #[inline(always)]
    fn member(&self, place: usize) -> &Member {
        &self.crowd.members[self.index(place)]
    }

    #[inline(always)]
    fn course(&self, place: usize) -> &Course {
        &self.intents[self.agent(place)].course
    }
}
