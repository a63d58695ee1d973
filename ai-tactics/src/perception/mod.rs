//! Perception and memory: what each agent sees, hears and is told, and what it remembers.
//!
//! A [`Perception`] holds every [`Agent`] that can perceive or be perceived. Each step finds the
//! targets inside each observer's vision cone with a spatial index, spends a budget of ray casts on
//! the most urgent of those pairs, and delivers the [`Stimulus`] values emitted since the last step.
//! What an observer learns goes into a [`Memory`] of the target. Base decisions on memories alone,
//! and your agents cannot cheat.
//!
//! Awareness builds while a target is in sight and decays afterwards, through the three values of
//! [`Level`]. The model follows Tom Leonard, "Building an AI Sensory System" (2003).
//!
//! ```
//! use ai_tactics::perception::{Agent, Level, Perception, Senses, Stimulus};
//!
//! let mut world = Perception::new();
//! let guard = Agent::new([0.0, 0.0, 0.0], 0).with_senses(Senses::default());
//! let guard = world.add(guard.with_eye([0.0, 1.7, 0.0]).facing([1.0, 0.0, 0.0]))?;
//! let thief = Agent::new([-5.0, 0.0, 0.0], 1).with_samples([[0.0, 1.6, 0.0], [0.0, 0.5, 0.0]]);
//! let thief = world.add(thief)?;
//!
//! world.emit(Stimulus::noise([-5.0, 0.0, 0.0], 8.0).caused_by(thief))?; // behind the guard
//! world.step(1.0 / 30.0, &mut 100, |_eye, _point| true);
//! let heard = world.focus(guard).unwrap();
//! assert_eq!((heard.target, heard.level, heard.visible), (thief, Level::Suspicious, false));
//! # Ok::<(), ai_tactics::Error>(())
//! ```

mod agent;
mod contacts;
mod explain;
mod memory;
mod mind;
#[cfg(feature = "serde")]
mod saved;
mod senses;
mod sight;
mod stimulus;

pub use self::agent::{Agent, Id, MAX_SAMPLES, Teams};
pub use self::explain::{DebugShape, Explanation, Verdict};
pub use self::memory::{Disturbance, Event, EventKind, Level, Memory};
pub use self::senses::{Senses, View};
pub use self::stimulus::{Sense, Stimulus};

use self::contacts::Contact;
use self::memory::{Clock, Percept};
use self::mind::Mind;
use self::sight::Sight;
use self::stimulus::Report;
use crate::error::{check, check_coordinates, check_limit, require, time_step};
use crate::geometry::{distance, normalized};
use crate::saved::Scratch;
use crate::{Error, Point, Vector, precompiled};

type LineOfSight<'a, const D: usize> = dyn FnMut(Point<D>, Point<D>) -> bool + 'a;
type PathDistance<'a, const D: usize> = dyn FnMut(Point<D>, Point<D>, f32) -> Option<f32> + 'a;

/// The largest number of agents in one [`Perception`].
pub const MAX_AGENTS: usize = 1 << 22;

/// What one step did.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct StepReport {
    /// The number of calls to the line-of-sight closure.
    pub rays: u32,
    /// The number of observer and target pairs that the budget left for a later step.
    pub deferred: u32,
    /// The longest that any deferred pair has waited for its ray casts, in seconds. If this grows past
    /// the reaction time that you want, raise the budget.
    pub longest_wait: f32,
}

/// The perception and memory of many agents, in `D` dimensions. The [module](self) has an example.
///
/// A getter returns `None` for an agent that was removed, and a setter returns
/// [`Error::UnknownAgent`].
#[derive(Clone, Debug, Default)]
pub struct Perception<const D: usize> {
    state: State<D>,
    sight: Scratch<Sight<D>>,
}

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct State<const D: usize> {
    now: Clock,
    slots: Vec<Slot<D>>,
    /// In order of [`Contact::key`].
    contacts: Vec<Contact>,
    /// The empty slots. The last is reused first.
    free: Vec<u32>,
    /// The slots emptied since the last step, which observers may still refer to. The next step clears
    /// them from every observer in one pass, and then frees them.
    removed: Vec<u32>,
    stimuli: Vec<Stimulus<D>>,
    /// Sightings on their way to allies, in the order that they were made.
    reports: Vec<Report<D>>,
    /// The events of the last step, and then those that have happened since.
    events: Vec<Event<D>>,
    /// The number of `events` that belong to the last step.
    published: usize,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Slot<const D: usize> {
    generation: u32,
    agent: Option<Agent<D>>,
    mind: Mind<D>,
}

impl<const D: usize> State<D> {
    fn slot(&self, id: Id) -> Option<&Slot<D>> {
        let slot = self.slots.get(id.index())?;
        (slot.generation == id.generation && slot.agent.is_some()).then_some(slot)
    }

    fn agent(&self, id: Id) -> Option<&Agent<D>> {
        self.slot(id)?.agent.as_ref()
    }

    fn contact(&self, observer: u32, target: u32) -> Option<&Contact> {
        let key = Contact { observer, target, ..Contact::default() }.key();
        Some(&self.contacts[self.contacts.binary_search_by_key(&key, Contact::key).ok()?])
    }

    /// Whether a remembered target has not been removed.
    fn is_current(&self, target: Id) -> bool {
        self.removed.is_empty() || self.slot(target).is_some()
    }

    /// Gives an observer a percept other than sight. Does nothing if either agent is gone.
    fn inform(&mut self, observer: Id, percept: Percept<D>) {
        let Some(senses) = self.agent(observer).and_then(|agent| agent.senses) else { return };
        if observer != percept.target && self.agent(percept.target).is_some() {
            let mind = &mut self.slots[observer.index()].mind;
            mind.inform(observer, &senses, self.now, percept, &mut self.events);
        }
    }
}

impl<const D: usize> Perception<D> {
    /// A manager with no agents.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds an agent.
    ///
    /// # Errors
    ///
    /// [`Error::Number`] or [`Error::Invalid`] for a field out of range, and [`Error::Limit`] for too
    /// many samples, teams or agents.
    pub fn add(&mut self, agent: Agent<D>) -> Result<Id, Error> {
        agent.validate()?;
        let State { slots, free, .. } = &mut self.state;
        let index = free.pop().map_or(slots.len(), |index| index as usize);
        if index == slots.len() {
            check_limit("agents", index + 1, MAX_AGENTS)?;
            slots.push(Slot { generation: 0, agent: None, mind: Mind::default() });
        }
        slots[index].agent = Some(agent);
        Ok(Id::new(index, slots[index].generation))
    }

    /// Removes an agent. Every observer forgets it at once, and the next step reports that.
    pub fn remove(&mut self, id: Id) -> Option<Agent<D>> {
        self.state.slot(id)?;
        let slot = &mut self.state.slots[id.index()];
        slot.generation = slot.generation.wrapping_add(1);

        slot.mind = Mind::default();
        self.state.removed.push(id.index);
        slot.agent.take()
    }

    /// An agent's true state. For what another agent believes, use [`memory`](Self::memory).
    pub fn get(&self, id: Id) -> Option<&Agent<D>> {
        self.state.agent(id)
    }

    /// Every agent.
    pub fn agents(&self) -> impl Iterator<Item = (Id, &Agent<D>)> {
        let slots = self.state.slots.iter().enumerate();
        slots.filter_map(|(index, slot)| {
            Some((Id::new(index, slot.generation), slot.agent.as_ref()?))
        })
    }

    /// The number of agents.
    pub fn len(&self) -> usize {
        self.state.slots.len() - self.state.free.len() - self.state.removed.len()
    }

    /// Whether there are no agents.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    fn agent_mut(&mut self, id: Id) -> Result<&mut Agent<D>, Error> {
        let slot =
            self.state.slots.get_mut(id.index()).filter(|slot| slot.generation == id.generation);
        slot.and_then(|slot| slot.agent.as_mut()).ok_or(Error::UnknownAgent(id))
    }

    /// Moves an agent.
    ///
    /// # Errors
    ///
    /// [`Error::UnknownAgent`], or [`Error::Number`] if a coordinate is out of range.
    pub fn set_position(&mut self, id: Id, position: impl Into<[f32; D]>) -> Result<(), Error> {
        let position = position.into();
        check_coordinates("an agent's position", &position)?;
        self.agent_mut(id)?.position = position.into();
        Ok(())
    }

    /// Turns an agent. The direction can have any length. A zero vector keeps the old direction, so
    /// you can pass a velocity.
    ///
    /// # Errors
    ///
    /// [`Error::UnknownAgent`], or [`Error::Number`] if a coordinate is out of range.
    pub fn set_facing(&mut self, id: Id, facing: impl Into<[f32; D]>) -> Result<(), Error> {
        let facing = facing.into();
        check_coordinates("an agent's facing", &facing)?;
        let agent = self.agent_mut(id)?;
        if normalized(facing).is_some() {
            agent.facing = facing.into();
        }
        Ok(())
    }

    /// Sets an agent's [`visibility`](Agent::visibility).
    ///
    /// # Errors
    ///
    /// [`Error::UnknownAgent`], or [`Error::Number`] unless the factor is from 0 to 1,000.
    pub fn set_visibility(&mut self, id: Id, visibility: f32) -> Result<(), Error> {
        check("visibility", visibility, agent::VISIBILITY)?;
        self.agent_mut(id)?.visibility = visibility;
        Ok(())
    }

    /// Sets an agent's [`samples`](Agent::samples), as when it crouches. This is cheap to call on every
    /// tick.
    ///
    /// # Errors
    ///
    /// [`Error::UnknownAgent`], [`Error::Limit`] past [`MAX_SAMPLES`], and [`Error::Number`] if a
    /// coordinate is out of range.
    pub fn set_samples(
        &mut self,
        id: Id,
        offsets: &[impl Into<[f32; D]> + Copy],
    ) -> Result<(), Error> {
        check_limit("samples on an agent", offsets.len(), MAX_SAMPLES)?;
        for &offset in offsets {
            check_coordinates("an agent's sample", &offset.into())?;
        }
        let samples = &mut self.agent_mut(id)?.samples;
        samples.clear();
        samples.extend(offsets.iter().map(|&offset| Vector::from(offset.into())));
        Ok(())
    }

    /// Changes any fields of an agent, such as its team, or its senses after a hot
    /// reload. The agent keeps its memories, unless its senses are taken away.
    ///
    /// # Errors
    ///
    /// [`Error::UnknownAgent`], and the errors of [`add`](Self::add). The agent is then unchanged.
    pub fn modify(&mut self, id: Id, change: impl FnOnce(&mut Agent<D>)) -> Result<(), Error> {
        let mut agent = self.agent_mut(id)?.clone();
        change(&mut agent);
        self.replace(id, agent)
    }

    fn replace(&mut self, id: Id, agent: Agent<D>) -> Result<(), Error> {
        agent.validate()?;
        let State { slots, events, now, .. } = &mut self.state;
        let slot = &mut slots[id.index()];
        match (slot.agent.as_ref().and_then(|old| old.senses), agent.senses) {
            (Some(old), Some(new)) if old != new => slot.mind.change_senses(&old, *now),
            (Some(_), None) => {
                slot.mind.forget_where(id, |_| true, events);
                slot.mind.trace = None;
            }
            _ => {}
        }
        slot.agent = Some(agent);
        Ok(())
    }

    /// Emits a noise or another stimulus, which the next step delivers.
    ///
    /// # Errors
    ///
    /// [`Error::Number`] or [`Error::Limit`] if a field is out of range.
    pub fn emit(&mut self, stimulus: Stimulus<D>) -> Result<(), Error> {
        stimulus.validate()?;
        self.state.stimuli.push(stimulus);
        Ok(())
    }

    /// Tells an observer at once where a target is, as an alarm does, and makes the observer alert. An
    /// observer that sees the target keeps the position that it sees.
    ///
    /// # Errors
    ///
    /// [`Error::UnknownAgent`], [`Error::Invalid`] if the observer has no senses, and
    /// [`Error::Number`] if a coordinate is out of range.
    pub fn tell(
        &mut self,
        observer: Id,
        target: Id,
        position: impl Into<[f32; D]>,
    ) -> Result<(), Error> {
        let position = position.into();
        check_coordinates("a reported position", &position)?;
        self.agent_mut(target)?;
        require(self.agent_mut(observer)?.senses.is_some(), "the observer", "has no senses")?;
        let percept = Percept::new(target, Sense::Report, position.into(), self.state.now, 1.0);
        self.state.inform(observer, percept);
        Ok(())
    }

    /// Does what [`tell`](Self::tell) does for every observer that notices the target's team.
    ///
    /// # Errors
    ///
    /// [`Error::UnknownAgent`], or [`Error::Number`] if a coordinate is out of range.
    pub fn tell_all(&mut self, target: Id, position: impl Into<[f32; D]>) -> Result<(), Error> {
        let position = position.into();
        check_coordinates("a reported position", &position)?;
        let team = self.agent_mut(target)?.team;
        let percept = Percept::new(target, Sense::Report, position.into(), self.state.now, 1.0);
        for index in 0..self.state.slots.len() {
            let slot = &self.state.slots[index];
            if slot.agent.as_ref().is_some_and(|agent| agent.notices.contains(team)) {
                self.state.inform(Id::new(index, slot.generation), percept);
            }
        }
        Ok(())
    }

    /// Erases an observer's memory of a target, if it has one.
    pub fn forget(&mut self, observer: Id, target: Id) {
        if self.memory(observer, target).is_some() {
            let State { slots, events, .. } = &mut self.state;
            slots[observer.index()].mind.forget_where(
                observer,
                |slot| slot == target.index,
                events,
            );
        }
    }

    /// Advances by `dt` seconds. Stimuli and reports travel in straight lines.
    ///
    /// `line_of_sight(eye, point)` says whether nothing blocks the ray. Each call takes one unit of
    /// `budget`. A pair that the budget does not cover keeps its last result, and becomes more urgent.
    pub fn step(
        &mut self,
        dt: f32,
        budget: &mut u32,
        line_of_sight: impl FnMut(Point<D>, Point<D>) -> bool,
    ) -> StepReport {
        self.step_with_paths(dt, budget, line_of_sight, |from, to, _| Some(distance(from, to)))
    }

    /// The same as [`step`](Self::step), but noises and reports travel along paths.
    ///
    /// `path_distance(from, to, limit)` gives the length of the path from a stimulus to a listener, or
    /// `None` if there is none. It may give up past `limit`, and may add distance for a shut door. It
    /// is called once for each listener within a straight distance of `limit`, with the calls for one
    /// stimulus together. These calls do not take from the budget.
    pub fn step_with_paths(
        &mut self,
        dt: f32,
        budget: &mut u32,
        mut line_of_sight: impl FnMut(Point<D>, Point<D>) -> bool,
        mut path_distance: impl FnMut(Point<D>, Point<D>, f32) -> Option<f32>,
    ) -> StepReport {
        type Advance<const D: usize> = fn(
            &mut Perception<D>,
            f32,
            &mut u32,
            &mut LineOfSight<'_, D>,
            &mut PathDistance<'_, D>,
        ) -> StepReport;
        static ADVANCE: (Advance<2>, Advance<3>) = (Perception::advance, Perception::advance);
        let advance = precompiled::select::<Advance<D>, D>(&ADVANCE);
        advance(self, time_step(dt), budget, &mut line_of_sight, &mut path_distance)
    }

    fn advance(
        &mut self,
        dt: f32,
        budget: &mut u32,
        line_of_sight: &mut LineOfSight<'_, D>,
        path_distance: &mut PathDistance<'_, D>,
    ) -> StepReport {
        let state = &mut self.state;
        state.events.drain(..state.published);
        let report = self.sight.step(state, dt, budget, line_of_sight);
        stimulus::deliver(state, &mut self.sight.listeners, path_distance);
        state.published = state.events.len();
        report
    }

    /// What happened in the last step, and between that step and the one before it.
    pub fn events(&self) -> &[Event<D>] {
        &self.state.events[..self.state.published]
    }

    /// What an observer remembers of a target.
    pub fn memory(&self, observer: Id, target: Id) -> Option<Memory<D>> {
        let slot = self.state.slot(observer)?;
        let senses = slot.agent.as_ref()?.senses.as_ref()?;
        let record = slot.mind.record(target).filter(|_| self.state.is_current(target))?;
        Some(record.recall(senses, self.state.now))
    }

    /// All of an observer's memories, with the targets in sight first.
    pub fn memories(&self, observer: Id) -> impl Iterator<Item = Memory<D>> {
        let slot = self.state.slot(observer);
        let parts = slot.and_then(|slot| Some((&slot.mind, slot.agent.as_ref()?.senses.as_ref()?)));
        parts.into_iter().flat_map(|(mind, senses)| {
            let current = mind.records.iter().filter(|record| self.state.is_current(record.target));
            current.map(|record| record.recall(senses, self.state.now))
        })
    }

    /// The memory that matters most to an observer: the highest level, then a target in sight, then the
    /// highest awareness, then the nearest remembered position.
    pub fn focus(&self, observer: Id) -> Option<Memory<D>> {
        let position = self.get(observer)?.position;
        let rank = |memory: &Memory<D>| {
            (memory.level, memory.visible, memory.awareness, -distance(position, memory.position))
        };
        self.memories(observer)
            .reduce(|best, next| if rank(&next) > rank(&best) { next } else { best })
    }

    /// An observer's highest level of awareness of any target.
    pub fn level(&self, observer: Id) -> Level {
        self.memories(observer).map(|memory| memory.level).max().unwrap_or(Level::Unaware)
    }

    /// The latest stimulus that an observer perceived and that no agent caused, such as a thrown coin.
    /// It lasts until it is cleared, or for the observer's [`memory_time`](Senses::memory_time).
    pub fn disturbance(&self, observer: Id) -> Option<Disturbance<D>> {
        let slot = self.state.slot(observer)?;
        slot.mind.trace?.recall(slot.agent.as_ref()?.senses.as_ref()?, self.state.now)
    }

    /// Clears an observer's [`disturbance`](Self::disturbance), once it has been investigated.
    pub fn clear_disturbance(&mut self, observer: Id) {
        if self.state.slot(observer).is_some() {
            self.state.slots[observer.index()].mind.trace = None;
        }
    }

    /// The newest thing that an observer has to investigate: its [`disturbance`](Self::disturbance), or
    /// the last known position of a target to which it is suspicious or alert.
    pub fn lead(&self, observer: Id) -> Option<Disturbance<D>> {
        let slot = self.state.slot(observer)?;
        let senses = slot.agent.as_ref()?.senses.as_ref()?;
        slot.mind.lead(senses, self.state.now, |target| self.state.is_current(target))
    }

    /// Stops what an observer perceived at least `min_age` seconds ago from being its
    /// [`lead`](Self::lead). Pass 0 for everything so far. Memories and awareness are not changed.
    pub fn dismiss_leads(&mut self, observer: Id, min_age: f32) {
        if self.state.slot(observer).is_some() {
            let dismissed = &mut self.state.slots[observer.index()].mind.dismissed_until;
            *dismissed = self.state.now.before(time_step(min_age)).max(*dismissed);
        }
    }

    /// An observer's vision cone, or `None` if it has no senses.
    pub fn view(&self, observer: Id) -> Option<View<D>> {
        self.get(observer)?.view()
    }
}
