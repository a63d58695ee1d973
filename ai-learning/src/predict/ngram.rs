//! N-gram prediction with Witten–Bell smoothing (Witten and Bell, 1991).

use super::MAX_SYMBOLS;
use super::table::{Address, Table, rows_for};
use crate::Error;
use crate::error::{count, valid_index};
use crate::saved::saved;

const MAX_ORDER: usize = 7;
/// The minimum number of table rows for each length of sequence.
const MIN_ROWS: usize = 1024;
/// The maximum number of rows for sequences of three or more moves, unless the pairs need more.
const LONG_ROWS: usize = 8192;
/// The decay of a sequence's counts each time that it occurs, so that old habits are forgotten.
const DECAY: f32 = 0.95;

/// An N-gram predictor: it predicts a move from what followed the same sequence of moves before.
///
/// A long sequence that has rarely occurred backs off to shorter ones, and finally to a uniform
/// distribution, by Witten–Bell smoothing (1991).
///
/// ```
/// use ai_learning::predict::{NGram, likeliest};
///
/// let mut combos = NGram::new(3, 2)?;
/// for punch in [0, 0, 1, 0, 0, 1, 0, 0] {
///     combos.observe(punch)?;
/// }
/// assert_eq!(likeliest(combos.predict()), 1);
/// # Ok::<(), ai_learning::Error>(())
/// ```
#[doc(alias = "Markov chain")]
#[derive(Clone, Debug)]
pub struct NGram {
    symbols: usize,
    order: usize,
    /// The last moves, newest first.
    history: Vec<u8>,
    table: Table<1>,
    probabilities: Vec<f32>,
    expanded: Vec<f32>,
}

saved!(NGram { symbols: usize, order: usize, history: Vec<u8>, table: Table<1>; probabilities, expanded }
    as V3 after [V1 V2] {
    symbols: usize, order: usize, history: Vec<u8>, table: super::table::PreallocatedTable
});

impl NGram {
    /// Creates a model of `symbols` distinct moves that looks `order` moves back. Start with order
    /// 2, the trigram.
    ///
    /// # Errors
    /// [`Error::Count`] unless `symbols` is from 1 to 256, and `order` is at most 7.
    pub fn new(symbols: usize, order: usize) -> Result<Self, Error> {
        check_size(symbols, order)?;
        let rows = rows_for(symbols, order as u32, LONG_ROWS).max(MIN_ROWS);
        Ok(Self {
            symbols,
            order,
            history: Vec::new(),
            table: Table::new((order + 1) * rows, symbols),
            probabilities: Vec::new(),
            expanded: Vec::new(),
        })
    }

    /// Records the move that was made.
    ///
    /// # Errors
    /// [`Error::Count`] if `symbol` is out of range.
    pub fn observe(&mut self, symbol: usize) -> Result<(), Error> {
        valid_index("the move", symbol, self.symbols)?;
        for row in rows(&self.history, self.symbols, self.rows_per_length()) {
            self.table.increment(row, self.symbols, symbol, [DECAY]);
        }
        self.history.insert(0, symbol as u8);
        self.history.truncate(self.order);
        Ok(())
    }

    /// The probability of each move being next.
    pub fn predict(&mut self) -> &[f32] {
        self.probabilities.clear();
        self.probabilities.resize(self.symbols, 1.0 / self.symbols as f32);
        for row in rows(&self.history, self.symbols, self.rows_per_length()) {
            let Some(counts) = self.table.get(row, self.symbols, &mut self.expanded) else {
                continue;
            };
            // A sequence that has been followed by many different moves gives more weight to the
            // shorter sequence.
            let total: f32 = counts.iter().sum();
            let backoff = counts.iter().map(|count| count.min(1.0)).sum::<f32>().max(1.0);
            for (probability, count) in self.probabilities.iter_mut().zip(counts) {
                *probability = (count + backoff * *probability) / (total + backoff);
            }
        }
        &self.probabilities
    }

    fn rows_per_length(&self) -> usize {
        self.table.rows() / (self.order + 1)
    }

    #[cfg(feature = "serde")]
    fn check(&self) -> Result<(), Error> {
        check_size(self.symbols, self.order)?;
        count("the length of the history", self.history.len(), 0..=self.order)?;
        for &symbol in &self.history {
            valid_index("a move", symbol.into(), self.symbols)?;
        }
        let rows =
            self.rows_per_length().clamp(MIN_ROWS, MAX_SYMBOLS * MAX_SYMBOLS).next_power_of_two();
        self.table.check((self.order + 1) * rows, self.symbols)
    }
}

fn check_size(symbols: usize, order: usize) -> Result<(), Error> {
    count("the number of moves", symbols, 1..=MAX_SYMBOLS)?;
    count("the order", order, 0..=MAX_ORDER)
}

/// The table row of each suffix of the history, from the empty one to the longest.
fn rows(
    history: &[u8],
    symbols: usize,
    rows_per_length: usize,
) -> impl Iterator<Item = Address> + '_ {
    let keys = history.iter().scan(0, move |key, &symbol| {
        *key = *key * symbols as u64 + u64::from(symbol);
        Some(*key)
    });
    [0].into_iter()
        .chain(keys)
        .enumerate()
        .map(move |(length, key)| Address::new(key, length, rows_per_length))
}
