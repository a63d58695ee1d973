//! Walking. `ai-navigation` finds the paths and keeps aliens apart; this gives it targets and speeds.

use ai_fsm::Status;
use ai_navigation::{Agent, Avoidance, MAX_PRIORITY, Point, Status as Progress, Vector};

use super::{Alien, Colony, DT, HALF_SIZE, Land, RADIUS, State, Target};

/// The end of a walk counts as reached from this far.
const REACH: f32 = 6.0;
/// The seconds ahead for which a sane alien and a crazy one avoid others.
const HORIZON: f32 = 2.5;
const CRAZY_HORIZON: f32 = 0.2;
/// Those who stand give way to walkers. A walker gains a level of priority for each this many ticks
/// without progress, so that a stream of others cannot carry it along.
const PATIENCE: u32 = 5;
/// An order to go somewhere ends within this distance, if those who stand there hold the alien up for
/// this many ticks.
const GATHERING: f32 = 10.0 * RADIUS;
const GATHERING_TICKS: u32 = 60;
/// A crazy alien stops weaving this near to its destination, so that it can arrive.
const SOBER_DISTANCE: f32 = 5.0 * RADIUS;

/// Where a walk ends: within a distance of a point.
struct Destination {
    point: Point,
    within: f32,
}

impl Destination {
    /// A point inside something means its wall, and a point off the map means the edge.
    fn of(target: Target, land: &Land) -> Option<Self> {
        let point = match target {
            Target::Site(id) => land.site(id)?.centre,
            Target::Point(point) => point,
            Target::Litter(_) => return None,
        };
        let limit = Point::from(HALF_SIZE.map(|half| half - RADIUS));
        let point = point.sup(&-limit).inf(&limit);
        Some(match land.blockers().find(|site| site.covers(point, 0.0)) {
            Some(site) => Self { point: site.centre, within: site.radius + RADIUS + REACH },
            None => Self { point, within: REACH },
        })
    }
}

impl Colony {
    /// The corners of an alien's route that are still to come, in turn.
    pub fn route(&self, alien: &Alien) -> &[Point] {
        self.navigation.route(alien.body)
    }

    /// How an alien moved in the last tick, in units a second.
    pub fn velocity(&self, alien: &Alien) -> Vector {
        self.navigation.velocity(alien.body).unwrap_or_default()
    }

    /// One tick of the task `GoTo`.
    pub(super) fn walk(&mut self, index: usize, target: Target) -> Status {
        let Some(Destination { point, within }) = Destination::of(target, &self.land) else {
            return Status::Failure;
        };
        let body = self.aliens[index].body;
        let stalled = self.aliens[index].walk.stalled;
        let ordered = self.navigation.set_target_within(body, point, within);
        match ordered.ok().and(self.navigation.status(body)) {
            Some(Progress::Arrived) => return Status::Success,
            None | Some(Progress::Blocked) => {
                // Walking room joins every part of the map, so this order was possible.
                self.count_stuck_order();
                return Status::Failure;
            }
            Some(_) => {}
        }
        self.watch_progress(index, point);
        let distance = (point - self.aliens[index].position).norm() - within;
        if matches!(target, Target::Point(_))
            && stalled >= GATHERING_TICKS
            && distance < GATHERING
            && self.is_taken(point, distance + within)
        {
            return Status::Success;
        }
        // Every figure is finite and in range, so navigation cannot refuse it.
        _ = self.set_gait(index, distance);
        Status::Running
    }

    /// Whether an alien stands less than `distance` from a point.
    fn is_taken(&self, point: Point, distance: f32) -> bool {
        let mut standing = self.aliens.iter().filter(|alien| alien.state() != State::Moving);
        standing.any(|alien| (alien.position - point).norm() < distance)
    }

    /// Sets the speed from the mood and the ground. A crazy alien weaves, and looks less far ahead.
    fn set_gait(&mut self, index: usize, distance: f32) -> Result<(), ai_navigation::Error> {
        let alien = &self.aliens[index];
        let Some(agent) = self.navigation.get(alien.body) else { return Ok(()) };
        let craze = alien.mood.craze();
        let max_speed = self.settings.walk_speed * alien.mood.speed();
        let horizon = if craze > 0.0 { CRAZY_HORIZON } else { HORIZON };
        let priority = (1 + alien.walk.stalled / PATIENCE).min(MAX_PRIORITY as u32) as i8;
        let avoidance = Avoidance { priority, ..agent.avoidance };
        if agent.max_speed != max_speed || agent.horizon != horizon || agent.avoidance != avoidance
        {
            let agent = Agent { speed: max_speed, max_speed, horizon, avoidance, ..agent };
            self.navigation.set(alien.body, agent)?;
        }

        let ground = if self.land.is_wet(alien.position) { self.settings.swamp_pace } else { 1.0 };
        let mut speed = max_speed * ground;
        if craze > 0.0 && distance > SOBER_DISTANCE {
            // Part of each stride goes sideways, to the left and the right in turn.
            let phase = (self.ticks % 3600) as f32 * 0.25 + (alien.id % 64) as f32;
            let swerve = (0.4 + 0.4 * craze) * libm::sinf(phase);
            let velocity = self.velocity(alien).cap_magnitude(speed);
            let stagger = Vector::from([-velocity.y, velocity.x]) * (libm::sinf(swerve) * DT);
            let walls = self.navigation.walls();
            let position = walls.slide(agent.position, agent.position + stagger, RADIUS);
            self.navigation.set_position(alien.body, position)?;
            speed *= libm::cosf(swerve);
        }
        self.navigation.set_speed(alien.body, speed)
    }

    /// Ends a walk where the alien stands.
    pub(super) fn halt(&mut self, index: usize) {
        let alien = &mut self.aliens[index];
        alien.walk = super::watch::Walk::default();
        _ = self.navigation.stop(alien.body);
        if let Some(agent) = self.navigation.get(alien.body) {
            _ = self.navigation.set(alien.body, Agent { avoidance: Avoidance::default(), ..agent });
        }
    }

    pub(super) fn move_everyone(&mut self) {
        self.navigation.step(DT);
        for alien in &mut self.aliens {
            alien.previous = alien.position;
            alien.position = self.navigation.position(alien.body).unwrap_or(alien.position);
        }
        self.count_intrusions();
    }
}
