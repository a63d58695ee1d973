//! A mixer with ready-made contexts for a game of rounds between two sides.

use std::fmt;

use super::{Context, Mixer, Settings};
use crate::Error;
use crate::error::{count, one_of};
use crate::saved::saved;

/// The rounds that are remembered.
const MEMORY: usize = 5;

/// Something that is known of the last rounds, which are numbered from 0 for the latest.
#[derive(Clone, Copy)]
enum Fact {
    /// The player's move, and the game's.
    Own(u8),
    Other(u8),
    /// The step from the game's move to the player's: in rock-paper-scissors, who won.
    Lead(u8),
    /// The step to the player's move from their move before, and the same for the game.
    Turn(u8),
    OtherTurn(u8),
}
use Fact::*;

impl Fact {
    const fn slot(self) -> usize {
        let (kind, round) = match self {
            Own(round) => (0, round),
            Other(round) => (1, round),
            Lead(round) => (2, round),
            Turn(round) => (3, round),
            OtherTurn(round) => (4, round),
        };
        kind * MEMORY + round as usize
    }
}

/// A context: what it is called, the move that it counts from, and the facts that make its case.
type View = (&'static str, Option<Fact>, &'static [Fact]);

const VIEWS: [View; 26] = [
    ("has a favourite move", None, &[]),
    ("goes by their last move", None, &[Own(0)]),
    ("goes by their last two moves", None, &[Own(0), Own(1)]),
    ("goes by their last three moves", None, &[Own(0), Own(1), Own(2)]),
    ("goes by their last four moves", None, &[Own(0), Own(1), Own(2), Own(3)]),
    ("goes by our last move", None, &[Other(0)]),
    ("goes by our last two moves", None, &[Other(0), Other(1)]),
    ("goes by both last moves", None, &[Own(0), Other(0)]),
    ("goes by the last two rounds", None, &[Own(0), Other(0), Own(1), Other(1)]),
    ("goes by their last two moves and ours", None, &[Own(0), Own(1), Other(0)]),
    ("stays or cycles", Some(Own(0)), &[]),
    ("stays or cycles by the result", Some(Own(0)), &[Lead(0)]),
    ("stays or cycles by the last two results", Some(Own(0)), &[Lead(0), Lead(1)]),
    ("turns by their last turn", Some(Own(0)), &[Turn(0)]),
    ("turns by their last two turns", Some(Own(0)), &[Turn(0), Turn(1)]),
    ("turns by their last three turns", Some(Own(0)), &[Turn(0), Turn(1), Turn(2)]),
    ("turns by their last turn and its result", Some(Own(0)), &[Turn(0), Lead(0)]),
    ("turns by their last turn and two results", Some(Own(0)), &[Turn(0), Lead(0), Lead(1)]),
    ("turns by their last two turns and the result", Some(Own(0)), &[Turn(0), Turn(1), Lead(0)]),
    ("stays or cycles by the last three results", Some(Own(0)), &[Lead(0), Lead(1), Lead(2)]),
    (
        "turns by their last two turns and results",
        Some(Own(0)),
        &[Turn(0), Turn(1), Lead(0), Lead(1)],
    ),
    ("answers our last move", Some(Other(0)), &[]),
    ("answers our last turn", Some(Other(0)), &[OtherTurn(0)]),
    ("answers our last two turns", Some(Other(0)), &[OtherTurn(0), OtherTurn(1)]),
    ("answers our last turn by the result", Some(Other(0)), &[OtherTurn(0), Lead(0)]),
    ("answers our move before last", Some(Other(1)), &[]),
];

/// Predicts a player's next move in a game of rounds, from the moves of both sides so far and from
/// any contexts of the game's own.
///
/// It looks for habits in the moves themselves and, for games like rock-paper-scissors, in the steps
/// between them, so number the moves round the ring in which they beat each other.
#[derive(Clone, Debug)]
pub struct Predictor {
    mixer: Mixer,
    /// The player's move and the game's, newest first.
    history: [[Option<u8>; 2]; MEMORY],
    contexts: Vec<Context>,
}

saved!(Predictor { mixer: Mixer, history: [[Option<u8>; 2]; MEMORY]; contexts });

/// One thing that the predictor has noticed.
#[derive(Clone, Debug, PartialEq)]
pub struct Habit {
    /// What the player does, such as `stays or cycles by the result`.
    pub name: String,
    /// How much it is trusted. With nothing seen, all are trusted alike.
    pub weight: f32,
    /// How far it moves the log-odds of each move now.
    pub pushes: Vec<f32>,
}

/// A prediction, and the habits behind it.
#[derive(Clone, Debug, PartialEq)]
pub struct Explanation {
    /// The probability of each move.
    pub probabilities: Vec<f32>,
    /// Every habit that is looked for, the most trusted first.
    pub habits: Vec<Habit>,
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "next: {:.2?}", self.probabilities)?;
        self.habits
            .iter()
            .take(5)
            .try_for_each(|habit| write!(f, "\n  {:.2}  {}", habit.weight, habit.name))
    }
}

impl Predictor {
    /// A predictor of up to 256 kinds of move.
    pub fn new(symbols: usize) -> Result<Self, Error> {
        Self::with(symbols, 0, Settings::default())
    }

    /// A predictor that also takes `extra` contexts of the game's own, such as range or health.
    pub fn with(symbols: usize, extra: usize, settings: Settings) -> Result<Self, Error> {
        Ok(Self {
            mixer: Mixer::new(symbols, VIEWS.len().saturating_add(extra), settings)?,
            history: Default::default(),
            contexts: Vec::new(),
        })
    }

    /// The probability of each move being the player's next. `extra` is the game's own contexts.
    pub fn predict(&mut self, extra: &[Context]) -> &[f32] {
        self.prepare(extra);
        self.mixer.predict(&self.contexts)
    }

    /// Learns from a round: the player's move and the game's, either of which may be missing.
    pub fn observe(
        &mut self,
        own: Option<usize>,
        other: Option<usize>,
        extra: &[Context],
    ) -> Result<(), Error> {
        own.into_iter()
            .chain(other)
            .try_for_each(|symbol| one_of("the move", symbol, self.mixer.symbols()))?;
        count(
            "the number of extra contexts",
            extra.len(),
            0..=self.mixer.contexts() - VIEWS.len(),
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

    /// The prediction, with what has been noticed.
    pub fn explain(&self, extra: &[Context]) -> Explanation {
        let mut copy = self.clone();
        let probabilities = copy.predict(extra).to_vec();
        let name = |index: usize| {
            VIEWS.get(index).map_or_else(
                || format!("goes by the game's context {}", index - VIEWS.len()),
                |view| view.0.into(),
            )
        };
        let habits = copy
            .mixer
            .influences()
            .into_iter()
            .enumerate()
            .map(|(index, (weight, pushes))| Habit { name: name(index), weight, pushes });
        let mut habits: Vec<Habit> = habits.collect();
        habits.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        Explanation { probabilities, habits }
    }

    /// Fills `contexts`, of which the ready-made ones change only with the history.
    fn prepare(&mut self, extra: &[Context]) {
        if self.contexts.is_empty() {
            // A move that is missing counts as move 0 in the cases of the next few rounds.
            let symbols = self.mixer.symbols() as u32;
            let moves =
                self.history.map(|round| round.map(|symbol| u32::from(symbol.unwrap_or(0))));
            let step = |from: u32, to: u32| if to < from { to + symbols - from } else { to - from };
            let mut facts = [0; 5 * MEMORY];
            for (round, (&[own, other], before)) in (0..).zip(moves.iter().zip(&moves[1..])) {
                let values =
                    [own, other, step(other, own), step(before[0], own), step(before[1], other)];
                let kinds = [Own(round), Other(round), Lead(round), Turn(round), OtherTurn(round)];
                kinds.into_iter().zip(values).for_each(|(fact, value)| facts[fact.slot()] = value);
            }
            self.contexts.extend(VIEWS.iter().map(|(_, base, case)| Context {
                key:
                    case.iter().fold(0, |key, fact| {
                        key * u64::from(symbols) + u64::from(facts[fact.slot()])
                    }),
                relative_to: base.map_or(0, |fact| facts[fact.slot()] as u8),
            }));
        }
        self.contexts.truncate(VIEWS.len());
        self.contexts.extend(extra);
    }

    #[cfg(feature = "serde")]
    fn check(&self) -> Result<(), Error> {
        count("the number of contexts", self.mixer.contexts(), VIEWS.len()..=usize::MAX)?;
        self.history
            .as_flattened()
            .iter()
            .flatten()
            .try_for_each(|&symbol| one_of("a move", symbol.into(), self.mixer.symbols()))
    }
}
