//! What an observer remembers of one target, and the events that report changes to it.

use super::{Id, Sense, Senses};
use crate::geometry::{array, offset, sum};
use crate::{MAX_COORDINATE, Point, Vector};

/// Game time in nanoseconds. An integer loses no precision however long the game runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Clock(u64);

impl Clock {
    pub const NEVER: Self = Self(u64::MAX);

    #[inline]
    pub fn after(self, seconds: f32) -> Self {
        Self(self.0.saturating_add((f64::from(seconds) * 1e9 + 0.5) as u64))
    }

    /// `None` if that is before the start of the game.
    pub fn before(self, seconds: f32) -> Option<Self> {
        self.0.checked_sub(Self(0).after(seconds).0).map(Self)
    }

    #[inline]
    pub fn seconds_since(self, earlier: Self) -> f32 {
        (self.0.saturating_sub(earlier.0).min(i64::MAX as u64) as i64 as f64 * 1e-9) as f32
    }
}

/// How aware an observer is of a target.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Level {
    /// Awareness has not reached [`Senses::suspicious_at`], or has decayed to 0.
    #[default]
    Unaware,
    /// Awareness has reached [`Senses::suspicious_at`].
    Suspicious,
    /// Awareness has reached 1, and has not decayed to [`Senses::calm_at`].
    Alert,
}

/// What an observer believes about a target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Memory<const D: usize> {
    /// The target.
    pub target: Id,
    /// The last known position.
    pub position: Point<D>,
    /// The last known velocity. It is zero after a noise or damage.
    pub velocity: Vector<D>,
    /// Where the target would be if it kept its velocity for up to [`Senses::prediction_time`]. This
    /// may be inside a wall.
    pub predicted: Point<D>,
    /// The seconds since the target was at `position`.
    pub age: f32,
    /// 1 for a fresh memory, falling linearly to 0 when the target is forgotten.
    pub confidence: f32,
    /// From 0 to 1.
    pub awareness: f32,
    /// The level that the awareness has reached.
    pub level: Level,
    /// Whether the target is in sight.
    pub visible: bool,
    /// The sense that gave `position`.
    pub sense: Sense,
}

/// Something to investigate, from [`Perception::disturbance`](super::Perception::disturbance) or
/// [`Perception::lead`](super::Perception::lead).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Disturbance<const D: usize> {
    /// Where it was perceived.
    pub position: Point<D>,
    /// The sense that perceived it.
    pub sense: Sense,
    /// The seconds since it was perceived.
    pub age: f32,
}

/// A change in what an observer knows.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Event<const D: usize> {
    /// The observer.
    pub observer: Id,
    /// The target. It is `None` only for a stimulus that no agent caused.
    pub target: Option<Id>,
    /// The target's last known position, or the position of the stimulus.
    pub position: Point<D>,
    /// What happened.
    pub kind: EventKind,
}

/// The kinds of [`Event`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum EventKind {
    /// The target came into sight. The observer may still be [`Level::Unaware`].
    Gained,
    /// The target went out of sight. Every `Gained` is followed by one `Lost`, unless the observer is
    /// removed first.
    Lost,
    /// The memory expired or was erased, or the target was removed.
    Forgotten,
    /// Awareness rose or fell to another level.
    LevelChanged {
        /// The level before.
        from: Level,
        /// The level now.
        to: Level,
    },
    /// A stimulus was perceived, or a report reached an observer that was not yet alert.
    Sensed(Sense),
}

/// News of a target from a sense other than sight.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Percept<const D: usize> {
    pub target: Id,
    pub sense: Sense,
    pub position: Point<D>,
    pub velocity: Vector<D>,
    /// When the target was at `position`.
    pub time: Clock,
    /// The awareness that the observer has afterwards, at least.
    pub awareness: f32,
}

impl<const D: usize> Percept<D> {
    pub fn new(target: Id, sense: Sense, position: Point<D>, time: Clock, awareness: f32) -> Self {
        Self { target, sense, position, velocity: [0.0; D].into(), time, awareness }
    }
}

/// The stored form of a [`Memory`].
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Record<const D: usize> {
    pub target: Id,
    pub position: Point<D>,
    pub velocity: Vector<D>,
    /// When the target was at `position`.
    pub time: Clock,
    /// The awareness at `awareness_time`. It decays from then on while the target is out of sight.
    pub awareness: f32,
    pub awareness_time: Clock,
    pub level: Level,
    pub visible: bool,
    pub sense: Sense,
}

impl<const D: usize> Record<D> {
    pub fn new(target: Id, position: Point<D>, sense: Sense, time: Clock) -> Self {
        Self {
            target,
            position,
            velocity: [0.0; D].into(),
            time,
            awareness: 0.0,
            awareness_time: time,
            level: Level::Unaware,
            visible: false,
            sense,
        }
    }

    pub fn event(&self, observer: Id, kind: EventKind) -> Event<D> {
        Event { observer, target: Some(self.target), position: self.position, kind }
    }

    fn awareness_at(&self, senses: &Senses, time: Clock) -> f32 {
        if self.visible {
            return self.awareness;
        }
        (self.awareness - time.seconds_since(self.awareness_time) / senses.calm_time).max(0.0)
    }

    /// Applies the decay up to `time` to the stored awareness.
    pub fn settle(&mut self, senses: &Senses, time: Clock) {
        self.awareness = self.awareness_at(senses, time);
        self.awareness_time = time;
    }

    pub fn recall(&self, senses: &Senses, now: Clock) -> Memory<D> {
        let age = now.seconds_since(self.time);
        let lead = age.min(senses.prediction_time);
        let drift = array(&self.velocity).map(|speed| speed * lead);
        Memory {
            target: self.target,
            position: self.position,
            velocity: self.velocity,
            predicted: sum(array(&self.position.coords), drift).into(),
            age,
            confidence: (1.0 - age / senses.memory_time).max(0.0),
            awareness: self.awareness_at(senses, now),
            level: self.level,
            visible: self.visible,
            sense: self.sense,
        }
    }

    #[inline]
    pub fn set_level(&mut self, observer: Id, to: Level, events: &mut Vec<Event<D>>) {
        if to != self.level {
            events.push(self.event(observer, EventKind::LevelChanged { from: self.level, to }));
            self.level = to;
        }
    }

    /// Raises the awareness to at least `awareness`, and the level with it.
    #[inline]
    pub fn raise(
        &mut self,
        observer: Id,
        senses: &Senses,
        awareness: f32,
        events: &mut Vec<Event<D>>,
    ) {
        self.awareness = self.awareness.max(awareness).min(1.0);
        let reached = match self.awareness {
            1.0.. => Level::Alert,
            awareness if awareness >= senses.suspicious_at => Level::Suspicious,
            _ => Level::Unaware,
        };
        self.set_level(observer, self.level.max(reached), events);
    }

    /// Notes where a ray found the target. Without a known velocity, estimates it from the previous
    /// sighting, provided that the target has been in sight since.
    #[inline]
    pub fn sight(&mut self, position: Point<D>, velocity: Option<Vector<D>>, now: Clock) {
        let elapsed = now.seconds_since(self.time);
        if let Some(velocity) = velocity {
            self.velocity = velocity;
        } else if !self.visible {
            self.velocity = [0.0; D].into();
        } else if elapsed > 0.0 {
            let speed = |moved: f32| (moved / elapsed).clamp(-MAX_COORDINATE, MAX_COORDINATE);
            self.velocity = offset(self.position, position).map(speed).into();
        }
        self.position = position;
        self.time = now;
        self.sense = Sense::Sight;
    }

    /// When the decaying awareness falls out of `level`.
    pub fn level_ends(&self, senses: &Senses, level: Level) -> Clock {
        let threshold = match level {
            Level::Alert => senses.calm_at,
            Level::Suspicious => 0.0,
            Level::Unaware => return Clock::NEVER,
        };
        self.awareness_time.after((self.awareness - threshold) * senses.calm_time)
    }

    /// When the next event is due, for a target that is out of sight.
    pub fn next_due(&self, senses: &Senses) -> Clock {
        self.level_ends(senses, self.level).min(self.time.after(senses.memory_time))
    }

    /// Reports every change that ends this memory.
    pub fn end(mut self, observer: Id, events: &mut Vec<Event<D>>) {
        if self.visible {
            events.push(self.event(observer, EventKind::Lost));
        }
        self.set_level(observer, Level::Unaware, events);
        events.push(self.event(observer, EventKind::Forgotten));
    }
}
