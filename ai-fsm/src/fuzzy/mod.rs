//! Fuzzy state machines (FuSM).
//!
//! An agent is in several states at once, each with a degree of membership from 0 to 1, and each
//! state acts in proportion to its degree, as in Schwab, *AI Game Engine Programming* (2004). A
//! degree is either read from the game's inputs or flows in from other states, so behaviour blends
//! smoothly where a finite machine would switch.
//!
//! ```
//! use ai_fsm::fuzzy::Machine;
//!
//! ai_fsm::names! {
//!     enum Plant { Thriving, Withering }
//!     enum Input { Water }
//! }
//! # #[cfg(feature = "ron")] {
//! let machine: Machine<Plant, Input> = Machine::from_ron("plant.ron", "(states: [
//!     (name: Thriving, transitions: [(to: Withering, when: [(input: Water, from: 1, to: 0)], rate: 0.5)]),
//!     (name: Withering, transitions: [(to: Thriving, when: [(input: Water)], rate: 0.1)]),
//! ])")?;
//! let mut plant = machine.start(&mut |_| 0.0);
//! machine.tick(&mut plant, 1.0, &mut |Input::Water| 0.5);
//! assert_eq!(plant.degree(Plant::Withering), 0.25);
//! let [food] = plant.blend(|state| if state == Plant::Thriving { [8.0] } else { [0.0] });
//! assert_eq!(food, 6.0);
//! # }
//! # Ok::<(), ai_fsm::ParseError>(())
//! ```
//!
//! A tick has four steps:
//! 1. A state with [`degree`](State::degree) readings takes its degree from them. Any other state
//!    keeps its degree.
//! 2. Each [`Transition`] moves a fraction of that degree to another state. The transitions are
//!    simultaneous, so their order does not matter.
//! 3. Each degree moves towards the result, no faster than the state's `rise` and `fall` allow.
//! 4. States that are no longer active are exited, newly active states are entered, and every active
//!    state is updated.
//!
//! For thousands of agents, [`Machine::tick_all`] gives the same degrees faster, using SIMD.

mod agent;
mod batch;
mod definition;
mod explain;
#[cfg(feature = "ron")]
mod read;
mod run;

pub use self::agent::Agent;
pub use self::definition::{Acting, Settings, State, Transition};
pub use self::explain::{Explanation, Flow, Standing};
pub use self::run::Handler;
use crate::error::Fault;
use crate::name::positions;
use crate::{Error, Name, Numbered, Reading};

/// The maximum number of variants in a fuzzy machine's enum of states.
pub const MAX_STATES: usize = 32;
/// The maximum number of transitions out of one state, and of readings in one list.
pub const MAX_ITEMS: usize = 64;

/// Up to this many states, a tick adds whole arrays of degrees, which stay in registers. That work
/// grows with the square of the number of states, so larger machines add to one element at a time.
const MAX_DENSE_STATES: usize = 8;

/// A validated fuzzy state machine over the game's states `S` and inputs `I`. The
/// [module's page](self) has an example.
///
/// Hot reload needs no extra step: each state keeps its degree, and on the next tick the degree of a
/// removed state passes to the first state.
#[doc(alias = "FuSM", alias = "fuzzy state machine")]
#[derive(Clone, Debug)]
pub struct Machine<S: Numbered, I> {
    states: Vec<State<S, I>>,
    settings: Settings,
    /// The variants that are not declared.
    undeclared: Vec<S>,
    /// The rate limits, indexed by [`Name::index`].
    rise: S::Numbers,
    fall: S::Numbers,
    /// For each variant, the degrees that are 1 for it and 0 for the others.
    unit_vectors: Vec<S::Numbers>,
}

impl<S: Numbered, I: Name> Machine<S, I> {
    /// Validates and compiles `states`. An agent starts with degree 1 in the first.
    ///
    /// ```
    /// use ai_fsm::Reading;
    /// use ai_fsm::fuzzy::{Machine, Settings, State};
    ///
    /// ai_fsm::names! { enum Mood { Afraid } enum Input { Threat } }
    /// let afraid = State::new(Mood::Afraid, []).reading(Reading::of(Input::Threat));
    /// let machine = Machine::new([afraid], Settings::default())?;
    /// let mut agent = machine.start(&mut |_| 0.0);
    /// machine.tick(&mut agent, 0.1, &mut |_| 0.25);
    /// assert_eq!(agent.degree(Mood::Afraid), 0.25);
    /// # Ok::<(), ai_fsm::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// - [`Error::Empty`] if there are no states.
    /// - [`Error::Duplicate`] or [`Error::Undeclared`] for a state that is declared twice or never.
    /// - [`Error::Number`] for a setting, a rate, a weight or a reading that is out of range.
    /// - [`Error::Limit`] past [`MAX_STATES`] or [`MAX_ITEMS`].
    pub fn new(
        states: impl IntoIterator<Item = State<S, I>>,
        settings: Settings,
    ) -> Result<Self, Error> {
        Ok(Self::compile(states.into_iter().collect(), settings)?)
    }

    /// The states, as they were declared.
    pub fn states(&self) -> &[State<S, I>] {
        &self.states
    }

    /// The settings.
    pub fn settings(&self) -> Settings {
        self.settings
    }

    /// The tunable weights. For each state in order of declaration: the state's weight if it has
    /// readings, and then the weights of its transitions.
    pub fn weights(&self) -> Vec<f32> {
        weights_mut(&mut self.states.clone()).into_iter().map(|weight| *weight).collect()
    }

    /// A copy with other [`weights`](Self::weights), such as an optimiser proposes.
    ///
    /// # Errors
    ///
    /// [`Error::WeightCount`] if the slice has the wrong length, and [`Error::Number`] if a weight
    /// is not from 0 to 1.
    pub fn with_weights(&self, weights: &[f32]) -> Result<Self, Error> {
        let mut states = self.states.clone();
        Error::fill(weights_mut(&mut states), weights)?;
        Self::new(states, self.settings)
    }

    fn compile(states: Vec<State<S, I>>, settings: Settings) -> Result<Self, Fault> {
        let first = states.first().ok_or(Error::Empty { item: "a machine", what: "state" })?;
        Error::check_limit(first.name.name(), "states in its enum", S::ALL.len(), MAX_STATES)
            .map_err(|error| error.at(0))?;
        settings.check()?;
        let declared = positions(states.iter().map(|state| state.name))?;
        let mut rise = S::ZEROS;
        let mut fall = S::ZEROS;
        let mut unit_vectors = vec![S::ZEROS; S::ALL.len()];
        for (at, state) in states.iter().enumerate() {
            check_state(state).map_err(|error| error.at(at))?;
            for (part, transition) in state.transitions.iter().enumerate() {
                check_transition(state.name.name(), transition, &declared)
                    .map_err(|error| error.at_part(at, part))?;
            }
            let index = state.name.index();
            rise.as_mut()[index] = state.rise;
            fall.as_mut()[index] = state.fall;
            unit_vectors[index].as_mut()[index] = 1.0;
        }
        let undeclared = S::ALL.iter().copied().filter(|s| declared[s.index()].is_none()).collect();
        Ok(Self { states, settings, undeclared, rise, fall, unit_vectors })
    }
}

fn weights_mut<S, I>(states: &mut [State<S, I>]) -> Vec<&mut f32> {
    let mut weights = Vec::new();
    for state in states {
        if !state.degree.is_empty() {
            weights.push(&mut state.weight);
        }
        weights.extend(state.transitions.iter_mut().map(|transition| &mut transition.weight));
    }
    weights
}

fn check_rate(item: &'static str, what: &'static str, rate: f32) -> Result<(), Error> {
    Error::check(rate >= 0.0, item, what, rate, "0 or more")
}

fn check_readings<I: Name>(item: &'static str, readings: &[Reading<I>]) -> Result<(), Error> {
    Error::check_limit(item, "readings", readings.len(), MAX_ITEMS)?;
    readings.iter().try_for_each(Reading::check)
}

fn check_state<S: Name, I: Name>(state: &State<S, I>) -> Result<(), Error> {
    let item = state.name.name();
    Error::check_limit(item, "transitions", state.transitions.len(), MAX_ITEMS)?;
    Error::check_weight(item, state.weight)?;
    let is_valid = state.weight == 1.0 || !state.degree.is_empty();
    Error::check(is_valid, item, "weight", state.weight, "1 in a state with no `degree`")?;
    check_rate(item, "rise", state.rise)?;
    check_rate(item, "fall", state.fall)?;
    check_readings(item, &state.degree)
}

fn check_transition<S: Name, I: Name>(
    item: &'static str,
    transition: &Transition<S, I>,
    declared: &[Option<usize>],
) -> Result<(), Error> {
    declared[transition.to.index()].ok_or(Error::Undeclared(transition.to.name()))?;
    Error::check_weight(item, transition.weight)?;
    check_rate(item, "rate", transition.rate)?;
    check_readings(item, &transition.when)
}
