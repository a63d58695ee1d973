//! One unit, and how it chooses work.

use ai_fsm::{tasks, utility};
use ai_navigation::{AgentId, Cell};
use serde::{Deserialize, Serialize};

use super::{Guard, Input, Job, Task, World};

/// A unit weighs the mines within this many cells, or all if it is cut off from those.
const NEARBY: i32 = 96;

/// Where a task is done.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Place {
    /// The cell.
    pub cell: Cell,
    /// The mine that is there, if one is.
    pub mine: Option<u32>,
    /// How many were sent there together.
    pub company: u32,
}

/// A hauler. Its body and its route are kept by the world's `Navigation`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Unit {
    /// How it is.
    pub state: State,
    /// The job that it has chosen, and perhaps the mine.
    pub choice: utility::Agent<Job, Option<u32>>,
    /// Its queue of orders.
    pub tasks: tasks::Agent<Task, Place>,
}

/// What a unit's choices read, and its tasks change.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct State {
    /// Its id in the world's `Navigation`.
    pub body: AgentId,
    /// From 0 to 1, rising as it walks.
    pub fatigue: f32,
    /// From 0 to 1: the share of the last few seconds for which it was held up.
    pub delay: f32,
    /// From 0 to 1: its wish to work.
    pub zeal: f32,
    /// From 0 to 1: its dislike of throngs.
    pub temper: f32,
    /// Whether it carries a gem.
    #[serde(rename = "laden")]
    pub carrying: bool,
    /// Whether it can reach no depot when carrying, or no mine when not.
    pub walled_in: bool,
    /// The depot that it is making for, if it has given up on the nearest.
    pub detour: Option<Cell>,
    /// The gems that it has delivered.
    pub deliveries: u32,
    /// The seconds since the last of those, or since the start.
    pub since_delivery: f32,
    /// The seconds that it has spent on the step in hand.
    pub(super) timer: f32,
}

impl State {
    /// The speed at which it walks, if that is `best` in the best of moods.
    pub(super) fn pace(&self, best: f32) -> f32 {
        best * (0.6 + 0.4 * self.zeal)
    }
}

impl Unit {
    pub(super) fn new(body: AgentId, fatigue: f32) -> Self {
        let (zeal, [delay, temper, since_delivery, timer]) = (1.0, [0.0; 4]);
        let (carrying, walled_in, deliveries) = (false, false, 0);
        let state = State {
            body,
            fatigue,
            delay,
            zeal,
            temper,
            carrying,
            walled_in,
            detour: None,
            deliveries,
            since_delivery,
            timer,
        };
        Self { state, choice: Default::default(), tasks: Default::default() }
    }

    /// Whether it is under the player's orders.
    pub fn is_marching(&self) -> bool {
        self.tasks.orders().next().is_some_and(|(task, _)| task == Task::March)
    }
}

/// What a unit sees of its options.
pub(super) struct Outlook<'a> {
    pub world: &'a World,
    pub cell: Cell,
    me: &'a State,
    running: Option<(Job, Option<u32>)>,
    reach: i32,
    region: Option<u32>,
}

impl<'a> Outlook<'a> {
    pub fn new(world: &'a World, me: &'a State, running: Option<(Job, Option<u32>)>) -> Self {
        let position = world.position(me.body);
        let cell = world.grid().cell_at(position);
        let region = world.navigation.region(me.body, position);
        let near = Self { world, cell, me, running, reach: NEARBY, region };
        if me.carrying || near.has_a_mine() { near } else { Self { reach: i32::MAX / 2, ..near } }
    }

    /// Whether it is cut off from all work.
    pub fn is_walled_in(&self) -> bool {
        if self.me.carrying {
            self.world.depots.iter().all(|&depot| self.world.is_cut_off(self.me.body, depot))
        } else {
            !self.has_a_mine()
        }
    }

    fn has_a_mine(&self) -> bool {
        self.world.mines_near(self.cell, self.reach).any(|mine| !self.is_cut_off(mine))
    }

    fn is_cut_off(&self, mine: u32) -> bool {
        self.region.is_none() || self.region != self.world.mine_regions[mine as usize]
    }
}

impl utility::Handler<Job, Input, Guard> for Outlook<'_> {
    type Target = Option<u32>;

    fn targets(&self, job: Job) -> impl Iterator<Item = Option<u32>> {
        // A detour may take it far from the mine that it chose, which must stay an option.
        let chosen = self.running.and_then(|(_, mine)| mine).filter(|_| job == Job::Fetch);
        let near = (job == Job::Fetch).then(|| self.world.mines_near(self.cell, self.reach));
        let others = near.into_iter().flatten().filter(move |&mine| Some(mine) != chosen);
        chosen.into_iter().chain(others).map(Some).chain((job != Job::Fetch).then_some(None))
    }

    fn read(&self, input: Input, mine: Option<u32>) -> f32 {
        let (mine, share) = (mine.map(|n| &self.world.mines[n as usize]), self.world.share());
        match (input, mine) {
            (Input::Zeal, _) => self.me.zeal,
            (Input::Temper, _) => self.me.temper,
            (Input::Overdue, _) => self.me.since_delivery,
            (Input::Resting, _) => f32::from(self.running == Some((Job::Rest, None))),
            (Input::Distance, Some(mine)) => (mine.cell - self.cell).cast::<f32>().norm(),
            (Input::Stock, Some(mine)) => mine.stock / share,
            (Input::Throng, Some(mine)) => mine.visitors as f32 / share * (0.5 + self.me.temper),
            (_, None) => 0.0,
        }
    }

    fn check(&self, guard: Guard, mine: Option<u32>) -> bool {
        match guard {
            Guard::Laden => self.me.carrying,
            Guard::Diverted => self.me.detour.is_some(),
            Guard::CutOff => mine.is_some_and(|mine| self.is_cut_off(mine)),
        }
    }
}
