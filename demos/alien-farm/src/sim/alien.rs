//! One alien.

use ai_fsm::{finite, tasks};
use ai_learning::adapt::Worker;
use ai_navigation::{AgentId, Navigation, Point};
use anyhow::Result;
use rand::{Rng, RngExt};
use serde::{Deserialize, Serialize};

use super::watch::Walk;
use super::{Job, Likes, Litter, Mood, SiteId, State, TICKS_A_DAY, Target, Task, YEAR};

/// An alien's size.
pub const RADIUS: f32 = 16.0;

/// An alien's number. None is used twice.
pub type AlienId = u32;

/// What an alien is carrying.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Cart {
    /// Grain.
    pub grain: f32,
    /// Crystals.
    pub crystals: f32,
}

/// One member of the colony.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Alien {
    /// Its number.
    pub id: AlienId,
    /// Its name.
    pub name: String,
    /// Its colour, from 0 to 2.
    pub colour: u8,
    /// Its age in days.
    pub days: u32,
    /// What it thinks of each job.
    pub likes: Likes,
    /// How it feels today.
    pub mood: Mood,
    /// Weeks of recent walking, from 0 to 50.
    pub effort: f32,
    /// Meals that it has missed and not made up for.
    pub hunger: u32,
    /// The days for which having been played with still lifts its mood.
    pub play_days: u32,
    /// What it carries.
    pub cart: Cart,
    /// Its orders, and how far it has come with the first.
    pub tasks: tasks::Agent<Task, Target>,
    /// Its place in the three-state machine.
    pub machine: finite::Agent<State>,
    /// Its response threshold for farming, mining and breeding.
    pub worker: Worker,
    /// Where it is. The navigation world saves this.
    #[serde(skip)]
    pub position: Point,
    /// Where it was a tick ago.
    #[serde(skip)]
    pub previous: Point,
    /// The work site at which it holds a place.
    pub(super) site: Option<SiteId>,
    /// Ticks spent on the task in hand.
    pub(super) progress: u32,
    pub(super) walk: Walk,
    pub(super) body: AgentId,
}

impl Alien {
    pub(super) fn new(
        id: AlienId,
        position: Point,
        likes: Likes,
        speed: f32,
        navigation: &mut Navigation,
        rng: &mut impl Rng,
    ) -> Result<Self> {
        Ok(Self {
            id,
            name: name(rng),
            colour: rng.random_range(0..3),
            days: 0,
            likes,
            mood: Mood::default(),
            effort: 0.0,
            hunger: 0,
            play_days: 0,
            cart: Cart::default(),
            tasks: tasks::Agent::new(),
            machine: super::tasks::MACHINE.start(&mut |_| false, rng),
            worker: super::will::worker()?,
            position,
            previous: position,
            site: None,
            progress: 0,
            walk: Walk::default(),
            body: super::map::add_body(navigation, position, speed)?,
        })
    }

    /// Whether it is idle, moving or performing.
    pub fn state(&self) -> State {
        self.machine.state()
    }

    /// Its age in years.
    pub fn age(&self) -> f32 {
        self.days as f32 / YEAR as f32
    }

    /// The job that its order is part of. An errand is none.
    pub fn job(&self) -> Option<Job> {
        match self.tasks.orders().next() {
            None => Some(Job::Idling),
            Some((Task::Farm, _)) => Some(Job::Farming),
            Some((Task::Mine, _)) => Some(Job::Mining),
            Some((Task::Breed, _)) => Some(Job::Breeding),
            Some(_) => None,
        }
    }

    /// The innermost task that it is at.
    pub fn task(&self) -> Option<(Task, Target)> {
        self.tasks.doing().next_back()
    }

    /// The litter that is under way, and the days that are left.
    pub fn expecting(&self) -> Option<(Litter, f32)> {
        let (_, Target::Litter(litter)) = self.task()? else { return None };
        Some((litter, (f32::from(litter.days) - self.progress as f32 / TICKS_A_DAY).max(0.0)))
    }
}

fn name(rng: &mut impl Rng) -> String {
    const PARTS: [&[&str]; 3] = [
        &["B", "Bl", "D", "Fl", "Gl", "J", "K", "M", "N", "P", "Qu", "Sn", "T", "V", "W", "Y", "Z"],
        &["ab", "ee", "el", "ib", "im", "ix", "ol", "om", "oo", "or", "ub", "un", "az"],
        &["bo", "dle", "ka", "li", "mo", "na", "pip", "ra", "sy", "to", "vi", "zu"],
    ];
    PARTS.iter().map(|parts| parts[rng.random_range(0..parts.len() as u32) as usize]).collect()
}
