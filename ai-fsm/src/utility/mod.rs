//! Utility AI.
//!
//! Each pair of an action and a target is an *option*, and gets a score from its considerations
//! ([`Factor`]s): inputs that pass through response curves and are summed with weights. Uncertain
//! results ([`Outcome`]s) add their expected utility. A utility selector ([`Chooser`]) picks the best
//! option, with hysteresis so that an agent does not oscillate between nearly equal ones. See Mark,
//! *Behavioral Mathematics for Game AI* (2009).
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
//! let mut agent = Agent::new();
//! let rng = &mut Xoshiro256PlusPlus::seed_from_u64(1);
//! assert_eq!(chooser.tick(&mut agent, 0.1, &mut |_| 20.0, rng), Some((Do::Rest, ())));
//! assert_eq!(chooser.tick(&mut agent, 0.1, &mut |_| 60.0, rng), Some((Do::Rest, ()))); // inertia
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
use crate::error::Fault;
use crate::name::positions;
use crate::{Error, Name, Never};

/// The maximum number of factors, outcomes or readings in one list.
pub const MAX_ITEMS: usize = 64;
/// The largest magnitude of a weight, a base or a value, which keeps every score finite.
pub const MAX_WEIGHT: f32 = 1e9;

/// A utility selector over the game's actions `A`, inputs `I` and guards `G`. The
/// [module's page](self) has an example.
///
/// Hot reload needs no extra step: an agent continues the action of the same name, or else halts it
/// and chooses again.
#[doc(alias = "utility selector", alias = "reasoner", alias = "decision maker")]
#[derive(Clone, Debug)]
pub struct Chooser<A, I, G: Name = Never> {
    actions: Vec<Action<A, I, G>>,
    settings: Settings,
}

impl<A: Name, I: Name, G: Name> Chooser<A, I, G> {
    /// Validates `actions` and builds a selector. A tie between scores goes to the earlier action.
    /// The [module's page](self) has an example.
    ///
    /// # Errors
    ///
    /// - [`Error::Empty`] if there are no actions, and [`Error::Duplicate`] if one is declared twice.
    /// - [`Error::Number`] for a setting, a weight, a chance or a reading that is out of range.
    /// - [`Error::Limit`] past [`MAX_ITEMS`].
    pub fn new(
        actions: impl IntoIterator<Item = Action<A, I, G>>,
        settings: Settings,
    ) -> Result<Self, Error> {
        Ok(Self::compile(actions.into_iter().collect(), settings)?)
    }

    /// The actions, as they were declared.
    pub fn actions(&self) -> &[Action<A, I, G>] {
        &self.actions
    }

    /// The settings.
    pub fn settings(&self) -> Settings {
        self.settings
    }

    /// The tunable weights. For each action in order of declaration: its base, the weights of its
    /// factors, and then each outcome's value and the weights of that outcome's factors.
    pub fn weights(&self) -> Vec<f32> {
        self.actions.clone().iter_mut().flat_map(weights_mut).map(|weight| *weight).collect()
    }

    /// A copy with other [`weights`](Self::weights), such as an optimiser proposes.
    ///
    /// # Errors
    ///
    /// [`Error::WeightCount`] if the slice has the wrong length, and [`Error::Number`] if a weight
    /// is beyond [`MAX_WEIGHT`].
    pub fn with_weights(&self, weights: &[f32]) -> Result<Self, Error> {
        let mut actions = self.actions.clone();
        Error::fill(actions.iter_mut().flat_map(weights_mut), weights)?;
        Self::new(actions, self.settings)
    }

    fn compile(actions: Vec<Action<A, I, G>>, settings: Settings) -> Result<Self, Fault> {
        if actions.is_empty() {
            return Err(Error::Empty { item: "a chooser", what: "action" }.into());
        }
        Error::check_non_negative("settings", "margin", settings.margin)?;
        Error::check_non_negative("settings", "hold", settings.hold)?;
        positions(actions.iter().map(|action| action.name))?;
        for (at, action) in actions.iter().enumerate() {
            check_action(action).map_err(|error| error.at(at))?;
        }
        Ok(Self { actions, settings })
    }
}

fn weights_mut<A, I, G: Name>(action: &mut Action<A, I, G>) -> Vec<&mut f32> {
    let mut weights = vec![&mut action.base];
    weights.extend(action.factors.iter_mut().map(|factor| &mut factor.weight));
    for outcome in &mut action.outcomes {
        weights.push(&mut outcome.value);
        weights.extend(outcome.factors.iter_mut().map(|factor| &mut factor.weight));
    }
    weights
}

fn check_magnitude(item: &'static str, what: &'static str, value: f32) -> Result<(), Error> {
    Error::check(value.abs() <= MAX_WEIGHT, item, what, value, "from -1e9 to 1e9")
}

fn check_factors<I: Name>(item: &'static str, factors: &[Factor<I>]) -> Result<(), Error> {
    Error::check_limit(item, "factors", factors.len(), MAX_ITEMS)?;
    for factor in factors {
        check_magnitude(item, "weight", factor.weight)?;
        factor.reading.check()?;
    }
    Ok(())
}

fn check_action<A: Name, I: Name, G: Name>(action: &Action<A, I, G>) -> Result<(), Error> {
    let item = action.name.name();
    check_magnitude(item, "base", action.base)?;
    check_factors(item, &action.factors)?;
    Error::check_limit(item, "outcomes", action.outcomes.len(), MAX_ITEMS)?;
    for outcome in &action.outcomes {
        Error::check_fraction(item, "chance", outcome.chance)?;
        Error::check_limit(item, "readings", outcome.given.len(), MAX_ITEMS)?;
        outcome.given.iter().try_for_each(crate::Reading::check)?;
        check_magnitude(item, "value", outcome.value)?;
        check_factors(item, &outcome.factors)?;
    }
    Ok(())
}
