//! The states, transitions and settings from which a fuzzy machine is built.

use crate::{Error, Name, Reading};

crate::names! {
    /// Which states are active, and so have their hooks called. To mix the states' outputs into
    /// one, use [`Agent::blend`](super::Agent::blend) with either.
    pub enum Acting {
        /// Every state whose degree is high enough.
        All,
        /// Only the state with the highest degree.
        Strongest,
    }
}

/// Which states act, and the hysteresis that stops them flickering.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// Which states are active. [`Acting::All`] by default.
    pub acting: Acting,
    /// With [`Acting::All`], a state becomes active at this degree: above 0 and at most 1. 0.1 by
    /// default.
    pub enter: f32,
    /// It then stays active until its degree is under this, which is above 0 and at most `enter`.
    /// 0.05 by default. Make the gap wider than the noise in your inputs.
    pub exit: f32,
    /// The lead in degree that a state needs to replace the strongest state, unless that is at 0.
    /// From 0 to under 1; 0.1 by default.
    pub margin: f32,
}

impl Default for Settings {
    fn default() -> Self {
        Self { acting: Acting::All, enter: 0.1, exit: 0.05, margin: 0.1 }
    }
}

impl Settings {
    pub(super) fn check(self) -> Result<(), Error> {
        let Self { enter, exit, margin, .. } = self;
        let item = "settings";
        Error::check(enter > 0.0 && enter <= 1.0, item, "enter", enter, "above 0 and at most 1")?;
        Error::check(
            exit > 0.0 && exit <= enter,
            item,
            "exit",
            exit,
            "above 0 and at most `enter`",
        )?;
        Error::check((0.0..1.0).contains(&margin), item, "margin", margin, "from 0 to under 1")
    }
}

/// A flow of degree from one state to another. In one tick it moves this fraction of its state's
/// degree: `weight` × the minimum of `when` × `rate` × `dt`, where `rate` × `dt` is at most 1. If a
/// state's fractions add up to more than 1, they are normalised.
#[derive(Clone, Debug, PartialEq)]
pub struct Transition<S, I> {
    /// Where the degree goes.
    pub to: S,
    /// Its condition: the minimum of these readings (fuzzy AND). With none, the condition is 1.
    pub when: Vec<Reading<I>>,
    /// The fraction moved per second when the condition is 1: 0 or more, where 0.1 moves half in
    /// about 7 seconds. Infinite by default, which moves the whole fraction on every tick.
    pub rate: f32,
    /// From 0 to 1, and 1 by default.
    pub weight: f32,
}

impl<S: Name, I: Name> Transition<S, I> {
    /// A transition that moves everything at once.
    pub fn to(state: S) -> Self {
        Self { to: state, when: Vec::new(), rate: f32::INFINITY, weight: 1.0 }
    }

    /// Adds a reading to its [condition](Self::when).
    #[must_use]
    pub fn when(mut self, reading: Reading<I>) -> Self {
        self.when.push(reading);
        self
    }

    /// Sets the [rate](Self::rate).
    #[must_use]
    pub fn at_rate(self, rate: f32) -> Self {
        Self { rate, ..self }
    }

    /// Sets the [weight](Self::weight).
    #[must_use]
    pub fn weighted(self, weight: f32) -> Self {
        Self { weight, ..self }
    }
}

/// A state, where its degree comes from, and where it flows.
#[derive(Clone, Debug, PartialEq)]
pub struct State<S, I> {
    /// Which state this is.
    pub name: S,
    /// If there are any, its degree is recomputed on each tick: the minimum of these, times
    /// `weight`. With none, it keeps what has flowed into it.
    pub degree: Vec<Reading<I>>,
    /// From 0 to 1, and 1 by default.
    pub weight: f32,
    /// The most that its degree gains in a second. Infinite by default; 2 is a quick fade. Degree
    /// that flows in faster than this, or past 1, is lost.
    pub rise: f32,
    /// The most that its degree loses in a second. Infinite by default.
    pub fall: f32,
    /// The flows out of it.
    pub transitions: Vec<Transition<S, I>>,
}

impl<S: Name, I: Name> State<S, I> {
    /// A state that keeps its degree, except for what flows in and out.
    pub fn new(name: S, transitions: impl IntoIterator<Item = Transition<S, I>>) -> Self {
        let transitions = transitions.into_iter().collect();
        Self {
            name,
            degree: Vec::new(),
            weight: 1.0,
            rise: f32::INFINITY,
            fall: f32::INFINITY,
            transitions,
        }
    }

    /// Adds a reading from which it takes its [degree](Self::degree).
    #[must_use]
    pub fn reading(mut self, reading: Reading<I>) -> Self {
        self.degree.push(reading);
        self
    }

    /// Limits how fast its degree [rises](Self::rise) and [falls](Self::fall).
    #[must_use]
    pub fn limited(self, rise: f32, fall: f32) -> Self {
        Self { rise, fall, ..self }
    }
}
