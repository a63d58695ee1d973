//! Getting thousands of agents across a grid that changes, on one budget a tick.

mod explain;
mod follow;
#[cfg(feature = "serde")]
mod saved;
mod traveller;
mod work;

pub use self::explain::{Journey, Means, Occasion};
use self::traveller::Traveller;
pub use self::traveller::{Goal, Guidance, Places};
use super::{Cell, FlowField, FlowSettings, Grid};
use crate::error::check_limit;
use crate::{Error, LinkId, Queue};

const MAX_AGENTS: usize = 1 << 22;
const MAX_FIELDS: usize = 255;
/// A shared goal that is replaced by one within this many cells counts as moving.
const MOVING_GOAL: u32 = 3;

/// The options of a [`Navigator`]. Lengths are in cells.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct NavigatorSettings {
    /// How far a short cut keeps from walls, from 0 to 0.49. Make it a little less than an agent's
    /// radius, so that one that touches a wall can still see past it.
    pub clearance: f32,
    /// The most that agents stray to the side of their way, from 0 to 4. They spread over one half
    /// of a doorway, and leave the other to those coming back. It is their right if y runs up.
    pub lane: f32,
    /// How many [shared goals](Goal::Shared) can have a flow field at once. Each takes about 10
    /// bytes a cell.
    pub spare_fields: u8,
}

impl Default for NavigatorSettings {
    fn default() -> Self {
        Self { clearance: 0.35, lane: 3.0, spare_fields: 2 }
    }
}

impl NavigatorSettings {
    fn validate(&self) -> Result<(), Error> {
        let check = |name, value: f32, most: f32, rule| {
            (0.0..=most).contains(&value).then_some(()).ok_or(Error::Number { name, value, rule })
        };
        check("clearance", self.clearance, 0.49, "from 0 to 0.49")?;
        check("lane", self.lane, 4.0, "from 0 to 4")
    }
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Field {
    flow: FlowField,
    /// Whether it was up to date when the last tick's work ended.
    complete: bool,
    #[cfg_attr(feature = "serde", serde(skip))]
    followers: u32,
}

/// Tells each of many agents where to head next, and moves none of them.
///
/// It finds their paths through a [`Queue`] or gives them a [`FlowField`], cuts the corners, leads
/// back those that are pushed aside, and finds new ways when the grid is edited. Agents are numbered
/// from 0, are at most a cell wide, and walk at any angle. Ticks allocate nothing once warm. For
/// agents of any size that also avoid each other, on any kind of map, use the `ai-navigation` crate.
///
/// ```
/// use ai_pathing::grid::{Goal, Grid, Guidance, Navigator};
///
/// let mut grid = Grid::from_fn(20, 20, |x, y| x != 10 || y == 17)?;
/// let mut navigator = Navigator::new(&grid, 1, Default::default())?;
/// let mut position = grid.centre([2, 2]);
/// navigator.send(0, Goal::Cell([18, 2].into()), 0.0);
/// for _ in 0..200 {
///     navigator.work(&mut grid, &mut 20_000);
///     if let Guidance::Toward(point) = navigator.guide(&grid, 0, position) {
///         position += (point - position).cap_magnitude(0.25);
///     }
/// }
/// assert_eq!(navigator.guidance(0), Guidance::Arrived);
/// # Ok::<(), ai_pathing::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Navigator {
    settings: NavigatorSettings,
    travellers: Vec<Traveller>,
    queue: Queue<Grid>,
    /// The spare ones, and then one for each set of places.
    fields: Vec<Field>,
    /// The calls of `work` so far.
    clock: u32,
    audit: work::Audit,
    upkeep: work::Upkeep,
    /// Whether the working lists have been given their room.
    is_reserved: bool,
}

impl Navigator {
    /// A navigator for this many idle agents, up to 2²². On a grid of over 160 × 160 cells it builds
    /// a [`Hierarchy`](super::Hierarchy), so its paths may cost a little more than the cheapest.
    pub fn new(grid: &Grid, agents: usize, settings: NavigatorSettings) -> Result<Self, Error> {
        settings.validate()?;
        let spare = (0..settings.spare_fields).map(|_| Field::new(grid, [[0; 2]; 0]));
        let mut navigator = Self {
            settings,
            travellers: Vec::new(),
            queue: Queue::new(),
            fields: spare.collect::<Result<_, _>>()?,
            clock: 0,
            audit: work::Audit::default(),
            upkeep: work::Upkeep::new(grid),
            is_reserved: false,
        };
        navigator.resize(agents)?;
        Ok(navigator)
    }

    /// The number of agents.
    pub fn agents(&self) -> usize {
        self.travellers.len()
    }

    /// Adds idle agents, or drops the last ones.
    pub fn resize(&mut self, agents: usize) -> Result<(), Error> {
        check_limit("agents", agents, MAX_AGENTS)?;
        (agents..self.agents()).for_each(|agent| self.stop(agent));
        self.is_reserved &= agents <= self.agents();
        self.travellers.resize_with(agents, Traveller::default);
        Ok(())
    }

    /// Keeps a flow field toward the nearest of these cells, for [`Goal::Nearest`]. There can be
    /// 255 fields, counting the spare ones.
    pub fn add_places(
        &mut self,
        grid: &Grid,
        cells: impl IntoIterator<Item = impl Into<[i32; 2]>>,
    ) -> Result<Places, Error> {
        check_limit("flow fields", self.fields.len() + 1, MAX_FIELDS)?;
        self.fields.push(Field::new(grid, cells)?);
        self.is_reserved = false;
        Ok(Places(self.fields.len() as u8 - 1))
    }

    /// Replaces a set of places. Those who are bound for it wait until the new field reaches them.
    ///
    /// ```
    /// use ai_pathing::grid::{Goal, Grid, Guidance, Navigator};
    ///
    /// let mut grid = Grid::from_fn(9, 1, |_, _| true)?;
    /// let mut navigator = Navigator::new(&grid, 1, Default::default())?;
    /// let depots = navigator.add_places(&grid, [[0, 0]])?;
    /// navigator.send(0, Goal::Nearest(depots), 0.0);
    /// navigator.work(&mut grid, &mut 20_000);
    ///
    /// navigator.set_places(depots, [[8, 0]])?;
    /// navigator.work(&mut grid, &mut 20_000);
    /// assert_eq!(navigator.guide(&grid, 0, [4.5, 0.5]), Guidance::Toward([8.5, 0.5].into()));
    /// # Ok::<(), ai_pathing::Error>(())
    /// ```
    pub fn set_places(
        &mut self,
        places: Places,
        cells: impl IntoIterator<Item = impl Into<[i32; 2]>>,
    ) -> Result<(), Error> {
        let foreign = Error::Limit { what: "flow fields", limit: self.fields.len() };
        let field = self.fields.get_mut(usize::from(places.0)).ok_or(foreign)?;
        field.flow.set_goals(cells)?;
        field.complete = false;
        Ok(())
    }

    /// Gives an agent a goal, which it has reached once it is `within` that many cells of it with
    /// no wall between. No work is done yet. Does nothing if `agent` is out of range.
    ///
    /// It may be called every tick. An agent that has a path keeps walking it until the path to a
    /// new goal is found.
    pub fn send(&mut self, agent: usize, goal: Goal, within: f32) {
        let Some(traveller) = self.travellers.get_mut(agent) else { return };
        let within = if within > 0.0 { within.min(f32::MAX) } else { 0.0 };
        traveller.must_look |= std::mem::replace(&mut traveller.within, within) != within;
        let is_led_there = |field: &Field| matches!(goal, Goal::Shared(cell) if field.followers > 0 && field.flow.goals() == [cell]);
        let spare = &self.fields[..self.settings.spare_fields.into()];
        let can_join = traveller.field.is_none() && spare.iter().any(is_led_there);
        if traveller.goal == Some(goal) && !can_join {
            return;
        }
        // A field would never be finished for a goal that keeps moving.
        let is_moving = match (traveller.goal, goal) {
            (Some(Goal::Shared(old)), Goal::Shared(new)) => {
                old.x.abs_diff(new.x).max(old.y.abs_diff(new.y)) <= MOVING_GOAL
            }
            _ => false,
        };
        if let Some(field) = traveller.field.take() {
            self.fields[usize::from(field)].followers -= 1;
        }
        let field = match goal {
            Goal::Shared(cell) if can_join || !is_moving => self.lend(cell),
            Goal::Cell(_) | Goal::Shared(_) => None,
            Goal::Nearest(places) => Some(places.0).filter(|&n| usize::from(n) < self.fields.len()),
        };
        if field.is_some() || matches!(goal, Goal::Nearest(_)) {
            self.stop(agent);
        }
        if let Some(field) = field {
            self.fields[usize::from(field)].followers += 1;
        }
        let traveller = &mut self.travellers[agent];
        traveller.goal = Some(goal);
        traveller.within = within;
        traveller.field = field;
        traveller.occasion = Occasion::Sent;
        traveller.must_look = true;
        if !matches!(traveller.guidance, Guidance::Toward(_)) {
            traveller.guidance = Guidance::Waiting;
        }
    }

    /// The link at whose entrance an agent is waiting, and the cell of its exit. Move the agent
    /// there, at once or by an animation, and then [`guide`](Self::guide) it again.
    pub fn link(&self, agent: usize) -> Option<(LinkId, Cell)> {
        self.travellers.get(agent)?.at_link
    }

    /// Makes an agent idle.
    pub fn stop(&mut self, agent: usize) {
        let Some(traveller) = self.travellers.get_mut(agent) else { return };
        if let Some(field) = traveller.field {
            self.fields[usize::from(field)].followers -= 1;
        }
        if traveller.asked.is_some() {
            self.queue.cancel(agent as u64);
        }
        traveller.clear();
    }

    /// What an agent was last told.
    pub fn guidance(&self, agent: usize) -> Guidance {
        self.travellers.get(agent).map_or(Guidance::Idle, |traveller| traveller.guidance)
    }

    /// Whether a goal can be reached from a cell, in constant time. `None` until the work that an
    /// edit has made is far enough on to tell.
    pub fn reaches(&self, grid: &Grid, from: impl Into<[i32; 2]>, goal: Goal) -> Option<bool> {
        let from = from.into();
        match goal {
            Goal::Cell(cell) | Goal::Shared(cell) => grid.reaches(from, cell),
            Goal::Nearest(places) => match self.fields.get(usize::from(places.0)) {
                Some(field) => field.is_current(grid).then(|| field.flow.cost(from).is_some()),
                None => Some(false),
            },
        }
    }

    /// The spare field that leads to `goal`, or else one that nobody follows, aimed at it.
    fn lend(&mut self, goal: Cell) -> Option<u8> {
        let spare = &mut self.fields[..self.settings.spare_fields.into()];
        if let Some(aimed) = spare.iter().position(|field| field.flow.goals() == [goal]) {
            return Some(aimed as u8);
        }
        let free = spare.iter().position(|field| field.followers == 0)?;
        spare[free].flow.set_goals([goal]).ok()?;
        spare[free].complete = false;
        Some(free as u8)
    }
}

impl Field {
    fn new(
        grid: &Grid,
        goals: impl IntoIterator<Item = impl Into<[i32; 2]>>,
    ) -> Result<Self, Error> {
        let flow = FlowField::new(grid, goals, FlowSettings::default())?;
        Ok(Self { flow, complete: false, followers: 0 })
    }

    fn is_current(&self, grid: &Grid) -> bool {
        self.complete && self.flow.fingerprint() == grid.fingerprint()
    }
}
