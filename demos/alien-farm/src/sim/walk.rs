//! Walking: an alien follows its route, and the crowd of `ai-steering` keeps it clear of the others.

use ai_fsm::Status;
use ai_steering::crowd::{self, Agent};
use ai_steering::{Point, Vector};
use serde::{Deserialize, Serialize};

use super::generate::heading;
use super::land::to_edge;
use super::{Aim, Colony, DT, Kind, Land, RADIUS, Site, Target};

/// A corner counts as passed from this far.
const CORNER: f32 = 1.5 * RADIUS;
/// Getting this much nearer than ever before is progress.
const PROGRESS: f32 = 4.0;
/// Ticks with no progress after which an alien looks for a way past, plans again, and is stuck.
const HELD_UP: u32 = 10;
const REPLAN: u32 = 30;
const STUCK: u32 = 300;

/// A walk that is under way.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Walk {
    /// The corners to come: the end first, and the next one last.
    pub route: Vec<Point>,
    /// Whether the route is known to be good.
    planned: bool,
    /// The least distance that has been left to go.
    best: f32,
    /// Ticks since the last progress.
    pub stalled: u32,
}

impl Walk {
    /// The legs that are left for someone at `here`.
    fn legs(&self, here: Point) -> impl Iterator<Item = (Point, Point)> {
        let corners = self.route.iter().rev().copied();
        std::iter::once(here).chain(corners.clone()).zip(corners)
    }

    fn left(&self, here: Point) -> f32 {
        self.legs(here).map(|(from, to)| (to - from).norm()).sum()
    }
}

impl Colony {
    /// One tick of the task `GoTo`.
    pub(super) fn walk(&mut self, index: usize, target: Target) -> Status {
        let Some(aim) = Aim::of(target, &self.land) else { return Status::Failure };
        if self.has_arrived(index, target, aim) {
            return Status::Success;
        }
        if !self.aliens[index].walk.planned && !self.plan(index, aim) {
            // Walking room joins every part of the map, so this order could have been carried out.
            self.tally.orders_stuck = self.tally.orders_stuck.saturating_add(1);
            return Status::Failure;
        }
        let (settled, end) = (self.has_settled(index), self.end_for(index, aim));
        let alien = &mut self.aliens[index];
        let (here, walk) = (alien.position, &mut alien.walk);
        if let [_, .., corner] = walk.route[..] {
            // Nobody needs to touch a corner, and a crowd that tried to would jam there.
            let (distance, held_up) = ((corner - here).norm(), walk.stalled > HELD_UP);
            let after = walk.route[walk.route.len() - 2];
            let may_cut = || is_clear(&self.land, here, after, !held_up);
            let is_past = distance < CORNER || (held_up || distance < 4.0 * CORNER) && may_cut();
            if settled || is_past {
                walk.route.pop();
            }
        }
        if let [last] = &mut walk.route[..] {
            *last = end;
        }
        let left = walk.left(here);
        if left < walk.best - PROGRESS {
            (walk.best, walk.stalled) = (left, 0);
        } else {
            walk.stalled = walk.stalled.saturating_add(1);
            walk.planned &= walk.stalled % (3 * REPLAN) != REPLAN;
            let stuck = u32::from(walk.stalled == STUCK);
            self.tally.orders_stuck = self.tally.orders_stuck.saturating_add(stuck);
        }
        let next = walk.route.last().copied().unwrap_or(here);

        self.head_for(index, next);
        Status::Running
    }

    /// Makes a route, or a straight line to follow until it may search. False if there is no way.
    fn plan(&mut self, index: usize, aim: Aim) -> bool {
        let (here, stalled) = (self.aliens[index].position, self.aliens[index].walk.stalled);
        let (walk, end) = (&mut self.aliens[index].walk, aim.end(here));
        let straight = is_clear(&self.land, here, end, true);
        if !straight && self.router.take_turn() {
            if !self.router.find(here, aim, &mut walk.route) {
                return false;
            }
            walk.planned = true;
        } else if straight || walk.route.is_empty() {
            walk.route.clear();
            walk.route.push(end);
            walk.planned = straight;
        } else {
            return true;
        }
        // A way out of a hold-up is not progress until it has led further than before.
        if stalled < REPLAN {
            walk.best = walk.left(here);
        }
        true
    }

    /// Whether the crowd has brought it to its next corner, or to a group that stands there.
    fn has_settled(&self, index: usize) -> bool {
        let alien = &self.aliens[index];
        self.crowd.status(alien.body) == Some(crowd::Status::Arrived)
            && self.crowd.get(alien.body).map(|body| &body.goal) == alien.walk.route.last()
    }

    /// Gives the crowd this tick's goal and speed. A crazy alien weaves, and looks less far ahead.
    fn head_for(&mut self, index: usize, next: Point) {
        let alien = &self.aliens[index];
        let Some(&body) = self.crowd.get(alien.body) else { return };
        let (way, craze) = (next - alien.position, alien.mood.craze());
        let ground = if self.land.is_wet(alien.position) { self.settings.swamp_pace } else { 1.0 };
        let speed = self.settings.walk_speed * alien.mood.speed() * ground;
        let mut goal = next;
        if craze > 0.0 && way.norm() > 5.0 * RADIUS {
            let phase = (self.ticks % 3600) as f32 * 0.25 + (alien.id % 64) as f32;
            let swerve = (0.4 + 0.4 * craze) * libm::sinf(phase);
            goal = alien.position + turned(way.normalize(), swerve) * 4.0 * RADIUS;
        }
        let horizon = if craze > 0.0 { 0.2 } else { 0.9 };
        // The figures are finite and in range, so the crowd takes them.
        _ = self.crowd.set(alien.body, Agent { goal, speed, max_speed: speed, horizon, ..body });
    }

    /// Ends a walk where the alien stands.
    pub(super) fn halt(&mut self, index: usize) {
        let alien = &mut self.aliens[index];
        alien.walk.route.clear();
        (alien.walk.planned, alien.walk.best, alien.walk.stalled) = (false, 0.0, 0);
        _ = self.crowd.set_goal(alien.body, alien.position);
    }

    /// Has everyone whose route a new building cuts plan again.
    pub(super) fn reroute_round(&mut self, site: &Site) {
        for alien in &mut self.aliens {
            let cut = alien.walk.legs(alien.position).any(|(a, b)| site.meets(a, b, RADIUS));
            alien.walk.planned &= !cut;
        }
    }

    /// Steps the crowd, and checks against the map itself that nobody has entered an obstacle.
    pub(super) fn move_everyone(&mut self) {
        self.crowd.step(DT);
        for alien in &mut self.aliens {
            alien.previous = alien.position;
            alien.position = self.crowd.get(alien.body).map_or(alien.position, |b| b.position);
            let intrudes = alien.position != alien.previous
                && (to_edge(alien.position) < 0.9 * RADIUS
                    || self.land.blockers().any(|site| site.covers(alien.position, 0.9 * RADIUS)));
            let count = &mut self.tally.obstacle_intrusions;
            *count = count.saturating_add(intrudes.into());
        }
    }
}

/// Whether a straight walk meets nothing that blocks it and, if it must stay `dry`, no swamp.
fn is_clear(land: &Land, from: Point, to: Point, dry: bool) -> bool {
    !land.sites.iter().any(|site| match site.kind {
        Kind::Farm => false,
        Kind::Swamp => dry && site.meets(from, to, 0.0),
        _ => site.meets(from, to, 0.9 * RADIUS),
    })
}

fn turned(way: Vector, angle: f32) -> Vector {
    let turn = heading(angle);
    Vector::from([way.x * turn.x - way.y * turn.y, way.x * turn.y + way.y * turn.x])
}
