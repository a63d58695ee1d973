//! A path manager for thousands of agents on a changing grid, within one budget a tick.
//!
//! Each agent gets a path from a request [`Queue`], or shares a [`FlowField`] with others that have
//! the same goal. A [`Follower`](crate::follow::Follower) turns either into a steering target.
//! After an edit, the stored paths are validated a few at a time, and only the broken ones are
//! replanned.

mod agent;
mod explain;
mod follow;
#[cfg(feature = "serde")]
mod saved;

mod work;

use self::agent::Agent;
pub use self::agent::{Goal, Guidance, Places};
pub use self::explain::{Journey, Means, Occasion};
use super::{Cell, FlowField, FlowSettings, Grid};
use crate::error::check_limit;
use crate::{Error, LinkId, Queue};

const MAX_AGENTS: usize = 1 << 22;
const MAX_FIELDS: usize = 255;
/// A shared goal that is replaced by one within this many cells counts as a moving target.
const MOVING_GOAL: u32 = 3;

/// The settings of a [`Navigator`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct NavigatorSettings {
    /// How far a shortcut keeps from walls, in cells, from 0 to 0.49. Default: 0.35.
    ///
    /// Make it slightly less than an agent's radius, so that an agent that touches a wall still has
    /// line of sight along it.
    pub clearance: f32,
    /// The largest sideways offset from the path, in cells, from 0 to 4. Default: 3.
    ///
    /// Agents keep to their right (if y points up). They spread over one half of a doorway, and
    /// leave the other half to oncoming agents. With 0 they all follow the path itself.
    pub lane: f32,
    /// How many [shared goals](Goal::Shared) can have a flow field at once, from 0 to 255. Each
    /// field uses about 10 bytes a cell. Default: 2.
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
    /// Whether the field was up to date when the last tick's work ended.
    complete: bool,
    #[cfg_attr(feature = "serde", serde(skip))]
    followers: u32,
}

/// A path manager: it gives each of many agents a steering target, and leaves moving them to the
/// game.
///
/// It plans their paths through a [`Queue`] or a shared [`FlowField`], smooths the paths as they
/// are followed, recovers agents that are pushed aside, and replans when the grid is edited. Agents
/// are numbered from 0, are at most one cell wide, and move at any angle. Ticks allocate nothing
/// once warm.
///
/// It does no local avoidance. For agents of any size that also avoid each other, on any kind of
/// map, use the `ai-navigation` crate.
///
/// ```
/// use ai_pathing::grid::{Goal, Grid, Guidance, Navigator};
///
/// let mut grid = Grid::from_fn(20, 20, |x, y| x != 10 || y == 17)?;
/// let mut navigator = Navigator::new(&grid, 1, Default::default())?;
/// let mut position = grid.centre([2, 2]);
/// navigator.send(0, Goal::cell([18, 2]), 0.0);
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
#[doc(alias("PathManager", "replan"))]
pub struct Navigator {
    settings: NavigatorSettings,
    agents: Vec<Agent>,
    queue: Queue<Grid>,
    /// The spare fields for shared goals, and then one for each set of places.
    fields: Vec<Field>,
    /// The number of calls to `work` so far.
    clock: u32,
    validation: work::PathValidation,
    hierarchy: work::HierarchyState,
    /// Whether the working memory has been reserved.
    is_reserved: bool,
}

impl Navigator {
    /// A navigator with this many idle agents. On a grid with more than 160 × 160 cells it builds a
    /// [`Hierarchy`](super::Hierarchy), so its paths may cost slightly more than the shortest.
    ///
    /// # Errors
    /// [`Error::Number`] if a setting is out of range. [`Error::Limit`] if there are more than 2²²
    /// agents.
    pub fn new(grid: &Grid, agents: usize, settings: NavigatorSettings) -> Result<Self, Error> {
        settings.validate()?;
        let spare = (0..settings.spare_fields).map(|_| Field::new(grid, [[0; 2]; 0]));
        let mut navigator = Self {
            settings,
            agents: Vec::new(),
            queue: Queue::new(),
            fields: spare.collect::<Result<_, _>>()?,
            clock: 0,
            validation: work::PathValidation::default(),
            hierarchy: work::HierarchyState::new(grid),
            is_reserved: false,
        };
        navigator.resize(agents)?;
        Ok(navigator)
    }

    /// The number of agents.
    pub fn agents(&self) -> usize {
        self.agents.len()
    }

    /// Sets the number of agents, by adding idle ones or removing the last ones.
    ///
    /// # Errors
    /// [`Error::Limit`] if there would be more than 2²² agents.
    pub fn resize(&mut self, agents: usize) -> Result<(), Error> {
        check_limit("agents", agents, MAX_AGENTS)?;
        for agent in agents..self.agents() {
            self.stop(agent);
        }
        self.is_reserved &= agents <= self.agents();
        self.agents.resize_with(agents, Agent::default);
        Ok(())
    }

    /// Registers a set of goal cells, such as all depots, for [`Goal::Nearest`]. The navigator
    /// keeps a flow field toward the nearest of them. [`set_places`](Self::set_places) has an
    /// example.
    ///
    /// # Errors
    /// [`Error::OffMap`] if a cell is outside the grid. [`Error::Limit`] if there are already 255
    /// flow fields, counting the spare ones.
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

    /// Replaces the cells of a set of places. Agents with that goal wait until the new flow field
    /// reaches them.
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
    ///
    /// # Errors
    /// [`Error::OffMap`] if a cell is outside the grid. [`Error::UnknownPlaces`] if this navigator
    /// has no such set of places.
    pub fn set_places(
        &mut self,
        places: Places,
        cells: impl IntoIterator<Item = impl Into<[i32; 2]>>,
    ) -> Result<(), Error> {
        let number = self.field_of(places).ok_or(Error::UnknownPlaces)?;
        let field = &mut self.fields[usize::from(number)];
        field.flow.set_goals(cells)?;
        field.complete = false;
        Ok(())
    }

    /// Sets an agent's goal. No pathfinding is done yet. Does nothing if `agent` is out of range.
    ///
    /// `within` is the arrival radius in cells: the agent has arrived once it is that near to the
    /// goal and has line of sight to it. A negative or NaN radius counts as 0.
    ///
    /// This may be called every tick. An agent that has a path keeps following it until the path to
    /// a new goal is found.
    #[doc(alias("set_destination"))]
    pub fn send(&mut self, agent: usize, goal: Goal, within: f32) {
        let Some(state) = self.agents.get_mut(agent) else { return };
        let within = if within > 0.0 { within.min(f32::MAX) } else { 0.0 };
        state.needs_update |= std::mem::replace(&mut state.within, within) != within;
        let is_led_there = |field: &Field| match goal {
            Goal::Shared(cell) => field.followers > 0 && field.flow.goals() == [cell],
            Goal::Cell(_) | Goal::Nearest(_) => false,
        };
        let spare = &self.fields[..self.settings.spare_fields.into()];
        let can_join = state.field.is_none() && spare.iter().any(is_led_there);
        if state.goal == Some(goal) && !can_join {
            return;
        }
        // A field would never be finished for a goal that keeps moving.
        let is_moving = match (state.goal, goal) {
            (Some(Goal::Shared(old)), Goal::Shared(new)) => {
                old.x.abs_diff(new.x).max(old.y.abs_diff(new.y)) <= MOVING_GOAL
            }
            _ => false,
        };
        if let Some(field) = state.field.take() {
            self.fields[usize::from(field)].followers -= 1;
        }
        let field = match goal {
            Goal::Shared(cell) if can_join || !is_moving => self.assign_spare_field(cell),
            Goal::Cell(_) | Goal::Shared(_) => None,
            Goal::Nearest(places) => self.field_of(places),
        };
        if field.is_some() || matches!(goal, Goal::Nearest(_)) {
            self.stop(agent);
        }
        if let Some(field) = field {
            self.fields[usize::from(field)].followers += 1;
        }
        let state = &mut self.agents[agent];
        state.goal = Some(goal);
        state.within = within;
        state.field = field;
        state.occasion = Occasion::Sent;
        state.needs_update = true;
        if !matches!(state.guidance, Guidance::Toward(_)) {
            state.guidance = Guidance::Waiting;
        }
    }

    /// The link at whose entrance an agent is waiting, and the cell of its exit. Move the agent
    /// there, at once or by an animation, and then [`guide`](Self::guide) it again.
    pub fn link(&self, agent: usize) -> Option<(LinkId, Cell)> {
        self.agents.get(agent)?.at_link
    }

    /// Clears an agent's goal, which makes it idle. Does nothing if `agent` is out of range.
    pub fn stop(&mut self, agent: usize) {
        let Some(state) = self.agents.get_mut(agent) else { return };
        if let Some(field) = state.field {
            self.fields[usize::from(field)].followers -= 1;
        }
        if state.asked.is_some() {
            self.queue.cancel(agent as u64);
        }
        state.clear();
    }

    /// An agent's latest guidance, without updating it.
    pub fn guidance(&self, agent: usize) -> Guidance {
        self.agents.get(agent).map_or(Guidance::Idle, |state| state.guidance)
    }

    /// Whether a goal is reachable from a cell, with no search. After an edit it may be `None`,
    /// until [`work`](Self::work) has updated the regions or the flow field.
    pub fn reaches(&self, grid: &Grid, from: impl Into<[i32; 2]>, goal: Goal) -> Option<bool> {
        let from = from.into();
        match goal {
            Goal::Cell(cell) | Goal::Shared(cell) => grid.reaches(from, cell),
            Goal::Nearest(places) => {
                let Some(number) = self.field_of(places) else { return Some(false) };
                let field = &self.fields[usize::from(number)];
                field.is_current(grid).then(|| field.flow.cost(from).is_some())
            }
        }
    }

    /// The number of the field of a set of places. A handle from another navigator may name a spare
    /// field, or none.
    fn field_of(&self, places: Places) -> Option<u8> {
        let is_own =
            places.0 >= self.settings.spare_fields && usize::from(places.0) < self.fields.len();
        is_own.then_some(places.0)
    }

    /// Returns the spare field that leads to `goal`, or else retargets one that has no followers.
    fn assign_spare_field(&mut self, goal: Cell) -> Option<u8> {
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
