//! A context mixer with built-in contexts for a two-player game of rounds.

use std::fmt;

use super::{Context, Mixer, Settings};
use crate::Error;
use crate::error::{count, valid_index};
use crate::saved::saved;

/// The number of rounds in the history.
const HISTORY: usize = 5;

/// A feature of one past round. Rounds are numbered from 0 for the latest.
#[derive(Clone, Copy)]
enum Feature {
    /// The player's move.
    Player(u8),
    /// The game's move.
    Game(u8),
    /// The offset from the game's move to the player's. In rock-paper-scissors, this is who won.
    Outcome(u8),
    /// The offset from the player's previous move to their move.
    Shift(u8),
    /// The offset from the game's previous move to its move.
    GameShift(u8),
}
use Feature::*;

impl Feature {
    const fn slot(self) -> usize {
        let (kind, round) = match self {
            Player(round) => (0, round),
            Game(round) => (1, round),
            Outcome(round) => (2, round),
            Shift(round) => (3, round),
            GameShift(round) => (4, round),
        };
        kind * HISTORY + round as usize
    }
}

/// The definition of a built-in context.
struct BuiltIn {
    name: &'static str,
    /// The move that predictions are relative to, if any.
    relative_to: Option<Feature>,
    /// The features that form the context's key.
    key: &'static [Feature],
}

impl BuiltIn {
    /// A context that predicts the move itself.
    const fn absolute(name: &'static str, key: &'static [Feature]) -> Self {
        Self { name, relative_to: None, key }
    }

    /// A context that predicts the offset of the move from `base`.
    const fn relative(name: &'static str, base: Feature, key: &'static [Feature]) -> Self {
        Self { name, relative_to: Some(base), key }
    }
}

/// The built-in contexts, in three families. The first is N-grams over both sides' moves. The
/// second predicts how the player shifts from their own last move, which captures win-stay,
/// lose-shift. The third predicts how they respond to the game's moves. Saves depend on this order.
const BUILT_IN: [BuiltIn; 26] = [
    BuiltIn::absolute("has a favourite move", &[]),
    BuiltIn::absolute("depends on their last move", &[Player(0)]),
    BuiltIn::absolute("depends on their last two moves", &[Player(0), Player(1)]),
    BuiltIn::absolute("depends on their last three moves", &[Player(0), Player(1), Player(2)]),
    BuiltIn::absolute(
        "depends on their last four moves",
        &[Player(0), Player(1), Player(2), Player(3)],
    ),
    BuiltIn::absolute("depends on our last move", &[Game(0)]),
    BuiltIn::absolute("depends on our last two moves", &[Game(0), Game(1)]),
    BuiltIn::absolute("depends on both last moves", &[Player(0), Game(0)]),
    BuiltIn::absolute("depends on the last two rounds", &[Player(0), Game(0), Player(1), Game(1)]),
    BuiltIn::absolute("depends on their last two moves and ours", &[Player(0), Player(1), Game(0)]),
    BuiltIn::relative("stays or cycles", Player(0), &[]),
    BuiltIn::relative("stays or cycles by the result", Player(0), &[Outcome(0)]),
    BuiltIn::relative(
        "stays or cycles by the last two results",
        Player(0),
        &[Outcome(0), Outcome(1)],
    ),
    BuiltIn::relative("shifts by their last shift", Player(0), &[Shift(0)]),
    BuiltIn::relative("shifts by their last two shifts", Player(0), &[Shift(0), Shift(1)]),
    BuiltIn::relative(
        "shifts by their last three shifts",
        Player(0),
        &[Shift(0), Shift(1), Shift(2)],
    ),
    BuiltIn::relative(
        "shifts by their last shift and its result",
        Player(0),
        &[Shift(0), Outcome(0)],
    ),
    BuiltIn::relative(
        "shifts by their last shift and two results",
        Player(0),
        &[Shift(0), Outcome(0), Outcome(1)],
    ),
    BuiltIn::relative(
        "shifts by their last two shifts and the result",
        Player(0),
        &[Shift(0), Shift(1), Outcome(0)],
    ),
    BuiltIn::relative(
        "stays or cycles by the last three results",
        Player(0),
        &[Outcome(0), Outcome(1), Outcome(2)],
    ),
    BuiltIn::relative(
        "shifts by their last two shifts and results",
        Player(0),
        &[Shift(0), Shift(1), Outcome(0), Outcome(1)],
    ),
    BuiltIn::relative("responds to our last move", Game(0), &[]),
    BuiltIn::relative("responds to our last shift", Game(0), &[GameShift(0)]),
    BuiltIn::relative("responds to our last two shifts", Game(0), &[GameShift(0), GameShift(1)]),
    BuiltIn::relative(
        "responds to our last shift and the result",
        Game(0),
        &[GameShift(0), Outcome(0)],
    ),
    BuiltIn::relative("responds to our move before last", Game(1), &[]),
];

/// Predicts a player's next move in a game of rounds, from both sides' earlier moves and any
/// contexts that the game adds.
///
/// It is a [`Mixer`] with 26 built-in contexts. Some look at the offsets between moves, so in a
/// game like rock-paper-scissors, number the moves in the cyclic order in which they beat each
/// other.
///
/// ```
/// use ai_learning::predict::{Predictor, likeliest};
///
/// let mut predictor = Predictor::new(3)?;
/// for round in 0..12 {
///     // The player cycles through rock, paper and scissors, and the game always plays rock.
///     predictor.observe(Some(round % 3), Some(0), &[])?;
/// }
/// assert_eq!(likeliest(predictor.predict(&[])), 0);
/// # Ok::<(), ai_learning::Error>(())
/// ```
#[doc(alias = "opponent model", alias = "action prediction")]
#[derive(Clone, Debug)]
pub struct Predictor {
    mixer: Mixer,
    /// The player's move and the game's, newest first.
    history: [[Option<u8>; 2]; HISTORY],
    contexts: Vec<Context>,
}

saved!(Predictor { mixer: Mixer, history: [[Option<u8>; 2]; HISTORY]; contexts });

/// One context's part in a prediction.
#[derive(Clone, Debug, PartialEq)]
pub struct Habit {
    /// A description of the pattern that the context detects, such as
    /// `stays or cycles by the result`.
    pub name: String,
    /// The context's weight in the mixture. All weights start equal.
    pub weight: f32,
    /// The context's contribution to the logit of each move.
    pub pushes: Vec<f32>,
}

/// A prediction, and the contexts behind it.
#[derive(Clone, Debug, PartialEq)]
pub struct Explanation {
    /// The probability of each move.
    pub probabilities: Vec<f32>,
    /// Every context, by descending weight.
    pub habits: Vec<Habit>,
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "next: {:.2?}", self.probabilities)?;
        for habit in self.habits.iter().take(5) {
            write!(f, "\n  {:.2}  {}", habit.weight, habit.name)?;
        }
        Ok(())
    }
}

impl Predictor {
    /// Creates a predictor of `symbols` distinct moves, with the default settings.
    ///
    /// # Errors
    /// [`Error::Count`] unless `symbols` is from 1 to 256.
    pub fn new(symbols: usize) -> Result<Self, Error> {
        Self::with(symbols, 0, Settings::default())
    }

    /// Creates a predictor that also takes `extra` contexts from the game, such as range or health.
    ///
    /// # Errors
    /// As for [`Mixer::new`]. `extra` must be at most 230.
    pub fn with(symbols: usize, extra: usize, settings: Settings) -> Result<Self, Error> {
        Ok(Self {
            mixer: Mixer::new(symbols, BUILT_IN.len().saturating_add(extra), settings)?,
            history: Default::default(),
            contexts: Vec::new(),
        })
    }

    /// The probability of each move being the player's next. `extra` holds the game's contexts.
    pub fn predict(&mut self, extra: &[Context]) -> &[f32] {
        self.prepare(extra);
        self.mixer.predict(&self.contexts)
    }

    /// Learns from a round: the player's move `own`, and the game's move `other`.
    ///
    /// Either may be `None`. Nothing is learnt from a missing move, and it stands as move 0 in the
    /// history of the next few rounds.
    ///
    /// # Errors
    /// [`Error::Count`] if a move is out of range, or there are too many extra contexts.
    pub fn observe(
        &mut self,
        own: Option<usize>,
        other: Option<usize>,
        extra: &[Context],
    ) -> Result<(), Error> {
        for symbol in [own, other].into_iter().flatten() {
            valid_index("the move", symbol, self.mixer.symbols())?;
        }
        count(
            "the number of extra contexts",
            extra.len(),
            0..=self.mixer.contexts() - BUILT_IN.len(),
        )?;
        if let Some(symbol) = own {
            self.prepare(extra);
            self.mixer.observe(&self.contexts, symbol)?;
        }
        self.history.rotate_right(1);
        self.history[0] = [own, other].map(|symbol| symbol.map(|symbol| symbol as u8));
        self.contexts.clear();
        Ok(())
    }

    /// The prediction, with each context's weight and contribution.
    pub fn explain(&self, extra: &[Context]) -> Explanation {
        let mut contexts = Vec::new();
        push_built_in_contexts(&self.history, self.mixer.symbols() as u32, &mut contexts);
        contexts.extend(extra);
        let (probabilities, influences) = self.mixer.explain(&contexts);
        let mut habits = Vec::new();
        for (index, (weight, pushes)) in influences.into_iter().enumerate() {
            let name = match BUILT_IN.get(index) {
                Some(context) => context.name.into(),
                None => format!("depends on the game's context {}", index - BUILT_IN.len()),
            };
            habits.push(Habit { name, weight, pushes });
        }
        habits.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        Explanation { probabilities, habits }
    }

    /// Fills `contexts`. The built-in ones are cached until the history changes.
    fn prepare(&mut self, extra: &[Context]) {
        if self.contexts.is_empty() {
            push_built_in_contexts(&self.history, self.mixer.symbols() as u32, &mut self.contexts);
        }
        self.contexts.truncate(BUILT_IN.len());
        self.contexts.extend(extra);
    }

    #[cfg(feature = "serde")]
    fn check(&self) -> Result<(), Error> {
        count("the number of contexts", self.mixer.contexts(), BUILT_IN.len()..=usize::MAX)?;
        for &symbol in self.history.as_flattened().iter().flatten() {
            valid_index("a move", symbol.into(), self.mixer.symbols())?;
        }
        Ok(())
    }
}

/// Appends the value of each built-in context after `history`.
#[inline]
fn push_built_in_contexts(
    history: &[[Option<u8>; 2]; HISTORY],
    symbols: u32,
    contexts: &mut Vec<Context>,
) {
    let moves = history.map(|round| round.map(|symbol| u32::from(symbol.unwrap_or(0))));
    let offset = |from: u32, to: u32| if to < from { to + symbols - from } else { to - from };
    let mut features = [0; 5 * HISTORY];
    // The oldest round serves only as the predecessor of the next.
    for round in 0..HISTORY as u8 - 1 {
        let [own, other] = moves[usize::from(round)];
        let [previous_own, previous_other] = moves[usize::from(round) + 1];
        features[Player(round).slot()] = own;
        features[Game(round).slot()] = other;
        features[Outcome(round).slot()] = offset(other, own);
        features[Shift(round).slot()] = offset(previous_own, own);
        features[GameShift(round).slot()] = offset(previous_other, other);
    }
    contexts.extend(BUILT_IN.iter().map(|context| {
        // The key has one digit for each feature, in base `symbols`.
        let mut key = 0;
        for feature in context.key {
            key = key * u64::from(symbols) + u64::from(features[feature.slot()]);
        }
        let relative_to = context.relative_to.map_or(0, |base| features[base.slot()] as u8);
        Context { key, relative_to }
    }));
}
