//! What an alien does with its orders: a task queue and a three-state machine, both from `ai-fsm`.

use std::sync::LazyLock;

use ai_fsm::finite::{self, Machine, Transition};
use ai_fsm::tasks::{self, Cause, End, Handler, Outcome, Playbook};
use ai_fsm::{Never, Status};
use ai_steering::Point;
use serde::{Deserialize, Serialize};

use super::{Cart, Colony, DT, Event, Kind, Litter, Refusal, SiteId, TICKS_A_DAY, WEEK};

/// How many times as fast as mining farming is.
const FARMING: f32 = 9.0;
const UNLOADING_TICKS: u32 = 15;

ai_fsm::names! {
    /// What an alien is doing, as the eye sees it.
    pub enum State {
        /// It has no orders.
        Idle,
        /// It is on its way to a target.
        Moving,
        /// It is gathering, unloading or breeding.
        Performing,
    }

    /// An order, or a step of one.
    pub enum Task {
        /// Go to a farm, gather grain and deliver it, again and again.
        Farm,
        /// The same with crystals.
        Mine,
        /// Go to a silo and unload.
        Deliver,
        /// Walk to the target.
        GoTo,
        /// Fill the cart with grain.
        GatherGrain,
        /// Fill the cart with crystals.
        GatherCrystals,
        /// Empty the cart into the store.
        Unload,
        /// Have one litter, on the spot.
        Breed,
    }

    pub(super) enum Guard { HasRoom, Relieved }

    pub(super) enum Cue { HasOrder, OnTheWay }
}

/// What a task is done to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Target {
    /// A place.
    Point(Point),
    /// A work site or a silo.
    Site(SiteId),
    /// The litter that was announced.
    Litter(Litter),
}

#[expect(clippy::expect_used, reason = "it is fixed, and every test runs it")]
static PLAYBOOK: LazyLock<Playbook<Task, Guard>> = LazyLock::new(|| {
    use Task::{Breed, Deliver, Farm, GatherCrystals, GatherGrain, GoTo, Mine, Unload};
    let job = |name, gather| {
        let round = tasks::Task::new(name).steps([GoTo, gather, Deliver]).repeating();
        round.when(Guard::HasRoom).until(Guard::Relieved)
    };
    let deliver = tasks::Task::new(Deliver).steps([GoTo, Unload]);
    let orders = [job(Farm, GatherGrain), job(Mine, GatherCrystals), deliver];
    let steps = [GoTo, GatherGrain, GatherCrystals, Unload, Breed].map(tasks::Task::new);
    Playbook::new(orders.into_iter().chain(steps)).expect("the playbook is sound")
});

#[expect(clippy::expect_used, reason = "it is fixed, and every test runs it")]
pub(super) static MACHINE: LazyLock<Machine<State, Never, Cue>> = LazyLock::new(|| {
    let rest = || Transition::to(State::Idle).unless(Cue::HasOrder);
    let set_off = || Transition::to(State::Moving).when(Cue::OnTheWay);
    let perform = || Transition::to(State::Performing).when(Cue::HasOrder).unless(Cue::OnTheWay);
    let states = [
        finite::State::new(State::Idle, [set_off(), perform()]),
        finite::State::new(State::Moving, [rest(), perform()]),
        finite::State::new(State::Performing, [rest(), set_off()]),
    ];
    Machine::new(states).expect("the machine is sound")
});

impl Colony {
    /// Lends an alien's queue, and the hands that carry it out.
    fn with_queue<T>(
        &mut self,
        index: usize,
        call: impl FnOnce(&mut tasks::Agent<Task, Target>, &mut Hands<'_>) -> T,
    ) -> T {
        let mut queue = std::mem::take(&mut self.aliens[index].tasks);
        let more_orders = queue.orders().nth(1).is_some();
        let result = call(&mut queue, &mut Hands { colony: self, index, more_orders });
        self.aliens[index].tasks = queue;
        result
    }

    /// Gives an alien an order, in place of its others or behind them.
    pub(super) fn assign(
        &mut self,
        index: usize,
        (task, target): (Task, Target),
        queued: bool,
    ) -> Result<(), Refusal> {
        let how = if queued { tasks::Order::Join } else { tasks::Order::Replace };
        self.with_queue(index, |queue, hands| PLAYBOOK.order(queue, how, task, target, hands))
            .map_err(|_| Refusal::TooManyOrders)?;
        // It starts at once, so that the next command finds its work site taken.
        if self.aliens[index].tasks.orders().nth(1).is_none() {
            self.advance(index, 0.0);
        }
        Ok(())
    }

    /// Drops all of an alien's orders, which frees its work site.
    pub(super) fn dismiss(&mut self, index: usize) {
        self.with_queue(index, |queue, hands| PLAYBOOK.stop(queue, hands));
    }

    fn advance(&mut self, index: usize, dt: f32) {
        let report = self.with_queue(index, |queue, hands| PLAYBOOK.tick(queue, dt, hands));
        let why = match report.map(|report| report.outcome) {
            Some(Outcome::Failed(_, Cause::Lacks(Guard::HasRoom))) => Refusal::SiteTaken,
            Some(Outcome::Failed(..)) => Refusal::NoWay,
            _ => return,
        };
        self.events.push(Event::Refused(Some(self.aliens[index].id), why));
    }

    /// One tick of one alien.
    pub(super) fn work(&mut self, index: usize) {
        if !self.aliens[index].tasks.is_idle() {
            self.advance(index, DT);
        }
        let alien = &mut self.aliens[index];
        let task = alien.task().map(|(task, _)| task);
        let mut holds = |cue| match cue {
            Cue::HasOrder => task.is_some(),
            Cue::OnTheWay => matches!(task, Some(Task::GoTo | Task::Farm | Task::Mine)),
        };
        MACHINE.tick(&mut alien.machine, DT, &mut holds, &mut self.rng);
        let weeks_a_week = match alien.state() {
            State::Moving => 1.0,
            State::Performing => 0.0,
            State::Idle => -3.0,
        };
        alien.effort = (alien.effort + weeks_a_week / (TICKS_A_DAY * WEEK as f32)).clamp(0.0, 50.0);
    }
}

/// Carries out one alien's tasks.
struct Hands<'a> {
    colony: &'a mut Colony,
    index: usize,
    more_orders: bool,
}

impl Handler<Task, Guard> for Hands<'_> {
    type Target = Target;

    fn check(&mut self, guard: Guard, target: Target) -> bool {
        let (land, alien) = (&self.colony.land, &self.colony.aliens[self.index]);
        match (guard, target) {
            (Guard::HasRoom, Target::Site(id)) => land.site(id).is_some_and(|site| site.has_room()),
            (Guard::HasRoom, _) => false,
            // Another order waits, and a cart has just been unloaded.
            (Guard::Relieved, _) => {
                self.more_orders && alien.site.is_some() && alien.progress >= UNLOADING_TICKS
            }
        }
    }

    fn aim(&mut self, step: Task, outer: Target) -> Option<Target> {
        if step != Task::Deliver {
            return Some(outer);
        }
        let here = self.colony.aliens[self.index].position;
        self.colony.land.nearest(Kind::Silo, here).map(|(id, _)| Target::Site(id))
    }

    fn start(&mut self, task: Task, target: Target) {
        let alien = &mut self.colony.aliens[self.index];
        alien.progress = 0;
        if let (Task::Farm | Task::Mine, Target::Site(id)) = (task, target) {
            alien.site = Some(id);
            self.colony.land.sites[id as usize].workers += 1;
        }
    }

    fn end(&mut self, task: Task, _: Target, _: End) {
        let alien = &mut self.colony.aliens[self.index];
        match task {
            Task::GoTo => self.colony.halt(self.index),
            Task::Farm | Task::Mine => {
                alien.progress = 0;
                if let Some(id) = alien.site.take() {
                    self.colony.land.sites[id as usize].workers -= 1;
                }
            }
            Task::Breed => alien.progress = 0,
            _ => {}
        }
    }

    fn act(&mut self, task: Task, target: Target, dt: f32) -> Status {
        let colony = &mut *self.colony;
        let (settings, alien) = (&colony.settings, &mut colony.aliens[self.index]);
        let mined = settings.mining_rate * alien.mood.zeal() / (TICKS_A_DAY * WEEK as f32);
        let fill = |load: &mut f32, amount: f32, cart: u32| {
            *load = (*load + amount).min(cart as f32).max(*load);
            *load >= cart as f32
        };
        let done = match (task, target) {
            _ if dt == 0.0 => false,
            (Task::GoTo, _) => return colony.walk(self.index, target),
            (Task::GatherGrain, _) => {
                fill(&mut alien.cart.grain, FARMING * mined, settings.grain_cart)
            }
            (Task::GatherCrystals, _) => {
                fill(&mut alien.cart.crystals, mined, settings.crystal_cart)
            }
            (Task::Unload, _) => {
                alien.progress = alien.progress.saturating_add(1);
                let done = alien.progress >= UNLOADING_TICKS;
                if done {
                    colony.unload(self.index);
                }
                done
            }
            (Task::Breed, Target::Litter(litter)) => {
                alien.progress = alien.progress.saturating_add(1);
                let done = alien.progress as f32 >= f32::from(litter.days) * TICKS_A_DAY;
                if done {
                    colony.give_birth(self.index, litter);
                }
                done
            }
            _ => return Status::Failure,
        };
        if done { Status::Success } else { Status::Running }
    }
}

impl Colony {
    fn unload(&mut self, index: usize) {
        let alien = &mut self.aliens[index];
        let Cart { grain, crystals } = std::mem::take(&mut alien.cart);
        let (grain, crystals) = (grain as u32, crystals as u32);
        self.grain = self.grain.saturating_add(grain);
        self.crystals = self.crystals.saturating_add(crystals);
        self.tally.grain_this_week = self.tally.grain_this_week.saturating_add(grain);
        self.events.push(Event::Unloaded { at: alien.position, grain, crystals });
    }
}
