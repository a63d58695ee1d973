//! One step of the world: apply edits, follow paths, search, take turns at passages, and move.

use std::any::Any;
use std::collections::VecDeque;

use crate::deadlocks::{Blocker, MAX_CLEARED};
use crate::geometry::flat;
use crate::guide::{Guide, Report};
use crate::map::Searches;
use crate::plan::Goals;
use crate::prefetch::Prefetched;
use crate::walker::{Motion, Need, Walker};
use crate::{Navigation, Point};

/// The longest substep, in seconds. It is just over a tenth, so that 10 Hz needs only one.
const MAX_SUBSTEP: f32 = 0.11;
/// The most substeps of a step. Beyond that they get longer, so no time is lost.
const MAX_SUBSTEPS: f32 = 4096.0;
/// The fewest agents that one thread guides at a time.
#[cfg(feature = "parallel")]
const CHUNK: usize = 1024;

/// Working memory, which is neither cloned nor saved.
#[derive(Debug, Default)]
pub(crate) struct Scratch<const D: usize> {
    pub searches: Searches,
    pub prefetched: Prefetched<D>,
    pub goals: Goals<D>,
    /// The slots that got a route in this step.
    pub planned: Vec<u32>,
    /// By slot: whether the agent needs attention.
    needs_attention: Vec<bool>,
    /// By slot: the result of guiding an agent that needs attention.
    reports: Vec<Report<D>>,
    /// The slots that need attention or got a route, in order. Only they can be at a link, in a
    /// formation, at a passage or jammed.
    pub active: Vec<u32>,
    /// The slots of the agents that are jammed.
    pub jammed: Vec<u32>,
    /// Samples of the route that the winner of a deadlock clears, and the agents that stand on them.
    pub samples: Vec<Point<D>>,
    pub blockers: Vec<Blocker>,
}

/// A world borrowed in parts, so that agents can be changed while the rest is read.
pub(crate) struct Split<'a, const D: usize> {
    pub guide: Guide<'a, D>,
    pub walkers: &'a mut [Option<Walker<D>>],
    pub urgent: &'a mut VecDeque<u32>,
    pub refresh: &'a mut VecDeque<u32>,
    pub scratch: &'a mut Scratch<D>,
}

/// Who moves the bodies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mover {
    Crowd,
    Game,
}

/// Runs a step of a world of either dimension. This function is not generic, so the whole step is
/// compiled once here and not again in every crate that calls it.
#[inline(never)]
fn advance(world: &mut dyn Any, dt: f32, mover: Mover) {
    if let Some(world) = world.downcast_mut::<Navigation<2>>() {
        world.advance(dt, mover);
    }
    #[cfg(feature = "navmesh")]
    if let Some(world) = world.downcast_mut::<Navigation<3>>() {
        world.advance(dt, mover);
    }
}

impl<const D: usize> Navigation<D> {
    /// Moves every agent for `dt` seconds, and replaces the [`events`](Self::events).
    ///
    /// A step longer than 0.11 s is divided into substeps, each with its own search budget. A step
    /// under a microsecond, or one that is not finite, only clears the events.
    #[doc(alias = "update", alias = "tick")]
    pub fn step(&mut self, dt: f32) {
        advance(self, dt, Mover::Crowd);
    }

    /// Sets every agent's velocity but moves none, for a game with physics of its own. Read each
    /// [`velocity`](Self::velocity), move the body, and report the result with
    /// [`set_position`](Self::set_position).
    ///
    /// ```
    /// use ai_navigation::{Agent, Grid, Navigation, Status};
    ///
    /// let mut world = Navigation::new(Grid::new(20, 20)?)?;
    /// let id = world.add(Agent::new([2.0, 2.0], 0.4, 3.0))?;
    /// world.set_target(id, [12.0, 9.0])?;
    /// let dt = 1.0 / 30.0;
    /// for _ in 0..200 {
    ///     world.steer(dt);
    ///     // This line stands for the engine's physics.
    ///     let moved = world.position(id).unwrap() + world.velocity(id).unwrap() * dt;
    ///     world.set_position(id, moved)?;
    /// }
    /// assert_eq!(world.status(id), Some(Status::Arrived));
    /// # Ok::<(), ai_navigation::Error>(())
    /// ```
    pub fn steer(&mut self, dt: f32) {
        advance(self, dt, Mover::Game);
    }

    fn advance(&mut self, dt: f32, mover: Mover) {
        self.state.events.clear();
        if !(1e-6..=f32::MAX).contains(&dt) {
            return;
        }
        let substeps = match mover {
            Mover::Crowd => (dt / MAX_SUBSTEP).ceil().min(MAX_SUBSTEPS),
            Mover::Game => 1.0,
        };
        let dt = dt / substeps;
        for _ in 0..substeps as usize {
            self.give_orders(dt.min(1e6));
            #[cfg(feature = "navmesh")]
            if let Some(world) = self.on_mesh() {
                world.move_on_mesh(dt.min(1e6), mover);
                continue;
            }
            self.move_crowd(dt, mover);
        }
    }

    pub(crate) fn move_crowd(&mut self, dt: f32, mover: Mover) {
        match mover {
            Mover::Crowd => self.crowd.step(dt),
            Mover::Game => self.crowd.steer(dt),
        }
    }

    #[inline]
    pub(crate) fn split(&mut self) -> Split<'_, D> {
        let Self { map, crowd, footings, state, scratch } = self;
        Split {
            guide: Guide { map, crowd, footings, places: &state.places },
            walkers: &mut state.walkers,
            urgent: &mut state.urgent,
            refresh: &mut state.refresh,
            scratch,
        }
    }

    /// Tells each body where to head.
    fn give_orders(&mut self, dt: f32) {
        self.reserve();
        self.state.steps = self.state.steps.wrapping_add(1);
        self.state.events.append(&mut self.state.pending);
        self.apply_changes();
        self.guide_all(dt);
        self.scratch.active.clear();
        for slot in 0..self.state.walkers.len() {
            if self.scratch.needs_attention[slot] {
                self.scratch.active.push(slot as u32);
                self.apply_report(slot, self.scratch.reports[slot]);
            }
        }
        self.plan();
        self.guide_planned();
        self.scratch.active.sort_unstable();
        self.cross_links(dt);
        self.keep_formations(dt);
        self.take_turns(dt);
    }

    /// Reserves enough for a busy step, so that the first busy step allocates nothing.
    fn reserve(&mut self) {
        fn reserve_total<T>(list: &mut Vec<T>, total: usize) {
            list.reserve(total.saturating_sub(list.len()));
        }
        let Self { state, scratch, .. } = self;
        let agents = state.walkers.len();
        for queue in [&mut state.urgent, &mut state.refresh] {
            queue.reserve((2 * agents).saturating_sub(queue.len()));
        }
        reserve_total(&mut state.events, 2 * agents);
        reserve_total(&mut state.passages, agents);
        reserve_total(&mut scratch.planned, agents);
        reserve_total(&mut scratch.jammed, agents);
        reserve_total(&mut scratch.active, agents);
        reserve_total(&mut scratch.blockers, agents);
        reserve_total(&mut scratch.samples, MAX_CLEARED);
        reserve_total(&mut scratch.goals.points, MAX_CLEARED);
        reserve_total(&mut scratch.goals.bystanders, agents);
        scratch.reports.resize(agents, Report::default());
        scratch.needs_attention.resize(agents, false);
    }

    fn guide_all(&mut self, dt: f32) {
        let Split { guide, walkers, scratch, .. } = self.split();
        let guide_one = |walker: &mut Option<Walker<D>>, kept: &mut Report<D>| {
            let Some(walker) = walker else { return false };
            let mut report = Report::default();
            guide.guide(walker, dt, &mut report);
            let needs_attention = report.needs_attention(walker, guide.crowd);
            if needs_attention {
                *kept = report;
            }
            needs_attention
        };
        let Scratch { reports, needs_attention, .. } = scratch;
        #[cfg(feature = "parallel")]
        if walkers.len() > 2 * CHUNK {
            use rayon::prelude::*;
            let agents = walkers.par_iter_mut().zip(reports).zip(needs_attention);
            let agents = agents.with_min_len(CHUNK);
            return agents.for_each(|((walker, report), flag)| *flag = guide_one(walker, report));
        }
        for ((walker, report), flag) in walkers.iter_mut().zip(reports).zip(needs_attention) {
            *flag = guide_one(walker, report);
        }
    }

    /// Guides the agents that have just got a route again, so that they use it in this step.
    fn guide_planned(&mut self) {
        for index in 0..self.scratch.planned.len() {
            let slot = self.scratch.planned[index] as usize;
            let Split { guide, walkers, .. } = self.split();
            let mut report = Report::default();
            if let Some(walker) = &mut walkers[slot] {
                guide.guide(walker, 0.0, &mut report);
            }
            self.apply_report(slot, report);
            if !self.scratch.needs_attention[slot] {
                self.scratch.needs_attention[slot] = true;
                self.scratch.active.push(slot as u32);
            }
        }
    }

    #[inline]
    fn apply_report(&mut self, slot: usize, report: Report<D>) {
        let state = &mut self.state;
        let Some(walker) = &mut state.walkers[slot] else { return };
        if walker.need > walker.queued {
            walker.queued = walker.need;
            let is_urgent = walker.need == Need::Urgent;
            let queue = if is_urgent { &mut state.urgent } else { &mut state.refresh };
            queue.push_back(slot as u32);
        }
        state.events.extend(report.event);
        if report.retries {
            _ = self.crowd.halt(walker.id.0);
        }
        if let Some(passage) = report.passage {
            self.claim_passage(slot, passage);
        }
        if report.has_new_order {
            self.command(slot);
        }
    }

    /// Gives a body its agent's order. The points are in range, so the crowd cannot refuse them.
    pub(crate) fn command(&mut self, slot: usize) {
        let Some(walker) = &self.state.walkers[slot] else { return };
        let id = walker.id.0;
        let Some(body) = self.crowd.get(id) else { return };
        let motion = self.waiting_motion(walker).unwrap_or(walker.motion);
        let speed = walker.slot.map_or(body.speed, |slot| slot.speed);
        _ = match motion {
            Motion::Halt | Motion::Manual(..) => self.crowd.halt(id),
            Motion::Toward(aim) | Motion::Enter(_, aim) => {
                self.crowd.head_for(id, flat(aim), speed)
            }
            Motion::Finish(end) => self.crowd.set_goal(id, flat(end)),
        };
    }
}
