//! Counts by context, in memory that never grows.

/// A fixed number of rows, each owned by the key that last used it.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Table {
    keys: Vec<u32>,
    counts: Vec<f32>,
}

/// The most counts in one model: a gigabyte.
pub(super) const MAX_COUNTS: usize = 1 << 28;

/// Where a key is kept among `rows`, a power of two, and a tag to tell it from others that are.
/// Keys below `rows` never meet.
#[inline]
pub(super) fn place(key: u64, rows: usize) -> (usize, u32) {
    let tag = ((key >> rows.trailing_zeros()).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32;
    ((key as u32 ^ tag >> 8) as usize & (rows - 1), tag)
}

impl Table {
    pub fn new(rows: usize, width: usize) -> Self {
        Self { keys: vec![0; rows], counts: vec![0.0; rows * width] }
    }

    /// A row's counts, unless another key has it.
    #[inline]
    pub fn get(&self, (row, tag): (usize, u32), width: usize) -> Option<&[f32]> {
        (self.keys[row] == tag).then(|| &self.counts[row * width..][..width])
    }

    /// A row's counts, cleared if another key had it.
    #[inline]
    pub fn claim(&mut self, (row, tag): (usize, u32), width: usize) -> &mut [f32] {
        let counts = &mut self.counts[row * width..][..width];
        if std::mem::replace(&mut self.keys[row], tag) != tag {
            counts.fill(0.0);
        }
        counts
    }

    #[cfg(feature = "serde")]
    pub fn check(&self, rows: usize, width: usize) -> Result<(), crate::Error> {
        crate::error::count("the number of rows", self.keys.len(), rows..=rows)?;
        crate::error::count(
            "the number of counts",
            self.counts.len(),
            rows * width..=rows * width,
        )?;
        crate::error::all_within("a count", &self.counts, 0.0..=1e8)
    }
}

/// Fades every count, and adds one to a symbol's. Tiny counts go, because subnormal numbers are slow.
#[inline]
pub(super) fn tally(counts: &mut [f32], symbol: usize, kept: f32) {
    counts.iter_mut().for_each(|count| *count = if *count < 1e-9 { 0.0 } else { *count * kept });
    counts[symbol] += 1.0;
}
