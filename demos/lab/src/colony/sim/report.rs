//! What the colony tells of itself: its figures, and each unit's story.

use ai_fsm::{Never, tasks, utility};
use serde::Serialize;

use super::unit::Outlook;
use super::{Colony, DT, Guard, Input, Job, Place, Task, Unit};

/// The figures that `sim` prints.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Stats {
    /// How many units there are.
    pub units: usize,
    /// The map's width and height.
    pub size: [usize; 2],
    /// Gems brought to a depot.
    pub deliveries: u64,
    /// Units that have yet to bring one.
    pub units_without_delivery: usize,
    /// The longest that any unit has gone without a delivery, at any time in the game.
    pub longest_wait_seconds: u32,
    /// Units that are cut off from all work.
    pub walled_in: usize,
    /// Units under the player's orders.
    pub marching: usize,
    /// Units whose way is being found.
    pub waiting_for_paths: usize,
    /// Cells of wall.
    pub walls: usize,
}

/// Why a unit is doing what it does, as each crate explains its own part.
#[derive(Clone, Debug)]
pub struct Story {
    /// The rules that give its zeal and temper.
    pub mood: ai_fuzzy::Explanation,
    /// Its options, and their scores.
    pub choice: utility::Explanation<Job, Input, Guard, Option<u32>>,
    /// The task in hand, and those that are queued.
    pub tasks: tasks::Explanation<Task, Never, Place>,
    /// Its route, and who and what is in the way.
    pub navigation: ai_navigation::Explanation,
}

impl Colony {
    /// A unit's story, if there is such a unit. It costs about a tick.
    pub fn story(&self, unit: u32) -> Option<Story> {
        let (Unit { state: me, choice, tasks }, world) =
            (self.units.get(unit as usize)?, &self.world);
        let mut mood = self.rules.mood.clone();
        mood.feel([me.fatigue, me.delay]);
        Some(Story {
            mood: mood.evaluator.explain(),
            choice: self.rules.jobs.explain(choice, &Outlook::new(world, me, choice.choice())),
            tasks: self.rules.tasks.explain(tasks, |guard, _| match guard {}),
            navigation: world.navigation.explain(me.body, DT)?,
        })
    }
}

impl From<&Colony> for Stats {
    fn from(colony: &Colony) -> Self {
        let (units, world) = (&colony.units, &colony.world);
        let count = |test: fn(&Unit) -> bool| units.iter().filter(|unit| test(unit)).count();
        let is_waiting = |unit: &&Unit| world.navigation.is_waiting_for_route(unit.state.body);
        Self {
            units: units.len(),
            size: [world.grid().width(), world.grid().height()],
            deliveries: units.iter().map(|unit| u64::from(unit.state.deliveries)).sum(),
            units_without_delivery: count(|unit| unit.state.deliveries == 0),
            longest_wait_seconds: colony.longest_wait as u32,
            walled_in: count(|unit| unit.state.walled_in),
            marching: count(Unit::is_marching),
            waiting_for_paths: units.iter().filter(is_waiting).count(),
            walls: world.grid().cells().filter(|&cell| !world.grid().is_open(cell)).count(),
        }
    }
}
