//! Choosing every agent's move, before anyone is pushed.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::agent::Member;
use super::groups::Grouped;
use super::intent::{Ahead, HELD, IMPATIENT};
use super::orca::keep_off;
use super::sense::{Scene, Seen, Sensed};
use super::solve::{Planes, solve};
use super::step::Scratch;
use super::{Crowd, Explanation, HalfPlane, NEIGHBOURS};
use crate::cells::LANES;
use crate::{Point, Vector};

/// A pushed agent moves at most this many times as fast as it can by itself.
const SHOVE: f32 = 1.25;
pub(super) const NOBODY: u32 = u32::MAX;

/// What an agent found out, besides its move.
#[derive(Clone, Copy, Debug)]
pub(super) struct Note {
    /// The sorted places of those that it could touch in this step, and then [`NOBODY`].
    pub close: [u32; NEIGHBOURS],
    /// Whether it could touch an obstacle in this step.
    pub beside_wall: bool,
    pub leftward: Option<bool>,
    pub rest: Option<Point>,
}

/// Is given each member's place in the list, and a way to ask for its reasons.
pub(super) trait Watch: FnMut(usize, &dyn Fn() -> Explanation) {}
impl<F: FnMut(usize, &dyn Fn() -> Explanation)> Watch for F {}

impl Scratch {
    /// Empties the results, and makes all the room that any step of `count` agents can need.
    fn reset(&mut self, count: usize) {
        self.notes.clear();
        self.contacts.clear();
        self.contacts.reserve(count);
        self.grouped.clear();
        self.grouped.reserve(count);
        self.candidates.clear();
        self.candidates.reserve(count);
    }
}

impl Crowd {
    /// Chooses every move. `watch` is offered each member's reasons.
    pub(super) fn plan(&self, scratch: &mut Scratch, dt: f32, watch: &mut impl Watch) {
        scratch.reset(self.len());
        let Scratch { xs, ys, cells, seen, .. } = scratch;
        let (mut sight, mut widest, mut body) = (0f32, 0f32, 0f32);
        xs.clear();
        ys.clear();
        for agent in self.members.iter().map(|member| &member.agent) {
            xs.push(agent.position.x);
            ys.push(agent.position.y);
            (sight, widest) = (sight.max(agent.sight), widest.max(agent.radius));
            body = body.max(agent.radius + SHOVE * agent.max_speed * dt);
        }
        dispatch!(self.instructions.level(), _ => cells.sort(xs, ys, sight.max(2.0 * body)));
        seen.clear();
        seen.extend(cells.order.iter().map(|&member| {
            let member = &self.members[member as usize];
            let super::Agent { position: p, velocity: v, radius, max_speed, .. } = member.agent;
            let (give, stride) = (member.give(), SHOVE * max_speed * dt);
            Seen { x: p.x, y: p.y, vx: v.x, vy: v.y, radius, give, stride }
        }));
        dispatch!(self.instructions.level(), simd => self.choose(simd, scratch, widest, dt, watch));
    }

    #[inline(always)]
    fn choose<S: Simd>(
        &self,
        simd: S,
        scratch: &mut Scratch,
        widest: f32,
        dt: f32,
        watch: &mut impl Watch,
    ) {
        let mut candidates = std::mem::take(&mut scratch.candidates);
        let (mut sensed, mut planes) = (Sensed::default(), Planes::default());
        for row in scratch.cells.rows() {
            for first in scratch.cells.blocks(row) {
                let block = scratch.cells.block(row, first);
                let members: [_; LANES] = std::array::from_fn(|lane| {
                    &self.members
                        [scratch.cells.order[(first + lane).min(block.members.end - 1)] as usize]
                });
                let scene = Scene { seen: &scratch.seen, widest, dt };
                scene.sense(simd, &block, members, &mut candidates, &mut sensed);
                for lane in 0..block.members.len() {
                    self.decide(scratch, (&sensed, lane), &mut planes, dt, watch);
                }
            }
        }
        scratch.candidates = candidates;
    }

    /// Adds the move and the note of the next agent in sorted order, who is in `lane`.
    #[inline(always)]
    fn decide(
        &self,
        scratch: &mut Scratch,
        (sensed, lane): (&Sensed, usize),
        planes: &mut Planes,
        dt: f32,
        watch: &mut impl Watch,
    ) {
        let Scratch { cells, seen, notes, contacts, grouped, .. } = scratch;
        let (place, count) = (notes.len(), (sensed.count[lane] as usize).min(NEIGHBOURS));
        let index = cells.order[place] as usize;
        let neighbour = |rank: usize| cells.order[sensed.places[rank][lane] as usize] as usize;
        let (me, others) =
            (&self.members[index], (0..count).map(|rank| &self.members[neighbour(rank)]));

        planes.clear();
        keep_off(planes, &me.agent, &self.obstacles, dt);
        let (hard, mut beside_wall) = (planes.as_slice().len(), false);
        for wall in planes.as_slice() {
            let least = wall.least * me.agent.obstacle_horizon.max(dt);
            if -least <= seen[place].stride {
                contacts.add_wall(place as u32, HalfPlane { least, ..*wall });
                beside_wall = true;
            }
        }
        let plane = |rank: usize| HalfPlane {
            normal: Vector::<2>::new(sensed.normal_x[rank][lane], sensed.normal_y[rank][lane]),
            least: sensed.least[rank][lane],
        };
        let [walker, idler, among_idlers] =
            [sensed.walker_ahead, sensed.idler_ahead, sensed.idler_near]
                .map(|mask| mask >> lane & 1 == 1);
        let (walker, share) = match walker && me.led {
            true => me.led_turn(others.clone(), &self.obstacles, hard > 0),
            false => (walker, 1.0),
        };
        let (mut deferring, mut stopped) = (false, false);
        if among_idlers && me.stall > IMPATIENT {
            let is_idle = |other: &Member| other.give() > 1.0;
            let heeded = others
                .clone()
                .enumerate()
                .filter(|(_, other)| !is_idle(other) || me.defers_to(other));
            planes.extend(
                heeded
                    .inspect(|(_, other)| deferring |= is_idle(other))
                    .map(|(rank, _)| plane(rank)),
            );
            stopped = others.clone().any(|other| me.is_stopped_by(other));
        } else {
            planes.extend((0..count).map(plane));
        }
        if stopped || me.rests_in_group() {
            grouped.push(Grouped { index, stopped, near_wall: hard > 0 });
        }

        let agent = walker || idler && (deferring || me.held > HELD);
        let jostled = walker && sensed.close[lane] > 0;
        let obstacle = if hard > 0 { me.way_round(&self.obstacles, jostled) } else { None };
        let key = || self.seed ^ self.ids.at(index).slot() as u64;
        let wanted = me.wanted(Ahead { agent, share, idler, obstacle }, key, dt);
        let chosen = solve(planes.as_slice(), hard, wanted, me.agent.max_speed);
        contacts.moves.push(chosen * dt);
        notes.push(Note {
            close: std::array::from_fn(|rank| {
                if (rank as i32) < sensed.close[lane] { sensed.places[rank][lane] } else { NOBODY }
            }),
            beside_wall,
            leftward: obstacle.map(|found| found.1),
            rest: me.closer_rest(others, &self.obstacles).or(me.rest),
        });
        watch(index, &|| Explanation {
            status: me.status(),
            wanted,
            chosen,
            neighbours: (0..count).map(|rank| self.ids.at(neighbour(rank))).collect(),
            obstacle_planes: planes.as_slice()[..hard].to_vec(),
            agent_planes: planes.as_slice()[hard..].to_vec(),
        });
    }
}
