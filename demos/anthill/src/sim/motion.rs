//! Walking: along shortest paths, round other ants, and never through a wall.

use ai_steering::behaviour::separation;
use ai_steering::vector::{length, limit, perpendicular};
use ai_steering::{Body, Point, Vector};

use super::ant::{Ant, Task};
use super::orders::Order;
use super::rules::{ANT_RADIUS, FIELD_RADIUS, HILL_RADIUS, REACH, TICKS_PER_SECOND, near};
use super::world::World;

/// The distance between the centres of two ants that touch.
const TOUCHING: f32 = 2.0 * ANT_RADIUS;
/// An ant walks this far inside its reach, so that a jostle does not interrupt its work.
const SLACK: f32 = 6.0;
/// An ant that stays within this distance of one place is making no progress.
const STALL_RADIUS: f32 = 15.0;
/// Ticks without progress after which it plans again, or takes a crowded goal as reached.
const PATIENCE: u32 = TICKS_PER_SECOND;
/// This many ants close by make a throng.
const THRONG: usize = 5;
/// How close an ant that shoulders through a throng comes to the others.
const SQUEEZED: f32 = 15.0;
/// How hard an ant presses on one that is in its way, in units a tick.
const NUDGE: f32 = 0.3;

impl World {
    /// Where an ant's task takes it, and within what distance of there it can do it.
    pub fn target(&self, ant: &Ant) -> Option<(Point, f32)> {
        match ant.task {
            Task::Idle => None,
            Task::Walk(goal) => Some((goal, 0.0)),
            Task::Collect(field) => Some((self.field(field)?.position, FIELD_RADIUS + REACH)),
            Task::Unload => Some((self.teams[ant.team].home, HILL_RADIUS + REACH)),
            Task::Attack(other) => Some((self.ant(other)?.before, ANT_RADIUS + REACH)),
        }
    }

    /// Every ant steps as if the others stood where the tick found them, so none is favoured.
    pub(super) fn move_ants(&mut self) {
        self.ants.iter_mut().for_each(|ant| ant.before = ant.position);
        for place in 0..self.ants.len() {
            if self.ants[place].orders.front() == Some(&Order::Hold) {
                continue;
            }
            let stride = self.teams[self.ants[place].team].stride();
            let wanted = self.heading(place, stride);
            let step = self.keep_apart(place, wanted, stride);
            if step != Vector::<2>::zeros() {
                let ant = &mut self.ants[place];
                let moved = self.terrain.slide(ant.position, step) - ant.position;
                // Sliding can add a hair to a step.
                ant.position += limit(moved, stride);
            }
        }
    }

    /// The step that an ant would take if it were alone.
    fn heading(&mut self, place: usize, stride: f32) -> Vector {
        let target = self.target(&self.ants[place]);
        let ant = &mut self.ants[place];
        let here = ant.position;
        let Some((goal, _)) =
            target.filter(|&(goal, reach)| !near(here, goal, (reach - SLACK).max(0.0)))
        else {
            ant.stall = (here, 0);
            if matches!(ant.task, Task::Walk(_)) {
                ant.arrive();
            }
            return Vector::<2>::zeros();
        };
        ant.stall = if near(here, ant.stall.0, STALL_RADIUS) {
            (ant.stall.0, ant.stall.1 + 1)
        } else {
            (here, 0)
        };
        let stuck = ant.stall.1 > 0 && ant.stall.1.is_multiple_of(PATIENCE);
        let chasing = matches!(ant.task, Task::Attack(_));
        if stuck || ant.route.first().is_none_or(|&end| chasing && !near(end, goal, ANT_RADIUS)) {
            ant.route.clear();
            let path = self.terrain.path(here, goal, &mut self.search);
            ant.route.extend(path.iter().skip(usize::from(path.len() > 1)).rev());
        }
        while let [.., next, corner] = ant.route[..]
            && (near(here, corner, 1.5 * stride)
                || near(here, corner, TOUCHING) && (here - corner).dot(&(next - corner)) > 0.0)
        {
            ant.route.pop();
        }
        let corner = ant.route.last().copied().unwrap_or(here);
        if matches!(ant.task, Task::Walk(_)) && ant.route.len() <= 1 {
            let crowded_out = stuck && near(here, corner, 2.0 * ant.stall.1 as f32);
            if crowded_out || near(here, corner, stride) {
                ant.arrive();
            }
        }
        limit(corner - here, stride)
    }

    /// Turns a step aside from the ants in its way, and adds the push of those that it overlaps.
    ///
    /// In a throng it queues behind those with the same goal and shoulders past the others, so that
    /// ants can always leave a field or an anthill that hundreds are waiting for.
    fn keep_apart(&mut self, place: usize, wanted: Vector, stride: f32) -> Vector {
        let (ant, others) = (&self.ants[place], &mut self.neighbours);
        let (here, mut step) = (ant.position, wanted);
        others.clear();
        let close = self.ant_index.within(here, TOUCHING + 2.0 * stride);
        close.filter(|other| other.0 != place).for_each(|other| others.push(other));
        if others.is_empty() {
            return wanted;
        }
        let fellow = |other: usize| {
            let goals = ant.route.first().zip(self.ants[other].route.first());
            goals.is_some_and(|(&ours, &theirs)| near(ours, theirs, 1.0))
        };
        let queueing =
            || others.iter().any(|other| fellow(other.0) && wanted.dot(&(other.1 - here)) > 0.0);
        let hemmed_in = ant.stall.1 >= PATIENCE || others.len() >= THRONG;
        let contact = match hemmed_in && wanted != Vector::<2>::zeros() && !queueing() {
            true if ant.stall.1 >= 2 * PATIENCE => ANT_RADIUS,
            true => SQUEEZED,
            false => TOUCHING,
        };
        // The way to another ant, and how far this one may go that way if the other comes as far.
        let room = |other: Point| {
            let distance = length(other - here);
            ((other - here) / distance.max(1e-3), (distance - contact).max(0.0) / 2.0)
        };
        for (toward, room) in others.iter().map(|other| room(other.1)) {
            let (excess, aside) = (step.dot(&toward) - room, perpendicular(toward));
            if excess > 0.0 {
                step += (if wanted.dot(&aside) < 0.0 { -aside } else { aside } - toward) * excess;
            }
        }
        step = limit(step, stride);
        // Turning from one may have turned it into another.
        for (toward, room) in others.iter().map(|other| room(other.1)) {
            step *= ((room + NUDGE) / step.dot(&toward).max(NUDGE)).min(1.0);
        }
        let body = Body { max_force: contact * 0.75, ..Body::new(here, stride) };
        let push = separation(&body, others.iter().map(|other| other.1), contact, &mut self.rng);
        limit(step + push, stride)
    }

    /// A place away from `threat`: straight away if the ground allows, or else along the wall.
    pub fn escape(&self, from: Point, threat: Point) -> Point {
        const RUN: f32 = 120.0;
        let away = from - threat;
        let away = if away == Vector::<2>::zeros() {
            Vector::<2>::x() * RUN
        } else {
            away * (RUN / length(away))
        };
        let straight = self.terrain.run(from, from + away);
        if straight == from + away {
            return straight;
        }
        let aside = perpendicular(away);
        let ways = [(away + aside) * 0.7, (away - aside) * 0.7, aside, -aside];
        let ends = ways.into_iter().map(|way| self.terrain.run(from, from + way));
        let gap = |end: Point| (end - threat).norm_squared();
        ends.fold(straight, |best, end| if gap(end) > gap(best) { end } else { best })
    }

    /// The nearest point that is on the map.
    pub(super) fn clamped(&self, point: Point) -> Point {
        let size = self.terrain.map().size.0;
        [0, 1].map(|axis| point[axis].max(0.0).min(size[axis])).into()
    }
}
