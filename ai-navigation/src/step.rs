//! One step of the world: take up edits, guide, search, take turns, and move.

use crate::deadlocks::{InWay, MAX_CLEARED};
use crate::guide::{Guide, Report};
use crate::map::Searches;
use crate::walker::{Motion, Need, Walker};
use crate::{Navigation, Point};

/// The longest time for which agents go unguided, in seconds. A longer step is cut into parts.
const MAX_PART: f32 = 0.11;
/// The most parts of a step. Beyond that they get longer, so no time is lost.
const MAX_PARTS: f32 = 4096.0;
/// The agents that one thread guides at a time.
#[cfg(feature = "parallel")]
const CHUNK: usize = 1024;

/// Working lists, which are neither copied nor saved.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    pub searches: Searches,
    #[cfg(feature = "parallel")]
    pub prefetched: crate::prefetch::Prefetched,
    pub goals: Vec<Point>,
    /// The position and radius of each agent that rests beside a building.
    pub bystanders: Vec<(Point, f32)>,
    /// The slots that got a route in this step.
    pub planned: Vec<u32>,
    /// By slot: whether the agent needs attention, and if so what guiding it decided.
    needs_attention: Vec<bool>,
    reports: Vec<Report>,
    /// The slots that need attention or got a route, in order. Only they can be at a link, in a
    /// formation, at a passage or jammed.
    pub active: Vec<u32>,
    /// The slots of agents that are held up in a narrow place.
    pub jammed: Vec<u32>,
    pub in_way: Vec<InWay>,
}

impl Navigation {
    /// Moves everyone for `dt` seconds, and replaces the [`events`](Self::events). A step under a
    /// microsecond, or one that is not finite, only clears the events.
    pub fn step(&mut self, dt: f32) {
        self.state.events.clear();
        if !(1e-6..=f32::MAX).contains(&dt) {
            return;
        }
        let parts = (dt / MAX_PART).ceil().min(MAX_PARTS);
        for _ in 0..parts as usize {
            self.direct((dt / parts).min(1e6));
            self.crowd.step(dt / parts);
        }
    }

    /// Sets every velocity and moves nobody, for a game with physics of its own. Read the
    /// [`velocity`](Self::velocity) of each agent, move its body, and report the result by
    /// [`set_position`](Self::set_position).
    pub fn steer(&mut self, dt: f32) {
        self.state.events.clear();
        if (1e-6..=f32::MAX).contains(&dt) {
            self.direct(dt.min(1e6));
            self.crowd.steer(dt);
        }
    }

    /// Tells each body where to head.
    fn direct(&mut self, dt: f32) {
        self.reserve();
        self.state.steps = self.state.steps.wrapping_add(1);
        self.state.events.append(&mut self.state.pending);
        self.announce_changes();
        self.guide_all(dt);
        self.scratch.active.clear();
        for slot in 0..self.state.walkers.len() {
            if self.scratch.needs_attention[slot] {
                self.scratch.active.push(slot as u32);
                self.act(slot, self.scratch.reports[slot]);
            }
        }
        self.plan();
        for number in 0..self.scratch.planned.len() {
            let slot = self.scratch.planned[number] as usize;
            let guide =
                Guide { map: &self.map, crowd: &self.crowd, places: &self.state.places, dt: 0.0 };
            let mut report = Report::default();
            if let Some(walker) = &mut self.state.walkers[slot] {
                guide.guide(walker, &mut report);
            }
            self.act(slot, report);
            if !std::mem::replace(&mut self.scratch.needs_attention[slot], true) {
                self.scratch.active.push(slot as u32);
            }
        }
        self.scratch.active.sort_unstable();
        self.cross_links(dt);
        self.keep_formations(dt);
        self.take_turns(dt);
    }

    /// Makes room for a busy step, so that the first one allocates nothing.
    fn reserve(&mut self) {
        let agents = self.state.walkers.len();
        let state = &mut self.state;
        state.urgent.reserve((2 * agents).saturating_sub(state.urgent.len()));
        state.refresh.reserve((2 * agents).saturating_sub(state.refresh.len()));
        state.events.reserve((2 * agents).saturating_sub(state.events.len()));
        let scratch = &mut self.scratch;
        for list in [&mut scratch.planned, &mut scratch.jammed, &mut scratch.active] {
            list.reserve(agents.saturating_sub(list.len()));
        }
        state.passages.reserve(agents.saturating_sub(state.passages.len()));
        scratch.in_way.reserve(agents.saturating_sub(scratch.in_way.len()));
        scratch.goals.reserve(MAX_CLEARED.saturating_sub(scratch.goals.len()));
        scratch.bystanders.reserve(agents.saturating_sub(scratch.bystanders.len()));
        scratch.reports.resize(agents, Report::default());
        scratch.needs_attention.resize(agents, false);
    }

    fn guide_all(&mut self, dt: f32) {
        let guide = Guide { map: &self.map, crowd: &self.crowd, places: &self.state.places, dt };
        let work = |((walker, kept), flag): ((&mut Option<Walker>, &mut Report), &mut bool)| {
            *flag = false;
            let Some(walker) = walker else { return };
            let mut report = Report::default();
            guide.guide(walker, &mut report);
            if report.needs_attention(walker, guide.crowd) {
                *flag = true;
                *kept = report;
            }
        };
        let Scratch { reports, needs_attention, .. } = &mut self.scratch;
        #[cfg(feature = "parallel")]
        if self.state.walkers.len() > 2 * CHUNK {
            use rayon::prelude::*;
            let agents = self.state.walkers.par_iter_mut().zip(reports).zip(needs_attention);
            return agents.with_min_len(CHUNK).for_each(work);
        }
        self.state.walkers.iter_mut().zip(reports).zip(needs_attention).for_each(work);
    }

    /// Carries out what guiding an agent has decided.
    #[inline]
    fn act(&mut self, slot: usize, report: Report) {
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
        if let Some(sighting) = report.sighting {
            self.claim_passage(slot, sighting);
        }
        if report.has_looked {
            self.command(slot);
        }
    }

    /// Gives a body its walker's motion. The points are in range, so the crowd takes them.
    pub(crate) fn command(&mut self, slot: usize) {
        let Some(walker) = &self.state.walkers[slot] else { return };
        let id = walker.id.0;
        let Some(body) = self.crowd.get(id) else { return };
        let motion = self.waiting_motion(walker, body).unwrap_or(walker.motion);
        let speed = walker.slot.map_or(body.speed, |slot| slot.speed);
        _ = match motion {
            Motion::Halt | Motion::Manual(..) => self.crowd.halt(id),
            Motion::Toward(aim) | Motion::Enter(_, aim) => self.crowd.head_for(id, aim, speed),
            Motion::Finish(end) => self.crowd.set_goal(id, end),
        };
    }
}
