//! The player's commands, and how an ant carries out its orders.

use ai_steering::Point;
use serde::{Deserialize, Serialize};

use super::ant::{Ant, AntId, FieldId, Task};
use super::rules::{Purchase, SIGHT, spiral};
use super::settings::Mode;
use super::world::World;

/// The most orders that wait for one ant.
const MAX_ORDERS: usize = 64;

/// What the player can tell an ant.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Order {
    /// Walk there, whatever is met.
    Move(Point),
    /// Walk there, and fight any enemy on the way.
    AttackMove(Point),
    /// Fight this ant until it is dead or out of the team's sight.
    Attack(AntId),
    /// Carry this field home until it is empty. It must have been discovered.
    Gather(FieldId),
    /// Bring the load home.
    Unload,
    /// Drop every order.
    Stop,
    /// Stand still, whatever the AI wants and whoever comes.
    Hold,
}

/// What a player or a bot can ask for. Commands concern the first team.
#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    /// Gives ants an order.
    Order {
        /// Who. Those of other teams are passed over.
        ants: Vec<AntId>,
        /// What.
        order: Order,
        /// Whether it follows their other orders, or replaces them.
        queued: bool,
    },
    /// Spends stores, if there are enough.
    Buy(Purchase),
    /// Leaves the team to its AI for the rest of the game.
    Delegate,
}

impl World {
    /// Applies commands between two ticks, so that the ants show their new tasks at once.
    pub(super) fn apply(&mut self, commands: &[Command]) {
        self.events.clear();
        for command in commands {
            self.obey(command);
        }
        // A bought ant must be indexed now, as it would be after loading. Positions are finite and
        // few, so the index always takes them.
        _ = self.ant_index.rebuild(self.ants.iter().map(|ant| ant.position));
        self.follow_orders();
    }

    pub(super) fn obey(&mut self, command: &Command) {
        match command {
            _ if self.mode == Mode::Simulation => {}
            Command::Order { ants, order, queued } => self.give(ants, *order, *queued),
            Command::Buy(purchase) => _ = self.buy(0, *purchase),
            Command::Delegate => {
                self.mode = Mode::Simulation;
                self.ants.iter_mut().for_each(|ant| ant.orders.clear());
            }
        }
    }

    fn give(&mut self, ants: &[AntId], order: Order, queued: bool) {
        let places = ants.iter().filter_map(|&id| self.place_of(id));
        let places: Vec<usize> = places.filter(|&place| self.ants[place].team == 0).collect();
        // A group spreads round its goal, each ant to a place of its own.
        let goal = match order {
            Order::Move(goal) | Order::AttackMove(goal) => self.clamped(goal),
            _ => Point::origin(),
        };
        for (place, spot) in places.into_iter().zip(spiral(goal)) {
            let spot = self.clamped(self.run(goal, spot));
            let ant = &mut self.ants[place];
            let order = match order {
                Order::Move(_) => Order::Move(spot),
                Order::AttackMove(_) => Order::AttackMove(spot),
                other => other,
            };
            if !queued || ant.orders.front().is_none_or(|first| *first == Order::Hold) {
                ant.orders.clear();
                ant.begin(Task::Idle);
            }
            if ant.orders.len() < MAX_ORDERS {
                ant.orders.push_back(order);
            }
        }
    }

    /// Sets the tasks of the player's ants.
    pub(super) fn follow_orders(&mut self) {
        if self.mode == Mode::Simulation {
            return;
        }
        for place in 0..self.ants.len() {
            while let Some(&order) = self.ants[place].orders.front() {
                let task = self.next_task(place, order);
                let ant = &mut self.ants[place];
                ant.begin(task.unwrap_or(Task::Idle));
                if task.is_some() {
                    break;
                }
                ant.orders.pop_front();
            }
            let ant = &self.ants[place];
            if self.mode == Mode::Single
                && ant.team == 0
                && ant.orders.is_empty()
                && let Some(task) = self.fight_nearest(ant)
            {
                self.ants[place].begin(task);
            }
        }
    }

    /// What an order asks of an ant now, or `None` if it is done.
    fn next_task(&self, place: usize, order: Order) -> Option<Task> {
        let ant = &self.ants[place];
        match order {
            Order::Move(goal) => Some(Task::Walk(goal)),
            Order::AttackMove(goal) => self.fight_nearest(ant).or(Some(Task::Walk(goal))),
            Order::Attack(victim) => {
                let other = self.ant(victim).filter(|other| !self.allied(0, other.team))?;
                self.player_sees(other.position).then_some(Task::Attack(victim))
            }
            Order::Gather(_) | Order::Unload if ant.load.is_some() => Some(Task::Unload),
            Order::Gather(field) => {
                // The ant learns that a field has gone only by going to look.
                let known = self.known_field(field)?;
                Some(self.field(field).map_or(Task::Walk(known.position), |_| Task::Collect(field)))
            }
            Order::Unload | Order::Stop => None,
            Order::Hold => Some(Task::Idle),
        }
    }

    /// The fight that an ant is in, or else one with the nearest enemy that it sees.
    fn fight_nearest(&self, ant: &Ant) -> Option<Task> {
        let enemies = || {
            self.ants_near(ant.position, SIGHT).filter(|other| !self.allied(ant.team, other.team))
        };
        let gap = |other: &&Ant| (other.position - ant.position).norm_squared();
        let current = enemies().find(|other| ant.task == Task::Attack(other.id));
        let enemy = current.or_else(|| enemies().min_by(|a, b| gap(a).total_cmp(&gap(b))))?;
        Some(Task::Attack(enemy.id))
    }
}
