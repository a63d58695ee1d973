//! The states, transitions and settings from which a fuzzy machine is built.

use crate::{Error, Name, Reading};

crate::names! {
    /// The activation rule: which states are active, and so have their hooks called.
    /// [`Agent::blend`](super::Agent::blend) mixes the states' outputs under either rule.
    #[doc(alias = "activation")]
    pub enum Acting {
        /// Every state whose degree reaches [`Settings::enter`].
        All,
        /// Only the state with the highest degree (winner takes all).
        Strongest,
    }
}

/// The activation rule, and the hysteresis that stops states from flickering on and off.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// Which states are active. [`Acting::All`] by default.
    pub acting: Acting,
    /// With [`Acting::All`], the degree at which a state becomes active. Above 0 and at most 1; 0.1
    /// by default.
    pub enter: f32,
    /// With [`Acting::All`], the degree below which an active state becomes inactive. Above 0 and at
    /// most `enter`; 0.05 by default. Make the gap to `enter` wider than the noise in your inputs.
    pub exit: f32,
    /// The lead in degree that a state needs to replace the strongest state. No lead is needed if
    /// the strongest state's degree is 0. At least 0 and below 1; 0.1 by default.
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

/// A fuzzy transition: a flow of membership from one state to another.
///
/// In one tick it moves this fraction of the source state's degree: `weight` × the minimum of `when`
/// × `rate` × `dt`, where `rate` × `dt` is capped at 1. If the fractions of a state's transitions add
/// up to more than 1, they are normalised.
#[derive(Clone, Debug, PartialEq)]
pub struct Transition<S, I> {
    /// The destination state.
    pub to: S,
    /// The condition, which is the minimum of these readings (fuzzy AND). With no readings it is 1.
    pub when: Vec<Reading<I>>,
    /// The fraction moved per second when the condition is 1: 0 or more, where 0.1 moves half in
    /// about 7 seconds. Infinite by default, which moves the whole fraction on every tick.
    pub rate: f32,
    /// Scales the fraction that is moved. From 0 to 1; 1 by default.
    pub weight: f32,
}

impl<S: Name, I: Name> Transition<S, I> {
    /// An unconditional transition that moves the whole degree to `state` in one tick.
    pub fn to(state: S) -> Self {
        Self { to: state, when: Vec::new(), rate: f32::INFINITY, weight: 1.0 }
    }

    /// Adds a reading to the [condition](Self::when).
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

/// The definition of a fuzzy state: the source of its degree, its rate limits and its transitions.
#[derive(Clone, Debug, PartialEq)]
pub struct State<S, I> {
    /// The variant that this defines.
    pub name: S,
    /// The readings whose minimum, times `weight`, gives the state's degree on each tick. With no
    /// readings, the degree changes only through transitions.
    pub degree: Vec<Reading<I>>,
    /// Scales the `degree` readings, and must be 1 if there are none. From 0 to 1; 1 by default.
    pub weight: f32,
    /// The maximum increase of the degree per second. 0 or more; infinite by default, and 2 gives a
    /// quick fade. Inflow above this rate, or above a degree of 1, is discarded.
    pub rise: f32,
    /// The maximum decrease of the degree per second. 0 or more; infinite by default.
    pub fall: f32,
    /// The transitions out of this state.
    pub transitions: Vec<Transition<S, I>>,
}

impl<S: Name, I: Name> State<S, I> {
    /// A state whose degree changes only through transitions.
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

    /// Adds a reading from which the state takes its [degree](Self::degree).
    #[must_use]
    pub fn reading(mut self, reading: Reading<I>) -> Self {
        self.degree.push(reading);
        self
    }

    /// Sets the rate limits [`rise`](Self::rise) and [`fall`](Self::fall), in degree per second.
    #[must_use]
    pub fn limited(self, rise: f32, fall: f32) -> Self {
        Self { rise, fall, ..self }
    }
}
