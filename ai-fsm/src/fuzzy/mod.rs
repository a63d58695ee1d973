//! Fuzzy state machines: an agent is in several states at once, each to a degree from 0 to 1, and
//! each state acts in proportion to its degree.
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
//! 1. A state with [`degree`](State::degree) readings takes its degree from them. Any other keeps
//!    what it had.
//! 2. Each [`Transition`] moves a share of that to another state. All move at once, so their order
//!    does not matter.
//! 3. Each state goes toward the result no faster than its `rise` and `fall` allow.
//! 4. States that stop being active are left, those that become active are entered, and every
//!    active one is updated.
//!
//! For thousands of agents, [`Machine::tick_all`] gives the same degrees faster.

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
use crate::name::positions;
use crate::{Error, Name, Numbered, Reading};

/// The most variants that a fuzzy machine's enum of states may have.
pub const MAX_STATES: usize = 32;
/// The most transitions out of one state, and the most readings in one list.
pub const MAX_ITEMS: usize = 64;

/// A checked definition over the caller's enums of states `S` and inputs `I`.
///
/// It can be swapped for another in play with no further step: each state keeps its degree, and on
/// the next tick the degree of a state that is gone passes to the first.
#[derive(Clone, Debug)]
pub struct Machine<S: Numbered, I> {
    states: Vec<State<S, I>>,
    settings: Settings,
    /// The variants that are not declared.
    absent: Vec<S>,
    /// By [`Name::index`].
    rise: S::Numbers,
    fall: S::Numbers,
    /// For each variant, the degrees of being wholly in it.
    only: Vec<S::Numbers>,
}

/// An error, with the state at fault and perhaps one of its transitions, both by position.
type Fault = (Error, Option<usize>, Option<usize>);

impl<S: Numbered, I: Name> Machine<S, I> {
    /// Checks and compiles `states`. An agent starts wholly in the first.
    pub fn new(
        states: impl IntoIterator<Item = State<S, I>>,
        settings: Settings,
    ) -> Result<Self, Error> {
        Self::compile(states.into_iter().collect(), settings).map_err(|(error, ..)| error)
    }

    /// The states, as they were declared.
    pub fn states(&self) -> &[State<S, I>] {
        &self.states
    }

    /// Which states act, and how firmly they are held.
    pub fn settings(&self) -> Settings {
        self.settings
    }

    /// For each state in turn: its weight if it has readings, and then its transitions' weights.
    pub fn weights(&self) -> Vec<f32> {
        slots(&mut self.states.clone()).map(|weight| *weight).collect()
    }

    /// The same machine with other [`weights`](Self::weights), such as an optimiser proposes.
    pub fn with_weights(&self, weights: &[f32]) -> Result<Self, Error> {
        let mut states = self.states.clone();
        Error::fill(slots(&mut states), weights)?;
        Self::new(states, self.settings)
    }

    fn compile(states: Vec<State<S, I>>, settings: Settings) -> Result<Self, Fault> {
        let whole = |error| (error, None, None);
        let first =
            states.first().ok_or(whole(Error::Empty { item: "a machine", what: "state" }))?;
        Error::check_limit(first.name.name(), "states in its enum", S::ALL.len(), MAX_STATES)
            .map_err(|error| (error, Some(0), None))?;
        settings.check().map_err(whole)?;
        let declared = positions(states.iter().map(|state| state.name))
            .map_err(|(error, at)| (error, Some(at), None))?;
        let (mut rise, mut fall, mut only) = (S::ZEROS, S::ZEROS, vec![S::ZEROS; S::ALL.len()]);
        for (at, state) in states.iter().enumerate() {
            check_state(state).map_err(|error| (error, Some(at), None))?;
            for (number, transition) in state.transitions.iter().enumerate() {
                check_transition(state.name.name(), transition, &declared)
                    .map_err(|error| (error, Some(at), Some(number)))?;
            }
            let index = state.name.index();
            (rise.as_mut()[index], fall.as_mut()[index]) = (state.rise, state.fall);
            only[index].as_mut()[index] = 1.0;
        }
        let absent = S::ALL.iter().copied().filter(|s| declared[s.index()].is_none()).collect();
        Ok(Self { states, settings, absent, rise, fall, only })
    }
}

fn slots<S, I>(states: &mut [State<S, I>]) -> impl Iterator<Item = &mut f32> {
    states.iter_mut().flat_map(|state| {
        let own = (!state.degree.is_empty()).then_some(&mut state.weight);
        own.into_iter().chain(state.transitions.iter_mut().map(|t| &mut t.weight))
    })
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
    let has_use = state.weight == 1.0 || !state.degree.is_empty();
    Error::check(has_use, item, "weight", state.weight, "1 in a state with no `degree`")?;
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
