//! N-grams with back-off.

use super::MAX_SYMBOLS;
use super::table::{Table, place, rows_for};
use crate::Error;
use crate::error::{count, one_of};
use crate::saved::saved;

const MAX_ORDER: usize = 7;
/// The fewest runs of each length that are remembered. A new one may take the place of an old.
const MIN_ROWS: usize = 1024;
/// Runs of three or more moves get rows of their own up to this many.
const LONG_ROWS: usize = 8192;
/// A count fades by this each time that its run comes up, so that old habits give way.
const KEPT: f32 = 0.95;

/// Predicts a move from what has followed the same run of moves before. A long run that has seldom
/// come up backs off to shorter ones, and those to even odds.
///
/// ```
/// use ai_learning::predict::{NGram, likeliest};
///
/// let mut combos = NGram::new(3, 2)?;
/// [0, 0, 1, 0, 0, 1, 0, 0].into_iter().try_for_each(|punch| combos.observe(punch))?;
/// assert_eq!(likeliest(combos.predict()), 1);
/// # Ok::<(), ai_learning::Error>(())
/// ```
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
    as V2 after [V1]);

impl NGram {
    /// A model of up to 256 kinds of move that looks `order` moves back, up to 7. Order 2, the
    /// trigram, is a good first value.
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

    /// Learns the move that was made.
    pub fn observe(&mut self, symbol: usize) -> Result<(), Error> {
        one_of("the move", symbol, self.symbols)?;
        for row in rows(&self.history, self.symbols, self.rows_per_length()) {
            self.table.tally(row, self.symbols, symbol, [KEPT]);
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
            // Witten and Bell's rule: a run with many different sequels leans more on the shorter run.
            let seen: f32 = counts.iter().sum();
            let lean = counts.iter().map(|count| count.min(1.0)).sum::<f32>().max(1.0);
            for (probability, count) in self.probabilities.iter_mut().zip(counts) {
                *probability = (count + lean * *probability) / (seen + lean);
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
        self.history
            .iter()
            .try_for_each(|&symbol| one_of("a move", symbol.into(), self.symbols))?;
        let rows = self.rows_per_length().max(MIN_ROWS).next_power_of_two();
        self.table.check((self.order + 1) * rows, self.symbols)
    }
}

fn check_size(symbols: usize, order: usize) -> Result<(), Error> {
    count("the number of moves", symbols, 1..=MAX_SYMBOLS).and(count(
        "the order",
        order,
        0..=MAX_ORDER,
    ))
}

/// The rows of the runs that end now, from the empty one to the longest.
fn rows(history: &[u8], symbols: usize, each: usize) -> impl Iterator<Item = (usize, u32)> + '_ {
    let keys = history.iter().scan(0, move |key, &symbol| {
        *key = *key * symbols as u64 + u64::from(symbol);
        Some(*key)
    });
    [0].into_iter().chain(keys).enumerate().map(move |(length, key)| {
        let (row, tag) = place(key, each);
        (length * each + row, tag)
    })
}
