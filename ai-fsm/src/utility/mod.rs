//! Utility: every action, at every target, gets a score, and the agent does what scores best.
//!
//! ```
//! use ai_fsm::rand::{SeedableRng, rngs::Xoshiro256PlusPlus};
//! use ai_fsm::utility::{Action, Agent, Chooser, Settings};
//! use ai_fsm::{Curve, Reading};
//!
//! ai_fsm::names! {
//!     enum Do { Eat, Rest }
//!     enum Input { Hunger }
//! }
//! let hunger = Reading::of(Input::Hunger).between(0.0, 100.0).curved(Curve::Power(2.0));
//! let actions = [Action::new(Do::Eat).factor(1.0, hunger), Action::new(Do::Rest).base(0.3)];
//! let chooser: Chooser<Do, Input> = Chooser::new(actions, Settings::default())?;
//! let (mut agent, rng) = (Agent::new(), &mut Xoshiro256PlusPlus::seed_from_u64(1));
//! assert_eq!(chooser.tick(&mut agent, 0.1, &mut |_| 20.0, rng), Some((Do::Rest, ())));
//! assert_eq!(chooser.tick(&mut agent, 0.1, &mut |_| 60.0, rng), Some((Do::Rest, ()))); // committed
//! assert_eq!(chooser.tick(&mut agent, 0.1, &mut |_| 80.0, rng), Some((Do::Eat, ())));
//! # Ok::<(), ai_fsm::Error>(())
//! ```

mod agent;
mod definition;
mod explain;
#[cfg(feature = "ron")]
mod read;
mod run;

pub use self::agent::Agent;
pub use self::definition::{Action, Factor, Outcome, Pick, Settings};
pub use self::explain::{Explanation, Scored, Term};
pub use self::run::Handler;
use crate::name::positions;
use crate::{Error, Name, Never};

/// The most factors, outcomes or readings in one list.
pub const MAX_ITEMS: usize = 64;
/// The most targets of one action that a call looks at, so that no call goes on for ever.
pub const MAX_TARGETS: usize = 65_536;
/// The largest size of a weight, a base or a value, which keeps every score finite.
pub const MAX_WEIGHT: f32 = 1e9;

/// A checked definition over the caller's enums of actions `A`, inputs `I` and guards `G`.
///
/// It can be swapped for another in play with no further step: an agent goes on with the action of
/// the same name, or else halts it and chooses again.
#[derive(Clone, Debug)]
pub struct Chooser<A, I, G: Name = Never> {
    actions: Vec<Action<A, I, G>>,
    settings: Settings,
}

impl<A: Name, I: Name, G: Name> Chooser<A, I, G> {
    /// Checks `actions`. Of two that score alike, the earlier is the better.
    pub fn new(
        actions: impl IntoIterator<Item = Action<A, I, G>>,
        settings: Settings,
    ) -> Result<Self, Error> {
        Self::compile(actions.into_iter().collect(), settings).map_err(|(error, _)| error)
    }

    /// The actions, as they were declared.
    pub fn actions(&self) -> &[Action<A, I, G>] {
        &self.actions
    }

    /// How it picks, and how firmly it commits.
    pub fn settings(&self) -> Settings {
        self.settings
    }

    /// For each action in turn: its base, its factors' weights, and then each outcome's value and
    /// factors' weights.
    pub fn weights(&self) -> Vec<f32> {
        self.actions.clone().iter_mut().flat_map(slots).map(|weight| *weight).collect()
    }

    /// The same chooser with other [`weights`](Self::weights), such as an optimiser proposes.
    pub fn with_weights(&self, weights: &[f32]) -> Result<Self, Error> {
        let mut actions = self.actions.clone();
        Error::fill(actions.iter_mut().flat_map(slots), weights)?;
        Self::new(actions, self.settings)
    }

    /// An error comes with the position of the action at fault, if one is.
    fn compile(
        actions: Vec<Action<A, I, G>>,
        settings: Settings,
    ) -> Result<Self, (Error, Option<usize>)> {
        if actions.is_empty() {
            return Err((Error::Empty { item: "a chooser", what: "action" }, None));
        }
        Error::check_amount("settings", "margin", settings.margin)
            .and(Error::check_amount("settings", "hold", settings.hold))
            .map_err(|error| (error, None))?;
        positions(actions.iter().map(|action| action.name)).map_err(|(e, at)| (e, Some(at)))?;
        for (at, action) in actions.iter().enumerate() {
            check(action).map_err(|error| (error, Some(at)))?;
        }
        Ok(Self { actions, settings })
    }
}

fn slots<A, I, G: Name>(action: &mut Action<A, I, G>) -> impl Iterator<Item = &mut f32> {
    let outcomes = action.outcomes.iter_mut().map(|o| (&mut o.value, &mut o.factors));
    [(&mut action.base, &mut action.factors)].into_iter().chain(outcomes).flat_map(
        |(first, factors)| [first].into_iter().chain(factors.iter_mut().map(|f| &mut f.weight)),
    )
}

fn check_size(item: &'static str, what: &'static str, value: f32) -> Result<(), Error> {
    Error::check(value.abs() <= MAX_WEIGHT, item, what, value, "from -1e9 to 1e9")
}

fn check_factors<I: Name>(item: &'static str, factors: &[Factor<I>]) -> Result<(), Error> {
    Error::check_limit(item, "factors", factors.len(), MAX_ITEMS)?;
    factors.iter().try_for_each(|f| check_size(item, "weight", f.weight).and(f.reading.check()))
}

fn check<A: Name, I: Name, G: Name>(action: &Action<A, I, G>) -> Result<(), Error> {
    let item = action.name.name();
    check_size(item, "base", action.base)?;
    check_factors(item, &action.factors)?;
    Error::check_limit(item, "outcomes", action.outcomes.len(), MAX_ITEMS)?;
    action.outcomes.iter().try_for_each(|outcome| {
        Error::check_share(item, "chance", outcome.chance)?;
        Error::check_limit(item, "readings", outcome.given.len(), MAX_ITEMS)?;
        outcome.given.iter().try_for_each(crate::Reading::check)?;
        check_size(item, "value", outcome.value)?;
        check_factors(item, &outcome.factors)
    })
}
