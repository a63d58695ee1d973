//! Noises, damage, the game's own stimuli, and reports between allies.

use super::memory::{Clock, Percept};
use super::mind::Trace;
use super::{Agent, Event, EventKind, Id, Level, PathDistance, Senses, State};
use crate::error::{FRACTION, NON_NEGATIVE, check, check_coordinates, check_limit};
use crate::geometry::{array, distance};
use crate::point_index::PointIndex;
use crate::{Error, Point};

/// The way in which an observer learned something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Sense {
    /// The observer saw the target.
    Sight,
    /// The observer heard a noise.
    Hearing,
    /// The observer was hit.
    Damage,
    /// An ally or the game told the observer.
    Report,
    /// One of the game's own kinds, such as smell, numbered from 0 to 31.
    Custom(u8),
}

/// Something that observers perceive without seeing it. Pass it to
/// [`Perception::emit`](super::Perception::emit).
///
/// With a `source`, it updates each listener's memory of that agent. Without one, it becomes the
/// listener's [`disturbance`](super::Perception::disturbance).
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Stimulus<const D: usize> {
    /// The sense that perceives it.
    pub sense: Sense,
    /// Where it comes from.
    pub position: Point<D>,
    /// The distance that it carries, in world units: a noise's loudness. At least 0.
    pub radius: f32,
    /// The awareness of the source that a listener has afterwards, at least. Stimuli do not add up, so
    /// it does not matter how often footsteps are emitted. From 0 to 1.
    pub awareness: f32,
    /// The agent that caused it. Listeners that do not notice this agent's team ignore the stimulus.
    pub source: Option<Id>,
    /// The only agent that perceives it, whatever the distance and teams.
    pub recipient: Option<Id>,
    /// Whether it travels in a straight line even in
    /// [`step_with_paths`](super::Perception::step_with_paths).
    pub through_walls: bool,
}

impl<const D: usize> Stimulus<D> {
    /// A noise that ordinary hearing picks up within a distance of `loudness`. Its awareness is 0.5.
    pub fn noise(position: impl Into<[f32; D]>, loudness: f32) -> Self {
        Self {
            sense: Sense::Hearing,
            position: position.into().into(),
            radius: loudness,
            awareness: 0.5,
            source: None,
            recipient: None,
            through_walls: false,
        }
    }

    /// A hit on `victim` that came from `origin`. Its awareness is 1.
    pub fn damage(victim: Id, origin: impl Into<[f32; D]>) -> Self {
        Self {
            sense: Sense::Damage,
            awareness: 1.0,
            recipient: Some(victim),
            ..Self::noise(origin, 0.0)
        }
    }

    /// A stimulus of the game's own `kind`, from 0 to 31. Its awareness is 0.5.
    pub fn custom(kind: u8, position: impl Into<[f32; D]>, radius: f32) -> Self {
        Self { sense: Sense::Custom(kind), ..Self::noise(position, radius) }
    }

    /// Sets the agent that caused the stimulus.
    #[must_use]
    pub fn caused_by(self, source: Id) -> Self {
        Self { source: Some(source), ..self }
    }

    /// Sets the awareness that the stimulus causes.
    #[must_use]
    pub fn with_awareness(self, awareness: f32) -> Self {
        Self { awareness, ..self }
    }

    /// Makes the stimulus travel in a straight line.
    #[must_use]
    pub fn through_walls(self) -> Self {
        Self { through_walls: true, ..self }
    }

    /// Checks every field, as [`Perception::emit`](super::Perception::emit) does.
    ///
    /// # Errors
    ///
    /// [`Error::Number`] or [`Error::Limit`] if a field is out of range.
    pub fn validate(&self) -> Result<(), Error> {
        check_coordinates("a stimulus's position", self.position.coords.as_slice())?;
        check("a stimulus's radius", self.radius, NON_NEGATIVE)?;
        if let Sense::Custom(kind) = self.sense {
            check_limit("custom kinds of stimulus", usize::from(kind) + 1, u32::BITS as usize)?;
        }
        check("a stimulus's awareness", self.awareness, FRACTION)
    }

    /// The distance within which these senses perceive the stimulus, if they can at all.
    fn range_for(&self, senses: &Senses) -> Option<f32> {
        match self.sense {
            Sense::Hearing => (senses.hearing > 0.0).then_some(self.radius * senses.hearing),
            Sense::Custom(kind) => (senses.custom_kinds >> kind & 1 == 1).then_some(self.radius),
            _ => Some(self.radius),
        }
    }
}

/// A sighting on its way to the observer's allies.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Report<const D: usize> {
    pub sender: Id,
    pub due: Clock,
    pub percept: Percept<D>,
}

/// A spatial index of the observers, which is built only on steps that need it.
#[derive(Default)]
pub(super) struct Listeners<const D: usize> {
    index: PointIndex<D>,
    points: Vec<(u32, [f32; D])>,
    best_hearing: f32,
    nearby: Vec<u32>,
}

impl<const D: usize> Listeners<D> {
    fn rebuild(&mut self, state: &State<D>, cell_size: f32) {
        self.points.clear();
        self.best_hearing = 1.0;
        for (index, slot) in (0..).zip(&state.slots) {
            if let Some(Agent { senses: Some(senses), position, .. }) = &slot.agent {
                self.points.push((index, array(&position.coords)));
                self.best_hearing = self.best_hearing.max(senses.hearing);
            }
        }
        self.index.rebuild(&self.points, cell_size.max(1e-3));
    }

    /// The slots of the observers within `radius`, in ascending order.
    fn near(&mut self, centre: Point<D>, radius: f32) -> &[u32] {
        self.nearby.clear();
        self.index.visit_near(array(&centre.coords), radius, |entries| {
            for entry in entries {
                if distance(centre, self.index.point(entry).into()) <= radius {
                    self.nearby.push(self.index.keys[entry]);
                }
            }
        });
        self.nearby.sort_unstable();
        &self.nearby
    }
}

/// Delivers every stimulus, and the reports that are due.
pub(super) fn deliver<const D: usize>(
    state: &mut State<D>,
    listeners: &mut Listeners<D>,
    path_distance: &mut PathDistance<'_, D>,
) {
    let now = state.now;
    let share_range = |report: &Report<D>| Some(state.agent(report.sender)?.senses?.share_range);
    let due = state.reports.iter().find(|report| report.due <= now);
    // Any one radius is a good enough cell size.
    let radius = state.stimuli.iter().map(|stimulus| stimulus.radius).reduce(f32::max);
    let Some(cell_size) = radius.or(due.map(|report| share_range(report).unwrap_or(1.0))) else {
        return;
    };
    listeners.rebuild(state, cell_size.max(due.and_then(share_range).unwrap_or(0.0)));

    for index in 0..state.stimuli.len() {
        deliver_stimulus(state, state.stimuli[index], listeners, path_distance);
    }
    state.stimuli.clear();
    let mut reports = std::mem::take(&mut state.reports);
    for batch in reports.chunk_by(|a, b| a.sender == b.sender && a.due == b.due) {
        if batch[0].due <= now {
            deliver_reports(state, batch, listeners, path_distance);
        }
    }
    reports.retain(|report| report.due > now);
    state.reports = reports;
}

/// The id, the agent and the senses of the observer in a slot.
fn observer_in<const D: usize>(state: &State<D>, index: u32) -> Option<(Id, &Agent<D>, &Senses)> {
    let slot = &state.slots[index as usize];
    let agent = slot.agent.as_ref()?;
    Some((Id { index, generation: slot.generation }, agent, agent.senses.as_ref()?))
}

fn deliver_stimulus<const D: usize>(
    state: &mut State<D>,
    mut stimulus: Stimulus<D>,
    listeners: &mut Listeners<D>,
    path_distance: &mut PathDistance<'_, D>,
) {
    // A stimulus whose source has been removed, such as a grenade, is still perceived.
    let team = stimulus.source.and_then(|source| state.agent(source)).map(|source| source.team);
    stimulus.source = stimulus.source.filter(|_| team.is_some());
    if let Some(recipient) = stimulus.recipient {
        let senses = state.agent(recipient).and_then(|agent| agent.senses.as_ref());
        if senses.is_some_and(|senses| stimulus.range_for(senses).is_some()) {
            perceive(state, recipient, &stimulus);
        }
        return;
    }
    for &index in listeners.near(stimulus.position, stimulus.radius * listeners.best_hearing) {
        let Some((id, agent, senses)) = observer_in(state, index) else { continue };
        let Some(range) = stimulus.range_for(senses) else { continue };
        let mut has_path = || {
            path_distance(stimulus.position, agent.position, range)
                .is_some_and(|path| path <= range)
        };
        if Some(id) != stimulus.source
            && team.is_none_or(|team| agent.notices.contains(team))
            && distance(stimulus.position, agent.position) <= range
            && (stimulus.through_walls || has_path())
        {
            perceive(state, id, &stimulus);
        }
    }
}

fn perceive<const D: usize>(state: &mut State<D>, observer: Id, stimulus: &Stimulus<D>) {
    let Stimulus { sense, position, awareness, source, .. } = *stimulus;
    if let Some(source) = source {
        return state.inform(observer, Percept::new(source, sense, position, state.now, awareness));
    }
    state.slots[observer.index()].mind.trace = Some(Trace { position, sense, time: state.now });
    state.events.push(Event { observer, target: None, position, kind: EventKind::Sensed(sense) });
}

/// Delivers reports from one sender. A sender that was removed during the delay tells nobody.
fn deliver_reports<const D: usize>(
    state: &mut State<D>,
    batch: &[Report<D>],
    listeners: &mut Listeners<D>,
    path_distance: &mut PathDistance<'_, D>,
) {
    let sender = batch[0].sender;
    let Some(&Agent { position: origin, allies, senses: Some(senses), .. }) = state.agent(sender)
    else {
        return;
    };
    let range = senses.share_range;
    for &index in listeners.near(origin, range) {
        let Some((id, &Agent { position, team, notices, .. }, _)) = observer_in(state, index)
        else {
            continue;
        };
        if id == sender || !allies.contains(team) {
            continue;
        }
        let mut is_in_earshot = None;
        for Report { percept, .. } in batch {
            let is_noticed =
                state.agent(percept.target).is_some_and(|target| notices.contains(target.team));
            // An alert ally with knowledge as recent as the report has nothing to learn.
            let knows = state.slots[id.index()].mind.record(percept.target).is_some_and(|record| {
                record.level == Level::Alert && (record.visible || record.time >= percept.time)
            });
            let find_path =
                || path_distance(origin, position, range).is_some_and(|path| path <= range);
            if is_noticed && !knows && *is_in_earshot.get_or_insert_with(find_path) {
                state.inform(id, *percept);
            }
        }
    }
}
