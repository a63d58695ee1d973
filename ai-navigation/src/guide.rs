//! Deciding what one agent's body should do in this step.
//!
//! This reads the map and the bodies, and changes only the agent's own walker, so agents can be
//! guided on any number of threads.

use ai_pathing::follow::{Follower, Ground, Heading, LOOK_AHEAD};
use ai_pathing::{Crossing, Path};
use ai_steering::crowd::{self, Crowd};
use ai_steering::vector::{direction, turned};

use crate::map::{AgentGround, Layer, World, distance, nearest_of};
use crate::passages::Sighting;
use crate::places::Places;
use crate::walker::{Motion, Need, Walker};
use crate::{Event, PlacesId, Point, Status, Target, Threat, Vector};

/// The most that an agent walks between looks, in samples of its route.
const LOOK_EVERY: f32 = 3.0;
/// A goal that has moved by this share of its distance needs a new route soon, and by the second, now.
const DRIFT: f32 = 0.1;
const JUMP: f32 = 0.5;
/// An agent stops at this multiple of the distance at which it would touch the one that it follows.
const FOLLOWING_GAP: f32 = 1.25;
/// A waypoint is passed within this many radii.
const WAYPOINT_REACH: f32 = 1.0;
/// An agent that is held up heads straight for a goal that it can see within this many samples.
const FAR_SIGHT: f32 = 40.0;
/// It is held up if it stays within [`STUCK_RANGE`] for as long as walking this many radii takes.
const HELD_UP: f32 = 6.0;
/// While it waits for a route, it keeps off ground that is this many times as expensive as its own.
const CAUTION: f32 = 8.0;
/// It is stuck if it stays within `STUCK_RANGE` radii for as long as walking `STUCK_AFTER` takes.
const STUCK_RANGE: f32 = 2.0;
const STUCK_AFTER: f32 = 60.0;
/// How often an agent near its goal tries again before it rests short of it.
const MAX_RETRIES: u8 = 3;

/// What a target means at this moment.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Goal {
    Point {
        point: Point,
        /// How near it stops at the least.
        gap: f32,
        /// Whether another waypoint follows.
        is_passed: bool,
    },
    Places(PlacesId),
    Away {
        threat: Point,
        distance: f32,
    },
}

impl Goal {
    pub fn within(self, ordered: f32) -> f32 {
        if let Self::Point { gap, .. } = self { ordered.max(gap) } else { ordered }
    }
}

impl Walker {
    /// `None` if it is idle, or the agent that it refers to is gone.
    #[inline(always)]
    pub fn goal(&self, crowd: &Crowd, radius: f32) -> Option<Goal> {
        let at = |point, gap, is_passed| Some(Goal::Point { point, gap, is_passed });
        let waypoint = |points: &[Point], loops: bool| {
            let is_passed = self.waypoint as usize + 1 < points.len() || loops && points.len() > 1;
            let gap = if is_passed { WAYPOINT_REACH * radius } else { 0.0 };
            at(*points.get(self.waypoint as usize)?, gap, is_passed)
        };
        match self.target.as_ref()? {
            Target::Point(point) => at(*point, 0.0, false),
            Target::Agent(other) => {
                let other = crowd.get(other.0)?;
                at(other.position, FOLLOWING_GAP * (radius + other.radius), false)
            }
            Target::Nearest(places) => Some(Goal::Places(*places)),
            Target::Waypoints(points) => waypoint(points, false),
            Target::Patrol(points) => waypoint(points, true),
            &Target::AwayFrom { threat, distance } => {
                let threat = match threat {
                    Threat::Point(point) => point,
                    Threat::Agent(other) => crowd.get(other.0)?.position,
                };
                Some(Goal::Away { threat, distance })
            }
        }
    }
}

/// What guiding an agent leaves to be done for the whole world.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Report {
    /// Whether its body must be told its motion again.
    pub has_looked: bool,
    /// Whether its body should forget that it gave up.
    pub retries: bool,
    pub event: Option<Event>,
    pub sighting: Option<Sighting>,
}

impl Report {
    /// Whether the rest of the step has anything to do for the agent. For most agents in most steps it
    /// has not, and they are not read again.
    #[inline]
    pub fn needs_attention(&self, walker: &Walker, crowd: &Crowd) -> bool {
        self.has_looked
            || self.retries
            || self.event.is_some()
            || walker.need > walker.queued
            || walker.claim.is_some()
            || walker.boost > 0
            || walker.slot.is_some()
            || matches!(walker.motion, Motion::Enter(..))
            || walker.is_jammed(crowd)
    }
}

/// Everything that guiding reads.
#[derive(Clone, Copy)]
pub(crate) struct Guide<'a> {
    pub map: &'a World,
    pub crowd: &'a Crowd,
    pub places: &'a [Places],
    pub dt: f32,
}

/// One agent being guided.
pub(crate) struct Look<'a> {
    pub guide: Guide<'a>,
    pub walker: &'a mut Walker,
    pub body: &'a crowd::Agent,
    pub ground: AgentGround<'a>,
    pub report: &'a mut Report,
}

impl Guide<'_> {
    /// Updates `walker`, and adds to a `report` that starts empty.
    #[inline]
    pub fn guide(self, walker: &mut Walker, report: &mut Report) {
        let is_led = walker.target.is_some() && !walker.is_crossing();
        let Some(body) = is_led.then(|| self.crowd.get(walker.id.0)).flatten() else { return };
        let Some(goal) = walker.goal(self.crowd, body.radius) else {
            walker.make_idle();
            report.event = Some(Event::TargetGone(walker.id));
            report.has_looked = true;
            return;
        };
        let ground = self.map.ground(walker.layer, body.radius);
        Look { guide: self, walker, body, ground, report }.run(goal);
    }
}

impl Look<'_> {
    #[inline]
    fn run(&mut self, goal: Goal) {
        let body_status = self.guide.crowd.status(self.walker.id.0);
        let has_settled = matches!(self.walker.motion, Motion::Finish(_))
            && body_status == Some(crowd::Status::Arrived)
            && self.walker.until_look > 0.0
            && !self.has_goal_moved(goal);
        if self.is_in_range(goal) {
            return self.arrive(goal, Motion::Halt);
        }
        if has_settled && self.walker.is_blocked {
            self.walker.status = Status::Blocked;
            return;
        }
        if has_settled && self.is_short_of_building() && self.walker.retries < MAX_RETRIES {
            self.walker.retries += 1;
            return self.walker.ask(Need::Urgent);
        }
        if has_settled {
            return self.arrive(goal, self.walker.motion);
        }
        // For as long as it is held up, it looks now and then for a side that has become vacant.
        let hold_ups = |walker: &Walker| (walker.held_for * HELD_UP.recip()) as u32;
        let before = hold_ups(self.walker);
        self.watch_progress(goal);
        if hold_ups(self.walker) > before && self.is_short_of_building() {
            self.walker.ask(Need::Refresh);
        }

        let walker = &mut *self.walker;
        let is_forced = walker.until_look <= 0.0;
        // A new aim would wake a body that has given up, so that waits for the next retry.
        if body_status == Some(crowd::Status::GaveUp) && !is_forced {
            return;
        }
        walker.until_look -= self.body.speed.max(0.25 * self.body.max_speed) * self.guide.dt;
        let is_chasing = matches!(walker.motion, Motion::Finish(_)) && self.has_goal_moved(goal);
        if self.walker.until_look <= 0.0 || is_chasing {
            self.look(goal);
        }
    }

    /// Whether it has yet to get within range of a target that is inside an obstacle. Another side of
    /// that obstacle may be vacant.
    fn is_short_of_building(&self) -> bool {
        let walker = &self.walker;
        walker.within > 0.0
            && !walker.is_announced
            && walker.trip.is_some_and(|trip| self.guide.map.is_solid(trip.goal))
    }

    /// Whether the goal has moved since the body was told to finish.
    #[inline]
    fn has_goal_moved(&self, goal: Goal) -> bool {
        let point = match goal {
            Goal::Point { point, .. } | Goal::Away { threat: point, .. } => point,
            Goal::Places(_) => return false,
        };
        let is_planned = self.walker.trip.is_some_and(|trip| trip.goal == point);
        !is_planned && self.walker.motion != Motion::Finish(point)
    }

    #[inline]
    fn is_in_range(&self, goal: Goal) -> bool {
        let position = self.body.position;
        // One that has stopped stays stopped if it is only nudged.
        let has_stopped = self.walker.motion == Motion::Halt && self.walker.is_announced;
        let slack = if has_stopped { 0.5 * self.body.radius } else { 0.0 };
        let within = goal.within(self.walker.within);
        let point = match (goal, self.walker.trip) {
            (Goal::Away { threat, distance: safe }, _) => {
                return distance(position, threat) >= safe + (0.5 * self.body.radius - slack);
            }
            (Goal::Point { point, .. }, _) => point,
            (Goal::Places(_), Some(trip)) => trip.goal,
            (Goal::Places(_), None) => return false,
        };
        within > 0.0 && self.guide.map.is_in_range(position, point, within + slack)
    }

    fn arrive(&mut self, goal: Goal, motion: Motion) {
        let walker = &mut *self.walker;
        if let (
            Goal::Point { is_passed: true, .. },
            Some(Target::Waypoints(all) | Target::Patrol(all)),
        ) = (goal, &walker.target)
        {
            self.report.event = Some(Event::Waypoint(walker.id, walker.waypoint as usize));
            walker.waypoint = (walker.waypoint + 1) % all.len() as u32;
            walker.slot = None;
            walker.status = Status::Moving;
            walker.start_afresh();
            if let Some(next) = walker.goal(self.guide.crowd, self.body.radius) {
                self.look(next);
            }
            return;
        }
        if !std::mem::replace(&mut walker.is_announced, true) {
            self.report.event = Some(Event::Arrived(walker.id));
        }
        self.report.has_looked |= std::mem::replace(&mut walker.motion, motion) != motion;
        if motion == Motion::Halt {
            walker.until_look = 0.0;
            walker.need = Need::None;
        }
        walker.status = Status::Arrived;
        walker.is_blocked = false;
        walker.slot = None;
        walker.claim = None;
        walker.held_for = 0.0;
    }

    /// Updates the status of an agent that is under way.
    #[inline]
    fn watch_progress(&mut self, goal: Goal) {
        let walker = &mut *self.walker;
        let crowd::Agent { position, radius, speed, .. } = *self.body;
        let range = STUCK_RANGE * radius;
        let has_moved = (position - walker.mark).norm_squared() > range * range;
        if has_moved || walker.claim.is_some_and(|claim| !claim.is_admitted) {
            walker.mark = position;
            walker.held_for = 0.0;
            walker.retries = 0;
        }
        walker.held_for += self.guide.dt * speed / radius;
        if walker.held_for > STUCK_AFTER {
            walker.held_for = 0.0;
            if walker.retries == 0 {
                self.report.event = Some(Event::Stuck(walker.id));
            }
            let end = walker.trip.map_or(position, |trip| trip.end);
            let is_far = distance(position, end) > FAR_SIGHT * self.ground.spacing();
            walker.retries = walker.retries.saturating_add(1);
            if is_far || walker.retries <= MAX_RETRIES {
                self.report.retries = true;
                walker.until_look = 0.0;
                walker.ask(Need::Refresh);
            }
        }
        walker.status = if walker.is_blocked {
            Status::Blocked
        } else if walker.retries > 0 {
            Status::Stuck
        } else {
            Status::Moving
        };
        // Stepping back after a push is no new arrival, but catching up again is.
        if walker.motion == Motion::Halt || walker.is_announced && self.has_goal_moved(goal) {
            self.walker.is_announced = false;
        }
    }

    fn look(&mut self, goal: Goal) {
        let motion = self.choose(goal);
        let spacing = self.ground.spacing();
        let walker = &mut *self.walker;
        let left = match motion {
            Motion::Toward(aim) | Motion::Enter(_, aim) => distance(self.body.position, aim),
            _ => 2.0 * LOOK_EVERY * spacing,
        };
        let most = if walker.slot.is_some() || walker.claim.is_some() { 1.0 } else { LOOK_EVERY };
        walker.until_look = (0.4 * left).clamp(0.01 * spacing, most * spacing);
        walker.motion = motion;
        self.report.has_looked = true;
    }

    fn choose(&mut self, goal: Goal) -> Motion {
        let position = self.body.position;
        let spacing = self.ground.spacing();
        if let Some(trip) = self.walker.trip
            && let Goal::Point { point, .. } | Goal::Away { threat: point, .. } = goal
            && point != trip.goal
        {
            let gap = distance(position, point);
            if matches!(goal, Goal::Point { .. })
                && gap < LOOK_AHEAD as f32 * spacing
                && self.walker.route.path.links.is_empty()
                && self.ground.is_direct(position, point)
            {
                self.walker.is_blocked = false;
                self.walker.claim = None;
                return Motion::Finish(point);
            }
            let drift = distance(point, trip.goal);
            if drift > JUMP * gap {
                self.walker.drop_trip();
            } else if drift > DRIFT * gap || gap < FAR_SIGHT * spacing {
                self.walker.ask(Need::Refresh);
            }
        }
        if let Some(motion) = self.follow_route(goal) {
            return motion;
        }
        self.walker.trip = None;
        if let Goal::Places(id) = goal
            && let Some(motion) = self.follow_field(&self.guide.places[id.0 as usize])
        {
            return motion;
        }
        self.walker.drop_trip();
        self.walker.ask(Need::Urgent);
        self.improvise(goal)
    }

    /// `None` if it has no route that is of use.
    fn follow_route(&mut self, goal: Goal) -> Option<Motion> {
        let position = self.body.position;
        let spacing = self.ground.spacing();
        let walker = &mut *self.walker;
        let trip = walker.trip.as_mut()?;
        let path = walker.route.path.as_path();
        let heading = trip.follower.follow(path, &self.ground, position);
        let trip = *trip;
        let samples = || trip.follower.samples(path, spacing);

        let is_last_stretch = path.links.last().is_none_or(|last| last.leg < trip.follower.leg());
        let gap = distance(position, trip.end);
        let is_held_up = walker.held_for > HELD_UP || matches!(walker.motion, Motion::Finish(_));
        let mut looks_to_end =
            is_held_up && gap < FAR_SIGHT * spacing || matches!(heading, Heading::End(_));
        let mut needs_own_route = false;
        if let Some(slot) = &mut walker.slot {
            slot.lag = walker.route.remaining(trip.follower.leg(), position);
            if slot.shares_route {
                slot.lag -= slot.back;
                needs_own_route = is_last_stretch && slot.lag < 4.0 * spacing;
                looks_to_end = needs_own_route;
            }
        }
        let motion = match heading {
            _ if is_last_stretch && looks_to_end && self.ground.is_direct(position, trip.end) => {
                Motion::Finish(trip.end)
            }
            _ if needs_own_route => return None,
            Heading::End(aim) if distance(position, aim) < spacing => Motion::Finish(trip.end),
            Heading::Toward(aim) | Heading::End(aim) => {
                let in_formation =
                    walker.slot.and_then(|it| it.aim(&self.ground, position, samples()));
                Motion::Toward(in_formation.unwrap_or(aim))
            }
            Heading::Link(crossing) => Motion::Enter(crossing, path.points[crossing.leg]),
            Heading::Lost => return None,
        };
        self.report.sighting = Sighting::along(&self.ground, &mut walker.claim, samples);
        // It must not stand at the end of an old route while its goal moves on.
        if let Goal::Point { point, .. } | Goal::Away { threat: point, .. } = goal
            && point != trip.goal
            && matches!(motion, Motion::Finish(_))
        {
            walker.ask(Need::Urgent);
        }
        Some(motion)
    }

    /// Follows the flow field to a set of places, if there is one. Near a place or a link the agent
    /// asks for a route, which knows how to end.
    fn follow_field(&mut self, places: &Places) -> Option<Motion> {
        let field = places.field(self.walker.layer)?;
        let flow = field.flow.as_ref()?;
        let Layer::Grid(layer) = self.ground.layer else { return None };
        let position = self.body.position;
        let start = layer.anchor_near(self.ground.walls, position, layer.size.into())?;
        let cells = || {
            let is_sound = |&(cell, link): &(_, Option<_>)| {
                link.is_none() && (field.is_current || flow.agrees_with(&layer.grid, cell))
            };
            flow.trace(start).take_while(is_sound).map(|(cell, _)| layer.point(cell))
        };
        let mut window = [position; LOOK_AHEAD];
        let count = window.iter_mut().zip(cells()).map(|(slot, point)| *slot = point).count();
        if count < 2 {
            return None;
        }
        let no_links: &[Crossing] = &[];
        let path = Path { points: &window[..count], cost: 0.0, links: no_links };
        let (Heading::Toward(aim) | Heading::End(aim)) =
            Follower::default().follow(path, &self.ground, position)
        else {
            return None;
        };
        let last = window[count - 1];
        let within = self.walker.within;
        let is_near = || distance(last, nearest_of(&places.points, last)) < within;
        let is_ending = count < LOOK_AHEAD || within > 4.0 * self.ground.spacing() && is_near();
        self.walker.need = if is_ending { Need::Urgent } else { Need::None };
        self.walker.is_blocked = false;
        let samples = || window[..count].iter().copied().chain(cells().skip(count));
        self.report.sighting = Sighting::along(&self.ground, &mut self.walker.claim, samples);
        Some(Motion::Toward(aim))
    }

    /// A short walk in about the right direction, for while it waits for a route.
    fn improvise(&self, goal: Goal) -> Motion {
        let position = self.body.position;
        let way = match goal {
            Goal::Point { point, .. } => point - position,
            Goal::Places(id) => {
                nearest_of(&self.guide.places[id.0 as usize].points, position) - position
            }
            Goal::Away { threat, .. } => position - threat,
        };
        let most = if let Goal::Away { .. } = goal { f32::MAX } else { way.norm() };
        let step = direction(way).unwrap_or_else(Vector::x) * most.min(1.5 * self.ground.spacing());
        let highest = CAUTION * self.ground.cost_at(position);
        let half = std::f32::consts::FRAC_1_SQRT_2;
        let turns = [[1.0, 0.0], [half, -half], [half, half], [0.0, -1.0], [0.0, 1.0]];
        let backward = [[-half, -half], [-half, half], [-1.0, 0.0]];
        let steps = turns.into_iter().chain(backward).map(|turn| turned(step, turn.into()));
        let mut aims =
            steps.clone().chain(steps.map(|step| step * 0.3)).map(|step| position + step);
        let aim = aims.find(|&aim| self.ground.is_open(position, aim, highest));
        Motion::Toward(aim.unwrap_or(position + step * 0.05))
    }
}
