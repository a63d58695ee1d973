//! One tick: orders, mood, choice, tasks, navigation.

use ai_fsm::tasks::Order;
use ai_pathing::Cell;
use rand::RngExt;
use rand_pcg::Pcg32;

use super::unit::Outlook;
use super::work::Worker;
use super::{Colony, Command, DT, Job, Phase, Place, Task, Unit, map};

/// Each unit feels and chooses once in this many ticks.
const THINK_EVERY: usize = 15;

impl Colony {
    pub(super) fn step(&mut self, commands: &[Command]) {
        self.profile.start();
        commands.iter().for_each(|&command| self.obey(command));
        self.profile.lap(Phase::Orders);

        let due = (self.ticks as usize % THINK_EVERY..self.units.len()).step_by(THINK_EVERY);
        for number in due.clone() {
            let me = &mut self.units[number].state;
            [me.zeal, me.temper] = self.rules.mood.feel([me.fatigue, me.delay]);
            _ = self.world.navigation.set_speed(me.body, me.pace(self.settings.speed));
        }
        self.profile.lap(Phase::Mood);

        self.world.grow_gems(DT);
        due.for_each(|number| self.choose(number));
        self.profile.lap(Phase::Choice);

        for Unit { state: me, choice, tasks } in &mut self.units {
            me.since_delivery += DT;
            self.longest_wait = self.longest_wait.max(me.since_delivery);
            let worker = &mut Worker { world: &mut self.world, me, speed: self.settings.speed };
            if self.rules.tasks.tick(tasks, DT, worker).is_some() {
                choice.finish();
            }
        }
        self.profile.lap(Phase::Tasks);

        let grid = self.world.grid();
        let squares = ((grid.width() * grid.height()) as f32 / (512.0 * 512.0)).max(1.0);
        let budget = self.settings.path_budget as f32 * squares;
        self.world.navigation.set_search_budget(budget as u32);
        self.world.navigation.step(DT);
        self.profile.lap(Phase::Navigation);
        self.ticks = self.ticks.wrapping_add(1);
    }

    pub(super) fn obey(&mut self, command: Command) {
        let marching = |unit: u32| self.units.get(unit as usize).map(Unit::is_marching);
        match command {
            Command::March { unit, to, company, queued } => {
                let Some(marching) = marching(unit) else { return };
                let how = if queued && marching { Order::Join } else { Order::Replace };
                self.units[unit as usize].choice.finish();
                let place = Place { cell: to, mine: None, company };
                self.order(unit as usize, Some((how, Task::March, place)));
            }
            Command::Dismiss(unit) if marching(unit) == Some(true) => {
                self.order(unit as usize, None)
            }
            Command::Dismiss(_) => {}
            Command::Build(area) => self.world.set_walls(area, true),
            Command::Clear(area) => self.world.set_walls(area, false),
        }
    }

    /// Lets a unit weigh its options, and turns a new choice into an order.
    fn choose(&mut self, number: usize) {
        let unit = &mut self.units[number];
        let before = unit.choice.choice();
        let mut outlook = Outlook::new(&self.world, &unit.state, before);
        let (walled_in, cell) = (outlook.is_walled_in(), outlook.cell);
        if !unit.is_marching() {
            let dt = THINK_EVERY as f32 * DT;
            self.rules.jobs.tick(&mut unit.choice, dt, &mut outlook, &mut self.rng);
        }
        unit.state.walled_in = walled_in;
        if unit.choice.choice() != before {
            let order = unit.choice.choice().map(|(job, mine)| {
                let (task, cell) = match job {
                    Job::Fetch => {
                        (Task::Fetch, mine.map_or(cell, |n| self.world.mines[n as usize].cell))
                    }
                    Job::Deliver => (Task::Deliver, cell),
                    Job::Divert => {
                        let other = self.world.other_depot(cell);
                        (Task::Divert, *unit.state.detour.get_or_insert(other))
                    }
                    Job::Rest => (Task::Rest, bed(self.world.grid(), cell, &mut self.rng)),
                };
                (Order::Replace, task, Place { cell, mine, company: 1 })
            });
            self.order(number, order);
        }
    }

    /// Gives a unit an order, or with none drops all that it has.
    fn order(&mut self, number: usize, order: Option<(Order, Task, Place)>) {
        let Unit { state: me, tasks, .. } = &mut self.units[number];
        let worker = &mut Worker { world: &mut self.world, me, speed: self.settings.speed };
        match order {
            // A unit that has 256 orders takes no more.
            Some((how, task, place)) => _ = self.rules.tasks.order(tasks, how, task, place, worker),
            None => self.rules.tasks.stop(tasks, worker),
        }
    }
}

/// Somewhere in sight to sleep, clear of walls and so of doorways.
fn bed(grid: &ai_pathing::Grid, here: Cell, rng: &mut Pcg32) -> Cell {
    let mut tries = (0..8).map(|_| here.map(|n| n + rng.random_range(-14..=14)));
    tries
        .find(|&cell| map::has_room(grid, cell, 2) && grid.line_of_sight(here, cell))
        .unwrap_or(here)
}
