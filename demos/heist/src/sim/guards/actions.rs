//! The leaves of `tree.ron` and the actions of `actions.ron`.

use std::mem::{replace, take};

use ai_fsm::Status::{Failure, Running, Success};
use ai_fsm::{HasBlackboard, Never, Status, planning, tree};
use ai_navigation::Status as Travel;
use ai_tactics::query::{Context, Search};
use rand::{Rng, SeedableRng};

use super::{Beliefs, Guard, Mood, Squad};
use crate::sim::building::{Equipment, Station};
use crate::sim::{DT, DoorState, GUARD_RUN as RUN, Point, Rules, World, turned};

const AIM_SECONDS: f32 = 0.9;

ai_fsm::names! {
    /// Where a guard can be sent.
    pub enum Place { Post, Random, Cover, Flank }
}

ai_fsm::leaves! {
    /// What a guard can do.
    pub enum Act {
        GoTo { place: Place, speed: f32, within: f32 }, FollowLead { speed: f32 },
        Search { speed: f32 }, LookAround, Watch, NextPost, DismissLeads { older_than: f32 },
        Plan, Use { equipment: Equipment }, OpenDoor { seconds: f32 }, Chase, Shoot,
    }
}

/// What a position query may know: the guard, a remembered target, and the level.
pub fn query_context(
    world: &World,
    from: Point,
    target: Point,
) -> Context<'_, 3, impl FnMut(Point, Point) -> bool, impl FnMut(Point, Point) -> Option<f32>> {
    let (mesh, mut search) = (world.navigation.mesh(), ai_navmesh::Search::new());
    let context = Context::new(from).target(target).eye_height(1.5).places(&world.level.places);
    let context = context.line_of_sight(|eye, point| world.level.can_see(eye, point));
    context.path_cost(move |from, to| search.distance(mesh, from, to, &Default::default()))
}

impl Squad {
    /// Ticks every guard's behaviour tree.
    pub(crate) fn think(&mut self, world: &mut World, rules: &Rules) {
        let mut guards = take(&mut self.guards);
        let mut rng = rand_pcg::Pcg32::from_rng(&mut self.rng);
        for guard in &mut guards {
            let mut agent = replace(&mut guard.tree, rules.tree.start());
            let mut turn = Turn { guard, squad: self, world, rules };
            rules.tree.tick(&mut agent, DT, &mut turn, &mut rng);
            guard.tree = agent;
        }
        self.guards = guards;
    }
}

/// One guard's turn: the handler of both the tree and the planner.
struct Turn<'a> {
    guard: &'a mut Guard,
    squad: &'a mut Squad,
    world: &'a mut World,
    rules: &'a Rules,
}

impl Turn<'_> {
    /// Where an action takes place, if that is fixed when it starts.
    fn destination(&mut self, act: Act) -> Option<Point> {
        let body = self.guard.body;
        let query = match act {
            Act::GoTo { place: Place::Post, .. } => return self.guard.patrol.first().copied(),
            Act::GoTo { place: Place::Random, .. } => &self.rules.random,
            Act::GoTo { place: Place::Cover, .. } => &self.rules.cover,
            Act::GoTo { place: Place::Flank, .. } => &self.rules.flank,
            Act::Use { equipment } => return self.nearest(equipment),
            Act::OpenDoor { .. } => return Some(self.world.doorstep(self.guard.door?, &body)),
            _ => return None,
        };
        let target = self.squad.memory(self.guard)?.position;
        let context = query_context(self.world, body.position, target);
        let context = context.seed(self.squad.rng.next_u64());
        let mut context = context.claims(&mut self.squad.claims, self.guard.observer);
        Search::new().run(query, &mut context).found().map(|spot| spot.position)
    }

    /// One tick of an action. `None` is a failure.
    fn run(&mut self, act: Act) -> Option<Status> {
        let Guard { body, observer, destination, .. } = *self.guard;
        let memory = self.squad.memory(self.guard);
        let lead = self.squad.perception.lead(observer).map(|it| it.position);
        self.guard.action_time += DT;
        let time = self.guard.action_time;
        match act {
            Act::GoTo { speed, within, .. } => {
                let status = self.walk(destination?, speed, within)?;
                self.guard.beliefs.in_position = status == Success;
                return Some(status);
            }
            Act::FollowLead { speed } => return self.walk(lead?, speed, 1.0),
            // Choosing a place on one tick in six is often enough.
            Act::Search { .. } if (time / DT).round() % 6.0 != 1.0 => {}
            Act::Search { speed } => {
                let Squad { occupancy, perception, claims, .. } = self.squad;
                let level = &self.world.level;
                let sight = |eye, place| level.can_see_low(eye, place);
                let next = occupancy.search(&level.places, perception, observer, claims, sight)?;
                if self.walk(next, speed, 0.0)? == Success {
                    // The large guard is as near as it fits, and feels round the corner.
                    self.squad.occupancy.clear_where(&self.world.level.places, next, 0.0, |_| true);
                }
            }
            Act::LookAround => {
                self.guard.gaze = Some(turned(body.facing, 2.4 * libm::cosf(1.8 * time) * DT))
            }
            Act::Watch => {
                self.guard.gaze = Some(lead.or(memory.map(|it| it.position))? - body.position)
            }
            Act::NextPost => self.guard.patrol.rotate_left(1),
            Act::DismissLeads { older_than: age } => {
                self.squad.perception.dismiss_leads(observer, age)
            }
            Act::Plan => {
                let (mut agent, workspace) = (take(&mut self.guard.plan), &mut Default::default());
                let progress = self.rules.planner.tick(&mut agent, DT, self, workspace, &mut 500);
                self.guard.plan = agent;
                return (progress != planning::Progress::NoPlan).then_some(Running);
            }
            Act::Use { equipment } => return self.fetch(equipment, destination?),
            Act::OpenDoor { seconds } => match self.walk(destination?, RUN, 0.8)? {
                Running if body.is_moving() => self.guard.action_time = 0.0,
                _ if time >= seconds => self.world.set_door(self.guard.door?, DoorState::Open),
                _ => {}
            },
            Act::Chase => match self.walk(memory?.position, RUN, 0.0) {
                Some(Running) => {}
                _ => self.guard.beliefs.mood = Mood::Searching,
            },
            Act::Shoot => {
                let target = memory.filter(|it| it.age < 0.7)?;
                self.guard.gaze = Some(target.position - body.position);
                if time < AIM_SECONDS {
                    self.guard.aim = Some(target.position);
                } else if self.guard.aim.take().is_some() {
                    self.world.shoot(body.position, target.position + target.velocity * 0.2);
                }
                return Some(if time > 2.0 * AIM_SECONDS { Success } else { Running });
            }
        }
        let is_instant = matches!(act, Act::NextPost | Act::DismissLeads { .. });
        Some(if is_instant { Success } else { Running })
    }

    /// Fails once the guard has come as near as it can to a place that it cannot reach.
    fn walk(&mut self, to: Point, speed: f32, within: f32) -> Option<Status> {
        let body = self.guard.body;
        self.world.navigation.set_speed(body.agent, speed).ok()?;
        self.world.navigation.set_target_within(body.agent, to, within).ok()?;
        let has_stopped = !body.is_moving() && self.guard.action_time > 0.5;
        match self.world.navigation.status(body.agent)? {
            Travel::Arrived => Some(Success),
            Travel::Blocked | Travel::Stuck if has_stopped => {
                self.guard.door = self.guard.door.or(self.world.reported_door_near(body.position));
                None
            }
            _ => Some(Running),
        }
    }

    /// The nearest station with this equipment, as far as the guards know.
    fn nearest(&self, equipment: Equipment) -> Option<Point> {
        let distance = |it: &Station| self.guard.body.rough_distance(it.position);
        let stations = self.world.level.building.stations.iter().zip(&self.squad.emptied);
        let stocked = stations.filter(|&(it, &is_empty)| it.equipment == equipment && !is_empty);
        stocked.min_by(|a, b| distance(a.0).total_cmp(&distance(b.0))).map(|it| it.0.position)
    }

    fn fetch(&mut self, equipment: Equipment, at: Point) -> Option<Status> {
        if self.walk(at, RUN, 0.7)? == Running {
            return Some(Running);
        }
        let Self { guard, squad, world, .. } = self;
        let station = world.level.building.stations.iter().position(|it| it.position == at)?;
        let was_there = world.use_station(station);
        squad.emptied[station] = !world.stocked[station];
        let thief = squad.memory(guard).map(|it| it.position);
        match equipment {
            // Without the expected effect, the planner plans again.
            _ if !was_there => {}
            Equipment::Weapon => guard.beliefs.armed = true,
            Equipment::Key => guard.beliefs.has_key = true,
            Equipment::Alarm => squad.perception.tell_all(squad.thief, thief?).ok()?,
        }
        Some(Success)
    }
}

impl HasBlackboard<Beliefs> for Turn<'_> {
    fn blackboard(&mut self) -> &mut Beliefs {
        &mut self.guard.beliefs
    }
}

impl tree::Handler<Act> for Turn<'_> {
    fn check(&mut self, guard: Never) -> bool {
        match guard {}
    }

    fn start(&mut self, act: Act) {
        self.guard.plan = planning::Agent::new();
        planning::Handler::start(self, act);
    }

    fn act(&mut self, act: Act, _: f32) -> Status {
        self.run(act).unwrap_or(Failure)
    }
}

impl planning::Handler<Act> for Turn<'_> {
    fn check(&mut self, guard: Never) -> bool {
        match guard {}
    }

    fn start(&mut self, act: Act) {
        _ = self.world.navigation.stop(self.guard.body.agent);
        self.squad.claims.release(self.guard.observer);
        self.guard.destination = self.destination(act);
        self.guard.action_time = 0.0;
        self.guard.gaze = None;
        self.guard.aim = None;
    }

    fn act(&mut self, act: Act, _: f32) -> Status {
        self.run(act).unwrap_or(Failure)
    }

    fn cost(&mut self, act: Act, declared: f32) -> f32 {
        let place = match act {
            Act::Use { equipment } => self.nearest(equipment),
            Act::Chase => self.squad.memory(self.guard).map(|it| it.position),
            _ => return declared,
        };
        place.map_or(f32::INFINITY, |it| declared + self.guard.body.rough_distance(it) / RUN)
    }
}
