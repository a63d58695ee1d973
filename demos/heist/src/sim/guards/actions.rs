//! The leaves of `tree.ron` and the actions of `actions.ron`.

use std::mem::take;

use ai_fsm::planning::{self, Progress};
use ai_fsm::{HasBlackboard, Never, Status, tree};
use ai_navigation::Status as Travel;
use ai_tactics::query::{Context, Search};
use rand::{Rng, SeedableRng};

use super::{Beliefs, Guard, Mood, Squad};
use crate::sim::building::Equipment;
use crate::sim::{DT, DoorState, GUARD_RUN as RUN, Point, Rules, SearchMethod, World, turned};

const AIM_SECONDS: f32 = 0.9;

ai_fsm::names! {
    /// Where a guard can be sent.
    pub enum Place { Post, Lead, Search, Cover, Flank }
}

ai_fsm::leaves! {
    /// What a guard can do.
    pub enum Act {
        GoTo { place: Place, speed: f32 }, LookAround, Watch, NextPost, DismissLeads { older_than: f32 },
        Plan, Use { equipment: Equipment }, OpenDoor { seconds: f32 }, Chase, Shoot,
    }
}

/// What a position query may know: the guard, a remembered target, and the level.
pub fn query_context(
    world: &World,
    from: Point,
    target: Point,
) -> Context<'_, 3, impl FnMut(Point, Point) -> bool, impl FnMut(Point, Point) -> Option<f32>> {
    let mut search = ai_navmesh::Search::new();
    let context = Context::new(from).target(target).eye_height(1.5).places(&world.level.places);
    context.line_of_sight(|eye, point| world.level.can_see(eye, point)).path_cost(
        move |from, to| search.distance(world.navigation.mesh(), from, to, &Default::default()),
    )
}

impl Squad {
    /// Ticks every guard's behaviour tree.
    pub(crate) fn think(&mut self, world: &mut World, rules: &Rules, method: SearchMethod) {
        let mut guards = take(&mut self.guards);
        let mut rng = rand_pcg::Pcg32::from_rng(&mut self.rng);
        for guard in &mut guards {
            let mut agent = std::mem::replace(&mut guard.tree, rules.tree.start());
            rules.tree.tick(
                &mut agent,
                DT,
                &mut Turn { guard, squad: self, world, rules, method },
                &mut rng,
            );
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
    method: SearchMethod,
}

impl Turn<'_> {
    fn begin(&mut self, act: Act) {
        _ = self.world.navigation.stop(self.guard.body.agent);
        self.squad.claims.release(self.guard.observer);
        self.guard.action_time = 0.0;
        self.guard.gaze = None;
        self.guard.aim = None;
        self.guard.station = if let Act::Use { equipment } = act {
            self.station(equipment).map(|it| it.0)
        } else {
            None
        };
        self.guard.destination = match act {
            Act::GoTo { place, .. } => self.choose(place),
            Act::OpenDoor { .. } => {
                self.guard.door.map(|door| self.world.doorstep(door, &self.guard.body))
            }
            _ => None,
        };
    }

    fn choose(&mut self, place: Place) -> Option<Point> {
        let Self { guard, squad, world, rules, .. } = self;
        let here = guard.body.position;
        let query = match place {
            Place::Post => return guard.patrol.first().copied(),
            Place::Lead => return None,
            Place::Search if self.method == SearchMethod::Occupancy => {
                let best = squad.occupancy.claim_best(
                    &world.level.places,
                    here,
                    &mut squad.claims,
                    guard.observer,
                );
                return best.map(|peak| peak.position);
            }
            Place::Search => &rules.random,
            Place::Cover => &rules.cover,
            Place::Flank => &rules.flank,
        };
        let context =
            query_context(world, here, squad.memory(guard)?.position).seed(squad.rng.next_u64());
        let outcome =
            Search::new().run(query, &mut context.claims(&mut squad.claims, guard.observer));
        outcome.found().map(|spot| spot.position)
    }

    fn run(&mut self, act: Act) -> Option<Status> {
        let memory = self.squad.memory(self.guard);
        let lead = self.squad.perception.lead(self.guard.observer);
        let here = self.guard.body.position;
        self.guard.action_time += DT;
        match act {
            Act::GoTo { place: Place::Lead, speed } => {
                return self.walk(lead?.position, speed, 1.0);
            }
            Act::GoTo { place, speed } => {
                let status = self.walk(
                    self.guard.destination?,
                    speed,
                    if place == Place::Search { 1.8 } else { 0.5 },
                )?;
                self.guard.beliefs.in_position = status == Status::Success;
                return Some(status);
            }
            Act::LookAround => {
                let sweep = libm::cosf(1.8 * self.guard.action_time);
                self.guard.gaze = Some(turned(self.guard.body.facing, 2.4 * sweep * DT));
            }
            Act::Watch => {
                self.guard.gaze =
                    Some(lead.map(|it| it.position).or(memory.map(|it| it.position))? - here)
            }
            Act::NextPost => self.guard.patrol.rotate_left(1),
            Act::DismissLeads { older_than } => {
                self.squad.perception.dismiss_leads(self.guard.observer, older_than)
            }
            Act::Plan => return self.plan(),
            Act::Use { equipment } => return self.fetch(equipment),
            Act::OpenDoor { seconds } => {
                if self.walk(self.guard.destination?, RUN, 0.8)? == Status::Running
                    && self.guard.body.is_moving()
                {
                    self.guard.action_time = 0.0;
                } else if self.guard.action_time >= seconds {
                    self.world.set_door(self.guard.door?, DoorState::Open);
                }
            }
            Act::Chase => {
                if self.walk(memory?.position, RUN, 0.0) != Some(Status::Running) {
                    self.guard.beliefs.mood = Mood::Searching;
                }
            }
            Act::Shoot => {
                let target = memory.filter(|it| it.age < 0.7)?;
                let is_aiming = self.guard.action_time < AIM_SECONDS;
                self.guard.gaze = Some(target.position - here);
                if std::mem::replace(&mut self.guard.aim, is_aiming.then_some(target.position))
                    .is_some()
                    && !is_aiming
                {
                    self.world.shoot(here, target.position + target.velocity * 0.2);
                }
                return (self.guard.action_time > 2.0 * AIM_SECONDS)
                    .then_some(Status::Success)
                    .or(Some(Status::Running));
            }
        }
        Some(if matches!(act, Act::NextPost | Act::DismissLeads { .. }) {
            Status::Success
        } else {
            Status::Running
        })
    }

    /// Fails once the guard has come as near as it can to a place that it cannot reach.
    fn walk(&mut self, to: Point, speed: f32, within: f32) -> Option<Status> {
        let body = self.guard.body;
        self.world.navigation.set_speed(body.agent, speed).ok()?;
        self.world.navigation.set_target_within(body.agent, to, within).ok()?;
        match self.world.navigation.status(body.agent)? {
            Travel::Arrived => Some(Status::Success),
            Travel::Blocked | Travel::Stuck
                if !body.is_moving() && self.guard.action_time > 0.5 =>
            {
                self.guard.door = self.guard.door.or(self.world.reported_door_near(body.position));
                None
            }
            _ => Some(Status::Running),
        }
    }

    fn plan(&mut self) -> Option<Status> {
        let mut agent = take(&mut self.guard.plan);
        let mut workspace = take(&mut self.squad.workspace);
        let progress = self.rules.planner.tick(&mut agent, DT, self, &mut workspace, &mut 500);
        self.guard.plan = agent;
        self.squad.workspace = workspace;
        (progress != Progress::NoPlan).then_some(Status::Running)
    }

    /// The nearest station with this equipment, as far as the guards know, and its distance.
    fn station(&self, equipment: Equipment) -> Option<(usize, f32)> {
        let stations = self.world.level.building.stations.iter().enumerate();
        let stocked =
            stations.filter(|(index, it)| it.equipment == equipment && !self.squad.emptied[*index]);
        stocked
            .map(|(index, it)| (index, self.guard.body.rough_distance(it.position)))
            .min_by(|a, b| a.1.total_cmp(&b.1))
    }

    fn fetch(&mut self, equipment: Equipment) -> Option<Status> {
        let station = self.guard.station?;
        if self.walk(self.world.level.building.stations[station].position, RUN, 0.7)?
            == Status::Running
        {
            return Some(Status::Running);
        }
        let was_there = self.world.use_station(station);
        self.squad.emptied[station] = !self.world.stocked[station];
        match equipment {
            // Without the expected effect, the planner plans again.
            _ if !was_there => {}
            Equipment::Weapon => self.guard.beliefs.armed = true,
            Equipment::Key => self.guard.beliefs.has_key = true,
            Equipment::Alarm => self
                .squad
                .perception
                .tell_all(self.squad.thief, self.squad.memory(self.guard)?.position)
                .ok()?,
        }
        Some(Status::Success)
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
        self.begin(act);
    }

    fn act(&mut self, act: Act, _: f32) -> Status {
        self.run(act).unwrap_or(Status::Failure)
    }
}

impl planning::Handler<Act> for Turn<'_> {
    fn check(&mut self, guard: Never) -> bool {
        match guard {}
    }

    fn start(&mut self, act: Act) {
        self.begin(act);
    }

    fn act(&mut self, act: Act, _: f32) -> Status {
        self.run(act).unwrap_or(Status::Failure)
    }

    fn cost(&mut self, act: Act, declared: f32) -> f32 {
        let metres = match act {
            Act::Use { equipment } => self.station(equipment).map(|station| station.1),
            Act::Chase => {
                self.squad.memory(self.guard).map(|it| self.guard.body.distance(it.position))
            }
            _ => Some(0.0),
        };
        metres.map_or(f32::INFINITY, |metres| declared + metres / RUN)
    }
}
