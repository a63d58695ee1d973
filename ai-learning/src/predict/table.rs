//! A hash table of move counts for each context, with a fixed number of rows.
//!
//! A *dense* row has a count for every move. With many moves that would be almost all zeros, so a
//! *sparse* row lists only the most frequent moves, and pools the counts of those that it evicts.
//!
//! A player uses only a tiny part of a very large table, so such a table allocates each row on
//! first use.

use std::collections::BTreeMap;

use super::MAX_SYMBOLS;

/// The maximum number of counts in one model: a gigabyte.
pub(super) const MAX_COUNTS: usize = 1 << 28;
/// New tables for more moves than this have sparse rows.
const MAX_DENSE: usize = 16;
/// The number of moves that a sparse row lists.
const LISTED: usize = 6;

/// A table with more sparse rows than this allocates them on demand. This many take about 10 MB.
const MAX_PREALLOCATED_ROWS: usize = 1 << 17;

/// A direct-mapped table: each row belongs to the key that last used it. A row has `SETS` sets of
/// counts, which decay at different rates.
///
/// A dense row is those sets in order. A sparse row is the listed moves, followed by each set's
/// counts for those moves and its pooled count.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Table<const SETS: usize> {
    /// The tag of each stored row.
    keys: Vec<u32>,
    counts: Vec<f32>,
    /// Present if rows are allocated on demand.
    directory: Option<Directory>,
}

/// Maps the rows that are in use to their positions in storage.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Directory {
    /// The number of rows, used or not.
    rows: u32,
    positions: BTreeMap<u32, u32>,
}

/// A [`Table`] in format versions 1 and 2.
#[cfg(feature = "serde")]
#[derive(serde::Serialize, serde::Deserialize)]
#[serde(rename = "Table")]
pub(super) struct PreallocatedTable {
    keys: Vec<u32>,
    counts: Vec<f32>,
}

#[cfg(feature = "serde")]
impl<const SETS: usize> From<PreallocatedTable> for Table<SETS> {
    fn from(PreallocatedTable { keys, counts }: PreallocatedTable) -> Self {
        Self { keys, counts, directory: None }
    }
}

/// The row for a key, and a tag that distinguishes the key from others that map to that row.
#[derive(Clone, Copy)]
pub(super) struct Address {
    row: usize,
    tag: u32,
}

impl Address {
    /// The address of `key` in one `section` of a table, whose sections each have `rows` rows.
    /// `rows` must be a power of two. Keys below `rows` never collide.
    #[inline]
    pub fn new(key: u64, section: usize, rows: usize) -> Self {
        // Fibonacci hashing of the bits that do not fit in the row number. It is 0 for a small key.
        let high_bits = key >> rows.trailing_zeros();
        let tag = (high_bits.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32;
        let row = (key as u32 ^ tag >> 8) as usize & (rows - 1);
        Self { row: section * rows + row, tag }
    }
}

/// The number of rows, a power of two, that holds every pair of moves, and every sequence of
/// `length` moves up to a limit of `max`.
pub(super) fn rows_for(symbols: usize, length: u32, max: usize) -> usize {
    let symbols = symbols.min(MAX_SYMBOLS);
    let pairs = symbols.pow(length.min(2));
    symbols.saturating_pow(length).min(max).max(pairs).next_power_of_two()
}

impl<const SETS: usize> Table<SETS> {
    const SPARSE_WIDTH: usize = LISTED + SETS * (LISTED + 1);

    /// The number of values in one row of a new table.
    pub fn width(symbols: usize) -> usize {
        if symbols > MAX_DENSE { Self::SPARSE_WIDTH } else { SETS * symbols }
    }

    pub fn new(rows: usize, symbols: usize) -> Self {
        if symbols > MAX_DENSE && rows > MAX_PREALLOCATED_ROWS {
            let directory = Directory { rows: rows as u32, positions: BTreeMap::new() };
            return Self { keys: Vec::new(), counts: Vec::new(), directory: Some(directory) };
        }
        Self {
            keys: vec![0; rows],
            counts: vec![0.0; rows * Self::width(symbols)],
            directory: None,
        }
    }

    pub fn rows(&self) -> usize {
        self.directory.as_ref().map_or(self.keys.len(), |directory| directory.rows as usize)
    }

    /// The storage position of a row, which is allocated if necessary.
    #[inline]
    fn allocate(&mut self, row: usize) -> usize {
        let Some(directory) = &mut self.directory else { return row };
        let position = *directory.positions.entry(row as u32).or_insert(self.keys.len() as u32);
        if position as usize == self.keys.len() {
            self.keys.push(0);
            self.counts.resize(self.counts.len() + Self::SPARSE_WIDTH, 0.0);
        }
        position as usize
    }

    /// This is decided by the table's size, because version 1 tables are dense for any `symbols`.
    #[inline]
    fn is_dense(&self, symbols: usize) -> bool {
        self.directory.is_none()
            && self.keys.len().checked_mul(SETS * symbols) == Some(self.counts.len())
    }

    /// A row's counts in dense form, or `None` if another key owns the row. A sparse row is
    /// expanded into `buffer`.
    #[inline]
    pub fn get<'a>(
        &'a self,
        Address { row, tag }: Address,
        symbols: usize,
        buffer: &'a mut Vec<f32>,
    ) -> Option<&'a [f32]> {
        let row = match &self.directory {
            Some(directory) => *directory.positions.get(&(row as u32))? as usize,
            None => row,
        };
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

    /// Multiplies each set of a row by its `decay`, and counts `symbol` once. The row is cleared
    /// first if another key owned it.
    #[inline]
    pub fn increment(
        &mut self,
        Address { row, tag }: Address,
        symbols: usize,
        symbol: usize,
        decay: [f32; SETS],
    ) {
        let row = self.allocate(row);
        let dense = self.is_dense(symbols);
        let width = if dense { SETS * symbols } else { Self::SPARSE_WIDTH };
        let counts = &mut self.counts[row * width..][..width];
        if std::mem::replace(&mut self.keys[row], tag) != tag {
            counts.fill(0.0);
        }
        if dense {
            for (set, decay) in decay.into_iter().enumerate() {
                decay_and_count(&mut counts[set * symbols..][..symbols], symbol, decay);
            }
            return;
        }
        let (moves, sets) = counts.split_at_mut(LISTED);
        // An unlisted move evicts the rarest listed one, whose count joins the pool.
        let listed = moves.iter().position(|&listed| listed == symbol as f32);
        let rarest = || (0..LISTED).min_by(|&a, &b| sets[a].total_cmp(&sets[b])).unwrap_or(0);
        let slot = listed.unwrap_or_else(rarest);
        moves[slot] = symbol as f32;
        for (set, decay) in sets.chunks_mut(LISTED + 1).zip(decay) {
            if listed.is_none() {
                set[LISTED] += std::mem::take(&mut set[slot]);
            }
            decay_and_count(set, slot, decay);
        }
    }

    #[cfg(feature = "serde")]
    pub fn check(&self, rows: usize, symbols: usize) -> Result<(), crate::Error> {
        crate::error::count("the number of rows", self.rows(), rows..=rows)?;
        if let Some(directory) = &self.directory {
            crate::error::count("the number of moves", symbols, MAX_DENSE + 1..=MAX_SYMBOLS)?;
            let stored = self.keys.len();
            crate::error::count(
                "the number of used rows",
                directory.positions.len(),
                stored..=stored,
            )?;
            for &position in directory.positions.values() {
                crate::error::valid_index("a row's position", position as usize, stored)?;
            }
        }
        if !self.is_dense(symbols) {
            let expected = self.keys.len().saturating_mul(Self::width(symbols));
            crate::error::count("the number of counts", self.counts.len(), expected..=expected)?;
        }
        crate::error::all_within("a count", &self.counts, 0.0..=1e8)
    }
}

/// Decays every count, and adds one to the count at `index`.
#[inline]
fn decay_and_count(counts: &mut [f32], index: usize, decay: f32) {
    for count in counts.iter_mut() {
        // Flush tiny counts to zero, because subnormal numbers are slow.
        *count = if *count < 1e-9 { 0.0 } else { *count * decay };
    }
    counts[index] += 1.0;
}
