//! Counts by context, in memory that never grows.
//!
//! A dense row has a count for every move. With many moves that would be almost all zeros, so a
//! sparse row lists only the most frequent moves, and pools the counts of those that it dropped.

use super::MAX_SYMBOLS;

/// The most counts in one model: a gigabyte.
pub(super) const MAX_COUNTS: usize = 1 << 28;
/// New tables for more moves than this have sparse rows.
const MAX_DENSE: usize = 16;
/// The moves that a sparse row lists.
const LISTED: usize = 6;

/// A fixed number of rows, each owned by the key that last used it. A row has `SETS` sets of
/// counts, which fade at different rates.
///
/// A dense row is those sets one after another. A sparse row is the numbers of the listed moves,
/// and then for each set their counts and the pooled count.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Table<const SETS: usize> {
    keys: Vec<u32>,
    counts: Vec<f32>,
}

/// Where a key is kept among `rows`, a power of two, and a tag to tell it from others that are.
/// Keys below `rows` never meet.
#[inline]
pub(super) fn place(key: u64, rows: usize) -> (usize, u32) {
    let tag = ((key >> rows.trailing_zeros()).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32;
    ((key as u32 ^ tag >> 8) as usize & (rows - 1), tag)
}

/// The rows, a power of two, that hold every pair of moves, and every run of `length` moves up to
/// a limit of `most`.
pub(super) fn rows_for(symbols: usize, length: u32, most: usize) -> usize {
    let symbols = symbols.min(MAX_SYMBOLS);
    let pairs = symbols.pow(length.min(2));
    symbols.saturating_pow(length).min(most).max(pairs).next_power_of_two()
}

impl<const SETS: usize> Table<SETS> {
    const SPARSE_WIDTH: usize = LISTED + SETS * (LISTED + 1);

    /// The numbers in one row of a new table.
    pub fn width(symbols: usize) -> usize {
        if symbols > MAX_DENSE { Self::SPARSE_WIDTH } else { SETS * symbols }
    }

    pub fn new(rows: usize, symbols: usize) -> Self {
        Self { keys: vec![0; rows], counts: vec![0.0; rows * Self::width(symbols)] }
    }

    pub fn rows(&self) -> usize {
        self.keys.len()
    }

    /// Goes by the table's size, because tables of format version 1 are dense for any `symbols`.
    #[inline]
    fn is_dense(&self, symbols: usize) -> bool {
        self.keys.len().checked_mul(SETS * symbols) == Some(self.counts.len())
    }

    /// A row's counts in dense form, unless another key has it. A sparse row is expanded in `buffer`.
    #[inline]
    pub fn get<'a>(
        &'a self,
        (row, tag): (usize, u32),
        symbols: usize,
        buffer: &'a mut Vec<f32>,
    ) -> Option<&'a [f32]> {
        if self.keys[row] != tag {
            return None;
        }
        if self.is_dense(symbols) {
            return Some(&self.counts[row * SETS * symbols..][..SETS * symbols]);
        }
        let (moves, sets) =
            self.counts[row * Self::SPARSE_WIDTH..][..Self::SPARSE_WIDTH].split_at(LISTED);
        buffer.clear();
        for set in sets.chunks(LISTED + 1) {
            let start = buffer.len();
            buffer.resize(start + symbols, set[LISTED] / symbols as f32);
            for (&symbol, count) in moves.iter().zip(set) {
                buffer[start + (symbol as usize).min(symbols - 1)] += count;
            }
        }
        Some(buffer)
    }

    /// Fades each set of a row by its share in `kept`, and counts `symbol` once. The row is cleared
    /// first if another key had it.
    #[inline]
    pub fn tally(
        &mut self,
        (row, tag): (usize, u32),
        symbols: usize,
        symbol: usize,
        kept: [f32; SETS],
    ) {
        let dense = self.is_dense(symbols);
        let width = if dense { SETS * symbols } else { Self::SPARSE_WIDTH };
        let counts = &mut self.counts[row * width..][..width];
        if std::mem::replace(&mut self.keys[row], tag) != tag {
            counts.fill(0.0);
        }
        if dense {
            for (set, kept) in kept.into_iter().enumerate() {
                fade_and_count(&mut counts[set * symbols..][..symbols], symbol, kept);
            }
            return;
        }
        let (moves, sets) = counts.split_at_mut(LISTED);
        let listed = moves.iter().position(|&listed| listed == symbol as f32);
        let rarest = || (0..LISTED).min_by(|&a, &b| sets[a].total_cmp(&sets[b])).unwrap_or(0);
        let slot = listed.unwrap_or_else(rarest);
        moves[slot] = symbol as f32;
        for (set, kept) in sets.chunks_mut(LISTED + 1).zip(kept) {
            if listed.is_none() {
                set[LISTED] += std::mem::take(&mut set[slot]);
            }
            fade_and_count(set, slot, kept);
        }
    }

    #[cfg(feature = "serde")]
    pub fn check(&self, rows: usize, symbols: usize) -> Result<(), crate::Error> {
        crate::error::count("the number of rows", self.keys.len(), rows..=rows)?;
        if !self.is_dense(symbols) {
            let expected = rows.saturating_mul(Self::width(symbols));
            crate::error::count("the number of counts", self.counts.len(), expected..=expected)?;
        }
        crate::error::all_within("a count", &self.counts, 0.0..=1e8)
    }
}

/// Fades every count, and adds one to the count at `index`.
#[inline]
fn fade_and_count(counts: &mut [f32], index: usize, kept: f32) {
    for count in counts.iter_mut() {
        // Tiny counts are dropped, because subnormal numbers are slow.
        *count = if *count < 1e-9 { 0.0 } else { *count * kept };
    }
    counts[index] += 1.0;
}
