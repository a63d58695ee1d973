//! An ant's body, and the fields that it gathers from.

use std::collections::VecDeque;
use std::fmt;

use ai_steering::Point;
use serde::{Deserialize, Serialize};

use super::orders::Order;
use super::rules::{HEALTH, Kind, PERCEPTION_TICKS};

/// Names an ant for good. Scripts know number 7 as `ant7`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct AntId(pub u32);

impl AntId {
    /// The ant that scripts know by this name.
    pub fn named(name: &str) -> Option<Self> {
        name.strip_prefix("ant")?.parse().ok().map(Self)
    }

    /// Whether it perceives on this tick. Ants take turns, which evens out the work.
    pub(super) fn perceives_on(self, tick: u32) -> bool {
        tick % PERCEPTION_TICKS == self.0 % PERCEPTION_TICKS
    }
}

impl fmt::Display for AntId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ant{}", self.0)
    }
}

/// Names a field for good.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct FieldId(pub u32);

/// Food or water on the ground.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Field {
    /// Its name.
    pub id: FieldId,
    /// Its middle, in whole units.
    pub position: Point,
    /// What it holds.
    pub kind: Kind,
    /// How much.
    pub units: u32,
    /// Whether the player's alliance has seen it.
    pub discovered: bool,
    /// The units that it held when the player's alliance last saw it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) last_seen: Option<u32>,
}

/// What a body is doing. An AI's action or a player's order sets it, and it runs by itself.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Task {
    /// Nothing.
    Idle,
    /// Walking to a place.
    Walk(Point),
    /// Walking to a field and picking up one unit.
    Collect(FieldId),
    /// Walking home and unloading.
    Unload,
    /// Chasing and striking an ant, while that is in sight.
    Attack(AntId),
}

/// One ant.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ant {
    /// Its name.
    pub id: AntId,
    /// The index of its team.
    pub team: usize,
    /// Where it is.
    pub position: Point,
    /// Where it was a tick ago.
    pub before: Point,
    /// From 1 to 100.
    pub health: u32,
    /// What it carries.
    pub load: Option<Kind>,
    /// What it is doing.
    pub task: Task,
    /// The player's orders, of which the first is in hand.
    pub orders: VecDeque<Order>,
    /// Ticks until it can strike again.
    pub cooldown: u32,
    /// Ticks for which it stands still, after picking up or unloading. Its next task waits.
    pub(super) handling: u32,
    /// The goal of the walk that it has ended, until it takes up another task.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) reached: Option<Point>,
    /// Ticks since it last regained health.
    pub(super) healing: u32,
}

impl Ant {
    pub(super) fn new(id: AntId, team: usize, position: Point) -> Self {
        Self {
            id,
            team,
            position,
            before: position,
            health: HEALTH,
            load: None,
            task: Task::Idle,
            orders: VecDeque::new(),
            cooldown: 0,
            handling: 0,
            reached: None,
            healing: 0,
        }
    }

    /// Ends a walk, and with it any order to walk.
    pub(super) fn arrive(&mut self) {
        if let Task::Walk(goal) = self.task {
            self.reached = Some(goal);
        }
        self.begin(Task::Idle);
        if let Some(Order::Move(_) | Order::AttackMove(_)) = self.orders.front() {
            self.orders.pop_front();
        }
    }

    /// Takes up a task.
    pub(super) fn begin(&mut self, task: Task) {
        self.task = task;
        if task != Task::Idle {
            self.reached = None;
        }
    }
}
