//! Path following: choosing the order for one agent's body in this step.
//!
//! Most steps only check for arrival and count progress. Every few samples of its route, the agent
//! *looks ahead*: it picks a new aim point, notices narrow passages, and requests a new route if its
//! goal has moved or its route is out of sight.
//!
//! This reads the map and the bodies, and changes only the agent's own [`Walker`], so agents can be
//! guided on any number of threads. Anything that affects others goes into a [`Report`].

use std::f32::consts::FRAC_1_SQRT_2;

use ai_pathing::Path;
use ai_pathing::follow::{self, Follower, LOOK_AHEAD};
use ai_steering::crowd::{self, Crowd};
use ai_steering::vector::{direction, turned};

use crate::agent::{Footing, position_of};
use crate::geometry::{cast, distance, flat, nearest_of, shifted};
use crate::ground::{Ground, Heading, Start};
use crate::map::World;
use crate::passages::PassageAhead;
use crate::places::Places;
use crate::plane::Layer;
use crate::walker::{Motion, Need, Walker};
use crate::{AgentId, Event, PlacesId, Point, Status, Target, Threat, Vector};

/// The longest walk between two look-aheads, in samples of the route.
const LOOK_EVERY: f32 = 3.0;
/// A goal that has moved by this share of its distance gets a new route when budget is spare.
const GOAL_DRIFT: f32 = 0.1;
/// A goal that has moved by this share of its distance gets a new route at once.
const GOAL_JUMP: f32 = 0.5;
/// A follower stops at this multiple of the distance at which it would touch the agent it follows.
const FOLLOWING_GAP: f32 = 1.25;
/// A waypoint counts as passed within this many radii.
const WAYPOINT_REACH: f32 = 1.0;
/// An agent that is held up heads straight for a goal that it can see within this many samples.
const NEAR_GOAL: f32 = 40.0;
/// Leaving a circle of this many radii counts as progress.
const PROGRESS: f32 = 2.0;
/// The time without progress after which an agent is held up, in radii of walking.
const HELD_UP_AFTER: f32 = 6.0;
/// The time without progress after which an agent is stuck, in radii of walking.
const STUCK_AFTER: f32 = 60.0;
/// The time without progress after which an agent stops short of a goal that another has taken.
const SETTLE_AFTER: f32 = 30.0;
/// It does so within this many radii of its stopping distance.
const SETTLE_RANGE: f32 = 10.0;
/// An agent with no route yet keeps off ground that costs this many times as much as its own.
const PROVISIONAL_COST_LIMIT: f32 = 8.0;
/// How often an agent near its goal tries again before it rests short of the goal.
const MAX_RETRIES: u8 = 3;
/// The cosine and sine of the turns that an agent with no route tries, smallest first.
const TURNS: [[f32; 2]; 8] = [
    [1.0, 0.0],
    [FRAC_1_SQRT_2, -FRAC_1_SQRT_2],
    [FRAC_1_SQRT_2, FRAC_1_SQRT_2],
    [0.0, -1.0],
    [0.0, 1.0],
    [-FRAC_1_SQRT_2, -FRAC_1_SQRT_2],
    [-FRAC_1_SQRT_2, FRAC_1_SQRT_2],
    [-1.0, 0.0],
];

/// A [`Target`] resolved for this step.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Goal<const D: usize> {
    Point {
        point: Point<D>,
        /// The least stopping distance.
        gap: f32,
        /// Whether another waypoint follows.
        is_passed: bool,
    },
    Places(PlacesId),
    Away {
        threat: Point<D>,
        distance: f32,
    },
}

impl<const D: usize> Goal<D> {
    /// The stopping distance, given the one that the game asked for.
    #[inline]
    pub fn within(self, ordered: f32) -> f32 {
        if let Self::Point { gap, .. } = self { ordered.max(gap) } else { ordered }
    }

    /// The point on which a route depends, and which may move.
    #[inline]
    fn tracked_point(self) -> Option<Point<D>> {
        match self {
            Self::Point { point, .. } | Self::Away { threat: point, .. } => Some(point),
            Self::Places(_) => None,
        }
    }
}

/// What the rest of the step must do for a guided agent.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Report<const D: usize> {
    /// Whether the body must be given its order again.
    pub has_new_order: bool,
    /// Whether the body should forget that it gave up.
    pub retries: bool,
    pub event: Option<Event<D>>,
    pub passage: Option<PassageAhead<D>>,
}

impl<const D: usize> Report<D> {
    /// Whether the rest of the step has anything to do for the agent. Most agents in most steps need
    /// nothing, and are not read again.
    #[inline]
    pub fn needs_attention(&self, walker: &Walker<D>, crowd: &Crowd) -> bool {
        self.has_new_order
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

/// Everything that guiding and planning read. `Navigation::split` makes one.
#[derive(Clone, Copy)]
pub(crate) struct Guide<'a, const D: usize> {
    pub map: &'a World,
    pub crowd: &'a Crowd,
    pub footings: &'a [Footing],
    pub places: &'a [Places<D>],
}

/// An agent's body, and the map as it sees it.
pub(crate) struct Situation<'a, const D: usize> {
    pub body: &'a crowd::Agent,
    pub position: Point<D>,
    pub ground: Ground<'a, D>,
}

impl<'a, const D: usize> Guide<'a, D> {
    #[inline(always)]
    pub fn situation(&self, walker: &Walker<D>) -> Option<Situation<'a, D>> {
        let slot = walker.id.slot();
        let body = self.crowd.get(walker.id.0)?;
        Some(Situation {
            body,
            position: position_of(body, self.footings, slot),
            ground: self.map.ground(walker.layer, body.radius, self.footings.get(slot)),
        })
    }

    /// `None` if the agent is idle, or the agent that its target refers to is gone.
    #[inline(always)]
    pub fn goal(&self, walker: &Walker<D>, radius: f32) -> Option<Goal<D>> {
        let locate = |other: AgentId| {
            let body = self.crowd.get(other.0)?;
            Some((position_of(body, self.footings, other.slot()), body.radius))
        };
        let waypoint = |points: &[Point<D>], loops: bool| {
            let index = walker.waypoint as usize;
            let is_passed = index + 1 < points.len() || loops && points.len() > 1;
            let gap = if is_passed { WAYPOINT_REACH * radius } else { 0.0 };
            Some(Goal::Point { point: *points.get(index)?, gap, is_passed })
        };
        match walker.target.as_ref()? {
            &Target::Point(point) => Some(Goal::Point { point, gap: 0.0, is_passed: false }),
            &Target::Agent(other) => {
                let (point, other_radius) = locate(other)?;
                let gap = FOLLOWING_GAP * (radius + other_radius);
                Some(Goal::Point { point, gap, is_passed: false })
            }
            &Target::Nearest(places) => Some(Goal::Places(places)),
            Target::Waypoints(points) => waypoint(points, false),
            Target::Patrol(points) => waypoint(points, true),
            &Target::AwayFrom { threat, distance } => {
                let threat = match threat {
                    Threat::Point(point) => point,
                    Threat::Agent(other) => locate(other)?.0,
                };
                Some(Goal::Away { threat, distance })
            }
        }
    }

    /// Updates `walker` for a step of `dt` seconds, and fills a `report` that starts empty.
    #[inline]
    pub fn guide(&self, walker: &mut Walker<D>, dt: f32, report: &mut Report<D>) {
        if walker.target.is_none() || walker.is_crossing() {
            return;
        }
        let Some(Situation { body, position, ground }) = self.situation(walker) else { return };
        let Some(goal) = self.goal(walker, body.radius) else {
            walker.make_idle();
            report.event = Some(Event::TargetGone(walker.id));
            report.has_new_order = true;
            return;
        };
        Update { guide: self, walker, body, position, ground, report }.run(goal, dt);
    }
}

/// One agent being guided.
struct Update<'a, const D: usize> {
    guide: &'a Guide<'a, D>,
    walker: &'a mut Walker<D>,
    body: &'a crowd::Agent,
    position: Point<D>,
    ground: Ground<'a, D>,
    report: &'a mut Report<D>,
}

impl<const D: usize> Update<'_, D> {
    #[inline]
    fn run(&mut self, goal: Goal<D>, dt: f32) {
        if self.is_in_range(goal) {
            return self.arrive(goal, Motion::Halt);
        }
        let body_status = self.guide.crowd.status(self.walker.id.0);
        let has_come_to_rest = matches!(self.walker.motion, Motion::Finish(_))
            && body_status == Some(crowd::Status::Arrived)
            && self.walker.until_look > 0.0
            && !self.has_goal_moved(goal);
        if has_come_to_rest {
            return self.rest(goal);
        }

        // While it is held up, it checks now and then whether to stop elsewhere than it planned.
        let hold_ups = |walker: &Walker<D>| (walker.held_for * HELD_UP_AFTER.recip()) as u32;
        let before = hold_ups(self.walker);
        self.track_progress(goal, dt);
        if hold_ups(self.walker) > before {
            if self.is_short_of_building() {
                self.walker.request_route(Need::Refresh);
            } else if self.walker.held_for >= SETTLE_AFTER && self.is_goal_taken(goal) {
                return self.settle(goal);
            }
        }

        // A new aim point would wake a body that has given up, so that waits for the next retry.
        if body_status == Some(crowd::Status::GaveUp) && self.walker.until_look > 0.0 {
            return;
        }
        self.walker.until_look -= self.body.speed.max(0.25 * self.body.max_speed) * dt;
        let is_chasing =
            matches!(self.walker.motion, Motion::Finish(_)) && self.has_goal_moved(goal);
        if self.walker.until_look <= 0.0 || is_chasing {
            self.look_ahead(goal);
        }
    }

    /// Handles a body that is at rest at the end of its trip.
    #[inline]
    fn rest(&mut self, goal: Goal<D>) {
        if self.walker.is_blocked {
            self.walker.status = Status::Blocked;
        } else if self.is_short_of_building() && self.walker.retries < MAX_RETRIES {
            self.walker.retries += 1;
            self.walker.request_route(Need::Urgent);
        } else {
            self.arrive(goal, self.walker.motion);
        }
    }

    /// Whether the agent is near the end of its trip, and another agent means to stay there.
    #[cold]
    fn is_goal_taken(&self, goal: Goal<D>) -> bool {
        let Motion::Finish(end) = self.walker.motion else { return false };
        let within = goal.within(self.walker.within);
        let radius = self.body.radius;
        let crowd = self.guide.crowd;
        // A chaser's goal is always taken, by the agent that it chases.
        if matches!(self.walker.target, Some(Target::Agent(_) | Target::AwayFrom { .. }))
            || distance(self.position, end) > within + SETTLE_RANGE * radius
        {
            return false;
        }
        let avoids = crowd.settings(self.walker.id.0).map_or(0, |settings| settings.avoids);
        crowd.iter().any(|(id, other)| {
            let position = position_of(other, self.guide.footings, id.slot());
            distance(position, end) < within + FOLLOWING_GAP * (radius + other.radius)
                && distance(other.position, other.goal) < PROGRESS * other.radius
                && id != self.walker.id.0
                && crowd.settings(id).is_some_and(|settings| settings.layers & avoids != 0)
        })
    }

    /// Ends the trip where the agent stands. It arrives once its body has come to rest.
    fn settle(&mut self, goal: Goal<D>) {
        let walker = &mut *self.walker;
        if let Some(trip) = &mut walker.trip {
            trip.goal = goal.tracked_point().unwrap_or(trip.goal);
            trip.end = self.position;
        }
        walker.motion = Motion::Finish(self.position);
        walker.until_look = self.ground.spacing();
        walker.held_for = 0.0;
        self.report.has_new_order = true;
    }

    /// Whether the agent has yet to get within range of a target that is inside an obstacle. Another
    /// side of that obstacle may be vacant.
    fn is_short_of_building(&self) -> bool {
        self.walker.within > 0.0
            && !self.walker.is_announced
            && self.walker.trip.is_some_and(|trip| self.ground.is_solid(trip.goal))
    }

    /// Whether the goal has moved since the body was told to finish.
    #[inline]
    fn has_goal_moved(&self, goal: Goal<D>) -> bool {
        let Some(point) = goal.tracked_point() else { return false };
        let is_planned = self.walker.trip.is_some_and(|trip| trip.goal == point);
        !is_planned && self.walker.motion != Motion::Finish(point)
    }

    #[inline]
    fn is_in_range(&self, goal: Goal<D>) -> bool {
        // Hysteresis: an agent that has stopped stays stopped if it is only nudged.
        let has_stopped = self.walker.motion == Motion::Halt && self.walker.is_announced;
        let slack = if has_stopped { 0.5 * self.body.radius } else { 0.0 };
        let within = goal.within(self.walker.within);
        let point = match (goal, &self.walker.trip) {
            (Goal::Away { threat, distance: safe }, _) => {
                return distance(self.position, threat) >= safe + (0.5 * self.body.radius - slack);
            }
            (Goal::Point { point, .. }, _) => point,
            (Goal::Places(_), Some(trip)) => trip.goal,
            (Goal::Places(_), None) => return false,
        };
        within > 0.0 && self.ground.is_in_range(self.position, point, within + slack)
    }

    fn arrive(&mut self, goal: Goal<D>, motion: Motion<D>) {
        let walker = &mut *self.walker;
        if let Goal::Point { is_passed: true, .. } = goal
            && let Some(Target::Waypoints(all) | Target::Patrol(all)) = &walker.target
        {
            self.report.event = Some(Event::Waypoint(walker.id, walker.waypoint as usize));
            walker.waypoint = (walker.waypoint + 1) % all.len() as u32;
            walker.slot = None;
            walker.status = Status::Moving;
            walker.reset_progress();
            if let Some(next) = self.guide.goal(walker, self.body.radius) {
                self.look_ahead(next);
            }
            return;
        }
        if !walker.is_announced {
            walker.is_announced = true;
            self.report.event = Some(Event::Arrived(walker.id));
        }
        self.report.has_new_order |= walker.motion != motion;
        walker.motion = motion;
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

    /// Detects that an agent under way is stuck, and updates its status.
    #[inline]
    fn track_progress(&mut self, goal: Goal<D>, dt: f32) {
        let walker = &mut *self.walker;
        let range = PROGRESS * self.body.radius;
        let has_moved = (self.position - walker.mark).norm_squared() > range * range;
        if has_moved || walker.is_waiting() {
            walker.mark = self.position;
            walker.held_for = 0.0;
            walker.retries = 0;
        }
        walker.held_for += dt * self.body.speed / self.body.radius;
        if walker.held_for > STUCK_AFTER {
            walker.held_for = 0.0;
            if walker.retries == 0 {
                self.report.event = Some(Event::Stuck(walker.id));
            }
            let end = walker.trip.map_or(self.position, |trip| trip.end);
            let is_far = distance(self.position, end) > NEAR_GOAL * self.ground.spacing();
            walker.retries = walker.retries.saturating_add(1);
            if is_far || walker.retries <= MAX_RETRIES {
                self.report.retries = true;
                walker.until_look = 0.0;
                walker.request_route(Need::Refresh);
            }
        }
        walker.status = if walker.is_blocked {
            Status::Blocked
        } else if walker.retries > 0 {
            Status::Stuck
        } else {
            Status::Moving
        };
        // Stepping back after a push is not a new arrival, but catching up again is.
        if walker.motion == Motion::Halt || walker.is_announced && self.has_goal_moved(goal) {
            self.walker.is_announced = false;
        }
    }

    /// Chooses a new order, and the distance until the next look-ahead.
    fn look_ahead(&mut self, goal: Goal<D>) {
        let motion = self.choose_motion(goal);
        let spacing = self.ground.spacing();
        let walker = &mut *self.walker;
        let to_aim = match motion {
            Motion::Toward(aim) | Motion::Enter(_, aim) => distance(self.position, aim),
            _ => 2.0 * LOOK_EVERY * spacing,
        };
        let needs_care = walker.slot.is_some() || walker.claim.is_some();
        let most = if needs_care { 1.0 } else { LOOK_EVERY };
        // Looking again well before the aim point keeps the body from slowing down for it.
        walker.until_look = (0.4 * to_aim).clamp(0.01 * spacing, most * spacing);
        walker.motion = motion;
        self.report.has_new_order = true;
    }

    fn choose_motion(&mut self, goal: Goal<D>) -> Motion<D> {
        if let Some(motion) = self.react_to_moved_goal(goal) {
            return motion;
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
        self.walker.request_route(Need::Urgent);
        self.provisional_motion(goal)
    }

    /// If the goal has moved since the route was found: heads straight for it if it is near and in
    /// sight, and otherwise replans with an urgency that depends on how far it has moved.
    fn react_to_moved_goal(&mut self, goal: Goal<D>) -> Option<Motion<D>> {
        let planned = self.walker.trip?.goal;
        let point = goal.tracked_point().filter(|&point| point != planned)?;
        let spacing = self.ground.spacing();
        let gap = distance(self.position, point);
        if matches!(goal, Goal::Point { .. })
            && gap < LOOK_AHEAD as f32 * spacing
            && self.walker.route.path.links.is_empty()
            && self.ground.is_direct(self.position, point)
        {
            self.walker.is_blocked = false;
            self.walker.claim = None;
            return Some(Motion::Finish(point));
        }
        let drift = distance(point, planned);
        if drift > GOAL_JUMP * gap {
            self.walker.drop_trip();
        } else if drift > GOAL_DRIFT * gap || gap < NEAR_GOAL * spacing {
            self.walker.request_route(Need::Refresh);
        }
        None
    }

    /// `None` if the agent has no usable route.
    fn follow_route(&mut self, goal: Goal<D>) -> Option<Motion<D>> {
        let position = self.position;
        let ground = &self.ground;
        let spacing = ground.spacing();
        let walker = &mut *self.walker;
        let trip = walker.trip.as_mut()?;
        let path = &walker.route.path;
        let heading = ground.follow(&mut trip.follower, path, position);
        let trip = *trip;
        let samples = |start| ground.samples(trip.follower, path, position, start);

        let is_past_links = path.links.last().is_none_or(|last| last.leg < trip.follower.leg());
        let is_near = distance(position, trip.end) < NEAR_GOAL * spacing;
        let is_held_up =
            walker.held_for > HELD_UP_AFTER || matches!(walker.motion, Motion::Finish(_));
        let mut may_finish = is_held_up && is_near || matches!(heading, Heading::End(_));
        let mut leaves_formation = false;
        if let Some(slot) = &mut walker.slot {
            slot.lag = walker.route.remaining(trip.follower.leg(), position);
            if slot.shares_route {
                slot.lag -= slot.back;
                leaves_formation = is_past_links && slot.lag < 4.0 * spacing;
                may_finish = leaves_formation;
            }
        }
        let motion = match heading {
            _ if is_past_links && may_finish && ground.is_direct(position, trip.end) => {
                Motion::Finish(trip.end)
            }
            // Its final place is out of sight, so it needs a route of its own.
            _ if leaves_formation => return None,
            Heading::End(aim) if distance(position, aim) < spacing => Motion::Finish(trip.end),
            Heading::Toward(aim) | Heading::End(aim) => {
                let slot = walker.slot.filter(|slot| slot.shares_route);
                let place = slot.and_then(|it| it.aim(ground, position, samples(Start::Route)));
                Motion::Toward(place.unwrap_or(aim))
            }
            Heading::Link(crossing) => Motion::Enter(crossing, path.points[crossing.leg]),
            Heading::Lost => return None,
        };
        self.report.passage =
            PassageAhead::find(ground, &mut walker.claim, || samples(Start::Agent));
        // It must not stand at the end of an old route while its goal moves on.
        let has_goal_moved = goal.tracked_point().is_some_and(|point| point != trip.goal);
        if has_goal_moved && matches!(motion, Motion::Finish(_)) {
            walker.request_route(Need::Urgent);
        }
        Some(motion)
    }

    /// Follows the flow field to a set of places, if there is one. Near a place or a link the agent
    /// requests a route, since only a route says where to stop or to cross.
    fn follow_field(&mut self, places: &Places<D>) -> Option<Motion<D>> {
        let field = places.field(self.walker.layer)?;
        let flow = field.flow.as_ref()?;
        let ground = self.ground.plane()?;
        let Layer::Grid(layer) = ground.layer else { return None };
        let position = self.body.position;
        let start = layer.anchor_near(&ground.map.walls, position, layer.size.into())?;
        let cells = || {
            let is_usable = |&(cell, link): &(_, Option<_>)| {
                link.is_none() && (field.is_current || flow.agrees_with(&layer.grid, cell))
            };
            flow.trace(start).take_while(is_usable).map(|(cell, _)| layer.point(cell))
        };

        // The next few cells of the field are followed as a short path.
        let mut window = [position; LOOK_AHEAD];
        let mut count = 0;
        for point in cells().take(LOOK_AHEAD) {
            window[count] = point;
            count += 1;
        }
        if count < 2 {
            return None;
        }
        let path = Path { points: &window[..count], cost: 0.0, links: &[] };
        let (follow::Heading::Toward(aim) | follow::Heading::End(aim)) =
            Follower::default().follow(path, ground, position)
        else {
            return None;
        };

        let last = cast(window[count - 1]);
        let within = self.walker.within;
        let is_near = || distance(last, nearest_of(&places.points, last)) < within;
        let is_ending = count < LOOK_AHEAD || within > 4.0 * self.ground.spacing() && is_near();
        self.walker.need = if is_ending { Need::Urgent } else { Need::None };
        self.walker.is_blocked = false;
        let samples = || window[..count].iter().copied().chain(cells().skip(count)).map(cast);
        self.report.passage = PassageAhead::find(&self.ground, &mut self.walker.claim, samples);
        Some(Motion::Toward(cast(aim)))
    }

    /// A short walk in about the right direction, for while the agent waits for a route.
    fn provisional_motion(&self, goal: Goal<D>) -> Motion<D> {
        let position = self.position;
        let offset = match goal {
            Goal::Point { point, .. } => flat(point) - flat(position),
            Goal::Places(id) => {
                let nearest = nearest_of(&self.guide.places[id.0 as usize].points, position);
                flat(nearest) - flat(position)
            }
            Goal::Away { threat, .. } => flat(position) - flat(threat),
        };
        let longest = if let Goal::Away { .. } = goal { f32::MAX } else { offset.norm() };
        let length = longest.min(1.5 * self.ground.spacing());
        let step = direction(offset).unwrap_or_else(Vector::x) * length;
        let highest = PROVISIONAL_COST_LIMIT * self.ground.cost_at(position);
        for share in [1.0, 0.3] {
            for turn in TURNS {
                let aim = shifted(position, turned(step, turn.into()) * share);
                if self.ground.is_open(position, aim, highest) {
                    return Motion::Toward(aim);
                }
            }
        }
        Motion::Toward(shifted(position, step * 0.05))
    }
}
